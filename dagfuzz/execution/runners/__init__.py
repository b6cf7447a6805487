"""The ways to run compiled code, behind one interface. `choice.py` puts them in order."""

from typing import NamedTuple, Protocol

from dagfuzz.execution.batch import Batch
from dagfuzz.model.trial import Run
from dagfuzz.semantics.values import CannotRun


class Runs(NamedTuple):
    """Of one member, on its inputs in turn, up to the first that it gets wrong."""

    actual: list[Run]
    last_differs: bool


class Runner(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def vscale(self) -> int: ...

    @property
    def misrun(self) -> str:
        """A pattern for the instructions that it is known to get wrong."""

    @property
    def arguments(self) -> tuple[str, ...]:
        """LLVM options without which it cannot be trusted."""

    @property
    def is_sandboxed(self) -> bool:
        """Whether the code can reach nothing of the host's."""

    def run(self, batch: Batch) -> list[Runs | CannotRun]:
        """A result for each member. Raises CannotRun if the batch does not compile or link."""
