"""Branches, counted loops and switches. The next few steps become their bodies."""

from dagfuzz.model.program import Op, Value
from dagfuzz.model.types import I1, I8, VOID, Type
from dagfuzz.strategies.addresses import Buffer
from dagfuzz.strategies.builder import Builder
from dagfuzz.strategies.constants import interesting_integer, number
from dagfuzz.strategies.construct import anything, construct, scalar_numbers
from dagfuzz.strategies.features.values.arithmetic import small_index

_MAX_TRIPS = 8


def arm(b: Builder, label: str, join: str, type_: Type, steps: int) -> tuple[Value, str]:
    """A block that leads to `join`. Returns what it has for a phi there, and where it ended."""
    b.start(label)
    with b.scope():
        b.run(steps)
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


@construct("loop", "loop", anything)
def loop(b: Builder, type_: Type) -> Value:
    """Carries a count, a value and sometimes a pointer that walks through memory."""
    word, body, done = b.word, b.new_label(), b.new_label()
    trips = number(word, 2 + b.roll() % (_MAX_TRIPS - 1))
    if b.one_in(2):
        trips = b.emit("add", word, small_index(b, _MAX_TRIPS), number(word, 1))
    down = b.one_in(2)
    start, end = (trips, number(word, 0)) if down else (number(word, 0), trips)
    firsts = [start, b.value(type_)]
    buffer, stride = b.buffer(), 1 << (b.repertoire.size_of(type_) - 1).bit_length()
    if walks := b.one_in(2) and buffer.size >= 2 * _MAX_TRIPS * stride:
        firsts.append(buffer.pointer)
    before = b.label
    b.jump(body)
    b.start(body)
    header, phis = b.ops, [b.local(first.type) for first in firsts]
    with b.scope():
        b.keep(phis[0], must_use=False)
        b.keep(phis[1])
        if walks:
            cursor = Buffer(phis[2], buffer.size - _MAX_TRIPS * stride, min(buffer.align, stride))
            b.keep_buffer(cursor)
            b.keep(b.load(type_, cursor))
        b.run(1 + b.roll() % 5)
        carried = b.variable(type_)
    nexts = [b.emit("add", word, phis[0], number(word, -1 if down else 1)), carried]
    if walks:
        step = number(word, stride)
        nexts.append(b.emit("getelementptr", phis[2].type, phis[2], step, element=I8))
    again = b.emit("icmp", I1, nexts[0], end, modifier="ne")
    b.emit("br", VOID, again, labels=(body, done))
    header[:0] = [
        Op("phi", phi, (first, next_), labels=(before, b.label), feature=b.feature)
        for phi, first, next_ in zip(phis, firsts, nexts, strict=True)
    ]
    b.start(done)
    return carried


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
