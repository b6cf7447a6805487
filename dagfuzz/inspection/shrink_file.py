"""From a user's failing IR to a small case with the same signature."""

import re
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from dagfuzz.campaign.shrinking import Failure
from dagfuzz.checking.checker import Checker, Outcome
from dagfuzz.checking.findings import make_finding
from dagfuzz.errors import DagfuzzError, InputError
from dagfuzz.formats.text import MAX_FILE, read_file
from dagfuzz.inspection import BITCODE, settings_for
from dagfuzz.llvm.tagging import disassemble, tagged_functions
from dagfuzz.model.finding import Finding
from dagfuzz.model.settings import Settings
from dagfuzz.options import Options
from dagfuzz.reduce.ir import reduce_ir
from dagfuzz.reduce.llvm_reduce import find_llvm_reduce, run_llvm_reduce
from dagfuzz.reduce.passes.text_lines import count_operations, without_comments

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


class _Search:
    """Keeps the smallest IR that has failed, so that it can be stopped at any moment."""

    def __init__(self, failure: Failure, ir: str, seconds: float, notify: Callable[[int], None]):
        self.failure = failure
        self.best = ir
        self._end = time.monotonic() + seconds
        self._notify = notify

    def out_of_time(self) -> bool:
        return time.monotonic() > self._end

    def still_fails(self, ir: str) -> bool:
        if self.out_of_time():
            raise _OutOfTime
        fails = self.failure.is_shown_by(ir)
        if fails:
            self._offer(ir)
        return fails

    def run(self, tool: str | None) -> None:
        self.best = reduce_ir(self.best, self.still_fails)
        if tool is None:
            return
        ours, allowed = self.best, len(_UNDEFINED.findall(self.best))
        theirs = run_llvm_reduce(
            tool,
            ours,
            lambda ir: len(_UNDEFINED.findall(ir)) <= allowed and self.still_fails(ir),
            self.out_of_time,
        )
        if self.out_of_time():
            raise _OutOfTime
        if _size(theirs) < _size(ours):
            theirs = reduce_ir(theirs, self.still_fails)
        self.best = min(ours, theirs, key=lambda ir: _size(ir)[:2])

    def _offer(self, ir: str) -> None:
        if _size(ir) < _size(self.best):
            self.best = ir
            self._notify(count_operations(ir))


def _size(ir: str) -> tuple[int, int, int]:
    code = without_comments(ir)
    return count_operations(ir), code.count("\n"), len(code)


def read_ir(path: Path) -> str:
    with path.open("rb") as file:
        if file.peek(4)[:4] in BITCODE:
            return disassemble(file.read(MAX_FILE))
    return read_file(path)


def shrink_ir(
    ir: str,
    options: Options,
    checker: Checker,
    seconds: float,
    function: str | None = None,
    use_llvm_reduce: bool = True,
    notify: Callable[[int], None] = lambda operations: None,
) -> Shrunk:
    """Shrinks the most telling finding of the first function that has one."""
    module, outcome = _first_failure(ir, settings_for(ir, options), checker, function)
    signature = next(iter(outcome.violations))
    failure = Failure(checker, outcome, signature, give_up=lambda: False)
    failure.trace_if_needed(module)
    search = _Search(failure, module, seconds, notify)
    major = checker.compiler.version.partition(".")[0]
    tool = find_llvm_reduce(checker.llc, major) if use_llvm_reduce else None
    finished = True
    try:
        search.run(tool)
    except (_OutOfTime, KeyboardInterrupt):
        finished = False
    for candidate in without_comments(search.best), search.best, module:
        checker.restart()
        outcome = checker.run(candidate, failure.settings)
        if failure.is_in(outcome):
            if signature not in outcome.violations:  # that of a wrong result has shrunk with it
                signature = next(iter(outcome.violations))
            size = count_operations(candidate)
            finding = make_finding(outcome, signature, candidate, size, checker.compiler_name)
            ran = Counter(outcome.verdict.ran)
            return Shrunk(finding, ran, count_operations(ir), failure.attempts, tool, finished)
    raise DagfuzzError(f"{signature} does not show again in a new process of the compiler")


def _first_failure(
    ir: str, settings: Settings, checker: Checker, function: str | None
) -> tuple[str, Outcome]:
    found = False
    for name, module in tagged_functions(ir, checker.compiler, settings):
        if function is None or name in (function, ""):
            found = True
            outcome = checker.run(module, settings)
            if outcome.violations:
                return module, outcome
    if not found:
        raise InputError("it defines no function" + (f" named {function!r}" if function else ""))
    # A failure may need several functions, or the very names that the file has.
    if function is None and (outcome := checker.run(ir, settings)).violations:
        return ir, outcome
    raise InputError(
        f"nothing to shrink: no oracle fails for {settings.triple} under {checker.compiler_name}"
    )
