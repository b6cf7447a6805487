"""What a target's records imply: which nodes are calls, which registers are flags, and so on.

The rules judge, and this file only describes. A part is known by its use wherever the records
show one, and by its conventional name only where a mistake could have hidden that use.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from dagfuzz.model.tablegen import (
    CHAIN,
    OUT_GLUE,
    VARIADIC,
    InstructionRecord,
    NodeRecord,
    Records,
    RegisterClassRecord,
)
from dagfuzz.oracles.records.matches import Expander, PatternMatch, inferred_flags

SEQUENCE_START, SEQUENCE_END = "ISD::CALLSEQ_START", "ISD::CALLSEQ_END"

CALL_NAME = re.compile(r".+ISD::CALL", re.IGNORECASE)
RETURN_NAME = re.compile(r".+ISD::RET(URN)?(_?GLUE|_?FLAG)?", re.IGNORECASE)


class Target:
    def __init__(self, records: Records) -> None:
        self.records = records
        self.expander = Expander(records)
        self.matches = list(self.expander.matches())
        self.flags = inferred_flags(records, self.matches)
        self.instructions = [i for i in records.instructions.values() if not i.is_generic]
        self.by_node: dict[NodeRecord, list[PatternMatch]] = defaultdict(list)
        self.by_instruction: dict[InstructionRecord, list[PatternMatch]] = defaultdict(list)
        for match in self.matches:
            if match.node:
                self.by_node[match.node].append(match)
            for instruction in match.emitted:
                self.by_instruction[instruction].append(match)

    def selected_from(self, nodes: Iterable[NodeRecord]) -> dict[InstructionRecord, NodeRecord]:
        """The instructions that take the place of these nodes."""
        return {
            match.emitted[0]: node
            for node in nodes
            for match in self.by_node.get(node, ())
            if match.emitted and not match.emitted[0].is_generic
        }

    def generic(self, *opcodes: str) -> list[NodeRecord]:
        return [node for node in self.records.nodes.values() if node.opcode in opcodes]

    def matching(self, *opcodes: str) -> list[PatternMatch]:
        return [match for node in self.generic(*opcodes) for match in self.by_node.get(node, ())]

    @cached_property
    def own_nodes(self) -> list[NodeRecord]:
        """The target's own nodes that are at the root of a pattern."""
        return [node for node in self.by_node if not (node.is_generic or node.is_intrinsic)]

    def _becomes(self, node: NodeRecord, test: Callable[[frozenset[str]], bool]) -> bool:
        return any(test(instruction.flags) for instruction in self.selected_from([node]))

    @cached_property
    def calls(self) -> list[NodeRecord]:
        """The nodes that LowerCall makes. Others that become calls, as for TLS, pass nothing."""
        named = [node for node in self.own_nodes if CALL_NAME.fullmatch(node.opcode)]
        flagged = [
            node
            for node in self.own_nodes
            if self._becomes(node, lambda flags: "isCall" in flags and "isReturn" not in flags)
            and not any("tglobaltlsaddr" in match.operators for match in self.by_node[node])
        ]
        variadic = [node for node in flagged if VARIADIC in node.properties and node.operands]
        shaped = [n for n in self._passing_registers if n.operands and OUT_GLUE in n.properties]
        return list(dict.fromkeys(named + variadic)) or flagged or shaped[:1]

    @cached_property
    def returns(self) -> list[NodeRecord]:
        """The nodes that LowerReturn makes for a plain function."""
        named = [node for node in self.own_nodes if RETURN_NAME.fullmatch(node.opcode)]
        flagged = [
            node
            for node in self.own_nodes
            if self._becomes(node, lambda flags: "isReturn" in flags and "isCall" not in flags)
            and not self._takes_block(node)
        ]
        if any(RETURN_NAME.fullmatch(node.opcode) for node in self.records.nodes.values()):
            return named
        shaped = [node for node in self._passing_registers if not node.operands]
        return [node for node in flagged if VARIADIC in node.properties] or flagged or shaped[:1]

    @cached_property
    def _passing_registers(self) -> list[NodeRecord]:
        """The shape of a call or a return, for when neither its name nor its flags say so."""
        return [n for n in self.own_nodes if {CHAIN, VARIADIC} <= n.properties and n.takes_glue]

    def _takes_block(self, node: NodeRecord) -> bool:
        return any("bb" in match.operators for match in self.by_node[node])

    @cached_property
    def branches(self) -> list[NodeRecord]:
        """The target's nodes that go to a block if a condition holds."""
        return [
            node
            for node in self.own_nodes
            if self._takes_block(node)
            and not node.results
            and VARIADIC not in node.properties
            and (node.operands > 1 or node.takes_glue)
            and not self._becomes(node, lambda flags: "isCall" in flags)
        ]

    @cached_property
    def conditional_branches(self) -> dict[InstructionRecord, NodeRecord]:
        """One that also serves as the jump, with a condition of "always", is left out."""
        selected = self.selected_from([*self.generic("ISD::BRCOND", "ISD::BR_CC"), *self.branches])
        jumps = self.selected_from(self.generic("ISD::BR"))
        return {branch: node for branch, node in selected.items() if branch not in jumps}

    @cached_property
    def compares(self) -> list[NodeRecord]:
        """Nodes whose only result is glue, which stands for the flags that they set."""
        return [
            node
            for node in self.own_nodes
            if OUT_GLUE in node.properties
            and CHAIN not in node.properties
            and not node.results
            and node not in (*self.calls, *self.returns, *self.branches)
        ]

    @cached_property
    def call_frame_pseudos(self) -> dict[InstructionRecord, NodeRecord]:
        return self.selected_from(self.generic(SEQUENCE_START, SEQUENCE_END))

    @cached_property
    def status_registers(self) -> list[str]:
        """What conditional branches read implicitly, and what compares write."""
        read = [register for branch in self.conditional_branches for register in branch.uses]
        written = [r for compare in self.selected_from(self.compares) for r in compare.defs]
        return [r for r in dict.fromkeys(read + written) if r != self.stack_pointer]

    @cached_property
    def stack_pointer(self) -> str | None:
        declared = (r for i in self.call_frame_pseudos for r in i.defs if r in i.uses)
        return next(declared, None) or self.register_named("SP")

    def register_named(self, *names: str) -> str | None:
        return next((name for name in self.records.registers if name.upper() in names), None)

    @cached_property
    def allocatable(self) -> set[str]:
        classes = self.records.register_classes.values()
        return {register for c in classes if c.is_allocatable for register in c.members}

    @cached_property
    def aliases(self) -> dict[str, frozenset[str]]:
        """For each register, those that share bits with it, itself included."""
        units = {name: set(self._units(name)) for name in self.records.registers}
        holders = defaultdict(set)
        for name, held in units.items():
            for unit in held:
                holders[unit].add(name)
        return {
            name: frozenset[str]().union(*(holders[unit] for unit in held))
            for name, held in units.items()
        }

    def _units(self, name: str) -> Iterator[frozenset[str]]:
        """LLVM's register units: one for each smallest part, and one for each declared alias."""
        yield frozenset({name})
        if register := self.records.registers.get(name):
            for part in register.subregisters:
                yield from self._units(part)
        for pair in self._declared_aliases:
            if name in pair:
                yield pair

    @cached_property
    def _declared_aliases(self) -> set[frozenset[str]]:
        registers = self.records.registers.values()
        return {frozenset({r.name, alias}) for r in registers for alias in r.aliases}

    def overlap(self, these: Iterable[str], those: Iterable[str]) -> bool:
        others = set(those)
        return any(not others.isdisjoint(self.aliases.get(name, ())) for name in these)

    def register_class(self, operand: str) -> RegisterClassRecord | None:
        """The class of an operand that is one register."""
        records = self.records
        wrapped = records.operands[operand].parts if operand in records.operands else ()
        return records.register_classes.get(wrapped[0] if len(wrapped) == 1 else operand)
