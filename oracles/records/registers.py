"""Implicit registers.

Glue is gone after selection. From then on, only `Defs` and `Uses` tie a compare to its branch, or
a call to the stack pointer and the return address.
"""

from collections.abc import Iterator

from dagfuzz.model.tablegen import IN_GLUE, InstructionRecord
from dagfuzz.oracles.records.rule import Mistake
from dagfuzz.oracles.records.target import SEQUENCE_START, Target


def _is_finished_in_cpp(instruction: InstructionRecord) -> bool:
    return bool(instruction.flags & {"usesCustomInserter", "hasPostISelHook"})


def _flags_register(target: Target) -> str:
    return next(iter(target.status_registers), "the flags register")


def _takes_flags(target: Target, instruction: InstructionRecord) -> bool:
    """As an explicit operand, whose class is not that of the general registers."""
    kinds = filter(None, (target.register_class(operand.operator) for operand in instruction.ins))
    return any(
        target.overlap(target.status_registers, kind.members)
        and target.stack_pointer not in kind.members
        for kind in kinds
    )


def flags_defined(target: Target) -> Iterator[Mistake]:
    """A compare's glue stands for a register. The instruction has to define it."""
    for compare, node in target.selected_from(target.compares).items():
        if not (compare.outs or compare.defs or _is_finished_in_cpp(compare)):
            flags = _flags_register(target)
            is_dead = "hasSideEffects" not in target.flags[compare.name]
            outcome = "will be deleted as dead" if is_dead else "may be moved away"
            message = (
                f"selects {node.name}, whose only result is glue, but defines no register. "
                f"It {outcome}, and its user will read stale flags."
            )
            yield Mistake(compare, message, f"Add {flags} to the Defs of {compare.name}.")


def flags_used(target: Target) -> Iterator[Mistake]:
    """A node that must be glued to a compare reads its flags. The instruction has to use them."""
    if not target.compares:
        return
    others = {*target.calls, *target.returns}
    glued = [n for n in target.own_nodes if IN_GLUE in n.properties and n not in others]
    for reader, node in target.selected_from(glued).items():
        if not (reader.uses or _is_finished_in_cpp(reader) or _takes_flags(target, reader)):
            message = (
                f"selects {node.name}, which takes glue, but uses no register. "
                "The compare before it will be deleted as dead, or moved away."
            )
            fix = f"Add {_flags_register(target)} to the Uses of {reader.name}."
            yield Mistake(reader, message, fix, is_likely=node not in target.branches)


def flags_written(target: Target) -> Iterator[Mistake]:
    """A branch on a register that no instruction writes cannot depend on anything."""
    if any(flags_defined(target)):  # which names the instruction to change
        return
    written = {register for instruction in target.instructions for register in instruction.defs}
    for instruction in target.instructions:
        for operand in instruction.outs:
            if held := target.register_class(operand.operator):
                written.update(held.members)
    for name in target.status_registers:
        if name not in target.allocatable and not target.overlap([name], written):
            message = (
                "is read by conditional branches, but no instruction writes it. "
                "Whatever sets it will be deleted or moved away from the branch."
            )
            fix = f"Add {name} to the Defs of each instruction that changes it."
            yield Mistake(target.records.registers[name], message, fix)


def call_frame_registers(target: Target) -> Iterator[Mistake]:
    """The call-frame pseudos move the stack pointer, and stores of arguments must stay between."""
    pointer = target.stack_pointer
    for pseudo, node in target.call_frame_pseudos.items():
        fix = f"Add {pointer or 'the stack pointer'} to the Defs and Uses of {pseudo.name}."
        is_dead = not pseudo.defs and "hasSideEffects" not in target.flags[pseudo.name]
        if is_dead:
            fault = "does not define the stack pointer"
            outcome = "It will be deleted as dead, and calls will get no room for their arguments."
        elif pointer and not target.overlap([pointer], pseudo.defs):
            fault = f"does not define {pointer}"
            outcome = "Reads of the stack pointer may be moved across it."
        elif pointer and not target.overlap([pointer], pseudo.uses):
            fault = f"does not use {pointer}"
            outcome = "An earlier write to the stack pointer, as for an alloca, will look unused."
        else:
            continue
        message = f"selects {node.name}, but {fault}. {outcome}"
        yield Mistake(pseudo, message, fix, is_likely=not is_dead)


def call_frame_operands(target: Target) -> Iterator[Mistake]:
    """TargetInstrInfo::getFrameTotalSize reads two immediates of the pseudo that opens a frame."""
    for pseudo, node in target.call_frame_pseudos.items():
        if node.opcode == SEQUENCE_START and len(pseudo.ins) < 2:
            message = (
                "opens a call frame, but takes fewer than two sizes. "
                "The verifier and frame lowering will read past its operands."
            )
            yield Mistake(pseudo, message, f"Give {pseudo.name} and {node.name} two i32 operands.")


def link_register(target: Target) -> Iterator[Mistake]:
    """A call overwrites the return address, which is saved only if something defines it."""
    calls = [c for c in target.selected_from(target.calls) if not _is_finished_in_cpp(c)]
    saved = {register for saves in target.records.callee_saved.values() for register in saves}
    defined = [register for call in calls for register in call.defs]
    read = [register for ret in target.selected_from(target.returns) for register in ret.uses]
    named = target.register_named("LR", "RA")
    candidates = [named, *read, *defined]
    link = next((r for r in candidates if r in saved and r != target.stack_pointer), None)
    lost = "a caller will not save its own return address, and will return to itself."
    for call in calls:
        # Any other register that it defines may be the link register of another mode or ABI.
        others = set(call.defs) - {target.stack_pointer, *target.status_registers}
        if link and not call.outs and not others and link not in call.defs:
            message = (
                f"is a call, but does not define {link}. Unless the regmask clobbers it, {lost}"
            )
            yield Mistake(call, message, f"Add {link} to the Defs of {call.name}.", is_likely=True)
    if named in defined and named in target.allocatable and not target.overlap([named], saved):
        message = (
            f"is defined by calls, but is not callee-saved. Unless the prologue does so, {lost}"
        )
        fix = f"Add {named} to the CalleeSavedRegs that getCalleeSavedRegs returns."
        yield Mistake(target.records.registers[named], message, fix, is_likely=True)


RULES = (
    flags_defined,
    flags_used,
    flags_written,
    call_frame_registers,
    call_frame_operands,
    link_register,
)
