"""physreg-defined: a physical register is read only while it holds a value.

Its value comes from a live definition earlier in the block, of the register or of one that
overlaps it, or else the register is live-in. A definition marked dead, a call's register mask and
a read marked killed each end the value. Reserved registers and reads marked undef are exempt.

Sound because the register allocator trusts these marks: it is free to put anything in a register
that holds no value. Where the back end is unknown, so are its reserved registers, and its records
do not show them either. Then LLVM's verifier decides, since it does know them. Where it did not
run, a read is reported only if the function itself shows that nothing unknown can excuse it. Which
registers are reserved depends on the function too: one that it never sets is, if the verifier saw
the read and let it pass.
"""

import re
from collections.abc import Iterator

from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.machine import MachineFunction
from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.context import analysis_of
from dagfuzz.oracles.analysis.instruction_kinds import branch_targets, is_call, sequence_role
from dagfuzz.oracles.analysis.keys import opcode_family
from dagfuzz.oracles.analysis.machine_locations import (
    Location,
    blocks_of,
    in_code,
    lacks_live_ins,
    last_of,
    register_kind,
    undefined_for_verifier,
)
from dagfuzz.oracles.analysis.register_flow import Read, RegisterFlow, lost_its_marks
from dagfuzz.oracles.explain.undefined_registers import advise_on_undefined_register
from dagfuzz.oracles.oracle import Oracle, has_whole_function
from dagfuzz.oracles.stages import MAX_IN_CODE, distinct

NAME = "physreg-defined"
UNDEFINED = "Bad machine code: Using an undefined physical register"


def check(trace: Trace) -> Iterator[Violation]:
    function = trace.machine
    assert function
    flow = analysis_of(trace).flow
    if not flow.undefined:
        return
    results = _result_registers(function, flow)
    reads = flow.undefined
    if lost_its_marks(function):
        reads = [read for read in reads if _is_branch_reading_result(read, results, flow.facts)]
    elif not trace.target.knows_reserved and trace.verified:
        rejected = undefined_for_verifier(trace)
        reads = [read for read in reads if read.register in rejected]
    elif not trace.target.knows_reserved:
        reads = _without_excuse(function, flow, results)
    if _passed_verifier(trace):
        held = trace.target.status | {write.register for write in flow.writes if not write.dead}
        reads = [read for read in reads if read.register in held]
    if _reads_named_register(trace):
        reads = [read for read in reads if read.sees or read.place.opcode != "COPY"]
    yield from distinct((_violation(trace, read, results) for read in reads), MAX_IN_CODE)


def reads_a_register(trace: Trace) -> bool:
    return bool(analysis_of(trace).flow.reads)


def _result_registers(function: MachineFunction, flow: RegisterFlow) -> set[str]:
    """The live-outs. Since LLVM 3.3 they show only as what the returns read."""
    results = set(function.live_outs)
    for block in function.blocks:
        reads = flow.reads.get(last_of(block), ())
        if reads and not block.successors and not is_call(block.instructions[-1], flow.facts):
            results.update(r.register for r in reads if r.sees and r.sees.place.opcode == "COPY")
    return results


def _is_branch_reading_result(read: Read, results: set[str], facts: TargetFacts) -> bool:
    return read.register in results and bool(branch_targets(read.place.instruction, facts))


def _without_excuse(function: MachineFunction, flow: RegisterFlow, results: set[str]) -> list[Read]:
    """The undefined reads that no unknown fact about the target could make legal."""
    # A register that needs no definition on entry, or that a call sequence moves, is reserved.
    facts = flow.facts
    reserved = {
        read.register
        for read in flow.undefined
        if (read.place.block is function.blocks[0] and not read.sees)
        or sequence_role(read.place.opcode, facts)
    }
    # One that a branch tests is not. Nor is one that carries an argument or a result, although
    # a target may pass some reserved ones on, and read them anywhere.
    defined = [(w, read) for w in flow.writes if not w.dead for read in w.readers]
    flags = {
        read.register
        for write, read in defined
        if write.place.opcode and branch_targets(read.place.instruction, facts)
    }
    passed = results | {
        read.register
        for write, read in defined
        if write.place.opcode == "COPY" and is_call(read.place.instruction, facts)
    }
    # A value that nothing reads by its own name may be read by the name of a part of it.
    unread: dict[str, int] = {}
    for write in flow.writes:
        if not write.dead and not write.readers and write.register not in reserved:
            unread.setdefault(write.place.block.name, write.place.position)
    live_outs = set(function.live_outs)

    def is_proved(read: Read) -> bool:
        register, (block, position), _ = read
        if _is_branch_reading_result(read, live_outs, facts):
            return True
        if register in reserved or unread.get(block.name, position) < position:
            return False
        instruction = read.place.instruction
        if register in flags:
            return _is_implicit(read) or bool(branch_targets(instruction, facts))
        return register in passed and (
            is_call(instruction, facts) or position == len(block.instructions) - 1
        )

    return list(filter(is_proved, flow.undefined))


