"""How many of the ways to damage a real trace the oracles catch.

Generated programs are compiled for the default targets. Each trace that is clean is then damaged
by the edits of `damage.py`, one at a time and equally often, and all oracles judge the result. An
edit is caught if any of them reports a violation. The exit status is 1 below 99%.
"""

import argparse
import random
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import count

from damage import EDITS

from dagfuzz.checking.representation import representations_of
from dagfuzz.formats.ir import print_program
from dagfuzz.llvm import open_compiler
from dagfuzz.llvm.targets import DEFAULT_TARGETS, builtin_profile
from dagfuzz.oracles import check_trace
from dagfuzz.strategies import build_program, random_recipe, random_settings

GOAL = 0.99
TRIES = 4  # an edit draws its block first, and many blocks offer it no place
MAX_PROGRAMS_PER_EDIT = 100  # gives up on a kind of edit for which a target offers no place


def clean_trace(compiler, target, rng):
    """A generated program's trace, unless LLVM fails on it by itself."""
    profile = builtin_profile(target)
    settings = replace(random_settings(rng, profile), arguments=())
    profile = profile.under(settings)
    ir = print_program(build_program(random_recipe(rng, profile), profile))
    trace = compiler.traces(ir, settings)[-1]
    trace.representations = representations_of(compiler, settings)
    whole = trace.machine and trace.blocks and not trace.diagnostics
    return trace if whole and not check_trace(trace).violations else None


def damaged_traces(compiler, target, each, seed):
    """Yields (program number, edit, note, trace), `each` times for every kind of edit."""
    left = dict.fromkeys(EDITS, each)
    for number in count():
        if not any(left.values()) or number == each * MAX_PROGRAMS_PER_EDIT:
            return
        trace = clean_trace(compiler, target, random.Random(f"{seed} {target} {number}"))
        for edit in [edit for edit in EDITS if trace and left[edit]]:
            rng = random.Random(f"{seed} {number} {edit.__name__}")
            if made := next(filter(None, (edit(trace, rng) for _ in range(TRIES))), None):
                left[edit] -= 1
                yield number, edit.__name__, made[1], made[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", action="append", choices=DEFAULT_TARGETS, help="repeats")
    parser.add_argument("--each", type=int, default=30, help="edits of each kind on each target")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    first_to_tell, misses = defaultdict(Counter), []
    with open_compiler() as compiler:
        for target in options.target or DEFAULT_TARGETS:
            edits = damaged_traces(compiler, target, options.each, options.seed)
            for number, edit, note, trace in edits:
                violations = check_trace(trace).violations
                first_to_tell[edit][violations[0].oracle if violations else ""] += 1
                if not violations:
                    stage = "" if trace.machine else f" ({trace.blocks[-1].dags[-1].stage})"
                    misses.append(f"{target} program {number}, {edit}{stage}: {note}")
        print(f"{'LLVM ' + compiler.version:<18}{'edits':>6}{'caught':>8}  first reported by")
    for edit in EDITS:
        told = first_to_tell[edit.__name__]
        oracles = ", ".join(f"{name} {n}" for name, n in told.most_common() if name)
        print(f"{edit.__name__:<18}{told.total():>6}{told.total() - told['']:>8}  {oracles}")
    total = sum(told.total() for told in first_to_tell.values())
    share = 1 - len(misses) / total
    print(f"{'all':<18}{total:>6}{total - len(misses):>8}  {share:.2%}")
    print(*(f"missed: {miss}\n" for miss in misses), sep="", end="")
    sys.exit(share < GOAL)


if __name__ == "__main__":
    main()
