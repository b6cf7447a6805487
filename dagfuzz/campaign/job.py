"""One job of a campaign: the fuzzing loop.

A job hears nothing from the others and steers by counts, never by the clock, so what it does
depends on the plan and its own number alone.
"""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Self

from dagfuzz.campaign.clock import Clock
from dagfuzz.campaign.plan import Event, Found, Keeper, Plan, Progress
from dagfuzz.campaign.search import Search, Trial, gain
from dagfuzz.campaign.shrinking import Failure, shrink
from dagfuzz.campaign.sources import Target, sources_of
from dagfuzz.campaign.steering import CRASH_COST, Payoffs
from dagfuzz.checking.checker import Checker, Outcome
from dagfuzz.checking.executing import explanation
from dagfuzz.checking.findings import finding_of_replay
from dagfuzz.errors import InputError
from dagfuzz.llvm import OutOfTime
from dagfuzz.model.program import Program
from dagfuzz.model.summary import TargetSummary
from dagfuzz.triage.gaps import missing_feature, refusal

BATCH_SIZE = 24
NEW_BUG_GAIN = 200.0


class Job:
    def __init__(self, plan: Plan, number: int, clock: Clock, targets: Sequence[Target]) -> None:
        self.clock = clock
        self._plan = plan
        self._rng = plan.rng(number)
        self._examples = plan.examples_of(number)
        self._checker = Checker(
            plan.llc, plan.oracles, lambda: self.clock.all_is_over(), plan.execute
        )
        self._searches = [
            Search(source, plan) for target in targets for source in sources_of(target)
        ]
        self._unvisited = self._searches[::-1]
        self._payoffs = Payoffs()
        self._signatures: set[str] = set()

    def run(self) -> Iterator[Event]:
        """Fuzzes until the clock or the examples run out. With a new clock, it can go on."""
        with contextlib.suppress(OutOfTime):
            while not self.clock.search_is_over() and self._examples != 0:
                yield from self._run_batch(self._next_search())

    def _next_search(self) -> Search:
        if self._unvisited:
            return self._unvisited.pop()
        payoffs = self._payoffs.weights()
        weights = [payoffs.get(s.source.target.name, 1.0) / s.costs.recent for s in self._searches]
        return self._rng.choices(self._searches, weights)[0]

    def _run_batch(self, search: Search) -> Iterator[Event]:
        size = BATCH_SIZE
        if self._examples is not None:  # a small budget still reaches every target
            size = min(size, -(-self._examples // (len(self._unvisited) + 1)))
        settings, trials = search.next_batch(self._rng, size)
        target = search.source.target.name
        added, tokens, failures = TargetSummary(), set[str](), []
        keepers: list[Keeper] = []
        outcomes = self._checker.run_each([trial.subject for trial in trials], settings)
        for trial, outcome in zip(trials, outcomes, strict=False):
            if isinstance(outcome, InputError):
                added.unsupported[outcome.cause] = "the compiler does not accept this IR"
                search.avoidance.record(trial.traits, CRASH_COST)
                continue
            _count(added, trial, outcome)
            new, keeper = search.learn(trial, outcome)
            tokens |= new
            keepers += [keeper] if keeper else []
            if self._plan.feedback:
                self._payoffs.record([target], gain(new))
            if declined := refusal(outcome):
                added.unsupported.update([declined])
            elif outcome.violations and (signature := self._new_signature(outcome)):
                failures.append((trial, outcome, signature))
            if self.clock.search_is_over() or (failures and failures[-1][0] is trial):
                break  # a new failure is reported at once; the rest of the batch is cheap to redraw
        if self._examples is not None:
            self._examples -= min(self._examples, added.checked or bool(added.unsupported))
        yield Progress(target, added, tokens, keepers, self._checker.compiler_name)
        for trial, outcome, signature in failures:
            yield from self._report(search, trial, outcome, signature)

    def _new_signature(self, outcome: Outcome) -> str | None:
        """A run has one finding: its earliest violation, of which the others are symptoms."""
        signature = next(iter(outcome.violations))
        if signature in self._signatures or explanation(signature, self._signatures):
            return None
        self._signatures.add(signature)
        return signature

    def _report(
        self, search: Search, trial: Trial, outcome: Outcome, signature: str
    ) -> Iterator[Event]:
        target = search.source.target.name
        known = self._plan.known.get(explanation(signature, self._plan.known) or signature)
        if known:
            with contextlib.suppress(InputError):
                again = finding_of_replay(known, self._checker.replay(known))
                if again and again.case is known:
                    self._signatures.add(known.signature)
                    yield Found(again)
                    return
        self._payoffs.record([target], NEW_BUG_GAIN)
        failure = Failure(self._checker, outcome, signature, self.clock.shrinking_is_over)
        finding = shrink(failure, search.source, trial.recipe)
        if finding is None:
            self._signatures.remove(signature)
        elif missing := missing_feature(finding, failure.outcome):
            yield Progress(target, TargetSummary(unsupported=dict([missing])), set(), [], "")
        else:
            self._signatures.add(finding.case.signature)
            yield Found(finding, supersedes=bool(known) and finding.case.signature == signature)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._checker.close()


def _count(added: TargetSummary, trial: Trial, outcome: Outcome) -> None:
    added.checked += 1
    added.oracles.update(outcome.verdict.ran)
    added.events.update(outcome.trace.events)
    if outcome.not_executed:
        added.events["not executed"] += 1
        added.unsupported[outcome.not_executed[:120]] = "it was compiled, but not executed"
    added.tracked += outcome.verdict.tracked
    added.untracked += len(outcome.verdict.untracked)
    if isinstance(trial.subject, Program):
        added.instructions += trial.subject.instructions
        added.features.update(trait[0] for trait in trial.traits if len(trait) == 1 and trait[0])
    else:
        added.features["drawn DAG"] += 1
