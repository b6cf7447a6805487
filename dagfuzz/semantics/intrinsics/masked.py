"""The intrinsics that load and store some lanes of a vector, from the first lane to the last."""

from collections.abc import Iterator
from functools import partial

from dagfuzz.model.program import Op
from dagfuzz.model.types import Type
from dagfuzz.semantics.intrinsics.predicated import enabled
from dagfuzz.semantics.intrinsics.scalar import ON_INTEGERS
from dagfuzz.semantics.memory import check_alignment
from dagfuzz.semantics.state import Meaning, RunState, Values, known
from dagfuzz.semantics.values import Concrete, Pointer, Undefined, ones, signed


def _lanes(
    state: RunState, op: Op, values: Values, type_: Type, slot: int, spacing: str
) -> Iterator[tuple[int, Pointer]]:
    """The lanes that are on, each with its address.

    The operand in `slot` is a pointer or a vector of them. The mask follows it, after the stride if
    there is one, or the alignment that the `masked` intrinsics had before LLVM 22.
    """
    layout, base, align = state.layout, values[slot], op.arguments[slot][1].align
    stride = layout.stored_size(type_.element)
    if not op.intrinsic.startswith("masked."):
        mask = enabled(*values[-3:-1])
        align = align or layout.align(type_ if spacing == "contiguous" else type_.element)
    elif op.operands[slot + 1].type.is_integer:
        align, mask = values[slot + 1] or layout.align(type_.element), values[slot + 2]
    else:
        align, mask = align or 1, values[slot + 1]
    if spacing == "strided":
        stride = signed(known(values[slot + 1], "a stride"), op.operands[slot + 1].type.bits)
    if None in mask or layout.bits(type_.element) % 8:
        raise Undefined("a masked access has a mask that may be anything, or lanes of a few bits")
    for packed, lane in enumerate(index for index, is_on in enumerate(mask) if is_on):
        pointer = first = state.memory.resolve(base[lane] if spacing == "scattered" else base)
        if spacing != "scattered":
            distance = stride * (packed if spacing == "packed" else lane)
            pointer = Pointer(first.allocation, first.offset + distance)
        check_alignment(pointer if spacing == "strided" else first, align)
        yield lane, pointer


def _load(spacing: str, state: RunState, op: Op, values: Values) -> Concrete:
    type_, has_rest = op.type, op.intrinsic.startswith("masked.")
    lanes = list(values[-2]) if has_rest else [None] * state.layout.lanes(type_)
    for lane, pointer in _lanes(state, op, values, type_, 0, spacing):
        lanes[lane] = state.memory.load(type_.element, pointer, 1)
    return tuple(lanes)


def _store(spacing: str, state: RunState, op: Op, values: Values) -> None:
    type_ = op.operands[0].type
    for lane, pointer in _lanes(state, op, values, type_, 1, spacing):
        state.memory.store(type_.element, values[0][lane], pointer, 1)


def _histogram(step: str, state: RunState, op: Op, values: Values) -> None:
    type_, (pointers, amount, mask, _) = op.operands[1].type, values
    for pointer, is_on in zip(pointers, mask, strict=True):
        if known(is_on, "a mask"):
            old, new = state.memory.load(type_, pointer, state.layout.align(type_)), None
            if None not in (old, amount):
                new = old + amount if step == "add" else ON_INTEGERS[step](type_.bits, old, amount)
            state.memory.store(type_, new and new & ones(type_.bits), pointer, 1)


_PAIRS = (
    ("masked.load", "masked.store", "contiguous"),
    ("masked.expandload", "masked.compressstore", "packed"),
    ("masked.gather", "masked.scatter", "scattered"),
    ("vp.load", "vp.store", "contiguous"),
    ("vp.gather", "vp.scatter", "scattered"),
    ("experimental.vp.strided.load", "experimental.vp.strided.store", "strided"),
)
INTRINSICS: dict[str, Meaning] = {
    **{name: partial(_load, spacing) for name, _, spacing in _PAIRS},
    **{name: partial(_store, spacing) for _, name, spacing in _PAIRS},
    **{
        f"experimental.vector.histogram.{step}": partial(_histogram, step)
        for step in ("add", "uadd.sat", "umin", "umax")
    },
}
