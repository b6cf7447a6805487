"""Writes the script that the driver obeys, and reads what it printed back into runs.

The interpreter has already said what each callee does, so nothing has to be asked while the code
runs. A script starts with a greeting and a call of an empty function. They show that the runner and
the driver work, so that what goes wrong later can be laid at the door of the code.
"""

import struct
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from dagfuzz.execution import harness
from dagfuzz.execution.batch import SECTION, Batch, Member
from dagfuzz.execution.runners.driver import POINTERS, RETURNED, SLOT, Step, pattern, registers
from dagfuzz.model.trial import Called, Image, Run, RunFault
from dagfuzz.model.types import I32, I64, PTR
from dagfuzz.semantics.memory import DISTURBANCE, callee_writes
from dagfuzz.semantics.scenario import InitialState

GREETING = b"dagfuzz:"
_EVERY_BYTE = bytes(range(256))
_SEAL = b"\n--\n"  # closes each part of the output, so that bytes which are lost or added show


class Turn(NamedTuple):
    member: Member
    start: InitialState
    expected: Run


class Misplaced(Exception):
    """The linker did not put memory where the interpreter took it to be."""


class Garbled(Exception):
    """The output is not what the driver prints."""


class CutShort(Exception):
    """The output ends inside a run, after these calls."""

    def __init__(self, log: Sequence[Called] = ()) -> None:
        self.log = tuple(log)


def _calls(run: Run) -> Iterator[Called]:
    return (event for event in run.log if isinstance(event, Called))


class Script:
    def __init__(self, batch: Batch, turns: Iterable[Turn], most_bytes: int) -> None:
        """It takes as many of the turns as fit."""
        layout = self._layout = batch.machine.platform.layout
        self._format = struct.Struct("<3I" if layout.byte_order == "little" else ">3I")
        self._functions = {name: n for n, name in enumerate([harness.DONE, *batch.functions])}
        self._registers_size = SLOT * (len(registers(batch.machine.saved)) + POINTERS)
        self.data = bytearray()
        self.output_size = 0
        self._with_data(Step.ECHO, 0, GREETING + _EVERY_BYTE)
        self._step(Step.CALL, 0, self._functions[harness.DONE])
        self._step(Step.GET_REGISTERS, 0, self._registers_size)
        self._seal()
        self.turns: list[Turn] = []
        for turn in turns:
            size = len(self.data)
            self._run(*turn)
            if len(self.data) + self._format.size > most_bytes:
                del self.data[size:]
                break
            self.turns.append(turn)
        self._step(Step.END)

    def _step(self, step: Step, a: int = 0, b: int = 0) -> None:
        self.data += self._format.pack(step, a, b)
        if step in (Step.ECHO, Step.GET, Step.GET_THROUGH, Step.GET_REGISTERS, Step.EXPECT):
            self.output_size += 4 if step is Step.EXPECT else b

    def _with_data(self, step: Step, a: int, data: bytes) -> None:
        if data:
            self._step(step, a, len(data))
            self.data += data + bytes(-len(data) % 4)

    def _seal(self) -> None:
        self._with_data(Step.ECHO, 0, _SEAL)
        self._step(Step.END)

    def _run(self, member: Member, start: InitialState, expected: Run) -> None:
        for address, data in member.inputs(start):
            if isinstance(data, str):
                self._step(Step.PUT_FUNCTION, address, self._functions[data])
            else:
                self._with_data(Step.PUT, address, data)
        self._step(Step.CALL, 0, self._functions[member.caller])
        for call in _calls(expected):
            self._callee(member, start, call)
        self._step(Step.EXPECT, 0, RETURNED)
        self._step(
            Step.GET, self._layout.mailbox_address, member.mailbox_size(member.scenario.signature)
        )
        self._step(Step.GET, self._layout.shared_address, member.scenario.size)
        self._step(Step.GET_REGISTERS, 0, self._registers_size)
        self._seal()

    def _callee(self, member: Member, start: InitialState, call: Called) -> None:
        scenario = member.scenario
        signature = scenario.callees.signatures[call.callee]
        at = harness.offsets(signature, scenario.layout)
        pointees = [
            (self._layout.mailbox_address + offset, len(argument.pointee.data))
            for offset, argument in zip(at[1:], call.arguments, strict=False)
            if argument.pointee and argument.pointee.data
        ]
        self._step(Step.EXPECT, 0, list(member.callees).index(call.callee))
        self._step(Step.GET, self._layout.mailbox_address, at[-1])
        self._step(Step.GET, self._layout.shared_address, scenario.size)
        for slot, size in pointees:
            self._step(Step.GET_THROUGH, slot, size)
        if changed := call.memory.data[: start.disturbed].translate(DISTURBANCE):
            rest_of_word = call.memory.data[len(changed) :][: -len(changed) % 4]
            self._with_data(Step.PUT, self._layout.shared_address, changed + rest_of_word)
        for slot, size in pointees:
            self._with_data(Step.PUT_THROUGH, slot, callee_writes(size))
        self._with_data(Step.PUT, member.answer_address(signature), call.answer)
        self._seal()


