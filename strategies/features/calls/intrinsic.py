"""Calls of intrinsics, and the feature that uses those a profile declares."""

from collections.abc import Sequence

from dagfuzz.model.profile import Immediate
from dagfuzz.model.program import Attributes, Call, Value
from dagfuzz.model.types import PTR, VOID, Type, mangled, pointer
from dagfuzz.strategies.builder import Builder
from dagfuzz.strategies.constants import number
from dagfuzz.strategies.construct import construct


def intrinsic(
    b: Builder,
    name: str,
    result: Type,
    *arguments: Value,
    overloads: Sequence[Type] = (),
    modifier: str = "",
    attributes: tuple[Attributes, ...] = (),
    fixed: int | None = None,
) -> Value:
    symbol = ".".join([f"@llvm.{name}", *map(mangled, overloads)])
    call = Call(attributes, fixed_arguments=fixed, attributes=b.theme.call_attributes)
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


def trap_if(b: Builder, condition: Value, steps: int = 0) -> None:
    """Branches to a block that runs the next few steps and then traps."""
    failed, passed = b.new_label(), b.new_label()
    b.emit("br", VOID, condition, labels=(failed, passed))
    b.start(failed)
    with b.scope():
        b.run(steps)
    intrinsic(b, "trap", VOID)
    b.emit("unreachable", VOID)
    b.start(passed)
