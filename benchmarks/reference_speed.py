"""How the reference engine and the oracles scale, and how they compare with `llc`, in CPU time.

1. One block of 200 nodes against one of 2,000, for programs and for drawn DAGs, with either merge.
2. Programs of about 20 operations: generated, compiled, executed and checked by every oracle,
   against `llc -O2` on the same programs, one process each. The two sides take turns. The figure
   with every oracle but `execution` is printed too, and is not the one that is held to a limit.
"""

import argparse
import math
import random
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count, islice
from statistics import mean

from peer import children_cpu_seconds

from dagfuzz.checking.checker import Checker
from dagfuzz.formats.ir import print_program
from dagfuzz.model.dag import Dag
from dagfuzz.model.program import Program
from dagfuzz.model.settings import ReferenceSettings
from dagfuzz.oracles import ORACLES
from dagfuzz.reference import MERGES, PROFILE, run_reference
from dagfuzz.strategies import build_program, random_recipe
from dagfuzz.strategies.dags import random_dag
from dagfuzz.strategies.recipe import STEP_BYTES

SMALL, LARGE = 200, 2000
MOST_GROWTH = 15
LEAST_SPEED_UP = 3
OPERATIONS = range(18, 23)

ONE_BLOCK = replace(
    PROFILE, features=tuple(f for f in PROFILE.features or () if f not in ("branch", "loop"))
)
CHECKER = Checker()


def long_program(rng: random.Random, steps: int) -> Program:
    recipe = random_recipe(rng, ONE_BLOCK)
    longer = tuple(rng.randbytes(STEP_BYTES) for _ in range(steps))
    return build_program(recipe._replace(steps=longer), ONE_BLOCK, bulk=math.inf)


Maker = Callable[[random.Random, int], Program | Dag]


def seconds_for(make: Maker, seed: int, nodes: int, merge: str) -> float:
    """The time for an input of about that many nodes, scaled to exactly that many."""
    settings, steps = ReferenceSettings(merge, b"\1\0\5"), nodes // 3
    for _ in range(3):
        subject = make(random.Random(seed), steps)
        actual = len(run_reference(subject, settings).blocks[0].dags[0].nodes)
        steps = min(steps * nodes // actual + 1, 4 * nodes)
    repeats = LARGE // nodes
    start = time.process_time()
    for _ in range(repeats):
        assert not CHECKER.run(subject, settings).violations
    return (time.process_time() - start) / repeats * nodes / actual


def growth(seeds: int) -> bool:
    ratios = []
    makers: dict[str, Maker] = {"programs": long_program, "DAGs": random_dag}
    for kind, make in makers.items():
        for merge in MERGES:
            pairs = [[seconds_for(make, s, n, merge) for n in (SMALL, LARGE)] for s in range(seeds)]
            small, large = map(mean, zip(*pairs, strict=True))
            ratios.append(large / small)
            print(
                f"{kind}, {merge} merge: {SMALL} nodes {small * 1000:.0f} ms, {LARGE} nodes "
                f"{large * 1000:.0f} ms: {ratios[-1]:.1f} times "
                f"(worst seed {max(b / a for a, b in pairs):.1f})"
            )
    return max(ratios) <= MOST_GROWTH


def generate(seed: int) -> tuple[Program, ReferenceSettings]:
    rng = random.Random(seed)
    program = build_program(random_recipe(rng, PROFILE), PROFILE)
    return program, ReferenceSettings(rng.choice(MERGES), rng.randbytes(8))


def seeds_of_the_right_size() -> Iterator[int]:
    return (seed for seed in count() if generate(seed)[0].size in OPERATIONS)


def llc_seconds(llc: str, program: Program) -> float:
    ir = print_program(program).replace("@llvm.toy.", "@toy.")
    before = children_cpu_seconds()
    command = [llc, "-O2", "-mtriple=x86_64-linux-gnu", "-o", "-"]
    subprocess.run(command, input=ir, text=True, capture_output=True, check=True, timeout=60)
    return children_cpu_seconds() - before


def speed_up(llc: str, programs: int, turn: int = 25) -> bool:
    seeds = list(islice(seeds_of_the_right_size(), programs))
    CHECKER.run(*generate(seeds[0]))  # builds the matcher table
    checkers = {
        "all oracles": CHECKER,
        "without execution": Checker(oracles=ORACLES.keys() - {"execution"}),
    }
    ours, theirs = dict.fromkeys(checkers, 0.0), 0.0
    for at in range(0, programs, turn):
        for name, checker in checkers.items():
            start = time.process_time()
            for seed in seeds[at : at + turn]:
                checker.run(*generate(seed))
            ours[name] += time.process_time() - start
        theirs += sum(llc_seconds(llc, generate(seed)[0]) for seed in seeds[at : at + turn])
    print(f"{programs} programs of {OPERATIONS[0]} to {OPERATIONS[-1]} operations")
    print(f"  {llc}: {theirs / programs * 1000:.1f} ms each")
    for name, seconds in ours.items():
        print(f"  {name}: {seconds / programs * 1000:.1f} ms, {theirs / seconds:.1f} times as fast")
    return theirs / ours["all oracles"] >= LEAST_SPEED_UP


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--llc", default="llc-22")
    parser.add_argument("--programs", type=int, default=300)
    parser.add_argument("--seeds", type=int, default=6)
    options = parser.parse_args()
    return not all([speed_up(options.llc, options.programs), growth(options.seeds)])


if __name__ == "__main__":
    sys.exit(main())