class Transcript:
    """Reads in the order in which `Script` wrote. Whatever precedes the greeting is passed over."""

    def __init__(self, batch: Batch, output: bytes) -> None:
        self._layout = batch.machine.platform.layout
        self._saved = registers(batch.machine.saved)
        self._output, self._at = output, output.find(GREETING)
        if self._at < 0 or self._take(len(GREETING) + 256) != GREETING + _EVERY_BYTE:
            raise Garbled
        self._control()

    def run(self, member: Member, expected: Run) -> Run:
        log: list[Called] = []
        symbols, scenario = list(member.callees), member.scenario

        def stopped(fault: RunFault | None) -> Run:
            return Run(None, Image(b""), tuple(log), fault, logs_accesses=False)

        try:
            for cue in [*_calls(expected), None]:
                number = self._layout.decode(I32, self._take(4))
                if number == RETURNED and cue:
                    return stopped(None)
                if number == RETURNED:
                    break
                if number >= len(symbols):
                    raise Garbled
                if not cue or cue.callee != symbols[number]:
                    log.append(Called(symbols[number], (), Image(b"")))
                    return stopped(RunFault("call", f"it calls {symbols[number]} out of turn"))
                log.append(self._call(member, cue))
            result = member.result_in(self._take(member.mailbox_size(scenario.signature)))
            memory = Image(self._take(scenario.size))
            fault = self._damage()
            self._check_seal()
        except CutShort:
            raise CutShort(log) from None
        return Run(result, memory, tuple(log), fault, logs_accesses=False)

    def _call(self, member: Member, cue: Called) -> Called:
        signature = member.scenario.callees.signatures[cue.callee]
        arguments = member.arguments_in(self._take(member.mailbox_size(signature)), signature)
        memory = Image(self._take(member.scenario.size))
        for index, like in enumerate(cue.arguments):
            if like.pointee:
                pointee = Image(self._take(len(like.pointee.data)))
                arguments[index] = arguments[index]._replace(pointee=pointee)
        self._check_seal()
        return Called(cue.callee, tuple(arguments), memory)

    def _control(self) -> None:
        """What the call of the empty function left."""
        layout, slots = self._layout, self._slots()
        self._checked = {  # the driver may have needed one of them for itself
            index: (name, slot)
            for index, ((type_, name), slot) in enumerate(
                zip(self._saved, slots[POINTERS:], strict=True)
            )
            if layout.decode(I64 if type_.is_float else type_, slot)
            == pattern(layout, type_, index)
        }
        self._check_seal()
        found, wanted = layout.decode(PTR, slots[2]), layout.mailbox_address
        if found != wanted:
            raise Misplaced(f"the section {SECTION} is at {found:#x}, not at {wanted:#x}")

    def _slots(self) -> list[bytes]:
        data = self._take(SLOT * (POINTERS + len(self._saved)))
        return [data[at : at + SLOT] for at in range(0, len(data), SLOT)]

    def _damage(self) -> RunFault | None:
        slots = self._slots()
        if slots[0] != slots[1]:
            moved = self._layout.decode(PTR, slots[1]) - self._layout.decode(PTR, slots[0])
            return RunFault("stack-pointer", f"it leaves the stack pointer {moved:+} bytes off")
        for index, (name, value) in self._checked.items():
            if slots[POINTERS + index] != value:
                detail = f"it changes the callee-saved register {name.upper()}"
                return RunFault("saved-register", detail)
        return None

    def _check_seal(self) -> None:
        if self._take(len(_SEAL)) != _SEAL:
            raise Garbled

    def _take(self, size: int) -> bytes:
        self._at += size
        if self._at > len(self._output):
            raise CutShort
        return self._output[self._at - size : self._at]
