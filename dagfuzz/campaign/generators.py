"""Where a target's inputs come from: a Generator for each kind of input and engine."""

import random
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from hypothesis.strategies import SearchStrategy

from dagfuzz.campaign.hypothesis_driver import Drawer
from dagfuzz.formats.ir import print_program
from dagfuzz.formats.run_line import print_run_line
from dagfuzz.model.dag import Dag
from dagfuzz.model.profile import Profile
from dagfuzz.model.program import Program
from dagfuzz.model.settings import REFERENCE, AnySettings, ReferenceSettings, Settings
from dagfuzz.reference import PROFILE
from dagfuzz.strategies import (
    Recipe,
    build_program,
    random_recipe,
    random_settings,
    recipe_buffer,
    recipes,
)
from dagfuzz.strategies.dags import build_dag, reference_settings

# Later passes cost as much again as selection. They are run now and then, because some mistakes
# in selection only show there.
WHOLE_PIPELINE_SHARE = 1 / 8


@dataclass(frozen=True)
class FuzzTarget:
    """A target of a campaign, with what the user decided about it."""

    name: str  # a triple, or "reference"
    profile: Profile
    pinned: Mapping[str, Any] = field(default_factory=dict)  # fields of its settings


class Generator(ABC):
    other_orders: Sequence[Mapping[str, Any]] = ()  # changes that only reorder the schedule
    makes_programs = True  # only those have a size to reach

    def __init__(self, target: FuzzTarget) -> None:
        self.target = target

    @abstractmethod
    def draw_settings(self, rng: random.Random) -> AnySettings: ...

    @abstractmethod
    def simpler_settings(self) -> Iterator[Mapping[str, Any]]:
        """Changes to try, each on its own, towards the settings that a reader expects."""

    def begin_batch(self, rng: random.Random) -> None:
        """Makes the choices that the programs of one batch share, if there are any."""
        return

    def build(self, recipe: Recipe, settings: AnySettings) -> Program | Dag:
        return build_program(recipe, self.profile(settings))

    def sample(self, rng: random.Random) -> str:
        """One program as a file that stands on its own."""
        settings = self.draw_settings(rng)
        profile = self.profile(settings)
        ir = print_program(build_program(random_recipe(rng, profile), profile))
        run_line = print_run_line(settings)
        return f'{run_line}\n\ntarget triple = "{settings.target}"\n\n{ir}' if run_line else ir

    def strategy(
        self, settings: AnySettings
    ) -> tuple[SearchStrategy[Recipe], Callable[[Recipe], bytes]]:
        """The recipes as Hypothesis draws them, and the input that makes it draw a given one."""
        profile = self.profile(settings)
        return recipes(profile), lambda recipe: recipe_buffer(recipe, profile)

    def profile(self, settings: AnySettings) -> Profile:
        return self.target.profile.under(settings)


class LlvmPrograms(Generator):
    def draw_settings(self, rng: random.Random) -> Settings:
        drawn = random_settings(rng, self.target.profile)
        pinned = {"whole_pipeline": rng.random() < WHOLE_PIPELINE_SHARE, **self.target.pinned}
        return replace(drawn, **pinned)

    def simpler_settings(self) -> Iterator[Mapping[str, Any]]:
        changes: list[Mapping[str, Any]] = [
            {"arguments": ()},
            {"triple": self.target.name},
            {"opt": 2},
            {"relocation": ""},
            {"code_model": ""},
            {"cpu": "", "features": "", "abi": ""},
            {"features": ""},
            {"cpu": ""},
            {"abi": ""},
            {"whole_pipeline": False},
        ]
        yield from (change for change in changes if change.keys().isdisjoint(self.target.pinned))


class ReferencePrograms(Generator):
    other_orders = tuple({"tie_breaks": ties} for ties in (b"", b"\1", b"\0\1", b"\1\0"))

    def __init__(self, target: FuzzTarget) -> None:
        super().__init__(target)
        self._settings = Drawer(reference_settings(target.pinned.get("fault")))

    def draw_settings(self, rng: random.Random) -> ReferenceSettings:
        return self._settings.draw(rng)

    def simpler_settings(self) -> Iterator[Mapping[str, Any]]:
        yield {"merge": "modern"}
        yield from reversed(self.other_orders)


class ReferenceDags(ReferencePrograms):
    makes_programs = False

    def build(self, recipe: Recipe, settings: AnySettings) -> Dag:
        return build_dag(recipe)


def generators_of(target: FuzzTarget) -> list[Generator]:
    if target.name == REFERENCE:
        return [ReferencePrograms(target), ReferenceDags(target)]
    return [LlvmPrograms(target)]


def reference_target(fault: str | None = None, defined: bool = False) -> FuzzTarget:
    return FuzzTarget(
        REFERENCE, replace(PROFILE, defined=True) if defined else PROFILE, {"fault": fault}
    )
