"""The messages between the bundled compiler and its worker process."""

from typing import NamedTuple

from dagfuzz.model.settings import Settings


class Ready(NamedTuple):
    version: str
    can_buffer: bool


class Start(NamedTuple):
    """Asks for a new compiler process: LLVM's options are global, and hold for its whole life."""

    options: tuple[str, ...]
    buffered: bool


class Job(NamedTuple):
    ir: str
    settings: Settings
    seconds: float
    as_object: bool


class Compiled(NamedTuple):
    code: bytes


class Rejected(NamedTuple):
    """The IR or the settings are invalid."""

    reason: str


class Ended(NamedTuple):
    status: int  # negative for a signal
    unwritten: bytes | None  # the part of the log that was still buffered; None if that is lost
