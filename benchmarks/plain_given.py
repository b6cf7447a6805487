"""Whether a plain `@given` test finds each planted fault, and how small Hypothesis alone makes it.

The test is the one that a user would write: `programs(PROFILE)`, `reference_settings(fault)`, and
an assertion that no oracle objects. No reducer of dagfuzz takes part.
"""

import argparse
import sys
import time
from functools import cache
from statistics import median
from typing import NamedTuple

from hypothesis import HealthCheck, Verbosity, given, seed, settings

from dagfuzz.formats.ir import print_program
from dagfuzz.model.program import Program
from dagfuzz.model.settings import ReferenceSettings
from dagfuzz.oracles import check_trace
from dagfuzz.reference import FAULTS, PROFILE, run_reference
from dagfuzz.strategies import programs
from dagfuzz.strategies.dags import reference_settings

# Lowering glues only a port to its send, and chains the port after every load. So no program has a
# load that these two would fold into a glued sequence; `dags()` does.
NEED_A_DAG = ("merge-ignores-glue", "fold-ignores-glue-run")
MOST_OPERATIONS, MEDIAN_OPERATIONS = 12, 5


class Found(NamedTuple):
    examples: int  # until the first failure
    calls: int  # of the test, in all
    program: Program


def hunt(fault: str, number: int, examples: int) -> Found | None:
    failures: list[Found] = []
    calls = 0

    @cache
    def is_clean(program: Program, chosen: ReferenceSettings) -> bool:
        return not check_trace(run_reference(program, chosen)).violations

    @seed(number)
    @settings(
        max_examples=examples,
        deadline=None,
        database=None,
        report_multiple_bugs=False,
        suppress_health_check=[HealthCheck.too_slow],
        verbosity=Verbosity.quiet,
    )
    @given(programs(PROFILE), reference_settings(fault))
    def test(program: Program, chosen: ReferenceSettings) -> None:
        nonlocal calls
        calls += 1
        if not is_clean(program, chosen):
            failures.append(Found(calls, calls, program))
        assert is_clean(program, chosen)

    try:
        test()
    except AssertionError:
        return failures[-1]._replace(examples=failures[0].examples)
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faults", nargs="*", default=[f for f in FAULTS if f not in NEED_A_DAG])
    parser.add_argument("--seeds", type=int, nargs="+", default=[1])
    parser.add_argument("--examples", type=int, default=2000)
    parser.add_argument("--show", action="store_true", help="print each shrunk program")
    options = parser.parse_args()
    sizes, missed = [], []
    print(f"{'fault':28} seed examples  calls    CPU size")
    for fault in options.faults:
        for number in options.seeds:
            start = time.process_time()
            if not (found := hunt(fault, number, options.examples)):
                missed.append(fault)
                print(f"{fault:28} {number:4} NOT FOUND", flush=True)
                continue
            sizes.append(found.program.size)
            row = f"{found.examples:8} {found.calls:6} {time.process_time() - start:4.1f} s"
            print(f"{fault:28} {number:4} {row} {sizes[-1]:4}", flush=True)
            print(print_program(found.program) * options.show, end="")
    print(f"\nfound {len(sizes)} of {len(sizes) + len(missed)}")
    if sizes:
        print(f"operations: median {median(sizes):g}, worst {max(sizes)}")
    return bool(missed) or max(sizes) > MOST_OPERATIONS or median(sizes) > MEDIAN_OPERATIONS


if __name__ == "__main__":
    sys.exit(main())
