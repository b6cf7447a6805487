"""What `check` prints, for a terminal and as JSON."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from rich.console import Console
from rich.text import Text

from dagfuzz.inspection.results import FAILED, NOT_CHECKED, PASSED, Inspection, NotChecked, Origin
from dagfuzz.oracles import ORACLES
from dagfuzz.report.json_output import finding_record
from dagfuzz.report.terminal import print_finding
from dagfuzz.report.text import count, plain, value_share

MAX_NOTES_SHOWN = 8
MAX_PLACES_SHOWN = 3

_VARYING = re.compile(r"\bin function \S+ [^:]*: |(?<=[@%])[\w.]+|\b(?:t|0x)?\d[\da-f]*\b")


def cause_of(item: NotChecked) -> str:
    """Its reason, less the names and numbers that differ from one function to the next."""
    return _VARYING.sub("_", item.reason.strip().splitlines()[-1 if item.is_internal else 0])


def by_cause(items: Iterable[NotChecked]) -> list[list[NotChecked]]:
    """The commonest cause first."""
    groups = defaultdict(list)
    for item in items:
        groups[cause_of(item)].append(item)
    return sorted(groups.values(), key=len, reverse=True)


def print_check(console: Console, result: Inspection) -> None:
    _print_findings(console, result)
    for label, lines in _notes(result):
        for position, line in enumerate(lines):
            margin = Text(f"{'' if position else label:<9}", "cyan")
            for part in plain(line).wrap(console, console.width - len(margin)):
                part.rstrip()
                console.print(Text.assemble(margin, part))
                margin = Text(" " * len(margin))
    _print_not_checked(console, result.not_checked)
    console.print()
    if len(result.files) > 1:
        files = Counter(result.files.values())
        outcomes = ", ".join(f"{files[each]:,} {each}" for each in (PASSED, FAILED, NOT_CHECKED))
        console.print(f"{count(len(result.files), 'file')}: {outcomes}.", style="bold")
    total = len(result.findings) + result.more_findings
    unlisted = f" (the first {len(result.findings)} are shown)" * bool(result.more_findings)
    console.print(
        f"{count(result.checked, 'function')} checked: {count(total, 'finding')}{unlisted}. "
        f"{result.passed:,} passed, {result.failed:,} failed, "
        f"{len(result.not_checked):,} not checked.",
        style="bold",
    )


def check_json(result: Inspection, seconds: float) -> str:
    record = {
        "checked": result.checked,
        "seconds": round(seconds, 2),
        "oracles": dict(result.oracles),
        "findings": [_origin_record(at) | finding_record(each) for at, each in result.findings],
        "more_findings": result.more_findings,
        "passed": result.passed,
        "failed": result.failed,
        "not_checked": [_not_checked_record(item) for item in result.not_checked],
        "files": result.files,
        "not_run": result.not_run,
        "read": result.read,
        "skipped": result.skipped,
        "tracked": result.tracked,
        "untracked": result.untracked,
        "values": vars(result.values),
    }
    return json.dumps(record, indent=2)


def _print_findings(console: Console, result: Inspection) -> None:
    """Each signature is explained once."""
    groups = defaultdict(list)
    for origin, finding in result.findings:
        groups[finding.case.signature].append((origin, finding))
    for (origin, finding), *repeats in groups.values():
        command = f": RUN: {origin.command}" if origin.command else ""
        if command or len(result.files) > 1:
            console.print(plain(f"{origin}{command}", "dim"), soft_wrap=True)
        print_finding(console, finding, with_input=False)
        if repeats:
            console.print("  The same signature shows in", style="cyan")
            places = [f"{at}, in {each.function} ({each.case.target})" for at, each in repeats]
            for place in _abridged(places):
                console.print(plain(f"    {place}"), soft_wrap=True)
            console.print()


def _notes(result: Inspection) -> Iterator[tuple[str, list[str]]]:
    by_need = defaultdict(list)
    for name, needs in result.not_run.items():
        by_need[needs].append(name)
    yield "Read", _abridged(result.read)
    yield "Skipped", _abridged(result.skipped)
    yield "Ran", [", ".join(name for name in ORACLES if name in result.ran)] * bool(result.ran)
    yield "Not run", [f"{', '.join(names)}: needs {needs}" for needs, names in by_need.items()]
    if result.tracked + result.untracked:
        effects = f"{result.tracked:,} tracked, {result.untracked:,} untracked"
        yield "Effects", _abridged([effects, *result.untracked_examples])
    if result.values.results:
        yield "Values", [value_share(result.values)]


def _print_not_checked(console: Console, items: list[NotChecked]) -> None:
    if items:
        console.print("\nNot checked", style="bold yellow")
    for group in by_cause(items):
        reason = cause_of(group[0]) if group[0].is_internal else group[0].reason
        console.print(plain(f"{len(group):>6}  {reason}"), soft_wrap=True)
        for place in _abridged([_place(item) for item in group], MAX_PLACES_SHOWN):
            console.print(plain(f"{'':10}{place}", "dim"), soft_wrap=True)


def _place(item: NotChecked) -> str:
    return f"{item.place} ({item.origin.target})" if item.origin.target else item.place


def _abridged(lines: list[str], most: int = MAX_NOTES_SHOWN) -> list[str]:
    more = len(lines) - most
    return lines[:most] + [f"and {more:,} more (see --json)"] * (more > 0)


def _origin_record(origin: Origin) -> dict[str, object]:
    return {"file": origin.file, "run_line": origin.run_line, "command": origin.command}


def _not_checked_record(item: NotChecked) -> dict[str, object]:
    return _origin_record(item.origin) | {
        "target": item.origin.target,
        "function": item.function,
        "line": item.line,
        "reason": item.reason,
        "cause": cause_of(item),
        "internal_error": item.is_internal,
    }
