"""Learns which traits of a program pay, and which only cost time or lead to known bugs."""

import math
from array import array
from collections.abc import Iterable
from functools import lru_cache
from zlib import crc32

from dagfuzz.checking.checker import Outcome
from dagfuzz.model.dag import Dag
from dagfuzz.model.program import Program
from dagfuzz.model.settings import AnySettings
from dagfuzz.model.types import Type

Trait = tuple[str, ...]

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


def traits(subject: Program | Dag, settings: AnySettings) -> set[Trait]:
    """The constructs in a program, alone and at each type, and its unusual settings."""
    found: set[Trait] = set()
    types: set[Type] = set()
    if isinstance(subject, Program):
        for op in subject.ops():
            name = op.operands[-1].text if op.call else op.opcode
            kind = (op.feature, name if name.startswith("@llvm.") else op.opcode)
            found.add((op.feature,))
            found.add((*kind, _sort_of(op.result.type) if op.result else ""))
            if op.operands and not op.operands[0].type.is_aggregate:
                found.add((*kind, op.operands[0].type))
                types.add(op.operands[0].type)
    if settings.processor:
        # What a type costs depends on the processor, which may have no vector unit.
        found.update(("type", type_) for type_ in types)
        found.update((settings.processor, type_.element) for type_ in types if type_.is_vector)
    return found | {("", choice) for choice in settings.choices}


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
        # New traits never stop coming, so they share a fixed number of slots.
        self._runs = array("f", [0]) * _SLOTS
        self._waste = array("f", [0]) * _SLOTS
        self._suspects: set[int] = set()

    def record(self, present: Iterable[Trait], waste: float) -> None:
        for slot in _slots(present):
            self._runs[slot] += 1
            if waste:
                # One expensive run proves little against the many traits that it happened to have.
                self._waste[slot] += waste if slot in self._suspects else min(waste, CRASH_COST)
                if waste > CRASH_COST:
                    self._suspects.add(slot)

    def chance(self, present: Iterable[Trait]) -> float:
        """Falls with the time that the worst trait has wasted for each run that had it."""
        means = [self._waste[slot] / (self._runs[slot] + _PRIOR_RUNS) for slot in _slots(present)]
        worst = max(means, default=0.0)
        return max(1 / (1 + worst * worst / 2), LEAST_CHANCE)


def _slots(present: Iterable[Trait]) -> set[int]:
    return set(map(_slot_of, present))


@lru_cache(maxsize=1 << 13)
def _slot_of(trait: Trait) -> int:
    """Not by `hash`, which differs from one process to the next."""
    return crc32("|".join(trait).encode()) % _SLOTS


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
