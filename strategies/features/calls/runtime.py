"""Intrinsics that speak to a run-time system or to the machine, most of them on the chain."""

from dagfuzz.model.program import NO_ATTRIBUTES, Call, Value, attributes
from dagfuzz.model.types import I8, I32, I64, PTR, TOKEN, VOID, Type, array, mangled, pointer
from dagfuzz.strategies.addresses import Buffer
from dagfuzz.strategies.builder import Builder
from dagfuzz.strategies.constants import number, zero
from dagfuzz.strategies.construct import anything, construct, constructs
from dagfuzz.strategies.features.calls.call_site import flat_code
from dagfuzz.strategies.features.calls.intrinsic import intrinsic


def recordable(type_: Type) -> bool:
    """What a virtual machine keeps in its frames."""
    return type_ in ("i32", "i64", "ptr", "float", "double")


def _values(b: Builder, type_: Type, most: int) -> list[Value]:
    return [b.value(b.type_for() if index else type_) for index in range(b.roll() % (most + 1))]


def _variadic(
    b: Builder,
    name: str,
    result: Type,
    fixed: list[Value],
    rest: list[Value],
    callee_type: str = "",
) -> Value:
    words = [NO_ATTRIBUTES] * (len(fixed) + len(rest))
    if callee_type:
        words[2] = attributes(f"elementtype({callee_type})")
    call = Call(tuple(words), fixed_arguments=len(fixed), attributes=b.theme.call_attributes)
    return b.emit(
        "call", result, *fixed, *rest, Value(PTR, f"@llvm.experimental.{name}"), call=call
    )


@construct("stackmap", "stack-map", recordable, defined=False, needs=flat_code)
def stack_map(b: Builder, type_: Type) -> None:
    fixed = [number(I64, b.roll()), number(I32, b.pick((0, 16)))]
    _variadic(b, "stackmap", VOID, fixed, _values(b, type_, 5))


@construct("patchpoint", "stack-map", recordable, defined=False, needs=flat_code)
def patch_point(b: Builder, type_: Type) -> Value:
    passed, result = _values(b, type_, 9), b.pick((VOID, I64))
    fixed = [number(I64, b.roll()), number(I32, 64), zero(PTR), number(I32, len(passed))]
    return _variadic(b, f"patchpoint.{result}", result, fixed, passed + _values(b, type_, 3))


@construct("statepoint", "stack-map", recordable, defined=False, needs=flat_code)
def state_point(b: Builder, type_: Type) -> Value | None:
    b.attributes["~collector"] = 'gc "statepoint-example"'
    passed, result = _values(b, type_, 9), b.pick((VOID, type_))
    signature = f"{result} ({', '.join(value.type for value in passed)})"
    callee = Value(PTR, b.function_symbol(signature))
    fixed = [number(I64, 0), number(I32, 0), callee, number(I32, len(passed)), number(I32, 0)]
    rest = [*passed, number(I32, 0), number(I32, 0)]
    token = _variadic(b, "gc.statepoint.p0", TOKEN, fixed, rest, signature)
    if result == VOID:
        return None
    return intrinsic(b, f"experimental.gc.result.{mangled(result)}", result, token)


@construct("prefetch", "system", defined=False)
def prefetch(b: Builder, _: Type) -> None:
    hints = number(I32, b.roll() % 2), number(I32, b.roll() % 4), number(I32, 1)
    intrinsic(b, "prefetch", VOID, b.address(), *hints, overloads=[PTR])


@construct("readcyclecounter", "system", defined=False)
def cycle_counter(b: Builder, _: Type) -> Value:
    return intrinsic(b, "readcyclecounter", I64)


@constructs("frameaddress returnaddress", "system", defined=False)
def frame_address(name: str, b: Builder, _: Type) -> Value:
    if name == "returnaddress":
        return intrinsic(b, name, PTR, number(I32, 0))
    stack = pointer(b.profile.stack_space)
    return intrinsic(b, name, stack, number(I32, 0), overloads=[stack])


@construct("debugtrap", "system", defined=False)
def debug_trap(b: Builder, _: Type) -> None:
    intrinsic(b, "debugtrap", VOID)


@construct("trap", "system", defined=False)
def trap(b: Builder, _: Type) -> None:
    failed, passed = b.new_label(), b.new_label()
    b.emit("br", VOID, b.condition(), labels=(failed, passed))
    b.start(failed)
    with b.scope():
        b.run(b.roll() % 2)
    intrinsic(b, "trap", VOID)
    b.emit("unreachable", VOID)
    b.start(passed)


@construct("lifetime", "system", anything, defined=False)
def lifetime(b: Builder, type_: Type) -> Value:
    """A short-lived variable, whose markers are on the chain."""
    slot = b.stack_slot(array(256, I8), 16)
    intrinsic(b, "lifetime.start", VOID, number(I64, 256), slot, overloads=[slot.type])
    address, access = b.cell(type_, Buffer(slot, 256, 16))
    b.emit("store", VOID, b.value(type_), address, access=access._replace(volatile=b.one_in(2)))
    b.run(b.roll() % 3)
    result = b.emit("load", type_, address, access=access)
    intrinsic(b, "lifetime.end", VOID, number(I64, 256), slot, overloads=[slot.type])
    return result
