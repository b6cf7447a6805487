"""Calls of intrinsics, and the feature that uses those a profile declares."""

from collections.abc import Sequence
from functools import cache

from dagfuzz.model.profile import Immediate
from dagfuzz.model.program import Call, Value
from dagfuzz.model.types import PTR, Type, pointer
from dagfuzz.strategies.builder import Builder
from dagfuzz.strategies.constants import number
from dagfuzz.strategies.construct import construct

_FLOAT_SUFFIXES = {"bfloat": "bf16", "ppc_fp128": "ppcf128"}


@cache
def suffix(type_: Type) -> str:
    """How a type is spelt in the name of an overloaded intrinsic."""
    if type_.is_vector:
        return f"v{type_.length}{suffix(type_.element)}"
    if type_.is_pointer:
        return f"p{type_[len('ptr addrspace(') : -1] or 0}"
    return _FLOAT_SUFFIXES.get(type_, f"f{type_.bits}") if type_.is_float else type_


def intrinsic(
    b: Builder,
    name: str,
    result: Type,
    *arguments: Value,
    overloads: Sequence[Type] = (),
    modifier: str = "",
    attributes: tuple[str, ...] = (),
) -> Value:
    symbol = ".".join([f"@llvm.{name}", *map(suffix, overloads)])
    call = Call(attributes, attributes="strictfp" * b.theme.strict)
    callee = Value(pointer(b.profile.code_space), symbol)
    return b.emit("call", result, *arguments, callee, call=call, modifier=modifier)


def unpack(b: Builder, aggregate: Value) -> None:
    """Offers the members of a result to later steps. At least one of them gets used."""
    type_ = aggregate.type
    members = type_.fields or (type_.element,) * type_.length
    needed = b.roll() % len(members)
    for index, member in enumerate(members):
        if index == needed or b.roll() % 4 < 3:
            b.keep(b.emit("extractvalue", member, aggregate, indices=(index,)))


@construct("target-intrinsic", "target-intrinsic", needs=lambda profile: profile.intrinsics)
def target_intrinsic(b: Builder, _: Type) -> None:
    known = [each for each in b.profile.intrinsics if not each.where]
    if not known:
        return
    chosen = known[(b.theme.habit + b.roll() % 6) % len(known)]
    arguments = [_argument(b, argument) for argument in chosen.arguments]
    result = intrinsic(b, chosen.name.removeprefix("llvm."), chosen.result, *arguments)
    if result.type.is_aggregate:
        unpack(b, result)
    else:
        b.keep(result, must_use=chosen.memory in ("none", "read") or not b.one_in(4))


def _argument(b: Builder, argument: Type | Immediate) -> Value:
    if isinstance(argument, Immediate):
        type_, low, high = argument
        inside = low + (b.roll() << 8 | b.roll()) % (high - low + 1)
        return number(type_, b.pick((low, high, inside, inside)))
    return b.address() if argument == PTR else b.value(argument)
