"""Which pieces of effects a stage puts before which.

Sets of effects are integers. Piece `k` of effect `i` is bit `k * len(effects) + i`, so one
multiplication turns a set of effects into the set of all their pieces, and one pass over a stage
gives each node all the pieces that come before it. Only a pair that fails is looked at by itself.
"""

from collections.abc import Collection, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from dagfuzz.oracles.analysis.graph import Graph, upstream
from dagfuzz.oracles.analysis.tracking.stage import Piece, Stage


class Inversion(NamedTuple):
    """Pieces of two effects that a stage leaves unordered, or has the wrong way round."""

    stage: Stage
    first: int
    first_piece: Piece
    second: int
    second_piece: Piece


class Precedence:
    def __init__(self, stage: Stage, count: int, unchained: Collection[int]) -> None:
        """Of the `count` effects, those that are `unchained` have no order until the schedule."""
        self.stage, self.count, self.pieces = stage, count, stage.pieces
        if unchained and stage.graph:
            self.pieces = {
                index: pieces
                for index, pieces in stage.pieces.items()
                if index not in unchained or pieces[0].site in stage.graph.chains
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
        self.reach = self._by_chain(stage.graph) if stage.graph else self._in_sequence()

    def _by_chain(self, graph: Graph) -> dict[str, int]:
        chains, glues, linked = graph.chains, graph.glues, self.stage.linked
        reach = dict.fromkeys(linked, 0) | self.own
        for name in linked:
            for used in chains.get(name, ()):
                reach[name] |= reach.get(used, 0)
            for used in glues.get(name, ()):
                reach[name] |= reach.get(used, 0)
        return reach

    def _in_sequence(self) -> dict[str, int]:
        """Instructions in different machine blocks are not compared: layout is not order."""
        own, code = self.own, self.stage.code
        sites = sorted(own, key=int) if code else [site for site in self.stage.nodes if site in own]
        reach: dict[str, int] = {}
        before: dict[str, int] = {}
        for site in reversed(sites):
            block = code[int(site)].block.name if code else ""
            reach[site] = before.get(block, self.present)
            before[block] = reach[site] & ~own[site]
        return reach

    @cached_property
    def _by_any_edge(self) -> dict[str, int]:
        return upstream(self.stage.nodes, self.own) if self.stage.graph else self.reach

    def has_pair(self, required: Mapping[int, int]) -> bool:
        return any(
            first & self.present for index, first in required.items() if index in self.pieces
        )

    def inversions(
        self, required: Mapping[int, int], by_value: bool
    ) -> Iterator[Iterator[Inversion]]:
        """For each piece that lacks some order that it requires, all the pairs that it fails in.

        With `by_value`, a value that flows from one to the other orders them as a chain does.
        """
        reach, spread, present = self.reach, self.spread, self.present
        for index, first in required.items():
            for piece in self.pieces.get(index, ()):
                missing = first * spread & present & ~reach.get(piece.site, 0)
                if missing and by_value:
                    missing &= ~self._by_any_edge[piece.site]
                if missing:
                    yield self._pairs(missing, index, piece)

    def _pairs(self, bits: int, second: int, piece: Piece) -> Iterator[Inversion]:
        """The latest first, since that is the nearest to the broken link."""
        while bits:
            top = bits.bit_length() - 1
            bits ^= 1 << top
            layer, first = divmod(top, self.count)
            yield Inversion(self.stage, first, self.pieces[first][layer], second, piece)
