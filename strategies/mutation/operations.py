"""Mutations of what an operation does: its opcode, predicate, flags and ordering."""

from collections.abc import Sequence

from dagfuzz.model.program import FAST_MATH, Op, Value
from dagfuzz.model.types import I1, I32, METADATA, PTR, Type, shaped_like
from dagfuzz.strategies.mutation.editor import Editor, is_number, operation
from dagfuzz.strategies.mutation.intrinsics import BLOCK_OPERATIONS, FAMILIES, Family, family_of
from dagfuzz.strategies.mutation.operands import defined, without_promises
from dagfuzz.strategies.mutation.values import (
    cast_between,
    converted,
    new_value,
    shuffle_mask,
    whole_number,
)

_DIVISIONS = ("udiv", "sdiv", "urem", "srem")
_INTEGER_OPCODES = ("add", "sub", "mul", "and", "or", "xor", "shl", "lshr", "ashr") * 3 + _DIVISIONS
_FLOAT_OPCODES = ("fadd", "fsub", "fmul", "fdiv")
_PREDICATES = {
    "icmp": ("eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"),
    "fcmp": (*(o + p for o in "ou" for p in ("eq", "ne", "lt", "le", "gt", "ge")), "ord", "uno"),
}
# Those that LLVM 19 reads, so that a mutant is valid for any `llc`.
_FLAGS = {
    **dict.fromkeys(("add", "sub", "mul", "shl", "trunc"), ("nuw", "nsw")),
    **dict.fromkeys(("lshr", "ashr", "udiv", "sdiv"), ("exact",)),
    **dict.fromkeys(("zext", "uitofp"), ("nneg",)),
    **dict.fromkeys((*_FLOAT_OPCODES, "frem", "fneg", "fcmp"), tuple(sorted(FAST_MATH))),
    "or": ("disjoint",),
    "getelementptr": ("inbounds", "nuw"),
}
_ORDERINGS = {
    "load": ("", "unordered", "monotonic", "acquire", "seq_cst"),
    "store": ("", "unordered", "monotonic", "release", "seq_cst"),
    "atomicrmw": ("monotonic", "acquire", "release", "acq_rel", "seq_cst"),
    "cmpxchg": ("monotonic monotonic", "acquire acquire", "acq_rel monotonic", "seq_cst seq_cst"),
    "fence": ("acquire", "release", "acq_rel", "seq_cst"),
}
_UPDATES = ("xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin")
_FLOAT_UPDATES = ("xchg", "fadd", "fsub", "fmax", "fmin")


def computation(e: Editor, type_: Type, given: Sequence[Value]) -> Op:
    """An operation with this result, on as many of the `given` values of that type as it takes."""
    operands = list(given)

    def operand() -> Value:
        return operands.pop(0) if operands else new_value(e, type_)

    kind = e.rng.randrange(10)
    is_strict = e.is_strict and type_.element.is_float
    if kind < 5 and not is_strict:
        opcodes = _FLOAT_OPCODES if type_.element.is_float else _INTEGER_OPCODES
        left, right = operand(), operand()
        op = operation(e.pick(opcodes), type_)
        return op._replace(operands=(left, defined(op, 1, right)))
    if kind == 5:
        left, right = operand(), operand()
        return operation("select", type_, condition(e, left), left, right)
    if kind == 6 and type_.is_vector and not type_.is_scalable:
        mask = shuffle_mask(e, type_.length, type_)
        return operation("shufflevector", type_, operand(), operand(), mask)
    if kind == 7 and type_.is_vector:
        lane = whole_number(I32, e.rng.randrange(type_.length))
        return operation("insertelement", type_, operand(), new_value(e, type_.element), lane)
    if kind == 7:
        return operation("fneg" if type_.is_float else "freeze", type_, operand())
    families = [
        family
        for family in FAMILIES
        if family.result in "TO"
        and family.accepts(type_)
        and ("M" in family.arguments) == is_strict
    ]
    family = e.pick(families)
    kinds = zip(family.arguments, family.argument_types(type_), strict=True)
    arguments = [operand() if kind == "T" else _argument(e, kind, each) for kind, each in kinds]
    if family.arguments.endswith("MM"):
        arguments[-2] = Value(METADATA, '!"round.dynamic"')
    call = intrinsic_call(e, family, e.pick(family.names.split()), type_, arguments)
    if family.result == "O":
        return operation("extractvalue", type_, e.insert(call), indices=(0,))
    return call


