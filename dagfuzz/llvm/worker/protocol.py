"""The messages between the bundled compiler and its worker process."""

from typing import NamedTuple

from dagfuzz.model.settings import Settings

HELP = "--help-hidden"  # as an option of Start, it has the process print its options and end


class Ready(NamedTuple):
    version: str
    default_triple: str
    can_buffer: bool


class Start(NamedTuple):
    """Asks for a new compiler process: LLVM's options are global, and hold for its whole life."""

    options: tuple[str, ...]
    buffered: bool
    optimizes: bool = False  # it stands for `opt`, and not for `llc`


class CompileJob(NamedTuple):
    ir: str
    settings: Settings
    seconds: float
    as_object: bool
    passes: str = ""  # the pipeline, for a process that optimizes
    # One of many, whose failure will be confirmed in a fresh process. Its MIR is not wanted, and
    # the process may outlive its abort.
    in_bulk: bool = False


class Compiled(NamedTuple):
    code: bytes
    broken_ir: str  # what the IR verifier says of the module as the passes left it


class Rejected(NamedTuple):
    """The IR is invalid."""

    reason: str


class Refused(NamedTuple):
    """LLVM cannot be set up as the job asks."""

    reason: str


class Aborted(NamedTuple):
    """LLVM called `abort`, and the process goes on. The log has its words, and its stack."""


class Ended(NamedTuple):
    status: int  # negative for a signal
    unwritten: bytes | None  # the part of the log that was still buffered; None if that is lost
