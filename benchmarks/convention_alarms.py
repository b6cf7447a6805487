"""Which alarms the calling-convention oracles raise on generated programs, on each target.

Only machine code is printed. As in a campaign, one batch in eight goes through the whole pipeline,
and only some get both sides of their signatures. The targets take turns, and each alarm and each
round is printed as it comes, so Ctrl-C loses nothing. An alarm is a bug in LLVM or a false alarm:
`--save` keeps a program of each kind, to decide which.
"""

import argparse
import contextlib
import gc
import random
import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import product
from pathlib import Path

from dagfuzz.errors import InputError
from dagfuzz.formats.ir import print_program
from dagfuzz.formats.profile import read_profile
from dagfuzz.formats.run_line import print_run_line
from dagfuzz.llvm import open_compiler
from dagfuzz.llvm.call_pairs import CallPairs
from dagfuzz.llvm.compiler import read_output
from dagfuzz.llvm.targets import TRIPLES, builtin_profile
from dagfuzz.model.engine import Detail
from dagfuzz.oracles import check_trace
from dagfuzz.strategies import build_program, random_recipe, random_settings

ORACLES = ("call-operands", "call-clobbers", "glued-copies", "effect-survives", "call-agreement")
BATCH = 25
ROUND = 8  # batches


def judged_batch(compiler, pairs, profile, number, options):
    rng = random.Random(f"{options.seed} {profile.name} {number}")
    settings = random_settings(rng, profile)
    settings = replace(settings, whole_pipeline=number % ROUND == 1, selector=options.selector)
    allowed = profile.under(settings)
    programs = [build_program(random_recipe(rng, allowed), allowed) for _ in range(BATCH)]
    outputs = compiler.outputs(programs, settings, Detail.DAGS if options.dags else Detail.MACHINE)
    traces = {
        read_output(output, settings)[-1]: program
        for program, output in zip(programs, outputs, strict=True)
        if not isinstance(output, InputError)
    }
    if (number - 1) % options.pair_every == 0:
        pairs.attach(traces, settings)
    return [(program, settings, check_trace(trace, ORACLES)) for trace, program in traces.items()]


def survey(compiler, profiles, options, totals, alarms):
    pairs, batches = CallPairs(compiler), -(-options.count // BATCH)
    for first in range(0, batches, ROUND):
        numbers = range(first, min(first + ROUND, batches))
        for profile, number in product(profiles, numbers):
            for program, settings, verdict in judged_batch(
                compiler, pairs, profile, number, options
            ):
                totals[profile.name].update(["programs", *verdict.judged])
                totals[profile.name]["alarmed"] += bool(verdict.violations)
                for violation in verdict.violations:
                    kind = f"{profile.name} {violation.oracle} {violation.rule} {violation.key}"
                    alarms[kind] += 1
                    if alarms[kind] == 1:
                        print(f"new: {kind}: {violation.message}", flush=True)
                        if options.save:
                            name = re.sub(r"\W+", "-", kind)
                            save(options.save / f"{name}.ll", program, settings, violation)
        print(f"after {numbers.stop * BATCH} a target: {alarms.total()} alarms", flush=True)


def save(path, program, settings, violation):
    notes = "".join(f"; {line}\n" for line in (violation.message, *violation.excerpt))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{print_run_line(settings)}\n{notes}\n{print_program(program)}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", action="append", choices=TRIPLES, help="repeats; default all")
    parser.add_argument("--profile", type=Path, help="in place of the built-in targets")
    parser.add_argument("--llc", help="an llc to use in place of the bundled LLVM")
    parser.add_argument("--count", type=int, default=2000, help="programs for each target")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--selector", default="sdag", choices=("sdag", "global", "fast"))
    parser.add_argument("--dags", action="store_true", help="print and judge the DAGs too")
    parser.add_argument(
        "--pair-every", type=int, default=9, metavar="N", help="batches for one with call-agreement"
    )
    parser.add_argument("--save", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    if options.profile:
        profiles = [read_profile(options.profile.read_text())]
    else:
        profiles = [builtin_profile(name) for name in options.target or TRIPLES]
    gc.set_threshold(100_000)
    totals, alarms = defaultdict(Counter), Counter()
    with open_compiler(options.llc) as compiler, contextlib.suppress(KeyboardInterrupt):
        survey(compiler, profiles, options, totals, alarms)
    columns = ("programs", *ORACLES, "alarmed")
    print(f"{'judged by':<12}", *columns)
    for name, row in (*totals.items(), ("all", sum(totals.values(), Counter()))):
        print(f"{name:<12}", *(f"{row[column]:>{len(column)}}" for column in columns))
    for kind, count in alarms.items():
        print(f"{count:>6}  {kind}")


if __name__ == "__main__":
    main()
