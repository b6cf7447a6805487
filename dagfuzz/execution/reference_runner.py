"""Runs the reference target's machine code in a program's scenario."""

from collections.abc import Sequence
from itertools import islice

from dagfuzz.model.machine import MachineFunction
from dagfuzz.model.program import Program
from dagfuzz.model.trial import Called, Datum, Image, Run, RunFault, Touch, Trial
from dagfuzz.model.types import I32, PTR, VOID
from dagfuzz.reference import PROFILE
from dagfuzz.reference.simulator import SimulationError, simulate
from dagfuzz.semantics.arithmetic import Platform
from dagfuzz.semantics.interpreter import MAX_STEPS, expectations
from dagfuzz.semantics.layout import DataLayout, align_up
from dagfuzz.semantics.memory import DISTURBANCE, callee_writes
from dagfuzz.semantics.scenario import InitialState, Scenario
from dagfuzz.semantics.values import CannotRun, Concrete, Pointer

PLATFORM = Platform(
    DataLayout(pointer_bits=32),
    opaque_intrinsics=frozenset(f"@{i.name}" for i in PROFILE.intrinsics if i.memory != "none"),
)
_FUNCTIONS_ADDRESS = 0x1000
_STACK_ADDRESS = 0x400000
# This runs on every program, so it is sparing: pointers are apart once, and equal once.
INPUTS = 2
_STEPS = 300


def reference_trials(program: Program, machine: MachineFunction) -> list[Trial]:
    """A trial for each input on which the program is defined."""
    try:
        scenario = Scenario(program, PLATFORM)
        expected = expectations(scenario, islice(scenario.starts(), INPUTS), _STEPS)
    except CannotRun:
        return []
    return [Trial(s.input, run, _World(scenario, s, run).run(machine)) for s, run in expected]


class _Stray(Exception):
    pass


class _World:
    """All that is outside Toy's processor. Callees act as the interpreter's did."""

    def __init__(self, scenario: Scenario, start: InitialState, expected: Run) -> None:
        self._scenario, self._start = scenario, start
        self._script = (event for event in expected.log if isinstance(event, Called))
        self._shared, self._stack = bytearray(start.input.memory), bytearray()
        self._functions: list[str] = []
        self._log: list[Touch | Called] = []
        for slot, callee in scenario.function_slots():
            self.store(slot.address or 0, 4, self.address_of(callee), False)

    def run(self, machine: MachineFunction) -> Run:
        type_, result, fault = self._scenario.program.return_type, None, None
        try:
            copied = [slot.attributes.byval for slot in self._scenario.signature.arguments]
            sizes = [PLATFORM.layout.size(type_) if type_ else 0 for type_ in copied]
            arguments = list(map(self._argument, self._start.arguments, sizes))
            returned = simulate(machine, arguments, self, MAX_STEPS)
            result = None if type_ == VOID else Datum(type_, (returned,))
        except SimulationError as error:
            fault = RunFault("trap", str(error))
        except _Stray as stray:
            fault = RunFault("stray-access", str(stray))
        return Run(result, Image(bytes(self._shared)), tuple(self._log), fault)

    def _argument(self, value: Concrete, byval_size: int) -> int:
        if not isinstance(value, Pointer):
            return int(value)
        address = (
            value.allocation.address or self.address_of(value.allocation.name)
        ) + value.offset
        if not byval_size:
            return address
        copy = self.allocate("byval", byval_size)
        self.store(copy, byval_size, self.load(address, byval_size, False), False)
        return copy

    def address_of(self, symbol: str) -> int:
        allocation = self._scenario.symbols.get(symbol)
        if allocation and allocation.address:
            return allocation.address
        if symbol not in self._functions:
            self._functions.append(symbol)
        return _FUNCTIONS_ADDRESS + self._functions.index(symbol)

    def allocate(self, name: str, size: int) -> int:
        address = _STACK_ADDRESS + len(self._stack)
        self._stack += b"\xa5" * align_up(size + 1, 64)
        return address

    def _locate(self, address: int, size: int) -> tuple[bytearray, slice]:
        for memory, base in (
            (self._shared, self._scenario.layout.shared_address),
            (self._stack, _STACK_ADDRESS),
        ):
            if 0 <= address - base <= len(memory) - size:
                return memory, slice(address - base, address - base + size)
        raise _Stray(f"it accesses {address:#x}, which is no memory of its own")

    def load(self, address: int, size: int, volatile: bool) -> int:
        memory, where = self._locate(address, size)
        if volatile and memory is self._shared:
            self._log.append(Touch("load", address, size))
        return int.from_bytes(memory[where], "little")

    def store(self, address: int, size: int, value: int, volatile: bool) -> None:
        memory, where = self._locate(address, size)
        if volatile and memory is self._shared:
            self._log.append(Touch("store", address, size))
        memory[where] = (value % (1 << 8 * size)).to_bytes(size, "little")

    def call(self, callee: int, arguments: list[int | bytes]) -> int:
        if not 0 <= callee - _FUNCTIONS_ADDRESS < len(self._functions):
            raise _Stray(f"it calls {callee:#x}, which is no function")
        return self._callee(self._functions[callee - _FUNCTIONS_ADDRESS], arguments)

    def intrinsic(self, name: str, arguments: list[int]) -> int:
        return self._callee(f"@{name}", arguments)

    def _callee(self, name: str, arguments: Sequence[int | bytes]) -> int:
        cue = next(self._script, None)
        expected = cue.arguments if cue and cue.callee == name else ()
        if len(expected) != len(arguments):
            expected = (Datum(I32, (None,)),) * len(arguments)
        seen, windows = [], []
        for like, value in zip(expected, arguments, strict=True):
            if isinstance(value, bytes):
                seen.append(Datum(PTR, (None,), Image(value)))
            elif like.pointee:
                windows.append(self._locate(value, len(like.pointee.data)))
                memory, where = windows[-1]
                seen.append(Datum(PTR, (value,), Image(bytes(memory[where]))))
            else:
                seen.append(Datum(like.type, (value,)))
        self._log.append(Called(name, tuple(seen), Image(bytes(self._shared))))
        disturbed = slice(self._start.disturbed)
        self._shared[disturbed] = self._shared[disturbed].translate(DISTURBANCE)
        for memory, where in windows:
            memory[where] = callee_writes(where.stop - where.start)
        return int.from_bytes(cue.answer, "little") if cue else 0
