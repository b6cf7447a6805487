"""selected: selection leaves no node that the emitter cannot turn into instructions.

It is broken when the matcher gives up ("Cannot select"), or when a live generic or target node
is still there in the Selected DAG. Sound because the emitter knows only machine nodes, leaves and
a fixed few generic nodes (copies, labels, inline asm), and aborts on any other. A fragment does
not say which nodes are live, so only a whole DAG is searched.
"""

from collections.abc import Iterator

from dagfuzz.formats.dag import print_node
from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.context import analysis_of
from dagfuzz.oracles.analysis.graph import Graph
from dagfuzz.oracles.analysis.instruction_kinds import needs_selection
from dagfuzz.oracles.analysis.keys import unselected_key
from dagfuzz.oracles.explain.cannot_select import explain_cannot_select
from dagfuzz.oracles.explain.diagnostics import diagnostics_of
from dagfuzz.oracles.oracle import SELECTED, Oracle


def _selected_dags(trace: Trace) -> Iterator[tuple[int, Graph]]:
    selected = map(analysis_of(trace).selected, trace.blocks)
    return ((index, graph) for index, graph in enumerate(selected) if graph and graph.complete)


def _applies(trace: Trace) -> bool:
    return (
        trace.observed or any(_selected_dags(trace)) or any(diagnostics_of(trace, "cannot-select"))
    )


def _check(trace: Trace) -> Iterator[Violation]:
    # People often paste one error twice, and the matcher stops at the first.
    for diagnostic in diagnostics_of(trace, "cannot-select")[-1:]:
        yield explain_cannot_select(trace, diagnostic)
    for index, graph in _selected_dags(trace):
        left = {n.opcode: n for n in graph.live.values() if needs_selection(n)}
        for opcode, node in left.items():
            if opcode in trace.target.instructions:
                continue
            yield Violation(
                "selected",
                "left-unselected",
                f"{node.name} ({opcode}) is live after selection, and is not a machine node.",
                stage=SELECTED,
                nodes=(node.name,),
                block=index,
                excerpt=(print_node(node),),
                llvm_says="This target-independent node should have been selected!",
                fix="Build machine nodes with getMachineNode, or call SelectCode on each new node.",
                likely=(
                    "Custom selection built it behind the selection cursor, or returned without "
                    "replacing it.",
                ),
                key=unselected_key(opcode),
            )


ORACLE = Oracle(
    name="selected",
    statement="Selection leaves no node unselected.",
    needs='a whole Selected DAG, a "Cannot select" error, or a compiler watched to its end',
    applies=_applies,
    check=_check,
)
