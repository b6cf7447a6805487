"""LLVM's common back-end failures: what each means, what causes it and how it is fixed."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from dagfuzz.model.trace import Diagnostic


class KnownError(NamedTuple):
    kind: str  # a Diagnostic's
    phrases: list[str]  # any one of them identifies it, in any version of LLVM
    title: str  # a few words that group its sightings
    meaning: str  # what the message proves
    likely: Sequence[str] = ()  # causes, each with its own remedy where they differ
    fix: str = ""  # only if it is right whatever the cause
    more: str = ""  # the flag or dump that tells the causes apart
    refusal: bool = False  # a back end may say it on purpose


@cache
def known_errors() -> list[KnownError]:
    table = tomllib.loads(files(__package__).joinpath("known_errors.toml").read_text("utf-8"))
    return [KnownError(**entry) for entry in table["error"]]


def known_error(text: str) -> KnownError | None:
    return next((e for e in known_errors() if any(phrase in text for phrase in e.phrases)), None)


def read_quoted_diagnostics(prose: str) -> list[Diagnostic]:
    """The failures that a person names in their own sentences, without the compiler's output."""
    found = [
        Diagnostic("cannot-select", quote, quote)
        for quote in re.findall(r"Cannot select: [^\n\"\u201d`]{1,400}", prose)[:1]
    ]
    prose = " ".join(prose.split())
    for error in known_errors():
        quoted = [phrase for phrase in error.phrases if phrase in prose]
        found += [Diagnostic(error.kind, phrase, phrase) for phrase in quoted[:1]]
    return found
