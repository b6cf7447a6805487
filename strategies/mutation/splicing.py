"""Copies a computation from another function into this one."""

from dagfuzz.model.program import Op, Program, Value
from dagfuzz.model.types import PTR
from dagfuzz.strategies.mutation.calls import is_free_call, to_new_callee
from dagfuzz.strategies.mutation.editor import Editor, is_number, is_plain
from dagfuzz.strategies.mutation.growth import store
from dagfuzz.strategies.mutation.intrinsics import family_of, is_foreign
from dagfuzz.strategies.mutation.operands import visit_operand
from dagfuzz.strategies.mutation.values import address, converted, new_value

_LENGTHS = (1, 2, 3, 4, 6, 10)
_SUBTARGET = ('"target-', '"aarch64_', "vscale_range", '"use-soft-float"', '"min-legal-vector')


def splice(e: Editor) -> None:
    """The copy starts from an operand of this function, and its result takes that one's place."""
    donor = e.pick(e.donors)
    e.require(("strictfp" in donor.attributes) == e.is_strict)
    is_alike = _subtarget(donor) == _subtarget(e.header)
    ops = [op for op in e.pick(donor.blocks).ops if _can_copy(e, op, is_alike)]
    end = e.pick(range(len(ops))) + 1
    slot, old = visit_operand(e, lambda value: is_number(value.type) and value.is_local)
    copies: dict[Value, Value] = {}
    unfed = [old]

    def copy_of(value: Value) -> Value:
        if value not in copies and value.type == PTR:
            copies[value] = address(e, written=True)
        elif value not in copies and value.is_local:
            e.require(is_number(value.type))
            is_fed = unfed and (value.type == old.type or e.one_in(2))
            copies[value] = (
                converted(e, unfed.pop(), value.type)
                if is_fed
                else new_value(e, value.type, may_be_constant=False)
            )
        return copies.get(value, value)

    unused: list[Value] = []
    for op in ops[max(end - e.pick(_LENGTHS), 0) : end]:
        given, callee = (op.operands[:-1], op.operands[-1:]) if op.call else (op.operands, ())
        copy = op._replace(operands=(*map(copy_of, given), *callee), metadata=(), feature="")
        if copy.access:
            copy = copy._replace(access=copy.access._replace(offset=0))
        result = e.insert(to_new_callee(e, copy, tail="") if op.calls_function else copy)
        unused = [value for value in unused if value not in copy.operands]
        if op.result:
            copies[op.result] = result
            unused += [result] * is_number(result.type)
    if unused and not unfed:
        e.set_operand(slot, converted(e, unused.pop(), old.type))
    for value in unused:
        store(e, value)


def portable(program: Program) -> Program:
    """As a donor under any settings: without what only some subtargets can select."""

    def is_portable(op: Op) -> bool:
        is_scalable = any(value.type.is_scalable for value in (*op.operands, op.result) if value)
        return not (is_scalable or is_foreign(op))

    return program.map_ops(lambda op: op if is_portable(op) else None)


def _subtarget(program: Program) -> tuple[str, ...]:
    return program.convention, *(each for each in program.attributes if each.startswith(_SUBTARGET))


def _can_copy(e: Editor, op: Op, is_alike: bool) -> bool:
    """Whether it needs nothing of its own module, nor of the operations around it."""
    given = op.operands[:-1] if op.call else op.operands
    types = [value.type for value in (*given, op.result) if value]
    spelling = " ".join([*types, op.element, *(words for _, words in op.arguments if op.call)])
    constants = (text for type_, text in given if type_ != PTR and text[0] != "%")
    if "%" in spelling or any(sigil in text for text in constants for sigil in "@%"):
        return False
    if op.traits.terminator or op.asm or any(t.is_scalable and not is_alike for t in types):
        return False
    if any(type_.has_pointer and type_ != PTR for type_ in types):
        return False
    if op.calls_function:
        can_call = e.has("call") and e.is_ordinary and not e.has_funclets
        return can_call and is_free_call(e, op) and op.operands[-1].is_symbol
    if op.call and not family_of(op):
        # Where both compile for one subtarget, its own arithmetic is as good here as there.
        computes = is_number(op.type) and any(v.is_local and is_number(v.type) for v in given)
        return is_alike and computes and not op.call.bundles and all(map(is_plain, types))
    return op.traits.is_pure or op.call is not None or op.traits.form in ("access", "fence")
