"""Makes DAGs and schedules of lines that may have prose, or a gap, between them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from dagfuzz.formats.dag import is_whole
from dagfuzz.formats.dag.schedule import read_units
from dagfuzz.model.dag import Dag, Node
from dagfuzz.model.trace import Schedule

PASTED = "Pasted"  # the stage of nodes that no heading names

Group = list[Node]  # nodes with nothing between them


@dataclass
class DagLines:
    """What follows a DAG's heading, or nodes that have none."""

    stage: str = PASTED
    count: int | None = None
    groups: list[Group] = field(default_factory=lambda: [[]])

    def interrupt(self) -> None:
        if self.groups[-1]:
            self.groups.append([])

    def dags(self) -> Iterator[Dag]:
        """Groups are one DAG until a name is given a second meaning, or the count is met."""
        stage, count = self.stage, self.count
        nodes: dict[str, Node] = {}
        root = ""
        for group in self._consistent_groups():
            if nodes and any(nodes.get(node.name, node) != node for node in group):
                yield _dag(nodes, root, stage, count)
                stage, count, nodes = PASTED, None, {}
            is_first = not nodes
            nodes.update({node.name: node for node in group})
            root = group[-1].name
            if is_first and count is not None and is_whole(nodes, count):
                yield Dag(nodes, root, stage)
                stage, count, nodes = PASTED, None, {}
        if nodes:
            yield _dag(nodes, root, stage, count)

    def _consistent_groups(self) -> Iterator[Group]:
        for group in filter(None, self.groups):
            seen: dict[str, Node] = {}
            start = 0
            for index, node in enumerate(group):
                if seen.setdefault(node.name, node) != node:
                    yield group[start:index]
                    seen, start = {node.name: node}, index
            yield group[start:]


def _dag(nodes: dict[str, Node], root: str, stage: str, count: int | None) -> Dag:
    return Dag(nodes, root, stage, count is not None and is_whole(nodes, count))


@dataclass
class ScheduleLines:
    """What follows `*** Final schedule ***`, or `SU(n):` lines that have no heading."""

    headed: bool = False
    interrupted: bool = False
    pieces: list[list[str]] = field(default_factory=lambda: [[]])  # split where lines were left out

    def leave_gap(self) -> None:
        self.interrupted = True
        if self.pieces[-1]:
            self.pieces.append([])

    def schedules(self, ended: bool) -> list[Schedule]:
        complete = self.headed and ended and not self.interrupted
        pieces = [units for lines in self.pieces if (units := read_units(lines))]
        return [Schedule(units, complete) for units in pieces or ([()] if complete else [])]


def is_numbered_listing(schedule: Schedule) -> bool:
    """Before it starts, the scheduler lists its units by number, which is no order of emission."""
    return all(first.number < second.number for first, second in pairwise(schedule.units))
