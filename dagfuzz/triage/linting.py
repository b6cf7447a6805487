"""Lints a target's records, and looks each finding up in the corpus."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from dagfuzz.errors import InputError
from dagfuzz.formats.case import one_line
from dagfuzz.model.tablegen import LintFinding, Records
from dagfuzz.oracles.records import lint
from dagfuzz.store.files import StorageError
from dagfuzz.store.lint_cases import LintCases, load_lint_case


def lint_findings(
    records: Records, corpus: Path, notify: Callable[[str], None]
) -> list[LintFinding]:
    """A new finding is saved as a case. One that cannot be saved is still returned."""
    cases = LintCases(corpus)
    for error in cases.damaged:
        notify(f"Skipped {error}")
    findings = cases.marked(lint(records))
    try:
        for position, finding in enumerate(findings):
            findings[position] = finding if finding.path else cases.save(finding)
    except StorageError as error:
        notify(f"The findings cannot be saved: {error}")
    return findings


def replay_lint_cases(
    files: Sequence[Path], records: Records | None
) -> Iterator[tuple[Path, LintFinding | str | InputError | None]]:
    """For each case its finding, None if that is gone, or else why it was not checked."""
    found = {one_line(each.signature): each for each in lint(records)} if records and files else {}
    for file in files:
        try:
            case = load_lint_case(file)
        except InputError as error:
            yield file, error
            continue
        if not records or records.target.name != case.target:
            yield file, f"a lint case needs the records of {case.target}: pass --td"
        elif finding := found.get(case.signature):
            yield file, replace(finding, path=file, accepted=case.accepted, note=case.note)
        else:
            yield file, None
