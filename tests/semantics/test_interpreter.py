import pytest
from executing import function, interpreted, result_of

from dagfuzz.model.trial import NAN, Called, Touch
from dagfuzz.semantics.values import CannotRun, Undefined

CALLEE = "declare void @h(ptr)"


@pytest.mark.parametrize(
    ("type_", "expression", "expected"),
    [
        ("i8", "add i8 200, 100", 44),
        ("i8", "sdiv i8 -7, 2", 253),
        ("i8", "srem i8 -7, 2", 255),
        ("i33", "ashr i33 -4294967296, 32", 2**33 - 1),
        ("i1", "icmp slt i8 -1, 0", 1),
        ("i1", "icmp ult i8 -1, 0", 0),
        ("i16", "sext i1 true to i16", 0xFFFF),
        ("i8", "call i8 @llvm.fshl.i8(i8 1, i8 -128, i8 9)", 3),
        ("i8", "call i8 @llvm.cttz.i8(i8 0, i1 false)", 8),
        ("i8", "call i8 @llvm.ssub.sat.i8(i8 -100, i8 100)", 128),
        ("{ i8, i1 }", "call { i8, i1 } @llvm.umul.with.overflow.i8(i8 16, i8 17)", (16, 1)),
        ("i8", "call i8 @llvm.vector.reduce.smin.v2i8(<2 x i8> <i8 1, i8 -1>)", 255),
        ("<2 x i8>", "add <2 x i8> <i8 1, i8 poison>, splat (i8 2)", (3, None)),
        ("i32", "fptosi double -2.9 to i32", 2**32 - 2),
        ("i8", "call i8 @llvm.fptoui.sat.i8.f32(float 300.0)", 255),
        ("half", "fptrunc double 65520.0 to half", 0x7C00),
        ("float", "fdiv float 0.0, 0.0", NAN),
        ("float", "fsub float -0.0, 0.0", 0x80000000),
        ("fp128", "fpext double -2.0 to fp128", 0xC000 << 112),
        ("x86_fp80", "uitofp i8 1 to x86_fp80", 0x3FFF8 << 60),
        ("i1", "fcmp uno float 1.0, 2.0", 0),
        ("i1", "fcmp ord float 1.0, 2.0", 1),
        ("i1", "call i1 @llvm.is.fpclass.f32(float -0.0, i32 32)", 1),
        (
            "half",
            "call half @llvm.experimental.constrained.trunc.f16"
            '(half 1.5, metadata !"fpexcept.strict")',
            0x3C00,
        ),
        ("i8", "select i1 true, i8 1, i8 poison", 1),
    ],
)
def test_an_operation_gives_what_the_language_reference_says(type_, expression, expected):
    assert result_of(type_, f"%r = {expression}") == expected


@pytest.mark.parametrize(
    ("type_", "body"),
    [
        ("i8", "%r = shl i8 1, 8"),
        ("i8", "%r = add nsw i8 127, 1"),
        ("i8", "%r = sub nuw i8 0, 1"),
        ("i8", "%r = lshr exact i8 3, 1"),
        ("i8", "%r = or disjoint i8 3, 1"),
        ("i8", "%r = freeze i8 poison"),
        ("i8", "%r = fptoui float 256.0 to i8"),
        ("i8", "%r = call i8 @llvm.ctlz.i8(i8 0, i1 true)"),
        ("i8", "%s = alloca i8; %r = load i8, ptr %s"),
        ("i7", "%r = load i7, ptr %p"),
        ("i64", "%s = alloca i8; %r = ptrtoint ptr %s to i64"),
        ("i32", "%n = fdiv float 0.0, 0.0; %r = bitcast float %n to i32"),
        ("float", "%r = fadd reassoc float 1.0, 2.0"),
        ("float", "%r = call float @llvm.minnum.f32(float 0.0, float -0.0)"),
        ("float", "%r = call float @llvm.sin.f32(float 1.0)"),
    ],
)
def test_what_the_language_leaves_open_is_not_given_a_value(type_, body):
    assert result_of(type_, body) is None


