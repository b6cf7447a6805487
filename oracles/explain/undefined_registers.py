"""Why an instruction reads a physical register that holds no value, just after selection.

The verifier has one message for all of these. What tells them apart is the reader, what comes
before it in its block, and what became of its glue.
"""

from dagfuzz.model.machine import MachineInstruction
from dagfuzz.model.trace import Trace
from dagfuzz.oracles.analysis.context import analysis_of
from dagfuzz.oracles.analysis.instruction_kinds import (
    END,
    START,
    branch_targets,
    is_call,
    is_compare,
    sequence_role,
)
from dagfuzz.oracles.analysis.machine_locations import (
    Location,
    blocks_of,
    is_set_on_the_way_in,
    last_of,
    with_record,
)
from dagfuzz.oracles.analysis.transfers import registers_read, registers_written
from dagfuzz.oracles.explain.diagnostics import Advice
from dagfuzz.oracles.explain.dropped_edges import dropped_glue_operands

_TITLE = "a read of an undefined register"
_GET_DAGS = "The DAGs on both sides of selection would tell: an llc with assertions prints them."


def advise_on_undefined_register(trace: Trace, reader: Location, register: str) -> Advice:
    for explain in (_stack_pointer, _jump, _call_result, _glue, _earlier_write, _other_block):
        if advice := explain(trace, reader, register):
            return advice
    return _never_set(trace, reader, register)


def _earlier(reader: Location) -> list[MachineInstruction]:
    """Nearest first."""
    return list(reversed(reader.block.instructions[: reader.position]))


def _is_implicit(reader: Location, register: str) -> bool:
    return any(o.implicit and o.text == register for o in reader.instruction.operands)


def _stack_pointer(trace: Trace, reader: Location, register: str) -> Advice | None:
    code = [each for block in blocks_of(trace) for each in block.instructions] or [
        reader.instruction
    ]
    starts = (each for each in code if sequence_role(each.opcode, trace.target) == START)
    if register != trace.target.stack_pointer and not any(
        register in registers_read(start) for start in starts
    ):
        return None
    return Advice(
        _TITLE,
        f"{register} is the stack pointer, which needs no definition only if it is reserved.",
        fix=f"Reserve {register} in getReservedRegs.",
    )


def _jump(trace: Trace, reader: Location, register: str) -> Advice | None:
    live_outs = trace.machine.live_outs if trace.machine else ()
    if register not in live_outs or not branch_targets(reader.instruction, trace.target):
        return None
    return Advice(
        _TITLE,
        f"{register} is the function's live-out, which up to LLVM 3.2 each return reads, and "
        f"{reader.opcode} is a branch.",
        fix=f"Flag {reader.opcode} isBranch, not isReturn.",
    )


def _call_result(trace: Trace, reader: Location, register: str) -> Advice | None:
    """A call defines the register of each copy that is glued to it, but only if it has a mask."""
    target = trace.target
    others = (
        each
        for each in _earlier(reader)
        if each.opcode != "COPY" and sequence_role(each.opcode, target) != END
    )
    call = next(others, None)
    if reader.opcode != "COPY" or call is None or not is_call(call, target):
        return None
    if is_set_on_the_way_in(reader.block, register):
        return Advice(
            _TITLE,
            f"{register} is live into {reader.block.name}, but {call.opcode} was scheduled before "
            "the copy that takes it, and overwrites it.",
        )
    if not any(operand.kind == "mask" for operand in call.operands):
        return Advice(
            _TITLE,
            f"It copies a result of {call.opcode}, which has no regmask and does not define "
            f"{register}.",
            fix="In LowerCall, add DAG.getRegisterMask(TRI->getCallPreservedMask(MF, CallConv)) "
            "to the call's operands. If it does, the call's SDNode lacks SDNPVariadic.",
        )
    facts = (
        f"It copies a result of {call.opcode}, which defines a register only if the CopyFromReg "
        "is glued to it. So this one is not."
    )
    for block in trace.blocks:
        selected = analysis_of(trace).selected(block)
        for edge in dropped_glue_operands(block, selected) if selected else ():
            if sequence_role(edge.after.opcode, target) == END:
                return Advice(_TITLE, f"{facts} {edge}.", fix=edge.fix())
    return Advice(
        _TITLE,
        facts,
        fix="In LowerCall, pass the call's glue to getCALLSEQ_END, its glue to the first "
        "getCopyFromReg, and the glue of each to the next.",
        likely=("If LowerCall does that: callseq_end's SDNode lacks SDNPOptInGlue.",)
        * (not trace.blocks),
    )


def _glue(trace: Trace, reader: Location, register: str) -> Advice | None:
    """The node that should set an implicit operand is the one that its reader was glued to."""
    if not _is_implicit(reader, register) or is_call(reader.instruction, trace.target):
        return None
    before = next(iter(_earlier(reader)), None)
    sets_nothing = before is not None and register not in registers_written(before)
    for block in trace.blocks:
        selected = analysis_of(trace).selected(block)
        if selected is None or block.name != reader.block.name:
            continue
        for edge in dropped_glue_operands(block, selected):
            if edge.after.opcode == reader.opcode and edge.other:
                facts = f"{edge}, which came from {edge.other.opcode}."
                return Advice(_TITLE, facts, fix=edge.fix())
        nodes = selected.nodes
        glued = {(nodes[by[-1]].opcode, nodes[name].opcode) for name, by in selected.glues.items()}
        if before and sets_nothing and (before.opcode, reader.opcode) in glued:
            return _lacks_def(trace, before.opcode, register, f"is glued to {reader.opcode}")
    if before and _does_nothing(before, trace):
        return _lacks_def(trace, before.opcode, register, "comes just before it, has no result")
    return None


