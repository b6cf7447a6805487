"""A few of the rewrites of LLVM's `DAGCombiner`, chosen because they touch chains."""

from dagfuzz.model.dag import Leaf
from dagfuzz.reference.dag import opcodes as isd
from dagfuzz.reference.dag.graph import SelectionDAG
from dagfuzz.reference.dag.node import Input, SDNode, SDValue
from dagfuzz.reference.stop import assertion


class Combiner:
    def __init__(self, graph: SelectionDAG, events: list[str]) -> None:
        self.graph = graph
        self.events = events

    def run(self) -> None:
        """One sweep, oldest node first. LLVM keeps a worklist, and goes on until it is empty."""
        graph = self.graph
        graph.remove_unused(graph.nodes.values())
        for node in list(graph.nodes.values()):
            if node.name not in graph.nodes:
                continue
            if node.opcode == "load":
                self.combine_load(node)
            elif node.opcode == "store":
                self.combine_store(node)
            elif node.opcode == "TokenFactor":
                self.combine_token_factor(node)
            elif node.opcode in isd.COMMUTATIVE and not node.glue_in:
                self.put_constant_right(node)

    def combine_load(self, load: SDNode) -> None:
        if _is_volatile(load):
            return
        value, before = load.value(), load.chains_in[0].node
        if not value.users:
            self.events.append("dead load")
            self.replace_load(load, value)
        elif _is_plain_store(before, address=load.operands[1], type=value.type):
            self.events.append("forwarded store")
            self.replace_load(load, before.operands[1])

    def replace_load(self, load: SDNode, value: Input) -> None:
        """Both results need a replacement: what followed the load must still follow its chain."""
        self.graph.replace_uses(load.value(), value)
        self.bypass(load, load.chains_in[0])

    def combine_store(self, store: SDNode) -> None:
        """Drop a store that this one overwrites before anything can see it."""
        _, value, address, _ = store.operands
        chain = store.chains_in[0]
        if chain.has_one_use and _is_plain_store(chain.node, address, value.type):
            self.events.append("dead store")
            self.bypass(chain.node, chain.node.chains_in[0])

    def combine_token_factor(self, join: SDNode) -> None:
        """A join of one chain is that chain. LLVM also flattens joins; here the merges see them."""
        first, *others = join.chains_in
        if all(chain == first for chain in others):
            self.bypass(join, first)

    def put_constant_right(self, node: SDNode) -> None:
        """Patterns then need not look for a constant on the left."""
        if len(node.operands) != 2:
            raise assertion("Update with wrong number of operands")
        left, right = node.operands
        if isinstance(left, Leaf) and isinstance(right, SDValue) and left.opcode == "Constant":
            self.graph.set_operands(node, (right, left))

    def bypass(self, node: SDNode, chain: SDValue) -> None:
        self.graph.replace_uses(node.chain_out, chain)
        self.graph.remove_unused([node])


def _is_volatile(node: SDNode) -> bool:
    return node.memory[0].volatile


def _is_plain_store(node: SDNode, address: Input, type: str) -> bool:
    return (
        node.opcode == "store"
        and not _is_volatile(node)
        and node.operands[2] == address
        and node.operands[1].type == type
    )
