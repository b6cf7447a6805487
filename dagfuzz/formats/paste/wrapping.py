"""Joins the lines that a mail client wrapped, and those that LLVM broke inside a node.

Nothing marks a wrapped line, so the grammar decides: either a line stops where no node,
instruction or heading can, or the next one starts as only the rest of one can.
"""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator

from dagfuzz.formats.dag.matcher import TABLE_INDEX
from dagfuzz.formats.dag.node import NAME, NODE_START, asm_is_open
from dagfuzz.formats.diagnostics.parts import SHORTENED_NAME
from dagfuzz.formats.machine.instruction import (
    MODIFIERS,
    OPCODE_START,
    REGISTER_WORDS,
    looks_like_instruction,
)
from dagfuzz.formats.syntax.brackets import depths

Line = tuple[int, str]  # its number in the file, and its text

_MAX_BRACKET_PIECES = 12  # how far to look for the end of a bracket
_MAX_ASM_PIECES = 2000  # and for the end of an inline asm's text
_MAX_PIECES = 256  # of one line
_MAX_JOINED = 1 << 16  # characters
_MAX_BRACKETED = 4096
_MAX_HEADING = 400

_NODE = re.compile(rf"\b(?:{NAME}|{SHORTENED_NAME}):(?: [\w,]++(?: =|$)|$)")
_NODE_CUT = re.compile(rf"(?:\b{NAME}:(?: [\w,]++)?| =| #)$")
_OWN_LINE = re.compile(rf"{NODE_START}|SU\(\d|{NAME}: <multiple|{SHORTENED_NAME}: ")
_NODE_REST = re.compile(
    rf"{NAME}(?::\d++)?(?:$|[,<]| [\[#<d])|(?:[\w.]|::)++:[a-z]\w*+(?![/\\.:])"
    r"|\[(?:ORD|ID|TF|NoOfDbgValues)[=>]|# D:|#$|<(?!-|=)\S|dbg:|DbgVal|@\[|\]"
    r"|[%$]\w++(?:$|,| [\[#])"
    rf"|[+-]? ?\d++(?:$|,| [\[#])|(?:{MODIFIERS})(?:$|<| {NAME}| (?:{MODIFIERS})| [\[#A-Z])"
)
_AFTER_COMMA = re.compile(r"(?:[\w.]|::)++:[A-Za-z]|\S+:\d++(?:$| @\[)")  # a leaf, or a location

_LIST = re.compile(
    r"(?:successors|liveins|Live Ins|Function Live \w++|(?:Succ|Predec)essors according)\b"
    r"|; predecessors|(?:bb\.|BB#)\d"
)
_MACHINE_CUT = re.compile(rf"(?:[,=]|::|\d;|\b(?:{REGISTER_WORDS}|{MODIFIERS}|in|debug-location))$")
_OPERAND_START = (
    rf"(?:(?:{REGISTER_WORDS}) )*+(?:[%$@&!<(]\S|-?\d++(?:$|[,;]| /\*| ::))"
    r"|\[\w++\]|in %|::|[;=] |/\*|BB#\d++(?!:)"
    r"|(?:mem|dbg|pred|opt|flags):|\w++:%vreg|target-flags\("
    r"|\S+:\d++:\d++(?:$| @)|(?:line )?no:\d|line$|@\["
)
_MACHINE_REST = re.compile(rf"(?!; predecessors|%bb\.\d++:)(?:{_OPERAND_START})")
_DEFINITION = re.compile(rf"(?:(?:{REGISTER_WORDS}) )*+[%$](?!\d++:\[)[^=;\"]*+(?<= )=(?: |$)")

# All that may stand ahead of an instruction's first register.
_INSTRUCTION_START = re.compile(rf"{OPCODE_START}(?: (?:{REGISTER_WORDS}|-?\d++),?)*+$")

_HEADING_CUT = re.compile(
    r"(?:selection DAG:|[Mm]achine code for function|root(?: node:)?|[a-z] node:|Cannot select:"
    r"|error in(?: backend:)?|ERROR:|: Cannot|select: (?:target )?intrinsic)$"
    r"|^SU\(\d++\):$|^Skipped scope entry(?!.*continuing at \d)"
    r"|^(?:# )?\*\*\* (?:Bad mach|IR Dump)(?!.*\*\*\*)"
)
_LONE_INDEX = re.compile(rf"{TABLE_INDEX}$")
_HEADING_ENDINGS = (":", "function", "root", " in", "Cannot", "intrinsic")


