"""What instructions and intrinsics say of their effects, against what they are used for.

After selection there are no chains. An instruction is kept, and kept in order, only for its flags
and its registers.
"""

from collections.abc import Iterator

from dagfuzz.model.tablegen import (
    CHAIN,
    MAY_LOAD,
    MAY_STORE,
    MEM_OPERAND,
    SIDE_EFFECT,
    InstructionRecord,
)
from dagfuzz.oracles.records.rule import Mistake, set_flags
from dagfuzz.oracles.records.target import Target

# MachineInstr::isSafeToMove is false for these, or the instruction is replaced first.
_KEPT = frozenset({
    "hasSideEffects", "mayStore", "mayLoad", "mayRaiseFPException", "isCall", "isTerminator",
    "usesCustomInserter", "hasPostISelHook",
})  # fmt: skip
_DELETED = "It will be deleted as dead after selection."


def _does_nothing(target: Target, instruction: InstructionRecord) -> bool:
    return not (instruction.outs or instruction.defs or target.flags[instruction.name] & _KEPT)


def dead_instruction(target: Target) -> Iterator[Mistake]:
    """An instruction that defines nothing and has no effect is dead wherever it stands."""
    control = {*target.calls, *target.returns, *target.branches, *target.compares}
    nodes = [node for node in target.own_nodes if node not in control]
    for instruction, node in target.selected_from(nodes).items():
        if _does_nothing(target, instruction):
            message = (
                f"has no result and no SDNPSideEffect, so its instruction {instruction.name} "
                f"does nothing that LLVM knows of. {_DELETED}"
            )
            fix = (
                f"Add SDNPSideEffect to {node.name} (SDNPMayStore, if it writes memory), "
                f"or give {instruction.name} {set_flags(['hasSideEffects'])}."
            )
            yield Mistake(node, message, fix)


def memory_flags(target: Target) -> Iterator[Mistake]:
    """With no pattern, nothing is inferred: an instruction with a store's operands must say so."""
    shapes = {
        tuple(operand.operator for operand in store.ins): store
        for store in target.selected_from(target.generic("ISD::STORE"))
        if {target.register_class(o.operator) is None for o in store.ins} == {True, False}
        and not store.is_variadic
    }
    for instruction in target.instructions:
        like = shapes.get(tuple(operand.operator for operand in instruction.ins))
        if not like or instruction in target.by_instruction or instruction.outs or instruction.defs:
            continue
        flags = target.flags[instruction.name]
        if not flags & (_KEPT - {"mayLoad"} | {"isAsmParserOnly"}):
            message = f"has the operands of the store {like.name}, but lacks mayStore. {_DELETED}"
            fix = f"Give {instruction.name} {set_flags(['mayStore'])}."
            yield Mistake(instruction, message, fix, is_likely=True)


def unmarked_effect(target: Target) -> Iterator[Mistake]:
    """A chain orders a node in the DAG only. If it needs one, its instruction needs a flag."""
    control = {*target.calls, *target.returns, *target.branches}
    # A node with several operands, or a strict FP one, more likely computes than reads.
    chained = [
        node
        for node in target.own_nodes
        if CHAIN in node.properties
        and node.operands in (0, 1)
        and not node.properties & {MAY_LOAD, MAY_STORE, MEM_OPERAND, SIDE_EFFECT}
        and node not in control
        and "::STRICT_" not in node.opcode
    ]
    for instruction, node in target.selected_from(chained).items():
        registers = instruction.uses or instruction.defs
        if instruction.outs and not registers and not target.flags[instruction.name] & _KEPT:
            message = (
                f"has a chain, but its instruction {instruction.name} has no effect. "
                "Two will be merged, and one in a loop hoisted out of it."
            )
            fix = f"Add SDNPSideEffect or SDNPMayLoad to {node.name}."
            yield Mistake(node, message, fix, is_likely=True)


def intrinsic_effect(target: Target) -> Iterator[Mistake]:
    """IR keeps a call only for its result or its effect."""
    for node in target.by_node:
        if (
            node.is_intrinsic
            and not node.results
            and not node.properties & {MAY_STORE, SIDE_EFFECT}
        ):
            message = "has no result and writes nothing. Its calls will be deleted as dead."
            yield Mistake(node, message, f"Add IntrHasSideEffects to {node.name}.", is_likely=True)


RULES = (dead_instruction, memory_flags, unmarked_effect, intrinsic_effect)
