"""Turns what the oracles said of a run into a Finding."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from dagfuzz.checking.checker import Outcome
from dagfuzz.checking.executing import EXECUTION, confirmation
from dagfuzz.formats.case import one_line
from dagfuzz.model.finding import Case, Finding
from dagfuzz.model.settings import Settings
from dagfuzz.model.violation import Violation
from dagfuzz.store.corpus import Entry
from dagfuzz.triage.duplicates import grouped

SUMMARY_CHARACTERS = 300


def make_finding(
    outcome: Outcome, signature: str, body: str, size: int, compiler: str, is_dag: bool = False
) -> Finding:
    violation = outcome.violations[signature]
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
        signature=signature,
        summary=_brief(violation.message.partition("\n")[0]),
        size=size,
        diagnostic=_brief(said.summary) if said else "",
        compiler=compiler if is_llvm else "",
        aliases=tuple(name for name in outcome.untraced_signatures if name != signature),
        evidence=tuple(map(one_line, shown.excerpt)) if shown else (),
        is_dag=is_dag,
    )
    return Finding(case, violation, (said.text or said.summary) if said else "")


def _brief(text: str) -> str:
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


def twin_paths(entries: Iterable[Entry]) -> dict[Path | None, Path | None]:
    """For each case that is a twin, the case under which it is shown."""
    findings = grouped(map(stated_finding, entries))
    return {twin.path: finding.path for finding in findings for twin in finding.twins}


def finding_of_replay(case: Case, outcome: Outcome, path: Path | None = None) -> Finding | None:
    """The case's own finding if it still shows, else whatever else now fails, else None."""
    if not outcome.violations:
        return None
    own = [name for name in (case.signature, *case.aliases) if name in outcome.violations]
    signature = own[0] if own else next(iter(outcome.violations))
    found = make_finding(outcome, signature, case.body, case.size, case.compiler, case.is_dag)
    return replace(found, case=case if own else found.case, path=path)
