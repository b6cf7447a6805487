"""The scheduler's view of a selected DAG: `ScheduleDAGSDNodes::BuildSchedGraph`."""

from dataclasses import dataclass, field
from functools import lru_cache

from dagfuzz.model.dag import CHAIN
from dagfuzz.reference.dag import leaves
from dagfuzz.reference.dag.graph import SelectionDAG
from dagfuzz.reference.dag.node import SDNode, SDValue
from dagfuzz.reference.dag.traversal import glued_sequence, sort_topologically
from dagfuzz.reference.stop import assertion
from dagfuzz.reference.toy.registers import ALIASES, CALL_CLOBBERED
from dagfuzz.reference.toy.target import ToyTarget


@dataclass(eq=False, slots=True)
class SUnit:
    """Nodes that are scheduled as one."""

    number: int
    nodes: list[SDNode]
    copy: tuple[str, str] | None = None  # to and from, in a register copy, which has no nodes
    # What must come first, each with the physical register that carries its value, if one does.
    needs: list[tuple["SUnit", str]] = field(default_factory=list)
    users_left: int = 0  # edges from units that are not placed yet
    clobbers: set[str] = field(default_factory=set)
    sequence_start: "SUnit | None" = None  # set if it ends a call sequence
    outer_start: "SUnit | None" = None  # set if that sequence is chained inside another

    def need(self, source: "SUnit", register: str = "") -> None:
        self.needs.append((source, register))
        source.users_left += 1


class UnitBuilder:
    def __init__(self, graph: SelectionDAG, target: ToyTarget) -> None:
        self.graph = graph
        self.target = target
        self.unit_of: dict[SDNode, SUnit] = {}

    def build(self) -> list[SUnit]:
        """The units, operands first. The entry token has none."""
        if any(
            node.glue_user and len(node.glue_out.users) > 1 for node in self.graph.nodes.values()
        ):
            raise assertion("Node already inserted!")
        units: list[SUnit] = []
        for node in sort_topologically(self.graph):
            if node not in self.unit_of and node is not self.graph.entry.node:
                units.append(SUnit(len(units), self.members(node)))
                self.unit_of.update(dict.fromkeys(units[-1].nodes, units[-1]))
        for unit in units:
            for node in unit.nodes:
                self.add_edges(unit, node)
                unit.clobbers.update(self.clobbers(node))
                if node.opcode == "ADJCALLSTACKUP":
                    self.find_sequence_start(node)
        return units

    def members(self, node: SDNode) -> list[SDNode]:
        return glued_sequence(node)

    def add_edges(self, unit: SUnit, node: SDNode) -> None:
        """Chains and values alike only say "before". Nothing here knows about memory."""
        for value in node.inputs:
            source = self.unit_of.get(value.node, unit)
            if source is not unit:
                unit.need(source, "" if value.type == CHAIN else born_in(value, self.target))

    def clobbers(self, node: SDNode) -> frozenset[str]:
        """The physical registers that the node writes, with all their aliases."""
        if node.is_machine:
            traits = self.target.instructions[node.opcode].traits
            return _with_aliases(CALL_CLOBBERED if traits.is_call else traits.implicit_definitions)
        if node.opcode == "CopyToReg":
            register, value = node.register, node.inputs[1]
            if born_in(value, self.target) != register:
                return _with_aliases((register,))
        return frozenset()

    def find_sequence_start(self, end: SDNode) -> None:
        """Climb the chain, counting ends and starts: `FindCallSeqStart`.

        As in LLVM, a node's chain is taken to be its first operand of the chain's type. LLVM tries
        every way through a `TokenFactor`; inside Toy's sequences they all lead to the same place.
        """
        node = end
        ends: list[SUnit] = []
        inner: list[SUnit] = []
        while True:
            if node.opcode == "ADJCALLSTACKUP":
                ends.append(self.unit_of[node])
            elif node.opcode == "ADJCALLSTACKDOWN":
                inner.append(ends.pop())
                if not ends:
                    break
            chain = next((operand for operand in node.operands if operand.type == CHAIN), None)
            if not isinstance(chain, SDValue):
                raise assertion("Must find call sequence start")
            node = chain.node
        inner.pop().sequence_start = self.unit_of[node]
        for nested in inner:
            nested.outer_start = self.unit_of[node]


@lru_cache(maxsize=256)
def _with_aliases(registers: tuple[str, ...]) -> frozenset[str]:
    return frozenset(registers).union(*(ALIASES.get(name, ()) for name in registers))


def born_in(value: SDValue, target: ToyTarget) -> str:
    """The physical register of a result that is an implicit definition, such as the flags."""
    if not value.node.is_machine or value.type not in leaves.BITS:
        return ""
    traits = target.instructions[value.node.opcode].traits
    implicit = value.use.result - traits.results
    return traits.implicit_definitions[implicit] if implicit >= 0 else ""
