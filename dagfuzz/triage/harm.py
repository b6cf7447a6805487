"""Says what one compile shows of a violation: a crash, wrong code, or neither.

Most invariants are about form. A DAG that breaks one allows wrong code, and the scheduler may still
happen to emit right code. Such a finding is latent until something shows the harm.
"""

from typing import NamedTuple

from dagfuzz.checking.checker import Outcome
from dagfuzz.checking.failure_place import oracle_family
from dagfuzz.checking.trials import EXECUTION, confirmation
from dagfuzz.model.finding import Harm
from dagfuzz.model.trace import Trace
from dagfuzz.model.types import VOID
from dagfuzz.model.violation import Violation
from dagfuzz.oracles import check_trace
from dagfuzz.oracles.values.dag_value import NAME as DAG_VALUE
from dagfuzz.oracles.values.dag_value.refinement import LATENT

ORDER_ORACLES = ("effect-order", "memory-order")
REORDERED = "reordered"  # their rule for code that is in the wrong order, as against allowed to be

# These judge what the code does. No later pass brings back an effect or a value that is gone.
_ABOUT_BEHAVIOUR = ("effect-kept", "effect-survives", "physreg-value", "call-agreement")


class Witness(NamedTuple):
    harm: Harm
    violation: Violation  # the one that shows it


def witness_of(violation: Violation, outcome: Outcome) -> Witness:
    if violation.oracle == EXECUTION:
        return Witness(Harm.RUN, violation)
    if wrong_result := confirmation(violation, outcome.verdict):
        return Witness(Harm.RUN, wrong_result)
    if outcome.diagnostic:
        return Witness(Harm.CRASH, violation)
    if violation.oracle == DAG_VALUE and not violation.depends_on_order:
        return Witness(Harm.LATENT if violation.rule in LATENT else Harm.DAG_RUN, violation)
    is_behaviour = violation.oracle in _ABOUT_BEHAVIOUR or violation.rule == REORDERED
    if is_behaviour and not _may_be_unobservable(violation, outcome.trace):
        return Witness(Harm.CODE, violation)
    is_about_order = violation.depends_on_order or oracle_family(violation.oracle) == "order"
    if is_about_order and (swapped := wrong_order(outcome.trace)):
        return Witness(Harm.CODE, swapped)
    return Witness(Harm.LATENT, violation)


def wrong_order(trace: Trace) -> Violation | None:
    """Two effects that the machine code has in another order than the IR, whatever the DAGs say."""
    code = Trace(
        trace.function,
        trace.target,
        machine=trace.machine,
        program=trace.program,
        source=trace.source,
    )
    violations = check_trace(code, ORDER_ORACLES).violations
    return next((each for each in violations if each.rule == REORDERED), None)


def _may_be_unobservable(violation: Violation, trace: Trace) -> bool:
    """A strict operation that ignores the rounding mode can pass `llvm.set.rounding` unharmed."""
    if violation.rule not in ("merged", REORDERED) or trace.program is None:
        return False
    ops = [op for op in trace.program.ops() if op.intrinsic]
    modes = [text for op in ops if ".constrained." in op.callee for _, text in op.operands]
    return bool(modes) and '!"round.dynamic"' not in modes and any(op.type == VOID for op in ops)
