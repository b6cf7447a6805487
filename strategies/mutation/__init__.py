"""Typed mutations of real IR. Every mutant is valid, and keeps what the mutator cannot read.

A mutation is a function of an Editor. It raises Unfit where the function has no place for it.
"""

import random
from collections.abc import Callable, Sequence
from dataclasses import replace

from dagfuzz.model.profile import Profile
from dagfuzz.model.program import Op, Program
from dagfuzz.model.types import I1, Type
from dagfuzz.strategies.mutation import calls, growth, operands, operations, retyping, splicing
from dagfuzz.strategies.mutation.editor import Editor, Unfit, is_number
from dagfuzz.strategies.mutation.seed import SeedFunction
from dagfuzz.strategies.mutation.splicing import portable
from dagfuzz.strategies.mutation.values import MAX_LANES, MAX_VECTOR_BITS, scalable_elements

__all__ = ["MUTATIONS", "SeedFunction", "mutate_function", "portable"]

Mutation = Callable[[Editor], None]

# How often each is tried. One that finds no place costs little, so the rare ones weigh as much.
MUTATIONS: dict[Mutation, int] = {
    operands.change_operand: 6,
    operands.swap_operands: 2,
    operands.change_constant: 14,
    operands.change_incoming: 1,
    operands.change_case: 2,
    operands.change_mask: 6,
    operands.change_immediate: 4,
    operands.change_address: 5,
    operations.change_opcode: 7,
    operations.change_to_sibling: 4,
    operations.change_predicate: 4,
    operations.toggle_flag: 4,
    operations.change_ordering: 3,
    operations.change_access: 3,
    retyping.change_width: 8,
    retyping.change_lanes: 5,
    retyping.change_lane_size: 2,
    calls.change_parameter: 3,
    calls.change_argument: 6,
    calls.change_convention: 2,
    calls.change_callee: 2,
    calls.change_tail: 3,
    calls.toggle_attribute: 1,
    growth.compute_operand: 5,
    growth.load_operand: 3,
    growth.feed_store: 4,
    growth.feed_call: 2,
    growth.feed_return: 1,
    growth.feed_branch: 2,
    growth.repeat_operation: 2,
    growth.move_operation: 2,
    growth.delete_operation: 3,
    growth.add_fence: 1,
    splicing.splice: 5,
}
_EDIT_COUNTS = (1, 1, 1, 1, 1, 1, 2, 2, 3, 4)
_TRIES = 24
# What a front end proved of the function as it was.
_INFERRED = ("memory(", "readnone", "readonly", "writeonly", "argmemonly", "speculatable", "nosync")


def mutate_function(
    rng: random.Random,
    seed: SeedFunction,
    profile: Profile,
    donors: Sequence[Program] = (),
    mutations: dict[Mutation, int] = MUTATIONS,
) -> SeedFunction | None:
    """A neighbour of `seed`, if it has one. `donors` compile under the same settings as it does."""
    program, edits = seed.program, rng.choice(_EDIT_COUNTS)
    if "naked" in program.attributes:  # it may hold nothing but asm
        return None
    for mutation in rng.choices(list(mutations), list(mutations.values()), k=_TRIES):
        editor = Editor(rng, program, profile, donors, seed.names)
        try:
            mutation(editor)
        except Unfit:
            continue
        if (mutant := editor.program()) != program and _has_usable_types(editor, mutant):
            program, edits = mutant, edits - 1
        if not edits:
            break
    if program == seed.program:
        return None
    kept = tuple(each for each in program.attributes if not each.startswith(_INFERRED))
    return seed._replace(program=replace(program, attributes=kept))


def _has_usable_types(e: Editor, mutant: Program) -> bool:
    """Whether each new type is one that a front end for this target might use."""
    new = _types_in(mutant) - _types_in(e.original)
    return all(_is_usable(e, type_) for type_ in new if type_.is_vector and is_number(type_))


def _types_in(program: Program) -> set[Type]:
    def of(op: Op) -> list[Type]:
        operands = op.operands[:2] if op.opcode == "shufflevector" else op.operands
        return [op.type, *(value.type for value in operands)]

    return {type_ for op in program.ops() for type_ in of(op)}


def _is_usable(e: Editor, vector: Type) -> bool:
    element = vector.element
    if vector.is_scalable:
        is_proven = element == I1 or element in scalable_elements(e)
        return is_proven and vector.length > 1 and vector.length * element.bits <= 512
    is_lane = element in e.profile.types and element.bits in (1, 8, 16, 32, 64)
    fits = vector.length <= MAX_LANES and vector.bits <= MAX_VECTOR_BITS
    return bool(e.profile.vector_bits) and is_lane and fits
