"""Cycles in a graph given as each node's operands."""

from collections.abc import Collection, Mapping

import networkx as nx

Edges = Mapping[str, Collection[str]]


def has_cycle(edges: Edges) -> bool:
    """The all-clear, at a fraction of the cost of building a networkx graph."""
    users = dict.fromkeys(edges, 0)
    for operands in edges.values():
        for name in operands:
            if name in users:
                users[name] += 1
    peeled = [name for name, count in users.items() if not count]
    for user in peeled:
        for name in edges[user]:
            if name in users:
                users[name] -= 1
                if not users[name]:
                    peeled.append(name)
    return len(peeled) < len(edges)


def entangled(edges: Edges) -> set[str]:
    """The nodes that lie on a cycle."""
    components = nx.strongly_connected_components(_digraph(edges))
    loops = {name for name, operands in edges.items() if name in operands}
    return loops.union(*(component for component in components if len(component) > 1))


def shortest_cycle(edges: Edges, prefer: Collection[str] = ()) -> list[str]:
    """Nodes of which each uses the next, and the last the first; none if there is no cycle.

    It is the shortest cycle through its first node, which is the first of `prefer` that lies on
    any, or else the last such node of `edges`.
    """
    if not has_cycle(edges):
        return []
    on_cycle = entangled(edges)
    start = next(name for name in [*prefer, *reversed(list(edges))] if name in on_cycle)
    graph = _digraph(edges)
    # With the edges into `start` led to a stand-in, the cycle becomes a path.
    stand_in = f"{start} again"
    graph.add_edges_from([(user, stand_in) for user in graph.predecessors(start)])
    return list(nx.shortest_path(graph, start, stand_in))[:-1]


def _digraph(edges: Edges) -> "nx.DiGraph[str]":
    return nx.DiGraph([(user, name) for user in edges for name in edges[user] if name in edges])
