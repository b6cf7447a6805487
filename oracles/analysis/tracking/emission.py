"""Follows effects from a schedule into machine code.

Each scheduled node emits one instruction with its opcode and memory operands, unless it is a
pseudo that the target expands. So the n-th node of a sort is the n-th instruction of that sort.
"""

import re
from collections import Counter
from collections.abc import Container, Iterable
from functools import cached_property

from dagfuzz.model.dag import MemoryOperand, Node
from dagfuzz.model.machine import MachineBlock, MachineFunction, MachineInstruction
from dagfuzz.oracles.analysis.tracking.model import (
    ASM,
    CALL,
    Emitted,
    History,
    Mishap,
    Piece,
    Stage,
    Tag,
    tag_of,
)
from dagfuzz.oracles.analysis.tracking.tags import Owners
from dagfuzz.oracles.oracle import MACHINE_CODE

Code = dict[str, Emitted]
_Sort = tuple[str, tuple[MemoryOperand, ...]]
_CALL_OPCODE = re.compile(
    r"(?!ADJ|callseq).*(?:call(?!ee|_results)|tail|tcret)|jal|bl(?:a|r[fb]?)?_|jmpl", re.I
)
_MADE_BY_THE_EMITTER = frozenset({"COPY", "PHI", "IMPLICIT_DEF", "DBG_VALUE"})

# The emitter gives these a memory operand for each stack slot that they record.
_GIVEN_MEMORY_OPERANDS = ("STACKMAP", "PATCHPOINT", "STATEPOINT")


def regions_of(machine: MachineFunction, starts: Iterable[str]) -> dict[str, list[MachineBlock]]:
    """Each block that came from exactly one DAG, with the blocks that expansion split off it."""
    dags = Counter(starts)
    regions: dict[str, list[MachineBlock]] = {}
    region: list[MachineBlock] = []
    for block in machine.blocks:
        if block.name in dags:
            region = []
        if dags[block.name] == 1:
            regions[block.name] = region
        region.append(block)
    return regions


def code_of(blocks: Iterable[MachineBlock], opcodes: Container[str] | None = None) -> Code:
    """The instructions with these opcodes or all, under the names that the oracles give them."""
    placed = enumerate((block.name, each) for block in blocks for each in block.instructions)
    return {
        str(place): Emitted(block, place, instruction)
        for place, (block, instruction) in placed
        if opcodes is None or instruction.opcode in opcodes
    }


def symbols_in(instruction: MachineInstruction) -> list[str]:
    return [each.text.lstrip("&") for each in instruction.operands if each.kind == "symbol"]


def is_call_instruction(instruction: MachineInstruction) -> bool:
    masked = any(operand.kind == "mask" for operand in instruction.operands)
    return masked or bool(_CALL_OPCODE.match(instruction.opcode))


def _sort(node: Node) -> _Sort:
    return node.opcode.upper() if node.opcode.startswith("inlineasm") else node.opcode, node.memory


