"""What `dag-value` compares and reports on fresh programs, on each target.

The targets take turns, and each alarm and each round is printed as it comes, so Ctrl-C loses
nothing. An alarm is a bug in LLVM or a false alarm: `--save` keeps its program, to decide which.
Most batches get a campaign's short search, and some the longer one of `check`.
"""

import argparse
import contextlib
import gc
import random
import re
import time
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

from dagfuzz.checking.representation import representations_of
from dagfuzz.errors import InputError
from dagfuzz.formats.ir import print_program
from dagfuzz.formats.llc_options import UNVERIFIED
from dagfuzz.formats.run_line import print_run_line
from dagfuzz.llvm import UnhonouredSetting, open_compiler
from dagfuzz.llvm.compiler import PRINTING, read_output
from dagfuzz.llvm.targets import TRIPLES, builtin_profile
from dagfuzz.model.engine import Detail
from dagfuzz.model.violation import ValueShare
from dagfuzz.oracles import check_trace
from dagfuzz.strategies import build_program, random_recipe, random_settings

BATCH = 25
ROUND = 4  # batches

# The short search runs these stages only once a later one differs, so they need not be read.
PASSED_OVER = re.compile(
    r"^(?:Type-legalized|Vector\S+|Optimized vector-legalized|Legalized|Selected) selection DAG:"
    r".*\n(?:.+\n)+\n",
    re.M,
)
# The scheduler's trace is most of a log, and this oracle reads none of it.
PRINTING[Detail.DAGS] = tuple(each.replace(",pre-RA-sched", "") for each in PRINTING[Detail.DAGS])


def judged(output, settings, representations, is_suspect):
    trace = read_output(output, settings)[-1]
    trace.representations, trace.is_suspect = representations, is_suspect
    start = time.process_time()
    return check_trace(trace, ["dag-value"]), time.process_time() - start


class Survey:
    def __init__(self, compiler, options):
        self.compiler, self.options = compiler, options
        self.programs, self.seconds = Counter(), Counter()
        self.alarms = defaultdict(Counter)
        self.shares = defaultdict(ValueShare)

    def batch(self, profile, number):
        rng = random.Random(f"{self.options.seed} {profile.name} {number}")
        settings = replace(random_settings(rng, profile), selector="sdag", arguments=(UNVERIFIED,))
        allowed = profile.under(settings)
        programs = [build_program(random_recipe(rng, allowed), allowed) for _ in range(BATCH)]
        representations = representations_of(self.compiler, settings)
        outputs = self.compiler.outputs(programs, settings, Detail.DAGS, hurry=True)
        for index, (program, output) in enumerate(zip(programs, outputs, strict=True)):
            if isinstance(output, InputError):
                continue
            is_suspect = rng.random() < self.options.thorough
            short = output if is_suspect else replace(output, log=PASSED_OVER.sub("", output.log))
            verdict, seconds = judged(short, settings, representations, is_suspect)
            if verdict.violations and not is_suspect:  # for the stage
                verdict, _ = judged(output, settings, representations, is_suspect)
            self.seconds[profile.name] += seconds
            self.programs[profile.name] += 1
            self.shares[profile.name].add(verdict.values)
            for violation in verdict.violations:
                self.alarms[profile.name][violation.rule] += 1
                name = f"{profile.name}-{self.options.seed}-{number * BATCH + index}"
                self.report(name, program, settings, violation)

    def report(self, name, program, settings, violation):
        before, after = (
            " ".join(line.split(" = ")[1].split()[0].partition("<")[0] for line in lines[-4:])
            for lines in (violation.earlier_excerpt, violation.excerpt)
        )
        print(
            f"alarm {name} {violation.rule} at {violation.stage}: {before} => {after}", flush=True
        )
        if folder := self.options.save:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / f"{name}.ll").write_text(
                f"{print_run_line(settings)}\n{print_program(program)}"
            )

    def table(self):
        print(f"{'':<12} programs  results  early   late     ms  alarms and obstacles")
        for name, programs in self.programs.items():
            share = self.shares[name]
            early, late = (each / (share.results or 1) for each in (share.early, share.late))
            cost = 1000 * self.seconds[name] / programs
            print(
                f"{name:<12} {programs:>8} {share.results:>8} {early:>6.1%} {late:>6.1%}",
                f"{cost:>6.1f} ",
                dict(self.alarms[name]),
                dict(share.obstacles.most_common(self.options.obstacles)),
            )
        malformed = sum(share.obstacles["a malformed DAG"] for share in self.shares.values())
        print(f"blocks that could not be run: {malformed}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", action="append", choices=TRIPLES, help="repeats; default all")
    parser.add_argument("--count", type=int, default=5000, help="programs for each target")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--thorough", type=float, default=0.01, help="the share searched at length")
    parser.add_argument("--obstacles", type=int, default=3, help="how many to list for a target")
    parser.add_argument("--save", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    gc.set_threshold(100_000)
    with open_compiler(None) as compiler:
        names = [name for name in options.target or TRIPLES if compiler.has_back_end(TRIPLES[name])]
        survey, batches = Survey(compiler, options), -(-options.count // BATCH)
        with contextlib.suppress(KeyboardInterrupt):
            for first in range(0, batches, ROUND):
                for name in names:
                    for number in range(first, min(first + ROUND, batches)):
                        with contextlib.suppress(UnhonouredSetting):
                            survey.batch(builtin_profile(name), number)
                print(f"after {survey.programs.total()} programs", flush=True)
        survey.table()


if __name__ == "__main__":
    main()
