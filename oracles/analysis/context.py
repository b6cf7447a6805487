"""The one place where oracles share what they work out from a trace."""

from collections.abc import Callable
from functools import cached_property, partial
from typing import TypeVar

from dagfuzz.model.machine import MachineBlock
from dagfuzz.model.trace import BlockTrace, Trace
from dagfuzz.model.violation import ValueShare
from dagfuzz.oracles.analysis.emission import Emission, regions_of
from dagfuzz.oracles.analysis.graph import Graph
from dagfuzz.oracles.analysis.register_flow import RegisterFlow
from dagfuzz.oracles.analysis.sequences import bracketing_of, pairing_of
from dagfuzz.oracles.analysis.tracking import Tracking, track
from dagfuzz.oracles.analysis.transfers import Transfers
from dagfuzz.oracles.oracle import SELECTED

Part = TypeVar("Part")


class _Lazy(dict[object, Part]):
    """Cheaper to make than `functools.cache`, which matters for the traces of small programs."""

    def __init__(self, compute: Callable[..., Part]) -> None:
        self._compute = compute

    def __missing__(self, key: object) -> Part:
        return self.setdefault(key, self._compute(key))


class Analysis:
    """Each part is computed when an oracle first asks for it."""

    def __init__(self, trace: Trace) -> None:
        self._trace = trace
        self.values = ValueShare()  # which dag-value fills in
        self.pairing = _Lazy(partial(pairing_of, facts=trace.target)).__getitem__
        self.bracketing = _Lazy(partial(bracketing_of, facts=trace.target)).__getitem__
        # Not a `_Lazy` of a method: that cycle would leave every graph to the collector.
        self._emissions: dict[BlockTrace, Emission | None] = {}

    @cached_property
    def graphs(self) -> dict[BlockTrace, list[Graph]]:
        """Each block's DAGs, less those that only repeat the one before."""
        return {block: _changed_stages(block) for block in self._trace.blocks}

    def selected(self, block: BlockTrace) -> Graph | None:
        return next((graph for graph in self.graphs[block] if graph.stage == SELECTED), None)

    @cached_property
    def regions(self) -> dict[BlockTrace, list[MachineBlock]] | None:
        return regions_of(self._trace)

    def emission(self, block: BlockTrace) -> Emission | None:
        if block not in self._emissions:
            region = self.regions and self.regions.get(block)
            schedule, facts = block.schedule, self._trace.target
            self._emissions[block] = (
                Emission(schedule, region, facts) if schedule and region else None
            )
        return self._emissions[block]

    @cached_property
    def flow(self) -> RegisterFlow:
        machine = self._trace.machine
        return RegisterFlow(machine.blocks if machine else (), self._trace.target)

    @cached_property
    def transfers(self) -> Transfers:
        machine = self._trace.machine
        return Transfers(machine.blocks if machine else (), self._trace.target)

    @cached_property
    def tracking(self) -> Tracking:
        return track(self._trace, self.graphs, None if self.regions is None else self.emission)


def analysis_of(trace: Trace) -> Analysis:
    if not isinstance(trace.analysis, Analysis):
        trace.analysis = Analysis(trace)
    return trace.analysis


def _changed_stages(block: BlockTrace) -> list[Graph]:
    graphs: list[Graph] = []
    for dag in block.dags:
        repeats = graphs and dag.nodes is graphs[-1].nodes and dag.root == graphs[-1].root
        if not repeats or dag.stage == SELECTED:
            graphs.append(Graph(dag))
    return graphs
