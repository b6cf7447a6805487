"""glued-copies: the copies of arguments and results stay with their call or return.

In a DAG, each CopyToReg to a register that a call or return lists is in its glued sequence. In
machine code, no argument is computed between the first such copy and the call, and the call
defines each register that its results are copied from.

Sound because a chain alone lets the scheduler put any node between a copy and its reader, and
that node may need the register, as a libcall does. Glued nodes are emitted in a row, after all that
they use, so a value that is computed inside the row was not glued into it. FastISel and GlobalISel
order their code by hand, so that rule is for SelectionDAG's code alone. A call with a register
mask gets an implicit definition for each CopyFromReg that is glued to it, and for no other.
"""

from collections.abc import Iterator
from itertools import chain

from dagfuzz.model.dag import Node
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.trace import BlockTrace, Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.context import analysis_of
from dagfuzz.oracles.analysis.graph import Graph
from dagfuzz.oracles.analysis.instruction_kinds import fits, is_call
from dagfuzz.oracles.analysis.machine_locations import (
    Location,
    in_code,
    is_set_on_the_way_in,
    lacks_live_ins,
    undefined_for_verifier,
)
from dagfuzz.oracles.analysis.register_edges import copied_register, listed_registers
from dagfuzz.oracles.analysis.transfers import (
    Transfer,
    overlap,
    registers_read,
    registers_written,
)
from dagfuzz.oracles.oracle import SELECTED, Oracle, has_dag, has_whole_function
from dagfuzz.oracles.stages import MAX_IN_CODE, distinct, first_broken, label

NAME = "glued-copies"
_EMITTED_WITH_A_COPY = ("COPY", "IMPLICIT_DEF")
_GLUE_THEM = (
    "Glue the copies in {}: pass the glue of each getCopyToReg to the next, and that of the last "
    "to the node."
)


def check(trace: Trace) -> list[Violation]:
    in_dags = first_broken(trace, lambda graph, block: _in_dag(graph, block, trace.target))
    transfers = analysis_of(trace).transfers.all if has_whole_function(trace) else []
    results = (_unglued_result(trace, each) for each in transfers if each.results)
    arguments = (_interleaved(trace, each) for each in transfers if not in_dags)
    return in_dags + distinct(filter(None, chain(results, arguments)), MAX_IN_CODE)


def has_copies(trace: Trace) -> bool:
    transfers = analysis_of(trace).transfers.all if has_whole_function(trace) else []
    if any((each.results and each.mask) or _can_interleave(trace, each) for each in transfers):
        return True
    graphs = (graphs[-1] for graphs in analysis_of(trace).graphs.values() if graphs)
    return any(any(_readers(graph, trace.target)) for graph in graphs)


def _readers(graph: Graph, facts: TargetFacts) -> Iterator[Node]:
    """The calls and returns that list registers, and whose chain comes from a copy."""
    nodes = graph.nodes
    for name, sources in graph.chains.items():
        if nodes[sources[0]].opcode != "CopyToReg" or (node := nodes[name]).opcode == "CopyToReg":
            continue
        is_transfer = (name == graph.root and graph.complete) or is_call(node, facts, nodes)
        if is_transfer and listed_registers(node) and not fits(facts.unglued, node.opcode):
            yield node


def _in_dag(graph: Graph, block: BlockTrace, facts: TargetFacts) -> Iterator[Violation]:
    for node in () if graph.cyclic else _readers(graph, facts):
        unset, glued = listed_registers(node) - facts.reserved, graph.run_of.get(node.name, ())
        copy = graph.nodes[graph.chains[node.name][0]]
        while copy.opcode == "CopyToReg" and copy.name in graph.chains:
            if copied_register(copy) in unset and copy.name not in glued:
                yield _unglued(graph, block, copy, node, is_call(node, facts, graph.nodes))
                break
            unset.discard(copied_register(copy))
            copy = graph.nodes[graph.chains[copy.name][0]]


