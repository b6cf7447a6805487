"""From a failing input to a tiny case that fails in the same place."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from dagfuzz.campaign.hypothesis_driver import shrink_example
from dagfuzz.campaign.sources import PLAIN_TIE_BREAKS, Source
from dagfuzz.checking.checker import (
    DIAGNOSTIC_ORACLES,
    AnySettings,
    Checker,
    Outcome,
    Subject,
    print_subject,
)
from dagfuzz.checking.executing import EXECUTION, confirmation, wrong_result
from dagfuzz.checking.findings import make_finding, operations_needed
from dagfuzz.errors import InputError
from dagfuzz.llvm import OutOfTime, UnhonouredSetting
from dagfuzz.model.dag import Dag
from dagfuzz.model.finding import Finding
from dagfuzz.model.program import Program
from dagfuzz.model.settings import ReferenceSettings, Settings
from dagfuzz.reduce.dag import dag_size, reduce_dag
from dagfuzz.reduce.program import reduce_program
from dagfuzz.strategies import Recipe
from dagfuzz.triage.identity import FailurePlace, Identity

# Hypothesis makes the big early cuts. The reducer finishes in far fewer runs than it would.
HYPOTHESIS_ATTEMPTS = 40
MAX_ATTEMPTS = 1500
# Each step that still hangs costs the whole time limit, so a hang is shrunk under a short one.
PATIENCE_WITH_HANGS = 0.08


class Failure:
    """A place, and the test of whether another input still fails there."""

    def __init__(
        self, checker: Checker, outcome: Outcome, place: FailurePlace, give_up: Callable[[], bool]
    ) -> None:
        self.checker = checker
        self.place = place
        self.settings = outcome.settings
        self.oracle = outcome.violations[place].oracle
        self.outcome = outcome  # of the last input that failed
        self._give_up = give_up
        # What the compiler reports itself can be shrunk without a trace, under its name for that.
        is_reported = self.oracle in (*DIAGNOSTIC_ORACLES, "selected")
        self._alias = outcome.untraced_place if is_reported else None
        # Running real code is dear, so it is done only to keep a wrong result that was seen.
        self._executes = isinstance(self.settings, Settings) and (
            self.oracle == EXECUTION
            or bool(confirmation(outcome.violations[place], outcome.verdict))
        )
        # Alone on the reference target, which else executes candidates that may loop for ever.
        is_alone = self.oracle == EXECUTION or isinstance(self.settings, ReferenceSettings)
        self._oracles = [self.oracle] if is_alone else None
        self._tried: dict[tuple[str, AnySettings], bool] = {}

    def is_shown_by(self, subject: Subject, settings: AnySettings | None = None) -> bool:
        settings = settings or self.settings
        text = print_subject(subject)
        if (text, settings) not in self._tried:
            if self._give_up():
                return False
            self._tried[text, settings] = self._run(
                text if isinstance(settings, Settings) else subject, settings
            )
        return self._tried[text, settings]

    def is_in(self, outcome: Outcome) -> bool:
        if self._executes and not wrong_result(outcome.verdict):
            return False
        return self.place in outcome.violations

    def trace_if_needed(self, subject: Subject) -> None:
        """LLVM makes a few of its assertions only while it prints a trace."""
        if self._alias and self.oracle != "hang" and not self._run(subject, self.settings):
            self._alias = None
            if isinstance(self.settings, Settings):
                text = print_subject(subject)
                self.settings = self.checker.compiler.reproducing(text, self.settings)

    @property
    def attempts(self) -> int:
        return len(self._tried)

    def _run(self, subject: Subject, settings: AnySettings) -> bool:
        compiler = self.checker.compiler if isinstance(settings, Settings) else None
        if compiler and self.oracle == "hang":
            compiler.patience = PATIENCE_WITH_HANGS
        try:
            oracles = DIAGNOSTIC_ORACLES if self._alias else self._oracles
            outcome = self.checker.run(subject, settings, oracles, self._executes, shrinking=True)
        except (InputError, UnhonouredSetting, OutOfTime):
            return False
        finally:
            if compiler:
                compiler.patience = 1.0
        fails = self._alias in outcome.violations if self._alias else self.is_in(outcome)
        if fails:
            self.outcome = outcome
        return fails


class Shrunk(NamedTuple):
    subject: Program | Dag
    outcome: Outcome
    identity: Identity
    finding: Finding


def shrink(
    failure: Failure, source: Source, original: Program | Dag, recipe: Recipe | None
) -> Shrunk | None:
    """None if it does not fail again in a fresh process. A `recipe` builds `original`."""
    with failure.checker.unhurried():
        failure.trace_if_needed(original)
    settings = failure.settings

    def still_fails(subject: Subject, under: AnySettings | None = None) -> bool:
        return failure.attempts < MAX_ATTEMPTS and failure.is_shown_by(subject, under)

    def fails_in_some_order(subject: Subject) -> bool:
        """Deleting an operation shifts the tie-breaks, so the order that failed may need others."""
        current = failure.settings
        assert isinstance(current, ReferenceSettings)
        for ties in (current.tie_breaks, *PLAIN_TIE_BREAKS):
            if still_fails(subject, under := replace(current, tie_breaks=ties)):
                failure.settings = under
                return True
        return False

    subject = original
    if recipe:
        strategy, buffer_of = source.strategy(settings)
        simpler = shrink_example(
            strategy,
            buffer_of(recipe),
            lambda candidate: still_fails(source.build(candidate, settings)),
            HYPOTHESIS_ATTEMPTS,
        )
        subject = source.build(simpler or recipe, settings)
    subject = _reduce(subject, still_fails)
    if isinstance(settings, ReferenceSettings):
        subject = _reduce(subject, fails_in_some_order)
    for change in source.simpler_settings(settings):
        changed = replace(failure.settings, **change)
        if changed != failure.settings and still_fails(subject, changed):
            failure.settings = changed
    if failure.settings != settings:
        subject = _reduce(subject, still_fails)

    for candidate, under in ((subject, failure.settings), (original, settings)):
        with failure.checker.unhurried():
            if isinstance(under, Settings):
                failure.checker.restart()
            outcome = failure.checker.run(candidate, under)
        if failure.is_in(outcome):
            return _shrunk(candidate, outcome, failure.checker.compiler_name)
    return None


def _reduce(subject: Program | Dag, still_fails: Callable[[Subject], bool]) -> Program | Dag:
    if isinstance(subject, Dag):
        return reduce_dag(subject, still_fails)
    return reduce_program(subject, still_fails)


def _shrunk(subject: Program | Dag, outcome: Outcome, compiler: str) -> Shrunk:
    place = outcome.place  # shrinking can lay bare the cause of a symptom
    assert place
    body, is_dag = print_subject(subject), isinstance(subject, Dag)
    size = dag_size(subject) if isinstance(subject, Dag) else subject.size
    finding = make_finding(outcome, place, body, size, compiler, is_dag)
    identity = Identity(place, operations_needed(body, outcome.settings))
    return Shrunk(subject, outcome, identity, finding)
