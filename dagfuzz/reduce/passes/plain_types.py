"""A pass that makes a rare type plain throughout, so that a case has one only if it needs it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from dagfuzz.model.program import Op, Parameter, Program, Value
from dagfuzz.model.types import I64, Type, shaped_like
from dagfuzz.reduce.passes.details import values_of
from dagfuzz.reduce.passes.editing import has_constants, is_opaque_call, map_ops, tidy, zero
from dagfuzz.reduce.passes.operations import Places

_DOUBLE = Type("double")
_BY_LANE = ("extractelement", "insertelement", "shufflevector")
_RESIZING = ("trunc", "zext", "sext", "fptrunc", "fpext")
_FIXED_TYPES = ("bitcast", "getelementptr", "alloca", "switch", "extractvalue", "insertvalue")
# The types of other intrinsics follow rules of their own.
_LANE_WISE = re.compile(r"@llvm\.(?:experimental\.constrained\.)?\w+(?:\.sat|\.fix)*(\.[vifb]\w+)+")
_VECTOR_ONLY = re.compile(r"\.(?:vector|masked|vp)\.|stepvector")


def make_types_plain(program: Program) -> Places:
    """Every vector becomes its lane. Then each rare float or wide integer becomes a usual one."""
    yield _retyped(program, lambda type_: type_.element if type_.is_vector else type_)
    for rare in dict.fromkeys(value.type.element for value in values_of(program)):
        if rare.is_float and rare not in ("float", "double"):
            yield _retyped(program, _lanes_from(rare, _DOUBLE), resizes=True)
        elif rare.is_integer and rare.bits > 64:
            yield _retyped(program, _lanes_from(rare, I64), resizes=True)


def _lanes_from(old: Type, new: Type) -> Callable[[Type], Type]:
    return lambda t: shaped_like(t, new) if t.element == old and not t.is_aggregate else t


def _retyped(
    program: Program, change: Callable[[Type], Type], resizes: bool = False
) -> Iterator[Program]:
    def retype(value: Value) -> Value:
        new = change(value.type)
        if new == value.type or value.is_local:
            return Value(new, value.text)
        return Value(new, "1") if new.is_integer and new.bits > 1 else zero(new)

    def retype_op(op: Op) -> Op:
        operands = tuple(map(retype, op.operands))
        if op.call and not is_opaque_call(op) and _changes(op, change):
            operands = (*operands[:-1], _remangled(op, change))
        return op._replace(result=op.result and retype(op.result), operands=operands)

    changed = [op for op in program.ops() if _changes(op, change)]
    constants = (v for op in changed for v in op.operands if not v.is_local and v.type.is_vector)
    if all(_allows(op, resizes) for op in changed) and all(
        has_constants(v.type) for v in constants
    ):
        parameters = tuple(Parameter(retype(value), words) for value, words in program.parameters)
        retyped = map_ops(program, retype_op)
        yield tidy(replace(retyped, parameters=parameters, return_type=change(program.return_type)))


def _changes(op: Op, change: Callable[[Type], Type]) -> bool:
    return any(change(value.type) != value.type for value in (*op.operands, op.result) if value)


def _allows(op: Op, resizes: bool) -> bool:
    if op.opcode in _FIXED_TYPES or op.opcode in (_RESIZING if resizes else _BY_LANE):
        return False
    if op.call and not is_opaque_call(op):
        callee = op.operands[-1].text
        if resizes and any(f".{name}." in callee for name in _RESIZING[3:]):
            return False
        is_whole = not op.result or not op.result.type.is_aggregate
        return is_whole and bool(_LANE_WISE.fullmatch(callee)) and not _VECTOR_ONLY.search(callee)
    return not (op.access and op.access.ordering)


def _remangled(op: Op, change: Callable[[Type], Type]) -> Value:
    *arguments, callee = op.operands
    names = {_mangled(v.type): _mangled(change(v.type)) for v in (*arguments, op.result) if v}
    return Value(callee.type, ".".join(names.get(part, part) for part in callee.text.split(".")))


def _mangled(type_: Type) -> str:
    lane = type_.element
    named = {"bfloat": "bf16", "ppc_fp128": "ppcf128"}.get(str(lane))
    scalar = named or f"{'f' if lane.is_float else 'i'}{lane.bits}"
    return f"v{type_.length}{scalar}" if type_.is_vector else scalar
