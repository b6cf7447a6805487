"""Distinct machine opcodes selected: beside the peer, without feedback, and with seeds.

The peer draws its CPU, features and optimization level from the same profile as dagfuzz does,
and gets all the CPU time that dagfuzz took. Both stop after selection.
"""

import itertools
import random
from pathlib import Path

import click
from campaigns import campaign, total
from cpu_limit import campaign_within
from peer import LLC, children_cpu_seconds, stress_program

from dagfuzz.campaign.coverage import machine_opcodes
from dagfuzz.llvm import open_compiler
from dagfuzz.llvm.targets import builtin_profile
from dagfuzz.model.engine import Detail
from dagfuzz.strategies import random_settings

TARGETS = ("x86_64", "aarch64", "riscv64")
TEST_FOLDERS = dict(zip(TARGETS, ("X86", "AArch64", "RISCV"), strict=True))


def peer_opcodes(target: str, seconds: float) -> int:
    rng, seen = random.Random(1), set()
    with open_compiler(LLC) as compiler:
        end = children_cpu_seconds() + seconds
        for seed in itertools.count():
            settings = random_settings(rng, builtin_profile(target))
            output = compiler.compile(stress_program(seed), settings, Detail.MACHINE)
            seen |= machine_opcodes(output.log)
            if children_cpu_seconds() >= end:
                break
    return len(seen)


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.option("--seconds", default=60.0)
def peer(seconds: float) -> None:
    for target in TARGETS:
        flags = ("--target", target, "--seed", 1, "--pipeline", "selection")
        result = campaign(*flags, "--seconds", seconds)
        ours, theirs = total(result, "opcodes"), peer_opcodes(target, result["cpu"])
        print(
            f"{target:8} {result['cpu']:.0f} CPU s: {ours} to {theirs}, {ours / theirs:.2f} times"
        )


@main.command()
@click.option("--examples", default=6000, help="A count, so that the result is reproducible.")
def feedback(examples: int) -> None:
    for seed in (1, 2, 3):
        flags = [word for target in TARGETS for word in ("--target", target)]
        flags += ["--seed", seed, "--examples", examples, "--pipeline", "selection"]
        for switch in ("--feedback", "--no-feedback"):
            result = campaign(*flags, switch)
            opcodes, coverage = total(result, "opcodes"), total(result, "coverage")
            print(f"seed {seed} {switch:14} {opcodes} opcodes, {coverage} in all", end="")
            print(f", {result['cpu']:.0f} CPU s", flush=True)


@main.command()
@click.argument("llvm_tree", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--cpu-seconds", default=600.0, help="For each side.")
@click.option("--target", "targets", type=click.Choice(TARGETS), multiple=True, default=TARGETS)
@click.option("--show", is_flag=True, help="Print the case of each finding that seeds bring.")
def seeds(llvm_tree: Path, cpu_seconds: float, targets: tuple[str, ...], show: bool) -> None:
    """With a target's folder of LLVM's tests as seeds, against the same command without."""
    for target in targets:
        flags = ("--target", target, "--seed", 1)
        folder = llvm_tree / "test" / "CodeGen" / TEST_FOLDERS[target]
        seeded, plain = (
            campaign_within(cpu_seconds, *flags, *s) for s in (("--seeds", folder), ())
        )
        ours, theirs = total(seeded, "opcodes"), total(plain, "opcodes")
        print(
            f"{target:8} {cpu_seconds:.0f} CPU s: {ours} to {theirs}, {ours / theirs:.2f} times",
            end="",
        )
        print(f", in {seeded['checked']} and {plain['checked']} runs", flush=True)
        for finding in seeded["findings"] if show else ():
            print(finding["text"])


if __name__ == "__main__":
    main()
