"""Planted faults. Each swaps one small step of the engine for a mistake that people really make.

They prove that the generator reaches each mistake and that an oracle catches it. Neither the engine
nor the oracles know of them, and each shows only on programs that provoke it.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from inspect import getdoc
from typing import Any, NamedTuple, TypeVar

from dagfuzz.model.dag import CHAIN, Leaf
from dagfuzz.model.machine import MachineInstruction, MachineOperand
from dagfuzz.reference.combiner import Combiner
from dagfuzz.reference.dag import leaves, nodes
from dagfuzz.reference.dag import opcodes as isd
from dagfuzz.reference.dag.leaves import WORD
from dagfuzz.reference.dag.node import Input, SDNode, SDValue
from dagfuzz.reference.emitter import Emitter
from dagfuzz.reference.engine import Parts
from dagfuzz.reference.lowering import BlockLowering
from dagfuzz.reference.lowering.calls import ByValue, CallLowering
from dagfuzz.reference.scheduling.scheduler import Scheduler
from dagfuzz.reference.scheduling.units import SUnit, UnitBuilder
from dagfuzz.reference.selection.folding import FoldChecker
from dagfuzz.reference.selection.merging import Merge, ModernMerger
from dagfuzz.reference.selection.selector import Selector
from dagfuzz.reference.toy.registers import COUNTER
from dagfuzz.reference.toy.target import ToyTarget, toy


class Fault(NamedTuple):
    name: str
    mistake: str
    parts: Parts
    oracles: tuple[str, ...]  # those whose invariant it breaks; `execution` if the code is wrong


FAULTS: dict[str, Fault] = {}

_Piece = TypeVar("_Piece")


def fault(name: str, part: str, caught_by: str) -> Callable[[_Piece], _Piece]:
    """Plant the decorated piece as that field of `Parts`. Its docstring states the mistake."""

    def plant(piece: _Piece) -> _Piece:
        swapped: dict[str, Any] = {part: piece}
        FAULTS[name] = Fault(name, getdoc(piece) or "", Parts(**swapped), tuple(caught_by.split()))
        return piece

    return plant


@fault("block-operand-on-call", "calls", caught_by="call-pairing")
class BlockOperandOnCall(CallLowering):
    """A call takes its return label as a BasicBlock operand, which has the type of a chain."""

    def call_operands(self, copies: list[SDNode]) -> list[Leaf]:
        return [leaves.basic_block(self.function.new_block()), *super().call_operands(copies)]


@fault("extra-operand-after-isel", "emitter", caught_by="node-shape")
class ExtraOperandAfterSelection(Emitter):
    """A post-selection hook adds an operand to an instruction that is complete."""

    def add_label(self, call: MachineInstruction, label: MachineOperand) -> MachineInstruction:
        return super().add_label(call, label)._replace(opcode=call.opcode)


@fault("dropped-chain", "lowering", caught_by="effect-kept effect-order memory-order execution")
class DroppedChain(BlockLowering):
    """Lowering makes a chained node and keeps using the old chain."""

    def thread_chain(self, node: SDNode) -> None:
        self.graph.root = node.chains_in[0]


@fault("chain-on-pure-node", "lowering", caught_by="node-shape")
class ChainOnPureNode(BlockLowering):
    """An add is given a chain, so that it can update a register in order."""

    def lower_count(self, chain: SDValue, amount: Input) -> SDValue:
        operands = chain, leaves.register(COUNTER), amount
        return self.graph.add("add", (WORD, CHAIN), operands).chain_out


@fault("machine-opcode-as-generic", "lowering", caught_by="selected node-shape")
class MachineOpcodeAsGeneric(BlockLowering):
    """A machine opcode is used as a generic node's."""

    def lower_byte_swap(self, value: Input) -> Input:
        return self.graph.compute("BSWAP32r", WORD, value)


@fault("reused-glue", "calls", caught_by="glue-user")
class ReusedGlue(CallLowering):
    """One glue result goes to two users."""

    def glue_after(self, copies: list[SDNode]) -> SDValue | None:
        return super().glue_after(copies[:1])


@fault(
    "unglued-argument-copy",
    "calls",
    caught_by="glued-copies physreg-value physreg-defined execution",
)
class UngluedArgumentCopy(CallLowering):
    """A copy to an argument register is not glued to its call."""

    def glue_after(self, copies: list[SDNode]) -> SDValue | None:
        return None


@fault("branch-inside-call", "calls", caught_by="call-pairing terminator")
class BranchInsideCall(CallLowering):
    """Lowering puts a conditional branch in the middle of a call sequence."""

    def check_callee(self, chain: SDValue, callee: Input) -> SDValue:
        is_null = nodes.compare(self.graph, "eq", callee, leaves.constant(0))
        trap = leaves.basic_block(self.function.trap_block())
        branch = self.graph.add(isd.BRANCH_IF, (CHAIN,), (chain, trap, *is_null))
        return self.graph.join([chain, branch.chain_out])


class _LeavesOldNode(Selector):
    def replace_without_deleting(self, node: SDNode, opcode: str, operands: list[Input]) -> None:
        new = self.graph.add(opcode, node.types, operands)
        new.is_machine = new.selected = True
        for result in range(len(node.types)):
            self.graph.replace_uses(node.value(result), new.value(result))


