"""Hypothesis as the source of choices: recipes and programs as strategies."""

from functools import cache, lru_cache

from hypothesis import strategies as st
from hypothesis.lowlevel import many

from dagfuzz.model.profile import Profile
from dagfuzz.model.program import Program
from dagfuzz.strategies.choices import draw_recipe, swarms_of
from dagfuzz.strategies.from_recipe import build_program
from dagfuzz.strategies.recipe import MAX_STEPS, STEP_BYTES, THEME_BYTES, Recipe

_AVERAGE_STEPS = 14
_MORE, _DONE = b"\xff", b"\0"


@cache
def _blocks(size: int) -> st.SearchStrategy[bytes]:
    return st.binary(min_size=size, max_size=size)


class HypothesisChoices:
    def __init__(self, draw: st.DrawFn) -> None:
        self._draw = draw

    def block(self, size: int) -> bytes:
        return self._draw(_blocks(size))

    def steps(self) -> tuple[bytes, ...]:
        with many(max_size=MAX_STEPS, average_size=_AVERAGE_STEPS) as more:
            return tuple([self.block(STEP_BYTES) for _ in more])


@lru_cache(maxsize=64)
def recipes(profile: Profile) -> st.SearchStrategy[Recipe]:
    """Recipes for a profile. They shrink towards fewer steps, fewer features and plainer types."""

    @st.composite
    def recipe(draw: st.DrawFn) -> Recipe:
        return draw_recipe(HypothesisChoices(draw), profile)

    return recipe()


def programs(profile: Profile) -> st.SearchStrategy[Program]:
    """Valid programs for a profile, for use in any `@given` test."""
    return recipes(profile).map(lambda recipe: build_program(recipe, profile))


def recipe_buffer(recipe: Recipe, profile: Profile) -> bytes:
    """The input that makes `fuzz_one_input` draw this recipe from `recipes(profile)`."""
    steps = [_padded(step, STEP_BYTES) for step in recipe.steps[:MAX_STEPS]]
    return b"".join(
        [
            *(_MORE + step for step in steps),
            _DONE * (len(steps) < MAX_STEPS),
            swarms_of(profile).block_of(recipe.features),
            _padded(recipe.theme, THEME_BYTES),
        ]
    )


def _padded(content: bytes, size: int) -> bytes:
    return content[:size].ljust(size, b"\0")
