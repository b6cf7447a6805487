"""Mutations of what an operation is given: other values, constants, masks and addresses."""

from collections.abc import Callable

from dagfuzz.model.program import Op, Value
from dagfuzz.model.types import I8, PTR, Type, integer
from dagfuzz.strategies.constants import constant
from dagfuzz.strategies.mutation.editor import Editor, is_number, is_plain
from dagfuzz.strategies.mutation.intrinsics import (
    BLOCK_OPERATIONS,
    SUBVECTOR_OPERATIONS,
    family_of,
    is_foreign,
)
from dagfuzz.strategies.mutation.values import (
    address,
    from_members,
    integer_in,
    integer_text,
    members_of,
    nearby_integer,
    new_constant,
    new_value,
    new_variable,
    shuffle_mask,
    whole_number,
)

_LANE_SLOT = {"extractelement": 1, "insertelement": 2}
_OFFSETS = (1, 2, 4, 8, 12, 16, 32, 64, 255, 256, 4096, -4, -8)


def free_slots(op: Op) -> list[int]:
    """The operands for which any other value of their type may stand."""
    slots: list[int] | range
    if family := family_of(op):
        slots = [slot for slot, kind in enumerate(family.arguments) if kind in "TEI"]
    elif op.intrinsic in BLOCK_OPERATIONS:
        slots = [slot for slot in (1, 2) if is_number(op.operands[slot].type)]
    elif is_foreign(op):
        arguments = enumerate(op.operands[:-1])
        slots = [slot for slot, value in arguments if value.is_local and is_number(value.type)]
    elif op.call:
        passed = enumerate(op.arguments)
        slots = [slot for slot, (_, words) in passed if not (words.special or words.pointee)]
    elif op.opcode == "getelementptr":  # the number of a field has to be a constant
        slots = [slot for slot, value in enumerate(op.operands) if slot < 2 or value.is_local]
    elif op.traits.form in ("opaque", "alloca", "va_arg", "phi"):
        slots = []
    else:
        slots = range({"switch": 1, "shufflevector": 2}.get(op.opcode, len(op.operands)))
    return [slot for slot in slots if is_plain(op.operands[slot].type)]


def visit_operand(e: Editor, wanted: Callable[[Value], object]) -> tuple[int, Value]:
    def slots(op: Op) -> list[int]:
        free = ((slot, op.operands[slot]) for slot in free_slots(op))
        return [slot for slot, value in free if wanted(value) and value not in e.reserved]

    slot = e.pick(slots(e.visit(slots)))
    return slot, e.op.operands[slot]


def defined(op: Op, slot: int, value: Value) -> Value:
    """A constant that is moved into range, where one outside it would make `op` undefined."""
    numbers = [integer_in(text) for text in members_of(value)]
    known = [each for each in numbers if each is not None]
    bits = value.type.element.bits
    if known != numbers or not value.type.element.is_integer:
        return value
    if op.traits.divides and slot == 1:
        known = [each or 1 for each in known]
    elif op.traits.shifts and slot == 1:
        known = [each % bits for each in known]
    elif _LANE_SLOT.get(op.opcode) == slot:
        known = [known[0] % op.operands[0].type.length]
    elif op.intrinsic in BLOCK_OPERATIONS and slot == 2:
        known = [known[0] % 512]
    else:
        return value
    return from_members(value.type, [integer_text(bits, each) for each in known])


def change_operand(e: Editor) -> None:
    slot, old = visit_operand(e, lambda value: is_number(value.type))
    new = new_value(e, old.type, may_be_constant=not is_foreign(e.op))
    e.set_operand(slot, defined(e.op, slot, new))


def swap_operands(e: Editor) -> None:
    def pairs(op: Op) -> list[tuple[int, int]]:
        slots = [slot for slot in free_slots(op) if is_number(op.operands[slot].type)]
        types = [value.type for value in op.operands]
        return [(a, b) for a in slots[:8] for b in slots[:8] if a < b and types[a] == types[b]]

    op = e.visit(pairs)
    first, second = e.pick(pairs(op))
    e.set_operand(first, defined(op, first, op.operands[second]))
    e.set_operand(second, defined(op, second, op.operands[first]))


def change_constant(e: Editor) -> None:
    slot, old = visit_operand(e, lambda value: is_number(value.type) and not value.is_local)
    e.set_operand(slot, defined(e.op, slot, _nearby(e, old)))


