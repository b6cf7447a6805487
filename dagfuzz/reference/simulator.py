"""Runs Toy's machine code as selection leaves it, with virtual registers and phis.

A register that was never written, or that a call or an implicit definition has overwritten, holds
nothing at all. To read it is an error, where real hardware would go on with a wrong value.
"""

from collections.abc import Sequence
from itertools import takewhile

from dagfuzz.model.machine import MachineBlock, MachineFunction, MachineInstruction
from dagfuzz.reference.dag.leaves import BITS
from dagfuzz.reference.dag.opcodes import COMPARE
from dagfuzz.reference.toy.instructions import Instruction
from dagfuzz.reference.toy.processor import WORDS, SimulationError, ToyProcessor, World
from dagfuzz.reference.toy.registers import (
    ARGUMENTS,
    FLAGS,
    PARTS,
    RESULT,
    STACK_POINTER,
    STACK_SLOT,
)
from dagfuzz.reference.toy.semantics import CARRY, holds, meaning_of
from dagfuzz.reference.toy.target import toy
from dagfuzz.semantics.arithmetic import integer

__all__ = ["SimulationError", "World", "simulate"]

MOST_BLOCKS = 100_000

_DIVISIONS = {"__divsi3": "sdiv", "__udivsi3": "udiv", "__modsi3": "srem", "__umodsi3": "urem"}


def simulate(
    function: MachineFunction, arguments: Sequence[int], world: World, fuel: int = MOST_BLOCKS
) -> int | None:
    """The function's unsigned result, if it has one. It may enter at most `fuel` blocks."""
    return _Simulator(function, arguments, world).run(fuel)


class _Simulator:
    def __init__(self, function: MachineFunction, arguments: Sequence[int], world: World) -> None:
        self.blocks = {block.name: block for block in function.blocks}
        self.instructions = toy().instructions
        self.cpu = ToyProcessor(function.stack_objects, arguments, world)
        self.result: int | None = None
        self.sequences: list[int] = []  # the bytes of stack arguments of each open call sequence

    def run(self, fuel: int) -> int | None:
        previous, block = "", next(iter(self.blocks.values()))
        for _ in range(fuel):
            following = self.run_block(block, previous)
            if following is None:
                return self.result
            previous, block = block.name, self.blocks[following]
        raise SimulationError(f"the function had not returned after {fuel} blocks")

    def run_block(self, block: MachineBlock, previous: str) -> str | None:
        """The block that comes next, or None after a return."""
        cpu = self.cpu
        phis = list(takewhile(lambda each: each.opcode == "PHI", block.instructions))
        # All phis read before any writes, since one may be another's input.
        for phi, value in [(phi, self.incoming(phi, previous)) for phi in phis]:
            cpu.write(phi.operands[0].text, value)
        for instruction in block.instructions[len(phis) :]:
            cpu.instruction = instruction
            operands = instruction.operands
            match instruction.opcode:
                case "JMP":
                    return operands[0].text
                case "JCC":
                    if holds(cpu.value(operands[1]), cpu.read(FLAGS)):
                        return operands[0].text
                case "RET":
                    self.result = cpu.read(operands[0].text) if operands else None
                    return None
                case "TRAP":
                    raise SimulationError("the function called through a null pointer")
                case _:
                    self.execute(instruction)
        raise SimulationError(f"{block.name} ends without a branch or a return")

    def incoming(self, phi: MachineInstruction, previous: str) -> int:
        self.cpu.instruction = phi
        for register, block in zip(phi.operands[1::2], phi.operands[2::2], strict=True):
            if block.text == previous:
                return self.cpu.value(register)
        raise self.cpu.error(f"has no value for {previous}")

    def execute(self, instruction: MachineInstruction) -> None:
        cpu, operands = self.cpu, instruction.operands
        match instruction.opcode:
            case "COPY":
                cpu.write(operands[0].text, cpu.read(operands[1].text))
            case "MOV8ri" | "MOV16ri" | "MOV32ri":
                bits = int(instruction.opcode[3:-2])
                cpu.write(operands[0].text, cpu.value(operands[1]) % (1 << bits))
            case "LEA32":
                cpu.write(operands[0].text, sum(map(cpu.value, operands[1:])) % WORDS)
            case "ADJCALLSTACKDOWN":
                self.sequences.append(cpu.value(operands[0]))
                cpu.move_stack(-self.sequences[-1])
            case "ADJCALLSTACKUP":
                cpu.move_stack(cpu.value(operands[0]))
                del self.sequences[-1:]
            case "CALLi" | "CALLr" | "CALLr_LABEL":
                self.call(instruction)
            case opcode:
                self.execute_pattern(instruction, self.instructions[opcode])

    def execute_pattern(self, instruction: MachineInstruction, description: Instruction) -> None:
        cpu, traits, pattern = self.cpu, description.traits, description.pattern
        assert pattern
        operands = instruction.operands[traits.results : traits.results + traits.operands]
        result = meaning_of(description)(cpu, [cpu.value(operand) for operand in operands])
        if traits.implicit_definitions:
            cpu.clobber(traits.implicit_definitions)
        if traits.results:
            cpu.write(instruction.operands[0].text, result % (1 << BITS[pattern.type]))
        if pattern.opcode == COMPARE:
            cpu.write(FLAGS, result)
        elif pattern.opcode in ("addc", "adde"):
            cpu.write(FLAGS, (result >= WORDS) << CARRY)

    def call(self, call: MachineInstruction) -> None:
        """The arguments are the registers that the call reads, and its sequence's stack slots."""
        cpu, callee = self.cpu, call.operands[0]
        if not self.sequences:
            raise cpu.error("is outside any call sequence")
        registers = [o.text for o in call.operands if o.text in PARTS and not o.defines]
        stack = cpu.read(STACK_POINTER)
        slots = range(stack, stack + self.sequences[-1], STACK_SLOT)
        arguments = [*map(cpu.read, registers), *map(cpu.read_slot, slots)]
        if callee.text.startswith("&"):
            result = self.library_call(callee.text[1:], arguments)
        else:
            result = cpu.world.call(cpu.value(callee), list(map(cpu.by_value, arguments)))
        cpu.clobber((FLAGS, *ARGUMENTS))
        for operand in call.operands:
            if operand.defines and PARTS[operand.text][0] == RESULT:
                cpu.write(operand.text, result % (1 << BITS[PARTS[operand.text][1]]))

    def library_call(self, name: str, arguments: list[int]) -> int:
        if name == "memcpy":
            destination, source, size = arguments
            self.cpu.store(destination, size, self.cpu.load(source, size))
            return destination
        left, right = arguments
        if right == 0:
            return 0  # the program's behaviour is undefined, so any answer is right
        return integer(_DIVISIONS[name], "", 32, left, right) or 0
