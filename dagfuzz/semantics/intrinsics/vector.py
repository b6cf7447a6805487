"""The intrinsics that count, move or combine the lanes of a vector."""

from collections.abc import Sequence
from functools import partial, reduce
from itertools import chain, compress

from dagfuzz.model.program import Op
from dagfuzz.model.types import Type
from dagfuzz.semantics.arithmetic import INTEGER, Platform, lanewise
from dagfuzz.semantics.intrinsics.scalar import (
    ON_FLOATS,
    ON_INTEGERS,
    STEPS,
    PureIntrinsic,
    combined,
)
from dagfuzz.semantics.values import Concrete, Undefined, filled, signed

Lanes = tuple[Concrete, ...]


def by_name(name: str) -> PureIntrinsic | None:
    if name.startswith("vector.reduce."):
        return reduction(name.removeprefix("vector.reduce."))
    return _INTRINSICS.get(name)


def reduction(name: str) -> PureIntrinsic | None:
    """From left to right, after the starting value if there is one."""

    def compute(platform: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
        step = partial(combined, platform.floats, name, op.type)
        return reduce(lambda a, b: lanewise(step, op.type, (a, b)), (*values[:-1], *values[-1]))

    return compute if name in (*STEPS, *INTEGER, *ON_INTEGERS, *ON_FLOATS) else None


def fitted(number: int | None, type_: Type) -> int | None:
    """A count that is too large for its type is poison."""
    return None if number is None or number >> type_.element.bits else number


def first_set(lanes: Lanes, zero_is_poison: int, otherwise: int) -> int | None:
    if None in lanes or (zero_is_poison and not any(lanes)):
        return None
    return next((index for index, lane in enumerate(lanes) if lane), otherwise)


def spliced(first: Lanes, second: Lanes, start: int) -> Lanes:
    """As many lanes as `second` has. A negative `start` counts from the end of `first`."""
    if not -len(first) <= start < len(first):
        return (None,) * len(second)
    return (first[start:] + second)[: len(second)]


def _step_vector(platform: Platform, op: Op, _: Sequence[Concrete]) -> Concrete:
    return tuple(fitted(index, op.type) for index in range(platform.layout.lanes(op.type)))


def _place(platform: Platform, part: Type, index: int) -> slice:
    start = index * platform.vscale if part.is_scalable else index
    return slice(start, start + platform.layout.lanes(part))


def _extract(platform: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
    whole, place = values[0], _place(platform, op.type, values[1])
    return whole[place] if place.stop <= len(whole) else filled(op.type, None, platform.vscale)


def _insert(platform: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
    whole, part, index = values
    place = _place(platform, op.operands[1].type, index)
    if place.stop > len(whole):
        return (None,) * len(whole)
    return whole[: place.start] + part + whole[place.stop :]


def _deinterleave(_: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
    factor = len(op.type.fields)
    return tuple(values[0][start::factor] for start in range(factor))


def _active_lanes(platform: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
    """The sum does not wrap. Up to LLVM 21, a limit of zero gives poison."""
    base, limit = values
    if base is None or not limit:
        return filled(op.type, None, platform.vscale)
    return tuple(int(base + index < limit) for index in range(platform.layout.lanes(op.type)))


def _vector_length(platform: Platform, _: Op, values: Sequence[Concrete]) -> Concrete:
    """The target may share the lanes that are left between the iterations as it likes."""
    count, factor, is_scalable = values
    most = factor * platform.vscale if is_scalable else factor
    return None if count is None or (count > most and count % most) else min(count, most)


def _trailing_zeros(_: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
    lanes, zero_is_poison = values
    return fitted(len(lanes), op.type) and first_set(lanes, zero_is_poison, len(lanes))


def _compress(_: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
    lanes, mask, rest = values
    if None in mask:
        raise Undefined("the mask of a `compress` may be anything")
    return (*compress(lanes, mask), *rest[sum(mask) :])


def _last_active(_: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
    lanes, mask, otherwise = values
    return None if None in mask else (otherwise, *compress(lanes, mask))[-1]


def _match(_: Platform, op: Op, values: Sequence[Concrete]) -> Concrete:
    lanes, wanted, mask = values
    if None in wanted:
        return (None,) * len(lanes)
    return lanewise(lambda lane, is_on: is_on & (lane in wanted), op.type, (lanes, mask))


_INTRINSICS: dict[str, PureIntrinsic] = {
    "vscale": lambda platform, op, _: fitted(platform.vscale, op.type),
    "stepvector": _step_vector,
    "get.active.lane.mask": _active_lanes,
    "get.vector.length": _vector_length,
    "cttz.elts": _trailing_zeros,
    "vector.extract": _extract,
    "vector.insert": _insert,
    "vector.reverse": lambda _, op, v: v[0][::-1],
    "vector.splice": lambda _, op, v: spliced(v[0], v[1], signed(v[2], 32)),
    "vector.splice.left": lambda _, op, v: spliced(*v),
    "vector.splice.right": lambda _, op, v: spliced(v[0], v[1], -v[2]) if v[2] else v[1],
    "vector.compress": _compress,
    "vector.extract.last.active": _last_active,
    "vector.match": _match,
    **dict.fromkeys(
        (f"vector.interleave{factor}" for factor in range(2, 9)),
        lambda _, op, values: tuple(chain(*zip(*values, strict=True))),
    ),
    **dict.fromkeys((f"vector.deinterleave{factor}" for factor in range(2, 9)), _deinterleave),
}
