"""Short integer expressions for which many targets have one instruction."""

from dagfuzz.model.program import Value
from dagfuzz.model.types import I1, Type, integer, shaped_like, vector
from dagfuzz.strategies.builder import PREDICATES, Builder
from dagfuzz.strategies.constants import number
from dagfuzz.strategies.construct import construct, integer_vectors, numbers
from dagfuzz.strategies.features.calls.intrinsic import intrinsic
from dagfuzz.strategies.features.values.arithmetic import shift_amount
from dagfuzz.strategies.features.values.vectors import blank, broadcast, shuffle

_LOGIC = ("and", "or", "xor")
_SUMS = ("add", "sub")
_SHIFTS = ("shl", "lshr", "ashr")


def _doubles(type_: Type) -> bool:
    return numbers(type_) and type_.element.bits in (8, 16, 32, 64)


def _halves(b: Builder, type_: Type) -> tuple[Type, Type] | None:
    """A narrow type and one of twice its width, one of which is `type_`."""
    bits = type_.element.bits
    pairs = [
        (shaped_like(type_, integer(width)), shaped_like(type_, integer(2 * width)))
        for width in (bits // 2, bits)
        if width >= 8
    ]
    possible = [pair for pair in pairs if all(map(b.accepts, pair))]
    return b.pick(possible) if possible else None


def _operand(b: Builder, type_: Type) -> Value:
    """For a vector, often a scalar in every lane or the top half of a longer one."""
    if type_.is_vector and b.one_in(3):
        longer = vector(2 * type_.length, type_.element)
        if b.one_in(2) and b.accepts(longer) and not type_.is_scalable:
            top = list(range(type_.length, longer.length))
            return shuffle(b, b.variable(longer), blank(b, longer), top)
        return broadcast(b, type_)
    return b.variable(type_)


def _accumulated(b: Builder, value: Value) -> Value:
    return (
        b.emit(b.pick(_SUMS), value.type, b.variable(value.type), value) if b.one_in(2) else value
    )


@construct("multiply-add", "idiom", numbers, scalable=True)
def multiply_add(b: Builder, type_: Type) -> Value:
    product = b.emit("mul", type_, b.variable(type_), _operand(b, type_))
    return b.emit(b.pick(_SUMS), type_, b.value(type_), product)


@construct("shifted-operand", "idiom", numbers, weight=2, scalable=True)
def shifted_operand(b: Builder, type_: Type) -> Value:
    shifted = b.emit(b.pick(_SHIFTS), type_, b.variable(type_), shift_amount(b, type_))
    if b.one_in(4):
        shifted = b.emit("xor", type_, shifted, number(type_, -1))
    return b.emit(b.pick(_SUMS + _LOGIC), type_, b.variable(type_), shifted)


@construct("bit-trick", "idiom", numbers, weight=2, scalable=True)
def bit_trick(b: Builder, type_: Type) -> Value:
    """And-not and its kin, and the tricks with the lowest set bit."""
    x = b.variable(type_)
    match b.roll() % 4:
        case 0:
            other = b.emit("xor", type_, b.variable(type_), number(type_, -1))
        case 1:
            other = b.emit("add", type_, x, number(type_, b.pick((-1, 1))))
        case 2:
            other = b.emit("sub", type_, number(type_, 0), x)
        case _:
            other = b.emit(b.pick(_LOGIC), type_, b.variable(type_), b.value(type_))
    result = b.emit(b.pick(_LOGIC), type_, x, other)
    return b.emit("xor", type_, result, number(type_, -1)) if b.one_in(4) else result


@construct("single-bit", "idiom", numbers, scalable=True)
def single_bit(b: Builder, type_: Type) -> Value:
    bit = b.emit("shl", type_, number(type_, 1), shift_amount(b, type_))
    opcode, form = b.pick(_LOGIC), b.roll() % 3
    if opcode == "and" and form:
        bit = b.emit("xor" if form == 1 else "add", type_, bit, number(type_, -1))
    result = b.emit(opcode, type_, b.variable(type_), bit)
    if opcode == "and" and not form:
        return b.emit("icmp", shaped_like(type_, I1), result, number(type_, 0), modifier="ne")
    return result


@construct("bit-field", "idiom", numbers, scalable=True)
def bit_field(b: Builder, type_: Type) -> Value:
    bits = type_.element.bits
    low = b.pick((0, 8, b.roll(), b.roll())) % bits
    width = 1 + b.pick((7, 15, b.roll(), b.roll())) % (bits - low)
    mask, x = (1 << width) - 1, b.variable(type_)
    match b.roll() % 3:
        case 0:
            lowered = b.emit("lshr", type_, x, number(type_, low))
            return b.emit("and", type_, lowered, number(type_, mask))
        case 1:
            raised = b.emit("shl", type_, x, number(type_, bits - low - width))
            return b.emit("ashr", type_, raised, number(type_, bits - width))
    raised = b.emit("shl", type_, x, number(type_, low))
    field = b.emit("and", type_, raised, number(type_, mask << low))
    rest = b.emit("and", type_, b.variable(type_), number(type_, ~(mask << low)))
    return b.emit("or", type_, rest, field)


@construct("widening", "idiom", _doubles, weight=3, scalable=True)
def widening(b: Builder, type_: Type) -> Value | None:
    if not (pair := _halves(b, type_)):
        return None
    narrow, wide = pair
    extension, opcode = b.pick(("zext", "sext")), b.pick(("add", "sub", "mul", "mul", "shl"))
    left = b.variable(wide) if b.one_in(4) else b.emit(extension, wide, _operand(b, narrow))
    if opcode == "shl":
        return _accumulated(b, b.emit(opcode, wide, left, shift_amount(b, wide)))
    right = b.emit("zext" if b.one_in(8) else extension, wide, _operand(b, narrow))
    result = b.emit(opcode, wide, left, right)
    if opcode == "sub" and b.one_in(2) and b.accepts(wide, "abs"):
        result = intrinsic(b, "abs", wide, result, number(I1, 0), overloads=[wide])
        return _accumulated(b, b.emit("trunc", narrow, result) if b.one_in(2) else result)
    return _accumulated(b, result)


@construct("narrowing", "idiom", _doubles, weight=2, scalable=True)
def narrowing(b: Builder, type_: Type) -> Value | None:
    """The high half of a product or a sum, an average, or a narrowing shift."""
    if not (pair := _halves(b, type_)):
        return None
    narrow, wide = pair
    extension, form = b.pick(("zext", "sext")), b.roll() % 4
    if form < 2:
        left, right = (b.emit(extension, wide, _operand(b, narrow)) for _ in range(2))
        result = b.emit(("mul", "add")[form], wide, left, right)
        if form and b.one_in(2):
            result = b.emit("add", wide, result, number(wide, 1))
    else:
        result = b.variable(wide)
        if form == 2:
            result = b.emit(b.pick(_SUMS), wide, result, b.value(wide))
    amount = shift_amount(b, wide) if form == 3 else number(wide, form % 2 or narrow.element.bits)
    return b.emit("trunc", narrow, b.emit(b.pick(("lshr", "ashr")), wide, result, amount))


@construct("clamp", "idiom", _doubles, scalable=True)
def clamp(b: Builder, type_: Type) -> Value | None:
    if not (pair := _halves(b, type_)):
        return None
    narrow, wide = pair
    top = 1 << narrow.element.bits
    result = b.variable(wide)
    signed = (("smin", top // 2 - 1), ("smax", -top // 2))
    for name, bound in b.pick((signed, (("smin", top - 1), ("smax", 0)), (("umin", top - 1),))):
        result = intrinsic(b, name, wide, result, number(wide, bound), overloads=[wide])
    return b.emit("trunc", narrow, result)


@construct("conditional-update", "idiom", numbers, weight=2, scalable=True)
def conditional_update(b: Builder, type_: Type) -> Value:
    """A predicated or masked operation."""
    condition, x = b.condition(type_), b.variable(type_)
    changed = b.emit(b.pick(_SUMS + _LOGIC + ("mul",)), type_, x, b.value(type_))
    return b.emit("select", type_, condition, changed, number(type_, 0) if b.one_in(3) else x)


@construct("tested-result", "idiom", numbers, scalable=True)
def tested_result(b: Builder, type_: Type) -> Value:
    """The flags of an operation can stand in for a comparison of its result."""
    result = b.emit(b.pick(_SUMS + _LOGIC), type_, b.variable(type_), b.value(type_))
    b.keep(result, must_use=b.one_in(2))
    predicate = b.pick(("eq", "ne", "slt", "sgt"))
    return b.emit("icmp", shaped_like(type_, I1), result, number(type_, 0), modifier=predicate)


@construct("joined-conditions", "idiom", numbers, scalable=True)
def joined_conditions(b: Builder, type_: Type) -> Value:
    truth, first = shaped_like(type_, I1), b.condition(type_)
    second = b.emit("icmp", truth, b.variable(type_), b.value(type_), modifier=b.pick(PREDICATES))
    return b.emit(b.pick(_LOGIC), truth, first, second)


@construct(
    "scalar-operand",
    "idiom",
    lambda type_: integer_vectors(type_) and numbers(type_),
    weight=2,
    scalable=True,
)
def scalar_operand(b: Builder, type_: Type) -> Value:
    return b.emit(b.pick(_SUMS + _LOGIC + ("mul",)), type_, b.variable(type_), broadcast(b, type_))


@construct(
    "predicated", "predicated", lambda type_: type_.is_vector and type_.element != I1, scalable=True
)
def predicated(b: Builder, type_: Type) -> Value:
    """Whatever the next step computes, under a mask."""
    condition = b.condition(type_)
    b.run(1)
    return b.emit("select", type_, condition, b.variable(type_), b.value(type_))
