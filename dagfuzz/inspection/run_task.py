"""Carries out one task."""

import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from dagfuzz.checking.checker import Checker, Outcome
from dagfuzz.checking.settings import ALL, triple_of
from dagfuzz.checking.trials import EXECUTION
from dagfuzz.errors import InputError
from dagfuzz.formats.paste import Paste
from dagfuzz.formats.text import bounded_lines, open_text
from dagfuzz.inspection.functions import ModuleCheck, Result
from dagfuzz.inspection.results import Checked, Inspection, NotChecked, Skipped
from dagfuzz.inspection.tasks import CaseTask, CompileTask, File, LogTask, Planner, Task, name_of
from dagfuzz.llvm import Compiler, CompilerBroken, Output, UnhonouredSetting, read_output
from dagfuzz.llvm.compiler import EMPTY_FUNCTION
from dagfuzz.llvm.rejection import FatalSetting
from dagfuzz.llvm.targets import TRIPLES
from dagfuzz.llvm.targets.facts import facts_for, guess_facts
from dagfuzz.model.engine import Detail
from dagfuzz.model.finding import UNKNOWN
from dagfuzz.model.settings import Settings
from dagfuzz.options import Options
from dagfuzz.oracles import check_trace
from dagfuzz.oracles.oracle import has_dag, has_machine_code, has_schedule
from dagfuzz.triage.replaying import UNCHECKED, replay_entry

NOTHING_FOUND = "no IR function, DAG, schedule, machine code or compiler error was found"
_CRASHES = ("assertion", "unreachable", "signal", "hang")


def run_task(
    task: Task, options: Options, checker: Checker, notify: Callable[[int], None] = lambda _: None
) -> Inspection:
    """Only a broken compiler raises. `notify` hears how many functions are checked so far."""
    result = Inspection()
    try:
        for each in results_of(task, options, checker, result):
            if isinstance(each, Checked):
                result.add(task.origin, each)
            else:
                result.leave_out(each)
            notify(result.checked)
    except CompilerBroken as error:
        if not _compiles_for_a_usual_target(checker.compiler):
            raise
        result.leave_out(NotChecked.because_of(error, task.origin))
    except OSError:
        raise
    except Exception:
        result.leave_out(NotChecked(task.origin, traceback.format_exc(), is_internal=True))
    if not result.not_checked:
        for reason in _unmet_requests(task, options, result):
            result.leave_out(NotChecked(task.origin, reason))
    return result


def results_of(
    task: Task, options: Options, checker: Checker, notes: Inspection
) -> Iterator[Result]:
    """What was read and skipped goes into `notes`."""
    try:
        match task:
            case CompileTask():
                yield from _compile(task, checker, notes)
            case CaseTask():
                yield _replay(task, options, checker)
            case LogTask(lines=None):
                with open_text(Path(task.origin.file)) as text:
                    yield from _read_log(bounded_lines(text), options, checker, notes)
            case LogTask(lines=lines) if lines:
                yield from _read_log(lines, options, checker, notes)
    except (InputError, UnhonouredSetting) as error:
        yield NotChecked.because_of(error, task.origin)


def most_telling(path: str, function: str | None, options: Options, checker: Checker) -> Outcome:
    """The first function with a DAG that fails, or else the first with a DAG."""
    first = obstacle = None
    for _, result in results_of_file(path, options, checker):
        if isinstance(result, NotChecked):
            obstacle = obstacle or result
            continue
        outcome = result.outcome
        can_be_drawn = any(has(outcome.trace) for has in (has_dag, has_schedule, has_machine_code))
        if can_be_drawn and function in (None, outcome.trace.function):
            if outcome.violations:
                return outcome
            first = first or outcome
    if first:
        return first
    if obstacle:
        raise obstacle.as_error()
    where = f" of a function named {function!r}" if function else ""
    raise InputError(f"there is no DAG{where} to draw", source=name_of(path))


def results_of_file(
    path: str, options: Options, checker: Checker
) -> Iterator[tuple[Task | None, Result]]:
    """In this process, and only as far as they are asked for."""
    for task in Planner(options, checker).tasks(File(path), in_place=True):
        if isinstance(task, NotChecked):
            yield None, task
        elif not isinstance(task, Skipped):
            yield from ((task, each) for each in results_of(task, options, checker, Inspection()))


