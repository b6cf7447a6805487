"""A node of the DAG that the engine edits, and its results: LLVM's `SDNode` and `SDValue`."""

from dataclasses import dataclass, field
from functools import lru_cache

from dagfuzz.formats.syntax.memory_operand import print_memory_operand
from dagfuzz.model.dag import CHAIN, GLUE, Leaf, MemoryOperand, Node, Use
from dagfuzz.reference.dag.leaves import content

_use = lru_cache(maxsize=4096)(Use)


class SDValue:
    """One result of a node. There is one object for each, so equal values are identical."""

    __slots__ = ("node", "type", "use", "users")

    def __init__(self, node: "SDNode", result: int, type: str) -> None:
        self.node = node
        self.type = type
        self.use = _use(node.name, result)  # how a dump spells it
        self.users: dict[SDNode, int] = {}  # with how many times each uses it

    @property
    def has_one_use(self) -> bool:
        return len(self.users) == 1 and sum(self.users.values()) == 1


Input = SDValue | Leaf


@dataclass(eq=False, repr=False, slots=True)
class SDNode:
    """Only `SelectionDAG` may change its operands, since much else follows from them."""

    name: str
    opcode: str
    types: tuple[str, ...]
    memory: tuple[MemoryOperand, ...]
    order: int | None
    results: list[SDValue] = field(init=False)
    operands: tuple[Input, ...] = ()
    inputs: list[SDValue] = field(default_factory=list)  # the operands that are not leaves
    use_count: int = 0  # of all its results
    glue_in: SDValue | None = None
    glue_user: "SDNode | None" = None
    is_machine: bool = False
    frozen: Node | None = None  # what `freeze` last gave, until the next edit

    # LLVM packs these three into the node id.
    position: int = 0  # in the topological order at the start of selection
    stale: bool = True  # `position` no longer bounds the positions of its predecessors
    selected: bool = False

    def __post_init__(self) -> None:
        self.results = [SDValue(self, result, type) for result, type in enumerate(self.types)]

    def value(self, result: int = 0) -> SDValue:
        return self.results[result]

    @property
    def chain_out(self) -> SDValue:
        return self.results[self.types.index(CHAIN)]

    @property
    def glue_out(self) -> SDValue:
        assert self.types[-1] == GLUE
        return self.results[-1]

    @property
    def chains_in(self) -> list[SDValue]:
        return [value for value in self.inputs if value.type == CHAIN]

    def leaf(self, index: int) -> Leaf:
        """An operand that the opcode says is a leaf."""
        operand = self.operands[index]
        assert isinstance(operand, Leaf)
        return operand

    @property
    def register(self) -> str:
        """The one that a `CopyFromReg` reads, or a `CopyToReg` writes."""
        return content(self.leaf(1))

    def freeze(self) -> Node:
        """The node as it stands now, for the trace."""
        if self.frozen is None:
            operands = tuple([o.use if isinstance(o, SDValue) else o for o in self.operands])
            detail = _detail(self.memory, self.is_machine) if self.memory else ""
            self.frozen = Node(
                self.name, self.opcode, self.types, operands, detail, self.memory, self.order
            )
        return self.frozen


@lru_cache(maxsize=4096)
def _detail(memory: tuple[MemoryOperand, ...], is_machine: bool) -> str:
    accesses = " ".join(map(print_memory_operand, memory))
    return f"<Mem:{accesses}>" if is_machine else f"<{accesses}>"
