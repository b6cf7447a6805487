"""The search on one generator of inputs: draw or mutate, run, and learn from the result."""

import random
from abc import ABC, abstractmethod
from collections import deque
from typing import NamedTuple

from dagfuzz.campaign.coverage import NearMisses, coverage, is_opcode
from dagfuzz.campaign.generators import Generator
from dagfuzz.campaign.plan import Plan
from dagfuzz.campaign.steering import (
    MOST_WEIGHT,
    Avoidance,
    Costs,
    Payoffs,
    Traits,
    foreseen_traits,
    traits,
)
from dagfuzz.checking.checker import Outcome
from dagfuzz.model.dag import Dag
from dagfuzz.model.engine import Subject
from dagfuzz.model.program import Program
from dagfuzz.model.settings import AnySettings
from dagfuzz.store.state import POOL_SIZE, Seed
from dagfuzz.strategies import Recipe, grow_program, mutate, random_recipe

MUTATION_SHARE = 0.4  # while mutants pay as well as new programs do
RIVAL_SETTINGS = 2
RECENT_SEEDS = 40
NEAR_MISS_SHARE = 0.5  # of the parents, while there are any
DRAWS_TO_REACH_SIZE = 2  # a program of wide types runs out of room before it is long enough
MOST_WASTE_KEPT = 1.5  # the mutants of a slow program are slow too
_DRAWN, _MUTANT = "drawn", "mutant"


class Candidate(NamedTuple):
    recipe: Recipe | None  # that builds the subject, if it was generated
    subject: Subject
    traits: Traits
    program: Program | None = None  # the function, where the subject is the text of its module
    origin: str = ""


class Search(ABC):
    """What a job takes its batches from."""

    generator: Generator  # of the latest batch

    def __init__(self) -> None:
        self.avoidance = Avoidance()
        self.costs = Costs()

    @abstractmethod
    def next_batch(self, rng: random.Random, size: int) -> tuple[AnySettings, list[Candidate]]:
        """Candidates that share their settings, and so a compiler process."""

    @abstractmethod
    def learn(self, candidate: Candidate, outcome: Outcome) -> tuple[set[str], Seed | None]:
        """The tokens that were new, and the seed to store that the candidate became, if any."""

    @abstractmethod
    def record_refusal(self, settings: AnySettings, reason: str) -> None:
        """The compiler cannot honour the settings of the batch."""

    # These three speak of the candidate that was run last.

    def record_unchecked(self, candidate: Candidate, reason: str) -> None:
        """It got no verdict."""
        return

    def why_unjudged(self, outcome: Outcome) -> str:
        """Why its failure is no bug, if the search knows."""
        return ""

    def is_known(self, outcome: Outcome) -> bool:
        """Whether its failure is one that was dealt with before."""
        return False


class TargetSearch(Search):
    def __init__(self, generator: Generator, plan: Plan) -> None:
        super().__init__()
        self.generator = generator
        self._feedback = plan.feedback
        self._size = plan.size if generator.makes_programs else 0
        self._seen: set[str] = set()
        stored = plan.seeds.get(generator.target.name, ()) if plan.feedback else ()
        self._pool = deque(stored, maxlen=POOL_SIZE)
        self._features, self._processors, self._origins = Payoffs(), Payoffs(), Payoffs()
        self._origin = _DRAWN  # of the latest batch
        self._near_misses = NearMisses[Seed]()

    def next_batch(self, rng: random.Random, size: int) -> tuple[AnySettings, list[Candidate]]:
        self.generator.begin_batch(rng)
        origins = self._origins.weights()
        share = MUTATION_SHARE * origins.get(_MUTANT, 1.0)
        mutating = bool(self._pool) and rng.random() < share
        self._origin = _MUTANT if mutating else _DRAWN
        settings = self._settings(rng, mutating)
        weights = self._features.weights()
        candidates: list[Candidate] = []
        for _ in range(size):
            luck = rng.random()
            if drawn := self._next_input(rng, settings, weights, luck):
                recipe, subject = drawn
                if luck < self.avoidance.chance(present := traits(subject, settings)):
                    candidates.append(Candidate(recipe, subject, present))
        return settings, candidates

    def learn(self, candidate: Candidate, outcome: Outcome) -> tuple[set[str], Seed | None]:
        assert candidate.recipe
        new = coverage(outcome) - self._seen
        self._seen |= new
        waste = self.costs.waste(outcome)
        self.avoidance.record(candidate.traits, waste)
        if not self._feedback:
            return new, None
        payoff = gain(new) / (1 + waste)
        self._features.record(candidate.recipe.features, payoff)
        self._processors.record([outcome.settings.processor], payoff)
        self._origins.record([self._origin], payoff)
        is_kept = new and not outcome.verdict.violations and waste <= MOST_WASTE_KEPT
        seed = Seed(candidate.recipe, outcome.settings) if is_kept else None
        self._pool.extend(filter(None, [seed]))
        self._near_misses.record(new, seed)
        return new, seed

    def record_refusal(self, settings: AnySettings, reason: str) -> None:
        """Or else its processor would stay untried, and so count as the best."""
        self._processors.record([settings.processor], 0.0)

    def _next_input(
        self, rng: random.Random, settings: AnySettings, weights: dict[str, float], luck: float
    ) -> tuple[Recipe, Program | Dag] | None:
        """None for one that would be avoided, if that shows before it is built."""
        profile = self.generator.profile(settings)
        for _ in range(DRAWS_TO_REACH_SIZE):
            if self._origin == _MUTANT:
                recipe = mutate(rng, self._parent(rng).recipe, profile)
            else:
                recipe = random_recipe(rng, profile, weights)
            if luck >= self.avoidance.chance(foreseen_traits(recipe.features, settings)):
                return None
            if not self._size:
                return recipe, self.generator.build(recipe, settings)
            recipe, program = grow_program(rng, recipe, profile, self._size)
            if program.instructions >= self._size:
                break
        return recipe, program

    def _settings(self, rng: random.Random, mutating: bool) -> AnySettings:
        """The one of a few whose processor pays best. One that is untried counts as the best."""
        first = self._parent(rng).settings if mutating else self.generator.draw_settings(rng)
        if not self._feedback or not first.processor:
            return first
        others = [self.generator.draw_settings(rng) for _ in range(RIVAL_SETTINGS)]
        weights = self._processors.weights()
        return max([first, *others], key=lambda each: weights.get(each.processor, MOST_WEIGHT))

    def _parent(self, rng: random.Random) -> Seed:
        """One that nearly matched a pattern, or a recent one, whose neighbours are unexplored."""
        if rng.random() < NEAR_MISS_SHARE and (seed := self._near_misses.nearest(rng)):
            return seed
        reach = RECENT_SEEDS if rng.random() < 0.5 else POOL_SIZE
        return self._pool[-1 - rng.randrange(min(reach, len(self._pool)))]


def gain(tokens: set[str]) -> float:
    """One new pattern brings many matcher steps, so they count once."""
    return bool(tokens) + sum(map(is_opcode, tokens))
