"""When a memory operand misleads: about the bytes of a piece, or about whose piece it is.

A doubt outlives the stage that shows it, since the piece keeps its operand when the rest is gone.
"""

import re

from dagfuzz.model.dag import MemoryOperand, Use
from dagfuzz.oracles.analysis.tracking.model import History, Stage, is_within, overlap

_MEMORY_BITS = re.compile(r"(?:ext from|trunc to) i(\d{1,9})\b")


def _stages_up_to(history: History, stage: Stage) -> list[Stage]:
    return history.stages[: history.stages.index(stage) + 1]


def has_vague_operand(history: History, stage: Stage, index: int, memory: MemoryOperand) -> bool:
    whole = history.effects[index].memory
    return any(_is_vague(each, index, memory, whole) for each in _stages_up_to(history, stage))


def _is_vague(stage: Stage, index: int, memory: MemoryOperand, whole: MemoryOperand | None) -> bool:
    """VE gives both halves of an access the operand of the first, and AArch64 gives two bytes of
    three the operand of all. PowerPC loads the aligned vectors around a misaligned one, and gives
    each all the bytes that it might read.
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


def is_forwarded(history: History, stage: Stage, store: int, load: int) -> bool:
    """A load cannot give an earlier store its value. It has become the load that does."""
    for each in _stages_up_to(history, stage):
        values = {Use(site, 0) for site, _ in each.pieces.get(load, ())}
        for site, _ in each.pieces.get(store, ()):
            node = each.nodes.get(site)
            if node and node.opcode == "store" and not values.isdisjoint(node.operands[1:2]):
                return True
    return False
