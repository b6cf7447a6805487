"""chain-position: a node has at most one chain in and one out, each in its usual place.

The result is last but for glue. The operand is first on a generic or target node, and last but for
glue on a machine node. Sound because the matcher and the emitter find chains by those positions.
A TokenFactor takes any number. Machine nodes also occur before selection, so there an opcode that
could be either kind may have its chain in either place.
"""

from collections.abc import Iterator

from dagfuzz.model.dag import CHAIN, GLUE
from dagfuzz.model.trace import BlockTrace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.graph import UNKNOWN, Graph, Shape
from dagfuzz.oracles.analysis.instruction_kinds import is_generic
from dagfuzz.oracles.explain.dropped_edges import dropped_results
from dagfuzz.oracles.oracle import SELECTED
from dagfuzz.oracles.stages import ShapeRule, dag_oracle, family, label

_AT_END = "Chain and glue operands should occur at end of operand list!"
# What is wrong, what LLVM says, and the fix.
_FLAWS = {
    "several-chain-results": (
        "has more than one chain result",
        "invalid node",
        "Give it one MVT::Other result; any number of nodes may use that.",
    ),
    "chain-result-not-last": (
        "has a value after its chain result",
        "invalid node",
        "List the results as values, then MVT::Other, then MVT::Glue.",
    ),
    "several-chain-operands": (
        "takes more than one chain",
        _AT_END,
        "Join the chains with a TokenFactor, and pass that.",
    ),
    "chain-operand-not-first": (
        "takes a chain, but not as its first operand",
        "invalid node",
        "Pass the chain first to getNode.",
    ),
    "chain-operand-not-last": (
        "has an operand other than glue after its chain",
        _AT_END,
        "Give getMachineNode the instruction's operands, then the chain, then the glue. Only a "
        "node built with getNode takes its chain first.",
    ),
}


def _flaw(shape: Shape, selected: bool) -> str:
    opcode, results, operands = shape
    # merge_values only bundles other nodes' results, whatever they are.
    if opcode in ("TokenFactor", "merge_values"):
        return ""
    if results.count(CHAIN) > 1:
        return "several-chain-results"
    if CHAIN in results and not _ends_in_chain(results):
        return "chain-result-not-last"
    if operands.count(CHAIN) > 1:
        return "several-chain-operands"
    if CHAIN not in operands:
        return ""
    if is_generic(opcode):
        return "" if operands[0] == CHAIN else "chain-operand-not-first"
    if _ends_in_chain(operands) or (operands[0] == CHAIN and not selected):
        return ""
    return "chain-operand-not-last"


def _ends_in_chain(types: tuple[str, ...]) -> bool:
    return set(types[types.index(CHAIN) + 1 :]) <= {GLUE, UNKNOWN}


_BEFORE_SELECTION = ShapeRule(lambda shape: _flaw(shape, selected=False))
_AFTER_SELECTION = ShapeRule(lambda shape: _flaw(shape, selected=True))


def _find(graph: Graph, block: BlockTrace) -> Iterator[Violation]:
    # A fragment under that heading may hold lines from before selection as well.
    selected = graph.stage == SELECTED and graph.complete
    for node, flaw in (_AFTER_SELECTION if selected else _BEFORE_SELECTION).broken_in(graph):
        wrong, llvm_says, fix = _FLAWS[flaw]
        for edge in dropped_results(block, graph):
            if node in (edge.after, edge.other):
                wrong, fix = f"{wrong}. {edge}", edge.fix()
        yield Violation(
            "chain-position",
            flaw,
            f"{label(node)} {wrong}.",
            nodes=(node.name, *graph.chains.get(node.name, ())),
            llvm_says=llvm_says,
            fix=fix,
            key=family(node),
        )


ORACLE = dag_oracle(
    "chain-position", "A node has at most one chain in and one out, each in its usual place.", _find
)
