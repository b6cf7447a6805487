"""What the bundled LLVM and an outside `llc` have in common."""

import re
import signal
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from dagfuzz.errors import InputError, unknown_name
from dagfuzz.formats.case import print_subject
from dagfuzz.formats.diagnostics import read_diagnostics
from dagfuzz.formats.diagnostics.parts import stack_frames
from dagfuzz.formats.fallbacks import EVERY_FUNCTION, REPORTING, read_fallbacks
from dagfuzz.formats.ir import print_program
from dagfuzz.formats.ir_effects import attach_sources
from dagfuzz.formats.llc_options import TRACE, llc_arguments
from dagfuzz.formats.log import read_log
from dagfuzz.formats.machine import DEAD_CODE_PASS, FRAME_PASS
from dagfuzz.llvm import fast_isel
from dagfuzz.llvm.fast_isel import FastISel
from dagfuzz.llvm.option_table import OptionTable
from dagfuzz.llvm.rejection import CompilerBroken, FatalSetting, UnhonouredSetting, did_you_mean
from dagfuzz.llvm.targets import BACK_ENDS, TRIPLES, back_end_of
from dagfuzz.llvm.targets.facts import BARE_CALL, facts_for, learn_facts
from dagfuzz.llvm.worker import limits
from dagfuzz.model.engine import Compilation, Detail, Subject
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.program import Program
from dagfuzz.model.settings import SDAG, SELECTORS, Settings
from dagfuzz.model.trace import Diagnostic, Trace

EMPTY_FUNCTION = "define void @f() {\n  ret void\n}\n"
NO_FAST_ISEL = "the back end has no FastISel under these settings"
# How long one good control compile vouches for further crashes of the same kind.
CONTROL_SECONDS = 2.0

_UNRECOGNIZED = re.compile(r"'([^'\n]*)' is not a recognized (processor|feature) for this target")
_IGNORED_ABI = re.compile(r"^.*(?:\(ignoring target-abi\)|ABI.*, ignoring and using).*", re.M)
_BAD_OPTION = re.compile(r"for the --?\S+ option: .*|Unknown command line argument '[^']*'")
_NO_BACK_END = re.compile(r"unable to get target for|No available targets are|invalid target '")
_ENDLESS_LOG_KEPT = 4 << 20
_OUT_OF_MEMORY = re.compile(r"^LLVM ERROR: out of memory|^terminate called .*bad_alloc", re.M)
_HAS_ISEL_DUMP = re.compile(r"(?:1[89]|[2-9]\d)\.")  # before 18, `isel` printed the DAGs too
# A compile that stops after selection never gets to the later pass, and so pays nothing for it.
_MACHINE_CODE = (f"-print-after=finalize-isel,{DEAD_CODE_PASS}",)


PRINTING = {
    Detail.VERDICT: (),
    Detail.MACHINE: _MACHINE_CODE,
    Detail.DAGS: (*_MACHINE_CODE, "-debug-only=isel-dump,pre-RA-sched", "-dag-dump-verbose"),
    Detail.FULL: (*_MACHINE_CODE, *TRACE),
    Detail.FRAMES: (f"-print-after=finalize-isel,{FRAME_PASS}",),
    Detail.OBJECT: ("-filetype=obj",),
}
PATIENCE_IN_A_HURRY = 0.08


def printing(settings: Settings, detail: Detail) -> tuple[str, ...]:
    """The options that dagfuzz adds to a RUN line, to see what the compiler does."""
    return (*PRINTING[detail], *REPORTING.get(settings.selector, ()))


class OutOfTime(Exception):
    """The campaign's time ran out. That says nothing about the program it was compiling."""


@dataclass(frozen=True, slots=True)
class Output:
    log: str = ""  # all that was written to standard error
    diagnostics: tuple[Diagnostic, ...] = ()  # empty exactly when the compile succeeded
    code: bytes = b""  # MIR, assembly or an object file
    ir: Program | str = ""  # the module that the log speaks of
    outgrew_trace: bool = False  # tracing met a limit, so it was compiled again without
    fast_isel: FastISel = FastISel.ABSENT  # the target's, if this compile may have used it
    facts: TargetFacts | None = None  # where more was learnt than its triple tells
    fallbacks: Mapping[str, str] = field(default_factory=dict)  # the reason, by function

    def fallback_of(self, function: str) -> str:
        """With no name, that of any function."""
        names = (function, EVERY_FUNCTION) if function else self.fallbacks
        return next(filter(None, map(self.fallbacks.get, names)), "")

    @property
    def hung(self) -> bool:
        return any(diagnostic.kind == "hang" for diagnostic in self.diagnostics)


