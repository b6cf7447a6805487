"""What a DAG does with its registers and loads, which decides what inputs are worth trying."""

from collections.abc import Mapping

from dagfuzz.model.dag import CHAIN, Leaf, Node, Operand, Use
from dagfuzz.semantics.dag.state.inputs import PLAIN, Role
from dagfuzz.semantics.dag.types import value_type

_DEPTH = 12
_SAME_VALUE = frozenset({"AssertZext", "AssertSext", "AssertAlign", "freeze", "truncate"})
_SUMS = ("add", "ptradd", "or", "sub")
_SELECTS = {"select": slice(1, 3), "vselect": slice(1, 3), "select_cc": slice(2, 4)}
_SCALINGS = _SAME_VALUE | {"zero_extend", "sign_extend", "any_extend", "shl", "mul", "add"}
_INDEXED = {"shl": 1, "srl": 1, "sra": 1, "extract_vector_elt": 1, "insert_vector_elt": 2}
_OBJECTS = ("FrameIndex", "GlobalAddress", "GlobalTLSAddress", "ExternalSymbol")

Base = Leaf | str  # an object, or the name of the node that gives a pointer from outside


def is_source(node: Node) -> bool:
    """A register, a load, or a target's node that names its value by a number alone."""
    if node.opcode == "CopyFromReg" or node.memory:
        return True
    return "::" in node.opcode and [each[0] for each in node.operands] == ["TargetConstant"]


def alloca_of(node: Node) -> Leaf:
    """A dynamic `alloca` is an object like a global, until it is lowered."""
    return Leaf("ExternalSymbol", node.types[0], f"the alloca of instruction {node.order}")


