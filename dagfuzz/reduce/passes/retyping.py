"""Passes that change a type throughout, so that a case has a rare one only if it needs it."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from dagfuzz.model.program import Op, Parameter, Program, Value
from dagfuzz.model.types import I32, I64, Type, mangled, shaped_like
from dagfuzz.reduce.passes.details import values_in, values_of, without_flags
from dagfuzz.reduce.passes.editing import Edits, has_constants, tidy, with_operand, zero

Change = Callable[[Type], Type]

_DOUBLE = Type("double")
_ANY_TYPE = ("load", "store", "ret", "phi", "select", "freeze")
_BY_LANE = ("extractelement", "insertelement", "shufflevector")
_RESIZING = ("trunc", "zext", "sext", "fptrunc", "fpext")
_FIXED_TYPES = ("bitcast", "getelementptr", "alloca", "switch", "extractvalue", "insertvalue")


def simplify_types(program: Program) -> Edits:
    """A type becomes `i32` or its own lane, where no operation depends on it."""
    for type_ in dict.fromkeys(value.type for value in values_of(program)):
        if type_.is_aggregate or type_.is_vector or (type_.bits >= 32 and type_ != I32):
            yield _replacements(program, type_)


def make_types_plain(program: Program) -> Edits:
    """Every vector becomes its lane. Then each rare float or wide integer becomes a usual one."""
    yield _lane_wise(program, lambda type_: type_.element if type_.is_vector else type_)
    for rare in dict.fromkeys(value.type.element for value in values_of(program)):
        if rare.is_float and rare not in ("float", "double"):
            yield _lane_wise(program, _lanes_from(rare, _DOUBLE), resizes=True)
        elif rare.is_integer and rare.bits > 64:
            yield _lane_wise(program, _lanes_from(rare, I64), resizes=True)


def _replacements(program: Program, old: Type) -> Iterator[Program]:
    users = [op for op in program.ops() if any(value.type == old for value in values_in(op))]
    fussy = [op for op in users if op.opcode not in _ANY_TYPE and not op.calls_function]
    by_lane = any(op.opcode == "select" and op.operands[0].type.is_vector for op in users)
    if by_lane or not has_constants(old) or not all(_takes_like_types(op, old) for op in fussy):
        return
    plain = program.map_ops(without_flags)
    if (old.is_aggregate or old.bits >= 32) and (old.element.is_integer or not fussy):
        yield _retyped(plain, lambda type_: I32 if type_ == old else type_)
    if old.is_vector:
        yield _retyped(plain, lambda type_: old.element if type_ == old else type_)


def _takes_like_types(op: Op, old: Type) -> bool:
    """Whether `op` works as well on another type with lanes of the same kind."""
    if op.traits.compares:
        return op.opcode == "icmp" and not old.is_vector
    return op.traits.form == "binary" or op.opcode == "fneg"


def _lanes_from(old: Type, new: Type) -> Change:
    return lambda t: shaped_like(t, new) if t.element == old and not t.is_aggregate else t


def _lane_wise(program: Program, change: Change, resizes: bool = False) -> Iterator[Program]:
    changed = [op for op in program.ops() if any(change(t) != t for t, _ in values_in(op))]
    constants = (v.type for op in changed for v in op.uses if not v.is_local and v.type.is_vector)
    if all(_allows(op, resizes) for op in changed) and all(map(has_constants, constants)):
        yield _retyped(program, change)


def _allows(op: Op, resizes: bool) -> bool:
    name = op.intrinsic.removeprefix("experimental.constrained.") or op.opcode
    if op.opcode in _FIXED_TYPES or op.asm or (op.access and op.access.ordering):
        return False
    if not op.intrinsic:
        return name not in (_RESIZING if resizes else _BY_LANE)
    # The types of other intrinsics follow rules of their own.
    is_overloaded = op.callee != f"@llvm.{op.intrinsic}"
    is_lane_wise = set(name.split(".")[1:]) <= {"sat", "fix"} and not name.endswith("stepvector")
    is_resized = resizes and name in ("fptrunc", "fpext")
    return is_overloaded and is_lane_wise and not is_resized and not op.type.is_aggregate


def _retyped(program: Program, change: Change) -> Program:
    def retype(value: Value) -> Value:
        new = change(value.type)
        if new == value.type or value.is_local:
            return Value(new, value.text)
        return Value(new, "1") if new.is_integer and new.bits > 1 else zero(new)

    def retype_op(op: Op) -> Op:
        if op.intrinsic:
            names = {mangled(type_): mangled(change(type_)) for type_, _ in values_in(op)}
            symbol = ".".join(names.get(part, part) for part in op.callee.split("."))
            op = with_operand(op, len(op.operands) - 1, Value(op.operands[-1].type, symbol))
        return op.map_uses(retype)._replace(result=op.result and retype(op.result))

    parameters = tuple(Parameter(retype(value), words) for value, words in program.parameters)
    retyped = program.map_ops(retype_op)
    return tidy(replace(retyped, parameters=parameters, return_type=change(program.return_type)))
