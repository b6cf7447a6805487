"""Takes off what terminals, CI services, mail clients and forums add to a line."""

import re

_ESCAPE = re.compile(
    r"[\x1b\u241b](?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b]*+(?:\x07|\x1b\\)|\([A-Z])"
)
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u202f", " ")
    | dict.fromkeys("\u2018\u2019", "'")
    | dict.fromkeys("\u201c\u201d", '"')
    | dict.fromkeys("\u200b\ufeff", "")
    | {"\u2026": "..."}
)
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&quot;": '"', "&#39;": "'", "&nbsp;": " ", "&amp;": "&"}
_ENTITY = re.compile("|".join(_ENTITIES))

_TIME = r"(?:\d{4}[-/]\d\d[-/]\d\d[T ])?\d\d:\d\d:\d\d(?:[.,]\d++)?(?:Z| ?[+-]\d\d:?\d\d| UTC)?"
_PREFIXES = (
    r"[>|]",  # mail quoting
    rf"(?:[^\t]{{1,200}}+\t){{2}}{_TIME}",  # `gh run view --log`: job, step, time
    rf"{_TIME}(?: \d\d[OE][ +])?",  # GitHub, Azure and GitLab
    rf"\[(?:\w++ )?{_TIME}\]",  # Jenkins and Taskcluster
    r"[A-Z][a-z]{2} [ \d]\d \d\d:\d\d:\d\d",  # ts
    r"\[ *+\d++(?:\.\d++|s)\]",  # seconds since the start
    r"#\d++ \d++\.\d++ ",  # docker build
    r"##\[\w++\]",
    r"# \|",  # lit
    r"(?:[\w+-]++\.exe|llc|clang) : ",  # PowerShell, ahead of the first line of standard error
)
_PREFIX = re.compile(rf"(?:\s*+(?:{'|'.join(_PREFIXES)}))*+\s*+")
_EMPHASIS = re.compile(r"(`|\*\*)(?![*`])(.*[^*`])\1")
_POINTER = re.compile(r" (?:<-|<=|<<<|\u2190).*")


def clean(line: str) -> str:
    """The line as the compiler printed it, less its indentation."""
    if "\x1b" in line:
        line = _ESCAPE.sub("", line)
    if not line.isascii():
        line = _ESCAPE.sub("", line).translate(_TYPOGRAPHY)
    if "&" in line:
        line = _ENTITY.sub(lambda entity: _ENTITIES[entity[0]], line)
    line = _PREFIX.sub("", line, count=1).rstrip()
    if "\t" in line or "  " in line:
        line = " ".join(line.split())
    emphasised = _EMPHASIS.fullmatch(line)
    return emphasised[2] if emphasised else line


def without_remark(line: str) -> str:
    """A node or an instruction, less the `<--- here` that somebody wrote after it."""
    return line if "inlineasm" in line else _POINTER.sub("", line)
