"""The flags of instructions that change control flow.

TableGen infers none of these from a pattern, and checks none against one. Every pass after
selection knows the shape of a block from them alone.
"""

from collections.abc import Iterator, Mapping

from dagfuzz.model.tablegen import CHAIN, InstructionRecord, NodeRecord
from dagfuzz.oracles.records.rule import Mistake, listed, set_flags
from dagfuzz.oracles.records.target import Target

_WITHOUT = {
    "isTerminator": "Spills, copies and the epilogue will be placed after it, and never run.",
    "isBranch": "Branch analysis and relaxation will not see it, nor update its destination.",
    "isBarrier": "Block placement will believe that control can fall through it.",
    "isIndirectBranch": "Branch analysis will take its register for a block.",
    "isReturn": "Its block will get no epilogue, and saved registers will not be restored.",
    "isCall": "Its function will pass for a leaf, and may not save its return address.",
}
_WITH = {
    "isTerminator": "The block will seem to end there, with code after its terminator.",
    "isBranch": "Branch analysis will look for a destination in it, and may delete it.",
    "isBarrier": "Control will seem never to pass it, so the path that falls through is lost.",
    "isIndirectBranch": "Branch analysis will give up on its block.",
    "isReturn": "An epilogue will be placed before it, in the middle of the function.",
    "isCall": "It will be taken for a call.",
}


def _expect(
    selected: Mapping[InstructionRecord, NodeRecord], role: str, needed: str, forbidden: str
) -> Iterator[Mistake]:
    for instruction, node in selected.items():
        if "usesCustomInserter" in instruction.flags:  # it is replaced before any pass reads it
            continue
        extra = [flag for flag in forbidden.split() if flag in instruction.flags]
        missing = [flag for flag in needed.split() if flag not in instruction.flags]
        faults = [f"is flagged {listed(extra)}"] if extra else []
        faults += [f"lacks {listed(missing)}"] if missing else []
        if faults:
            outcome = _WITH[extra[0]] if extra else _WITHOUT[missing[0]]
            edits = [f"Remove {listed(extra)} from {instruction.name}."] if extra else []
            edits += [f"Give {instruction.name} {set_flags(missing)}."] if missing else []
            message = f"is {role} (it selects {node.name}), but {listed(faults)}. {outcome}"
            yield Mistake(instruction, message, " ".join(edits))


def jump_flags(target: Target) -> Iterator[Mistake]:
    """ISD::BR and ISD::BRIND always leave their block, and stay in the function."""
    needed = "isTerminator isBranch isBarrier"
    jumps = target.selected_from(target.generic("ISD::BR"))
    conditional = target.selected_from([*target.generic("ISD::BRCOND"), *target.branches])
    for jump, node in jumps.items():
        flags = "isTerminator isBranch" if jump in conditional else needed
        yield from _expect({jump: node}, "a jump", flags, "isReturn isCall isIndirectBranch")
    indirect = target.selected_from(target.generic("ISD::BRIND"))
    yield from _expect(indirect, "an indirect jump", f"{needed} isIndirectBranch", "isReturn")


def branch_flags(target: Target) -> Iterator[Mistake]:
    """A conditional branch ends its block, and falls through when its condition fails."""
    branches = target.conditional_branches
    role = "a conditional branch"
    for branch, node in branches.items():
        is_certain = node.is_generic or bool(branch.uses)  # or else it could be a jump table
        forbidden = "isBarrier isReturn isCall"
        for mistake in _expect({branch: node}, role, "isTerminator isBranch", forbidden):
            yield mistake._replace(is_likely=not is_certain)
    for branch in target.instructions:
        tested = [register for register in branch.uses if register in target.status_registers]
        has_pattern = branch in target.by_instruction
        if tested and {"isBranch", "isBarrier"} <= branch.flags and not has_pattern:
            fault = f"is a branch that reads {tested[0]}, but is flagged isBarrier"
            fix = f"Remove isBarrier from {branch.name}; or {tested[0]}, if it always jumps."
            yield Mistake(branch, f"{fault}. {_WITH['isBarrier']}", fix, is_likely=True)


def return_flags(target: Target) -> Iterator[Mistake]:
    """Prologue and epilogue insertion finds the exits of a function by isReturn."""
    returns = target.selected_from(target.returns)
    yield from _expect(returns, "a return", "isReturn isTerminator isBarrier", "isCall")


def call_flags(target: Target) -> Iterator[Mistake]:
    """A call comes back: CALLSEQ_END follows it in the same block."""
    calls = target.selected_from(target.calls)
    yield from _expect(calls, "a call", "isCall", "isTerminator isBarrier isReturn isBranch")


def stray_flags(target: Target) -> Iterator[Mistake]:
    """Arithmetic, loads, stores and call frames are followed by more of their block."""
    plain = [
        node
        for node in target.by_node
        if (node.is_generic and CHAIN not in node.properties)
        or node.opcode in ("ISD::LOAD", "ISD::STORE")
    ]
    selected = target.selected_from([*plain, *target.compares]) | target.call_frame_pseudos
    yield from _expect(selected, "no branch", "", "isTerminator isBarrier isReturn isBranch")


def terminator_flags(target: Target) -> Iterator[Mistake]:
    """Whatever branches or returns ends its block, and the verifier wants it to say so."""
    judged = target.selected_from([*target.generic("ISD::BR", "ISD::BRIND"), *target.returns])
    judged |= target.conditional_branches | target.selected_from(target.calls)

    def kind(instruction: InstructionRecord) -> str:
        flags = instruction.flags
        if "isReturn" in flags:
            return "a return"
        return "" if "isBranch" not in flags else "a jump" if "isBarrier" in flags else "a branch"

    # One with no pattern may be only for the assembler, if another of its kind serves codegen.
    served = {kind(i) for i in target.instructions if "isTerminator" in i.flags}
    for instruction in target.instructions:
        if instruction in judged or instruction.flags & {"isTerminator", "usesCustomInserter"}:
            continue
        has_pattern = instruction in target.by_instruction
        if (role := kind(instruction)) and (has_pattern or role not in served):
            message = f"is flagged as {role}, but lacks isTerminator. {_WITHOUT['isTerminator']}"
            fix = f"Give {instruction.name} {set_flags(['isTerminator'])}."
            yield Mistake(instruction, message, fix, is_likely=not has_pattern)


RULES = (jump_flags, branch_flags, return_flags, call_flags, stray_flags, terminator_flags)
