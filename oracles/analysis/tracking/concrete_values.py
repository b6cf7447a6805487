"""The values of a DAG's nodes on one made-up input. None stands for any doubt."""

import operator
from collections.abc import Callable
from hashlib import blake2b

from dagfuzz.model.dag import Leaf, Node, Operand, Use
from dagfuzz.model.source import Address
from dagfuzz.oracles.analysis.operands import STACK_SLOT, bits_of, constant_of, object_of

_OBJECT_BITS = 20  # each stack slot and global has a range of addresses this wide

_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "ptradd": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
}


def made_up(*key: object) -> int:
    return int.from_bytes(blake2b(repr(key).encode()).digest())


class ConcreteValues:
    def __init__(self) -> None:
        self._known: dict[str, tuple[int, int]] = {}
        self._objects: dict[str, int] = {}
        self._slots: set[int] = set()
        self._apart: set[str] = set()  # nodes whose value is defined, and owes nothing to memory

    def of(self, operand: Operand) -> tuple[int, int] | None:
        """An operand's bits as a number, and how many they are."""
        if isinstance(operand, Use):
            return None if operand.result else self._known.get(operand.node)
        bits, place = bits_of(operand.type), object_of(operand)
        if place and bits > _OBJECT_BITS:
            return self.address_of(place) % (1 << bits), bits
        value = constant_of(operand, {})
        return (value % (1 << bits), bits) if bits and value is not None else None

    def is_apart_from_memory(self, operand: Operand) -> bool:
        """Whether it is some defined value, which no compiler can know a byte to hold already."""
        if isinstance(operand, Use):
            return not operand.result and operand.node in self._apart
        return operand.opcode == "ConstantFP" or self.of(operand) is not None

    def set_apart(self, node: Node) -> None:
        self._apart.add(node.name)

    def address_of(self, place: Address) -> int:
        number = self._objects.setdefault(place.root, len(self._objects) + 1)
        if STACK_SLOT in place.root:
            self._slots.add(number)
        return (number << _OBJECT_BITS) + place.offset

    def slot_at(self, address: int) -> int | None:
        """A number for the stack slot that an address is in."""
        return slot if (slot := address >> _OBJECT_BITS) in self._slots else None

    def define(self, node: Node, value: int | None) -> None:
        if value is not None and (bits := bits_of(node.types[0])):
            self._known[node.name] = value % (1 << bits), bits

    def compute(self, node: Node) -> None:
        """For a node that does not access memory, once its operands have been seen."""
        if node.opcode == "CopyFromReg":
            self.define(node, made_up(node.operands[1:2]))
        elif node.operands and node.types[0].startswith("i"):
            self.define(node, self._integer(node))
        is_defined = node.name in self._known or "ISD::" in node.opcode
        if is_defined and (
            node.opcode == "CopyFromReg"
            or (node.operands and all(map(self.is_apart_from_memory, node.operands)))
        ):
            self.set_apart(node)

    def _integer(self, node: Node) -> int | None:
        first, last = self.of(node.operands[0]), node.operands[-1]
        if first is None:
            return None
        if node.opcode in ("zero_extend", "truncate", "sign_extend") and not node.detail:
            return _signed(*first) if node.opcode == "sign_extend" else first[0]
        if node.opcode in ("AssertZext", "AssertSext") and isinstance(last, Leaf):
            narrow = bits_of(last.detail.lstrip(":"))
            return first[0] % (1 << narrow - 1) if narrow else None
        second = self.of(last) if len(node.operands) == 2 else None
        return second and _binary(node, first[0], second[0], first[1])


def _signed(value: int, bits: int) -> int:
    return (value + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)


def _binary(node: Node, left: int, right: int, bits: int) -> int | None:
    opcode, promises = node.opcode, set(node.detail.split())
    if opcode in _ARITHMETIC:
        result = _ARITHMETIC[opcode](left, right)
        if 0 <= result < 1 << bits:
            promises.discard("nuw")
        if _ARITHMETIC[opcode](_signed(left, bits), _signed(right, bits)) == _signed(result, bits):
            promises.discard("nsw")
    elif opcode == "shl" and right < bits:
        result = left << right
    elif opcode in ("srl", "sra") and right < bits:
        result = (_signed(left, bits) if opcode == "sra" else left) >> right
    elif opcode in ("udiv", "urem") and right:
        result = left // right if opcode == "udiv" else left % right
    else:
        return None
    return None if promises else result  # one that may be broken gives poison
