"""The report as one page: findings first, and then what the campaign was worth."""

import shlex
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime

from dagfuzz.formats.llc_options import llc_command
from dagfuzz.model.settings import Settings
from dagfuzz.model.summary import Summary
from dagfuzz.oracles import ORACLES
from dagfuzz.report.digest import ACCEPTED, NEW, PASSING, Digest, Item
from dagfuzz.report.markup import Markup, code, document, explanation, joined, tag
from dagfuzz.report.picture.html import figure
from dagfuzz.report.plots import plot
from dagfuzz.report.terminal import duplicate_line
from dagfuzz.report.text import count

OPEN_FINDINGS = 3  # the first new ones start unfolded


def html_page(digest: Digest) -> str:
    summary = digest.summary
    damaged = [tag("p", f"Damaged: {error}", kind="notice") for error in digest.damaged]
    return document(
        f"dagfuzz: {count(len(digest.new), 'new finding')}",
        tag("h1", "dagfuzz report"),
        tag("p", _provenance(summary), kind="aside"),
        *(tag("p", f"Incomplete: {each}") for each in (summary.incomplete if summary else ())),
        tag("div", *_tiles(digest), kind="tiles"),
        tag("section", tag("h2", "Findings"), *damaged, *_findings(digest), id="findings"),
        *((_plots(summary), _reach(summary)) if summary else ()),
    )


def _provenance(summary: Summary | None) -> str:
    if summary is None:
        return "This corpus has no record of a campaign, so only its cases are shown."
    ended = f"{datetime.fromtimestamp(summary.ended, UTC):%Y-%m-%d %H:%M} UTC"
    facts = [summary.compiler, f"{summary.seconds:,.0f} s", f"seed {summary.seed}", ended]
    return f"Last campaign: {' · '.join(filter(None, facts))}"


def _tiles(digest: Digest) -> Iterator[Markup]:
    new, summary = len(digest.new), digest.summary
    figures = [
        (new, "new", "bad" if new else "" if summary and summary.incomplete else "good"),
        (len(digest.having(ACCEPTED)), "accepted", ""),
    ]
    if passing := digest.having(PASSING):
        figures.append((len(passing), "now passing", "good"))
    if summary:
        figures += [
            (summary.checked, "runs checked", ""),
            (summary.not_checked.total(), "not checked", "bad" * bool(summary.incomplete)),
            (len(summary.targets), "targets" if len(summary.targets) != 1 else "target", ""),
        ]
    for number, label, mood in figures:
        yield tag("div", tag("b", f"{number:,}"), label, kind=f"tile {mood}")


def _findings(digest: Digest) -> Iterator[Markup]:
    if not digest.items:
        checked = f" in {count(digest.summary.checked, 'run')}" if digest.summary else ""
        yield tag("p", f"Nothing was found{checked}.")
        return
    cases = [item.entry.case for item in digest.items]
    yield tag(
        "form",
        _choice("target", "All targets", (case.target for case in cases)),
        _choice("oracle", "All oracles", (case.oracle for case in cases)),
        _choice("status", "Any status", (item.standing for item in digest.items)),
        tag("input", type="search", name="words", placeholder="Search", aria_label="Search"),
        tag("output"),
        id="filters",
        hidden="",  # until the script that serves it has run
    )
    for position, item in enumerate(digest.items):
        yield _finding(item, position)


def _choice(name: str, everything: str, values: Iterable[str]) -> Markup:
    counts = sorted(Counter(values).items())
    options = (tag("option", f"{value} ({number:,})", value=value) for value, number in counts)
    return tag("select", tag("option", everything, value=""), *options, name=name, aria_label=name)


def _finding(item: Item, position: int) -> Markup:
    case, violation, said = item.entry.case, item.finding.violation, item.finding.diagnostic
    facts = [
        count(case.size, "operation"),
        case.compiler,
        count(len(item.duplicates), "duplicate") * bool(item.duplicates),
        "found again" * (item.found_last and case.accepted),
    ]
    heading = tag(
        "summary",
        *(tag("span", text, kind=f"badge {kind}") for text, kind in _badges(item)),
        f"{case.oracle} on {case.target}",
        tag("small", " · ".join(filter(None, facts))),
        tag("p", case.summary),
    )
    listings = [
        code("DAG" if case.is_dag else "Program", case.body),
        code("The compiler said", said),
        code(f"Before: {violation.earlier_stage}", "\n".join(violation.earlier_excerpt)),
        code(violation.stage or "Where", "\n".join(violation.excerpt)),
        code(
            "Also shows as",
            "\n".join(duplicate_line(duplicate.finding) for duplicate in item.duplicates),
        ),
    ]
    return tag(
        "details",
        heading,
        tag("p", item.remark, kind="notice") if item.remark else "",
        tag("p", f"Note: {case.note}") if case.note else "",
        explanation(violation, has_spoken=bool(said)),
        tag("div", *listings, kind="listings"),
        figure(item.panels) if item.panels else "",
        tag("div", code("Commands", "\n".join(_commands(item))), kind="commands"),
        kind="finding",
        id=f"finding-{position + 1}",
        data_target=case.target,
        data_oracle=case.oracle,
        data_status=item.standing,
        **({"open": ""} if position < OPEN_FINDINGS and item.standing == NEW else {}),
    )


