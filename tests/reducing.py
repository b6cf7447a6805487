"""Helpers for tests of the reducer."""

from dagfuzz.formats.ir import print_module
from dagfuzz.reduce.ir import start_reduction


def reduce_ir(text, still_fails):
    return print_module(start_reduction(text, still_fails).shrink())
