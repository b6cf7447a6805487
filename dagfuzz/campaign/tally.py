"""Gathers the events of all jobs, wherever they ran, into one result and one corpus."""

import time
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import replace

from dagfuzz.campaign.coverage import is_opcode
from dagfuzz.campaign.plan import Event, Found, Keeper, Progress
from dagfuzz.campaign.search import POOL_SIZE
from dagfuzz.model.finding import Finding
from dagfuzz.model.summary import Sample, Summary, TargetSummary
from dagfuzz.store.corpus import Corpus, smallness
from dagfuzz.store.files import StorageError
from dagfuzz.triage.duplicates import grouped

MAX_SAMPLES = 400
MAX_UNSUPPORTED = 200


class Tally:
    def __init__(self, corpus: Corpus, summary: Summary, elapsed: Callable[[], float]) -> None:
        self.summary = summary
        self.findings: dict[str, Finding] = {}  # by signature
        self.ranked: list[Finding] = []  # one for each bug, with its twins
        self.keepers: dict[str, deque[Keeper]] = defaultdict(lambda: deque(maxlen=POOL_SIZE))
        self.storage_error: StorageError | None = None
        self._corpus = corpus
        self._acceptance = corpus.acceptance()
        self._elapsed = elapsed
        self._written: set[str] = set()
        self._tokens: dict[str, set[str]] = defaultdict(set)
        self._sample_interval = 0.25

    @property
    def unaccepted(self) -> list[Finding]:
        return [finding for finding in self.ranked if not finding.case.accepted]

    def first_twin(self, finding: Finding) -> Finding | None:
        """The earliest other finding of this run that is the same bug."""
        signature = finding.case.signature
        for group in (each.with_twins for each in self.ranked):
            others = [each for each in group if each.case.signature != signature]
            if len(others) < len(group):
                return min(others, key=lambda each: each.found_after, default=None)
        return None

    def record(self, event: Event) -> Finding | None:
        """Returns the finding if the event brought a signature that this run had not seen."""
        if isinstance(event, Progress):
            self._add(event)
            return None
        signature = event.finding.case.signature
        earlier = self.findings.get(signature)
        if earlier and not self._improves(event.finding, earlier):
            return None
        found_after = earlier.found_after if earlier else self._elapsed()
        saved = self._save(event)
        case = self._acceptance.applied(saved.case)
        self.findings[signature] = replace(saved, case=case, found_after=found_after)
        self.ranked = grouped(self.findings.values())
        return None if earlier else self.findings[signature]

    def finish(self) -> None:
        self.summary.seconds = self._elapsed()
        self.summary.ended = time.time()
        self.summary.signatures = list(self.findings)
        self.summary.samples.append(self._sample())

    def _improves(self, finding: Finding, earlier: Finding) -> bool:
        """Several jobs can find one bug. A case that an earlier run saved is left as it is."""
        is_ours = finding.case.signature in self._written
        return is_ours and smallness(finding.case) < smallness(earlier.case)

    def _save(self, found: Found) -> Finding:
        finding, signature = found.finding, found.finding.case.signature
        entry = self._corpus.find(signature)
        if entry is None or found.supersedes or signature in self._written:
            try:
                entry = self._corpus.save(finding.case)
            except StorageError as error:
                self.storage_error = error
                return finding
            self._written.add(signature)
        return replace(finding, case=entry.case, path=entry.path)

    def _add(self, progress: Progress) -> None:
        total = self.summary.targets.setdefault(progress.target, TargetSummary())
        total.add(progress.added)
        while len(total.unsupported) > MAX_UNSUPPORTED:
            total.unsupported.popitem()
        new = progress.tokens - self._tokens[progress.target]
        self._tokens[progress.target] |= new
        total.coverage += len(new)
        total.opcodes += sum(map(is_opcode, new))
        self.keepers[progress.target] += progress.keepers
        self.summary.compiler = progress.compiler or self.summary.compiler
        samples = self.summary.samples
        if not samples or self._elapsed() >= samples[-1].seconds + self._sample_interval:
            samples.append(self._sample())
        if len(samples) > MAX_SAMPLES:
            del samples[1::2]
            self._sample_interval *= 2

    def _sample(self) -> Sample:
        coverage = sum(target.coverage for target in self.summary.targets.values())
        return Sample(round(self._elapsed(), 2), self.summary.checked, coverage, len(self.ranked))
