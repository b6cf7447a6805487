"""What the bundled LLVM and an outside `llc` have in common."""

import re
import signal
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Self

from dagfuzz.formats.diagnostics import read_diagnostics
from dagfuzz.formats.ir_reader.effects import attach_sources
from dagfuzz.formats.log import read_log
from dagfuzz.llvm.worker import limits
from dagfuzz.model.settings import Settings
from dagfuzz.model.trace import Diagnostic, Trace
from dagfuzz.oracles.analysis.targets import facts_for

_ENDLESS_LOG_KEPT = 4 << 20
_OUT_OF_MEMORY = re.compile(r"^LLVM ERROR: out of memory|^terminate called .*bad_alloc", re.M)
_HAS_ISEL_DUMP = re.compile(r"(?:1[89]|[2-9]\d)\.")  # before 18, `isel` printed the DAGs too
_MACHINE_CODE = ("-print-after=finalize-isel",)


class Detail(Enum):
    """How much the compiler is asked to print, and the options that ask for it."""

    VERDICT = ()
    MACHINE = _MACHINE_CODE
    DAGS = (*_MACHINE_CODE, "-debug-only=isel-dump,pre-RA-sched", "-dag-dump-verbose")
    FULL = (*_MACHINE_CODE, "-debug-only=isel,isel-dump,pre-RA-sched", "-dag-dump-verbose")
    OBJECT = ("-filetype=obj",)

    @property
    def has_dags(self) -> bool:
        """FULL adds the matcher's steps, which oracles need only to explain "Cannot select"."""
        return self in (Detail.DAGS, Detail.FULL)


class OutOfTime(Exception):
    """The campaign's time ran out. That says nothing about the program it was compiling."""


@dataclass(frozen=True, slots=True)
class Output:
    log: str = ""  # all that was written to standard error
    diagnostics: tuple[Diagnostic, ...] = ()  # empty exactly when the compile succeeded
    code: bytes = b""  # MIR, assembly or an object file
    ir: str = ""  # the module that the log speaks of
    outgrew_trace: bool = False  # tracing met a limit, so it was compiled again without

    @property
    def hung(self) -> bool:
        return any(diagnostic.kind == "hang" for diagnostic in self.diagnostics)


class Compiler(ABC):
    version: str  # "22.1.0"
    prints_dags: bool  # only a build with assertions does

    def __init__(self) -> None:
        self.patience = 1.0  # the share of the usual time limit that a compile gets
        self.out_of_time: Callable[[], bool] = lambda: False

    def compile(self, ir: str, settings: Settings, detail: Detail = Detail.FULL) -> Output:
        """Compiles one module. Invalid IR raises InputError; a crash is part of the Output."""
        detail = self._available(detail)
        output = self._compile(ir, settings, detail)
        if detail is Detail.DAGS and any(d.kind == "cannot-select" for d in output.diagnostics):
            output = self._compile(ir, settings, Detail.FULL)
        if output.hung and detail.has_dags:
            # The scheduler's trace is quadratic, so it may be the tracing alone that is slow.
            again = self._compile(ir, settings, Detail.MACHINE)
            output = replace(again, log=output.log) if again.diagnostics else again
            output = replace(output, outgrew_trace=True)
        return replace(output, ir=ir)

    def compile_each(
        self, modules: Sequence[str], settings: Settings, detail: Detail
    ) -> Iterator[Output]:
        """Compiles generated modules of one function each, in the cheapest way there is."""
        for ir in modules:
            yield self.compile(ir, settings, detail)

    def as_run(self, settings: Settings) -> Settings:
        """The settings that a compile really gets."""
        return settings

    def traces(self, ir: str, settings: Settings) -> list[Trace]:
        return read_output(self.compile(ir, settings), settings)

    @abstractmethod
    def architectures(self) -> list[str]:
        """The registered targets, by the names that `llc --version` gives them."""

    @abstractmethod
    def restart(self) -> None:
        """Makes sure that the next compile is the first of its process."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _compile(self, ir: str, settings: Settings, detail: Detail) -> Output: ...

    def _available(self, detail: Detail) -> Detail:
        if detail.has_dags and not self.prints_dags:
            return Detail.MACHINE
        if detail is Detail.DAGS and not _HAS_ISEL_DUMP.match(self.version):
            return Detail.FULL
        return detail

    def _cpu_seconds(self, ir: str) -> float:
        return self.patience * (
            limits.HANG_SECONDS + len(ir) / 1024 * limits.HANG_SECONDS_PER_KILOBYTE
        )

    def _wait_until(self, finished: Callable[[], bool], seconds: float) -> bool:
        """`finished` blocks only briefly, so that the end of a campaign is noticed meanwhile."""
        end = time.monotonic() + seconds
        while not finished():
            if self.out_of_time():
                raise OutOfTime
            if time.monotonic() > end:
                return False
        return True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def read_output(output: Output, settings: Settings) -> list[Trace]:
    """A Trace for each function that was begun, and at least one. The last has the diagnostics."""
    traces = (read_log(output.log) if len(output.log) > 1 else []) or [Trace()]
    for trace in traces:
        trace.target = facts_for(settings.triple)
        trace.observed = trace.verified = True
    attach_sources(traces, output.ir)
    traces[-1].diagnostics = list(output.diagnostics)
    return traces


def _dags_of(log: str) -> str:
    """What is worth reading of a log that never ended."""
    log = log[:_ENDLESS_LOG_KEPT]
    scheduling = log.rfind("********** List Scheduling")
    return log if scheduling < 0 or "Final schedule" in log[scheduling:] else log[:scheduling]


def failure(log: str, status: int | None) -> Output:
    """The Output of a process that ended with `status`, or with None that had to be killed."""
    if status == -signal.SIGXFSZ:
        summary = f"the compiler printed more than {limits.OUTPUT_BYTES >> 20} MB without finishing"
        return Output(_dags_of(log), (Diagnostic("hang", summary),))
    # An endless loop that allocates meets one limit or the other, by chance.
    if status is None or status == -signal.SIGPROF or _OUT_OF_MEMORY.search(log[-20_000:]):
        stack = log[log.rfind("Stack dump:\n #0 ") :].strip() if "Stack dump:" in log else ""
        summary = "the compiler did not finish within its time and memory"
        return Output(_dags_of(log), (Diagnostic("hang", summary, stack),))
    diagnostics = read_diagnostics(log)
    if not diagnostics:
        ending = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        last_words = "\n".join(log[-2000:].strip().splitlines()[-3:])
        diagnostics = [Diagnostic("signal", f"the compiler died: {ending}", last_words)]
    return Output(log, tuple(diagnostics))
