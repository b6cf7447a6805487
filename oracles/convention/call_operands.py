"""call-operands: what is set up for a call or a return reaches it.

A value that is copied into a physical register is read by the call or return that follows, and is
not overwritten first. The stores of a call's stack arguments do not overlap, and span no more
than its sequence makes room for.

Sound because a register that no instruction reads is dead: its copy is deleted, and the allocator
may put anything there. Reserved registers are exempt, so where those are unknown, a register has
to be shown to be an ordinary one. Only the span of the stores is held to the frame's size, since a
convention may start its arguments at any distance from the stack pointer. `call-agreement` judges
that distance, and whether each value is set up at all.
"""

import re
from collections.abc import Iterator
from itertools import chain

from dagfuzz.model.trace import Trace
from dagfuzz.model.types import VOID
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.context import analysis_of
from dagfuzz.oracles.analysis.machine_locations import Location, in_code
from dagfuzz.oracles.analysis.register_edges import listed_registers
from dagfuzz.oracles.analysis.register_flow import Write
from dagfuzz.oracles.analysis.transfers import (
    StackStore,
    Transfer,
    overlapping,
)
from dagfuzz.oracles.oracle import SELECTED, Oracle, has_dag, has_whole_function
from dagfuzz.oracles.stages import MAX_IN_CODE, distinct

NAME = "call-operands"
_NUMBER = re.compile(r"\d+")
_SET_A_REGISTER = ("write_register", "stackrestore", "eh.")  # intrinsics that pass no value by it


def check(trace: Trace) -> list[Violation]:
    transfers = analysis_of(trace).transfers.all
    slots = (_bad_slots(trace, each) for each in transfers if each.stores)
    return distinct(filter(None, chain(_unread_copies(trace, transfers), slots)), MAX_IN_CODE)


def passes_a_value(trace: Trace) -> bool:
    return any(each.copies or each.stores for each in analysis_of(trace).transfers.all)


def _unread_copies(trace: Trace, transfers: list[Transfer]) -> Iterator[Violation]:
    writes = analysis_of(trace).flow.writes
    unread = {w.place: w for w in writes if not w.readers and w.place.opcode == "COPY"}
    for transfer in transfers if unread else ():
        for write in filter(None, map(unread.get, transfer.adjacent_copies)):
            if not _passes_a_value(trace, transfer, write.register):
                continue
            if write.lost_to and write.lost_to.place in transfer.copies:
                yield _overwritten(trace, transfer, write, write.lost_to.place)
            elif not _may_read_an_alias(trace, transfer, write.register):
                yield _unread(trace, transfer, write)


def _passes_a_value(trace: Trace, transfer: Transfer, register: str) -> bool:
    """Whether the register can have been set for no other reason."""
    assert trace.machine
    if trace.program:
        program = trace.program
        sets_register = any(op.intrinsic.startswith(_SET_A_REGISTER) for op in program.ops())
        return not sets_register and (transfer.is_call or program.return_type != VOID)
    flow = analysis_of(trace).flow
    is_tracked = all(read.register != register for read in flow.undefined)
    is_passed = any(write.register == register and write.readers for write in flow.writes)
    return is_tracked and is_passed and register not in trace.machine.live_outs


def _may_read_an_alias(trace: Trace, transfer: Transfer, register: str) -> bool:
    """Where aliases are unknown, an undefined register with a like name may be one: w0 and x0."""
    if trace.target.knows_aliases:
        return False
    analysis = analysis_of(trace)
    reads = analysis.flow.reads.get(transfer.place, ())
    undefined = {
        read.register for read in reads if not read.sees
    } - analysis.transfers.stack_pointers
    numbers = set(_NUMBER.findall(register)) or {""}
    return any(not numbers.isdisjoint(_NUMBER.findall(name) or [""]) for name in undefined)


