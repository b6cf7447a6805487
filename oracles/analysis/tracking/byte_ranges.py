"""Which accesses touch the same bytes, as wholes and piece by piece.

A memory operand can mislead, about the bytes of a piece or about whose piece it is. That outlives
the stage that shows it, since the piece keeps its operand when the rest is gone.
"""

import re

from dagfuzz.model.dag import MemoryOperand, Use
from dagfuzz.oracles.analysis.tracking.accesses import is_within, overlap
from dagfuzz.oracles.analysis.tracking.history import Effect, History
from dagfuzz.oracles.analysis.tracking.precedence import Inversion
from dagfuzz.oracles.analysis.tracking.stage import Piece, Stage

_MEMORY_BITS = re.compile(r"(?:ext from|trunc to) i(\d{1,9})\b")


def conflicts(effects: list[Effect]) -> dict[int, int]:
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
    found = {}
    for index, span in span_of.items():
        root = effects[index].open_root
        others = overlapping[span] | (loose & ~roots[root] if root else 0)
        found[index] = others if stores >> index & 1 else others & stores
    return found


def touch_the_same_bytes(history: History, pair: Inversion) -> bool:
    """Whether the pieces of two conflicting accesses surely conflict too.

    Pointers that only may alias are taken to be equal. That is always possible, whereas pieces
    at different offsets can be told apart by their alignment.
    """
    stage, first, one, second, other = pair
    stages, effects = history.up_to(stage), history.effects
    start, end = _bytes(effects[first], one, effects[second])
    other_start, other_end = _bytes(effects[second], other, effects[first])
    if max(start, other_start) >= min(end, other_end):
        return False
    for index, (_, memory) in (first, one), (second, other):
        if memory is None and len(stage.pieces[index]) > 1:
            return False  # each half may have become a libcall
        if memory and any(_is_vague(each, index, memory, effects[index].memory) for each in stages):
            return False
    return not any(_is_forwarded(each, first, second) for each in stages)


def _bytes(effect: Effect, piece: Piece, other: Effect) -> tuple[int, int]:
    """A piece may have been narrowed, or merged with a neighbour whose bytes do not count here."""
    assert effect.memory and effect.place and other.place
    whole, part = effect.memory, piece.memory or effect.memory
    shift = effect.place.offset - whole.offset if effect.place.root == other.place.root else 0
    end = min(whole.offset + (whole.size or 1), part.offset + (part.size or 1))
    return max(whole.offset, part.offset) + shift, end + shift


def _is_vague(stage: Stage, index: int, memory: MemoryOperand, whole: MemoryOperand | None) -> bool:
    """Whether a piece's byte range must be treated as unknown.

    Targets give both halves of an access the operand of the first, or two bytes of three the
    operand of all, or each aligned load around a misaligned one all the bytes that it might read.
    """
    pieces = stage.pieces.get(index, ())
    sites = [site for site, each in pieces if each == memory]
    for node in (stage.nodes[site] for site in sites if site in stage.nodes):
        bits = _MEMORY_BITS.search(node.detail)
        if bits and (int(bits[1]) + 7) // 8 < (memory.size or 0):
            return True
    if not sites or memory == whole:
        return False
    is_odd = (memory.size or 1).bit_count() > 1
    if is_odd or (whole and not is_within(memory, whole)):
        return sum(overlap(each, memory) for _, each in pieces if each) > 1
    return len(sites) > 1


def _is_forwarded(stage: Stage, store: int, load: int) -> bool:
    """A load cannot give an earlier store its value. It has become the load that does."""
    values = set(map(Use, stage.sites_of(load)))
    nodes = filter(None, map(stage.nodes.get, stage.sites_of(store)))
    return any(n.opcode == "store" and not values.isdisjoint(n.operands[1:2]) for n in nodes)
