"""Keeps outside text as text, whichever document it goes into."""

import re
import textwrap

# What XML forbids, a terminal obeys, or a browser uses to reorder the text around it.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)


def visible(text: str) -> str:
    r"""Control characters, tabs and line feeds aside, are spelt out as `\x1b`."""
    return _INVISIBLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def visible_line(text: str, limit: int | None = None) -> str:
    """The same on one line, cut to `limit` characters."""
    line = " ".join(visible(text).split())
    return line if limit is None or len(line) <= limit else f"{line[: limit - 1].rstrip()}…"


def wrapped(text: str, width: int) -> list[str]:
    """Each line of the text starts a line, and none is broken at a hyphen."""
    lines = map(visible_line, text.split("\n"))
    return [part for line in lines for part in textwrap.wrap(line, width, break_on_hyphens=False)]
