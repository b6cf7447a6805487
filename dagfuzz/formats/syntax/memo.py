"""A cache for parsed text. Most lines of a log recur in the next stage or the next program."""

from collections.abc import Callable
from typing import Generic, TypeVar

Value = TypeVar("Value")

# Characters of text that one cache may hold. Whole lines seldom recur beyond their own function.
_BUDGET = 200_000
RECURRING = 800_000  # for parts that are expensive to parse, and that many functions have
_ENTRY_COST = 64  # so that short texts cannot fill it with entries


class Memo(dict[str, Value], Generic[Value]):
    """`memo[text]` is `parse(text)`. Unlike `lru_cache`, it is bounded by the size of its keys."""

    def __init__(self, parse: Callable[[str], Value], budget: int = _BUDGET) -> None:
        self._parse = parse
        self._budget = budget
        self._spent = 0

    def __missing__(self, text: str) -> Value:
        if self._spent > self._budget:
            self.clear()
            self._spent = 0
        self._spent += len(text) + _ENTRY_COST
        value = self[text] = self._parse(text)
        return value
