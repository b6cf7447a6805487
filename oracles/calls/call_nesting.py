"""call-nesting: while a call sequence is open, no other starts, and nothing disturbs its stack.

Sound because all calls share one area for outgoing arguments, and frame lowering tracks a single
adjustment of the stack pointer. Sequences that a DAG merely leaves unordered are legal, since the
scheduler keeps them apart; a DAG is blamed only if its edges force one inside another. A sequence
may span machine blocks. A back end that declares no frame opcodes is exempt.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

import networkx as nx

from dagfuzz.formats.dag import print_node
from dagfuzz.model.dag import Dag, Node
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.machine import MachineFunction
from dagfuzz.model.trace import Schedule, Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.context import analysis_of
from dagfuzz.oracles.analysis.graph import Graph
from dagfuzz.oracles.analysis.instruction_kinds import END, START, is_call, sequence_role
from dagfuzz.oracles.analysis.sequences import Mark, pairing_of, text_of
from dagfuzz.oracles.calls.call_pairing import has_call_sequence
from dagfuzz.oracles.calls.call_stack import moved_stack_pointers, overwritten_arguments
from dagfuzz.oracles.oracle import MACHINE_CODE, SCHEDULE, SELECTED, Oracle, has_code_or_dag
from dagfuzz.oracles.stages import MAX_EXCERPT, MAX_PER_STAGE, distinct, first_broken, label

# Keys. Stored cases hold them, so they are never reworded.
_TLS, _ALLOCATION = "a TLS look-up", "a stack allocation"
_LIBRARY, _COPY, _CALL = "a library call", "a call to copy memory", "a call"
_NAMES = {
    _TLS: "a TLS look-up",
    _ALLOCATION: "a stack allocation",
    _LIBRARY: "a libcall",
    _COPY: "a call to copy memory",
}
_FIXES = {
    _TLS: "Give the look-up a call sequence of its own in the DAG, so that the scheduler keeps it "
    "apart; or add no frame instructions when it is expanded inside another.",
    _ALLOCATION: "Lower the allocation with one sequence: a call that it makes brings its own.",
    _LIBRARY: "Finish the libcall before the other sequence starts. The scheduler does so "
    "for unordered calls if the target declares its frame opcodes, and each end's chain leads to "
    "its own start.",
    _COPY: "Copy byval arguments before getCALLSEQ_START, or force the copy inline (AlwaysInline).",
    _CALL: "Chain each call after the other's callseq_end, or have the scheduler hold the call "
    "resource from each end up to its start.",
}
_LLVM_SAYS = "FrameSetup is after another FrameSetup"

_THREAD_LOCAL = re.compile(r"(?<![@%.\w])\w*(?:TLS|tls_get|tlsgd|tlsld|read_tp)")
_EXTERNAL = re.compile(r"(?:ExternalSymbol(?::\w+)?'|(?<![\w\"])&\"?|<es:|<mcsymbol )([\w.$]+)")
_COPIES = re.compile(r"mem(?:cpy|move|set)")


def _check(trace: Trace) -> list[Violation]:
    if trace.target.sequences_may_nest:
        return []
    violations = first_broken(trace, lambda graph, _: _in_dag(graph, trace))
    blamed = {violation.block for violation in violations}
    for index, block in enumerate(trace.blocks):
        if block.schedule and index not in blamed:
            earlier = SELECTED if any(dag.stage == SELECTED for dag in block.dags) else ""
            for found in _in_order(block.schedule, trace):
                violations.append(
                    replace(found, stage=SCHEDULE, block=index, earlier_stage=earlier)
                )
    if trace.machine:
        # The code repeats what was found above. Only expanding a TLS pseudo adds sequences.
        repeats = bool(violations)
        for found in _in_order(trace.machine, trace):
            if not repeats or found.key == _TLS:
                violations.append(replace(found, stage=MACHINE_CODE))
    return distinct(violations or _disturbances(trace))


def _disturbances(trace: Trace) -> Iterator[Violation]:
    for index, block in enumerate(trace.blocks):
        for found in overwritten_arguments(trace, block):
            yield replace(found, stage=SCHEDULE, block=index, earlier_stage=SELECTED)
    for found in moved_stack_pointers(trace, trace.machine) if trace.machine else ():
        yield replace(found, stage=MACHINE_CODE)


def _in_dag(graph: Graph, trace: Trace) -> Iterator[Violation]:
    pairing = analysis_of(trace).pairing(graph)
    chained = [(outer, inner) for inner, outer in pairing.outer.items() if outer in pairing.end_of]
    for outer, inner in chained[:MAX_PER_STAGE]:
        end = pairing.end_of[outer]
        if not nx.has_path(graph.digraph, inner, end):
            continue
        inside = [name for name, start in pairing.within.items() if start in (outer, inner)]
        # The callee may be loaded by a node of its own.
        near = dict.fromkeys([*inside, *(o for name in inside for o in graph.operands(name))])
        lines = {name: print_node(graph.nodes[name]) for name in near}
        calls = [name for name in inside if is_call(graph.nodes[name], trace.target, graph.nodes)]
        kind, callee = _kind(list(lines.values()), len(calls))
        shown = {outer, inner, end, pairing.end_of.get(inner), *calls}
        yield _nested(
            f"{label(graph.nodes[inner])} is chained inside the call sequence from {outer} to "
            f"{end}, so no schedule can keep the two apart.",
            kind,
            callee,
            tuple(name for name in graph.live if name in shown),
        )


def _in_order(code: Schedule | MachineFunction, trace: Trace) -> Iterator[Violation]:
    facts, nested = trace.target, analysis_of(trace).bracketing(code).nested
    if nested and isinstance(code, Schedule) and not code.complete:
        nested = _shown_to_be_open(nested, facts)
    for outer, inner in nested[:MAX_PER_STAGE]:
        same_block = outer.line is inner.line
        region = [] if same_block else list(outer.line[outer.at :])
        region += inner.line[outer.at if same_block else 0 : inner.at]
        depth = 1
        for item in inner.line[inner.at :]:
            region.append(item)
            depth += {START: 1, END: -1}.get(sequence_role(item.opcode, facts), 0)
            if not depth:
                break
        lines = [text_of(item) for item in region]
        calls = [is_call(item, facts) for item in region]
        kind, callee = _kind(lines, sum(calls) if not depth else 2)
        shown = [
            (item, line)
            for item, line, call in zip(region, lines, calls, strict=True)
            if call
            or sequence_role(item.opcode, facts)
            or (kind == _TLS and _THREAD_LOCAL.search(line))
        ][:MAX_EXCERPT]
        first, second = outer.item, inner.item
        if isinstance(first, Node) and isinstance(second, Node):
            message = f"{label(second)} is scheduled while the sequence of {label(first)} is open."
        else:
            message = f"{second.opcode} in {inner.place} starts a call sequence inside another."
        names = tuple(item.name for item, _ in shown if isinstance(item, Node))
        violation = _nested(message, kind, callee, names)
        yield replace(violation, excerpt=tuple(line for _, line in shown))


def _shown_to_be_open(
    nested: list[tuple[Mark, Mark]], facts: TargetFacts
) -> list[tuple[Mark, Mark]]:
    """A fragment of a schedule may leave an end out, so it must show that end further down."""
    nodes = {node.name: node for node in nested[0][0].line if isinstance(node, Node)}
    place = {node.name: at for at, node in enumerate(nested[0][0].line) if isinstance(node, Node)}
    end_of = pairing_of(Graph(Dag(nodes, "", SCHEDULE, complete=False)), facts).end_of
    ends_at = {place[start]: place[end] for start, end in end_of.items()}
    return [(outer, inner) for outer, inner in nested if ends_at.get(outer.at, -1) > inner.at]


def _kind(lines: Sequence[str], calls: int) -> tuple[str, str]:
    """What is special about the two sequences in these lines, and its callee if that is known.

    It does not depend on which of the two came first, which a scheduler may decide either way.
    """
    symbols = [found[1] for line in lines for found in _EXTERNAL.finditer(line)]
    symbols = [symbol for symbol in symbols if not symbol.startswith(".L")]
    only_copies = calls >= 2 and symbols and all(map(_COPIES.search, symbols))
    if any(map(_THREAD_LOCAL.search, lines)) and not only_copies:  # which may be from TLS
        return _TLS, ""
    if calls < 2:
        return _ALLOCATION, ""
    if others := [symbol for symbol in symbols if not _COPIES.search(symbol)]:
        return _LIBRARY, others[0]
    return (_COPY, symbols[0]) if symbols else (_CALL, "")


def _nested(message: str, kind: str, callee: str, nodes: tuple[str, ...]) -> Violation:
    if kind != _CALL:
        message += f" One of the two is {_NAMES[kind]}{f' ({callee})' if callee else ''}."
    return Violation(
        "call-nesting",
        "nested-sequence",
        message,
        nodes=nodes,
        llvm_says=_LLVM_SAYS,
        fix=_FIXES[kind],
        key=kind,
    )


ORACLE = Oracle(
    name="call-nesting",
    statement="Call sequences neither nest nor overlap, and no other code disturbs one's stack.",
    needs="a DAG, a schedule or machine code",
    applies=has_code_or_dag,
    check=_check,
    has_subject=lambda trace: not trace.target.sequences_may_nest and has_call_sequence(trace),
)
