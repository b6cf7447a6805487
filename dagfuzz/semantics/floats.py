"""IEEE 754 arithmetic, rounded once to nearest even, by MPFR.

Only what both the standard and LLVM's language reference promise is computed. The rest is
`Unspecified`: the bits of a NaN, the order of zeros in `minnum`, and the results of `ppc_fp128`.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

import gmpy2
from gmpy2 import mpfr

from dagfuzz.model.trial import NAN
from dagfuzz.semantics.values import Unspecified, ones

Real = Fraction | float  # a float only for an infinity or a NaN

_EXACT = gmpy2.context(precision=128)  # holds a number of any format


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

    @cached_property
    def context(self) -> gmpy2.context:
        """MPFR's exponents are those of a significand between a half and one."""
        return gmpy2.context(
            precision=self.fraction_bits + 1,
            emin=2 - self.bias - self.fraction_bits,
            emax=self.bias + 1,
            subnormalize=True,
        )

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


@lru_cache(maxsize=4096)
def _decoded(type_: str, bits: int) -> mpfr:
    if bits == NAN:
        return gmpy2.nan()
    format_ = format_of(type_)
    exponent, fraction = format_.split(bits)
    if exponent == ones(format_.exponent_bits):
        size = gmpy2.inf()
    else:
        whole = fraction | bool(exponent) << format_.fraction_bits
        size = _EXACT.div_2exp(whole, format_.bias + format_.fraction_bits)
        size = _EXACT.mul_2exp(size, max(exponent, 1))
    return _EXACT.minus(size) if bits & format_.sign else size


def _encoded(format_: Format, x: mpfr) -> int:
    """The bits of a number that the format holds."""
    if not x.is_regular():
        top = ones(format_.exponent_bits)
        return NAN if x.is_nan() else format_.join(x.is_signed(), top * x.is_infinite(), 0)
    significand, power = map(int, x.as_mantissa_exp())
    exponent = max(power + significand.bit_length() - 1 + format_.bias, 0)
    shift = power + format_.fraction_bits + format_.bias - max(exponent, 1)
    whole = abs(significand) << shift if shift >= 0 else abs(significand) >> -shift
    return format_.join(significand < 0, exponent, whole & ones(format_.fraction_bits))


def _may_lose_carry(a: int, b: int) -> bool:
    """The routine that multiplies `fp128` drops a carry that runs through its second word."""
    x, y = (_decoded("fp128", bits) for bits in (a, b))
    if not (x.is_regular() and y.is_regular()):
        return False
    first, second = (abs(int(each.as_mantissa_exp()[0])) for each in (x, y))
    first, second = _left_aligned(first, 113), _left_aligned(second, 128)
    has_low_words = first & ones(64) and second & ones(64)
    return bool(has_low_words) and not first * second >> 64 & ones(64)


def _left_aligned(number: int, bits: int) -> int:
    return number << bits >> number.bit_length()


