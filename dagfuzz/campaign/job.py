"""One job of a campaign: the fuzzing loop.

A job hears nothing from the others and steers by counts, never by the clock, so what it does
depends on the plan and its own number alone.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple, Self

from dagfuzz.campaign.clock import Clock
from dagfuzz.campaign.generators import FuzzTarget
from dagfuzz.campaign.plan import BatchResult, Event, Found, GaveUp, Plan
from dagfuzz.campaign.search import Candidate, Search, TargetSearch, gain
from dagfuzz.campaign.seeds.search import SeedSearch
from dagfuzz.campaign.selectors import generators_under, without_selector
from dagfuzz.campaign.shrinking import shrink
from dagfuzz.campaign.steering import CRASH_COST, Payoffs
from dagfuzz.checking.checker import Checker, Outcome
from dagfuzz.checking.failure_place import FailurePlace
from dagfuzz.errors import InputError
from dagfuzz.llvm import CompilerBroken, OutOfTime, UnhonouredSetting
from dagfuzz.model.finding import Finding
from dagfuzz.model.profile import Unsupported
from dagfuzz.model.program import Program
from dagfuzz.model.settings import SDAG
from dagfuzz.model.summary import TargetSummary
from dagfuzz.triage.failure import Failure
from dagfuzz.triage.findings import shrunk_finding
from dagfuzz.triage.gaps import declared_gap
from dagfuzz.triage.identity import identify
from dagfuzz.triage.known_bugs import Repeats, StoredBugs
from dagfuzz.triage.locating import with_cause_located
from dagfuzz.triage.proving import prove
from dagfuzz.triage.rewrites import with_rewrite_named

BATCH_SIZE = 24
BATCH_SIZE_WITH_LLC = 60  # starting it costs twenty compiles
NEW_BUG_GAIN = 200.0
# Seeds that the user gave get three batches in four. The neighbours of cases mostly fail as
# those do, and so get few.
BATCHES_PER_GENERATED = 4
BATCHES_PER_CASES = 40

_INTRINSIC = re.compile(r"(@llvm\.\w+)\.\S+")  # a target has thousands, which are counted as one


class Unjudged(NamedTuple):
    reason: str


class Job:
    def __init__(
        self, plan: Plan, number: int, clock: Clock, targets: Sequence[FuzzTarget]
    ) -> None:
        self.clock = clock
        self._plan = plan
        self._rng = plan.rng(number)
        self._examples = plan.examples_of(number)
        self._checker = Checker(
            plan.llc,
            plan.oracles,
            lambda: self.clock.all_is_over(),
            plan.execute,
            plan.declarations,
            plan.runner,
        )
        self._searches = {  # each with its share of its target's time
            TargetSearch(generator, plan.for_selector(selector)): share
            for target in targets
            for selector, share in plan.selectors.get(target.name, {SDAG: 1.0}).items()
            for generator in generators_under(target, selector, self._checker)
        }
        self._unvisited = [each for each, share in self._searches.items() if share >= 1][::-1]
        self._seeds = SeedSearch(plan, number, self._checker)
        self._batches = count()
        self._payoffs = Payoffs()
        self._repeats: dict[str, Repeats] = defaultdict(Repeats)  # by selector
        # For each place, the gap that its latest failure turned out to be, if it was one.
        self._gaps: dict[FailurePlace | None, Unsupported | None] = {}
        self._stored = StoredBugs(plan.cases, self._checker)

    def run(self) -> Iterator[Event]:
        """Fuzzes until the clock or the examples run out. With a new clock, it can go on."""
        try:
            while not self.clock.search_is_over() and self._examples != 0:
                if (search := self._next_search()) is None:
                    break
                yield from self._run_batch(search)
        except OutOfTime:
            pass
        except CompilerBroken as error:
            yield GaveUp(str(error))

    def _next_search(self) -> Search | None:
        batch = 1 + next(self._batches)
        is_due = batch % BATCHES_PER_CASES == 0 and self._plan.feedback
        if self._plan.seed_files:  # but a small budget still reaches every target
            is_due = batch % (2 if self._unvisited else BATCHES_PER_GENERATED) != 0
        if self._seeds.has_work and (is_due or not self._searches):
            return self._seeds
        if not self._searches:
            return None
        if self._unvisited:
            return self._unvisited.pop()
        payoffs = self._payoffs.weights()
        weights = [
            share * payoffs.get(search.generator.target.name, 1.0) / search.costs.recent
            for search, share in self._searches.items()
        ]
        return self._rng.choices(list(self._searches), weights)[0]

    def _run_batch(self, search: Search) -> Iterator[Event]:
        size = BATCH_SIZE_WITH_LLC if self._plan.llc and search is not self._seeds else BATCH_SIZE
        if self._examples is not None:  # a small budget still reaches every target
            size = min(size, -(-self._examples // (len(self._unvisited) + 1)))
        settings, candidates = search.next_batch(self._rng, size)
        if search is self._seeds and not candidates:
            yield self._seeds.take_record()
            return
        target = search.generator.target.name
        progress = BatchResult(target, TargetSummary(), set(), [], "")
        finding = None
        try:
            outcomes = self._checker.run_each(
                [candidate.subject for candidate in candidates], settings
            )
            for candidate, outcome in zip(candidates, outcomes, strict=False):
                finding = self._take_in(search, candidate, outcome, progress)
                # A finding is reported at once; the rest of the batch is cheap to redraw.
                if finding or self.clock.search_is_over():
                    break
        except UnhonouredSetting as error:  # an older llc lacks some CPUs that a profile lists
            progress.added.not_checked[str(error)] += 1
            search.record_refusal(settings, str(error))
        except (CompilerBroken, OutOfTime):  # what was checked before it still counts
            yield from (progress, self._seeds.take_record())
            raise
        if self._examples is not None:
            runs = progress.added.checked + progress.added.not_checked.total()
            self._examples -= min(self._examples, runs)
        yield progress._replace(compiler=self._checker.compiler_name)
        if search is self._seeds:
            yield self._seeds.take_record()
        if finding:
            self._seeds.add_found(finding)
            yield Found(finding)

    def _take_in(
        self,
        search: Search,
        candidate: Candidate,
        outcome: Outcome | InputError,
        progress: BatchResult,
    ) -> Finding | None:
        """Counts one run and learns from it. Gives a finding if the job has not met that bug."""
        added = progress.added
        if isinstance(outcome, InputError):
            reason = f"the compiler does not read the IR: {outcome.cause}"
            added.not_checked[reason] += 1
            search.record_unchecked(candidate, reason)
            search.avoidance.record(candidate.traits, CRASH_COST)
            return None
        new, seed = search.learn(candidate, outcome)
        progress.tokens.update(new)
        progress.seeds.extend(filter(None, [seed]))
        if self._plan.feedback:
            self._payoffs.record([progress.target], gain(new))
        result = self._triage(search, candidate, outcome) if outcome.place else _unjudged(outcome)
        if isinstance(result, Unsupported):
            reason = f"unsupported, as the profile declares: {result.reason}"
            added.unsupported[", ".join((*result.constructs, *result.types)) or result.reason] = (
                result.reason
            )
        elif isinstance(result, Unjudged):
            reason = result.reason
        else:
            _count(added, candidate, outcome)
            return result
        added.not_checked[reason] += 1
        search.record_unchecked(candidate, reason)
        return None

    def _triage(
        self, search: Search, candidate: Candidate, outcome: Outcome
    ) -> Finding | Unsupported | Unjudged | None:
        """None for a repeat of a bug that this job has reported."""
        profile = search.generator.target.profile
        if gap := declared_gap(candidate.subject, outcome, profile.under(outcome.settings)):
            return gap
        if reason := search.why_unjudged(outcome):
            return Unjudged(reason)
        if search.is_known(outcome):
            return None
        outcome = without_selector(candidate.subject, outcome, self._checker)
        repeats = self._repeats[outcome.settings.selector]
        unexplained = repeats.unexplained(candidate.subject, outcome, self._checker)
        if unexplained is None:
            return self._gaps.get(outcome.place)
        subject, outcome = unexplained
        assert outcome.place
        failure = Failure(self._checker, subject, outcome, self.clock.shrinking_is_over)
        recipe = candidate.recipe if subject is candidate.subject else None
        shrunk = shrink(failure, search.generator, subject, recipe)
        if shrunk is None:
            return Unjudged(f"{outcome.place.oracle} failed, but not again in a fresh process")
        subject, final = shrunk
        final = with_rewrite_named(subject, final, self._checker)  # which is part of its identity
        identity, finding = shrunk_finding(subject, final)
        first_seen = identify(outcome.place, finding.case.body, final.settings)
        is_new = repeats.record(first_seen, identity)
        gap = declared_gap(subject, final, profile.under(final.settings))
        self._gaps[outcome.place] = gap
        if gap or not is_new:
            return gap
        self._payoffs.record([search.generator.target.name], NEW_BUG_GAIN)
        final = with_cause_located(subject, final, self._checker)
        _, finding = shrunk_finding(subject, final)
        if stored := self._stored.covering(identity, finding):
            return stored
        return prove(finding, final, self._checker, give_up=self.clock.shrinking_is_over).finding

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._checker.close()


def _unjudged(outcome: Outcome) -> Unjudged | None:
    """With few oracles chosen, a run can have no violation and yet be no pass."""
    verdict, said = outcome.verdict, outcome.diagnostic
    if not verdict.ran:
        lacks = (f"{name} needs {needs}" for name, needs in verdict.skipped.items())
        return Unjudged(outcome.not_executed or "; ".join(lacks))
    if said and said.kind != "verifier":
        return Unjudged("the compiler did not finish, and the oracle for that is off")
    return None


def _count(added: TargetSummary, candidate: Candidate, outcome: Outcome) -> None:
    added.checked += 1
    added.failed += bool(outcome.place)
    selector, fallback = outcome.settings.selector, outcome.trace.fallback
    (added.fallbacks if fallback else added.selectors)[selector] += 1
    if fallback:
        added.fallback_reasons[f"{selector}: {fallback}"] += 1
    added.oracles.update(outcome.verdict.judged)
    added.events.update(outcome.trace.events)
    if outcome.not_executed:
        added.not_executed[_INTRINSIC.sub(r"\1.*", outcome.not_executed)[:120]] += 1
    added.tracked += outcome.verdict.tracked
    added.untracked += len(outcome.verdict.untracked)
    added.values.add(outcome.verdict.values)
    if candidate.program:
        added.instructions += candidate.program.instructions
        added.features[candidate.origin] += 1
    elif isinstance(candidate.subject, Program):
        added.instructions += candidate.subject.instructions
        added.features.update({op.feature for op in candidate.subject.ops()} - {""})
    else:
        added.features["drawn DAG"] += 1
