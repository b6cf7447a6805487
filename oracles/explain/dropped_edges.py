"""Chains and glue that a node had before selection, and lost in it.

The generated matcher does not look at what a node has. It gives the machine node the chain and the
glue that the node's SDNode record declares, and morphs it in place, so that it keeps its name. A
missing property therefore shows as a difference between the DAGs on the two sides of selection.
"""

from collections.abc import Iterator
from typing import NamedTuple

from dagfuzz.model.dag import CHAIN, GLUE, Node, Use
from dagfuzz.model.trace import BlockTrace
from dagfuzz.oracles.analysis.graph import Graph, edge_kind
from dagfuzz.oracles.oracle import SELECTED

HAS_CHAIN, OUT_GLUE, IN_GLUE = "SDNPHasChain", "SDNPOutGlue", "SDNPInGlue"
_LAST_BEFORE_SELECTION = "Optimized legalized"
_LOST = {HAS_CHAIN: "its chain", OUT_GLUE: "its glue result", IN_GLUE: "its glue operand"}


class DroppedEdge(NamedTuple):
    property: str  # the one that would have kept it
    before: Node
    after: Node
    other: Node | None  # at the edge's other end: the user of a result, the source of an operand

    def __str__(self) -> str:
        return (
            f"Selecting {self.before.name} ({self.before.opcode}) as {self.after.opcode} dropped "
            f"{_LOST[self.property]}"
        )

    def fix(self) -> str:
        optional = " (or SDNPOptInGlue)" * (self.property == IN_GLUE)
        return (
            f"Add {self.property}{optional} to the SDNode record of {self.before.opcode}. If C++ "
            f"selects the node, keep {_LOST[self.property]} there."
        )


def dropped_results(block: BlockTrace, selected: Graph) -> list[DroppedEdge]:
    """Those that something still uses, and now takes another result for."""
    if selected.stage != SELECTED or not selected.complete:
        return []
    before, dropped = _before_selection(block), []
    for old, new in _morphed(before, selected):
        for kind, missing in ((CHAIN, HAS_CHAIN), (GLUE, OUT_GLUE)):
            if kind in old.types and kind not in new.types:
                user = _misled_user(old, kind, before, selected)
                if user or (kind == CHAIN and new.name in selected.chains):
                    dropped.append(DroppedEdge(missing, old, new, user))
                    break
    return dropped


def dropped_glue_operands(block: BlockTrace, selected: Graph) -> Iterator[DroppedEdge]:
    """A target may drop one on purpose, so this only explains what is wrong for another reason."""
    before = _before_selection(block)
    for old, new in _morphed(before, selected):
        last = old.operands[-1] if old.operands else None
        had_glue = isinstance(last, Use) and edge_kind(last, before) == GLUE
        if had_glue and isinstance(last, Use) and new.name not in selected.glues:
            source = selected.live.get(last.node)
            if source is None or GLUE in source.types:
                yield DroppedEdge(IN_GLUE, old, new, before[last.node])


def _before_selection(block: BlockTrace) -> dict[str, Node]:
    dags = (dag for dag in block.dags if dag.stage == _LAST_BEFORE_SELECTION and dag.complete)
    return next((dag.nodes for dag in dags), {})


def _morphed(before: dict[str, Node], selected: Graph) -> Iterator[tuple[Node, Node]]:
    """A build that names nodes by address reuses names, but a morphed node keeps its order."""
    for name, new in selected.live.items():
        old = before.get(name)
        if old and old.opcode != new.opcode and old.order == new.order:
            yield old, new


def _misled_user(old: Node, kind: str, before: dict[str, Node], selected: Graph) -> Node | None:
    """A user of that result that still has an operand for it, where it takes a chain or glue."""
    result = Use(old.name, old.types.index(kind))
    for name, user in selected.live.items():
        if name in before and result in before[name].operands:
            was, now = (
                sum(type(use) is Use and use.node == old.name for use in node.operands)
                for node in (before[name], user)
            )
            if now >= was and name not in (selected.chains if kind == CHAIN else selected.glues):
                return user
    return None
