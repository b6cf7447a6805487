"""One stage of a block: where its effects are, and what changed since the stage before."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from dagfuzz.model.dag import CHAIN, GLUE, MemoryOperand, Node, Operand, Use
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.trace import Schedule
from dagfuzz.oracles.analysis.graph import DATA, Graph, edge_kind
from dagfuzz.oracles.analysis.instruction_kinds import (
    PLUMBING,
    VA_OPERATIONS,
    is_call,
    sequence_role,
)
from dagfuzz.oracles.analysis.machine_locations import Location
from dagfuzz.oracles.analysis.register_edges import scheduled_nodes
from dagfuzz.oracles.analysis.tracking.accesses import Tag, tag_of
from dagfuzz.oracles.oracle import SCHEDULE


class Piece(NamedTuple):
    """A node or instruction that carries out an effect, or a part of one."""

    site: str
    memory: MemoryOperand | None = None  # set when it was known by its tag


@dataclass(eq=False)
class Stage:
    """A DAG has a `graph`; any other stage is a sequence. A site names a node, or else a line."""

    name: str
    target: TargetFacts
    previous: "Stage | None" = None
    nodes: Mapping[str, Node] = field(default_factory=dict)  # in order, operands first
    graph: Graph | None = None
    linked: Sequence[str] = ()  # the nodes that take a chain or glue
    chained: Sequence[Node] = ()  # less copies and token factors
    code: Sequence[Location] = ()  # of machine code, where a site is an index into this
    lines: Sequence[str] = ()  # likewise, of the IR
    pieces: dict[int, list[Piece]] = field(default_factory=dict)  # by the effect's index
    tagged: set[str] = field(default_factory=set)  # the nodes claimed by their memory operands
    contested: Sequence[Piece] = ()  # each fits several accesses

    @cached_property
    def earlier(self) -> "Stage":
        return self.previous or Stage("", self.target)

    def old_node(self, index: int) -> Node:
        """The last piece of an effect at the earlier stage."""
        return self.earlier.nodes[self.earlier.pieces[index][-1].site]

    def sites_of(self, *effects: int) -> list[str]:
        return [site for index in effects for site, _ in self.pieces.get(index, ())]

    def inputs(self, node: Node) -> tuple[Operand, ...]:
        """The operands that are neither chain nor glue."""
        return tuple(each for each in node.operands if edge_kind(each, self.nodes) in (DATA, None))

    def is_call(self, node: Node) -> bool:
        return is_call(node, self.target, self.nodes)

    @cached_property
    def contested_tags(self) -> set[Tag]:
        return {tag_of(memory) for _, memory in self.contested if memory}

    @cached_property
    def chained_names(self) -> set[str]:
        return {node.name for node in self.chained}

    @cached_property
    def chained_opcodes(self) -> Counter[str]:
        return Counter(node.opcode for node in self.chained)

    @cached_property
    def va_orders(self) -> set[int | None]:
        """The ORDs of accesses to a `va_list`. They get its tag, but are no load or store's."""
        return {node.order for node in self.chained if node.opcode in VA_OPERATIONS} - {None}

    @cached_property
    def valued(self) -> set[str]:
        """The nodes whose values are used."""
        used = (each for node in self.nodes.values() for each in self.inputs(node))
        return {each.node for each in used if type(each) is Use}

    @cached_property
    def newcomers(self) -> dict[int | None, list[Node]]:
        """The chained nodes that the earlier stage lacked, by ORD."""
        found: dict[int | None, list[Node]] = {}
        old = self.earlier.nodes
        for node in self.chained:
            was = old.get(node.name)
            if was is None or was.order != node.order:
                found.setdefault(node.order, []).append(node)
        return found

    @cached_property
    def unchained_newcomers(self) -> dict[int | None, Node]:
        """For each ORD, the last new node with no chain: the one that gives the result."""
        old = self.earlier.nodes
        return {
            node.order: node
            for name, node in self.nodes.items()
            if name not in old and name not in self.chained_names and node.order is not None
            if node.opcode != "TokenFactor"
        }

    @cached_property
    def strays(self) -> list[Node]:
        """New chained nodes whose origin is not plain. Any of them may stand for any effect.

        A node is plain if it has the ORD of an old chained node, or if it names what it accesses.
        A libcall is never folded into another node, so it has the ORD of what it replaces.
        """
        known = {node.order for node in self.earlier.chained} - {None}
        return [
            node
            for order, nodes in self.newcomers.items()
            if order not in known
            for node in nodes
            if not sequence_role(node.opcode, self.target)
            and not (node.memory and all(memory.base for memory in node.memory))
            and (order is None or not self.is_call(node))
        ]

    @cached_property
    def has_unclaimed_store(self) -> bool:
        """Whether a new node with no tag may write memory, as merged stores often do."""
        return bool(self.strays or self.contested) or any(
            memory.stores and not memory.base.startswith(("stack", "%stack", "%fixed-stack"))
            for nodes in self.newcomers.values()
            for node in nodes
            if node.name not in self.tagged
            for memory in node.memory
        )


def dag_stage(graph: Graph, target: TargetFacts, previous: Stage | None = None) -> Stage:
    live, chains, glues = graph.live, graph.chains, graph.glues
    linked = [name for name in live if name in chains or name in glues]
    chained = [
        live[name] for name in linked if name in chains and live[name].opcode not in PLUMBING
    ]
    return Stage(graph.stage, target, previous, live, graph, linked, chained)


def schedule_stage(schedule: Schedule, previous: Stage) -> Stage:
    nodes = {node.name: node for node in scheduled_nodes(schedule)}
    chained = [
        node
        for node in nodes.values()
        if node.opcode not in PLUMBING
        and (CHAIN in node.types or GLUE in node.types or node.memory)
    ]
    return Stage(SCHEDULE, previous.target, previous, nodes, chained=chained)
