"""Turns what the oracles said of a run into a Finding."""

from dataclasses import replace

from dagfuzz.checking.checker import AnySettings, Outcome
from dagfuzz.checking.executing import EXECUTION, confirmation
from dagfuzz.formats.case import one_line
from dagfuzz.model.finding import Case, Finding
from dagfuzz.model.settings import Settings
from dagfuzz.model.violation import Violation
from dagfuzz.store.corpus import Entry
from dagfuzz.triage.identity import FailurePlace, Identity
from dagfuzz.triage.operations import Operations, operations_in

SUMMARY_CHARACTERS = 300


def make_finding(
    outcome: Outcome, place: FailurePlace, body: str, size: int, compiler: str, is_dag: bool = False
) -> Finding:
    violation = outcome.violations[place]
    shown = violation if violation.oracle == EXECUTION else confirmation(violation, outcome.verdict)
    if shown and shown is not violation:
        message = f"{violation.message}\nConfirmed by running it. {shown.message}"
        violation = replace(violation, message=message)
    is_llvm = isinstance(outcome.settings, Settings)
    settings = outcome.settings
    if isinstance(settings, Settings) and violation.oracle == EXECUTION:
        settings = replace(settings, whole_pipeline=True)  # so that its RUN line shows the code
    said = outcome.diagnostic
    case = Case(
        body=body,
        settings=settings,
        oracle=violation.oracle,
        signature=str(Identity(place, operations_needed(body, settings))),
        summary=brief(violation.message.partition("\n")[0]),
        size=size,
        diagnostic=brief(said.summary) if said else "",
        compiler=compiler if is_llvm else "",
        assertions=outcome.assertions,
        evidence=tuple(map(one_line, shown.excerpt)) if shown else (),
        is_dag=is_dag,
    )
    return Finding(case, violation, (said.text or said.summary) if said else "")


def operations_needed(body: str, settings: AnySettings) -> Operations | None:
    """The reference engine is traced in full, so there the place alone tells bugs apart."""
    return operations_in(body) if body and isinstance(settings, Settings) else None


def brief(text: str) -> str:
    """One line, cut at the end of a sentence where there is one."""
    line = one_line(text)
    if len(line) <= SUMMARY_CHARACTERS:
        return line
    sentences, stop, _ = line[:SUMMARY_CHARACTERS].rpartition(". ")
    return f"{sentences}." if stop else f"{line[:SUMMARY_CHARACTERS]}..."


def stated_finding(entry: Entry) -> Finding:
    """What a case's header says, with no replay."""
    case = entry.case
    return Finding(case, Violation(case.oracle, "", case.summary), case.diagnostic, entry.path)
