"""What a program runs in: shared memory, made-up callees, and a few inputs.

Pointer parameters point into one buffer, and the globals follow it. All of that lies at a fixed
address, so that a pointer into it has the same bits in the interpreter and in the compiled code.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from random import Random
from typing import NamedTuple

from dagfuzz.model.program import Aggregate, Expression, Global, Op, Program, Value
from dagfuzz.model.trial import Datum, Input, Region
from dagfuzz.model.types import PTR, Type
from dagfuzz.semantics.arithmetic import Platform, compute
from dagfuzz.semantics.constants import constant, parts_of
from dagfuzz.semantics.floats import FORMATS, canonical
from dagfuzz.semantics.inputs import Landmarks, ordinary, small
from dagfuzz.semantics.layout import align_up
from dagfuzz.semantics.memory import Memory
from dagfuzz.semantics.signatures import Callees, own_signature
from dagfuzz.semantics.values import (
    Allocation,
    CannotRun,
    Concrete,
    Pointer,
    Storage,
    flattened,
    is_compound,
    members,
    ones,
)

MAX_SHARED = 1 << 17
STRIDE = 256  # between the targets of two pointer parameters, and before the first
REACH = 1024  # the bytes that follow any pointer parameter
GAP = 64  # around each global

# The most inputs of landmarks that a round adds, and the operations that they may take in all. A
# rounding tie needs some hundred tries, which only a short function can afford.
_FIRST_ROUND = 4, 60
_LATER_ROUNDS = 128, 800
_NUMBERS_IN_MEMORY = 16

# Random bytes are seldom equal, zero or all ones, and comparisons would always go the same way.
_TO_FEW_VALUES = bytes((0, 0, 0, 0, 0, 1, 0xFF, 0x80)[byte % 8] for byte in range(256))


class InputKind(NamedTuple):
    name: str
    spacing: str  # of pointer parameters: "apart", "equal" or "close"
    filling: str  # "random", "small", "counts", "landmarks" or "pointers"
    initialised: bool = False  # whether variables are as their initializers say


KINDS = (
    InputKind("distinct pointers", "apart", "random"),
    InputKind("equal pointers, small values", "equal", "small"),
    InputKind("overlapping pointers", "close", "random"),
    InputKind("distinct pointers, small values", "apart", "small"),
)
LANDMARKS = InputKind("distinct pointers, telling values", "apart", "landmarks")
_EQUAL_LANDMARKS = InputKind("equal pointers, telling values", "equal", "landmarks")
_COUNTS = InputKind("distinct pointers, small counts", "apart", "counts")
_POINTERS = InputKind("memory full of pointers", "apart", "pointers")
_AS_WRITTEN = InputKind("globals as initialised", "apart", "small", initialised=True)


class InitialState(NamedTuple):
    """An input, as the interpreter and the engines need it."""

    input: Input
    arguments: tuple[Concrete, ...]
    kind: InputKind
    seed: int
    disturbed: int  # how many bytes at the start of shared memory a callee changes


@lru_cache(maxsize=8)
def _noise(seed: int) -> bytes:
    return Random(seed).randbytes(MAX_SHARED)


class Scenario:
    def __init__(self, program: Program, platform: Platform) -> None:
        self.program, self.platform, self.layout = program, platform, platform.layout
        self.signature = own_signature(program)
        self.callees = Callees(program)
        self.storage = Storage(bytearray())
        self.size = 0
        slots = self.signature.arguments
        copied = filter(None, (slot.attributes.byval for slot in slots))
        reach = max([REACH, *map(self.layout.size, copied)])
        pointers = sum(slot.type == PTR for slot in slots)
        self.buffer = self._place("the caller's memory", STRIDE * (pointers + 1) + reach, STRIDE)
        self.symbols = {name: Allocation(name, 1, 1, None) for name in self.callees.signatures}
        self.shared = [self.buffer]
        self._mutable_size = self.size
        self._place_globals()
        if self.size > MAX_SHARED:
            raise CannotRun(f"more than {MAX_SHARED >> 10} KB of globals and arguments")

    def _place(self, name: str, size: int, align: int) -> Allocation:
        start = align_up(self.size, align)
        self.size = start + size + GAP
        return Allocation(
            name, size, align, self.storage, start, self.layout.shared_address + start
        )

    def _is_kept(self, variable: Global) -> bool:
        """Whether it has the same contents on every input, and callees leave it alone."""
        holds_callee = variable.symbol in self.callees.held_by
        return "constant" in variable.words or holds_callee or bool(variable.references)

    def _place_globals(self) -> None:
        for variable in sorted(self.program.globals, key=self._is_kept):
            symbol, words, type_, _, align = variable
            if symbol in self.symbols or any(word.startswith("addrspace") for word in words):
                raise CannotRun(f"{symbol}, which is called or is in another address space")
            allocation = self._place(symbol, self.layout.size(type_), max(align, GAP))
            allocation.writable = "constant" not in words
            self.symbols[symbol] = allocation
            self.shared.append(allocation)
            if not self._is_kept(variable):
                self._mutable_size = self.size

    def constant(self, value: Value) -> Concrete:
        """One that may be made of the addresses of symbols."""
        text = value.text
        if text[0] == "@":
            known = self.symbols.get(text)
            return Pointer(known or self.symbols.setdefault(text, Allocation(text, 1, 1, None)))
        if isinstance(text, Expression):
            return compute(self.platform, text.op, list(map(self.constant, text.op.operands)))
        if isinstance(text, Aggregate) and ("@" in text or text.rfind("(") > len("splat ")):
            return tuple(map(self.constant, parts_of(value, self.platform.vscale)))
        return constant(value, self.platform.vscale)

    @cached_property
    def _initializers(self) -> list[tuple[Global, Storage]]:
        found = []
        for variable in self.program.globals:
            if variable.initializer and variable.symbol not in self.callees.held_by:
                contents = Storage(bytearray(self.symbols[variable.symbol].size))
                self._initialise(contents, 0, Value(variable.type, variable.initializer))
                found.append((variable, contents))
        return found

    def _initialise(self, contents: Storage, at: int, value: Value) -> None:
        """Member by member, since a table may have more of them than a value can."""
        type_, text = value
        if not type_.is_aggregate or text in ("undef", "poison"):
            Memory(self.layout, ()).write(type_, self.constant(value), contents, at)
        elif type_.is_structure and text != "zeroinitializer":
            for (offset, _), part in zip(self.layout.offsets(type_), parts_of(value), strict=True):
                self._initialise(contents, at + offset, part)
        elif text != "zeroinitializer":
            for index, part in enumerate(parts_of(value)):
                self._initialise(contents, at + index * self.layout.size(part.type), part)

    def initialised(self, kind: InputKind) -> Iterator[tuple[Allocation, Storage]]:
        """The globals that start as their initializers say, each with its contents."""
        for variable, contents in self._initializers:
            if kind.initialised or self._is_kept(variable):
                yield self.symbols[variable.symbol], contents

    def function_slots(self) -> Iterator[tuple[Allocation, str]]:
        """The parts of globals that hold the address of a function, each with its symbol."""
        for holder, callee in self.callees.held_by.items():
            if holder in self.symbols:
                yield self.symbols[holder], callee
        for variable, contents in self._initializers:
            whole = self.symbols[variable.symbol]
            for at, (_, size, value) in contents.cells.items():
                if isinstance(value, Pointer) and not value.offset:
                    start, address = whole.start + at, self.layout.shared_address + whole.start + at
                    slot = replace(whole, size=size, start=start, address=address)
                    yield slot, value.allocation.name
                elif any(isinstance(lane, Pointer) for lane in flattened(value)):
                    raise CannotRun(f"{whole.name}, which holds more than a function's address")

    @cached_property
    def _landmarks(self) -> Landmarks:
        integers, floats = [], []
        for value in dict.fromkeys(v for op in self.program.all_ops() for v in op.operands):
            lane = value.type.element
            if lane.bits and not value.is_local and not value.type.is_aggregate:
                numbers = [n for n in flattened(self.constant(value)) if isinstance(n, int)]
                integers += numbers if lane.is_integer else []
                floats += [(lane, bits) for bits in numbers if lane.is_float]
        return Landmarks(integers, floats)

    @cached_property
    def _loads(self) -> list[Op]:
        """The instructions and intrinsics that may take a number from memory."""
        return [
            op
            for op in self.program.all_ops()
            if op.result and (op.access or op.intrinsic) and op.opcode != "alloca"
            if any(operand.type.has_pointer for operand in op.operands[: -1 if op.call else None])
        ]

    def starts(self, rounds: int = 1) -> Iterator[InitialState]:
        """The inputs, which depend only on the program. More rounds add to those of fewer."""
        for round_ in range(rounds):
            for index, kind in enumerate(self._kinds(round_)):
                yield self.start(kind, 200 * round_ + index)

    @cached_property
    def _closest(self) -> int:
        """The least distance between two pointers that leaves every access aligned."""
        stated = [
            op.access.align or self.layout.align((op.result or op.operands[0]).type)
            for op in self.program.all_ops()
            if op.access and op.operands
        ]
        return min(max(stated, default=1), STRIDE)

    def _kinds(self, round_: int) -> Iterator[InputKind]:
        written = [v.initializer for v, _ in self._initializers if not self._is_kept(v)]
        # A function may have been written for its initializers, and have steps for one input only.
        is_first = bool(self.program.definitions or set(written) - {"zeroinitializer"})
        yield from [_AS_WRITTEN] * (is_first and bool(written))
        yield from KINDS
        yield from [_AS_WRITTEN] * (not is_first and bool(written))
        if any(op.type == PTR for op in self._loads):
            yield _POINTERS
        yield from [_COUNTS] * (2 * bool(round_))
        takes_numbers = any(slot.type != PTR for slot in self.signature.arguments)
        if takes_numbers or self._loads or self.callees.signatures:
            most, operations = _LATER_ROUNDS if round_ else _FIRST_ROUND
            count = min(most, 1 + operations // sum(1 for _ in self.program.all_ops()))
            for index in range(count):
                kind = _EQUAL_LANDMARKS if index % 4 == 3 else LANDMARKS
                yield kind._replace(initialised=bool(written) and index % 4 == 1)

    def start(self, kind: InputKind, seed: int) -> InitialState:
        spacing = self._closest if kind.spacing == "close" else STRIDE * (kind.spacing == "apart")
        rng = Random(seed)
        regions: list[Region] = []
        arguments: list[Concrete] = []
        last: dict[Type, Concrete] = {}
        offset = STRIDE
        for name, slot in zip(self._argument_names, self.signature.arguments, strict=True):
            if name in self.callees.held_by:
                value = Pointer(self.symbols[self.callees.held_by[name]])
            elif slot.type == PTR:
                value = Pointer(self.buffer, offset - offset % (slot.attributes.align or 1))
                regions.append(Region(name, self.layout.shared_address + value.offset, REACH))
                offset += spacing
            elif kind.filling == "landmarks" and slot.type in last and rng.random() < 0.1:
                value = last[slot.type]
            else:
                value = last[slot.type] = self.value(slot.type, kind, rng)
            arguments.append(value)
        regions += [Region(a.name, a.address or 0, a.size) for a in self.shared[1:]]
        memory = bytearray(self._memory(kind, seed, rng))
        for variable, contents in self.initialised(kind):
            memory[variable.start : variable.start + variable.size] = contents.data
        input_ = Input(
            kind.name,
            self.shown(arguments),
            self.layout.shared_address,
            bytes(memory),
            tuple(regions),
        )
        disturbed = 0 if kind.filling == "pointers" else self._mutable_size
        return InitialState(input_, tuple(arguments), kind, seed, disturbed)

    @cached_property
    def _argument_names(self) -> list[str]:
        names = [value.text for value, _ in self.program.parameters]
        return names + ["..."] * (len(self.signature.arguments) - len(names))

    def shown(self, arguments: Sequence[Concrete]) -> tuple[tuple[str, Datum], ...]:
        named = zip(self._argument_names, self.signature.arguments, arguments, strict=True)
        return tuple((name, self.layout.datum(slot.type, value)) for name, slot, value in named)

    def _memory(self, kind: InputKind, seed: int, rng: Random) -> bytes:
        noise = _noise(seed % 8)[seed : seed + self.size].ljust(self.size)
        if kind.filling == "pointers":
            type_, values = PTR, [Pointer(self.buffer, STRIDE + GAP * n) for n in range(4)]
        elif kind.filling == "landmarks" and (lanes := self._loaded_numbers):
            type_ = rng.choice(lanes)
            values = [self.value(type_, kind, rng) for _ in range(_NUMBERS_IN_MEMORY)]
        else:
            return noise.translate(_TO_FEW_VALUES) if kind.filling in ("small", "counts") else noise
        size = self.layout.size(type_)
        items = [self.layout.encode(type_, value).ljust(size, b"\0") for value in values]
        chosen = [items[byte % len(items)] for byte in noise[: self.size // size + 1]]
        return b"".join(chosen)[: self.size]

    @cached_property
    def _loaded_numbers(self) -> list[Type]:
        lanes = (op.type.element for op in self._loads)
        return [lane for lane in lanes if lane.is_integer or lane in FORMATS]

    def value(self, type_: Type, kind: InputKind, rng: Random) -> Concrete:
        """A value for a parameter, or for a callee to return."""
        if is_compound(type_):
            parts = members(type_, self.platform.vscale)
            if type_.is_vector and kind.filling == "landmarks" and rng.random() < 0.2:
                return (self.value(type_.element, kind, rng),) * len(parts)
            return tuple([self.value(part, kind, rng) for part in parts])
        if type_ == PTR:
            return Pointer(self.buffer, STRIDE + GAP * rng.getrandbits(2))
        if not type_.bits:
            raise CannotRun(f"a value of type {type_}")
        if type_.is_float and type_ not in FORMATS:
            return None
        if kind.filling == "counts" and type_.is_integer:
            return rng.randrange(1, 20) & ones(type_.bits)
        if kind.filling == "landmarks" or (kind.filling == "small" and rng.random() < 0.25):
            bits = self._landmarks.draw(rng, type_)
        else:
            bits = (small if kind.filling == "small" else ordinary)(rng, type_)
        return canonical(type_, bits) if type_.is_float else bits
