"""The steps from a program to machine code, in order: LLVM's `SelectionDAGISel`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle

from dagfuzz.formats.ir_effects import source_of
from dagfuzz.model.dag import Dag
from dagfuzz.model.machine import MachineBlock
from dagfuzz.model.program import Program
from dagfuzz.model.settings import ReferenceSettings
from dagfuzz.model.trace import BlockTrace, Schedule, Trace, Unit
from dagfuzz.reference.combiner import Combiner
from dagfuzz.reference.dag.graph import SelectionDAG
from dagfuzz.reference.dag.node import SDNode
from dagfuzz.reference.emitter import Emitter
from dagfuzz.reference.finalize import finalize
from dagfuzz.reference.function import FunctionState
from dagfuzz.reference.lowering import BlockLowering
from dagfuzz.reference.lowering.calls import CallLowering
from dagfuzz.reference.lowering.plan import FunctionPlan, Phi
from dagfuzz.reference.scheduling.scheduler import Scheduler
from dagfuzz.reference.scheduling.units import UnitBuilder
from dagfuzz.reference.selection.folding import FoldChecker
from dagfuzz.reference.selection.matcher import Matcher
from dagfuzz.reference.selection.merging import ChainMerger, LegacyMerger, ModernMerger
from dagfuzz.reference.selection.selector import Selector
from dagfuzz.reference.stop import CompilerAbort
from dagfuzz.reference.toy.registers import ARGUMENTS
from dagfuzz.reference.toy.target import ToyTarget, toy
from dagfuzz.reference.validation.dag_check import checked_graph
from dagfuzz.reference.validation.program_check import check_program


@dataclass(frozen=True, slots=True)
class Parts:
    """The pieces that an engine is made of. A fault is this record with a piece swapped."""

    target: Callable[[], ToyTarget] = toy
    lowering: type[BlockLowering] = BlockLowering
    calls: type[CallLowering] = CallLowering
    combiner: type[Combiner] = Combiner
    selector: type[Selector] = Selector
    folds: type[FoldChecker] = FoldChecker
    modern: type[ChainMerger] = ModernMerger
    legacy: type[ChainMerger] = LegacyMerger
    units: type[UnitBuilder] = UnitBuilder
    scheduler: type[Scheduler] = Scheduler
    emitter: type[Emitter] = Emitter


class SelectionDAGISel:
    """One run, on one function."""

    def __init__(self, parts: Parts, settings: ReferenceSettings) -> None:
        self.parts = parts
        self.target = parts.target()
        self.merger = parts.legacy if settings.merge == "legacy" else parts.modern
        self.tie_breaks = cycle(settings.tie_breaks or b"\0")
        self.function = FunctionState()
        self.trace = Trace("f", self.target.facts)
        self.emitted: list[MachineBlock] = []

    def run(self, subject: Program | Dag) -> Trace:
        try:
            phis = self.run_dag(subject) if isinstance(subject, Dag) else self.run_program(subject)
        except CompilerAbort as stop:
            self.trace.diagnostics.append(stop.diagnostic)
            self.trace.matcher_table = self.target.listing
        else:
            self.trace.machine = finalize(self.trace.function, self.emitted, phis, self.function)
        return self.trace

    def run_program(self, program: Program) -> Mapping[str, Sequence[Phi]]:
        check_program(program)
        self.trace.function = program.name
        self.trace.source = source_of(program)
        plan = FunctionPlan(program, self.function)
        for block in program.blocks:
            calls = self.parts.calls(SelectionDAG(), self.function)
            self.parts.lowering(plan, block, calls).run(program)
            self.compile_block(calls, BlockTrace(plan.blocks[block.label], block.label))
        return plan.phis

    def run_dag(self, dag: Dag) -> Mapping[str, Sequence[Phi]]:
        """A DAG is a whole function of one block, with its arguments in `%0` to `%3`."""
        self.function.live_ins = {name: self.function.new_register() for name in ARGUMENTS}
        calls = self.parts.calls(checked_graph(dag), self.function)
        self.compile_block(calls, BlockTrace(self.function.new_block(), "entry"))
        return {}

    def compile_block(self, calls: CallLowering, block: BlockTrace) -> None:
        """`CodeGenAndEmitDAG`. Before selection, a stage that changes nothing is not recorded."""
        parts, graph, events = self.parts, calls.graph, self.trace.events
        self.trace.blocks.append(block)
        graph.take_edits()
        block.dags.append(graph.snapshot("Initial"))

        for stage, transform in (
            ("Optimized lowered", parts.combiner(graph, events).run),
            ("Legalized", calls.expand_libcalls),
        ):
            transform()
            if any(graph.take_edits()):
                block.dags.append(graph.snapshot(stage))

        matcher = Matcher(graph, self.target.table, parts.folds(events), self.merger(events))
        parts.selector(graph, matcher, block.matches).run()
        block.dags.append(graph.snapshot("Selected"))

        builder = parts.units(graph, self.target)
        scheduler = parts.scheduler(builder.build(), self.function, self.tie_breaks, events)
        units = scheduler.run(root=builder.unit_of[graph.root.node])
        block.schedule = Schedule(
            tuple([Unit(unit.number, tuple(map(SDNode.freeze, unit.nodes))) for unit in units])
        )

        instructions = parts.emitter(self.target, self.function).run(units)
        self.emitted.append(MachineBlock(block.name, tuple(instructions), label=block.label))
        graph.dissolve()
