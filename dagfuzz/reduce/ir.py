"""Reduces a user's failing IR, whatever it holds."""

from collections.abc import Callable
from contextlib import suppress

from dagfuzz.errors import InputError
from dagfuzz.formats.ir import print_module
from dagfuzz.formats.ir_reader import ModuleReader, read_program
from dagfuzz.formats.ir_reader.self_contained import is_tag
from dagfuzz.model.program import Module, Program
from dagfuzz.reduce.program import ModuleReduction


def start_reduction(text: str, still_fails: Callable[[str], bool]) -> ModuleReduction:
    """It has tested nothing yet. `still_fails` must say no to invalid IR."""
    alone: list[Module] = []
    with suppress(InputError):  # the first step is to try the function without its module
        alone.append((read_program(text),))
    module = ModuleReader(text).module()
    return ModuleReduction(module, lambda each: still_fails(print_module(each)), guesses=alone)


def count_operations(module: Module | str) -> int:
    """As `Program.size`, over all functions. What only names an address does not count."""
    parts = ModuleReader(module).module() if isinstance(module, str) else module
    ops = (op for part in parts if isinstance(part, Program) for op in part.ops())
    counted = sum(
        not (op.is_debug or is_tag(op) or (op.result and op.result.text.startswith("%tag.")))
        for op in ops
    )
    return max(counted - 1, 0)
