"""The ways in which a compile gives no verdict: invalid IR, bad settings, a broken compiler."""

import re
from collections.abc import Iterable
from difflib import get_close_matches

from dagfuzz.errors import DagfuzzError, InputError

_PARSE_ERROR = re.compile(r"<(?:string|stdin)>:(\d+):\d+: error: (.*)")


class CompilerBroken(DagfuzzError):
    """The compiler is not compiling at all, so its failures say nothing about any program."""


class UnhonouredSetting(DagfuzzError):
    """A triple, CPU, feature, ABI or flag that this compiler would refuse or ignore."""


class FatalSetting(UnhonouredSetting):
    """The compiler was given it, and stopped with an error."""


def did_you_mean(name: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """The end of a message, or nothing where no name is near."""
    nearest = get_close_matches(name, list(known), n=1, cutoff=cutoff)
    return f"; did you mean {nearest[0]!r}?" if nearest else ""


def parse_error(message: str) -> InputError | None:
    found = _PARSE_ERROR.search(message)
    return InputError(found[2], int(found[1])) if found else None


def rejection(message: str, ir: str) -> InputError:
    """The IR verifier gives no line, but quotes the instruction after its complaint."""
    if error := parse_error(message):
        return error
    cause, *quoted = [line.strip() for line in message.strip().splitlines()] or ["invalid IR"]
    for instruction in quoted:
        start = instruction.partition(",")[0]
        if start and (position := ir.find(start)) >= 0:
            return InputError(f"{cause} ({instruction})", ir.count("\n", 0, position) + 1)
    return InputError(cause)
