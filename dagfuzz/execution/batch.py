"""Programs that are compiled, linked and run together, since a link costs more than a run."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

from dagfuzz.errors import InputError
from dagfuzz.execution import harness
from dagfuzz.execution.emulated_cpus import Machine
from dagfuzz.execution.routines import routines_for
from dagfuzz.execution.standalone import processor_of
from dagfuzz.formats.ir import print_module
from dagfuzz.formats.llc_options import UNVERIFIED
from dagfuzz.llvm import Compiler
from dagfuzz.model.engine import Detail
from dagfuzz.model.program import Program
from dagfuzz.model.settings import SDAG, Settings
from dagfuzz.model.trial import Datum, Run
from dagfuzz.model.types import PTR, VOID
from dagfuzz.semantics.layout import align_up
from dagfuzz.semantics.scenario import MAX_SHARED, InitialState, Scenario
from dagfuzz.semantics.signatures import PassedType, Signature
from dagfuzz.semantics.values import CannotRun, Concrete, Pointer

SECTION = ".dagfuzz"  # the mailbox, and then shared memory

_FUNCTION_LABEL = re.compile(r"^f(\d+)(?:\.\w+)?:", re.MULTILINE)


class Member(NamedTuple):
    """A program with the functions that are made up for it, under names that are its alone."""

    number: int
    scenario: Scenario
    program: Program
    harness: str
    caller: str
    callees: dict[str, str]  # the name in the image, by the program's symbol, in harness order
    variables: dict[str, int]  # offsets in shared memory, by the name in the image
    expected: Sequence[tuple[InitialState, Run]]

    def inputs(self, start: InitialState) -> Iterator[tuple[int, bytes | str]]:
        """What memory holds when a run starts, by address. A string stands for that function."""
        scenario = self.scenario
        yield start.input.address, start.input.memory
        for holder, callee in scenario.function_slots():
            yield (
                holder.address or 0,
                self._encoded(PassedType(PTR), Pointer(scenario.symbols[callee])),
            )
        at = harness.offsets(scenario.signature, scenario.layout)
        slots = zip(at[1:], scenario.signature.arguments, start.arguments, strict=False)
        for offset, slot, value in slots:
            yield self.scenario.layout.mailbox_address + offset, self._encoded(slot, value)

    def _encoded(self, slot: PassedType, value: Concrete) -> bytes | str:
        if isinstance(value, Pointer) and value.allocation.name in self.callees:
            return self.callees[value.allocation.name]
        return self.scenario.layout.encode(slot.type, value)

    def mailbox_size(self, signature: Signature) -> int:
        return harness.offsets(signature, self.scenario.layout)[-1]

    def answer_address(self, signature: Signature) -> int:
        return (
            self.scenario.layout.mailbox_address
            + harness.offsets(signature, self.scenario.layout)[0]
        )

    def arguments_in(self, mailbox: bytes, signature: Signature) -> list[Datum]:
        layout = self.scenario.layout
        spans = pairwise(harness.offsets(signature, layout)[1:])
        return [
            harness.received(slot, layout, mailbox[start:end])
            for (start, end), slot in zip(spans, signature.arguments, strict=True)
        ]

    def result_in(self, mailbox: bytes) -> Datum | None:
        signature, layout = self.scenario.signature, self.scenario.layout
        if signature.result.type == VOID:
            return None
        start, end = harness.offsets(signature, layout)[:2]
        return harness.received(signature.result, layout, mailbox[start:end])


def thread_locals(program: Program) -> set[str]:
    return {
        each.symbol[1:]
        for each in program.globals
        if any(word.startswith("thread_local") for word in each.words)
    }


def member(
    scenario: Scenario, machine: Machine, number: int, expected: Sequence[tuple[InitialState, Run]]
) -> Member:
    program, name = scenario.program, f"f{number}"
    if scenario.platform != machine.platform:
        machine = replace(machine, platform=scenario.platform)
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
    renamed = program.renamed(name, {symbol: f"@{new}" for symbol, new in names.items()})
    for own, new in zip(program.definitions, renamed.definitions, strict=True):
        if not own.linkage:  # a table may hold its address
            callees[f"@{own.name}"] = new.name
    return Member(
        number,
        scenario,
        renamed,
        "".join(parts),
        caller,
        callees,
        {new: scenario.symbols[symbol].start for symbol, new in variables.items()},
        expected,
    )


def plainly(settings: Settings) -> Settings:
    """For all that is made up. It has SelectionDAG, so other selectors must agree with that."""
    return replace(settings, opt=0, selector=SDAG)


class Batch:
    """Its properties raise CannotRun if any of the members does not compile."""

    def __init__(
        self, members: Sequence[Member], machine: Machine, compiler: Compiler, settings: Settings
    ) -> None:
        self.members, self.machine = members, machine
        self.compiler, self.settings = compiler, settings
        # Libcalls have to agree with what the functions' own attributes say.
        self._own = replace(settings, **processor_of(members[0].program))
        self.target = f"{self._own.processor} {settings.triple}"
        self.functions = [
            name for each in members for name in (each.caller, *each.callees.values())
        ]

    @cached_property
    def objects(self) -> list[bytes]:
        return self._compiled(Detail.OBJECT)

    def instruction_of(self, member: Member, pattern: str) -> str:
        """The first in its code, or in that of its caller and callees, that matches."""
        found = pattern and re.search(rf"^\t({pattern})(?!\S)", self._assembly[member.number], re.M)
        return found[1] if found else ""

    def mentions(self, member: Member, symbol: str) -> bool:
        return bool(re.search(rf"\b{re.escape(symbol)}\b", self._assembly[member.number]))

    @cached_property
    def routines(self) -> list[bytes]:
        """An object for the libcalls that only we have, if it needs any."""
        static = replace(self._own, relocation="static")  # so that no call goes through a PLT
        probe = partial(compile_once, self.compiler, settings=static)
        ir = routines_for(self.machine, self.objects, probe)
        return [compile_once(self.compiler, ir, self._own)] if ir else []

    def support(self, ir: str) -> bytes:
        """An object with `ir`, the mailbox, and the members' globals as places in shared memory.

        Thread-local ones are in a block that the thread pointer lays over shared memory.
        """
        mailbox = self.machine.platform.layout.mailbox_size
        size = mailbox + align_up(max(each.scenario.size for each in self.members), 4)
        lines = [
            f"@dagfuzz.memory = global [{size} x i8] zeroinitializer, "
            f'section "{SECTION}", align 64',
            f"define void @{harness.DONE}() nounwind {{ ret void }}",
        ]
        if any(thread_locals(each.program) for each in self.members):
            lines += [f"@dagfuzz.tls = thread_local global [{MAX_SHARED} x i8] undef, align 64"]
        for each in self.members:
            for name, at in each.variables.items():
                kind, base = "", f"@dagfuzz.memory, i32 {mailbox + at}"
                if name in thread_locals(each.program):
                    kind, base = "thread_local", f"@dagfuzz.tls, i32 {at}"
                lines.append(f"@{name} = {kind} alias i8, getelementptr(i8, ptr {base})")
        return _compile_made_up(self.compiler, "\n".join([*lines, ir]), self.settings)

    @cached_property
    def _assembly(self) -> dict[int, str]:
        by_member: dict[int, str] = defaultdict(str)
        for text in self._compiled(Detail.VERDICT):
            parts = _FUNCTION_LABEL.split(text.decode(errors="replace"))
            for number, body in zip(parts[1::2], parts[2::2], strict=True):
                by_member[int(number)] += body
        return by_member

    def _compiled(self, detail: Detail) -> list[bytes]:
        programs = print_module([each.program for each in self.members])
        made_up = harness.PRELUDE + "".join(each.harness for each in self.members)
        return [
            _compile(self.compiler, programs, self.settings, detail, "it"),
            _compile(
                self.compiler, made_up, plainly(self.settings), detail, "a made-up caller or callee"
            ),
        ]


def compile_once(compiler: Compiler, ir: str, settings: Settings) -> bytes:
    """For made-up code that many batches share."""
    return _compile_remembered(compiler, ir, plainly(settings))


def _compile_made_up(compiler: Compiler, ir: str, settings: Settings) -> bytes:
    return _compile(compiler, ir, plainly(settings), Detail.OBJECT, "the code that runs it")


_compile_remembered = lru_cache(maxsize=128)(_compile_made_up)


def _compile(compiler: Compiler, ir: str, settings: Settings, detail: Detail, what: str) -> bytes:
    if detail is not Detail.OBJECT:  # code that the verifier refuses is run all the same
        settings = replace(settings, arguments=(*settings.arguments, UNVERIFIED))
    try:
        output = compiler.compile(ir, replace(settings, whole_pipeline=True, stop_at=""), detail)
    except InputError as error:
        raise CannotRun(f"code, as {what} is rejected: {error.cause}") from None
    if output.diagnostics:
        raise CannotRun(f"code, as {what} does not compile: {output.diagnostics[0].summary}")
    return output.code
