"""Loads and stores, plain and volatile, and the shapes that selection folds them into."""

from dagfuzz.model.program import Access, Value
from dagfuzz.model.types import I1, VOID, Type
from dagfuzz.strategies.builder import Builder
from dagfuzz.strategies.construct import anything, construct, numbers
from dagfuzz.strategies.features.values.arithmetic import shift_amount


def _storable(type_: Type) -> bool:
    """Each target lays a scalable mask out in its own way."""
    return not (type_.is_scalable and type_.element == I1)


@construct("load", "memory", _storable, weight=3, scalable=True)
def load(b: Builder, type_: Type) -> Value:
    return b.load(type_)


@construct("store", "memory", _storable, weight=3, scalable=True)
def store(b: Builder, type_: Type) -> None:
    b.store(b.value(type_))


@construct("exchange", "memory", _storable, scalable=True)
def exchange(b: Builder, type_: Type) -> Value:
    """The old value is still wanted after its cell is overwritten."""
    address, access = b.cell(type_)
    new = b.value(type_)
    old = b.emit("load", type_, address, access=access)
    b.emit("store", VOID, new, address, access=access)
    return old


@construct("store-run", "memory", anything)
def store_run(b: Builder, type_: Type) -> None:
    """Stores to neighbouring cells, which LLVM tries to merge or pair."""
    source, target = b.buffer(), b.buffer()
    size, copying = b.repertoire.size_of(type_), b.one_in(2)
    count = b.pick((2, 2, 3, 4))
    if size * (count + 1) > min(source.size, target.size):
        return b.store(b.value(type_))
    natural = size & -size
    for offset in range(size, size * (count + 1), size):
        read = Access(offset, min(natural, source.align))
        value = b.emit("load", type_, source.pointer, access=read) if copying else b.value(type_)
        written = Access(offset, min(natural, target.align))
        b.emit("store", VOID, value, target.pointer, access=written)
    return None


@construct("volatile-load", "volatile", _storable, scalable=True)
def volatile_load(b: Builder, type_: Type) -> None:
    address, access = b.cell(type_)
    value = b.emit("load", type_, address, access=access._replace(volatile=True))
    b.keep(value, must_use=not b.one_in(4))


@construct("volatile-store", "volatile", _storable, scalable=True)
def volatile_store(b: Builder, type_: Type) -> None:
    value = b.value(type_)
    address, access = b.cell(type_)
    b.emit("store", VOID, value, address, access=access._replace(volatile=True))


@construct("read-modify-write", "update", numbers, scalable=True)
def read_modify_write(b: Builder, type_: Type) -> None:
    """Other steps may come between the three parts, and use the old value or the new."""
    address, access = b.cell(type_)
    if b.uses("volatile-load") and b.one_in(3):
        access = access._replace(volatile=True)
    old = b.emit("load", type_, address, access=access)
    if b.one_in(4):
        b.keep(old, must_use=False)
    b.run(b.pick((0, 0, 1, 2)))
    opcode = b.pick(("add", "sub", "and", "or", "xor", "add", "shl", "lshr", "ashr", "mul"))
    operand = shift_amount(b, type_) if "sh" in opcode else b.value(type_)
    new = b.emit(opcode, type_, old, operand)
    if b.one_in(3):
        b.keep(new, must_use=b.one_in(2))
    b.run(b.pick((0, 0, 0, 1)))
    b.emit("store", VOID, new, address, access=access)


@construct("overlap", "misaligned", _storable, scalable=True)
def overlap(b: Builder, type_: Type) -> Value:
    """A store and a load of different widths. This feature also skews every other access."""
    buffer = b.buffer()
    b.store(b.value(b.type_for()), buffer)
    return b.load(type_, buffer)
