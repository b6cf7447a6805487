"""What the machine-code oracles can tell of an instruction, and how they speak of one."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from dagfuzz.formats.machine.instruction import print_instruction
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.machine import MachineBlock, MachineFunction, MachineInstruction
from dagfuzz.model.trace import BlockTrace, Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.oracle import has_machine_code
from dagfuzz.oracles.stages import distinct

# These name a block without ending their own.
_NOT_BRANCHES = ("PHI", "G_PHI", "INLINEASM", "EH_SjLj_Setup", "CLEANUPRET")
_NEVER_TERMINATORS = frozenset({"COPY", "PHI", "INLINEASM", "EH_LABEL"})
_KIND = attrgetter("kind")
_LISTED_MASK = re.compile(r"<regmask [^>]*>")

# Explaining a violation takes a pass over the function, so only so many are looked at.
_MAX_VIOLATIONS = 100


class Place(NamedTuple):
    block: MachineBlock
    position: int  # -1 for the start of the block, where its live-ins are defined

    @property
    def instruction(self) -> MachineInstruction:
        return self.block.instructions[self.position]

    @property
    def opcode(self) -> str:
        return self.instruction.opcode if self.position >= 0 else ""


class Role(Enum):
    PLAIN = auto()  # surely no terminator
    BRANCH = auto()  # to a block that it names; it may fall through
    JUMP = auto()  # the same, and it never falls through
    RETURN = auto()  # or a tail call
    EXIT = auto()  # any other terminator
    UNKNOWN = auto()


def role_of(instruction: MachineInstruction, facts: TargetFacts) -> Role:
    opcode = instruction.opcode
    if declared := facts.instructions.get(opcode):
        if not declared.is_terminator:
            return Role.PLAIN
        if branch_targets(instruction):
            return Role.JUMP if declared.is_barrier else Role.BRANCH
        return Role.RETURN if declared.is_return else Role.EXIT
    if opcode in _NEVER_TERMINATORS or opcode.startswith(facts.sequence_starts):
        return Role.PLAIN
    if opcode.startswith(facts.sequence_ends):
        return Role.PLAIN
    if fits(facts.returns, opcode):
        return Role.RETURN
    # With a result, an instruction that names a block may only be taking its address.
    has_result = any(each.defines and not each.implicit for each in instruction.operands)
    if branch_targets(instruction) and not fits(facts.not_branches, opcode):
        if has_result:
            return Role.UNKNOWN
        return Role.JUMP if fits(facts.jumps, opcode) else Role.BRANCH
    if names_jump_table(instruction):
        return Role.UNKNOWN
    if fits(facts.terminators, opcode):
        return Role.EXIT
    if has_result or any(m.stores for m in instruction.memory):
        return Role.PLAIN
    return Role.UNKNOWN


def may_leave_block(instruction: MachineInstruction, facts: TargetFacts) -> bool:
    """A quick test that most instructions fail, and no known terminator."""
    if declared := facts.instructions.get(instruction.opcode):
        return declared.is_terminator
    return "block" in map(_KIND, instruction.operands) or fits(facts.returns, instruction.opcode)


@lru_cache(maxsize=1 << 14)
def fits(pattern: str, opcode: str) -> bool:
    return re.fullmatch(pattern, opcode) is not None


def branch_targets(instruction: MachineInstruction) -> list[str]:
    targets = [operand.text for operand in instruction.operands if operand.kind == "block"]
    if instruction.opcode == "CATCHRET":
        return targets[:1]  # the second is the entry of the funclet that the first belongs to
    return [] if targets and instruction.opcode.startswith(_NOT_BRANCHES) else targets


def names_jump_table(instruction: MachineInstruction) -> bool:
    return any(each.text.startswith(("%jump-table", "<jt#")) for each in instruction.operands)


def is_call(instruction: MachineInstruction) -> bool:
    return any(operand.kind == "mask" for operand in instruction.operands)


def has_whole_function(trace: Trace) -> bool:
    return has_machine_code(trace) and trace.machine is not None and trace.machine.complete


def blocks_of(trace: Trace) -> tuple[MachineBlock, ...]:
    return trace.machine.blocks if trace.machine else ()


def block_index(trace: Trace, block: MachineBlock) -> int | None:
    """Where the DAGs of a machine block are in the trace. One made by a split has none."""
    return next((at for at, each in enumerate(trace.blocks) if each.name == block.name), None)


def is_renumbered(machine: MachineFunction, blocks: Sequence[BlockTrace]) -> bool:
    """Whether a pass numbered the blocks afresh, so that their names are not those of the DAGs.

    A block then has another's label, or one is gone and has left no gap in the numbers.
    """
    labels = {block.name: block.label.strip('"') for block in machine.blocks}
    if any(each.label and labels.get(each.name, "") not in (each.label, "") for each in blocks):
        return True
    has_gap = any(name != f"bb.{number}" for number, name in enumerate(labels))
    return not has_gap and any(block.name not in labels for block in blocks)


def register_kind(register: str, facts: TargetFacts) -> str:
    """For a key: which argument register is hit is chance, but the flags are another matter."""
    return register if register in facts.status else "register"


def first_of_each_kind(violations: Iterable[Violation]) -> list[Violation]:
    return distinct(islice(violations, _MAX_VIOLATIONS))


def brief_text(instruction: MachineInstruction) -> str:
    return _LISTED_MASK.sub("<regmask ...>", instruction.text or print_instruction(instruction))


def excerpt(*notes: tuple[Place, str]) -> tuple[str, ...]:
    """The instructions at these places, each with its note, under the names of their blocks."""
    return tuple(_lines(notes))


def _lines(notes: tuple[tuple[Place, str], ...]) -> Iterator[str]:
    last: Place | None = None
    for place, note in notes:
        if last is None or last.block is not place.block:
            yield f"{place.block.name}:"
        elif place.position > last.position + 1:
            yield "  ..."
        if place.position < 0:
            text = f"liveins: {', '.join(place.block.live_ins) or 'none'}"
        else:
            text = brief_text(place.instruction)
        yield f"  {text}" + (f"  ; {note}" if note else "")
        last = place
