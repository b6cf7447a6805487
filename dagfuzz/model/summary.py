"""The record of one campaign: what was run, and so what a clean result is worth."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from dagfuzz.model.settings import SELECTORS
from dagfuzz.model.violation import ValueShare

FIGURES = ("passed", "failed", "not checked", "coverage", "opcodes", "effects", "untracked")


class Snapshot(NamedTuple):
    """The campaign's totals at one moment."""

    seconds: float
    checked: int
    coverage: int
    findings: int


@dataclass
class TargetSummary:
    checked: int = 0  # runs that passed or failed
    failed: int = 0
    not_checked: Counter[str] = field(default_factory=Counter)  # the other runs, by reason
    not_executed: Counter[str] = field(default_factory=Counter)  # of the checked, by reason
    instructions: int = 0  # in all of those runs
    oracles: Counter[str] = field(default_factory=Counter)  # runs in which each judged something
    features: Counter[str] = field(default_factory=Counter)  # programs that used each
    events: Counter[str] = field(default_factory=Counter)  # hard paths that the engine took
    coverage: int = 0  # distinct matcher steps, opcodes, folds and scheduler back-offs
    opcodes: int = 0  # the distinct machine opcodes among those
    tracked: int = 0
    untracked: int = 0
    values: ValueShare = field(default_factory=ValueShare)
    unsupported: dict[str, str] = field(default_factory=dict)  # declared gaps that runs met
    selectors: Counter[str] = field(default_factory=Counter)  # checked runs that each did itself
    fallbacks: Counter[str] = field(default_factory=Counter)  # those that it left to SelectionDAG
    fallback_reasons: Counter[str] = field(default_factory=Counter)
    # What the back end could select, where that is known, and what no run did.
    all_opcodes: int = 0
    all_patterns: int = 0
    opcodes_never_reached: list[str] = field(default_factory=list)
    patterns_never_reached: list[str] = field(default_factory=list)

    @property
    def figures(self) -> dict[str, int]:
        """The row of this target in every report."""
        runs = self.checked - self.failed, self.failed, self.not_checked.total()
        reach = self.coverage, self.opcodes, self.tracked, self.untracked
        return dict(zip(FIGURES, (*runs, *reach), strict=True))

    def add(self, other: "TargetSummary") -> None:
        """Coverage cannot be summed, since the two may overlap: the larger is a lower bound."""
        self.checked += other.checked
        self.failed += other.failed
        self.not_checked.update(other.not_checked)
        self.not_executed.update(other.not_executed)
        self.instructions += other.instructions
        self.oracles.update(other.oracles)
        self.features.update(other.features)
        self.events.update(other.events)
        self.coverage = max(self.coverage, other.coverage)
        self.opcodes = max(self.opcodes, other.opcodes)
        self.tracked += other.tracked
        self.untracked += other.untracked
        self.values.add(other.values)
        self.unsupported |= other.unsupported
        if other.all_opcodes:
            self._add_unreached(other)
        self.selectors.update(other.selectors)
        self.fallbacks.update(other.fallbacks)
        self.fallback_reasons.update(other.fallback_reasons)

    def _add_unreached(self, other: "TargetSummary") -> None:
        mine = {*self.opcodes_never_reached, *self.patterns_never_reached}
        self.opcodes_never_reached, self.patterns_never_reached = (
            [name for name in theirs if name in mine or not self.all_opcodes]
            for theirs in (other.opcodes_never_reached, other.patterns_never_reached)
        )
        self.all_opcodes, self.all_patterns = other.all_opcodes, other.all_patterns


@dataclass
class SeedSummary:
    """What came of the files of `--seeds`, and of the cases that served as seeds."""

    files: int = 0
    files_read: set[str] = field(default_factory=set)
    functions: int = 0  # runs of one as it is written
    cases: int = 0
    mutants: int = 0
    fail_as_seed: int = 0  # the mutants that only have the failure of their seed
    unusable: dict[str, str] = field(default_factory=dict)  # why, by file, RUN line or function

    def add(self, other: "SeedSummary") -> None:
        self.files = max(self.files, other.files)
        self.files_read |= other.files_read
        self.functions += other.functions
        self.cases += other.cases
        self.mutants += other.mutants
        self.fail_as_seed += other.fail_as_seed
        self.unusable |= other.unusable


@dataclass
class Summary:
    seed: int = 0
    compiler: str = ""  # "LLVM 22.1.0"
    seconds: float = 0.0
    targets: dict[str, TargetSummary] = field(default_factory=dict)  # by triple, or "reference"
    samples: list[Snapshot] = field(default_factory=list)
    signatures: list[str] = field(default_factory=list)  # of what it found
    ended: float = 0.0  # seconds since the epoch
    incomplete: list[str] = field(default_factory=list)  # what was asked for and not checked
    seeds: SeedSummary = field(default_factory=SeedSummary)

    @property
    def checked(self) -> int:
        return sum(target.checked for target in self.targets.values())

    @property
    def failed(self) -> int:
        return sum(target.failed for target in self.targets.values())

    @property
    def not_checked(self) -> Counter[str]:
        return sum((target.not_checked for target in self.targets.values()), Counter())

    @property
    def values(self) -> ValueShare:
        total = ValueShare()
        for target in self.targets.values():
            total.add(target.values)
        return total

    @property
    def selectors(self) -> dict[str, dict[str, int]]:
        """For each selector that was tried, its own runs and its fallbacks."""
        runs = sum((target.selectors for target in self.targets.values()), Counter[str]())
        fallbacks = sum((target.fallbacks for target in self.targets.values()), Counter[str]())
        tried = (name for name in SELECTORS if runs[name] or fallbacks[name])
        return {name: {"runs": runs[name], "fallbacks": fallbacks[name]} for name in tried}

    @property
    def oracles(self) -> Counter[str]:
        return sum((target.oracles for target in self.targets.values()), Counter())
