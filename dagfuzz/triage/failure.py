"""The test that every reducer asks: does this input still fail in the same place?"""

from collections.abc import Callable

from dagfuzz.checking.checker import DIAGNOSTIC_ORACLES, Checker, Outcome
from dagfuzz.checking.trials import EXECUTION, Thoroughness, confirmation, wrong_result
from dagfuzz.errors import InputError
from dagfuzz.formats.case import print_subject
from dagfuzz.llvm import OutOfTime, UnhonouredSetting
from dagfuzz.model.engine import Subject
from dagfuzz.model.settings import AnySettings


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

    def confirmed(self, subject: Subject, settings: AnySettings | None = None) -> Outcome | None:
        """The outcome with every oracle in a fresh process, if it has this failure."""
        outcome = self.checker.run_fresh(subject, settings or self.settings)
        return outcome if self._is_in(outcome) else None

    def _is_in(self, outcome: Outcome) -> bool:
        is_harmless = self._keeps_wrong_result and not wrong_result(outcome.verdict)
        return self.place in outcome.violations and not is_harmless

    def _run(self, subject: Subject, settings: AnySettings) -> bool:
        try:
            outcome = self.checker.run(
                subject,
                settings,
                oracles=DIAGNOSTIC_ORACLES if self._untraced else self._oracles,
                thoroughness=Thoroughness.SHRINKING,
                hurry=self.place.oracle == "hang",
            )
        except (InputError, UnhonouredSetting, OutOfTime):
            return False
        return self._untraced in outcome.violations if self._untraced else self._is_in(outcome)
