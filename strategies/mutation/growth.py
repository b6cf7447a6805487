"""Mutations that add, move or remove operations."""

from dataclasses import replace

from dagfuzz.model.program import NO_ATTRIBUTES, Access, Op, Value
from dagfuzz.model.types import I1, VOID
from dagfuzz.strategies.mutation.calls import is_free_call, new_callee, true_of
from dagfuzz.strategies.mutation.editor import Editor, is_number, is_plain
from dagfuzz.strategies.mutation.intrinsics import family_of, is_foreign
from dagfuzz.strategies.mutation.operands import (
    displaced,
    free_slots,
    visit_operand,
    without_promises,
)
from dagfuzz.strategies.mutation.operations import computation, condition
from dagfuzz.strategies.mutation.values import (
    address,
    converted,
    natural_access,
    new_value,
    related_type,
)


def compute_operand(e: Editor) -> None:
    """An operand first goes through one more operation."""
    slot, old = visit_operand(e, lambda value: is_number(value.type) and value.is_local)
    e.set_operand(slot, _derived(e, old))


def _derived(e: Editor, value: Value) -> Value:
    if not e.one_in(4):
        return e.insert(computation(e, value.type, [value]))
    other = converted(e, value, related_type(e, value.type))
    if e.one_in(2):
        other = e.insert(computation(e, other.type, [other]))
    return converted(e, other, value.type)


def load_operand(e: Editor) -> None:
    """A load just before its user is what selection folds."""
    slot, old = visit_operand(e, lambda value: is_number(value.type))
    loaded = old.type.element if old.type.is_vector and e.one_in(3) else old.type
    value = e.emit("load", loaded, address(e), access=natural_access(loaded))
    e.set_operand(slot, converted(e, value, old.type))


def _some_result(e: Editor) -> Value:
    """Moves to just after an operation, or anywhere later."""
    e.visit()
    values = e.available()
    return values[-1] if values and e.one_in(2) else e.near(values)


def feed_store(e: Editor) -> None:
    value = _some_result(e)
    if is_number(value.type) and e.one_in(3):
        value = _derived(e, value) if e.one_in(2) else new_value(e, value.type)
    elif is_number(value.type) and e.one_in(4):
        value = converted(e, value, related_type(e, value.type))
    store(e, value)


def store(e: Editor, value: Value) -> None:
    access = natural_access(value.type)._replace(volatile=e.one_in(6))
    cell = address(e, written=True)
    cell = displaced(e, cell, access.align) if e.one_in(5) else cell
    e.emit("store", VOID, value, cell, access=access)


def feed_call(e: Editor) -> None:
    e.require(e.has("call") and e.is_ordinary and not e.has_funclets)
    first = _some_result(e)
    arguments = [first, *(e.near(e.available()) for _ in range(e.pick((0, 0, 1, 2, 9))))]
    arguments = [] if e.one_in(5) else arguments[: e.profile.max_arguments]
    slots = [slot for slot in free_slots(e.op) if e.op.operands[slot] == first]
    result = first.type if slots and is_number(first.type) and e.one_in(2) else VOID
    returned = e.emit("call", result, *arguments, new_callee(e), call=e.call())
    if result != VOID:
        e.set_operand(e.pick(slots), returned)


def feed_return(e: Editor) -> None:
    header = e.header
    e.require(e.owns_signature and not any(words.sret for _, words in header.parameters))
    e.require(sum(op.opcode == "ret" for op in e.ops()) == 1)
    op = e.visit(lambda op: op.opcode == "ret")
    value = e.near(e.available(is_number))
    value = converted(e, value, related_type(e, value.type)) if e.one_in(2) else value
    if op.operands and op.operands[0].is_local and is_plain(header.return_type) and e.one_in(2):
        store(e, op.operands[0])
    e.replace(op._replace(operands=(value,)))
    kept = tuple(
        p._replace(attributes=true_of(p.attributes, VOID, VOID)) for p in e.header.parameters
    )
    e.header = replace(
        e.header, parameters=kept, return_type=value.type, return_attributes=NO_ATTRIBUTES
    )


