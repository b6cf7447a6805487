"""One node of a DAG: `t10: i32,ch = ADD32rm nsw<Mem:(...)> [ORD=4] t6, TargetConstant:i8<1>, t0`.

Up to LLVM 3.7 the detail followed the operands, and every name was an address.
"""

import re
from collections.abc import Iterator

from dagfuzz.formats.syntax.brackets import ENCLOSED, OPENERS, check_depth, is_balanced, split_list
from dagfuzz.formats.syntax.memo import RECURRING, Memo
from dagfuzz.formats.syntax.memory_operand import read_memory_operands
from dagfuzz.formats.syntax.registers import modern_register
from dagfuzz.model.dag import Leaf, Node, Operand, Use

_new = tuple.__new__  # a named tuple's own constructor costs as much as the rest of a line

NAME = r"(?:t\d++|0x[0-9a-fA-F]++)"
NODE_START = rf"{NAME}: [\w,]*+ ?= "

_OPCODE = r"(?:<<[^<>]*+>>|(?:[\w.$]++|::)++)"
_NODE = re.compile(
    rf"({NAME}): ([\w,]*+) ?= ({_OPCODE})"
    rf"((?:[^ {OPENERS}]++|{ENCLOSED}|[^ ]| (?!{NAME}\b|{_OPCODE}:[A-Za-z]|<null>))*+) ?(.*)"
)
_USUAL_HEAD = re.compile(
    rf"([\w,]++) = (?!Register|inlineasm)({_OPCODE})((?: [a-z]++)*+(?:(?=<[(M])(?:{ENCLOSED}))?)"
)
_USE = re.compile(rf"({NAME})(?::(\d{{1,5}}+))?\b(.*)")
_LEAF = re.compile(rf"({_OPCODE}):([A-Za-z]\w*+(?:,\w++)*+)(.*)")
_ORDER = re.compile(r" \[ORD=(\d{1,10})\]")
_ORDER_DIGITS = re.compile(r"\d{1,10}\]")
_SOURCE_LOCATION = re.compile(r":\d++(?: @\[.*+)?$")
_OLD_DETAIL = re.compile(r"<\w|<\(| \[")

# Whether a node is divergent is of no interest, but the mark shows where its operands start.
_UNIFORM = " # D:0"
_END_OF_HEAD = f"{_UNIFORM} "
_NODE_ID = re.compile(r" \[ID=-?\d++\]")
# A debug value's expression ends in a line break, in the middle of its node.
_DEBUG_VALUES = re.compile(
    r" \[NoOfDbgValues[=>]\d++\]"
    r'(?: DbgVal(?:\([^()\n]*+\))++:"[^"\n]*+"(?:[^\n!]{0,32}+!DIExpression\([^()\n]*+\)\n?)?)*+'
)
_OLD_LOCATION = re.compile(r" dbg:\S*+")

_ASM_START = re.compile(r"= inlineasm[^'\n]{0,200}+'|= TargetExternalSymbol'")
_ASM_NOTES = r"'(?: \[\w++=-?\d++\]| # D:\d){0,4}+"
_ASM_OPERAND_END = re.compile(rf"{_ASM_NOTES}, MDNode")
_ASM_NODE_END = re.compile(rf"{_ASM_NOTES}$", re.M)


def escape_asm(text: str) -> str:
    """Puts each node on one line. LLVM prints the text of inline asm raw, line breaks included."""
    pieces: list[str] = []
    done = 0
    for start, end in _asm_spans(text):
        pieces += text[done:start], text[start:end].replace("\n", r"\n")
        done = end
    return "".join([*pieces, text[done:]])


def asm_is_open(text: str) -> bool:
    """Whether a line starts the text of an inline asm and does not end it."""
    start = _ASM_START.search(text)
    return start is not None and not _asm_end(text, start)


def without_annotations(text: str) -> str:
    """Drops what changes from stage to stage while a node stays the same."""
    text = text.replace(" # D:1", _UNIFORM)
    if " [ID=" in text:
        text = _NODE_ID.sub("", text)
    return without_debug_values(text)


def without_debug_values(text: str) -> str:
    """Each that has an expression ends its line, and so can leave an empty one inside a DAG."""
    return _DEBUG_VALUES.sub("", text) if "[NoOfDbg" in text else text


def read_node(line: str) -> Node | None:
    """The node on a line, or None if it holds something else."""
    return NODES[without_annotations(line).strip()]


def print_node(node: Node) -> str:
    order = "" if node.order is None else f" [ORD={node.order}]"
    operands = ", ".join(map(print_operand, node.operands))
    head = f"{node.name}: {','.join(node.types)} = {node.opcode}{node.detail}{order}"
    return f"{head} {operands}" if operands else head


def print_operand(operand: Operand) -> str:
    if isinstance(operand, Leaf):
        return f"{operand.opcode}:{operand.type}{operand.detail}"
    return f"{operand.node}:{operand.result}" if operand.result else operand.node


def _asm_spans(text: str) -> Iterator[tuple[int, int]]:
    at = 0 if "= inlineasm" in text else len(text)
    while (start := _ASM_START.search(text, at)) and (end := _asm_end(text, start)):
        yield start.end(), end.start()
        at = end.end()


