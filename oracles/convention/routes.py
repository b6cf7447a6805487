"""Where one side of a CallPair puts each byte that it sends, and takes each that it receives.

One pass over straight-line code gives every register the set of origins that its value may depend
on: bytes of a global, a register that held something on arrival, a stack slot. No instruction's
meaning is needed, since a result is taken to depend on every operand. So each set is too large,
never too small, and two sides whose sets share nothing surely disagree. What flows into an
instruction that cannot be followed has `escaped`, and is not judged.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from dagfuzz.model.dag import MemoryOperand
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.machine import MachineInstruction
from dagfuzz.model.signature import Prototype, Side, Variable, is_narrow, least_size
from dagfuzz.oracles.analysis.instruction_kinds import sequence_role
from dagfuzz.oracles.analysis.machine_locations import Location
from dagfuzz.oracles.analysis.transfers import (
    StackStore,
    Transfers,
    confirms,
    immediates,
    registers_read,
    registers_written,
    stack_store,
)

_ALL = range(1 << 32)
_PARAMETER = re.compile(r"%ir\.argument(\d+)")
_TABLES = ("got", "constant-pool", "call-entry")  # loads from these only finish an address


class ValuePiece(NamedTuple):
    """Some bytes of an argument or of the result."""

    value: int
    bytes: range = _ALL


class InRegister(NamedTuple):
    name: str
    place: Location  # where it is set, or read


class InSlot(NamedTuple):
    """Bytes of the callee's incoming stack arguments."""

    offset: int
    size: int
    place: Location


class Local(NamedTuple):
    """The address of an object in the function's own frame."""

    name: str


STACK_POINTER = Local("the stack pointer")
UNKNOWN = Local("memory that cannot be followed")
Origin = ValuePiece | InRegister | InSlot | Local
Origins = dict[Origin, None]  # a set that keeps its order


class Computation(NamedTuple):
    """A value that comes from one load or register by a row of instructions, copies aside."""

    width: int | None  # of the load, in bytes
    steps: tuple[tuple[str, tuple[int, ...]], ...] = ()  # each opcode, with its immediates


