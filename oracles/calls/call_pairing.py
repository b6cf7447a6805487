"""call-pairing: each call sequence's end finds its own start, and both move the stack equally.

Sound because the scheduler climbs the chain from every end to its start, and frame lowering takes
the two as a pair. That climb follows a node's first `ch` operand, so nothing else of that type may
come before the chain; and a DAG is one block, so no branch may lie on the way. Calls without a
sequence, such as sibling calls, have nothing to pair. A start may hold part of its amount in a
second operand, for bytes that are already on the stack.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import networkx as nx

from dagfuzz.model.dag import CHAIN, Node, Use
from dagfuzz.model.machine import MachineFunction
from dagfuzz.model.trace import Schedule, Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.context import analysis_of
from dagfuzz.oracles.analysis.graph import OTHER, Graph
from dagfuzz.oracles.analysis.instruction_kinds import is_call, is_generic
from dagfuzz.oracles.analysis.sequences import Mark, Pairing, amounts_of, text_of
from dagfuzz.oracles.oracle import MACHINE_CODE, SCHEDULE, Oracle, has_code_or_dag
from dagfuzz.oracles.stages import MAX_PER_STAGE, distinct, first_broken, label

_NO_START = "Must find call sequence start"
_THREAD_CHAIN = (
    "Thread one chain from getCALLSEQ_START through the argument stores, the copies and the call "
    "to getCALLSEQ_END, and go on from the end's chain."
)


def _check(trace: Trace) -> list[Violation]:
    violations = first_broken(trace, lambda graph, _: _in_dag(graph, trace))
    if not violations:
        for index, block in enumerate(trace.blocks):
            if block.schedule:
                found = _in_order(block.schedule, trace)
                violations += (replace(each, stage=SCHEDULE, block=index) for each in found)
    if not violations and trace.machine:
        violations += (replace(v, stage=MACHINE_CODE) for v in _in_order(trace.machine, trace))
    return distinct(violations)


def _in_dag(graph: Graph, trace: Trace) -> Iterator[Violation]:
    pairing, nodes = analysis_of(trace).pairing(graph), graph.nodes
    unclosed = [name for name in pairing.outer if name not in pairing.end_of]
    for end in pairing.unopened:
        message = f"The chain of {label(nodes[end])} leads to no open call sequence."
        if unclosed:
            message += f" {label(nodes[unclosed[0]])} starts one that is never ended."
        yield _no_start(message, (end, *graph.chains.get(end, ()), *unclosed[:1]))
    for start in unclosed if graph.complete and not pairing.unopened else ():
        yield _no_end(label(nodes[start]), (start,))
    for start, end in pairing.end_of.items():
        if nodes[start].operands[1:2] == nodes[end].operands[1:2] and is_generic(nodes[end].opcode):
            continue
        amounts = amounts_of(nodes[start], nodes), amounts_of(nodes[end], nodes)
        if _differ(*amounts):
            yield _unequal(label(nodes[start]), label(nodes[end]), *amounts, (start, end))
    suspects = (
        violation
        for name, start in pairing.within.items()
        if OTHER in graph.operand_types[name] and start in pairing.end_of
        for violation in _on_the_climb(graph, pairing, nodes[name], trace)
    )
    for violation in islice(suspects, MAX_PER_STAGE):
        # A side branch of the chain, which the end does not wait for, is not inside.
        if nx.has_path(graph.digraph, *violation.nodes[1:]):
            yield violation


def _on_the_climb(graph: Graph, pairing: Pairing, node: Node, trace: Trace) -> Iterator[Violation]:
    """Judges a node inside a sequence that has a `ch`-typed operand beside its chain."""
    start = pairing.within[node.name]
    end = pairing.end_of[start]
    types = graph.operand_types[node.name]
    sources = (graph.nodes.get(o.node) if isinstance(o, Use) else o for o in node.operands)
    opcodes = [source.opcode if source else "" for source in sources]
    calls = is_call(node, trace.target, graph.nodes) or node.name in graph.glues.get(end, ())
    branches = "BasicBlock" in opcodes and not calls
    if branches and trace.machine:
        return  # the compiler got past it, and `terminator` shows what came of it
    derails = CHAIN in types and types.index(OTHER) < types.index(CHAIN)
    if not (branches or derails):
        return
    sequence = f"the call sequence from {start} to {end}"
    if branches:
        yield Violation(
            "call-pairing",
            "branch-inside-sequence",
            f"{label(node)} branches in the middle of {sequence}. A DAG is one block, so the rest "
            "of the call would follow a terminator.",
            nodes=(start, node.name, end),
            llvm_says=f"Non-terminator instruction after the first terminator, or {_NO_START}",
            fix="Lower the test and the branch to one pseudo-instruction (usesCustomInserter), and "
            "split the block after selection, in EmitInstrWithCustomInserter.",
        )
    else:
        operand = opcodes[types.index(OTHER)]
        yield Violation(
            "call-pairing",
            "climb-derailed",
            f"{label(node)}, in {sequence}, has a {operand} operand ahead of its chain. That has "
            "the type ch too, so the scheduler follows it, and never finds the start.",
            nodes=(start, node.name, end),
            llvm_says=_NO_START,
            fix=f"Select the call without the {operand} operand, and add that after selection, in "
            "AdjustInstrPostInstrSelection or a custom inserter.",
            key=operand,
        )


def _in_order(code: Schedule | MachineFunction, trace: Trace) -> Iterator[Violation]:
    found = analysis_of(trace).bracketing(code)
    if code.complete:
        for mark in found.unopened:
            message = f"{_name(mark)} ends a call sequence, but none is open."
            yield _showing(_no_start(message, ()), mark)
        for mark in found.unclosed if not found.unopened else ():
            yield _showing(_no_end(_name(mark), ()), mark)
    # Where sequences overlap, position does not tell which end is whose.
    for start, end in found.pairs if code.complete and not found.nested else ():
        amounts = amounts_of(start.item, {}), amounts_of(end.item, {})
        if _differ(*amounts):
            yield _showing(_unequal(_name(start), _name(end), *amounts, ()), start, end)


def _name(mark: Mark) -> str:
    item = mark.item
    return label(item) if isinstance(item, Node) else f"{item.opcode} in {mark.place}"


def _showing(violation: Violation, *marks: Mark) -> Violation:
    names = tuple(mark.item.name for mark in marks if isinstance(mark.item, Node))
    return replace(violation, nodes=names, excerpt=tuple(text_of(mark.item) for mark in marks))


def _differ(start: list[int], end: list[int]) -> bool:
    return bool(start and end) and end[0] not in (start[0], sum(start[:2]))


def _no_start(message: str, nodes: tuple[str, ...]) -> Violation:
    llvm_says = f"{_NO_START}, or FrameDestroy is not after a FrameSetup"
    return Violation(
        "call-pairing", "no-start", message, nodes=nodes, llvm_says=llvm_says, fix=_THREAD_CHAIN
    )


def _no_end(start: str, nodes: tuple[str, ...]) -> Violation:
    return Violation(
        "call-pairing",
        "no-end",
        f"{start} starts a call sequence that is never ended.",
        nodes=nodes,
        llvm_says="A return block ends with a FrameSetup.",
        fix=_THREAD_CHAIN,
    )


def _unequal(
    start: str, end: str, taken: list[int], given_back: list[int], nodes: tuple[str, ...]
) -> Violation:
    return Violation(
        "call-pairing",
        "unequal-amounts",
        f"{start} takes {taken[0]} bytes of stack, but {end} gives back {given_back[0]}.",
        nodes=nodes,
        llvm_says=f"FrameDestroy <{given_back[0]}> is after FrameSetup <{taken[0]}>",
        fix="Pass the same size to getCALLSEQ_START and getCALLSEQ_END. What the callee pops goes "
        "in the end's second amount.",
    )


def has_call_sequence(trace: Trace) -> bool:
    analysis, codes = analysis_of(trace), [trace.machine, *(b.schedule for b in trace.blocks)]
    graphs = (graph for stages in analysis.graphs.values() for graph in stages)
    in_code = any(analysis.bracketing(code).pairs for code in codes if code)
    return in_code or any(analysis.pairing(graph).outer for graph in graphs)


ORACLE = Oracle(
    name="call-pairing",
    statement="Each call sequence's end finds its own start, with the same amount.",
    needs="a DAG, a schedule or machine code",
    applies=has_code_or_dag,
    check=_check,
    has_subject=has_call_sequence,
)
