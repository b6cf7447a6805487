"""A failure that was shrunk, and the case that replays it."""

from dataclasses import dataclass
from enum import Enum
from pathlib import Path

from dagfuzz.model.settings import AnySettings, Settings
from dagfuzz.model.violation import Violation

UNKNOWN = "unknown"  # the target of a dump that names none


class Harm(Enum):
    """What a finding is known to do, and what shows it. Each value is how it reads in a report."""

    RUN = "wrong code, shown by a run"
    DAG_RUN = "wrong code, shown by running the DAG"
    CODE = "wrong code, shown by the machine code"
    CRASH = "crash"  # or a hang, or an error of LLVM's machine verifier
    LATENT = "latent"  # a broken invariant, with no wrong code shown

    @property
    def is_wrong_code(self) -> bool:
        return self not in (Harm.CRASH, Harm.LATENT)

    @property
    def kind(self) -> str:
        return "wrong code" if self.is_wrong_code else self.value

    @property
    def explained(self) -> str:
        aside = " (a broken invariant, with no wrong code shown)"
        return self.value + aside * (self is Harm.LATENT)

    @property
    def urgency(self) -> int:
        return 0 if self.is_wrong_code else 1 if self is Harm.CRASH else 2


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
    stated_harm: Harm | None = None  # older files do not say
    proof: tuple[str, ...] = ()  # what shows the harm or the broken rule, besides `evidence`
    duplicate_of: str = ""  # the name of a case that a person found to have the same cause

    @property
    def harm(self) -> Harm:
        guess = Harm.RUN if self.evidence else Harm.CRASH if self.diagnostic else Harm.LATENT
        return self.stated_harm or guess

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
    proof: tuple[str, ...] = ()  # the part of the case's proof that the violation does not quote

    @property
    def with_duplicates(self) -> tuple["Finding", ...]:
        return self, *self.duplicates

    @property
    def rank(self) -> tuple[bool, bool, int, str]:
        """New before accepted, default scheduler before others, then by the harm."""
        case = self.case
        return case.accepted, bool(case.settings.scheduler), case.harm.urgency, case.signature