def _passed_verifier(trace: Trace) -> bool:
    return trace.verified and all(each.kind != "verifier" for each in trace.diagnostics)


def _reads_named_register(trace: Trace) -> bool:
    """`llvm.read_register` copies from a register that an option has reserved."""
    dags = (block.dags[0] for block in trace.blocks if block.dags)
    return any(n.opcode.lower() == "read_register" for dag in dags for n in dag.nodes.values())


def _is_implicit(read: Read) -> bool:
    operands = read.place.instruction.operands
    return any(o.implicit and not o.defines and o.text == read.register for o in operands)


def _is_never_set(trace: Trace, read: Read) -> bool:
    """Whether this is a special register that the whole function takes for granted."""
    if not _is_implicit(read) or is_call(read.place.instruction, trace.target):
        return False
    written = (write.register for write in analysis_of(trace).flow.writes)
    return read.register not in trace.target.status and read.register not in written


def _violation(trace: Trace, read: Read, results: set[str]) -> Violation:
    register, place, write = read
    opcode, block = place.opcode, place.block.name
    key = f"{opcode_family(opcode)} {register_kind(register, trace.target)}"
    likely: tuple[str, ...] = ()
    if write is None:
        rule, cause = "no-definition", Location(place.block, -1)
        why, note = "nothing in the block defines it and it is not live-in", f"no {register}"
        advice = advise_on_undefined_register(trace, place, register)
        why, fix, likely = f"{why}. {advice.facts}".rstrip(". "), advice.fix, advice.likely
    elif write.killed_at and not write.dead:
        rule, cause = "read-after-kill", write.killed_at
        why, note = f"{cause.opcode} is marked as its last reader", f"kills {register}"
        fix = f"Clear the kill flag on {cause.opcode} when adding or moving a later reader."
    else:
        rule, cause = "dead-definition", write.place
        why, note = f"{cause.opcode} left no live value in it", f"leaves {register} dead"
        fix = (
            f"If {opcode} wants the value that {cause.opcode} makes, model it as a result or glue "
            f"the two, so that it is not marked dead. If it wants an earlier value, glue it to "
            f"that definition, so that {cause.opcode} cannot come between them."
        )
    if write is None and _is_never_set(trace, read):
        key = re.sub(r"\d+", "", register)  # its every reader has the same fault
    if opcode == "COPY" and place.block is blocks_of(trace)[0] and lacks_live_ins(trace):
        rule, why = "no-definition", f"{why}. The function has parameters, and no live-ins"
        fix = "In LowerFormalArguments, copy from the virtual register that addLiveIn gives."
        likely = ()
    if _is_branch_reading_result(read, results, trace.target):
        rule, key = "branch-reads-result", opcode_family(opcode)
        why += f". {register} is the function's live-out, which only a return has reason to read"
        declared = trace.target.instructions.get(opcode)
        if declared and declared.is_return:
            why += f", and {opcode} is declared isReturn although it branches to a block"
            likely = ()
        else:
            likely = (f"{opcode} is flagged isReturn: up to LLVM 3.2 each return reads live-outs.",)
        fix = f"Flag {opcode} isBranch (with isTerminator, and isBarrier if it always jumps), "
        fix += "not isReturn."
    message = f"{opcode} in {block} reads {register}, but {why}."
    found = Violation(NAME, rule, message, llvm_says=UNDEFINED, fix=fix, likely=likely, key=key)
    return in_code(trace, found, (cause, note), (place, f"reads {register}"))


ORACLE = Oracle(
    NAME,
    "A physical register is read only where it has a live definition or is live-in.",
    "a whole machine function",
    has_whole_function,
    check,
    reads_dags=False,
    has_subject=reads_a_register,
)