def _unglued(graph: Graph, block: BlockTrace, copy: Node, node: Node, calls: bool) -> Violation:
    hook = "LowerCall" if calls else "LowerReturn"
    message = (
        f"{label(copy)} sets {copied_register(copy)} for {label(node)}, but is not glued to it. "
        "The scheduler may put a node that overwrites the register between them."
    )
    fix = _GLUE_THEM.format(hook)
    if graph.stage == SELECTED and len(block.dags) > 1:  # the stage before passed
        before = block.dags[-2].nodes.get(node.name)
        message += " Selection dropped the glue."
        fix = (
            f"Give {before.opcode} SDNPOptInGlue in the .td."
            if before
            else f"In Select, pass the node's glue operand on to {node.opcode}."
        )
    nodes = copy.name, node.name
    return Violation(NAME, "argument-not-glued", message, nodes=nodes, fix=fix, key=hook)


def _can_interleave(trace: Trace, transfer: Transfer) -> bool:
    is_exempt = fits(trace.target.unglued, transfer.place.opcode)
    return trace.only_selection_dag and len(transfer.copies) > 1 and not is_exempt


def _interleaved(trace: Trace, transfer: Transfer) -> Violation | None:
    """Reports an instruction among the copies that computes the value of a later one."""
    block, end = transfer.place
    if not _can_interleave(trace, transfer) or transfer.copies[0].position == end - len(
        transfer.copies
    ):
        return None
    last = {copy.instruction.operands[0].text: copy for copy in transfer.copies}
    reserved = {read.register for read in analysis_of(trace).flow.undefined}  # read at any time
    passed = (name for name in registers_read(transfer.place.instruction) if name not in reserved)
    copies = [last[name] for name in passed if name in last]
    first = min(copies, key=lambda copy: copy.position, default=transfer.place)
    values = {
        name for copy in copies for name in registers_read(copy.instruction) if name[0] == "%"
    }
    for between in (Location(block, at) for at in range(first.position + 1, end)):
        is_computed = between.opcode not in _EMITTED_WITH_A_COPY
        if is_computed and not values.isdisjoint(registers_written(between.instruction)):
            register = first.instruction.operands[0].text
            found = Violation(
                NAME,
                "argument-not-glued",
                f"{between.opcode} was scheduled between the copy to {register} and "
                f"{transfer.place.opcode}, which reads it. So the copy is not glued, and an "
                f"instruction that overwrites {register} could be put there too.",
                fix=_GLUE_THEM.format(transfer.hook),
                key=transfer.hook,
            )
            notes = (first, f"sets {register}"), (between, "comes between"), (transfer.place, "")
            return in_code(trace, found, *notes)
    return None


def _unglued_result(trace: Trace, call: Transfer) -> Violation | None:
    if not call.mask or lacks_live_ins(trace):  # the copy may then be that of a parameter
        return None
    defined = {*call.mask.text.split(), *registers_written(call.place.instruction)}
    for copy in call.results:
        register = copy.instruction.operands[1].text
        if register in defined or not _is_unreserved(trace, register):
            continue
        if is_set_on_the_way_in(call.place.block, register):
            continue
        since = call.place.block.instructions[call.place.position : copy.position]
        if any(
            overlap(register, name, trace.target)
            for each in since
            for name in registers_written(each)
        ):
            continue
        found = Violation(
            NAME,
            "result-not-glued",
            f"{register} is copied after {call.place.opcode}, which does not define it. A call "
            "defines the register of each CopyFromReg that is glued to it, so this one is not.",
            llvm_says="Bad machine code: Using an undefined physical register",
            fix="In LowerCall, pass the glue of the call to getCALLSEQ_END, its glue to the first "
            "getCopyFromReg, and the glue of each to the next. If it does, callseq_end lacks "
            "SDNPOptInGlue or SDNPOutGlue in the .td.",
        )
        return in_code(trace, found, (call.place, f"has no implicit-def {register}"), (copy, ""))
    return None


def _is_unreserved(trace: Trace, register: str) -> bool:
    """The verifier objects to no read of a reserved register, and none holds an argument."""
    if trace.verified:
        return register in undefined_for_verifier(trace)
    copies = (copy for each in analysis_of(trace).transfers.all for copy in each.adjacent_copies)
    return any(copy.instruction.operands[0].text == register for copy in copies)


ORACLE = Oracle(
    NAME,
    "The copies of arguments and results are glued to their call or return.",
    "a DAG or a whole machine function",
    lambda trace: has_dag(trace) or has_whole_function(trace),
    check,
    has_subject=has_copies,
)
