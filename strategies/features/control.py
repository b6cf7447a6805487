"""Branches, counted loops and switches. The next few steps become their bodies."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager

from dagfuzz.model.program import Op, Value
from dagfuzz.model.types import I1, I8, VOID, Type
from dagfuzz.strategies.addresses import Buffer
from dagfuzz.strategies.builder import Builder
from dagfuzz.strategies.constants import interesting_integer, number
from dagfuzz.strategies.construct import anything, construct, scalar_numbers
from dagfuzz.strategies.features.values.arithmetic import small_index

_MAX_TRIPS = 8
_MAX_INNER_TRIPS = 3


def arm(b: Builder, label: str, join: str, type_: Type, steps: int) -> tuple[Value, str]:
    """A block that leads to `join`. Returns what it has for a phi there, and where it ended."""
    b.start(label)
    with b.scope():
        b.run_body(steps)
        value = b.value(type_)
    b.jump(join)
    return value, b.label


def merge(b: Builder, label: str, incoming: list[tuple[Value, str]]) -> Value:
    b.start(label)
    values, labels = zip(*incoming, strict=True)
    return b.emit("phi", values[0].type, *values, labels=labels)


@construct("if", "branch", anything, scalable=True)
def triangle(b: Builder, type_: Type) -> Value:
    then, join = b.new_label(), b.new_label()
    condition = b.condition()
    skipped = b.value(type_), b.label
    b.emit("br", VOID, condition, labels=(join, then) if b.one_in(2) else (then, join))
    return merge(b, join, [skipped, arm(b, then, join, type_, 1 + b.roll() % 4)])


@construct("if-else", "branch", anything, scalable=True)
def diamond(b: Builder, type_: Type) -> Value:
    then, otherwise, join = b.new_label(), b.new_label(), b.new_label()
    b.emit("br", VOID, b.condition(), labels=(then, otherwise))
    return merge(b, join, [arm(b, at, join, type_, 1 + b.roll() % 3) for at in (then, otherwise)])


def _trips(b: Builder) -> Value:
    most = _MAX_INNER_TRIPS if b.loops else _MAX_TRIPS
    if b.one_in(2):
        return b.emit("add", b.word, small_index(b, most), number(b.word, 1))
    return number(b.word, 2 + b.roll() % (most - 1))


@contextmanager
def _in_loop(b: Builder, *phis: Value) -> Iterator[None]:
    """A scope that starts with the count and the carried value."""
    b.loops += 1
    with b.scope():
        for phi, must_use in zip(phis, (False, True), strict=False):
            b.keep(phi, must_use)
        yield
    b.loops -= 1


def _add_phis(
    b: Builder, block: list[Op], phis: Sequence[Value], edges: Mapping[str, Sequence[Value]]
) -> None:
    """`edges` has the values that come from each predecessor."""
    block[:0] = [
        Op("phi", phi, incoming, labels=tuple(edges), feature=b.feature)
        for phi, incoming in zip(phis, zip(*edges.values(), strict=True), strict=True)
    ]


@construct("loop", "loop", anything)
def loop(b: Builder, type_: Type) -> Value:
    """The step picks the form, and not the theme, so that shrinking can make it a plainer one."""
    return b.pick((*[_counted] * 4, _nested, _while, _while, _irreducible))(b, type_)


def _nested(b: Builder, type_: Type) -> Value:
    return _counted(b, type_, inner=b.pick((_counted, _while)))


def _counted(
    b: Builder, type_: Type, inner: Callable[[Builder, Type], Value] | None = None
) -> Value:
    """Carries a count, a value and sometimes a pointer that walks through memory."""
    word, body, done = b.word, b.new_label(), b.new_label()
    trips, down = _trips(b), b.one_in(2)
    start, end = (trips, number(word, 0)) if down else (number(word, 0), trips)
    firsts = [start, b.value(type_)]
    buffer, stride = b.buffer(), 1 << (b.repertoire.size_of(type_) - 1).bit_length()
    if walks := b.one_in(2) and buffer.size >= 2 * _MAX_TRIPS * stride:
        firsts.append(buffer.pointer)
    before = b.label
    b.jump(body)
    b.start(body)
    header, phis = b.ops, [b.local(first.type) for first in firsts]
    with _in_loop(b, *phis):
        if walks:
            cursor = Buffer(phis[2], buffer.size - _MAX_TRIPS * stride, min(buffer.align, stride))
            b.keep_buffer(cursor)
            b.keep(b.load(type_, cursor))
        if inner:
            b.keep(inner(b, type_))
        b.run_body(b.roll() % 5 + (not inner))
        carried = b.variable(type_)
    nexts = [b.emit("add", word, phis[0], number(word, -1 if down else 1)), carried]
    if walks:
        step = number(word, stride)
        nexts.append(b.emit("getelementptr", phis[2].type, phis[2], step, element=I8))
    again = b.emit("icmp", I1, nexts[0], end, modifier="ne")
    b.emit("br", VOID, again, labels=(body, done))
    _add_phis(b, header, phis, {before: firsts, b.label: nexts})
    b.start(done)
    return carried


def _while(b: Builder, type_: Type) -> Value:
    """Tested at the top, with a `break` or a `continue` in the middle."""
    test, body, rest, done = (b.new_label() for _ in range(4))
    trips, edges = _trips(b), {b.label: (number(b.word, 0), b.value(type_))}
    b.jump(test)
    b.start(test)
    header, count, carried = b.ops, b.local(b.word), b.local(type_)
    exits: list[tuple[Value, str]] = [(carried, test)]
    b.emit("br", VOID, b.emit("icmp", I1, count, trips, modifier="ult"), labels=(body, done))
    b.start(body)
    counted = b.emit("add", b.word, count, number(b.word, 1))
    with _in_loop(b, count, carried):
        b.run_body(b.roll() % 3)
        early, breaks = b.value(type_), b.roll() % 3 < 2
        b.emit("br", VOID, b.condition(), labels=(done if breaks else test, rest))
        if breaks:
            exits.append((early, b.label))
        else:
            edges[b.label] = counted, early
        b.start(rest)
        b.run_body(1 + b.roll() % 2)
        last = b.variable(type_)
    b.jump(test)
    _add_phis(b, header, (count, carried), {**edges, b.label: (counted, last)})
    return merge(b, done, exits)


def _irreducible(b: Builder, type_: Type) -> Value:
    """A cycle of two halves, either of which may be entered first."""
    halves, done = (b.new_label(), b.new_label()), b.new_label()
    entering = _trips(b), b.value(type_)
    b.emit("br", VOID, b.condition(), labels=halves)
    entry, headers, leaving = b.label, [], []
    for label in halves:
        b.start(label)
        count, carried = phis = b.local(b.word), b.local(type_)
        headers.append((b.ops, phis))
        with _in_loop(b, count, carried):
            b.run_body(1 + b.roll() % 2)
            result = b.variable(type_)
        if label == halves[0]:
            b.jump(halves[1])
        else:
            count = b.emit("add", b.word, count, number(b.word, -1))
            again = b.emit("icmp", I1, count, number(b.word, 0), modifier="ne")
            b.emit("br", VOID, again, labels=(halves[0], done))
        leaving.append({b.label: (count, result)})
    for (header, phis), edge in zip(headers, reversed(leaving), strict=True):
        _add_phis(b, header, phis, {entry: entering, **edge})
    b.start(done)
    return result


@construct("switch", "switch", scalar_numbers)
def switch(b: Builder, type_: Type) -> Value:
    """Dense cases become a jump table, clustered ones bit tests, and sparse ones a tree."""
    count, first, gap = b.pick((2, 4, 6, 9, 12)), b.pick((0, 0, 1, -3, 100)), b.pick((1, 1, 3, 0))
    numbers = [
        first + gap * index if gap else interesting_integer(type_.bits, b.roll)
        for index in range(count)
    ]
    cases = list(dict.fromkeys(number(type_, each) for each in numbers))
    labels = [b.new_label() for _ in range(min(2 + b.roll() % 4, len(cases) + 1))]
    join = b.new_label()
    targets = [labels[1 + index % (len(labels) - 1)] for index in range(len(cases))]
    b.emit("switch", VOID, b.variable(type_), *cases, labels=(labels[0], *targets))
    merged = b.type_for("if")
    return merge(b, join, [arm(b, label, join, merged, b.roll() % 2) for label in labels])
