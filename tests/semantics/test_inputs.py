import random

import pytest

from dagfuzz.model.trial import NAN
from dagfuzz.model.types import I32, Type, integer
from dagfuzz.semantics.floats import FORMATS, Floats, canonical
from dagfuzz.semantics.inputs import Landmarks

FLOATS = Floats()


def drawn(type_, count, landmarks=None):
    rng, landmarks = random.Random(0), landmarks or Landmarks([])
    return [landmarks.draw(rng, Type(type_)) for _ in range(count)]


def numbers(type_, count):
    return [canonical(type_, bits) for bits in drawn(type_, count)]


@pytest.mark.parametrize("bits", [1, 3, 4, 7, 32, 65, 256])
def test_an_integer_fits_its_type_and_reaches_its_ends(bits):
    found = set(drawn(integer(bits), 2000, Landmarks([-5, 1 << 300, 0])))
    assert (min(found), max(found)) == (0, 2**bits - 1)
    assert {2 ** (bits - 1), 2 ** (bits - 1) - 1, bits - 1} <= found


def test_constants_come_with_their_neighbours_and_shifted_forms():
    found = set(drawn(I32, 1000, Landmarks([0x1234, 8])))
    assert {0x1233, 0x1234, 0x1235, 0x123400, 0x12} <= found
    pi = 0x40490FDB
    assert {pi - 1, pi, pi + 1} <= set(drawn("float", 500, Landmarks([], [("float", pi)])))


@pytest.mark.parametrize("type_", FORMATS)
def test_every_float_is_a_valid_one_and_the_special_ones_occur(type_):
    found = set(numbers(type_, 1000))
    assert None not in found
    assert {0, FORMATS[type_].sign, NAN} <= found


@pytest.mark.parametrize(
    ("type_", "wider", "one_in"),
    [("bfloat", "float", 30), ("float", "double", 40), ("half", "float", 150)],
)
def test_a_fused_multiply_add_in_a_wider_type_often_rounds_wrongly(type_, wider, one_in):
    values, wrong = numbers(type_, 9000), 0
    for triple in zip(values[::3], values[1::3], values[2::3], strict=True):
        wide = FLOATS.fused(wider, *(FLOATS.convert(type_, wider, each) for each in triple))
        wrong += FLOATS.convert(wider, type_, wide) != FLOATS.fused(type_, *triple)
    assert wrong >= 3000 / one_in


def test_narrowing_in_two_steps_sometimes_rounds_wrongly():
    def in_two_steps(a):
        return FLOATS.convert("float", "half", FLOATS.convert("double", "float", a))

    values = numbers("double", 3000)
    assert sum(in_two_steps(a) != FLOATS.convert("double", "half", a) for a in values) >= 5
