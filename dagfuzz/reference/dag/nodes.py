"""Makers for the nodes whose operands and results are not obvious from their opcode."""

from dagfuzz.model.dag import CHAIN, GLUE, Leaf, MemoryOperand
from dagfuzz.reference.dag import leaves
from dagfuzz.reference.dag import opcodes as isd
from dagfuzz.reference.dag.graph import SelectionDAG
from dagfuzz.reference.dag.leaves import WORD
from dagfuzz.reference.dag.node import Input, SDNode, SDValue
from dagfuzz.reference.toy.registers import PORT, RESULT, part


def address(graph: SelectionDAG, base: Input, offset: int) -> Input:
    return graph.compute("add", WORD, base, leaves.constant(offset)) if offset else base


def load(
    graph: SelectionDAG,
    chain: SDValue,
    type: str,
    pointer: Input,
    name: str = "",
    offset: int = 0,
    volatile: bool = False,
) -> SDNode:
    """`name` and `offset` only describe the access, in its memory operand."""
    access = MemoryOperand(True, False, leaves.BITS[type] // 8, name, offset, volatile)
    make = graph.add if volatile else graph.share
    return make("load", (type, CHAIN), (chain, pointer, leaves.UNINDEXED), (access,))


def store(
    graph: SelectionDAG,
    chain: SDValue,
    value: Input,
    pointer: Input,
    name: str = "",
    offset: int = 0,
    volatile: bool = False,
) -> SDValue:
    access = MemoryOperand(False, True, leaves.BITS[value.type] // 8, name, offset, volatile)
    return graph.add(
        "store", (CHAIN,), (chain, value, pointer, leaves.UNINDEXED), (access,)
    ).value()


def copy_from(graph: SelectionDAG, chain: SDValue, register: str, type: str = WORD) -> SDNode:
    return graph.share("CopyFromReg", (type, CHAIN), (chain, leaves.register(register, type)))


def copy_to(graph: SelectionDAG, chain: SDValue, register: str, value: Input) -> SDValue:
    operands = chain, leaves.register(register, value.type), value
    return graph.add("CopyToReg", (CHAIN,), operands).value()


def glued(graph: SelectionDAG, opcode: str, operands: list[Input], glue: SDValue | None) -> SDNode:
    """A chained node that continues a glued sequence, or starts one."""
    return graph.add(opcode, (CHAIN, GLUE), [*operands, glue] if glue else operands)


def glued_copy_to(
    graph: SelectionDAG, chain: SDValue, register: str, value: Input, glue: SDValue | None = None
) -> SDNode:
    """Only glue keeps other writers of a physical register from coming before its reader."""
    return glued(graph, "CopyToReg", [chain, leaves.register(register, value.type), value], glue)


def intrinsic(graph: SelectionDAG, chain: SDValue, name: str, arguments: list[Input]) -> SDNode:
    """One of the chained intrinsics. Toy's either take a word or give one."""
    identifier = leaves.target_constant(isd.INTRINSICS[name])
    types = (CHAIN,) if arguments else (WORD, CHAIN)
    return graph.add(name, types, [chain, identifier, *arguments])


def send(
    graph: SelectionDAG, chain: SDValue, port: Input, value: Input, glue: SDValue | None = None
) -> SDNode:
    copy = glued_copy_to(graph, chain, PORT, port, glue)
    return glued(graph, isd.SEND, [copy.chain_out, value], copy.glue_out)


def compare(graph: SelectionDAG, predicate: str, left: Input, right: Input) -> tuple[Leaf, SDValue]:
    """The two operands that every reader of the flags ends with: a condition, and the flags."""
    condition = leaves.target_constant(isd.CONDITIONS.index(predicate))
    return condition, graph.compute(isd.COMPARE, WORD, left, right)


def return_from_function(graph: SelectionDAG, chain: SDValue, value: Input | None) -> SDValue:
    if value is None:
        return graph.add(isd.RETURN, (CHAIN,), [chain]).value()
    copy = glued_copy_to(graph, chain, part(RESULT, value.type), value)
    operands: list[Input] = [copy.chain_out, copy.leaf(1), copy.glue_out]
    return graph.add(isd.RETURN, (CHAIN,), operands).value()
