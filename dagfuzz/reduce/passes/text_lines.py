"""IR as a tuple of lines, one for each instruction, and what the text passes know of it."""

import re
from collections.abc import Iterator, Sequence

Lines = tuple[str, ...]
Places = Iterator[Iterator[Lines]]

NAME = r'(?:[-\w$.]+|"[^"]*")'
_STRING_OR_COMMENT = re.compile(r'("[^"]*")|;.*')
_STRING_OR_NUMBERED = re.compile(r'("[^"]*")|(%)(?=\d+\b)|^(?=\d+:)', re.MULTILINE)
_CONTINUATION = re.compile(
    r"\n\s*(?=(?:to label|cleanup|catch|filter|\{$)(?![\w.:]))", re.MULTILINE
)
_CASES = re.compile(r"\[\n[^\]]*\]")
REFERENCE = re.compile(rf"[%@#!$]{NAME}")
LABEL = re.compile(rf"({NAME}):")
# A label, a debug record, or what gives an access an address of its own.
_NO_OPERATION = re.compile(rf"{NAME}:$|\s*(?:#dbg_|%m\d+ = getelementptr i8|%tag\.\d+ = )")


def without_comments(text: str) -> str:
    """And without blank lines."""
    text = _STRING_OR_COMMENT.sub(lambda match: match[1] or "", text)
    return "".join(f"{line.rstrip()}\n" for line in text.split("\n") if line.strip())


def count_operations(text: str) -> int:
    """The instructions of all functions, less one final return, as in `Program.size`."""
    lines = logical_lines(text)
    inside = (lines[number] for body in bodies_of(lines) for number in body)
    return max(sum(not _NO_OPERATION.match(line) for line in inside) - 1, 0)


def logical_lines(text: str) -> Lines:
    """One line for each instruction, with no comments, and a name for each numbered value."""
    text = without_comments(text)
    text = _CASES.sub(lambda match: " ".join(match[0].split()), _CONTINUATION.sub(" ", text))
    text = _STRING_OR_NUMBERED.sub(lambda match: match[1] or f"{match[2] or ''}n.", text)
    lines = text.splitlines()
    for body in reversed(bodies_of(lines)):
        if not LABEL.match(lines[body.start]):
            lines.insert(body.start, f"n.{lines[body.start - 1].count('%n.')}:")
    return tuple(lines)


def bodies_of(lines: Sequence[str]) -> list[range]:
    """The lines between the braces of each function."""
    bodies, start = [], 0
    for number, line in enumerate(lines):
        if line.lstrip().startswith("define") and line.endswith("{"):
            start = number + 1
        elif line.strip() == "}" and start:
            bodies.append(range(start, number))
            start = 0
    return bodies


def swept(lines: Sequence[str]) -> Lines:
    """Drops the declarations, types, globals, attributes and metadata that no function needs."""
    inside = {
        number for body in bodies_of(lines) for number in range(body.start - 1, body.stop + 1)
    }
    definitions: dict[str, int] = {}
    for number, line in enumerate(lines):
        names = REFERENCE.findall(line)
        if line.startswith("declare"):
            names = [name for name in names if name[0] == "@"]
        if names and number not in inside and not line.startswith("!llvm.module.flags"):
            definitions[names[0]] = number
    needed = sorted(set(range(len(lines))).difference(definitions.values()))
    for number in needed:
        names = REFERENCE.findall(lines[number])
        needed += [definitions.pop(name) for name in names if name in definitions]
    return tuple(lines[number] for number in sorted(needed))
