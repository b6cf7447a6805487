"""Puts many generated programs through one process, and takes its log apart again."""

import re
from collections.abc import Sequence

from dagfuzz.model.program import Program
from dagfuzz.model.trace import Diagnostic

_DUMP = re.compile(r"IR Dump After (.*)\n# Machine code")
_SELECTED = re.compile(r"Finalize ?ISel")  # either pass manager's name
_NAMED = re.compile(r"function:? +'?@?\S*_(\d+)\b")
_DUMP_END = "# End machine code for function"


def batched(programs: Sequence[Program]) -> list[Program]:
    """Gives each program's symbols a suffix of its own, so that all fit in one module."""
    return [_suffixed(program, f"_{number}") for number, program in enumerate(programs)]


def _suffixed(program: Program, suffix: str) -> Program:
    def rename(name: str) -> str:
        return f'{name[:-1]}{suffix}"' if name.endswith('"') else name + suffix

    return program.renamed(rename(program.name), {s: rename(s) for s in program.symbols()})


def culprit(said: Sequence[Diagnostic]) -> int | None:
    """The number of the one function that all the diagnostics name, if there is one."""
    numbers = {named and int(named[1]) for named in (_NAMED.search(d.text) for d in said)}
    return numbers.pop() if len(numbers) == 1 else None


def unsuffixed(text: str, member: Program, number: int) -> str:
    """What the compiler would have said of a member of a batch, had it been alone."""
    suffix = f"_{number}"
    names = (name.strip('@"') for name in (member.name, *member.symbols()))
    stems = "|".join(re.escape(name.removesuffix(suffix)) for name in names)
    return re.sub(rf"(?<!\w)({stems}){suffix}\b", r"\1", text)


def split_log(log: str) -> list[str]:
    """The log of each function that got through selection, with its code after later passes."""
    logs: dict[str, str] = {}
    start = 0
    while (dump := _DUMP.search(log, start)) and (last := log.find(_DUMP_END, dump.end())) >= 0:
        end = log.find("\n", last) + 1 or len(log)
        function = log[last:end].rstrip()
        if function in logs or _SELECTED.match(dump[1]):
            logs[function] = logs.get(function, "") + log[start:end]
        start = end
    return list(logs.values())
