"""The types of a DAG's values, and all that a node's meaning may depend on."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from dagfuzz.model.types import FLOAT_BITS, Type, integer
from dagfuzz.semantics.floats import FORMATS

MAX_BITS = 1 << 14  # in a value; a larger one is unknown

_SPELLING = re.compile(r"(?:(nx)?v([1-9]\d{0,4}))?(i[1-9]\d{0,4}|b?f\d{2,3})")
_FLOATS = {
    "bf16": Type("bfloat"),
    **{f"f{FLOAT_BITS[name]}": Type(name) for name in FORMATS if name != "bfloat"},
}


class NoMeaning(Exception):
    """What a node computes is not known."""


class ValueType(NamedTuple):
    element: Type
    lanes: int = 0  # of a vector, with `vscale` multiplied in
    is_scalable: bool = False

    @property
    def bits(self) -> int:
        """Of one lane."""
        return self.element.bits

    @property
    def size(self) -> int:
        return self.element.bits * (self.lanes or 1)

    @property
    def scalar(self) -> "ValueType":
        return ValueType(self.element)

    def of(self, element: Type) -> "ValueType":
        return ValueType(element, self.lanes, self.is_scalable)


def scalar(bits: int) -> ValueType:
    return ValueType(integer(bits))


BOOLEAN = scalar(1)
OPAQUE = ValueType(Type("opaque"))  # a chain, or any type whose values are not modelled


@lru_cache(maxsize=4096)
def value_type(spelling: str, vscale: int) -> ValueType:
    """Glue counts as one bit, since `addc` passes its carry that way."""
    found = _SPELLING.fullmatch("i8" if spelling == "aarch64mfp8" else spelling)
    if not found:
        return BOOLEAN if spelling == "glue" else OPAQUE
    scalable, lanes, name = found.groups()
    element = Type(name) if name[0] == "i" else _FLOATS.get(name)
    count = int(lanes or 0) * (vscale if scalable else 1)
    if not element or element.bits * (count or 1) > MAX_BITS:
        return OPAQUE
    return ValueType(element, count, bool(scalable))


def boolean_kind(compared: ValueType) -> str:
    return "vector" if compared.lanes else "float" if compared.element.is_float else "integer"


class Dialect(NamedTuple):
    """How a DAG is to be read. The first three are the target's."""

    big_endian: bool = False
    all_ones: frozenset[str] = frozenset()  # which of "integer", "float", "vector" have true as -1
    exact_floats: bool = True  # no option lets the compiler change how floats round
    vscale: int = 1
    tracks_undef: bool = True  # only a DAG that others are held to needs it

    def true(self, compared: ValueType, bits: int) -> int:
        return (1 << bits) - 1 if boolean_kind(compared) in self.all_ones else 1


class Shape(NamedTuple):
    """A node, less the values of its operands. Chains are left out."""

    opcode: str
    detail: str
    results: tuple[ValueType, ...]
    operands: tuple[ValueType, ...]
    words: tuple[str, ...]  # the operands that are no values: a condition code, a ValueType's type
    dialect: Dialect

    @property
    def result(self) -> ValueType:
        return self.results[0]


# From the values of a node's operands to that of its result, or to a tuple of its results.
Kernel = Callable[..., Any]
Builder = Callable[[Shape], Kernel]


def require(condition: object) -> None:
    if not condition:
        raise NoMeaning
