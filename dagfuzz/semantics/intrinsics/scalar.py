"""The intrinsics that compute each lane from the same lane of their arguments."""

import math
import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial, reduce

from dagfuzz.model.program import Op
from dagfuzz.model.trial import NAN
from dagfuzz.model.types import Type
from dagfuzz.semantics.arithmetic import FLOAT, INTEGER, Platform, integer_range, lanewise
from dagfuzz.semantics.floats import Floats, round_half_away
from dagfuzz.semantics.values import (
    Concrete,
    Pointer,
    Undefined,
    Unspecified,
    filled,
    flattened,
    ones,
    signed,
)

_HALF = Type("half")
# The intrinsic behind each reduction or `atomicrmw` operation that has another name.
STEPS = {
    "min": "smin",
    "max": "smax",
    "fmin": "minnum",
    "fmax": "maxnum",
    "fminimum": "minimum",
    "fmaximum": "maximum",
    "fminimumnum": "minimumnum",
    "fmaximumnum": "maximumnum",
}


def _exact(name: str, bits: int, a: int, b: int) -> tuple[int, int]:
    """The unbounded result of "sadd" or the like, and the nearest one that the type holds."""
    if name[0] == "s":
        a, b = signed(a, bits), b if name == "sshl" else signed(b, bits)
    low, high = integer_range(bits, name[0] == "s")
    result = INTEGER[name[1:]](a, b)
    return result, min(max(result, low), high)


def _saturated(name: str, bits: int, a: int, b: int) -> int | None:
    return None if name[1:] == "shl" and b >= bits else _exact(name, bits, a, b)[1]


def _fixed_point(name: str, saturates: bool, bits: int, a: int, b: int, scale: int) -> int:
    """The target chooses which way to round."""
    if name[0] == "s":
        a, b = signed(a, bits), signed(b, bits)
    if name[1:] == "div" and not b:
        raise Undefined("a divisor may be zero")
    down, rest = divmod(a * b, 1 << scale) if name[1:] == "mul" else divmod(a << scale, b)
    low, high = integer_range(bits, name[0] == "s")
    either = {down, down + bool(rest)}
    held = {min(max(result, low), high) for result in either}
    if held != either and not saturates:
        raise Undefined("a fixed-point result may overflow")
    if len(held) > 1:
        raise Unspecified
    return held.pop()


def _order(bits: int, is_signed: bool, a: int, b: int) -> int:
    a, b = (signed(a, bits), signed(b, bits)) if is_signed else (a, b)
    return (a > b) - (a < b)


