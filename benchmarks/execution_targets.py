"""Runs generated programs on each real target, and counts those skipped and those that differ.

    python benchmarks/execution_targets.py [--programs 5000] [--save DIR] [TARGET...]

A target may be a triple, and may end in a pattern for its processors: `s390x/z15`. `--without`
leaves out a construct with a known bug, which would hide what else is wrong in its programs.

A program on which selection crashes or gives up has no code to run, and another is drawn for it.
With `--save`, programs that differ are shrunk and written there, to be proved from the assembly.
They are counted by the operations that they need.
"""

import argparse
import random
import re
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

from dagfuzz.campaign.generators import FuzzTarget
from dagfuzz.campaign.selectors import generators_under
from dagfuzz.checking.checker import Checker
from dagfuzz.checking.trials import EXECUTION, Thoroughness, wrong_result
from dagfuzz.execution.emulated_cpus import machines
from dagfuzz.execution.narrowing import runnable
from dagfuzz.formats.ir import print_program
from dagfuzz.formats.run_line import print_run_line
from dagfuzz.llvm.targets import TRIPLES, builtin_profile
from dagfuzz.model.profile import Unsupported
from dagfuzz.reduce.program import reduce_program
from dagfuzz.strategies import random_recipe
from dagfuzz.triage.operations import operations_of


def save(path, program, settings, source, checker):
    """Shrinks a program and its settings, and gives the operations that are left."""

    def differs(candidate, under):
        outcome = checker.run(candidate, under, thoroughness=Thoroughness.SHRINKING)
        return bool(wrong_result(outcome.verdict))

    program = reduce_program(program, lambda candidate: differs(candidate, settings))
    for change in source.simpler_settings():
        if replace(settings, **change) != settings and differs(
            program, replace(settings, **change)
        ):
            settings = replace(settings, **change)
    violation = wrong_result(checker.run(program, settings).verdict)
    said = (violation.message, *violation.excerpt) if violation else ("only in its batch",)
    header = print_run_line(replace(settings, whole_pipeline=True))
    path.write_text("\n; ".join([header, *said]) + "\n" + print_program(program))
    return str(operations_of(program)) if violation else said[0]


class Sweep:
    def __init__(self, name, options, checker):
        target, _, processors = name.partition("/")
        profile = runnable(builtin_profile(target))
        drawn = [p for p in profile.processors if re.search(processors, f"{p.cpu} {p.features}")]
        left_out = [Unsupported("--without", tuple(options.without))] * bool(options.without)
        profile = replace(
            profile, processors=tuple(drawn), unsupported=(*profile.unsupported, *left_out)
        )
        self.name, self.options, self.checker = name, options, checker
        target = FuzzTarget(profile.triple, profile, {})
        (self.source,) = generators_under(target, options.selector, checker)
        self.rng = random.Random(f"{name}/{options.seed}")
        self.skipped, self.differing = Counter(), Counter()
        self.drawn = self.compiled = self.own = self.own_skipped = 0

    def run_batch(self):
        source, size = self.source, min(self.options.batch, self.options.programs - self.compiled)
        source.begin_batch(self.rng)
        settings = replace(source.draw_settings(self.rng), whole_pipeline=False)
        programs = [
            source.build(random_recipe(self.rng, source.profile(settings)), settings)
            for _ in range(size)
        ]
        for pair in zip(programs, self.checker.run_each(programs, settings), strict=True):
            self.count(*pair)

    def count(self, program, outcome):
        self.drawn += 1
        is_compiled = bool(outcome.trace.trials or outcome.not_executed)
        self.compiled += is_compiled
        if is_compiled and not outcome.trace.fallback:
            self.own += 1
            self.own_skipped += bool(outcome.not_executed)
        if outcome.not_executed:
            self.skipped[re.sub(r"\b\d+", "N", outcome.not_executed)[:150]] += 1
        elif violation := wrong_result(outcome.verdict):
            folder, name = self.options.save, violation.rule
            if folder:
                path = folder / f"{self.name.partition('/')[0]}-{self.drawn}.ll"
                name = save(path, program, outcome.settings, self.source, self.checker)
            self.differing[name] += 1

    def report(self):
        print(
            f"{self.name}: {self.compiled} programs of {self.drawn} drawn, "
            f"{self.own} the selector's own (of which {self.own_skipped} skipped), "
            f"{self.skipped.total() / (self.compiled or 1):.1%} skipped, "
            f"{self.differing.total()} differ"
        )
        for reason, count in [*self.differing.most_common(), *self.skipped.most_common()]:
            print(f"  {count:5}  {reason}")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "targets", nargs="*", default=[name for name in machines() if name in TRIPLES]
    )
    parser.add_argument("--programs", type=int, default=5000)
    parser.add_argument("--seconds", type=float, default=float("inf"), help="stop early")
    parser.add_argument("--batch", type=int, default=40, help="programs that share their settings")
    parser.add_argument("--selector", default="sdag")
    parser.add_argument("--without", action="append", default=[], metavar="CONSTRUCT")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--save", type=Path)
    options = parser.parse_args()
    if options.save:
        options.save.mkdir(parents=True, exist_ok=True)
    with Checker(oracles=[EXECUTION], execute=True) as checker:
        sweeps = [Sweep(name, options, checker) for name in options.targets]
        end = time.monotonic() + options.seconds
        try:
            while time.monotonic() < end:
                behind = min(sweeps, key=lambda sweep: sweep.compiled)
                if behind.compiled >= options.programs:
                    break
                behind.run_batch()
        finally:
            for sweep in sweeps:
                sweep.report()


if __name__ == "__main__":
    main()
