"""The cause of a machine verifier error, from its instruction, its block and its pass."""

import re

from dagfuzz.formats.diagnostics.parts import VerifierError, read_verifier_error
from dagfuzz.formats.machine.instruction import read_instruction
from dagfuzz.model.machine import MachineBlock, MachineInstruction
from dagfuzz.model.trace import Diagnostic, Trace
from dagfuzz.oracles.analysis.instruction_kinds import branch_targets
from dagfuzz.oracles.analysis.machine_locations import Location, blocks_of, with_record
from dagfuzz.oracles.explain.diagnostics import Advice, advise_on_wording, sentences
from dagfuzz.oracles.explain.passes import hooks_of
from dagfuzz.oracles.explain.undefined_registers import advise_on_undefined_register

_BLOCK = re.compile(r"(?:%bb\.|BB#)(\d+)")
_REGISTER = re.compile(r"[$%]([A-Za-z_]\w*)")
_SLOT_INDEX = re.compile(r"^\d+B\s+")
_DETAIL = re.compile(r"^\s*(Expected .*|\d+ operands .*|\S+ is not a \w+ register.*)", re.M)
_FIRST_TERMINATOR = re.compile(r"First terminator was:\s*(.*)")
# These say what an instruction's record lacks, whichever pass built it.
_OF_THE_RECORD = re.compile(r"Missing may(?:Load|Store) flag|[Oo]perand|Explicit definition")


def advise_on_verifier_error(diagnostic: Diagnostic, trace: Trace) -> Advice:
    error = read_verifier_error(diagnostic.text)
    usual = advise_on_wording(diagnostic)
    usual = usual._replace(facts=sentences(usual.facts, *_DETAIL.findall(diagnostic.text)[:1]))
    instruction = _instruction(error.fields.get("instruction", ""))
    if instruction and error.rule.startswith("Missing may"):
        named = with_record(instruction.opcode, trace.target)
        return usual._replace(fix=usual.fix.replace("on it", f"on {named}"))
    if error.later_pass:
        return _after_pass(error, usual)
    number = _BLOCK.search(error.fields.get("basic block", ""))
    name = f"bb.{number[1]}" if number else "bb.0"
    block = next((block for block in blocks_of(trace) if block.name == name), None)
    if instruction and "undefined physical register" in error.rule:
        operands = (text for field, text in error.fields.items() if field.startswith("operand"))
        if register := _REGISTER.search(next(operands, "")):
            reader = _located(instruction, block, name)
            found = advise_on_undefined_register(trace, reader, f"${register[1].lower()}")
            return found if block else found._replace(more=found.more or usual.more)
    if instruction and "after the first terminator" in error.rule:
        first = _FIRST_TERMINATOR.search(diagnostic.text)
        return _after_terminator(trace, instruction, first and _instruction(first[1])) or usual
    if block and block.instructions and error.rule.startswith("MBB "):
        return _block_exit(trace, error.rule, block) or usual._replace(more="")
    return usual._replace(more="") if block else usual


def _instruction(text: str) -> MachineInstruction | None:
    return read_instruction(_SLOT_INDEX.sub("", text.strip())) if text.strip() else None


def _located(instruction: MachineInstruction, block: MachineBlock | None, name: str) -> Location:
    """The error prints it in another style than the listing, so operands are compared by name."""

    def gist(each: MachineInstruction) -> list[str]:
        return [each.opcode, *(o.text for o in each.operands if o.kind in ("register", "block"))]

    for position, each in enumerate(block.instructions if block else ()):
        if block and gist(each) == gist(instruction):
            return Location(block, position)
    return Location(MachineBlock(name, (instruction,)), 0)


def _after_pass(error: VerifierError, usual: Advice) -> Advice:
    """The verifier runs after each pass, so what selection made was still valid."""
    if usual.fix and _OF_THE_RECORD.search(error.rule):
        return usual
    hooks = hooks_of(error.later_pass)
    likely: tuple[str, ...] = (f"That pass broke it, through the target's {hooks}.",) * bool(hooks)
    if "undefined physical register" in error.rule and "Prolog" in error.later_pass:
        likely = (
            "The register is saved in the prologue, and is not a live-in of the block. Call "
            "addLiveIn in spillCalleeSavedRegisters.",
            "It is the stack or frame pointer, and getReservedRegs leaves it out.",
        )
    elif "NoVRegs" in error.rule:
        likely = usual.likely
    elif "dead" in error.later_pass.lower():
        likely = (
            "That pass deleted an instruction whose record shows no effect: it lacks "
            "hasSideEffects, mayStore, or a register in its Defs.",
        )
    more = "-print-before-all shows what that pass was given."
    return Advice(usual.title, usual.facts, likely, more=more)


