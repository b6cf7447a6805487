"""hang: the compiler finishes, within its limits of time and output.

The limits are far above what any input of this size needs, and whoever ran the compiler records
a breach as a diagnostic.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from dagfuzz.formats.diagnostics.parts import stack_frames
from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.explain.diagnostics import diagnostics_of, explained, last_seen
from dagfuzz.oracles.oracle import Oracle

_RUNS_PHASES = ("::CodeGenAndEmitDAG", "FunctionPass::runOnFunction", "PassManager::runOnFunction")


def _check(trace: Trace) -> Iterator[Violation]:
    for hang in diagnostics_of(trace, "hang")[:1]:
        opening = hang.summary[:1].upper() + hang.summary[1:]
        phase = _phase(stack_frames(hang.text))
        where = f"It was in {phase}" if phase else last_seen(trace)
        yield replace(
            explained("hang", hang, opening, where, key=phase),
            likely=("Two combines, or a combine and a lowering, each undo what the other did.",),
            fix="Run it with -debug-only=dagcombine,legalizedag and look for the nodes that "
            "repeat; make one of the two rewrites stand back.",
        )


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
