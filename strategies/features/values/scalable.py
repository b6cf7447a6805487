"""Operations on vectors whose length is a multiple of `vscale`. Most take fixed vectors too.

Arithmetic, casts, accesses and calls are not here: those constructs say `scalable=True`.
"""

from collections.abc import Callable

from dagfuzz.model.profile import Profile
from dagfuzz.model.program import Value
from dagfuzz.model.types import I1, I32, I64, Type, shaped_like, structure, vector
from dagfuzz.strategies.addresses import Buffer
from dagfuzz.strategies.builder import Builder
from dagfuzz.strategies.constants import number
from dagfuzz.strategies.construct import Build, TypeFilter, construct, numbers, vectors
from dagfuzz.strategies.features.calls.intrinsic import intrinsic, unpack
from dagfuzz.strategies.features.values.arithmetic import small_index
from dagfuzz.strategies.features.values.vectors import blank, broadcast


def _has_vscale(profile: Profile) -> bool:
    return any(not each.where for each in profile.scalable_vectors)


def data_vectors(type_: Type) -> bool:
    return type_.is_vector and type_.element.bits in (8, 16, 32, 64)


def number_vectors(type_: Type) -> bool:
    return data_vectors(type_) and numbers(type_)


def _is_scalable(type_: Type) -> bool:
    return type_.is_scalable and type_.element != I1


def _scalable(name: str, kind: TypeFilter, weight: int = 1) -> Callable[[Build], Build]:
    return construct(name, "scalable", kind, weight=weight, needs=_has_vscale, scalable=True)


def lane_count(b: Builder, type_: Type, result: Type) -> Value:
    if not type_.is_scalable:
        return number(result, type_.length)
    vscale = intrinsic(b, "vscale", result, overloads=[result])
    return b.emit("mul", result, vscale, number(result, type_.length))


@_scalable("vscale", _is_scalable)
def vscale(b: Builder, type_: Type) -> Value:
    count = lane_count(b, type_, b.word)
    return b.emit(b.pick(("add", "sub", "and", "mul")), b.word, b.value(b.word), count)


@_scalable("next-vector", _is_scalable)
def next_vector(b: Builder, type_: Type) -> Value | None:
    """An offset in whole vectors, for which there are addressing modes."""
    (base, room, align), count = b.buffer(), 1 + b.roll() % 2
    room -= count * b.repertoire.size_of(type_)
    if room < 2 * b.repertoire.size_of(type_):
        return b.load(type_)
    moved = b.emit("getelementptr", base.type, base, number(b.word, count), element=type_)
    buffer = Buffer(moved, room, min(align, type_.element.bits // 8))
    if b.one_in(2):
        b.store(b.value(type_), buffer)
        return None
    return b.load(type_, buffer)


@_scalable("stepvector", number_vectors)
def step_vector(b: Builder, type_: Type) -> Value:
    # Every LLVM since 20 upgrades the name that 19 has.
    steps = intrinsic(b, "experimental.stepvector", type_, overloads=[type_])
    if b.one_in(2):
        steps = b.emit("mul", type_, steps, number(type_, b.pick((2, 3, -1, 16))))
    return b.emit("add", type_, steps, broadcast(b, type_)) if b.one_in(2) else steps


def _subvector(b: Builder, type_: Type) -> tuple[Type, Value] | None:
    """A part that every `vscale` has room for, and the index of its first lane."""
    count = type_.length // b.pick((2, 2, 4, 1))
    part = vector(count or 1, type_.element, type_.is_scalable and b.roll() % 3 < 2)
    if part == type_ or not b.accepts(part):
        return None
    return part, number(I64, part.length * (b.roll() % (type_.length // part.length)))


@_scalable("extract", data_vectors, weight=2)
def extract_subvector(b: Builder, type_: Type) -> Value | None:
    if not (chosen := _subvector(b, type_)):
        return None
    part, index = chosen
    return intrinsic(b, "vector.extract", part, b.variable(type_), index, overloads=[part, type_])


@_scalable("insert", data_vectors, weight=2)
def insert_subvector(b: Builder, type_: Type) -> Value | None:
    if not (chosen := _subvector(b, type_)):
        return None
    part, index = chosen
    whole = blank(b, type_) if b.one_in(6) else b.value(type_)
    operands = whole, b.variable(part), index
    return intrinsic(b, "vector.insert", type_, *operands, overloads=[type_, part])


@_scalable("reverse", vectors)
def reverse(b: Builder, type_: Type) -> Value:
    return intrinsic(b, "vector.reverse", type_, b.variable(type_), overloads=[type_])


@_scalable("splice", data_vectors)
def splice(b: Builder, type_: Type) -> Value:
    offset = number(I32, b.roll() % (2 * type_.length) - type_.length)
    operands = b.variable(type_), b.value(type_), offset
    return intrinsic(b, "vector.splice", type_, *operands, overloads=[type_])


@_scalable("interleave2", _is_scalable)
def interleave(b: Builder, type_: Type) -> Value | None:
    both = vector(2 * type_.length, type_.element, scalable=True)
    if not b.accepts(both):
        return None
    if b.one_in(2):
        halves = structure(type_, type_)
        unpack(b, intrinsic(b, "vector.deinterleave2", halves, b.variable(both), overloads=[both]))
        return None
    operands = b.variable(type_), b.value(type_)
    return intrinsic(b, "vector.interleave2", both, *operands, overloads=[both])


@_scalable("get.active.lane.mask", data_vectors)
def active_lanes(b: Builder, type_: Type) -> Value:
    """The mask of a loop's last iteration. It is poison for a trip count of zero."""
    mask, first = shaped_like(type_, I1), small_index(b, 16) if b.roll() % 2 else number(b.word, 0)
    count = b.emit("add", b.word, small_index(b, 32), number(b.word, 1))
    return intrinsic(b, "get.active.lane.mask", mask, first, count, overloads=[mask, b.word])


@_scalable("cttz.elts", data_vectors)
def first_active_lane(b: Builder, type_: Type) -> Value:
    mask, none_is_poison = b.condition(type_), number(I1, not b.defined and b.one_in(4))
    name, result = "experimental.cttz.elts", b.pick((I32, I64))
    return intrinsic(b, name, result, mask, none_is_poison, overloads=[result, mask.type])