def _does_nothing(instruction: MachineInstruction, trace: Trace) -> bool:
    """It takes values and leaves no trace of them, as a compare with no Defs does."""
    operands = instruction.operands
    declared = trace.target.instructions.get(instruction.opcode)
    if declared and (declared.has_side_effects or declared.may_store):
        return declared.is_compare
    has_effect = instruction.memory or any(
        o.defines or o.kind in ("block", "mask") for o in operands
    )
    if has_effect or not any(operand.kind == "register" for operand in operands):
        return False
    # An instruction with a side effect looks the same, so without records the name has a say.
    return bool(declared) or is_compare(instruction.opcode.upper(), trace.target)


def _lacks_def(trace: Trace, opcode: str, register: str, evidence: str) -> Advice:
    return Advice(
        _TITLE,
        f"{opcode} {evidence}, and does not define {register}.",
        fix=f"Add {register[1:].upper()} to the Defs of {with_record(opcode, trace.target)}.",
    )


def _earlier_write(trace: Trace, reader: Location, register: str) -> Advice | None:
    for instruction in _earlier(reader):
        opcode, own = instruction.opcode, [o for o in instruction.operands if o.text == register]
        if any(operand.defines for operand in own):
            return Advice(
                _TITLE,
                f"The last write of {register}, by {opcode}, is marked dead. So {reader.opcode} "
                "is not glued to it, and does not take it as a value.",
                (
                    _unglued(reader),
                    f"If it wants the {register} of {opcode}: lowering does not glue the two.",
                    f"A custom inserter built {reader.opcode} from a pseudo that does not list "
                    f"{register} in its Uses.",
                ),
                more=_GET_DAGS * (not trace.blocks),
            )
        if any("killed" in operand.flags for operand in own):
            return Advice(
                _TITLE,
                f"{opcode} is marked as the last reader of {register}.",
                fix=f"Clear the kill flag on {opcode} where the later reader is added.",
            )
        masks = (operand.text.split() for operand in instruction.operands if operand.kind == "mask")
        if any(register not in kept for kept in masks):
            return None
    return None


def _unglued(reader: Location) -> str:
    return (
        f"The SDNode that selects to {reader.opcode} lacks SDNPInGlue, so that selection dropped "
        "the glued compare or copy. Add the property."
    )


def _other_block(trace: Trace, reader: Location, register: str) -> Advice | None:
    """Only a block that was split off another can count on that one's registers."""
    name = reader.block.name
    for block in blocks_of(trace):
        is_split = name in block.successors and block.label == reader.block.label != ""
        if is_split and any(register in registers_written(each) for each in block.instructions):
            return Advice(
                _TITLE,
                f"{register} is set in {block.name}, which {name} was split from.",
                fix=f"In the custom inserter, call addLiveIn for {register} on each new block "
                "while the register is still needed.",
            )
    return None


def _never_set(trace: Trace, reader: Location, register: str) -> Advice:
    """With no listing of the function, `reader` is alone in its block, and that proves nothing."""
    is_listed = bool(blocks_of(trace))
    facts = f"Nothing before it in {reader.block.name} leaves a value in {register}." * is_listed
    declared = trace.target.instructions.get(reader.opcode)
    reserve = f"{register} always holds a value. Reserve it in getReservedRegs."
    if reader.opcode == "COPY" or not _is_implicit(reader, register):
        argument = (
            f"{register} is an argument. In LowerFormalArguments, copy from the virtual register "
            "that MF.addLiveIn gives."
        )
        result = (
            f"It is the result of an earlier node, which must be glued to the copy, and have "
            f"{register} in its Defs or be a call with a regmask."
        )
        is_entry, is_copy = reader.block.name == "bb.0", reader.opcode == "COPY"
        return Advice(_TITLE, facts, (argument,) * is_entry + (result,) * is_copy + (reserve,))
    uncopied = (
        f"Lowering lists {register} among the operands of {reader.opcode}'s node, and its "
        "CopyToReg is missing, or on neither the node's chain nor its glue."
    )
    if declared and register not in declared.implicit_uses:
        return Advice(_TITLE, facts, (uncopied,))
    ends_function = is_listed and reader == last_of(reader.block) and not reader.block.successors
    if ends_function or is_call(reader.instruction, trace.target):
        in_uses = f"{register} is in the Uses of {reader.opcode}, and is neither reserved nor set."
        return Advice(_TITLE, facts, (in_uses,) if declared else (uncopied, in_uses))
    lacks_def = f"The instruction that should set {register} does not list it in its Defs."
    may_lack = not is_listed or any(each.opcode != "COPY" for each in _earlier(reader))
    is_tested = register in trace.target.status or branch_targets(reader.instruction, trace.target)
    likely = (_unglued(reader),) + (lacks_def,) * may_lack + (reserve,) * (not is_tested)
    return Advice(_TITLE, facts, likely, more=_GET_DAGS * (not trace.blocks))
