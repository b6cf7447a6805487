"""One DAG as a panel, cut down to the neighbourhood of its marked nodes."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from heapq import heappop, heappush
from itertools import count, pairwise

import networkx as nx

from dagfuzz.model.dag import CHAIN, GLUE, Dag, Use
from dagfuzz.model.facts import TargetFacts
from dagfuzz.oracles.analysis.graph import DATA, Graph, graph_of
from dagfuzz.report.picture.boxes import dag_boxes
from dagfuzz.report.picture.cards import is_inline, node_card
from dagfuzz.report.picture.scene import LOST, Edge, Panel

WHOLE_DAG_NODES = 80  # drawn when nothing is marked
NEIGHBOURHOOD_NODES = 18
MAX_MARKED = 24
MAX_PATH = 8  # nodes kept to show how two marked ones are ordered
MAX_EDGES = 12  # drawn into one card; its text lists the other operands

_DISTANCES = {GLUE: 1, CHAIN: 2, DATA: 3}
# Many nodes are near the entry token or a wide TokenFactor, which makes none of them neighbours.
_HUB_DISTANCE = 6
_HUB_OPERANDS = 4


def dag_panel(
    dag: Dag,
    block: str,
    target: TargetFacts,
    marked: Sequence[str] = (),
    limit: int = WHOLE_DAG_NODES,
) -> Panel:
    live = graph_of(dag).live
    graph = Graph(replace(dag, complete=False))  # dead nodes too, since one may be the culprit
    marked = [name for name in dict.fromkeys(marked) if name in dag.nodes][:MAX_MARKED]
    drawable = dict.fromkeys([*marked, *(n for n, node in live.items() if not is_inline(node))])
    drawable = drawable or dict.fromkeys(dag.nodes)
    paths = [path for pair in pairwise(marked) if (path := _order_between(graph, *pair))]
    if marked:
        wanted = [*marked, *(name for path in paths for name in path)]
        shown = _nearest(graph, wanted[: 2 * MAX_MARKED], drawable, NEIGHBOURHOOD_NODES)
        place = f"nearest to {', '.join(marked[:3])}"
    else:
        shown = _nearest(graph, list(drawable)[-1:], drawable, limit)
        shown.update(list(drawable)[:limit] if len(drawable) <= limit else ())
        place = "nearest to the root"

    on_path = {pair for path in paths for pair in pairwise(path)}
    edges = [
        edge._replace(
            marked=(edge.source in marked and edge.target in marked)
            or (edge.kind != DATA and (edge.source, edge.target) in on_path)
        )
        for name in graph.live
        if name in shown
        for edge in list(dict.fromkeys(_edges_into(graph, name, shown)))[:MAX_EDGES]
    ]
    cards = [
        node_card(node, dag.nodes, name in marked, dead=name not in live)
        for name, node in graph.live.items()
        if name in shown
    ]
    notes = [block, "" if dag.complete else "a fragment"]
    if not shown.issuperset(drawable):
        notes.append(f"the {len(shown)} of {len(drawable):,} nodes {place}")
    note = ", ".join(filter(None, notes))
    apart = len(marked) == 2 and _are_apart(graph, *marked)
    boxes = dag_boxes(graph, target, shown)
    return Panel(dag.stage, cards, edges, boxes, note, marked_are_apart=apart)


def mark_lost_order(before: Panel, after: Panel) -> None:
    """Where a chain joined two marked nodes and nothing now does, draws the missing edge."""
    old, new = ([card.name for card in panel.cards if card.marked] for panel in (before, after))
    chains: nx.DiGraph[str] = nx.DiGraph()
    chains.add_edges_from((e.source, e.target) for e in before.edges if e.marked and e.kind != DATA)
    chains.add_nodes_from(old)
    # The nodes between the two may be marked as well.
    if after.marked_are_apart and len(old) > 1 and nx.has_path(chains, old[0], old[-1]):
        first, second = _as_before(before, after, [old[0], old[-1]], new)
        results = next(card.results for card in after.cards if card.name == first)
        result = results.index(CHAIN) if CHAIN in results else 0
        after.edges.append(Edge(first, result, second, LOST))


def _as_before(before: Panel, after: Panel, old: list[str], new: list[str]) -> list[str]:
    """The new pair in the order of the old, going by the names, or else the opcodes, they kept."""
    titles = [{card.name: card.title for card in panel.cards} for panel in (before, after)]

    def likeness(pair: list[str]) -> int:
        both = zip(old, pair, strict=True)
        return sum(2 * (was == now) + (titles[0][was] == titles[1][now]) for was, now in both)

    return max(new, new[::-1], key=likeness)


def _are_apart(graph: Graph, one: str, other: str) -> bool:
    return not (nx.has_path(graph.digraph, one, other) or nx.has_path(graph.digraph, other, one))


def _edges_into(graph: Graph, name: str, shown: Collection[str]) -> Iterator[Edge]:
    for operand in graph.nodes[name].operands:
        if isinstance(operand, Use) and operand.node in shown:
            yield Edge(operand.node, operand.result, name, graph.kind(operand) or DATA)


def _order_between(graph: Graph, one: str, other: str) -> list[str]:
    """A short way over chains and glue from the earlier of two nodes to the later, if any."""
    for first, last in ((one, other), (other, one)):
        paths = {last: [last]}
        pending = [last]
        for name in pending:
            if name == first:
                return paths[name]
            for above in (*graph.chains.get(name, ()), *graph.glues.get(name, ())):
                if above not in paths and len(paths[name]) < MAX_PATH:
                    paths[above] = [above, *paths[name]]
                    pending.append(above)
    return []


def _nearest(graph: Graph, wanted: list[str], drawable: Collection[str], limit: int) -> set[str]:
    """All that are wanted, and their neighbours up to `limit`, over glue and chains first."""
    shown: set[str] = set()
    turn = count()
    queue = [(0, next(turn), name) for name in wanted]
    while queue and (queue[0][0] == 0 or len(shown) < limit):
        distance, _, name = heappop(queue)
        if name in shown:
            continue
        shown.add(name)
        node = graph.nodes[name]
        is_wide_join = node.opcode == "TokenFactor" and len(node.operands) > _HUB_OPERANDS
        distance += _HUB_DISTANCE * (is_wide_join or node.opcode == "EntryToken")
        neighbours = {
            GLUE: (*graph.glues.get(name, ()), *graph.glue_users.get(name, ())),
            CHAIN: (*graph.chains.get(name, ()), *graph.chain_users.get(name, ())),
            DATA: (*graph.operands(name), *graph.users.get(name, ())),
        }
        for kind, names in neighbours.items():
            for other in names:
                if other in drawable and other not in shown:
                    heappush(queue, (distance + _DISTANCES[kind], next(turn), other))
    return shown
