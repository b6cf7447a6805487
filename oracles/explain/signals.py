"""Where a compiler was when it died without a word, and what is likely there.

A release build has no assertions, so a malformed node or a missing hook ends as a signal, often
far from its cause. The backtrace gives the step. `Experiments` holds what further compiles showed.
"""

import re
from dataclasses import dataclass
from enum import Enum

from dagfuzz.formats.diagnostics.parts import running_pass, stack_frames
from dagfuzz.model.dag import CHAIN, Node
from dagfuzz.model.machine import MachineInstruction
from dagfuzz.model.trace import Diagnostic, Trace
from dagfuzz.oracles.analysis.context import analysis_of
from dagfuzz.oracles.analysis.instruction_kinds import branch_targets, is_call
from dagfuzz.oracles.analysis.machine_locations import blocks_of, with_record
from dagfuzz.oracles.explain.diagnostics import Advice, sentences
from dagfuzz.oracles.explain.passes import hooks_of
from dagfuzz.oracles.stages import label, listing

_ASSERTIONS = "An llc with assertions is likely to stop earlier, and say why."
_LINT = "dagfuzz lint on the target's .td checks each node's properties, and needs no build."


class Step(Enum):
    """The steps of SelectionDAG, in order."""

    BUILDING = "building the DAG"
    COMBINING = "combining"
    LEGALIZING = "legalizing"
    MATCHING = "selecting a node"
    SCHEDULING = "scheduling the selected DAG"
    EMITTING = "turning the scheduled nodes into instructions"


_FRAMES = {
    Step.EMITTING: r"InstrEmitter::|::EmitSchedule",
    Step.SCHEDULING: r"ScheduleDAG(?:SDNodes|RRList|Fast|VLIW|Linearize)::|FindCallSeqStart",
    Step.MATCHING: r"::DoInstructionSelection|::SelectCodeCommon",
    Step.LEGALIZING: r"SelectionDAG::Legalize|DAGTypeLegalizer::|SelectionDAGLegalize::",
    Step.COMBINING: r"SelectionDAG::Combine|DAGCombiner::",
    Step.BUILDING: r"SelectionDAGBuilder::|SelectionDAGISel::LowerArguments",
}


@dataclass(frozen=True)
class Experiments:
    """What compiling the same function in other ways showed."""

    operations: tuple[str, ...] = ()  # the IR without which it does not die
    needs_call: bool = False  # one of them is a call, or seems to become one
    any_call_dies: bool = False  # a function with one plain call has the same backtrace
    nodes: tuple[Node, ...] = ()  # of the last DAG, that the compiles without them lack
    instructions: tuple[MachineInstruction, ...] = ()  # the same, of the last machine code
    last_pass: str = ""  # the last machine pass that finished
    # With another scheduler: the code that selection made, or the step at which it died.
    rescheduled: tuple[MachineInstruction, ...] = ()
    rescheduled_step: Step | None = None


def step_of(death: Diagnostic) -> Step | None:
    for frame in stack_frames(death.text):
        for step, pattern in _FRAMES.items():
            if re.search(pattern, frame):
                return step
    return None


def advise_on_signal(death: Diagnostic, trace: Trace, shown: Experiments | None = None) -> Advice:
    shown = shown or Experiments()
    step = step_of(death)
    # The scheduler's functions are local, so a stripped library does not name them.
    if step is None and (shown.rescheduled or shown.rescheduled_step is Step.EMITTING):
        step = Step.SCHEDULING
    advice = _in_selection(step, death, trace, shown) if step else _in_pass(death, trace, shown)
    needed = listing([f"`{operation}`" for operation in shown.operations])
    each = "any one of " * (len(shown.operations) > 1)
    facts = sentences(
        f"It died while {step.value}" if step else "",
        shown.last_pass and f'The last pass to finish was "{shown.last_pass}"',
        needed and f"It does not die without {each}{needed}",
        "A plain call dies in the same place" * shown.any_call_dies,
        advice.facts,
    )
    lacks_dags = not trace.blocks
    more = "" if advice.fix else advice.more or _ASSERTIONS * lacks_dags
    return advice._replace(facts=facts, more=more)


