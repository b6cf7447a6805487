"""glue-position: a node has at most one glue operand and one glue result, and each is its last.

Sound because LLVM looks for glue nowhere else: in any other place it binds nothing, and is emitted
as if it were a value. `stackmap` and `patchpoint` carry theirs in front until they are selected.
"""

from collections.abc import Iterator

from dagfuzz.model.dag import GLUE
from dagfuzz.model.trace import BlockTrace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.graph import Graph, Shape
from dagfuzz.oracles.stages import ShapeRule, dag_oracle, family, has_glue, label

_REORDERED_BY_SELECTION = ("stackmap", "patchpoint")
_FLAWS = {
    "several-glue-operands": "takes more than one glue",
    "glue-operand-not-last": "takes glue, but not as its last operand",
    "several-glue-results": "has more than one glue result",
    "glue-result-not-last": "has a glue result that is not its last",
}


def _flaw(shape: Shape) -> str:
    opcode, results, operands = shape
    for side, types in (("result", results), ("operand", operands)):
        if types.count(GLUE) > 1:
            return f"several-glue-{side}s"
        if GLUE in types[:-1] and not (side == "operand" and opcode in _REORDERED_BY_SELECTION):
            return f"glue-{side}-not-last"
    return ""


_RULE = ShapeRule(_flaw)


def _find(graph: Graph, _: BlockTrace) -> Iterator[Violation]:
    for node, flaw in _RULE.broken_in(graph):
        yield Violation(
            "glue-position",
            flaw,
            f"{label(node)} {_FLAWS[flaw]}.",
            nodes=(node.name, *graph.glues.get(node.name, ())),
            llvm_says="invalid node, or Chain and glue operands should occur at end",
            fix="Add the glue after all other operands, and list MVT::Glue last among the results. "
            "To bind several nodes, glue each to the next.",
            key=family(node),
        )


ORACLE = dag_oracle(
    "glue-position",
    "A node has at most one glue operand and one glue result, each last.",
    _find,
    has_glue,
)
