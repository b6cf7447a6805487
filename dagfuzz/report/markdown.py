"""Markdown in which outside text stays text: it links nothing, and on GitHub mentions nobody."""

import re
from itertools import groupby

from dagfuzz.report.escaping import visible, visible_line

_WORDS = re.compile(r"(?:<(?:vscale x )?\d+ x \w+>|\S)+")  # a vector type is one
_WORD = re.compile(r"""[("']?(?:[A-Za-z\d]+(?:[-'/,][A-Za-z\d]+)*|\d+(?:\.\d+)+)[)"',.;:!?]*""")


def prose(text: str, limit: int | None = None) -> str:
    """One line, with all but plain words set as code. It must not begin a line."""
    parts = []
    for is_plain, words in groupby(_WORDS.findall(visible_line(text, limit)), key=_is_plain):
        run = " ".join(words)
        parts.append(run if is_plain else _as_code(run))
    return " ".join(parts)


def _as_code(words: str) -> str:
    """The sentence's own brackets and punctuation stay outside."""
    if enclosed := re.fullmatch(r"\(([^()]+)(\)[,.;:]?)", words):
        return f"({span(enclosed[1])}{enclosed[2]}"
    if opening := re.fullmatch(r'"([^"]+)', words):
        return f'"{span(opening[1])}'
    if closing := re.fullmatch(r"([^()]+)(\)[,.;:]?)", words):
        return span(closing[1]) + closing[2]
    if ended := re.fullmatch(r"(.*[\w>)\]])([,.;:])", words):
        return span(ended[1]) + ended[2]
    return span(words)


def span(text: str) -> str:
    text = visible_line(text)
    ticks = _ticks(text, least=1)
    padding = " " * (len(ticks) > 1)
    return f"{ticks}{padding}{text}{padding}{ticks}"


def block(text: str, language: str = "text") -> str:
    ticks = _ticks(text, least=3)
    lines = visible(text).strip("\n")
    return f"{ticks}{language}\n{lines}\n{ticks}"


def row(*cells: str) -> str:
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts)) + "\n"


def _is_plain(word: str) -> bool:
    return _WORD.fullmatch(word) is not None


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
