"""Passes that remove operations."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import count

from dagfuzz.model.program import NO_ATTRIBUTES, Block, Op, Program, Value
from dagfuzz.model.types import VOID
from dagfuzz.reduce.passes.editing import (
    Edits,
    fresh_names,
    has_constants,
    only,
    replaced,
    tidy,
    used_values,
    with_call,
    zero,
)
from dagfuzz.reduce.reduction import run_lengths, runs

_NEARBY_VALUES = 2  # how many earlier values to try in the place of a deleted one
_ADDRESS_ARITHMETIC = ("getelementptr", "select", "freeze", "bitcast")


def delete_runs(program: Program, length: int) -> Edits:
    """Deletes `length` operations at a time. Their results become parameters."""
    indices = [index for index, op in enumerate(program.ops()) if is_deletable(op)]
    if length in run_lengths(len(indices)):
        for run in runs(len(indices), length):
            yield only(_without, program, indices[run.start : run.stop])


def delete_unused(program: Program) -> Edits:
    """Deletes at once all that has no effect and feeds nothing."""
    ops = list(program.ops())
    needed = {value for op in ops if op.opcode == "phi" for value in op.operands}
    unused = []
    for index, op in reversed(list(enumerate(ops))):
        if op.result in needed or op.access or op.traits.writes or not is_deletable(op):
            needed.update(op.uses)
        else:
            unused.append(index)
    yield only(_without, program, unused)


def rewire_results(program: Program) -> Edits:
    """Deletes one operation, and gives its users an earlier value or a constant."""
    used = used_values(program)
    edits = []
    numbers = count()
    for block in program.blocks:
        for position, op in enumerate(block.ops):
            index = next(numbers)
            if op.result in used and is_deletable(op):
                edits.append(_rewirings(program, index, op, block.ops[:position]))
    yield from reversed(edits)


def return_early(program: Program) -> Edits:
    """Returns a result as soon as it exists, in the place of whatever kept it alive."""
    for number, block in enumerate(program.blocks):
        for position, op in enumerate(block.ops[:-1]):
            if op.result and not block.ops[position + 1].traits.leads_block:
                yield _returning(program, number, position + 1, op.result)


def return_nothing(program: Program) -> Edits:
    def void(op: Op) -> Op:
        if op.is_musttail:
            return with_call(op._replace(result=None), result_attributes=NO_ATTRIBUTES)
        return op._replace(operands=()) if op.opcode == "ret" else op

    if program.return_type != VOID:
        yield only(
            replace(program, return_type=VOID, return_attributes=NO_ATTRIBUTES).map_ops, void
        )


def may_be_zero(program: Program, value: Value) -> bool:
    """Whether zero can stand for `value` without a division by it, or a branch that is decided."""
    return has_constants(value.type) and not any(
        (op.traits.divides and op.operands[1] == value)
        or (op.opcode in ("br", "switch", "alloca") and value in op.operands)
        for op in program.ops()
    )


def is_deletable(op: Op) -> bool:
    return op.opcode == "phi" or not (op.traits.terminator or op.traits.leads_block)


def _without(program: Program, indices: Collection[int]) -> Program:
    doomed, index = set(indices), count()
    return program.map_ops(lambda op: None if next(index) in doomed else op)


def _rewirings(program: Program, index: int, op: Op, earlier: tuple[Op, ...]) -> Iterator[Program]:
    assert op.result is not None
    parameters = [value for value, attributes in program.parameters if not attributes.pointee]
    # A phi's operands need not reach its users, and another object may be too small for them.
    nearby = [v for v in op.operands if op.opcode != "phi" or v in parameters]
    if op.result.type.is_pointer and op.opcode not in _ADDRESS_ARITHMETIC:
        nearby = []  # a loaded pointer, perhaps to a function, is not like the cell that held it
    elif not op.result.type.is_pointer:
        nearby += [before.result for before in reversed(earlier) if before.result]
    fitting = [v for v in nearby + parameters if v.type == op.result.type and v.is_local]
    values = list(dict.fromkeys(fitting))[:_NEARBY_VALUES]
    if may_be_zero(program, op.result):
        values.append(zero(op.result.type))
    for value in values:
        yield tidy(_without(program, [index]).substitute({op.result.text: value.text}))


def _returning(program: Program, number: int, end: int, value: Value) -> Iterator[Program]:
    other = Value(value.type, next(fresh_names(program, "%other")))
    changed = program
    if value.type != program.return_type:
        changed = replace(program, return_type=value.type, return_attributes=NO_ATTRIBUTES).map_ops(
            lambda op: op._replace(operands=(other,)) if op.opcode == "ret" else op
        )
    label, ops = changed.blocks[number]
    ended = Block(label, (*ops[:end], Op("ret", operands=(value,))))
    yield tidy(replace(changed, blocks=replaced(changed.blocks, number, ended)))
