"""Gathers the events of all jobs, wherever they ran, into one result and one corpus."""

import time
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from dagfuzz.campaign.coverage import is_opcode
from dagfuzz.campaign.plan import BatchResult, Event, GaveUp
from dagfuzz.model.finding import Finding
from dagfuzz.model.summary import SeedSummary, Snapshot, Summary, TargetSummary
from dagfuzz.store.corpus import Corpus, Entry, smallness
from dagfuzz.store.files import StorageError
from dagfuzz.store.state import POOL_SIZE, Seed
from dagfuzz.triage.grouping import grouped

MAX_SAMPLES = 400
MAX_REASONS = 200


class Tally:
    def __init__(self, corpus: Corpus, summary: Summary, elapsed: Callable[[], float]) -> None:
        self.summary = summary
        self.findings: dict[Path | str, Finding] = {}  # by stored case, or else by signature
        self.ranked: list[Finding] = []  # one for each bug, with its duplicates
        self.seeds: dict[str, deque[Seed]] = defaultdict(lambda: deque(maxlen=POOL_SIZE))
        self.storage_error: StorageError | None = None
        self._corpus = corpus
        self._elapsed = elapsed
        self._saved: dict[str, Entry] = {}  # by this run, by signature
        self._tokens: dict[str, set[str]] = defaultdict(set)
        self._sample_interval = 0.25

    @property
    def unaccepted(self) -> list[Finding]:
        return [finding for finding in self.ranked if not finding.case.accepted]

    def earlier_duplicate(self, finding: Finding) -> Finding | None:
        """The earliest other finding of this run that is likely the same bug."""
        for group in (each.with_duplicates for each in self.ranked):
            others = [each for each in group if each.case is not finding.case]
            if len(others) < len(group):
                return min(others, key=lambda each: each.found_after, default=None)
        return None

    def record(self, event: Event) -> Finding | None:
        """Returns the finding if the event brought a bug that this run had not seen."""
        if isinstance(event, BatchResult):
            self._add(event)
            return None
        if isinstance(event, SeedSummary):
            self.summary.seeds.add(event)
            return None
        if isinstance(event, GaveUp):
            if event.reason not in self.summary.incomplete:
                self.summary.incomplete.append(event.reason)
            return None
        finding = event.finding
        key = finding.path or finding.case.signature
        earlier = self.findings.get(key)
        if earlier and (
            key not in self._saved or smallness(finding.case) >= smallness(earlier.case)
        ):
            return None
        found_after = earlier.found_after if earlier else self._elapsed()
        stored = finding if finding.path else self._save(finding)
        self.findings[key] = replace(stored, found_after=found_after)
        self.ranked = grouped(self.findings.values())
        return None if earlier else self.findings[key]

    def opcodes_on(self, target: str) -> set[str]:
        return set(filter(is_opcode, self._tokens[target]))

    def finish(self) -> None:
        self.summary.seconds = self._elapsed()
        self.summary.ended = time.time()
        self.summary.signatures = [finding.case.signature for finding in self.findings.values()]
        self.summary.samples.append(self._sample())

    def _save(self, finding: Finding) -> Finding:
        """Several jobs can find one bug, and then the smallest of their cases is kept."""
        signature = finding.case.signature
        try:
            entry = self._corpus.save(finding.case, draft=self._saved.get(signature))
        except StorageError as error:
            self.storage_error = error
            return finding
        if entry.case is finding.case:
            self._saved[signature] = entry
        return replace(finding, case=entry.case, path=entry.path)

    def _add(self, progress: BatchResult) -> None:
        total = self.summary.targets.setdefault(progress.target, TargetSummary())
        total.add(progress.added)
        for reasons in (total.not_checked, total.not_executed, total.fallback_reasons):
            for reason in list(reasons)[MAX_REASONS:]:
                runs = reasons.pop(reason)
                reasons["other reasons"] += runs
        new = progress.tokens - self._tokens[progress.target]
        self._tokens[progress.target] |= new
        total.coverage += len(new)
        total.opcodes += sum(map(is_opcode, new))
        self.seeds[progress.target] += progress.seeds
        self.summary.compiler = progress.compiler or self.summary.compiler
        samples = self.summary.samples
        if not samples or self._elapsed() >= samples[-1].seconds + self._sample_interval:
            samples.append(self._sample())
        if len(samples) > MAX_SAMPLES:
            del samples[1::2]
            self._sample_interval *= 2

    def _sample(self) -> Snapshot:
        coverage = sum(target.coverage for target in self.summary.targets.values())
        return Snapshot(round(self._elapsed(), 2), self.summary.checked, coverage, len(self.ranked))
