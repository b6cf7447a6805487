"""More live values than there are registers, and values with many users."""

from dagfuzz.model.program import Access, Value
from dagfuzz.model.types import VOID, Type
from dagfuzz.strategies.builder import Builder
from dagfuzz.strategies.construct import construct, numbers
from dagfuzz.strategies.function import REGION_ALIGN, REGION_BYTES

_OPCODES = ("add", "xor", "sub", "and", "or")
_MOST_BULK = 36  # more than most targets have registers


def _count(b: Builder, type_: Type, *counts: int) -> int:
    return max(min(b.pick(counts), _MOST_BULK // b.repertoire.bulk[type_]), 2)


def _is_whole_bytes(type_: Type) -> bool:
    return not type_.element.is_pointer and type_.element.bits % 8 == 0


@construct("live-values", "pressure", _is_whole_bytes)
def live_values(b: Builder, type_: Type) -> None:
    """All are loaded before any is stored, to cells that may alias, so all are live at once."""
    if not (b.accepts(type_, "load") and b.accepts(type_, "store")):
        return
    stride = 1 << (b.repertoire.size_of(type_) - 1).bit_length()
    count = min(_count(b, type_, 3, 6, 9, 17, 33), REGION_BYTES // stride - 1)
    cells = [Access(stride * (1 + index), min(stride, REGION_ALIGN)) for index in range(count)]
    source, target = b.region(0).pointer, b.region(1).pointer
    values = [b.emit("load", type_, source, access=cell) for cell in cells]
    b.keep(values[0], must_use=False)
    b.run(b.pick((0, 1, 2, 3)))
    for value, cell in zip(reversed(values), cells, strict=True):
        b.emit("store", VOID, value, target, access=cell)


@construct("many-users", "pressure", numbers, scalable=True)
def many_users(b: Builder, type_: Type) -> Value:
    """Some combines look at every user of a value, and some give up after a few."""
    shared = b.variable(type_)
    total = b.value(type_)
    for _ in range(_count(b, type_, 2, 4, 7, 12)):
        term = b.emit(b.pick(_OPCODES), type_, shared, b.value(type_))
        total = b.emit(b.pick(_OPCODES[:3]), type_, total, term)
        if b.one_in(6):
            b.keep(shared, must_use=False)
            b.run(1)
    return total
