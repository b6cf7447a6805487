"""Tries inputs and orders on one block, until a stage gives what an earlier one could not."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from dagfuzz.model.dag import Use
from dagfuzz.model.violation import ValueShare
from dagfuzz.oracles.oracle import SELECTED, STAGES
from dagfuzz.oracles.values.dag_value.conflicts import has_race, is_possible, wraps_around
from dagfuzz.oracles.values.dag_value.from_ir import FromIr, IrMismatch
from dagfuzz.oracles.values.dag_value.refinement import (
    LATENT,
    Comparison,
    Mismatch,
    results_of,
)
from dagfuzz.oracles.values.dag_value.stages import Stage, Stages
from dagfuzz.oracles.values.dag_value.steering import Steering
from dagfuzz.semantics.dag.lanes import POISON, Loose, Value
from dagfuzz.semantics.dag.orders import LOADS_FIRST, STORES_FIRST
from dagfuzz.semantics.dag.state.inputs import Input
from dagfuzz.semantics.dag.state.memory import Run
from dagfuzz.semantics.dag.translation.steps import Term
from dagfuzz.semantics.inputs import ordinary, small
from dagfuzz.semantics.values import Undefined

_TYPES_ARE_LEGAL = STAGES.index("Optimized type-legalized")
_ORDERS = (STORES_FIRST, LOADS_FIRST, LOADS_FIRST, STORES_FIRST)
_RANDOM_ORDERS = 23
_LEAST_FURTHER, _MOST_FURTHER = 24, 200
# Most inputs are landmarks. A misplaced bit shows in random ones, and small ones are often equal.
_DRAWS = (None, ordinary, None, None, None, small, None)
_FOR_TIES = 4
_ATTEMPTS = 3  # for each input, since some are undefined


class Effort(NamedTuple):
    """A small function gets more inputs, up to about so many nodes run."""

    nodes: int
    least: int
    most: int
    every_stage: bool  # or only those that end a phase, since a wrong value stays wrong
    further_nodes: int = 0  # for still more inputs, which are tried on the last stages alone

    def inputs(self, size: int, rounds_floats: bool) -> int:
        """A float is rounded wrongly only on a tie, which few inputs are."""
        inputs = max(self.least, min(self.nodes // max(size, 1), self.most))
        return inputs * (_FOR_TIES if rounds_floats and self.every_stage else 1)

    def further(self, size: int) -> int:
        """A tiny function has few cases to tell apart, and a huge one costs too much."""
        affordable = min(size, self.further_nodes // max(size, 1), _MOST_FURTHER)
        return max(affordable, _LEAST_FURTHER) if self.further_nodes else 0


QUICK = Effort(700, 2, 5, every_stage=False)
VARIANT = Effort(8000, 8, 48, every_stage=True)
THOROUGH = VARIANT._replace(further_nodes=400_000)


class Witness(NamedTuple):
    comparison: Comparison
    mismatch: Mismatch
    stage: int  # the index of the later one
    order: int

    @property
    def rank(self) -> tuple[bool, int]:
        return self.mismatch.rule in LATENT, self.stage


def checkpoints(stages: Stages) -> tuple[int, int]:
    """The last stage up to type legalization, and the last before selection."""
    ranks = [STAGES.index(g.stage) if g.stage in STAGES else 0 for g in stages.graphs]
    early = max((at for at, rank in enumerate(ranks) if rank <= _TYPES_ARE_LEGAL), default=0)
    return early, max(at for at, g in enumerate(stages.graphs) if g.stage != SELECTED or not at)


def _has_poison_lane(values: Iterable[Value]) -> bool:
    """Legalization packs lanes with shifts and masks, and takes poison to stay in its own."""
    vectors = (value for value in values if type(value) is tuple)
    return any(POISON in lanes and len(set(lanes)) > 1 for lanes in vectors)


def _padded(stage: Stage, run: Run) -> Iterator[Value]:
    """The results of the nodes that fill a widened vector up with poison."""
    for name, terms in stage.translation.terms.items():
        node = stage.graph.live[name]
        if node.opcode.startswith("vp_") or any(each[0] == "poison" for each in node.operands):
            values = (run.values[term.slot] for term in terms if isinstance(term, Term))
            # A scalar is a lane of one that was unrolled.
            yield from (each if type(each) is tuple else (0, each) for each in values)


def _gathered(stage: Stage, run: Run) -> Iterator[Value]:
    """The vectors that are built from scalars, with poison for each lane that may be."""
    for node in stage.graph.live.values():
        if node.opcode in ("BUILD_VECTOR", "insert_vector_elt"):
            lanes = stage.lanes(run, Use(node.name))
            yield tuple(POISON if type(x) is Loose and x.mask < 0 else x for x in lanes)


class Search:
    def __init__(self, stages: Stages, effort: Effort, inputs: int, further: int) -> None:
        self.stages = stages
        self.witness: Witness | None = None
        self.ir_mismatch: IrMismatch | None = None
        self._ends = checkpoints(stages)
        last = len(stages.graphs) - 1
        self._tried = sorted({*self._ends, last} - {0})
        self._is_thorough = effort.every_stage
        results = list(results_of(stages[0]))
        self._results = len(results)
        # For each checkpoint, why each result has not been compared yet.
        self._undefined = "a finding at an earlier stage"
        self._doubts: dict[int, dict[Hashable, str]] = {
            at: dict.fromkeys(results, "") for at in self._ends
        }
        program, bits = stages.program, stages.pointer_bits
        is_first = stages.graphs[0].stage == STAGES[0]
        from_ir = FromIr(program, stages[0], bits or 64) if program and is_first else None
        for number, run in self.first_runs(inputs + further):
            if number >= inputs and self.rank and not self.rank[0]:
                break
            if from_ir and from_ir.applies and (self._is_thorough or number < 2):
                found = from_ir.mismatch(run)
                if found and is_possible(stages.function, True, stages[0], run):
                    self.ir_mismatch = self.ir_mismatch or found
                    self.ir_mismatch = found if found.rule not in LATENT else self.ir_mismatch
            self._try(run, number, self._is_thorough and number < inputs)
            if self.rank in ((False, 0), (False, 1)):
                break

    @property
    def rank(self) -> tuple[bool, int] | None:
        """Of the worst that it found: wrong values before latent ones, then the earliest."""
        ranks = [self.witness.rank] if self.witness else []
        ranks += [(self.ir_mismatch.rule in LATENT, 0)] if self.ir_mismatch else []
        return min(ranks, default=None)

    def share(self) -> ValueShare:
        early, late = (self._doubts[at] for at in self._ends)
        compared = self._results - len(early), self._results - len(late)
        return ValueShare(
            self._results, *compared, Counter(x or self._undefined for x in late.values())
        )

    def first_runs(self, count: int) -> Iterator[tuple[int, Run]]:
        stages, runs = self.stages, list[Run]()
        steering = Steering(stages[0])
        for seed in range(count * _ATTEMPTS):
            number = len(runs)
            input_ = steering.variant(runs[-2], seed) if number % 4 > 1 and seed % 5 < 4 else None
            input_ = input_ or self._fresh(seed)
            try:
                runs.append(run := stages[0].run(input_))
            except Undefined as undefined:
                self._undefined = f"inputs on which {undefined}"
                continue
            steering.observe(run)
            yield number, run
            if len(runs) == count or (len(runs) > 1 and not (run.input.registers or run.accesses)):
                return

    def _fresh(self, seed: int) -> Input:
        """Where all pointers are equal, stores hide each other, and the program may forbid it."""
        equal = (1, 0, 1, 0, 0.6, 0)[seed % 6]
        draw = _DRAWS[seed % len(_DRAWS)]
        return Input(seed, self.stages.landmarks, self.stages.block.addresses, equal, draw)

    def _try(self, first: Run, number: int, at_each_stage: bool) -> None:
        stages = self.stages
        is_random = number >= 8 and number % 5 < 3
        order = STORES_FIRST + 1 + number % _RANDOM_ORDERS if is_random else _ORDERS[number % 4]
        if at_each_stage:
            self._try_each(first, order)
            return
        # A wrong value stays wrong, so an earlier stage matters only for what a later one hides.
        for at in reversed(self._tried):
            comparison = Comparison(
                stages[0], first, stages[at], stages[at].run(first.input, order)
            )
            self._count(comparison, *(end for end in self._doubts if end <= at))
            if comparison.mismatches and self._is_thorough:
                self._try_each(first, order)
                return
            if comparison.mismatches:
                self._confirm(comparison, at, order)
            if not comparison.hides_something:
                break
        if self._doubts.get(0):
            self._count(Comparison(stages[0], first, stages[0], first), 0)

    def _try_each(self, first: Run, order: int) -> None:
        stages = self.stages
        earlier = [(stages[0], first)]
        if self._doubts.get(0):
            self._count(Comparison(stages[0], first, stages[0], first), 0)
        for at in range(1, len(stages.graphs)):
            if self.witness and (False, at) >= self.witness.rank:
                return
            run = stages[at].run(first.input, order)
            # The nearer stage shows the smaller difference. The first is known where it is not.
            for stage, before in dict.fromkeys((earlier[-1], earlier[0])):
                comparison = Comparison(stage, before, stages[at], run)
                if comparison.mismatches and self._confirm(comparison, at, order):
                    return
            self._count(comparison, *(end for end in self._doubts if end <= at))
            earlier.append((stages[at], run))

    def _count(self, comparison: Comparison, *ends: int) -> None:
        doubts = comparison.doubts
        for end in ends:
            self._doubts[end] = {
                key: doubts[key].cause for key in self._doubts[end] if key in doubts
            }

    def _confirm(self, comparison: Comparison, at: int, order: int) -> bool:
        """Whether it is a finding, and one that spoils the later stages on this input."""
        first, input_ = self.stages[0], comparison.before.input
        earlier, later = comparison.earlier, comparison.later
        is_latent = all(each.rule in LATENT for each in comparison.mismatches)
        if self.witness and self.witness.rank <= (is_latent, at) and is_latent:
            return False  # it would not outrank what has been found
        try:
            # By now all of the input is drawn, and it is known which bytes are constant.
            if not is_possible(
                self.stages.function, self.stages.is_entry, first, first.run(input_)
            ):
                return False
            before = earlier.run(input_)
        except Undefined:
            return False
        if wraps_around(before, self.stages.pointer_bits or 64):
            return False
        again = Comparison(earlier, before, later, later.run(input_, order))
        mismatches = again.mismatches
        vectors = chain(before.values, _gathered(earlier, before), _padded(later, again.after))
        if _has_poison_lane(vectors):
            mismatches = [each for each in mismatches if not each.may_be_poison]
        if not mismatches or (earlier is not first and has_race(earlier, before)):
            return False
        mismatch = min(mismatches, key=lambda each: each.rule in LATENT)
        witness = Witness(again, mismatch, at, order)
        if self.witness is None or witness.rank < self.witness.rank:
            self.witness = witness
        return mismatch.rule not in LATENT
