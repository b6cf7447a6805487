"""Chains of shifts, masks, extensions, compares and selects: what a combiner rewrites.

A combine fires when the constants of neighbouring operations fit together, such as a mask that
covers just the bits that a shift leaves. So all the constants of a chain derive from two or three
bit positions. The chain also tracks known bits, as `computeKnownBits` does, so that it can set
`nuw`, `exact` or `disjoint` where they are true.
"""

from collections.abc import Callable
from typing import NamedTuple

from dagfuzz.model.program import Value
from dagfuzz.model.types import I1, Type, integer, shaped_like
from dagfuzz.strategies.builder import PREDICATES, Builder
from dagfuzz.strategies.constants import lane_numbers, number
from dagfuzz.strategies.construct import construct, numbers
from dagfuzz.strategies.features.calls.intrinsic import intrinsic

_ODD_WIDTHS = (3, 2, 4, 5, 6, 7, 9, 12, 15, 17, 20, 24, 31, 33, 40, 48, 63)


class Link(NamedTuple):
    """A value, and what is known of each of its lanes."""

    value: Value
    ones: int  # the bits that may be set
    signs: int = 1  # how many of the top bits are equal

    @property
    def bits(self) -> int:
        return self.value.type.element.bits

    @property
    def is_non_negative(self) -> bool:
        return not self.ones >> self.bits - 1

    @property
    def sign_bits(self) -> int:
        return max(self.signs, self.bits - self.ones.bit_length())


def unknown(value: Value) -> Link:
    return Link(value, _low(value.type.element.bits))


def _low(count: int) -> int:
    return (1 << count) - 1


