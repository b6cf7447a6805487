"""Call sequences: a target's `LowerCall`, and the expansion of operations into library calls.

    callseq_start -> stores of stack arguments -> CopyToReg ... CALL, callseq_end, CopyFromReg

All from the first copy on is one glued sequence, because it passes values in physical registers.
"""

from collections.abc import Sequence
from typing import NamedTuple

from dagfuzz.model.dag import CHAIN, GLUE, Leaf
from dagfuzz.reference.dag import leaves, nodes
from dagfuzz.reference.dag import opcodes as isd
from dagfuzz.reference.dag.graph import SelectionDAG
from dagfuzz.reference.dag.leaves import WORD
from dagfuzz.reference.dag.node import Input, SDNode, SDValue
from dagfuzz.reference.function import FunctionState
from dagfuzz.reference.toy.registers import ARGUMENTS, RESULT, STACK_POINTER, STACK_SLOT, part

LARGEST_INLINE_COPY = 16
LIBCALLS = {"sdiv": "__divsi3", "udiv": "__udivsi3", "srem": "__modsi3", "urem": "__umodsi3"}


class ByValue(NamedTuple):
    """An argument's bytes, and the stack object that the callee gets a copy of them in."""

    source: Input
    size: int
    copy: Leaf


class CallResult(NamedTuple):
    chain: SDValue
    value: SDValue | None


class CallLowering:
    def __init__(self, graph: SelectionDAG, function: FunctionState) -> None:
        self.graph = graph
        self.function = function

    def call(
        self,
        chain: SDValue,
        callee: Input,
        arguments: Sequence[Input],
        result_type: str | None,
        by_value: Sequence[ByValue] = (),
    ) -> CallResult:
        on_stack = arguments[len(ARGUMENTS) :]
        amounts = [leaves.target_constant(STACK_SLOT * len(on_stack)), leaves.target_constant(0)]
        chain = self.open_sequence(chain, amounts, by_value)
        if isinstance(callee, Leaf) and callee.opcode in ("GlobalAddress", "ExternalSymbol"):
            callee = leaves.as_target(callee)
        else:
            chain = self.check_callee(chain, callee)
        copies = self.copy_arguments(self.store_arguments(chain, on_stack), arguments)
        call = self.make_call(callee, *copies)
        end = nodes.glued(self.graph, "callseq_end", [call.chain_out, *amounts], call.glue_out)
        if result_type is None:
            return CallResult(end.chain_out, None)
        register = leaves.register(part(RESULT, result_type), result_type)
        operands = end.chain_out, register, end.glue_out
        result = self.graph.add("CopyFromReg", (result_type, CHAIN, GLUE), operands)
        return CallResult(result.chain_out, result.value())

    def open_sequence(
        self, chain: SDValue, amounts: list[Leaf], by_value: Sequence[ByValue]
    ) -> SDValue:
        """The copies come first: a large one is a call itself, and sequences must not nest."""
        return self.start(self.copy_all(chain, by_value), amounts)

    def start(self, chain: SDValue, amounts: list[Leaf]) -> SDValue:
        return nodes.glued(self.graph, "callseq_start", [chain, *amounts], None).chain_out

    def copy_all(self, chain: SDValue, by_value: Sequence[ByValue]) -> SDValue:
        for source, size, copy in by_value:
            if size > LARGEST_INLINE_COPY:
                memcpy = leaves.external_symbol("memcpy")
                chain = self.call(chain, memcpy, [copy, source, leaves.constant(size)], None).chain
            elif size:
                chain = self.copy_inline(chain, source, size, copy)
        return chain

    def copy_inline(self, chain: SDValue, source: Input, size: int, copy: Leaf) -> SDValue:
        graph, name = self.graph, f"%stack.{leaves.content(copy)}"
        words = size - size % 4
        stores = []
        for at in (*range(0, words, 4), *range(words, size)):
            type = WORD if at < words else "i8"
            load = nodes.load(graph, chain, type, nodes.address(graph, source, at))
            pointer = nodes.address(graph, copy, at)
            stores.append(nodes.store(graph, load.chain_out, load.value(), pointer, name, at))
        return graph.join(stores)

    def check_callee(self, chain: SDValue, callee: Input) -> SDValue:
        """Toy traps on a call through null. A DAG is one block, so the branch must wait."""
        return self.graph.add(isd.CHECK_CALLEE, (CHAIN,), (chain, callee)).value()

    def store_arguments(self, chain: SDValue, arguments: Sequence[Input]) -> SDValue:
        if not arguments:
            return chain
        graph, stores = self.graph, []
        stack = nodes.copy_from(graph, chain, STACK_POINTER).value()
        for index, argument in enumerate(arguments):
            at = STACK_SLOT * index
            pointer = nodes.address(graph, stack, at)
            stores.append(nodes.store(graph, chain, argument, pointer, "stack", at))
        return graph.join(stores)

    def copy_arguments(
        self, chain: SDValue, arguments: Sequence[Input]
    ) -> tuple[SDValue, list[SDNode]]:
        """The chain after the copies to argument registers, and those copies."""
        copies: list[SDNode] = []
        for register, argument in zip(ARGUMENTS, arguments, strict=False):
            name, glue = part(register, argument.type), self.glue_after(copies)
            copies.append(nodes.glued_copy_to(self.graph, chain, name, argument, glue))
            chain = copies[-1].chain_out
        return chain, copies

    def glue_after(self, copies: list[SDNode]) -> SDValue | None:
        """The glue for the node that follows these copies."""
        return copies[-1].glue_out if copies else None

    def make_call(self, callee: Input, chain: SDValue, copies: list[SDNode]) -> SDNode:
        operands = [chain, callee, *self.call_operands(copies)]
        return nodes.glued(self.graph, isd.CALL, operands, self.glue_after(copies))

    def call_operands(self, copies: list[SDNode]) -> list[Leaf]:
        """The registers that the call reads, and the mask of those that it keeps."""
        return [*(copy.leaf(1) for copy in copies), leaves.REGISTER_MASK]

    def expand_libcalls(self) -> None:
        """Toy cannot divide. A library call has no effects, so it starts from the entry token
        and its chain is left unused: only the scheduler keeps it apart from other calls."""
        graph = self.graph
        for node in [node for node in graph.nodes.values() if node.opcode in LIBCALLS]:
            graph.order = node.order
            callee = leaves.external_symbol(LIBCALLS[node.opcode])
            result = self.call(graph.entry, callee, node.operands, WORD).value
            assert result
            graph.replace_uses(node.value(), result)
            graph.remove_unused([node])
