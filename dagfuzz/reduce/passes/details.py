"""Passes that leave every operation in place, and make it plainer."""

import re
from collections.abc import Iterator
from dataclasses import replace

from dagfuzz.model.program import Global, Op, Parameter, Program, Value
from dagfuzz.model.types import I1, I32, Type
from dagfuzz.reduce.passes.editing import (
    fresh_names,
    has_constants,
    is_opaque_call,
    map_ops,
    substitute,
    tidy,
    with_op,
    with_operand,
    zero,
)
from dagfuzz.reduce.passes.operations import Places, may_be_zero

_FLAGS = re.compile(
    r"\b(nuw|nsw|nusw|exact|disjoint|nneg|samesign|inbounds|weak"
    r"|fast|nnan|ninf|nsz|arcp|contract|afn|reassoc)\b ?"
)
_THREAD_LOCAL = re.compile(r"thread_local(\(\w+\))? ")
# Their constants are masks, cases, sizes or places in an object.
_FIXED_CONSTANTS = ("shufflevector", "switch", "alloca", "getelementptr", "landingpad")
_ANY_TYPE = ("load", "store", "ret", "phi", "select", "freeze")
_SAME_KIND_OF_TYPE = (
    *("add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "and", "or", "xor"),
    *("shl", "lshr", "ashr", "fadd", "fsub", "fmul", "fdiv", "frem", "fneg"),
)


def simplify_operations(program: Program) -> Places:
    """Drops flags, orderings, `volatile` and offsets."""
    for index, op in enumerate(program.ops()):
        yield (with_op(program, index, plainer) for plainer in _plainer(op) if plainer != op)


def simplify_operands(program: Program) -> Places:
    for index, op in enumerate(program.ops()):
        for slot in range(len(op.operands) - bool(op.call)):
            yield _simpler_operands(program, index, op, slot)


def simplify_globals(program: Program) -> Places:
    for variable in program.globals:
        yield _simpler_globals(program, variable)


def simplify_types(program: Program) -> Places:
    """Changes a type throughout, to `i32` or to its own lane, where no operation depends on it."""
    for type_ in dict.fromkeys(value.type for value in values_of(program)):
        if type_.is_aggregate or type_.is_vector or (type_.bits >= 32 and type_ != I32):
            yield _retypings(program, type_)


def values_of(program: Program) -> Iterator[Value]:
    yield from (parameter.value for parameter in program.parameters)
    for op in program.ops():
        yield from _values_in(op)


def _values_in(op: Op) -> tuple[Value, ...]:
    return (*op.operands, op.result) if op.result else op.operands


def _plainer(op: Op) -> Iterator[Op]:
    yield op._replace(modifier=_FLAGS.sub("", op.modifier).strip())
    if access := op.access:
        yield op._replace(access=access._replace(volatile=False))
        if op.opcode in ("load", "store"):
            yield op._replace(access=access._replace(ordering=""))
        if access.ordering and op.opcode != "fence":
            weakest = " ".join("monotonic" for _ in access.ordering.split())
            yield op._replace(access=access._replace(ordering=weakest))
        yield op._replace(access=access._replace(offset=0))


def _simpler_operands(program: Program, index: int, op: Op, slot: int) -> Iterator[Program]:
    value = op.operands[slot]
    if op.opcode in _FIXED_CONSTANTS or (
        op.opcode == "phi" and len(set(op.labels)) < len(op.labels)
    ):
        return
    # Any constant of an intrinsic or of inline asm may be an immediate with a meaning.
    if op.call and not is_opaque_call(op) and not value.is_local:
        return
    simpler = [zero(value.type)] if may_be_zero(program, value) else []
    if value.type.is_integer and value.type != I1 and not value.is_local:
        simpler.append(Value(value.type, "1"))
    if value.text in ("undef", "poison") and value.type != "token":
        simpler.append(Value(value.type, next(fresh_names(program, "%defined"))))
    for other in simpler:
        yield tidy(with_op(program, index, with_operand(op, slot, other)))


def _simpler_globals(program: Program, variable: Global) -> Iterator[Program]:
    uses = {value for value in values_of(program) if value.text == variable.symbol}
    name = next(fresh_names(program, "%global"))
    yield tidy(substitute(program, {value: Value(value.type, name) for value in uses}))
    if not any("@llvm.threadlocal" in value.text for value in values_of(program)):
        plain = Global(variable.symbol, _THREAD_LOCAL.sub("", variable.definition))
        yield replace(
            program, globals=tuple(plain if g is variable else g for g in program.globals)
        )


def _retypings(program: Program, old: Type) -> Iterator[Program]:
    users = [op for op in program.ops() if any(value.type == old for value in _values_in(op))]
    fussy = {op.opcode for op in users if op.opcode not in _ANY_TYPE and not is_opaque_call(op)}
    by_lane = any(op.opcode == "select" and op.operands[0].type.is_vector for op in users)
    scalar_only = () if old.is_vector else ("icmp",)
    if by_lane or not has_constants(old) or fussy.difference(_SAME_KIND_OF_TYPE, scalar_only):
        return
    if (old.is_aggregate or old.bits >= 32) and (old.element.is_integer or not fussy):
        yield _retyped(program, old, I32)
    if old.is_vector:
        yield _retyped(program, old, old.element)


def _retyped(program: Program, old: Type, new: Type) -> Program:
    def retype(value: Value) -> Value:
        if value.type != old:
            return value
        if value.is_local:
            return Value(new, value.text)
        return Value(new, "1") if new.is_integer else zero(new)

    def retype_op(op: Op) -> Op:
        return op._replace(
            result=op.result and retype(op.result),
            operands=tuple(map(retype, op.operands)),
            modifier=_FLAGS.sub("", op.modifier).strip(),
        )

    parameters = tuple(Parameter(retype(value), words) for value, words in program.parameters)
    result = new if program.return_type == old else program.return_type
    return tidy(replace(map_ops(program, retype_op), parameters=parameters, return_type=result))
