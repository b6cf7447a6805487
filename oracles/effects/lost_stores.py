"""Tells a plain store that was dropped from one that was optimised away.

A combine may delete a store that another overwrites, repeats or takes in; one of an undefined
value, or of the value that is already there; and one to a stack object that nothing reads. So a
store is called lost only when an input shows a byte that is seen to be different without it, and
no store is left that could be doing its work.
"""

from functools import cached_property
from typing import get_args

from dagfuzz.oracles.analysis.tracking.concrete_run import OPAQUE, ByteOrder, ConcreteRun, Sighting
from dagfuzz.oracles.analysis.tracking.history import History
from dagfuzz.oracles.analysis.tracking.stage import Stage


class LostStores:
    """A site is a node of the block's first DAG."""

    def __init__(self, history: History) -> None:
        self._history, self._first = history, history.stages[0]
        self._runs: dict[ByteOrder, ConcreteRun] = {}

    @cached_property
    def _effect_at(self) -> dict[str, int]:
        return {site: index for index in self._first.pieces for site in self._first.sites_of(index)}

    def is_missed(self, stage: Stage, site: str) -> bool:
        """A dump does not say its byte order, so the loss has to show under both."""
        if stage.has_unclaimed_store or not self._is_gone(stage, site):
            return False
        for order in get_args(ByteOrder):
            run = self._runs[order] = self._runs.get(order) or ConcreteRun(self._first, order)
            if not any(self._differs(stage, run, seen) for seen in run.sightings.get(site, ())):
                return False
        return True

    def _is_gone(self, stage: Stage, site: str) -> bool:
        """Whether a store vanished at this very stage, and left no heir."""
        index = self._effect_at.get(site, -1)
        if index in stage.pieces or index not in stage.earlier.pieces:
            return False
        old = stage.old_node(index)
        is_whole = len(self._first.pieces[index]) == 1
        has_heir = any(heir.name not in stage.tagged for heir in stage.newcomers.get(old.order, ()))
        return is_whole and old.name not in stage.nodes and not has_heir

    def _differs(self, stage: Stage, run: ConcreteRun, seen: Sighting) -> bool:
        """Whether a byte looks different without the stores that are gone."""
        if seen.reader and not self._covers(stage, run, seen.reader, seen.address):
            return False
        left = seen.last
        while left.earlier and self._is_gone(stage, left.site):
            left = left.earlier
        if left.value in (None, seen.last.value):
            return False
        if left.site:  # a store that writes another value now may have taken in a later one
            old, new = self._first.nodes[left.site], stage.nodes.get(left.site)
            is_untouched = new and (new.operands[1:2], new.memory) == (
                old.operands[1:2],
                old.memory,
            )
            if not is_untouched or OPAQUE in (left.value, seen.last.value):
                return False
        stores = (each.site for each in self._history.effects if each.memory and each.memory.stores)
        return not any(  # a neighbour that has grown over the byte
            self._covers(stage, run, site, seen.address)
            for site in stores
            if site in run.spans and seen.address not in run.spans[site]
        )

    def _covers(self, stage: Stage, run: ConcreteRun, site: str, address: int) -> bool:
        """Whether what has become of an access covers a byte."""
        at = address - run.spans[site].start + self._first.nodes[site].memory[0].offset
        return any(
            part and part.offset <= at and (part.size is None or at < part.offset + part.size)
            for _, part in stage.pieces.get(self._effect_at.get(site, -1), ())
        )
