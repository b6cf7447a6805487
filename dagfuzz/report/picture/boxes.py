"""The boxes that group a panel's cards: glued sequences and call sequences."""

from collections.abc import Collection, Iterable, Iterator, Mapping

from dagfuzz.model.facts import TargetFacts
from dagfuzz.oracles.analysis.graph import Graph
from dagfuzz.oracles.analysis.sequences import pairing_of
from dagfuzz.report.picture.scene import Box


def run_box(members: Iterable[str]) -> Box:
    return Box("run", "glued sequence", frozenset(members))


def sequence_box(members: Iterable[str]) -> Box:
    return Box("sequence", "call sequence", frozenset(members))


def dag_boxes(graph: Graph, target: TargetFacts, shown: Collection[str]) -> list[Box]:
    runs = {run[0]: run for name, run in graph.run_of.items() if name in shown}
    boxes = [*map(sequence_box, _sequences(graph, target, shown)), *map(run_box, runs.values())]
    return nested(box._replace(members=box.members.intersection(shown)) for box in boxes)


def nested(boxes: Iterable[Box]) -> list[Box]:
    """Largest first, less any that would cut across another, as those of a broken DAG may."""
    kept: list[Box] = []
    for box in sorted(dict.fromkeys(boxes), key=lambda box: -len(box.members)):
        fits = (box.members <= other.members or not box.members & other.members for other in kept)
        if len(box.members) > 1 and all(fits):
            kept.append(box)
    return kept


def _sequences(graph: Graph, target: TargetFacts, shown: Collection[str]) -> Iterator[set[str]]:
    """What lies on the chain between a start and its end, with all that is glued to it."""
    pairing = pairing_of(graph, target)
    touched = {pairing.within.get(name) for name in shown}
    for start, end in pairing.end_of.items():
        if start in touched:
            above = _reached(end, graph.chains, within=pairing.within)
            between = _reached(start, graph.chain_users, within=above)
            yield {glued for name in between for glued in graph.run_of.get(name, [name])}


def _reached(start: str, edges: Mapping[str, list[str]], within: Collection[str]) -> set[str]:
    seen, pending = {start}, [start]
    for name in pending:
        fresh = {other for other in edges.get(name, ()) if other in within} - seen
        seen |= fresh
        pending += fresh
    return seen
