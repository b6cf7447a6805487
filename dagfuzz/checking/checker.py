"""Runs a subject through an engine and the oracles."""

import gc
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from dagfuzz.checking.executing import EXECUTION, ROUNDS_ALONE, add_trials
from dagfuzz.errors import InputError
from dagfuzz.execution import has_extra, require_extra
from dagfuzz.execution.isolation import Isolation
from dagfuzz.execution.reference_runner import reference_trials
from dagfuzz.formats.dag import print_dag, read_dag
from dagfuzz.formats.ir import print_program
from dagfuzz.formats.ir_reader import read_program
from dagfuzz.llvm import Compiler, Detail, Output, open_compiler, read_output
from dagfuzz.llvm.worker.limits import release_free_memory
from dagfuzz.model.dag import Dag
from dagfuzz.model.finding import Case
from dagfuzz.model.program import Program
from dagfuzz.model.settings import ReferenceSettings, Settings
from dagfuzz.model.trace import Diagnostic, Trace
from dagfuzz.model.violation import Verdict, Violation
from dagfuzz.oracles import check_trace, require_oracles
from dagfuzz.reference import run_reference
from dagfuzz.triage.identity import FailurePlace, place_of

Subject = Program | Dag | str  # a string is IR
AnySettings = Settings | ReferenceSettings

# A trace is thousands of small tuples and few cycles, which the default collects far too often.
_COLLECTOR_THRESHOLDS = (100_000, 20, 100)
_BATCHES_PER_COLLECTION = 24

# The matcher's steps steer the search, and cost an eighth of a run that prints them.
_BATCHES_PER_MATCHER_TRACE = 4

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
    assertions: bool = True  # whether the compiler has them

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
    def diagnostic(self) -> Diagnostic | None:
        return self.trace.diagnostics[0] if self.trace.diagnostics else None


