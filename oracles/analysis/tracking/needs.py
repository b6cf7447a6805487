"""Which effects must keep their order. A set of effects is an integer, with a bit for each."""

from dagfuzz.oracles.analysis.tracking.model import (
    ACCESS,
    BARRIERS,
    FENCE,
    INTRINSIC,
    STRICT,
    Effect,
    History,
    Piece,
)

_ACQUIRING = ("acquire", "acq_rel", "seq_cst")
_RELEASING = ("release", "acq_rel", "seq_cst")


def needs_of(history: History) -> tuple[dict[int, int], dict[int, int]]:
    """For each effect, those that must come first: by `effect-order`, and by `memory-order`."""
    ordered = barriers = calls = strict = readers = plain = acquiring = 0
    for index, effect in enumerate(history.effects):
        bit = 0 if effect.floats else 1 << index
        if effect.ordered:
            ordered |= bit
            if effect.kind in BARRIERS:
                barriers |= bit
                calls |= bit if effect.kind != FENCE else 0
            elif effect.memory and effect.memory.loads and effect.memory.ordering in _ACQUIRING:
                acquiring |= bit
        elif effect.kind == ACCESS:
            plain |= bit
        elif effect.kind == INTRINSIC:
            readers |= bit
        elif effect.required:
            strict |= bit
    conflicts = _conflicts(history.effects) if plain else {}
    effect_needs, memory_needs = {}, {}
    for index, (effect, before) in enumerate(zip(history.effects, history.before, strict=True)):
        memory = effect.memory
        first = first_in_memory = 0
        if effect.ordered:
            first = ordered | readers | (strict if calls >> index & 1 else 0)
            fences = memory is None or (memory.stores and memory.ordering in _RELEASING)
            first_in_memory = plain if fences else plain & conflicts.get(index, 0)
        elif effect.floats:
            continue
        elif effect.kind == ACCESS:
            first_in_memory = barriers | acquiring | conflicts.get(index, 0)
        elif effect.kind != STRICT or effect.required:
            first = calls if effect.kind == STRICT else ordered
        if first & before:
            effect_needs[index] = first & before
        if first_in_memory & before:
            memory_needs[index] = first_in_memory & before
    return effect_needs, memory_needs


def _conflicts(effects: list[Effect]) -> dict[int, int]:
    """For each access, those that overlap it or may alias it, where one of the two writes."""
    stores = loose = 0
    spans: dict[tuple[str, int, int], int] = {}
    roots: dict[str, int] = {}
    span_of = {}
    for index, effect in enumerate(effects):
        if effect.memory and effect.place:
            bit = 1 << index
            root, start = effect.place
            span = span_of[index] = root, start, start + (effect.memory.size or 1)
            spans[span] = spans.get(span, 0) | bit
            stores |= bit if effect.memory.stores else 0
            if effect.open_root:
                loose |= bit
                roots[effect.open_root] = roots.get(effect.open_root, 0) | bit
    overlapping = dict(spans)
    reaching: list[tuple[str, int, int]] = []
    for span in sorted(spans):
        reaching = [each for each in reaching if each[0] == span[0] and each[2] > span[1]]
        for each in reaching:
            overlapping[each] |= spans[span]
            overlapping[span] |= spans[each]
        reaching.append(span)
    conflicts = {}
    for index, span in span_of.items():
        root = effects[index].open_root
        others = overlapping[span] | (loose & ~roots[root] if root else 0)
        conflicts[index] = others if stores >> index & 1 else others & stores
    return conflicts


def is_fence_for(first: Effect, second: Effect) -> bool:
    """Whether the two are ordered whatever their addresses."""
    if first.memory is None or second.memory is None:
        return True
    return (first.memory.loads and first.memory.ordering in _ACQUIRING) or (
        second.memory.stores and second.memory.ordering in _RELEASING
    )


def interfere(first: Effect, one: Piece, second: Effect, other: Piece) -> bool:
    """Whether these two pieces touch the same byte, as the whole accesses do or may.

    Pointers that only may alias are taken to be equal. That is always possible, whereas pieces
    at different offsets can be told apart by their alignment.
    """
    assert first.place and second.place
    same_root = first.place.root == second.place.root
    start, end = _bytes(first, one, same_root)
    other_start, other_end = _bytes(second, other, same_root)
    return max(start, other_start) < min(end, other_end)


def _bytes(effect: Effect, piece: Piece, from_root: bool) -> tuple[int, int]:
    """A piece may have been narrowed, or merged with a neighbour whose bytes do not count here."""
    assert effect.memory and effect.place
    whole, part = effect.memory, piece.memory or effect.memory
    shift = effect.place.offset - whole.offset if from_root else 0
    end = min(whole.offset + (whole.size or 1), part.offset + (part.size or 1))
    return max(whole.offset, part.offset) + shift, end + shift