def _unread(trace: Trace, transfer: Transfer, write: Write) -> Violation:
    register, opcode = write.register, transfer.place.opcode
    what, other = ("an argument", "callee") if transfer.is_call else ("the result", "caller")
    message = (
        f"{register} is set to {what} for {opcode}, but is not among its operands. So the copy is "
        f"deleted as dead, and the {other} gets whatever {register} holds."
    )
    fix = (
        f"In {transfer.hook}, give the node a DAG.getRegister operand for each register copied to."
    )
    if node := _lost_in_selection(trace, register):
        fix = f"Give {node} SDNPVariadic in the .td: selection drops its other operands."
    elif not has_dag(trace):
        fix += " If it has those, it needs SDNPVariadic in the .td to keep them."
    rule = "unread-argument" if transfer.is_call else "unread-result"
    notes = (write.place, f"sets {register}"), (transfer.place, "does not read it")
    return in_code(trace, Violation(NAME, rule, message, fix=fix), *notes)


def _lost_in_selection(trace: Trace, register: str) -> str:
    """The opcode of a target's node that had this register as an operand until it was selected."""
    for block in trace.blocks:
        if len(block.dags) > 1 and block.dags[-1].stage == SELECTED:
            before, after = block.dags[-2].nodes, block.dags[-1].nodes
            for name, node in before.items():
                had = "::" in node.opcode and register in listed_registers(node)
                if had and name in after and register not in listed_registers(after[name]):
                    return node.opcode
    return ""


def _overwritten(trace: Trace, transfer: Transfer, write: Write, later: Location) -> Violation:
    fix = (
        f"In {transfer.hook}, copy each value to the register of its own CCValAssign. A "
        "hand-written convention must take each register with AllocateReg."
    )
    if write.place.instruction.operands == later.instruction.operands:
        fix = (
            "Both copies are the same, so one node was emitted twice, as when its glue has two "
            f"users. In {transfer.hook}, set Glue = Chain.getValue(1) after every glued node."
        )
    found = Violation(
        NAME,
        "register-set-twice",
        f"{write.register} is set twice for {transfer.place.opcode}, so the first value is lost.",
        fix=fix,
        key=transfer.hook,
    )
    notes = (write.place, "is lost"), (later, "overwrites it"), (transfer.place, "")
    return in_code(trace, found, *notes)


def _bad_slots(trace: Trace, call: Transfer) -> Violation | None:
    if (pair := overlapping(call.stores)) and not _may_be_block_copy(trace, *pair):
        return _overlap(trace, call, *sorted(pair, key=lambda store: store.place.position))
    lowest = min(store.offset for store in call.stores)
    highest = max(call.stores, key=lambda store: store.end)
    # A far offset that nothing confirms may be in an area that every frame has.
    is_known = lowest == 0 or all(store.is_in_bytes for store in call.stores)
    span, size = highest.end - lowest, call.frame_size
    if not is_known or not call.start or size is None or span <= size:
        return None
    found = Violation(
        NAME,
        "frame-too-small",
        f"The stack arguments of {call.place.opcode} span {span} bytes, but {call.start.opcode} "
        f"makes room for {size}. The rest land on the caller's own frame.",
        fix="In LowerCall, give getCALLSEQ_START and getCALLSEQ_END the getStackSize of the "
        "CCState once all arguments are analyzed, and store each at its getLocMemOffset.",
    )
    notes = (call.start, f"{size} bytes"), (highest.place, f"ends at {highest.end}")
    return in_code(trace, found, *notes, (call.place, ""))


def _may_be_block_copy(trace: Trace, first: StackStore, second: StackStore) -> bool:
    """The last store of an expanded memcpy may go over the one before."""
    if trace.program is None:
        return first.offset != second.offset or first.place.instruction == second.place.instruction
    return any(words.byval for op in trace.program.ops() for _, words in op.arguments)


def _overlap(trace: Trace, call: Transfer, first: StackStore, second: StackStore) -> Violation:
    found = Violation(
        NAME,
        "slots-overlap",
        f"Two stack arguments of {call.place.opcode} are stored over each other: {first.size} "
        f"bytes at offset {first.offset}, and {second.size} at offset {second.offset}.",
        fix="In LowerCall, store each argument at the getLocMemOffset of its own CCValAssign. If "
        "it does, the convention's slots (CCAssignToStack, AllocateStack) are too small.",
    )
    notes = (first.place, "is overwritten"), (second.place, ""), (call.place, "")
    return in_code(trace, found, *notes)


ORACLE = Oracle(
    NAME,
    "A call or return reads each register that is set for it, and stack arguments fit their frame.",
    "a whole machine function",
    has_whole_function,
    check,
    reads_dags=False,
    has_subject=passes_a_value,
)
