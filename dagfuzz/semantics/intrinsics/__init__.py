"""What the intrinsics compute. `effects` and `masked` have those that touch memory."""

from collections.abc import Sequence
from functools import lru_cache, partial

from dagfuzz.model.program import TRAITS, Op
from dagfuzz.semantics import arithmetic
from dagfuzz.semantics.arithmetic import Platform
from dagfuzz.semantics.intrinsics import predicated, scalar, vector
from dagfuzz.semantics.intrinsics.scalar import ON_FLOATS, ON_INTEGERS, PureIntrinsic, combined
from dagfuzz.semantics.values import Concrete, filled

__all__ = ["ON_FLOATS", "ON_INTEGERS", "PureIntrinsic", "combined", "pure_intrinsic"]

_DEFAULT_ROUNDING = ("round.dynamic", "round.tonearest")


@lru_cache(maxsize=4096)
def pure_intrinsic(name: str) -> PureIntrinsic | None:
    """The function of an intrinsic that only computes, from its arguments' values."""
    name = name.removeprefix("experimental.")
    family, _, rest = name.partition(".")
    if family == "constrained":
        plain = scalar.by_name(rest) or _instruction(rest.replace("fcmps", "fcmp"))
        return plain and partial(_strict, plain)
    if family == "vp":
        plain = _instruction(rest) or scalar.by_name(rest.replace("roundtozero", "trunc"))
        return predicated.by_name(rest, plain)
    return vector.by_name(name) or scalar.by_name(name)


def _strict(
    plain: PureIntrinsic, platform: Platform, op: Op, values: Sequence[Concrete]
) -> Concrete:
    """The rounding mode is never changed, so a call that assumes another one has no meaning."""
    roundings = [each for each in values if isinstance(each, str) and each.startswith("round.")]
    if not set(roundings) <= set(_DEFAULT_ROUNDING):
        return filled(op.type, None, platform.vscale)
    return plain(platform, op, [each for each in values if not isinstance(each, str)])


def _instruction(opcode: str) -> PureIntrinsic | None:
    """For an intrinsic that is named after an instruction."""

    def compute(platform: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
        if not TRAITS[opcode].compares:
            return arithmetic.compute(platform, op._replace(opcode=opcode), values)
        predicate = op.operands[2].text.strip('!"')
        compare = op._replace(opcode=opcode, modifier=predicate)
        return arithmetic.compute(platform, compare, values[:2])

    return compute if opcode in TRAITS and TRAITS[opcode].is_pure else None
