"""With no fault on, the reference engine gives no finding, though it takes every hard path.

Programs and drawn DAGs go through the engine and all the oracles. A program's machine code is
also simulated and compared with the interpreter, unless the program has no defined meaning, as
about a quarter do not. An input is a function of its number alone, so
`--first N --programs 1 --dags 0` runs program N again.
"""

import argparse
import random
import sys
import time
from collections import Counter

from dagfuzz.campaign.generators import generators_of, reference_target
from dagfuzz.checking.checker import Checker
from dagfuzz.formats.case import print_subject
from dagfuzz.strategies import random_recipe

HARD_PATHS = (
    "multi-node merge",
    "refused merge",
    "refused fold",
    "delayed call",
    "delayed flags writer",
)
PROGRESS_EVERY = 5000
SETTINGS_EVERY = 4  # inputs; to draw them costs Hypothesis as much as a small program


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=60_000)
    parser.add_argument("--dags", type=int, default=40_000)
    parser.add_argument("--first", type=int, default=0)
    options = parser.parse_args()
    counts = {"program": options.programs, "DAG": options.dags}
    events: Counter[str] = Counter()
    checked: Counter[str] = Counter()
    findings: Counter[str] = Counter()
    checker = Checker()
    for (kind, count), source in zip(
        counts.items(), generators_of(reference_target()), strict=True
    ):
        for number in range(options.first, options.first + count):
            if number == options.first or number % SETTINGS_EVERY == 0:
                settings = source.draw_settings(random.Random(f"{number // SETTINGS_EVERY}"))
            recipe = random_recipe(random.Random(number), source.profile(settings))
            subject = source.build(recipe, settings)
            (outcome,) = checker.run_each([subject], settings)
            events.update(outcome.trace.events)
            checked.update(outcome.verdict.judged)
            if (number + 1) % PROGRESS_EVERY == 0:
                print(f"{kind} {number + 1}: {findings.total()} findings", file=sys.stderr)
            for signature, violation in outcome.violations.items():
                findings[signature] += 1
                if findings[signature] == 1:
                    print(f"{kind} {number}, {settings}: {violation.message}")
                    print(print_subject(subject), flush=True)

    print(f"{options.programs} programs and {options.dags} DAGs: {time.process_time():.0f} CPU s")
    events.update(dict.fromkeys(HARD_PATHS, 0))
    for title, counter in ("paths", events), ("inputs judged", checked), ("findings", findings):
        print(f"\n{title}:" if counter else f"\nno {title}")
        for name, times in counter.most_common():
            print(f"{times:9} {name}")
    return bool(findings) or not all(events.values())


if __name__ == "__main__":
    sys.exit(main())
