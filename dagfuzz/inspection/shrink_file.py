"""From a user's failing IR to a small case that fails in the same place."""

import re
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from dagfuzz.checking.checker import Checker, Outcome
from dagfuzz.errors import DagfuzzError, InputError
from dagfuzz.formats.ir import print_module
from dagfuzz.formats.ir_reader import ModuleReader
from dagfuzz.inspection.results import NotChecked
from dagfuzz.inspection.run_task import results_of_file
from dagfuzz.inspection.tasks import CaseTask, CompileTask
from dagfuzz.llvm.tagging import tagged
from dagfuzz.model.finding import Finding
from dagfuzz.model.settings import REFERENCE
from dagfuzz.options import Options
from dagfuzz.reduce.ir import count_operations, start_reduction
from dagfuzz.reduce.llvm_reduce import find_llvm_reduce, run_llvm_reduce
from dagfuzz.reduce.program import ModuleReduction
from dagfuzz.triage.failure import Failure
from dagfuzz.triage.findings import make_finding
from dagfuzz.triage.locating import with_cause_located
from dagfuzz.triage.proving import prove

# llvm-reduce puts these in the place of what it deletes. Few maintainers want such a case.
_UNDEFINED = re.compile(r"\b(?:undef|poison|ptr(?: \w++)* null|unreachable)\b| null\(")


@dataclass(frozen=True)
class Shrunk:
    finding: Finding
    oracles: Counter[str]  # those that ran on the result
    operations_before: int
    attempts: int
    llvm_reduce: str | None  # the one that was run
    finished: bool  # as against stopped by the clock or by Ctrl-C


class _OutOfTime(Exception):
    pass


def _shrink(reduction: ModuleReduction, tool: str | None, out_of_time: Callable[[], bool]) -> None:
    """What `llvm-reduce` proposes goes to the same reduction, which keeps it if it is simpler."""
    ours = reduction.shrink()
    if tool is None:
        return
    text = print_module(ours)
    allowed = len(_UNDEFINED.findall(text))

    def still_fails(ir: str) -> bool:
        return len(_UNDEFINED.findall(ir)) <= allowed and reduction.test(ModuleReader(ir).module())

    run_llvm_reduce(tool, text, still_fails, out_of_time)
    if out_of_time():
        raise _OutOfTime
    if reduction.best != ours:
        reduction.shrink()


def shrink_file(
    path: Path,
    options: Options,
    checker: Checker,
    seconds: float,
    function: str | None = None,
    use_llvm_reduce: bool = True,
    notify: Callable[[int], None] = lambda operations: None,
) -> Shrunk:
    """Shrinks the most telling finding of the first function that has one."""
    ir, module, outcome = _first_failure(path, options, checker, function)
    failure = Failure(checker, module, outcome, give_up=lambda: False)
    end = time.monotonic() + seconds

    def still_fails(candidate: str) -> bool:
        if time.monotonic() > end:
            raise _OutOfTime
        return failure.is_shown_by(candidate)

    reduction = start_reduction(module, still_fails)
    reduction.on_progress = lambda best: notify(count_operations(best))
    major = checker.compiler.version.partition(".")[0]
    tool = find_llvm_reduce(checker.llc, major) if use_llvm_reduce else None
    finished = True
    try:
        _shrink(reduction, tool, lambda: time.monotonic() > end)
    except (_OutOfTime, KeyboardInterrupt):
        finished = False
    for candidate in print_module(reduction.best), module:
        if confirmed := failure.confirmed(candidate):
            confirmed = with_cause_located(candidate, confirmed, checker)
            finding = make_finding(confirmed, failure.place, candidate, count_operations(candidate))
            finding = prove(finding, confirmed, checker).finding
            ran = Counter(confirmed.verdict.judged)
            return Shrunk(finding, ran, count_operations(ir), failure.attempts, tool, finished)
    raise DagfuzzError(f"{failure.place} does not show again in a new process of the compiler")


def _first_failure(
    path: Path, options: Options, checker: Checker, function: str | None
) -> tuple[str, str, Outcome]:
    """The file's IR, the smallest module at hand in which it fails, and how it fails there."""
    obstacle, triples = None, []
    for task, result in results_of_file(str(path), options, checker):
        if isinstance(result, NotChecked):
            obstacle = obstacle or result
        elif function in (None, result.outcome.trace.function):
            settings = result.outcome.settings
            if settings.target == REFERENCE or not isinstance(task, CompileTask | CaseTask):
                raise InputError("only IR for LLVM can be shrunk", source=str(path))
            triples.append(settings.target)
            ir = task.ir if isinstance(task, CompileTask) else task.entry.case.body
            for module in _modules(ir, result.outcome) if result.outcome.violations else ():
                with suppress(InputError):
                    outcome = checker.run(module, settings)
                    if outcome.violations.keys() & result.outcome.violations.keys():
                        return ir, module, outcome
    if obstacle:
        raise obstacle.as_error()
    if triples:
        where = ", ".join(dict.fromkeys(triples))
        cause = f"nothing to shrink: no oracle fails for {where} under {checker.compiler_name}"
    else:
        cause = "it defines no function" + (f" named {function!r}" if function else "")
    raise InputError(cause, source=str(path))


def _modules(ir: str, outcome: Outcome) -> Iterator[str]:
    """A failure may need other functions, or the very names that the file has."""
    module = ModuleReader(ir)
    functions = [
        each for each in module.functions.values() if each.symbol == outcome.trace.function
    ]
    if functions:
        # A stub would be run as the callee, and never return.
        stubs = not outcome.trace.trials
        yield module.cut_out(functions, partial(tagged, module), stubs)
        yield module.cut_out(functions, stubs=stubs)
        if not stubs:
            yield module.cut_out(module.reached(functions[0]), stubs=False)
    yield module.edited(partial(tagged, module))
    yield ir
