"""When a load may be folded into the instruction that uses it: LLVM's `IsLegalToFold`."""

from collections.abc import Sequence

from dagfuzz.model.dag import CHAIN
from dagfuzz.reference.dag.node import SDNode, SDValue
from dagfuzz.reference.dag.traversal import glued_sequence, may_reach


class FoldChecker:
    def __init__(self, events: list[str]) -> None:
        self.events = events

    def can_fold(self, path: Sequence[SDValue]) -> bool:
        """`path` goes from the pattern's root down to the load."""
        root, *between, load = path
        if not self.is_used_once(load) or not all(value.has_one_use for value in between):
            return False
        if self.has_other_path(root.node, path[-2].node, load.node):
            self.events.append("refused fold")
            return False
        return True

    def is_used_once(self, load: SDValue) -> bool:
        """With a second user the load would stay, and memory would be read twice."""
        return load.has_one_use

    def has_other_path(self, root: SDNode, user: SDNode, load: SDNode) -> bool:
        """Whether something must come after the load and before the instruction.

        Once the two are one node, it could go nowhere.
        """
        last = self.end_of_run(root)
        # The merge of input chains checks the root's chain, but knows nothing of later nodes.
        skips_chains = last is root
        starts = [
            operand.node
            for node in (user, last)
            for operand in node.operands
            if isinstance(operand, SDValue)
            and operand.node is not load
            and not (skips_chains and operand.type == CHAIN)
        ]
        return may_reach(starts, (load,), avoiding=(user, last))

    def end_of_run(self, root: SDNode) -> SDNode:
        """The load joins the root's whole glued sequence, so what any of it needs matters."""
        return glued_sequence(root)[-1]
