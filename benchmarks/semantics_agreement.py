"""Whether the interpreter agrees with real execution, on as many programs as can be afforded.

    python benchmarks/semantics_agreement.py [--programs 100000] [--save DIR] [TARGET...]

Unlike `execution_targets.py`, it compiles a program once only, with SelectionDAG, tries two inputs
and shrinks nothing. Recipes are cut short after `--steps`. Most batches have a processor that the
embedded emulator runs, and the rest one that needs QEMU. A program counts if it ran. Those that
differ are saved for `dagfuzz check --execute`, which asks whether the runner is to blame.
"""

import argparse
import random
import re
from collections import Counter
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from dagfuzz.campaign.generators import FuzzTarget, LlvmPrograms
from dagfuzz.execution.batch import Batch, member
from dagfuzz.execution.emulated_cpus import machine_for, machines
from dagfuzz.execution.narrowing import runnable
from dagfuzz.execution.runners.choice import choose
from dagfuzz.execution.runners.isolation import Isolation
from dagfuzz.execution.standalone import standalone
from dagfuzz.formats.ir import print_program
from dagfuzz.formats.run_line import print_run_line
from dagfuzz.llvm import open_compiler
from dagfuzz.llvm.targets import TRIPLES, builtin_profile
from dagfuzz.oracles.values.execution import difference, show_datum
from dagfuzz.semantics.interpreter import STEPS, expectations
from dagfuzz.semantics.scenario import KINDS, LANDMARKS, Scenario
from dagfuzz.semantics.values import CannotRun
from dagfuzz.strategies import random_recipe

BATCH = 80
UNSTEERED = STEPS - 1  # too few steps for any steered input
QEMU_SHARE = 0.1


def is_embedded(settings):
    cpu = machine_for(settings).unicorn
    return bool(cpu and cpu.suffices_for(settings.cpu, settings.features))


def halves(members):
    return members[: len(members) // 2], members[len(members) // 2 :]


def with_members(batch, members):
    return Batch(members, batch.machine, batch.compiler, batch.settings)


class Sweep:
    def __init__(self, name, options):
        profile = runnable(builtin_profile(name))
        self.name, self.folder = name, options.save
        self.steps = options.steps
        self.source = LlvmPrograms(FuzzTarget(profile.triple, profile))
        self.rng = random.Random(f"{name}/{options.seed}")
        self.counts, self.skipped = Counter(), Counter()

    def settings(self):
        drawn = [self.source.draw_settings(self.rng) for _ in range(20)]
        wanted = self.rng.random() >= QEMU_SHARE
        chosen = next((each for each in drawn if is_embedded(each) == wanted), drawn[0])
        return replace(chosen, selector="sdag", whole_pipeline=True)

    def program(self, settings):
        recipe = random_recipe(self.rng, self.source.profile(settings))
        return self.source.build(recipe._replace(steps=recipe.steps[: self.steps]), settings)

    def skip(self, reason):
        self.skipped[re.sub(r"\b\d+", "N", str(reason))[:120]] += 1

    def member(self, program, machine, runner, number):
        """One input of telling values, and one of those that come first."""
        scenario = Scenario(standalone(program), machine.platform.with_vscale(runner.vscale))
        kinds = self.rng.choice(KINDS), LANDMARKS
        starts = (scenario.start(kind, self.rng.randrange(1000)) for kind in kinds)
        return member(scenario, machine, number, expectations(scenario, starts, UNSTEERED))

    def runs(self, runner, batch):
        """What does not compile or link is left out."""
        try:
            yield from zip(batch.members, runner.run(batch), strict=True)
        except CannotRun as reason:
            if len(batch.members) == 1:
                return self.skip(reason)
            kept = batch.members
            if missing := re.match(r"a call of (\w+)", str(reason)):
                with suppress(CannotRun):  # the verifier may refuse to print the assembly
                    kept = [m for m in kept if not batch.instruction_of(m, f".*{missing[1]}.*")]
                self.skipped[str(reason)] += len(batch.members) - len(kept)
            elif "compile" in str(reason):
                kept = [each for half in halves(kept) for each in self.compilable(batch, half)]
            for part in filter(None, [kept] if len(kept) < len(batch.members) else halves(kept)):
                yield from self.runs(runner, with_members(batch, part))

    def compilable(self, batch, members):
        try:
            with_members(batch, members).objects  # noqa: B018
            return members
        except CannotRun as reason:
            if len(members) == 1:
                self.skip(reason)
                return []
        return [each for half in halves(members) for each in self.compilable(batch, half)]

    def run_batch(self, compiler, isolation):
        settings = self.settings()
        machine = machine_for(settings)
        choice = choose(
            machine, settings, " ".join([settings.features, *settings.arguments]), isolation
        )
        runner = self.rng.choice(choice.embedded if is_embedded(settings) else choice.installed)
        programs, members = [self.program(settings) for _ in range(BATCH)], []
        self.counts["drawn"] += BATCH
        for number, program in enumerate(programs):
            try:
                members.append(self.member(program, machine, runner, number))
            except CannotRun as reason:
                self.skip(reason)
        ran = replace(settings, arguments=(*settings.arguments, *runner.arguments))
        for each, runs in self.runs(runner, Batch(members, machine, compiler, ran)):
            if isinstance(runs, CannotRun):
                self.skip(runs)
                continue
            program = programs[each.number]
            self.counts.update(ran=1, operations=program.size, differ=runs.last_differs)
            if runs.last_differs and self.folder:
                start, expected = each.expected[len(runs.actual) - 1]
                wrong = difference(start.input, expected, runs.actual[-1])
                given = ", ".join(show_datum(datum) for _, datum in start.input.arguments)
                header = "\n; ".join([print_run_line(ran), str(wrong), runner.name, given])
                path = self.folder / f"{self.name}-{self.counts['drawn']}-{each.number}.ll"
                path.write_text(f"{header}\n{print_program(program)}")

    def __str__(self):
        words = ("drawn", "ran", "operations", "differ")
        return f"{self.name}: " + ", ".join(f"{self.counts[word]} {word}" for word in words)


def main():
    embedded = [name for name, each in machines().items() if each.unicorn and name in TRIPLES]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("targets", nargs="*", default=embedded)
    parser.add_argument("--programs", type=int, default=100_000, help="in all")
    parser.add_argument("--steps", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--save", type=Path)
    options = parser.parse_args()
    if options.save:
        options.save.mkdir(parents=True, exist_ok=True)
    sweeps = [Sweep(name, options) for name in options.targets]
    with closing(open_compiler(None)) as compiler, closing(Isolation()) as isolation:
        try:
            while sum(sweep.counts["ran"] for sweep in sweeps) < options.programs:
                behind = min(sweeps, key=lambda sweep: sweep.counts["drawn"])
                behind.run_batch(compiler, isolation)
                print(behind, flush=True)
        finally:
            for sweep in sweeps:
                print(f"\n{sweep}")
                for reason, count in sweep.skipped.most_common():
                    print(f"  {count:5}  {reason}")


if __name__ == "__main__":
    main()
