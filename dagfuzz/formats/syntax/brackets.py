"""Splits LLVM's lists at the commas that lie outside brackets and quotes.

The patterns are possessive and their nesting is bounded, so no text makes them backtrack.
"""

import re

from dagfuzz.errors import InputError

MAX_DEPTH = 16  # brackets within brackets

_QUOTED = r'"[^"]*+"|`[^`]*+`'


def _group(depth: int) -> str:
    """A bracketed text. The arrow of `addrspacecast[5 -> 0]` closes nothing."""
    inner = f"|{_group(depth - 1)}" if depth > 1 else ""
    return rf'[<(\[{{](?:[^<>()\[\]{{}}"`]++|(?<= -)>|{_QUOTED}{inner})*+[>)\]}}]'


# A block's name is printed raw, so only the address after it says where it ends.
_BLOCK = r"(?<=BasicBlock:ch)<.{0,256}?0x[0-9a-f]++>"
ENCLOSED = rf"{_BLOCK}|{_group(MAX_DEPTH)}|{_QUOTED}|'[^']*+'"
OPENERS = r"""<(\[{"`'"""

_ITEM = re.compile(rf"((?:[^,{OPENERS}]++|{ENCLOSED}|[^,]|,(?! ))++)(?:, )?")
_BALANCED = re.compile(rf"(?:[^{OPENERS}]++|{ENCLOSED})*+")
_QUOTED_OR_BRACKET = re.compile(rf"{_QUOTED}|'[^']*+'|([<(\[{{])|([>)\]}}])")


def split_list(text: str) -> list[str]:
    return _ITEM.findall(text)


def depths(text: str) -> tuple[int, int]:
    """How deep the brackets of `text` go, and how many are still open at its end."""
    depth = deepest = 0
    for opener, closer in _QUOTED_OR_BRACKET.findall(text):
        if opener:
            depth += 1
            deepest = max(depth, deepest)
        elif closer and depth:
            depth -= 1
    return deepest, depth


def is_balanced(text: str) -> bool:
    """False for the start of an item that was cut at a comma inside its brackets or quotes."""
    return _BALANCED.fullmatch(text) is not None


def check_depth(text: str) -> None:
    if (
        len(text) > 2 * MAX_DEPTH
        and sum(map(text.count, "<([{")) > MAX_DEPTH
        and depths(text)[0] > MAX_DEPTH
    ):
        raise InputError(f"brackets are nested deeper than the limit of {MAX_DEPTH}")
