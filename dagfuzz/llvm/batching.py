"""Puts many generated programs through one process, and takes its log apart again."""

import re
from collections.abc import Sequence

from dagfuzz.model.program import Program

_FINAL_DUMP = re.compile(r"IR Dump After Finalize ?ISel")  # either pass manager's name
_DUMP_END = "# End machine code for function"


def batched(programs: Sequence[Program]) -> list[Program]:
    """Gives each program's symbols a suffix of its own, so that all fit in one module."""
    return [_suffixed(program, f"_{number}") for number, program in enumerate(programs)]


def _suffixed(program: Program, suffix: str) -> Program:
    def rename(name: str) -> str:
        return f'{name[:-1]}{suffix}"' if name.endswith('"') else name + suffix

    return program.renamed(rename(program.name), {s: rename(s) for s in program.symbols()})


def split_log(log: str) -> list[str]:
    """The log of each function that got through selection."""
    logs = []
    start = 0
    while (dump := _FINAL_DUMP.search(log, start)) and (
        last := log.find(_DUMP_END, dump.end())
    ) >= 0:
        end = log.find("\n", last) + 1 or len(log)
        logs.append(log[start:end])
        start = end
    return logs