def feed_branch(e: Editor) -> None:
    """A result decides whether a store is made. The rest of its block comes after both ways."""
    e.require(e.has("if") and not e.has_funclets)
    value = _some_result(e)
    e.require(is_number(value.type))
    # Stack slots and what describes them belong in the entry block.
    rest = e.blocks[e.label][e.position :]
    e.require(not any(op.opcode == "alloca" or _is_marker(op) for op in rest))
    scalar = converted(e, value, value.type.element)
    test = scalar if scalar.type == I1 else condition(e, scalar)
    kept = e.near(e.available())
    head_length = e.position
    store(e, kept)
    head, ops = e.label, e.blocks[e.label]
    side, tail = e.name("%side")[1:], e.name("%rest")[1:]
    parts = {
        head: [*ops[:head_length], Op("br", None, (test,), labels=(side, tail))],
        side: [*ops[head_length : e.position], Op("br", labels=(tail,))],
        tail: ops[e.position :],
    }
    e.blocks = {
        new: [_coming_from(op, head, tail) for op in kept_ops]
        for label, own in e.blocks.items()
        for new, kept_ops in (parts if label == head else {label: own}).items()
    }


def _is_marker(op: Op) -> bool:
    return is_foreign(op) and not is_number(op.type) and not op.is_debug


def _coming_from(op: Op, old: str, new: str) -> Op:
    if op.opcode != "phi":
        return op
    return op._replace(labels=tuple(new if label == old else label for label in op.labels))


def _is_movable(e: Editor, op: Op) -> bool:
    is_understood = op.traits.is_pure or op.access or family_of(op) or is_free_call(e, op)
    is_fixed = op.opcode == "alloca" or op.traits.terminator or op.traits.leads_block
    return bool(is_understood) and not is_fixed and e.reserved.isdisjoint(op.operands)


def repeat_operation(e: Editor) -> None:
    """Again, later in its block. Whether the two may become one is for the compiler to know."""
    op = e.visit(lambda op: _is_movable(e, op) or (is_foreign(op) and is_number(op.type)))
    e.require(not op.traits.terminator and not op.asm)
    e.position = e.rng.randrange(e.position, len(e.blocks[e.label]))
    e.require(e.is_open)
    again = without_promises(op)
    if (slots := [s for s in free_slots(op) if is_number(op.operands[s].type)]) and e.one_in(2):
        operands, slot = list(op.operands), e.pick(slots)
        operands[slot] = new_value(e, operands[slot].type, may_be_constant=False)
        again = again._replace(operands=tuple(operands))
    result = e.insert(again)
    if is_plain(result.type):
        store(e, result)


def move_operation(e: Editor) -> None:
    """Further down its block, as far as its first user at most."""
    op = e.visit(lambda op: _is_movable(e, op))
    e.require(not (op.result and op.result.text[1:].isdigit()))  # numbers have to stay in order
    ops, last = e.blocks[e.label], e.position + 1
    while last < len(ops) - 1 and op.result not in ops[last].uses and not _is_marker(ops[last]):
        last += 1
    del ops[e.position]
    e.position = e.pick(range(e.position + 1, last))
    e.require(e.is_open)
    ops.insert(e.position, op)


def delete_operation(e: Editor) -> None:
    """Its users get one of its operands, or some other value."""
    op = e.visit(lambda op: _is_movable(e, op))
    if op.result and e.is_used(op.result):
        e.require(is_number(op.type))
        given = [value for value in op.operands if value.is_local and is_number(value.type)]
        if given and not e.one_in(4):
            new = converted(e, e.pick(given), op.type)
        else:
            new = new_value(e, op.type, may_be_constant=False)
        e.substitute(op.result, new)
    del e.blocks[e.label][e.position]


def add_fence(e: Editor) -> None:
    e.require(e.has("fence"))
    e.visit(lambda op: op.traits.reads or op.traits.writes)
    e.emit("fence", VOID, access=Access(ordering=e.pick(("acquire", "release", "seq_cst"))))
