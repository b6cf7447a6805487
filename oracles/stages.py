"""Runs a rule over the stages of each block, and says where it first broke."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

from dagfuzz.formats.dag import print_node
from dagfuzz.model.dag import Dag, Node
from dagfuzz.model.trace import BlockTrace, Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.generic import is_generic
from dagfuzz.oracles.analysis.graph import Graph, Shape, graph_of
from dagfuzz.oracles.analysis.keys import opcode_family, unselected_key
from dagfuzz.oracles.oracle import SELECTED

MAX_EXCERPT = 12  # lines; a longer one hides the point
MAX_PER_STAGE = 20  # violations looked at in one DAG, so that a wrecked one costs no more
MAX_REMEMBERED = 5_000  # shapes

_CHANGES: WeakKeyDictionary[BlockTrace, tuple[list[Dag], list[Graph]]] = WeakKeyDictionary()


def changed_stages(block: BlockTrace) -> list[Graph]:
    """The block's DAGs, less those that only repeat the one before."""
    cached = _CHANGES.get(block)
    if cached and cached[0] == block.dags:
        return cached[1]
    graphs: list[Graph] = []
    for dag in block.dags:
        repeats = graphs and dag.nodes is graphs[-1].nodes and dag.root == graphs[-1].root
        if not repeats or dag.stage == SELECTED:
            graphs.append(graph_of(dag))
    _CHANGES[block] = list(block.dags), graphs
    return graphs


def has_glue(trace: Trace) -> bool:
    return any(graph.glues for block in trace.blocks for graph in changed_stages(block))


def first_broken(
    trace: Trace, find: Callable[[Graph, BlockTrace], Iterable[Violation]]
) -> list[Violation]:
    """What `find` reports in each block at the first stage at which it reports anything.

    Later stages only carry the same mistake on under other names. `find` gives the rule, the text
    and the nodes; the stage and the excerpts are filled in here.
    """
    violations: list[Violation] = []
    for index, block in enumerate(trace.blocks):
        for graph in changed_stages(block):
            before = len(violations)
            for violation in find(graph, block):
                violations.append(_located(violation, graph, block, index))
                if len(violations) - before == MAX_PER_STAGE:
                    break
            if len(violations) > before:
                break
    return distinct(violations)


class ShapeRule:
    """A rule that looks only at a node's shape, and so remembers the shapes that keep it."""

    def __init__(self, flaw: Callable[[Shape], str]) -> None:
        self._flaw = flaw
        self._flawless: set[Shape] = set()

    def broken_in(self, graph: Graph) -> list[tuple[Node, str]]:
        """Each live node that has a flaw, and that flaw."""
        if graph.shapes <= self._flawless:
            return []
        if len(self._flawless) > MAX_REMEMBERED:
            self._flawless.clear()
        flaws = {shape: self._flaw(shape) for shape in graph.shapes - self._flawless}
        self._flawless.update(s for s, flaw in flaws.items() if not flaw and len(s[2]) < 64)
        nodes = graph.live.values() if any(flaws.values()) else ()
        return [(node, flaw) for node in nodes if (flaw := flaws.get(graph.shape(node)))]


def distinct(violations: Iterable[Violation]) -> list[Violation]:
    """The first violation of each rule and key."""
    first: dict[tuple[str, str], Violation] = {}
    for violation in violations:
        first.setdefault((violation.rule, violation.key), violation)
    return list(first.values())


def excerpt(nodes: Mapping[str, Node], names: Iterable[str]) -> tuple[str, ...]:
    shown = [name for name in dict.fromkeys(names) if name in nodes]
    return tuple(print_node(nodes[name]) for name in shown[:MAX_EXCERPT])


def label(node: Node) -> str:
    return f"{node.name} ({node.opcode})"


def listing(items: Sequence[str]) -> str:
    """`a, b and c`, cut short if there are many."""
    if len(items) > MAX_EXCERPT:
        items = [*items[: MAX_EXCERPT - 1], f"{len(items) - MAX_EXCERPT + 1} more"]
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def family(node: Node) -> str:
    """A node's opcode as a key may hold it: without widths or an intrinsic's overloaded types."""
    if node.opcode.startswith("llvm."):
        return unselected_key(node.opcode).removeprefix("cannot select ")
    return node.opcode if is_generic(node.opcode) else opcode_family(node.opcode)


def _located(violation: Violation, graph: Graph, block: BlockTrace, index: int) -> Violation:
    violation = replace(
        violation,
        stage=graph.stage,
        block=index,
        excerpt=excerpt(graph.nodes, violation.nodes),
    )
    position = next(at for at, dag in enumerate(block.dags) if graph_of(dag) is graph)
    earlier = block.dags[position - 1]
    # A fragment proves nothing about the invariant at its stage.
    if position == 0 or not earlier.complete:
        return violation
    names = [*violation.nodes, *violation.earlier_nodes]
    known = tuple(name for name in dict.fromkeys(names) if name in earlier.nodes)
    return replace(
        violation,
        earlier_stage=earlier.stage,
        earlier_nodes=known,
        earlier_excerpt=excerpt(earlier.nodes, known),
    )
