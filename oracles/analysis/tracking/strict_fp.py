"""What a strict floating-point operation can do to its environment, or learn from it."""

import re
from collections.abc import Mapping

from dagfuzz.model.dag import Leaf, Node, Operand
from dagfuzz.model.source import Source

_ROUNDING = re.compile(r"strict_(?:f(?:add|sub|mul|div|ma|sqrt|rint|nearbyint|p_round)|ll?rint)")
_LANE = re.compile(r"(?:(?:nx)?v\d+)?(.*)", re.S)
_PRECISION = {"bf16": 8, "f16": 11, "f32": 24, "f64": 53, "f80": 64, "ppcf128": 106, "f128": 113}
_FROM_INTEGER = ("strict_sint_to_fp", "strict_uint_to_fp")


def rounds(node: Node, source: Source | None) -> bool:
    """Whether it reads the rounding mode."""
    return bool(_ROUNDING.fullmatch(node.opcode)) and (source is None or source.dynamic_rounding)


def can_raise(node: Node, nodes: Mapping[str, Node], source: Source | None) -> bool:
    """Whether some input surely makes it raise an exception that the program may test.

    An operation on constants alone is not evaluated, and so does not count.
    """
    if "nofpexcept" in node.detail or not (source and source.strict_exceptions):
        return False
    values = node.operands[1:]
    return not all(_is_constant(each, nodes) for each in values) and not _is_exact(node, nodes)


def _is_constant(operand: Operand, nodes: Mapping[str, Node]) -> bool:
    if isinstance(operand, Leaf):
        return True
    node = nodes[operand.node]
    is_vector = node.opcode in ("BUILD_VECTOR", "splat_vector")
    return (is_vector or not node.operands) and all(type(each) is Leaf for each in node.operands)


def _is_exact(node: Node, nodes: Mapping[str, Node]) -> bool:
    """Whether it converts an integer whose every value fits the significand."""
    operand = node.operands[-1]
    if node.opcode not in _FROM_INTEGER or isinstance(operand, Leaf):
        return False
    is_signed, integer = node.opcode == "strict_sint_to_fp", nodes[operand.node]
    if integer.opcode == "zero_extend" or (integer.opcode == "sign_extend" and is_signed):
        is_signed, operand = integer.opcode == "sign_extend", integer.operands[0]
    type_ = operand.type if isinstance(operand, Leaf) else nodes[operand.node].types[operand.result]
    bits = _lane(type_)[1:]
    return bits.isdecimal() and int(bits[:9]) - is_signed <= _PRECISION.get(_lane(node.types[0]), 0)


def _lane(type_: str) -> str:
    return _LANE.sub(r"\1", type_, count=1)
