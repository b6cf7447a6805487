"""Each expected value was worked out by hand from the language reference."""

import pytest
from executing import result_of

from dagfuzz.model.trial import NAN
from dagfuzz.semantics.values import Undefined

V, S = "<4 x i8>", "<vscale x 2 x i8>"
A, B = f"{V} <i8 1, i8 2, i8 3, i8 4>", f"{V} <i8 5, i8 0, i8 7, i8 8>"
MASK, ALL = "<4 x i1> <i1 1, i1 0, i1 1, i1 1>", "<4 x i1> splat (i1 1)"
STEP = f"%s = call {S} @llvm.stepvector.nxv2i8()"
_ = None


@pytest.mark.parametrize(
    ("type_", "call", "expected"),
    [
        ("half", "ldexp.f16.i32(half 3.0, i32 -25)", 2),
        ("half", "ldexp.f16.i32(half 0xH0001, i32 2147483647)", 0x7C00),
        ("{ half, i8 }", "frexp.f16.i8(half 0xH8001)", (0xB800, 256 - 23)),
        ("{ half, i8 }", "frexp.f16.i8(half 0.0)", (0, 0)),
        ("{ half, i8 }", "frexp.f16.i8(half 0xH7C00)", (0x7C00, _)),
        ("{ half, half }", "modf.f16(half -2.5)", (0xB800, 0xC000)),
        ("{ half, half }", "modf.f16(half -2.0)", (0x8000, 0xC000)),
        ("half", "minimumnum.f16(half 0xH7E00, half 1.0)", 0x3C00),
        ("half", "minimumnum.f16(half 0.0, half -0.0)", 0x8000),
        ("half", "maximumnum.f16(half 0xH7E00, half 0xH7E00)", NAN),
        ("half", "canonicalize.f16(half -0.0)", 0x8000),
        ("i16", "convert.to.fp16.f32(float 1.5)", 0x3E00),
        ("float", "convert.from.fp16.f32(i16 15872)", 0x3FC00000),
        ("i4", "smul.fix.i4(i4 3, i4 -2, i32 1)", 13),
        ("i4", "smul.fix.i4(i4 3, i4 -3, i32 1)", _),
        ("i4", "smul.fix.sat.i4(i4 7, i4 7, i32 2)", 7),
        ("i4", "udiv.fix.i4(i4 6, i4 4, i32 1)", 3),
        ("i4", "sdiv.fix.sat.i4(i4 -8, i4 1, i32 2)", 8),
        ("i4", "clmul.i4(i4 3, i4 7)", 9),
        ("i8", "expect.with.probability.i8(i8 3, i8 1, double 0.5)", 3),
        (V, f"vector.reverse.v4i8({A})", (4, 3, 2, 1)),
        (V, f"vector.splice.v4i8({A}, {B}, i32 -1)", (4, 5, 0, 7)),
        (V, f"vector.splice.left.v4i8({A}, {B}, i32 1)", (2, 3, 4, 5)),
        (V, f"vector.splice.right.v4i8({A}, {B}, i32 4)", (1, 2, 3, 4)),
        ("<8 x i8>", f"vector.interleave2.v8i8({A}, {B})", (1, 5, 2, 0, 3, 7, 4, 8)),
        ("{ <2 x i8>, <2 x i8> }", f"vector.deinterleave2.v4i8({A})", (1, 3, 2, 4)),
        (V, f"experimental.vector.compress.v4i8({A}, {MASK}, {B})", (1, 3, 4, 8)),
        ("i8", f"experimental.vector.extract.last.active.v4i8({A}, {MASK}, i8 9)", 4),
        ("<4 x i1>", "get.active.lane.mask.v4i1.i8(i8 253, i8 255)", (1, 1, 0, 0)),
        ("i8", "experimental.cttz.elts.i8.v4i1(<4 x i1> zeroinitializer, i1 0)", 4),
        ("i8", "experimental.cttz.elts.i8.v4i1(<4 x i1> zeroinitializer, i1 1)", _),
        (V, f"vp.udiv.v4i8({B}, {B}, {MASK}, i32 3)", (1, _, 1, _)),
        (V, f"vp.add.v4i8({A}, {B}, {MASK}, i32 0)", (_, _, _, _)),
        (V, f"vp.ctlz.v4i8({B}, i1 0, {ALL}, i32 2)", (5, 8, _, _)),
        ("<4 x i1>", f"vp.trunc.v4i1.v4i8({A}, {ALL}, i32 2)", (1, 0, _, _)),
        ("<4 x i1>", f'vp.icmp.v4i8({A}, {B}, metadata !"ult", {ALL}, i32 3)', (1, 0, 1, _)),
        (V, f"vp.select.v4i8({MASK}, {A}, {B}, i32 3)", (1, 0, 3, _)),
        (V, f"vp.merge.v4i8({MASK}, {A}, {B}, i32 3)", (1, 0, 3, 8)),
        ("i8", f"vp.reduce.add.v4i8(i8 10, {A}, {MASK}, i32 3)", 14),
        ("i8", f"vp.cttz.elts.i8.v4i8({V} zeroinitializer, i1 0, {MASK}, i32 3)", 3),
        (V, f"experimental.vp.reverse.v4i8({A}, {MASK}, i32 3)", (3, _, 1, _)),
        (V, f"experimental.vp.splice.v4i8({A}, {B}, i32 -1, {ALL}, i32 2, i32 3)", (2, 5, 0, _)),
    ],
)
def test_an_intrinsic(type_, call, expected):
    assert result_of(type_, f"%r = call {type_} @llvm.{call}") == expected


