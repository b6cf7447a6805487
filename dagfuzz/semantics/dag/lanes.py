"""The value of a scalar, or of one lane. A vector is a tuple of them.

A lane is mostly an `int`: its bits, for a float too. Where bits are undefined, a run goes on with
some filling, so whatever it computes is one of the things that the DAG may do. `Loose` marks the
bits that another filling could change. It may mark too many, which only means that less is
demanded of a later stage.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from dagfuzz.semantics.dag.types import MAX_BITS, Dialect, Kernel, Shape, ValueType, require
from dagfuzz.semantics.values import Unspecified

Lane = Any  # int | Loose | Poison | Unknown | Nan
Value = Any  # a Lane, or a tuple of them

MAY_BE_POISON = -1  # as a mask: under another filling the whole lane is poison

_EVERY_BIT = (1 << MAX_BITS) - 1
_NOISE = pow(0x9E3779B97F4A7C15, 1 << 9, 1 << 512) // 3 | 1


@dataclass(frozen=True, slots=True)
class Loose:
    bits: int
    mask: int


@dataclass(frozen=True, slots=True)
class Unknown:
    """Anything at all, poison included."""

    cause: str  # mostly the opcode of the node that has no meaning


@dataclass(frozen=True, slots=True)
class Nan:
    """A NaN that arithmetic made, or a part of one. Only the bits of its exponent are known."""

    ones: int


class Poison:
    pass


POISON = Poison()
NAN_BITS = Unknown("the bits of a NaN")

# The mask of a result, from the bits and the masks of its operands.
Spread = Callable[[Sequence[int], Sequence[int]], int]


def filled(dialect: Dialect, bits: int, mask: int, is_poison: bool = False) -> Lane:
    """`bits`, with anything in `mask`. Different values get different fillings."""
    lane = bits | (bits + 1) * _NOISE >> 29 & mask
    return Loose(lane, MAY_BE_POISON if is_poison else mask) if dialect.tracks_undef else lane


def splat(type_: ValueType, lane: Lane) -> Value:
    return (lane,) * type_.lanes if type_.lanes else lane


def undefined(dialect: Dialect, type_: ValueType, is_poison: bool = False) -> Value:
    full = (1 << type_.bits) - 1
    seeds = ((index + 1) * _NOISE >> 64 & full >> 1 for index in range(type_.lanes or 1))
    lanes = tuple(filled(dialect, seed, full, is_poison) for seed in seeds)
    return lanes if type_.lanes else lanes[0]


def may_be_poison(lane: Lane) -> Lane:
    if type(lane) is int:
        return Loose(lane, MAY_BE_POISON)
    if type(lane) is Loose:
        return Loose(lane.bits, MAY_BE_POISON)
    return NAN_BITS if type(lane) is Nan else lane


def everywhere(bits: Sequence[int], masks: Sequence[int]) -> int:
    return _EVERY_BIT


def to_poison(bits: Sequence[int], masks: Sequence[int]) -> int:
    return MAY_BE_POISON


def on_bits(compute: Kernel, bits: int, spread: Spread = everywhere, name: str = "") -> Kernel:
    """The function on lanes, from one on numbers that gives None for poison."""
    full, left_open = (1 << bits) - 1, Unknown(f"{name}, where it has several results")

    def lane(*lanes: Lane) -> Lane:
        for each in lanes:
            if type(each) is not int:
                return inexact(lanes)
        try:
            result = compute(*lanes)
        except Unspecified:
            return left_open
        if type(result) is int:
            return result & full
        return POISON if result is None else result

    def inexact(lanes: Sequence[Lane]) -> Lane:
        if doubt := first_doubt(lanes):
            return doubt
        values = [each if type(each) is int else each.bits for each in lanes]
        masks = [0 if type(each) is int else each.mask for each in lanes]
        result = lane(*values)
        mask = MAY_BE_POISON if min(masks) < 0 else spread(values, masks)
        if mask < 0 or type(result) is not int:
            return may_be_poison(result)
        return Loose(result, mask & full) if mask & full else result

    return lane


def first_doubt(lanes: Sequence[Lane]) -> Poison | Unknown | None:
    """What an operation gives if it cannot get at the bits of one of these."""
    doubt: Unknown | None = None
    for lane in lanes:
        if isinstance(lane, Poison):
            return lane
        if doubt is None and isinstance(lane, Unknown | Nan):
            doubt = lane if isinstance(lane, Unknown) else NAN_BITS
    return doubt


def each_lane(shape: Shape, lane: Kernel) -> Kernel:
    count = shape.result.lanes
    require(all(operand.lanes == count and operand.bits for operand in shape.operands))
    return (lambda *vectors: tuple(map(lane, *vectors))) if count else lane


def choose(condition: Lane, if_set: Lane, if_clear: Lane) -> Lane:
    """Every kind of boolean has its truth in bit 0."""
    if type(condition) is int:
        return if_set if condition & 1 else if_clear
    if type(condition) is not Loose:
        return first_doubt([condition])
    chosen = if_set if condition.bits & 1 else if_clear
    return may_be_poison(chosen) if condition.mask & 1 else chosen


def field(lane: Lane, shift: int, bits: int) -> Lane:
    full = (1 << bits) - 1
    if type(lane) is int:
        return lane >> shift & full
    if type(lane) is Loose:
        mask = lane.mask if lane.mask < 0 else lane.mask >> shift & full
        return Loose(lane.bits >> shift & full, mask) if mask else lane.bits >> shift & full
    if type(lane) is Nan:
        return Nan(lane.ones >> shift & full) if lane.ones >> shift & full else NAN_BITS
    return lane


def widened(dialect: Dialect, lane: Lane, source: int, target: int) -> Lane:
    """As `any_extend`, or as `truncate` if the target is narrower."""
    if target <= source:
        return lane if target == source else field(lane, 0, target)
    high = (1 << target) - (1 << source)
    if type(lane) is int:
        return filled(dialect, lane, high)
    if type(lane) is Loose:
        return Loose(filled(dialect, lane.bits, high).bits, lane.mask | high)
    return lane


def joined(dialect: Dialect, parts: Sequence[Lane], bits: int) -> Lane:
    """One lane from parts of `bits` each, the lowest first.

    Legalization pads vectors with poison, and then moves them as wider lanes. So poison in some
    parts is not taken to spoil the others, and is not taken to spare them either.
    """
    total = mask = shift = 0
    for part in parts:
        if type(part) is int:
            total |= part << shift
        elif type(part) is Loose:
            total |= part.bits << shift
            mask |= part.mask << shift if part.mask >= 0 else MAY_BE_POISON
        elif part is not POISON:
            return NAN_BITS if type(part) is Nan else part
        elif all(each is POISON for each in parts):
            return POISON
        else:
            total, mask = total | (_NOISE >> 7 & (1 << bits) - 1) << shift, MAY_BE_POISON
        shift += bits
    return Loose(total, mask) if mask and dialect.tracks_undef else total


def regrouped(dialect: Dialect, lanes: Sequence[Lane], source: int, target: int) -> Sequence[Lane]:
    """The same bits as lanes of another width. The first lane is the first in memory."""
    if source == target:
        return lanes
    if source == 8 and not target % 8 and set(map(type, lanes)) == {int}:  # as most loads are
        data, size = bytes(lanes), target // 8
        order: Literal["big", "little"] = "big" if dialect.big_endian else "little"
        return [int.from_bytes(data[at : at + size], order) for at in range(0, len(data), size)]
    step = -1 if dialect.big_endian else 1
    lanes = lanes[::step]
    if source % target and target % source:
        lanes, source = [joined(dialect, lanes, source)], source * len(lanes)
    if source > target:
        shifts = range(0, source, target)
        return [field(lane, shift, target) for lane in lanes for shift in shifts][::step]
    count = target // source
    starts = range(0, len(lanes), count)
    return [joined(dialect, lanes[at : at + count], source) for at in starts][::step]
