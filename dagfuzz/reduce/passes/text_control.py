"""Passes that simplify the control flow of IR that is held as text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from dagfuzz.reduce.passes.text_lines import LABEL, NAME, Lines, Places, bodies_of, swept

_TARGET = re.compile(rf"label (%{NAME})")
_INCOMING = re.compile(rf"\[ ?((?:[^\[\]])*?), (%{NAME}) ?\]")
_INVOKE = re.compile(rf"(.*?)\binvoke (.*?) to label (%{NAME}) unwind .*")
_RETURN = re.compile(r"\s*ret ")


def straighten_branches(lines: Lines) -> Places:
    for body in bodies_of(lines):
        for number in body:
            if _TARGET.search(lines[number]):
                yield _straightenings(lines, body, number)


def _straightenings(lines: Lines, body: range, number: int) -> Iterator[Lines]:
    """The block goes one way only, or returns. An `invoke` stays as a call."""
    invoke = _INVOKE.fullmatch(lines[number])
    call = [f"{invoke[1]}call {invoke[2]}"] if invoke else []
    targets = [invoke[3]] if invoke else dict.fromkeys(_TARGET.findall(lines[number]))
    endings = [f"  br label {target}" for target in targets]
    endings += [_plain_return(lines[n]) for n in body if _RETURN.match(lines[n])][:1]
    for ending in endings:
        changed = (*lines[body.start : number], *call, ending, *lines[number + 1 : body.stop])
        yield _with_blocks(lines, body, _blocks(changed))


def _plain_return(line: str) -> str:
    """Like this return, but of a constant."""
    return re.sub(rf"%{NAME}(?:, !.*)?$", "zeroinitializer", line)


def merge_blocks(lines: Lines) -> Places:
    def merged(body: range, label: str, target: str) -> Iterator[Lines]:
        blocks = _blocks(lines[body.start : body.stop])
        blocks[label][-1:] = blocks.pop(target)
        for block in blocks.values():
            block[:] = [line.replace(f", {target} ]", f", {label} ]") for line in block]
        yield _with_blocks(lines, body, blocks)

    for body in bodies_of(lines):
        edges = Counter(target for number in body for target in _TARGET.findall(lines[number]))
        for label, block in _blocks(lines[body.start : body.stop]).items():
            target = "".join(block[-1:]).strip().removeprefix("br label ")
            if edges[target] == 1 and target != label:
                yield merged(body, label, target)


def _blocks(body: Sequence[str]) -> dict[str, list[str]]:
    blocks: dict[str, list[str]] = {}
    current: list[str] = []
    for line in body:
        if label := LABEL.match(line):
            current = blocks[f"%{label[1]}"] = []
            line = line[label.end() :]
        if line:
            current.append(line)
    return blocks


def _with_blocks(lines: Lines, body: range, blocks: dict[str, list[str]]) -> Lines:
    """Puts in the blocks that the entry reaches, with the `phi` operands of the edges left."""
    reached = list(blocks)[:1]
    sources: dict[str, list[str]] = {reached[0]: []}
    for label in reached:
        for target in _TARGET.findall("".join(blocks.get(label, [])[-1:])):
            if target not in sources:
                reached.append(target)
            sources.setdefault(target, []).append(label)
    kept = []
    for label in filter(sources.__contains__, blocks):
        kept += [f"{label[1:]}:", *(_pruned(line, sources[label]) for line in blocks[label])]
    return swept((*lines[: body.start], *kept, *lines[body.stop :]))


def _pruned(line: str, sources: list[str]) -> str:
    first = _INCOMING.search(line) if " = phi " in line else None
    if first is None:
        return line
    values: dict[str, str] = {label: value for value, label in _INCOMING.findall(line)}
    head = line[: first.start()]
    if len(sources) == 1 and sources[0] in values:
        return head.replace(" = phi ", " = freeze ") + values[sources[0]]
    return head + ", ".join(f"[ {values.get(label, 'poison')}, {label} ]" for label in sources)
