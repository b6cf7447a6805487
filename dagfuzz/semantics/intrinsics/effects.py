"""What `va_arg` and the intrinsics with effects do."""

from dagfuzz.model.program import Op
from dagfuzz.model.types import I32, PTR
from dagfuzz.semantics.intrinsics import masked
from dagfuzz.semantics.layout import address_of
from dagfuzz.semantics.signatures import PassedType
from dagfuzz.semantics.state import Meaning, RunState, Values, known
from dagfuzz.semantics.values import CannotRun, Concrete, Pointer, Undefined, signed

_VA_LIST = "va_list"


def _stated_alignment(op: Op, slot: int) -> int:
    return op.arguments[slot][1].align or 1


def _aligned(state: RunState, op: Op, values: Values, slot: int) -> int:
    """Checks one pointer of a memory intrinsic, and gives the length."""
    size = known(values[2], "a length")
    if size:
        state.memory.locate(values[slot], size, _stated_alignment(op, slot))
    return size


def _copy(state: RunState, op: Op, values: Values) -> None:
    if _aligned(state, op, values, 0) and (size := _aligned(state, op, values, 1)):
        target, source = map(state.memory.resolve, values[:2])
        apart = abs(target.offset - source.offset) if target.allocation is source.allocation else 0
        if 0 < apart < size and op.intrinsic != "memmove":
            raise Undefined("the two sides of a `memcpy` overlap")
        state.memory.copy(target, source, size)


def _set(state: RunState, op: Op, values: Values) -> None:
    if size := _aligned(state, op, values, 0):
        state.memory.fill(values[0], values[1], size)


def _load_relative(state: RunState, op: Op, values: Values) -> Concrete:
    """From a table that holds each address as its distance from the table."""
    table = allocation, offset = state.memory.resolve(values[0])
    index = signed(known(values[1], "an offset"), op.operands[1].type.bits)
    distance = state.memory.load(I32, Pointer(allocation, offset + index), 4)
    base = known(address_of(table), "the address of a table")
    return state.memory.resolve(base + signed(known(distance, "a distance"), 32))


def _lifetime(state: RunState, op: Op, values: Values) -> None:
    """At either end of its life, a variable's contents are lost."""
    allocation = state.memory.resolve(values[-2]).allocation
    allocation.alive = True
    state.memory.fill(Pointer(allocation), None, allocation.size)
    allocation.alive = op.intrinsic == "lifetime.start"


def _stack_save(state: RunState, op: Op, values: Values) -> Pointer:
    state.stack.append(state.memory.allocate("a saved stack pointer", 0, 1))
    return state.stack[-1]


def _stack_restore(state: RunState, op: Op, values: Values) -> None:
    if values[0] not in state.stack:
        raise Undefined("the stack is restored to a point that is gone")
    state.release(state.stack.index(values[0]) + 1)


def _point_list(state: RunState, pointer: Concrete, position: int) -> None:
    size = state.platform.va_list_size
    state.memory.fill(pointer, None, size, state.layout.align(PTR))
    storage, at = state.memory.locate(pointer, size)
    storage.cells[at] = _VA_LIST, size, position


def _list_position(state: RunState, pointer: Concrete) -> int:
    storage, at = state.memory.locate(pointer, state.platform.va_list_size)
    if at not in storage.cells or storage.cells[at][0] != _VA_LIST:
        raise Undefined("a `va_list` is used that was not started")
    return int(storage.cells[at][2])


def va_arg(state: RunState, op: Op, values: Values) -> Concrete:
    position, type_ = _list_position(state, values[0]), op.type
    if type_ not in state.platform.va_arg_types:
        raise CannotRun(f"`va_arg` of {type_}, which front ends expand themselves on this target")
    passed = state.scenario.signature.arguments[len(state.scenario.program.parameters) :]
    if passed[position : position + 1] != (PassedType(type_),):
        raise Undefined("`va_arg` reads another type than was passed")
    _point_list(state, values[0], position + 1)
    return state.variadics[position]


def _assume(state: RunState, op: Op, values: Values) -> None:
    if not values[0]:
        raise Undefined("an assumption is false")


def _trap(state: RunState, op: Op, values: Values) -> None:
    raise Undefined("it traps")


def nothing(state: RunState, op: Op, values: Values) -> None:
    return None


INTRINSICS: dict[str, Meaning] = {
    **dict.fromkeys(("memcpy", "memcpy.inline", "memmove"), _copy),
    **dict.fromkeys(("memset", "memset.inline"), _set),
    **dict.fromkeys(("lifetime.start", "lifetime.end"), _lifetime),
    **dict.fromkeys(("va_end", "prefetch", "donothing", "sideeffect", "fake.use"), nothing),
    **dict.fromkeys(("invariant.start", "invariant.end", "var.annotation"), nothing),
    **dict.fromkeys(("pseudoprobe", "codeview.annotation"), nothing),
    **dict.fromkeys(("trap", "debugtrap", "ubsantrap"), _trap),
    **masked.INTRINSICS,
    "load.relative": _load_relative,
    "stacksave": _stack_save,
    "stackrestore": _stack_restore,
    "va_start": lambda state, op, values: _point_list(state, values[0], 0),
    "va_copy": lambda state, op, v: _point_list(state, v[0], _list_position(state, v[1])),
    "assume": _assume,
}
