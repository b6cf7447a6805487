"""Tells a plain store that was dropped from one that was optimised away.

No combine may change what a block does on any input. So a store is lost if a run of the first DAG
shows a byte that is seen, that would be different without the stores that are gone, and that no
store which is left has taken over.

`dag-value` compares the two DAGs themselves. This needs a meaning for the first alone, and so it
also holds for selection, and for a back end whose own nodes are unknown.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice

from dagfuzz.model.dag import Leaf, Operand
from dagfuzz.model.facts import Representation
from dagfuzz.model.trace import Trace
from dagfuzz.oracles.analysis.tracking.history import History
from dagfuzz.oracles.analysis.tracking.stage import Stage
from dagfuzz.oracles.effects.sightings import Sighting, StoredByte, WatchedRun
from dagfuzz.oracles.values.dag_value import ANY_TARGET, MALFORMED
from dagfuzz.oracles.values.dag_value.conflicts import has_race
from dagfuzz.oracles.values.dag_value.function import Function
from dagfuzz.oracles.values.dag_value.stages import Stages
from dagfuzz.semantics.dag.lanes import Unknown
from dagfuzz.semantics.dag.state.inputs import Input
from dagfuzz.semantics.values import Undefined

_INPUTS = 2
_ATTEMPTS = 8  # since some inputs are undefined


class LostStores:
    """A site is a node of the block's first DAG."""

    def __init__(self, trace: Trace, history: History) -> None:
        self._trace, self._history, self._first = trace, history, history.stages[0]
        self._runs: dict[Representation, list[WatchedRun]] = {}

    def is_missed(self, stage: Stage, site: str) -> bool:
        """Where the byte order or the booleans are not known, it has to show under each."""
        return self._is_gone(stage, site) and all(
            any(
                self._differs(stage, run, seen)
                for run in self._runs_under(representation)
                for seen in run.sightings[site]
            )
            for representation in self._trace.representations or ANY_TARGET
        )

    @cached_property
    def _effect_at(self) -> dict[str, int]:
        return {site: index for index in self._first.pieces for site in self._first.sites_of(index)}

    def _runs_under(self, representation: Representation) -> list[WatchedRun]:
        if representation not in self._runs:
            self._runs[representation] = []
            with suppress(*MALFORMED):
                self._runs[representation] = list(islice(self._run(representation), _INPUTS))
        return self._runs[representation]

    def _run(self, representation: Representation) -> Iterator[WatchedRun]:
        """A run proves nothing if the DAG leaves accesses unordered that conflict in it."""
        assert self._first.graph
        trace, graphs = self._trace, [self._first.graph]
        stages = Stages(trace, Function(trace), graphs, representation, tracks_all=True)
        for seed in range(_ATTEMPTS):
            input_ = Input(seed, stages.landmarks, stages.block.addresses, equal_pointers=False)
            with suppress(Undefined):
                run = WatchedRun(stages[0].translation, input_)
                if not has_race(stages[0], run):
                    yield run

    def _is_gone(self, stage: Stage, site: str) -> bool:
        """Whether a store vanished at this very stage, and was in one piece at first."""
        index = self._effect_at.get(site, -1)
        is_absent = index in stage.earlier.pieces and index not in stage.pieces
        is_gone = is_absent and index not in self._history.ambiguous
        return is_gone and len(self._first.pieces[index]) == 1

    def _differs(self, stage: Stage, run: WatchedRun, seen: Sighting) -> bool:
        """Whether a byte looks different without the stores that are gone."""
        left: StoredByte | None = seen.last
        while left and self._is_gone(stage, left.site):
            left = left.earlier
        value = left.value if left else run.unwritten_byte(seen.epoch, seen.address)
        if type(seen.last.value) is Unknown and not left:
            stored = self._first.nodes[seen.last.site].operands[1]
            is_other = self._owes_nothing_to_memory(stored)
        else:
            is_other = type(seen.last.value) is int and value != seen.last.value
        if not is_other or type(value) is not int or (left and self._is_changed(stage, left.site)):
            return False
        is_seen, is_taken_over = not seen.reader, False
        for site, start, size, writes, _ in run.accesses:
            if start is not None and self._covers(stage, site, seen.address - start):
                is_seen |= site == seen.reader
                is_taken_over |= writes and not start <= seen.address < start + size
        return is_seen and not is_taken_over

    def _owes_nothing_to_memory(self, value: Operand) -> bool:
        """Then no compiler can know a byte to hold it already, whatever a target's node means."""
        nodes, waiting, seen = self._first.nodes, [value], {value}
        while waiting:
            operand = waiting.pop()
            if isinstance(operand, Leaf):
                if operand.opcode in ("undef", "poison"):
                    return False
            elif (node := nodes[operand.node]).opcode != "CopyFromReg":
                if "ISD::" not in node.opcode or node.memory:
                    return False
                waiting += set(node.operands) - seen
                seen.update(node.operands)
        return True

    def _is_changed(self, stage: Stage, site: str) -> bool:
        """A store that writes another value now may have taken in a later one."""
        old, new = self._first.nodes[site], stage.nodes.get(site)
        return not new or (new.operands[1:2], new.memory) != (old.operands[1:2], old.memory)

    def _covers(self, stage: Stage, site: str, distance: int) -> bool:
        """Whether what has become of an access has the byte so far from its first address."""
        pieces = stage.pieces.get(self._effect_at.get(site, -1), ())
        at = distance + self._first.nodes[site].memory[0].offset if pieces else 0
        return any(
            part and part.offset <= at and (part.size is None or at < part.offset + part.size)
            for _, part in pieces
        )
