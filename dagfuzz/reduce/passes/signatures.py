"""Passes that simplify the function's own signature and those of its calls."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from dagfuzz.model.program import Op, Parameter, Program, Value
from dagfuzz.reduce.passes.editing import (
    fresh_names,
    is_musttail,
    is_opaque_call,
    map_ops,
    mirrors_parameters,
    substitute,
    tidy,
    used_values,
    with_op,
    with_operand,
    without_argument,
    zero,
)
from dagfuzz.reduce.passes.operations import Places, may_be_zero
from dagfuzz.reduce.reduction import run_lengths, runs

_ATTRIBUTE = re.compile(r"align \d+|\w+\(.*?\)|\S+")
_BYVAL = re.compile(r"byval\(.*?\)")
_ARRAY_LENGTH = re.compile(r"(?<=^byval\(\[)\d+")


def drop_arguments(program: Program) -> Places:
    for index, op in enumerate(program.ops()):
        if is_opaque_call(op) and not mirrors_parameters(op):
            for run in _all_then_runs(len(op.operands) - 1):
                yield _without_arguments(program, index, op, run)


def drop_unused_parameters(program: Program) -> Places:
    """An unused parameter still takes a register or a slot, so it too has to be tested."""
    used = used_values(map_ops(program, _without_forwarding))
    unused = [slot for slot, (value, _) in enumerate(program.parameters) if value not in used]
    for run in _all_then_runs(len(unused)):
        yield _without_parameters(program, unused[run.start : run.stop])


def replace_parameters(program: Program) -> Places:
    """Has another parameter or a constant do a parameter's work."""
    for slot in reversed(range(len(program.parameters))):
        yield _parameter_replacements(program, slot)


def simplify_calls(program: Program) -> Places:
    used = used_values(program)
    for index, op in enumerate(program.ops()):
        if is_opaque_call(op):
            for simpler in _simpler_calls(program, op, used):
                yield _once(with_op(program, index, simpler))


def simplify_function(program: Program) -> Places:
    def plain_convention(op: Op) -> Op:
        return (
            op._replace(call=op.call._replace(convention="")) if is_musttail(op) and op.call else op
        )

    def not_variadic(op: Op) -> Op:
        if op.call and is_musttail(op):
            return op._replace(call=op.call._replace(fixed_arguments=None))
        return op

    def relaxed(op: Op) -> Op:
        return op._replace(call=op.call._replace(attributes="")) if op.call else op

    for attribute in program.attributes:
        kept = tuple(other for other in program.attributes if other != attribute)
        edited = map_ops(program, relaxed) if attribute == "strictfp" else program
        yield _once(replace(edited, attributes=kept))
    yield _once(replace(map_ops(program, plain_convention), convention=""))
    yield _once(replace(map_ops(program, not_variadic), variadic=False))
    yield _once(replace(program, return_attributes=""))
    for slot, parameter in enumerate(program.parameters):
        simpler = _simpler_attributes(parameter.attributes)
        yield (_with_parameter_attributes(program, slot, attributes) for attributes in simpler)


def _once(program: Program) -> Iterator[Program]:
    yield tidy(program)


def _all_then_runs(count: int) -> Iterator[range]:
    for length in (count, *run_lengths(count)) if count else ():
        yield from runs(count, length)


def _without_forwarding(op: Op) -> Op:
    return op._replace(operands=op.operands[-1:]) if mirrors_parameters(op) else op


def _dropping(op: Op, slots: Sequence[int]) -> Op:
    for slot in reversed(slots):
        op = without_argument(op, slot)
    return op


def _without_arguments(program: Program, index: int, op: Op, slots: range) -> Iterator[Program]:
    yield tidy(with_op(program, index, _dropping(op, slots)))


def _without_parameters(program: Program, slots: Sequence[int]) -> Iterator[Program]:
    kept = tuple(each for slot, each in enumerate(program.parameters) if slot not in slots)
    changed = map_ops(program, lambda op: _dropping(op, slots) if mirrors_parameters(op) else op)
    yield tidy(replace(changed, parameters=kept))


def _parameter_replacements(program: Program, slot: int) -> Iterator[Program]:
    value = program.parameters[slot].value
    # A pointer with a type, such as `byval`, is to an object that may be too small.
    others = [
        other
        for other, attributes in program.parameters
        if other.type == value.type and other != value and "(" not in attributes
    ]
    callees = {op.operands[-1] for op in program.ops() if op.call}
    if value in callees or callees.intersection(others):
        others = []
    for other in others[:1] + [zero(value.type)] * may_be_zero(program, value):
        yield from _without_parameters(substitute(program, {value: other}), [slot])


def _simpler_calls(program: Program, op: Op, used: set[Value]) -> Iterator[Op]:
    assert op.call is not None
    call, callee = op.call, op.operands[-1]
    if not callee.is_symbol:
        direct = Value(callee.type, next(fresh_names(program, "@callee")))
        yield with_operand(op, len(op.operands) - 1, direct)
    if op.result and op.result not in used:
        yield op._replace(result=None, call=call._replace(result_attributes=""))
    yield op._replace(call=call._replace(tail=""))
    yield op._replace(call=call._replace(convention=""))
    yield op._replace(call=call._replace(fixed_arguments=None))
    yield op._replace(call=call._replace(result_attributes=""))
    if "strictfp" not in program.attributes:
        yield op._replace(call=call._replace(attributes=""))
    for slot, attributes in enumerate(call.argument_attributes):
        for simpler in _simpler_attributes(attributes):
            yield _with_argument_attributes(op, slot, simpler)


def _simpler_attributes(attributes: str) -> Iterator[str]:
    """None of them, then all but one, then a smaller `byval` object."""
    words = _ATTRIBUTE.findall(attributes)
    if words:
        yield ""
    for word in words:
        yield " ".join(other for other in words if other != word)
        if length := _ARRAY_LENGTH.search(word):
            for shorter in (int(length[0]) // 8, int(length[0]) // 2):
                smaller = _ARRAY_LENGTH.sub(str(max(shorter, 1)), word)
                yield _BYVAL.sub(smaller, attributes)


def _with_argument_attributes(op: Op, slot: int, attributes: str) -> Op:
    assert op.call is not None
    old = op.call.argument_attributes
    changed = (*old[:slot], attributes, *old[slot + 1 :])
    return op._replace(call=op.call._replace(argument_attributes=changed))


def _with_parameter_attributes(program: Program, slot: int, attributes: str) -> Program:
    def mirror(op: Op) -> Op:
        return _with_argument_attributes(op, slot, attributes) if mirrors_parameters(op) else op

    parameters = list(program.parameters)
    parameters[slot] = Parameter(parameters[slot].value, attributes)
    return tidy(replace(map_ops(program, mirror), parameters=tuple(parameters)))