def _after_terminator(
    trace: Trace, follower: MachineInstruction, first: MachineInstruction | None
) -> Advice | None:
    target, title = trace.target, "code after a terminator"
    if branch_targets(follower, target) and not any(o.defines for o in follower.operands):
        return _lacks_terminator(trace, follower, "names a block, and the verifier says that it")
    if first and any(operand.kind == "mask" for operand in first.operands):
        return Advice(
            title,
            f"It follows the call {first.opcode}, which is flagged isTerminator.",
            fix=f"Drop isTerminator from {with_record(first.opcode, target)}, unless it is a tail "
            "call. For one of those, emit nothing after it: no callseq_end, and no return.",
        )
    if first and branch_targets(first, target):
        return Advice(
            title,
            f"It follows the branch {first.opcode}.",
            (
                f"Lowering built {first.opcode} in the middle of a block. Use a pseudo with "
                "usesCustomInserter, and split the block after selection.",
                f"{follower.opcode} is not chained ahead of the branch, or a custom inserter "
                "left it behind one.",
            ),
        )
    return None


def _lacks_terminator(trace: Trace, branch: MachineInstruction, evidence: str) -> Advice:
    return Advice(
        "a branch that is no terminator",
        f"{branch.opcode} {evidence} is no terminator.",
        fix=f"Flag {with_record(branch.opcode, trace.target)} isTerminator.",
    )


def _block_exit(trace: Trace, rule: str, block: MachineBlock) -> Advice | None:
    """The verifier holds analyzeBranch's answer against the flags of the last instruction."""
    last = block.instructions[-1]
    opcode, named = last.opcode, with_record(last.opcode, trace.target)
    targets = branch_targets(last, trace.target)
    is_conditional = any(
        o.kind == "register" and not o.defines and o.text != "$noreg" for o in last.operands
    )
    if not targets:
        return None
    if "isn't a terminator" in rule or _is_no_terminator(trace, opcode):
        return _lacks_terminator(trace, last, f"ends {block.name} with a branch, but")
    if "doesn't end with a barrier" in rule:
        if is_conditional:
            return None
        facts = f"{opcode} ends {block.name}, and analyzeBranch says that it always jumps."
        return Advice("a jump that is no barrier", facts, fix=f"Flag {named} isBarrier.")
    if "conditional branch/fall-through but ends with a" in rule:
        facts = f"analyzeBranch says that {opcode} may fall through, but it is flagged isBarrier."
        if is_conditional:
            fix = f"Drop isBarrier from {named}."
        else:
            fix = f"Have analyzeBranch return no condition for {opcode}, if it always jumps."
        return Advice("a conditional branch that is a barrier", facts, fix=fix)
    is_overlooked = "unconditional fall-through but ends with a" in rule
    if is_overlooked or ("unexpected successors" in rule and _all_are_reached(trace, block)):
        teach = f"analyzeBranch does not know {opcode}. Have it handle the opcode, or return true."
        facts = f"analyzeBranch overlooks {opcode}, which ends {block.name} and names {targets[0]}."
        if opcode in trace.target.instructions:
            return Advice("a branch that analyzeBranch overlooks", facts, fix=teach)
        lacks = f"{opcode} lacks isTerminator, so analyzeBranch stops short of it. Add the flag."
        more = "With --td, the target's records would tell."
        return Advice("a branch that analyzeBranch overlooks", facts, (lacks, teach), more=more)
    return None


def _is_no_terminator(trace: Trace, opcode: str) -> bool:
    if declared := trace.target.instructions.get(opcode):
        return not declared.is_terminator
    errors = (
        read_verifier_error(each.text) for each in trace.diagnostics if each.kind == "verifier"
    )
    late = (e.fields.get("instruction", "") for e in errors if "first terminator" in e.rule)
    return any(each and each.opcode == opcode for each in map(_instruction, late))


def _all_are_reached(trace: Trace, block: MachineBlock) -> bool:
    """Whether the successors are right for the branches, whatever analyzeBranch says."""
    named = {name for each in block.instructions for name in branch_targets(each, trace.target)}
    return named.issuperset(block.successors)
