"""What loads, stores, atomics, calls and empty inline assembly do."""

from functools import partial

from dagfuzz.model.program import Op
from dagfuzz.model.types import Type
from dagfuzz.semantics.arithmetic import lanewise
from dagfuzz.semantics.floats import Floats
from dagfuzz.semantics.intrinsics import combined
from dagfuzz.semantics.intrinsics.effects import INTRINSICS, nothing, va_arg
from dagfuzz.semantics.layout import address_of
from dagfuzz.semantics.memory import MAX_STACK
from dagfuzz.semantics.signatures import call_signature
from dagfuzz.semantics.state import Meaning, RunState, Values, known
from dagfuzz.semantics.values import CannotRun, Concrete, Pointer, Undefined, ones


def meaning(op: Op) -> Meaning | None:
    if op.call is None:
        return _INSTRUCTIONS.get(op.opcode)
    if op.asm:
        return _empty_asm if op.opcode == "call" and _tied_inputs(op) is not None else None
    return _call if op.calls_function else INTRINSICS.get(op.intrinsic)


def _load(state: RunState, op: Op, values: Values) -> Concrete:
    return state.memory.load(op.type, *state.address(op, values[0], op.type, "load"))


def _store(state: RunState, op: Op, values: Values) -> None:
    type_ = op.operands[0].type
    state.memory.store(type_, values[0], *state.address(op, values[1], type_, "store"))


def _updated(floats: Floats, name: str, type_: Type, old: int, new: int) -> int | None:
    match name:
        case "nand":
            return ~(old & new) & ones(type_.bits)
        case "uinc_wrap":
            return 0 if old >= new else old + 1
        case "udec_wrap":
            return new if old == 0 or old > new else old - 1
        case "usub_cond" | "usub_sat":
            return old - new if old >= new else old if name == "usub_cond" else 0
    return combined(floats, name, type_, old, new)


def _atomicrmw(state: RunState, op: Op, values: Values) -> Concrete:
    type_, new = op.type, values[1]
    place = state.address(op, values[0], type_, "atomic")
    old = state.memory.load(type_, *place)
    if op.modifier != "xchg":
        update = partial(_updated, state.platform.floats, op.modifier, type_.element)
        new = lanewise(update, type_, (old, new))
    state.memory.store(type_, new, *place)
    return old


def _cmpxchg(state: RunState, op: Op, values: Values) -> Concrete:
    """A weak one may fail for no reason, but never does on one emulated processor."""
    type_, (base, expected, new) = op.operands[1].type, values
    place = state.address(op, base, type_, "atomic")
    old = state.memory.load(type_, *place)
    bits = address_of(old), address_of(expected)
    equal = None if None in bits else int(bits[0] == bits[1])
    state.memory.store(type_, None if equal is None else new if equal else old, *place)
    return old, equal


def _alloca(state: RunState, op: Op, values: Values) -> Pointer:
    assert op.result
    count = known(values[0], "the size of an `alloca`") if values else 1
    align = op.access.align if op.access else state.layout.align(op.element)
    size = count * state.layout.size(op.element)
    if size > MAX_STACK // 2 and values and op.operands[0].is_local:
        raise Undefined("the size of an `alloca` is too large for the stack")
    state.stack.append(state.memory.allocate(op.result.text, size, align))
    state.stack[-1].allocation.alive = not any(
        other.intrinsic == "lifetime.start" and op.result in other.operands
        for other in state.function.ops()
    )
    return state.stack[-1]


def _call(state: RunState, op: Op, values: Values) -> Concrete:
    callee, scenario = values[-1], state.scenario
    name = callee.allocation.name if isinstance(callee, Pointer) and not callee.offset else ""
    signature = scenario.callees.signatures.get(name)
    is_direct = op.operands[-1].is_symbol
    if not signature or not (is_direct or signature == call_signature(op, scenario.program)):
        raise Undefined("what is called is no function of that type")
    return state.call(name, op, values[:-1])


def _tied_inputs(op: Op) -> list[int] | None:
    """For an empty template, the input that each output is, if every output is tied to one."""
    asm = op.asm
    if not asm or asm.template or any("*" in code for code in asm.constraints):
        return None
    codes = [code for code in asm.constraints if code and code[0] != "~"]
    inputs = [code for code in codes if code[0] != "="]
    outputs = [str(number) for number in range(len(codes) - len(inputs))]
    return list(map(inputs.index, outputs)) if set(outputs) <= set(inputs) else None


def _empty_asm(state: RunState, op: Op, values: Values) -> Concrete:
    tied = _tied_inputs(op) or []
    types = op.type.fields or (op.type,)
    if tied and types != tuple(op.operands[index].type for index in tied):
        raise CannotRun("inline assembly that ties operands of different types")
    return values[tied[0]] if len(tied) == 1 else tuple(values[index] for index in tied)


_INSTRUCTIONS: dict[str, Meaning] = {
    "load": _load,
    "store": _store,
    "atomicrmw": _atomicrmw,
    "cmpxchg": _cmpxchg,
    "fence": nothing,
    "alloca": _alloca,
    "va_arg": va_arg,
}
