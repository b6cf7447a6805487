"""Instruction selection: every node in turn, users before their operands."""

from dagfuzz.formats.dag import print_node
from dagfuzz.model.dag import Leaf, Node
from dagfuzz.model.trace import Diagnostic, Match
from dagfuzz.reference.dag import opcodes as isd
from dagfuzz.reference.dag.graph import SelectionDAG
from dagfuzz.reference.dag.node import Input, SDNode
from dagfuzz.reference.dag.traversal import sort_topologically
from dagfuzz.reference.selection.matcher import Matcher
from dagfuzz.reference.stop import CompilerAbort

_TRANSFERS = {"br": "JMP", isd.RETURN: "RET", isd.CALL: "CALLi"}


class Selector:
    def __init__(self, graph: SelectionDAG, matcher: Matcher, matches: list[Match]) -> None:
        self.graph = graph
        self.matcher = matcher
        self.matches = matches

    def run(self) -> None:
        graph = self.graph
        # Going backwards lets a pattern fold operands that are still generic.
        for node in reversed(sort_topologically(graph)):
            if node.name in graph.nodes:
                graph.order = node.order
                self.matches.append(self.select(node))
        graph.remove_unused(graph.nodes.values())

    def select(self, node: SDNode) -> Match:
        before = node.freeze()
        if node.opcode in isd.UNSELECTED:
            self.keep(node)
        elif node.opcode in _TRANSFERS:
            self.select_transfer(node)
        else:
            return self.select_by_table(node, before)
        result = node.opcode if node.is_machine else ""
        return Match(before, True, result, (), None, *self.graph.take_edits())

    def select_by_table(self, node: SDNode, before: Node) -> Match:
        node.selected = self.matcher.select(node)
        refused_at = tuple(self.matcher.refused_at)
        if not node.selected:
            self.matches.append(Match(before, selected=False, refused_at=refused_at))
            raise _cannot_select(before)
        merge = self.matcher.chain_merge
        return Match(before, True, node.opcode, refused_at, merge, *self.graph.take_edits())

    def keep(self, node: SDNode) -> None:
        """A copy or a join stays generic."""
        node.selected = True
        if node.opcode == "CopyToReg" and isinstance(node.operands[2], Leaf):
            chain, register, value, *glue = node.operands
            self.graph.set_operands(node, [chain, register, self.matcher.materialize(value), *glue])

    def select_transfer(self, node: SDNode) -> None:
        """Jumps, returns and calls have no pattern, since their operands vary in number."""
        instruction, (chain, *rest) = _TRANSFERS[node.opcode], node.operands
        glue = [rest.pop()] if node.glue_in else []
        is_direct = rest and isinstance(rest[0], Leaf) and rest[0].opcode.startswith("Target")
        if node.opcode == isd.CALL and not is_direct:
            instruction, rest[0] = "CALLr", self.matcher.materialize(rest[0])
        self.select_as(node, instruction, [*rest, chain, *glue])

    def select_as(self, node: SDNode, instruction: str, operands: list[Input]) -> None:
        """How custom code must end: with no generic node left behind."""
        self.graph.morph(node, instruction, node.types, operands)
        node.selected = True


def _cannot_select(node: Node) -> CompilerAbort:
    what = f"intrinsic %{node.opcode}" if node.opcode in isd.INTRINSICS else print_node(node)
    return CompilerAbort(
        Diagnostic("cannot-select", f"Cannot select: {what}", f"LLVM ERROR: Cannot select: {what}")
    )
