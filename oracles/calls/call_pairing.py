"""call-pairing: each call sequence's end finds its own start, and both move the stack equally.

Sound because the scheduler climbs the chain from every end to its start, and frame lowering takes
the two as a pair. That climb follows a node's first `ch` operand, so nothing else of that type may
come before the chain; and a DAG is one block, so no branch may lie on the way. Calls without a
sequence, such as sibling calls, have nothing to pair. A start may hold part of its amount in a
second operand, for bytes that are already on the stack.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import islice

import networkx as nx

from dagfuzz.model.dag import CHAIN, Node, Use
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.machine import MachineFunction
from dagfuzz.model.trace import Schedule, Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.generic import is_generic
from dagfuzz.oracles.analysis.graph import OTHER, Graph
from dagfuzz.oracles.analysis.sequences import (
    Mark,
    Pairing,
    amounts_of,
    bracketing_of,
    node_amounts,
    pairing_of,
)
from dagfuzz.oracles.oracle import (
    MACHINE_CODE,
    SCHEDULE,
    Oracle,
    has_dag,
    has_machine_code,
    has_schedule,
)
from dagfuzz.oracles.stages import MAX_PER_STAGE, changed_stages, distinct, first_broken, label

_NO_START = "Must find call sequence start"
_THREAD_CHAIN = (
    "Thread one chain from getCALLSEQ_START through the argument stores, the copies and the call "
    "to getCALLSEQ_END, and go on from the end's chain."
)


def _check(trace: Trace) -> list[Violation]:
    facts = trace.target
    violations = first_broken(trace, lambda graph, _: _in_dag(graph, trace))
    if not violations:
        for index, block in enumerate(trace.blocks):
            if block.schedule:
                found = _in_order(block.schedule, facts)
                violations += (replace(each, stage=SCHEDULE, block=index) for each in found)
    if not violations and trace.machine:
        violations += (replace(v, stage=MACHINE_CODE) for v in _in_order(trace.machine, facts))
    return distinct(violations)


def _in_dag(graph: Graph, trace: Trace) -> Iterator[Violation]:
    pairing, nodes = pairing_of(graph, trace.target), graph.nodes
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
        amounts = node_amounts(nodes[start], nodes), node_amounts(nodes[end], nodes)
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
    opcodes = [_opcode(graph.nodes, node, at) for at in range(len(types))]
    described = trace.target.instructions.get(node.opcode)
    is_call = (
        "RegisterMask" in opcodes
        or "CALL" in node.opcode.upper()
        or node.name in graph.glues.get(end, ())
        or (described is not None and described.is_call)
    )
    branches = "BasicBlock" in opcodes and not is_call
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


def _opcode(nodes: Mapping[str, Node], node: Node, at: int) -> str:
    operand = node.operands[at]
    source = nodes.get(operand.node) if isinstance(operand, Use) else operand
    return source.opcode if source else ""


def _in_order(code: Schedule | MachineFunction, facts: TargetFacts) -> Iterator[Violation]:
    found = bracketing_of(code, facts)
    if code.complete:
        for mark in found.unopened:
            message = f"{_name(mark)} ends a call sequence, but none is open."
            yield _showing(_no_start(message, ()), mark)
        for mark in found.unclosed if not found.unopened else ():
            yield _showing(_no_end(_name(mark), ()), mark)
    # Where sequences overlap, position does not tell which end is whose.
    for start, end in found.pairs if code.complete and not found.nested else ():
        amounts = amounts_of(start), amounts_of(end)
        if _differ(*amounts):
            yield _showing(_unequal(_name(start), _name(end), *amounts, ()), start, end)


def _name(mark: Mark) -> str:
    item = mark.item
    return label(item) if isinstance(item, Node) else f"{item.opcode} in {mark.place}"


def _showing(violation: Violation, *marks: Mark) -> Violation:
    names = tuple(mark.item.name for mark in marks if isinstance(mark.item, Node))
    return replace(violation, nodes=names, excerpt=tuple(mark.text for mark in marks))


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


def has_code_or_dag(trace: Trace) -> bool:
    return has_dag(trace) or has_schedule(trace) or has_machine_code(trace)


def has_call_sequence(trace: Trace) -> bool:
    facts = trace.target
    codes = [trace.machine, *(block.schedule for block in trace.blocks)]
    if any(bracketing_of(code, facts).pairs for code in codes if code):
        return True
    graphs = (graph for block in trace.blocks for graph in changed_stages(block))
    return any(pairing_of(graph, facts).outer for graph in graphs)


ORACLE = Oracle(
    name="call-pairing",
    statement="Each call sequence's end finds its own start, with the same amount.",
    needs="a DAG, a schedule or machine code",
    applies=has_code_or_dag,
    check=_check,
    has_subject=has_call_sequence,
)