class Compiler(ABC):
    version: str  # "22.1.0"
    name: str  # for messages: "the bundled LLVM", or a path
    has_assertions: bool
    default_triple: str  # empty if the build has none

    def __init__(self) -> None:
        self.patience = 1.0  # the share of the usual time limit that a compile gets
        self.out_of_time: Callable[[], bool] = lambda: False
        self._honoured: set[Settings] = set()  # compiled, and the compiler did not complain
        self._required: dict[tuple[Settings, tuple[str, ...]], str] = {}  # the refusal, if any
        self._controlled: dict[tuple[str, str], float] = {}  # when, by triple and kind of failure
        self._selects: dict[Settings, bool] = {}  # whether GlobalISel compiles anything
        self._fast_isels: dict[Settings, FastISel] = {}
        self._learnt: dict[str, TargetFacts | None] = {}  # by triple

    @property
    def prints_dags(self) -> bool:
        return self.has_assertions

    @property
    def release(self) -> str:
        return f"LLVM {self.version}"

    def trace_each(
        self, subjects: Sequence[Subject], settings: Settings, detail: Detail, hurry: bool = False
    ) -> Iterator[Compilation | InputError]:
        modules = [each if isinstance(each, Program) else print_subject(each) for each in subjects]
        for output in self.outputs(modules, settings, detail, hurry):
            if isinstance(output, InputError):
                yield output
                continue
            ending = Output(diagnostics=output.diagnostics, fallbacks=output.fallbacks)
            read = output if detail.has_dags else ending
            traces = read_output(read, settings)
            yield Compilation(traces, self.as_run(settings), output.log, output.outgrew_trace)

    def outputs(
        self,
        modules: Sequence[Program | str],
        settings: Settings,
        detail: Detail,
        hurry: bool = False,
    ) -> Iterator[Output | InputError]:
        """A result for each module, or the error for one that is not valid."""
        done = 0
        while done < len(modules):
            self.patience = PATIENCE_IN_A_HURRY if hurry else 1.0
            try:
                for output in self.compile_each(modules[done:], settings, detail):
                    done += 1
                    yield output
            except InputError as error:
                done += 1
                yield error
            finally:
                self.patience = 1.0

    def compile(
        self, module: Program | str, settings: Settings, detail: Detail = Detail.FULL
    ) -> Output:
        """Compiles one module. A crash is part of the Output.

        Raises InputError for invalid IR, UnhonouredSetting, or CompilerBroken.
        """
        if settings.selector not in (*SELECTORS, "default"):
            raise unknown_name("selector", settings.selector, SELECTORS)
        self._require_options(settings)
        ir = print_program(module) if isinstance(module, Program) else module
        wants_dags = detail.has_dags or (settings.traced and detail is not Detail.OBJECT)
        is_read = wants_dags or detail is Detail.MACHINE
        fast = self._possible_fast_isel(ir, settings) if is_read else FastISel.ABSENT
        detail = self._detail_for(settings, detail, bool(fast)) if wants_dags else detail
        settings = replace(settings, traced=False) if settings.traced else settings
        output = self._compile(ir, settings, detail)
        self._refuse_if_ignored(settings, output.log)
        if output.diagnostics:
            self._run_control(settings, output.diagnostics[0])
        if detail is Detail.DAGS and any(d.kind == "cannot-select" for d in output.diagnostics):
            output = self._compile(ir, settings, Detail.FULL)
        if output.hung and detail.has_dags:
            # The scheduler's trace is quadratic, so it may be the tracing alone that is slow.
            again = self._compile(ir, settings, Detail.MACHINE)
            output = replace(again, log=output.log) if again.diagnostics else again
            output = replace(output, outgrew_trace=True)
        facts = self._learn(settings) if detail.has_dags or detail is Detail.MACHINE else None
        return replace(
            output,
            ir=output.ir or module,
            fast_isel=fast,
            facts=facts,
            fallbacks=self._fallbacks(output.log, settings),
        )

    def require(self, settings: Settings) -> None:
        """Raises UnhonouredSetting or CompilerBroken now, before any program is compiled."""
        key = (settings, settings.unvouched)
        if key not in self._required:
            trial = replace(settings, whole_pipeline=bool(settings.stop_at), traced=False)
            try:
                self.compile(EMPTY_FUNCTION, trial, Detail.VERDICT)
                self._required[key] = ""
            except UnhonouredSetting as error:
                self._required[key] = str(error)
        if self._required[key]:
            raise UnhonouredSetting(self._required[key])

    def compile_each(
        self, modules: Sequence[Program | str], settings: Settings, detail: Detail
    ) -> Iterator[Output]:
        """Compiles modules of one function each, in the cheapest way there is, for their logs."""
        for module in modules:
            yield self.compile(module, settings, detail)

    def has_back_end(self, triple: str) -> bool:
        try:
            self.compile("", Settings(triple), Detail.VERDICT)
        except (InputError, UnhonouredSetting):
            return False
        return True

    def has_selector(self, settings: Settings) -> bool:
        """Whether it can compile anything. GlobalISel leaves whole subtargets to SelectionDAG."""
        if settings.selector != "global":
            return settings.selector != "fast" or bool(self._fast_isel(settings))
        trial = replace(settings, opt=0, arguments=(), whole_pipeline=False, stop_at="")
        if trial not in self._selects:
            output = self.compile(EMPTY_FUNCTION, trial, Detail.MACHINE)
            self._selects[trial] = not output.fallbacks or bool(output.diagnostics)
        return self._selects[trial]

    def _fast_isel(self, settings: Settings) -> FastISel:
        """Some back ends have it only for some systems, processors or relocation models."""
        trial = replace(settings, opt=0, selector="fast", arguments=(), traced=False)
        trial = replace(trial, whole_pipeline=False, stop_at="")
        if trial not in self._fast_isels:
            log = self._compile(fast_isel.PROBE, trial, Detail.MACHINE).log
            self._refuse_if_ignored(trial, log)
            self._fast_isels[trial] = fast_isel.read_probe(log)
        return self._fast_isels[trial]

    def optimize(self, ir: str, settings: Settings, passes: str) -> str:
        """The IR that `opt -passes=...` gives. Raises InputError or UnhonouredSetting."""
        raise UnhonouredSetting(f"{self.name} cannot run passes; check a file of their output")

    def as_run(self, settings: Settings) -> Settings:
        """The settings that a compile really gets."""
        return settings

    def reproducing(self, subject: Subject, settings: Settings) -> Settings:
        """The settings for the RUN line of a failure, which is `traced` if it has to be.

        Some assertions are in code that runs only to print the trace.
        """
        ir, plain = print_subject(subject), replace(self.as_run(settings), traced=False)
        if not self.has_assertions:
            return self.as_run(settings)
        said = self.compile(ir, plain, Detail.FULL).diagnostics[:1]
        if not said or said[0].kind == "hang":
            return plain
        untraced = self.compile(ir, plain, Detail.VERDICT).diagnostics[:1]
        is_same = untraced and _gist(untraced[0]) == _gist(said[0])
        return plain if is_same else replace(plain, traced=True)

    def traces(self, ir: Program | str, settings: Settings) -> list[Trace]:
        return read_output(self.compile(ir, settings), settings)

    def restart(self) -> None:
        """Makes sure that the next compile is the first of its process, and has its control."""
        self._controlled.clear()

    @abstractmethod
    def architectures(self) -> list[str]:
        """The registered targets, by the names that `llc --version` gives them."""

    @abstractmethod
    def disassemble(self, bitcode: bytes) -> str: ...

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _compile(self, ir: str, settings: Settings, detail: Detail) -> Output: ...

    @abstractmethod
    def _help(self) -> str:
        """What `--help-hidden` prints."""

    @cached_property
    def _options(self) -> OptionTable:
        return OptionTable(self._help())

    def _require_options(self, settings: Settings) -> None:
        for option in settings.unvouched:
            if option in settings.arguments:
                self._options.require_harmless(option)

    def _refuse_if_ignored(self, settings: Settings, log: str) -> None:
        """LLVM only warns of a CPU, a feature or an ABI that it does not know, and goes on."""
        if settings in self._honoured:
            return
        if complaint := self._complaint(settings, log):
            self.restart()  # a process complains only once
            raise UnhonouredSetting(complaint)
        self._honoured.add(settings)

    def _complaint(self, settings: Settings, log: str) -> str:
        head = log.partition("\n=== ")[0][:20_000] + "\n" + log[-2000:]
        if _NO_BACK_END.search(head):
            hint = did_you_mean(settings.triple, set(TRIPLES.values()) - {settings.triple})
            return f"{self.name} has no target for {settings.triple}{hint or '; use --llc'}"
        if bad := _BAD_OPTION.search(head):
            hint = ""
            if unknown := re.search(r"argument '-*([^'=]*)", bad[0]):
                hint = self._options.suggestion(unknown[1])
            elif invalid := re.search(r"the -+(\S+) option: .*'(.*)'", bad[0]):
                hint = self._options.value_suggestion(*invalid.groups())
            return f"{self.name} refuses its command line: {bad[0].rstrip('!')}{hint}"
        # A function's own attributes draw the same warnings, and `llc` ignores those too.
        for name, kind in _UNRECOGNIZED.findall(head):
            if name in (settings.cpu, *settings.signed_features) or settings.cpu == "native":
                return self._unknown_subtarget(settings.triple, kind, name)
        if settings.abi and (ignored := _IGNORED_ABI.search(head)):
            return f"{self.name} cannot honour -target-abi={settings.abi}: {ignored[0]}"
        return ""

    def _unknown_subtarget(self, triple: str, kind: str, name: str) -> str:
        self.restart()  # a process prints the list only once
        listing = self._subtarget_help(triple).partition("Available features")
        names = listing[0] if kind == "processor" else listing[2]
        sign = name[0] if kind == "feature" else ""
        known = [sign + each for each in re.findall(r"^  (\S+) +- ", names, re.MULTILINE)]
        hint = did_you_mean(name, known) or "; name a compiler that has it with --llc"
        return f"{name!r} is not a recognized {kind} for {triple} in {self.name}{hint}"

    @abstractmethod
    def _subtarget_help(self, triple: str) -> str:
        """What `-mcpu=help` prints."""

    def _run_control(self, settings: Settings, failed: Diagnostic) -> None:
        """A failure says something about the program only if an empty function does not fail.

        The control stops after selection, since a back end's later passes may well fail on every
        function, and that is a finding.
        """
        key = (settings.triple, failed.kind)
        is_crash_report = failed.kind == "verifier" or bool(stack_frames(failed.text))
        if is_crash_report and time.monotonic() < self._controlled.get(key, 0) + CONTROL_SECONDS:
            return
        if settings.stop_at and " pass is not registered" in failed.summary:
            raise UnhonouredSetting(
                f"{self.name} has no pass for {settings.stop_at}; try an llc with --llc"
            )
        said = self._failure_on_nothing(settings)
        if said is None:
            self._controlled[key] = time.monotonic()
            return
        plain = Settings(settings.triple)
        if shared := self._failure_on_nothing(plain):
            words = shared.summary
            if shared.kind == "signal" and shared.text and not stack_frames(shared.text):
                words += f": {shared.text}"
            raise CompilerBroken(
                f"{self.name} fails on an empty function for {settings.triple}: {words}"
            )
        # A crash under one CPU or scheduler is a finding. Back ends assert on an unknown ABI.
        if said.kind in ("fatal", "error") or (
            settings.abi and not self._failure_on_nothing(replace(settings, abi=""))
        ):
            usual = llc_arguments(replace(plain, whole_pipeline=settings.whole_pipeline))
            asked = " ".join(flag for flag in llc_arguments(settings) if flag not in usual)
            raise FatalSetting(
                f"{self.name} cannot honour {asked} for {settings.triple}: {said.summary}"
            )

    def _failure_on_nothing(self, settings: Settings) -> Diagnostic | None:
        patience, self.patience = self.patience, 1.0
        try:
            control = replace(settings, whole_pipeline=False)
            output = self._compile(EMPTY_FUNCTION, control, Detail.VERDICT)
        finally:
            self.patience = patience
        # The verifier speaks only once code has been selected.
        return next((said for said in output.diagnostics if said.kind != "verifier"), None)

    def _possible_fast_isel(self, ir: str, settings: Settings) -> FastISel:
        is_possible = settings.selector in ("fast", "default") or "optnone" in ir
        return self._fast_isel(settings) if is_possible else FastISel.ABSENT

    def _detail_for(self, settings: Settings, wanted: Detail, has_fast_isel: bool) -> Detail:
        """The printing that gives the oracles whole DAGs, wherever there are any."""
        if has_fast_isel and settings.selector == "fast" and wanted is Detail.DAGS:
            return Detail.FULL if settings.traced else Detail.MACHINE
        # Only the full trace says where FastISel ran.
        return self._available(Detail.FULL if has_fast_isel or settings.traced else wanted)

    def _fallbacks(self, log: str, settings: Settings) -> dict[str, str]:
        if settings.selector == "fast" and not self._fast_isel(settings):
            return {EVERY_FUNCTION: NO_FAST_ISEL}
        return read_fallbacks(log, settings.selector)

    def _learn(self, settings: Settings) -> TargetFacts | None:
        """The facts of a back end that has no file, from one compile."""
        triple, known = settings.triple, facts_for(settings.triple)
        if triple not in self._learnt and back_end_of(triple) not in BACK_ENDS:
            traces = read_log(self._compile(BARE_CALL, Settings(triple), Detail.MACHINE).log)
            code = traces[0].machine if traces else None
            self._learnt[triple] = learn_facts(known, code) if code else None
        return self._learnt.get(triple)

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
    log = output.log
    traces = read_log(log, has_fast_isel=bool(output.fast_isel)) if len(log) > 1 else []
    traces = traces or [Trace()]
    attach_sources(traces, output.ir)
    # Above O0, only an `optnone` function gets another selector without asking.
    is_dag = settings.selector == SDAG or (settings.selector == "default" and settings.opt > 0)
    may_be_optnone = isinstance(output.ir, str) and "optnone" in output.ir
    for trace in traces:
        trace.target = output.facts or facts_for(settings.triple)
        if output.fast_isel is FastISel.DROPS_MMOS and trace.source and not trace.blocks:
            trace.source = fast_isel.with_untraceable_accesses(trace.source)
        trace.observed = trace.verified = True
        trace.fallback = output.fallback_of(trace.function)
        if is_dag and trace.program and not may_be_optnone:
            trace.only_selection_dag = "optnone" not in trace.program.attributes
    traces[-1].diagnostics = list(output.diagnostics)
    return traces


