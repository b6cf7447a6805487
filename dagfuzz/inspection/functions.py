"""A verdict on each function of a module, from as few compiles as will do.

The module is compiled as the user wrote it, and that compile alone decides what the compiler does.
Copies serve two ends.

1. To trace. The oracles want tagged accesses, and the trace of a large module does not fit in
   memory. A function's copy stands for it only if both get the same machine code.
2. To find out which functions fail, since the first failure hides the rest. A failing module is
   halved until each failure is alone. Such a failure counts only if the module has it too, once the
   other failing functions are taken out.

A module that is small, needs no tags and passes is compiled once.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from dagfuzz.checking.checker import DIAGNOSTIC_ORACLES, Checker, Outcome, judge
from dagfuzz.checking.trials import EXECUTION
from dagfuzz.errors import InputError
from dagfuzz.execution import NOTHING_TO_COMPARE
from dagfuzz.formats.diagnostics import declines
from dagfuzz.formats.ir_reader import ModuleReader, Statement
from dagfuzz.inspection.results import Checked, NotChecked, Origin
from dagfuzz.llvm import Output, read_output
from dagfuzz.llvm.tagging import selected_code, tagged
from dagfuzz.model.engine import Compilation, Detail
from dagfuzz.model.settings import Settings
from dagfuzz.model.trace import Trace
from dagfuzz.oracles import check_trace
from dagfuzz.triage.locating import with_cause_located

# An instruction prints some kilobytes of trace.
INSTRUCTIONS_PER_TRACE = 1500
# Each function of a call graph compiles all that it reaches again.
MOST_RUN_TOGETHER = 32

UNCONFIRMED = "it failed once, but not again in a fresh process"
HIDDEN = "a failure elsewhere in the module hides it"

Result = Checked | NotChecked
Functions = Sequence[Statement]


class _Compile(NamedTuple):
    ir: str
    detail: Detail
    output: Output


class ModuleCheck:
    def __init__(self, origin: Origin, ir: str, settings: Settings, checker: Checker) -> None:
        self.module = ModuleReader(ir)
        self._origin = origin
        self._settings = settings
        self._checker = checker
        self._functions = [each for each in self.module.functions.values() if each.is_compiled]
        self._tagged = cache(partial(tagged, self.module))
        self._judged: set[Statement | None] = set()
        request = checker.request
        self._detail = Detail.DAGS if request.reads_trace else Detail.VERDICT
        self._executes = request.execute and request.judges_values

    def results(self) -> Iterator[Result]:
        """Invalid IR raises InputError with the user's own line, before anything is yielded."""
        whole = yield from self._check(self._functions, self.module.ir)
        if whole is None:
            return
        if len(self._functions) <= 1:
            yield from self._judge_failure(self._functions, whole)
            return
        failures: dict[Statement, _Compile] = {}
        yield from self._bisect(self._functions, failures)
        yield from self._judge_failures(whole, failures)

    def _check(self, functions: Functions, ir: str) -> Generator[Result, None, _Compile | None]:
        """Judges the functions if `ir` compiles, and else returns the compile that failed."""
        is_small = len(list(_pieces(functions))) <= 1
        needs_copies = not is_small or any(self._tagged(each) != each.text for each in functions)
        if self._detail.has_dags and needs_copies:
            given = self._compile(ir, Detail.MACHINE)
            if not given.output.diagnostics:
                code = selected_code(given.output.log)
                whole = partial(self._whole_copy, ir) if is_small else self.module.cut_out
                rest: list[Statement] = []
                for piece in _pieces(functions):
                    rest += yield from self._judge_copies(piece, code, whole, not is_small)
                if not rest:
                    return None
                functions = rest
            if is_small:
                traced = self._compile(ir, self._detail)
                given = (
                    given if given.output.diagnostics and not traced.output.diagnostics else traced
                )
        else:
            given = self._compile(ir, self._detail)
        if given.output.diagnostics:
            return given
        if given.output.outgrew_trace and len(functions) > 1:
            functions = yield from self._judge_halves(functions, selected_code(given.output.log))
            if not functions:
                return None
        yield from self._judge(functions, given)
        return None

    def _whole_copy(self, ir: str, functions: Functions, edit: Callable[[Statement], str]) -> str:
        if ir is self.module.ir:
            return self.module.edited(edit)
        return self.module.cut_out(functions, edit)

    def _judge_copies(
        self,
        functions: Functions,
        code: dict[str, str],
        copy: Callable[[Functions, Callable[[Statement], str]], str],
        also_untagged: bool = True,
    ) -> Generator[Result, None, Functions]:
        """Judges each function whose copy gets its `code`, and returns the others."""
        last = ""
        for edit in (self._tagged, _as_written)[: 1 + also_untagged]:
            if not functions or (ir := copy(functions, edit)) == last:
                break
            last = ir
            with suppress(InputError):
                traced = self._compile(ir, self._detail)
                if traced.output.outgrew_trace and len(functions) > 1:
                    return (yield from self._judge_halves(functions, code))
                theirs = {} if traced.output.diagnostics else selected_code(traced.output.log)
                same = {name for name, text in theirs.items() if code.get(name) == text}
                if faithful := [each for each in functions if each.symbol in same]:
                    yield from self._judge(faithful, traced)
                functions = [each for each in functions if each.symbol not in same]
        return functions

    def _judge_halves(
        self, functions: Functions, code: dict[str, str]
    ) -> Generator[Result, None, Functions]:
        rest: list[Statement] = []
        for half in _halves(functions):
            rest += yield from self._judge_copies(half, code, self.module.cut_out)
        return rest

    def _bisect(
        self, functions: Functions, failures: dict[Statement, _Compile]
    ) -> Iterator[Result]:
        """Judges the functions that compile, and puts the others in `failures`."""
        for half in _halves(functions):
            try:
                failed = yield from self._check(half, self.module.cut_out(half))
                # A stub may be what failed.
                if failed and len(half) == 1:
                    alone = self.module.cut_out(half, stubs=False)
                    if alone != failed.ir:
                        with suppress(InputError):
                            failed = yield from self._check(half, alone)
            except InputError:
                if len(half) > 1:
                    yield from self._bisect(half, failures)
                else:
                    yield NotChecked(self._origin, HIDDEN, half[0].symbol)
                continue
            if failed and len(half) > 1:
                yield from self._bisect(half, failures)
            elif failed:
                failures[half[0]] = failed

    def _judge_failures(
        self, whole: _Compile, failures: dict[Statement, _Compile]
    ) -> Iterator[Result]:
        if whole.output.hung and not failures:  # what it printed may have been too much
            whole = self._compile(whole.ir, Detail.VERDICT)
        unexplained = self._places(whole.output)
        real = set(unexplained)
        for function, failed in failures.items():
            places = self._places(failed.output)
            if real.isdisjoint(places):
                others = [each for each in self._functions if each not in failures]
                with suppress(InputError):
                    rest = self.module.cut_out([*others, function], stubs=False)
                    real |= self._places(self._compile(rest, failed.detail).output)
            if real.isdisjoint(places):
                yield NotChecked(self._origin, HIDDEN, function.symbol)
            else:
                unexplained -= places
                yield from self._judge_failure([function], failed)
        if unexplained and unexplained == self._places(whole.output):
            yield from self._judge_failure([], whole)

    def _judge_failure(self, functions: Functions, failed: _Compile) -> Iterator[Result]:
        """Of one function, or with none, of the module as a whole."""
        said = failed.output.diagnostics[0]
        if declines(said):
            name = functions[0].symbol if functions else ""
            yield NotChecked(self._origin, f"the back end declines it: {said.summary}", name)
        else:
            yield from self._judge(functions, failed)

    def _judge(self, functions: Functions, compiled: _Compile) -> Iterator[Result]:
        """With no function, it judges how the compile ended."""
        outcomes = again = self._outcomes(functions, compiled.output)
        if any(outcome.violations for outcome in outcomes):
            self._checker.restart(self._settings)
            again = self._outcomes(functions, self._compile(compiled.ir, compiled.detail).output)
        subjects: Sequence[Statement | None] = functions or (None,)
        for function, first, fresh in zip(subjects, outcomes, again, strict=True):
            if function and function in self._judged and not first.diagnostic:
                continue
            self._judged.add(function)
            outcome, name = fresh if first.violations else first, first.trace.function
            if first.selector_unused and self._settings.aborts_on_fallback:
                yield NotChecked(self._origin, first.selector_unused, name)  # llc would end here
            elif first.violations and first.violations.keys().isdisjoint(fresh.violations):
                yield NotChecked(self._origin, UNCONFIRMED, name)
            elif outcome.diagnostic and not outcome.violations:  # its oracle was not asked for
                reason = f"the compiler stopped: {outcome.diagnostic.summary}"
                yield NotChecked(self._origin, reason, name)
            elif function is None:
                yield Checked(outcome, self.module.ir)
            else:
                outcome, needed = self._executed(function, outcome)
                alone = self.module.cut_out(needed, stubs=False) if outcome.violations else ""
                outcome = with_cause_located(alone, outcome, self._checker)
                caveat = outcome.selector_unused or self._caveat(outcome.trace, compiled)
                if outcome.not_executed.startswith(NOTHING_TO_COMPARE):
                    outcome, caveat = replace(outcome, not_executed=""), outcome.not_executed
                yield Checked(outcome, alone, caveat)

    def _outcomes(self, functions: Functions, output: Output) -> list[Outcome]:
        """One for each function. With no function, one for how the compile ended."""
        settings = self._checker.compiler.as_run(self._settings)
        traces = read_output(output, settings)
        by_name: dict[str, list[Trace]] = {}
        for trace in reversed(traces):
            by_name.setdefault(trace.function, []).append(trace)
        chosen = []
        for function in functions:
            trace = (by_name.get(function.symbol) or read_output(Output(), settings)).pop()
            trace.function, trace.diagnostics = function.symbol, list(output.diagnostics)
            trace.fallback = output.fallback_of(function.symbol)
            chosen.append(trace)
        self._checker.pair_calls(chosen, settings)
        compiled = Compilation([], settings, outgrew_trace=output.outgrew_trace)
        return [
            judge(compiled._replace(traces=[trace]), self._checker.compiler, self._checker.request)
            for trace in chosen or read_output(Output(diagnostics=output.diagnostics), settings)
        ]

    def _caveat(self, trace: Trace, compiled: _Compile) -> str:
        if not self._detail.has_dags or trace.blocks or trace.diagnostics:
            return ""
        if trace.machine is None:
            return "the compiler selected no code for it"
        if compiled.output.outgrew_trace:
            return "its trace is too long, so only its machine code was read"
        if not compiled.detail.has_dags and self._checker.compiler.prints_dags:
            return "it gets other code apart from the module, so only its machine code was read"
        return ""

    def _executed(self, function: Statement, outcome: Outcome) -> tuple[Outcome, Functions]:
        """Runs it among made-up callees, then with its own. It gives the functions that failed."""
        if not self._executes or outcome.diagnostic:
            return outcome, [function]
        alone, group = self._run([function]), self.module.reached(function)
        is_wrong = isinstance(alone, Outcome) and alone.violations
        if not is_wrong and 1 < len(group) <= MOST_RUN_TOGETHER:
            together = self._run(group)
            if isinstance(together, Outcome) and (together.violations or isinstance(alone, str)):
                return _with_run(outcome, together), group
        if isinstance(alone, str):
            return replace(outcome, not_executed=alone), [function]
        return _with_run(outcome, alone), [function]

    def _run(self, functions: Functions) -> Outcome | str:
        """A string says why they were not run."""
        alone = self.module.cut_out(functions, stubs=False)
        try:
            ran = self._checker.run(alone, self._settings, oracles=[EXECUTION])
            if ran.violations:
                ran = self._checker.run_fresh(alone, self._settings, oracles=[EXECUTION])
                if not ran.violations:
                    return UNCONFIRMED
        except InputError as error:
            return f"cannot run it on its own: {error.cause}"
        if not ran.trace.trials and not ran.not_executed.startswith(NOTHING_TO_COMPARE):
            return ran.not_executed or "cannot run it on its own"
        return ran

    def _places(self, output: Output) -> set[tuple[str, ...]]:
        """Where the compiler says that it failed, whatever was traced."""
        (trace,) = read_output(Output(diagnostics=output.diagnostics), self._settings)
        found = check_trace(trace, DIAGNOSTIC_ORACLES).violations
        places: set[tuple[str, ...]] = {(each.oracle, each.rule, each.key) for each in found}
        return places or {(said.kind,) for said in output.diagnostics}

    def _compile(self, ir: str, detail: Detail) -> _Compile:
        return _Compile(ir, detail, self._checker.compiler.compile(ir, self._settings, detail))


def _with_run(outcome: Outcome, ran: Outcome) -> Outcome:
    outcome.trace.trials, verdict = ran.trace.trials, outcome.verdict
    verdict.skipped.pop(EXECUTION, None)
    verdict.ran.append(EXECUTION)
    verdict.judged += ran.verdict.judged
    verdict.violations += ran.verdict.violations
    return replace(outcome, not_executed=ran.not_executed)


def _as_written(function: Statement) -> str:
    return function.text


def _halves(functions: Functions) -> tuple[Functions, Functions]:
    return functions[: len(functions) // 2], functions[len(functions) // 2 :]


def _pieces(functions: Functions) -> Iterator[Functions]:
    """As many functions as one trace can take, and at least one."""
    piece: list[Statement] = []
    size = 0
    for function in functions:
        lines = sum(line.lstrip()[:1] not in ";" for line in function.body.split("\n"))
        if piece and size + lines > INSTRUCTIONS_PER_TRACE:
            yield piece
            piece, size = [], 0
        piece.append(function)
        size += lines
    if piece:
        yield piece
