"""The one reducer of IR, for a generated Program and for a user's module alike."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from dagfuzz.model.program import Attributes, Block, Entity, Module, Op, Parameter, Program, Value
from dagfuzz.model.types import I32
from dagfuzz.reduce.passes import control, details, module, operations, retyping, signatures
from dagfuzz.reduce.passes.editing import zero
from dagfuzz.reduce.passes.validity import is_valid
from dagfuzz.reduce.reduction import Pass, Reduction, run_lengths

_MODULE_PASSES = (module.drop_functions, module.strip_metadata, module.drop_entities)
# Details are worth a compile each only once few operations are left.
_DETAIL_PASSES: tuple[Pass[Program], ...] = (
    signatures.simplify_calls,
    signatures.simplify_function,
    signatures.replace_parameters,
    details.simplify_globals,
    details.simplify_operations,
    details.simplify_operands,
    retyping.simplify_types,
    retyping.make_types_plain,
)


def reduce_program(program: Program, still_fails: Callable[[Program], bool]) -> Program:
    """The simplest program found that still fails. `still_fails` only ever sees valid ones."""
    best = ModuleReduction((program,), lambda each: still_fails(*_programs(each))).shrink()
    return _programs(best)[0]


class ModuleReduction(Reduction[Module]):
    def __init__(
        self, start: Module, still_fails: Callable[[Module], bool], guesses: Iterable[Module] = ()
    ) -> None:
        # A user's function may break a rule that edits keep to. The compiler alone then judges.
        is_usual = _is_valid(start)
        super().__init__(start, still_fails, complexity, _is_valid if is_usual else bool)
        self._guesses = guesses

    def shrink(self) -> Module:
        any(map(self.attempt, self._guesses))
        self.run(_MODULE_PASSES)
        size = max((program.size for program in _programs(self.best)), default=0)
        structural: list[Pass[Program]] = [
            control.isolate_blocks,
            control.straighten_branches,
            *(partial(operations.delete_runs, length=n) for n in run_lengths(size)),
            operations.delete_unused,
            control.merge_blocks,
            operations.return_nothing,
            signatures.drop_arguments,
            signatures.drop_unused_parameters,
            operations.rewire_results,
            operations.return_early,
            control.drop_switch_cases,
        ]
        for passes in (structural, [*_DETAIL_PASSES, *structural]):
            self.run([*map(module.in_each_function, passes), *_MODULE_PASSES])
        neat = tuple(renumber(part) if isinstance(part, Program) else part for part in self.best)
        if neat != self.best:
            self.test(neat)
        return self.best


def _programs(parts: Module) -> list[Program]:
    return [part for part in parts if isinstance(part, Program)]


def _is_valid(parts: Module) -> bool:
    return all(map(is_valid, _programs(parts)))


def complexity(parts: Module) -> tuple[int, ...]:
    """Orders modules by how much a reader has to rule out: operations first, spelling last."""
    programs = _programs(parts)
    ops = [op for program in programs for op in program.ops()]
    values = [value for program in programs for value in details.values_of(program)]
    passed = [each for program in programs for each in _attributes(program)]
    variables = [variable for program in programs for variable in program.globals]
    return (
        len(ops) + sum(op.opcode == "invoke" for op in ops),
        sum(len(op.labels) for op in ops),
        sum(value.is_undefined for value in values),
        sum(len(variable.words) + 1 for variable in variables)
        + sum(len(part.text) for part in parts if isinstance(part, Entity)),
        len(values) + sum(program.variadic for program in programs),
        sum(map(_decorations, ops))
        + sum(len(p.attributes) + len(p.linkage) + bool(p.convention) for p in programs)
        + sum(len(a.flags) + bool(a.byval) + bool(a.sret) + bool(a.align) for a in passed),
        sum(len(value.type) + value.type.bits for value in values if value.type != I32),
        sum(map(_operand_cost, values)),
        sum(each.byval.length + len(each.byval) for each in passed if each.byval),
    )


def _attributes(program: Program) -> Iterator[Attributes]:
    yield program.return_attributes
    yield from (attributes for _, attributes in program.parameters)
    for op in program.ops():
        if op.call:
            yield from (op.call.result_attributes, *op.call.argument_attributes)


def _decorations(op: Op) -> int:
    count = len(op.modifier.split()) + len(op.metadata)
    if access := op.access:
        count += sum(1 + (ordering != "monotonic") for ordering in access.ordering.split())
        count += access.volatile + bool(access.offset) + bool(access.scope)
    if call := op.call:
        count += len(call.attributes) + len(call.bundles) + bool(call.convention) + bool(call.tail)
        count += call.fixed_arguments is not None
    return count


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
        return op.map_uses(rename)._replace(
            result=op.result and rename(op.result),
            labels=tuple(labels[label] for label in op.labels),
        )

    return replace(
        program,
        blocks=tuple(Block(labels[b.label], b.ops) for b in program.map_ops(rename_op).blocks),
        parameters=tuple(Parameter(rename(value), words) for value, words in program.parameters),
    )
