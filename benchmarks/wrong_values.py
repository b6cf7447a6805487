"""How many damages that change a result of a real DAG `dag-value` catches.

Generated programs are compiled, and a random stage of each clean trace, between the first DAG and
selection, is damaged at random nodes by each edit of `value_damage.py`.

Whether a damage changes a result is decided by a referee, which shares the interpreter with the
oracle but nothing of its search. It runs the DAG with and without the damage on hundreds of inputs
from seeds of its own, in random orders. A damage is then looked for as `check` does, and as one run
of a campaign does. The exit status is 1 if `check` catches less than 95%.
"""

import argparse
import gc
import random
import sys
from collections import Counter
from contextlib import suppress
from copy import copy
from dataclasses import replace
from itertools import count, islice, tee

from blind_spots import clean_trace
from value_damage import EDITS, damaged, places_for, some_stage

from dagfuzz.formats.dag.node import print_node
from dagfuzz.llvm import open_compiler
from dagfuzz.model.dag import CHAIN, Use
from dagfuzz.oracles import check_trace
from dagfuzz.oracles.analysis.graph import Graph
from dagfuzz.oracles.analysis.operands import constant_of
from dagfuzz.oracles.values.dag_value import MALFORMED, NAME
from dagfuzz.oracles.values.dag_value.conflicts import is_possible
from dagfuzz.oracles.values.dag_value.function import Function
from dagfuzz.oracles.values.dag_value.refinement import Comparison
from dagfuzz.oracles.values.dag_value.stages import Stage, Stages
from dagfuzz.semantics.dag.lanes import Unknown
from dagfuzz.semantics.dag.state.inputs import Input
from dagfuzz.semantics.dag.translation.steps import Term
from dagfuzz.semantics.inputs import Landmarks, ordinary, small
from dagfuzz.semantics.values import Undefined

GOAL = 0.95
TARGETS = ("x86_64", "aarch64", "riscv64", "msp430")
INPUTS = 300
PLACES = 2  # for each edit in each program
ORDERS = range(101, 125)  # the seeds of random orders
CHANGES, SAME, UNKNOWN = "changes a result", "is not seen to", "is of a node with no known value"


class Referee:
    """Judges the damages of one stage of one block."""

    def __init__(self, trace, index, stage, inputs):
        graphs, function = [Graph(dag) for dag in trace.blocks[index].dags], Function(trace)
        self._stages = Stages(trace, function, graphs, trace.representations[0], True)
        self._earlier, self._sound = self._stages[stage - 1], self._stages[stage]
        nodes = (node for graph in graphs[:-1] for node in graph.live.values())
        constants = (constant_of(each, {}) for node in nodes for each in node.operands)
        landmarks = Landmarks(filter(None, constants), function.float_constants)
        [self._runs] = tee(islice(self._sound_runs(landmarks, 3 * inputs), inputs), 1)

    def _sound_runs(self, landmarks, attempts):
        """On inputs for which the first DAG is defined."""
        stages, kinds = self._stages, (ordinary, small, landmarks.draw)

        def mixed(rng, type_):
            return rng.choice(kinds)(rng, type_)

        for number in range(attempts):
            equal, draw = (1, 0, 0.5)[number % 3], (*kinds, mixed, mixed)[number % 5]
            input_ = Input(10**6 + number, landmarks, stages.block.addresses, equal, draw)
            with suppress(Undefined):
                run = stages[0].run(input_)
                yield self._sound.run(input_)
                if number > len(ORDERS) and not (input_.registers or run.accesses):
                    return

    def verdict(self, dag, name):
        """`name` is the node that was damaged."""
        sound, results = self._sound, self._sound.translation.terms[name]
        wrong = Stage(Graph(dag), self._stages.block, self._stages.dialect)
        has_been_known = False
        for number, before in enumerate(copy(self._runs)):
            has_been_known |= not _is_unknown(before, results)
            if number > len(ORDERS) and not has_been_known:
                break
            if _gives_the_same(sound.translation, wrong.translation, name, before):
                continue
            after = wrong.run(before.input, ORDERS[number % len(ORDERS)])
            comparison = Comparison(sound, before, wrong, after)
            if comparison.mismatches and self._is_wrong(wrong, after):
                return CHANGES
        return SAME if has_been_known else UNKNOWN

    def _is_wrong(self, wrong, after):
        """Not if the program cannot give this input, or the stage before allows the result."""
        stages, earlier = self._stages, self._earlier
        try:
            first = stages[0].run(after.input)
            comparison = Comparison(earlier, earlier.run(after.input), wrong, after)
        except Undefined:
            return False
        is_allowed = not (comparison.mismatches or comparison.doubts)
        return not is_allowed and is_possible(stages.function, stages.is_entry, stages[0], first)


