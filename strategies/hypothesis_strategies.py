"""Recipes and programs as Hypothesis strategies."""

from functools import lru_cache

from hypothesis import strategies as st
from hypothesis.lowlevel import many

from dagfuzz.model.profile import Profile
from dagfuzz.model.program import Program
from dagfuzz.strategies.from_recipe import build_program
from dagfuzz.strategies.recipe import MAX_FEATURES, MAX_STEPS, STEP_BYTES, THEME_BYTES, Recipe
from dagfuzz.strategies.repertoire import repertoire_of

# Choices are packed in bytes: Hypothesis draws those evenly, and deletes a step in one cut.
_THEMES = st.binary(min_size=THEME_BYTES, max_size=THEME_BYTES)
_STEPS = st.binary(min_size=STEP_BYTES, max_size=STEP_BYTES)
_SWARMS = st.binary(min_size=MAX_FEATURES, max_size=MAX_FEATURES)
_MORE, _DONE = b"\xff", b"\0"
_NO_FEATURE = 128  # a byte below this stands for none, so that a swarm is small and can shrink


@lru_cache(maxsize=64)
def recipes(profile: Profile) -> st.SearchStrategy[Recipe]:
    """Recipes for a profile. They shrink towards fewer steps, fewer features and plainer types."""
    names = list(repertoire_of(profile).features)

    @st.composite
    def recipe(draw: st.DrawFn) -> Recipe:
        with many(max_size=MAX_STEPS, average_size=14) as more:
            steps = [draw(_STEPS) for _ in more]
        swarm = [byte - _NO_FEATURE for byte in draw(_SWARMS) if byte >= _NO_FEATURE and names]
        features = dict.fromkeys(names[index % len(names)] for index in swarm)
        return Recipe(tuple(features), draw(_THEMES), tuple(steps))

    return recipe()


def programs(profile: Profile) -> st.SearchStrategy[Program]:
    """Valid programs for a profile, for use in any `@given` test."""
    return recipes(profile).map(lambda recipe: build_program(recipe, profile))


def recipe_buffer(recipe: Recipe, profile: Profile) -> bytes:
    """The input that makes `fuzz_one_input` draw this recipe from `recipes(profile)`."""
    names = list(repertoire_of(profile).features)
    swarm = bytes(_NO_FEATURE + names.index(name) for name in recipe.features if name in names)
    steps = [_padded(step, STEP_BYTES) for step in recipe.steps[:MAX_STEPS]]
    return b"".join(
        [
            *(_MORE + step for step in steps),
            _DONE * (len(steps) < MAX_STEPS),
            _padded(swarm, MAX_FEATURES),
            _padded(recipe.theme, THEME_BYTES),
        ]
    )


def _padded(content: bytes, size: int) -> bytes:
    return content[:size].ljust(size, b"\0")
