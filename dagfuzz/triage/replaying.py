"""Runs a saved case again, and says what became of its bug."""

from dataclasses import replace
from typing import NamedTuple

from dagfuzz.checking.checker import Checker, Outcome
from dagfuzz.checking.failure_place import FailurePlace, oracle_family
from dagfuzz.checking.settings import overridden
from dagfuzz.errors import InputError, unknown_name
from dagfuzz.formats.diagnostics import read_diagnostics
from dagfuzz.llvm import CompilerBroken, UnhonouredSetting
from dagfuzz.model.finding import Case, Finding
from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Verdict
from dagfuzz.options import Options
from dagfuzz.oracles import ORACLES
from dagfuzz.oracles.analysis.keys import wording
from dagfuzz.reference import FAULTS
from dagfuzz.store.corpus import Entry
from dagfuzz.triage.findings import brief, make_finding
from dagfuzz.triage.locating import with_cause_located

KEPT = "still fails"
CHANGED = "changed"
FIXED = "passes"
UNCHECKED = "not checked"

# The oracles that only repeat what the compiler said.
_QUOTING = ("crash", "verifier", "selected")


class Replay(NamedTuple):
    entry: Entry
    status: str
    outcome: Outcome  # no oracle has run if the compiler is unusable
    finding: Finding | None = None
    reason: str = ""  # why it was not checked


def replay_entry(
    entry: Entry,
    checker: Checker,
    options: Options | None = None,
    with_fault: bool = True,
    locate: bool = True,
) -> Replay:
    """A case that cannot be read raises InputError. `locate` costs more compiles for a signal."""
    case = entry.case
    settings = (
        overridden(llc, options or Options()) if (llc := case.llc_settings) else case.settings
    )
    if settings.fault and not with_fault:
        settings = replace(settings, fault=None)
    try:
        if settings.fault and settings.fault not in FAULTS:
            raise InputError(str(unknown_name("fault", settings.fault, FAULTS)))
        outcome = checker.replay(case, settings)
    except InputError as error:
        raise entry.locate(error) from error
    except (CompilerBroken, UnhonouredSetting) as error:
        return Replay(entry, UNCHECKED, Outcome(settings, Trace(), Verdict()), reason=str(error))
    outcome = with_cause_located(case.body, outcome, checker) if locate else outcome
    own = next((place for place in outcome.violations if _is_own(place, case, outcome)), None)
    if place := own or outcome.place:
        found = make_finding(outcome, place, case.body, case.size, case.is_dag)
        found = replace(_as_stored(found, case) if own else found, path=entry.path)
        return Replay(entry, KEPT if own else CHANGED, outcome, found)
    reason = _why_it_cannot_show(case, outcome, checker)
    return Replay(entry, UNCHECKED if reason else FIXED, outcome, reason=reason)


def _as_stored(found: Finding, case: Case) -> Finding:
    """A stored proof may have taken more than the one compile of a replay."""
    if case.stated_harm is None:
        return replace(found, case=replace(case, stated_harm=found.case.harm))
    if case.harm.is_wrong_code and case.harm is not found.case.harm:
        stored = f"As stored, from {case.compiler or 'the reference engine'}:"
        return replace(found, case=case, proof=(stored, *case.proof, *case.evidence))
    return replace(found, case=case)


def _is_own(place: FailurePlace, case: Case, outcome: Outcome) -> bool:
    """By the oracle and the compiler's words, which hold when a release words places anew."""
    if place.oracle not in _QUOTING:
        return place.oracle == oracle_family(case.oracle)
    said = {wording(brief(diagnostic.summary)) for diagnostic in outcome.trace.diagnostics}
    return wording(case.diagnostic) in said if case.diagnostic else place.oracle == case.oracle


def _why_it_cannot_show(case: Case, outcome: Outcome, checker: Checker) -> str:
    oracle = ORACLES.get(case.oracle)
    if oracle is None:
        return f"there is no oracle named {case.oracle}: register it first"
    if case.assertions:
        engine = checker.engine(case.settings)
        kinds = {said.kind for said in read_diagnostics(case.diagnostic)}
        asserts = case.oracle == "crash" and not kinds.isdisjoint(("assertion", "unreachable"))
        if asserts and not engine.has_assertions:
            return "it is a failed assertion, and this llc has no assertions"
        if oracle.reads_dags and case.oracle not in _QUOTING and not engine.prints_dags:
            return f"{case.oracle} needs DAGs, which only an llc with assertions prints"
    if reason := outcome.selector_unused:
        return reason
    if case.oracle in outcome.verdict.ran:
        return ""
    lacks = outcome.verdict.skipped.get(case.oracle)
    return outcome.not_executed or f"{case.oracle} " + (f"needs {lacks}" if lacks else "is off")
