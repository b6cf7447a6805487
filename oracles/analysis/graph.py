"""A DAG as the oracles see it: its live nodes, and its edges sorted by kind.

Every oracle reads every stage of every block, so one walk gathers what they all need. The rest
is worked out on first use.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

import networkx as nx

from dagfuzz.model.dag import CHAIN, GLUE, Dag, Leaf, Node, Operand, Use

DATA = "data"
OTHER = "other"  # the type of a block, a condition or the like: printed as `ch`, yet no chain
UNKNOWN = "?"  # the type of an operand that is not in the DAG

# An opcode, its result types and its operand types. Many nodes share one, so a rule that needs
# no more than this is worked out once.
Shape = tuple[str, tuple[str, ...], tuple[str, ...]]


def is_passive(node: Node) -> bool:
    """A constant, register, symbol or block. Old dumps name them; newer ones print them inline."""
    return not node.operands and node.opcode != "EntryToken"


class Graph:
    """The live part of a DAG. In a fragment the root is unknown, so every node counts as live.

    `chains` and `glues` map a node to the nodes whose chain or glue it takes, in operand order,
    and leave out the nodes that take none. A `merge_values` only forwards glue, and takes none.
    """

    def __init__(self, dag: Dag) -> None:
        self.dag = dag
        self.nodes = dag.nodes
        self.root = dag.root
        self.stage = dag.stage
        self.complete = dag.complete
        self.live: dict[str, Node] = {}  # operands before their users, unless `cyclic`
        self.chains: dict[str, list[str]] = {}
        self.glues: dict[str, list[str]] = {}
        self.operand_types: dict[str, tuple[str, ...]] = {}
        self.shapes: set[Shape] = set()
        self.dangling: list[tuple[str, Use]] = []  # operands that name no node, or no result
        self.cyclic = False
        for start in (dag.root,) if dag.complete else dag.nodes:
            if start in dag.nodes and start not in self.live:
                self._walk(dag.nodes[start])

    def _walk(self, node: Node) -> None:
        nodes, live, chains, glues = self.nodes, self.live, self.chains, self.glues
        operand_types, shapes = self.operand_types, self.shapes
        name, operands = node.name, iter(node.operands)
        types: list[str] = []
        waiting: dict[str, tuple[Node, Iterator[Operand], list[str]]] = {}  # the walk's stack
        while True:
            for operand in operands:
                if isinstance(operand, Leaf):
                    types.append(OTHER if operand.type == CHAIN else operand.type)
                    continue
                used, result = operand
                try:
                    source = nodes[used]
                    kind = source.types[result]
                except LookupError:
                    self.dangling.append((name, operand))
                    kind = UNKNOWN
                    if used not in nodes:
                        types.append(kind)
                        continue
                if kind == CHAIN:
                    if source.operands or source.opcode == "EntryToken":
                        chains.setdefault(name, []).append(used)
                    else:
                        kind = OTHER
                elif kind == GLUE and node.opcode != "merge_values":
                    glues.setdefault(name, []).append(used)
                types.append(kind)
                if used in live:
                    continue
                if used in waiting or used == name:
                    self.cyclic = True
                    continue
                waiting[name] = node, operands, types
                node, name, operands, types = source, used, iter(source.operands), []
                break
            else:
                live[name] = node
                taken = operand_types[name] = tuple(types)
                shapes.add((node.opcode, node.types, taken))
                if not waiting:
                    return
                name, (node, operands, types) = waiting.popitem()

    @property
    def is_sound(self) -> bool:
        """Otherwise nothing can be concluded from it, beyond what is wrong with its shape."""
        return self.complete and not self.cyclic and not self.dangling

    def shape(self, node: Node) -> Shape:
        return node.opcode, node.types, self.operand_types[node.name]

    def kind(self, operand: Operand) -> str | None:
        """CHAIN, GLUE or DATA; None where the operand's node or result is not in the DAG."""
        return edge_kind(operand, self.nodes)

    def operands(self, name: str) -> Iterator[str]:
        """The nodes that `name` uses, over edges of any kind."""
        return (o.node for o in self.nodes[name].operands if type(o) is Use and o.node in self.live)

    @cached_property
    def glue_users(self) -> dict[str, list[str]]:
        return _inverted(self.glues.items())

    @cached_property
    def chain_users(self) -> dict[str, list[str]]:
        return _inverted(self.chains.items())

    @cached_property
    def users(self) -> dict[str, list[str]]:
        return _inverted((name, self.operands(name)) for name in self.live)

    @cached_property
    def run_of(self) -> dict[str, list[str]]:
        """For each glued node, its glued sequence in order. The members share one list."""
        glued: dict[str, list[str]] = {}
        for name in self.live if self.glues else ():
            if sources := self.glues.get(name):
                sequence = glued.setdefault(sources[-1], [sources[-1]])
                if name not in glued:
                    sequence.append(name)
                    glued[name] = sequence
        return glued

    @cached_property
    def on_chain(self) -> set[str]:
        """The nodes from which chains and glue alone lead to the root."""
        found = {self.root}
        for name in reversed(self.live):
            if name in found:
                found.update(self.chains.get(name, ()), self.glues.get(name, ()))
        return found

    @cached_property
    def digraph(self) -> "nx.DiGraph[str]":
        """All live edges, from operand to user. Costly: build it for a suspect DAG only."""
        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_nodes_from(self.live)
        graph.add_edges_from((used, name) for name in self.live for used in self.operands(name))
        return graph


def edge_kind(operand: Operand, nodes: Mapping[str, Node]) -> str | None:
    if not isinstance(operand, Use):
        return DATA
    source = nodes.get(operand.node)
    if source is None or operand.result >= len(source.types):
        return None
    kind = source.types[operand.result]
    return kind if kind == GLUE or (kind == CHAIN and not is_passive(source)) else DATA


def _inverted(edges: Iterable[tuple[str, Iterable[str]]]) -> dict[str, list[str]]:
    users: dict[str, list[str]] = {}
    for user, sources in edges:
        for source in sources:
            users.setdefault(source, []).append(user)
    return users


def graph_of(dag: Dag) -> Graph:
    """For a DAG on its own. Oracles take theirs from `analysis_of(trace).graphs`."""
    return Graph(dag)


def upstream(nodes: Mapping[str, Node], own: Mapping[str, int]) -> dict[str, int]:
    """Each node's bits, with those of all that it depends on. `nodes` has operands first."""
    reach: dict[str, int] = {}
    for name, node in nodes.items():
        bits = own.get(name, 0)
        for operand in node.operands:
            if type(operand) is Use:
                bits |= reach.get(operand.node, 0)
        reach[name] = bits
    return reach
