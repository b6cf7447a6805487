"""Compiles per CPU second, generation included, beside the peer's on the default targets.

Both sides run the same passes at O2 with the machine verifier: first up to the end of selection,
then the whole pipeline. dagfuzz is also charged for its start-up and for shrinking what it finds.
The peer runs before and after each campaign, since the speed of a virtual machine drifts.
"""

import itertools
import os
import re
from statistics import mean

import click
from campaigns import DIAGNOSTICS_ONLY, campaign, total
from peer import LLC, children_cpu_seconds, stress_program

from dagfuzz.llvm import open_compiler
from dagfuzz.llvm.targets import DEFAULT_TARGETS, TRIPLES
from dagfuzz.model.engine import Detail
from dagfuzz.model.settings import Settings

PEER_SECONDS = 10.0
OVERSHOOT = 10  # the step that reaches a size, and the closing stores, add about this many
ROWS = {
    "diagnostics": DIAGNOSTICS_ONLY,
    "llc": [*DIAGNOSTICS_ONLY, "--llc", LLC],
    "every-oracle": [],
}


def peer_rate(seconds: float, whole_pipeline: bool) -> tuple[float, float]:
    """Compiles per CPU second, and the mean number of instructions less the final return."""
    sizes = []
    with open_compiler(LLC) as compiler:
        start = children_cpu_seconds()
        for seed, name in enumerate(itertools.cycle(DEFAULT_TARGETS)):
            ir = stress_program(seed)
            settings = Settings(TRIPLES[name], whole_pipeline=whole_pipeline)
            compiler.compile(ir, settings, Detail.VERDICT)
            sizes.append(len(re.findall(r"^  \S", ir, re.MULTILINE)) - 1)
            if (spent := children_cpu_seconds() - start) >= seconds:
                break
    return len(sizes) / spent, mean(sizes)


@click.command(help=__doc__)
@click.option("--examples", default=5000, help="For each of dagfuzz's rows.")
@click.option("--seed", default=1)
@click.option("--pipeline", "pipelines", multiple=True, default=["selection", "whole"])
@click.option("--row", "rows", multiple=True, type=click.Choice(ROWS), default=list(ROWS))
def main(examples: int, seed: int, pipelines: list[str], rows: list[str]) -> None:
    os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    targets = [word for name in DEFAULT_TARGETS for word in ("--target", name)]
    print(f"{'passes':10} {'who':22} {'instructions':>12} {'compiles/s':>10} {'ratio':>6}")
    for pipeline in pipelines:
        before, size = peer_rate(PEER_SECONDS, pipeline == "whole")
        flags = [*targets, "--seed", seed, "--examples", examples, "--pipeline", pipeline]
        flags += ["--llvm-arg=-O2", "--size", round(size) - OVERSHOOT]
        for who in rows:
            result = campaign(*flags, *ROWS[who])
            after, _ = peer_rate(PEER_SECONDS, pipeline == "whole")
            baseline, before = mean([before, after]), after
            rate = result["checked"] / result["cpu"]
            ours = total(result, "instructions") / result["checked"]
            print(f"{pipeline:10} {'peer':22} {size:12.1f} {baseline:10.1f} {1:6.2f}")
            print(f"{pipeline:10} {who:22} {ours:12.1f} {rate:10.1f} {rate / baseline:6.2f}")
            if ours < size:
                print("These programs were shorter than the peer's, so the ratio does not count.")


if __name__ == "__main__":
    main()
