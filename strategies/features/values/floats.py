"""Floating point in the default environment. Much of it becomes calls of the run-time library."""

from dagfuzz.model.program import Value
from dagfuzz.model.types import I1, I32, Type, shaped_like, structure
from dagfuzz.strategies.builder import Builder
from dagfuzz.strategies.constants import number
from dagfuzz.strategies.construct import construct, constructs, float_vectors, floats
from dagfuzz.strategies.features.calls.intrinsic import intrinsic, unpack
from dagfuzz.strategies.features.values.vectors import broadcast

ORDERED = ("oeq", "olt", "ole", "ogt", "oge", "one", "ord")
PREDICATES = (*ORDERED, "une", "ult", "ule", "ugt", "uge", "ueq", "uno")
ROUNDINGS = "floor ceil trunc rint nearbyint round roundeven"
_FAST_MATH = ("", "", "", "", "fast", "contract", "nnan nsz", "reassoc nsz arcp contract afn")


def fast_math(b: Builder) -> str:
    return "" if b.defined else _FAST_MATH[b.theme.habit // 4 % len(_FAST_MATH)]


def scalar_floats(type_: Type) -> bool:
    return type_.is_float


def _operand(b: Builder, type_: Type) -> Value:
    if type_.is_vector and b.one_in(5) and b.accepts(type_, "splat"):
        return broadcast(b, type_)
    return b.value(type_)


def _negated(b: Builder, value: Value) -> Value:
    return b.emit("fneg", value.type, value) if b.one_in(3) else value


def other_precision(b: Builder, type_: Type) -> tuple[Type, Type] | None:
    """`type_` and a float of another width, the narrower first."""
    bits = type_.element.bits
    other = b.counterpart(type_, lambda lane: lane.is_float and lane.bits != bits)
    if other is None:
        return None
    return (type_, other) if bits < other.element.bits else (other, type_)


def whole_number(b: Builder, type_: Type) -> Type | None:
    """An integer with the lanes of a float type, often as wide as it."""
    bits = type_.element.bits
    same = b.one_in(2) and b.counterpart(type_, lambda t: t.is_integer and t.bits == bits, "add")
    return same or b.counterpart(type_, lambda lane: lane.is_integer and lane.bits <= 128, "add")


@constructs("fadd fsub fmul fdiv", "float", floats, weight=2, scalable=True)
@constructs("frem", "math", floats)
def binary(opcode: str, b: Builder, type_: Type) -> Value:
    return b.emit(opcode, type_, b.variable(type_), _operand(b, type_), modifier=fast_math(b))


@construct("fneg", "float", floats, scalable=True)
def negate(b: Builder, type_: Type) -> Value:
    return b.emit("fneg", type_, b.variable(type_))


@construct("fcmp", "float", floats, weight=3, scalable=True)
def compare(b: Builder, type_: Type) -> Value:
    left, right = b.variable(type_), _operand(b, type_)
    modifier = f"{fast_math(b)} {b.pick(PREDICATES)}".strip()
    condition = b.emit("fcmp", shaped_like(type_, I1), left, right, modifier=modifier)
    if b.one_in(3) and b.accepts(type_, "select"):
        return b.emit("select", type_, condition, left, right)
    return condition


@constructs("fma", "float", floats, weight=2, scalable=True)
@constructs("fmuladd", "float", floats, scalable=True)
def multiply_add(name: str, b: Builder, type_: Type) -> Value:
    operands = _negated(b, b.variable(type_)), _operand(b, type_), _negated(b, b.value(type_))
    return intrinsic(b, name, type_, *operands, overloads=[type_], modifier=fast_math(b))


@constructs("fabs sqrt", "float", floats, scalable=True)
@constructs(ROUNDINGS, "math", floats, prefix="round.", scalable=True)
@constructs("sin cos exp log2 canonicalize", "math", floats, defined=False)
def unary(name: str, b: Builder, type_: Type) -> Value:
    return intrinsic(b, name, type_, b.variable(type_), overloads=[type_], modifier=fast_math(b))


@constructs("copysign minnum maxnum", "float", floats, scalable=True)
@constructs("minimum maximum", "math", floats)
@constructs("pow", "math", floats, defined=False)
def binary_intrinsic(name: str, b: Builder, type_: Type) -> Value:
    operands = b.variable(type_), _operand(b, type_)
    return intrinsic(b, name, type_, *operands, overloads=[type_], modifier=fast_math(b))


@constructs("powi ldexp", "math", scalar_floats, defined=False)
def with_exponent(name: str, b: Builder, type_: Type) -> Value:
    operands = b.variable(type_), b.value(b.c_int)
    return intrinsic(b, name, type_, *operands, overloads=[type_, b.c_int])


@construct("frexp", "math", scalar_floats, defined=False)
def split_exponent(b: Builder, type_: Type) -> None:
    parts = structure(type_, b.c_int)
    unpack(b, intrinsic(b, "frexp", parts, b.variable(type_), overloads=parts.fields))


@construct("sincos", "math", floats, defined=False)
def sine_and_cosine(b: Builder, type_: Type) -> Value:
    """Of one angle, which LLVM joins into a call that returns through memory."""
    angle = b.variable(type_)
    b.keep(intrinsic(b, "sin", type_, angle, overloads=[type_]))
    b.run(b.roll() % 2)
    return intrinsic(b, "cos", type_, angle, overloads=[type_])


@construct("is.fpclass", "math", floats)
def classify(b: Builder, type_: Type) -> Value:
    classes = number(I32, b.pick((3, 0x204, 0x60, 0x1F8, 0x90, 4 * b.roll())))
    truth = shaped_like(type_, I1)
    return intrinsic(b, "is.fpclass", truth, b.variable(type_), classes, overloads=[type_])


@constructs("lrint lround", "math", scalar_floats, defined=False)
def round_to_long(name: str, b: Builder, type_: Type) -> Value:
    return intrinsic(b, name, b.c_long, b.variable(type_), overloads=[b.c_long, type_])


@constructs("fmin fmax fminimum fadd fmul", "math", float_vectors, prefix="reduce.")
def reduce(operation: str, b: Builder, type_: Type) -> Value:
    start = [b.value(type_.element)] if operation in ("fadd", "fmul") else []
    name, operands = f"vector.reduce.{operation}", (*start, b.variable(type_))
    return intrinsic(b, name, type_.element, *operands, overloads=[type_], modifier=fast_math(b))


@constructs("fpext fptrunc", "float-cast", floats, scalable=True)
def change_precision(opcode: str, b: Builder, type_: Type) -> Value | None:
    if not (pair := other_precision(b, type_)):
        return None
    source, target = pair if opcode == "fpext" else reversed(pair)
    return b.emit(opcode, target, b.variable(source))


@constructs("sitofp uitofp", "float-cast", floats, scalable=True)
def from_integer(opcode: str, b: Builder, type_: Type) -> Value | None:
    source = whole_number(b, type_)
    return b.emit(opcode, type_, b.variable(source)) if source else None


@constructs("fptosi fptoui", "float-cast", floats, scalable=True)
@constructs("fptosi.sat fptoui.sat", "float-cast", floats)
def to_integer(name: str, b: Builder, type_: Type) -> Value | None:
    if not (target := whole_number(b, type_)):
        return None
    source = b.variable(type_)
    rounding = b.pick(ROUNDINGS.split())
    if b.one_in(3) and b.accepts(type_, f"round.{rounding}"):
        source = intrinsic(b, rounding, type_, source, overloads=[type_])
    if name.endswith(".sat"):
        return intrinsic(b, name, target, source, overloads=[target, type_])
    whole = b.emit(name, target, source)
    return b.emit("freeze", target, whole) if b.defined else whole
