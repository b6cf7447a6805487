"""Passes that simplify the function's own signature and those of its calls."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from dagfuzz.model.program import (
    NO_ATTRIBUTES,
    Attributes,
    Op,
    Parameter,
    Program,
    Value,
    attributes,
)
from dagfuzz.model.types import array
from dagfuzz.reduce.passes.editing import (
    Edits,
    fresh_names,
    mirrors_parameters,
    only,
    replaced,
    tidy,
    used_values,
    with_call,
    with_op,
    with_operand,
    without,
    zero,
)
from dagfuzz.reduce.passes.operations import may_be_zero
from dagfuzz.reduce.reduction import all_then_runs


def drop_arguments(program: Program) -> Edits:
    for index, op in enumerate(program.ops()):
        if op.calls_function and not mirrors_parameters(op):
            for run in all_then_runs(len(op.operands) - 1):
                yield _dropping(program, index, op, run)


def drop_unused_parameters(program: Program) -> Edits:
    """An unused parameter still takes a register or a slot, so it too has to be tested."""
    used = used_values(program.map_ops(_without_forwarding))
    unused = [slot for slot, (value, _) in enumerate(program.parameters) if value not in used]
    for run in all_then_runs(len(unused)):
        yield _without_parameters(program, unused[run.start : run.stop])


def replace_parameters(program: Program) -> Edits:
    """Has another parameter or a constant do a parameter's work."""
    for slot in reversed(range(len(program.parameters))):
        yield _parameter_replacements(program, slot)


def simplify_calls(program: Program) -> Edits:
    used = used_values(program)
    for index, op in enumerate(program.ops()):
        if op.calls_function:
            for simpler in _simpler_calls(program, op, used):
                yield only(with_op, program, index, simpler)


def simplify_function(program: Program) -> Edits:
    def with_musttails(**changes: Any) -> Program:
        return program.map_ops(lambda op: with_call(op, **changes) if op.is_musttail else op)

    relaxed = partial(with_call, attributes=())
    if len(program.attributes) > 2 and "strictfp" not in program.attributes:
        yield only(replace, program, attributes=())
    yield only(replace, program, linkage=())
    for attribute in program.attributes:
        kept = tuple(other for other in program.attributes if other != attribute)
        edited = program.map_ops(relaxed) if attribute == "strictfp" else program
        yield only(replace, edited, attributes=kept)
    yield only(replace, with_musttails(convention=""), convention="")
    yield only(replace, with_musttails(fixed_arguments=None), variadic=False)
    yield only(replace, program, return_attributes=NO_ATTRIBUTES)
    accessed = {value for op in program.ops() if not op.calls_function for value in op.uses}
    for slot, (value, words) in enumerate(program.parameters):
        simpler = _simpler_attributes(words)
        if value in accessed:  # a smaller object might end before the access does
            simpler = (each for each in simpler if each.byval in (None, words.byval))
        yield (_with_parameter_attributes(program, slot, each) for each in simpler)


def _without_forwarding(op: Op) -> Op:
    return op._replace(operands=op.operands[-1:]) if mirrors_parameters(op) else op


def _without_arguments(op: Op, slots: Sequence[int]) -> Op:
    assert op.call is not None
    fixed = op.call.fixed_arguments
    return with_call(
        op._replace(operands=without(op.operands, slots)),
        argument_attributes=without(op.call.argument_attributes, slots),
        fixed_arguments=fixed and fixed - sum(slot < fixed for slot in slots),
    )


def _dropping(program: Program, index: int, op: Op, slots: range) -> Iterator[Program]:
    yield tidy(with_op(program, index, _without_arguments(op, slots)))


def _without_parameters(program: Program, slots: Sequence[int]) -> Iterator[Program]:
    less = program.map_ops(
        lambda op: _without_arguments(op, slots) if mirrors_parameters(op) else op
    )
    yield tidy(replace(less, parameters=without(program.parameters, slots)))


def _parameter_replacements(program: Program, slot: int) -> Iterator[Program]:
    value = program.parameters[slot].value
    # A pointer with a type, such as `byval`, is to an object that may be too small.
    others = [
        other
        for other, words in program.parameters
        if other.type == value.type and other != value and not words.pointee
    ]
    callees = {op.operands[-1] for op in program.ops() if op.call}
    if value in callees or callees.intersection(others):
        others = []
    for other in others[:1] + [zero(value.type)] * may_be_zero(program, value):
        yield from _without_parameters(program.substitute({value.text: other.text}), [slot])


def _simpler_calls(program: Program, op: Op, used: set[Value]) -> Iterator[Op]:
    assert op.call is not None
    call, callee = op.call, op.operands[-1]
    if not callee.is_symbol:
        direct = Value(callee.type, next(fresh_names(program, "@callee")))
        yield with_operand(op, len(op.operands) - 1, direct)
    if op.result and op.result not in used:
        yield with_call(op._replace(result=None), result_attributes=NO_ATTRIBUTES)
    yield with_call(op, bundles=())
    yield with_call(op, tail="")
    yield with_call(op, convention="")
    yield with_call(op, fixed_arguments=None)
    yield with_call(op, result_attributes=NO_ATTRIBUTES)
    if "strictfp" not in program.attributes:
        yield with_call(op, attributes=())
    for slot, words in enumerate(call.argument_attributes):
        for simpler in _simpler_attributes(words):
            yield _with_argument_attributes(op, slot, simpler)


def _simpler_attributes(old: Attributes) -> Iterator[Attributes]:
    """None of them, then all but one, then a smaller `byval` object."""
    if not old:
        return
    yield NO_ATTRIBUTES
    for flag in old.flags:
        yield old.with_flags(*(other for other in old.flags if other != flag))
    yield attributes(*old.flags, align=old.align)
    for field in old.byval.fields if old.byval else ():
        yield attributes(*old.flags, byval=field, align=old.align)
    if old.byval and old.byval.is_array:
        for shorter in (old.byval.length // 8, old.byval.length // 2):
            smaller = array(max(shorter, 1), old.byval.element)
            yield attributes(*old.flags, byval=smaller, align=old.align)
    yield attributes(*old.flags, byval=old.byval, sret=old.sret)


def _with_argument_attributes(op: Op, slot: int, words: Attributes) -> Op:
    assert op.call is not None
    return with_call(op, argument_attributes=replaced(op.call.argument_attributes, slot, words))


def _with_parameter_attributes(program: Program, slot: int, words: Attributes) -> Program:
    def mirror(op: Op) -> Op:
        return _with_argument_attributes(op, slot, words) if mirrors_parameters(op) else op

    parameters = replaced(
        program.parameters, slot, Parameter(program.parameters[slot].value, words)
    )
    return tidy(replace(program.map_ops(mirror), parameters=parameters))
