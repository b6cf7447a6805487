"""Programs that are compiled, linked and emulated together, since a link costs more than a run."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import pairwise
from typing import NamedTuple

from dagfuzz.errors import InputError
from dagfuzz.execution import harness
from dagfuzz.execution.emulated_cpus import Machine, machine_for
from dagfuzz.execution.emulator import Emulator, StopEmulation
from dagfuzz.execution.harness import MAILBOX_ADDRESS
from dagfuzz.execution.linker import Linker
from dagfuzz.formats.ir import print_module
from dagfuzz.llvm import Compiler
from dagfuzz.model.engine import Detail
from dagfuzz.model.program import Program
from dagfuzz.model.settings import Settings
from dagfuzz.model.trial import Called, Datum, Image, Run, RunFault, Touch
from dagfuzz.model.types import I32, PTR, VOID
from dagfuzz.semantics.memory import DISTURBANCE, callee_writes
from dagfuzz.semantics.scenario import SHARED_ADDRESS, InitialState, Scenario
from dagfuzz.semantics.signatures import PassedType, Signature
from dagfuzz.semantics.values import CannotRun, Concrete, Pointer

_MOST_EVENTS = 20_000
_linker = cache(Linker)  # each remembers what its machine's runtime lacks


class Member(NamedTuple):
    """A program with the functions that are made up for it, under names that are its alone."""

    scenario: Scenario
    program: Program
    harness: str
    caller: str
    callees: dict[str, str]  # the name in the image, by the program's symbol, in harness order
    variables: dict[str, int]  # offsets in shared memory, by the name in the image


def member(scenario: Scenario, machine: Machine, number: int) -> Member:
    program, name = scenario.program, f"f{number}"
    signatures = scenario.callees.signatures
    callees = {symbol: f"{name}.callee{index}" for index, symbol in enumerate(signatures)}
    variables = {each.name: f"{name}.global{n}" for n, each in enumerate(scenario.shared[1:])}
    caller = f"{name}.caller"
    parts = [harness.caller(caller, name, scenario.signature, scenario.layout, program.attributes)]
    parts += [
        harness.callee(callees[symbol], index, signature, machine, program.attributes)
        for index, (symbol, signature) in enumerate(signatures.items())
    ]
    # A function whose address is only passed around needs no body.
    names = dict.fromkeys(program.symbols(), harness.DONE) | callees | variables
    return Member(
        scenario,
        program.renamed(name, {symbol: f"@{new}" for symbol, new in names.items()}),
        "".join(parts),
        caller,
        callees,
        {new: scenario.symbols[symbol].start for symbol, new in variables.items()},
    )


class Batch:
    def __init__(self, members: Sequence[Member], compiler: Compiler, settings: Settings) -> None:
        """Raises CannotRun if any of the members does not compile or link."""
        machine = self.machine = machine_for(settings)
        settings = replace(settings, arguments=(*settings.arguments, *machine.arguments))
        made_up = harness.PRELUDE + "".join(each.harness for each in members)
        objects = [
            _compile(compiler, print_module([each.program for each in members]), settings, "it"),
            _compile(compiler, made_up, replace(settings, opt=0), "a made-up caller or callee"),
        ]
        wanted = [harness.DONE, harness.EVENT]
        wanted += [name for each in members for name in (each.caller, *each.callees.values())]
        variables = {name: at for each in members for name, at in each.variables.items()}
        self.image = _linker(machine).link(objects, settings.triple, wanted, variables)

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


def _compile(compiler: Compiler, ir: str, settings: Settings, what: str) -> bytes:
    try:
        output = compiler.compile(ir, settings, Detail.OBJECT)
    except InputError as error:
        raise CannotRun(f"code, as {what} is rejected: {error.cause}") from None
    if output.diagnostics:
        raise CannotRun(f"code, as {what} does not compile: {output.diagnostics[0].summary}")
    return output.code


class _Host:
    """One run. The made-up callees act here as the interpreter's did."""

    def __init__(self, batch: Batch, member: Member, start: InitialState, expected: Run) -> None:
        self._emulator, self._addresses = batch.emulator, batch.image.addresses
        self._member, self._start, self._expected = member, start, expected
        self._scenario, self._layout = member.scenario, member.scenario.layout
        self._script = (event for event in expected.log if isinstance(event, Called))
        self._log: list[Touch | Called] = []

    def run(self) -> Run:
        emulator, signature = self._emulator, self._scenario.signature
        emulator.write(SHARED_ADDRESS, self._start.input.memory)
        for slot, callee in self._scenario.function_slots():
            self._put(slot.address or 0, PassedType(PTR), Pointer(self._scenario.symbols[callee]))
        at = harness.offsets(signature, self._layout)
        for offset, argument, value in zip(
            at[1:], signature.arguments, self._start.arguments, strict=False
        ):
            self._put(MAILBOX_ADDRESS + offset, argument, value)
        watched = [event for event in self._expected.log if isinstance(event, Touch)]
        with emulator.watching(watched, self._touched):
            fault = emulator.call(self._member.caller, self._callee)
        if len(self._log) >= _MOST_EVENTS and not fault:
            raise CannotRun(f"more than {_MOST_EVENTS:,} accesses near volatile or atomic ones")
        result = None
        if signature.result.type != VOID:
            data = emulator.read(MAILBOX_ADDRESS + at[0], at[1] - at[0])
            result = harness.received(signature.result, self._layout, data)
        return Run(result, self._shared(), tuple(self._log), fault, logs_plain_accesses=True)

    def _put(self, address: int, slot: PassedType, value: Concrete) -> None:
        if isinstance(value, Pointer) and value.allocation.name in self._member.callees:
            value = self._addresses[self._member.callees[value.allocation.name]]
        self._emulator.write(address, self._layout.encode(slot.type, value))

    def _shared(self) -> Image:
        return Image(self._emulator.read(SHARED_ADDRESS, self._scenario.size))

    def _touched(self, touch: Touch) -> None:
        if len(self._log) < _MOST_EVENTS:
            self._log.append(touch)

    def _callee(self) -> None:
        emulator = self._emulator
        number = self._layout.decode(I32, emulator.read(MAILBOX_ADDRESS, 4))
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
            SHARED_ADDRESS, call.memory.data[: self._start.disturbed].translate(DISTURBANCE)
        )
        for argument in call.arguments:
            if argument.pointee:
                emulator.write(argument.lanes[0] or 0, callee_writes(len(argument.pointee.data)))
        emulator.write(MAILBOX_ADDRESS + harness.offsets(signature, self._layout)[0], cue.answer)

    def _arguments(self, signature: Signature, cue: Called) -> tuple[Datum, ...]:
        at = harness.offsets(signature, self._layout)
        mailbox = self._emulator.read(MAILBOX_ADDRESS, at[-1])
        arguments = []
        for (offset, end), slot, like in zip(
            pairwise(at[1:]), signature.arguments, cue.arguments, strict=True
        ):
            datum = harness.received(slot, self._layout, mailbox[offset:end])
            if like.pointee:
                pointee = self._emulator.read(datum.lanes[0] or 0, len(like.pointee.data))
                datum = datum._replace(pointee=Image(pointee))
            arguments.append(datum)
        return tuple(arguments)
