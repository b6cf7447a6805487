"""Reduces a failing Program by editing the program itself."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from dagfuzz.model.program import Block, Op, Parameter, Program, Value
from dagfuzz.model.types import I32
from dagfuzz.reduce.passes import control, details, operations, plain_types, signatures
from dagfuzz.reduce.passes.editing import map_ops, zero
from dagfuzz.reduce.passes.validity import is_valid
from dagfuzz.reduce.reduction import Pass, Reduction, run_lengths

# Details are worth a compile each only once few operations are left.
_DETAIL_PASSES: tuple[Pass[Program], ...] = (
    signatures.simplify_calls,
    signatures.simplify_function,
    signatures.replace_parameters,
    details.simplify_globals,
    details.simplify_operations,
    details.simplify_operands,
    details.simplify_types,
    plain_types.make_types_plain,
)


def reduce_program(program: Program, still_fails: Callable[[Program], bool]) -> Program:
    """The simplest program found that still fails. `still_fails` only ever sees valid ones."""
    reduction = Reduction(program, still_fails, complexity, is_valid)
    deletions = [partial(operations.delete_runs, length=n) for n in run_lengths(program.size)]
    structural: list[Pass[Program]] = [
        control.isolate_blocks,
        control.straighten_branches,
        *deletions,
        operations.delete_unused,
        control.merge_blocks,
        operations.return_nothing,
        signatures.drop_arguments,
        signatures.drop_unused_parameters,
        operations.rewire_results,
        operations.return_early,
        control.drop_switch_cases,
    ]
    reduction.run(structural)
    best = reduction.run([*_DETAIL_PASSES, *structural])
    neat = renumber(best)
    return neat if neat == best or still_fails(neat) else best


def complexity(program: Program) -> tuple[int, ...]:
    """Orders programs by how much a reader has to rule out: operations first, spelling last."""
    ops = list(program.ops())
    values = list(details.values_of(program))
    words = [program.convention, program.return_attributes, *program.attributes]
    words += [attributes for _, attributes in program.parameters]
    words += [word for op in ops for word in _words(op)]
    return (
        program.size + sum(op.opcode == "invoke" for op in ops),
        sum(len(op.labels) for op in ops),
        sum(value.text in ("undef", "poison") for value in values),
        sum(len(variable.definition) for variable in program.globals),
        len(values) + program.variadic,
        sum(len(word.split()) for word in words),
        sum(len(value.type) + value.type.bits for value in values if value.type != I32),
        sum(map(_operand_cost, values)),
        sum(int(number) for word in words for number in _numbers(word)),
    )


def _words(op: Op) -> list[str]:
    words = [op.modifier]
    if access := op.access:
        strong = access.ordering.replace("monotonic", "")
        words += [access.ordering, strong, "volatile" * access.volatile, "+" * bool(access.offset)]
    if call := op.call:
        words += [*call.argument_attributes, call.result_attributes, call.attributes]
        words += [call.convention, call.tail, "..." * (call.fixed_arguments is not None)]
    return words


def _numbers(attributes: str) -> list[str]:
    return [word for word in attributes.replace("[", " ").split() if word.isdigit()]


def _operand_cost(value: Value) -> int:
    if value.is_symbol or value == zero(value.type):
        return 0
    return 1 if value.text == "1" else 2


def renumber(program: Program) -> Program:
    """Names parameters, results and blocks in the order in which they appear."""
    results = [op.result for op in program.ops() if op.result]
    names = {value.text: f"%a{n}" for n, (value, _) in enumerate(program.parameters)}
    names |= {value.text: f"%v{n}" for n, value in enumerate(results)}
    labels = {block.label: f"b{n}" for n, block in enumerate(program.blocks)}

    def rename(value: Value) -> Value:
        return Value(value.type, names.get(value.text, value.text))

    def rename_op(op: Op) -> Op:
        return op._replace(
            result=op.result and rename(op.result),
            operands=tuple(map(rename, op.operands)),
            labels=tuple(labels[label] for label in op.labels),
        )

    return replace(
        program,
        blocks=tuple(Block(labels[b.label], b.ops) for b in map_ops(program, rename_op).blocks),
        parameters=tuple(Parameter(rename(value), words) for value, words in program.parameters),
    )
