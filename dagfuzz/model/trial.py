"""A Trial: one input, what a function should do with it, and what its compiled code did."""

from collections.abc import Mapping
from typing import NamedTuple

from dagfuzz.model.types import Type

NAN = -1  # stands for every NaN, since nothing promises which one an operation gives


class Image(NamedTuple):
    """Some bytes of memory."""

    data: bytes
    unspecified: Mapping[int, int] = {}  # by offset, the bits that may be anything


class Datum(NamedTuple):
    """A value, as the unsigned bits of each scalar in it. None is a scalar that may be anything."""

    type: Type
    lanes: tuple[int | None, ...]
    pointee: Image | None = None  # for `byval`, and for a pointer into the stack


class Touch(NamedTuple):
    """An access to memory that the function shares with its caller."""

    kind: str  # "load", "store" or "atomic"
    address: int
    size: int
    may_go: bool = False  # an update that can change nothing may become a fence


class Called(NamedTuple):
    callee: str
    arguments: tuple[Datum, ...]
    memory: Image  # as the callee found it
    answer: bytes = b""  # what the interpreter had it return, for a run of the code to repeat


class RunFault(NamedTuple):
    """A way for compiled code to go wrong that no program can ask for."""

    kind: str  # "stray-access", "bad-jump", "endless", "trap", "stack-pointer", "saved-register"
    detail: str


class Run(NamedTuple):
    result: Datum | None
    memory: Image
    log: tuple[Touch | Called, ...]  # the calls, and the volatile and atomic accesses, in order
    fault: RunFault | None = None  # the run ended there
    read: tuple[tuple[int, int], ...] = ()  # the interpreter's reads of shared memory: offset, size
    logs_plain_accesses: bool = False  # an emulator cannot tell them from the others
    logs_accesses: bool = True  # a process shows none at all


class Region(NamedTuple):
    """A named part of the shared memory."""

    name: str  # "@g0", or the parameter that points at its start
    address: int
    size: int


class Input(NamedTuple):
    name: str  # "aliased pointers"
    arguments: tuple[tuple[str, Datum], ...]
    address: int  # of the shared memory
    memory: bytes
    regions: tuple[Region, ...]


class Witness(NamedTuple):
    """Another run on the input of a trial that went wrong."""

    name: str  # of the runner or the selector that made the difference
    run: Run


class Trial(NamedTuple):
    input: Input
    expected: Run
    actual: Run
    unoptimised: Run | None = None  # the same function compiled at O0, run only after a mismatch
    runner: str = ""
    witnesses: tuple[Witness, ...] = ()
