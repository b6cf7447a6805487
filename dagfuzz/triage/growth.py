"""Small additions to a program that give a broken invariant the chance to do harm.

Shrinking removes all that an oracle does not need, and with it whatever made the scheduler use the
freedom that a missing edge gives it. These steps put a little back. None knows which rule is
broken. All that they add is named `%grown`, which keeps it out of a bug's identity.
"""

import random
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, count, zip_longest

from dagfuzz.model.program import Access, Block, Call, Op, Program, Value
from dagfuzz.model.types import PTR, VOID, Type
from dagfuzz.reduce.passes.editing import fresh_names, replaced, with_operand, with_parameters
from dagfuzz.reduce.passes.validity import is_valid
from dagfuzz.triage.operations import GROWN

MAX_STEPS = 3


class _Site:
    """One operation of a program, and the means to rewrite the block around it."""

    def __init__(self, program: Program, block: int, index: int) -> None:
        ops = program.blocks[block].ops
        self.before, self.op, self.after = ops[:index], ops[index], ops[index + 1 :]
        self.is_strict = "strictfp" in program.attributes
        self._program, self._block = program, block
        self._names = fresh_names(program, f"%{GROWN}")

    def fresh(self, type_: Type) -> Value:
        return Value(type_, next(self._names))

    def unknown_call(self) -> Op:
        call = Call(attributes=("strictfp",) * self.is_strict)
        return Op("call", None, (Value(PTR, f"@{GROWN}"),), call=call)

    def rewritten(self, *ops: Op, parameters: tuple[Value, ...] = ()) -> Program:
        """The program with `ops` in the place of this operation and those after it."""
        block = Block(self._program.blocks[self._block].label, (*self.before, *ops))
        program = replace(self._program, blocks=replaced(self._program.blocks, self._block, block))
        return with_parameters(program, list(parameters))


def _sink(site: _Site) -> Iterator[Program]:
    """Moves a computation down to its first user. A node that a combine builds follows it."""
    op = site.op
    if op.traits.is_pure and not op.traits.divides:
        needed = {op.result}
        moved = [op]
        passed: list[Op] = []
        for at, later in enumerate(site.after):
            uses_it = not needed.isdisjoint(later.uses)
            if uses_it and later.traits.is_pure:
                needed.add(later.result)
                moved.append(later)
            elif uses_it or later.traits.terminator:
                if passed:
                    yield site.rewritten(*passed, *moved, *site.after[at:])
                return
            else:
                passed.append(later)


def _compute_operand(site: _Site) -> Iterator[Program]:
    """Adds an unknown to an operand, which gives its source a user that comes late."""
    for slot, operand in enumerate(site.op.operands):
        lane = operand.type.element
        is_number = lane.is_integer or (lane.is_float and not site.is_strict)
        if operand.is_local and is_number and not operand.type.is_aggregate:
            unknown, total = site.fresh(operand.type), site.fresh(operand.type)
            addition = Op("add" if lane.is_integer else "fadd", total, (operand, unknown))
            user = with_operand(site.op, slot, total)
            yield site.rewritten(addition, user, *site.after, parameters=(unknown,))


def _vary_constant(site: _Site) -> Iterator[Program]:
    """Stores or passes an unknown in place of a constant, so that a run can tell values apart."""
    if site.op.opcode == "store" or site.op.calls_function:
        for slot, operand in enumerate(site.op.operands):
            if not (operand.is_local or operand.type.has_pointer):
                unknown = site.fresh(operand.type)
                user = with_operand(site.op, slot, unknown)
                yield site.rewritten(user, *site.after, parameters=(unknown,))


def _observe_result(site: _Site) -> Iterator[Program]:
    """Stores a result at the end of its block, so that it is neither dead nor short-lived."""
    result = site.op.result
    if result and site.after and (result.type.bits or result.type.is_aggregate):
        address = site.fresh(PTR)
        store = Op("store", None, (result, address), access=Access(align=0))
        *rest, terminator = site.after
        yield site.rewritten(site.op, *rest, store, terminator, parameters=(address,))


def _overwrite(site: _Site) -> Iterator[Program]:
    """Stores over what a load has just read."""
    op = site.op
    if op.opcode == "load" and op.access and not op.type.has_pointer:
        unknown = site.fresh(op.type)
        store = Op("store", None, (unknown, *op.operands), access=Access(*op.access[:2]))
        yield site.rewritten(op, store, *site.after, parameters=(unknown,))


def _call_unknown(site: _Site) -> Iterator[Program]:
    """Calls a function that may do anything: before an operation, or in place of an intrinsic."""
    if site.op.intrinsic and site.op.type == VOID:
        yield site.rewritten(site.unknown_call(), *site.after)
    if site.before:
        yield site.rewritten(site.unknown_call(), site.op, *site.after)


_STEPS: tuple[Callable[[_Site], Iterator[Program]], ...] = (
    _sink,
    _compute_operand,
    _observe_result,
    _vary_constant,
    _overwrite,
    _call_unknown,
)


def one_step_larger(program: Program) -> list[Program]:
    """The kinds of step take turns, so that a small budget still tries each."""
    sites = [
        (number, index)
        for number, block in enumerate(program.blocks)
        for index, op in enumerate(block.ops)
        if not op.traits.leads_block
    ]
    by_step = ([each for at in sites for each in step(_Site(program, *at))] for step in _STEPS)
    return [each for each in chain(*zip_longest(*by_step)) if each and is_valid(each)]


def larger_programs(program: Program) -> Iterator[Program]:
    """Each that is one step away, and then, without end, some that are a few steps away."""
    nearest = one_step_larger(program)
    yield from nearest
    rng = random.Random(0)
    for turn in count() if nearest else ():
        grown = rng.choice(nearest)
        for _ in range(1 + turn % (MAX_STEPS - 1)):
            grown = rng.choice(one_step_larger(grown) or [grown])
        yield grown
