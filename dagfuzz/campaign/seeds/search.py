"""The search on seeds: run each as it is, then mutate those that compile."""

import random
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from dagfuzz.campaign.coverage import NearMisses, coverage, is_opcode
from dagfuzz.campaign.generators import WHOLE_PIPELINE_SHARE, FuzzTarget
from dagfuzz.campaign.plan import Plan
from dagfuzz.campaign.search import MOST_WASTE_KEPT, Candidate, Search, gain
from dagfuzz.campaign.seeds.files import Sample, SeedFiles, functions_in
from dagfuzz.campaign.seeds.targets import SeedPrograms, SeedTargets
from dagfuzz.campaign.steering import Payoffs, trait, traits
from dagfuzz.checking.checker import Checker, Outcome
from dagfuzz.checking.failure_place import FailurePlace
from dagfuzz.checking.settings import overridden
from dagfuzz.formats.diagnostics import declines
from dagfuzz.formats.ir_reader import ModuleReader
from dagfuzz.model.finding import Case, Finding
from dagfuzz.model.profile import Profile
from dagfuzz.model.program import Program
from dagfuzz.model.settings import AnySettings, Settings
from dagfuzz.model.summary import SeedSummary
from dagfuzz.store.state import POOL_SIZE
from dagfuzz.strategies import build_program, random_recipe
from dagfuzz.strategies.mutation import SeedFunction, mutate_function, portable
from dagfuzz.triage.gaps import is_left_out

_READ, _MUTANT = "seed", "mutant"
_CASE_SHARE = 0.05  # of the reading, while there are files to read too
_FAILING_WEIGHT = 0.1
_STRANGERS = 3  # donors from other settings, and from the generator
_MUTANTS_REMEMBERED = 50_000
_BARREN_BATCHES = 100
_YIELD_LEARNING = 0.05


@dataclass(eq=False)
class _Seed:
    name: str  # of the function that it is, or that it was made from
    function: SeedFunction
    settings: Settings
    target: FuzzTarget
    is_mutant: bool = False
    is_borrowed: bool = False
    is_case: bool = False  # of the corpus, where its failure is on record
    # Where the unmutated function fails. A mutant that fails there only has the same bug.
    failures: frozenset[FailurePlace] = frozenset()


@dataclass
class _Coverage:
    """Of one target, since each back end numbers its matcher table in its own way."""

    near_misses: NearMisses[_Seed]
    seen: set[str] = field(default_factory=set)


