"""Each generic node on values that were worked out from its description."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dagfuzz.semantics.dag.lanes import POISON, Loose, Nan, Unknown
from dagfuzz.semantics.dag.operations import kernel_of
from dagfuzz.semantics.dag.types import Dialect, Shape, value_type

ONE, TWO, HALF, NAN = 0x3F800000, 0x40000000, 0x3F000000, 0x7FC00000


def kernel(signature, word="", **dialect):
    """From "i8 = add nsw i8 i8"."""
    dialect = Dialect(**dialect)
    results, _, rest = signature.partition(" = ")
    opcode, *words = rest.split()
    types = [each for each in words if value_type(each, 1).bits]
    flags = "".join(f" {each}" for each in words if each not in types)
    results, types = (
        [value_type(x, dialect.vscale) for x in xs] for xs in (results.split(), types)
    )
    return kernel_of(Shape(opcode, flags, tuple(results), tuple(types), (word,), dialect))


@pytest.mark.parametrize(
    ("signature", "word", "operands", "result"),
    [
        ("i8 = add i8 i8", "", (200, 100), 44),
        ("i8 = add nuw i8 i8", "", (200, 100), POISON),
        ("i8 = add nsw i8 i8", "", (200, 100), 44),
        ("i8 = or disjoint i8 i8", "", (3, 6), POISON),
        ("i3 = rotl i3 i8", "", (0b101, 2), 0b110),
        ("i8 = sra i8 i64", "", (0x80, 3), 0xF0),
        ("i8 = shl i8 i64", "", (1, 8), POISON),
        ("i8 = sdiv i8 i8", "", (0x80, 0xFF), POISON),
        ("i8 = mulhs i8 i8", "", (0xFF, 2), 0xFF),
        ("i8 i8 = umul_lohi i8 i8", "", (0x80, 6), (0, 3)),
        ("i8 = avgceils i8 i8", "", (0xFD, 0), 0xFF),
        ("i8 = abds i8 i8", "", (0x80, 0x7F), 0xFF),
        ("i8 i1 = saddo i8 i8", "", (0x7F, 1), (0x80, 1)),
        ("i8 i1 = usubo_carry i8 i8 i1", "", (5, 5, 1), (0xFF, 1)),
        ("i8 i8 = sra_parts i8 i8 i8", "", (0x00, 0x81, 9), (0xC0, 0xFF)),
        ("i8 = ctlz_zero_undef i8", "", (0,), POISON),
        ("i16 = zero_extend nneg i8", "", (0x80,), POISON),
        ("i16 = sign_extend_inreg i16", "i8", (0x1280,), 0xFF80),
        ("i16 = AssertZext i16", "i8", (0x100,), POISON),
        ("i8 = truncate nsw i16", "", (0xFF80,), 0x80),
        ("i8 = truncate_ssat_u i16", "", (0xFF80,), 0),
        ("i1 = setcc i8 i8", "setlt", (0x80, 1), 1),
        ("i1 = setcc samesign i8 i8", "setult", (0x80, 1), POISON),
        ("i8 = setcccarry i8 i8 i8", "setult", (5, 5, 1), 1),
        ("i1 = setcc f32 f32", "setueq", (NAN, ONE), 1),
        ("i1 = setcc f32 f32", "setoeq", (NAN, NAN), 0),
        ("i8 = select i1 i8 i8", "", (1, 7, POISON), 7),
        ("i8 = select_cc i8 i8 i8 i8", "setuge", (1, 2, 7, 9), 9),
        ("f32 = fma f32 f32 f32", "", (TWO, HALF, ONE), TWO),
        ("bf16 = fma bf16 bf16 bf16", "", (0x3FC0, 0x3F83, 0x3000), 0x3FC5),
        ("f32 = fneg f32", "", (NAN,), NAN | 1 << 31),
        ("f32 = strict_fadd f32 f32", "", (NAN, ONE), Nan(0x7F800000)),
        ("i32 = fp_to_fp16 f32", "", (ONE,), 0x3C00),
        ("i8 = fp_to_uint f32", "", (ONE | 1 << 31,), POISON),
        ("i32 = fp_to_sint_sat f32", "i8", (0x7F800000,), 127),
        ("v2i8 = BUILD_VECTOR i32 i32", "", (0x101, 0x202), (1, 2)),
        ("v2i8 = vector_shuffle <3,0> v2i8 v2i8", "", ((1, 2), (3, 4)), (4, 1)),
        ("v2i16 = sign_extend_vector_inreg v4i8", "", ((0x80, 1, 2, 3),), (0xFF80, 1)),
        ("v2i8 = vector_splice v2i8 v2i8 i64", "", ((1, 2), (3, 4), 2**64 - 1), (2, 3)),
        ("i8 = vecreduce_smax v2i8", "", ((0x80, 1),), 1),
        ("v2i8 = vp_add v2i8 v2i8 v2i1 i32", "", ((1, 2), (3, 4), (1, 1), 1), (4, POISON)),
        ("v2i8 = vp_merge v2i1 v2i8 v2i8 i32", "", ((1, 1), (1, 2), (3, 4), 1), (1, 4)),
        ("i8 = vp_reduce_add i8 v2i8 v2i1 i32", "", (5, (1, 2), (0, 1), 2), 7),
    ],
)
def test_a_node_computes_what_it_is_said_to(signature, word, operands, result):
    assert kernel(signature, word)(*operands) == result


def test_a_bitcast_follows_the_byte_order():
    assert kernel("i16 = bitcast v2i8")((1, 2)) == 0x0201
    assert kernel("i16 = bitcast v2i8", big_endian=True)((1, 2)) == 0x0102
    assert kernel("v2i3 = bitcast v3i2")((0b01, 0b10, 0b11)) == (0b001, 0b111)


def test_an_index_is_scaled_only_for_a_scalable_subvector():
    lanes = tuple(range(8))
    assert kernel("nxv2i8 = extract_subvector nxv4i8 i64", vscale=2)(lanes, 2) == (4, 5, 6, 7)
    assert kernel("v2i8 = extract_subvector nxv4i8 i64", vscale=2)(lanes, 2) == (2, 3)


def test_true_is_the_targets_own():
    vectors = frozenset({"vector"})
    assert kernel("i8 = setcc i8 i8", "seteq", all_ones=vectors)(1, 1) == 1
    assert kernel("v1i8 = setcc v1i8 v1i8", "seteq", all_ones=vectors)((1,), (1,)) == (0xFF,)


def test_undefined_bits_are_followed_one_by_one():
    extended = kernel("i16 = any_extend i8")(5)
    assert (extended.bits & 0xFF, extended.mask) == (5, 0xFF00)
    assert kernel("i16 = and i16 i16")(extended, 0xFF) == 5
    assert kernel("i16 = shl i16 i8")(extended, 8) == 0x500
    assert kernel("i16 = add i16 i16")(extended, 1).mask == 0xFF00


@pytest.mark.parametrize(
    "signature",
    ["f32 = fadd nsz f32 f32", "f32 = fsin f32", "i8 = MyISD::ADD i8 i8", "v2i8 = add v2i8 i8"],
)
def test_a_node_is_not_guessed_at(signature):
    assert kernel(signature) is None


def test_a_condition_that_is_no_boolean_gives_an_unknown_value():
    assert type(kernel("i8 = select i8 i8 i8")(32, 1, 2)) is Unknown


BYTES = st.integers(0, 255)


@settings(max_examples=400, derandomize=True, deadline=None)
@given(
    st.sampled_from(
        ["add", "sub", "mul", "and", "or", "xor", "shl", "srl", "sra", "umin", "udiv", "add nsw"]
    ),
    *[st.tuples(BYTES, st.just(0) | BYTES, BYTES)] * 2,
)
def test_no_filling_changes_a_bit_that_is_not_marked(operation, a, b):
    """The oracle's proof rests on this."""
    compute = kernel(f"i8 = {operation} i8 i8")
    marked = compute(*(Loose(bits, mask) if mask else bits for bits, mask, _ in (a, b)))
    other = compute(*(bits & ~mask | filling & mask for bits, mask, filling in (a, b)))
    bits, mask = (marked.bits, marked.mask) if type(marked) is Loose else (marked, 0)
    assert marked is POISON or mask < 0 or (other ^ bits) & ~mask == 0
