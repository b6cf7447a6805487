"""The experiments that narrow down a failure whose own words say little."""

from dagfuzz.checking.checker import Checker, Outcome
from dagfuzz.model.engine import Subject
from dagfuzz.triage.byte_order import with_byte_order_tried
from dagfuzz.triage.later_passes import with_guilty_pass
from dagfuzz.triage.rewrites import with_rewrite_named
from dagfuzz.triage.segfaults import with_signal_located


def with_cause_located(subject: Subject, outcome: Outcome, checker: Checker) -> Outcome:
    """The same outcome, perhaps with more to say. Its places stay."""
    experiments = with_signal_located, with_rewrite_named, with_guilty_pass, with_byte_order_tried
    for experiment in experiments:
        outcome = experiment(subject, outcome, checker)
    return outcome
