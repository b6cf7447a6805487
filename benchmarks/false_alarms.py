"""Which alarms the oracles raise on generated programs, and how many effects they can follow.

Each program is compiled at O0 and at O2, with a drawn processor, system and relocation model.
Violations are grouped by signature. `crash`, `verifier` and `hang` are left out, since they only
repeat the compiler's own words. Every signature that is listed is either a bug in LLVM or a false
alarm: `--save` writes a shrunk example of each, to decide which. Ctrl-C ends the run early, with
the results so far.
"""

import argparse
import contextlib
import gc
import random
import re
import sys
from collections import Counter
from dataclasses import dataclass, field, replace
from pathlib import Path

from dagfuzz.checking.failure_place import back_end, place_of
from dagfuzz.errors import InputError
from dagfuzz.formats.ir import print_program
from dagfuzz.formats.run_line import print_run_line
from dagfuzz.llvm import Compiler, open_compiler
from dagfuzz.llvm.targets import TRIPLES, builtin_profile
from dagfuzz.model.program import Program
from dagfuzz.model.settings import Settings
from dagfuzz.model.violation import Verdict, Violation
from dagfuzz.oracles import ORACLES, check_trace
from dagfuzz.reduce.program import reduce_program
from dagfuzz.strategies import build_program, random_recipe, random_settings

LEVELS = (0, 2)
ROUND = 50  # the targets take turns, so that a long run shows the alarms of each early
KEPT = 20  # programs saved as they were generated, for each signature
SHRINK_ATTEMPTS = 100
COMPILERS_OWN = ("crash", "verifier", "hang")


@dataclass
class Alarm:
    violation: Violation  # the first with its signature
    count: int = 0


@dataclass
class Survey:
    compiler: Compiler
    oracles: list[str]
    folder: Path | None
    alarms: dict[str, Alarm] = field(default_factory=dict)

    def judge(self, program: Program, settings: Settings) -> tuple[Verdict, bool]:
        """The verdict, and whether the compile got as far as machine code."""
        trace = self.compiler.traces(print_program(program), settings)[-1]
        return check_trace(trace, self.oracles), trace.machine is not None

    def run(self, target: str, numbers: range, seed: int) -> Counter:
        profile = builtin_profile(target)
        totals = Counter()
        for number in numbers:
            rng = random.Random(f"{seed} {target} {number}")
            drawn = replace(random_settings(rng, profile), arguments=())
            recipe = random_recipe(rng, profile.under(drawn))
            for settings in (replace(drawn, opt=level) for level in LEVELS):
                program = build_program(recipe, profile.under(settings))
                try:
                    verdict, finished = self.judge(program, settings)
                except InputError as error:
                    print(f"{target}: program {number} is invalid: {error}", file=sys.stderr)
                    continue
                totals.update(
                    compiles=1,
                    finished=finished,
                    alarmed=bool(verdict.violations),
                    tracked=verdict.tracked,
                    effects=verdict.tracked + len(verdict.untracked),
                )
                for name, violation in by_signature(verdict, settings).items():
                    self.record(name, program, settings, violation)
        return totals

    def record(self, name: str, program: Program, settings: Settings, violation: Violation) -> None:
        alarm = self.alarms.setdefault(name, Alarm(violation))
        alarm.count += 1
        if alarm.count == 1:
            print(f"new: {name}", file=sys.stderr)
        if not self.folder or alarm.count > KEPT:
            return
        stem = re.sub(r"[^\w.-]+", "_", name)[:120]
        save(self.folder / "unshrunk" / f"{stem}-{alarm.count}.ll", program, settings, violation)
        if alarm.count == 1 and violation.rule != "cannot-select":  # LLVM's word needs no proof
            program, violation = self.shrunk(name, program, settings, violation)
            save(self.folder / f"{stem}.ll", program, settings, violation)

    def shrunk(
        self, name: str, program: Program, settings: Settings, violation: Violation
    ) -> tuple[Program, Violation]:
        attempts = iter(range(SHRINK_ATTEMPTS))

        def raised(candidate: Program) -> Violation | None:
            try:
                return by_signature(self.judge(candidate, settings)[0], settings).get(name)
            except InputError:
                return None

        def still_fails(candidate: Program) -> bool:
            return next(attempts, None) is not None and raised(candidate) is not None

        program = reduce_program(program, still_fails)
        return program, raised(program) or violation


def save(path: Path, program: Program, settings: Settings, violation: Violation) -> None:
    notes = [str(place_of(violation, settings)), violation.message, *violation.excerpt]
    comments = "".join(f"; {line}\n" for note in notes for line in note.splitlines())
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"{print_run_line(settings)}\n{comments}\n{print_program(program)}")


def by_signature(verdict: Verdict, settings: Settings) -> dict[str, Violation]:
    return {str(place_of(each, settings)): each for each in reversed(verdict.violations)}


def one_for_each_back_end() -> list[str]:
    first = {}
    for name, triple in TRIPLES.items():
        first.setdefault(back_end(Settings(triple)), name)
    return list(first.values())


def row(name: str, totals: Counter) -> str:
    share = f"{totals['tracked'] / totals['effects']:.2%}" if totals["effects"] else "-"
    counts = (totals[key] for key in ("compiles", "finished", "alarmed", "effects"))
    return f"{name:<12}" + "".join(f"{each:>10}" for each in (*counts, share))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--target", action="append", choices=TRIPLES, help="repeats; default one for each back end"
    )
    parser.add_argument("--oracle", action="append", choices=ORACLES, help="repeats; default all")
    parser.add_argument("--count", type=int, default=2000, help="programs for each target")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--save", type=Path, metavar="FOLDER", help="for examples of each signature"
    )
    parser.add_argument("--llc", help="an llc to use in place of the bundled LLVM")
    options = parser.parse_args()
    oracles = options.oracle or [name for name in ORACLES if name not in COMPILERS_OWN]
    totals = {target: Counter() for target in options.target or one_for_each_back_end()}
    gc.set_threshold(100_000)  # traces hold no cycles, and looking for some is costly
    with open_compiler(options.llc) as compiler, contextlib.suppress(KeyboardInterrupt):
        survey = Survey(compiler, oracles, options.save)
        for first in range(0, options.count, ROUND):
            numbers = range(first, min(first + ROUND, options.count))
            for target in totals:
                totals[target] += survey.run(target, numbers, options.seed)
            print(row(f"after {numbers.stop}", sum(totals.values(), Counter())), file=sys.stderr)
    titles = ("compiles", "finished", "alarmed", "effects", "tracked")
    print(f"{'LLVM ' + compiler.version:<12}" + "".join(f"{each:>10}" for each in titles))
    for target, each in (*totals.items(), ("all", sum(totals.values(), Counter()))):
        print(row(target, each))
    print(f"\n{len(survey.alarms)} signatures")
    for name, alarm in sorted(survey.alarms.items()):
        print(f"{alarm.count:>6}  {name}\n        {alarm.violation.message.splitlines()[0][:200]}")


if __name__ == "__main__":
    main()
