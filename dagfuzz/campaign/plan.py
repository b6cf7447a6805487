"""What a campaign is asked to do, and what its jobs report back."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from dagfuzz.campaign.generators import FuzzTarget
from dagfuzz.checking.declarations import Declarations
from dagfuzz.execution.runners.users import UsersRunner
from dagfuzz.inspection.tasks import File
from dagfuzz.model.finding import Finding
from dagfuzz.model.summary import SeedSummary, TargetSummary
from dagfuzz.options import Options
from dagfuzz.store.corpus import Entry
from dagfuzz.store.state import Seed


@dataclass(frozen=True)
class Plan:
    targets: Sequence[FuzzTarget]
    seed: int
    examples: int | None = None
    max_findings: int | None = None
    oracles: Sequence[str] = ()  # none means all
    llc: str | None = None
    jobs: int = 1
    shard: tuple[int, int] = (1, 1)
    feedback: bool = True
    execute: bool = False
    runner: UsersRunner | None = None
    size: int = 0  # the number of instructions that a program is grown to
    cases: Sequence[Entry] = ()  # of the corpus
    seeds: Mapping[str, Sequence[Seed]] = field(default_factory=dict)  # by target
    # By target, each selector's share of its time. A target that is not listed has SelectionDAG.
    selectors: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    declarations: Declarations | None = None
    seed_files: Sequence[File] = ()
    seed_cases: Sequence[Entry] = ()  # those of `cases` that are mutated
    options: Options = field(default_factory=Options)  # they override a seed's RUN line

    def for_selector(self, selector: str) -> Self:
        """With only the stored seeds that this selector compiled."""
        seeds = {
            name: [seed for seed in kept if seed.settings.selector == selector]
            for name, kept in self.seeds.items()
        }
        return replace(self, seeds=seeds)

    def rng(self, job: int) -> random.Random:
        return random.Random(f"{self.seed}/{self.shard[0]}/{job}")

    def targets_of(self, job: int) -> Sequence[FuzzTarget]:
        """With targets to spare, each has one job, which learns all there is to know about it."""
        return (
            self.targets[job :: self.jobs] if len(self.targets) >= 2 * self.jobs else self.targets
        )

    def seed_files_of(self, job: int) -> list[File]:
        """Its own share first, and then those of the other jobs of all shards."""
        index, shards = self.shard
        own, jobs = (index - 1) * self.jobs + job, shards * self.jobs
        turns = (self.seed_files[(own + later) % jobs :: jobs] for later in range(jobs))
        return [file for files in turns for file in files]

    def examples_of(self, job: int) -> int | None:
        return None if self.examples is None else len(range(job, self.examples, self.jobs))


class BatchResult(NamedTuple):
    """What one batch of runs added."""

    target: str
    added: TargetSummary
    tokens: set[str]
    seeds: list[Seed]
    compiler: str


class Found(NamedTuple):
    finding: Finding  # with a path, if a case of the corpus covers it


class GaveUp(NamedTuple):
    """A job ended before its time."""

    reason: str


Event = BatchResult | SeedSummary | Found | GaveUp
