"""Programs that are valid by construction, for campaigns and for anyone's `@given` test."""

from dagfuzz.strategies import features
from dagfuzz.strategies.choices import random_recipe
from dagfuzz.strategies.construct import CONSTRUCTS
from dagfuzz.strategies.from_recipe import build_program, grow_program
from dagfuzz.strategies.function import REGION_BYTES
from dagfuzz.strategies.hypothesis_strategies import programs, recipe_buffer, recipes
from dagfuzz.strategies.recipe import Recipe
from dagfuzz.strategies.sampling import mutate, random_settings

FEATURES = {
    feature: tuple(name for name, each in CONSTRUCTS.items() if each.feature == feature)
    for feature in dict.fromkeys(each.feature for each in CONSTRUCTS.values())
}

__all__ = [
    "CONSTRUCTS",
    "FEATURES",
    "REGION_BYTES",
    "Recipe",
    "build_program",
    "features",
    "grow_program",
    "mutate",
    "programs",
    "random_recipe",
    "random_settings",
    "recipe_buffer",
    "recipes",
]