def test_a_target_that_departs_from_ieee_754_promises_less():
    third, tiny = "%r = fdiv double 1.0, 3.0", "%r = fmul double 1.0e-300, 1.0e-10"
    assert result_of("double", third) == 0x3FD5555555555555
    assert result_of("double", third, "i686") is None
    assert result_of("double", "%r = fdiv double 1.0, 4.0", "i686") == 0x3FD << 52
    assert result_of("double", tiny) is not None
    assert result_of("double", tiny, "arm") is None


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("%x = udiv i8 1, 0; ret void", "divisor"),
        ("%x = sdiv i8 -128, -1; ret void", "overflow"),
        ("%x = shl i1 true, true; br i1 %x, label %a, label %a; a:; ret void", "branch"),
        ("store i8 0, ptr null; ret void", "points at nothing"),
        ("%s = alloca i8; store i16 0, ptr %s; ret void", "outside %s"),
        ("%s = alloca i32, align 1; store i32 0, ptr %s, align 4; ret void", "aligned"),
        ("%x = getelementptr i8, ptr @g, i32 4; store i8 0, ptr %x; ret void", "outside @g"),
        ("store i8 0, ptr @c; ret void", "constant"),
        ("br label %a; a:; br label %a", "not returned"),
        ("unreachable", "unreachable"),
        ("call void @f(ptr %p, ptr %q); ret void", "nested calls"),
        ("%s = alloca [24 x i8], align 8; %x = va_arg ptr %s, i32; ret void", "not started"),
        (
            "%x = getelementptr i8, ptr %p, i32 1; "
            "call void @llvm.memcpy.p0.p0.i64(ptr %p, ptr %x, i64 2, i1 false); ret void",
            "overlap",
        ),
        (
            "%t = call ptr @llvm.stacksave.p0(); %s = alloca i8; "
            "call void @llvm.stackrestore.p0(ptr %t); store i8 0, ptr %s; ret void",
            "outside %s",
        ),
    ],
)
def test_undefined_behaviour_is_refused(body, reason):
    with pytest.raises(Undefined, match=reason):
        interpreted(function(body, before="@g = global i32 0\n@c = constant i8 0"))


@pytest.mark.parametrize(
    "call",
    [
        "void @llvm.masked.store.v2i8.p0(<2 x i8> zeroinitializer, ptr %s, i32 {}, {})",
        "void @llvm.masked.store.v2i8.p0(<2 x i8> zeroinitializer, ptr align {} %s, {})",
        "void @llvm.masked.compressstore.v2i8(<2 x i8> zeroinitializer, ptr align {} %s, {})",
        "<2 x i8> @llvm.masked.load.v2i8.p0(ptr %s, i32 {}, {}, <2 x i8> zeroinitializer)",
    ],
)
def test_a_masked_access_must_be_as_aligned_as_it_says(call):
    def run(align):
        access = call.format(align, "<2 x i1> <i1 false, i1 true>")
        name = "" if call.startswith("void") else "%r = "
        return interpreted(function(f"%s = alloca i32, align 4; {name}call {access}; ret void"))

    assert run(4)[1].fault is None
    with pytest.raises(Undefined, match="aligned"):
        run(8)


@pytest.mark.parametrize(
    ("body", "what"),
    [
        ('call void asm "nop", ""()', "inline assembly"),
        ("call void @llvm.x86.sse2.pause()", "llvm.x86.sse2.pause"),
        ("%s = alloca [1000000000 x i64]", "KB of stack"),
    ],
)
def test_what_is_not_modelled_is_named(body, what):
    with pytest.raises(CannotRun, match=what):
        interpreted(function(f"{body}; ret void"))


def test_pointers_are_distinct_on_one_input_and_equal_on_another():
    ir = function(
        "store i8 1, ptr %p; store i8 2, ptr %q; %r = load i8, ptr %p; ret i8 %r", result="i8"
    )
    assert [interpreted(ir, input_number=n)[1].result.lanes for n in (0, 1)] == [(1,), (2,)]


def test_byte_order_is_the_targets():
    body = "store <2 x i8> <i8 1, i8 2>, ptr %p; %r = load i16, ptr %p"
    assert (result_of("i16", body), result_of("i16", body, "mips")) == (0x0201, 0x0102)


def test_the_log_has_calls_and_ordered_accesses_but_no_plain_ones():
    body = (
        "store volatile i8 1, ptr %p; store i8 2, ptr %q; call void @h(ptr %q); "
        "%x = atomicrmw add ptr %q, i32 1 seq_cst; %y = load atomic i32, ptr %p unordered, align 4"
    )
    given, run = interpreted(function(f"{body}; ret void", before=CALLEE))
    p, q = (datum.lanes[0] for _, datum in given.arguments)
    store, call, update = run.log
    assert (store, update) == (Touch("store", p, 1), Touch("atomic", q, 4))
    assert isinstance(call, Called)
    assert (call.callee, call.arguments[0].lanes) == ("@h", (q,))
    assert call.memory.data[q - given.address] == 2


def test_a_callee_changes_what_it_can_reach_but_not_the_source_of_a_byval():
    def changed(call, place):
        body = f"%s = alloca i8; store i8 7, ptr {place}; {call}; %r = load i8, ptr {place}"
        ir = function(f"{body}; ret i8 %r", result="i8", before=CALLEE)
        return interpreted(ir)[1].result.lanes != (7,)

    assert changed("call void @h(ptr %q)", "%p")
    assert changed("call void @h(ptr %s)", "%s")
    assert not changed("call void @h(ptr byval(i8) %s)", "%s")
    assert not changed("call void @h(ptr %q)", "%s")


def test_phis_are_read_together():
    body = (
        "br label %l; l:; %a = phi i8 [1, %entry], [%r, %l]; %r = phi i8 [2, %entry], [%a, %l]; "
        "%c = icmp eq i8 %a, 1; br i1 %c, label %l, label %e; e:"
    )
    assert result_of("i8", body) == 1
