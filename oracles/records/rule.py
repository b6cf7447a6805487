"""What a lint rule is."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from dagfuzz.model.tablegen import Record
from dagfuzz.oracles.records.target import Target


class Mistake(NamedTuple):
    record: Record
    message: str  # follows the record's name: what is wrong, and what will come of it
    fix: str
    is_likely: bool = False


# Its name, with hyphens, names the rule. Its docstring says why the rule is sound.
Rule = Callable[[Target], Iterable[Mistake]]


def listed(names: Iterable[str]) -> str:
    *most, last = names
    return f"{', '.join(most)} and {last}" if most else last


def set_flags(flags: Iterable[str], value: int = 1) -> str:
    return f"`let {', '.join(f'{flag} = {value}' for flag in flags)}`"