class Checker:
    """Holds the choice of compiler and oracles. LLVM is started when it is first needed."""

    def __init__(
        self,
        llc: str | None = None,
        oracles: Collection[str] | None = None,
        out_of_time: Callable[[], bool] = lambda: False,
        execute: bool = False,
    ) -> None:
        if execute:
            require_extra()
        self.execute = execute
        require_oracles(oracles or ())
        self._usual_thresholds = gc.get_threshold()
        gc.set_threshold(*_COLLECTOR_THRESHOLDS)
        self.llc = llc
        self.oracles = oracles or None
        self._out_of_time = out_of_time
        self._compiler: Compiler | None = None
        self.isolation = Isolation()
        self._batches = 0

    @property
    def compiler(self) -> Compiler:
        if self._compiler is None:
            self._compiler = open_compiler(self.llc)
            self._compiler.out_of_time = lambda: self._out_of_time()
        return self._compiler

    def require_compiler(self) -> None:
        """Refuses a bad `llc` at once, even if nothing goes on to need it."""
        if self.llc:
            _ = self.compiler

    @property
    def compiler_name(self) -> str:
        return f"LLVM {self._compiler.version}" if self._compiler else ""

    def run(
        self,
        subject: Subject,
        settings: AnySettings,
        oracles: Collection[str] | None = None,
        execute: bool | None = None,
        shrinking: bool = False,
    ) -> Outcome:
        """Checks one function. `oracles` and `execute` override the choices for this run.

        A step of `shrinking` asks only whether it still fails, so its code is run less.
        """
        oracles = oracles or self.oracles
        execute = self.execute if execute is None else execute
        if isinstance(settings, ReferenceSettings):
            subject = read_program(subject) if isinstance(subject, str) else subject
            trace = run_reference(subject, settings)
            if isinstance(subject, Program) and trace.machine and _needs_run(oracles):
                trace.trials = reference_trials(subject, trace.machine)
            return Outcome(settings, trace, check_trace(trace, oracles))
        if execute and shrinking and oracles == [EXECUTION]:
            outcome = Outcome(settings, Trace(), Verdict())
        else:
            detail = Detail.FULL if _needs_trace(oracles) else Detail.VERDICT
            output = self.compiler.compile(print_subject(subject), settings, detail)
            outcome = _judge(output, self.compiler, settings, oracles)
        if execute and _needs_run(oracles):
            rounds = ROUNDS_ALONE // 2 if shrinking else ROUNDS_ALONE
            return self._executed([(subject, outcome)], settings, rounds, not shrinking)[0]
        return outcome

    def run_like(self, failed: Outcome, subject: Subject) -> Outcome:
        """Checks a variant of a failing subject, as cheaply as that failure allows."""
        oracle = failed.verdict.violations[0].oracle
        only = DIAGNOSTIC_ORACLES if oracle in DIAGNOSTIC_ORACLES else None
        if only and self.oracles:
            only = only.intersection(self.oracles)
        return self.run(subject, failed.settings, only, execute=bool(failed.trace.trials))

    def run_each(
        self, subjects: Sequence[Subject], settings: AnySettings
    ) -> Iterator[Outcome | InputError]:
        """Checks generated subjects, giving the error for any that the compiler cannot parse."""
        self._batches += 1
        if self._batches % _BATCHES_PER_COLLECTION == 0:
            gc.collect(1)  # between batches no trace is alive, so it costs least here
            release_free_memory()
        if isinstance(settings, ReferenceSettings):
            yield from (self.run(subject, settings) for subject in subjects)
        elif self.execute and _needs_run(self.oracles):
            results = list(self._compile_each(subjects, settings))
            pairs = zip(subjects, results, strict=True)
            compiled = [(subject, each) for subject, each in pairs if isinstance(each, Outcome)]
            executed = iter(self._executed(compiled, settings, 1, again_at_o0=False))
            yield from (next(executed) if isinstance(each, Outcome) else each for each in results)
        else:
            yield from self._compile_each(subjects, settings)

    def _executed(
        self,
        compiled: Sequence[tuple[Subject, Outcome]],
        settings: Settings,
        rounds: int,
        again_at_o0: bool,
    ) -> list[Outcome]:
        """The outcomes, with what came of running their code."""
        traces = [(s, outcome.trace) for s, outcome in compiled if not isinstance(s, Dag)]
        reasons = add_trials(traces, self.compiler, self.isolation, settings, rounds, again_at_o0)
        for _, outcome in compiled:
            if outcome.trace.trials:
                verdict = outcome.verdict
                verdict.skipped.pop(EXECUTION, None)
                verdict.ran.append(EXECUTION)
                verdict.violations += check_trace(outcome.trace, [EXECUTION]).violations
        pairs = zip(compiled, reasons, strict=True)
        return [replace(outcome, not_executed=reason) for (_, outcome), reason in pairs]

    def _compile_each(
        self, subjects: Sequence[Subject], settings: Settings
    ) -> Iterator[Outcome | InputError]:
        traced = Detail.FULL if self._batches % _BATCHES_PER_MATCHER_TRACE == 1 else Detail.DAGS
        detail = traced if _needs_trace(self.oracles) else Detail.MACHINE
        modules = [print_subject(subject) for subject in subjects]
        done = 0
        while done < len(modules):
            try:
                for output in self.compiler.compile_each(modules[done:], settings, detail):
                    done += 1
                    yield _judge(output, self.compiler, settings, self.oracles)
            except InputError as error:
                done += 1
                yield error

    def restart(self) -> None:
        """The next run gets a compiler and an emulator that have done nothing else."""
        self.compiler.restart()
        self.isolation.close()

    @contextmanager
    def unhurried(self) -> Iterator[None]:
        """The end of the campaign interrupts no compile in here."""
        usual, self._out_of_time = self._out_of_time, lambda: False
        try:
            yield
        finally:
            self._out_of_time = usual

    def replay(self, case: Case, settings: AnySettings | None = None) -> Outcome:
        """Runs a case as the first job of its compiler process."""
        if isinstance(case.settings, Settings):
            self.restart()
        subject = _read_whole_dag(case.body) if case.is_dag else case.body
        execute = self.execute or (bool(case.evidence) and has_extra())
        return self.run(subject, settings or case.settings, execute=execute)

    def close(self) -> None:
        gc.set_threshold(*self._usual_thresholds)
        self.isolation.close()
        if self._compiler:
            self._compiler.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def print_subject(subject: Subject) -> str:
    if isinstance(subject, str):
        return subject
    return print_dag(subject) if isinstance(subject, Dag) else print_program(subject)


def _read_whole_dag(text: str) -> Dag:
    dag = read_dag(text)
    if not dag.complete:
        raise InputError("damaged case: part of the DAG is missing", 1)
    return dag


def _needs_trace(oracles: Collection[str] | None) -> bool:
    return oracles is None or not (DIAGNOSTIC_ORACLES | {EXECUTION}).issuperset(oracles)


def _needs_run(oracles: Collection[str] | None) -> bool:
    return oracles is None or EXECUTION in oracles


def _judge(
    output: Output, compiler: Compiler, settings: Settings, oracles: Collection[str] | None
) -> Outcome:
    settings = compiler.as_run(settings)
    readable = output if _needs_trace(oracles) else Output(diagnostics=output.diagnostics)
    checked = [(trace, check_trace(trace, oracles)) for trace in read_output(readable, settings)]
    # A module with several functions is judged by the first that fails.
    trace, verdict = next((pair for pair in checked if pair[1].violations), checked[-1])
    return Outcome(
        settings,
        trace,
        verdict,
        output.log,
        outgrew_trace=output.outgrew_trace,
        assertions=compiler.has_assertions,
    )
