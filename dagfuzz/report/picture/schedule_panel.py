"""A schedule as a panel: its nodes from top to bottom, in the order they are emitted."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from dagfuzz.model.dag import Node, Use
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.trace import Schedule
from dagfuzz.oracles.analysis.graph import DATA, edge_kind
from dagfuzz.oracles.analysis.sequences import bracketing_of
from dagfuzz.report.picture.boxes import nested, run_box, sequence_box
from dagfuzz.report.picture.cards import node_card
from dagfuzz.report.picture.scene import Box, Card, Edge, Panel, window
from dagfuzz.report.text import count

AROUND_MARKED = 10  # nodes
UNMARKED = 40


class _Step(NamedTuple):
    name: str  # its card's
    node: Node
    unit: int  # its position among the units
    marked: bool


def has_nodes(schedule: Schedule) -> bool:
    return any(unit.nodes for unit in schedule.units)


def schedule_panel(
    schedule: Schedule, block: str, target: TargetFacts, marked: Sequence[str] = ()
) -> Panel:
    steps = list(_steps(schedule, marked))
    nodes = {step.node.name: step.node for step in steps}
    flags = [step.marked for step in steps]
    shown = window(flags, AROUND_MARKED if any(flags) else UNMARKED)
    cards = []
    for is_shown, positions in groupby(range(len(steps)), key=shown.__contains__):
        group = [steps[position] for position in positions]
        if is_shown:
            cards += [node_card(s.node, nodes, s.marked)._replace(name=s.name) for s in group]
        else:
            cards.append(Card(f"{group[0].name}…", count(len(group), "more node"), dead=True))
    edges = list(_edges(steps, nodes, shown))
    boxes = nested(_boxes(schedule, target, steps, shown))
    note = f"{block}, first instruction at the top"
    return Panel("Schedule", cards, edges, boxes, note, in_order=True)


def _steps(schedule: Schedule, marked: Sequence[str]) -> Iterator[_Step]:
    sightings: Counter[str] = Counter()
    for position, unit in enumerate(schedule.units):
        for node in unit.nodes:
            sightings[node.name] += 1  # a clone repeats its original's name
            suffix = f"#{sightings[node.name]}" if sightings[node.name] > 1 else ""
            yield _Step(node.name + suffix, node, position, node.name in marked)


def _edges(steps: list[_Step], nodes: dict[str, Node], shown: set[int]) -> Iterator[Edge]:
    """A use is of the latest definition, or in a broken schedule of the first to come."""
    defined = {step.node.name: at for at, step in reversed(list(enumerate(steps)))}
    for position, step in enumerate(steps):
        for operand in dict.fromkeys(step.node.operands) if position in shown else ():
            if isinstance(operand, Use) and defined.get(operand.node, -1) in shown:
                source, kind = steps[defined[operand.node]], edge_kind(operand, nodes) or DATA
                yield Edge(
                    source.name, operand.result, step.name, kind, source.marked and step.marked
                )
        defined[step.node.name] = position


def _boxes(
    schedule: Schedule, target: TargetFacts, steps: list[_Step], shown: set[int]
) -> Iterator[Box]:
    drawn = [steps[position] for position in sorted(shown)]
    for start, end in bracketing_of(schedule, target).pairs:
        first, last = steps[start.at].unit, steps[end.at].unit
        yield sequence_box(step.name for step in drawn if first <= step.unit <= last)
    for _, run in groupby(drawn, key=lambda step: step.unit):
        yield run_box(step.name for step in run)