def _nearby(e: Editor, old: Value) -> Value:
    element, members = old.type.element, members_of(old)
    if old.is_undefined or not (element.is_integer or len(members) > 1):
        return new_constant(e, old.type)
    at = e.rng.randrange(len(members))
    if (number := integer_in(members[at])) is None or element.is_float:
        members[at] = constant(element, e.roll).text
    else:
        members[at] = integer_text(element.bits, nearby_integer(e, element.bits, number))
    return from_members(old.type, members if e.one_in(2) else [members[at]])


def change_incoming(e: Editor) -> None:
    """What a `phi` takes from one block."""
    places = [
        (ops, position)
        for ops in e.blocks.values()
        for position, op in enumerate(ops)
        if op.opcode == "phi" and is_number(op.type)
    ]
    ops, position = e.pick(places)
    phi = ops[position]
    source, new = e.pick(phi.labels), new_constant(e, phi.type)
    pairs = zip(phi.labels, phi.operands, strict=True)
    ops[position] = phi._replace(operands=tuple(new if at == source else v for at, v in pairs))


def change_case(e: Editor) -> None:
    op = e.visit(lambda op: op.opcode == "switch" and len(op.operands) > 1)
    slot = e.rng.randrange(1, len(op.operands))
    new, modulus = _nearby(e, op.operands[slot]), 1 << op.operands[0].type.bits
    numbers = [integer_in(value.text) for value in (*op.operands[1:], new)]
    e.require(len({each % modulus for each in numbers if each is not None}) == len(numbers))
    e.set_operand(slot, new)


def change_mask(e: Editor) -> None:
    op = e.visit(lambda op: op.opcode == "shufflevector" and not op.type.is_scalable)
    source, mask = op.operands[0].type, op.operands[2]
    e.require(source.is_vector and mask.type.is_vector)
    if len(members := members_of(mask)) > 1 and e.one_in(2):
        lane = e.pick(("poison", *map(str, range(2 * source.length))))
        members[e.rng.randrange(len(members))] = lane
        e.set_operand(2, from_members(mask.type, members))
    else:
        e.set_operand(2, shuffle_mask(e, mask.type.length, source))


def change_immediate(e: Editor) -> None:
    """Of an intrinsic of LLVM's own, whose language reference gives the range."""
    op = e.visit(lambda op: family_of(op) or op.intrinsic in SUBVECTOR_OPERATIONS)
    if family := family_of(op):
        slot = e.pick([slot for slot, kind in enumerate(family.arguments) if kind in "BM"])
        choices: tuple[str, ...] = ("true", "false")
        if "fpexcept." in op.operands[slot].text:
            choices = tuple(f'!"fpexcept.{mode}"' for mode in ("ignore", "maytrap", "strict"))
        elif "round." in op.operands[slot].text:
            choices = tuple(f'!"round.{mode}"' for mode in ("dynamic", "tonearest", "towardzero"))
        e.set_operand(slot, op.operands[slot]._replace(text=e.pick(choices)))
        return
    slot, whole = len(op.operands) - 2, op.operands[0].type
    part = op.type if op.intrinsic == "vector.extract" else op.operands[1].type
    index = e.pick(range(0, whole.length - part.length + 1, part.length))
    e.set_operand(slot, whole_number(op.operands[slot].type, index))


def change_address(e: Editor) -> None:
    slot, old = visit_operand(e, lambda value: value.type.is_pointer)
    op = e.op
    is_loaded = op.opcode == "load" and is_number(op.type) and not op.type.is_scalable
    match e.rng.randrange(6):
        case 0:
            e.require(old.type == PTR)
            new = new_variable(e, op.type if is_loaded else None)
        case 1:
            new = displaced(e, old, op.access.align if op.access else 1)
        case 2:
            index = new_value(e, _index_type(e), may_be_constant=False)
            step = integer(8 * min(op.access.align or 16, 16)) if op.access else I8
            new = e.emit("getelementptr", old.type, old, index, element=step)
        case _:
            new = address(e, written=op.opcode != "load", space=old.type)
    e.set_operand(slot, new)
    e.replace(without_promises(e.op))


def displaced(e: Editor, pointer: Value, align: int) -> Value:
    offset = e.pick([each for each in _OFFSETS if each % (align or 16) == 0])
    step = whole_number(_index_type(e), offset)
    return e.emit("getelementptr", pointer.type, pointer, step, element=I8)


def _index_type(e: Editor) -> Type:
    return integer(e.profile.pointer_bits)


def without_promises(op: Op) -> Op:
    """Metadata such as `!range` or `!tbaa` was true only of the operation as it was."""
    kept = tuple(each for each in op.metadata if each.startswith(("!dbg ", "!nontemporal ")))
    return op._replace(metadata=kept)
