"""The state machine that runs the matcher table: LLVM's `SelectCodeCommon`."""

from dagfuzz.model.dag import CHAIN, GLUE, Leaf
from dagfuzz.model.trace import ChainMerge
from dagfuzz.reference.dag import leaves
from dagfuzz.reference.dag.graph import SelectionDAG
from dagfuzz.reference.dag.node import Input, SDNode, SDValue
from dagfuzz.reference.dag.traversal import mark_stale
from dagfuzz.reference.selection.folding import FoldChecker
from dagfuzz.reference.selection.merging import ChainMerger, Merge
from dagfuzz.reference.selection.table import MatcherTable


class Matcher:
    """Each step is a method that says whether the match may go on."""

    def __init__(
        self, graph: SelectionDAG, table: MatcherTable, folds: FoldChecker, merger: ChainMerger
    ) -> None:
        self.graph = graph
        self.table = table
        self.folds = folds
        self.merger = merger
        self.materialized: dict[Leaf, SDValue] = {}
        self._start(graph.entry.node)

    def _start(self, root: SDNode) -> None:
        self.root = root
        # What a scope saves, and a failed step goes back to.
        self.path: tuple[Input, ...] = (root.value(),)  # from the root to where the match stands
        self.recorded: tuple[Input, ...] = ()
        # What the last steps gather for the instruction.
        self.merge: Merge | None = None
        self.chain: SDValue | None = None
        self.glue = root.glue_in
        # What the trace is told.
        self.refused_at: list[int] = []
        self.chain_merge: ChainMerge | None = None

    def select(self, root: SDNode) -> bool:
        """Turn the node into the instruction of the first pattern that fits, if any does."""
        self._start(root)
        if root.opcode not in self.table.starts:
            return False
        steps, at = self.table.steps, self.table.starts[root.opcode]
        scopes: list[tuple[int, tuple[Input, ...], tuple[Input, ...]]] = []
        while not root.is_machine:
            op, arguments = steps[at]
            if op == "Scope":
                scopes.append((arguments[0], self.path, self.recorded))
            elif not _STEPS[op](self, *arguments):
                self.refused_at.append(at)
                if not scopes:
                    return False
                at, self.path, self.recorded = scopes.pop()
                continue
            at += 1
        return True

    def _child(self, index: int) -> Input:
        here = self.path[-1]
        assert isinstance(here, SDValue)
        return here.node.operands[index]

    def _record(self, *values: Input) -> bool:
        self.recorded += values
        return True

    def move_child(self, index: int) -> bool:
        self.path += (self._child(index),)
        return True

    def move_parent(self) -> bool:
        self.path = self.path[:-1]
        return True

    def record_node(self) -> bool:
        self.recorded += self.path[-1:]
        return True

    def record_child(self, index: int) -> bool:
        self.recorded += (self._child(index),)
        return True

    def check_opcode(self, opcode: str) -> bool:
        here = self.path[-1]
        return isinstance(here, SDValue) and here.node.opcode == opcode

    def check_type(self, type: str) -> bool:
        return self.path[-1].type == type

    def check_child_type(self, index: int, type: str) -> bool:
        return self._child(index).type == type

    def check_child_same(self, index: int, slot: int) -> bool:
        return self._child(index) == self.recorded[slot]

    def check_child_constant(self, index: int) -> bool:
        child = self._child(index)
        return isinstance(child, Leaf) and child.opcode == "Constant"

    def check_child_integer(self, index: int, number: int) -> bool:
        child = self._child(index)
        return isinstance(child, Leaf) and child.detail == f"<{number}>"

    def check_foldable_chain_node(self) -> bool:
        return self.folds.can_fold([value for value in self.path if isinstance(value, SDValue)])

    def check_complex_pat(self, slot: int) -> bool:
        """Toy's one addressing mode, base plus offset, which fits any address."""
        base, offset = self.recorded[slot], leaves.constant(0)
        if isinstance(base, SDValue) and base.node.opcode == "add":
            left, right = base.node.operands
            if isinstance(right, Leaf) and right.opcode == "Constant":
                base, offset = left, right
        if isinstance(base, Leaf) and base.opcode != "Constant":
            return self._record(leaves.as_target(base), leaves.as_target(offset))
        return self._record(self.materialize(base), leaves.as_target(offset))

    def emit_merge_input_chains(self, *slots: int) -> bool:
        recorded = [self.recorded[slot] for slot in slots]
        matched = [value.node for value in recorded if isinstance(value, SDValue)]
        self.merge = self.merger.merge(self.root, matched)
        if self.merge is None:
            return False
        self.chain = self.graph.join(self.merge.inputs)
        self.chain_merge = ChainMerge(
            self.merger.algorithm,
            tuple([node.name for node in self.merge.covered]),
            tuple([chain.node.name for chain in self.merge.inputs]),
        )
        return True

    def emit_convert_to_target(self, slot: int) -> bool:
        constant = self.recorded[slot]
        assert isinstance(constant, Leaf)
        return self._record(leaves.as_target(constant))

    def emit_materialize(self, slot: int) -> bool:
        return self._record(self.materialize(self.recorded[slot]))

    def emit_copy_to_reg(self, slot: int, register: str) -> bool:
        value = self.materialize(self.recorded[slot])
        operands = self.chain or self.graph.entry, leaves.register(register, value.type), value
        copy = self.graph.add("CopyToReg", (CHAIN, GLUE), operands)
        copy.selected = True
        self.glue = copy.glue_out
        if self.chain:
            self.chain = copy.chain_out
        return True

    def morph_node_to(self, instruction: str, *slots: int) -> bool:
        """A machine node has its chain last but for glue, where a generic one has it first."""
        graph, root = self.graph, self.root
        operands = [self.recorded[slot] for slot in slots]
        operands += filter(None, (self.chain, self.glue))
        types = root.types
        if self.chain and CHAIN not in types:
            types = (*types[:-1], CHAIN, GLUE) if types[-1] == GLUE else (*types, CHAIN)
        folded = [node for node in self.merge.covered if node is not root] if self.merge else []
        for node in reversed(folded):
            root.memory = node.memory + root.memory
        replaced = [value.node for value in root.inputs]
        graph.morph(root, instruction, types, operands)
        for node in folded:
            graph.replace_uses(node.chain_out, root.chain_out)
        if folded:
            mark_stale(root)
        graph.remove_unused(replaced + folded)
        return True

    def materialize(self, value: Input) -> SDValue:
        """The value in a register. In LLVM a constant is a node, and is selected in its turn."""
        if isinstance(value, SDValue):
            return value
        if value not in self.materialized:
            operands = [leaves.as_target(value)]
            if value.opcode == "Constant":
                opcode = f"MOV{leaves.BITS[value.type]}ri"
            else:
                opcode = "LEA32"
                operands.append(leaves.target_constant(0))
            node = self.graph.add(opcode, (value.type,), operands)
            node.is_machine = node.selected = True
            self.materialized[value] = node.value()
        return self.materialized[value]


# `OPC_MoveChild` runs `move_child`.
_STEPS = {name.title().replace("_", ""): method for name, method in vars(Matcher).items()}