# Each takes the width first, and gives None for poison. The caller wraps the result.
ON_INTEGERS: dict[str, Callable[..., int | None]] = {
    "bswap": lambda n, a: int.from_bytes(a.to_bytes(n // 8, "big"), "little"),
    "bitreverse": lambda n, a: int(f"{a:0{n}b}"[::-1], 2),
    "ctpop": lambda n, a: a.bit_count(),
    "ctlz": lambda n, a, poison=0: None if poison and not a else n - a.bit_length(),
    "cttz": lambda n, a, poison=0: (a & -a).bit_length() - 1 if a else None if poison else n,
    "abs": lambda n, a, poison: None if poison and a == 1 << n - 1 else abs(signed(a, n)),
    "fshl": lambda n, a, b, by: (a << n | b) >> n - by % n,
    "fshr": lambda n, a, b, by: (a << n | b) >> by % n,
    "umin": lambda n, a, b: min(a, b),
    "umax": lambda n, a, b: max(a, b),
    "smin": lambda n, a, b: min(signed(a, n), signed(b, n)),
    "smax": lambda n, a, b: max(signed(a, n), signed(b, n)),
    "ucmp": lambda n, a, b: _order(n, False, a, b),
    "scmp": lambda n, a, b: _order(n, True, a, b),
    "clmul": lambda n, a, b: reduce(operator.xor, (a * (b & 1 << bit) for bit in range(n))),
    **{
        f"{sign}{name}.fix{'.sat' * saturates}": partial(_fixed_point, sign + name, saturates)
        for sign in "su"
        for name in ("mul", "div")
        for saturates in (False, True)
    },
    **{
        f"{sign}{name}.sat": partial(_saturated, sign + name)
        for sign in "su"
        for name in ("add", "sub", "shl")
    },
}
_ROUNDINGS: dict[str, Callable[[Fraction], int]] = {
    "floor": math.floor,
    "ceil": math.ceil,
    "trunc": math.trunc,
    "round": round_half_away,
    **dict.fromkeys(("rint", "nearbyint", "roundeven"), round),
}
ON_FLOATS: dict[str, Callable[..., int | None]] = {
    **FLOAT,
    "fabs": lambda floats, type_, a: floats.copy_sign(type_, a, 0),
    "copysign": Floats.copy_sign,
    "canonicalize": Floats.canonicalize,
    "ldexp": Floats.scale,  # the power is signed
    "sqrt": Floats.square_root,
    "fma": Floats.fused,
    "fmuladd": Floats.maybe_fused,
    "is.fpclass": Floats.is_in_classes,
    "minnum": partial(Floats.extreme, largest=False, orders_all=False),
    "maxnum": partial(Floats.extreme, largest=True, orders_all=False),
    "minimum": partial(Floats.extreme, largest=False, orders_all=True),
    "maximum": partial(Floats.extreme, largest=True, orders_all=True),
    "minimumnum": partial(Floats.extreme_number, largest=False),
    "maximumnum": partial(Floats.extreme_number, largest=True),
    **{name: partial(Floats.whole, rounding=rounding) for name, rounding in _ROUNDINGS.items()},
}
_TO_INTEGERS = {
    f"{prefix}{name}": _ROUNDINGS[name] for prefix in ("l", "ll") for name in ("round", "rint")
}
# These give back their first argument.
_HINTS = (
    *("expect", "expect.with.probability", "ssa.copy", "arithmetic.fence", "threadlocal.address"),
    *("launder.invariant.group", "strip.invariant.group", "annotation", "ptr.annotation"),
)
# These are as accurate as the library cares to make them.
APPROXIMATE = frozenset(
    {"sin", "cos", "tan", "pow", "powi", "exp", "exp2", "exp10", "log", "log2", "log10"}
    | {"asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "sincos", "sincospi"}
)
# The compiler chooses what the others give.
LEFT_OPEN = APPROXIMATE | {
    *("is.constant", "objectsize", "allow.runtime.check", "allow.ubsan.check"),
    *("vector.partial.reduce.add", "vector.partial.reduce.fadd"),
}

PureIntrinsic = Callable[[Platform, Op, Sequence[Concrete]], Concrete]


def by_name(name: str) -> PureIntrinsic | None:
    for names, intrinsic in (
        (_OTHERS, lambda name, *arguments: _OTHERS[name](*arguments)),
        (ON_INTEGERS, _on_integers),
        (ON_FLOATS, _on_floats),
        (_TO_INTEGERS, _to_integer),
        (("fptosi.sat", "fptoui.sat"), _to_saturated),
        (_HINTS, lambda name, platform, op, values: values[0]),
        (LEFT_OPEN, lambda name, platform, op, values: filled(op.type, None, platform.vscale)),
    ):
        if name in names:
            return partial(intrinsic, name)
    return partial(_with_overflow, name[:4]) if name[4:] == ".with.overflow" else None


def _on_integers(name: str, _: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
    type_, lane = op.type, op.operands[0].type.element
    if "div" in name and None in flattened(tuple(values)):
        raise Undefined("an operand of a division may be anything")

    def compute(*lanes: int) -> int | None:
        result = ON_INTEGERS[name](lane.bits, *lanes)
        return result and result & ones(type_.element.bits)

    return lanewise(compute, type_, values)


def _with_overflow(name: str, _: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
    type_ = op.operands[0].type
    bits = type_.element.bits
    return (
        lanewise(lambda a, b: _exact(name, bits, a, b)[0] & ones(bits), type_, values),
        lanewise(lambda a, b: len(set(_exact(name, bits, a, b))) - 1, type_, values),
    )


def combined(floats: Floats, name: str, type_: Type, a: int, b: int) -> int | None:
    """One step of a reduction or of an `atomicrmw`, on two scalars."""
    name = STEPS.get(name, name)
    if type_.is_float:
        return ON_FLOATS[name](floats, type_, a, b)
    compute = INTEGER.get(name) or partial(ON_INTEGERS[name], type_.bits)
    return (compute(a, b) or 0) & ones(type_.bits)


def _on_floats(name: str, platform: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
    compute = partial(ON_FLOATS[name], platform.floats, op.operands[0].type.element)
    return lanewise(compute, op.type, values)


def _to_integer(name: str, platform: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
    type_, lane = op.type, op.operands[0].type.element
    # The library's `lround` and `lrint` go through a C `long`, whatever type is asked for.
    bits = type_.element.bits
    low, high = integer_range(min(bits, 64 if "ll" in name else platform.layout.pointer_bits), True)

    def convert(a: int) -> int | None:
        real = platform.floats.real(lane, a)
        if isinstance(real, float) or not low <= (whole := _TO_INTEGERS[name](real)) <= high:
            return None
        return whole & ones(bits)

    return lanewise(convert, type_, values)


def _to_saturated(name: str, platform: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
    type_, lane = op.type, op.operands[0].type.element
    low, high = integer_range(type_.element.bits, name == "fptosi.sat")

    def convert(a: int) -> int:
        real = 0 if a == NAN else platform.floats.real(lane, a)
        return math.trunc(min(max(real, low), high)) & ones(type_.element.bits)

    return lanewise(convert, type_, values)


def _ldexp(platform: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
    scale, bits = partial(platform.floats.scale, op.type.element), op.operands[1].type.element.bits
    return lanewise(lambda a, power: scale(a, signed(power, bits)), op.type, values)


def _frexp(platform: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
    floats, (type_, powers) = platform.floats, op.type.fields
    mask = ones(powers.element.bits)
    return (
        lanewise(partial(floats.significand, type_.element), type_, values),
        lanewise(lambda a: floats.exponent(type_.element, a) & mask, type_, values),
    )


def _modf(platform: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
    type_, parts = op.operands[0].type, (Floats.fraction, ON_FLOATS["trunc"])
    return tuple(lanewise(partial(f, platform.floats, type_.element), type_, values) for f in parts)


def _pointer_mask(platform: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
    def masked(pointer: Concrete, mask: int) -> Concrete:
        if not isinstance(pointer, Pointer):
            return pointer & mask
        allocation, offset = pointer
        cleared = ~mask & ones(op.operands[1].type.element.bits)
        if allocation.address is None and cleared >= allocation.align:
            raise Unspecified
        return Pointer(allocation, offset - ((allocation.address or 0) + offset & cleared))

    return lanewise(masked, op.type, values)


def _half(platform: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
    """A conversion to or from a `half` that is held in an `i16`."""
    layout, source, convert = platform.layout, op.operands[0].type, platform.floats.convert
    if op.type.is_float:
        half = layout.unpack(_HALF, *layout.pack(source, values[0]))
        return lanewise(partial(convert, _HALF, op.type), op.type, (half,))
    half = lanewise(partial(convert, source, _HALF), source, values)
    return None if half == NAN else half


_OTHERS: dict[str, PureIntrinsic] = {
    "ldexp": _ldexp,
    "frexp": _frexp,
    "modf": _modf,
    "ptrmask": _pointer_mask,
    "convert.to.fp16": _half,
    "convert.from.fp16": _half,
    "get.rounding": lambda *_: 1,  # to nearest
}