def _gist(said: Diagnostic) -> tuple[str, str]:
    """What stays the same from one run of a failure to the next."""
    return said.kind, re.sub(r"0x\w+|\d+| \[.*?\]| # D:\d", "", said.summary)[:80]


def _dags_of(log: str) -> str:
    """What is worth reading of a log that never ended."""
    log = log[:_ENDLESS_LOG_KEPT]
    scheduling = log.rfind("********** List Scheduling")
    return log if scheduling < 0 or "Final schedule" in log[scheduling:] else log[:scheduling]


def last_words(log: str) -> str:
    return "\n".join(log[-2000:].strip().splitlines()[-3:])


def failure(log: str, status: int | None) -> Output:
    """The Output of a process that ended with `status`, or with None that had to be killed."""
    if status == -signal.SIGXFSZ:
        summary = f"the compiler printed more than {limits.OUTPUT_BYTES >> 20} MB without finishing"
        return Output(_dags_of(log), (Diagnostic("hang", summary),))
    # An endless loop that allocates meets one limit or the other, by chance.
    if status in (None, -signal.SIGPROF, -signal.SIGXCPU) or _OUT_OF_MEMORY.search(log[-20_000:]):
        stack = log[log.rfind("Stack dump:") :].strip() if "Stack dump:" in log else ""
        summary = "the compiler did not finish within its time and memory"
        return Output(_dags_of(log), (Diagnostic("hang", summary, stack),))
    diagnostics = read_diagnostics(log)
    if status is not None and not diagnostics:
        ending = signal.strsignal(-status) if status < 0 else f"exit status {status}"
        diagnostics = [Diagnostic("signal", f"the compiler died: {ending}", last_words(log))]
    return Output(log, tuple(diagnostics))