class Roles:
    def __init__(self, nodes: Mapping[str, Node], is_first: bool) -> None:
        self._nodes = nodes
        self._roles: dict[str, Role] = {}
        self._bases: dict[str, frozenset[Base]] = {}
        # What each copy from a register gets, where the block itself sets it; None if in doubt.
        self.forwarded: dict[str, Operand | None] = {}
        writers = {node.operands[1]: node for node in nodes.values() if node.opcode == "CopyToReg"}
        for node in nodes.values():
            opcode = node.opcode
            if opcode == "CopyFromReg":
                if (writer := writers.get(node.operands[1])) and "%" in str(node.operands[1]):
                    is_earlier = self._is_chained_after(node, writer)
                    self.forwarded[node.name] = writer.operands[2] if is_earlier else None
            elif opcode.startswith("Assert"):
                self._assert(node)
            elif not is_first:
                continue
            elif opcode == "bitcast":
                self._cast(node)
            elif opcode in ("fp_round", "strict_fp_round"):
                self._round(node)
            elif opcode in _INDEXED:
                self._index(node.operands[_INDEXED[opcode]], _DEPTH)
            elif opcode.startswith("vp_"):
                self._index(node.operands[-1], _DEPTH)

    def of(self, name: str) -> Role:
        return self._roles.get(name, PLAIN)

    def bases_of(self, address: Operand) -> frozenset[Base]:
        """What an address is derived from. Those that are no objects are noted as pointers."""
        bases = self._bases_of(address, _DEPTH)
        for base in bases:
            if isinstance(base, str):
                self._note(base, is_pointer=True)
        return bases

    def note_aligned(self, address: Operand, align: int, offset: int = 0) -> None:
        """The address plus `offset` is a multiple of `align`, though its pointer need not be."""
        node = self._nodes[address.node] if isinstance(address, Use) else None
        if node and node.opcode in ("add", "ptradd"):
            step = node.operands[1]
            if isinstance(step, Leaf) and step.opcode == "Constant":
                self.note_aligned(node.operands[0], align, offset + int(step.detail.strip("<>")))
        elif (source := self._source(address)) and align > self.of(source.name).skew[0]:
            self._note(source.name, skew=(align, -offset % align))

    def _is_chained_after(self, node: Node, earlier: Node) -> bool:
        seen, pending = set[str](), [node]
        while pending and earlier.name not in seen:
            uses = (x for x in pending.pop().operands if isinstance(x, Use) and x.node not in seen)
            chained = [
                self._nodes[x.node] for x in uses if self._nodes[x.node].types[x.result] == CHAIN
            ]
            seen.update(each.name for each in chained)
            pending += chained
        return earlier.name in seen

    def _note(self, name: str, **changes: object) -> None:
        self._roles[name] = self.of(name)._replace(**changes)  # type: ignore[arg-type]

    def _source(self, operand: Operand) -> Node | None:
        """The register or load whose low bits these are."""
        for _ in range(_DEPTH):
            node = self._nodes.get(operand.node) if isinstance(operand, Use) else None
            if node is None or is_source(node):
                return node
            if node.opcode not in _SAME_VALUE:
                break
            operand = node.operands[0]
        return None

    def _assert(self, node: Node) -> None:
        if not (source := self._source(node.operands[0])):
            return
        last = node.operands[-1]
        if node.opcode == "AssertAlign":
            self._note(source.name, align=int(node.detail.strip("<>")))
        elif isinstance(last, Leaf) and (bits := value_type(last.detail[1:], 1).bits):
            key = "zero_above" if node.opcode == "AssertZext" else "sign_above"
            self._note(source.name, **{key: min(bits, getattr(self.of(source.name), key) or bits)})

    def _cast(self, node: Node) -> None:
        type_, source = value_type(node.types[0], 1), self._source(node.operands[0])
        if source and type_.element.is_float and value_type(source.types[0], 1).bits >= type_.bits:
            self._note(source.name, element=type_.element)

    def _round(self, node: Node) -> None:
        """A float that is passed in a wider register comes with a promise that it is exact."""
        source, promise = self._source(node.operands[-2]), node.operands[-1]
        narrower = value_type(node.types[0], 1).element
        if source and isinstance(promise, Leaf) and promise.detail == "<1>" and narrower.is_float:
            self._note(source.name, narrower=narrower)

    def _index(self, operand: Operand, depth: int) -> None:
        node = self._nodes.get(operand.node) if isinstance(operand, Use) else None
        if node and is_source(node):
            self._note(node.name, is_index=True)
        elif node and node.opcode in _SCALINGS and depth:
            self._index(node.operands[0], depth - 1)

    def _bases_of(self, operand: Operand, depth: int) -> frozenset[Base]:
        if isinstance(operand, Leaf):
            return frozenset([operand] if operand.opcode.endswith(_OBJECTS) else [])
        if operand.node not in self._bases:
            node = self._nodes[operand.node]
            self._bases[node.name] = self._derive(node, depth - 1) if depth else frozenset()
        return self._bases[operand.node]

    def _derive(self, node: Node, depth: int) -> frozenset[Base]:
        if copied := self.forwarded.get(node.name):
            return self._bases_of(copied, depth)
        if is_source(node):
            return frozenset([node.name])
        if not node.operands:
            return self._bases_of(Leaf(node.opcode, node.types[0], node.detail), depth)
        if node.opcode == "dynamic_stackalloc":
            return frozenset([alloca_of(node)])
        if node.opcode in _SUMS and len(node.operands) == 2:
            left, right = (self._bases_of(operand, depth) for operand in node.operands)
            is_swapped = not left or any(isinstance(base, Leaf) for base in right)
            self._index(node.operands[not is_swapped], _DEPTH)
            return right if is_swapped and right else left
        if node.opcode == "build_pair" and (high := self._source(node.operands[1])):
            self._note(high.name, align=1 << 64)  # which makes it zero
        is_each = node.opcode == "BUILD_VECTOR"
        carriers = node.operands[_SELECTS.get(node.opcode, slice(None if is_each else 1))]
        if node.opcode in _SCALINGS - _SAME_VALUE or node.opcode == "and":
            return frozenset()
        return frozenset().union(*(self._bases_of(operand, depth) for operand in carriers))
