"""The share of mutants that LLVM's verifier accepts, from a sample of LLVM's own tests.

Each function that is valid as a seed starts a line of mutants, each made from the last. The
other functions of its file are the donors. Nothing is compiled.
"""

import random
from collections import Counter
from pathlib import Path

import click
import llvmlite.binding as llvm

from dagfuzz.errors import InputError
from dagfuzz.formats.ir_reader import ModuleReader
from dagfuzz.llvm.targets import builtin_profile
from dagfuzz.strategies.mutation import SeedFunction, mutate_function

TARGETS = {
    "X86": "x86_64",
    "AArch64": "aarch64",
    "RISCV": "riscv64",
    "PowerPC": "powerpc64le",
    "SystemZ": "s390x",
    "AMDGPU": "amdgcn",
    "WebAssembly": "wasm32",
}
MAX_BYTES = 64 << 10
FUNCTIONS_PER_FILE = 3


def complaint(function: SeedFunction) -> str:
    try:
        context = llvm.create_context()
        with llvm.parse_assembly(function.text(), context) as module:
            module.verify()
    except RuntimeError as error:
        return str(error)
    return ""


def seeds_of(path: Path, rng: random.Random) -> list[SeedFunction | None]:
    module = ModuleReader(path.read_text(errors="replace"))
    functions = list(module.functions.values())
    seeds: list[SeedFunction | None] = []
    for function in rng.sample(functions, min(len(functions), FUNCTIONS_PER_FILE)):
        try:
            seed = SeedFunction.cut_from(module, function)
            seeds.append(None if complaint(seed) else seed)
        except InputError:
            seeds.append(None)
    return seeds


@click.command(help=__doc__)
@click.argument("llvm_tree", type=Path)
@click.option("--files", default=1000)
@click.option("--generations", default=6)
@click.option("--seed", default=1)
def main(llvm_tree: Path, files: int, generations: int, seed: int) -> None:
    rng, counts = random.Random(seed), Counter[str]()
    tests = [
        (path, target)
        for folder, target in TARGETS.items()
        for path in sorted((llvm_tree / "test/CodeGen" / folder).rglob("*.ll"))
        if path.stat().st_size <= MAX_BYTES
    ]
    for path, target in rng.sample(tests, files):
        seeds = seeds_of(path, rng)
        counts["functions that are no seed"] += seeds.count(None)
        donors = [each.program for each in seeds if each]
        for parent in filter(None, seeds):
            counts["seeds"] += 1
            for _ in range(generations):
                mutant = mutate_function(rng, parent, builtin_profile(target), donors)
                if mutant and (said := complaint(mutant)):
                    counts["invalid mutants"] += 1
                    print(f"{path}, {parent.program.name}: {said[:400]}", flush=True)
                elif mutant:
                    counts["valid mutants"] += 1
                    parent = mutant
    print(", ".join(f"{count:,} {what}" for what, count in counts.items()))


if __name__ == "__main__":
    main()
