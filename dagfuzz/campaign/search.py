"""The search on one source of inputs: draw or mutate, run, and learn from the result."""

import random
from collections import deque
from typing import NamedTuple

from dagfuzz.campaign.checker import AnySettings, Outcome
from dagfuzz.campaign.coverage import coverage, is_opcode
from dagfuzz.campaign.plan import Keeper, Plan
from dagfuzz.campaign.sources import Source
from dagfuzz.campaign.steering import Avoidance, Costs, Payoffs, Trait, traits
from dagfuzz.model.dag import Dag
from dagfuzz.model.program import Program
from dagfuzz.strategies import Recipe

POOL_SIZE = 500
MUTATION_SHARE = 0.5
RECENT_KEEPERS = 40
MOST_WASTE_KEPT = 1.5  # the mutants of a slow program are slow too


class Trial(NamedTuple):
    recipe: Recipe
    subject: Program | Dag
    traits: set[Trait]


class Search:
    def __init__(self, source: Source, plan: Plan) -> None:
        self.source = source
        self.avoidance = Avoidance()
        self._feedback = plan.feedback
        self._size = plan.size
        self._seen: set[str] = set()
        stored = plan.keepers.get(source.target.name, ()) if plan.feedback else ()
        self._pool = deque(stored, maxlen=POOL_SIZE)
        self._features = Payoffs()
        self.costs = Costs()

    def next_batch(self, rng: random.Random, size: int) -> tuple[AnySettings, list[Trial]]:
        """Trials that share their settings, and so a compiler process."""
        mutating = bool(self._pool) and rng.random() < MUTATION_SHARE
        settings = self._parent(rng).settings if mutating else self.source.draw_settings(rng)
        weights = self._features.weights()
        trials: list[Trial] = []
        for _ in range(size):
            if mutating:
                recipe = self.source.mutate(rng, self._parent(rng).recipe, settings)
            else:
                recipe = self.source.draw(rng, settings, weights)
            recipe, subject = self.source.grow(rng, recipe, settings, self._size)
            present = traits(subject, settings)
            if rng.random() < self.avoidance.chance(present):
                trials.append(Trial(recipe, subject, present))
        return settings, trials

    def learn(self, trial: Trial, outcome: Outcome) -> tuple[set[str], Keeper | None]:
        """The tokens that were new, and the keeper that the trial became, if any."""
        new = coverage(outcome) - self._seen
        self._seen |= new
        waste = self.costs.waste(outcome)
        self.avoidance.record(trial.traits, waste)
        if not self._feedback:
            return new, None
        self._features.record(trial.recipe.features, gain(new) / (1 + waste))
        if not new or outcome.verdict.violations or waste > MOST_WASTE_KEPT:
            return new, None
        self._pool.append(Keeper(trial.recipe, outcome.settings))
        return new, self._pool[-1]

    def _parent(self, rng: random.Random) -> Keeper:
        """Half the time a recent one, whose neighbourhood is the least explored."""
        reach = RECENT_KEEPERS if rng.random() < 0.5 else POOL_SIZE
        return self._pool[-1 - rng.randrange(min(reach, len(self._pool)))]


def gain(tokens: set[str]) -> float:
    """One new pattern brings many matcher steps, so they count once."""
    return bool(tokens) + sum(map(is_opcode, tokens))
