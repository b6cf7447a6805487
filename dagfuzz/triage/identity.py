"""What makes two failures one bug: the same place, and programs that need the same operations.

To call a new bug known is the worst mistake, since nobody looks again. To call a known one new
costs a glance. docs/corpus.md states the rules.
"""

import re
from typing import NamedTuple

from dagfuzz.model.finding import REFERENCE
from dagfuzz.model.settings import ReferenceSettings, Settings
from dagfuzz.model.violation import Violation
from dagfuzz.triage.operations import Operations

# One back end serves several architectures, and has the same bugs on all of them.
_BACK_ENDS = {
    "x86": r"x86.*|i\d86|amd64",
    "aarch64": r"aarch64.*|arm64.*",
    "arm": r"arm.*|thumb.*",
    "powerpc": r"powerpc.*|ppc.*",
    **{
        name: f"{name}.*"
        for name in ("riscv", "mips", "loongarch", "sparc", "wasm", "nvptx", "bpf")
    },
}
# One lost chain breaks either, depending on whether the access happens to be volatile.
_ORDER_ORACLES = ("effect-order", "memory-order")


def back_end(settings: Settings | ReferenceSettings) -> str:
    if isinstance(settings, ReferenceSettings):
        return f"{REFERENCE}+{settings.fault}" if settings.fault else REFERENCE
    architecture = settings.architecture
    names = (name for name, pattern in _BACK_ENDS.items() if re.fullmatch(pattern, architecture))
    return next(names, architecture)


class FailurePlace(NamedTuple):
    """Where a compile went wrong, whatever the program was."""

    back_end: str
    oracle: str
    rule: str = ""
    where: str = ""  # an assertion and its frames, or a stage and an opcode

    @property
    def says_little(self) -> bool:
        """Any bug at all can end in a hang, a wrong value, or a signal with no backtrace."""
        return self.oracle in ("hang", "execution") or self.rule == "signal"

    def __str__(self) -> str:
        return "/".join(filter(None, self))


class Identity(NamedTuple):
    place: FailurePlace
    operations: Operations | None = None  # None where the place says all, or they are unknown

    def is_same_bug(self, other: "Identity") -> bool:
        if self.place != other.place:
            return False
        if self.operations is None or other.operations is None:
            return self.operations == other.operations
        return self.operations.match(other.operations, exactly=self.place.says_little)

    def __str__(self) -> str:
        """The signature: a name for people and scripts, which dagfuzz never takes apart."""
        return f"{self.place} [{self.operations}]" if self.operations else str(self.place)


def place_of(violation: Violation, settings: Settings | ReferenceSettings) -> FailurePlace:
    if violation.oracle == "execution":  # a wrong value shows wherever it happens to flow
        return FailurePlace(back_end(settings), violation.oracle)
    where = " ".join(re.sub(r"[^!-~]", " ", violation.key).split())
    return FailurePlace(back_end(settings), oracle_family(violation.oracle), violation.rule, where)


def oracle_family(oracle: str) -> str:
    return "order" if oracle in _ORDER_ORACLES else oracle
