"""The few objects in memory that a program's accesses share, and the cells inside them."""

from typing import NamedTuple

from dagfuzz.model.program import Access, Value
from dagfuzz.model.types import PTR, VOID, Type, integer, pointer, shaped_like
from dagfuzz.strategies.chooser import Chooser
from dagfuzz.strategies.function import REGION_ALIGN, REGION_BYTES
from dagfuzz.strategies.repertoire import Repertoire
from dagfuzz.strategies.theme import Theme


class Buffer(NamedTuple):
    """Memory that may be read and written."""

    pointer: Value
    size: int = REGION_BYTES
    align: int = REGION_ALIGN


class Addresses(Chooser):
    def __init__(self, repertoire: Repertoire, theme: Theme) -> None:
        super().__init__(repertoire, theme)
        self._buffers: dict[int, Buffer] = {}
        self._regions: dict[int, Buffer] = {}
        self._data: set[Value] = set()

    def buffer(self) -> Buffer:
        slot = self.roll() % self.theme.buffers
        return self._buffers.get(slot) or self.region(slot)

    def address(self) -> Value:
        """The address of a buffer in the default address space."""
        address = self.buffer().pointer
        return address if address.type == PTR else self.region(0).pointer

    def keep_buffer(self, buffer: Buffer) -> None:
        self._buffers[self._slot % self.theme.buffers] = buffer
        self._data.add(buffer.pointer)

    def is_data(self, address: Value) -> bool:
        """Whether a pointer is known to point at data, which no front end would call."""
        return address in self._data

    def cell(self, type_: Type, buffer: Buffer | None = None) -> tuple[Value, Access]:
        """Where to read or write a value. The offset is never zero: it gives the access a name."""
        size = self.repertoire.size_of(type_)
        stride = 1 << (size - 1).bit_length()
        address, room, align = buffer or self.buffer()
        offset = self.theme.offset + stride * (self.roll() % self.theme.neighbours)
        if "misaligned" in self.theme.features:
            offset += self.pick((0, 0, 0, 1, 2, 4, stride // 2, 3, 8))
        if offset + size > room:
            offset = min(stride, room - size)
            if offset <= 0:
                return self.cell(type_, self.region(0))
        return address, Access(offset, min(stride, align, offset & -offset))

    def load(self, type_: Type, buffer: Buffer | None = None) -> Value:
        if self.profile.defined and type_.bits % 8:  # only a store of its own type would define it
            whole = shaped_like(type_, integer(-(-type_.element.bits // 8) * 8))
            return self.emit("trunc", type_, self.load(whole, buffer))
        address, access = self.cell(type_, buffer)
        return self.emit("load", type_, address, access=access)

    def store(self, value: Value, buffer: Buffer | None = None) -> None:
        address, access = self.cell(value.type, buffer)
        self.emit("store", VOID, value, address, access=access)

    def stack_slot(self, element: Type, align: int, modifier: str = "") -> Value:
        return self.reserve(element, align, pointer(self.profile.stack_space), modifier)

    def region(self, slot: int) -> Buffer:
        if slot not in self._regions:
            address = (
                self.add_parameter(PTR, stem="p" if slot >= 0 else "out")
                if self.has_room()
                else self.global_variable(("external", "global"))
            )
            self._data.add(address)
            self._regions[slot] = Buffer(address)
        return self._regions[slot]
