"""The DAG that the engine edits: LLVM's `SelectionDAG`."""

from collections.abc import Iterable, Sequence

from dagfuzz.model.dag import CHAIN, GLUE, Dag, MemoryOperand, Node, Use
from dagfuzz.reference.dag.node import Input, SDNode, SDValue

# Wider joins are built as trees, so that replacing one operand stays cheap.
WIDEST_TOKEN_FACTOR = 16


class SelectionDAG:
    """One basic block's nodes. The root is the chain that everything to be kept leads to."""

    def __init__(self) -> None:
        self.nodes: dict[str, SDNode] = {}
        self.order: int | None = None  # given to new nodes: the operation now being worked on
        self._made = 0
        self._shared: dict[tuple[object, ...], tuple[SDNode, tuple[Input, ...]]] = {}
        self._changed: dict[str, SDNode] = {}
        self._removed: list[str] = []
        self.entry = self.add("EntryToken", (CHAIN, GLUE), ()).value()
        self.root = self.entry

    @classmethod
    def thaw(cls, dag: Dag) -> "SelectionDAG":
        """The graph of a dump whose nodes are named `t<number>`, with `t0` for its entry."""
        graph = cls()
        nodes = graph.nodes
        for name in sorted(dag.nodes.keys() - nodes.keys(), key=lambda name: int(name[1:])):
            node = dag.nodes[name]
            graph._made, graph.order = int(name[1:]), node.order
            graph.add(node.opcode, node.types, (), node.memory)
        for name, thawed in nodes.items():
            operands = dag.nodes[name].operands
            graph.set_operands(
                thawed,
                [nodes[o.node].value(o.result) if isinstance(o, Use) else o for o in operands],
            )
        graph.root = nodes[dag.root].chain_out
        return graph

    def add(
        self,
        opcode: str,
        types: tuple[str, ...],
        operands: Iterable[Input],
        memory: tuple[MemoryOperand, ...] = (),
    ) -> SDNode:
        """A new node."""
        name = f"t{self._made}"
        self._made += 1
        node = self.nodes[name] = SDNode(name, opcode, types, memory, self.order)
        self.set_operands(node, operands)
        return node

    def share(
        self,
        opcode: str,
        types: tuple[str, ...],
        operands: tuple[Input, ...],
        memory: tuple[MemoryOperand, ...] = (),
    ) -> SDNode:
        """The node that computes this, made only if there is none yet (CSE).

        Never for a node that makes glue, which would then have two users.
        """
        key = (opcode, types, operands)
        node, held = self._shared.get(key, (None, None))
        if node is None or node.operands is not held:
            node = self.add(opcode, types, operands, memory)
            self._shared[key] = node, node.operands
        return node

    def compute(self, opcode: str, type: str, *operands: Input) -> SDValue:
        """The result of an operation that has no chain."""
        return self.share(opcode, (type,), operands).value()

    def join(self, chains: Sequence[SDValue]) -> SDValue:
        """One chain that comes after all of these, and does not order them."""
        while len(chains) > 1:
            groups = range(0, len(chains), WIDEST_TOKEN_FACTOR)
            chains = [
                self.add("TokenFactor", (CHAIN,), chains[at : at + WIDEST_TOKEN_FACTOR]).value()
                for at in groups
            ]
        return chains[0] if chains else self.entry

    def set_operands(self, node: SDNode, operands: Iterable[Input]) -> None:
        for old in node.inputs:
            old.users.pop(node, None)
            old.node.use_count -= 1
        if glue := node.glue_in:
            glue.node.glue_user = next(iter(glue.users), None)
        node.operands = tuple(operands)
        node.inputs, node.glue_in, node.frozen = [], None, None
        for new in node.operands:
            if isinstance(new, SDValue):
                node.inputs.append(new)
                new.users[node] = new.users.get(node, 0) + 1
                new.node.use_count += 1
                if new.type == GLUE:
                    node.glue_in, new.node.glue_user = new, new.node.glue_user or node
        self._changed[node.name] = node

    def replace_uses(self, old: SDValue, new: Input) -> None:
        for user in list(old.users):
            self.set_operands(user, [new if o is old else o for o in user.operands])
        if self.root is old and isinstance(new, SDValue):
            self.root = new

    def morph(
        self, node: SDNode, opcode: str, types: tuple[str, ...], operands: Iterable[Input]
    ) -> None:
        """Turn a node into a machine node in place. It keeps its name and its users.

        It may gain a chain result, which moves its glue result up by one.
        """
        node.opcode, node.types, node.is_machine = opcode, types, True
        self.set_operands(node, operands)
        if len(types) > len(node.results):
            chain = types.index(CHAIN)
            old_glue = node.results[chain:]
            node.results[chain:] = [SDValue(node, at, types[at]) for at in range(chain, len(types))]
            for glue in old_glue:
                self.replace_uses(glue, node.glue_out)

    def remove_unused(self, candidates: Iterable[SDNode]) -> None:
        """Delete those of these nodes that have no user, then what only they used."""
        pending = [node for node in candidates if not node.use_count]
        while pending:
            node = pending.pop()
            kept = node.use_count or node is self.root.node or node is self.entry.node
            if not kept and node.name in self.nodes:
                pending += [value.node for value in node.inputs]
                self.set_operands(node, ())
                del self.nodes[node.name], self._changed[node.name]
                self._removed.append(node.name)

    def take_edits(self) -> tuple[tuple[Node, ...], tuple[str, ...]]:
        """The nodes made or changed, and the names removed, since the edits were last taken."""
        if not self._changed and not self._removed:
            return (), ()
        edits = tuple(map(SDNode.freeze, self._changed.values())), tuple(self._removed)
        self._changed, self._removed = {}, []
        return edits

    def dissolve(self) -> None:
        """Cut the nodes' references to each other, which is cheaper than collecting cycles."""
        for node in self.nodes.values():
            node.results, node.inputs, node.operands = [], [], ()
            node.glue_in = node.glue_user = None

    def snapshot(self, stage: str) -> Dag:
        nodes = {name: node.frozen or node.freeze() for name, node in self.nodes.items()}
        return Dag(nodes, self.root.node.name, stage)