class Chain:
    def __init__(self, b: Builder, start: Value) -> None:
        self.b = b
        self.declared = start.type  # a type of the profile, which `head` has or is promoted to
        self.head = unknown(start)
        self.links = [self.head]
        bits = self.head.bits
        self.positions = [b.pick((1, 8, bits // 2, bits - 1, b.roll(), b.roll())) for _ in range(2)]

    @property
    def type(self) -> Type:
        return self.head.value.type

    def allows(self, name: str) -> bool:
        return self.b.accepts(self.declared, name)

    def grow(self, count: int) -> None:
        for _ in range(count):
            if link := self.b.pick(_MOVES)(self):
                self.head = link
                self.links.append(link)

    def finish(self) -> Value:
        """The head, in a type that the rest of the program can use."""
        return self.resized(self.head, self.declared).value

    # Operands

    def position(self) -> int:
        """A bit of the present width."""
        bits, (first, second) = self.head.bits, self.positions
        related = first, second, first, bits - first, first + second, first - 1, first + 1, bits - 1
        return self.b.pick(related) % bits

    def constant(self) -> Link:
        at, other = self.position(), self.position()
        masks = _low(at), ~_low(at), 1 << at, _low(self.head.bits - at), _low(at) << other
        value = self.b.pick((*masks, *masks, -1, 1, 0, ~(1 << at), (1 << at) + 1, at))
        return self.literal(value)

    def literal(self, value: int) -> Link:
        bits = self.head.bits
        value &= _low(bits)
        return Link(number(self.type, value), value, bits - (value ^ _low(bits)).bit_length() or 1)

    def sibling(self) -> Link:
        """An earlier link, or another piece of it, or a value from outside."""
        b = self.b
        earlier = [link for link in self.links[:-1] if link.value.type == self.type]
        if self.type == self.declared and b.one_in(4 if earlier else 2):
            source = unknown(b.variable(self.type))
        else:
            source = b.pick(earlier or [self.head])
        if source is self.head or b.one_in(2):
            return b.pick((self.shifted, self.masked))(source) or source
        return source

    def operand(self) -> Link:
        return self.sibling() if self.b.one_in(3) else self.constant()

    # Operations

    def flags(self, **holds: bool) -> str:
        """Most of those that are true. Unless all must be defined, now and then another."""
        b = self.b
        bold = not b.defined and b.one_in(8)
        return " ".join(flag for flag, true in holds.items() if (true or bold) and b.roll() % 3)

    def shifted(self, x: Link) -> Link | None:
        b, count, bits = self.b, self.position() or 1, x.bits
        opcode = b.pick(("lshr", "shl", "ashr"))
        if not self.allows(opcode):
            return None
        amount = number(self.type, count)
        if self.type.length > 1 and not self.type.is_scalable and b.one_in(6):
            amounts = [count, self.position()]
            amount = lane_numbers(self.type, [b.pick(amounts) for _ in range(self.type.length)])
            return unknown(b.emit(opcode, self.type, x.value, amount))
        if opcode == "shl":
            flags = self.flags(nuw=not x.ones << count >> bits, nsw=x.sign_bits > count)
            ones, signs = x.ones << count & _low(bits), max(x.sign_bits - count, 1)
        else:
            flags = self.flags(exact=not x.ones & _low(count))
            copies = opcode == "ashr" and not x.is_non_negative
            ones = x.ones >> count | _low(count) * copies << bits - count
            signs = min(x.sign_bits + count, bits) if copies else 1
        return Link(b.emit(opcode, self.type, x.value, amount, modifier=flags), ones, signs)

    def masked(self, x: Link) -> Link | None:
        return self.combined("and", x, self.constant())

    def combined(self, opcode: str, x: Link, y: Link) -> Link | None:
        if not self.allows(opcode):
            return None
        bits, flags, signs = x.bits, "", min(x.sign_bits, y.sign_bits)
        if opcode == "and":
            ones = x.ones & y.ones
        elif opcode in ("or", "xor"):
            ones = x.ones | y.ones
            flags = self.flags(disjoint=not x.ones & y.ones) if opcode == "or" else ""
        else:
            most = {"add": x.ones + y.ones, "mul": x.ones * y.ones, "sub": 1 << bits}[opcode]
            signs = x.sign_bits + y.sign_bits - bits - 1 if opcode == "mul" else signs - 1
            flags = self.flags(nuw=not most >> bits, nsw=signs > 0)
            ones = _low(min(most.bit_length(), bits))
        result = self.b.emit(opcode, self.type, x.value, y.value, modifier=flags)
        return Link(result, ones, max(signs, 1))

    def resized(self, x: Link, type_: Type) -> Link:
        b, bits = self.b, type_.element.bits
        added = bits - x.bits
        if added == 0:
            return x
        if added < 0:
            flags = self.flags(nuw=not x.ones >> bits, nsw=x.sign_bits > -added)
            result = b.emit("trunc", type_, x.value, modifier=flags)
            return Link(result, x.ones & _low(bits), max(x.sign_bits + added, 1))
        if b.one_in(2):
            ones = x.ones if x.is_non_negative else x.ones | _low(added) << x.bits
            return Link(b.emit("sext", type_, x.value), ones, x.sign_bits + added)
        flags = self.flags(nneg=x.is_non_negative)
        return Link(b.emit("zext", type_, x.value, modifier=flags), x.ones)

    def compared(self, y: Link) -> Value:
        b, x = self.b, self.head
        same_sign = x.is_non_negative and y.is_non_negative
        flag = self.flags(samesign=same_sign) if b.repertoire.has_samesign else ""
        modifier = f"{flag} {b.pick(PREDICATES)}".lstrip()
        return b.emit("icmp", shaped_like(self.type, I1), x.value, y.value, modifier=modifier)


def _shift(c: Chain) -> Link | None:
    return c.shifted(c.head)


def _mask(c: Chain) -> Link | None:
    return c.masked(c.head)


def _logic(c: Chain) -> Link | None:
    return c.combined(c.b.pick(("or", "xor", "and", "or")), c.head, c.operand())


def _arithmetic(c: Chain) -> Link | None:
    opcode, other = c.b.pick(("add", "sub", "add", "mul")), c.operand()
    return c.combined(opcode, *((other, c.head) if opcode == "sub" else (c.head, other)))


def _resize(c: Chain) -> Link | None:
    b, names = c.b, ("trunc", "zext", "sext")
    other = b.counterpart(c.declared, lambda lane: lane.is_integer and lane.bits > 1)
    if other is None or not all(b.accepts(t, n) for t in (other, c.declared) for n in names):
        return None
    c.declared = other
    if b.repertoire.has_odd_widths and not other.is_scalable and b.one_in(3):
        # Type legalization promotes it to a width that the profile has.
        bits = other.element.bits
        widths = [width for width in _ODD_WIDTHS if bits <= 8 > width or bits // 2 < width < bits]
        other = shaped_like(other, integer(min(b.pick(widths or [bits]), bits)))
    return c.resized(c.head, other)


def _select(c: Chain) -> Link | None:
    b = c.b
    if not (c.allows("icmp") and c.allows("select")):
        return None
    bound = c.operand()
    condition = c.compared(bound)
    if b.one_in(4) and c.allows("zext") and c.allows("sext"):
        return c.resized(unknown(condition), c.type)
    x = c.head if b.roll() % 3 else c.operand()
    y = bound if b.one_in(3) else c.operand()
    x, y = (y, x) if b.one_in(2) else (x, y)
    result = b.emit("select", c.type, condition, x.value, y.value)
    return Link(result, x.ones | y.ones, min(x.sign_bits, y.sign_bits))


def _variable_shift(c: Chain) -> Link | None:
    """By a masked amount. With the opposite shift by its negation, it is a rotate."""
    b, type_, x = c.b, c.type, c.head.value
    if not all(map(c.allows, ("shl", "lshr", "ashr", "and", "or", "sub"))):
        return None
    mask = number(type_, _low(c.head.bits.bit_length() - 1))
    count = c.sibling().value
    opcode = b.pick(("shl", "lshr", "ashr"))
    result = b.emit(opcode, type_, x, b.emit("and", type_, count, mask))
    if b.one_in(2):
        rest = b.emit("and", type_, b.emit("sub", type_, number(type_, 0), count), mask)
        other = b.emit("lshr" if opcode == "shl" else "shl", type_, x, rest)
        result = b.emit("or", type_, result, other)
    return unknown(result)


def _divide(c: Chain) -> Link | None:
    opcode, at = c.b.pick(("udiv", "sdiv", "urem", "srem")), c.position()
    divisor = c.b.pick((1 << at, 3, 6, 7, 10, -(1 << at), (1 << at) + 1)) & _low(c.head.bits)
    if divisor in (0, _low(c.head.bits)) or c.head.bits > 64 or not c.allows(opcode):
        return None
    is_exact = divisor == 1 << at and not c.head.ones & _low(at)
    flags = c.flags(exact=is_exact) if opcode.endswith("div") else ""
    divisor_value = number(c.type, divisor)
    return unknown(c.b.emit(opcode, c.type, c.head.value, divisor_value, modifier=flags))


def _intrinsic(c: Chain) -> Link | None:
    b, x = c.b, c.head.value
    name = b.pick(("umin", "smin", "umax", "smax", "abs", "ctlz", "cttz", "ctpop", "fshl", "bswap"))
    if not c.allows(name) or (name == "bswap" and c.head.bits % 16):
        return None
    others = []
    if name == "fshl":
        others = [x if b.one_in(2) else c.operand().value, number(c.type, c.position())]
    elif name in ("abs", "ctlz", "cttz"):
        others = [number(I1, 0)]
    elif name.endswith(("min", "max")):
        others = [c.operand().value]
    return unknown(intrinsic(b, name, c.type, x, *others, overloads=[c.type]))


def _freeze(c: Chain) -> Link | None:
    frozen = c.allows("freeze") and c.b.emit("freeze", c.type, c.head.value)
    return c.head._replace(value=frozen) if frozen else None


_MOVES: tuple[Callable[[Chain], Link | None], ...] = (
    *(_shift, _mask, _logic, _arithmetic, _resize) * 3,
    *(_shift, _resize, _select, _select, _select, _intrinsic, _intrinsic),
    *(_variable_shift, _divide, _freeze),
)


def _chain(b: Builder, start: Value) -> Chain:
    chain = Chain(b, start)
    chain.grow(b.pick((1, 2, 3, 3, 4, 5)))
    return chain


@construct("chain", "chain", numbers, weight=3, scalable=True)
def chain(b: Builder, type_: Type) -> Value | None:
    grown = _chain(b, b.variable(type_))
    # A combine that is right for a value with one user may be wrong for one with two.
    if b.one_in(4) and (shared := b.pick(grown.links).value).type == type_:
        b.keep(shared)
    return grown.finish()


@construct("compared-chain", "chain", numbers, weight=2, scalable=True)
def compared_chain(b: Builder, type_: Type) -> Value:
    """A compare demands few bits, and is rewritten together with all that feeds it."""
    grown = Chain(b, b.variable(type_))
    if b.one_in(3) and (resized := _resize(grown)):
        grown.head = resized
        grown.links.append(resized)
    grown.grow(1 + b.roll() % 3)
    if not grown.allows("icmp"):
        return grown.finish()
    return grown.compared(grown.sibling() if b.one_in(2) else grown.constant())


@construct("chain-in-memory", "chain", numbers, scalable=True)
def chain_in_memory(b: Builder, type_: Type) -> Value | None:
    """The load and the store may be narrowed to the bytes that the chain reads or changes."""
    if not (b.accepts(type_, "load") and b.accepts(type_, "store")):
        return None
    buffer = b.buffer()
    result = _chain(b, b.load(type_, buffer)).finish()
    if b.one_in(2) or result.type.element.bits % 8 or not b.accepts(result.type, "store"):
        return result
    b.store(result, buffer)
    return None
