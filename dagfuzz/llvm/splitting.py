"""Cuts a module into one for each function, so that a crash in one hides no other.

The work is done on the text, which thus stays readable by whichever LLVM wrote it.
"""

import re
from collections.abc import Iterator

from dagfuzz.formats.ir_reader.effects import FUNCTION, NAME

_REFERENCE = re.compile(rf'c"[^"]*+"|[@%$]{NAME}|[!#]\d++|\bcomdat\b(?!\()')
_DEFINITION = re.compile(
    rf"[ \t]*+(?:([@%$]{NAME}|!\d++) *+=|declare [^@]*+(@{NAME})|attributes (#\d++))"
)
_STATEMENT = re.compile(
    r"^[ \t]*+[^;\s].*+(?:\n[ \t]++(?![@%$!;]|declare |attributes )\S.*+)*+", re.M
)
# These lists name every type and variable of the source file, and no function needs them.
_UNIT_LISTS = re.compile(r", (?:enums|retainedTypes|globals|imports|macros): !\d++")


class Module:
    def __init__(self, ir: str) -> None:
        self.functions = {f"@{found['name']}": found for found in FUNCTION.finditer(ir)}
        self.shared: list[str] = []  # the triple, the module's flags, and so on
        self.definitions: dict[str, tuple[int, str]] = {}  # each with its place in the module
        for found in _STATEMENT.finditer(FUNCTION.sub("", ir)):
            statement = found[0]
            if "!DICompileUnit(" in statement:
                statement = _UNIT_LISTS.sub("", statement)
            if defined := _DEFINITION.match(statement):
                self.definitions[defined[defined.lastindex or 0]] = found.start(), statement
            else:
                self.shared.append(statement)
        self.has_numbered_types = any(re.fullmatch(r"%\d+", name) for name in self.definitions)
        for name, found in self.functions.items():
            # Calls are lowered differently when the callee is only declared.
            header = ir[found.start() : found.start("body")]
            opener = "{\n" if found["body"].lstrip().startswith("{") else ""
            self.definitions[name] = len(ir) + found.start(), f"{header}{opener}  unreachable\n}}"

    @property
    def is_regular(self) -> bool:
        """Whether each function was found, as it is when LLVM laid the text out."""
        return bool(self.functions) and not any("define " in each for each in self.shared)

    def around(self, name: str) -> str:
        """All that a function needs before it. The other functions that it names are stubs."""
        needed: dict[str, tuple[int, str]] = {}
        waiting = [*_references(self.functions[name][0], name)]
        waiting += (each for text in self.shared for each in _references(text, ""))
        while waiting:
            wanted = waiting.pop()
            if wanted != name and wanted not in needed and wanted in self.definitions:
                needed[wanted] = self.definitions[wanted]
                waiting += _references(needed[wanted][1], wanted)
        return "\n".join([*self.shared, *(text for _, text in sorted(needed.values())), ""])


def _references(text: str, owner: str) -> Iterator[str]:
    """A bare `comdat` names the one that is called like its owner."""
    for word in set(_REFERENCE.findall(text)):
        yield f"${owner[1:]}" if word == "comdat" else word
