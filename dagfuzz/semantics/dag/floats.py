"""The generic nodes on floats. A lane holds the bits, and `Floats` does the arithmetic."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from dagfuzz.model.program import FAST_MATH, Op, Value
from dagfuzz.model.trial import NAN
from dagfuzz.model.types import Type, integer
from dagfuzz.semantics.arithmetic import Platform, integer_range
from dagfuzz.semantics.dag.integers import binary_lane, named_bits, together
from dagfuzz.semantics.dag.lanes import (
    Lane,
    Nan,
    Spread,
    each_lane,
    everywhere,
    field,
    on_bits,
    to_poison,
    widened,
)
from dagfuzz.semantics.dag.types import Builder, Kernel, Shape, require
from dagfuzz.semantics.floats import FORMATS, Floats, canonical
from dagfuzz.semantics.intrinsics import ON_FLOATS, pure_intrinsic
from dagfuzz.semantics.layout import DataLayout
from dagfuzz.semantics.values import Unspecified, ones, signed

FLOATS = Floats()
_PLATFORM = Platform(DataLayout(), FLOATS)
_HALVES = {"fp16": Type("half"), "bf16": Type("bfloat")}
_NANS = {name: Nan(ones(f.exponent_bits) << f.exponent_shift) for name, f in FORMATS.items()}

# The intrinsic that each node stands for.
INTRINSICS = {
    **{name: name for name in ("fadd", "fsub", "fmul", "fdiv", "frem", "fma", "fmuladd")},
    **{
        f"f{name}": name
        for name in (
            *("sqrt", "floor", "ceil", "trunc", "round", "roundeven", "rint", "nearbyint"),
            *("minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum"),
        )
    },
    "fminnum_ieee": "minnum",
    "fmaxnum_ieee": "maxnum",
    "fcanonicalize": "canonicalize",
}


def on_floats(
    shape: Shape,
    compute: Callable[..., int | None],
    sources: tuple[Type, ...],
    target: Type,
    spread: Spread = everywhere,
) -> Kernel:
    """The function on lanes, from one that takes and gives floats as `Floats` does."""
    require(shape.dialect.exact_floats and FAST_MATH.isdisjoint(shape.detail.split()))
    floats = [(at, type_, _NANS[type_]) for at, type_ in enumerate(sources) if type_.is_float]
    nan = _NANS.get(target)

    def on_numbers(*numbers: Any) -> Lane:
        values = list(numbers)
        for at, type_, _ in floats:
            if (number := canonical(type_, values[at])) is None:
                raise Unspecified
            values[at] = number
        result = compute(*values)
        return nan if nan and result == NAN else result

    general = on_bits(on_numbers, target.bits, spread, shape.opcode)

    def lane(*lanes: Lane) -> Lane:
        for at, type_, its_nan in floats:
            if type(lanes[at]) is Nan and lanes[at] == its_nan:
                lanes = (*lanes[:at], ones(type_.bits), *lanes[at + 1 :])
        return general(*lanes)

    return lane


def _elements(shape: Shape) -> tuple[Type, ...]:
    return tuple(operand.element for operand in shape.operands)


def _lifted(shape: Shape, compute: Kernel, spread: Spread = everywhere) -> Kernel:
    lane = on_floats(shape, compute, _elements(shape), shape.result.element, spread)
    return each_lane(shape, lane)


def _arithmetic(shape: Shape) -> Kernel:
    type_ = shape.result.element
    require(type_.is_float and set(shape.operands) == {shape.result})
    return _lifted(shape, partial(ON_FLOATS[INTRINSICS[shape.opcode]], FLOATS, type_))


def _sign(shape: Shape) -> Kernel:
    """These only change the sign bit, of a NaN too."""
    require(shape.dialect.exact_floats and FAST_MATH.isdisjoint(shape.detail.split()))
    bits, sign_bits = shape.result.bits, shape.operands[-1].bits
    sign = 1 << bits - 1
    xor, and_ = binary_lane("xor", "", bits), binary_lane("and", "", bits)
    copy = on_bits(lambda a, b: a & sign - 1 | b >> sign_bits - 1 << bits - 1, bits)
    changes: dict[str, Kernel] = {
        "fneg": lambda a: a if type(a) is Nan else xor(a, sign),
        "fabs": lambda a: a if type(a) is Nan else and_(a, sign - 1),
        "fcopysign": copy,
    }
    return each_lane(shape, changes[shape.opcode])


def _convert(shape: Shape) -> Kernel:
    """If the second operand of `fp_round` is set, it promises that no bits are lost."""
    one = shape._replace(operands=shape.operands[:1])
    source, target = one.operands[0].element, shape.result.element

    def exactly(a: int) -> int:
        if FLOATS.convert(target, source, result := FLOATS.convert(source, target, a)) != a:
            raise Unspecified
        return result

    any_way, exact = _lifted(one, partial(FLOATS.convert, source, target)), _lifted(one, exactly)
    return lambda value, is_exact=0: (exact if is_exact else any_way)(value)


def _from_half(shape: Shape) -> Kernel:
    half, target = _HALVES[shape.opcode[:4]], shape.result.element
    convert = on_floats(shape, partial(FLOATS.convert, half, target), (half,), target)
    return each_lane(shape, lambda lane: convert(field(lane, 0, 16)))


def _to_half(shape: Shape) -> Kernel:
    """In a wider integer, the bits above are zero."""
    half, source = _HALVES[shape.opcode[-4:]], shape.operands[0].element
    convert = on_floats(shape, partial(FLOATS.convert, source, half), (source,), half)
    return each_lane(shape, convert)


def _from_integer(shape: Shape) -> Kernel:
    bits, target = shape.operands[0].bits, shape.result.element
    is_signed, is_positive = shape.opcode[0] == "s", "nneg" in shape.detail

    def convert(a: int) -> int | None:
        if is_positive and a >> bits - 1:
            return None
        return FLOATS.from_integer(target, signed(a, bits) if is_signed else a)

    return _lifted(shape, convert, to_poison if is_positive else everywhere)


def _to_integer(shape: Shape) -> Kernel:
    source, saturates = shape.operands[0].element, shape.opcode.endswith("_sat")
    bits = named_bits(shape) if saturates else shape.result.bits
    low, high = integer_range(bits, "sint" in shape.opcode)

    def convert(a: int) -> int | None:
        real = FLOATS.real(source, a)
        if saturates:
            return 0 if a == NAN else math.trunc(min(max(real, low), high))
        return math.trunc(real) if low - 1 < real < high + 1 else None

    return _lifted(shape, convert, everywhere if saturates else to_poison)


def _as_intrinsic(name: str, shape: Shape) -> Kernel:
    """For one whose only doubtful results are left open, and not poison."""
    operands = tuple(Value(type_, "%a") for type_ in _elements(shape))
    op, intrinsic = Op("call", Value(shape.result.element, "%r"), operands), pure_intrinsic(name)
    assert intrinsic

    def compute(*values: int) -> int:
        if (result := intrinsic(_PLATFORM, op, values)) is None:
            raise Unspecified
        return int(result)

    return _lifted(shape, compute)


def _frexp(shape: Shape) -> Kernel:
    type_, parts = shape.result.element, (Floats.significand, Floats.exponent)
    return together(
        *(
            _lifted(shape._replace(results=(result,)), partial(part, FLOATS, type_))
            for part, result in zip(parts, shape.results, strict=True)
        )
    )


def _is_in_classes(shape: Shape) -> Kernel:
    source, bits = shape.operands[0], shape.result.bits
    test = partial(FLOATS.is_in_classes, source.element)
    lane = on_floats(shape, test, (source.element, integer(32)), integer(1))
    # Targets do not agree on which of their kinds of boolean this gives.
    if not source.lanes:
        return lambda a, classes: widened(shape.dialect, lane(a, classes), 1, bits)
    return lambda a, classes: tuple(widened(shape.dialect, lane(x, classes), 1, bits) for x in a)


BUILDERS: dict[str, Builder] = {
    **dict.fromkeys(INTRINSICS, _arithmetic),
    **dict.fromkeys(("fneg", "fabs", "fcopysign"), _sign),
    **dict.fromkeys(("fp_round", "fp_extend"), _convert),
    **dict.fromkeys(("fp16_to_fp", "bf16_to_fp"), _from_half),
    **dict.fromkeys(("fp_to_fp16", "fp_to_bf16"), _to_half),
    **dict.fromkeys(("sint_to_fp", "uint_to_fp"), _from_integer),
    **{f"fp_to_{s}int{sat}": _to_integer for s in "su" for sat in ("", "_sat")},
    **{name: partial(_as_intrinsic, name) for name in ("lround", "llround", "lrint", "llrint")},
    "fldexp": partial(_as_intrinsic, "ldexp"),
    "ffrexp": _frexp,
    "is_fpclass": _is_in_classes,
}
