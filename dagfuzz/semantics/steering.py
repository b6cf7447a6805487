"""Changes an input so that a comparison may come out the way that it has not yet.

An operand is often an argument or a loaded value, a field of one, or one plus a constant. Putting
the other operand in its place then takes a comparison to its boundary, where no draw would land.
"""

from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice, product
from typing import NamedTuple

from dagfuzz.model.trial import NAN, Run
from dagfuzz.model.types import Type, integer
from dagfuzz.semantics.floats import canonical
from dagfuzz.semantics.scenario import InitialState, Scenario
from dagfuzz.semantics.values import Concrete, ones

_MOST_SOURCES = 32
# By predicate and outcome, left less right where equal operands would not change the outcome.
_JUST_ACROSS = {
    ("eq", 1): 1,
    ("ne", 0): 1,
    ("lt", 0): -1,
    ("le", 1): 1,
    ("gt", 0): 1,
    ("ge", 1): -1,
}


class Comparison(NamedTuple):
    """One that the interpreter made, of two scalars or in one lane."""

    site: int  # tells the instructions apart
    holds: int
    predicate: str
    bits: int
    left: int
    right: int


class _Source(NamedTuple):
    """A number in an input: an argument, a lane of one, or some bytes that were read."""

    type: Type
    value: int
    argument: int | None
    at: int | None  # the lane, or the offset in memory


class Steering:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._sides: dict[tuple[int, int], tuple[Comparison, InitialState, Run]] = {}

    def note(self, start: InitialState, run: Run, made: Sequence[Comparison]) -> bool:
        """Whether the run took a side that no other had."""
        known = len(self._sides)
        for comparison in made:
            self._sides.setdefault(comparison[:2], (comparison, start, run))
        return len(self._sides) > known

    def starts(self) -> Iterator[InitialState]:
        """Inputs for each comparison in turn, for as long as it has gone one way only."""
        waiting = deque((side, self._steered(*seen)) for side, seen in self._sides.items())
        while waiting:
            (site, holds), tries = waiting.popleft()
            if (site, 1 - holds) not in self._sides and (start := next(tries, None)):
                yield start
                waiting.append(((site, holds), tries))

    def _steered(self, made: Comparison, start: InitialState, run: Run) -> Iterator[InitialState]:
        _, holds, predicate, bits, left, right = made
        if NAN in (left, right):
            return
        sources = list(islice(self._sources(start, run), _MOST_SOURCES))
        apart = _JUST_ACROSS.get((predicate[-2:], holds), 0)
        goals = (left, right + apart & ones(bits)), (right, left - apart & ones(bits))
        for (have, want), source in product(goals, sources):
            if (shift := _field(source.value, have, bits)) is not None:
                yield self._with(start, source, source.value ^ (have ^ want) << shift)
        have, want = goals[0]
        for source in sources:
            for change in (want - have, (source.value ^ have ^ want) - source.value, have - want):
                yield self._with(start, source, source.value + change)

    def _sources(self, start: InitialState, run: Run) -> Iterator[_Source]:
        slots = self._scenario.signature.arguments
        for index, (slot, value) in enumerate(zip(slots, start.arguments, strict=True)):
            for lane, number in enumerate(value) if slot.type.is_vector else [(None, value)]:
                if isinstance(number, int) and number != NAN:
                    yield _Source(slot.type.element, number, index, lane)
        fixed = [variable for variable, _ in self._scenario.initialised(start.kind)]
        for at, size in run.read:
            if 0 < size <= 16 and not any(0 <= at - each.start < each.size for each in fixed):
                data, order = start.input.memory[at : at + size], self._scenario.layout.byte_order
                yield _Source(integer(8 * size), int.from_bytes(data, order), None, at)

    def _with(self, start: InitialState, source: _Source, bits: int) -> InitialState:
        type_, _, index, at = source
        bits &= ones(type_.bits)
        arguments, memory = list(start.arguments), bytearray(start.input.memory)
        value: Concrete = canonical(type_, bits) if type_.is_float else bits
        if index is not None:
            old = arguments[index]
            arguments[index] = value if at is None else (*old[:at], value, *old[at + 1 :])
        elif at is not None:
            memory[at : at + type_.bits // 8] = self._scenario.layout.encode(type_, value)
        shown = self._scenario.shown(arguments)
        input_ = start.input._replace(arguments=shown, memory=bytes(memory))
        return start._replace(input=input_, arguments=tuple(arguments))


def _field(whole: int, part: int, bits: int) -> int | None:
    """Where in `whole` the bits of `part` are, if they are too many to be there by chance."""
    if whole & ones(bits) == part:
        return 0
    at = f"{whole:b}"[::-1].find(f"{part:b}"[::-1])
    return at if at >= 0 and part.bit_length() >= 6 else None
