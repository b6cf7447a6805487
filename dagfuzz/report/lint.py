"""Lint findings for a terminal, for scripts, and as GitHub annotations."""

import os
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.text import Text

from dagfuzz.model.tablegen import LINT, LintFinding
from dagfuzz.report.escaping import visible
from dagfuzz.report.text import count, plain
from dagfuzz.store.lint_cases import LintCase

_UNPROVED = "The records cannot prove this: the back end's C++ may make it right."


def print_lint_findings(console: Console, findings: Sequence[LintFinding]) -> None:
    """In full, but for those that are accepted."""
    for finding in findings:
        if finding.accepted:
            continue
        style = "bold yellow" if finding.is_likely else "bold red"
        place = plain(f"{finding.location}: ", "bold")
        console.print(Text.assemble(place, (finding.rule, style)), soft_wrap=True)
        for prose in plain(finding.message), Text.assemble(("Fix: ", "cyan"), plain(finding.fix)):
            for line in prose.wrap(console, console.width - 2):
                line.rstrip()
                console.print(Text.assemble("  ", line))
        if finding.path:
            command = plain(f"dagfuzz corpus accept {shlex.quote(str(finding.path))}")
            console.print(Text.assemble(("  If it is meant: ", "cyan"), command), soft_wrap=True)
        console.print()


def lint_totals(findings: Sequence[LintFinding]) -> str:
    new = sum(not finding.accepted for finding in findings)
    return f"{count(new, 'new finding')}, {len(findings) - new} accepted"


def lint_record(finding: LintFinding) -> dict[str, Any]:
    """The keys of any other finding, and where the record is."""
    return {
        "oracle": LINT,
        "target": finding.target,
        "signature": finding.signature,
        "message": finding.message,
        "nodes": [],
        "case": None if finding.path is None else str(finding.path),
        "size": 0,
        "accepted": finding.accepted,
        "found_after": 0.0,
        "rule": finding.rule,
        "stage": "",
        "function": "",
        "excerpt": [],
        "llvm_says": "",
        "fix": finding.fix,
        "likely": [_UNPROVED] * finding.is_likely,
        "scheduler": "",
        "selector": "",
        "note": finding.note,
        "twins": [],
        "kind": "latent",
        "shown_by": None,
        "proof": [],
        "file": finding.location.file,
        "line": finding.location.line,
        "run_line": None,
        "command": "",
        "record": finding.record,
        "location": str(finding.location),
    }


def lint_case_record(case: LintCase) -> dict[str, Any]:
    return {
        "case": str(case.path),
        "oracle": LINT,
        "target": case.target,
        "signature": case.signature,
        "summary": case.summary,
        "diagnostic": "",
        "size": 0,
        "accepted": case.accepted,
        "note": case.note,
        "twin_of": None,
    }


def annotations(findings: Sequence[LintFinding]) -> Iterator[str]:
    """Workflow commands, which put each new finding on its line in a pull request."""
    workspace = Path(os.environ.get("GITHUB_WORKSPACE", "")).resolve()
    for finding in findings:
        if finding.accepted:
            continue
        file = Path(finding.location.file).resolve()
        properties = {
            "file": file.relative_to(workspace) if file.is_relative_to(workspace) else file,
            "line": finding.location.line,
            "title": f"dagfuzz lint: {finding.rule}",
        }
        listed = ",".join(f"{key}={_escaped(value, ':,')}" for key, value in properties.items())
        level = "warning" if finding.is_likely else "error"
        yield f"::{level} {listed}::" + _escaped(f"{finding.message}\nFix: {finding.fix}")


def _escaped(value: object, also: str = "") -> str:
    return visible(str(value)).translate({ord(c): f"%{ord(c):02X}" for c in f"%\n{also}"})
