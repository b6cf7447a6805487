"""Finds the first stage at which two effects do not have the order that they need.

Sets of effects are integers. Piece `k` of effect `i` is bit `k * len(effects) + i`, so one
multiplication turns a set of effects into the set of all their pieces, and one pass over a stage
gives each node all the pieces that come before it. Only a pair that fails is looked at by itself.
"""

from collections.abc import Iterator
from functools import cached_property

from dagfuzz.model.dag import Use
from dagfuzz.oracles.analysis.graph import Graph
from dagfuzz.oracles.analysis.tracking.doubts import has_vague_operand, is_forwarded
from dagfuzz.oracles.analysis.tracking.model import Breach, History, Piece, Stage
from dagfuzz.oracles.analysis.tracking.needs import interfere, is_fence_for, needs_of


def check_order(history: History) -> None:
    if len(history.effects) < 2:
        return
    effect_needs, memory_needs = needs_of(history)
    earlier = None
    for stage in history.stages if effect_needs or memory_needs else ():
        if not stage.lines:
            order = _Order(history, stage, earlier)
            history.effect_order = history.effect_order or order.breach(effect_needs, memory=False)
            history.memory_order = history.memory_order or order.breach(memory_needs, memory=True)
            history.compared_effects = history.compared_effects or order.has_pair(effect_needs)
            history.compared_memory = history.compared_memory or order.has_pair(memory_needs)
        earlier = stage


class _Order:
    """What one stage puts before what."""

    def __init__(self, history: History, stage: Stage, earlier: Stage | None) -> None:
        self.history = history
        self.stage = stage
        self.earlier = earlier
        self.count = count = len(history.effects)
        self.pieces = stage.pieces
        if history.unchained and stage.graph:
            self.pieces = {
                index: pieces
                for index, pieces in stage.pieces.items()
                if index not in history.unchained or pieces[0].site in stage.graph.chains
            }
        own: dict[str, int] = {}
        present, most = 0, 1
        for index, pieces in self.pieces.items():
            bit = 1 << index
            for site, _ in pieces:
                own[site] = own.get(site, 0) | bit
                present |= bit
                bit <<= count
            if len(pieces) > most:
                most = len(pieces)
        self.own, self.present = own, present
        self.spread = sum(1 << layer * count for layer in range(most))
        self.reach = (
            _by_chain(stage.graph, stage.linked, own) if stage.graph else self._in_sequence()
        )

    def _in_sequence(self) -> dict[str, int]:
        """Instructions in different machine blocks are not compared: layout is not order."""
        own, code = self.own, self.stage.code
        runs: dict[str, list[str]] = {}
        if code:
            for site in sorted(own, key=lambda site: code[site].place):
                runs.setdefault(code[site].block, []).append(site)
        else:
            runs[""] = [site for site in self.stage.nodes if site in own]
        reach = {}
        for run in runs.values():
            so_far = self.present
            for site in reversed(run):
                reach[site] = so_far
                so_far &= ~own[site]
        return reach

    @cached_property
    def by_any_edge(self) -> dict[str, int]:
        if self.stage.graph is None:
            return self.reach
        reach: dict[str, int] = {}
        for name, node in self.stage.nodes.items():
            bits = self.own.get(name, 0)
            for operand in node.operands:
                if type(operand) is Use:
                    bits |= reach.get(operand.node, 0)
            reach[name] = bits
        return reach

    def has_pair(self, needs: dict[int, int]) -> bool:
        return any(first & self.present for index, first in needs.items() if index in self.pieces)

    def breach(self, needs: dict[int, int], memory: bool) -> Breach | None:
        """A value that flows from one plain access to the other orders them as well as a chain."""
        reach, spread, present = self.reach, self.spread, self.present
        for index, first in needs.items():
            for piece in self.pieces.get(index, ()):
                missing = first * spread & present & ~reach.get(piece.site, 0)
                if missing and memory:
                    missing &= ~self.by_any_edge[piece.site]
                if missing and (culprit := self._culprit(missing, index, piece, memory)):
                    return Breach(self.stage, self.earlier, *culprit, index, piece.site)
        return None

    def _culprit(self, bits: int, index: int, piece: Piece, memory: bool) -> tuple[int, str] | None:
        """Of the pieces that should be first, one that surely interferes, or else one that may."""
        effects, found = self.history.effects, None
        second = effects[index]
        for other, before in self._pieces_in(bits):
            first = effects[other]
            if not memory or is_fence_for(first, second):
                return other, before.site
            is_sure = self._says_where(other, before) and self._says_where(index, piece)
            is_sure = is_sure and not is_forwarded(self.history, self.stage, other, index)
            if is_sure and interfere(first, before, second, piece):
                if not first.open_root or first.open_root == second.open_root:
                    return other, before.site
                found = found or (other, before.site)
        return found

    def _says_where(self, index: int, piece: Piece) -> bool:
        if piece.memory is None:
            return len(self.pieces[index]) == 1  # each half may have become a library call
        return not has_vague_operand(self.history, self.stage, index, piece.memory)

    def _pieces_in(self, bits: int) -> Iterator[tuple[int, Piece]]:
        """The latest first, since that is the nearest to the broken link."""
        while bits:
            top = bits.bit_length() - 1
            bits ^= 1 << top
            layer, index = divmod(top, self.count)
            yield index, self.pieces[index][layer]


def _by_chain(graph: Graph, linked: list[str], own: dict[str, int]) -> dict[str, int]:
    chains, glues = graph.chains, graph.glues
    reach = dict.fromkeys(linked, 0) | own
    for name in linked:
        for used in chains.get(name, ()):
            if used in reach:
                reach[name] |= reach[used]
        for used in glues.get(name, ()):
            if used in reach:
                reach[name] |= reach[used]
    return reach
