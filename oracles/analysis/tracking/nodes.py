"""What a node does, as far as its opcode, operands and memory operands say."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from dagfuzz.model.dag import CHAIN, GLUE, Leaf, MemoryOperand, Node, Operand, Use
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.source import Address
from dagfuzz.oracles.analysis.tracking.model import (
    ACCESS,
    ASM,
    CALL,
    FENCE,
    INTRINSIC,
    STRICT,
    Effect,
    is_ordered,
)

PLUMBING = frozenset({"TokenFactor", "CopyToReg", "CopyFromReg", "EntryToken"})
_ENVIRONMENTAL = frozenset(
    {"trap", "debugtrap", "ubsantrap", "stackmap", "set_rounding", "reset_fpenv"}
)
STACK_SLOT = "FrameIndex"
_MAX_ADDRESS_STEPS = 8

_CALL = re.compile(
    r"\w+ISD::(?:\w*CALL(?!SEQ|EE|_PROTO)\w*|TC_RETURN\w*|TAIL\w*|JmpLink|TailCall|BL|BCTRL\w*"
    r"|CallVoid|CallVal)|STATEPOINT|patchpoint"
)
_NAMED_BASE = ("%ir.", "@", "`")
_STACK_GUARD = re.compile(r"stack_chk_guard|StackGuard|security_cookie|guard_local|ssp_canary")
_ADDRESS_OPERAND = {"load": 1, "store": 2, "AtomicStore": 2}
_CONSTANT = re.compile(r"<(-?\d{1,19})>")
_GLOBAL = re.compile(r'<[^@]*(@(?:[-\w$.]+|"[^"]*"))>(?: \+)?(?: (-?\d{1,19}))?')
_EXTERNAL = re.compile(r"'(.*)'")
_ADDRESS_SPACE = re.compile(r"addrspace \d+")


@lru_cache(maxsize=4096)
def _kind_of(opcode: str) -> str:
    if _CALL.fullmatch(opcode):
        return CALL
    if opcode.startswith("inlineasm"):
        return ASM
    if opcode.startswith("strict_"):
        return STRICT
    if opcode.startswith("llvm.") or opcode in _ENVIRONMENTAL:
        return INTRINSIC
    return FENCE if opcode == "AtomicFence" else ""


def _leaves(node: Node, nodes: Mapping[str, Node]) -> Iterator[Leaf | Node]:
    """Constants, symbols and registers, whether they are printed in place or under a name."""
    for operand in node.operands:
        leaf = _leaf(operand, nodes)
        if leaf:
            yield leaf


def _leaf(operand: Operand, nodes: Mapping[str, Node]) -> Leaf | Node | None:
    if isinstance(operand, Leaf):
        return operand
    node = nodes.get(operand.node)
    return node if node and not node.operands else None


def is_call(node: Node, nodes: Mapping[str, Node]) -> bool:
    return _kind_of(node.opcode) == CALL or any(
        leaf.opcode == "RegisterMask" for leaf in _leaves(node, nodes)
    )


def is_va_operation(node: Node) -> bool:
    """It reads or writes a `va_list`, and has no memory operand until it is expanded."""
    return node.opcode in ("vastart", "vaarg", "vacopy")


def symbol_of(node: Node, nodes: Mapping[str, Node]) -> str:
    for leaf in _leaves(node, nodes):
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


def _access(node: Node, memory: MemoryOperand, nodes: Mapping[str, Node]) -> Effect | None:
    ordered = is_ordered(memory)
    followed = memory.base.startswith(_NAMED_BASE) if memory.base else ordered
    if not followed or (memory.invariant and not ordered):
        return None
    if ordered and _STACK_GUARD.search(memory.base):
        return Effect(ACCESS, node.name, node.order, False, True, memory, floats=True)
    required = ordered or bool(memory.ordering)
    return Effect(ACCESS, node.name, node.order, ordered, required, memory, place_of(node, nodes))


def effects_of(node: Node, nodes: Mapping[str, Node], target: TargetFacts) -> list[Effect]:
    """What a chained node does that must be followed: as a rule one thing, or nothing."""
    kind = INTRINSIC if node.opcode in target.effectful_nodes else _kind_of(node.opcode)
    if node.memory and kind != CALL:
        return [effect for each in node.memory if (effect := _access(node, each, nodes))]
    if kind == CALL or (not kind and is_call(node, nodes)):
        return [Effect(CALL, node.name, node.order, name=symbol_of(node, nodes))]
    if kind == ASM:
        flags = constant_of(node.operands[3], nodes) if len(node.operands) > 3 else None
        return [Effect(ASM, node.name, node.order)] if flags and flags & 1 else []
    if kind == INTRINSIC:
        # One that gives a value may do no more than read, and two of those need no order.
        ordered = node.types[0] in (CHAIN, GLUE) or node.opcode in target.effectful_nodes
        return [Effect(kind, node.name, node.order, ordered, ordered, name=node.opcode)]
    if node.opcode == "strict_fp_round" and constant_of(node.operands[-1], nodes) == 1:
        return []  # marked as exact: it narrows a value that was passed in a wider register
    if kind == STRICT:
        return [Effect(kind, node.name, node.order, False, False, name=node.opcode)]
    return [Effect(kind, node.name, node.order)] if kind else []
