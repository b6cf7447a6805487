"""The calls and returns of a machine function, each with the values that are set up for it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from dagfuzz.model.dag import MemoryOperand
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.machine import MachineBlock, MachineInstruction, MachineOperand
from dagfuzz.oracles.analysis.instruction_kinds import START, Role, is_call, role_of, sequence_role
from dagfuzz.oracles.analysis.machine_locations import Location, last_of


class StackStore(NamedTuple):
    """A store at a constant distance from the stack pointer."""

    place: Location
    offset: int
    size: int
    # Its memory operand confirms the offset. Otherwise that may count in units larger than a byte.
    is_in_bytes: bool

    @property
    def end(self) -> int:
        return self.offset + self.size


@dataclass(slots=True)
class Transfer:
    """A call or a return. A tail call counts as a call."""

    place: Location
    is_call: bool
    start: Location | None = None  # of its call sequence
    end: Location | None = None
    copies: list[Location] = field(default_factory=list)  # into physical registers, since the last
    stores: list[StackStore] = field(default_factory=list)  # since the start
    results: list[Location] = field(default_factory=list)  # copies out of physical registers

    @property
    def hook(self) -> str:
        return "LowerCall" if self.is_call else "LowerReturn"

    @property
    def adjacent_copies(self) -> list[Location]:
        """Those that stand directly before it, in a row."""
        first = self.place.position - len(self.copies)
        return [copy for at, copy in enumerate(self.copies, first) if copy.position == at]

    @property
    def mask(self) -> MachineOperand | None:
        return next((each for each in self.place.instruction.operands if each.kind == "mask"), None)

    @property
    def frame_size(self) -> int | None:
        """The bytes that its sequence makes room for. AMDGPU states them only at the end."""
        if not (self.start and self.end and (amounts := immediates(self.start.instruction))):
            return None
        return max(sum(amounts[:2]), *immediates(self.end.instruction)[:2], 0)


class Transfers:
    """Reserved registers pass no value, so their copies are left out."""

    def __init__(self, blocks: Sequence[MachineBlock], facts: TargetFacts) -> None:
        self._facts = facts
        self.stack_pointers = _stack_pointers(blocks, facts)
        self._exempt = facts.reserved | self.stack_pointers
        self.all = [each for block in blocks for each in self._in_block(block)]

    def _in_block(self, block: MachineBlock) -> Iterator[Transfer]:
        facts, exempt = self._facts, self._exempt
        bases = set(self.stack_pointers)
        start: Location | None = None
        latest: Transfer | None = None  # a call whose results may still be copied
        copies: list[Location] = []
        stores: list[StackStore] = []
        for position, instruction in enumerate(block.instructions):
            opcode, operands, memory, _ = instruction
            if opcode == "COPY" and len(operands) > 1:
                target, source = operands[0].text, operands[1].text
                if target[0] == "$":
                    if target not in exempt:
                        copies.append(Location(block, position))
                        latest = None
                elif source in bases:
                    bases.add(target)
                elif latest and source[0] == "$" and source not in exempt:
                    latest.results.append(Location(block, position))
            elif role := sequence_role(opcode, facts):
                if role == START:
                    latest, stores = None, []
                elif latest and latest.start is start:
                    latest.end = Location(block, position)
                start = Location(block, position) if role == START else None
            elif is_call(instruction, facts) or (start and _may_be_call(instruction, facts)):
                latest = Transfer(Location(block, position), True, start, None, copies, stores)
                yield latest
                copies, stores = [], []
            elif start and memory and (store := stack_store(Location(block, position), bases)):
                stores.append(store)
        if block.instructions and _returns(block, facts):
            yield Transfer(last_of(block), False, copies=copies)


def _stack_pointers(blocks: Sequence[MachineBlock], facts: TargetFacts) -> set[str]:
    """Under all its names. It is the register that a call sequence both reads and writes."""
    found = {facts.stack_pointer} if facts.stack_pointer else set()
    code = (each for block in blocks for each in block.instructions)
    if start := next((each for each in code if sequence_role(each.opcode, facts)), None):
        found |= set(registers_read(start)) & set(registers_written(start))
    return found.union(*(facts.aliases.get(register, ()) for register in found))


def stack_store(place: Location, bases: set[str]) -> StackStore | None:
    """`bases` hold the stack pointer. None if this is no such store, or its offset is unclear."""
    instruction = place.instruction
    stored = [memory for memory in instruction.memory if memory.stores]
    explicit = [o.text for o in instruction.operands if not o.implicit and not o.defines]
    if len(stored) != 1 or not stored[0].size or stored[0].base.startswith(("%ir.", "@", "%st")):
        return None
    memory, size = stored[0], stored[0].size
    if bases.isdisjoint(explicit):  # the address was computed, so the memory operand has to do
        return StackStore(place, memory.offset, size, True) if _is_outgoing(memory) else None
    numbers = immediates(instruction)
    if memory.base == "stack" and confirms(numbers, memory):
        return StackStore(place, memory.offset, size, True)
    # What else is understood is a value, a base, and an offset that only zeros follow.
    kinds = "".join(o.kind[0] for o in instruction.operands if not o.implicit)
    registers = [name for name in explicit if name[0] in "%$" and name != "$noreg"]
    if not re.fullmatch("r*i+r*", kinds) or any(numbers[1:]) or len(registers) > 2:
        return None
    if size > 2 and numbers[0] % size == size - 1:  # half of an unaligned store names its last byte
        return None
    return StackStore(place, numbers[0], size, False)


def confirms(numbers: list[int], memory: MemoryOperand) -> bool:
    """Whether one of an instruction's immediates is the offset that its memory operand states."""
    return any(memory.offset in (number, number * (memory.size or 1)) for number in numbers)


