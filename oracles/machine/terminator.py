"""terminator: once a block has a terminator, only terminators follow.

Sound because every later pass takes a block's first terminator for its end: spills, copies for
phis and the epilogue go in front of it, and whatever stands behind it runs on one path only.

A dump does not say what is a terminator. An instruction that the target does not describe is one if
it has no result and names a successor, or is a known return. It is none if it is a copy, moves the
stack for a call, has a result or stores; in a known back end, also if it stands between branches.
"""

from collections.abc import Iterator

from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.machine import MachineBlock
from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.instruction_kinds import (
    START,
    Role,
    branch_targets,
    may_leave_block,
    role_of,
    sequence_role,
)
from dagfuzz.oracles.analysis.keys import opcode_family
from dagfuzz.oracles.analysis.machine_locations import (
    Location,
    blocks_of,
    in_code,
    last_sequence_mark,
    with_record,
)
from dagfuzz.oracles.oracle import Oracle, has_machine_code
from dagfuzz.oracles.stages import MAX_IN_CODE, distinct

NAME = "terminator"
_LLVM_SAYS = "Bad machine code: Non-terminator instruction after the first terminator"


def _check_blocks(trace: Trace) -> Iterator[Violation]:
    facts = trace.target
    addressed = {b.name for b in blocks_of(trace) if "address-taken" in " ".join(b.attributes)}
    for block in blocks_of(trace):
        first = _first_terminator(block, facts, addressed)
        if first is None:
            continue
        for position in range(first + 1, len(block.instructions)):
            if _is_plain(Location(block, position), facts):
                yield _violation(trace, Location(block, first), Location(block, position))
                break


def _has_terminator(trace: Trace) -> bool:
    code = (each for block in blocks_of(trace) for each in reversed(block.instructions))
    return any(may_leave_block(instruction, trace.target) for instruction in code)


def _first_terminator(block: MachineBlock, facts: TargetFacts, addressed: set[str]) -> int | None:
    """The last instruction is not looked at, since nothing follows it."""
    for position, instruction in enumerate(block.instructions[:-1]):
        if not may_leave_block(instruction, facts):
            continue
        role = role_of(instruction, facts)
        if role is Role.PLAIN or role is Role.UNKNOWN:
            continue
        # A call may name the block that it returns to, or a store its address. Neither branches.
        guessed = role is Role.BRANCH and instruction.opcode not in facts.instructions
        if not guessed or (
            branch_targets(instruction, facts)[0] in set(block.successors) - addressed
            and all(operand.kind not in ("mask", "symbol") for operand in instruction.operands)
        ):
            return position
    return None


def _is_plain(place: Location, facts: TargetFacts) -> bool:
    role = role_of(place.instruction, facts)
    if role is Role.UNKNOWN and facts.jumps:
        is_last = place.position == len(place.block.instructions) - 1
        return not is_last and not branch_targets(place.instruction, facts)
    return role is Role.PLAIN


def _violation(trace: Trace, terminator: Location, follower: Location) -> Violation:
    branch, name = terminator.opcode, terminator.block.name
    notes = [(terminator, "ends the block"), (follower, "is no terminator")]
    start = last_sequence_mark(terminator, trace.target)
    if start and sequence_role(start.opcode, trace.target) == START:
        rule = "branch-inside-call"
        notes.insert(0, (start, "opens a call sequence"))
        message = (
            f"{branch} branches in the middle of a call sequence in {name}, and {follower.opcode} "
            "follows it. A DAG is one basic block, so lowering cannot add control flow."
        )
        fix = (
            f"Emit a pseudo instruction in place of {branch}, flagged usesCustomInserter, and "
            "split the block after selection, in EmitInstrWithCustomInserter."
        )
        declared = trace.target.instructions.get(branch)
        if declared and declared.is_call and declared.is_terminator:
            message = f"{branch} is a call and a terminator, but {follower.opcode} follows it."
            record = with_record(branch, trace.target)
            fix = f"Remove isTerminator from {record}: only a tail call ends a block."
    else:
        rule = "after-terminator"
        message = f"{follower.opcode} is no terminator, but follows {branch} in {name}."
        fix = (
            f"Chain {follower.opcode} ahead of {branch}, or insert it at getFirstTerminator(). If "
            f"{branch} is meant to branch in mid-block, use a pseudo and split the block after "
            "selection, in EmitInstrWithCustomInserter."
        )
        if branch_targets(follower.instruction, trace.target):
            fix = f"Flag {with_record(follower.opcode, trace.target)} isTerminator."
    found = Violation(NAME, rule, message, llvm_says=_LLVM_SAYS, fix=fix, key=opcode_family(branch))
    return in_code(trace, found, *notes)


ORACLE = Oracle(
    NAME,
    "Only terminators follow a block's first terminator.",
    "machine code",
    has_machine_code,
    lambda trace: distinct(_check_blocks(trace), MAX_IN_CODE),
    reads_dags=False,
    has_subject=_has_terminator,
)
