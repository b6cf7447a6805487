"""node-shape: a node's operands and results fit its opcode, and so do an instruction's.

Sound because LLVM's own nodes have fixed signatures, which the legalizer and the matcher index
into without looking. Opcodes that are not listed here are not judged, nor are instructions that
the target's facts do not describe. A line of a fragment may have been cut short, so there only
what is present can be wrong. Selection must also keep each chain or glue result that is in use.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from dagfuzz.formats.dag.node import print_operand
from dagfuzz.formats.machine import print_instruction
from dagfuzz.model.dag import CHAIN, GLUE, Leaf, Node, Use
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.machine import MachineInstruction
from dagfuzz.model.trace import BlockTrace, Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.graph import OTHER, UNKNOWN, Graph, Shape
from dagfuzz.oracles.analysis.keys import opcode_family
from dagfuzz.oracles.analysis.machine_locations import with_record
from dagfuzz.oracles.analysis.operands import bits_of
from dagfuzz.oracles.explain.dropped_edges import dropped_results
from dagfuzz.oracles.oracle import MACHINE_CODE, Oracle, has_dag, has_machine_code
from dagfuzz.oracles.stages import ShapeRule, distinct, family, first_broken, label

DROPPED_RESULT = "result-dropped"


class _NodeSignature(NamedTuple):
    """Patterns over a letter for each type: value, chain, glue, or other (a block, a condition)."""

    results: str
    operands: str
    words: str


_SAME_TYPE = (
    "add sub mul sdiv udiv srem urem mulhs mulhu and or xor smin smax umin umax "
    "fadd fsub fmul fdiv frem"
)
_UNARY = (
    "sign_extend zero_extend any_extend truncate bitcast fp_extend fp_to_sint fp_to_uint "
    "sint_to_fp uint_to_fp fneg fabs fsqrt abs bswap bitreverse ctpop ctlz cttz"
)
_SIGNATURES = {
    opcode: _NodeSignature(*signature)
    for opcodes, *signature in (
        (_SAME_TYPE, "v", "vv", "two values, and gives one"),
        ("shl srl sra rotl rotr build_pair", "v", "vv", "two values, and gives one"),
        (_UNARY, "v", "v", "one value, and gives one"),
        ("select vselect fma fshl fshr", "v", "vvv", "three values, and gives one"),
        ("setcc", "v", "vvo", "two values and a condition, and gives a value"),
        ("select_cc", "v", "vvvvo", "four values and a condition, and gives a value"),
        ("load", "vv?c", "cvv", "a chain, an address and an offset, and gives a value and a chain"),
        ("store", "v?c", "cvvv", "a chain, a value, an address and an offset, and gives a chain"),
        ("TokenFactor", "c", "c*", "only chains, and gives a chain"),
        ("CopyToReg", "cg?", "cvvg?", "a chain, a register and a value, and gives a chain"),
        ("CopyFromReg", "vcg?", "cvg?", "a chain and a register, and gives a value and a chain"),
        ("callseq_start", "cg?", "cvv?g?", "a chain and its amounts, and gives a chain"),
        ("callseq_end", "cg?", "cvvg?", "a chain and two amounts, and gives a chain"),
        ("br", "c", "co", "a chain and a block, and gives a chain"),
        ("brcond", "c", "cvo", "a chain, a value and a block, and gives a chain"),
        ("br_cc", "c", "covvo", "a chain, a condition, two values and a block, and gives a chain"),
    )
    for opcode in opcodes.split()
}
_LETTERS = {CHAIN: "c", GLUE: "g", OTHER: "o"}
_MISTAKEN = {"value-as-chain": 0, "value-as-glue": -1}  # the operand at fault
_DELETED = "<<Deleted Node!>>"


def _check(trace: Trace) -> list[Violation]:
    return first_broken(trace, _in_block) + distinct(_in_code(trace))


def _in_block(graph: Graph, block: BlockTrace) -> Iterator[Violation]:
    """A dropped result leaves its users malformed, and they are not at fault."""
    dropped = dropped_results(block, graph)
    for edge in dropped:
        user = f", which {label(edge.other)} still uses" if edge.other else ""
        yield Violation(
            "node-shape",
            DROPPED_RESULT,
            f"{edge}{user}.",
            nodes=(edge.after.name, *([edge.other.name] if edge.other else [])),
            fix=edge.fix(),
            key=f"{family(edge.before)} {edge.property}",
        )
    if not dropped:
        yield from _in_dag(graph)


def _flaw(shape: Shape) -> str:
    opcode, results, operands = shape
    if opcode == _DELETED or "null" in operands:
        return "missing-operand"
    signature = _SIGNATURES.get(opcode)
    if signature is None or _copies_in_parts(shape):
        return ""
    if CHAIN in results + operands and "c" not in signature.results:
        return "chain-on-pure-node"
    if UNKNOWN in operands:
        return ""
    if signature.operands.startswith("c") and operands and operands[0] not in _LETTERS:
        return "value-as-chain"
    letters = "".join(_LETTERS.get(each, "v") for each in operands)
    if opcode.startswith("Copy") and letters == signature.operands.replace("g?", "v"):
        return "value-as-glue"
    for pattern, types in ((signature.results, results), (signature.operands, operands)):
        if not re.fullmatch(pattern, "".join(_LETTERS.get(each, "v") for each in types)):
            return "wrong-signature"
    # A machine node that is printed in place lists all its types, and not which one is used.
    if opcode in _SAME_TYPE.split() and any(results[0] not in o.split(",") for o in operands):
        return "mixed-types"
    return ""


def _copies_in_parts(shape: Shape) -> bool:
    """A target that has registers of an illegal type copies them as parts, and selects that."""
    opcode, results, operands = shape
    if opcode not in ("CopyToReg", "CopyFromReg") or len(operands) < 2:
        return False
    parts = [bits_of(each) for each in (*operands[2:], *results) if each not in _LETTERS]
    return len(parts) > 1 and all(parts) and sum(parts) == bits_of(operands[1])


_RULE = ShapeRule(_flaw)


def _in_dag(graph: Graph) -> Iterator[Violation]:
    for node, flaw in _RULE.broken_in(graph):
        if graph.complete or flaw in ("chain-on-pure-node", "mixed-types", "value-as-glue"):
            message, llvm_says, fix = _explain(node, flaw, graph.operand_types[node.name])
            mistaken = node.operands[_MISTAKEN[flaw]] if flaw in _MISTAKEN else None
            culprit = [mistaken.node] if isinstance(mistaken, Use) else []
            yield Violation(
                "node-shape",
                flaw,
                message,
                nodes=(node.name, *culprit),
                llvm_says=llvm_says,
                fix=fix,
                key=family(node),
            )
    for name, use in graph.dangling if graph.complete else ():
        yield Violation(
            "node-shape",
            "no-such-result",
            f"{label(graph.nodes[name])} uses {print_operand(use)}, which does not exist.",
            nodes=(name, use.node) if use.node in graph.nodes else (name,),
            llvm_says="Illegal result number!",
            fix="When a node is replaced or morphed, move the uses of each of its results, the "
            "chain and the glue too, to the new result numbers.",
            key=family(graph.nodes.get(use.node, graph.nodes[name])),
        )


def _explain(node: Node, flaw: str, operands: tuple[str, ...]) -> tuple[str, str, str]:
    """What is wrong, what LLVM says, and the fix."""
    if flaw == "missing-operand":
        return (
            f"{label(node)} is live, but was deleted or has a null operand.",
            "Operand is DELETED_NODE!",
            "Do not keep an SDValue across a replacement, which may delete its node: hold it in a "
            "HandleSDNode. Leave an optional glue out, instead of passing an empty one.",
        )
    if flaw == "mixed-types":
        return (
            f"{label(node)} gives {node.types[0]}, but takes {' and '.join(operands)}.",
            "Binary operator types must match!",
            "Extend or truncate the operands to the type of the result.",
        )
    if flaw == "value-as-chain":
        return (
            f"{label(node)} takes {print_operand(node.operands[0])}, a value of type "
            f"{operands[0]}, where its chain should be.",
            "",
            "Pass a chain first: getEntryNode() if the node needs no order. When replacing a node, "
            "move the users of its chain to the new chain result, which may have another number.",
        )
    if flaw == "value-as-glue":
        return (
            f"{label(node)} takes {print_operand(node.operands[-1])}, a value of type "
            f"{operands[-1]}, where its glue should be. So it is glued to nothing, and the "
            "scheduler may overwrite its register first.",
            "",
            "Pass on the glue result of the node before, not its value: that of a CopyFromReg is "
            "getValue(2).",
        )
    usual = f"{node.opcode} takes {_SIGNATURES[node.opcode].words}"
    if flaw == "chain-on-pure-node":
        registers = [o for o in node.operands if isinstance(o, Leaf) and o.opcode == "Register"]
        register = registers[0].detail.strip() if registers else "a register"
        return (
            f"{label(node)} has a chain, but {usual}: it has no effect to order.",
            "Update with wrong number of operands",
            f"To update {register} in order, read it with CopyFromReg, compute with a plain "
            f"{node.opcode}, and write it back with CopyToReg. The two copies carry the chain.",
        )
    return (
        f"{label(node)} takes ({', '.join(operands)}) and gives ({', '.join(node.types)}), "
        f"but {usual}.",
        "Update with wrong number of operands, or Invalid child # of SDNode!",
        "Build it with its own SelectionDAG method, or define a target node of the shape you need.",
    )


def _in_code(trace: Trace) -> Iterator[Violation]:
    described = trace.target.instructions
    for block in trace.machine.blocks if trace.machine and described else ():
        for instruction in block.instructions:
            facts = described.get(instruction.opcode)
            if facts and not facts.variadic:
                explicit = [o for o in instruction.operands if not o.implicit and o.kind != "mask"]
                if len(explicit) != facts.results + facts.operands:
                    yield _miscounted(instruction, block.name, len(explicit), trace.target)


def _miscounted(
    instruction: MachineInstruction, block: str, count: int, target: TargetFacts
) -> Violation:
    facts = target.instructions[instruction.opcode]
    opcode, declared = instruction.opcode, facts.results + facts.operands
    if count > declared:
        rule = "extra-operand"
        llvm_says = "Trying to add an operand to a machine instr that is already done!"
        fix = (
            f"Make {with_record(opcode, target)} and the code that builds it agree. If only some "
            "uses need the extra operand, define a second instruction that has it, and switch to "
            "that (setDesc)."
        )
    else:
        rule, llvm_says = "too-few-operands", "Too few operands"
        fix = f"Give {with_record(opcode, target)} every operand of its (outs) and (ins)."
    return Violation(
        "node-shape",
        rule,
        f"{opcode} in {block} has {count} explicit operands, but is declared with {declared}.",
        stage=MACHINE_CODE,
        excerpt=(instruction.text or print_instruction(instruction),),
        llvm_says=llvm_says,
        fix=fix,
        likely=("A hook or a custom inserter added it after selection.",) * (count > declared),
        key=opcode_family(opcode),
    )


ORACLE = Oracle(
    name="node-shape",
    statement="A node's operands and results fit its opcode, and so do an instruction's.",
    needs="a DAG, or machine code whose instructions are described",
    applies=lambda trace: (
        has_dag(trace) or (has_machine_code(trace) and bool(trace.target.instructions))
    ),
    check=_check,
)
