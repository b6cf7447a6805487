"""What a node's operands say: constants, symbols, widths and addresses."""

import re
from collections.abc import Mapping

from dagfuzz.model.dag import Leaf, Node, Operand, Use
from dagfuzz.model.source import Address

STACK_SLOT = "FrameIndex"
_MAX_ADDRESS_STEPS = 8

_TYPE = re.compile(r"(?:v(\d{1,3}))?b?[if](\d{1,3})")
_ADDRESS_OPERAND = {"load": 1, "store": 2, "AtomicStore": 2}
_CONSTANT = re.compile(r"<(-?\d{1,19})>")
_GLOBAL = re.compile(r'<[^@]*(@(?:[-\w$.]+|"[^"]*"))>(?: \+)?(?: (-?\d{1,19}))?')
_EXTERNAL = re.compile(r"'(.*)'")
_ADDRESS_SPACE = re.compile(r"addrspace \d+")


def bits_of(type_: str) -> int:
    """The width of a number or a vector, or 0 for any other type."""
    found = _TYPE.fullmatch(type_)
    return int(found[1] or 1) * int(found[2]) if found else 0


def _leaf(operand: Operand, nodes: Mapping[str, Node]) -> Leaf | Node | None:
    """A constant, symbol or register, whether it is printed in place or under a name."""
    if isinstance(operand, Leaf):
        return operand
    node = nodes.get(operand.node)
    return node if node and not node.operands else None


def symbol_of(node: Node, nodes: Mapping[str, Node]) -> str:
    for leaf in filter(None, (_leaf(operand, nodes) for operand in node.operands)):
        if leaf.opcode.endswith("GlobalAddress") and (found := _GLOBAL.match(leaf.detail)):
            return found[1]
        if leaf.opcode.endswith("ExternalSymbol") and (found := _EXTERNAL.match(leaf.detail)):
            return found[1]
    return ""


def constant_of(operand: Operand, nodes: Mapping[str, Node]) -> int | None:
    leaf = _leaf(operand, nodes)
    found = _CONSTANT.match(leaf.detail) if leaf and leaf.opcode.endswith("Constant") else None
    return int(found[1]) if found else None


def address_operand(node: Node) -> Operand | None:
    index = _ADDRESS_OPERAND.get(node.opcode, 1 if node.opcode.startswith("Atomic") else None)
    return None if index is None or index >= len(node.operands) else node.operands[index]


def object_of(leaf: Leaf) -> Address | None:
    """The place in a global or a stack slot that a leaf stands for."""
    if found := _GLOBAL.match(leaf.detail):
        return Address(found[1], int(found[2] or 0))
    return Address(STACK_SLOT + leaf.detail, 0) if leaf.opcode == STACK_SLOT else None


def split_address(node: Node, nodes: Mapping[str, Node]) -> tuple[Operand | None, int]:
    """The address of a generic access less the constants added to it, and their sum."""
    address, offset = address_operand(node), 0
    for _ in range(_MAX_ADDRESS_STEPS):
        step = nodes.get(address.node) if isinstance(address, Use) else None
        if step is None or step.opcode not in ("add", "ptradd") or len(step.operands) != 2:
            break
        distance = constant_of(step.operands[1], nodes)
        if distance is None:
            break
        address, offset = step.operands[0], offset + distance
    return address, offset


def place_of(node: Node, nodes: Mapping[str, Node]) -> Address | None:
    address, offset = split_address(node, nodes)
    if address is None:
        return None
    space = _ADDRESS_SPACE.search(node.detail)
    prefix = space[0] if space else ""
    if isinstance(address, Use):
        return Address(f"{prefix}{address.node}:{address.result}", offset)
    if place := object_of(address):
        return Address(prefix + place.root, offset + place.offset)
    return None
