"""The test that every reducer asks: does this input still fail in the same place?"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from dagfuzz.checking.checker import DIAGNOSTIC_ORACLES, Checker, Outcome
from dagfuzz.checking.trials import EXECUTION, Thoroughness, confirmation, wrong_result
from dagfuzz.errors import InputError
from dagfuzz.formats.case import print_subject
from dagfuzz.llvm import OutOfTime, UnhonouredSetting
from dagfuzz.model.engine import Subject
from dagfuzz.model.settings import AnySettings, Settings


class Failure:
    def __init__(
        self, checker: Checker, subject: Subject, outcome: Outcome, give_up: Callable[[], bool]
    ) -> None:
        assert outcome.place
        violation = outcome.violations[outcome.place]
        self.checker = checker
        self.place = outcome.place
        self.settings = outcome.settings
        self._give_up = give_up
        self._was_quickly_found = not outcome.trace.is_suspect
        self._tried: dict[tuple[str, AnySettings], bool] = {}
        # Running real code is expensive, so it is done only to keep a wrong result that was seen.
        self._keeps_wrong_result = checker.request.execute and bool(
            confirmation(violation, outcome.verdict)
        )
        self._oracles = {violation.oracle, *[EXECUTION] * self._keeps_wrong_result}
        if self.place.oracle == "order":
            self._oracles |= {"effect-order", "memory-order"}
        # What the compiler reports itself can be shrunk without a trace, at its place for that.
        self._untraced = None
        if violation.oracle in (*DIAGNOSTIC_ORACLES, "selected"):
            self._untraced = outcome.untraced_place
        with checker.unhurried():
            if (
                self._untraced
                and violation.oracle != "hang"
                and not self._run(subject, self.settings)
            ):
                self._untraced = None  # LLVM makes a few assertions only while it prints a trace
                self.settings = checker.engine(self.settings).reproducing(subject, self.settings)

    @property
    def attempts(self) -> int:
        return len(self._tried)

    def is_shown_by(self, subject: Subject, settings: AnySettings | None = None) -> bool:
        attempt = print_subject(subject), settings or self.settings
        if attempt not in self._tried:
            if self._give_up():
                return False
            self._tried[attempt] = self._run(subject, attempt[1])
        return self._tried[attempt]

    @property
    def gains_from_batches(self) -> bool:
        """Starting an outside `llc` costs twenty compiles. Hangs and runs cost more than that."""
        is_quick = self.place.oracle != "hang" and EXECUTION not in self._oracles
        return is_quick and bool(self.checker.llc) and isinstance(self.settings, Settings)

    def try_each(self, subjects: Sequence[Subject]) -> list[bool]:
        """Whether each shows the failure, up to the first that does."""
        verdicts: list[bool] = []
        results = () if self._give_up() else self._run_each(subjects, self.settings)
        for subject, fails in zip(subjects, results, strict=False):
            self._tried[print_subject(subject), self.settings] = fails
            verdicts.append(fails)
            if fails:
                break
        return verdicts

    def confirmed(self, subject: Subject, settings: AnySettings | None = None) -> Outcome | None:
        """The outcome with every oracle in a fresh process, if it has this failure."""
        outcome = self.checker.run_fresh(subject, settings or self.settings)
        return outcome if self._is_in(outcome) else None

    def _is_in(self, outcome: Outcome) -> bool:
        is_harmless = self._keeps_wrong_result and not wrong_result(outcome.verdict)
        return self.place in outcome.violations and not is_harmless

    def _run(self, subject: Subject, settings: AnySettings) -> bool:
        return any(self._run_each([subject], settings))

    def _run_each(self, subjects: Sequence[Subject], settings: AnySettings) -> Iterator[bool]:
        with suppress(InputError, UnhonouredSetting, OutOfTime):
            for outcome in self.checker.run_together(
                subjects,
                settings,
                oracles=DIAGNOSTIC_ORACLES if self._untraced else self._oracles,
                thoroughness=Thoroughness.SHRINKING,
                is_variant=self._was_quickly_found,
                hurry=self.place.oracle == "hang",
            ):
                if isinstance(outcome, InputError):
                    yield False
                elif self._untraced:
                    yield self._untraced in outcome.violations
                else:
                    yield self._is_in(outcome)
