"""Where a block's globals, stack objects and constants lie. All its stages share the answer."""

from collections.abc import Mapping, Sequence
from enum import IntEnum, auto
from functools import cached_property
from typing import NamedTuple

from dagfuzz.model.machine import FrameObject
from dagfuzz.semantics.dag.lanes import Lane

# Low, since a target may know that the high bits of a frame index are zero.
_FIRST_OBJECT = 0x8000
_FIXED = "the fixed stack objects"
SPACE_SHIFT = 128  # an address space is kept above the bits of any pointer
UNTAGGED_BITS = 56  # some hardware ignores the top byte of an address
UNTAGGED = ~(0xFF << UNTAGGED_BITS)


class Kind(IntEnum):
    SHARED = auto()  # a callee sees it, and changes it
    ARGUMENTS = auto()  # the fixed stack objects, which a callee leaves alone
    PRIVATE = auto()  # a constant, or a temporary that a later stage made


class Object(NamedTuple):
    name: str
    address: int
    kind: Kind


class Addresses:
    """Each object has pages of its own, and any other address is the caller's memory."""

    def __init__(
        self, frame: Mapping[str, FrameObject], pointer_bits: int, extents: Mapping[str, int]
    ) -> None:
        """`extents` says how far into each global the block is known to reach."""
        self.is_narrow = 0 < pointer_bits <= 16
        self.page_bits = 10 if self.is_narrow else 12
        self.pages: dict[int, Object] = {}
        self.constants: dict[int, Lane] = {}  # the bytes of the constant pool
        self.has_first_dag = False  # any stack object that comes later is a temporary
        self._frame, self._extents = frame, extents
        self._objects: dict[str, Object] = {}
        self._next, self._end = _FIRST_OBJECT, 1 << (16 if self.is_narrow else 24)
        self._fixed = [each for name, each in frame.items() if name.startswith("%fixed")]

    def pointer(self, number: int) -> int:
        """One of several addresses in the caller's memory, far apart and well aligned."""
        return 0x1000 + 0x800 * (number % 13) if self.is_narrow else 0x100 + number % 1024 << 20

    def object_at(self, address: int) -> Object | None:
        return self.pages.get(address >> self.page_bits)

    def is_reserved(self, address: int) -> bool:
        return _FIRST_OBJECT <= address < self._end

    def of_symbol(self, name: str) -> int | None:
        if self.has_first_dag and name not in self._objects:
            return None  # one of the runtime's, such as the index of a thread's block
        return self._place(name, self._extents.get(name, 1), Kind.SHARED)

    def of_frame_index(self, index: int) -> int | None:
        if index >= 0:
            size = self._frame.get(name := f"%stack.{index}", FrameObject(1)).size
            return self._place(name, size or 1, Kind.PRIVATE if self.has_first_dag else Kind.SHARED)
        if -index > len(self._fixed):
            return None
        return self._stack_pointer and self._stack_pointer + self._fixed[index].offset

    @cached_property
    def _stack_pointer(self) -> int | None:
        """On entry. Fixed objects may overlap or abut, and a combine knows it."""
        start = min(each.offset for each in self._fixed)
        size = max(each.offset + (each.size or 0) for each in self._fixed) - start
        strictest = max(self._fixed, key=lambda each: each.align)
        skew = (start - strictest.offset) % strictest.align
        base = self._place(_FIXED, skew + size, Kind.ARGUMENTS)
        return base and base + skew - start

    def of_constant(self, text: str, data: Sequence[Lane]) -> int | None:
        if address := self._place(text, len(data), Kind.PRIVATE):
            self.constants.update(enumerate(data, address))
        return address

    def describe(self, address: int) -> str:
        if found := self.object_at(address):
            distance = address - found.address
            return f"{found.name} + {distance}" if distance else found.name
        space, plain = divmod(address, 1 << SPACE_SHIFT)
        return f"{plain:#x}{f' in address space {space}' if space else ''}"

    def _place(self, name: str, size: int, kind: Kind) -> int | None:
        if name not in self._objects:
            first = self._next >> self.page_bits
            pages = range(first, first + (max(size, 1) - 1 >> self.page_bits) + 1)
            if pages.stop << self.page_bits > self._end:
                return None
            self._objects[name] = Object(name, self._next, kind)
            self.pages |= dict.fromkeys(pages, self._objects[name])
            self._next = pages.stop << self.page_bits
        return self._objects[name].address
