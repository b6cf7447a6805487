"""The oracles: pure functions from a Trace to the invariants that it breaks.

An oracle cannot tell which engine made a Trace, and shares no logic with the engines it judges.
"""

from collections.abc import Collection
from importlib import import_module

from dagfuzz.errors import DagfuzzError, unknown_name
from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Verdict, Violation
from dagfuzz.oracles.analysis.context import analysis_of
from dagfuzz.oracles.analysis.tracking import NEEDS
from dagfuzz.oracles.oracle import STAGES, Oracle
from dagfuzz.oracles.values.dag_value.refinement import LATENT

__all__ = ["ORACLES", "Oracle", "check_trace", "register_oracle", "require_oracles"]

# The module of each built-in oracle, by folder. Causes come before their symptoms: of two
# violations at one stage, the earlier oracle's leads.
_BUILT_IN = {
    "dag": ("node_shape", "glue_position", "chain_position", "glue_user", "acyclic", "run_acyclic"),
    "calls": ("call_pairing", "call_nesting"),
    "schedule": ("schedule", "glue_adjacent"),
    "effects": ("effect_kept", "effect_order", "memory_order"),
    "convention": ("call_clobbers", "glued_copies", "call_operands", "call_agreement"),
    "machine": ("terminator", "physreg_value", "physreg_defined", "block", "effect_survives"),
    "values": ("dag_value", "execution"),
    "compiler": ("selected", "crash", "verifier", "hang"),
}

# These repeat the compiler's own words, so they follow whatever explains them.
_DIAGNOSTIC = frozenset({"crash", "verifier", "hang"})

_MODULES = (f"{__name__}.{folder}.{name}" for folder, names in _BUILT_IN.items() for name in names)
ORACLES: dict[str, Oracle] = {m.ORACLE.name: m.ORACLE for m in map(import_module, _MODULES)}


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
    verdict, trace.analysis = Verdict(), None  # the trace may have changed since it was made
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
    if any(ORACLES[name].needs == NEEDS for name in verdict.ran):
        tracking = analysis_of(trace).tracking
        verdict.tracked, verdict.untracked = tracking.tracked, tracking.untracked
    verdict.values, trace.analysis = analysis_of(trace).values, None
    if "selected" in verdict.ran:  # it explains "Cannot select", which crash can only repeat
        repeated = ("crash", "cannot-select")
        verdict.violations = [v for v in verdict.violations if (v.oracle, v.rule) != repeated]
    verdict.violations.sort(key=_precedence)
    return verdict


def _precedence(violation: Violation) -> tuple[int, int]:
    if violation.rule == "declined":  # the back end goes on, but what it makes then means nothing
        return False, -1
    stage = STAGES.index(violation.stage) if violation.stage in STAGES else len(STAGES)
    return 2 if violation.rule in LATENT else violation.oracle in _DIAGNOSTIC, stage