def _in_selection(step: Step, death: Diagnostic, trace: Trace, shown: Experiments) -> Advice:
    title = f"a crash while {step.value}"
    own = [node for node in shown.nodes if "::" in node.opcode] or shown.nodes
    facts = f"Only with it does the DAG have {listing([label(n) for n in own])}." if own else ""
    lowered = "the node that this is lowered to" if shown.operations else "a target node"
    node = own[0].opcode if len(own) == 1 else lowered
    if step is Step.MATCHING and "MorphNodeTo" in "".join(stack_frames(death.text)[:1]):
        # It reads the last of the new node's result types, and a pattern can leave it none.
        likely = (
            f"The SDNode record of {node} lacks SDNPHasChain, so its pattern makes a machine node "
            "with no result at all. Add the property."
        )
        fits = len(own) != 1 or own[0].types[0] == CHAIN
        return Advice(title, facts, (likely,) * fits, more=_LINT)
    if step is Step.SCHEDULING and shown.rescheduled:
        return _only_in_scheduler(Advice(title, facts), trace, shown.rescheduled)
    if step is Step.SCHEDULING and shown.rescheduled_step is Step.EMITTING:
        facts = sentences(facts, "With -pre-RA-sched=fast it dies in the emitter instead")
    elif step is not Step.EMITTING:
        return Advice(title, facts)
    # Where there is a Selected DAG, the oracles on its shape have looked for these causes.
    if trace.blocks and analysis_of(trace).selected(trace.blocks[-1]):
        return Advice(title, facts)
    return Advice(title, facts, _malformed(step, node, shown), more=_LINT)


def _malformed(step: Step, node: str, shown: Experiments) -> tuple[str, ...]:
    if not shown.needs_call:
        return (
            f"The SDNode record of {node} has other chain or glue properties than lowering gives "
            "the node, so that a chain or glue ends up as a data operand.",
            "C++ selection built a machine node with its operands or results out of order: values "
            "come first, then the chain, then the glue.",
        )
    if step is Step.SCHEDULING:
        return (
            "The SDNode record of the call lacks SDNPHasChain, so that the chain from the end of "
            "the call sequence does not lead to its start. Add the property.",
        )
    return (
        "The SDNode record of the call, or of callseq_start or callseq_end, lacks SDNPOutGlue or "
        "SDNPHasChain, so that the next node takes another result in its place. Add the property.",
    )


def _only_in_scheduler(known: Advice, trace: Trace, code: tuple[MachineInstruction, ...]) -> Advice:
    facts = sentences(known.facts, "With -pre-RA-sched=fast it gets through")
    for each in code:
        if is_call(each, trace.target) and any(o.kind == "block" for o in each.operands):
            return known._replace(
                facts=f"{facts} That shows the call {each.opcode} with a basic block operand. A "
                "block has the type of a chain, so the list scheduler follows it, and never finds "
                "the start of the call sequence.",
                fix=f"Select {with_record(each.opcode, trace.target)} without the BasicBlock "
                "operand, and add that after selection, in a custom inserter.",
            )
    return known._replace(facts=facts)


def _in_pass(death: Diagnostic, trace: Trace, shown: Experiments) -> Advice:
    machine_pass = running_pass(death.text)
    title = machine_pass and f'a crash in "{machine_pass}"'
    opcodes = [each.opcode for each in shown.instructions]
    facts = f"No variant that compiles has {listing(opcodes)}." if opcodes else ""
    if "Live Interval" in machine_pass and (advice := _return_with_successors(trace)):
        return advice._replace(title=title, facts=sentences(facts, advice.facts))
    hooks = hooks_of(machine_pass)
    likely = (
        f"The target's {hooks} is missing, or lacks this case: a release build runs on past "
        "llvm_unreachable."
    )
    return Advice(title, facts, (likely,) * bool(hooks))


def _return_with_successors(trace: Trace) -> Advice | None:
    """There LiveIntervals calls getNoPreservedMask, which only targets with funclets have."""
    target = trace.target
    endings = (block.instructions[-1] for block in blocks_of(trace) if block.instructions)
    jumps = sorted({each.opcode for each in endings if branch_targets(each, target)})
    why = "That pass takes a return with successors for the end of a funclet."
    for opcode in jumps:
        if (declared := target.instructions.get(opcode)) and declared.is_return:
            return Advice(
                facts=f"{opcode} branches to a block, and is flagged isReturn. {why}",
                fix=f"Flag {with_record(opcode, target)} isBranch, not isReturn.",
            )
    if not jumps or target.instructions or target.returns:  # its returns are known
        return None
    likely = f"{' or '.join(jumps)} is flagged isReturn. {why} Flag it isBranch instead."
    return Advice(likely=(likely,), more="With --td, the target's records would tell.")
