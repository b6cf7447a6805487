"""The state of a Toy processor: its registers, and the stack that only the machine code sees."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from dagfuzz.formats.machine import print_instruction
from dagfuzz.model.machine import MachineInstruction, MachineOperand, StackObject
from dagfuzz.reference.dag.leaves import BITS, WORD
from dagfuzz.reference.toy.registers import ARGUMENTS, COUNTER, PARTS, STACK_POINTER, STACK_SLOT

WORDS = 1 << 32

# Outgoing arguments lie below this address, and incoming ones and `byval` copies above it.
_FRAME = 0xE5A0_0000
_PRIVATE = range(_FRAME - (1 << 20), _FRAME + (1 << 24))


class SimulationError(Exception):
    """The machine code did something that no program means."""


class World(Protocol):
    """All that the program itself can name: its memory, its callees and Toy's ports."""

    def address_of(self, symbol: str) -> int: ...
    def allocate(self, name: str, size: int) -> int: ...
    def load(self, address: int, size: int, volatile: bool) -> int: ...
    def store(self, address: int, size: int, value: int, volatile: bool) -> None: ...
    def call(self, callee: int, arguments: list[int | bytes]) -> int: ...
    def intrinsic(self, name: str, arguments: list[int]) -> int: ...


class ToyProcessor:
    def __init__(
        self, objects: Sequence[StackObject], arguments: Sequence[int], world: World
    ) -> None:
        self.world = world
        self.instruction = MachineInstruction("")  # the one being run
        self.registers = {STACK_POINTER: _FRAME, COUNTER: 0}
        self.written_bits: dict[str, int] = {}  # how much of each general register holds a value
        self.stack: dict[int, int] = {}  # the bytes that have been written
        self.addresses: dict[str, int] = {}
        self.copies: dict[int, int] = {}  # the address and size of each `byval` copy
        for register, argument in zip(ARGUMENTS, arguments, strict=False):
            self.write(register, argument % WORDS)
        free = _FRAME
        for index, argument in enumerate(arguments[len(ARGUMENTS) :]):
            self.addresses[f"%fixed-stack.{index}"] = free
            self.store(free, STACK_SLOT, argument)
            free += STACK_SLOT
        for index, (size, alloca) in enumerate(objects):
            self.addresses[f"%stack.{index}"] = world.allocate(alloca, size) if alloca else free
            if not alloca:
                self.copies[free] = size
                free += size + STACK_SLOT

    def error(self, problem: str) -> SimulationError:
        return SimulationError(f"`{print_instruction(self.instruction)}` {problem}")

    def value(self, operand: MachineOperand) -> int:
        if operand.kind == "register":
            return self.read(operand.text)
        if operand.kind == "immediate":
            return int(operand.text) % WORDS
        if operand.kind == "symbol":
            return self.world.address_of(operand.text)
        return self.addresses[operand.text]

    def read(self, register: str) -> int:
        if register in self.registers and register not in PARTS:
            return self.registers[register]
        whole, type = PARTS.get(register, (register, WORD))
        if whole not in self.registers or self.written_bits[whole] < BITS[type]:
            raise self.error(f"reads {register}, which was overwritten or never set")
        return self.registers[whole] % (1 << BITS[type])

    def write(self, register: str, value: int) -> None:
        if register in PARTS:
            register, type = PARTS[register]
            self.written_bits[register] = BITS[type]
        elif register == COUNTER:
            self.world.intrinsic("llvm.toy.count", [(value - self.registers[COUNTER]) % WORDS])
        self.registers[register] = value

    def clobber(self, registers: Iterable[str]) -> None:
        for register in registers:
            self.registers.pop(PARTS[register][0] if register in PARTS else register, None)

    def move_stack(self, by: int) -> None:
        """The bytes that the stack pointer passes over hold nothing afterwards."""
        top = self.registers[STACK_POINTER]
        self.registers[STACK_POINTER] = top + by
        for address in range(min(top, top + by), max(top, top + by)):
            self.stack.pop(address, None)

    def load(self, address: int, size: int) -> int:
        if address not in _PRIVATE:
            volatile = any(each.volatile and each.loads for each in self.instruction.memory)
            return self.world.load(address, size, volatile)
        return int.from_bytes(self._stack_bytes(address, size), "little")

    def store(self, address: int, size: int, value: int) -> None:
        value %= 1 << 8 * size
        if address not in _PRIVATE:
            volatile = any(each.volatile and each.stores for each in self.instruction.memory)
            self.world.store(address, size, value, volatile)
        else:
            self.stack.update(enumerate(value.to_bytes(size, "little"), address))

    def read_slot(self, address: int) -> int:
        """A stack argument, which may be narrower than its slot."""
        size = sum(address + at in self.stack for at in range(STACK_SLOT))
        return self.load(address, size or STACK_SLOT)

    def by_value(self, argument: int) -> int | bytes:
        """What a callee sees of an argument: the bytes, if it points at a `byval` copy."""
        if argument in self.copies:
            return self._stack_bytes(argument, self.copies[argument])
        return argument

    def _stack_bytes(self, address: int, size: int) -> bytes:
        try:
            return bytes(map(self.stack.__getitem__, range(address, address + size)))
        except KeyError:
            raise self.error("reads a stack slot that nothing has written") from None
