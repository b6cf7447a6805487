"""Hypothesis outside a test: drawing from a seeded stream, and shrinking a given example."""

import contextlib
import random
from collections.abc import Callable
from typing import Any, Generic, TypeVar
from unittest import SkipTest

from hypothesis import HealthCheck, Phase, Verbosity, given, settings
from hypothesis.database import ExampleDatabase, InMemoryExampleDatabase
from hypothesis.errors import Flaky
from hypothesis.strategies import SearchStrategy

T = TypeVar("T")

_BUFFER_BYTES = 256


class _StillFails(Exception):
    pass


class _Enough(BaseException):
    """Stops Hypothesis at once, where an Exception would count as one more failure."""


def _test(
    strategy: SearchStrategy[T], body: Callable[[T], None], database: ExampleDatabase | None
) -> Any:
    # Every setting is given, since a CI machine or the user's own tests change the defaults.
    @settings(
        database=database,
        deadline=None,
        derandomize=False,
        phases=[Phase.reuse, Phase.shrink],
        print_blob=False,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    @given(strategy)
    def test(example: T) -> None:
        body(example)

    return test


class Drawer(Generic[T]):
    """Draws from a strategy, as a function of the random generator alone."""

    def __init__(self, strategy: SearchStrategy[T]) -> None:
        self._drawn: list[T] = []
        self._fuzz = _test(strategy, self._drawn.append, None).hypothesis.fuzz_one_input

    def draw(self, rng: random.Random) -> T:
        while not self._drawn:
            self._fuzz(rng.randbytes(_BUFFER_BYTES))
        return self._drawn.pop()


def shrink_example(
    strategy: SearchStrategy[T], buffer: bytes, fails: Callable[[T], bool], attempts: int
) -> T | None:
    """The simplest failing example that Hypothesis reaches from the one `buffer` draws."""
    best = None

    def attempt(example: T) -> None:
        nonlocal attempts, best
        attempts -= 1
        if attempts < 0:
            raise _Enough
        if fails(example):
            best = example
            raise _StillFails

    test = _test(strategy, attempt, InMemoryExampleDatabase())
    with contextlib.suppress(_StillFails):
        test.hypothesis.fuzz_one_input(buffer)  # saves the example for the shrinker
    with contextlib.suppress(_StillFails, _Enough, Flaky, SkipTest):
        test()
    return best