class Routes:
    def __init__(self, side: Side, signature: Prototype, facts: TargetFacts) -> None:
        self.loaded: dict[ValuePiece, Location] = {}
        self.put: dict[ValuePiece, list[InRegister | StackStore]] = defaultdict(list)
        self.escaped: set[int] = set()
        self.taken: dict[ValuePiece, tuple[Location, list[Origin]]] = {}
        # For a narrow integer: how it is sent, and how it is extended once received.
        self.computed: dict[Variable, tuple[Location, Computation]] = {}
        self.bytes_read: dict[int, int] = defaultdict(int)  # through a `byval` pointer
        self.written_through: dict[int, list[Origin]] = {}  # the address of a `byval` parameter
        self.contents: dict[str, Origins] = defaultdict(dict)  # of frame objects
        self.side, self._values, self.facts = side, signature.values, facts
        self._origins: dict[str, Origins] = {}
        self._computations: dict[str, Computation] = {}
        transfers = Transfers(side.selected.blocks, facts)
        self.stack_pointers = transfers.stack_pointers
        self._bases = set(transfers.stack_pointers)
        (block,) = side.selected.blocks
        calls = {each.place.position: each for each in transfers.all if each.is_call}
        named = (
            t
            for t in calls.values()
            if any(o.text == side.callee for o in t.place.instruction.operands)
        )
        ends = [each for each in transfers.all if each.is_call == bool(side.callee)]
        self.transfer = next(named, ends[0] if len(ends) == 1 else None)
        self._arrived = set(block.live_ins)
        self._set: dict[str, Location] = {}  # physical registers, since the last call
        self._stacked = self.contents[STACK_POINTER.name]  # all that was stored for a call
        self._stores: list[tuple[Origins, StackStore]] = []
        for position, instruction in enumerate(block.instructions):
            place = Location(block, position)
            if self.transfer and position == self.transfer.place.position:
                self._hand_over(place)
            elif position in calls:
                self._call_helper(place)
            elif not sequence_role(instruction.opcode, facts):
                self._step(place)

    def _hand_over(self, place: Location) -> None:
        for stored, store in self._stores:
            self._record_put(stored, store)
        for name, where in self._set.items():
            if where.opcode == "COPY" or self._is_read(name, place.instruction):
                self._record_put(self._origins[name], InRegister(name, where))
        self._forget_registers()
        # A target with no physical registers has the values themselves as operands.
        self._escape(each for each in self._inputs(place) if each != STACK_POINTER)
        virtual = (name for name in registers_written(place.instruction) if name.startswith("%"))
        self._origins.update({name: {UNKNOWN: None} for name in virtual})
        self._arrived = set(registers_written(place.instruction)) - self._bases

    def _call_helper(self, place: Location) -> None:
        """A libcall may return any of its arguments, or store it through any other."""
        inputs = self._inputs(place) | self._stacked
        for name in self._set:
            inputs |= self._origins[name]
        self._store_through(inputs, inputs)
        self._escape(
            each for each in inputs if type(each) is ValuePiece and self._is_byval(each.value)
        )
        self._forget_registers()
        self._arrived = set()
        for name in set(registers_written(place.instruction)) - self._bases:
            self._origins[name] = self._with_contents(inputs)

    def _forget_registers(self) -> None:
        self._set = {}
        for table in (self._origins, self._computations):
            for name in [name for name in table if name.startswith("$")]:
                del table[name]

    def _step(self, place: Location) -> None:
        instruction = place.instruction
        inputs = self._inputs(place)
        computation = self._computation(instruction)
        for memory in instruction.memory:
            if memory.loads:
                inputs = self._load(place, memory, inputs)
                computation = Computation(memory.size or 0) if _only_loads(instruction) else None
        written = registers_written(instruction)
        if stores := [memory for memory in instruction.memory if memory.stores]:
            self._store(place, stores[0], inputs, computation)
        elif not instruction.memory and _may_store(instruction, inputs, self.facts):
            self._escape(inputs)
            self._store_through(inputs, inputs)
        for name in written:
            if name in self._bases:
                continue
            self._origins[name] = inputs
            self._computations.pop(name, None)
            if computation:
                self._computations[name] = computation
            if name.startswith("$"):
                self._set[name] = place
                if computation and instruction.opcode == "COPY":
                    self._note_sent(inputs, place, computation)
            elif instruction.opcode == "COPY" and instruction.operands[1].text in self._bases:
                self._bases.add(name)

    def _inputs(self, place: Location) -> Origins:
        inputs: Origins = {}
        for kind, text, defines, implicit, _ in place.instruction.operands:
            if defines:
                continue
            if kind == "register":
                # MSP430 names its flags register to say that an address has no base.
                is_filler = not implicit and text in self.facts.status and place.instruction.memory
                inputs |= {} if is_filler else self._read(text, place)
            elif kind == "symbol":
                variable = self.side.variables.get(text.partition(" ")[0])
                if variable and self.side.callee and self._is_byval(variable.value):
                    inputs[ValuePiece(variable.value)] = None
                    self.loaded.setdefault(ValuePiece(variable.value), place)
            elif text.startswith(("%stack.", "%fixed-stack.")):
                inputs[Local(_object_name(text))] = None
        return inputs

    def _read(self, name: str, place: Location) -> Origins:
        if name in self._bases:
            return {STACK_POINTER: None}
        if name.startswith("%"):
            return self._origins.get(name, {})
        names = (name, *sorted(self.facts.aliases.get(name, ())))
        found = {origin: None for each in names for origin in self._origins.get(each, ())}
        is_copied = place.opcode == "COPY" and name not in self.facts.reserved
        if name not in self._origins and (name in self._arrived or (is_copied and not found)):
            found[InRegister(name, place)] = None
        return found

    def _computation(self, instruction: MachineInstruction) -> Computation | None:
        read = [o.text for o in instruction.operands if o.kind == "register" and not o.defines]
        if (
            instruction.opcode == "COPY"
            and read
            and read[0] in self._arrived - self._origins.keys()
        ):
            return Computation(None)
        if instruction.opcode != "COPY":
            read = [name for name in read if name.startswith("%")]
        carriers = {name for name in read if self._origins.get(name)}
        before = self._computations.get(carriers.pop()) if len(carriers) == 1 else None
        if before is None or instruction.opcode == "COPY" or instruction.memory:
            return before
        step = instruction.opcode, tuple(immediates(instruction))
        return before._replace(steps=(*before.steps, step))

    def _load(self, place: Location, memory: MemoryOperand, inputs: Origins) -> Origins:
        if memory.base.startswith(_TABLES):
            return inputs
        if variable := self.side.variables.get(memory.base):
            piece = self._piece(variable.value, memory)
            self.loaded.setdefault(piece, place)
            inputs = inputs | {piece: None}
        for origin in inputs:
            if type(origin) is ValuePiece and self._is_byval(origin.value):
                self.bytes_read[origin.value] += memory.size or len(_ALL)
        names = [origin.name for origin in inputs if type(origin) is Local]
        found = self._with_contents(inputs)
        for name in names:
            if name.startswith("%fixed") and name in self.side.selected.frame:
                del found[Local(name)]
                found[self._slot(place, memory, name)] = None
        return found or {UNKNOWN: None}

    def _slot(self, place: Location, memory: MemoryOperand, name: str) -> InSlot:
        size, offset, _ = self.side.selected.frame[name]
        numbers = immediates(place.instruction)
        if memory.base == name and memory.size and confirms(numbers, memory):
            return InSlot(offset + memory.offset, memory.size, place)
        reach = max((0, memory.offset, *numbers)) + (memory.size or 0)
        return InSlot(offset, max(size or 1, reach), place)

    def _store(
        self,
        place: Location,
        memory: MemoryOperand,
        inputs: Origins,
        computation: Computation | None,
    ) -> None:
        if variable := self.side.variables.get(memory.base):
            if not variable.extension:
                piece = self._piece(variable.value, memory)
                earlier = self.taken.get(piece, (place, []))[1]
                self.taken[piece] = place, [*earlier, *inputs]
            elif computation and computation.width in (None, memory.size):
                self._note_computation(variable, memory.size, place, computation)
        elif memory.volatile and (parameter := _PARAMETER.fullmatch(memory.base)):
            self.written_through[int(parameter[1])] = list(inputs)
        elif store := stack_store(place, self._bases):
            values = (name for name in registers_read(place.instruction) if name not in self._bases)
            stored = {origin: None for origin in inputs if origin != STACK_POINTER}
            if any(STACK_POINTER in self._origins.get(name, ()) for name in values):
                stored[STACK_POINTER] = None  # a pointer to other arguments
            self._stacked |= inputs
            self._stores.append((stored, store))
            if computation:
                self._note_sent(inputs, place, computation)
        else:
            self._store_through(inputs, inputs)
            # A register among the inputs may be a stack pointer that is not known to be one.
            addresses = [each for each in inputs if type(each) is not ValuePiece]
            is_local = memory.base.startswith("%stack") or (
                addresses
                and all(type(a) is Local and a.name.startswith("%stack") for a in addresses)
            )
            if not is_local:
                self._escape(inputs)

    def _store_through(self, addresses: Iterable[Origin], stored: Origins) -> None:
        for address in addresses:
            if type(address) is Local:
                self.contents[address.name] |= stored

    def _with_contents(self, origins: Iterable[Origin]) -> Origins:
        """With all that can be reached through them."""
        found = dict.fromkeys(origins)
        pending = list(found)
        while pending:
            origin = pending.pop()
            if type(origin) is Local:
                fixed = origin.name.startswith("%fixed")  # those may overlap
                for name, held in self.contents.items():
                    if name == origin.name or (fixed and name.startswith("%fixed")):
                        pending += (each for each in held if each not in found)
                        found |= held
        return found

    def _record_put(self, origins: Iterable[Origin], location: InRegister | StackStore) -> None:
        for origin in self._with_contents(origins):
            if type(origin) is ValuePiece:
                self.put[origin].append(location)

    def _note_sent(self, origins: Origins, place: Location, computation: Computation) -> None:
        for origin in origins:
            if type(origin) is ValuePiece:
                self._note_computation(
                    Variable(origin.value), computation.width, place, computation
                )

    def _note_computation(
        self, variable: Variable, size: int | None, place: Location, computation: Computation
    ) -> None:
        """Only an access that is wider than the value shows what its upper bits hold."""
        if (size or 0) > least_size(self._values[variable.value].type):
            self.computed[variable] = place, computation

    def _escape(self, origins: Iterable[Origin]) -> None:
        self.escaped.update(o.value for o in self._with_contents(origins) if type(o) is ValuePiece)

    def _piece(self, value: int, memory: MemoryOperand) -> ValuePiece:
        if not memory.size or is_narrow(self._values[value].type) or self._is_byval(value):
            return ValuePiece(value)
        return ValuePiece(value, range(memory.offset, memory.offset + memory.size))

    def _is_byval(self, value: int) -> bool:
        return self._values[value].attributes.byval is not None

    def _is_read(self, name: str, instruction: MachineInstruction) -> bool:
        return not {name, *self.facts.aliases.get(name, ())}.isdisjoint(registers_read(instruction))


def _only_loads(instruction: MachineInstruction) -> bool:
    """One that computes with what it loads has a tied operand, or sets flags."""
    return "tied-def" not in instruction.text and len(registers_written(instruction)) < 2


def _may_store(instruction: MachineInstruction, inputs: Origins, facts: TargetFacts) -> bool:
    """With no memory operand to say so: it has no result, or it has an address in the stack."""
    if (declared := facts.instructions.get(instruction.opcode)) and declared.may_store:
        return True
    has_result = any(each.defines and not each.implicit for each in instruction.operands)
    return not has_result or (instruction.opcode != "COPY" and STACK_POINTER in inputs)


def _object_name(operand: str) -> str:
    """Without the name of its alloca: `%stack.0.buffer`."""
    return ".".join(operand.split(".")[:2])
