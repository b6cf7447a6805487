"""Integer arithmetic, division, comparisons, selects and changes of width."""

from dagfuzz.model.program import Value
from dagfuzz.model.types import I1, Type, shaped_like
from dagfuzz.strategies.builder import PREDICATES, Builder
from dagfuzz.strategies.constants import interesting_integer, number
from dagfuzz.strategies.construct import (
    anything,
    construct,
    constructs,
    integers,
    integers_and_pointers,
    numbers,
)

_FLAGS = {
    **dict.fromkeys(("add", "sub", "mul", "shl"), ("nsw", "nuw", "nuw nsw")),
    **dict.fromkeys(("lshr", "ashr", "udiv", "sdiv"), ("exact",)),
    "or": ("disjoint",),
}


def flags(b: Builder, opcode: str) -> str:
    """Now and then, a promise that makes the result poison if it is broken."""
    return b.pick(_FLAGS[opcode]) if opcode in _FLAGS and not b.defined and b.one_in(6) else ""


def shift_amount(b: Builder, type_: Type) -> Value:
    bits = type_.element.bits
    if b.roll() % 3 < 2:
        return number(type_, b.pick((1, bits - 1, bits // 2, 2, 3, 8, b.roll(), b.roll())) % bits)
    amount = b.variable(type_)
    if b.defined or b.one_in(2):
        return b.emit("and", type_, amount, number(type_, (1 << bits.bit_length() - 1) - 1))
    return amount


def resize(b: Builder, value: Value, type_: Type, extension: str = "zext") -> Value:
    if value.type == type_:
        return value
    return b.emit(
        "trunc" if value.type.element.bits > type_.element.bits else extension, type_, value
    )


def small_index(b: Builder, limit: int) -> Value:
    """A word that is not a constant, from zero to below `limit`."""
    mask = (1 << limit.bit_length() - 1) - 1
    return b.emit("and", b.word, b.variable(b.word), number(b.word, mask))


@constructs("add sub and or xor mul", "arithmetic", integers, weight=2, scalable=True)
def binary(opcode: str, b: Builder, type_: Type) -> Value:
    left, right = b.variable(type_), b.value(type_)
    if opcode == "sub" and b.one_in(4):
        left, right = right, left
    return b.emit(opcode, type_, left, right, modifier=flags(b, opcode))


@constructs("shl lshr ashr", "arithmetic", numbers, scalable=True)
def shift(opcode: str, b: Builder, type_: Type) -> Value:
    operands = b.variable(type_), shift_amount(b, type_)
    return b.emit(opcode, type_, *operands, modifier=flags(b, opcode))


@constructs("udiv sdiv urem srem", "division", numbers, scalable=True)
def divide(opcode: str, b: Builder, type_: Type) -> Value:
    dividend, bits = b.variable(type_), type_.element.bits
    if b.one_in(3):
        chosen = interesting_integer(bits, b.roll) % (1 << bits)
        divisor = number(type_, 3 if chosen in (0, (1 << bits) - 1) else chosen)
    else:
        divisor = b.variable(type_)
        if b.defined:  # positive, so that it is neither zero nor minus one
            halved = b.emit("lshr", type_, divisor, number(type_, 1))
            divisor = b.emit("or", type_, halved, number(type_, 1))
    return b.emit(opcode, type_, dividend, divisor, modifier=flags(b, opcode))


@construct("icmp", "compare", integers_and_pointers, weight=3, scalable=True)
def compare(b: Builder, type_: Type) -> Value:
    operands = b.variable(type_), b.value(type_)
    return b.emit("icmp", shaped_like(type_, I1), *operands, modifier=b.pick(PREDICATES))


@construct("select", "compare", anything, weight=2, scalable=True)
def select(b: Builder, type_: Type) -> Value:
    condition = b.condition(I1 if b.one_in(4) else type_)
    return b.emit("select", type_, condition, b.value(type_), b.value(type_))


@construct("select-compared", "compare", integers_and_pointers, scalable=True)
def select_compared(b: Builder, type_: Type) -> Value:
    """Other steps come between the comparison and its use, and may need the flags themselves."""
    left, right = b.variable(type_), b.value(type_)
    condition = b.emit("icmp", shaped_like(type_, I1), left, right, modifier=b.pick(PREDICATES))
    b.run(b.roll() % 3)
    return b.emit("select", type_, condition, left, b.value(type_) if b.one_in(2) else right)


@constructs("zext sext", "cast", numbers, weight=2, scalable=True)
def extend(opcode: str, b: Builder, type_: Type) -> Value:
    other = b.counterpart(type_, lambda lane: lane != type_.element)
    if other is None or b.one_in(6):
        return b.emit(opcode, type_, b.condition(type_))
    narrow, wide = sorted((type_, other), key=lambda each: each.element.bits)
    return b.emit(opcode, wide, b.variable(narrow))


@construct("trunc", "cast", integers, weight=2, scalable=True)
def truncate(b: Builder, type_: Type) -> Value | None:
    other = b.counterpart(type_, lambda lane: lane != type_.element)
    if other is None:
        return None
    narrow, wide = sorted((type_, other), key=lambda each: each.element.bits)
    return b.emit("trunc", narrow, b.variable(wide))
