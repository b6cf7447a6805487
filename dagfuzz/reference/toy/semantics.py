"""What a pattern computes. An instruction has no meaning but its pattern's."""

import operator
from collections.abc import Callable, Sequence
from functools import cache

from dagfuzz.reference.dag import opcodes as isd
from dagfuzz.reference.dag.leaves import BITS
from dagfuzz.reference.toy.instructions import Instruction
from dagfuzz.reference.toy.patterns import Hole, Tree
from dagfuzz.reference.toy.processor import ToyProcessor
from dagfuzz.reference.toy.registers import FLAGS, PORT
from dagfuzz.semantics.arithmetic import INTEGER, compare
from dagfuzz.semantics.intrinsics import ON_INTEGERS
from dagfuzz.semantics.values import ones, signed

# From the values of an instruction's explicit operands to its result, which is not yet cut to size.
Meaning = Callable[[ToyProcessor, Sequence[int]], int]

# The flags hold one bit for each condition.
CARRY = isd.CONDITIONS.index("ult")

_ON_NUMBERS: dict[str, Callable[..., int]] = {
    **{name: INTEGER[name] for name in ("add", "sub", "mul", "and", "or", "xor")},
    "addc": INTEGER["add"],
    "zero_extend": operator.pos,
    "truncate": operator.pos,
    isd.SET: lambda condition, flags: holds(condition, flags),
    isd.CONDITIONAL_MOVE: lambda yes, no, condition, flags: yes if holds(condition, flags) else no,
}


def holds(condition: int, flags: int) -> int:
    return flags >> condition & 1


@cache
def meaning_of(instruction: Instruction) -> Meaning:
    assert instruction.pattern
    places, at = {}, 0
    for hole in instruction.holes:
        places[hole.name], at = at, at + hole.width
    return _node(instruction.pattern, places)


def bits_of(part: Tree | Hole | int) -> int:
    """A node that states no type has that of its first operand. Anything else is a word."""
    if isinstance(part, Tree):
        return BITS[part.type] if part.type else bits_of(part.children[0])
    return BITS.get(part.kind, 32) if isinstance(part, Hole) else 32


def _operand(part: Tree | Hole | int, places: dict[str, int]) -> Meaning:
    if isinstance(part, int):
        return lambda _, __: part
    if isinstance(part, Tree):
        inner, limit = _node(part, places), 1 << bits_of(part)
        return lambda cpu, operands: inner(cpu, operands) % limit
    at = places[part.name]
    if part.kind == "addr":
        return lambda _, operands: (operands[at] + operands[at + 1]) % (1 << 32)
    if part.width:
        return lambda _, operands: operands[at]
    return lambda cpu, _: cpu.read(part.kind)


def _node(tree: Tree, places: dict[str, int]) -> Meaning:
    children = [_operand(child, places) for child in tree.children]
    if function := _ON_NUMBERS.get(tree.opcode):
        return lambda cpu, operands: function(*[child(cpu, operands) for child in children])
    action = _action(tree)
    return lambda cpu, operands: action(cpu, *[child(cpu, operands) for child in children]) or 0


def _action(tree: Tree) -> Callable[..., int | None]:
    """For a node that needs the processor, or the width of its first operand."""
    bits, size = bits_of(tree.children[0]), bits_of(tree) // 8
    mask = ones(bits)
    actions: dict[str, Callable[..., int | None]] = {
        "load": lambda cpu, address: cpu.load(address, size),
        "store": lambda cpu, value, address: cpu.store(address, size, value),
        # Toy's shifts take five bits of their amount, whatever their width.
        "shl": lambda _, value, amount: INTEGER["shl"](value, amount % 32),
        "srl": lambda _, value, amount: INTEGER["lshr"](value, amount % 32),
        "sra": lambda _, value, amount: INTEGER["ashr"](signed(value & mask, bits), amount % 32),
        "sign_extend": lambda _, value: signed(value & mask, bits),
        "bswap": lambda _, value: ON_INTEGERS["bswap"](bits, value),
        "adde": lambda cpu, left, right: left + right + holds(CARRY, cpu.read(FLAGS)),
        isd.COMPARE: lambda _, left, right: _compare(left & mask, right & mask, bits),
        isd.SEND: lambda cpu, value: cpu.world.intrinsic("llvm.toy.send", [cpu.read(PORT), value]),
    }
    name = tree.opcode  # any other node is an intrinsic, whose first operand is its id
    return actions.get(name, lambda cpu, _, *values: cpu.world.intrinsic(name, [*values]))


def _compare(left: int, right: int, bits: int) -> int:
    return sum(compare(name, bits, left, right) << at for at, name in enumerate(isd.CONDITIONS))
