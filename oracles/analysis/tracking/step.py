"""What changed from one stage to the next. Each view is worked out when it is first asked for."""

from collections import Counter
from functools import cached_property

from dagfuzz.model.dag import Node, Operand, Use
from dagfuzz.model.trace import Trace
from dagfuzz.oracles.analysis.graph import DATA, edge_kind
from dagfuzz.oracles.analysis.tracking.model import History, Stage, Tag, tag_of
from dagfuzz.oracles.analysis.tracking.nodes import is_call, is_va_operation
from dagfuzz.oracles.analysis.tracking.sample import ByteOrder, Sample


class Step:
    def __init__(self, trace: Trace, history: History, stage: Stage) -> None:
        self.trace = trace
        self.history = history
        self.effects = history.effects
        self.earlier = history.stages[-1]
        self.stage = stage
        self.tagged: set[str] = set()  # the nodes that were claimed by their memory operands
        self._samples: dict[ByteOrder, Sample] = {}

    @cached_property
    def doubtful(self) -> set[Tag]:
        return {tag_of(memory) for _, memory in self.stage.doubtful if memory}

    @cached_property
    def markers(self) -> tuple[str, ...]:
        """How the opcodes begin that open and close a call sequence."""
        return "callseq_", *self.trace.target.sequence_starts, *self.trace.target.sequence_ends

    @cached_property
    def va_orders(self) -> set[int | None]:
        """The ORDs of accesses to a `va_list`. They have its tag, but are no load or store's."""
        return {n.order for n in self.history.stages[0].chained if is_va_operation(n)} - {None}

    @cached_property
    def chained(self) -> set[str]:
        return {node.name for node in self.stage.chained}

    @cached_property
    def newcomers(self) -> dict[int | None, list[Node]]:
        """The chained nodes that the earlier stage lacked, by ORD."""
        found: dict[int | None, list[Node]] = {}
        old = self.earlier.nodes
        for node in self.stage.chained:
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
            for name, node in self.stage.nodes.items()
            if name not in old and name not in self.chained and node.order is not None
            if node.opcode != "TokenFactor"
        }

    @cached_property
    def strays(self) -> list[Node]:
        """New chained nodes whose origin is not plain. Any of them may stand for any effect.

        A node is plain if it has the ORD of an old chained node, or if it names what it accesses.
        A library call is never folded into another node, so it has the ORD of what it replaces.
        """
        known = {node.order for node in self.earlier.chained} - {None}
        return [
            node
            for order, nodes in self.newcomers.items()
            if order not in known
            for node in nodes
            if not node.opcode.startswith(self.markers)
            and not (node.memory and all(memory.base for memory in node.memory))
            and (order is None or not is_call(node, self.stage.nodes))
        ]

    @property
    def on_chain(self) -> set[str]:
        return self.stage.graph.on_chain if self.stage.graph else set()

    @cached_property
    def has_unclaimed_store(self) -> bool:
        """Whether a new node with no tag may write memory, as merged stores often do."""
        return bool(self.strays or self.stage.doubtful) or any(
            memory.stores and not memory.base.startswith(("stack", "%stack", "%fixed-stack"))
            for nodes in self.newcomers.values()
            for node in nodes
            if node.name not in self.tagged
            for memory in node.memory
        )

    @cached_property
    def effect_at(self) -> dict[str, int]:
        """The effect that each node of the first DAG carries out."""
        first = self.history.stages[0]
        return {site: index for index, pieces in first.pieces.items() for site, _ in pieces}

    def sample(self, byte_order: ByteOrder) -> Sample:
        if byte_order not in self._samples:
            self._samples[byte_order] = Sample(self.history.stages[0], byte_order)
        return self._samples[byte_order]

    @cached_property
    def valued(self) -> set[str]:
        """The nodes of the earlier stage whose values were used."""
        earlier = self.earlier
        used = (each for node in earlier.nodes.values() for each in inputs(node, earlier))
        return {each.node for each in used if type(each) is Use}

    @cached_property
    def old_opcodes(self) -> Counter[str]:
        return Counter(node.opcode for node in self.earlier.chained)

    def old_node(self, index: int) -> Node:
        """The last piece of an effect at the earlier stage."""
        return self.earlier.nodes[self.earlier.pieces[index][-1].site]


def inputs(node: Node, stage: Stage) -> tuple[Operand, ...]:
    """The operands that are neither chain nor glue."""
    return tuple(each for each in node.operands if edge_kind(each, stage.nodes) in (DATA, None))
