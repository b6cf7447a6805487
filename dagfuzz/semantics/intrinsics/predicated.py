"""The `vp` intrinsics, which work on the lanes that a mask and a vector length leave on.

Any other lane of a result is poison, and cannot make the operation undefined.
"""

from collections.abc import Sequence
from functools import partial
from itertools import compress

from dagfuzz.model.program import Op
from dagfuzz.semantics.arithmetic import Platform
from dagfuzz.semantics.intrinsics.scalar import PureIntrinsic
from dagfuzz.semantics.intrinsics.vector import Lanes, first_set, fitted, reduction, spliced
from dagfuzz.semantics.values import Concrete, Undefined, signed


def by_name(name: str, plain: PureIntrinsic | None) -> PureIntrinsic | None:
    """`name` is what follows "vp.", and `plain` is the operation of that name on every lane."""
    if name.startswith("reduce."):
        whole = reduction(name.removeprefix("reduce."))
        return whole and partial(_reduce, whole)
    return _INTRINSICS.get(name) or (plain and partial(_each_lane, plain))


def enabled(mask: Lanes, length: int | None) -> Lanes:
    """The mask, with the lanes from `length` on turned off."""
    if length is None or length > len(mask):
        raise Undefined("a vector length may be more than the vector has")
    return mask[:length] + (0,) * (len(mask) - length)


def _masked(lanes: Lanes, mask: Lanes) -> Lanes:
    return tuple(lanes[index] if is_on else None for index, is_on in enumerate(mask))


def _each_lane(
    plain: PureIntrinsic, platform: Platform, op: Op, values: Sequence[Concrete]
) -> Concrete:
    mask = enabled(*values[-2:])
    possible = [is_on != 0 for is_on in mask]
    operands = [tuple(compress(v, possible)) if type(v) is tuple else v for v in values[:-2]]
    results = iter(plain(platform, op, operands))
    return _masked(tuple(next(results) if may_be else None for may_be in possible), mask)


def _reduce(
    whole: PureIntrinsic, platform: Platform, op: Op, values: Sequence[Concrete]
) -> Concrete:
    start, lanes, mask = *values[:2], enabled(*values[2:])
    return None if None in mask else whole(platform, op, (start, tuple(compress(lanes, mask))))


def _merge(_: Platform, op: Op, values: Sequence[Concrete]) -> Lanes:
    mask, a, b, pivot = values
    lanes = zip(enabled(mask, pivot), a, b, strict=True)
    return tuple(None if is_on is None else x if is_on else y for is_on, x, y in lanes)


def _select(platform: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
    return _masked(_merge(platform, op, values), enabled((1,) * len(values[0]), values[3]))


def _reverse(_: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
    lanes, mask, length = values
    return _masked(lanes[:length][::-1], enabled(mask, length))


def _splice(_: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
    a, b, start, mask, a_length, b_length = values
    enabled(mask, a_length)
    return _masked(spliced(a[:a_length], b[:b_length], signed(start, 32)), enabled(mask, b_length))


def _trailing_zeros(_: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
    lanes, zero_is_poison, mask, length = values
    seen = tuple(is_on and lane for is_on, lane in zip(enabled(mask, length), lanes, strict=True))
    return fitted(len(lanes), op.type) and first_set(seen, zero_is_poison, length)


_INTRINSICS: dict[str, PureIntrinsic] = {
    "merge": _merge,
    "select": _select,
    "splat": lambda _, op, v: _masked((v[0],) * len(v[1]), enabled(v[1], v[2])),
    "reverse": _reverse,
    "splice": _splice,
    "cttz.elts": _trailing_zeros,
}
