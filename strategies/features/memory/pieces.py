"""Values that go through memory in pieces, which LLVM joins, narrows or keeps on the stack."""

from dagfuzz.model.program import Access, Value
from dagfuzz.model.types import I32, VOID, Type, integer
from dagfuzz.strategies.builder import Builder
from dagfuzz.strategies.constants import number, zero
from dagfuzz.strategies.construct import construct
from dagfuzz.strategies.features.values.vectors import any_lane

_MOST_PIECES = 4


def _has_byte_lanes(type_: Type) -> bool:
    return type_.is_vector and type_.element.bits in (8, 16, 32, 64)


def _is_divisible(type_: Type) -> bool:
    return type_.is_integer and type_.bits in (16, 32, 64)


def _allows(b: Builder, type_: Type, *names: str) -> bool:
    return all(b.accepts(type_, name) for name in ("load", "store", *names))


def _part(whole: Access, offset: int) -> Access:
    return Access(whole.offset + offset, min(whole.align, offset & -offset or whole.align))


@construct("update-lane", "pieces", _has_byte_lanes, scalable=True)
def update_lane(b: Builder, type_: Type) -> None:
    """A store of the one lane will do, unless something in between writes the others."""
    if not _allows(b, type_, "insert-variable"):
        return
    address, access = b.cell(type_)
    old = b.emit("load", type_, address, access=access)
    b.run(b.pick((0, 0, 1)))
    new = b.emit("insertelement", type_, old, b.value(type_.element), any_lane(b, type_))
    b.emit("store", VOID, new, address, access=access)


@construct("load-lane", "pieces", _has_byte_lanes, scalable=True)
def load_lane(b: Builder, type_: Type) -> Value | None:
    """The lane may be read from where the vector was loaded or stored, while that is intact."""
    if not _allows(b, type_, "extract-variable"):
        return None
    address, access = b.cell(type_)
    if b.one_in(2):
        whole = b.variable(type_)
        b.emit("store", VOID, whole, address, access=access)
    else:
        whole = b.emit("load", type_, address, access=access)
    b.run(b.pick((0, 1, 1)))
    return b.emit("extractelement", type_.element, whole, any_lane(b, type_))


@construct("move-lanes", "pieces", _has_byte_lanes, scalable=True)
def move_lanes(b: Builder, type_: Type) -> Value | None:
    """Variable lanes go through a stack slot, and each access must see those before it."""
    if not _allows(b, type_, "extract-variable", "insert-variable"):
        return None
    whole = b.variable(type_)
    for _ in range(1 + b.roll() % 2):
        lane = b.emit("extractelement", type_.element, whole, any_lane(b, type_))
        whole = b.emit("insertelement", type_, whole, lane, any_lane(b, type_))
    return whole


@construct("lane-by-lane", "pieces", _has_byte_lanes)
def lane_by_lane(b: Builder, type_: Type) -> Value | None:
    lane = type_.element
    if not _allows(b, lane) or not _allows(b, type_, "insertelement", "extractelement"):
        return None
    (address, access), storing = b.cell(type_), b.one_in(2)
    whole = b.variable(type_) if storing or b.one_in(2) else zero(type_)
    for place, index in enumerate(_order(b, min(type_.length, _MOST_PIECES))):
        part, at = _part(access, place * lane.bits // 8), number(I32, index)
        if storing:
            b.emit("store", VOID, b.emit("extractelement", lane, whole, at), address, access=part)
        else:
            piece = b.emit("load", lane, address, access=part)
            whole = b.emit("insertelement", type_, whole, piece, at)
    return None if storing else whole


@construct("byte-by-byte", "pieces", _is_divisible, weight=2)
def byte_by_byte(b: Builder, type_: Type) -> Value | None:
    """Portable code for either byte order, which becomes one access and perhaps a swap."""
    piece = integer(max(type_.bits // b.pick((2, _MOST_PIECES)), 8))
    if not _allows(b, piece, "trunc") or not _allows(b, type_, "zext", "shl", "lshr"):
        return None
    (address, access), storing = b.cell(type_), b.one_in(2)
    whole = b.variable(type_) if storing else None
    for place, index in enumerate(_order(b, type_.bits // piece.bits)):
        part, amount = _part(access, place * piece.bits // 8), number(type_, index * piece.bits)
        if storing and whole:
            lowered = b.emit("lshr", type_, whole, amount) if index else whole
            b.emit("store", VOID, b.emit("trunc", piece, lowered), address, access=part)
        else:
            wide = b.emit("zext", type_, b.emit("load", piece, address, access=part))
            wide = b.emit("shl", type_, wide, amount) if index else wide
            whole = b.emit("or", type_, whole, wide) if whole else wide
        if b.one_in(8):
            b.run(1)
    return None if storing else whole


def _order(b: Builder, count: int) -> list[int]:
    """Forwards, backwards, or nearly either."""
    order = list(range(count))[:: b.pick((1, -1))]
    if b.one_in(4):
        order[b.roll() % count] = b.roll() % count
    return order
