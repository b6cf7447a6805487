"""The source of a program's choices, and the one function that draws them.

Hypothesis is one source (`hypothesis_strategies.py`), and `random.Random` is a faster one. Both go
through `draw_recipe`, so a `@given` test and a campaign see the same kinds of program.
"""

import random
from bisect import bisect
from collections.abc import Mapping
from functools import lru_cache
from itertools import accumulate
from struct import Struct
from typing import Protocol

from dagfuzz.model.profile import Profile
from dagfuzz.strategies.recipe import STEP_BYTES, THEME_BYTES, Recipe
from dagfuzz.strategies.repertoire import Repertoire, repertoire_of

# Chains are made of these, so they join a swarm more often. Large features need more turns too.
_WEIGHTS = {
    "memory": 5.0,
    "chain": 5.0,
    "call": 3.0,
    "compare": 3.0,
    "arithmetic": 3.0,
    "idiom": 3.0,
    "scalable": 3.0,
    "vector-predication": 3.0,
    "update": 2.0,
    "shuffle": 2.0,
    "strict-float": 2.0,
    "float": 2.0,
    "repeat": 2.0,
    "cast": 2.0,
    "guarded": 1.5,
    "pieces": 1.5,
    "bits": 1.5,
    "float-cast": 1.5,
    "atomic": 1.5,
}
# A swarm has a 16-bit number for each place. Below its threshold the place is empty, so most swarms
# are small, and shrinking takes features out.
_TOP = 1 << 16
_CHANCES = (0.999, 0.999, 0.87, 0.62, 0.37, 0.25, 0.12, 0.12, 0.02, 0.02)
_THRESHOLDS = [int(_TOP * (1 - chance)) for chance in _CHANCES]
_PLACES = Struct(f">{len(_CHANCES)}H")
_STEP_COUNTS = (4, 6, 8, 10, 12, 14, 16, 20, 24)


class Choices(Protocol):
    """Choices come packed in bytes, which Hypothesis draws evenly and deletes in one cut."""

    def block(self, size: int) -> bytes: ...

    def steps(self) -> tuple[bytes, ...]: ...


class RandomChoices:
    def __init__(self, rng: random.Random) -> None:
        self._rng = rng

    def block(self, size: int) -> bytes:
        return self._rng.randbytes(size)

    def steps(self, count: int | None = None) -> tuple[bytes, ...]:
        size = STEP_BYTES * (self._rng.choice(_STEP_COUNTS) if count is None else count)
        block = self.block(size)
        return tuple([block[at : at + STEP_BYTES] for at in range(0, size, STEP_BYTES)])


class Swarms:
    """The features of a repertoire, each with a share of the numbers that matches its weight."""

    def __init__(self, repertoire: Repertoire, weights: Mapping[str, float]) -> None:
        self._names = list(repertoire.features)
        shares = (_WEIGHTS.get(name, 1.0) * weights.get(name, 1.0) for name in self._names)
        self._bounds = [0.0, *accumulate(shares)]

    def draw(self, choices: Choices) -> tuple[str, ...]:
        numbers, total = _PLACES.unpack(choices.block(_PLACES.size)), self._bounds[-1]
        names = [
            self._names[bisect(self._bounds, total * (number - least) / (_TOP - least)) - 1]
            for number, least in zip(numbers, _THRESHOLDS, strict=True)
            if number >= least and total
        ]
        return tuple(dict.fromkeys(names))

    def block_of(self, features: tuple[str, ...]) -> bytes:
        """The bytes from which `draw` makes this swarm."""
        indices = [self._names.index(name) for name in features if name in self._names]
        numbers = [0] * len(_THRESHOLDS)
        for place, (index, least) in enumerate(zip(indices, _THRESHOLDS, strict=False)):
            middle = (self._bounds[index] + self._bounds[index + 1]) / 2 / self._bounds[-1]
            numbers[place] = least + int(middle * (_TOP - least))
        return _PLACES.pack(*numbers)


@lru_cache(maxsize=64)
def _swarms(repertoire: Repertoire, weights: tuple[tuple[str, float], ...]) -> Swarms:
    return Swarms(repertoire, dict(weights))


def swarms_of(profile: Profile, weights: Mapping[str, float] | None = None) -> Swarms:
    return _swarms(repertoire_of(profile), tuple(weights.items()) if weights else ())


def draw_recipe(
    choices: Choices, profile: Profile, weights: Mapping[str, float] | None = None
) -> Recipe:
    steps = choices.steps()
    return Recipe(swarms_of(profile, weights).draw(choices), choices.block(THEME_BYTES), steps)


def random_recipe(
    rng: random.Random, profile: Profile, weights: Mapping[str, float] | None = None
) -> Recipe:
    """A new recipe. `weights` makes some features more or less likely than they usually are."""
    return draw_recipe(RandomChoices(rng), profile, weights)