def _badges(item: Item) -> Iterator[tuple[str, str]]:
    case = item.entry.case
    yield item.standing, item.standing
    if not isinstance(case.settings, Settings):
        if case.settings.fault:
            yield f"planted: {case.settings.fault}", ""
        return
    if not case.diagnostic:
        yield "silent", "silent"
    if case.settings.scheduler:
        yield f"needs the {case.settings.scheduler} scheduler", ""


def _commands(item: Item) -> Iterator[str]:
    case, path = item.entry.case, shlex.quote(str(item.entry.path))
    if isinstance(case.settings, Settings):
        yield f"{llc_command(case.settings)} < {path}"
    yield f"dagfuzz replay {path}"
    if not item.status:
        yield f"dagfuzz show {path} -o picture.html"
    yield f"dagfuzz export {path} -o bug.md"
    if item.standing == NEW:
        yield f"dagfuzz corpus accept {path}"


def _plots(summary: Summary) -> Markup:
    samples = summary.samples
    plots = [
        plot("Coverage", [(sample.seconds, sample.coverage) for sample in samples]),
        plot("Findings", [(sample.seconds, sample.findings) for sample in samples], stepped=True),
        plot("Runs checked", [(sample.seconds, sample.checked) for sample in samples]),
    ]
    advice = (
        "Coverage counts the distinct matcher steps, opcodes, folds and scheduler back-offs that "
        "were reached. If it is still rising at the end, a longer run would reach more."
    )
    return tag(
        "section",
        tag("h2", "Over time"),
        tag("div", *plots, kind="plots"),
        tag("p", advice, kind="aside"),
        id="plots",
    )


def _reach(summary: Summary) -> Markup:
    targets = list(summary.targets.values())
    totals = [
        {
            "runs checked": target.checked,
            "coverage": target.coverage,
            "machine opcodes": target.opcodes,
            "effects tracked": target.tracked,
            "effects untracked": target.untracked,
        }
        for target in targets
    ]
    short = Counter(name.partition("-")[0] for name in summary.targets)
    columns = [
        tag("th", first if short[first := name.partition("-")[0]] == 1 else name, title=name)
        for name in summary.targets
    ]
    table = tag(
        "table",
        _group("Totals", columns, totals, names=totals[0] if totals else ()),
        _group("Runs checked by each oracle", columns, [t.oracles for t in targets], ORACLES),
        _group("Programs with each feature", columns, [t.features for t in targets]),
        _group("Hard paths taken", columns, [t.events for t in targets]),
    )
    lacking = [
        tag(
            "details",
            tag("summary", f"Unsupported on {name}", tag("small", str(len(target.unsupported)))),
            tag(
                "ul", *(tag("li", tag("code", a), f": {b}") for a, b in target.unsupported.items())
            ),
        )
        for name, target in summary.targets.items()
        if target.unsupported
    ]
    return tag(
        "section",
        tag("h2", "What was checked"),
        tag("p", "A clean result says nothing of a row that shows a dash.", kind="aside"),
        tag("div", table, kind="scroller"),
        *lacking,
        id="reach",
    )


def _group(
    title: str,
    columns: Sequence[Markup],
    counts: Sequence[Mapping[str, int]],
    names: Iterable[str] = (),
) -> Markup:
    """A row for each of `names`, and for anything else that a target counted."""
    rows = [
        tag("tr", tag("th", name), *(_cell(each.get(name, 0)) for each in counts))
        for name in dict.fromkeys([*names, *sorted({name for each in counts for name in each})])
    ]
    heading = tag("tr", tag("th", title), *columns, kind="group")
    return tag("tbody", heading, *rows) if rows else joined()


def _cell(number: int) -> Markup:
    return tag("td", f"{number:,}") if number else tag("td", "\N{EN DASH}", kind="none")
