"""The interpreter's memory, which refuses every access that the language leaves undefined."""

from collections.abc import Sequence

from dagfuzz.model.trial import Image
from dagfuzz.model.types import PTR, Type
from dagfuzz.semantics.layout import DataLayout
from dagfuzz.semantics.values import (
    Allocation,
    CannotRun,
    Concrete,
    Pointer,
    Storage,
    Undefined,
    filled,
    ones,
)

MAX_STACK = 1 << 16  # bytes in all the variables of the calls that are open

# What a made-up callee does to each byte that it can reach. No byte stays as it was.
DISTURBANCE = bytes((5 * byte + 1) % 256 for byte in range(256))


class Memory:
    def __init__(self, layout: DataLayout, shared: Sequence[Allocation]) -> None:
        self._layout = layout
        self._shared = shared
        self.stack_size = 0
        self.read: dict[tuple[int, int], None] = {}  # the parts of shared memory, in order

    def allocate(self, name: str, size: int, align: int) -> Pointer:
        self.stack_size += size + align
        if self.stack_size > MAX_STACK:
            raise CannotRun(f"more than {MAX_STACK >> 10} KB of stack")
        storage = Storage(bytearray(size), dict.fromkeys(range(size), 0xFF))
        return Pointer(Allocation(name, size, align, storage))

    def resolve(self, pointer: Concrete) -> Pointer:
        """An address that came from an integer or from bytes may point into shared memory."""
        if isinstance(pointer, Pointer):
            return pointer
        if pointer and (found := self._shared_pointer(pointer)):
            return found
        raise Undefined("a pointer points at nothing")

    def _shared_pointer(self, address: int) -> Pointer | None:
        for allocation in self._shared:
            if 0 <= (offset := address - (allocation.address or 0)) < allocation.size:
                return Pointer(allocation, offset)
        return None

    def locate(
        self, pointer: Concrete, size: int, align: int = 1, writing: bool = False
    ) -> tuple[Storage, int]:
        allocation, offset = self.resolve(pointer)
        if allocation.storage is None or not 0 <= offset <= allocation.size - size:
            raise Undefined(f"an access is outside {allocation.name}")
        if not allocation.alive:
            raise Undefined(f"an access is outside the lifetime of {allocation.name}")
        check_alignment(Pointer(allocation, offset), align)
        if writing and not allocation.writable:
            raise Undefined(f"a store changes the constant {allocation.name}")
        if allocation.address and not writing:
            self.read[allocation.start + offset, size] = None
        return allocation.storage, allocation.start + offset

    def load(self, type_: Type, pointer: Concrete, align: int) -> Concrete:
        return self._read(type_, *self.locate(pointer, self._layout.stored_size(type_), align))

    def store(self, type_: Type, value: Concrete, pointer: Concrete, align: int) -> None:
        size = self._layout.stored_size(type_)
        self.write(type_, value, *self.locate(pointer, size, align, writing=True))

    def plant(self, variable: Allocation, pointer: Pointer) -> None:
        """Gives a variable its first value, even if it is a constant."""
        self.write(PTR, pointer, *self.locate(Pointer(variable), self._layout.stored_size(PTR)))

    def image(self, pointer: Concrete, size: int, align: int = 1) -> Image:
        storage, at = self.locate(pointer, size, align)
        open_bits = storage.unspecified.items()
        return Image(
            bytes(storage.data[at : at + size]),
            {offset - at: bits for offset, bits in open_bits if at <= offset < at + size},
        )

    def fill(self, pointer: Concrete, byte: int | None, size: int, align: int = 1) -> None:
        storage, at = self.locate(pointer, size, align, writing=True)
        open_bits = dict.fromkeys(range(size) if byte is None else (), 0xFF)
        _put(storage, at, Image(bytes([byte or 0]) * size, open_bits))

    def overwrite(self, pointer: Concrete, data: bytes) -> None:
        _put(*self.locate(pointer, len(data), writing=True), Image(data))

    def copy(self, target: Concrete, source: Concrete, size: int) -> None:
        origin, start = self.locate(source, size)
        cells = {at: c for at, c in origin.cells.items() if start <= at <= start + size - c[1]}
        storage, destination = self.locate(target, size, writing=True)
        _put(storage, destination, self.image(source, size))
        storage.cells.update({at - start + destination: cell for at, cell in cells.items()})

    def _read(self, type_: Type, storage: Storage, at: int) -> Concrete:
        layout = self._layout
        if type_.is_aggregate:
            return tuple(self._read(part, storage, at + to) for to, part in layout.offsets(type_))
        if at in storage.cells and storage.cells[at][0] == type_:
            return storage.cells[at][2]
        if layout.bits(type_) % 8:  # only a store of the same type defines such a load
            return filled(type_, None, layout.vscale)
        size = layout.stored_size(type_)
        bits = int.from_bytes(storage.data[at : at + size], layout.byte_order)
        open_bits = 0
        if storage.unspecified:
            masks = [storage.unspecified.get(offset, 0) for offset in range(at, at + size)]
            open_bits = int.from_bytes(masks, layout.byte_order)
        if type_ == PTR and not open_bits:
            return self._shared_pointer(bits) or bits
        return layout.unpack(type_, bits, open_bits)

    def write(self, type_: Type, value: Concrete, storage: Storage, at: int) -> None:
        layout = self._layout
        size = layout.stored_size(type_)
        if type_.is_aggregate:
            _put(storage, at, Image(bytes(size), dict.fromkeys(range(size), 0xFF)))  # the padding
            for (to, member), part in zip(layout.offsets(type_), value, strict=True):
                self.write(member, part, storage, at + to)
            return
        bits, open_bits = layout.pack(type_, value)
        open_bits |= ones(8 * size) ^ ones(layout.bits(type_))
        masks = enumerate(open_bits.to_bytes(size, layout.byte_order) if open_bits else b"")
        data = bits.to_bytes(size, layout.byte_order)
        _put(storage, at, Image(data, {n: mask for n, mask in masks if mask}))
        if open_bits:
            storage.cells[at] = type_, size, value


def check_alignment(pointer: Pointer, align: int) -> None:
    if align > pointer.allocation.align or pointer.offset % align:
        raise Undefined(f"an access to {pointer.allocation.name} is not as aligned as it says")


def callee_writes(size: int) -> bytes:
    """What a made-up callee leaves in a stack variable whose address it was given."""
    return (DISTURBANCE * (size // len(DISTURBANCE) + 1))[:size]


def disturb(storage: Storage, end: int) -> None:
    open_bytes = [at for at in storage.unspecified if at < end]
    data = storage.data[:end].translate(DISTURBANCE)
    _put(storage, 0, Image(bytes(data), dict.fromkeys(open_bytes, 0xFF)))


def _put(storage: Storage, at: int, image: Image) -> None:
    end = at + len(image.data)
    storage.data[at:end] = image.data
    if open_bits := storage.unspecified:
        stale = (
            range(at, end) if end - at < len(open_bits) else [n for n in open_bits if at <= n < end]
        )
        for offset in stale:
            open_bits.pop(offset, None)
        for start in [n for n, cell in storage.cells.items() if n < end and at < n + cell[1]]:
            del storage.cells[start]
    for offset, bits in image.unspecified.items():
        open_bits[at + offset] = bits
