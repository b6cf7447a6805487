"""Intrinsics that speak to a run-time system or to the machine, most of them on the chain."""

from dagfuzz.model.program import NO_ATTRIBUTES, Value, attributes
from dagfuzz.model.types import I8, I32, I64, PTR, TOKEN, VOID, Type, array, mangled, pointer
from dagfuzz.strategies.addresses import Buffer
from dagfuzz.strategies.builder import Builder
from dagfuzz.strategies.constants import number, zero
from dagfuzz.strategies.construct import anything, construct, constructs
from dagfuzz.strategies.features.calls.call_site import flat_code
from dagfuzz.strategies.features.calls.intrinsic import intrinsic, trap_if


def recordable(type_: Type) -> bool:
    """What a virtual machine keeps in its frames."""
    return type_ in ("i32", "i64", "ptr", "float", "double")


def _values(b: Builder, type_: Type, most: int) -> list[Value]:
    return [b.value(b.type_for() if index else type_) for index in range(b.roll() % (most + 1))]


@construct("stackmap", "stack-map", recordable, defined=False, needs=flat_code)
def stack_map(b: Builder, type_: Type) -> None:
    fixed = [number(I64, b.roll()), number(I32, b.pick((0, 16)))]
    intrinsic(b, "experimental.stackmap", VOID, *fixed, *_values(b, type_, 5), fixed=len(fixed))


@construct("patchpoint", "stack-map", recordable, defined=False, needs=flat_code)
def patch_point(b: Builder, type_: Type) -> Value:
    passed, result = _values(b, type_, 9), b.pick((VOID, I64))
    fixed = [number(I64, b.roll()), number(I32, 64), zero(PTR), number(I32, len(passed))]
    arguments = *fixed, *passed, *_values(b, type_, 3)
    return intrinsic(b, f"experimental.patchpoint.{result}", result, *arguments, fixed=len(fixed))


@construct("statepoint", "stack-map", recordable, defined=False, needs=flat_code)
def state_point(b: Builder, type_: Type) -> Value | None:
    b.attributes["~collector"] = 'gc "statepoint-example"'
    passed, result = _values(b, type_, 9), b.pick((VOID, type_))
    signature = f"{result} ({', '.join(value.type for value in passed)})"
    callee = Value(PTR, b.function_symbol(signature))
    fixed = [number(I64, 0), number(I32, 0), callee, number(I32, len(passed)), number(I32, 0)]
    arguments = *fixed, *passed, number(I32, 0), number(I32, 0)
    typed = attributes(f"elementtype({signature})")
    words = tuple(typed if each is callee else NO_ATTRIBUTES for each in arguments)
    name = "experimental.gc.statepoint.p0"
    token = intrinsic(b, name, TOKEN, *arguments, attributes=words, fixed=len(fixed))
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
    trap_if(b, b.condition(), b.roll() % 2)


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
