"""Runs a wrong big-endian program as little-endian, which tells a mistake of byte order apart."""

from dataclasses import replace

from dagfuzz.checking.checker import Checker, Outcome
from dagfuzz.checking.trials import EXECUTION
from dagfuzz.errors import DagfuzzError
from dagfuzz.execution.emulated_cpus import machine_for
from dagfuzz.formats.case import print_subject
from dagfuzz.model.engine import Subject
from dagfuzz.model.settings import Settings
from dagfuzz.semantics.values import CannotRun

NEEDS_BIG_ENDIAN = "It needs big-endian code"


def with_byte_order_tried(subject: Subject, outcome: Outcome, checker: Checker) -> Outcome:
    """The same outcome, with more to say if all that is known is a wrong result."""
    settings = outcome.settings
    if not outcome.is_only_wrong_result or not isinstance(settings, Settings):
        return outcome
    try:
        if not (twin := machine_for(settings).little_endian):
            return outcome
        other = replace(settings, triple="-".join([twin, *settings.triple.split("-")[1:]]))
        with checker.unhurried():
            again = checker.run(print_subject(subject), other, oracles=[EXECUTION], execute=True)
    except (CannotRun, DagfuzzError):
        return outcome
    if again.violations or not again.trace.trials:
        return outcome
    return outcome.with_remark(f"{NEEDS_BIG_ENDIAN}: on {twin} it is right.")
