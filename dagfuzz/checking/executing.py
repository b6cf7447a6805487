"""What `--execute` adds to a campaign: its targets, its runs, and the names of its bugs."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from dagfuzz.errors import InputError
from dagfuzz.execution.isolation import Isolation
from dagfuzz.execution.machines import machine_for
from dagfuzz.execution.narrowing import runnable
from dagfuzz.formats.ir_reader import read_program
from dagfuzz.llvm import Compiler
from dagfuzz.model.profile import Profile
from dagfuzz.model.program import Program
from dagfuzz.model.settings import ReferenceSettings, Settings
from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Verdict, Violation
from dagfuzz.oracles.values import execution
from dagfuzz.semantics.values import CannotRun

EXECUTION = execution.ORACLE.name
# A function that is checked on its own gets more inputs than one of a campaign's thousands.
ROUNDS_ALONE = 4

# These say that the code may be wrong, without knowing an input on which it is.
_SUSPICIONS = ("memory-order", "effect-order", "effect-kept", "physreg-value", "call-nesting")


def why_not_runnable(settings: Settings | ReferenceSettings) -> str:
    try:
        if isinstance(settings, Settings):
            machine_for(settings)
    except CannotRun as reason:
        return f"cannot run {reason}"
    return ""


def profile_to_execute(
    profile: Profile, settings: Settings, notify: Callable[[str], None]
) -> Profile:
    if reason := why_not_runnable(settings):
        notify(f"compiled but not executed: {reason}")
        return profile
    return runnable(replace(profile, triple=settings.triple)) or profile


def add_trials(
    subjects: Sequence[tuple[Program | str, Trace]],
    compiler: Compiler,
    isolation: Isolation,
    settings: Settings,
    rounds: int,
    again_at_o0: bool,
) -> list[str]:
    """Runs each program's code for its trace. Says, for each, why it was not run, or nothing."""
    from dagfuzz.execution.executor import execute  # only this needs the extra

    reasons = [""] * len(subjects)
    programs: dict[int, Program] = {}
    for index, (subject, trace) in enumerate(subjects):
        # The verifier's complaints are no bar, since it is off when the object is made.
        if all(said.kind == "verifier" for said in trace.diagnostics):
            try:
                programs[index] = read_program(subject) if isinstance(subject, str) else subject
            except InputError as error:
                reasons[index] = f"cannot run what a Program cannot say: {error.cause}"
    executions = execute(
        list(programs.values()), compiler, isolation, settings, rounds, again_at_o0
    )
    for index, (trials, skipped) in zip(programs, executions, strict=True):
        subjects[index][1].trials, reasons[index] = trials, skipped
    return reasons


def wrong_result(verdict: Verdict) -> Violation | None:
    return next((each for each in verdict.violations if each.oracle == EXECUTION), None)


def confirmation(violation: Violation, verdict: Verdict) -> Violation | None:
    """The wrong result that bears out a structural oracle's suspicion."""
    return wrong_result(verdict) if violation.oracle in _SUSPICIONS else None