def _argument(e: Editor, kind: str, type_: Type) -> Value:
    if kind == "M":
        return Value(type_, '!"fpexcept.strict"')
    return whole_number(I1, e.roll()) if kind == "B" else new_value(e, type_)


def intrinsic_call(e: Editor, family: Family, name: str, chosen: Type, given: list[Value]) -> Op:
    result = family.result_type(given[0].type, chosen)
    callee = Value(PTR, family.symbol(name, given[0].type, result))
    return operation("call", result, *given, callee, call=e.call())


def condition(e: Editor, value: Value) -> Value:
    """A comparison of `value`, lane by lane."""
    if e.is_strict and value.type.element.is_float:
        value = converted(e, value, shaped_like(value.type, I32))
    opcode = "fcmp" if value.type.element.is_float else "icmp"
    other, predicate = new_value(e, value.type), e.pick(_PREDICATES[opcode])
    return e.emit(opcode, shaped_like(value.type, I1), value, other, modifier=predicate)


def change_opcode(e: Editor) -> None:
    """Any computation becomes any other of its type."""
    op = e.visit(lambda op: is_number(op.type) and (op.traits.is_pure or family_of(op)))
    alike = [value for value in op.operands if value.type == op.type]
    e.require(alike)
    e.replace(computation(e, op.type, alike)._replace(result=op.result))


def change_to_sibling(e: Editor) -> None:
    """`zext` becomes `sext`, `floor` becomes `ceil`, and an `atomicrmw` computes something else."""
    op = e.visit(lambda op: family_of(op) or op.traits.form == "cast" or op.opcode == "atomicrmw")
    source = op.operands[0].type
    if family := family_of(op):
        symbol = family.symbol(e.pick(family.names.split()), source, op.type)
        e.set_operand(-1, op.operands[-1]._replace(text=symbol))
    elif op.opcode == "atomicrmw":
        e.require(op.type.is_integer or op.type.is_float)
        e.replace(op._replace(modifier=e.pick(_FLOAT_UPDATES if op.type.is_float else _UPDATES)))
    else:
        e.require(op.opcode != "bitcast" and is_number(source) and is_number(op.type))
        e.replace(op._replace(opcode=cast_between(e, source, op.type), modifier=""))


def change_predicate(e: Editor) -> None:
    op = e.visit(lambda op: op.traits.compares)
    flags = [word for word in op.modifier.split() if word in FAST_MATH]
    e.replace(op._replace(modifier=" ".join([*flags, e.pick(_PREDICATES[op.opcode])])))


def toggle_flag(e: Editor) -> None:
    def flags_of(op: Op) -> tuple[str, ...]:
        takes_fast_math = op.opcode == "select" or family_of(op)
        is_float = takes_fast_math and is_number(op.type) and op.type.element.is_float
        return _FLAGS.get("fadd" if is_float else op.opcode, ())

    op = e.visit(flags_of)
    flag, words = e.pick(flags_of(op)), op.modifier.split()
    words = [word for word in words if word != flag] if flag in words else [flag, *words]
    e.replace(op._replace(modifier=" ".join(words)))


def can_be_atomic(type_: Type) -> bool:
    return type_ == PTR or (not type_.is_vector and type_.bits in (8, 16, 32, 64, 128))


def accessed_type(op: Op) -> Type:
    return op.type if op.opcode == "load" else op.operands[op.opcode != "store"].type


def change_ordering(e: Editor) -> None:
    op = e.visit(lambda op: op.opcode in _ORDERINGS and e.reserved.isdisjoint(op.operands))
    assert op.access
    access = op.access._replace(ordering=e.pick(_ORDERINGS[op.opcode]))
    if not access.ordering:
        access = access._replace(scope="")
    elif not op.access.ordering:
        e.require(can_be_atomic(type_ := accessed_type(op)))
        access = access._replace(
            align=max((type_.bits or e.profile.pointer_bits) // 8, access.align)
        )
    e.replace(without_promises(op)._replace(access=access))


def change_access(e: Editor) -> None:
    """Whether it is volatile, or how it is aligned."""
    op = e.visit(lambda op: op.traits.address is not None or op.intrinsic in BLOCK_OPERATIONS)
    e.require(e.reserved.isdisjoint(op.operands))
    if op.access is None:
        e.require(len(op.operands) == 5)
        e.set_operand(3, whole_number(I1, e.roll()))
    elif op.access.ordering or e.one_in(2):
        access = op.access._replace(volatile=not op.access.volatile)
        e.replace(without_promises(op)._replace(access=access))
    else:
        e.replace(op._replace(access=op.access._replace(align=1 << e.rng.randrange(6))))
