"""Puts many generated modules through one process, and takes its log apart again."""

import re
from collections.abc import Sequence

_SYMBOL = re.compile(
    # A string or a comment is matched only to be passed over: "={@ccs}" names no symbol.
    r'(?P<symbol>@(?!llvm\.|__)[\w.$-]+|@"(?!llvm\.|__)[^"]*(?="))"?|"[^"]*"|;.*'
)
_SHARED_DECLARATION = re.compile(r"declare .*?(@(?:llvm\.|__)[\w.]+)\(")
_FINAL_DUMP = re.compile(r"IR Dump After Finalize ?ISel")  # either pass manager's name
_DUMP_END = "# End machine code for function"


def renamed(module: str, number: int) -> str:
    """A module as it reads in that place of a batch."""

    def rename(token: re.Match[str]) -> str:
        symbol = token["symbol"]
        return f"{symbol}_{number}{token[0][len(symbol) :]}" if symbol else token[0]

    return _SYMBOL.sub(rename, module)


def join_modules(modules: Sequence[str]) -> str:
    """Gives each module's symbols a suffix of its own, and declares each intrinsic once."""
    lines: list[str] = []
    declared: set[str] = set()
    for number, module in enumerate(modules):
        for line in renamed(module, number).splitlines():
            if shared := _SHARED_DECLARATION.match(line):
                if shared[1] in declared:
                    continue
                declared.add(shared[1])
            lines.append(line)
    return "\n".join(lines) + "\n"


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
