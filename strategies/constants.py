"""Constants, mostly those at which instruction encodings and combines change their minds."""

import struct
from functools import cache, lru_cache

from dagfuzz.model.program import Value, aggregate
from dagfuzz.model.types import I1, Type
from dagfuzz.strategies.recipe import Roll

_SMALL = (0, 1, -1, 2, 3, 4, 5, 7, 8, 15, 16, 31, 32, 63, 100, 255, -2, -8, -16, -128)
_REALS = (0.0, 1.0, -1.0, 2.0, 0.5, -0.0, 3.0, 10.0, 0.25, -1.5, 255.0, 4096.0, float("inf"))


@lru_cache(maxsize=4096)
def number(type_: Type, value: int) -> Value:
    """An integer wrapped to its type, in every lane if that is a vector."""
    return splat(type_, _integer_text(type_.element, value))


def splat(type_: Type, text: str) -> Value:
    if type_.is_scalable:
        return Value(type_, aggregate(f"splat ({type_.element} {text})", [text]))
    return lanes(type_, [text] * type_.length) if type_.is_vector else Value(type_, text)


def lanes(type_: Type, texts: list[str]) -> Value:
    lane = type_.element
    return Value(type_, aggregate(f"<{lane} {f', {lane} '.join(texts)}>", texts))


def lane_numbers(type_: Type, values: list[int]) -> Value:
    return lanes(type_, [_integer_text(type_.element, value) for value in values])


def zero(type_: Type) -> Value:
    if type_.is_vector or type_.is_aggregate:
        return Value(type_, "zeroinitializer")
    return Value(type_, _scalar_text(type_, lambda: 0))


def constant(type_: Type, roll: Roll) -> Value:
    if not type_.is_vector:
        return Value(type_, _scalar_text(type_, roll))
    shape = roll() % 8
    if shape == 0 or type_.element.is_pointer:
        return zero(type_)
    if shape < 6 or type_.is_scalable:
        return splat(type_, _scalar_text(type_.element, roll))
    return lanes(type_, [_scalar_text(type_.element, roll) for _ in range(type_.length)])


def interesting_integer(bits: int, roll: Roll) -> int:
    shape, detail = roll() % 8, roll()
    if shape < 4:
        return _SMALL[detail % len(_SMALL)]
    power = 1 << (bits - 1 - detail % bits if detail % 4 else bits - 1)
    if shape == 4:
        return power
    if shape == 5:
        return power - 1
    if shape == 6:
        return (~power, -power, power + 1, 255 * power)[roll() % 4]
    return int.from_bytes(bytes(roll() for _ in range(1 + detail % 8)), signed=True)


def _scalar_text(type_: Type, roll: Roll) -> str:
    if type_.is_integer:
        return _integer_text(type_, interesting_integer(type_.bits, roll))
    return _real_text(type_, roll() % len(_REALS)) if type_.is_float else "null"


def _integer_text(type_: Type, value: int) -> str:
    if type_ == I1:
        return "true" if value & 1 else "false"
    half = 1 << (type_.bits - 1)
    return str((value + half) % (2 * half) - half)


@cache
def _real_text(type_: Type, index: int) -> str:
    """Each of the reals is exact in every format. The wide ones have no decimal spelling."""
    real = _REALS[index]
    double = int.from_bytes(struct.pack(">d", real))
    if type_ == "ppc_fp128":
        return f"0xM{double:016X}{0:016X}"
    if type_.bits <= 64:
        return f"0x{double:016X}" if real == float("inf") else repr(real)
    exponent, fraction = (double >> 52) & 0x7FF, double & ((1 << 52) - 1)
    head = (double >> 63) << 15 | {0: 0, 0x7FF: 0x7FFF}.get(exponent, exponent - 1023 + 16383)
    if type_ == "x86_fp80":
        return f"0xK{head:04X}{bool(exponent) << 63 | fraction << 11:016X}"
    return f"0xL{fraction << 60 & (1 << 64) - 1:016X}{head << 48 | fraction >> 4:016X}"
