"""One input of a block. Each part is drawn when a run first reads it, and is then kept."""

import random
from collections import defaultdict
from collections.abc import Callable
from copy import copy
from typing import NamedTuple

from dagfuzz.model.types import Type
from dagfuzz.semantics.dag.lanes import Lane, Value
from dagfuzz.semantics.dag.state.addresses import Addresses
from dagfuzz.semantics.dag.types import ValueType
from dagfuzz.semantics.floats import Floats, canonical
from dagfuzz.semantics.inputs import Landmarks
from dagfuzz.semantics.values import signed

ENTRY = ""  # the epoch before the first call

Draw = Callable[[random.Random, Type], int]


class Role(NamedTuple):
    """What the users of a register or a load say of its value."""

    is_pointer: bool = False
    is_index: bool = False  # of an address or a lane, or the amount of a shift
    zero_above: int = 0  # it is asserted to be extended from so many bits
    sign_above: int = 0
    align: int = 1
    narrower: Type | None = None  # the float that it is promised to be an extension of
    skew: tuple[int, int] = (1, 0)  # of a pointer: an alignment, and how far it lies past that
    element: Type | None = None  # the float that its bits become

    def fit(self, value: int, bits: int) -> int:
        if self.zero_above:
            value &= (
                1 << min(self.zero_above, self.sign_above - 1 if self.sign_above else bits)
            ) - 1
        elif self.sign_above:
            value = signed(value & (1 << self.sign_above) - 1, self.sign_above)
        return value & -self.align & (1 << bits) - 1


class Input:
    """Memory is new after each call, so its contents are kept by epoch: the last call's name."""

    def __init__(
        self,
        seed: int,
        landmarks: Landmarks,
        addresses: Addresses,
        equal_pointers: float,
        draw: Draw | None = None,
    ) -> None:
        """Each pointer has the chance `equal_pointers` to be one of those that are equal."""
        self.registers: dict[tuple[str, str], Value] = {}  # by the call that defines one, and name
        self.memory: defaultdict[str, dict[int, Lane]] = defaultdict(dict)
        self.constant: set[int] = set()  # the bytes that an invariant load reads
        self.equal_pointers = equal_pointers
        self.random = random.Random(seed)
        self._draw, self._addresses = draw or landmarks.draw, addresses
        self._drawn: defaultdict[Type, list[int]] = defaultdict(list)
        self._pointers = 0

    def variant(self, seed: int) -> "Input":
        """A copy to change."""
        other = copy(self)
        other.random = random.Random(seed)
        other.registers, other.constant = dict(self.registers), set(self.constant)
        other.memory = defaultdict(dict, {k: dict(v) for k, v in self.memory.items()})
        return other

    def draw(self, type_: ValueType, role: Role) -> Value:
        if type_.lanes:
            return tuple([self._lane(type_.element, role) for _ in range(type_.lanes)])
        return self._lane(type_.element, role)

    def _lane(self, type_: Type, role: Role) -> int:
        rng, drawn = self.random, self._drawn[type_]
        dice = rng.getrandbits(8)
        if role.is_pointer:
            self._pointers += 1
            number = 0 if dice < 256 * self.equal_pointers else self._pointers
            value = self._addresses.pointer(number) + role.skew[1]
        elif role.is_index and dice & 3:
            value = dice >> 2 & (1, 3, 7, 63)[rng.getrandbits(2)]
        elif role.narrower:
            bits = canonical(role.narrower, self._draw(rng, role.narrower))
            value = Floats().convert(role.narrower, type_, max(bits or 0, 0))  # no NaN
        elif drawn and dice < 32:  # equal operands
            value = drawn[-1 - (dice & 3) % len(drawn)]
        else:
            drawn.append(value := self._draw(rng, role.element or type_))
        return value if role is PLAIN else role.fit(value, type_.bits)


PLAIN = Role()
