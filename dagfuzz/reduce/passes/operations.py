"""Passes that remove operations."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import count

from dagfuzz.formats.ir_reader.instructions import TERMINATORS
from dagfuzz.model.program import Block, Op, Program, Value
from dagfuzz.model.types import VOID
from dagfuzz.reduce.passes.editing import (
    fresh_names,
    has_constants,
    is_musttail,
    map_ops,
    substitute,
    tidy,
    used_values,
    zero,
)
from dagfuzz.reduce.reduction import run_lengths, runs

Places = Iterator[Iterator[Program]]

_NEARBY_VALUES = 2  # how many earlier values to try in the place of a deleted one
_ADDRESS_ARITHMETIC = ("getelementptr", "select", "freeze", "bitcast")
_DIVISIONS = ("udiv", "sdiv", "urem", "srem")


def delete_runs(program: Program, length: int) -> Places:
    """Deletes `length` operations at a time. Their results become parameters."""
    places = [index for index, op in enumerate(program.ops()) if is_deletable(op)]
    if length in run_lengths(len(places)):
        for run in runs(len(places), length):
            yield _deletion(program, places[run.start : run.stop])


def delete_unused(program: Program) -> Places:
    """Deletes at once all that has no effect and feeds nothing."""
    ops = list(program.ops())
    needed = {value for op in ops if op.opcode == "phi" for value in op.operands}
    unused = []
    for index, op in reversed(list(enumerate(ops))):
        if op.result in needed or op.access or op.call or not is_deletable(op):
            needed.update(op.operands)
        else:
            unused.append(index)
    yield _deletion(program, unused)


def rewire_results(program: Program) -> Places:
    """Deletes one operation, and gives its users an earlier value or a constant."""
    used = used_values(program)
    places = []
    index = count()
    for block in program.blocks:
        for position, op in enumerate(block.ops):
            place = next(index)
            if op.result in used and is_deletable(op):
                places.append(_rewirings(program, place, op, block.ops[:position]))
    yield from reversed(places)


def return_early(program: Program) -> Places:
    """Returns a result as soon as it exists, in the place of whatever kept it alive."""
    for number, block in enumerate(program.blocks):
        for position, op in enumerate(block.ops[:-1]):
            if op.result and block.ops[position + 1].opcode not in ("phi", "landingpad"):
                yield _returning(program, number, position + 1, op.result)


def return_nothing(program: Program) -> Places:
    if program.return_type != VOID:
        yield _voided(program)


def may_be_zero(program: Program, value: Value) -> bool:
    """Whether zero can stand for `value` without a division by it, or a branch that is decided."""
    return has_constants(value.type) and not any(
        (op.opcode in _DIVISIONS and op.operands[1] == value)
        or (op.opcode in ("br", "switch", "alloca") and value in op.operands)
        for op in program.ops()
    )


def is_deletable(op: Op) -> bool:
    return op.opcode not in TERMINATORS and op.opcode != "landingpad"


def _without(program: Program, places: Collection[int]) -> Program:
    doomed, index = set(places), count()
    return map_ops(program, lambda op: None if next(index) in doomed else op)


def _deletion(program: Program, places: Collection[int]) -> Iterator[Program]:
    yield tidy(_without(program, places))


def _rewirings(program: Program, place: int, op: Op, earlier: tuple[Op, ...]) -> Iterator[Program]:
    assert op.result is not None
    parameters = [value for value, attributes in program.parameters if "(" not in attributes]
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
        yield tidy(substitute(_without(program, [place]), {op.result: value}))


def _returning(program: Program, number: int, end: int, value: Value) -> Iterator[Program]:
    other = Value(value.type, next(fresh_names(program, "%other")))
    changed = program
    if value.type != program.return_type:
        changed = map_ops(
            replace(program, return_type=value.type, return_attributes=""),
            lambda op: op._replace(operands=(other,)) if op.opcode == "ret" else op,
        )
    blocks = list(changed.blocks)
    label, ops = blocks[number]
    blocks[number] = Block(label, (*ops[:end], Op("ret", operands=(value,))))
    yield tidy(replace(changed, blocks=tuple(blocks)))


def _voided(program: Program) -> Iterator[Program]:
    def void(op: Op) -> Op:
        if op.call and is_musttail(op):
            return op._replace(result=None, call=op.call._replace(result_attributes=""))
        return op._replace(operands=()) if op.opcode == "ret" else op

    yield tidy(replace(map_ops(program, void), return_type=VOID, return_attributes=""))