def _compiles_for_a_usual_target(compiler: Compiler) -> bool:
    """If so, it was the file's triple that the compiler could do nothing with."""
    for name in sorted(compiler.architectures(), key=lambda name: name not in TRIPLES):
        settings = Settings(TRIPLES.get(name, f"{name}-unknown-unknown"))
        with suppress(InputError, UnhonouredSetting):  # it lacks that back end
            return not compiler.compile(EMPTY_FUNCTION, settings, Detail.VERDICT).diagnostics
    return False


def _unmet_requests(task: Task, options: Options, result: Inspection) -> Iterator[str]:
    if result.checked:
        asked = options.oracle or (EXECUTION,) * options.execute
        for name in asked:
            if name in result.not_run and not result.failed:
                yield f"{name} needs {result.not_run[name]}"
    elif result.not_run:
        lacking = [f"{name} needs {needs}" for name, needs in result.not_run.items()]
        yield f"nothing to check: {'; '.join(lacking[:3])}"
    elif isinstance(task, LogTask):
        yield f"nothing to check: {'; '.join([NOTHING_FOUND, *result.skipped[:3]])}"


def _compile(task: CompileTask, checker: Checker, notes: Inspection) -> Iterator[Result]:
    if task.expects_failure and _fails_as_expected(task, checker):
        notes.skipped.append(f"{task.origin}: llc fails, as the RUN line expects")
        # Less the failure that was expected, the compiler said nothing.
        (trace,) = read_output(Output(), task.settings)
        verdict = check_trace(trace, checker.request.oracles or ("crash",))
        yield Checked(Outcome(task.settings, trace, verdict))
        return
    check = ModuleCheck(task.origin, task.ir, task.settings, checker)
    if check.module.functions or (task.origin.command and check.module.has_variables):
        yield from _with_own_selector(task, check.results())
    else:
        checker.compiler.compile(task.ir, task.settings, Detail.VERDICT)  # it may not be IR at all
        yield NotChecked(task.origin, "nothing to check: it defines no function")
    notes.read.append(f"IR, compiled for {task.settings.triple} by {checker.compiler_name}")


def _with_own_selector(task: CompileTask, results: Iterator[Result]) -> Iterator[Result]:
    """A RUN line is not checked if the selector that it names compiled no function."""
    reasons = []
    for result in results:
        reasons.append(result.outcome.selector_unused if isinstance(result, Checked) else "")
        yield result
    if reasons and all(reasons):
        yield NotChecked(task.origin, reasons[0])


def _fails_as_expected(task: CompileTask, checker: Checker) -> bool:
    """A plain `not` expects an error, and excuses no crash."""
    try:
        output = checker.compiler.compile(task.ir, task.settings, Detail.VERDICT)
    except (InputError, FatalSetting):
        return True
    if output.fallbacks and task.settings.aborts_on_fallback:
        return True
    said = output.diagnostics
    return bool(said) and (task.expects_crash or said[0].kind not in _CRASHES)


def _replay(task: CaseTask, options: Options, checker: Checker) -> Result:
    """A replay is the first job of its process, so it needs no confirming."""
    replay = replay_entry(task.entry, checker, options)
    if replay.status == UNCHECKED:
        return NotChecked(task.origin, replay.reason)
    return Checked(replay.outcome, task.entry.case.body)


def _read_log(
    lines: Iterable[str], options: Options, checker: Checker, notes: Inspection
) -> Iterator[Checked]:
    """A log is of one target, so only the first --target counts."""
    named = [name for name in options.target if name != ALL]
    settings = Settings(triple_of(named[0]) if named else UNKNOWN)
    paste = Paste(lines)
    for trace in paste:
        trace.target = facts_for(settings.triple) if named else guess_facts(trace)
        trace.is_suspect = True
        if checker.request.declarations:
            checker.request.declarations.describe(trace)
        yield Checked(Outcome(settings, trace, check_trace(trace, checker.request.oracles)))
    notes.read += paste.read
    notes.skipped += paste.skipped
