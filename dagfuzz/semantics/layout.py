"""How a target holds values in memory: the part of LLVM's data layout that a program can see."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from dagfuzz.model.trial import NAN, Datum, Image
from dagfuzz.model.types import I1, I8, PTR, Type, structure, vector
from dagfuzz.semantics import floats
from dagfuzz.semantics.values import (
    CannotRun,
    Concrete,
    Pointer,
    flattened,
    lane_count,
    members,
    ones,
)


def align_up(size: int, align: int) -> int:
    return -(-size // align) * align


@lru_cache(maxsize=1024)
def carrier(type_: Type) -> Type:
    """A type with the same values that any target can load: few can load every scalable mask."""
    if type_.is_structure:
        return structure(*map(carrier, type_.fields), packed=type_.is_packed)
    return vector(type_.length, I8, True) if type_.is_scalable and type_.element == I1 else type_


def address_of(pointer: Concrete) -> int | None:
    if not isinstance(pointer, Pointer):
        return pointer  # type: ignore[no-any-return]
    base = pointer.allocation.address
    return None if base is None else base + pointer.offset


@dataclass(frozen=True, eq=False)
class DataLayout:
    pointer_bits: int = 64
    byte_order: Literal["little", "big"] = "little"
    # An alignment is the size rounded up to a power of two, unless one of these lowers it.
    align_of_64: int = 8  # `i64` and `double`
    align_of_wide_integers: int = 16
    align_of_fp80: int = 16
    align_of_fp128: int = 16
    align_of_128_bit_vectors: int = 16
    other_alignments: Mapping[str, int] = field(default_factory=dict)  # as in "i32", "f64", "p16"
    vscale: int = 1
    shared_address: int = 0x800000  # of the memory that a function shares with its caller
    mailbox_size: int = 0x10000  # of the memory below that, through which compiled code is run

    @property
    def mailbox_address(self) -> int:
        return self.shared_address - self.mailbox_size

    def lanes(self, type_: Type) -> int:
        return lane_count(type_, self.vscale)

    def bits(self, type_: Type) -> int:
        if type_.bits:
            return type_.bits
        if type_.is_vector:
            return self.bits(type_.element) * self.lanes(type_)
        if type_ == PTR:
            return self.pointer_bits
        raise CannotRun(f"a value of type {type_}")

    def stored_size(self, type_: Type) -> int:
        """The bytes that a store of the type may change."""
        return _measure(self, type_)[0]

    def size(self, type_: Type) -> int:
        """The distance between two of the type in an array."""
        if type_.is_scalable:
            return self.size(vector(type_.length, type_.element)) * self.vscale
        return align_up(*_measure(self, type_))

    def align(self, type_: Type) -> int:
        return _measure(self, type_)[1]

    def offsets(self, aggregate: Type) -> Iterator[tuple[int, Type]]:
        offset = 0
        for member in members(aggregate):
            offset = offset if aggregate.is_packed else align_up(offset, self.align(member))
            yield offset, member
            offset += self.size(member)

    def pack(self, type_: Type, value: Concrete) -> tuple[int, int]:
        """The bits of a scalar or a vector, and which of them may be anything."""
        width = self.bits(type_.element)
        bits = unspecified = 0
        for lane in self._high_first(value) if type_.is_vector else (value,):
            lane = address_of(lane)
            is_open = lane is None or (lane == NAN and type_.element.is_float)
            bits = bits << width | (lane or 0) & ones(width)  # all ones are a quiet NaN
            unspecified = unspecified << width | (ones(width) if is_open else 0)
        return bits, unspecified

    def unpack(self, type_: Type, bits: int, unspecified: int = 0) -> Concrete:
        element = type_.element
        width = self.bits(element)
        lanes: list[int | None] = []
        for shift in range(width * (self.lanes(type_) - 1), -1, -width):
            lane = bits >> shift & ones(width)
            if unspecified >> shift & ones(width):
                lanes.append(None)
            else:
                lanes.append(floats.canonical(element, lane) if element.is_float else lane)
        return self._high_first(tuple(lanes)) if type_.is_vector else lanes[0]

    def encode(self, type_: Type, value: Concrete) -> bytes:
        """The bytes of a value as its `carrier`, with one choice wherever there are several."""
        type_ = carrier(type_)
        data = bytearray(self.stored_size(type_))
        if not type_.is_aggregate:
            return self.pack(type_, value)[0].to_bytes(len(data), self.byte_order)
        for (offset, member), part in zip(self.offsets(type_), value, strict=True):
            data[offset : offset + self.stored_size(member)] = self.encode(member, part)
        return bytes(data)

    def decode(self, type_: Type, data: bytes) -> Concrete:
        type_ = carrier(type_)
        if type_.is_aggregate:
            return tuple(self.decode(member, data[at:]) for at, member in self.offsets(type_))
        return self.unpack(type_, int.from_bytes(data[: self.stored_size(type_)], self.byte_order))

    def datum(self, type_: Type, value: Concrete, pointee: Image | None = None) -> Datum:
        lanes = flattened(value)
        if type_.has_pointer:
            lanes = tuple(self._address(lane) if type(lane) is Pointer else lane for lane in lanes)
        return Datum(type_, lanes, pointee)

    def _address(self, pointer: Pointer) -> int | None:
        address = address_of(pointer)
        return address and address & ones(self.pointer_bits)

    def _high_first(self, lanes: tuple[Concrete, ...]) -> tuple[Concrete, ...]:
        return lanes if self.byte_order == "big" else lanes[::-1]


@lru_cache(maxsize=4096)
def _measure(layout: DataLayout, type_: Type) -> tuple[int, int]:
    """The stored size and the alignment."""
    if type_.is_array:
        return type_.length * layout.size(type_.element), layout.align(type_.element)
    if type_.is_structure:
        align = 1 if type_.is_packed else max(map(layout.align, type_.fields), default=1)
        end = max((at + layout.size(member) for at, member in layout.offsets(type_)), default=0)
        return align_up(end, align), align
    if type_.is_scalable:
        size, align = _measure(layout, vector(type_.length, type_.element))
        return size * layout.vscale, align
    size = (layout.bits(type_) + 7) // 8
    natural = 1 << (size - 1).bit_length()
    kind = "v" if type_.is_vector else "p" if type_ == PTR else "f" if type_.is_float else "i"
    if stated := layout.other_alignments.get(f"{kind}{8 * natural}"):
        return size, stated
    if type_.is_vector:
        return size, layout.align_of_128_bit_vectors if type_.bits == 128 else natural
    if natural <= 8:
        return size, layout.align_of_64 if natural == 8 else natural
    if type_.is_integer:
        return size, layout.align_of_wide_integers
    return size, layout.align_of_fp80 if type_ == "x86_fp80" else layout.align_of_fp128
