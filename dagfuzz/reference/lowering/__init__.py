"""From a block of a Program to its DAG: LLVM's `SelectionDAGBuilder`.

The graph's root is the chain after the last effect so far. Plain loads hang off it side by side,
and are joined only when something that may write memory has to come after them all.
"""

from dagfuzz.model.dag import CHAIN, Leaf
from dagfuzz.model.program import Block, Op, Program, Value
from dagfuzz.reference.dag import leaves, nodes
from dagfuzz.reference.dag import opcodes as isd
from dagfuzz.reference.dag.leaves import WORD
from dagfuzz.reference.dag.node import Input, SDNode, SDValue
from dagfuzz.reference.lowering.calls import ByValue, CallLowering
from dagfuzz.reference.lowering.plan import FunctionPlan
from dagfuzz.reference.toy.registers import ARGUMENTS, COUNTER, REGISTER_TYPES, size_of

_RENAMED = {"lshr": "srl", "ashr": "sra"}
_CASTS = {"zext": "zero_extend", "sext": "sign_extend", "trunc": "truncate"}
_NAMED_CONSTANTS = {"true": "1", "false": "0", "null": "0"}


class BlockLowering:
    def __init__(self, plan: FunctionPlan, block: Block, calls: CallLowering) -> None:
        self.plan = plan
        self.block = block
        self.calls = calls
        self.graph = calls.graph
        self.values: dict[str, Input] = {}
        self.comparisons: dict[str, tuple[Leaf, SDValue]] = {}  # an `icmp`'s condition and flags
        self.pending_loads: dict[SDValue, None] = {}
        self.pending_exports: list[SDValue] = []  # copies of values that other blocks read

    def run(self, program: Program) -> None:
        if self.block is program.blocks[0]:
            self.graph.order = 1
            self.lower_stack_parameters(program)
        first = self.plan.first_orders[self.block.label]
        for order, op in enumerate(self.block.ops, start=first):
            self.graph.order = order
            result = self.lower(op)
            if op.result and result:
                self.define(op.result.text, result)

    def lower_stack_parameters(self, program: Program) -> None:
        for index, (value, _) in enumerate(program.parameters[len(ARGUMENTS) :]):
            type, slot = REGISTER_TYPES[value.type], leaves.frame_index(-1 - index)
            load = nodes.load(self.graph, self.graph.entry, type, slot, f"%fixed-stack.{index}")
            self.define(value.text, load.value())

    def define(self, name: str, value: Input) -> None:
        self.values[name] = value
        if name in self.plan.registers:
            self.export(self.plan.registers[name], value)

    def export(self, register: str, value: Input) -> None:
        self.pending_exports.append(nodes.copy_to(self.graph, self.graph.entry, register, value))

    def operand(self, value: Value) -> Input:
        type = REGISTER_TYPES[value.type]
        if value.is_symbol:
            return leaves.global_address(value.text)
        if not value.is_local:
            return leaves.constant(int(_NAMED_CONSTANTS.get(value.text, value.text)), type)
        if value.text not in self.values:
            copy = nodes.copy_from(
                self.graph, self.graph.entry, self.plan.registers[value.text], type
            )
            self.values[value.text] = copy.value()
        return self.values[value.text]

    def memory_root(self) -> SDValue:
        """The chain for an effect: after the last one, and after the loads since."""
        if self.pending_loads:
            self.graph.root = self.graph.join(list(self.pending_loads))
            self.pending_loads = {}
        return self.graph.root

    def control_root(self) -> SDValue:
        """The chain for leaving the block. A load matters only through the uses of its value."""
        graph = self.graph
        return graph.join(self.pending_exports + [graph.root] * (graph.root != graph.entry))

    def lower(self, op: Op) -> Input | None:
        operands = [] if op.opcode == "phi" else [self.operand(value) for value in op.operands]
        match op.opcode:
            case "load":
                return self.lower_load(op, *operands)
            case "store":
                self.lower_store(op, *operands)
            case "call":
                return self.lower_call(op, operands[:-1], operands[-1])
            case "br":
                self.lower_branch(op)
            case "ret":
                result = operands[0] if operands else None
                self.graph.root = nodes.return_from_function(
                    self.graph, self.control_root(), result
                )
            case "alloca":
                assert op.result
                return self.stack_object(size_of(op.element), op.result.text)
            case "phi":
                pass  # It is no node: the emitter writes it, and its users read its register.
            case _:
                return self.lower_arithmetic(op, operands)
        return None

    def stack_object(self, size: int, alloca: str = "") -> Leaf:
        return leaves.frame_index(self.calls.function.new_stack_object(size, alloca))

    def lower_arithmetic(self, op: Op, operands: list[Input]) -> Input:
        assert op.result
        graph, type = self.graph, REGISTER_TYPES[op.result.type]
        opcode = _RENAMED.get(op.opcode, op.opcode)
        if opcode == "icmp":
            test = self.comparisons[op.result.text] = nodes.compare(graph, op.modifier, *operands)
            return graph.compute(isd.SET, type, *test)
        if opcode == "select":
            return graph.compute(
                isd.CONDITIONAL_MOVE, type, *operands[1:], *self.test(op.operands[0])
            )
        if opcode == "getelementptr":
            step = leaves.constant(size_of(op.element))
            index = self.resize(operands[1], WORD, "sign_extend")
            offset = index if op.element == "i8" else graph.compute("mul", WORD, index, step)
            return graph.compute("add", WORD, operands[0], offset)
        if opcode == "sext" and op.operands[0].type == "i1":
            bit = self.resize(operands[0], type, "zero_extend")
            return graph.compute("sub", type, leaves.constant(0, type), bit)
        if opcode in _CASTS:
            return self.resize(operands[0], type, _CASTS[opcode])
        if opcode in isd.SHIFTS:
            return graph.compute(opcode, type, operands[0], self.resize(operands[1], "i8"))
        if opcode in isd.DIVISIONS:
            extension = "sign_extend" if opcode.startswith("s") else "zero_extend"
            words = [self.resize(operand, WORD, extension) for operand in operands]
            return self.resize(graph.compute(opcode, WORD, *words), type)
        return graph.compute(opcode, type, *operands)

    def resize(self, value: Input, type: str, opcode: str = "truncate") -> Input:
        if value.type == type:
            return value
        if isinstance(value, Leaf) and value.opcode == "Constant" and opcode != "zero_extend":
            return leaves.constant(int(leaves.content(value)), type)
        return self.graph.compute(opcode, type, value)

    def test(self, condition: Value) -> tuple[Leaf, SDValue]:
        """A condition made in this block is still in the flags. Any other is compared with 0."""
        return self.comparisons.get(condition.text) or nodes.compare(
            self.graph, "ne", self.operand(condition), leaves.constant(0, "i8")
        )

    def lower_load(self, op: Op, base: Input) -> SDValue:
        assert op.result and op.access
        graph, volatile = self.graph, op.access.volatile
        chain = self.memory_root() if volatile else graph.root
        pointer = nodes.address(graph, base, op.access.offset)
        type = REGISTER_TYPES[op.result.type]
        name = self.plan.name_access(op.operands[0], op.access)
        load = nodes.load(graph, chain, type, pointer, name, volatile=volatile)
        if volatile:
            graph.root = load.chain_out
        else:
            self.pending_loads[load.chain_out] = None
        return load.value()

    def lower_store(self, op: Op, value: Input, base: Input) -> None:
        assert op.access
        graph = self.graph
        pointer = nodes.address(graph, base, op.access.offset)
        name = self.plan.name_access(op.operands[1], op.access)
        graph.root = nodes.store(
            graph, self.memory_root(), value, pointer, name, volatile=op.access.volatile
        )

    def lower_call(self, op: Op, arguments: list[Input], callee: Input) -> Input | None:
        if op.intrinsic:
            return self.lower_intrinsic(op.callee[1:], arguments)
        by_value = []
        for index, attributes in enumerate(op.call.argument_attributes if op.call else ()):
            if pointee := attributes.byval:
                copy = self.stack_object(size_of(pointee))
                by_value.append(ByValue(arguments[index], size_of(pointee), copy))
                arguments[index] = copy
        type = REGISTER_TYPES[op.result.type] if op.result else None
        self.graph.root, value = self.calls.call(
            self.memory_root(), callee, arguments, type, by_value
        )
        return value

    def lower_intrinsic(self, name: str, arguments: list[Input]) -> Input | None:
        if name == "llvm.bswap.i32":
            return self.lower_byte_swap(*arguments)
        chain = self.memory_root()
        if name == "llvm.toy.count":
            self.graph.root = self.lower_count(chain, *arguments)
        elif name == "llvm.toy.send":
            self.graph.root = nodes.send(self.graph, chain, arguments[0], arguments[1]).chain_out
        else:
            node = nodes.intrinsic(self.graph, chain, name, arguments)
            self.thread_chain(node)
            return node.value()
        return None

    def thread_chain(self, node: SDNode) -> None:
        """A chained node is kept only because the next one takes its chain."""
        self.graph.root = node.chain_out

    def lower_byte_swap(self, value: Input) -> Input:
        return self.graph.compute("bswap", WORD, value)

    def lower_count(self, chain: SDValue, amount: Input) -> SDValue:
        """An `add` has no chain. The copies from and to the register are what is ordered."""
        old = nodes.copy_from(self.graph, chain, COUNTER)
        new = self.graph.compute("add", WORD, old.value(), amount)
        return nodes.copy_to(self.graph, old.chain_out, COUNTER, new)

    def lower_branch(self, op: Op) -> None:
        graph = self.graph
        for register, value in self.plan.phi_copies.get(self.block.label, ()):
            self.export(register, self.operand(value))
        chain = self.control_root()
        targets = [leaves.basic_block(self.plan.blocks[label]) for label in op.labels]
        if op.operands:
            test = self.test(op.operands[0])
            chain = graph.add(isd.BRANCH_IF, (CHAIN,), (chain, targets[0], *test)).value()
        graph.root = graph.add("br", (CHAIN,), (chain, targets[-1])).value()
