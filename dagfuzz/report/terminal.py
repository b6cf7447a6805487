"""Findings and summaries for a terminal."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from io import StringIO
from textwrap import shorten

from rich.console import Console
from rich.table import Table
from rich.text import Text

from dagfuzz.formats.case import print_case
from dagfuzz.model.finding import UNKNOWN, Finding
from dagfuzz.model.settings import SDAG, SELECTORS
from dagfuzz.model.summary import FIGURES, Summary
from dagfuzz.report.search_extent import seed_lines, unreached_lines
from dagfuzz.report.text import count, plain, table, text_console, value_share

MAX_LINES = 24
MAX_REASONS_SHOWN = 5


def headline(finding: Finding) -> Text:
    case, violation = finding.case, finding.violation
    line = Text()
    line.append_text(plain(violation.oracle, "bold yellow" if case.accepted else "bold red"))
    if case.target != UNKNOWN:
        line.append_text(plain(f" on {case.target}", "bold"))
    if finding.function:
        line.append_text(plain(f" in {finding.function}"))
    if violation.stage:
        line.append_text(plain(f", at stage {violation.stage!r}"))
    if selector := case.settings.special_selector:
        line.append(f" (under {selector})", "dim")
    if case.settings.scheduler:
        line.append_text(plain(f" (needs the {case.settings.scheduler} scheduler)", "dim"))
    if case.accepted:
        line.append(" (accepted)", "dim")
    return line


def print_finding(console: Console, finding: Finding, with_input: bool = True) -> None:
    console.print(headline(finding), soft_wrap=True)
    for label, text, is_code in _sections(finding, with_input):
        if is_code:  # never wrapped, so that it can be pasted
            console.print(Text(f"  {label}", "cyan"))
            lines = text.strip("\n").splitlines()
            if len(lines) > MAX_LINES and (finding.path or label != "Input"):
                lines[MAX_LINES:] = [f"... and {len(lines) - MAX_LINES} more lines"]
            console.print(
                plain("\n".join(f"    {line}".rstrip() for line in lines)), soft_wrap=True
            )
        else:
            prose = Text.assemble((f"{label}: " if label else "", "cyan"), plain(text))
            _print_beside(console, Text("  "), prose)
    if finding.path and with_input:
        command = plain(f"dagfuzz replay {shlex.quote(str(finding.path))}")
        console.print(Text.assemble(("  Replay: ", "cyan"), command), soft_wrap=True)
    console.print()


def _print_beside(console: Console, margin: Text, prose: Text) -> None:
    for line in prose.wrap(console, console.width - len(margin)):
        line.rstrip()
        console.print(Text.assemble(margin, line))
        margin = Text(" " * len(margin))


def duplicate_line(duplicate: Finding) -> str:
    return f"{duplicate.case.oracle} on {duplicate.case.target}: {duplicate.path or 'unsaved'}"


def finding_text(finding: Finding) -> str:
    text = StringIO()
    print_finding(text_console(text), finding)
    return text.getvalue()


def _sections(finding: Finding, with_input: bool) -> Iterator[tuple[str, str, bool]]:
    violation = finding.violation
    said = finding.diagnostic.strip()
    message = violation.message.replace(said, "").strip() if "\n" in said else violation.message
    sections = [
        ("Kind", finding.case.harm.explained, False),
        ("", message, False),
        ("Input", finding.case.body if with_input else "", True),
        (f"Before ({violation.earlier_stage})", "\n".join(violation.earlier_excerpt), True),
        (violation.stage or "Where", "\n".join(violation.excerpt), True),
        ("Proof", "\n".join(finding.proof), True),
        ("The compiler said", said if said not in message else "", True),
        ("LLVM would say", violation.llvm_says if not said else "", False),
        *(("Likely", cause, False) for cause in violation.likely),
        ("Usual fix", violation.fix, False),
        ("Also shows as", "\n".join(map(duplicate_line, finding.duplicates)), True),
    ]
    return (section for section in sections if section[1])


def targets_table(summary: Summary) -> Table:
    made = table("target", *FIGURES, numbers=len(FIGURES))
    for name, target in summary.targets.items():
        made.add_row(plain(name), *(f"{figure:,}" for figure in target.figures.values()))
    return made


def oracle_counts(ran: Mapping[str, int], chosen: Iterable[str]) -> Text:
    """An oracle that checked nothing stands out."""
    counts = (
        Text(f"{name}={ran.get(name, 0):,}", "" if ran.get(name) else "yellow") for name in chosen
    )
    return Text.assemble(("Runs judged by each oracle: ", "bold"), Text("  ").join(counts))


def _selector_counts(summary: Summary) -> Text:
    counts = (
        f"{SELECTORS[name]} {each['runs']:,}"
        + (f" (and {each['fallbacks']:,} that fell back)" if each["fallbacks"] else "")
        for name, each in summary.selectors.items()
    )
    return Text.assemble(("Runs compiled by each selector: ", "bold"), ", ".join(counts))


def print_found(console: Console, finding: Finding, duplicate: Finding | None = None) -> None:
    """In full unless it is accepted or a duplicate; as a whole case if it could not be saved."""
    if duplicate and not finding.case.accepted:
        line = f"{duplicate.path or 'An unsaved case'} also shows as {duplicate_line(finding)}\n"
        console.print(plain(line), soft_wrap=True)
    elif not finding.case.accepted:
        print_finding(console, finding)
    if finding.path is None:
        console.print("This case could not be saved. Keep it from here:", style="bold")
        console.print(plain(print_case(finding.case)), soft_wrap=True)


def print_campaign(
    console: Console, summary: Summary, findings: Sequence[Finding], oracles: Iterable[str]
) -> None:
    console.print(targets_table(summary), "")
    for name, target in summary.targets.items():
        for label, reasons in ("checked", target.not_checked), ("executed", target.not_executed):
            if reasons:
                listed = plain(f"Not {label} on {name}: {_by_count(reasons)}", "dim")
                _print_beside(console, Text(), listed)
    for line in (*seed_lines(summary.seeds), *unreached_lines(summary)):
        _print_beside(console, Text(), line)
    if (values := summary.values).results:
        line = Text.assemble(("Values: ", "bold"), plain(value_share(values)))
        _print_beside(console, Text(), line)
    if summary.selectors.keys() - {SDAG}:
        _print_beside(console, Text(), _selector_counts(summary))
    _print_beside(console, Text(), oracle_counts(summary.oracles, oracles))
    console.print()
    for finding in findings:
        status = ("accepted ", "yellow") if finding.case.accepted else ("new      ", "bold red")
        about = finding.case.note or shorten(finding.case.summary, 90)
        line = plain(f"{finding.path or 'unsaved'}  [{finding.case.harm.kind}]  {about}")
        console.print(Text.assemble(status, line), soft_wrap=True)
        for duplicate in finding.duplicates:
            console.print(plain(f"{'':9}  also {duplicate_line(duplicate)}", "dim"), soft_wrap=True)
    unchecked = summary.not_checked.total()
    new = sum(not finding.case.accepted for finding in findings)
    console.print(
        f"{count(summary.checked + unchecked, 'run')} in {summary.seconds:.1f} s: "
        f"{summary.checked - summary.failed:,} passed, {summary.failed:,} failed, "
        f"{unchecked:,} not checked. {count(new, 'new finding')}, {len(findings) - new} accepted.",
        style="bold",
        soft_wrap=True,
    )
    for shortfall in summary.incomplete if new else ():  # or else it is the command's error
        console.print(plain(f"Incomplete: {shortfall}", "yellow"), soft_wrap=True)


def _by_count(reasons: Counter[str]) -> str:
    shown = [f"{reason} ({runs:,})" for reason, runs in reasons.most_common(MAX_REASONS_SHOWN)]
    more = len(reasons) - len(shown)
    return "; ".join(shown + [f"and {more} more (see --json)"] * bool(more))
