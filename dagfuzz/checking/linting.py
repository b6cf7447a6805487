"""Lints a target's records, and looks each finding up in the corpus."""

from collections.abc import Callable
from pathlib import Path

from dagfuzz.model.records import LintFinding, Records
from dagfuzz.oracles.records import lint
from dagfuzz.store.files import StorageError
from dagfuzz.store.lint_cases import LintCases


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
