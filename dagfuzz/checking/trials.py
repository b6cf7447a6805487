"""Runs compiled code, and gives each trace its trials for the oracle `execution`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from dagfuzz.checking.declarations import load_profile
from dagfuzz.errors import InputError
from dagfuzz.execution.executor import RealExecutor
from dagfuzz.execution.executor import Thoroughness as Thoroughness
from dagfuzz.execution.reference_runner import reference_trials
from dagfuzz.execution.runners.users import UsersRunner, users_runner
from dagfuzz.formats.ir_reader import read_entry, read_program
from dagfuzz.llvm import Compiler
from dagfuzz.model.dag import Dag
from dagfuzz.model.engine import Compilation, Subject
from dagfuzz.model.profile import Linking
from dagfuzz.model.program import Program
from dagfuzz.model.violation import Verdict, Violation
from dagfuzz.options import Options
from dagfuzz.oracles.values.execution import difference

EXECUTION = "execution"

# These say that the code may be wrong, without knowing an input on which it is.
_SUSPICIONS = ("memory-order", "effect-order", "effect-kept", "physreg-value", "call-nesting")

Results = Iterable[Compilation | InputError]


class Executor(Protocol):
    is_free: bool  # so cheap that nobody has to ask for it

    def with_trials(
        self,
        subjects: Sequence[Subject],
        results: Results,
        thoroughness: Thoroughness,
        is_strangers: bool,
    ) -> Iterator[Compilation | InputError]: ...

    def restart(self) -> None: ...


class Simulation:
    """Runs the reference target's machine code."""

    is_free = True

    def with_trials(
        self,
        subjects: Sequence[Subject],
        results: Results,
        thoroughness: Thoroughness,
        is_strangers: bool,
    ) -> Iterator[Compilation | InputError]:
        for subject, result in zip(subjects, results, strict=True):
            if isinstance(result, Compilation) and not isinstance(subject, Dag):
                (trace,) = result.traces
                if trace.machine:
                    trace.trials = reference_trials(_program(subject), trace.machine)
            yield result

    def restart(self) -> None:
        """It keeps nothing from one run to the next."""


class Emulation:
    """Runs a real target's code. A batch is linked at once, since a link costs more than a run."""

    is_free = False

    def __init__(self, compiler: Compiler, runner: UsersRunner | None = None) -> None:
        self.compiler = compiler
        self.executor = RealExecutor(compiler, runner)

    def with_trials(
        self,
        subjects: Sequence[Subject],
        results: Results,
        thoroughness: Thoroughness,
        is_strangers: bool,
    ) -> Iterator[Compilation | InputError]:
        done = list(results)
        runnable: dict[int, tuple[Program, Compilation]] = {}
        for index, (subject, result) in enumerate(zip(subjects, done, strict=True)):
            if isinstance(result, InputError) or isinstance(subject, Dag):
                continue
            # The verifier's complaints are no bar, since it is off when the object is made.
            if all(said.kind == "verifier" for said in result.traces[-1].diagnostics):
                try:
                    runnable[index] = _program(subject, read_entry), result
                except InputError as error:
                    reason = f"cannot run what a Program cannot say: {error.cause}"
                    done[index] = result._replace(not_executed=reason)
        if runnable:
            programs, compiled = zip(*runnable.values(), strict=True)
            settings = compiled[0].settings
            executions = self.executor.execute(programs, settings, thoroughness, is_strangers)
            for index, each, (trials, skipped, abi) in zip(
                runnable, compiled, executions, strict=True
            ):
                each.traces[-1].trials = trials
                # The code that ran came from the whole pipeline, so a RUN line has to show that.
                wrong = bool(trials) and difference(*trials[-1][:3])
                ran = replace(settings, whole_pipeline=True, abi=abi) if wrong else settings
                done[index] = each._replace(settings=ran, not_executed=skipped)
        return iter(done)

    def restart(self) -> None:
        self.executor.close()


def runner_of(options: Options) -> UsersRunner | None:
    """Only the user names a runner, or a profile with a linker: never a case or a corpus."""
    if options.runner is None:
        return None
    if not options.profile:
        return users_runner(options.runner, Linking(), Path())
    path = Path(options.profile)
    return users_runner(options.runner, load_profile(path).runner, path.parent)


def _program(subject: Program | str, read: Callable[[str], Program] = read_program) -> Program:
    return read(subject) if isinstance(subject, str) else subject


def wrong_result(verdict: Verdict) -> Violation | None:
    return next((each for each in verdict.violations if each.oracle == EXECUTION), None)


def confirmation(violation: Violation, verdict: Verdict) -> Violation | None:
    """The wrong result that bears out a structural oracle's suspicion."""
    return wrong_result(verdict) if violation.oracle in _SUSPICIONS else None
