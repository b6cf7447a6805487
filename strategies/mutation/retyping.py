"""Changes a width or a lane count throughout a function.

Each operation that is understood takes the new type. Any other stays as it is, behind casts.
"""

from collections.abc import Callable
from dataclasses import replace

from dagfuzz.model.program import Op, Parameter, Value
from dagfuzz.model.types import I1, I32, Type, shaped_like, structure, vector
from dagfuzz.strategies.mutation.calls import is_free_call, to_new_callee, true_of
from dagfuzz.strategies.mutation.editor import Editor, is_number
from dagfuzz.strategies.mutation.intrinsics import family_of
from dagfuzz.strategies.mutation.operands import defined, without_promises
from dagfuzz.strategies.mutation.operations import accessed_type, can_be_atomic
from dagfuzz.strategies.mutation.values import (
    cast_between,
    converted,
    from_members,
    integer_in,
    integer_text,
    members_of,
    new_constant,
    new_element,
    new_length,
)

Change = Callable[[Type], Type]

_OF_ANY_TYPE = ("load", "store", "atomicrmw", "cmpxchg", "phi", "freeze", "fneg")


def change_width(e: Editor) -> None:
    """Of one type, or of every type with its lanes."""
    old = _some_type(e, lambda type_: type_.element != I1)
    element = new_element(e, old.element, old)
    if e.one_in(2):
        _retype(e, lambda t: shaped_like(t, element) if t.element == old.element else t)
    else:
        _retype(e, lambda t: shaped_like(t, element) if t == old else t)


def change_lanes(e: Editor) -> None:
    """Of one type, or of every type with as many. A scalar counts as a vector with none."""
    old = _some_type(e, lambda type_: type_.is_vector or e.one_in(4))
    length, is_alone = new_length(e, old), e.one_in(3) or not old.is_vector
    to_scalar = old.is_vector and e.one_in(6)

    def change(type_: Type) -> Type:
        if type_ != (old if is_alone else shaped_like(old, type_.element)):
            return type_
        return type_.element if to_scalar else vector(length, type_.element, old.is_scalable)

    _retype(e, change)


def change_lane_size(e: Editor) -> None:
    """A vector keeps its size, and is cut into other lanes."""
    old = _some_type(e, lambda type_: type_.is_vector and type_.element != I1)
    element = new_element(e, old.element, old)
    length = old.length * old.element.bits // element.bits
    e.require(length > 1)
    _retype(e, lambda t: vector(length, element, old.is_scalable) if t == old else t)


def _some_type(e: Editor, wanted: Callable[[Type], bool]) -> Type:
    values = (v for op in e.ops() for v in (op.result, *op.operands) if v and v.is_local)
    types = dict.fromkeys(value.type for value in values)
    return e.pick([type_ for type_ in types if is_number(type_) and wanted(type_)])


def _retype(e: Editor, change_number: Change) -> None:
    def change(type_: Type) -> Type:
        return change_number(type_) if is_number(type_) else type_

    header, owns_signature = e.header, e.owns_signature
    if owns_signature:
        result = change(header.return_type)
        e.header = replace(
            header,
            parameters=tuple(
                Parameter(Value(new := change(type_), name), true_of(words, type_, new))
                for (type_, name), words in header.parameters
            ),
            return_type=result,
            return_attributes=true_of(header.return_attributes, header.return_type, result),
        )
    # First each operation says which types it wants and gives. Then casts make up the difference.
    before = {label: list(ops) for label, ops in e.blocks.items()}
    types = {value.text: value.type for value, _ in e.header.parameters}
    for ops in e.blocks.values():
        for position, op in enumerate(ops):
            if op.opcode != "ret" or owns_signature:
                ops[position] = op = _with_types(e, op, change, types)
            if op.result:
                types[op.result.text] = op.type
    for label, ops in before.items():
        # From the end, since casts move what follows them.
        for position in reversed(range(len(ops))):
            _fit_operands(e, label, position, ops[position], types)


def _with_types(e: Editor, op: Op, change: Change, defined_as: dict[str, Type]) -> Op:
    """With the types that it has from now on. Its operands do not have them yet."""
    old = [value.type for value in op.operands]
    new, result = list(map(change, old)), change(op.type)
    if op.opcode == "extractvalue" and (whole := defined_as.get(op.operands[0].text)):
        new, result = [whole], op.type if whole == old[0] else whole.fields[op.indices[0]]
    if not old or (new, result) == (old, op.type):
        return op
    changed = _reconciled(e, op, new, result)
    if changed is None:
        return op
    typed = (Value(type_, text) for type_, (_, text) in zip(new, changed.operands, strict=True))
    changed = without_promises(changed)._replace(operands=tuple(typed))
    return to_new_callee(e, changed) if changed.calls_function else changed


