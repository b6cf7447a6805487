"""The CPU time of an instruction in large programs, against that in small ones.

The same programs as `dagfuzz run --size N` draws are generated, compiled and checked by every
default oracle, for about as many instructions at each size. Sizes take turns, since the speed of a
virtual machine drifts. A program that fails is counted, but not shrunk.
"""

import random
import time
from collections import Counter

import click
from peer import children_cpu_seconds

from dagfuzz.checking.checker import Checker
from dagfuzz.llvm.targets import DEFAULT_TARGETS, TRIPLES, builtin_profile
from dagfuzz.model.settings import Settings
from dagfuzz.strategies import grow_program, random_recipe


def cpu_seconds() -> float:
    return time.process_time() + children_cpu_seconds()


def measure(target: str, size: int, instructions: int) -> Counter:
    """The compiler's time counts once its process has ended, so each call has its own."""
    rng, settings = random.Random(size), Settings(TRIPLES[target])
    profile, start = builtin_profile(target).under(settings), cpu_seconds()
    programs, total = [], 0
    while total < instructions:
        programs.append(grow_program(rng, random_recipe(rng, profile), profile, size)[1])
        total += programs[-1].instructions
    with Checker() as checker:
        outcomes = checker.run_each(programs, settings)
        failed = sum(bool(outcome.violations) for outcome in outcomes)
    cpu = cpu_seconds() - start
    return Counter(programs=len(programs), instructions=total, failed=failed, cpu=cpu)


@click.command(help=__doc__)
@click.option("--size", "sizes", multiple=True, default=[50, 500])
@click.option("--instructions", default=10_000, help="For each size and target.")
def main(sizes: list[int], instructions: int) -> None:
    totals = {size: Counter() for size in sizes}
    for target in DEFAULT_TARGETS:
        measure(target, sizes[0], 1)  # fills the caches
        start_up = measure(target, sizes[0], 1)["cpu"]
        for size, total in totals.items():
            total.update(measure(target, size, instructions))
            total["cpu"] -= start_up
    print(f"{'--size':>6} {'programs':>8} {'mean size':>9} {'failed':>6} {'µs each':>8} ratio")
    costs = {size: total["cpu"] / total["instructions"] for size, total in totals.items()}
    for size, total in totals.items():
        count, cost = total["programs"], costs[size]
        print(
            f"{size:6} {count:8} {total['instructions'] / count:9.0f} {total['failed']:6} "
            f"{1e6 * cost:8.0f} {cost / costs[sizes[0]]:5.2f}"
        )


if __name__ == "__main__":
    main()
