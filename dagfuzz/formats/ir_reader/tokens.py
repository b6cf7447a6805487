"""The words of LLVM IR, and a cursor over those of one entity."""

import re
from collections.abc import Callable
from functools import cached_property
from itertools import accumulate
from typing import NoReturn, TypeVar

from dagfuzz.errors import InputError

Item = TypeVar("Item")

NAME = r'(?:[-\w$.\\]++|"[^"]*+")'
COMMENT = r";.*+|/\*(?s:.*?)(?:\*/|\Z)"
_WORD = r'[-+]s?nan\(\w++\)|\d++(?=x\s)|\.\.\.|(?:[%@!#$]|c(?="))?(?:"[^"]*+"|[-+\w$.\\]++):?|\S|\Z'
_TOKEN = re.compile(rf"((?:\s++|{COMMENT})*+)({_WORD})")
_REFERENCE = re.compile(rf'([@%$]{NAME}|[!#]\d++)|"[^"]*+"|{COMMENT}')
_QUOTED_PLAIN = re.compile(r'[@%$]"[-a-zA-Z$._][-\w$.]*"', re.ASCII)
_NUMBER = re.compile(r"-?\d{1,1000}")
CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
_DEPTH = dict.fromkeys(CLOSERS, 1) | dict.fromkeys(CLOSERS.values(), -1)


def unquoted(name: str) -> str:
    """`@"f"` and `@f` are one name."""
    return name[0] + name[2:-1] if name[-1] == '"' and _QUOTED_PLAIN.fullmatch(name) else name


def references(text: str) -> frozenset[str]:
    """The symbols, types, comdats, attribute groups and metadata that a piece of text names."""
    return frozenset(unquoted(name) for name in _REFERENCE.findall(text) if name)


class Tokens:
    """Every method either moves past what it names or raises InputError."""

    def __init__(self, text: str, line: int = 1) -> None:
        # Each word comes with the space and comments before it. The last word is empty.
        self.gaps, self.words = zip(*_TOKEN.findall(text), strict=True)
        self.position = 0
        self.word: str = self.words[0]  # the next one
        self._first_line = line

    def seek(self, position: int) -> None:
        self.position, self.word = position, self.words[position]

    def peek(self, ahead: int) -> str:
        return "".join(self.words[self.position + ahead : self.position + ahead + 1])

    def next(self) -> str:
        word = self.word
        if not word:
            self.fail("the text ends too early")
        self.position += 1
        self.word = self.words[self.position]
        return word

    def take(self, word: str) -> bool:
        """Moves past this word if it comes next."""
        return self.word == word and bool(self.next())

    def expect(self, word: str) -> None:
        if self.word != word:
            self.expected(repr(word))
        self.next()

    def number(self) -> int:
        if not _NUMBER.fullmatch(self.word):
            self.expected("a number")
        return int(self.next())

    def items(self, read: Callable[[], Item], closer: str) -> list[Item]:
        """A list with commas, whose opening bracket is already read."""
        found: list[Item] = []
        while not self.take(closer):
            if found:
                self.expect(",")
            found.append(read())
        return found

    def skip(self) -> None:
        """Moves past one word, or one bracketed list however deep."""
        depth = _DEPTH.get(self.next(), 0)
        while depth > 0:
            depth += _DEPTH.get(self.next(), 0)

    def spelling(self, start: int, spell: Callable[[int], str] | None = None) -> str:
        """The words from `start` up to here, on one line and without comments."""
        spell = spell or self.words.__getitem__
        spaced = (" " * bool(self.gaps[at]) + spell(at) for at in range(start, self.position))
        return "".join(spaced).lstrip()

    @property
    def starts_line(self) -> bool:
        return not self.word or "\n" in self.gaps[self.position]

    @cached_property
    def _lines(self) -> list[int]:
        return list(accumulate((gap.count("\n") for gap in self.gaps), initial=self._first_line))

    def fail(self, cause: str) -> NoReturn:
        raise InputError(cause, self._lines[self.position + bool(self.word)])

    def expected(self, what: str) -> NoReturn:
        found = repr(self.word[:40]) if self.word else "the end of the text"
        self.fail(f"expected {what}, found {found}")
