"""From scheduled units to machine instructions: LLVM's `InstrEmitter`."""

from functools import lru_cache

from dagfuzz.model.dag import CHAIN, GLUE, Leaf
from dagfuzz.model.machine import MachineInstruction, MachineOperand
from dagfuzz.reference.dag import leaves
from dagfuzz.reference.dag.node import Input, SDNode, SDValue
from dagfuzz.reference.dag.traversal import glued_sequence
from dagfuzz.reference.function import FunctionState
from dagfuzz.reference.scheduling.units import SUnit, born_in
from dagfuzz.reference.toy.registers import PRESERVED, RESERVED
from dagfuzz.reference.toy.target import ToyTarget

RETURN_LABEL = "<mcsymbol .Lreturn{}>"  # numbered by the call's ORD

_MASK = MachineOperand("mask", " ".join(PRESERVED))
_DEAD = frozenset({"dead"})
_remembered = lru_cache(maxsize=4096)


@_remembered
def use(register: str) -> MachineOperand:
    return MachineOperand("register", register)


@_remembered
def define(register: str) -> MachineOperand:
    return MachineOperand("register", register, True)


@_remembered
def implicit_use(register: str) -> MachineOperand:
    return MachineOperand("register", register, False, True)


@_remembered
def implicit_definition(register: str, dead: bool = False) -> MachineOperand:
    return MachineOperand("register", register, True, True, _DEAD if dead else frozenset())


@_remembered
def copy(destination: str, source: str) -> MachineInstruction:
    return MachineInstruction("COPY", (define(destination), use(source)))


class Emitter:
    def __init__(self, target: ToyTarget, function: FunctionState) -> None:
        self.target = target
        self.function = function
        self.registers: dict[SDNode, str] = {}  # where each node's value is
        self.instructions: list[MachineInstruction] = []

    def run(self, units: list[SUnit]) -> list[MachineInstruction]:
        for unit in units:
            if unit.copy:
                self.instructions.append(copy(*unit.copy))
            for node in unit.nodes:
                if node.is_machine:
                    self.instructions.append(self.after_selection(self.instruction(node), node))
                elif node.opcode == "CopyToReg":
                    self.emit_copy(node.register, self.operand(node.operands[2]).text)
                elif node.opcode == "CopyFromReg" and not _is_virtual_copy(node):
                    self.emit_copy(self.register(node.value()), node.register)
        return self.instructions

    def emit_copy(self, destination: str, source: str) -> None:
        if destination != source:
            self.instructions.append(copy(destination, source))

    def register(self, value: SDValue) -> str:
        node = value.node
        if node not in self.registers:
            if _is_virtual_copy(node):
                self.registers[node] = node.register
            else:
                self.registers[node] = born_in(value, self.target) or self.function.new_register()
        return self.registers[node]

    def instruction(self, node: SDNode) -> MachineInstruction:
        traits = self.target.instructions[node.opcode].traits
        operands = [define(self.register(node.value()))] if traits.results else []
        reads = list(traits.implicit_uses)
        for operand in node.operands:
            if isinstance(operand, Leaf) and operand.opcode == "Register":
                reads.append(leaves.content(operand))
            elif isinstance(operand, Leaf) or operand.type not in (CHAIN, GLUE):
                operands.append(self.operand(operand))
        if traits.is_return:  # as up to LLVM 3.2, whatever returns reads the function's result
            reads += [name for name in self.function.live_outs if name not in reads]
        operands += map(implicit_use, reads)
        operands += self.implicit_definitions(node, traits.implicit_definitions)
        if traits.is_call:
            results = [other for other in glued_sequence(node) if other.opcode == "CopyFromReg"]
            operands += [implicit_definition(r.register) for r in results]
        return MachineInstruction(node.opcode, tuple(operands), node.memory)

    def implicit_definitions(self, node: SDNode, names: tuple[str, ...]) -> list[MachineOperand]:
        """Each is dead, unless it is a result of the node or the glued instruction reads it."""
        if not names:
            return []
        read = {born_in(node.value(), self.target), *RESERVED}
        if (user := node.glue_user) and user.is_machine:
            read.update(self.target.instructions[user.opcode].traits.implicit_uses)
        return [implicit_definition(name, dead=name not in read) for name in names]

    def operand(self, operand: Input) -> MachineOperand:
        if isinstance(operand, SDValue):
            return use(self.register(operand))
        return _leaf_operand(operand)

    def after_selection(self, instruction: MachineInstruction, node: SDNode) -> MachineInstruction:
        """`AdjustInstrPostInstrSelection`: an indirect call names the place that it returns to."""
        if instruction.opcode != "CALLr":
            return instruction
        return self.add_label(instruction, MachineOperand("other", RETURN_LABEL.format(node.order)))

    def add_label(self, call: MachineInstruction, label: MachineOperand) -> MachineInstruction:
        """An instruction's operands are fixed by its opcode, so one more takes another opcode."""
        callee, *rest = call.operands
        return call._replace(opcode="CALLr_LABEL", operands=(callee, label, *rest))


@_remembered
def _leaf_operand(operand: Leaf) -> MachineOperand:
    content = leaves.content(operand)
    match operand.opcode:
        case "TargetConstant":
            return MachineOperand("immediate", content)
        case "TargetGlobalAddress":
            return MachineOperand("symbol", content)
        case "TargetExternalSymbol":
            return MachineOperand("symbol", f"&{content}")
        case "TargetFrameIndex":
            index = int(content)
            name = f"%stack.{index}" if index >= 0 else f"%fixed-stack.{-1 - index}"
            return MachineOperand("other", name)
        case "BasicBlock":
            return MachineOperand("block", content)
    return _MASK


def _is_virtual_copy(node: SDNode) -> bool:
    """A read of a virtual register costs nothing: its users name the register itself."""
    return node.opcode == "CopyFromReg" and node.register.startswith("%")
