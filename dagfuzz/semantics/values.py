"""The values that the interpreter computes with, and the ways in which it can stop.

An integer or a float is its unsigned bits, and a vector or an aggregate is a tuple. None is a
scalar that may be anything: poison, undef, or whatever the language leaves open. It spreads as
poison does, and is never compared. A scalable vector has `vscale` times its type's lanes.
"""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dagfuzz.model.types import Type

MAX_LANES = 1 << 12

Concrete = Any  # int | Pointer | None | tuple[Concrete, ...], as its Type says


class Undefined(Exception):
    """On this input the program has undefined behaviour, or does not end."""


class CannotRun(Exception):
    """The program, or its code, needs something that is not modelled. It says what."""


class Unspecified(Exception):
    """The operation is defined, but may give any of several results."""


@dataclass(slots=True)
class Storage:
    data: bytearray
    unspecified: dict[int, int] = field(default_factory=dict)  # bit masks, by offset
    # What bytes cannot hold, by offset: the type, size and value that were stored there.
    cells: dict[int, tuple[str, int, Concrete]] = field(default_factory=dict)


@dataclass(eq=False, slots=True)
class Allocation:
    """A variable, a buffer or a function: all that pointers derived from one address may reach."""

    name: str
    size: int
    align: int
    storage: Storage | None  # a function has none, nor has a variable whose life is over
    start: int = 0  # within the storage
    address: int | None = None  # the compiler chooses those of functions and of the stack
    writable: bool = True
    alive: bool = True  # outside its lifetime, a variable may share its address with another


class Pointer(NamedTuple):
    """A pointer into an allocation. Any other pointer is a plain integer."""

    allocation: Allocation
    offset: int = 0


def signed(value: int, bits: int) -> int:
    return value - (1 << bits) if value >> (bits - 1) else value


def ones(bits: int) -> int:
    return (1 << bits) - 1


def lane_count(type_: Type, vscale: int) -> int:
    return type_.length * vscale if type_.is_scalable else type_.length


def members(type_: Type, vscale: int = 1) -> tuple[Type, ...]:
    """The types in a vector, an array or a structure."""
    if (count := lane_count(type_, vscale)) > MAX_LANES:
        raise CannotRun(f"a value of more than {MAX_LANES} parts")
    return type_.fields if type_.is_structure else (type_.element,) * count


def is_compound(type_: Type) -> bool:
    return type_.is_vector or type_.is_aggregate


def filled(type_: Type, scalar: Concrete, vscale: int = 1) -> Concrete:
    if is_compound(type_):
        return tuple(filled(member, scalar, vscale) for member in members(type_, vscale))
    return scalar


def flattened(value: Concrete) -> tuple[Concrete, ...]:
    """The scalars in a value."""
    if type(value) is not tuple:
        return (value,)
    if tuple not in map(type, value):
        return value
    return tuple(scalar for part in value for scalar in flattened(part))
