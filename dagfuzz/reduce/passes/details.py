"""Passes that leave every operation in place, and make it plainer."""

from collections.abc import Iterator
from dataclasses import replace

from dagfuzz.model.program import FAST_MATH, Global, Op, Program, Value
from dagfuzz.model.types import I1, TOKEN
from dagfuzz.reduce.passes.editing import Edits, fresh_names, tidy, with_op, with_operand, zero
from dagfuzz.reduce.passes.operations import may_be_zero

_POISON_FLAGS = {"nuw", "nsw", "nusw", "exact", "disjoint", "nneg", "samesign", "inbounds"}
_FLAGS = FAST_MATH | _POISON_FLAGS | {"weak"}
# Their constants are masks, cases, sizes or places in an object.
_FIXED_CONSTANTS = ("shufflevector", "switch", "alloca", "getelementptr", "landingpad")


def simplify_operations(program: Program) -> Edits:
    """Drops flags, orderings, `volatile` and offsets."""
    for index, op in enumerate(program.ops()):
        yield (with_op(program, index, plainer) for plainer in _plainer(op) if plainer != op)


def simplify_operands(program: Program) -> Edits:
    for index, op in enumerate(program.ops()):
        for slot in range(len(op.operands) - bool(op.call)):
            yield _simpler_operands(program, index, op, slot)


def simplify_globals(program: Program) -> Edits:
    for symbol in sorted(program.symbols() - {op.callee for op in program.ops()}):
        yield _simpler_globals(program, symbol)


def values_of(program: Program) -> Iterator[Value]:
    yield from (parameter.value for parameter in program.parameters)
    for op in program.ops():
        yield from values_in(op)


def values_in(op: Op) -> tuple[Value, ...]:
    return (*op.uses, op.result) if op.result else op.uses


def without_flags(op: Op) -> Op:
    return op._replace(modifier=" ".join(w for w in op.modifier.split(" ") if w not in _FLAGS))


def _plainer(op: Op) -> Iterator[Op]:
    yield op._replace(metadata=())
    yield without_flags(op)
    if access := op.access:
        yield op._replace(access=access._replace(volatile=False))
        yield op._replace(access=access._replace(scope=""))
        if op.traits.reads != op.traits.writes:
            yield op._replace(access=access._replace(ordering="", scope=""))
        if access.ordering and op.opcode != "fence":
            weakest = " ".join("monotonic" for _ in access.ordering.split())
            yield op._replace(access=access._replace(ordering=weakest))
        yield op._replace(access=access._replace(offset=0))


def _simpler_operands(program: Program, index: int, op: Op, slot: int) -> Iterator[Program]:
    value = op.operands[slot]
    if op.opcode in _FIXED_CONSTANTS or (
        op.opcode == "phi" and len(set(op.labels)) < len(op.labels)
    ):
        return
    # Any constant of an intrinsic or of inline asm may be an immediate with a meaning.
    if op.call and not op.calls_function and not value.is_local:
        return
    simpler = [zero(value.type)] if may_be_zero(program, value) else []
    if value.type.is_integer and value.type != I1 and not value.is_local:
        simpler.append(Value(value.type, "1"))
    if value.is_undefined and value.type != TOKEN:
        simpler.append(Value(value.type, next(fresh_names(program, "%defined"))))
    for other in simpler:
        yield tidy(with_op(program, index, with_operand(op, slot, other)))


def _simpler_globals(program: Program, symbol: str) -> Iterator[Program]:
    def shared(variable: Global) -> Global:
        words = (word for word in variable.words if not word.startswith("thread_local"))
        return variable._replace(words=tuple(words)) if variable.symbol == symbol else variable

    yield tidy(program.substitute({symbol: next(fresh_names(program, "%global"))}))
    if not any(op.intrinsic == "threadlocal.address" for op in program.ops()):
        yield replace(program, globals=tuple(map(shared, program.globals)))
