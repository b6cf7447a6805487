"""From a recipe to a program."""

import random
from collections.abc import Iterator

from dagfuzz.model.profile import Profile
from dagfuzz.model.program import Program, Value
from dagfuzz.model.types import VOID
from dagfuzz.strategies.builder import MAX_BULK, Builder
from dagfuzz.strategies.function import NOTHING
from dagfuzz.strategies.recipe import LARGE, MAX_STEPS, STEP_BYTES, Recipe
from dagfuzz.strategies.repertoire import repertoire_of
from dagfuzz.strategies.theme import Theme


def build_program(recipe: Recipe, profile: Profile, bulk: float = MAX_BULK) -> Program:
    """The program of a recipe. Features that the profile lacks are passed over."""
    repertoire = repertoire_of(profile)
    return finish(Builder(repertoire, Theme(recipe, repertoire), recipe.steps, bulk))


def grow_program(
    rng: random.Random, recipe: Recipe, profile: Profile, size: int
) -> tuple[Recipe, Program]:
    """Adds steps to a recipe until its program has `size` instructions, or no room for more.

    For a size that one block may not have, the recipe becomes a large one.
    """
    features = (*(name for name in recipe.features if name != LARGE), *[LARGE] * (size > MAX_BULK))
    recipe = recipe._replace(features=features)
    steps, most = list(recipe.steps), max(MAX_STEPS, 2 * size * (size > MAX_BULK))

    def as_needed() -> Iterator[bytes]:
        yield from recipe.steps
        while len(steps) < most and builder.instructions < size:
            steps.append(rng.randbytes(STEP_BYTES))
            yield steps[-1]

    repertoire = repertoire_of(profile)
    builder = Builder(repertoire, Theme(recipe, repertoire), as_needed())
    program = finish(builder)
    return recipe._replace(steps=tuple(steps)), program


def finish(b: Builder) -> Program:
    """Runs all the steps, and uses every result that is left."""
    if b.theme.strict:
        b.attributes["float"] = "strictfp"
    b.run()
    result = b.ending() if b.ending else _last_result(b)
    b.store_unused()
    b.emit("ret", VOID, *([] if result.type == VOID else [result]))
    return b.program(result.type)


def _last_result(b: Builder) -> Value:
    can_return = b.unused and b.accepts(b.unused[-1].type, "return") and b.may_return()
    return b.unused.pop() if can_return else NOTHING
