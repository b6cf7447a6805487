"""Integer intrinsics: bit counts, funnel shifts, min and max, saturation and overflow."""

from dagfuzz.model.program import Value
from dagfuzz.model.types import I1, I32, Type, shaped_like, structure
from dagfuzz.strategies.builder import Builder
from dagfuzz.strategies.constants import number
from dagfuzz.strategies.construct import construct, constructs, numbers, scalar_numbers
from dagfuzz.strategies.features.calls.intrinsic import intrinsic, trap_if, unpack
from dagfuzz.strategies.features.values.arithmetic import shift_amount


@constructs("ctpop bitreverse", "bits", numbers, scalable=True)
def unary(name: str, b: Builder, type_: Type) -> Value:
    return intrinsic(b, name, type_, b.variable(type_), overloads=[type_])


@construct(
    "bswap", "bits", lambda type_: numbers(type_) and type_.element.bits % 16 == 0, scalable=True
)
def byte_swap(b: Builder, type_: Type) -> Value:
    return intrinsic(b, "bswap", type_, b.variable(type_), overloads=[type_])


@constructs("ctlz cttz abs", "bits", numbers, scalable=True)
def with_edge_case(name: str, b: Builder, type_: Type) -> Value:
    edge_is_poison = number(I1, not b.defined and b.one_in(2))
    return intrinsic(b, name, type_, b.variable(type_), edge_is_poison, overloads=[type_])


@constructs("fshl fshr", "bits", numbers, scalable=True)
def funnel_shift(name: str, b: Builder, type_: Type) -> Value:
    high = b.variable(type_)
    low = high if b.one_in(2) else b.value(type_)
    return intrinsic(b, name, type_, high, low, shift_amount(b, type_), overloads=[type_])


@constructs("smin smax umin umax", "bits", numbers, scalable=True)
@constructs("sadd.sat uadd.sat ssub.sat usub.sat", "saturation", numbers, weight=2, scalable=True)
def binary(name: str, b: Builder, type_: Type) -> Value:
    return intrinsic(b, name, type_, b.variable(type_), b.value(type_), overloads=[type_])


@constructs("sshl.sat ushl.sat", "saturation", numbers)
def saturating_shift(name: str, b: Builder, type_: Type) -> Value:
    return intrinsic(b, name, type_, b.variable(type_), shift_amount(b, type_), overloads=[type_])


@constructs(
    "smul.fix umul.fix smul.fix.sat umul.fix.sat", "saturation", scalar_numbers, defined=False
)
def fixed_point(name: str, b: Builder, type_: Type) -> Value:
    scale = number(I32, b.roll() % type_.bits)
    return intrinsic(b, name, type_, b.variable(type_), b.value(type_), scale, overloads=[type_])


@constructs("scmp ucmp", "bits", numbers)
def three_way(name: str, b: Builder, type_: Type) -> Value:
    result = b.counterpart(type_, lambda lane: lane.bits > 1) or type_
    return intrinsic(b, name, result, b.variable(type_), b.value(type_), overloads=[result, type_])


def checked(b: Builder, operation: str, left: Value, right: Value) -> Value:
    pair = structure(left.type, shaped_like(left.type, I1))
    return intrinsic(b, f"{operation}.with.overflow", pair, left, right, overloads=[left.type])


def _parts(b: Builder, pair: Value) -> tuple[Value, Value]:
    result, flag = pair.type.fields
    return (
        b.emit("extractvalue", result, pair, indices=(0,)),
        b.emit("extractvalue", flag, pair, indices=(1,)),
    )


@constructs("sadd uadd ssub usub smul umul", "overflow", numbers, prefix="overflow.")
def overflow(operation: str, b: Builder, type_: Type) -> None:
    unpack(b, checked(b, operation, b.variable(type_), b.value(type_)))


@construct("carry-chain", "overflow", scalar_numbers, weight=2)
def carry_chain(b: Builder, type_: Type) -> Value:
    """Two limbs of a longer sum. The carry between them wants to stay in the flags."""
    operation = b.pick(("uadd", "usub"))
    low, carry = _parts(b, checked(b, operation, b.variable(type_), b.value(type_)))
    b.keep(low)
    b.run(b.pick((0, 0, 1)))
    partial, first = _parts(b, checked(b, operation, b.variable(type_), b.value(type_)))
    high, second = _parts(b, checked(b, operation, partial, b.emit("zext", type_, carry)))
    if b.one_in(2):
        b.keep(b.emit("or", I1, first, second))
    return high


@construct("overflow-trap", "overflow", scalar_numbers, defined=False)
def trap_on_overflow(b: Builder, type_: Type) -> Value:
    operation = b.pick(("sadd", "uadd", "ssub", "usub"))
    result, overflowed = _parts(b, checked(b, operation, b.variable(type_), b.value(type_)))
    trap_if(b, overflowed)
    return result
