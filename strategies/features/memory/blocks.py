"""`memcpy`, `memmove` and `memset`: expanded in line when they are short, and calls when not."""

from dagfuzz.model.program import NO_ATTRIBUTES, Attributes, Value, attributes
from dagfuzz.model.types import I1, I8, PTR, VOID, Type, integer
from dagfuzz.strategies.builder import Builder
from dagfuzz.strategies.constants import number
from dagfuzz.strategies.construct import constructs
from dagfuzz.strategies.features.calls.intrinsic import intrinsic
from dagfuzz.strategies.features.values.arithmetic import resize, small_index

_LENGTHS = (8, 1, 3, 4, 7, 12, 16, 24, 31, 32, 48, 64, 65, 128, 200, 400)


def _span(b: Builder) -> tuple[Value, Attributes, int]:
    """An address among the cells that other accesses use, its alignment, and the room after it."""
    buffer = b.buffer()
    # The library routines know nothing of other address spaces.
    address, room, align = buffer if buffer.pointer.type == PTR else b.region(0)
    offset = b.pick((b.theme.offset, b.theme.offset, 0, b.theme.offset + 4))
    if 0 < offset < room:
        address = b.emit("getelementptr", address.type, address, number(b.word, offset), element=I8)
        room, align = room - offset, min(align, offset & -offset)
    return address, attributes(align=min(align, b.pick((16, 8, 4, 1)))), room


def _length(b: Builder, name: str, room: int) -> Value:
    size = integer(b.profile.pointer_bits)
    if not name.endswith(".inline") and b.one_in(4):
        return resize(b, small_index(b, min(room, 128)), size)
    return number(size, min(b.pick(_LENGTHS), room))


def _volatile(b: Builder) -> Value:
    return number(I1, b.uses("volatile-load") and b.one_in(3))


@constructs("memcpy memmove", "block-memory", weight=2)
@constructs("memcpy.inline", "block-memory")
def copy(name: str, b: Builder, _: Type) -> None:
    target, target_align, target_room = _span(b)
    source, source_align, source_room = _span(b)
    room = min(target_room, source_room)
    if name != "memmove" and b.defined:  # the two must not overlap
        target = b.region(0).pointer
        target_align = source_align = attributes(align=16)
        source = b.emit("getelementptr", target.type, target, number(b.word, 512), element=I8)
    length = _length(b, name, min(room, 512))
    operands = target, source, length, _volatile(b)
    overloads = [target.type, source.type, length.type]
    aligns = target_align, source_align, NO_ATTRIBUTES, NO_ATTRIBUTES
    intrinsic(b, name, VOID, *operands, overloads=overloads, attributes=aligns)


@constructs("memset", "block-memory", weight=2)
@constructs("memset.inline", "block-memory")
def fill(name: str, b: Builder, _: Type) -> None:
    target, align, room = _span(b)
    byte, length = number(I8, 0) if b.one_in(2) else b.value(I8), _length(b, name, room)
    operands, overloads = (target, byte, length, _volatile(b)), [target.type, length.type]
    intrinsic(
        b, name, VOID, *operands, overloads=overloads, attributes=(align, *[NO_ATTRIBUTES] * 3)
    )
