"""What a program runs in: shared memory, made-up callees, and a few inputs.

Pointer parameters point into one buffer, and the globals follow it. All of that lies at a fixed
address, so that a pointer into it has the same bits in the interpreter and in the compiled code.
"""

import random
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from dagfuzz.model.program import Program
from dagfuzz.model.trial import NAN, Input, Region
from dagfuzz.model.types import PTR, Type
from dagfuzz.semantics.arithmetic import Platform
from dagfuzz.semantics.constants import constant
from dagfuzz.semantics.floats import FORMATS
from dagfuzz.semantics.layout import align_up
from dagfuzz.semantics.signatures import Callees, own_signature
from dagfuzz.semantics.values import (
    Allocation,
    CannotRun,
    Concrete,
    Pointer,
    Storage,
    is_compound,
    members,
    ones,
)

SHARED_ADDRESS = 0x800000
MAX_SHARED = 1 << 17
STRIDE = 256  # between the targets of two pointer parameters, and before the first
REACH = 1024  # the bytes that follow any pointer parameter
GAP = 64  # around each global

# Random bytes are seldom equal, zero or all ones, and comparisons would always go the same way.
_TO_FEW_VALUES = bytes((0, 0, 0, 0, 0, 1, 0xFF, 0x80)[byte % 8] for byte in range(256))


class InputKind(NamedTuple):
    name: str
    spacing: str  # of pointer parameters: "apart", "equal" or "close"
    filling: str  # of memory: "random", "few" or "pointers"


KINDS = (
    InputKind("distinct pointers", "apart", "random"),
    InputKind("equal pointers, small values", "equal", "few"),
    InputKind("overlapping pointers", "close", "random"),
    InputKind("distinct pointers, small values", "apart", "few"),
    InputKind("memory full of pointers", "apart", "pointers"),
)


class InitialState(NamedTuple):
    """An input, as the interpreter and the engines need it."""

    input: Input
    arguments: tuple[Concrete, ...]
    kind: InputKind
    seed: int
    disturbed: int  # how many bytes at the start of shared memory a callee changes


