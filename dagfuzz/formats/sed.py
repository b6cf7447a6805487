"""The part of `sed` with which tests fill in a template: `s/iXLen/i64/g`. No process is run."""

import re
from collections.abc import Iterator, Sequence

from dagfuzz.formats.text import MAX_FILE

_FIELD = r"(?:\\.|(?!(?P=mark))[^\\])*+"
_COMMAND = re.compile(
    rf"\s*(?:/(?P<address>[^/\\]++)/\s*)?s(?P<mark>[^\\\w\s])(?P<old>{_FIELD})(?P=mark)"
    rf"(?P<new>{_FIELD})(?P=mark)(?P<every>g?)\s*(?:;|$)"
)
# Nothing repeats, so no pattern can take long to match.
_PATTERN = re.compile(r"(\^?)((?:\\[][./*^$\\]|[^\\[*$])++)(\$?)")


def read_arguments(words: Sequence[str]) -> tuple[str, list[str]]:
    """The script and the input files. Raises ValueError for any option but `-e`."""
    scripts, operands, rest = [], [], iter(words)
    for word in rest:
        if word == "-e":
            scripts.append(next(rest, ""))
        elif word.startswith("-"):
            raise ValueError(f"sed {word}")
        else:
            operands.append(word)
    return (";".join(scripts), operands) if scripts else ("".join(operands[:1]), operands[1:])


def edit(text: str, script: str) -> str:
    """Raises ValueError for a script that is more than plain substitutions."""
    for command in _commands(script):
        old, address = _pattern(command["old"]), _pattern(command["address"] or ".")
        if re.search(r"\\\w|&", command["new"]):
            raise ValueError(f"sed {command[0]}")
        new = re.sub(r"\\(.)", r"\1", command["new"]).replace("\\", r"\\")
        if len(text) + len(new) * sum(1 for _ in old.finditer(text)) > MAX_FILE:
            raise ValueError(f"sed with more than {MAX_FILE >> 20} MB of output")
        text = "\n".join(
            old.sub(new, line, count=0 if command["every"] else 1) if address.search(line) else line
            for line in text.split("\n")
        )
    return text


def _commands(script: str) -> Iterator[re.Match[str]]:
    position = 0
    while position < len(script):
        command = _COMMAND.match(script, position)
        if command is None:
            raise ValueError(f"sed {script[position:]}")
        yield command
        position = command.end()


def _pattern(basic: str) -> re.Pattern[str]:
    found = _PATTERN.fullmatch(basic)
    if found is None:
        raise ValueError(f"sed with the pattern {basic}")
    atoms = ["." if atom == "." else re.escape(atom[-1]) for atom in re.findall(r"\\?.", found[2])]
    return re.compile("".join([found[1], *atoms, found[3]]), re.MULTILINE)
