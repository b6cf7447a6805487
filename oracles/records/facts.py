"""A target's records, as facts for the oracles that judge its code."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from sys import intern

from dagfuzz.model.facts import InstructionFacts, TargetFacts
from dagfuzz.model.tablegen import SIDE_EFFECT, DagInit, InstructionRecord, Records
from dagfuzz.oracles.records.meanings import meanings_from_records
from dagfuzz.oracles.records.target import SEQUENCE_END, SEQUENCE_START, Target


def facts_from_records(records: Records) -> TargetFacts:
    """Registers are named as machine code prints them. COPY and its like are not described."""
    target = Target(records)
    status = _status_registers(target)
    constant = {name for name, register in records.registers.items() if register.is_constant}
    pointers = filter(None, [target.stack_pointer])
    # One in no allocatable class is reserved, unless it holds flags, whose liveness is tracked.
    tracked = target.allocatable | status | _uncopyable(records)
    reserved = {name for name, aliases in target.aliases.items() if aliases.isdisjoint(tracked)}
    reserved = reserved.union(constant, *(target.aliases[name] for name in pointers))
    # Equal descriptions become one object, which keeps the pickle that each job gets small.
    shared = cache(lambda described: described)
    frames = target.call_frame_pseudos.items()
    usual = TargetFacts()
    return TargetFacts(
        records.target.name,
        sequence_starts=tuple(i.name for i, node in frames if node.opcode == SEQUENCE_START)
        or usual.sequence_starts,
        sequence_ends=tuple(i.name for i, node in frames if node.opcode == SEQUENCE_END)
        or usual.sequence_ends,
        reserved=frozenset(_printed(reserved)),
        may_reserve_more=True,
        constant=frozenset(_printed(constant)),
        stack_pointer=_printed([target.stack_pointer])[0] if target.stack_pointer else "",
        status=frozenset(_printed(status)),
        aliases={
            _printed([name])[0]: frozenset(_printed(aliases - {name}))
            for name, aliases in target.aliases.items()
            if len(aliases) > 1
        },
        instructions={i.name: shared(_instruction(target, i)) for i in target.instructions},
        effectful_nodes=frozenset(
            node.opcode for node in target.own_nodes if SIDE_EFFECT in node.properties
        ),
        nodes=meanings_from_records(target),
    )


def with_records(known: TargetFacts, declared: TargetFacts) -> TargetFacts:
    """What is known of a back end by other means, with what its records declare."""
    names_frames = declared.sequence_starts != TargetFacts().sequence_starts
    frames = declared if names_frames and not known.reserved else known
    return replace(
        known,
        sequence_starts=frames.sequence_starts,
        sequence_ends=frames.sequence_ends,
        reserved=known.reserved | declared.constant if known.reserved else declared.reserved,
        may_reserve_more=known.may_reserve_more or not known.reserved,
        constant=known.constant | declared.constant,
        stack_pointer=known.stack_pointer or declared.stack_pointer,
        status=known.status | declared.status,
        aliases={**known.aliases, **declared.aliases},
        instructions=declared.instructions,
        nodes={**declared.nodes, **known.nodes},
        has_given_nodes=True,
    )


def _printed(registers: Iterable[str]) -> tuple[str, ...]:
    return tuple([intern(f"${name.lower()}") for name in registers])


def _uncopyable(records: Records) -> set[str]:
    classes = records.register_classes.values()
    return {register for kind in classes if not kind.can_be_copied for register in kind.members}


def _status_registers(target: Target) -> set[str]:
    """What branches test, and what compares write that cannot be copied."""
    tested = {register for branch in target.conditional_branches for register in branch.uses}
    written = {r for i in target.instructions if "isCompare" in i.flags for r in i.defs}
    written.update(target.status_registers)
    return (tested | written & _uncopyable(target.records)) - {target.stack_pointer}


def _machine_operands(records: Records, operands: Iterable[DagInit]) -> int:
    """An address is one operand in the record, and several in machine code."""
    kinds = (operand.operator for operand in operands if operand.operator != "variable_ops")
    return sum(len(records.operands[k].parts) or 1 if k in records.operands else 1 for k in kinds)


def _instruction(target: Target, instruction: InstructionRecord) -> InstructionFacts:
    flags = target.flags[instruction.name]
    return InstructionFacts(
        results=_machine_operands(target.records, instruction.outs),
        operands=_machine_operands(target.records, instruction.ins),
        variadic=instruction.is_variadic,
        is_call="isCall" in flags,
        is_branch="isBranch" in flags,
        is_return="isReturn" in flags,
        is_barrier="isBarrier" in flags,
        is_terminator="isTerminator" in flags,
        has_side_effects="hasSideEffects" in flags,
        implicit_uses=_printed(instruction.uses),
        implicit_definitions=_printed(instruction.defs),
        may_load="mayLoad" in flags,
        may_store="mayStore" in flags,
        is_indirect_branch="isIndirectBranch" in flags,
        is_replaced="usesCustomInserter" in flags,
        location=intern(str(instruction.location)),
    )