def unwrap(lines: Iterable[Line]) -> Iterator[Line]:
    """From clean lines, none of them blank."""
    ahead = _Lookahead(lines)
    while first := ahead.peek(0):
        ahead.drop(1)
        number, text = first
        for _ in range(_MAX_PIECES):
            if not (len(text) < _MAX_HEADING and _heading_goes_on(text, ahead)):
                break
            text = " ".join([text, *ahead.drop(1)])
        if _NODE.search(text):
            text = _completed(text, ahead, _rest_of_node)
        elif _is_machine_code(text):
            text = _completed(text, ahead, _rest_of_instruction)
        yield number, text


class _Lookahead:
    def __init__(self, lines: Iterable[Line]) -> None:
        self._lines = iter(lines)
        self._waiting: deque[Line] = deque()
        self.no_asm_end_before = 0  # a line number, so that no stretch is searched twice

    def peek(self, index: int) -> Line | None:
        while len(self._waiting) <= index:
            line = next(self._lines, None)
            if line is None:
                return None
            self._waiting.append(line)
        return self._waiting[index]

    def drop(self, count: int) -> list[str]:
        return [self._waiting.popleft()[1] for _ in range(count)]


def _heading_goes_on(text: str, ahead: _Lookahead) -> bool:
    if (text.endswith(_HEADING_ENDINGS) or text[0] in "S*#") and _HEADING_CUT.search(text):
        return ahead.peek(0) is not None
    if text[-1] in "*/_" and _LONE_INDEX.search(text[-32:]) and (line := ahead.peek(0)):
        return line[1].lstrip("*/_").startswith("OPC")
    if " selection DAG: " in text and not text.endswith("'") and (line := ahead.peek(0)):
        return line[1][0] == "'"
    return False


def _completed(text: str, ahead: _Lookahead, rest: Callable[[str, Line, _Lookahead], int]) -> str:
    """`rest` says how many of the next lines belong to the text so far."""
    for _ in range(_MAX_PIECES):
        line = ahead.peek(0)
        count = rest(text, line, ahead) if line and len(text) < _MAX_JOINED else 0
        if not count:
            break
        text = " ".join([text, *ahead.drop(count)])
    return text


def _rest_of_node(text: str, line: Line, ahead: _Lookahead) -> int:
    number, following = line
    if "'" in text and number >= ahead.no_asm_end_before and asm_is_open(text):
        return _rest_of_asm(text, ahead)
    if _OWN_LINE.match(following):
        return 0
    if _NODE_REST.match(following) or _NODE_CUT.search(text[-64:]):
        return 1
    if text.endswith(",") and _AFTER_COMMA.match(following):
        return 1
    return _rest_of_bracket(text, ahead)


def _rest_of_instruction(text: str, line: Line, ahead: _Lookahead) -> int:
    following = line[1]
    if _MACHINE_REST.match(following) and not _DEFINITION.match(following):
        return 1
    if _MACHINE_CUT.search(text[-32:]) and not _LIST.match(following):
        return int(not _OWN_LINE.match(following))
    return _rest_of_bracket(text, ahead)


def _is_machine_code(text: str) -> bool:
    starts = _LIST, _DEFINITION, _INSTRUCTION_START
    return looks_like_instruction(text) or any(start.match(text) for start in starts)


def _rest_of_bracket(text: str, ahead: _Lookahead) -> int:
    if len(text) > _MAX_BRACKETED or not _is_open(text):
        return 0
    for index in range(_MAX_BRACKET_PIECES):
        line = ahead.peek(index)
        if line is None or _OWN_LINE.match(line[1]):
            break
        text = f"{text} {line[1]}"
        if not _is_open(text) or (index and _closes_one(line[1])):
            return index + 1
    return 0


def _is_open(text: str) -> bool:
    if '"' in text:
        return bool(text.count('"') % 2 or depths(text)[1])
    return (text.count("<") > text.count(">") or text.count("(") > text.count(")")) and bool(
        depths(text)[1]
    )


def _closes_one(piece: str) -> bool:
    """A piece may end one bracket and start the next."""
    return ">," in piece or ")," in piece


def _rest_of_asm(text: str, ahead: _Lookahead) -> int:
    opening = text[: text.index("'") + 1] + " "
    previous = text[-64:]
    for index in range(_MAX_ASM_PIECES):
        line = ahead.peek(index)
        if line is None:
            break
        ahead.no_asm_end_before = line[0] + 1
        if not asm_is_open(f"{opening}{previous} {line[1]}"):
            return index + 1
        previous = line[1][-64:]
    return 0
