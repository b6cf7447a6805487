"""hang: the compiler finishes, within its limits of time and output.

The limits are far above what any input of this size needs, and whoever ran the compiler records
a breach as a diagnostic.
"""

from collections.abc import Iterator
from itertools import pairwise

from dagfuzz.formats.diagnostics.parts import stack_frames
from dagfuzz.model.trace import Diagnostic, Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.explain.diagnostics import (
    Advice,
    advised,
    diagnostics_of,
    last_seen,
    sentences,
)
from dagfuzz.oracles.explain.signals import Step, step_of
from dagfuzz.oracles.oracle import Oracle

_RUNS_PHASES = ("::CodeGenAndEmitDAG", "FunctionPass::runOnFunction", "PassManager::runOnFunction")


def _check(trace: Trace) -> Iterator[Violation]:
    for hang in diagnostics_of(trace, "hang")[:1]:
        opening = hang.summary[:1].upper() + hang.summary[1:]
        phase = _phase(stack_frames(hang.text))
        where = f"It was in {phase}" if phase else last_seen(trace)
        message = sentences(opening, where)
        violation = Violation("hang", "hang", message, llvm_says=hang.summary, key=phase)
        yield advised(violation, _advice(trace, hang))


def _advice(trace: Trace, hang: Diagnostic) -> Advice:
    step = step_of(hang)
    is_unplaced = not stack_frames(hang.text) and trace.machine is None
    if step in (Step.COMBINING, Step.LEGALIZING) or is_unplaced:
        return Advice(
            likely=(
                "Two combines, or a combine and a lowering, each undo what the other did. Make "
                "one of the two rewrites stand back.",
            ),
            more="-debug-only=dagcombine,legalizedag shows which nodes repeat, if any do.",
        )
    return Advice(more="" if step else "-debug-pass=Executions shows the pass that never ends.")


def _phase(frames: list[str]) -> str:
    """A loop is stopped at a random place, so only the step that never returned names it."""
    for inner, outer in pairwise(frames):
        if outer.endswith(_RUNS_PHASES):
            return inner
    return ""


ORACLE = Oracle(
    name="hang",
    statement="The compiler finishes, within its limits of time and output.",
    needs="a compiler that was watched to its end",
    applies=lambda trace: trace.observed or bool(diagnostics_of(trace, "hang")),
    check=_check,
    reads_dags=False,
)
