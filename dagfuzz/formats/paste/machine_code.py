"""Tells the lines of pasted machine code from the prose among them."""

import re

from dagfuzz.formats.machine import FUNCTION_HEADER, follows_selection
from dagfuzz.formats.machine.instruction import looks_like_instruction, read_instruction
from dagfuzz.formats.paste.cleaning import without_remark
from dagfuzz.formats.paste.line_kinds import Kind

_SLOT_INDEX = re.compile(r"^\d++B ")
_STRUCTURE = re.compile(
    r"(?:liveins|successors|Live Ins|Function Live \w++|\w++ according to CFG):|; |[{}]$"
)
_PREAMBLE = re.compile(r"(?:Frame Objects|Constant Pool|Jump Tables):|fi#|cp#|%?j\w++[#.-]")
_SENTENCE = re.compile(r"(?:LLVM )?[A-Za-z']++(?:[:,.?!]| [a-z']++(?:$|[:,.?!]| [A-Za-z$%]))")
_NOT_CODE = "..."  # stands for prose, and makes the function incomplete


class CodeLines:
    """One listing of a function, or with no `heading` the instructions that are in none."""

    def __init__(self, heading: str = "", banner: str = "") -> None:
        named = FUNCTION_HEADER.match(heading)
        self.name = named[1] if named else ""
        self.banner = banner
        self.follows_selection = follows_selection(banner)
        self.is_allocated = "NoVRegs" in heading and "IsSSA" not in heading
        self.wanted = not heading
        self.lines = [heading] if heading else []
        self._block = ""  # the header of the latest block
        self._first_block = ""

    def repeats(self, banner: str) -> bool:
        """The same pass again means another compile."""
        return self.follows_selection and banner == self.banner

    def restarts(self, line: str) -> bool:
        """With no heading, only its first block shows where the next function starts."""
        return line.startswith(("bb.0", "BB#0")) and self._first_block.startswith(line[:4])

    def add(self, kind: Kind, line: str) -> bool:
        """False for a line that is not machine code."""
        if index := _SLOT_INDEX.match(line):
            line = line[index.end() :]
        if kind is Kind.BLOCK:
            self._block = line
            self._first_block = self._first_block or line
        elif kind is Kind.GAP:
            # What is on either side of a gap must not look adjacent.
            self._keep(_NOT_CODE)
            line = self._block
        elif _PREAMBLE.match(line) or (not self._block and line.startswith("%jump-table")):
            return True
        elif kind is not Kind.CODE_END and not _STRUCTURE.match(line):
            line = without_remark(line)
            if kind is not Kind.OTHER or not self._is_instruction(line):
                if self._block and self.lines[-1:] != [_NOT_CODE]:
                    self._keep(_NOT_CODE)
                return False
            if not self._block:
                self._block = "bb.0:"
                self._keep(self._block)
                self._keep(_NOT_CODE)
        self._keep(line)
        return True

    def _is_instruction(self, line: str) -> bool:
        if looks_like_instruction(line):
            return True
        if not self._block or (_SENTENCE.match(line) and not line.startswith("CFI_")):
            return False
        return not self.wanted or read_instruction(line.removeprefix("* ")) is not None

    def _keep(self, line: str) -> None:
        if self.wanted:
            self.lines.append(line)


def is_code(kind: Kind, line: str, so_far: CodeLines) -> bool:
    """Whether a line that is under no heading is surely machine code."""
    if kind is Kind.BLOCK or looks_like_instruction(_SLOT_INDEX.sub("", line, count=1)):
        return True
    is_word = line.isidentifier() and line.isupper()
    return bool(so_far.lines) and (kind is Kind.GAP or is_word or bool(_STRUCTURE.match(line)))