def _gives_the_same(sound, wrong, name, run):
    """Whether a node with no effect is unharmed on this input, which spares running the rest."""
    node, values = wrong.nodes[name], wrong.initial.copy()
    uses = [each for each in node.operands if isinstance(each, Use)]
    pairs = list(zip(sound.terms[name], wrong.terms[name], strict=True))
    if CHAIN in node.types or not all(isinstance(each, Term) for pair in pairs for each in pair):
        return False
    if not all(isinstance(x, Term) for each in uses for x in wrong.terms[each.node]):
        return False
    for each in uses:
        values[wrong.term(each).slot] = run.values[sound.term(each).slot]
    for slot, compute, fetch in wrong.steps.get(name, ()):
        values[slot] = compute(*fetch(values))
    return all(run.values[old.slot] == values[new.slot] for old, new in pairs)


def _is_unknown(run, results):
    value = run.values[results[0].slot] if results and isinstance(results[0], Term) else None
    return all(type(lane) is Unknown for lane in (value if type(value) is tuple else [value]))


def damages(compiler, target, seed, inputs):
    """Yields (edit, note, trace, the referee's verdict) without end."""
    for number in count():
        rng = random.Random(f"{seed} {target} {number}")
        if not (trace := clean_trace(compiler, target, rng)):
            continue
        index, stage, dag = some_stage(trace, rng)
        referee = Referee(trace, index, stage, inputs)
        where = f"{target} program {number}, {trace.blocks[index].name}, {dag.stage}"
        for edit in EDITS:
            places = places_for(edit, dag)
            for node, ways in rng.sample(places, min(len(places), PLACES)):
                note, nodes = rng.choice(ways)
                broken, verdict = damaged(trace, index, stage, nodes), UNKNOWN
                with suppress(*MALFORMED):
                    verdict = referee.verdict(broken.blocks[index].dags[stage], node.name)
                yield edit.__name__, f"{where}: {print_node(node)}: {note}", broken, verdict


def is_caught(trace, is_suspect):
    return bool(check_trace(replace(trace, is_suspect=is_suspect), [NAME]).violations)


def print_table(tallies):
    print(f"{'':<18}{'damages':>8}{'same':>6}{'unknown':>8}{'change':>7}{'check':>14}{'run':>14}")
    for name, tally in tallies.items():
        rates = (f"{tally[x]} {tally[x] / (tally[CHANGES] or 1):>6.1%}" for x in ("check", "run"))
        total = tally[SAME] + tally[UNKNOWN] + tally[CHANGES]
        counts = f"{total:>8}{tally[SAME]:>6}{tally[UNKNOWN]:>8}{tally[CHANGES]:>7}"
        print(f"{name:<18}{counts}{''.join(f'{rate:>14}' for rate in rates)}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--target", action="append", help="repeats")
    parser.add_argument("--each", type=int, default=250, help="that change a result, a target")
    parser.add_argument("--inputs", type=int, default=INPUTS, help="that the referee tries")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    gc.set_threshold(100_000)  # as the product does
    targets = options.target or TARGETS
    tallies = {name: Counter() for name in (*(e.__name__ for e in EDITS), *targets, "all")}
    with open_compiler() as compiler:
        for target in targets:
            for edit, note, trace, verdict in damages(
                compiler, target, options.seed, options.inputs
            ):
                marks = [verdict]
                if verdict == CHANGES:
                    marks += [x for x in ("check", "run") if is_caught(trace, x == "check")]
                    if "check" not in marks:
                        print(f"missed: {note}", flush=True)
                for name in (edit, target, "all"):
                    tallies[name].update(marks)
                if tallies[target][CHANGES] == options.each:
                    break
            print_table({target: tallies[target]})
    print_table(tallies)
    sys.exit(tallies["all"]["check"] < GOAL * tallies["all"][CHANGES])


if __name__ == "__main__":
    main()