@lru_cache(maxsize=64)
def _noise(seed: int) -> bytes:
    return random.Random(seed).randbytes(MAX_SHARED)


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
        return Allocation(name, size, align, self.storage, start, SHARED_ADDRESS + start)

    def _place_globals(self) -> None:
        """Those that callees leave alone come last."""
        variables = {variable.symbol: variable for variable in self.program.globals}
        kept = {
            s for s, v in variables.items() if "constant" in v.words or s in self.callees.held_by
        }
        for symbol in sorted(variables, key=kept.__contains__):
            _, words, type_, _, align = variables[symbol]
            if symbol in self.symbols or any(word.startswith("addrspace") for word in words):
                raise CannotRun(f"{symbol}, which is called or is in another address space")
            allocation = self._place(symbol, self.layout.size(type_), max(align, GAP))
            allocation.writable = "constant" not in words
            self.symbols[symbol] = allocation
            self.shared.append(allocation)
            if symbol not in kept:
                self._mutable_size = self.size

    def function_slots(self) -> Iterator[tuple[Allocation, str]]:
        """The globals that hold the address of a callee, each with its symbol."""
        for holder, callee in self.callees.held_by.items():
            if holder in self.symbols:
                yield self.symbols[holder], callee

    def starts(self, rounds: int = 1) -> Iterator[InitialState]:
        """The inputs, which depend only on the program. More rounds add to those of fewer."""
        ops = list(self.program.ops())
        follows_pointers = any(op.opcode == "load" and op.type == PTR for op in ops)
        closest = max([1, *(op.access.align for op in ops if op.access)])
        compared = [
            constant(value)
            for op in ops
            if op.opcode in ("icmp", "switch")
            for value in op.operands
            if value.type.is_integer and not value.is_local
        ]
        landmarks = [number for number in compared if number is not None]
        for round_ in range(rounds):
            for index, kind in enumerate(KINDS[: len(KINDS) - (not follows_pointers)]):
                spacing = {"apart": STRIDE, "equal": 0, "close": min(closest, STRIDE)}[kind.spacing]
                yield self._start(kind, round_ * len(KINDS) + index, spacing, landmarks)

    def _start(
        self, kind: InputKind, seed: int, spacing: int, landmarks: list[int]
    ) -> InitialState:
        names = [value.text for value, _ in self.program.parameters]
        regions, arguments, shown = [], [], []
        offset = STRIDE
        for index, slot in enumerate(self.signature.arguments):
            name = names[index] if index < len(names) else "..."
            if name in self.callees.held_by:
                value = Pointer(self.symbols[self.callees.held_by[name]])
            elif slot.type == PTR:
                value = Pointer(self.buffer, offset - offset % (slot.attributes.align or 1))
                regions.append(Region(name, SHARED_ADDRESS + value.offset, REACH))
                offset += spacing
            else:
                value = self.value(slot.type, kind, 1000 * seed + index, landmarks)
            arguments.append(value)
            shown.append((name, self.layout.datum(slot.type, value)))
        regions += [Region(a.name, a.address or 0, a.size) for a in self.shared[1:]]
        input_ = Input(
            kind.name, tuple(shown), SHARED_ADDRESS, self._memory(kind, seed), tuple(regions)
        )
        disturbed = 0 if kind.filling == "pointers" else self._mutable_size
        return InitialState(input_, tuple(arguments), kind, seed, disturbed)

    def _memory(self, kind: InputKind, seed: int) -> bytes:
        noise = _noise(seed)[: self.size]
        if kind.filling != "pointers":
            return noise.translate(_TO_FEW_VALUES) if kind.filling == "few" else noise
        targets = [
            self.layout.encode(PTR, Pointer(self.buffer, STRIDE + GAP * n)) for n in range(4)
        ]
        count = self.size // len(targets[0]) + 1
        return b"".join([targets[byte % len(targets)] for byte in noise[:count]])[: self.size]

    def value(
        self, type_: Type, kind: InputKind, seed: int, landmarks: Sequence[int] = ()
    ) -> Concrete:
        """A value for a parameter, or for a callee to return."""
        if type_ == PTR:
            return Pointer(self.buffer, STRIDE + GAP * (_dice(seed)[0] % 4))
        if type_.has_pointer and is_compound(type_):
            parts = enumerate(members(type_, self.platform.vscale))
            return tuple(self.value(part, kind, 31 * seed + n) for n, part in parts)
        if type_.is_integer and landmarks and kind.filling != "random" and _dice(seed)[1] % 2:
            return landmarks[_dice(seed)[2] % len(landmarks)] & ones(type_.bits)
        return _number(type_, kind.filling == "random", seed, self.platform.vscale)


def _dice(seed: int, count: int = 3) -> bytes:
    at = seed * 7919 % (MAX_SHARED // 2)
    return _noise(0)[at : at + count]


@lru_cache(maxsize=2048)
def _number(type_: Type, is_random: bool, seed: int, vscale: int) -> Concrete:
    if is_compound(type_):
        return tuple(
            _number(part, is_random, 31 * seed + n, vscale)
            for n, part in enumerate(members(type_, vscale))
        )
    if not type_.bits:
        raise CannotRun(f"a value of type {type_}")
    dice, noise = _dice(seed)[0], int.from_bytes(_dice(seed + 1, type_.bits // 8 + 1))
    if type_.is_float:
        return _float(type_, is_random, dice, noise) if type_ in FORMATS else None
    top = 1 << type_.bits - 1
    return (noise if is_random else (0, 1, 2, 3, -1, -2, top, top - 1)[dice % 8]) & ones(type_.bits)


def _float(type_: Type, is_random: bool, dice: int, noise: int) -> int:
    """Mostly of a size near one, where sums round and conversions are in range."""
    format_, is_negative = FORMATS[type_], dice >= 128
    if is_random:
        fraction = noise & ones(format_.fraction_bits)
        return format_.join(is_negative, format_.bias + dice % 10 - 2, fraction)
    # Zero, a half, one, two and infinity.
    one = format_.bias
    exponents = 0, 0, one - 1, one, one + 1, ones(format_.exponent_bits)
    return format_.join(is_negative, exponents[dice % 6], 0) if dice % 7 else NAN
