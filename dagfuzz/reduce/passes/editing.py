"""Edits to a Program that leave its definitions, edges and declarations consistent."""

from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import replace
from itertools import count
from typing import Any, ParamSpec, TypeVar

from dagfuzz.model.program import NO_ATTRIBUTES, Block, Op, Parameter, Program, Value
from dagfuzz.model.types import I1, Type

T = TypeVar("T")
P = ParamSpec("P")
# For each site that a pass could change, the alternatives to try there.
Edits = Iterator[Iterator[Program]]


def only(edit: Callable[P, Program], *arguments: P.args, **named: P.kwargs) -> Iterator[Program]:
    """A site with one alternative, which is not built until it is tried."""
    yield tidy(edit(*arguments, **named))


def zero(type_: Type) -> Value:
    """The simplest constant. Pointers have none: a null one would be undefined behaviour."""
    if type_.is_integer:
        return Value(type_, "false" if type_ == I1 else "0")
    return Value(type_, "zeroinitializer")


def has_constants(type_: Type) -> bool:
    return not type_.has_pointer and (type_.element.bits > 0 or type_.is_aggregate)


def used_values(program: Program) -> set[Value]:
    return {operand for op in program.ops() for operand in op.uses}


def with_op(program: Program, index: int, op: Op) -> Program:
    """Puts `op` in the place of the operation at `index`, counted through all blocks."""
    position = count()
    return program.map_ops(lambda old: op if next(position) == index else old)


def replaced(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])


def without(items: Iterable[T], indices: Container[int]) -> tuple[T, ...]:
    return tuple(item for index, item in enumerate(items) if index not in indices)


def with_operand(op: Op, slot: int, value: Value) -> Op:
    return op._replace(operands=replaced(op.operands, slot, value))


def with_call(op: Op, **changes: Any) -> Op:
    """Changes these fields of its Call, if it has one."""
    return op._replace(call=op.call._replace(**changes)) if op.call else op


def mirrors_parameters(op: Op) -> bool:
    """Whether `op` is a call whose prototype has to be its caller's."""
    return op.call is not None and op.is_musttail and "tailcc" not in op.call.convention


def with_parameters(program: Program, values: list[Value]) -> Program:
    """Appends parameters, and passes them on where a `musttail` call has to."""

    def forward(op: Op) -> Op:
        if op.call is None or not mirrors_parameters(op):
            return op
        fixed = op.call.fixed_arguments
        call = op.call._replace(
            argument_attributes=op.call.argument_attributes + (NO_ATTRIBUTES,) * len(values),
            fixed_arguments=None if fixed is None else fixed + len(values),
        )
        return op._replace(operands=(*op.operands[:-1], *values, op.operands[-1]), call=call)

    parameters = program.parameters + tuple(map(Parameter, values))
    return replace(program.map_ops(forward), parameters=parameters)


def fresh_names(program: Program, prefix: str) -> Iterator[str]:
    taken = {value.text for value in used_values(program)}
    taken.update(op.result.text for op in program.ops() if op.result)
    taken.update(parameter.value.text for parameter in program.parameters)
    taken.update(variable.symbol for variable in program.globals)
    taken.update(f"%{block.label}" for block in program.blocks)
    return (name for number in count() if (name := f"{prefix}{number}") not in taken)


def tidy(program: Program) -> Program:
    """Repairs what an edit leaves behind. A value that lost its definition becomes a parameter."""
    program = _separate_callees(_prune_blocks(program))
    used = dict.fromkeys(operand for op in program.ops() for operand in op.uses)
    known = {op.result.text for op in program.ops() if op.result}
    known.update(parameter.value.text for parameter in program.parameters)
    lost = [v for v in used if v.is_local and v.text not in known]
    if lost:
        names = fresh_names(program, "%lost")
        renames = {value.text: next(names) for value in lost}
        parameters = [Value(type_, renames[text]) for type_, text in lost]
        program = with_parameters(program.substitute(renames), parameters)
    mentioned = {value.text for value in used}
    return replace(program, globals=tuple(g for g in program.globals if g.symbol in mentioned))


def predecessors(program: Program) -> dict[str, list[str]]:
    """The source of each edge into each block that the entry reaches."""
    successors = {block.label: block.ops[-1].labels for block in program.blocks}
    reached = [program.blocks[0].label]
    sources: dict[str, list[str]] = {reached[0]: []}
    for label in reached:
        for successor in successors[label]:
            if successor not in sources:
                reached.append(successor)
            sources.setdefault(successor, []).append(label)
    return sources


def _prune_blocks(program: Program) -> Program:
    """Drops the blocks that nothing reaches, and the `phi` operands of edges that are gone."""
    sources = predecessors(program)

    def prune(op: Op, edges: list[str]) -> Op:
        if op.opcode != "phi" or sorted(op.labels) == sorted(edges):
            return op
        incoming = dict(zip(op.labels, op.operands, strict=True))
        return op._replace(operands=tuple(incoming[label] for label in edges), labels=tuple(edges))

    blocks = (
        Block(block.label, tuple(prune(op, sources[block.label]) for op in block.ops))
        for block in program.blocks
        if block.label in sources
    )
    return replace(program, blocks=tuple(blocks))


def _separate_callees(program: Program) -> Program:
    """Gives a call its own symbol once it no longer agrees with the other calls of its callee."""
    names = fresh_names(program, "@callee")
    symbols: dict[str, dict[object, str]] = {}

    def separate(op: Op) -> Op:
        if op.call is None or not op.calls_function or not op.operands[-1].is_symbol:
            return op
        callee, fixed = op.operands[-1], op.call.fixed_arguments
        prototype = (
            (op.type, op.call.result_attributes.passing, op.call.convention, fixed),
            tuple((value.type, words.passing) for value, words in op.arguments[:fixed]),
        )
        variants = symbols.setdefault(callee.text, {prototype: callee.text})
        if prototype not in variants:
            variants[prototype] = next(names)
        return with_operand(op, len(op.operands) - 1, Value(callee.type, variants[prototype]))

    return program.map_ops(separate)
