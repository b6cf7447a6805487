"""Compiles again a function that killed the compiler without a word, to narrow down why.

No experiment needs assertions: leave out each kind of operation, try a plain call, print the code
after each pass, and change the scheduler. They cost about a dozen compiles, once for each finding.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace

from dagfuzz.checking.checker import Checker, Outcome
from dagfuzz.errors import DagfuzzError, InputError
from dagfuzz.formats.case import print_subject
from dagfuzz.formats.diagnostics.parts import running_pass, stack_frames
from dagfuzz.formats.ir import print_op, print_program
from dagfuzz.formats.ir_reader import read_program
from dagfuzz.formats.machine import FUNCTION_HEADER
from dagfuzz.llvm.compiler import EMPTY_FUNCTION, Compiler, Output, read_output
from dagfuzz.model.dag import Node
from dagfuzz.model.engine import Detail, Subject
from dagfuzz.model.machine import MachineFunction, MachineInstruction
from dagfuzz.model.program import Op
from dagfuzz.model.settings import Settings
from dagfuzz.model.trace import Trace
from dagfuzz.oracles.compiler.crash import signal_violation
from dagfuzz.oracles.explain.signals import Experiments, Step, step_of
from dagfuzz.reduce.removal import without_operations

MAX_KINDS = 10  # of operation that are left out in turn
MAX_SHOWN = 3  # operations, nodes or instructions; more than that narrow nothing down

_PLAIN_CALL = "declare void @g()\ndefine void @f() {\n  call void @g()\n  ret void\n}\n"
_BANNER = re.compile(r"^# \*\*\* IR Dump After (?!Verify)(.*?)(?: \([\w-]+\))? \*\*\*", re.M)


def with_signal_located(subject: Subject, outcome: Outcome, checker: Checker) -> Outcome:
    """The same outcome, with more to say if all that is known is a signal. Its places stay."""
    violations, settings = outcome.verdict.violations, outcome.settings
    if [each.rule for each in violations] != ["signal"] or not isinstance(settings, Settings):
        return outcome
    try:
        with checker.unhurried():
            shown = _Experimenter(print_subject(subject), outcome, settings, checker.compiler).run()
    except DagfuzzError:  # the compiler lacks an option, which takes nothing from the finding
        return outcome
    located = signal_violation(outcome.trace, shown)
    return replace(outcome, verdict=replace(outcome.verdict, violations=[located]))


class _Experimenter:
    def __init__(self, ir: str, outcome: Outcome, settings: Settings, compiler: Compiler) -> None:
        self._ir, self._trace, self._settings = ir, outcome.trace, settings
        self._compiler = compiler
        self._death = next(each for each in outcome.trace.diagnostics if each.kind == "signal")

    def run(self) -> Experiments:
        needed = dict(self._needed_operations())
        passing = [*needed.values(), self._traced(EMPTY_FUNCTION)]
        passing = [trace for trace in passing if not trace.diagnostics]
        shown = Experiments(
            operations=tuple(map(print_op, needed))[:MAX_SHOWN],
            needs_call=any(op.calls_function for op in needed),
            nodes=self._own_nodes(passing) if needed else (),
        )
        if self._trace.machine:
            return self._after_selection(shown, passing)
        if "Selection" not in running_pass(self._death.text):
            return shown
        if not shown.needs_call and self._any_call_dies():
            shown = replace(shown, needs_call=True, any_call_dies=True)
        may_be_scheduler = step_of(self._death) in (None, Step.SCHEDULING)
        return self._with_other_scheduler(shown) if may_be_scheduler else shown

    def _any_call_dies(self) -> bool:
        """Many operations become a libcall, and then it may be the call that is at fault."""
        said = self._compiled(_PLAIN_CALL).diagnostics
        frames = [stack_frames(each.text) for each in said if each.kind == "signal"]
        return frames[:1] == [stack_frames(self._death.text)]

    def _needed_operations(self) -> Iterator[tuple[Op, Trace]]:
        """The first of each kind without which the function compiles, and that compile."""
        with suppress(InputError):  # a module that is more than one function
            program = read_program(self._ir)
            kinds = {_kind(op): op for op in reversed(list(program.ops()))}
            for kind, first in list(reversed(kinds.items()))[:MAX_KINDS]:
                doomed = {op for op in program.ops() if _kind(op) == kind}
                rest = without_operations(program, doomed.__contains__)
                if rest and not (trace := self._traced(print_program(rest))).diagnostics:
                    yield first, trace

    def _own_nodes(self, passing: list[Trace]) -> tuple[Node, ...]:
        dags = self._trace.blocks[-1].dags if self._trace.blocks else []
        if self._trace.machine or not dags or not dags[-1].complete:
            return ()
        others = (dag for trace in passing for block in trace.blocks for dag in block.dags)
        harmless = {node.opcode for dag in others for node in dag.nodes.values()}
        own = {n.opcode: n for n in dags[-1].nodes.values() if n.opcode not in harmless}
        return tuple(own.values()) if len(own) <= 2 * MAX_SHOWN else ()

    def _after_selection(self, shown: Experiments, passing: list[Trace]) -> Experiments:
        log = self._compiled(self._ir, "-print-after-all").log
        banners = list(_BANNER.finditer(log))
        code = self._trace.machine
        if banners and FUNCTION_HEADER.search(log, banners[-1].end()):
            shown = replace(shown, last_pass=banners[-1][1])
        harmless = {each.opcode for trace in passing for each in _instructions(trace.machine)}
        own = {each.opcode: each for each in _instructions(code) if each.opcode not in harmless}
        own.pop("COPY", None)
        return replace(shown, instructions=tuple(own.values()) if len(own) <= MAX_SHOWN else ())

    def _with_other_scheduler(self, shown: Experiments) -> Experiments:
        """The fast one builds the same units, but does not search for the start of a call."""
        if self._settings.scheduler == "fast":
            return shown
        trace = self._traced(self._ir, "-pre-RA-sched=fast")
        deaths = (each for each in trace.diagnostics if each.kind == "signal")
        step = next(map(step_of, deaths), None)
        return replace(
            shown, rescheduled=tuple(_instructions(trace.machine)), rescheduled_step=step
        )

    def _traced(self, ir: str, *options: str) -> Trace:
        return read_output(self._compiled(ir, *options, detail=Detail.DAGS), self._settings)[-1]

    def _compiled(self, ir: str, *options: str, detail: Detail = Detail.VERDICT) -> Output:
        names = tuple(option.partition("=")[0] for option in options)
        kept = (each for each in self._settings.arguments if not each.startswith(names))
        return self._compiler.compile(
            ir, replace(self._settings, arguments=(*kept, *options)), detail
        )


def _kind(op: Op) -> tuple[str, str, bool]:
    return op.opcode, op.intrinsic, op.asm is not None


def _instructions(code: MachineFunction | None) -> Iterable[MachineInstruction]:
    return (each for block in (code.blocks if code else ()) for each in block.instructions)
