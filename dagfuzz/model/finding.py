"""A failure that was shrunk, and the case that replays it."""

from dataclasses import dataclass
from pathlib import Path

from dagfuzz.model.settings import AnySettings, Settings
from dagfuzz.model.violation import Violation

UNKNOWN = "unknown"  # the target of a dump that names none


@dataclass(frozen=True, slots=True)
class Case:
    """All that one file of the corpus holds."""

    body: str  # IR, or a DAG dump
    settings: AnySettings
    oracle: str
    signature: str  # the bug's name when it was saved; a replay gives its identity
    summary: str  # one line on what broke
    size: int  # operations, less the final return
    diagnostic: str = ""  # one line of what the compiler said; empty when it noticed nothing
    compiler: str = ""  # "LLVM 22.1.0"
    assertions: bool = True  # whether the compiler that it was found on may have had them
    evidence: tuple[str, ...] = ()  # from running it: the input, and what it should and did give
    is_dag: bool = False
    accepted: bool = False
    note: str = ""  # why it was accepted, or a link to its report

    @property
    def target(self) -> str:
        return self.settings.target

    @property
    def llc_settings(self) -> Settings | None:
        """None where only dagfuzz can compile it."""
        return self.settings if isinstance(self.settings, Settings) else None


@dataclass(frozen=True, slots=True)
class Finding:
    case: Case
    violation: Violation
    diagnostic: str = ""  # all that the compiler said
    path: Path | None = None  # where the case is saved
    found_after: float = 0.0  # seconds into the campaign
    function: str = ""  # which one, in a file that has several
    duplicates: tuple["Finding", ...] = ()  # likely the same bug, elsewhere or with other symptoms

    @property
    def with_duplicates(self) -> tuple["Finding", ...]:
        return self, *self.duplicates

    @property
    def rank(self) -> tuple[bool, bool, bool, str]:
        """New before accepted, default scheduler before others, silent before loud."""
        case = self.case
        return case.accepted, bool(case.settings.scheduler), bool(self.diagnostic), case.signature
