"""The report as one page: findings first, and then what the campaign was worth."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime

from dagfuzz.model.summary import FIGURES, Summary
from dagfuzz.oracles import ORACLES
from dagfuzz.report.digest import Digest
from dagfuzz.report.html import render
from dagfuzz.report.html.plots import plot
from dagfuzz.report.text import count


def html_page(digest: Digest) -> str:
    cases = [item.finding.case for item in digest.items]
    return render(
        "report.html",
        title=f"dagfuzz: {count(len(digest.new), 'new finding')}",
        digest=digest,
        summary=digest.summary,
        filters={
            "kind": ("Any kind", Counter(case.harm.kind for case in cases)),
            "target": ("All targets", Counter(case.target for case in cases)),
            "oracle": ("All oracles", Counter(case.oracle for case in cases)),
            "status": ("Any status", Counter(item.standing for item in digest.items)),
        },
        **(_campaign(digest.summary) if digest.summary else {}),
    )


def _campaign(summary: Summary) -> dict[str, object]:
    samples, targets = summary.samples, summary.targets.values()
    short = {name: name.partition("-")[0] for name in summary.targets}
    uses = Counter(short.values())
    return {
        "ended": f"{datetime.fromtimestamp(summary.ended, UTC):%Y-%m-%d %H:%M}",
        "plots": [
            plot("Coverage", [(each.seconds, each.coverage) for each in samples]),
            plot("Findings", [(each.seconds, each.findings) for each in samples], stepped=True),
            plot("Runs checked", [(each.seconds, each.checked) for each in samples]),
        ],
        "columns": {name: first if uses[first] == 1 else name for name, first in short.items()},
        "tables": {
            "Totals": _rows([each.figures for each in targets], FIGURES),
            "Runs judged by each oracle": _rows([each.oracles for each in targets], ORACLES),
            "Programs with each feature": _rows([each.features for each in targets]),
            "Hard paths taken": _rows([each.events for each in targets]),
        },
    }


def _rows(counts: Sequence[Mapping[str, int]], names: Iterable[str] = ()) -> dict[str, list[int]]:
    """A row for each of `names`, and for anything else that a target counted."""
    counted = sorted({name for each in counts for name in each})
    return {name: [each.get(name, 0) for each in counts] for name in (*names, *counted)}