@fault("unselected-call-user", "selector", caught_by="selected")
class UnselectedCallUser(_LeavesOldNode):
    """Custom selection leaves a user of callseq_start unmarked, which the legacy merge trips on."""

    def select_as(self, node: SDNode, instruction: str, operands: list[Input]) -> None:
        if node.chains_in[0].node.opcode == "callseq_start":
            self.replace_without_deleting(node, instruction, operands)
        else:
            super().select_as(node, instruction, operands)


@fault("unselected-tokenfactor-user", "selector", caught_by="selected")
class UnselectedTokenFactorUser(_LeavesOldNode):
    """Custom selection leaves a node unmarked behind a TokenFactor that follows an intrinsic."""

    def select_as(self, node: SDNode, instruction: str, operands: list[Input]) -> None:
        join = node.chains_in[0].node
        after_intrinsic = any(chain.node.opcode in isd.INTRINSICS for chain in join.chains_in)
        if join.opcode == "TokenFactor" and after_intrinsic:
            self.replace_without_deleting(node, instruction, operands)
        else:
            super().select_as(node, instruction, operands)


@fault("jump-marked-return", "target", caught_by="physreg-defined block")
def jump_marked_return() -> ToyTarget:
    """A jump is flagged isReturn, so it implicitly reads the result register."""
    return _with_returning_jump(toy())


@cache
def _with_returning_jump(target: ToyTarget) -> ToyTarget:
    jump = target.instructions["JMP"]
    jump = replace(jump, traits=replace(jump.traits, is_branch=False, is_return=True))
    return ToyTarget((*target.instructions.values(), jump))


@fault("libcall-inside-call", "calls", caught_by="call-nesting")
class LibcallInsideCall(CallLowering):
    """A byval copy is chained inside the sequence of the call that it is for."""

    def open_sequence(
        self, chain: SDValue, amounts: list[Leaf], by_value: Sequence[ByValue]
    ) -> SDValue:
        return self.copy_all(self.start(chain, amounts), by_value)


@fault(
    "replaced-load-loses-chain",
    "combiner",
    caught_by="effect-kept effect-order memory-order dag-value execution",
)
class ReplacedLoadLosesChain(Combiner):
    """A combine replaces a load and drops its outgoing chain."""

    def replace_load(self, load: SDNode, value: Input) -> None:
        self.graph.replace_uses(load.value(), value)
        self.bypass(load, self.graph.entry)


@fault("merge-skips-cycle-check", "modern", caught_by="acyclic")
class MergeSkipsCycleCheck(ModernMerger):
    """Input chains are merged without the predecessor search."""

    def closes_cycle(self, matched: Sequence[SDNode], inputs: Sequence[SDValue]) -> bool:
        return False


@fault("merge-drops-input", "modern", caught_by="effect-kept effect-order memory-order execution")
class MergeDropsInput(ModernMerger):
    """The merge keeps only the first input chain."""

    def find_inputs(self, matched: Sequence[SDNode]) -> Merge | None:
        merge = super().find_inputs(matched)
        return merge and merge._replace(inputs=merge.inputs[:1])


@fault("merge-ignores-glue", "modern", caught_by="run-acyclic")
class MergeIgnoresGlue(ModernMerger):
    """The merge makes a TokenFactor between a node and the source of its glue."""

    def splits_glued_run(self, root: SDNode, inputs: Sequence[SDValue]) -> bool:
        return False


@fault("fold-skips-path-check", "folds", caught_by="acyclic run-acyclic")
class FoldSkipsPathCheck(FoldChecker):
    """A load is folded although another path leads to it."""

    def has_other_path(self, root: SDNode, user: SDNode, load: SDNode) -> bool:
        return False


@fault("fold-ignores-glue-run", "folds", caught_by="run-acyclic")
class FoldIgnoresGlueRun(FoldChecker):
    """The search for another path stops at the root, not at the end of its glued sequence."""

    def end_of_run(self, root: SDNode) -> SDNode:
        return root


@fault("fold-duplicates-volatile", "folds", caught_by="effect-kept execution")
class FoldDuplicatesVolatile(FoldChecker):
    """A volatile load with two users is folded into both."""

    def is_used_once(self, load: SDValue) -> bool:
        return load.node.memory[0].volatile or super().is_used_once(load)


@fault("schedule-splits-glue", "units", caught_by="glue-adjacent execution")
class ScheduleSplitsGlue(UnitBuilder):
    """A glued sequence is not kept as one unit."""

    def members(self, node: SDNode) -> list[SDNode]:
        return [node]


@fault("schedule-interleaves-calls", "scheduler", caught_by="call-nesting")
class ScheduleInterleavesCalls(Scheduler):
    """The call resource is not held."""

    def waits_for_call(self, unit: SUnit) -> bool:
        return False


@fault("schedule-ignores-chain", "units", caught_by="schedule effect-order memory-order execution")
class ScheduleIgnoresChain(UnitBuilder):
    """Order edges through a TokenFactor are lost."""

    def add_edges(self, unit: SUnit, node: SDNode) -> None:
        if node.opcode != "TokenFactor":
            super().add_edges(unit, node)

    def find_sequence_start(self, end: SDNode) -> None:
        """The ends of a call sequence stay in order, or the scheduler would only deadlock."""
        super().find_sequence_start(end)
        unit = self.unit_of[end]
        assert unit.sequence_start
        unit.need(unit.sequence_start)


@fault("schedule-clobbers-flags", "scheduler", caught_by="physreg-value execution")
class ScheduleClobbersFlags(Scheduler):
    """A live flags register is not protected."""

    def overwritten_register(self, unit: SUnit) -> str | None:
        return None
