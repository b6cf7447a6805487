"""Strict floating point. Each operation is on the chain, since it may read or raise a flag."""

from collections.abc import Sequence
from functools import partial

from dagfuzz.model.program import Value
from dagfuzz.model.types import I1, I32, METADATA, VOID, Type, shaped_like
from dagfuzz.strategies.builder import Builder
from dagfuzz.strategies.constants import number
from dagfuzz.strategies.construct import construct, constructs, floats
from dagfuzz.strategies.features.calls.call_site import CallSite, emit_call
from dagfuzz.strategies.features.calls.intrinsic import intrinsic
from dagfuzz.strategies.features.values.floats import (
    PREDICATES,
    other_precision,
    scalar_floats,
    whole_number,
)
from dagfuzz.strategies.theme import STRICT

_ROUNDING_MODES = ("dynamic", "dynamic", "dynamic", "tonearest")
_EXCEPTIONS = ("strict", "ignore", "maytrap", "ignore")
_IGNORE_THE_MODE = frozenset(
    {"floor", "ceil", "trunc", "round", "roundeven", "lround", "maxnum", "minnum"}
    | {"fpext", "fptosi", "fptoui", "fcmp", "fcmps"}
)


def _constrained(
    b: Builder, name: str, result: Type, operands: Sequence[Value], overloads: Sequence[Type]
) -> Value:
    """One pragma sets the rounding and the exceptions for a whole function."""
    rounding = [] if name in _IGNORE_THE_MODE else [f"round.{_ROUNDING_MODES[b.theme.habit % 4]}"]
    words = [*rounding, f"fpexcept.{_EXCEPTIONS[b.theme.habit // 4 % 4]}"]
    arguments = [*operands, *(_word(word) for word in words)]
    return intrinsic(b, f"experimental.constrained.{name}", result, *arguments, overloads=overloads)


def _word(word: str) -> Value:
    return Value(METADATA, f'!"{word}"')


_strict = partial(constructs, feature=STRICT, kind=floats, prefix="strict.")


@_strict("sqrt rint nearbyint", weight=2)
@_strict("floor ceil trunc round roundeven sin exp")
def unary(name: str, b: Builder, type_: Type) -> Value:
    return _constrained(b, name, type_, [b.variable(type_)], [type_])


@_strict("fadd fsub fmul fdiv", weight=2)
@_strict("frem pow maxnum minnum")
def binary(name: str, b: Builder, type_: Type) -> Value:
    return _constrained(b, name, type_, [b.variable(type_), b.value(type_)], [type_])


@_strict("fma fmuladd")
def ternary(name: str, b: Builder, type_: Type) -> Value:
    operands = b.variable(type_), b.value(type_), b.value(type_)
    return _constrained(b, name, type_, operands, [type_])


@_strict("fcmp fcmps", weight=2)
def compare(name: str, b: Builder, type_: Type) -> Value:
    operands = b.variable(type_), b.value(type_), _word(b.pick(PREDICATES))
    return _constrained(b, name, shaped_like(type_, I1), operands, [type_])


@_strict("fpext fptrunc")
def change_precision(name: str, b: Builder, type_: Type) -> Value | None:
    if not (pair := other_precision(b, type_)):
        return None
    source, target = pair if name == "fpext" else reversed(pair)
    return _constrained(b, name, target, [b.variable(source)], [target, source])


@_strict("sitofp uitofp fptosi fptoui")
def convert(name: str, b: Builder, type_: Type) -> Value | None:
    if not (whole := whole_number(b, type_)):
        return None
    source, target = (type_, whole) if name.startswith("fp") else (whole, type_)
    return _constrained(b, name, target, [b.variable(source)], [target, source])


@_strict("lrint lround", kind=scalar_floats)
def round_to_long(name: str, b: Builder, type_: Type) -> Value:
    return _constrained(b, name, b.c_long, [b.variable(type_)], [b.c_long, type_])


@construct("change-environment", STRICT, weight=8, defined=False)
def change_environment(b: Builder, _: Type) -> Value | None:
    """What strict mode is for: one computation before and after the environment changes."""
    b.run(1)
    if b.one_in(3) and "set.rounding" in b.repertoire.constructs:
        set_rounding(b, VOID)
    else:
        emit_call(b, CallSite())
    return b.again(b.history[-1]) if b.history else None


@construct("set.rounding", STRICT, defined=False)
def set_rounding(b: Builder, _: Type) -> None:
    mode = number(I32, b.roll() % 4)
    if b.one_in(3):
        mode = b.emit("and", I32, b.variable(I32), number(I32, 3))
    intrinsic(b, "set.rounding", VOID, mode)


@construct("get.rounding", STRICT, defined=False)
def get_rounding(b: Builder, _: Type) -> Value:
    return intrinsic(b, "get.rounding", I32)