@pytest.mark.parametrize(
    ("type_", "call", "expected"),
    [
        ("i8", "vscale.i8()", 3),
        ("i8", f"vector.reduce.add.nxv2i8({S} %s)", 15),
        ("<vscale x 1 x i8>", f"vector.extract.nxv1i8.nxv2i8({S} %s, i64 1)", (3, 4, 5)),
        ("<2 x i8>", f"vector.extract.v2i8.nxv2i8({S} %s, i64 2)", (2, 3)),
        ("<2 x i8>", f"vector.extract.v2i8.nxv2i8({S} %s, i64 6)", (_, _)),
        (S, f"vector.insert.nxv2i8.v4i8({S} %s, {A}, i64 0)", (1, 2, 3, 4, 4, 5)),
        (S, f"umax.nxv2i8({S} %s, {S} splat (i8 2))", (2, 2, 2, 3, 4, 5)),
    ],
)
def test_a_scalable_vector(type_, call, expected):
    assert result_of(type_, f"{STEP}; %r = call {type_} @llvm.{call}", vscale=3) == expected


POINTERS = "%a = getelementptr i8, ptr %p, <4 x i8> <i8 3, i8 100, i8 0, i8 0>"


@pytest.mark.parametrize(
    ("access", "expected"),
    [
        (f"vp.load.v4i8.p0(ptr %p, {MASK}, i32 3)", (1, _, 3, _)),
        (f"experimental.vp.strided.load.v4i8.p0.i8(ptr %p, i8 2, {ALL}, i32 2)", (1, 3, _, _)),
        (f"vp.gather.v4i8.v4p0(<4 x ptr> %a, {MASK}, i32 4)", (4, _, 1, 1)),
        (f"masked.gather.v4i8.v4p0(<4 x ptr> %a, i32 1, {MASK}, {B})", (4, 0, 1, 1)),
        (f"masked.gather.v4i8.v4p0(<4 x ptr> align 1 %a, {MASK}, {B})", (4, 0, 1, 1)),
        (f"masked.expandload.v4i8(ptr %p, {MASK}, {B})", (1, 0, 2, 3)),
        (f"vp.store.v4i8.p0({B}, ptr %p, {MASK}, i32 3)", (5, 2, 7, 4)),
        (f"masked.scatter.v4i8.v4p0({B}, <4 x ptr> %a, {MASK})", (8, 2, 3, 5)),
        (f"experimental.vector.histogram.add.v4p0.i8(<4 x ptr> %a, i8 2, {MASK})", (5, 2, 3, 6)),
    ],
)
def test_an_access_to_some_lanes(access, expected):
    call = f"call void @llvm.{access}; %r = load {V}, ptr %p"
    if "load" in access or "gather" in access:
        call = f"%r = call {V} @llvm.{access}"
    assert result_of(V, f"store {A}, ptr %p; {POINTERS}; {call}") == expected


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (f"vp.add.v4i8({A}, {B}, {MASK}, i32 5)", "vector length"),
        (f"vp.udiv.v4i8({A}, {B}, {ALL}, i32 2)", "divisor"),
        (f"smul.fix.v4i8({A}, {V} splat (i8 100), i32 1)", "overflow"),
    ],
)
def test_undefined_behaviour_is_refused(call, reason):
    with pytest.raises(Undefined, match=reason):
        result_of(V, f"%r = call {V} @llvm.{call}")


def test_a_pointer_mask_keeps_the_allocation():
    body = (
        "%s = alloca i64, align 8; store i8 7, ptr %s; %t = getelementptr i8, ptr %s, i8 5; "
        "%u = call ptr @llvm.ptrmask.p0.i64(ptr %t, i64 -8); %r = load i8, ptr %u"
    )
    assert result_of("i8", body) == 7
