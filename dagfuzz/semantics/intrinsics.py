"""What the intrinsics without effects compute."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache, partial, reduce

from dagfuzz.model.program import Op
from dagfuzz.model.trial import NAN
from dagfuzz.model.types import Type
from dagfuzz.semantics import arithmetic
from dagfuzz.semantics.arithmetic import FLOAT, INTEGER, Platform, integer_range, lanewise
from dagfuzz.semantics.floats import Floats, round_half_away
from dagfuzz.semantics.values import Concrete, filled, ones, signed

_STRICT = "experimental.constrained."
_REDUCE = "vector.reduce."
# The intrinsic behind each reduction or `atomicrmw` operation that has another name.
_STEPS = {
    "min": "smin",
    "max": "smax",
    "fmin": "minnum",
    "fmax": "maxnum",
    "fminimum": "minimum",
    "fmaximum": "maximum",
}
_STRICT_INSTRUCTIONS = ("fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp", "fcmp", "fcmps")
_DEFAULT_ROUNDING = ("round.dynamic", "round.tonearest")


def _exact(name: str, bits: int, a: int, b: int) -> tuple[int, int]:
    """The unbounded result of "sadd" or the like, and the nearest one that the type holds."""
    if name[0] == "s":
        a, b = signed(a, bits), b if name == "sshl" else signed(b, bits)
    low, high = integer_range(bits, name[0] == "s")
    result = INTEGER[name[1:]](a, b)
    return result, min(max(result, low), high)


def _saturated(name: str, bits: int, a: int, b: int) -> int | None:
    return None if name[1:] == "shl" and b >= bits else _exact(name, bits, a, b)[1]


def _order(bits: int, is_signed: bool, a: int, b: int) -> int:
    a, b = (signed(a, bits), signed(b, bits)) if is_signed else (a, b)
    return (a > b) - (a < b)


# Each takes the width first. The caller wraps the result.
ON_INTEGERS: dict[str, Callable[..., int | None]] = {
    "bswap": lambda n, a: int.from_bytes(a.to_bytes(n // 8, "big"), "little"),
    "bitreverse": lambda n, a: int(f"{a:0{n}b}"[::-1], 2),
    "ctpop": lambda n, a: a.bit_count(),
    "ctlz": lambda n, a, poison: None if poison and not a else n - a.bit_length(),
    "cttz": lambda n, a, poison: (a & -a).bit_length() - 1 if a else None if poison else n,
    "abs": lambda n, a, poison: None if poison and a == 1 << n - 1 else abs(signed(a, n)),
    "fshl": lambda n, a, b, by: (a << n | b) >> n - by % n,
    "fshr": lambda n, a, b, by: (a << n | b) >> by % n,
    "umin": lambda n, a, b: min(a, b),
    "umax": lambda n, a, b: max(a, b),
    "smin": lambda n, a, b: min(signed(a, n), signed(b, n)),
    "smax": lambda n, a, b: max(signed(a, n), signed(b, n)),
    "ucmp": lambda n, a, b: _order(n, False, a, b),
    "scmp": lambda n, a, b: _order(n, True, a, b),
    "expect": lambda n, a, _: a,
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
    "sqrt": Floats.square_root,
    "fma": Floats.fused,
    "fmuladd": Floats.maybe_fused,
    "is.fpclass": Floats.is_in_classes,
    "minnum": partial(Floats.extreme, largest=False, orders_all=False),
    "maxnum": partial(Floats.extreme, largest=True, orders_all=False),
    "minimum": partial(Floats.extreme, largest=False, orders_all=True),
    "maximum": partial(Floats.extreme, largest=True, orders_all=True),
    **{name: partial(Floats.whole, rounding=rounding) for name, rounding in _ROUNDINGS.items()},
}
_TO_INTEGERS = {
    f"{prefix}{name}": _ROUNDINGS[name] for prefix in ("l", "ll") for name in ("round", "rint")
}
# These are as accurate as the library cares to make them.
APPROXIMATE = frozenset(
    {"sin", "cos", "tan", "pow", "powi", "exp", "exp2", "exp10", "log", "log2", "log10"}
)

PureIntrinsic = Callable[[Platform, Op, Sequence[Concrete]], Concrete]


@lru_cache(maxsize=4096)
def pure_intrinsic(name: str) -> PureIntrinsic | None:
    """The function of an intrinsic that only computes, from its arguments' values."""
    if name.startswith(_STRICT):
        name = name.removeprefix(_STRICT)
        is_instruction = name in _STRICT_INSTRUCTIONS
        plain = partial(_instruction, name) if is_instruction else _by_name(name)
        return plain and partial(_strict, plain)
    if name.startswith(_REDUCE):
        step = name.removeprefix(_REDUCE)
        is_known = step in (*_STEPS, *INTEGER, *ON_INTEGERS, *ON_FLOATS)
        return partial(_reduction, step) if is_known else None
    return _by_name(name)


def _by_name(name: str) -> PureIntrinsic | None:
    for names, intrinsic in (
        (ON_INTEGERS, _on_integers),
        (ON_FLOATS, _on_floats),
        (_TO_INTEGERS, _to_integer),
        (("fptosi.sat", "fptoui.sat"), _to_saturated),
        (APPROXIMATE, lambda name, platform, op, values: filled(op.type, None, platform.vscale)),
    ):
        if name in names:
            return partial(intrinsic, name)
    return partial(_with_overflow, name[:4]) if name[4:] == ".with.overflow" else None


def _on_integers(name: str, _: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
    type_, lane = op.type, op.operands[0].type.element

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
    name = _STEPS.get(name, name)
    if type_.is_float:
        return ON_FLOATS[name](floats, type_, a, b)
    compute = INTEGER.get(name) or partial(ON_INTEGERS[name], type_.bits)
    return (compute(a, b) or 0) & ones(type_.bits)


def _reduction(name: str, platform: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
    """From left to right, after the starting value of a float sum or product."""
    step = partial(combined, platform.floats, name, op.type)
    return reduce(lambda a, b: lanewise(step, op.type, (a, b)), (*values[:-1], *values[-1]))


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


def _strict(
    plain: PureIntrinsic, platform: Platform, op: Op, values: Sequence[Concrete]
) -> Concrete:
    """The rounding mode is never changed, so a call that assumes another one has no meaning."""
    roundings = [each for each in values if isinstance(each, str) and each.startswith("round.")]
    if not set(roundings) <= set(_DEFAULT_ROUNDING):
        return filled(op.type, None, platform.vscale)
    return plain(platform, op, [each for each in values if not isinstance(each, str)])


def _instruction(name: str, platform: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
    if not name.startswith("fcmp"):
        return arithmetic.compute(platform, op._replace(opcode=name), values)
    predicate = op.operands[2].text.strip('!"')
    return arithmetic.compute(platform, op._replace(opcode="fcmp", modifier=predicate), values)
