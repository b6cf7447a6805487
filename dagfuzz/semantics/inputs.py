"""Numbers on which a wrong rewrite is likely to give a wrong value.

Random bits are almost never equal to a constant, at a boundary, a valid shift amount or on a
rounding tie, and those are where most rewrites go wrong. Each draw is independent of the last.
"""

import random
from collections.abc import Iterable

from dagfuzz.model.trial import NAN
from dagfuzz.model.types import Type
from dagfuzz.semantics.floats import FORMATS, Format
from dagfuzz.semantics.values import ones

_WIDTHS = (8, 16, 32, 64, 128)  # of the registers and parts that a value is legalized into
_PRECISIONS = (8, 11, 24, 53, 64, 113)
_NEARBY = (0, 0, 1, -1)


class Landmarks:
    """Draws numbers for one program. `floats` has the type and the bits of each float constant."""

    def __init__(self, integers: Iterable[int], floats: Iterable[tuple[str, int]] = ()) -> None:
        self._integers = list(dict.fromkeys(integers))
        self._floats: dict[str, list[int]] = {}
        for type_, bits in dict.fromkeys(floats):
            if bits != NAN:
                self._floats.setdefault(type_, []).append(bits)

    def draw(self, rng: random.Random, type_: Type) -> int:
        """The bits of an integer or a float. A NaN has real bits too."""
        if type_.is_integer:
            return self._integer(rng, type_.bits) & (1 << type_.bits) - 1
        if type_ in FORMATS:
            return self._float(rng, type_)
        return rng.getrandbits(type_.bits)

    def _integer(self, rng: random.Random, bits: int) -> int:
        dice = rng.getrandbits(32)
        if bits <= 3:
            return dice
        kind, nearby, a, b = dice & 31, _NEARBY[dice >> 5 & 3], dice >> 8 & 0xFFF, dice >> 20
        if kind >= 20:
            if self._integers:
                return self._from_constant(rng, bits, kind - 20, a, b) + nearby * (kind < 25)
            kind = (kind + b) % 20
        if kind < 4:
            return rng.getrandbits(bits)
        if kind < 7:  # counts, indices and their negatives
            return (0, 0, 1, 1, -1, -1, 2, 3, 4, -2, 5, 7)[a % 12]
        if kind < 9:  # shift amounts
            return a % bits
        width = bits if a & 1 else min(bits, _WIDTHS[(a >> 1) % len(_WIDTHS)])
        if kind < 10:
            return (width >> (b & 1)) + (-1, -1, 0, 1)[b >> 1 & 3]
        if kind < 14:  # the least and greatest of a width, signed or unsigned
            return (1, -1, 1, 2)[b & 3] * (1 << width - 1) + (0, -1, -1, 1)[b >> 2 & 3]
        if kind < 16:  # a few bits set, a few clear, or one field of ones
            high, low = 1 << a % bits, 1 << b % bits
            return (high, high | low, ~high, high - low)[dice >> 5 & 3]
        if kind < 17:  # a tie when it is converted to a float
            precision = _PRECISIONS[a % len(_PRECISIONS)]
            if precision < bits:
                return (_odd(rng, precision + 1) << b % (bits - precision)) + nearby
        if kind < 19:  # what a narrower type holds, extended either way
            return rng.getrandbits(1 + a % bits) ^ -(b & 1)
        # Equal halves, or a carry that runs through the low one.
        half = rng.getrandbits(bits // 2)
        return half << bits // 2 | (half, 0, ones(bits // 2), 1)[b & 3]

    def _from_constant(self, rng: random.Random, bits: int, form: int, a: int, b: int) -> int:
        """A constant, or what a shift, a mask or a sum with another would turn into it."""
        constants = self._integers
        one, other = constants[a % len(constants)], constants[b % len(constants)]
        if form < 5:
            return one
        if form < 7:
            return (-one, ~one, one + other, one - other, one ^ other, one * other)[(a >> 6) % 6]
        amount = other if 0 < other < bits else b % bits
        if form < 8:
            return one << amount if a >> 11 else one >> amount
        noise = rng.getrandbits(bits)
        if form < 9:
            return noise & one if a >> 11 else noise | one
        if form < 10:
            return noise << max(one.bit_length(), amount) | one
        return (noise & 15 if form < 11 else one) << amount | noise >> bits - amount

    def _float(self, rng: random.Random, type_: str) -> int:
        format_, dice = FORMATS[type_], rng.getrandbits(32)
        kind, negative, a, b = dice & 31, dice >> 5 & 1, dice >> 8 & 0xFFF, dice >> 20
        precision, nearby = format_.fraction_bits + 1, _NEARBY[dice >> 6 & 3]
        if kind < 3 and (constants := self._floats.get(type_)):
            return _beside(format_, constants[a % len(constants)], nearby)
        if kind < 5:
            return _special(format_, negative, a)
        if kind < 7:  # whole numbers and halves
            return _scaled(format_, negative, 1 + a % 15, b % 4 - 1)
        if kind < 8:  # the ends of an integer type
            power = _WIDTHS[a % len(_WIDTHS)] - (b & 1)
            return _beside(format_, _scaled(format_, negative, 1, power), nearby)
        if kind < 11:  # on or beside a tie when it is narrowed
            narrower = _PRECISIONS.index(precision)
            tie = _odd(rng, _PRECISIONS[a % narrower] + 1 if narrower else precision)
            return _beside(format_, _scaled(format_, negative, tie, b % 32 - 16), nearby)
        if kind < 14:  # every bit counts, so half of all sums that carry are ties
            return _scaled(format_, negative, _odd(rng, precision), b % 4)
        if kind < 15:
            exponent = a * b % ones(format_.exponent_bits)
            return format_.join(bool(negative), exponent, rng.getrandbits(format_.fraction_bits))
        # A tie is decided by a term so small that a wider type loses it too.
        far = 3 * precision + 4 + a % 8
        if far < format_.bias:
            power = (0, 0, far, -far)[b & 3] + (b >> 2) % 3 - 1
        else:  # the exponents of `half` are only far enough apart at their ends
            power = (0, 6, 6, -format_.bias - 3)[b & 3] - a % 3
        return _scaled(format_, negative, _tie_factor(rng, precision), power)


def ordinary(rng: random.Random, type_: Type) -> int:
    """Random bits, or a float of a size near one, where sums round and conversions are in range."""
    if type_ not in FORMATS:
        return rng.getrandbits(type_.bits)
    format_ = FORMATS[type_]
    exponent, fraction = format_.bias + rng.randrange(-2, 8), rng.getrandbits(format_.fraction_bits)
    return format_.join(rng.random() < 0.5, exponent, fraction)


def small(rng: random.Random, type_: Type) -> int:
    """One of so few numbers that two are often equal, and most will do as a count or an index."""
    dice = rng.getrandbits(8)
    if type_ not in FORMATS:
        top = 1 << type_.bits - 1
        return (0, 1, 2, 3, -1, -2, top, top - 1)[dice % 8] & ones(type_.bits)
    if dice & 2:
        return _special(FORMATS[type_], dice & 1, (dice >> 2) % 8)
    return _scaled(FORMATS[type_], dice & 1, 1, dice % 3 - 1)


def _odd(rng: random.Random, bits: int) -> int:
    return rng.getrandbits(bits) | 1 << bits - 1 | 1


def _tie_factor(rng: random.Random, precision: int) -> int:
    """The product of any two of these is odd, and one bit longer than `precision`."""
    bits = precision // 2 + 1
    lead = 0b110 if precision % 2 else 0b100
    return lead << bits - 3 | rng.getrandbits(bits - 3 + precision % 2) | 1


def _scaled(format_: Format, negative: int, significand: int, power: int) -> int:
    """The number whose leading bit is worth two to the `power`, or the nearest that is finite."""
    exponent = min(power + format_.bias, 2 * format_.bias)
    whole = significand << format_.fraction_bits + 1 >> significand.bit_length()
    if exponent < 1:
        exponent, whole = 0, whole >> 1 - exponent or 1
    return format_.join(bool(negative), exponent, whole & ones(format_.fraction_bits))


def _beside(format_: Format, bits: int, step: int) -> int:
    exponent, fraction = format_.split(bits)
    place = abs((exponent << format_.fraction_bits | fraction) + step)
    return format_.join(bits >= format_.sign, *divmod(place, 1 << format_.fraction_bits))


def _special(format_: Format, negative: int, dice: int) -> int:
    top, full = ones(format_.exponent_bits), ones(format_.fraction_bits)
    zero, infinity, quiet_nan = (0, 0), (top, 0), (top, full // 2 + 1)
    limits = (0, 1), (0, full), (1, 0), (top - 1, full), (format_.bias - 2, full)
    choices = zero, zero, zero, zero, infinity, infinity, quiet_nan, quiet_nan, *limits
    return format_.join(bool(negative), *choices[dice % len(choices)])
