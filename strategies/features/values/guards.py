"""Operations that make poison on some inputs, under a `select` that discards it on just those.

Such a program is fully defined. It stops being so if a combine turns the `select` into logic, or
keeps a flag on an operation that it moves.
"""

from collections.abc import Callable

from dagfuzz.model.program import Value
from dagfuzz.model.types import I1, Type, shaped_like
from dagfuzz.strategies.builder import PREDICATES, Builder
from dagfuzz.strategies.constants import interesting_integer, number
from dagfuzz.strategies.construct import construct, numbers
from dagfuzz.strategies.features.calls.intrinsic import intrinsic

# A condition, and a value that is poison unless it is true.
Guarded = tuple[Value, Value] | None


def _test(b: Builder, predicate: str, left: Value, right: Value | int) -> Value:
    right = number(left.type, right) if isinstance(right, int) else right
    return b.emit("icmp", shaped_like(left.type, I1), left, right, modifier=predicate)


def _shift_in_range(b: Builder, x: Value) -> Guarded:
    opcode, amount = b.pick(("shl", "lshr", "ashr")), b.variable(x.type)
    if not b.accepts(x.type, opcode):
        return None
    return _test(b, "ult", amount, x.type.element.bits), b.emit(opcode, x.type, x, amount)


def _no_wrap(b: Builder, x: Value) -> Guarded:
    bits, flag = x.type.element.bits, b.pick(("nsw", "nuw"))
    half = 1 << bits - 1
    step = interesting_integer(bits, b.roll) % half or 1
    opcode, predicate, bound = b.pick(
        (("add", "slt", half - step), ("sub", "sge", step - half))
        if flag == "nsw"
        else (("add", "ult", -step), ("sub", "uge", step))
    )
    result = b.emit(opcode, x.type, x, number(x.type, step), modifier=flag)
    return _test(b, predicate, x, bound), result


def _ordered_difference(b: Builder, x: Value) -> Guarded:
    y = b.variable(x.type)
    return _test(b, b.pick(("ugt", "uge")), x, y), b.emit("sub", x.type, x, y, modifier="nuw")


def _small_product(b: Builder, x: Value) -> Guarded:
    bits, opcode = x.type.element.bits, b.pick(("shl", "mul"))
    count = b.roll() % (bits - 1)
    if not b.accepts(x.type, opcode):
        return None
    factor = number(x.type, count if opcode == "shl" else (1 << count) - 1)
    result = b.emit(opcode, x.type, x, factor, modifier=b.pick(("nuw", "nsw", "nuw nsw")))
    return _test(b, "ult", x, 1 << bits - 1 - count), result


def _exact(b: Builder, x: Value) -> Guarded:
    opcode, count = b.pick(("lshr", "ashr")), 1 + b.roll() % min(x.type.element.bits - 1, 3)
    if not b.accepts(x.type, opcode):
        return None
    lost = b.emit("and", x.type, x, number(x.type, (1 << count) - 1))
    result = b.emit(opcode, x.type, x, number(x.type, count), modifier="exact")
    return _test(b, "eq", lost, 0), result


def _disjoint(b: Builder, x: Value) -> Guarded:
    y = b.value(x.type)
    common = b.emit("and", x.type, x, y)
    return _test(b, "eq", common, 0), b.emit("or", x.type, x, y, modifier="disjoint")


def _in_range_of_cast(b: Builder, x: Value) -> Guarded:
    other = b.counterpart(x.type, lambda lane: lane != x.type.element)
    if other is None or not all(b.accepts(other, name) for name in ("zext", "trunc", "select")):
        return None
    bits = other.element.bits
    if bits > x.type.element.bits:
        return _test(b, "sgt", x, -1), b.emit("zext", other, x, modifier="nneg")
    flag = b.pick(("nuw", "nsw"))
    fits = _test(b, "ult", x, 1 << bits - (flag == "nsw"))
    return fits, b.emit("trunc", other, x, modifier=flag)


def _not_the_edge(b: Builder, x: Value) -> Guarded:
    name = b.pick(("cttz", "ctlz", "abs"))
    if not b.accepts(x.type, name):
        return None
    edge = 1 << x.type.element.bits - 1 if name == "abs" else 0
    result = intrinsic(b, name, x.type, x, number(I1, 1), overloads=[x.type])
    return _test(b, "ne", x, edge), result


def _same_sign(b: Builder, x: Value) -> Guarded:
    if not b.repertoire.has_samesign or not b.accepts(shaped_like(x.type, I1), "select"):
        return None
    y = b.value(x.type)
    agree = _test(b, "sgt", b.emit("xor", x.type, x, y), -1)
    return agree, _test(b, f"samesign {b.pick(PREDICATES)}", x, y)


_GUARDED: tuple[Callable[[Builder, Value], Guarded], ...] = (
    _no_wrap,
    _shift_in_range,
    _ordered_difference,
    _small_product,
    _exact,
    _disjoint,
    _in_range_of_cast,
    _not_the_edge,
    _same_sign,
)


@construct("guarded", "guarded", numbers, scalable=True)
def guarded(b: Builder, type_: Type) -> Value | None:
    if not all(b.accepts(type_, name) for name in ("icmp", "select")):
        return None
    x = b.variable(type_)
    if not (made := b.pick(_GUARDED)(b, x)):
        return x
    condition, result = made
    if result.type.element != I1 and b.one_in(3):  # the poison spreads before it is discarded
        opcode = b.pick(("add", "and", "or", "xor", "sub"))
        result = b.emit(opcode, result.type, result, b.value(result.type))
    if result.type.element != I1 and b.accepts(condition.type, "select") and b.one_in(3):
        result = _test(b, b.pick(PREDICATES), result, b.value(result.type))
    usual = 0, -1, result.type.element.bits
    other = b.value(result.type) if b.one_in(2) else number(result.type, b.pick(usual))
    if b.one_in(3):
        opposite = b.emit("xor", condition.type, condition, number(condition.type, 1))
        return b.emit("select", result.type, opposite, other, result)
    return b.emit("select", result.type, condition, result, other)


@construct("short-circuit", "guarded", numbers, scalable=True)
def short_circuit(b: Builder, type_: Type) -> Value | None:
    """`&&` and `||`, whose second operand may be poison where the first decides."""
    truth = shaped_like(type_, I1)
    if not (b.accepts(type_, "icmp") and b.accepts(truth, "select")):
        return None
    first = b.condition(type_)
    second = _test(b, b.pick(PREDICATES), b.variable(type_), b.value(type_))
    arms = (number(truth, 1), second) if b.one_in(2) else (second, number(truth, 0))
    return b.emit("select", truth, first, *arms)
