"""Learns which traits of a program pay, and which only cost time or lead to known bugs."""

import math
from array import array
from collections.abc import Iterable
from functools import lru_cache
from itertools import starmap
from zlib import crc32

from dagfuzz.checking.checker import Outcome
from dagfuzz.model.dag import Dag
from dagfuzz.model.program import Program
from dagfuzz.model.settings import AnySettings
from dagfuzz.model.types import Type

Traits = set[int]  # as slots: new traits never stop coming, so they share a fixed number

# A crash costs about this many clean compiles: a new process, which starts cold.
CRASH_COST = 10.0
HANG_COST = 200.0
SILENT_FINDING_COST = 2.0
FALLBACK_COST = 2.0
# However often a trait led to a known bug it is still tried, since another may lie behind it.
LEAST_CHANCE = 0.03
MOST_WEIGHT = 3.0
_LOG_BYTES_PER_RUN = 50_000  # printing and reading this much costs as much as a plain compile
_PRIOR_RUNS = 3.0
_SLOTS = 1 << 16
_PAYOFF_MEMORY = 0.99


def trait(*words: str) -> int:
    """Not by `hash`, which differs from one process to the next."""
    return crc32("|".join(words).encode()) % _SLOTS


def foreseen_traits(features: Iterable[str], settings: AnySettings) -> Traits:
    """Those that are known before a program is built."""
    return {*map(trait, features), *_traits_of_settings(settings)}


def traits(subject: Program | Dag, settings: AnySettings) -> Traits:
    """The constructs in a program, alone and at each type, and its unusual settings."""
    ops = subject.ops() if isinstance(subject, Program) else ()
    kinds = {
        (
            op.feature,
            name if op.call and (name := op.operands[-1].text).startswith("@llvm.") else op.opcode,
            op.result.type if op.result else None,
            op.operands[0].type if op.operands else None,
        )
        for op in ops
    }
    found = set(_traits_of_settings(settings)).union(*starmap(_traits_of_op, kinds))
    if processor := settings.processor:
        found.update(*(_traits_of_type(processor, each) for each in {kind[-1] for kind in kinds}))
    return found


@lru_cache(maxsize=1)
def _traits_of_settings(settings: AnySettings) -> tuple[int, ...]:
    return tuple(trait("", choice) for choice in settings.choices)


@lru_cache(maxsize=1 << 12)
def _traits_of_op(feature: str, name: str, result: Type | None, first: Type | None) -> list[int]:
    found = [trait(feature), trait(feature, name, _sort_of(result) if result else "")]
    if first and not first.is_aggregate:
        found.append(trait(feature, name, first))
    return found


def _traits_of_type(processor: str, type_: Type | None) -> list[int]:
    """What a type costs depends on the processor, which may have no vector unit."""
    if not type_ or type_.is_aggregate:
        return []
    return [trait("type", type_), *[trait(processor, type_.element)] * type_.is_vector]


def _sort_of(type_: Type) -> str:
    """Hardly any aggregate comes twice, so there is nothing to learn of each."""
    return "aggregate" if type_.is_aggregate else type_


class Costs:
    """The time that a run wasted, in typical runs.

    The length of the compiler's log stands in for time, which would differ from run to run.
    """

    def __init__(self) -> None:
        self._logarithms = 0.0
        self._logs = 0
        self.recent = 1.0  # the cost of a run, in a unit that all targets share

    def waste(self, outcome: Outcome) -> float:
        size = max(len(outcome.log), 1)
        failing = CRASH_COST if outcome.diagnostic else 0.0
        cost = 1 + size / _LOG_BYTES_PER_RUN + failing
        self.recent = _PAYOFF_MEMORY * self.recent + (1 - _PAYOFF_MEMORY) * cost
        if outcome.outgrew_trace:
            return HANG_COST
        if outcome.diagnostic:
            return HANG_COST if outcome.diagnostic.kind == "hang" else failing
        self._logarithms += math.log(size)
        self._logs += 1
        usual = math.exp(self._logarithms / self._logs)
        # Skipping a program wastes its generation, which costs a plain compile too.
        generation = _LOG_BYTES_PER_RUN / (usual + _LOG_BYTES_PER_RUN)
        excess = max(size / usual - 1 - generation, 0)
        excess += FALLBACK_COST * bool(outcome.trace.fallback)
        return excess + SILENT_FINDING_COST * bool(outcome.verdict.violations)


class Avoidance:
    """Skips programs that will probably be slow or end in a known failure, before a compile."""

    def __init__(self) -> None:
        self._runs = array("f", [_PRIOR_RUNS]) * _SLOTS
        self._waste = array("f", [0]) * _SLOTS
        self._suspects: set[int] = set()

    def record(self, present: Traits, waste: float) -> None:
        for slot in present:
            self._runs[slot] += 1
        for slot in present if waste else ():
            # One expensive run proves little against the many traits that it happened to have.
            self._waste[slot] += waste if slot in self._suspects else min(waste, CRASH_COST)
        if waste > CRASH_COST:
            self._suspects |= present

    def chance(self, present: Traits) -> float:
        """Falls with the time that the worst trait has wasted for each run that had it."""
        waste, runs = self._waste, self._runs
        worst = max([waste[slot] / runs[slot] for slot in present], default=0.0)
        return max(1 / (1 + worst * worst / 2), LEAST_CHANCE)


class Payoffs:
    """How much each feature, processor or target has lately gained for each run.

    Gains dwindle as a search goes on, so what was last tried long ago looks good again.
    """

    def __init__(self) -> None:
        self._gains: dict[str, float] = {}
        self._runs: dict[str, float] = {}

    def record(self, names: Iterable[str], gain: float) -> None:
        for name in names:
            self._gains[name] = _PAYOFF_MEMORY * self._gains.get(name, 1.0) + gain
            self._runs[name] = _PAYOFF_MEMORY * self._runs.get(name, 1.0) + 1

    def weights(self) -> dict[str, float]:
        """Between a half and MOST_WEIGHT, where the average has one: nothing is ever starved."""
        payoffs = {name: self._gains[name] / self._runs[name] for name in sorted(self._runs)}
        mean = sum(payoffs.values()) / (len(payoffs) or 1)
        return {
            name: min(max(payoff / mean, 0.5), MOST_WEIGHT) if mean else 1.0
            for name, payoff in payoffs.items()
        }
