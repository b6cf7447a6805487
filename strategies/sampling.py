"""Mutants of recipes, and settings, for a campaign's hot loop."""

import random
from collections.abc import Sequence
from typing import TypeVar

from dagfuzz.model.profile import Processor, Profile
from dagfuzz.model.settings import Settings
from dagfuzz.strategies.choices import RandomChoices, swarms_of
from dagfuzz.strategies.recipe import MAX_FEATURES, MAX_STEPS, Recipe

T = TypeVar("T")


def mutate(rng: random.Random, recipe: Recipe, profile: Profile) -> Recipe:
    """A recipe that keeps much of this one."""
    features, theme, steps = recipe.features, recipe.theme, list(recipe.steps)
    choices = RandomChoices(rng)
    for _ in range(rng.choice((1, 2, 3, 5))):
        at = rng.randrange(len(steps) + 1)
        match rng.randrange(8):
            case 0:
                theme = _with_new_bytes(rng, theme)
            case 1:
                kept = [name for name in features if rng.random() < 0.8][: MAX_FEATURES - 1]
                features = tuple(dict.fromkeys([*kept, *swarms_of(profile).draw(choices)[:1]]))
            case 2:
                steps[at:] = choices.steps(len(steps) - at + 1)
            case 3:
                del steps[at : at + rng.randint(1, 3)]
            case 4 if steps:
                steps.insert(at, rng.choice(steps))
            case 5 | 6 if at < len(steps):
                steps[at] = _with_new_bytes(rng, steps[at])
            case _:
                steps[at:at] = choices.steps(rng.randint(1, 3))
    return Recipe(features, theme, tuple(steps[:MAX_STEPS]) or choices.steps(1))


def random_settings(rng: random.Random, profile: Profile) -> Settings:
    """Settings for the profile's target, most of them as people usually compile."""

    def sometimes(share: float, choices: Sequence[T], usual: T) -> T:
        return rng.choice(choices) if choices and rng.random() < share else usual

    processor = sometimes(1.0, profile.processors, Processor())
    scheduler = sometimes(0.08, profile.schedulers, "")
    return Settings(
        triple=sometimes(0.25, profile.systems, profile.triple),
        opt=rng.choice((2, 2, 2, 2, 2, 3, 3, 1, 0)),
        cpu=processor.cpu,
        features=processor.features,
        abi=processor.abi,
        relocation=sometimes(0.4, profile.relocation_models, ""),
        code_model=sometimes(0.12, profile.code_models, ""),
        arguments=(f"-pre-RA-sched={scheduler}",) if scheduler else (),
    )


def _with_new_bytes(rng: random.Random, choices: bytes) -> bytes:
    """A construct may not read every byte, so this changes two."""
    changed = bytearray(choices or b"\0")
    for _ in range(2):
        changed[rng.randrange(len(changed))] = rng.randrange(256)
    return bytes(changed)