def _asm_end(text: str, start: re.Match[str]) -> re.Match[str] | None:
    pattern = _ASM_OPERAND_END if "inlineasm" in start[0] else _ASM_NODE_END
    return pattern.search(text, start.end())


def _parse_node(line: str) -> Node | None:
    """Most lines are new, but their parts are not: look those up, and parse in full otherwise."""
    name, _, rest = line.partition(": ")
    head, _, rest = rest.partition(_END_OF_HEAD)
    if rest and (known := _PLAIN_HEADS[head]) and _NAMES[name]:
        operands = tuple(map(_plain_operand, rest.split(", ")))
        if all(operands):
            _, opcode, types, _, detail, memory, order = known
            return _new(Node, (name, opcode, types, operands, detail, memory, order))
    return _parse_any_node(line.replace(_UNIFORM, ""))


def _parse_plain_head(text: str) -> Node | None:
    """`i32,ch = load<(...)> [ORD=4]`, if that is all there is to it."""
    head, _, order = text.rpartition(" [ORD=")
    if _ORDER_DIGITS.fullmatch(order) and " [ORD=" not in head:
        node = _BARE_HEADS[head]
        return node and _new(Node, (*node[:-1], int(order[:-1])))
    return _BARE_HEADS[text]


def _parse_bare_head(text: str) -> Node | None:
    if (usual := _USUAL_HEAD.fullmatch(text)) and " [ORD=" not in text:
        types, opcode, detail = usual.groups()
        memory = read_memory_operands(detail) if detail else ()
        return _new(Node, ("t0", opcode, _TYPES[types], (), detail, memory, None))
    line = f"t0: {text}"
    node = _parse_any_node(line) if is_balanced(text) and "inlineasm" not in text else None
    return node if node and not node.operands and print_node(node) == line else None


def _parse_plain_operand(text: str) -> Operand | None:
    """None for a piece of an operand, or one that something follows."""
    text = text.replace(_UNIFORM, "")
    operand = _OPERANDS[text] if is_balanced(text) and " dbg:" not in text else None
    return None if type(operand) is Use and print_operand(operand) != text else operand


def _parse_any_node(line: str) -> Node | None:
    found = _NODE.match(_OLD_LOCATION.sub("", line) if " dbg:" in line else line)
    if found is None:
        return None
    name, types, opcode, head, rest = found.groups()
    items = _split_asm(rest) if opcode.startswith("inlineasm") else split_list(rest)
    operands = []
    for item in items:
        operand = _OPERANDS[item]
        if operand is None:
            if not _SOURCE_LOCATION.search(items[-1]):
                return None
            break
        operands.append(operand)
    if not rest and ", " in head:
        head = split_list(head)[0]  # a source location follows
    elif operands and type(operands[-1]) is Use and len(items) == len(operands):
        head += _OLD_DETAILS[items[-1]]
    detail, order = _HEADS[head]
    if opcode == "Register":
        detail = _register_detail(detail)
    memory = read_memory_operands(detail) if detail else ()
    return Node(name, opcode, _TYPES[types], tuple(operands), detail, memory, order)


def _split_asm(operands: str) -> list[str]:
    """The text of an asm may hold any bracket or quote, so it is cut out first."""
    before, quote, rest = operands.partition("'")
    end = _ASM_OPERAND_END.search(rest)
    if end is None:
        return split_list(operands)
    chain, _, symbol = before.rpartition(", ")
    text = f"{symbol}{quote}{rest[: end.start()]}'"
    return [*split_list(chain), text, *split_list(rest[end.end() - len("MDNode") :])]


def _parse_operand(text: str) -> Operand | None:
    if use := _USE.match(text):
        return None if _SOURCE_LOCATION.search(use[3]) else Use(use[1], int(use[2] or 0))
    if leaf := _LEAF.match(text):
        opcode, leaf_type, detail = leaf.groups()
        if not detail.startswith("'"):
            detail = _HEADS[detail][0]
        return Leaf(opcode, leaf_type, _register_detail(detail) if opcode == "Register" else detail)
    return Leaf("null", "null") if text == "<null>" else None


def _register_detail(detail: str) -> str:
    """The register alone: whatever follows it is somebody's remark."""
    return "".join(f" {modern_register(name)}" for name in detail.split()[:1])


def _parse_head(text: str) -> tuple[str, int | None]:
    order = _ORDER.search(text)
    detail = text[: order.start()] + text[order.end() :] if order else text
    check_depth(detail)
    return detail, int(order[1]) if order else None


def _parse_old_detail(last_operand: str) -> str:
    use = _USE.match(last_operand)
    return use[3] if use and _OLD_DETAIL.match(use[3]) else ""


# By line, less its indentation and annotations. None for a line that is no node.
NODES = Memo(_parse_node)
_PLAIN_HEADS: Memo[Node | None] = Memo(_parse_plain_head)
_BARE_HEADS = Memo(_parse_bare_head, RECURRING)
_plain_operand = Memo(_parse_plain_operand).__getitem__
_NAMES = Memo(re.compile(NAME).fullmatch)
_OPERANDS = Memo(_parse_operand)
_HEADS = Memo(_parse_head)
_OLD_DETAILS = Memo(_parse_old_detail)
_TYPES = Memo(lambda types: tuple(types.split(",")) if types else ())
