"""Pairs a block's schedule with its machine code: which instruction each node became.

LLVM does not say. But each node emits one instruction with its opcode and memory operands, in
order, unless it is a pseudo that the target replaces, perhaps with new blocks. So the n-th node of
a sort is the n-th instruction of that sort, if there are as many of both. A node whose instruction
is in doubt gets none, so that nothing is concluded from it.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from functools import cached_property

from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.machine import MachineBlock, MachineFunction
from dagfuzz.model.trace import BlockTrace, Schedule, Trace
from dagfuzz.oracles.analysis.instruction_kinds import PLUMBING, is_call
from dagfuzz.oracles.analysis.machine_locations import Location, locations_in, symbols_in
from dagfuzz.oracles.analysis.operands import symbol_of
from dagfuzz.oracles.analysis.register_edges import scheduled_nodes

# These become nothing, or a COPY that cannot be told from the others.
_SILENT = {"COPY", "COPY_TO_REGCLASS", "EXTRACT_SUBREG", *PLUMBING}
_RENAMED = {"inlineasm": "INLINEASM", "inlineasm_br": "INLINEASM_BR", "eh_label": "EH_LABEL"}
_MADE_BY_THE_EMITTER = frozenset({"COPY", "PHI", "IMPLICIT_DEF"})

_Positions = dict[str, list[int]]


class Emission:
    """A node is given by its position in `nodes`, and an instruction by its position in `code`."""

    def __init__(self, schedule: Schedule, blocks: list[MachineBlock], facts: TargetFacts) -> None:
        self.schedule = schedule
        self.nodes = scheduled_nodes(schedule)
        self.code = locations_in(blocks)
        self.instructions = [each for block in blocks for each in block.instructions]
        self.emitted: _Positions = {}  # the instructions with each opcode
        for at, instruction in enumerate(self.instructions):
            self.emitted.setdefault(instruction.opcode, []).append(at)
        self.opcodes: dict[int, str] = {}  # what each node should emit
        self.scheduled: _Positions = {}
        for at, (_, opcode, _, _, _, _, _) in enumerate(self.nodes):
            if opcode not in _SILENT:
                if opcode not in self.emitted:
                    opcode = _RENAMED.get(opcode) or re.sub(facts.dropped_on_emission, "", opcode)
                self.opcodes[at] = opcode
                self.scheduled.setdefault(opcode, []).append(at)
        self.paired: dict[int, int] = {}
        # For each other node, the nodes and instructions of its sort.
        self.unpaired: dict[int, tuple[list[int], list[int]]] = {}
        for opcode, nodes in self.scheduled.items():
            self._pair(nodes, self.emitted.get(opcode, []), facts)

    def _pair(self, nodes: list[int], instructions: list[int], facts: TargetFacts) -> None:
        """By memory operands and callee first. Those may change, as a patch point's operands do."""
        if len(nodes) > 1 or len(instructions) != 1:
            calls = is_call(self.nodes[nodes[0]], facts)
            sorts: defaultdict[object, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
            for at in nodes:
                node = self.nodes[at]
                sorts[node.memory, calls and symbol_of(node, {})][0].append(at)
            for at in instructions:
                each = self.instructions[at]
                sorts[each.memory, calls and "".join(symbols_in(each)[:1])][1].append(at)
            uneven = [sort for sort in sorts.values() if len(sort[0]) != len(sort[1])]
            for sort in sorts.values():
                if len(sort[0]) == len(sort[1]):
                    self.paired.update(zip(*sort, strict=True))
            nodes = sorted(at for sort in uneven for at in sort[0])
            instructions = sorted(at for sort in uneven for at in sort[1])
            if len(nodes) != len(instructions):
                self.unpaired.update((at, sort) for sort in uneven for at in sort[0])
                return
        self.paired.update(zip(nodes, instructions, strict=True))

    @cached_property
    def surplus(self) -> set[str]:
        """The opcodes that have more instructions than nodes: an expansion's, or FastISel's."""
        more = (op for op, at in self.emitted.items() if len(at) > len(self.scheduled.get(op, ())))
        return set(more) - _MADE_BY_THE_EMITTER

    @cached_property
    def locations(self) -> dict[int, Location]:
        """Each node's instruction. In a surplus, it is the one nearest to its neighbour's."""
        paired = dict(self.paired)
        if not self.surplus.isdisjoint(self.scheduled):
            self._pair_neighbours(paired, forwards=True)
            self._pair_neighbours(paired, forwards=False)
        return {at: self.code[index] for at, index in paired.items()}

    def _pair_neighbours(self, paired: dict[int, int], forwards: bool) -> None:
        """Past a pseudo nothing is known, since its expansion may hold that opcode too."""
        neighbour: int | None = -1 if forwards else len(self.code)
        for at in self.opcodes if forwards else reversed(self.opcodes):
            if at not in paired and neighbour is not None:
                candidates = self.emitted.get(self.opcodes[at], [])
                after = bisect_right(candidates, neighbour)
                nearest = after if forwards else bisect_left(candidates, neighbour) - 1
                if 0 <= nearest < len(candidates):
                    paired[at] = candidates[nearest]
            neighbour = paired.get(at)


def regions_of(trace: Trace) -> dict[BlockTrace, list[MachineBlock]] | None:
    """The code of each block, with what was split off it. None if the blocks were renumbered."""
    machine = trace.machine
    if not machine or not machine.complete:
        return {}
    if _is_renumbered(machine, trace.blocks):
        return None
    dags = Counter(block.name for block in trace.blocks)
    by_name = {block.name: block for block in machine.blocks}
    # A block with no DAG belongs to the one that leads to it, or else to the one before it.
    owner = {name: name for name in by_name if name in dags}
    reached = list(owner)
    for name in reached:
        fresh = [each for each in by_name[name].successors if each not in owner]
        owner.update(dict.fromkeys(fresh, owner[name]))
        reached += fresh
    regions: dict[str, list[MachineBlock]] = {}
    last = ""
    for block in machine.blocks:
        last = owner.get(block.name, last)
        regions.setdefault(last, []).append(block)
    # FastISel and the stack protector may fill one block from several DAGs.
    return {b: regions[b.name] for b in trace.blocks if b.name in regions and dags[b.name] == 1}


def _is_renumbered(machine: MachineFunction, blocks: list[BlockTrace]) -> bool:
    """Whether a pass numbered the blocks afresh, so that their names are not those of the DAGs.

    A block then has another's label, or one is gone and has left no gap in the numbers.
    """
    labels = {block.name: block.label.strip('"') for block in machine.blocks}
    if any(each.label and labels.get(each.name, "") not in (each.label, "") for each in blocks):
        return True
    has_gap = any(name != f"bb.{number}" for number, name in enumerate(labels))
    return not has_gap and any(block.name not in labels for block in blocks)
