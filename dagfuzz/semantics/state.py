"""The memory and the log of one run, and what a made-up callee does to them."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from random import Random

from dagfuzz.model.program import Access, Op, Program
from dagfuzz.model.trial import Called, Datum, Image, Touch
from dagfuzz.model.types import PTR, VOID, Type
from dagfuzz.semantics.layout import address_of
from dagfuzz.semantics.memory import Memory, callee_writes, disturb
from dagfuzz.semantics.scenario import InitialState, Scenario
from dagfuzz.semantics.signatures import (
    PassedType,
    call_signature,
    forwards_variadics,
    own_signature,
)
from dagfuzz.semantics.values import Concrete, Pointer, Undefined

Values = Sequence[Concrete]

# Weaker atomics may be dropped, or moved past accesses to other places.
_ORDERED = re.compile(r"acquire|release|acq_rel|seq_cst")


class RunState:
    """The memory and the log of one run."""

    def __init__(self, scenario: Scenario, start: InitialState) -> None:
        self.scenario, self.start = scenario, start
        self.platform, self.layout = scenario.platform, scenario.layout
        self.memory = Memory(self.layout, scenario.shared)
        self.log: list[Touch | Called] = []
        self.function = scenario.program  # the one that is running
        self.stack: list[Pointer] = []
        storage = scenario.storage
        storage.data, storage.unspecified, storage.cells = bytearray(start.input.memory), {}, {}
        for variable, contents in scenario.initialised(start.kind):
            storage.unspecified |= {
                variable.start + at: v for at, v in contents.unspecified.items()
            }
            storage.cells |= {variable.start + at: cell for at, cell in contents.cells.items()}
        for slot, callee in scenario.function_slots():
            self.memory.plant(slot, Pointer(scenario.symbols[callee]))
        pairs = zip(scenario.signature.arguments, start.arguments, strict=True)
        self.arguments = [self._passed(slot, value) for slot, value in pairs]
        self.variadics = self.arguments[len(scenario.program.parameters) :]

    @contextmanager
    def frame(self, function: Program, values: Values) -> Iterator[Values]:
        """For a call of one of the program's definitions. It gives the parameters' values."""
        outer = self.function, self.stack, self.memory.stack_size
        self.function, self.stack = function, []
        pairs = zip(own_signature(function).arguments, values, strict=True)
        yield [self._passed(slot, value) for slot, value in pairs]
        self.release(0)
        self.function, self.stack, self.memory.stack_size = outer

    def release(self, kept: int) -> None:
        """Ends the lives of all but the first few variables of the running function."""
        for allocation, _ in self.stack[kept:]:
            allocation.storage, allocation.alive = None, False
        del self.stack[kept:]

    def _passed(self, slot: PassedType, value: Concrete) -> Concrete:
        if not slot.attributes.byval:
            return value
        size = self.layout.size(slot.attributes.byval)
        copy = self.memory.allocate("a byval copy", size, slot.attributes.align or 1)
        self.memory.copy(copy, value, size)
        self.stack.append(copy)
        return copy

    def shared(self) -> Image:
        storage = self.scenario.storage
        return Image(bytes(storage.data), dict(storage.unspecified))

    def address(self, op: Op, base: Concrete, type_: Type, kind: str) -> tuple[Pointer, int]:
        """The pointer and the alignment of an access, which is logged if its order is promised."""
        access = op.access or Access()
        allocation, offset = self.memory.resolve(base)
        pointer = Pointer(allocation, offset + access.offset)
        if (access.volatile or _ORDERED.search(access.ordering)) and (at := address_of(pointer)):
            kind, size = "atomic" if access.ordering else kind, self.layout.stored_size(type_)
            self.log.append(Touch(kind, at, size, not access.volatile and _changes_nothing(op)))
        return pointer, access.align or self.layout.align(type_)

    def call(self, callee: str, op: Op, values: Values) -> Concrete:
        """A made-up callee looks at all that it can reach, changes it all, and returns."""
        assert op.call
        signature = call_signature(op, self.scenario.program)
        values = [*values, *(self.variadics if forwards_variadics(op.call) else ())]
        is_tail = op.call.tail in ("tail", "musttail")  # which promises to leave the stack alone
        pairs = zip(signature.arguments, values, strict=True)
        seen = [self._argument(slot, value, is_tail) for slot, value in pairs]
        type_, start = signature.result.type, self.start
        seed = 1000 * start.seed + 500 + sum(isinstance(event, Called) for event in self.log)
        result = None if type_ == VOID else self.scenario.value(type_, start.kind, Random(seed))
        answer = b"" if type_ == VOID else self.layout.encode(type_, result)
        self.log.append(Called(callee, tuple(seen), self.shared(), answer))
        disturb(self.scenario.storage, start.disturbed)
        for slot, value, datum in zip(signature.arguments, values, seen, strict=True):
            if datum.pointee and not slot.attributes.byval:
                self.memory.overwrite(value, callee_writes(len(datum.pointee.data)))
        return result

    def _argument(self, slot: PassedType, value: Concrete, is_tail: bool) -> Datum:
        if slot.attributes.byval:
            size = self.layout.size(slot.attributes.byval)
            return Datum(PTR, (None,), self.memory.image(value, size, slot.attributes.align or 1))
        pointee = None
        if isinstance(value, Pointer) and address_of(value) is None and not is_tail:
            allocation, offset = value
            if allocation.storage and allocation.alive and 0 <= offset < allocation.size:
                pointee = self.memory.image(value, allocation.size - offset)
        return self.layout.datum(slot.type, value, pointee)


def known(value: Concrete, what: str) -> int:
    if not isinstance(value, int):
        raise Undefined(f"{what} may be anything")
    return value


Meaning = Callable[[RunState, Op, Values], Concrete]


def _changes_nothing(op: Op) -> bool:
    neutral = {"and": "-1", **dict.fromkeys(("add", "sub", "or", "xor"), "0")}
    return op.opcode == "atomicrmw" and op.operands[1].text == neutral.get(op.modifier)