class Emission:
    """From a block's schedule to its code."""

    def __init__(self, history: History, owners: Owners, blocks: list[MachineBlock]) -> None:
        self.history = history
        self.owners = owners
        self.blocks = blocks
        self.schedule = history.stages[-1]
        self.scheduled: dict[_Sort, list[str]] = {}
        opcodes = {node.opcode for node in self.schedule.chained}
        for node in self.schedule.nodes.values():
            if node.opcode in opcodes:
                self.scheduled.setdefault(_sort(node), []).append(node.name)
        code = code_of(blocks, {opcode for opcode, _ in self.scheduled})
        self.stage = Stage(MACHINE_CODE, code=code)
        self.emitted: dict[_Sort, list[str]] = {}
        for site, (_, _, instruction) in code.items():
            self.emitted.setdefault((instruction.opcode, instruction.memory), []).append(site)
        for opcode, memory in self.scheduled:
            if not memory and opcode in _GIVEN_MEMORY_OPERANDS:
                sites = [site for site, each in code.items() if each.instruction.opcode == opcode]
                self.emitted[opcode, memory] = sites
        self.site_of: dict[str, str] = {}
        for sort, names in self.scheduled.items():
            if len(names) == len(sites := self.emitted.get(sort, [])):
                self.site_of.update(zip(names, sites, strict=True))

    def follow(self) -> None:
        site_of, pieces = self.site_of, self.stage.pieces
        for index, old in self.schedule.pieces.items():
            effect = self.history.effects[index]
            found = [Piece(site_of[site], memory) for site, memory in old if site in site_of]
            if len(found) == len(old):
                is_named = effect.kind == CALL and effect.name
                pieces[index] = self._by_callee(effect.name, found) if is_named else found
            elif index not in self.history.unchained:
                self._follow_changed(index, next(s for s, _ in old if s not in site_of))
        self.history.stages.append(self.stage)

    def _by_callee(self, callee: str, found: list[Piece]) -> list[Piece]:
        """Where the call of that rank names another callee, the only one that names this."""
        instruction = self.stage.code[found[0].site].instruction
        named = symbols_in(instruction)
        if not named or callee in named:
            return found
        sites = self.naming.get((instruction.opcode, callee), [])
        return [Piece(sites[0])] if len(sites) == 1 else found

    @cached_property
    def naming(self) -> dict[tuple[str, str], list[str]]:
        sites: dict[tuple[str, str], list[str]] = {}
        for site, (_, _, instruction) in self.stage.code.items():
            for symbol in symbols_in(instruction):
                sites.setdefault((instruction.opcode, symbol), []).append(site)
        return sites

    def _follow_changed(self, index: int, name: str) -> None:
        """Its sort of node has more instructions or fewer: it is a pseudo, or this is a mistake."""
        history, stage = self.history, self.stage
        stage.code = self.whole_code
        effect, sort = history.effects[index], _sort(self.schedule.nodes[name])
        sites, wanted = self.emitted.get(sort, []), len(self.scheduled[sort])
        # Any other node may be a pseudo that becomes mere copies, or nothing.
        is_real = bool(sort[1]) or effect.kind in (CALL, ASM)
        if is_real and effect.is_exact and len(sites) > wanted and self._is_repeat(sites):
            history.mishaps.append(Mishap("repeated", index, stage, self.schedule, (*sites[:2],)))
        elif is_real and effect.required and len(sites) < wanted and not self.surplus:
            history.mishaps.append(Mishap("lost", index, stage, self.schedule))
        elif effect.kind == CALL and name in self.expanded_calls:
            stage.pieces[index] = [Piece(self.expanded_calls[name])]
        elif effect.memory and (pieces := self.tagged.get(tag_of(effect.memory))):
            stage.pieces[index] = pieces
        else:
            history.untracked[index] = f"is not one {sort[0]} in the machine code"

    def _is_repeat(self, sites: list[str]) -> bool:
        """Whether one of these copies another, in a block that FastISel had no part in."""
        instructions = [self.whole_code[site].instruction for site in sites]
        is_copy = len({tuple(symbols_in(each)) for each in instructions}) < len(sites)
        return is_copy and not self.has_unmatched_node and self.surplus == {instructions[0].opcode}

    @cached_property
    def whole_code(self) -> Code:
        return code_of(self.blocks)

    @cached_property
    def surplus(self) -> set[str]:
        """The opcodes of the instructions that no node accounts for."""
        left = Counter(each.instruction.opcode for each in self.whole_code.values())
        left.subtract(_sort(node)[0] for node in self.schedule.nodes.values())
        return set(+left) - _MADE_BY_THE_EMITTER

    @cached_property
    def has_unmatched_node(self) -> bool:
        """Whether some pseudo with a chain is gone, which may have become any instruction."""
        sorts = {_sort(node) for node in self.schedule.chained}
        return any(len(self.emitted.get(each, ())) < len(self.scheduled[each]) for each in sorts)

    @cached_property
    def tagged(self) -> dict[Tag, list[Piece]]:
        """The instructions with each tag that only one access has."""
        pieces: dict[Tag, list[Piece]] = {}
        for site, (_, _, instruction) in self.stage.code.items():
            for memory in instruction.memory:
                if len(self.owners.get(tag_of(memory), ())) == 1:
                    pieces.setdefault(tag_of(memory), []).append(Piece(site, memory))
        return pieces

    @cached_property
    def expanded_calls(self) -> dict[str, str]:
        """The calls that are left over on both sides, in order, if there are as many."""
        effects, taken = self.history.effects, set(self.site_of.values())
        pieces = self.schedule.pieces.items()
        calls = {each.site for index, old in pieces if effects[index].kind == CALL for each in old}
        names = [name for name in self.schedule.nodes if name in calls and name not in self.site_of]
        sites = [
            site
            for site, each in self.stage.code.items()
            if site not in taken and is_call_instruction(each.instruction)
        ]
        return dict(zip(names, sites, strict=True)) if len(names) == len(sites) else {}
