"""Runs a rule over the stages of each block, and says where it first broke."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from dagfuzz.formats.dag import print_node
from dagfuzz.model.dag import Node
from dagfuzz.model.trace import BlockTrace, Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.context import analysis_of
from dagfuzz.oracles.analysis.graph import Graph, Shape
from dagfuzz.oracles.analysis.instruction_kinds import is_generic
from dagfuzz.oracles.analysis.keys import opcode_family, without_overloads
from dagfuzz.oracles.oracle import Oracle, has_dag

MAX_EXCERPT = 12  # lines; a longer one hides the point
MAX_PER_STAGE = 20  # violations looked at in one DAG, so that a wrecked one costs no more
MAX_IN_CODE = 100  # and in machine code, where explaining one takes a pass over the function
MAX_REMEMBERED = 5_000  # shapes

DagRule = Callable[[Graph, BlockTrace], Iterable[Violation]]


def has_glue(trace: Trace) -> bool:
    return any(graph.glues for graphs in analysis_of(trace).graphs.values() for graph in graphs)


def first_broken(trace: Trace, find: DagRule) -> list[Violation]:
    """What `find` reports in each block at the first stage at which it reports anything.

    Later stages only carry the same mistake on under other names. `find` gives the rule, the text
    and the nodes; the stage and the excerpts are filled in here.
    """
    violations: list[Violation] = []
    for index, (block, graphs) in enumerate(analysis_of(trace).graphs.items()):
        for graph in graphs:
            if first := next(found := iter(find(graph, block)), None):
                shown = (first, *islice(found, MAX_PER_STAGE - 1))
                violations += (_located(each, graph, block, index) for each in shown)
                break
    return distinct(violations)


def dag_oracle(
    name: str, statement: str, find: DagRule, has_subject: Callable[[Trace], bool] = has_dag
) -> Oracle:
    """An oracle that is one rule over each DAG."""
    check = partial(first_broken, find=find)
    return Oracle(name, statement, "a DAG", has_dag, check, has_subject=has_subject)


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


def distinct(violations: Iterable[Violation], limit: int | None = None) -> list[Violation]:
    """The first violation of each rule and key, among the first `limit` or all."""
    first: dict[tuple[str, str], Violation] = {}
    for violation in islice(violations, limit):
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
    return (without_overloads if is_generic(node.opcode) else opcode_family)(node.opcode)


def _located(violation: Violation, graph: Graph, block: BlockTrace, index: int) -> Violation:
    violation = replace(
        violation,
        stage=graph.stage,
        block=index,
        excerpt=excerpt(graph.nodes, violation.nodes),
    )
    position = block.dags.index(graph.dag)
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
