"""The JSON that `run`, `replay` and `check` print. Scripts rely on these keys."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from dagfuzz.model.finding import Case, Finding, Harm
from dagfuzz.model.summary import Summary
from dagfuzz.model.tablegen import LINT, LintFinding
from dagfuzz.model.violation import ValueShare
from dagfuzz.report.lint import lint_case_record, lint_record
from dagfuzz.store.corpus import Entry
from dagfuzz.store.lint_cases import LintCase

_SHOWN_BY = {Harm.RUN: "run", Harm.DAG_RUN: "dag", Harm.CODE: "machine-code"}


def message_of(finding: Finding) -> str:
    """What broke, followed by the compiler's own diagnostic where that is not in it already."""
    message, said = finding.violation.message, finding.diagnostic.strip()
    return message if said in message else f"{message}\n{said}"


def finding_record(finding: Finding | LintFinding) -> dict[str, Any]:
    if isinstance(finding, LintFinding):
        return lint_record(finding)
    case, violation = finding.case, finding.violation
    return {
        "oracle": violation.oracle,
        "target": case.target,
        "signature": case.signature,
        "message": message_of(finding),
        "nodes": list(violation.nodes),
        "case": None if finding.path is None else str(finding.path),
        "size": case.size,
        "accepted": case.accepted,
        "found_after": round(finding.found_after, 2),
        "rule": violation.rule,
        "stage": violation.stage,
        "function": finding.function,
        "excerpt": list(violation.excerpt),
        "llvm_says": violation.llvm_says,
        "fix": violation.fix,
        "likely": list(violation.likely),
        "scheduler": case.settings.scheduler,
        "selector": case.settings.selector,
        "note": case.note,
        "twins": [finding_record(each) for each in finding.duplicates],
    } | _harm_record(case)


def _harm_record(case: Case) -> dict[str, Any]:
    return {
        "kind": case.harm.kind.replace(" ", "-"),
        "shown_by": _SHOWN_BY.get(case.harm),
        "proof": [*case.proof, *case.evidence],
    }


def result_json(
    checked: int,
    seconds: float,
    oracles: Mapping[str, int],
    findings: Iterable[Finding | LintFinding],
    **more: object,
) -> str:
    result = {
        "checked": checked,
        "seconds": round(seconds, 2),
        "oracles": dict(oracles),
        "findings": [finding_record(finding) for finding in findings],
    }
    return json.dumps(result | more, indent=2)


def campaign_json(summary: Summary, findings: Iterable[Finding | LintFinding]) -> str:
    return result_json(
        summary.checked,
        summary.seconds,
        summary.oracles,
        findings,
        passed=summary.checked - summary.failed,
        failed=summary.failed,
        not_checked=summary.not_checked,
        incomplete=summary.incomplete,
        selectors=summary.selectors,
        seed=summary.seed,
        compiler=summary.compiler,
        seeds=vars(summary.seeds) | {"files_read": len(summary.seeds.files_read)},
        targets={name: vars(t) | {"values": vars(t.values)} for name, t in summary.targets.items()},
    )


def lint_json(checked: int, seconds: float, findings: Sequence[LintFinding], read: str) -> str:
    """With the keys of `check`. What is counted is instructions, less the records at fault."""
    failed = min(len({finding.record for finding in findings}), checked)
    empty = {"more_findings": 0, "not_run": {}, "skipped": [], "tracked": 0, "untracked": 0}
    empty["values"] = vars(ValueShare())
    counts = {"passed": checked - failed, "failed": failed, "not_checked": [], "files": {}}
    return result_json(checked, seconds, {LINT: checked}, findings, read=[read], **counts, **empty)


def cases_json(
    entries: Iterable[Entry],
    duplicate_of: Mapping[Path | None, Path | None],
    linted: Iterable[LintCase] = (),
) -> str:
    keys = ("oracle", "target", "signature", "summary", "diagnostic", "size", "accepted", "note")
    cases = [
        {"case": str(path)}
        | {key: getattr(case, key) for key in keys}
        | _harm_record(case)
        | {"twin_of": str(duplicate_of[path]) if path in duplicate_of else None}
        for path, case, _ in entries
    ]
    cases += map(lint_case_record, linted)
    return json.dumps({"cases": cases}, indent=2)
