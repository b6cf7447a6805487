"""Tells a plain store that was dropped from one that was optimised away.

A combine may delete a store that another overwrites, repeats or takes in; one of an undefined
value, or of the value that is already there; and one to a stack object that nothing reads. So a
store is called lost only when an input shows a byte that is seen to be different without it, and
no store is left that could be doing its work.
"""

from typing import get_args

from dagfuzz.oracles.analysis.tracking.sample import OPAQUE, ByteOrder, Sample, Sighting
from dagfuzz.oracles.analysis.tracking.step import Step


def is_lost_store(step: Step, index: int) -> bool:
    """A dump does not say its byte order, so the loss has to show under both."""
    site = step.effects[index].site
    if step.has_unclaimed_store or not _is_gone(step, site):
        return False
    return all(
        any(_is_undone(step, sample, seen) for seen in sample.sightings.get(site, ()))
        for sample in map(step.sample, get_args(ByteOrder))
    )


def _is_gone(step: Step, site: str) -> bool:
    """Whether a store of the first DAG vanished in this very step, and left no heir."""
    index = step.effect_at.get(site)
    if index is None or index in step.stage.pieces or index not in step.earlier.pieces:
        return False
    if len(step.history.stages[0].pieces[index]) > 1:
        return False
    old = step.old_node(index)
    heirs = step.newcomers.get(old.order, ())
    return old.name not in step.stage.nodes and all(heir.name in step.tagged for heir in heirs)


def _is_undone(step: Step, sample: Sample, seen: Sighting) -> bool:
    """Whether a byte looks different without the stores that are gone."""
    if seen.reader and not _still_touches(step, sample, seen.reader, seen.address):
        return False
    left = seen.last
    while left.earlier and _is_gone(step, left.site):
        left = left.earlier
    if left.site and not _is_untouched(step, left.site):
        return False
    if left.value in (None, seen.last.value):
        return False
    if left.site and OPAQUE in (left.value, seen.last.value):
        return False
    return not any(
        _still_touches(step, sample, effect.site, seen.address)
        for effect in step.effects
        if effect.memory and effect.memory.stores and effect.site in sample.addresses
        if not 0 <= seen.address - sample.addresses[effect.site] < _first_size(step, effect.site)
    )  # a neighbour that has grown over the byte


def _is_untouched(step: Step, site: str) -> bool:
    """A store that writes another value now may have taken in a later one."""
    old, new = step.history.stages[0].nodes[site], step.stage.nodes.get(site)
    return new is not None and (new.operands[1:2], new.memory) == (old.operands[1:2], old.memory)


def _first_size(step: Step, site: str) -> int:
    return step.history.stages[0].nodes[site].memory[0].size or 0


def _still_touches(step: Step, sample: Sample, site: str, address: int) -> bool:
    """Whether what has become of an access of the first DAG covers a byte."""
    first = step.history.stages[0].nodes[site].memory[0]
    offset = address - sample.addresses[site] + first.offset
    return any(
        part and part.offset <= offset and (part.size is None or offset < part.offset + part.size)
        for _, part in step.stage.pieces.get(step.effect_at.get(site, -1), ())
    )
