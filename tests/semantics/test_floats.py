"""The exact arithmetic against this machine's own, which is IEEE 754 for doubles."""

import math
import operator
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dagfuzz.model.trial import NAN
from dagfuzz.semantics.floats import Floats, canonical

FLOATS = Floats()


def bits(number, type_="double"):
    code = {"double": "d", "float": "f", "half": "e"}[type_]
    return canonical(type_, int.from_bytes(struct.pack(f">{code}", number)))


@pytest.mark.parametrize(
    ("ours", "native"),
    [
        (FLOATS.add, operator.add),
        (FLOATS.subtract, operator.sub),
        (FLOATS.multiply, operator.mul),
    ],
)
@settings(max_examples=150)
@given(st.floats(), st.floats())
def test_arithmetic(ours, native, a, b):
    assert ours("double", bits(a), bits(b)) == bits(native(a, b))


@settings(max_examples=150)
@given(st.floats(allow_infinity=False), st.floats().filter(bool))
def test_division_and_remainder(a, b):
    assert FLOATS.divide("double", bits(a), bits(b)) == bits(a / b)
    assert FLOATS.remainder("double", bits(a), bits(b)) == bits(math.fmod(a, b))


@given(st.floats())
def test_square_root(a):
    assert FLOATS.square_root("double", bits(a)) == (NAN if a < 0 else bits(math.sqrt(a)))


@pytest.mark.parametrize("type_", ["float", "half"])
@given(st.floats(-65000, 65000))
def test_narrowing_rounds_once(type_, a):
    assert FLOATS.convert("double", type_, bits(a)) == bits(a, type_)


def test_a_fused_multiply_add_keeps_the_low_half_of_its_product():
    near_one, square = 1 + 2**-30, 1 + 2**-29
    assert FLOATS.fused("double", bits(near_one), bits(near_one), bits(-square)) == bits(2**-60)


def test_an_x87_number_without_its_leading_one_is_no_number():
    assert canonical("x86_fp80", 0x3FFF << 64) is None
