"""The runner that needs nothing installed: Unicorn, in a forked process."""

import re
from dataclasses import dataclass
from functools import cached_property, partial

from dagfuzz.execution import harness
from dagfuzz.execution.batch import Batch, Member, thread_locals
from dagfuzz.execution.emulated_cpus import Machine, Unicorn
from dagfuzz.execution.linker import Linked, described, linker_for
from dagfuzz.execution.runners import Runs
from dagfuzz.execution.runners.emulator import Emulator, StopEmulation
from dagfuzz.execution.runners.isolation import Isolation
from dagfuzz.model.trial import Called, Datum, Image, Run, RunFault, Touch
from dagfuzz.model.types import I32, PTR
from dagfuzz.oracles.values.execution import difference
from dagfuzz.semantics.memory import DISTURBANCE, callee_writes
from dagfuzz.semantics.scenario import InitialState
from dagfuzz.semantics.signatures import Signature
from dagfuzz.semantics.values import CannotRun

_MOST_EVENTS = 20_000
_HOOKED = f"define void @{harness.EVENT}() nounwind {{ ret void }}"


@dataclass(frozen=True)
class EmbeddedRunner:
    cpu: Unicorn
    isolation: Isolation
    vscale: int
    is_wary: bool  # the code may hold instructions that it takes for others

    name = "the embedded emulator"
    is_sandboxed = True

    @property
    def misrun(self) -> str:
        return self.cpu.misrun

    @property
    def arguments(self) -> tuple[str, ...]:
        return tuple(self.cpu.arguments)

    def run(self, batch: Batch) -> list[Runs | CannotRun]:
        refusals = [self._refusal(batch, each) for each in batch.members]
        members = [each for each, why in zip(batch.members, refusals, strict=True) if not why]
        results = iter(self._run(batch, members) if members else ())
        return [CannotRun(why) if why else self._trusted(next(results)) for why in refusals]

    def _trusted(self, runs: Runs | CannotRun) -> Runs | CannotRun:
        """An instruction of a unit that it has not turned on raises an exception like any other."""
        fault = isinstance(runs, Runs) and runs.actual[-1].fault
        if self.is_wary and fault and fault.kind == "trap":
            return CannotRun(f"an instruction that {self.name} lacks")
        return runs

    def _refusal(self, batch: Batch, member: Member) -> str:
        if self.cpu.misread and re.search(
            self.cpu.misread, described(batch.target, batch.objects[0])
        ):
            return f"an encoding that {self.name} lacks"
        if self.is_wary and (found := batch.instruction_of(member, self.misrun)):
            return f"`{found}`, which {self.name} gets wrong"
        if thread_locals(member.program) and not self.cpu.thread_pointer:
            return f"a thread-local variable, as {self.name} has no thread pointer"
        return ""

    def _run(self, batch: Batch, members: list[Member]) -> list[Runs | CannotRun]:
        image = linker_for(batch.machine).flat_image(
            [*batch.objects, *batch.routines, batch.support(_HOOKED)],
            batch.target,
            [harness.DONE, harness.EVENT, *batch.functions],
        )
        return self.isolation.each(partial(_run_member, _Loaded(batch.machine, image)), members)


class _Loaded:
    def __init__(self, machine: Machine, image: Linked) -> None:
        self.machine, self.image = machine, image

    @cached_property
    def emulator(self) -> Emulator:
        return Emulator(self.machine, self.image)

    def run(self, member: Member, start: InitialState, expected: Run) -> Run:
        """A run that is cut short may leave the emulator in disorder, so it is replaced."""
        is_whole = False
        try:
            run = _Host(self, member, start, expected).run()
            is_whole = run.fault is None
            return run
        finally:
            if not is_whole:
                vars(self).pop("emulator", None)


def _run_member(loaded: _Loaded, member: Member) -> Runs:
    runs = []
    for start, expected in member.expected:
        runs.append(loaded.run(member, start, expected))
        if difference(start.input, expected, runs[-1]):
            return Runs(runs, last_differs=True)
    return Runs(runs, last_differs=False)


class _Host:
    """One run. The made-up callees act here as the interpreter's did."""

    def __init__(self, loaded: _Loaded, member: Member, start: InitialState, expected: Run) -> None:
        self._emulator, self._addresses = loaded.emulator, loaded.image.addresses
        self._member, self._start, self._expected = member, start, expected
        self._scenario, self._layout = member.scenario, member.scenario.layout
        self._script = (event for event in expected.log if isinstance(event, Called))
        self._log: list[Touch | Called] = []

    def run(self) -> Run:
        emulator, member = self._emulator, self._member
        for address, data in member.inputs(self._start):
            if isinstance(data, str):
                data = self._layout.encode(PTR, self._addresses[data])
            emulator.write(address, data)
        watched = [event for event in self._expected.log if isinstance(event, Touch)]
        with emulator.watching(watched, self._touched):
            fault = emulator.call(member.caller, self._callee)
        if len(self._log) >= _MOST_EVENTS and not fault:
            raise CannotRun(f"more than {_MOST_EVENTS:,} accesses near volatile or atomic ones")
        result = member.result_in(self._mailbox(self._scenario.signature))
        return Run(result, self._shared(), tuple(self._log), fault, logs_plain_accesses=True)

    def _mailbox(self, signature: Signature) -> bytes:
        return self._emulator.read(
            self._layout.mailbox_address, self._member.mailbox_size(signature)
        )

    def _shared(self) -> Image:
        return Image(self._emulator.read(self._layout.shared_address, self._scenario.size))

    def _touched(self, touch: Touch) -> None:
        if len(self._log) < _MOST_EVENTS:
            self._log.append(touch)

    def _callee(self) -> None:
        emulator = self._emulator
        number = self._layout.decode(I32, emulator.read(self._layout.mailbox_address, 4))
        signatures = list(self._scenario.callees.signatures.items())
        if number >= len(signatures):
            raise StopEmulation(
                RunFault("bad-jump", "it jumps into a function that it never calls")
            )
        symbol, signature = signatures[number]
        cue = next(self._script, None)
        if cue is None or cue.callee != symbol:
            self._log.append(Called(symbol, (), self._shared()))
            raise StopEmulation(RunFault("call", f"it calls {symbol} out of turn"))
        call = Called(symbol, self._arguments(signature, cue), self._shared())
        self._log.append(call)
        emulator.write(
            self._layout.shared_address,
            call.memory.data[: self._start.disturbed].translate(DISTURBANCE),
        )
        for argument in call.arguments:
            if argument.pointee:
                emulator.write(argument.lanes[0] or 0, callee_writes(len(argument.pointee.data)))
        emulator.write(self._member.answer_address(signature), cue.answer)

    def _arguments(self, signature: Signature, cue: Called) -> tuple[Datum, ...]:
        arguments = self._member.arguments_in(self._mailbox(signature), signature)
        for index, (datum, like) in enumerate(zip(arguments, cue.arguments, strict=True)):
            if like.pointee:
                pointee = self._emulator.read(datum.lanes[0] or 0, len(like.pointee.data))
                arguments[index] = datum._replace(pointee=Image(pointee))
        return tuple(arguments)
