"""One input chain for all the chained nodes that a pattern covers: `HandleMergeInputChains`.

The instruction that replaces them must come after everything that any of them came after. That is
impossible if one of those things itself comes after a covered node. LLVM has had two ways to tell.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

from dagfuzz.reference.dag.node import SDNode, SDValue
from dagfuzz.reference.dag.traversal import glued_sequence, may_reach


class Merge(NamedTuple):
    covered: Sequence[SDNode]  # the users of their chains will move to the new instruction
    inputs: Sequence[SDValue]


class ChainMerger(ABC):
    algorithm: ClassVar[str]

    def __init__(self, events: list[str]) -> None:
        self.events = events

    def merge(self, root: SDNode, matched: Sequence[SDNode]) -> Merge | None:
        """None if there is no legal input chain, and the matcher must try another pattern."""
        merge = self.find_inputs(matched)
        if merge is None:
            self.events.append("refused merge")
        elif self.splits_glued_run(root, merge.inputs):
            self.events += "refused merge", "merge refused for glue"
            return None
        elif len(matched) > 1:
            self.events.append("multi-node merge")
        return merge

    @abstractmethod
    def find_inputs(self, matched: Sequence[SDNode]) -> Merge | None: ...

    def splits_glued_run(self, root: SDNode, inputs: Sequence[SDValue]) -> bool:
        """Several inputs need a `TokenFactor`, which cannot stand inside a glued sequence."""
        if len(inputs) < 2:
            return False
        run = glued_sequence(root)
        return any(chain.node in run for chain in inputs)


class ModernMerger(ChainMerger):
    """Looks at operands: gathers the input chains, then searches them for a matched node."""

    algorithm = "modern"

    def find_inputs(self, matched: Sequence[SDNode]) -> Merge | None:
        if len(matched) == 1:
            return Merge(matched, matched[0].chains_in)
        inputs = self.gather_inputs(matched)
        return None if self.closes_cycle(matched, inputs) else Merge(matched, inputs)

    def gather_inputs(self, matched: Sequence[SDNode]) -> list[SDValue]:
        inputs = []
        seen = set(matched)
        pending = [chain for node in reversed(matched) for chain in node.chains_in]
        while pending:
            chain = pending.pop()
            if chain.node not in seen:
                seen.add(chain.node)
                if chain.node.opcode == "TokenFactor":
                    pending += reversed(chain.node.chains_in)
                elif chain.node.opcode != "EntryToken":
                    inputs.append(chain)
        return inputs

    def closes_cycle(self, matched: Sequence[SDNode], inputs: Sequence[SDValue]) -> bool:
        # The source of a matched node's glue is a question for `splits_glued_run`.
        glued = {member for node in matched for member in glued_sequence(node)}
        return may_reach([chain.node for chain in inputs if chain.node not in glued], matched)


class LegacyMerger(ChainMerger):
    """LLVM 3's merge looks at users instead.

    Selection goes from the root backwards, so whatever follows the pattern is already selected. A
    user of a matched chain that is not must lie between two matched nodes. That reasoning fails,
    and refuses even a pattern of one node, once custom code leaves an unselected node behind.
    """

    algorithm = "legacy"

    def __init__(self, events: list[str]) -> None:
        super().__init__(events)
        self.settled: set[SDNode] = set()  # selected TokenFactors that lead to selected nodes only

    def find_inputs(self, matched: Sequence[SDNode]) -> Merge | None:
        joins = self.walk_users(matched)
        if joins is None:
            return None
        # A TokenFactor that leads from one matched node to another becomes part of the match.
        covered = list(matched)
        inputs: dict[SDValue, None] = {}
        inside = set(matched)
        for node in covered:
            for chain in node.chains_in:
                if chain.node in joins and chain.node not in inside:
                    inside.add(chain.node)
                    covered.append(chain.node)
                elif chain.node not in inside:
                    inputs[chain] = None
        return Merge(covered, list(inputs))

    def walk_users(self, matched: Sequence[SDNode]) -> set[SDNode] | None:
        """The TokenFactors that follow matched nodes, or None if an unselected node does."""
        joins: set[SDNode] = set()
        pending = list(matched)
        while pending:
            for user in pending.pop().chain_out.users:
                if user.opcode != "TokenFactor":
                    if not user.selected and user not in matched:
                        return None
                elif user not in joins and user not in self.settled:
                    joins.add(user)
                    pending.append(user)
        self.settled.update(join for join in joins if join.selected)
        return joins