@dataclass(frozen=True)
class Floats:
    """Arithmetic on a target, short of where the language reference says that it departs."""

    keeps_excess_precision: bool = False  # the x87 does, so only exact results are promised
    flushes_subnormals: bool = False  # 32-bit NEON does
    has_exact_libcalls: bool = True  # those for real targets misdivide subnormals, and lose a carry

    def _number(self, type_: str, bits: int) -> mpfr:
        if self.flushes_subnormals and bits != NAN:
            exponent, fraction = format_of(type_).split(bits)
            if fraction and not exponent:
                raise Unspecified
        return _decoded(type_, bits)

    def _result(self, format_: Format, x: mpfr) -> int:
        """`x` comes from the format's context, which has noted in `rc` whether it is inexact."""
        if self.keeps_excess_precision and x.rc:
            raise Unspecified
        bits = _encoded(format_, x)
        if self.flushes_subnormals and (x or x.rc) and format_.split(bits) < (1, bool(x.rc)):
            raise Unspecified
        return bits

    def _computed(self, function: Callable[..., mpfr], type_: str, *operands: int) -> int:
        format_ = format_of(type_)
        numbers = [self._number(type_, bits) for bits in operands]
        return self._result(format_, function(format_.context, *numbers))

    def real(self, type_: str, bits: int) -> Real:
        x = self._number(type_, bits)
        return Fraction(*map(int, x.as_integer_ratio())) if x.is_finite() else float(x)

    def rounded(self, type_: str, real: Real | int, negative_zero: bool = False) -> int:
        format_ = format_of(type_)
        if not real:
            return format_.sign * negative_zero
        if isinstance(real, float):
            return self._result(format_, format_.context.plus(mpfr(real, 53)))
        # At a precision of 1, MPFR takes as many bits as the number needs.
        quotient = format_.context.div(mpfr(real.numerator, 1), mpfr(real.denominator, 1))
        return self._result(format_, quotient)

    def is_negative(self, type_: str, bits: int) -> bool:
        return bool(bits & format_of(type_).sign)

    def negate(self, type_: str, a: int) -> int:
        return NAN if a == NAN else a ^ format_of(type_).sign

    def copy_sign(self, type_: str, a: int, b: int) -> int:
        if b == NAN:
            raise Unspecified
        return self.negate(type_, a) if self.is_negative(type_, a ^ b) else a

    def canonicalize(self, type_: str, a: int) -> int:
        return self.convert(type_, type_, a)

    def add(self, type_: str, a: int, b: int) -> int:
        return self._computed(gmpy2.context.add, type_, a, b)

    def subtract(self, type_: str, a: int, b: int) -> int:
        return self._computed(gmpy2.context.sub, type_, a, b)

    def multiply(self, type_: str, a: int, b: int) -> int:
        if not self.has_exact_libcalls and type_ == "fp128" and _may_lose_carry(a, b):
            raise Unspecified
        return self._computed(gmpy2.context.mul, type_, a, b)

    def divide(self, type_: str, a: int, b: int) -> int:
        if not self.has_exact_libcalls:
            return Floats(self.keeps_excess_precision, flushes_subnormals=True).divide(type_, a, b)
        return self._computed(gmpy2.context.div, type_, a, b)

    def remainder(self, type_: str, a: int, b: int) -> int:
        return self._computed(gmpy2.context.fmod, type_, a, b)

    def fused(self, type_: str, a: int, b: int, c: int) -> int:
        return self._computed(gmpy2.context.fma, type_, a, b, c)

    def maybe_fused(self, type_: str, a: int, b: int, c: int) -> int:
        fused = self.fused(type_, a, b, c)
        if fused != self.add(type_, self.multiply(type_, a, b), c):
            raise Unspecified
        return fused

    def square_root(self, type_: str, a: int) -> int:
        return self._computed(gmpy2.context.sqrt, type_, a)

    def scale(self, type_: str, a: int, power: int) -> int:
        """`ldexp`, by a power that is signed."""
        format_ = format_of(type_)
        reach = min(abs(power), 4 * format_.bias)  # any further changes nothing
        factor = (_EXACT.mul_2exp if power > 0 else _EXACT.div_2exp)(1, reach)
        return self._result(format_, format_.context.mul(self._number(type_, a), factor))

    def significand(self, type_: str, a: int) -> int:
        """The first result of `frexp`."""
        is_finite = self._number(type_, a).is_finite()
        return self.scale(type_, a, -self.exponent(type_, a)) if is_finite else a

    def exponent(self, type_: str, a: int) -> int:
        """The second, which is signed."""
        if not (x := self._number(type_, a)).is_finite():
            raise Unspecified
        return int(gmpy2.get_exp(x))

    def fraction(self, type_: str, a: int) -> int:
        """The first result of `modf`."""
        if self._number(type_, a).is_infinite():
            return a & format_of(type_).sign
        return self._computed(gmpy2.context.frac, type_, a)

    def whole(self, type_: str, a: int, rounding: Callable[[Fraction], int]) -> int:
        x = self._number(type_, a)
        if not x.is_finite() or x.is_integer():
            return a
        return self.rounded(type_, rounding(Fraction(self.real(type_, a))), x.is_signed())

    def extreme(self, type_: str, a: int, b: int, largest: bool, orders_all: bool) -> int:
        """`orders_all` is for `minimum` and `maximum`, which place NaNs and the two zeros."""
        x, y = self._number(type_, a), self._number(type_, b)
        if NAN in (a, b) or (x == y and a != b):
            if not orders_all:
                raise Unspecified
            return NAN if NAN in (a, b) else a & b if largest else a | b
        return a if (x > y) == largest else b

    def extreme_number(self, type_: str, a: int, b: int, largest: bool) -> int:
        """`minimumnum` and `maximumnum`, which pass over a NaN of either kind."""
        return self.extreme(type_, b if a == NAN else a, a if b == NAN else b, largest, True)

    def compare(self, type_: str, predicate: str, a: int, b: int) -> bool:
        if predicate in ("true", "false"):
            return predicate == "true"
        if NAN in (a, b):
            return predicate[0] == "u"
        x, y = self._number(type_, a), self._number(type_, b)
        return predicate[1:] in _HOLD[(x > y) - (x < y)]

    def is_in_classes(self, type_: str, a: int, classes: int) -> int:
        """The bits are the two kinds of NaN, then the numbers from minus infinity upwards."""
        if a == NAN:
            if classes & 3 in (1, 2):
                raise Unspecified
            return classes & 1
        exponent, fraction = format_of(type_).split(a)
        size = 3 if self._number(type_, a).is_infinite() else 2 if exponent else bool(fraction)
        return classes >> (5 - size if self.is_negative(type_, a) else 6 + size) & 1

    def from_integer(self, type_: str, number: int) -> int:
        return self.rounded(type_, number)

    def convert(self, source: str, target: str, a: int) -> int:
        format_ = format_of(target)
        return self._result(format_, format_.context.mul(self._number(source, a), 1))


# What holds of two numbers, by the sign of their difference. "rd" is the rest of "ord".
_HOLD = {-1: ("lt", "le", "ne", "rd"), 0: ("eq", "le", "ge", "rd"), 1: ("gt", "ge", "ne", "rd")}


def round_half_away(x: Fraction) -> int:
    return math.trunc(x + Fraction(1 if x > 0 else -1, 2))
