"""Reduces a user's failing IR, whatever it holds."""

from collections.abc import Callable

from dagfuzz.errors import InputError
from dagfuzz.formats.ir import print_program
from dagfuzz.formats.ir_reader import read_program
from dagfuzz.reduce.program import reduce_program
from dagfuzz.reduce.text import reduce_text


def reduce_ir(text: str, still_fails: Callable[[str], bool]) -> str:
    """The smallest IR found that still fails. `still_fails` must say no to invalid IR.

    The Program reducer makes only valid candidates and goes further, so it takes over as soon as
    what is left is one function that a Program can express.
    """
    for bodies in (False, True):
        text = reduce_text(text, still_fails, bodies=bodies)
        try:
            program = read_program(text)
        except InputError:
            continue
        if still_fails(print_program(program)):
            return print_program(reduce_program(program, lambda p: still_fails(print_program(p))))
    return text
