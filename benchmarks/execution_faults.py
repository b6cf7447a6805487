"""For each planted fault, the programs whose wrong code is caught by running it, and by structure.

A fault that makes wrong code must be caught by execution alone. A program in the last column
is one whose mistake no structural oracle saw.
"""

import argparse
import random
import sys

from dagfuzz.campaign.generators import ReferencePrograms, reference_target
from dagfuzz.checking.checker import Checker
from dagfuzz.checking.trials import EXECUTION
from dagfuzz.formats.case import print_subject
from dagfuzz.reference import FAULTS
from dagfuzz.strategies import random_recipe

WRONG_CODE = [name for name, fault in FAULTS.items() if EXECUTION in fault.oracles]


def measure(fault, programs):
    source, checker = ReferencePrograms(reference_target(fault)), Checker()
    first, executed, structural, only_executed = None, 0, 0, 0
    for number in range(1, programs + 1):
        rng = random.Random(number)
        if number % 10 == 1:
            settings = source.draw_settings(rng)
        program = source.build(random_recipe(rng, source.profile(settings)), settings)
        oracles = {each.oracle for each in checker.run(program, settings).verdict.violations}
        structural += bool(oracles - {EXECUTION})
        if EXECUTION in oracles:
            first, executed = first or number, executed + 1
        if oracles == {EXECUTION}:
            only_executed += 1
            print(f"{settings}\n{print_subject(program)}", file=sys.stderr)
    print(
        f"{fault:28} {first or '-':>6} {executed:10} {structural:10} {only_executed:15}", flush=True
    )
    return first and not only_executed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faults", nargs="*", default=WRONG_CODE)
    parser.add_argument("--programs", type=int, default=1500)
    options = parser.parse_args()
    print(f"{'fault':28} {'first':>6} {'execution':>10} {'structure':>10} {'execution only':>15}")
    caught = [measure(fault, options.programs) for fault in options.faults]
    return not all(caught)


if __name__ == "__main__":
    sys.exit(main())
