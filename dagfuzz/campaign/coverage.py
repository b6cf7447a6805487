"""What an engine did, as a set of tokens. A program that adds a token is worth keeping."""

import random
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from dagfuzz.checking.checker import Outcome
from dagfuzz.model.trace import Trace

T = TypeVar("T")

# An opcode is its own token. The others start with a character that no opcode does: a digit for
# the matcher table, and `*` for a fold, a merge or a back-off. "120" is the run of checks that
# starts at that index, all passed, and "120>131" is the same run, refused at 131.

_MACHINE_CODE = "# Machine code for function"
_FLAG = r"(?:frame-\w+|n[su]+w|exact|nnan|ninf|nsz|arcp|contract|afn|reassoc|nofpexcept|nomerge"
_FLAG += r"|disjoint|nneg|samesign|inbounds|unpredictable|noconvergent)"
_OPCODE = re.compile(rf"\n  (?:[^=\n]* = )?(?:{_FLAG} )*([A-Za-z_]\w*)(?![\w:])")
# Where the matcher lands, and where it is refused if that comes next. A ComplexPattern may print.
_MATCHER_STEP = re.compile(
    r"(?: to|ing at) (\d+)\n(?:(?!  [A-Z]|ISEL).+\n)*+(?:  (?:Match f|Skip).*? index (\d+))?"
)
_SHORTEST_CHECK = 3  # bytes of the table, with the length of its scope
_NEAR_MISSES_KEPT = 250
_TRIES_PER_NEAR_MISS = 12  # no program gets past a check of the subtarget
_BACK_OFFS = {
    "*interfering register": "    Interfering reg ",
    "*delayed call": "Interfering reg CallResource",
    "*backtrack": "ARTIFICIAL edge",
    "*clone": "    Duplicating SU",
    "*unfold": "Unfolding SU",
    "*register copy": "Adding an edge from SU",
}
_FOLD = re.compile(r"Morphed node: \S+ \S+ = (\w+)[^<\n]*<Mem:\(((?:volatile )?\w+ \w*)")


def coverage(outcome: Outcome) -> set[str]:
    return _coverage_of_log(outcome.log) if outcome.log else _coverage_of_trace(outcome.trace)


def machine_opcodes(log: str) -> set[str]:
    """The opcodes in the last machine function of a log."""
    start = log.rfind(_MACHINE_CODE)
    return set(_OPCODE.findall(log, start)) if start >= 0 else set()


def is_opcode(token: str) -> bool:
    return token[0] != "*" and not token[0].isdigit()


@dataclass
class _NearMiss(Generic[T]):
    seed: T
    tries_left: int = _TRIES_PER_NEAR_MISS


class NearMisses(Generic[T]):
    """For each pattern that was begun and never matched, the seed that got furthest into it.

    Such a seed has the pattern's root and some of its operands, so its mutants are the likeliest
    programs to have the rest.
    """

    def __init__(self, sharers: int = 1) -> None:
        """With several targets, each may keep its share of the seeds."""
        self._kept = -(-_NEAR_MISSES_KEPT // sharers)
        self._furthest: dict[int, float] = {}  # by the index at which a run of checks starts
        self._open: dict[int, _NearMiss[T]] = {}

    def record(self, new_tokens: Iterable[str], seed: T | None) -> None:
        """`seed` is None for a program that is not worth mutating."""
        for token in sorted(token for token in new_tokens if token[0].isdigit()):
            first, _, refused = token.partition(">")
            start, end = int(first), float(refused or "inf")
            if end > self._furthest.get(start, start + _SHORTEST_CHECK):
                self._furthest[start] = end
                self._open.pop(start, None)
                if refused and seed is not None:
                    self._open[start] = _NearMiss(seed)
        for start in list(self._open)[: -self._kept]:
            del self._open[start]

    def nearest(self, rng: random.Random) -> T | None:
        """Of two, the one that got further. Each is given up after a few tries."""
        if not self._open:
            return None
        start = max(rng.choices(list(self._open), k=2), key=lambda at: self._furthest[at] - at)
        miss = self._open[start]
        miss.tries_left -= 1
        if not miss.tries_left:
            del self._open[start]
        return miss.seed


def _coverage_of_log(log: str) -> set[str]:
    # Straight from the text: building a Match for each node would double the cost of reading.
    tokens = machine_opcodes(log)
    position = 0
    while (start := log.find("===== Instruction selection begins", position)) >= 0:
        position = log.find("===== Instruction selection ends", start) % (len(log) + 1)
        steps = set(_MATCHER_STEP.findall(log, start, position))
        tokens.update(f"{first}>{refused}" if refused else first for first, refused in steps)
        tokens.update(f"*{opcode} {kind}" for opcode, kind in _FOLD.findall(log, start, position))
    if "    Interfering reg " in log:
        tokens.update(token for token, line in _BACK_OFFS.items() if line in log)
    return tokens


def _coverage_of_trace(trace: Trace) -> set[str]:
    tokens = {f"*{event}" for event in trace.events}
    for block in trace.blocks:
        for match in block.matches:
            tokens.update(map(str, match.refused_at))
            if match.result:
                tokens.add(match.result)
            if match.merge:
                tokens.add(f"*{match.result} {match.merge.algorithm} {len(match.merge.inputs)}")
    return tokens
