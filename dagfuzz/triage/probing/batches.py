"""Compiles many small functions in few processes.

A launch of `llc` costs as much as dozens of them. LLVM names the function that it died in, so a
failure costs one launch. Where it names none, the batch is halved.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import TypeVar

from dagfuzz.errors import InputError
from dagfuzz.formats.ir import print_module
from dagfuzz.llvm import Compiler
from dagfuzz.llvm.batching import batched
from dagfuzz.model.engine import Detail
from dagfuzz.model.program import Program
from dagfuzz.model.settings import Settings
from dagfuzz.model.trace import Diagnostic

Key = TypeVar("Key")

# What follows a failure in its batch is parsed in vain, so batches grow only while they pass.
_SMALLEST, _LARGEST = 16, 256
_FUNCTION = re.compile(r"function:? +'?@?f_(\d+)\b")


def compile_all(
    compiler: Compiler,
    settings: Settings,
    programs: Mapping[Key, Program],
    is_wanted: Callable[[Key], bool] = lambda _: True,
) -> Iterator[tuple[Key, Diagnostic | None]]:
    """What the compiler says of each program, unless it is no longer wanted when its turn comes."""
    # Nothing here reads a backtrace, and naming its frames costs more than the compile.
    settings = replace(settings, arguments=(*settings.arguments, "-disable-symbolication"))
    waiting, size = list(programs), 4 * _SMALLEST
    while waiting := list(filter(is_wanted, waiting)):
        batch = waiting[:size]
        verdicts = _compile(compiler, settings, [programs[key] for key in batch])
        yield from ((batch[index], said) for index, said in sorted(verdicts.items()))
        waiting = [key for index, key in enumerate(waiting) if index not in verdicts]
        if not verdicts:
            size = len(batch) // 2
        else:
            size = max(size // 2, _SMALLEST) if any(verdicts.values()) else min(size * 4, _LARGEST)


def _compile(
    compiler: Compiler, settings: Settings, programs: list[Program]
) -> dict[int, Diagnostic | None]:
    """The verdicts that one launch settles, by position."""
    module = print_module(batched(programs))
    try:
        said = compiler.compile(module, settings, Detail.VERDICT).diagnostics
    except InputError as error:  # an older LLVM
        said = (Diagnostic("error", f"the compiler does not accept this IR: {error.cause}"),)
    if not said or len(programs) == 1:
        return dict.fromkeys(range(len(programs)), said[0] if said else None)
    named = ((_FUNCTION.search(each.text), each) for each in reversed(said))
    blamed = {int(name[1]): each for name, each in named if name}
    # Functions go through selection in order, but an earlier pass may see them all first.
    in_order = said[0].kind == "cannot-select" or "Instruction Selection" in said[0].text
    passed = range(min(blamed)) if in_order and blamed else ()
    return {**dict.fromkeys(passed), **blamed}