class SeedSearch(Search):
    def __init__(self, plan: Plan, number: int, checker: Checker) -> None:
        super().__init__()
        self._options, self._feedback = plan.options, plan.feedback
        self._targets = SeedTargets(plan.targets, plan.options)
        self._files = SeedFiles(plan.seed_files_of(number), self._targets, plan.options, checker)
        self._cases: deque[tuple[str, Case]] = deque()
        self._stored = list(plan.seed_cases)  # for targets that have not had a turn yet
        plan.rng(number).shuffle(self._stored)
        self._coverage: dict[str, _Coverage] = {}
        self._originals: deque[_Seed] = deque(maxlen=POOL_SIZE)
        self._kept: deque[_Seed] = deque(maxlen=POOL_SIZE)  # each reached something new
        self._admitted = 0
        self._batch: dict[str, _Seed] = {}  # what has yet to be run, by its text
        self._current: _Seed | None = None
        self._mutants: set[int] = set()
        self._origins = Payoffs()
        self._yields: list[float] = []  # new opcodes for its cost, of each seed just read
        self._usual_yield = 0.5
        self._barren = 0  # batches in a row that had no new mutant
        self._record = SeedSummary()
        for target in self._targets.named:
            self._open(target)

    @property
    def has_work(self) -> bool:
        can_mutate = self._originals and self._barren < _BARREN_BATCHES
        return bool(can_mutate or self._batch or self._cases or self._files.has_more)

    def add_found(self, finding: Finding) -> None:
        """Bugs have neighbours. One that has a path is among the stored cases already."""
        if self._feedback and finding.case.llc_settings and not finding.path:
            self._cases.appendleft((finding.case.signature, finding.case))

    def take_record(self) -> SeedSummary:
        record, self._record = self._record, SeedSummary()
        return record

    def next_batch(self, rng: random.Random, size: int) -> tuple[AnySettings, list[Candidate]]:
        # A finding ends its batch. Mutants can be drawn again, but each seed has to have its run.
        seeds = [each for each in self._batch.values() if not each.is_mutant]
        if not seeds:
            seeds = self._read(rng, size) if self._is_turn_to_read(rng) else self._mutate(rng, size)
        self._batch, candidates = {}, []
        if not seeds:
            return Settings(""), []
        first = seeds[0]
        self.generator, settings = SeedPrograms(first.target), self._pipeline(rng, first)
        texts = {seed.function.text(): seed for seed in seeds}
        if first.is_mutant:
            texts = {text: seed for text, seed in texts.items() if self._is_unseen(text)}
            self._barren = 0 if texts else self._barren + 1
        for text, seed in texts.items():
            program, origin = seed.function.program, _MUTANT if seed.is_mutant else _READ
            present = traits(program, settings) | {trait("", seed.name)}
            if not seed.is_mutant or rng.random() < self.avoidance.chance(present):
                candidates.append(Candidate(None, text, present, program, origin))
                self._batch[text] = seed
        return settings, candidates

    def learn(self, candidate: Candidate, outcome: Outcome) -> tuple[set[str], None]:
        seed = self._take(candidate)
        known = self._coverage[seed.target.name]
        new = coverage(outcome) - known.seen
        known.seen |= new
        waste = self.costs.waste(outcome)
        self.avoidance.record(candidate.traits, waste)
        self._origins.record([candidate.origin], gain(new) / (1 + waste) * self._feedback)
        if seed.is_mutant:
            self._record.mutants += 1
        else:
            self._admit(seed, outcome)
            self._yields.append(sum(map(is_opcode, new)) / (1 + waste))
        if new and self._feedback and not outcome.violations and waste <= MOST_WASTE_KEPT:
            self._kept.append(seed)
            known.near_misses.record(new, seed)
        else:
            known.near_misses.record(new, None)
        return new, None

    def why_unjudged(self, outcome: Outcome) -> str:
        """A RUN line can choose a subtarget that lacks what the profile expects of the target."""
        said = outcome.diagnostic
        assert self._current
        if said and declines(said):
            return f"the back end declines it: {said.summary}"
        if said and self._current.is_borrowed and not self._current.is_mutant:
            return f"it was written for another target, and here: {said.summary}"
        return ""

    def is_known(self, outcome: Outcome) -> bool:
        seed = self._current
        assert seed
        is_known = (seed.is_mutant or seed.is_case) and outcome.place in seed.failures
        self._record.fail_as_seed += is_known and seed.is_mutant
        return is_known

    def record_unchecked(self, candidate: Candidate, reason: str) -> None:
        seed = self._take(candidate) if candidate.subject in self._batch else self._current
        if seed and not seed.is_mutant:
            self._record.unusable[seed.name] = reason
            if seed in self._originals:
                self._originals.remove(seed)
                self._count(seed, -1)

    def record_refusal(self, settings: AnySettings, reason: str) -> None:
        for seed in self._batch.values():
            if not seed.is_mutant:
                self._record.unusable[seed.name.rpartition(", in ")[0]] = reason
        self._batch = {}

    def _take(self, candidate: Candidate) -> _Seed:
        self._current = self._batch.pop(str(candidate.subject))
        return self._current

    def _admit(self, seed: _Seed, outcome: Outcome) -> None:
        seed.failures = frozenset(outcome.violations)
        self._originals.append(seed)
        self._admitted, self._barren = self._admitted + 1, 0
        self._count(seed, 1)

    def _count(self, seed: _Seed, change: int) -> None:
        if seed.is_case:
            self._record.cases += change
        else:
            self._record.functions += change

    def _open(self, target: FuzzTarget) -> None:
        """The target's stored cases are seeds from now on."""
        if target.name in self._coverage:
            return
        self._coverage[target.name] = _Coverage(NearMisses(len(self._targets.named) or 1))
        for path, case, _ in self._stored:
            if case.llc_settings and self._targets.of(case.llc_settings) is target:
                self._cases.append((str(path), case))

    def _is_turn_to_read(self, rng: random.Random) -> bool:
        if not self._files.has_more and self._admitted > POOL_SIZE:  # the first are forgotten
            self._files.start_over()
            self._admitted = 0
        if not (self._files.has_more or self._cases):
            return False
        weights = self._origins.weights()
        read, mutate = (weights.get(origin, 1.0) ** 2 for origin in (_READ, _MUTANT))
        can_mutate = self._originals and self._barren < _BARREN_BATCHES
        return not can_mutate or rng.random() < read / (read + mutate)

    def _read(self, rng: random.Random, size: int) -> list[_Seed]:
        if self._cases and (not self._files.has_more or rng.random() < _CASE_SHARE):
            return self._read_case(rng)
        # A file is left once it gives less than the next is likely to.
        if self._yields:
            latest = sum(self._yields) / len(self._yields)
            if self._feedback and latest > self._usual_yield:
                self._files.stay()
            self._usual_yield += (latest - self._usual_yield) * _YIELD_LEARNING
            self._yields = []
        sample = self._files.next_sample(rng, size, self._record)
        return self._seeds_of(rng, sample) if sample else []

    def _read_case(self, rng: random.Random) -> list[_Seed]:
        name, case = self._cases.popleft()
        target = self._targets.of(case.llc_settings) if case.llc_settings else None
        if not (target and case.llc_settings):
            return []
        module, settings = ModuleReader(case.body), overridden(case.llc_settings, self._options)
        functions = functions_in(module, list(module.functions.values()), name, self._record)
        settings = replace(settings, triple=target.pinned.get("triple", settings.triple))
        seeds = self._seeds_of(rng, Sample(target, settings, functions))
        return [replace(seed, is_case=True) for seed in seeds]

    def _seeds_of(self, rng: random.Random, sample: Sample) -> list[_Seed]:
        self._open(sample.target)
        settings = sample.settings
        if self._options.selector:
            settings = replace(settings, selector=rng.choice(self._options.selector))
        return [
            _Seed(name, function, settings, sample.target, is_borrowed=sample.is_borrowed)
            for name, function in sample.functions.items()
        ]

    def _pipeline(self, rng: random.Random, seed: _Seed) -> Settings:
        """As with generated programs, most runs stop after selection. A failure may need more."""
        is_free = self._options.pipeline == "mixed" and "whole_pipeline" not in seed.target.pinned
        is_free &= not seed.settings.stop_at  # a test may stop before what cannot be selected
        is_first = not seed.is_mutant and (seed.is_case or self._admitted < POOL_SIZE)
        if not is_free or is_first or seed.failures or rng.random() < WHOLE_PIPELINE_SHARE:
            return seed.settings
        return replace(seed.settings, whole_pipeline=False, stop_at="")

    def _mutate(self, rng: random.Random, size: int) -> list[_Seed]:
        if not self._originals:
            return []
        first = _one_of(rng, self._kept if self._kept and rng.random() < 0.5 else self._originals)
        near_misses = self._coverage[first.target.name].near_misses
        first = (rng.random() < 0.25 and near_misses.nearest(rng)) or first
        originals, kept = (
            [each for each in pool if each.settings == first.settings] or [first]
            for pool in (self._originals, self._kept)
        )
        profile = first.target.profile.under(first.settings)
        donors = [each.function.program for each in rng.choices(originals, k=2 * _STRANGERS)]
        donors += self._strangers(rng, profile)
        mutants = []
        for _ in range(size):
            parent = _one_of(rng, rng.choice(([first], originals, originals, originals, kept)))
            mutant = mutate_function(rng, parent.function, profile, donors)
            if mutant and _stays_within(profile, parent.function.program, mutant.program):
                mutants.append(replace(parent, function=mutant, is_mutant=True))
        self._barren += not mutants
        return mutants

    def _strangers(self, rng: random.Random, profile: Profile) -> list[Program]:
        others = [each.function.program for each in rng.choices(self._originals, k=_STRANGERS - 1)]
        return list(map(portable, [*others, build_program(random_recipe(rng, profile), profile)]))

    def _is_unseen(self, text: str) -> bool:
        """A small function has few neighbours, so the same one comes up again and again."""
        if len(self._mutants) >= _MUTANTS_REMEMBERED:
            self._mutants.clear()
        is_unseen = hash(text) not in self._mutants
        self._mutants.add(hash(text))
        return is_unseen


def _one_of(rng: random.Random, seeds: Sequence[_Seed]) -> _Seed:
    """Most mutants of one that fails only fail in the same way."""
    return rng.choices(seeds, [_FAILING_WEIGHT if seed.failures else 1.0 for seed in seeds])[0]


def _stays_within(profile: Profile, parent: Program, mutant: Program) -> bool:
    """Whether it has no more of what the profile leaves out than its parent has."""
    old, new = set(parent.ops()), set(mutant.ops())
    gained, lost = (sum(is_left_out(op, profile) for op in ops) for ops in (new - old, old - new))
    return gained <= lost