def _is_outgoing(memory: MemoryOperand) -> bool:
    """Some back ends give every such store the offset 0, so that one proves nothing."""
    return memory.base == "stack" and memory.offset != 0


def overlapping(stores: list[StackStore]) -> tuple[StackStore, StackStore] | None:
    """Two stores to the same bytes."""
    ordered = sorted(stores, key=lambda store: store.offset)
    for first, second in pairwise(ordered):
        if first.is_in_bytes and second.is_in_bytes:
            if second.offset < first.end:
                return first, second
        elif first.offset == second.offset:
            # Whatever an offset counts, it is the same in one opcode, and zero is zero.
            is_alike = first.place.opcode == second.place.opcode
            if first.offset == 0 or (is_alike and first.is_in_bytes == second.is_in_bytes):
                return first, second
    return None


def _may_be_call(instruction: MachineInstruction, facts: TargetFacts) -> bool:
    """In a call sequence of an unknown back end, a bare symbol can only be a callee."""
    opcode, operands, memory, _ = instruction
    is_known = facts.knows_reserved or facts.instructions or opcode.startswith("INLINEASM")
    return not is_known and not memory and bool(operands) and operands[0].kind == "symbol"


def _returns(block: MachineBlock, facts: TargetFacts) -> bool:
    last = block.instructions[-1]
    role = role_of(last, facts)
    may_return = role is Role.UNKNOWN and not block.successors and not facts.returns
    return (role is Role.RETURN or may_return) and not is_call(last, facts)


def immediates(instruction: MachineInstruction) -> list[int]:
    operands = instruction.operands
    return [int(each.text) for each in operands if each.kind == "immediate" and len(each.text) < 22]


def registers_read(instruction: MachineInstruction) -> list[str]:
    return [
        o.text
        for o in instruction.operands
        if o.kind == "register" and not o.defines and o.text != "$noreg"
    ]


def registers_written(instruction: MachineInstruction) -> list[str]:
    return [
        o.text
        for o in instruction.operands
        if o.kind == "register" and o.defines and o.text != "$noreg"
    ]


def overlap(first: str, second: str, facts: TargetFacts) -> bool:
    return first == second or second in facts.aliases.get(first, ())
