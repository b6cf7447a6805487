"""The report in short, as Markdown for a CI job's summary."""

from dagfuzz.model.summary import FIGURES, Summary
from dagfuzz.report.digest import ACCEPTED, PASSING, Digest, Item
from dagfuzz.report.markdown import block, paragraphs, prose, row, span
from dagfuzz.report.text import count

# GitHub drops a summary of over 1 MiB.
MAX_LISTED = 25
MAX_PROGRAM = 4000  # characters
MAX_SENTENCE = 400


def job_summary(digest: Digest) -> str:
    new = digest.new
    headline = count(len(new), "new finding") if new else "nothing new"
    incomplete = digest.summary.incomplete if digest.summary else []
    damaged = [f"- Damaged: {span(str(error))}" for error in digest.damaged[:MAX_LISTED]]
    return paragraphs(
        f"## dagfuzz: {headline}" + ", but not all was checked" * bool(incomplete),
        "\n".join(f"- {prose(shortfall, MAX_SENTENCE)}" for shortfall in incomplete),
        *(_finding(item) for item in new[:MAX_LISTED]),
        _more(new),
        "\n".join(damaged),
        _listed("Accepted", digest.having(ACCEPTED)),
        _listed("Now passing", digest.having(PASSING)),
        _campaign(digest.summary) if digest.summary else "",
    )


def _listed(title: str, items: list[Item]) -> str:
    lines = [
        f"- {span(str(path))}: {prose(case.note or case.summary, MAX_SENTENCE)}"
        for path, case, _ in (item.entry for item in items[:MAX_LISTED])
    ]
    return paragraphs(f"### {title}", "\n".join(lines), _more(items)).rstrip() if items else ""


def _more(items: list[Item]) -> str:
    return f"And {len(items) - MAX_LISTED:,} more." if len(items) > MAX_LISTED else ""


def _finding(item: Item) -> str:
    case = item.finding.case
    kind = case.harm.value[0].upper() + case.harm.value[1:]
    return paragraphs(
        f"### {span(case.oracle)} on {span(case.target)}",
        f"**{kind}.** {prose(case.summary, MAX_SENTENCE)}",
        "\n".join(f"- Also {span(line)}" for line in item.duplicate_lines[:MAX_LISTED]),
        f"<details><summary>Program ({count(case.size, 'operation')}) and commands</summary>",
        block(case.body, "llvm") if len(case.body) <= MAX_PROGRAM else "",
        block("\n".join(item.commands), "sh"),
        "</details>",
    ).rstrip()


def _campaign(summary: Summary) -> str:
    rows = [row("target", *FIGURES), row("---", *["---:"] * len(FIGURES))]
    for name, target in summary.targets.items():
        rows.append(row(span(name), *(f"{figure:,}" for figure in target.figures.values())))
    compiler = f" with {prose(summary.compiler)}" if summary.compiler else ""
    return paragraphs(
        "### Last campaign",
        f"{count(summary.checked, 'run')} in {summary.seconds:,.0f} s{compiler}, "
        f"from seed {summary.seed}.",
        "\n".join(rows),
    ).rstrip()
