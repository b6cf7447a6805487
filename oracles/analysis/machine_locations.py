"""Locations in a machine function, and how the oracles show them."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from dagfuzz.formats.machine.instruction import print_instruction
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.machine import MachineBlock, MachineInstruction
from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.instruction_kinds import sequence_role
from dagfuzz.oracles.oracle import MACHINE_CODE

_LISTED_MASK = re.compile(r"<regmask [^>]*>")
_UNDEFINED = re.compile(
    r"Using an undefined physical register.*\n(?:-.*\n)*?- operand \d+:.*?(\$\w+)"
)


class Location(NamedTuple):
    block: MachineBlock
    position: int  # -1 for the start of the block, where its live-ins are defined

    def __hash__(self) -> int:
        return hash((self.block.name, self.position))

    @property
    def instruction(self) -> MachineInstruction:
        return self.block.instructions[self.position]

    @property
    def opcode(self) -> str:
        return self.instruction.opcode if self.position >= 0 else ""


def locations_in(blocks: Iterable[MachineBlock]) -> list[Location]:
    return [Location(block, at) for block in blocks for at in range(len(block.instructions))]


def last_of(block: MachineBlock) -> Location:
    return Location(block, len(block.instructions) - 1)


def last_sequence_mark(end: Location, facts: TargetFacts) -> Location | None:
    """The last start or end of a call sequence in a block, up to and including `end`."""
    for position in range(end.position, -1, -1):
        if sequence_role(end.block.instructions[position].opcode, facts):
            return Location(end.block, position)
    return None


def symbols_in(instruction: MachineInstruction) -> list[str]:
    return [each.text.lstrip("&") for each in instruction.operands if each.kind == "symbol"]


def blocks_of(trace: Trace) -> tuple[MachineBlock, ...]:
    return trace.machine.blocks if trace.machine else ()


def register_kind(register: str, facts: TargetFacts) -> str:
    """For a key: which argument register is hit is chance, but the flags are another matter."""
    return register if register in facts.status else "register"


def with_record(opcode: str, facts: TargetFacts) -> str:
    """An opcode, and where it is declared if that is known."""
    declared = facts.instructions.get(opcode)
    return f"{opcode} ({declared.location})" if declared and declared.location else opcode


def undefined_for_verifier(trace: Trace) -> set[str]:
    """The registers that LLVM's verifier saw read with no value. None of them is reserved."""
    complaints = (said.text for said in trace.diagnostics if said.kind == "verifier")
    return {register for text in complaints for register in _UNDEFINED.findall(text)}


def lacks_live_ins(trace: Trace) -> bool:
    """Whether a function with parameters declares no register to be live on entry."""
    has_parameters = bool(trace.program and trace.program.parameters)
    return has_parameters and not any(block.live_ins for block in blocks_of(trace)[:1])


def brief_text(instruction: MachineInstruction) -> str:
    return _LISTED_MASK.sub("<regmask ...>", instruction.text or print_instruction(instruction))


def in_code(trace: Trace, violation: Violation, *notes: tuple[Location, str]) -> Violation:
    """Adds the instructions at these locations, each with its note, under their blocks' names."""
    lines: list[str] = []
    last: Location | None = None
    for place, note in notes:
        if last is None or last.block is not place.block:
            lines.append(f"{place.block.name}:")
        elif place.position > last.position + 1:
            lines.append("  ...")
        if place.position < 0:
            text = f"liveins: {', '.join(place.block.live_ins) or 'none'}"
        else:
            text = brief_text(place.instruction)
        lines.append(f"  {text}" + (f"  ; {note}" if note else ""))
        last = place
    names = {place.block.name for place, _ in notes}  # one that was split off has no DAG
    block = next((at for at, each in enumerate(trace.blocks) if each.name in names), None)
    return replace(violation, stage=MACHINE_CODE, block=block, excerpt=tuple(lines))


def is_set_on_the_way_in(block: MachineBlock, register: str) -> bool:
    """By the unwinder for a landing pad, or by an `asm goto` for its target."""
    kinds = ("landing-pad", "inlineasm-br")
    return register in block.live_ins and any(each.startswith(kinds) for each in block.attributes)
