"""The search that every reducer shares. Passes propose; only a Reduction decides."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Generic, TypeAlias, TypeVar

Case = TypeVar("Case", bound=Hashable)

# A pass yields a lazy series of alternatives for each site in the case that it could change.
Pass: TypeAlias = Callable[[Case], Iterable[Iterable[Case]]]


class Reduction(Generic[Case]):
    """Owns the best case so far, which passes only ever move down `order`. So every run ends."""

    def __init__(
        self,
        case: Case,
        still_fails: Callable[[Case], bool],
        order: Callable[[Case], tuple[int, ...]],
        is_valid: Callable[[Case], bool] = lambda _: True,
    ) -> None:
        self.best = case
        self.on_progress: Callable[[Case], None] = lambda best: None
        self._rank = order(case)
        self._still_fails = still_fails
        self._order = order
        self._is_valid = is_valid
        self._refused: set[Case] = set()

    def attempt(self, candidate: Case) -> bool:
        """Takes a candidate that is simpler and still fails. None is ever tested twice."""
        rank = self._order(candidate)
        if rank >= self._rank or candidate in self._refused or not self._is_valid(candidate):
            return False
        return self.test(candidate, rank)

    def test(self, candidate: Case, rank: tuple[int, ...] = ()) -> bool:
        """Whether a candidate fails. If so it is taken, unless it is worse than the best."""
        if not self._still_fails(candidate):
            self._refused.add(candidate)
            return False
        if (rank := rank or self._order(candidate)) <= self._rank:
            self.best, self._rank = candidate, rank
            self.on_progress(candidate)
        return True

    def run(self, passes: Sequence[Pass[Case]]) -> Case:
        """Repeats the passes until none of them makes progress."""
        while True:
            before = self._rank
            for propose in passes:
                self._sweep(propose)
            if self._rank == before:
                return self.best

    def _sweep(self, propose: Pass[Case]) -> None:
        """Visits each site once. After a success, what moved into that site is tried next."""
        done = 0
        while True:
            for alternatives in islice(propose(self.best), done, None):
                if any(map(self.attempt, alternatives)):
                    break
                done += 1
            else:
                return


def run_lengths(count: int) -> Iterator[int]:
    """Powers of two, from about half of `count` down to 1."""
    return (1 << power for power in reversed(range(max(count - 1, 1).bit_length())))


def runs(count: int, length: int) -> Iterator[range]:
    """Consecutive ranges that cover `count` items, last first: uses go before definitions."""
    return (range(max(end - length, 0), end) for end in range(count, 0, -length))


def all_then_runs(count: int) -> Iterator[range]:
    for length in (count, *run_lengths(count)) if count else ():
        yield from runs(count, length)
