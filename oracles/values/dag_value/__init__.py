"""dag-value: no stage of a block's DAG computes what an earlier stage could not.

A DAG is a function, from registers and memory to registers, memory, calls and a branch. Both DAGs
are run on one input. The earlier run marks every bit that it leaves undefined, and may mark too
many. The later run picks one filling of its own undefined bits, and one of the orders that its
chains allow. So a difference in a bit that is not marked is a thing that the later DAG may do and
the earlier may not: a proof, with the input as its witness.

The converse does not hold. Only some inputs are tried, and a node with no known meaning gives an
unknown value, which is never compared. `Verdict.values` says how much that left.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import product

from dagfuzz.model.facts import Representation
from dagfuzz.model.trace import BlockTrace, Trace
from dagfuzz.model.violation import ValueShare, Violation
from dagfuzz.oracles.analysis.context import analysis_of
from dagfuzz.oracles.analysis.graph import Graph
from dagfuzz.oracles.oracle import SELECTED, Oracle, has_dag
from dagfuzz.oracles.values.dag_value.explanation import NAME, violation_of
from dagfuzz.oracles.values.dag_value.function import Function
from dagfuzz.oracles.values.dag_value.search import (
    QUICK,
    THOROUGH,
    VARIANT,
    Effort,
    Search,
    Witness,
)
from dagfuzz.oracles.values.dag_value.stages import Stages, definitions_of
from dagfuzz.semantics.dag.translation.steps import Term
from dagfuzz.semantics.dag.types import boolean_kind, value_type

__all__ = ["ANY_TARGET", "MALFORMED", "NAME", "ORACLE"]

_ROUNDING = frozenset({"fma", "fp_round", "sint_to_fp", "uint_to_fp"})  # and may do so twice
_GIVES_BOOLEAN = re.compile(r"setcc|^[su](?:add|sub|mul)o")
_NODES_PER_RUN = 20  # what starting and comparing a run costs
# What comes of running a node whose operands do not fit it.
MALFORMED = (TypeError, ValueError, LookupError, AttributeError)
# Where a trace does not say how its target holds values, a finding must hold for each of these.
_BOOLEANS = ((), ("vector",), ("integer", "float", "vector"), ("float", "vector"))
ANY_TARGET = tuple(
    Representation(big_endian, frozenset(kinds), exact_floats=False)
    for big_endian, kinds in product((False, True), _BOOLEANS)
)


def _runnable(trace: Trace, graphs: list[Graph]) -> list[Graph]:
    """Up to the first that is broken, which is for the oracles of structure to report."""
    sound = next((at for at, graph in enumerate(graphs) if not graph.is_sound), len(graphs))
    graphs, definitions = graphs[:sound], definitions_of(trace.target)
    if graphs and graphs[-1].stage == SELECTED:
        opcodes = (opcode for opcode, _, _ in graphs[-1].shapes if "::" not in opcode)
        is_known = trace.target.has_given_nodes and any(map(definitions.has, opcodes))
        return graphs if is_known else graphs[:-1]
    return graphs


def _readings(trace: Trace, graphs: list[Graph]) -> Iterator[Representation]:
    """Those that the target may have, less any that differ only in booleans that are not there."""
    first, *others = trace.representations or ANY_TARGET
    yield first
    kinds = {
        boolean_kind(value_type(operands[opcode.startswith("strict")], 1))
        for graph in graphs
        for opcode, results, operands in graph.shapes
        if _GIVES_BOOLEAN.search(opcode) and not any(x.endswith("i1") for x in results)
    }
    distinct = {(each.big_endian, each.all_ones & kinds): each for each in (*others[::-1], first)}
    yield from (each for each in distinct.values() if each is not first)


def _search(
    trace: Trace, function: Function, graphs: list[Graph], effort: Effort, size: int
) -> Search:
    searches = []
    rounds_floats = not _ROUNDING.isdisjoint(opcode for opcode, _, _ in graphs[0].shapes)
    for representation in _readings(trace, graphs):
        while True:
            stages = Stages(trace, function, graphs, representation, effort.every_stage)
            search = Search(
                stages, effort, effort.inputs(size, rounds_floats), effort.further(size)
            )
            if not search.witness or not _may_have_misread(function, search.witness):
                break
        if search.rank is None:
            return search
        searches.append(search)
    return max(searches, key=lambda each: each.rank or ())


def _may_have_misread(function: Function, witness: Witness) -> bool:
    """Whether a float that a combine could have folded prints like one that was taken as known."""
    c, is_in_doubt = witness.comparison, False
    for terms in c.earlier.translation.terms.values():
        for term in terms:
            if isinstance(term, Term) and term.type.element.is_float:
                value = c.before.values[term.slot]
                for lane in value if term.type.lanes else (value,):
                    if type(lane) is int:
                        is_in_doubt |= function.rules_out(term.type.element, lane)
    return is_in_doubt


def _check(trace: Trace) -> list[Violation]:
    analysis, function = analysis_of(trace), Function(trace)
    blocks = {block: _runnable(trace, graphs) for block, graphs in analysis.graphs.items()}
    effort = VARIANT if trace.is_variant else THOROUGH if trace.is_suspect else QUICK
    sizes = [len(graph.live) + _NODES_PER_RUN for graphs in blocks.values() for graph in graphs]
    found: list[tuple[Search, int]] = []
    for index, (block, graphs) in enumerate(blocks.items()):
        if not graphs:
            continue
        try:
            search = _search(trace, function, graphs, effort, sum(sizes))
            if search.rank and effort is QUICK:  # which skips stages, and tracks less
                closer = effort._replace(every_stage=True)
                search = _search(trace, function, graphs, closer, sum(sizes))
        except MALFORMED:
            analysis.values.add(ValueShare(1, obstacles=Counter(["a malformed DAG"])))
            continue
        if _is_legalized(block):
            analysis.values.add(search.share())
        found += [(search, index)] if search.rank else []
    return [violation_of(*min(found, key=lambda pair: pair[0].rank or ()))] if found else []


def _is_legalized(block: BlockTrace) -> bool:
    return any(dag.stage in ("Legalized", "Optimized legalized", SELECTED) for dag in block.dags)


def _has_compared(trace: Trace) -> bool:
    share: ValueShare = analysis_of(trace).values
    return share.early + share.late > 0


ORACLE = Oracle(
    NAME,
    "No stage of a DAG computes a value that the stage before could not.",
    "a DAG",
    has_dag,
    _check,
    has_subject=_has_compared,
)
