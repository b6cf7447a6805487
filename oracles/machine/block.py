"""block: a block's successors are the places that it can go to, and it returns with no call open.

Those places are its branch targets, the next block if it can fall through, landing pads and the
targets of an `asm goto`. An unconditional branch must be declared a barrier.

Sound because later passes trust the list and not the code: liveness flows along it, and a block
that no list names is deleted. A block may be empty, or end with no successor in a call that never
returns. One that may end in an indirect branch can have any successors.
"""

from collections.abc import Iterator

from dagfuzz.model.machine import MachineBlock
from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.instruction_kinds import (
    START,
    Role,
    branch_targets,
    names_jump_table,
    role_of,
    sequence_role,
)
from dagfuzz.oracles.analysis.keys import opcode_family
from dagfuzz.oracles.analysis.machine_locations import (
    Location,
    blocks_of,
    in_code,
    last_of,
    last_sequence_mark,
)
from dagfuzz.oracles.oracle import Oracle, has_whole_function
from dagfuzz.oracles.stages import MAX_IN_CODE, distinct

NAME = "block"

# Control reaches such a block with no branch to it.
_ENTERED_OTHERWISE = ("landing-pad", "ehfunclet-entry", "inlineasm-br", "address-taken")

_FALLS_ELSEWHERE = (
    "MBB exits via conditional branch/fall-through but the CFG successors don't match the actual "
    "successors!"
)
_KEEP_IN_STEP = (
    "Keep the successors in step with the branches. After splitting a block, call "
    "transferSuccessorsAndUpdatePHIs on the new tail, and addSuccessor for each new edge."
)


def _has_edge_or_sequence(trace: Trace) -> bool:
    blocks = blocks_of(trace)
    return any(b.successors or last_sequence_mark(last_of(b), trace.target) for b in blocks)


def _check_blocks(trace: Trace) -> Iterator[Violation]:
    blocks = blocks_of(trace)
    by_name = {block.name: block for block in blocks}
    for block, following in zip(blocks, (*blocks[1:], None), strict=True):
        yield from _check_exits(trace, block, following.name if following else "", by_name)
    yield from _check_returns(trace, by_name)


def _check_exits(
    trace: Trace, block: MachineBlock, following: str, by_name: dict[str, MachineBlock]
) -> Iterator[Violation]:
    facts = trace.target
    last = last_of(block)
    ending = role_of(last.instruction, facts) if block.instructions else Role.PLAIN
    for position in reversed(range(len(block.instructions))):
        place = Location(block, position)
        if role_of(place.instruction, facts) not in (Role.BRANCH, Role.JUMP):
            break
        for target in branch_targets(place.instruction, facts):
            if target not in block.successors:
                message = f"{place.opcode} branches to {target}, which is no successor of"
                says = "MBB exits via jump or conditional branch, but its target isn't a CFG "
                yield _violation(trace, "missing-successor", place, message, says + "successor!")
    if ending is Role.BRANCH and following not in block.successors:
        yield from _check_fall_through(trace, last, following)
    if ending is Role.UNKNOWN or ending is Role.EXIT:
        return
    others = set(block.successors)
    if ending is Role.PLAIN or ending is Role.BRANCH:
        others.discard(following)
    for instruction in reversed(block.instructions):
        if not others:
            break
        if instruction.opcode != "PHI":
            others.difference_update(o.text for o in instruction.operands if o.kind == "block")
        if names_jump_table(instruction):
            return
    for name in sorted(others):
        attributes = " ".join(by_name[name].attributes)
        if not any(word in attributes for word in _ENTERED_OTHERWISE):
            message = f"No branch or fall-through leads to {name}, yet it is a successor of"
            says = "MBB has unexpected successors which are not branch targets, fallthrough, "
            says += "EHPads, or inlineasm_br targets."
            yield _violation(trace, "extra-successor", last, message, says)
            break


def _check_fall_through(trace: Trace, last: Location, following: str) -> Iterator[Violation]:
    """The block ends in a branch that is no known barrier, and its next block is not listed."""
    facts = trace.target
    is_conditional = any(
        operand.kind == "register" and not operand.defines and operand.text != "$noreg"
        for operand in last.instruction.operands
    )
    if is_conditional and (facts.jumps or facts.instructions):
        where = f"to {following}, which is no successor of" if following else "off the end, from"
        says = _FALLS_ELSEWHERE if following else "MBB conditionally falls through out of function!"
        message = f"{last.opcode} can fall through {where}"
        yield _violation(trace, "missing-fall-through", last, message, says)
    elif last.opcode in facts.instructions:
        yield _violation(
            trace,
            "jump-without-barrier",
            last,
            f"{last.opcode} has no condition, but is not declared a barrier. It ends",
            "MBB exits via unconditional branch but doesn't end with a barrier instruction!",
            f"Flag {last.opcode} isBarrier.",
        )


def _check_returns(trace: Trace, by_name: dict[str, MachineBlock]) -> Iterator[Violation]:
    """Follows each sequence that is open at the end of its block until something closes it."""
    facts = trace.target
    marks = {name: last_sequence_mark(last_of(block), facts) for name, block in by_name.items()}
    seen: set[str] = set()
    for start in marks.values():
        if not start or sequence_role(start.opcode, facts) != START:
            continue
        pending = [start.block]
        while pending:
            block = pending.pop()
            last = last_of(block)
            if block.instructions and role_of(last.instruction, facts) is Role.RETURN:
                yield _violation(
                    trace,
                    "open-sequence",
                    last,
                    f"The call sequence that {start.opcode} opens in {start.block.name} is still "
                    f"open at {last.opcode}, which returns from",
                    "A return block ends with a FrameSetup.",
                    "Close the sequence with a callseq_end that the return or tail call is chained "
                    "after. A sibling call needs no sequence at all.",
                    start,
                )
            fresh = [name for name in block.successors if not marks[name] and name not in seen]
            seen.update(fresh)
            pending += (by_name[name] for name in fresh)


def _violation(
    trace: Trace,
    rule: str,
    place: Location,
    message: str,
    says: str,
    fix: str = _KEEP_IN_STEP,
    cause: Location | None = None,
) -> Violation:
    """The message is completed with the name of the block."""
    block = place.block
    notes = [(cause, "is never closed")] if cause else []
    notes.append((place, f"successors: {', '.join(block.successors) or 'none'}"))
    message, says = f"{message} {block.name}.", f"Bad machine code: {says}"
    found = Violation(NAME, rule, message, llvm_says=says, fix=fix, key=opcode_family(place.opcode))
    return in_code(trace, found, *notes)


ORACLE = Oracle(
    NAME,
    "A block's successors are where it can go, and no call sequence is open at a return.",
    "a whole machine function",
    has_whole_function,
    lambda trace: distinct(_check_blocks(trace), MAX_IN_CODE),
    reads_dags=False,
    has_subject=_has_edge_or_sequence,
)
