"""Reduces IR of any kind as lines of text. A candidate that is not valid IR just fails the test."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from dagfuzz.reduce.passes.text_control import merge_blocks, straighten_branches
from dagfuzz.reduce.passes.text_lines import (
    LABEL,
    NAME,
    REFERENCE,
    Lines,
    Places,
    bodies_of,
    logical_lines,
    swept,
)
from dagfuzz.reduce.reduction import Pass, Reduction, run_lengths, runs

_RESULT = re.compile(rf"\s*(%{NAME}) = ")
_TYPE = rf"<[^<>]*>|\{{[^{{}}]*\}}|\[[^\[\]]*\]|ptr(?: addrspace\(\d+\))?|\bi\d+|%{NAME}(?= )"
_TYPE += r"|\b(?:half|bfloat|float|double|x86_fp80|fp128|ppc_fp128)"
_FIRST_TYPE = re.compile(_TYPE)
_PARAMETERS = re.compile(rf"@{NAME}\(((?:[^()]|\([^()]*\))*)\)")
_LIST_ITEM = re.compile(r"(?:[^,(<{\[]|\([^()]*\)|<[^<>]*>|\{[^{}]*\}|\[[^\[\]]*\])+")
_LINKAGE = re.compile(
    r"^define (?:(?:private|internal|available_externally|linkonce\w*|weak\w*) )?"
)
_DECORATIONS = tuple(
    re.compile(pattern)
    for pattern in (
        r"^\s*#dbg_.*|.*call void @llvm\.dbg\..*|,? ![-\w.]+ !\d+",
        r" #\d+",
        r" (?:dso_local|local_unnamed_addr|unnamed_addr|noundef|nonnull|nocapture|noalias|readonly"
        r"|writeonly|captures\(none\)|dereferenceable\(\d+\)|nsw|nuw|inbounds)(?=[ ,)])",
        r' "[-\w]+"(?:="[^"]*")?(?=.*\}$)',
        r"(?<!^attributes)(?<!=) [a-z_]+(?:\([^()]*\))?(?= [^=]*\}$)",
        r' (?:personality|catch) ptr \S+| \[ "\w+"\(.*\) \]',
        r" (?:volatile|tail|signext|zeroext|inreg|\w+cc)(?= )",
    )
)


def reduce_text(text: str, still_fails: Callable[[str], bool], *, bodies: bool = True) -> str:
    """Without `bodies`, it cuts down only what surrounds the instructions."""
    lines = logical_lines(text)
    if not still_fails(_joined(lines)):
        return text
    reduction = Reduction(lines, lambda candidate: still_fails(_joined(candidate)), _order)
    functions = sum(line.startswith("define") for line in lines)
    passes: list[Pass[Lines]] = [
        *(partial(_drop_bodies, length=n) for n in (functions or 1, *run_lengths(functions))),
        *(partial(_drop_everywhere, pattern=pattern) for pattern in _DECORATIONS[:3]),
        _drop_surroundings,
    ]
    reduction.run(passes)
    if bodies:
        passes += [straighten_branches]
        passes += [partial(_drop_instructions, length=n) for n in run_lengths(len(reduction.best))]
        passes += [merge_blocks, _drop_list_items]
        passes += [partial(_drop_each, pattern=pattern) for pattern in _DECORATIONS]
        reduction.run(passes)
    return _joined(reduction.best)


def _order(lines: Lines) -> tuple[int, ...]:
    return len(lines), sum(line.count("label %") for line in lines), sum(map(len, lines))


def _joined(lines: Lines) -> str:
    return "\n".join(lines) + "\n"


def _drop_bodies(lines: Lines, length: int) -> Places:
    def declared(bodies: Sequence[range]) -> Iterator[Lines]:
        kept = list(lines)
        for body in reversed(bodies):
            header = _LINKAGE.sub("declare ", lines[body.start - 1].lstrip())
            prototype = _PARAMETERS.search(header)
            kept[body.start - 1 : body.stop + 1] = [header[: prototype.end()]] if prototype else []
        yield swept(kept)

    bodies = bodies_of(lines)
    for run in runs(len(bodies), length):
        yield declared(bodies[run.start : run.stop])


def _drop_surroundings(lines: Lines) -> Places:
    yield iter([swept(lines)])
    for number, line in enumerate(lines):
        if line.startswith(("target ", "source_filename", "module asm", "!llvm.")):
            yield iter([swept(lines[:number] + lines[number + 1 :])])


def _drop_everywhere(lines: Lines, pattern: re.Pattern[str]) -> Places:
    kept = (line if line.startswith("attributes") else pattern.sub("", line) for line in lines)
    yield iter([swept([line for line in kept if line])])


def _drop_each(lines: Lines, pattern: re.Pattern[str]) -> Places:
    for number, line in enumerate(lines):
        for match in pattern.finditer(line):
            yield _with_line(lines, number, line[: match.start()] + line[match.end() :])


def _with_line(lines: Lines, number: int, line: str) -> Iterator[Lines]:
    yield swept((*lines[:number], line, *lines[number + 1 :]))


def _drop_list_items(lines: Lines) -> Places:
    """Drops an unused parameter, or an argument. A call need not agree with its callee."""
    mentions = Counter(name for line in lines for name in REFERENCE.findall(line))
    for number, line in enumerate(lines):
        found = _PARAMETERS.search(line)
        if found is None or "@llvm." in line or line.startswith("declare"):
            continue
        items = [item.strip() for item in _LIST_ITEM.findall(found[1])]
        for item in items:
            if not line.startswith("define") or mentions[item.rpartition(" ")[2]] <= 1:
                rest = ", ".join(other for other in items if other is not item)
                yield _with_line(
                    lines, number, line[: found.start(1)] + rest + line[found.end(1) :]
                )


def _drop_instructions(lines: Lines, length: int) -> Places:
    for body in bodies_of(lines):
        places = [n for n in body[:-1] if not (LABEL.match(lines[n]) or LABEL.match(lines[n + 1]))]
        if length in run_lengths(len(places)):
            for run in runs(len(places), length):
                yield _without_instructions(lines, body, places[run.start : run.stop])


def _without_instructions(lines: Lines, body: range, doomed: Sequence[int]) -> Iterator[Lines]:
    """Each result that is still used becomes a parameter."""
    kept = [lines[number] for number in sorted(set(body).difference(doomed))]
    text = "\n".join(kept)
    used = set(REFERENCE.findall(text))
    header = lines[body.start - 1]
    for number in doomed:
        result, found = _RESULT.match(lines[number]), _PARAMETERS.search(header)
        if result and found and result[1] in used:
            parameter = f"{_type_of(result[1], lines[number][result.end() :], text)} {result[1]}"
            parameters = f"{parameter}, {found[1]}" if found[1] else parameter
            header = header[: found.start(1)] + parameters + header[found.end(1) :]
    yield swept((*lines[: body.start - 1], header, *kept, *lines[body.stop :]))


def _type_of(name: str, definition: str, uses: str) -> str:
    """A guess: the type written before a use, or else the one that the definition suggests."""
    if use := re.search(rf"({_TYPE})(?: [a-z]+)* {re.escape(name)}(?![-\w$.])", uses):
        return use[1]
    if definition.startswith(("icmp", "fcmp")):
        return "i1"
    if definition.startswith(("getelementptr", "alloca")):
        return "ptr"
    written = definition.rpartition(" to ")[2]
    first = _FIRST_TYPE.search(written.partition(",")[2] if "select " in written else written)
    return first[0] if first else "ptr"
