"""What came of a check: what passed, what failed, and what was not checked, with the reason."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from dagfuzz.checking.checker import Outcome
from dagfuzz.checking.trials import EXECUTION
from dagfuzz.errors import DagfuzzError, InputError
from dagfuzz.model.finding import Finding
from dagfuzz.model.violation import ValueShare
from dagfuzz.triage.findings import make_finding

MAX_FINDINGS = 500
MAX_UNTRACKED_SHOWN = 20

PASSED, FAILED, NOT_CHECKED = "passed", "failed", "not checked"


class Origin(NamedTuple):
    """What was asked for."""

    file: str
    run_line: int | None = None
    command: str = ""  # the text of that line
    target: str = ""

    def __str__(self) -> str:
        return self.file if self.run_line is None else f"{self.file}:{self.run_line}"


class Checked(NamedTuple):
    """The verdict on a function."""

    outcome: Outcome
    ir: str = ""  # of one that fails: a module of that function alone
    caveat: str = ""  # what the oracles could not see of it


class NotChecked(NamedTuple):
    origin: Origin
    reason: str
    function: str = ""
    line: int | None = None  # of the fault, where that is not the RUN line
    is_internal: bool = False  # a fault in dagfuzz; the reason is then its traceback

    @classmethod
    def because_of(cls, error: DagfuzzError, origin: Origin) -> Self:
        if isinstance(error, InputError):
            return cls(origin, error.cause, line=error.line)
        return cls(origin, str(error))

    def as_error(self) -> InputError:
        return InputError(self.reason, self.line or self.origin.run_line, self.origin.file)

    @property
    def place(self) -> str:
        place = f"{self.origin.file}:{self.line}" if self.line else str(self.origin)
        return f"{place}, in {self.function}" if self.function else place


class Skipped(NamedTuple):
    """A test or a RUN line that selects no code, by its own account."""

    origin: Origin
    reason: str


@dataclass
class Inspection:
    """Totals over functions. It keeps no trace, so a long log needs little memory."""

    checked: int = 0
    passed: int = 0
    failed: int = 0
    not_checked: list[NotChecked] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)  # each with its worst outcome
    oracles: Counter[str] = field(default_factory=Counter)  # how many functions each judged
    ran: set[str] = field(default_factory=set)
    not_run: dict[str, str] = field(default_factory=dict)  # oracle -> what it needs
    findings: list[tuple[Origin, Finding]] = field(default_factory=list)
    more_findings: int = 0
    tracked: int = 0
    untracked: int = 0
    untracked_examples: list[str] = field(default_factory=list)
    values: ValueShare = field(default_factory=ValueShare)
    read: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    passed_over: list[Skipped] = field(default_factory=list)

    def add(self, origin: Origin, checked: Checked) -> None:
        outcome, verdict = checked.outcome, checked.outcome.verdict
        function = outcome.trace.function
        self.checked += bool(verdict.ran)
        self.oracles.update(verdict.judged)
        self._add_oracles(set(verdict.ran), verdict.skipped)
        self._add_effects(verdict.tracked, len(verdict.untracked), verdict.untracked)
        self.values.add(verdict.values)
        if checked.caveat:
            self.skipped.append(f"{origin}, in {function}: {checked.caveat}")
        if outcome.violations:
            self.failed += 1
            self._rate(origin.file, FAILED)
        elif verdict.ran and not outcome.not_executed:
            self.passed += 1
            self._rate(origin.file, PASSED)
        if outcome.not_executed:
            self.not_run.pop(EXECUTION, None)
            self.skipped.append(f"executing {function}: {outcome.not_executed}")
            self.leave_out(NotChecked(origin, outcome.not_executed, function))
        for place in outcome.violations:
            if len(self.findings) < MAX_FINDINGS:
                finding = make_finding(outcome, place, checked.ir, size=0)
                self.findings.append((origin, replace(finding, function=function)))
            else:
                self.more_findings += 1

    def leave_out(self, item: NotChecked) -> None:
        self.not_checked.append(item)
        self._rate(item.origin.file, NOT_CHECKED)

    def merge(self, other: Self) -> None:
        self.checked += other.checked
        self.passed += other.passed
        self.failed += other.failed
        self.not_checked += other.not_checked
        for file, outcome in other.files.items():
            self._rate(file, outcome)
        self.oracles += other.oracles
        self._add_oracles(other.ran, other.not_run)
        self._add_effects(other.tracked, other.untracked, other.untracked_examples)
        self.values.add(other.values)
        room = MAX_FINDINGS - len(self.findings)
        self.findings += other.findings[:room]
        self.more_findings += other.more_findings + len(other.findings[room:])
        self.read += (note for note in other.read if note not in self.read)
        self.skipped += other.skipped + [f"{at}: {reason}" for at, reason in other.passed_over]
        self.passed_over += other.passed_over

    def _add_oracles(self, ran: set[str], lacking: dict[str, str]) -> None:
        self.ran |= ran
        lacking = self.not_run | lacking
        self.not_run = {name: needs for name, needs in lacking.items() if name not in self.ran}

    def _add_effects(self, tracked: int, untracked: int, examples: list[str]) -> None:
        self.tracked += tracked
        self.untracked += untracked
        self.untracked_examples += examples[: MAX_UNTRACKED_SHOWN - len(self.untracked_examples)]

    def _rate(self, file: str, outcome: str) -> None:
        outcomes = self.files.get(file, PASSED), outcome
        self.files[file] = max(outcomes, key=(PASSED, NOT_CHECKED, FAILED).index)
