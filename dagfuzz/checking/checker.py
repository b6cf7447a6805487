"""The one way through: an engine compiles a subject, its code may be run, and oracles judge."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

from dagfuzz.checking.collector import Collector
from dagfuzz.checking.declarations import Declarations
from dagfuzz.checking.failure_place import FailurePlace, place_of
from dagfuzz.checking.follow_ups import FollowUps
from dagfuzz.checking.representation import representations_of
from dagfuzz.checking.trials import EXECUTION, Emulation, Executor, Simulation, Thoroughness
from dagfuzz.errors import InputError
from dagfuzz.execution import has_extra, require_extra
from dagfuzz.execution.narrowing import runnable
from dagfuzz.execution.runners.users import UsersRunner
from dagfuzz.formats.dag import read_dag
from dagfuzz.llvm import Compiler, open_compiler
from dagfuzz.llvm.compiler import NO_FAST_ISEL
from dagfuzz.model.dag import Dag
from dagfuzz.model.engine import Compilation, Detail, Engine, Subject
from dagfuzz.model.finding import Case
from dagfuzz.model.profile import Profile
from dagfuzz.model.settings import SELECTORS, AnySettings, ReferenceSettings, Settings
from dagfuzz.model.trace import Diagnostic, Trace
from dagfuzz.model.violation import Verdict, Violation
from dagfuzz.oracles import check_trace, require_oracles
from dagfuzz.oracles.convention.handover import NAME as AGREEMENT
from dagfuzz.oracles.values.dag_value import NAME as DAG_VALUE
from dagfuzz.reference import ReferenceEngine

# The matcher's steps steer the search, and cost an eighth of a run that prints them.
_BATCHES_PER_MATCHER_TRACE = 4

FollowUp = Callable[..., Iterator[Compilation | InputError]]

# These need no trace, which costs more to print and read than the compile itself.
DIAGNOSTIC_ORACLES = frozenset({"crash", "verifier", "hang"})


@dataclass(frozen=True)
class Outcome:
    """One engine run, and what the oracles made of it."""

    settings: AnySettings
    trace: Trace
    verdict: Verdict
    log: str = ""
    not_executed: str = ""  # why, where execution was asked for
    outgrew_trace: bool = False
    compiler: str = ""  # "LLVM 22.1.0"
    assertions: bool = True  # whether it has them

    @cached_property
    def violations(self) -> dict[FailurePlace, Violation]:
        """The most telling first."""
        first: dict[FailurePlace, Violation] = {}
        for violation in self.verdict.violations:
            first.setdefault(place_of(violation, self.settings), violation)
        return first

    @property
    def place(self) -> FailurePlace | None:
        """Of the earliest violation, of which the others are symptoms."""
        return next(iter(self.violations), None)

    @property
    def untraced_place(self) -> FailurePlace | None:
        """Where it fails for a run that hears only what the compiler says."""
        return replace(self, verdict=check_trace(self.trace, DIAGNOSTIC_ORACLES)).place

    @property
    def selector_unused(self) -> str:
        """In words, if the selector that was asked for had no part in the code at all."""
        selector, reason = self.settings.selector, self.trace.fallback
        is_unused = reason and (selector == "global" or reason == NO_FAST_ISEL)
        return f"{SELECTORS[selector]} fell back to SelectionDAG: {reason}" if is_unused else ""

    @property
    def diagnostic(self) -> Diagnostic | None:
        return self.trace.diagnostics[0] if self.trace.diagnostics else None

    @property
    def is_only_wrong_result(self) -> bool:
        """Whether a run went wrong, and no other oracle says why."""
        return [each.oracle for each in self.verdict.violations] == [EXECUTION]

    def with_remark(self, remark: str) -> Self:
        """Its one violation, with a further line of message."""
        (violation,) = self.verdict.violations
        longer = replace(violation, message=f"{violation.message}\n{remark}".rstrip())
        return replace(self, verdict=replace(self.verdict, violations=[longer]))


class Request(NamedTuple):
    """What one check asks for."""

    oracles: Collection[str] | None  # None means all
    execute: bool  # real code; the reference engine's is always simulated
    thoroughness: Thoroughness = Thoroughness.ALONE
    hurry: bool = False  # each step that still hangs costs the whole time limit
    declarations: Declarations | None = None
    is_strangers: bool = False  # a stored case, which nobody need have read
    is_variant: bool = False  # see Trace

    def asks_for(self, oracle: str) -> bool:
        return self.oracles is None or oracle in self.oracles

    @property
    def reads_trace(self) -> bool:
        return self.oracles is None or not (DIAGNOSTIC_ORACLES | {EXECUTION}).issuperset(
            self.oracles
        )

    @property
    def judges_values(self) -> bool:
        return self.asks_for(EXECUTION)


class Checker:
    """Holds the choice of compiler and oracles. LLVM is started when it is first needed."""

    def __init__(
        self,
        llc: str | None = None,
        oracles: Collection[str] | None = None,
        out_of_time: Callable[[], bool] = lambda: False,
        execute: bool = False,
        declarations: Declarations | None = None,
        runner: UsersRunner | None = None,
    ) -> None:
        if execute:
            require_extra()
        require_oracles(oracles or ())
        self._collector = Collector()
        self.llc, self._runner = llc, runner
        self.request = Request(oracles or None, execute, declarations=declarations)
        self._out_of_time = out_of_time
        self._emulation: Emulation | None = None
        self._batches = 0

    @property
    def compiler(self) -> Compiler:
        return self._llvm().compiler

    def require_compiler(self) -> None:
        """Refuses a bad `llc` at once, even if nothing goes on to need it."""
        if self.llc:
            self._llvm()

    @property
    def compiler_name(self) -> str:
        return self.compiler.release if self._emulation else ""

    def runnable(self, profile: Profile, settings: Settings) -> Profile:
        """Narrows a profile to what can be run. Raises CannotRun if nothing can."""
        machine = self._llvm().executor.machine(settings)
        return runnable(profile, machine if self._runner else None) or profile

    def engine(self, settings: AnySettings) -> Engine[Any]:
        return self._parts(settings)[0]

    def run(self, subject: Subject, settings: AnySettings, **changes: Any) -> Outcome:
        """Checks one function. `changes` are fields of Request, for this run alone."""
        (result,) = self.run_together([subject], settings, **changes)
        if isinstance(result, InputError):
            raise result
        return result

    def run_together(
        self, subjects: Sequence[Subject], settings: AnySettings, **changes: Any
    ) -> Iterator[Outcome | InputError]:
        """As `run` for each, but in one process of an outside `llc` where that can be."""
        request = self.request._replace(**changes)
        detail = Detail.FULL if request.reads_trace else Detail.VERDICT
        return self._check(subjects, settings, request, detail)

    def run_each(
        self, subjects: Sequence[Subject], settings: AnySettings
    ) -> Iterator[Outcome | InputError]:
        """Checks generated subjects, giving the error for any that the engine cannot read."""
        self._batches += 1
        if self._emulation:  # an idle fork would keep a copy of each page that we go on to write
            self._emulation.restart()
        self._collector.between_batches(self.request.reads_trace)
        traced = Detail.FULL if self._batches % _BATCHES_PER_MATCHER_TRACE == 1 else Detail.DAGS
        request = self.request._replace(thoroughness=Thoroughness.IN_BATCH)
        detail = traced if request.reads_trace else Detail.MACHINE  # feedback reads the opcodes
        return self._check(subjects, settings, request, detail)

    def run_fresh(self, subject: Subject, settings: AnySettings, **changes: Any) -> Outcome:
        """As the first job of its processes, which the end of a campaign does not interrupt."""
        self.restart(settings)
        with self.unhurried():
            return self.run(subject, settings, **changes)

    def replay(self, case: Case, settings: AnySettings | None = None) -> Outcome:
        subject = _read_whole_dag(case.body) if case.is_dag else case.body
        execute = self.request.execute or (bool(case.evidence) and has_extra())
        return self.run_fresh(
            subject, settings or case.settings, execute=execute, is_strangers=True
        )

    def pair_calls(self, traces: Sequence[Trace], settings: Settings) -> None:
        """For traces that did not come through `run`, if their oracle is asked for."""
        if self.request.asks_for(AGREEMENT):
            self._follow_ups.call_pairs.attach(traces, settings)

    def restart(self, settings: AnySettings) -> None:
        for part in self._parts(settings)[:2]:
            part.restart()

    @contextmanager
    def unhurried(self) -> Iterator[None]:
        usual, self._out_of_time = self._out_of_time, lambda: False
        try:
            yield
        finally:
            self._out_of_time = usual

    def _check(
        self, subjects: Sequence[Subject], settings: AnySettings, request: Request, detail: Detail
    ) -> Iterator[Outcome | InputError]:
        engine, executor, follow_ups = self._parts(settings)
        results = engine.trace_each(subjects, settings, detail, request.hurry)
        if follow_ups:
            in_batch = request.thoroughness is Thoroughness.IN_BATCH
            results = follow_ups(subjects, results, settings, request.oracles, in_batch)
        if request.judges_values and (request.execute or executor.is_free):
            results = executor.with_trials(
                subjects, results, request.thoroughness, request.is_strangers
            )
        for result in results:
            yield result if isinstance(result, InputError) else judge(result, engine, request)

    @cached_property
    def _follow_ups(self) -> FollowUps:
        return FollowUps(self.compiler, is_users=bool(self.llc))

    def _parts(self, settings: AnySettings) -> tuple[Engine[Any], Executor, FollowUp | None]:
        if isinstance(settings, ReferenceSettings):
            return ReferenceEngine(), Simulation(), None
        return self.compiler, self._llvm(), self._follow_ups.add

    def _llvm(self) -> Emulation:
        if self._emulation is None:
            self._emulation = Emulation(open_compiler(self.llc), self._runner)
            self._emulation.compiler.out_of_time = lambda: self._out_of_time()
        return self._emulation

    def close(self) -> None:
        self._collector.close()
        if self._emulation:
            self._emulation.restart()
            self._emulation.compiler.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def judge(compiled: Compilation, engine: Engine[Any], request: Request) -> Outcome:
    """A module with several functions is judged by the first that fails."""
    is_scalable = "nxv" in compiled.log
    for trace in compiled.traces:
        if request.declarations:
            request.declarations.describe(trace)
        if trace.blocks and request.asks_for(DAG_VALUE):
            trace.representations = representations_of(engine, compiled.settings, is_scalable)
            trace.is_suspect = request.thoroughness is not Thoroughness.IN_BATCH
            trace.is_variant = request.is_variant
    checked = [(trace, check_trace(trace, request.oracles)) for trace in compiled.traces]
    trace, verdict = next((pair for pair in checked if pair[1].violations), checked[-1])
    return Outcome(
        compiled.settings,
        trace,
        verdict,
        compiled.log,
        compiled.not_executed,
        compiled.outgrew_trace,
        engine.release,
        engine.has_assertions,
    )


def _read_whole_dag(text: str) -> Dag:
    dag = read_dag(text)
    if not dag.complete:
        raise InputError("damaged case: part of the DAG is missing", 1)
    return dag
