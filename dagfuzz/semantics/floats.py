"""IEEE 754 arithmetic, done exactly in fractions and rounded once, to nearest even.

Only what both the standard and LLVM's language reference promise is computed. The rest is
`Unspecified`: the bits of a NaN, the order of zeros in `minnum`, and the results of `ppc_fp128`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from dagfuzz.model.trial import NAN
from dagfuzz.semantics.values import Unspecified, ones

Real = Fraction | float  # a float only for an infinity or a NaN


@dataclass(frozen=True)
class Format:
    exponent_bits: int
    fraction_bits: int
    explicit_one: bool = False

    @cached_property
    def exponent_shift(self) -> int:
        return self.fraction_bits + self.explicit_one

    @cached_property
    def sign(self) -> int:
        return 1 << (self.exponent_bits + self.exponent_shift)

    @cached_property
    def bias(self) -> int:
        return ones(self.exponent_bits - 1)

    def split(self, bits: int) -> tuple[int, int]:
        exponent = bits >> self.exponent_shift & ones(self.exponent_bits)
        return exponent, bits & ones(self.fraction_bits)

    def join(self, negative: bool, exponent: int, fraction: int) -> int:
        one = (self.explicit_one and exponent > 0) << self.fraction_bits
        return self.sign * negative | exponent << self.exponent_shift | one | fraction


FORMATS = {
    "half": Format(5, 10),
    "bfloat": Format(8, 7),
    "float": Format(8, 23),
    "double": Format(11, 52),
    "x86_fp80": Format(15, 63, explicit_one=True),
    "fp128": Format(15, 112),
}


def canonical(type_: str, bits: int) -> int | None:
    """The value of some bits: NAN for any NaN, and None if they are no IEEE number at all."""
    if type_ not in FORMATS:
        return None
    format_ = FORMATS[type_]
    exponent, fraction = format_.split(bits)
    if format_.join(bits >= format_.sign, exponent, fraction) != bits:
        return None
    return NAN if fraction and exponent == ones(format_.exponent_bits) else bits


def format_of(type_: str) -> Format:
    if type_ not in FORMATS:
        raise Unspecified
    return FORMATS[type_]


@dataclass(frozen=True)
class Floats:
    """Arithmetic on a target, short of where the language reference says that it departs."""

    keeps_excess_precision: bool = False  # the x87 does, so only exact results are promised
    flushes_subnormals: bool = False  # 32-bit NEON does
    divides_subnormals: bool = True  # the library routines for real targets get them wrong

    def real(self, type_: str, bits: int) -> Real:
        if bits == NAN:
            return math.nan
        format_ = format_of(type_)
        exponent, fraction = format_.split(bits)
        if exponent == ones(format_.exponent_bits):
            return -math.inf if bits & format_.sign else math.inf
        if fraction and not exponent and self.flushes_subnormals:
            raise Unspecified
        whole = fraction | bool(exponent) << format_.fraction_bits
        scale = max(exponent, 1) - format_.bias - format_.fraction_bits
        return _scaled(Fraction(-whole if bits & format_.sign else whole), scale)

    def rounded(self, type_: str, real: Real, negative_zero: bool = False) -> int:
        format_ = format_of(type_)
        top = ones(format_.exponent_bits)
        if isinstance(real, float):
            return NAN if math.isnan(real) else format_.join(real < 0, top, 0)
        if not real:
            return format_.sign * negative_zero
        size = abs(real)
        power = size.numerator.bit_length() - size.denominator.bit_length()
        power -= _scaled(size, -power) < 1
        if power + format_.bias < 1 and self.flushes_subnormals:
            raise Unspecified
        exponent = max(power + format_.bias, 1)
        exact = _scaled(size, format_.fraction_bits + format_.bias - exponent)
        if self.keeps_excess_precision and (exact.denominator != 1 or exponent >= top):
            raise Unspecified
        # The leading one is added into the exponent, which takes care of subnormals and carries.
        total = round(exact) + (exponent - 1 << format_.fraction_bits)
        exponent, fraction = divmod(total, 1 << format_.fraction_bits)
        return format_.join(real < 0, min(exponent, top), fraction if exponent < top else 0)

    def is_negative(self, type_: str, bits: int) -> bool:
        return bool(bits & format_of(type_).sign)

    def negate(self, type_: str, a: int) -> int:
        return NAN if a == NAN else a ^ format_of(type_).sign

    def copy_sign(self, type_: str, a: int, b: int) -> int:
        if b == NAN:
            raise Unspecified
        return self.negate(type_, a) if self.is_negative(type_, a ^ b) else a

    def add(self, type_: str, a: int, b: int) -> int:
        total = _sum(self.real(type_, a), self.real(type_, b))
        return self.rounded(type_, total, self.is_negative(type_, a & b))

    def subtract(self, type_: str, a: int, b: int) -> int:
        return self.add(type_, a, self.negate(type_, b))

    def multiply(self, type_: str, a: int, b: int) -> int:
        product = _product(self.real(type_, a), self.real(type_, b))
        return self.rounded(type_, product, self.is_negative(type_, a ^ b))

    def divide(self, type_: str, a: int, b: int) -> int:
        if not self.divides_subnormals:
            return Floats(self.keeps_excess_precision, flushes_subnormals=True).divide(type_, a, b)
        divisor = self.real(type_, b)
        inverse: Real
        if not divisor:
            inverse = -math.inf if b else math.inf
        elif isinstance(divisor, float):
            inverse = divisor if b == NAN else Fraction(0)
        else:
            inverse = 1 / divisor
        quotient = _product(self.real(type_, a), inverse)
        return self.rounded(type_, quotient, self.is_negative(type_, a ^ b))

    def remainder(self, type_: str, a: int, b: int) -> int:
        x, y = self.real(type_, a), self.real(type_, b)
        if isinstance(x, float) or b == NAN or not y:
            return NAN
        if isinstance(y, float):
            return a
        return self.rounded(type_, x - y * math.trunc(x / y), self.is_negative(type_, a))

    def fused(self, type_: str, a: int, b: int, c: int) -> int:
        total = _sum(_product(self.real(type_, a), self.real(type_, b)), self.real(type_, c))
        return self.rounded(type_, total, self.is_negative(type_, (a ^ b) & c))

    def maybe_fused(self, type_: str, a: int, b: int, c: int) -> int:
        fused = self.fused(type_, a, b, c)
        if fused != self.add(type_, self.multiply(type_, a, b), c):
            raise Unspecified
        return fused

    def square_root(self, type_: str, a: int) -> int:
        x = self.real(type_, a)
        if x < 0 or isinstance(x, float) or not x:
            return NAN if x < 0 else a
        # With twice the format's bits to spare, half a unit can stand for any inexact remainder.
        spare = 2 * format_of(type_).fraction_bits + 4
        square = x.numerator * x.denominator << 2 * spare
        root = math.isqrt(square)
        return self.rounded(
            type_, Fraction(2 * root + (root * root != square), x.denominator << spare + 1)
        )

    def whole(self, type_: str, a: int, rounding: Callable[[Fraction], int]) -> int:
        x = self.real(type_, a)
        if isinstance(x, float):
            return a
        return self.rounded(type_, Fraction(rounding(x)), self.is_negative(type_, a))

    def extreme(self, type_: str, a: int, b: int, largest: bool, orders_all: bool) -> int:
        """`orders_all` is for `minimum` and `maximum`, which place NaNs and the two zeros."""
        x, y = self.real(type_, a), self.real(type_, b)
        if NAN in (a, b) or (x == y and a != b):
            if not orders_all:
                raise Unspecified
            return NAN if NAN in (a, b) else a & b if largest else a | b
        return a if (x > y) == largest else b

    def compare(self, type_: str, predicate: str, a: int, b: int) -> bool:
        if predicate in ("true", "false"):
            return predicate == "true"
        if NAN in (a, b):
            return predicate[0] == "u"
        x, y = self.real(type_, a), self.real(type_, b)
        return predicate[1:] in _HOLD[(x > y) - (x < y)]

    def is_in_classes(self, type_: str, a: int, classes: int) -> int:
        """The bits are the two kinds of NaN, then the numbers from minus infinity upwards."""
        if a == NAN:
            if classes & 3 in (1, 2):
                raise Unspecified
            return classes & 1
        is_infinite = isinstance(self.real(type_, a), float)
        exponent, fraction = format_of(type_).split(a)
        size = 3 if is_infinite else 2 if exponent else bool(fraction)
        return classes >> (5 - size if self.is_negative(type_, a) else 6 + size) & 1

    def from_integer(self, type_: str, number: int) -> int:
        return self.rounded(type_, Fraction(number))

    def convert(self, source: str, target: str, a: int) -> int:
        return self.rounded(target, self.real(source, a), self.is_negative(source, a))


# What holds of two numbers, by the sign of their difference. "rd" is the rest of "ord".
_HOLD = {-1: ("lt", "le", "ne", "rd"), 0: ("eq", "le", "ge", "rd"), 1: ("gt", "ge", "ne", "rd")}


def round_half_away(x: Fraction) -> int:
    return math.trunc(x + Fraction(1 if x > 0 else -1, 2))


def _scaled(x: Fraction, power: int) -> Fraction:
    return x * (1 << power) if power >= 0 else x / (1 << -power)


def _sign_only(x: Real) -> float:
    """Beside an infinity, a number's size does not matter, and may not fit a Python float."""
    return x if isinstance(x, float) else float((x > 0) - (x < 0))


def _sum(x: Real, y: Real) -> Real:
    return _sign_only(x) + _sign_only(y) if float in (type(x), type(y)) else x + y


def _product(x: Real, y: Real) -> Real:
    return _sign_only(x) * _sign_only(y) if float in (type(x), type(y)) else x * y
