"""Constructs: the things that one step can add to a program. A feature is a group of them."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from dagfuzz.model.profile import Profile
from dagfuzz.model.program import Value
from dagfuzz.model.types import Type

if TYPE_CHECKING:
    from dagfuzz.strategies.builder import Builder

TypeFilter = Callable[[Type], bool]
Build = Callable[["Builder", Type], Value | None]


class Construct(NamedTuple):
    name: str
    feature: str
    kind: TypeFilter | None  # the types it works on, or None if it has no use for one
    build: Build  # returns the result that later steps may use
    weight: int = 1
    defined: bool = True  # whether it has a form whose behaviour is fully defined
    needs: Callable[[Profile], object] | None = None
    scalable: bool = False  # whether `kind` is also asked about scalable vectors


CONSTRUCTS: dict[str, Construct] = {}


def construct(
    name: str,
    feature: str,
    kind: TypeFilter | None = None,
    *,
    weight: int = 1,
    defined: bool = True,
    needs: Callable[[Profile], object] | None = None,
    scalable: bool = False,
) -> Callable[[Build], Build]:
    def register(build: Build) -> Build:
        assert name not in CONSTRUCTS, name
        CONSTRUCTS[name] = Construct(name, feature, kind, build, weight, defined, needs, scalable)
        return build

    return register


Variant = Callable[[str, "Builder", Type], Value | None]


def constructs(
    names: str | Iterable[str],
    feature: str,
    kind: TypeFilter | None = None,
    *,
    prefix: str = "",
    weight: int = 1,
    defined: bool = True,
    needs: Callable[[Profile], object] | None = None,
    scalable: bool = False,
) -> Callable[[Variant], Variant]:
    """One construct for each name, all built by a function that is told which."""

    def register(build: Variant) -> Variant:
        for name in names.split() if isinstance(names, str) else names:
            add = construct(
                prefix + name,
                feature,
                kind,
                weight=weight,
                defined=defined,
                needs=needs,
                scalable=scalable,
            )
            add(partial(build, name))
        return build

    return register


def anything(type_: Type) -> bool:
    return True


def scalars(type_: Type) -> bool:
    return not type_.is_vector


def vectors(type_: Type) -> bool:
    return type_.is_vector


def integers(type_: Type) -> bool:
    return type_.element.is_integer


def scalar_integers(type_: Type) -> bool:
    return type_.is_integer


def integer_vectors(type_: Type) -> bool:
    return type_.is_vector and type_.element.is_integer


def numbers(type_: Type) -> bool:
    """Integers that are more than a truth value."""
    return type_.element.is_integer and type_.element.bits > 1


def scalar_numbers(type_: Type) -> bool:
    return type_.is_integer and type_.bits > 1


def floats(type_: Type) -> bool:
    return type_.element.is_float


def float_vectors(type_: Type) -> bool:
    return type_.is_vector and type_.element.is_float


def pointers(type_: Type) -> bool:
    return type_.element.is_pointer


def integers_and_pointers(type_: Type) -> bool:
    return not type_.element.is_float
