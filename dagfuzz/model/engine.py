"""An Engine selects instructions: the reference engine, the bundled LLVM, or a user's `llc`."""

from collections.abc import Iterator, Sequence
from enum import Enum, auto
from typing import NamedTuple, Protocol, TypeVar

from dagfuzz.errors import InputError
from dagfuzz.model.dag import Dag
from dagfuzz.model.program import Program
from dagfuzz.model.settings import AnySettings
from dagfuzz.model.trace import Trace

Subject = Program | Dag | str  # a string is IR
_Settings = TypeVar("_Settings", bound=AnySettings, contravariant=True)


class Detail(Enum):
    """How much of its work an engine is asked to show. It gives less if it has less."""

    VERDICT = auto()  # only how it ended
    MACHINE = auto()  # the machine code after selection, in the log alone
    FRAMES = auto()  # that, and the same code with its prologue
    DAGS = auto()  # MACHINE, and each block's DAGs and schedule
    FULL = auto()  # the matcher's steps too, which explain "Cannot select"
    OBJECT = auto()  # no trace, but an object file

    @property
    def has_dags(self) -> bool:
        return self in (Detail.DAGS, Detail.FULL)


class Compilation(NamedTuple):
    traces: list[Trace]  # one for each function that was begun, and at least one
    settings: AnySettings  # those that it really had
    log: str = ""  # empty for an engine that prints nothing
    outgrew_trace: bool = False  # tracing met a limit, so it was compiled again without
    not_executed: str = ""  # why its code could not be run, where that was tried


class Engine(Protocol[_Settings]):
    @property
    def release(self) -> str:
        """As a case records it: "LLVM 22.1.0". Empty for the reference engine."""

    @property
    def has_assertions(self) -> bool: ...

    @property
    def prints_dags(self) -> bool: ...

    def trace_each(
        self, subjects: Sequence[Subject], settings: _Settings, detail: Detail, hurry: bool = False
    ) -> Iterator[Compilation | InputError]:
        """A result for each subject, or the error for one that it cannot read.

        In a `hurry`, far less time counts as a hang.
        """

    def reproducing(self, subject: Subject, settings: _Settings) -> AnySettings:
        """The settings under which a stock command shows the failure that a trace showed."""

    def restart(self) -> None:
        """The next subject is the first that this engine's process sees."""
