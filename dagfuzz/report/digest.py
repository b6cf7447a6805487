"""What a report tells of: the cases of a corpus, most urgent first, and its last campaign."""

import shlex
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from dagfuzz.checking.checker import Checker
from dagfuzz.errors import DagfuzzError, InputError
from dagfuzz.formats.llc_options import llc_command
from dagfuzz.model.finding import Finding
from dagfuzz.model.summary import Summary
from dagfuzz.report.picture.panels import panels_of
from dagfuzz.report.picture.scene import Panel
from dagfuzz.report.terminal import duplicate_line
from dagfuzz.store.corpus import Corpus, Entry
from dagfuzz.store.state import SearchState
from dagfuzz.triage.findings import stated_finding
from dagfuzz.triage.grouping import grouped
from dagfuzz.triage.replaying import CHANGED, FIXED, KEPT, replay_entry

NEW, ACCEPTED, PASSING = "new", "accepted", "passing"

CRASH_NODES = 24  # drawn of the DAG that a compiler died on


@dataclass
class Item:
    """A case. Until it is replayed, its finding holds only what its header says."""

    entry: Entry
    finding: Finding
    found_last: bool  # by the last campaign
    status: str = ""  # of its replay
    remark: str = ""  # why the replay gave no explanation
    panels: list[Panel] = field(default_factory=list)
    duplicates: list["Item"] = field(default_factory=list)

    @property
    def standing(self) -> str:
        if self.status == FIXED and not self.found_last:
            return PASSING
        return ACCEPTED if self.entry.case.accepted else NEW

    @property
    def duplicate_lines(self) -> list[str]:
        return [duplicate_line(each.finding) for each in self.duplicates]

    @property
    def commands(self) -> Iterator[str]:
        """What a reader can do next."""
        path = shlex.quote(str(self.entry.path))
        if command := llc_command(self.entry.case.settings):
            yield f"{command} < {path}"
        yield f"dagfuzz replay {path}"
        if not self.status:
            yield f"dagfuzz show {path} -o picture.html"
        yield f"dagfuzz export {path} -o bug.md"
        if self.standing == NEW:
            yield f"dagfuzz corpus accept {path}"

    def replay(self, checker: Checker) -> None:
        try:
            again = replay_entry(self.entry, checker)
        except InputError as error:
            self.remark = f"It could not be replayed: {error.cause}"
            return
        self.status = again.status
        engine = again.outcome.compiler or "the reference engine"
        if again.finding and again.status == KEPT:
            self.finding = replace(again.finding, duplicates=self.finding.duplicates)
            self.panels = panels_of(again.outcome.trace, again.finding.violation, CRASH_NODES)
        elif again.finding and again.status == CHANGED:
            self.remark = f"With {engine} it fails another way: {again.finding.case.summary}"
        elif again.status == FIXED:
            # What the campaign just found is not fixed: this is another compiler than it had.
            hint = " To explain it, give --llc the campaign's compiler." * self.found_last
            self.remark = f"It passes with {engine}.{hint}"
        else:
            self.remark = f"It was not checked: {again.reason}"


@dataclass
class Digest:
    items: list[Item]
    summary: Summary | None
    damaged: list[InputError] = field(default_factory=list)

    @property
    def new(self) -> list[Item]:
        return self.having(NEW)

    def having(self, standing: str) -> list[Item]:
        return [item for item in self.items if item.standing == standing]

    def explain(self, checker: Checker, limit: int) -> None:
        """Replays the first cases. Those that now pass go to the end."""
        for item in islice(self.items, limit):
            item.replay(checker)
            if item.standing == PASSING:  # its duplicates may still fail
                self.items += _joined(item.duplicates)
                item.duplicates = []
        self.items.sort(key=lambda item: (item.standing == PASSING, item.finding.rank))


def read_digest(root: Path, trusted: Collection[str] = ()) -> Digest:
    if not root.is_dir():
        raise DagfuzzError(f"{root}: no such folder; name the corpus with --corpus")
    corpus = Corpus(root, trusted)
    summary = SearchState(root).last_campaign()
    found = set(summary.signatures if summary else ())
    items = [Item(e, stated_finding(e), e.case.signature in found) for e in corpus.entries]
    return Digest(_joined(items), summary, corpus.damaged)


def _joined(items: list[Item]) -> list[Item]:
    """An item for each bug, which holds those of its duplicates."""
    by_path = {item.finding.path: item for item in items}
    return [
        replace(
            by_path[found.path],
            finding=found,
            duplicates=[by_path[t.path] for t in found.duplicates],
        )
        for found in grouped(item.finding for item in items)
    ]