def _reconciled(e: Editor, op: Op, types: list[Type], result: Type) -> Op | None:
    """Makes `types` and the result agree as the opcode demands. None if that cannot be done."""
    first = types[0]
    if op.traits.compares:
        result = shaped_like(first, I1)
    elif op.opcode == "bitcast":
        if not first.bits == result.bits != 0:
            return None
    elif op.traits.form == "cast":
        if not (is_number(first) and is_number(result)):
            return None
        if first == op.operands[0].type:
            first = types[0] = shaped_like(result, first.element)
        result = shaped_like(first, result.element)
        opcode = cast_between(e, first, result, preferred=op.opcode)
        op = op._replace(opcode=opcode, modifier=op.modifier * (opcode == op.opcode))
    elif op.opcode == "select":
        types[0] = shaped_like(result, I1) if op.operands[0].type.is_vector else I1
    elif op.opcode in ("extractelement", "insertelement", "shufflevector"):
        if not first.is_vector:
            return None
        if op.opcode == "shufflevector":
            result = vector(result.length, first.element, first.is_scalable)
            types[2] = shaped_like(result, I32)
        else:
            types[1:] = [first.element] * (len(types) - 2) + [op.operands[-1].type]
            result = first.element if op.opcode == "extractelement" else first
    elif op.call and (family := family_of(op)):
        if not family.accepts(first):
            return None
        types[:-1] = family.argument_types(first)
        result = family.result_type(first, op.type)
        callee = Value(types[-1], family.symbol(op.intrinsic, first, result))
        op = op._replace(operands=(*op.operands[:-1], callee), call=e.call())
    elif op.call and is_free_call(e, op):
        pairs = zip(op.arguments, types, strict=False)
        call = op.call._replace(
            argument_attributes=tuple(true_of(words, v.type, new) for (v, words), new in pairs),
            result_attributes=true_of(op.call.result_attributes, op.type, result),
        )
        op = op._replace(call=call)
    elif op.access and op.access.ordering:
        accessed = result if op.opcode == "load" else types[op.opcode != "store"]
        if not can_be_atomic(accessed) or accessed.is_float != accessed_type(op).is_float:
            return None
        op = op._replace(access=op.access._replace(align=accessed.bits // 8))
        result = structure(accessed, I1) if op.opcode == "cmpxchg" else result
    elif op.opcode == "extractvalue":
        if first == op.operands[0].type:
            return None
    elif op.traits.form != "binary" and op.opcode not in (*_OF_ANY_TYPE, "ret"):
        return None
    return op._replace(result=op.result and Value(result, op.result.text))


def _fit_operands(e: Editor, label: str, position: int, old: Op, types: dict[str, Type]) -> None:
    op = e.blocks[label][position]
    # An operand bundle has no place for a cast, and a debug record is better lost than given one.
    kept_as_is = op.uses if op.is_debug else op.uses[len(op.operands) :]
    if any(types.get(text, type_) != type_ for type_, text in kept_as_is):
        e.require(op.is_debug)
        del e.blocks[label][position]
        return
    operands = list(op.operands)
    constants: dict[str | int, Value] = {}  # a `phi` takes one value from each block
    e.label, e.position = label, position
    for slot, (wanted, given) in enumerate(zip(op.operands, old.operands, strict=True)):
        given = Value(types.get(given.text, given.type), given.text)
        if given.type == wanted.type:
            continue
        if not given.is_local:
            fitted = _mask(op, old) if op.opcode == "shufflevector" and slot == 2 else None
            source = op.labels[slot] if op.opcode == "phi" else slot
            made = fitted or _constant(e, given, wanted.type)
            operands[slot] = constants.setdefault(source, made)
        else:
            # A cast on an edge would need a block of its own.
            e.require(op.opcode != "phi" and e.is_open)
            operands[slot] = converted(e, given, wanted.type)
    if op != old:
        operands = [defined(op, slot, value) for slot, value in enumerate(operands)]
    if op.opcode == "shufflevector" and op.operands[0].type != old.operands[0].type:
        operands[2] = _mask(op, old)
    e.replace(op._replace(operands=tuple(operands)))


def _mask(op: Op, old: Op) -> Value:
    """Each lane comes from the operand that it came from."""
    was, now = old.operands[0].type.length, op.operands[0].type.length
    if op.type.is_scalable:
        return Value(op.operands[2].type, "zeroinitializer")
    picked = map(integer_in, members_of(old.operands[2]))
    texts = ["poison" if n is None else str(n // was * now + n % was % now) for n in picked]
    return from_members(op.operands[2].type, texts)


def _constant(e: Editor, old: Value, type_: Type) -> Value:
    """One that plays the same part: the width, the top bit and a mask below it follow the type."""
    if old.is_undefined or old.text == "zeroinitializer":
        return Value(type_, old.text)
    members = members_of(old)
    if old.type.element == type_.element and (len(members) > 1 or " " not in members[0]):
        return from_members(type_, members)
    numbers = [each for each in map(integer_in, members) if each is not None]
    if not type_.element.is_integer or len(numbers) < len(members):
        return new_constant(e, type_)
    was, now = old.type.element.bits, type_.element.bits
    follows = {
        was - 1: now - 1,
        -1 << was - 1: 1 << now - 1,
        (1 << was - 1) - 1: (1 << now - 1) - 1,
    }
    if e.one_in(2):
        numbers = [follows.get(each, each) for each in numbers]
    return from_members(type_, [integer_text(now, each) for each in numbers])
