"""The oracles: pure functions from a Trace to the invariants that it breaks.

An oracle cannot tell which engine made a Trace, and shares no logic with the engines it judges.
"""

from collections.abc import Collection

from dagfuzz.errors import DagfuzzError, unknown_name
from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Verdict, Violation
from dagfuzz.oracles.analysis import tracking
from dagfuzz.oracles.calls import call_nesting, call_pairing
from dagfuzz.oracles.compiler import crash, hang, selected, verifier
from dagfuzz.oracles.dag import (
    acyclic,
    chain_position,
    glue_position,
    glue_user,
    node_shape,
    run_acyclic,
)
from dagfuzz.oracles.effects import effect_kept, effect_order, memory_order
from dagfuzz.oracles.machine import block, physreg_defined, physreg_value, terminator
from dagfuzz.oracles.oracle import STAGES, Oracle
from dagfuzz.oracles.schedule import glue_adjacent, schedule
from dagfuzz.oracles.values import execution

__all__ = ["ORACLES", "Oracle", "check_trace", "register_oracle", "require_oracles"]

# Causes before their symptoms: of two violations at one stage, the earlier oracle's leads.
_BUILT_IN: tuple[Oracle, ...] = (
    # The shape of a DAG, and the order that it is given.
    node_shape.ORACLE,
    glue_position.ORACLE,
    chain_position.ORACLE,
    glue_user.ORACLE,
    acyclic.ORACLE,
    run_acyclic.ORACLE,
    call_pairing.ORACLE,
    call_nesting.ORACLE,
    schedule.ORACLE,
    glue_adjacent.ORACLE,
    # What became of the program's effects.
    effect_kept.ORACLE,
    effect_order.ORACLE,
    memory_order.ORACLE,
    # Machine code.
    terminator.ORACLE,
    physreg_value.ORACLE,
    physreg_defined.ORACLE,
    block.ORACLE,
    # What the code did when it ran.
    execution.ORACLE,
    # What the compiler said, and how it ended.
    selected.ORACLE,
    crash.ORACLE,
    verifier.ORACLE,
    hang.ORACLE,
)

# These repeat the compiler's own words, so they follow whatever explains them.
_DIAGNOSTIC = frozenset({"crash", "verifier", "hang"})

ORACLES: dict[str, Oracle] = {oracle.name: oracle for oracle in _BUILT_IN}


def register_oracle(oracle: Oracle) -> None:
    """Adds an oracle of your own to every later check in this process."""
    if oracle.name in ORACLES:
        raise DagfuzzError(f"there is already an oracle named {oracle.name!r}")
    ORACLES[oracle.name] = oracle


def require_oracles(names: Collection[str]) -> None:
    for name in names:
        if name not in ORACLES:
            raise unknown_name("oracle", name, ORACLES)


def check_trace(trace: Trace, names: Collection[str] | None = None) -> Verdict:
    """Runs the named oracles, or all. Violations come earliest stage first."""
    require_oracles(names or ())
    verdict = Verdict()
    for name, oracle in ORACLES.items():
        if names is not None and name not in names:
            continue
        if oracle.applies(trace):
            verdict.ran.append(name)
            violations = list(oracle.check(trace))
            verdict.violations += violations
            if violations or oracle.has_subject(trace):
                verdict.judged.append(name)
        else:
            verdict.skipped[name] = oracle.needs
    if followed := tracking.forget(trace):
        verdict.tracked, verdict.untracked = followed.tracked, followed.untracked
    if "selected" in verdict.ran:  # it explains "Cannot select", which crash can only repeat
        repeated = ("crash", "cannot-select")
        verdict.violations = [v for v in verdict.violations if (v.oracle, v.rule) != repeated]
    verdict.violations.sort(key=_precedence)
    return verdict


def _precedence(violation: Violation) -> tuple[bool, int]:
    stage = STAGES.index(violation.stage) if violation.stage in STAGES else len(STAGES)
    return violation.oracle in _DIAGNOSTIC, stage
