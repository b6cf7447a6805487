from dataclasses import replace

import pytest
from commands import ROOT, X86, dagfuzz, dagfuzz_json
from traces import trace_of

from dagfuzz.checking.checker import Checker
from dagfuzz.checking.representation import representations_of
from dagfuzz.formats.ir_effects import attach_sources
from dagfuzz.model.facts import Representation, TargetFacts
from dagfuzz.model.settings import Settings
from dagfuzz.oracles import check_trace

WRONG_CODE = ROOT / "tests" / "data" / "wrong-code"
LATER = "Optimized legalized"
REGISTERS = """
    t1: i32,ch = CopyFromReg [ORD=1] t0, Register:i32 %0
    t2: i32,ch = CopyFromReg [ORD=1] t0, Register:i32 %1
"""
TWO_POINTERS = "define void @f(ptr %p, ptr %q) {\n  br label %b\nb:\n  ret void\n}\n"


def returning(*lines, chain="t0"):
    """A block that returns t9."""
    copy = f"t90: ch,glue = CopyToReg [ORD=9] {chain}, Register:i32 $r0, t9"
    return REGISTERS + "\n".join([*lines, copy, "t91: ch = MyISD::RET [ORD=9] t90, t90:1"])


def verdict(before, after, ir="", representation=Representation(), facts=None):  # noqa: B008
    trace = trace_of(before, stages={LATER: after or before}, facts=facts)
    trace.representations, trace.is_suspect = (representation,) * bool(representation), True
    attach_sources([trace], ir)
    return check_trace(trace, ["dag-value"])


def rules(*arguments, **options):
    return [each.rule for each in verdict(*arguments, **options).violations]


def is_compared_and_right(*arguments, **options):
    found = verdict(*arguments, **options)
    return not found.violations and found.values.late == found.values.results > 0


NARROW = "t3: i8 = truncate t1"
REFINEMENTS = {
    "a flag is dropped": (["t9: i32 = add nsw t1, t2"], ["t9: i32 = add t2, t1"]),
    "undefined bits are chosen": (
        [NARROW, "t9: i32 = any_extend t3"],
        [NARROW, "t9: i32 = sign_extend t3"],
    ),
    "poison is given a value": (
        ["t9: i32 = shl t1, t2"],
        ["t3: i32 = and t2, Constant:i32<31>", "t9: i32 = shl t1, t3"],
    ),
}


@pytest.mark.parametrize(("before", "after"), REFINEMENTS.values(), ids=REFINEMENTS)
def test_a_refinement_is_allowed_one_way_only(before, after):
    assert is_compared_and_right(returning(*before), returning(*after))
    assert rules(returning(*after), returning(*before))


def test_a_finding_has_its_stage_its_proof_and_only_the_nodes_that_differ():
    last = "t9: i32 = xor t4, t2"
    before = returning("t4: i32 = sub t1, t2", last)
    (found,) = verdict(before, returning("t4: i32 = sub t2, t1", last)).violations
    assert (found.rule, found.stage, found.earlier_stage) == ("wrong-value", LATER, "Initial")
    assert (found.earlier_nodes, found.nodes) == (("t4",), ("t4",))
    given = dict(each.split(" = ") for each in found.proof[0].removeprefix("input:").split(","))
    a, b = (int(value, 0) for value in given.values())
    expected, actual = (int(line.split()[1], 0) for line in found.proof[1:])
    assert (expected, actual) == ((a - b ^ b) % 2**32, (b - a ^ b) % 2**32)


def test_a_value_that_only_became_poison_is_told_apart():
    before, after = returning("t9: i32 = add t1, t2"), returning("t9: i32 = add nuw t1, t2")
    assert rules(before, after) == ["became-poison"]


def test_a_value_that_is_wrong_only_in_undefined_bits_is_told_apart():
    before, after = (returning(NARROW, f"t9: i32 = {x}_extend t3") for x in ("zero", "any"))
    assert rules(before, after) == ["became-undefined"]


def test_an_input_is_found_for_each_side_of_a_compare():
    def block(code):
        return returning(
            "t3: i32 = mul t1, Constant:i32<12345679>",
            "t4: i32 = add t3, t2",
            f"t5: i1 = setcc t4, Constant:i32<271828182>, {code}:ch",
            "t9: i32 = zero_extend t5",
        )

    assert rules(block("setult"), block("setule")) == ["wrong-value"]


def test_an_unknown_node_hides_only_what_depends_on_it():
    def block(first, second):
        store = "t5: ch = store<(store (s32) into %ir.p)> t0, t4, t2, undef:i32"
        return returning(
            f"t4: i32 = {first} t1, t1", store, f"t9: i32 = {second} t1, t2", chain="t5"
        )

    found = verdict(block("add", "sub"), block("MyISD::TWICE", "sub"))
    assert not found.violations
    assert (found.values.results, found.values.late) == (2, 1)
    assert found.values.obstacles == {"MyISD::TWICE": 1}
    assert rules(block("add", "sub"), block("MyISD::TWICE", "add")) == ["wrong-value"]


def test_a_run_that_compared_nothing_has_not_judged():
    block = returning("t9: i32 = MyISD::MAGIC t1")
    assert verdict(block, block).judged == []


def load_then_store(chain, address="t2", flags=""):
    return returning(
        f"t9: i32,ch = load<({flags}load (s32) from %ir.p)> t0, t1, undef:i32",
        f"t5: ch = store<(store (s32) into %ir.q)> {chain}, Constant:i32<77>, {address}, undef:i32",
        "t6: ch = TokenFactor t9:1, t5",
        chain="t6",
    )


@pytest.mark.parametrize(("va_list", "found"), [("FrameIndex:i32<0>", ["wrong-value"]), ("t2", [])])
def test_a_va_list_on_the_stack_hides_no_other_memory(va_list, found):
    def block(number):
        return returning(
            f"t3: ch = store<(store (s32) into %ir.p)> t0, Constant:i32<{number}>, t1, undef:i32",
            f"t4: ch = vastart t3, {va_list}, SrcValue:ch<0x1>",
            "t9: i32 = add t1, t1",
            chain="t4",
        )

    assert rules(block(1), block(2)) == found


def test_a_lost_chain_shows_as_a_wrong_value_with_equal_pointers():
    (found,) = verdict(load_then_store("t9:1"), load_then_store("t0"), TWO_POINTERS).violations
    assert "orders that its chains allow" in found.message
    assert {"t5", "t9"} <= set(found.nodes)


def test_pointers_are_not_equal_where_the_program_says_that_they_are_not():
    ordered, free = load_then_store("t9:1"), load_then_store("t0")
    assert not rules(ordered, free, TWO_POINTERS.replace("ptr %q", "ptr noalias %q"))
    assert not rules(ordered, free)  # with no IR, alias analysis may have known anything
    assert not rules(free, free, TWO_POINTERS)
    assert rules(load_then_store("t9:1", "t1"), load_then_store("t0", "t1"))


def test_the_pieces_of_a_very_wide_store_are_not_stray():
    body = "define void @f(ptr %p) {\n  store <512 x i32> zeroinitializer, ptr %p\n  ret void\n}\n"
    with Checker(oracles=["dag-value"]) as checker:
        found = checker.run(body, X86).verdict
    assert not found.violations
    assert found.values.late == 1


def test_a_callee_sees_memory_and_changes_it():
    def block(load_chain, call_chain):
        return returning(
            "t4: ch = store<(store (s32) into %ir.p)> t0, t2, t1, undef:i32",
            f"t5: ch = MyISD::CALL {call_chain}, TargetGlobalAddress:i32<ptr @g> 0",
            f"t9: i32,ch = load<(load (s32) from %ir.p)> {load_chain}, t1, undef:i32",
            "t6: ch = TokenFactor t4, t5, t9:1",
            chain="t6",
        )

    assert is_compared_and_right(block("t5", "t4"), block("t5", "t4"))
    assert rules(block("t5", "t4"), block("t4", "t4")) == ["wrong-value"]
    assert rules(block("t5", "t4"), block("t5", "t0")) == ["wrong-value"]


@pytest.mark.parametrize(("name", "is_right"), [("__udivsi3", True), ("__divsi3", False)])
def test_a_libcall_means_the_operation_that_it_replaced(name, is_right):
    after = returning(
        "t3: ch,glue = callseq_start t0, TargetConstant:i32<0>, TargetConstant:i32<0>",
        "t4: ch,glue = CopyToReg t3, Register:i32 $r0, t1",
        "t5: ch,glue = CopyToReg t4, Register:i32 $r1, t2, t4:1",
        f"t6: ch,glue = MyISD::CALL t5, TargetExternalSymbol:i32'{name}', t5:1",
        "t7: ch,glue = callseq_end t6, TargetConstant:i32<0>, TargetConstant:i32<0>, t6:1",
        "t9: i32,ch,glue = CopyFromReg t7, Register:i32 $r0, t7:1",
    )
    before, known = returning("t9: i32 = udiv t1, t2"), TargetFacts(reserved=frozenset({"$sp"}))
    assert is_compared_and_right(before, after, facts=known) == is_right
    assert verdict(before, after).values.obstacles == {name: 1}  # its convention is not known


def test_the_branch_taken_is_a_result():
    def block(code, first, second):
        return REGISTERS + (
            f"t3: ch = br_cc t0, {code}:ch, t1, t2, BasicBlock:ch<{first} 0x1>\n"
            f"t4: ch = br t3, BasicBlock:ch<{second} 0x1>"
        )

    assert is_compared_and_right(block("setlt", "a", "b"), block("setge", "b", "a"))
    assert rules(block("setlt", "a", "b"), block("setgt", "b", "a")) == ["wrong-value"]


def test_where_the_target_is_unknown_a_finding_must_hold_for_any():
    def byte(offset):
        return returning(
            f"t3: i32 = add t1, Constant:i32<{offset}>",
            "t9: i32,ch = load<(load (s8) from %ir.p), zext from i8> t0, t3, undef:i32",
        )

    before = returning(
        "t3: i32,ch = load<(load (s32) from %ir.p)> t0, t1, undef:i32",
        "t9: i32 = and t3, Constant:i32<255>",
    )
    assert [bool(rules(before, byte(at), representation=None)) for at in (0, 3, 1)] == [0, 0, 1]
    assert rules(before, byte(3)) == ["wrong-value"]


def test_a_float_that_a_dump_rounds_is_taken_from_the_ir_or_not_at_all():
    before = returning("t9: i32 = bitcast ConstantFP:f32<1.000000e+00>")
    after = returning("t9: i32 = bitcast Constant:i32<1065353217>")
    ir = "define void @f() {\n  br label %b\nb:\n  store float 1.0, ptr @g\n  ret void\n}\n"
    assert rules(before, after, ir) == ["wrong-value"]
    assert not rules(before, after)
    assert not rules(
        before, after, ir.replace("ret", "store float 0x3FF0000020000000, ptr @g\nret")
    )


def test_the_first_dag_is_held_to_the_ir():
    ir = "define i32 @f(i32 %a, i32 %b) {\n  %r = sub i32 %a, %b\n  ret i32 %r\n}\n"
    assert not rules(returning("t9: i32 = sub [ORD=2] t1, t2"), None, ir)
    (found,) = verdict(returning("t9: i32 = xor [ORD=2] t1, t2"), None, ir).violations
    assert (found.rule, found.stage) == ("wrong-value", "Initial")
    assert "%a = " in found.proof[0]
    # No dump says which register holds which parameter.
    assert not rules(returning("t9: i32 = sub [ORD=2] t2, t1"), None, ir)


def test_a_malformed_dag_is_counted_and_raises_nothing():
    found = verdict(returning("t9: i32 = add t1, t2"), returning("t9: i32 = ctpop t1, t2"))
    assert (found.violations, found.values.late) == ([], 0)
    assert found.values.obstacles


@pytest.mark.parametrize(
    ("settings", "big_endian", "all_ones"),
    [
        (X86, False, {"vector"}),
        (Settings("aarch64_be-unknown-linux-gnu"), True, {"vector"}),
    ],
)
def test_byte_order_and_booleans_are_probed(settings, big_endian, all_ones):
    with Checker() as checker:
        assert representations_of(checker.compiler, settings) == ((big_endian, all_ones, True, 1),)
        contracted = replace(settings, arguments=("-fp-contract=fast",))
        assert not representations_of(checker.compiler, contracted)[0].exact_floats


def test_public_miscompiles_are_reported_at_the_stage_that_makes_them():
    expected = {
        "x86-rotate-compare-i3.ll": ("wrong-value", "Optimized lowered"),
        "x86-select-poison-load.ll": ("stray-access", "Optimized lowered"),
        "x86-insert-store-align.ll": ("wrong-value", "Optimized type-legalized"),
        "aarch64-sve-extract-chain.ll": ("wrong-value", "Optimized lowered"),
    }
    paths = [WRONG_CODE / name for name in expected]
    result = dagfuzz_json("check", *paths, "--oracle", "dag-value", "--jobs", 1, status=1)
    findings = result["findings"]
    assert [(each["rule"], each["stage"]) for each in findings] == list(expected.values())
    # The lost order is latent until a run shows that the scheduler took the wrong one.
    assert [each["kind"] == "wrong-code" for each in findings] == [True, True, False, True]
    assert findings[0]["signature"].endswith("Optimized lowered [setcc into rotl, setcc]")
    assert any("+ t21: i3 = rotl t6" in line for line in findings[0]["proof"])


def test_the_summary_says_what_was_compared_and_what_was_in_the_way():
    ir = "define float @f(float %x) {\n%y = call float @llvm.sin.f32(float %x)\nret float %y\n}\n"
    said = " ".join(dagfuzz("check", "-", "--target", "x86_64", stdin=ir).output.split())
    assert "1 result: 0% compared up to type legalization, 0% up to selection" in said
    assert "In the way: fsin (1)" in said


RIGHT_CODE = {
    "the bits above a half that a libcall returns": (
        Settings("thumbv7m-unknown-none-eabi", cpu="cortex-m4"),
        "half @f(half %x)",
        "%y = call half @llvm.fma.f16(half 0.0, half 0.0, half %x)\nret half %y",
    ),
    "two assertions on what a libcall returns": (
        Settings("sparcv9-unknown-linux-gnu"),
        "i8 @f(double %x) strictfp",
        "%y = call i8 @llvm.experimental.constrained.fptosi.i8.f64(double %x, "
        'metadata !"fpexcept.ignore") strictfp\n%z = freeze i8 %y\nret i8 %z',
    ),
    "the poison that pads a widened load": (
        Settings("riscv32-unknown-linux-gnu", features="+m,+f,+d,+v"),
        "<7 x half> @f(ptr %p)",
        "%x = load <7 x double>, ptr %p, align 32\n"
        "%y = fptrunc <7 x double> %x to <7 x half>\nret <7 x half> %y",
    ),
    "a lane that only a longer register has": (
        Settings("riscv64-unknown-linux-gnu", features="+v,+zvl256b"),
        "i8 @f(<vscale x 32 x i8> %x)",
        "%y = extractelement <vscale x 32 x i8> %x, i32 21\nret i8 %y",
    ),
    "a compare of scalars that gives a mask": (
        Settings("aarch64-unknown-linux-gnu"),
        "<1 x i32> @f(float %x)",
        "%c = fcmp oge float 0.0, %x\n%m = sext i1 %c to i32\n"
        "%v = insertelement <1 x i32> poison, i32 %m, i64 0\nret <1 x i32> %v",
    ),
    "an address whose top byte is ignored": (
        Settings("arm64-apple-ios8.0.0", arguments=("-aarch64-use-tbi",)),
        "void @f(i64 %x)",
        "%y = and i64 %x, 72057594037927934\n%p = inttoptr i64 %y to ptr\n"
        "store i16 0, ptr %p\nret void",
    ),
    "a negative index": (
        X86,
        "void @f(ptr %p, i32 %i)",
        "%q = getelementptr i32, ptr %p, i32 %i\nstore i32 0, ptr %q\nret void",
    ),
    "parameters that are numbered as instructions": (
        Settings("nvptx64-nvidia-cuda"),
        "<5 x i16> @f(<5 x i16> %x, <5 x i16> %y, ptr %p)",
        "%z = add <5 x i16> %x, %y\nstore i8 0, ptr %p\nret <5 x i16> %z",
    ),
    "a lane from past the end of a vector, beside another": (
        Settings("amdgcn-amd-amdhsa", cpu="gfx803"),
        "<2 x i16> @f(<2 x i16> %x, i32 %i)",
        "%y = extractelement <2 x i16> %x, i32 %i\n"
        "%z = insertelement <2 x i16> zeroinitializer, i16 %y, i32 0\nret <2 x i16> %z",
    ),
    "the poison that pads an unrolled conversion": (
        Settings("loongarch64-unknown-linux-gnu", features="+d,+lsx"),
        "<5 x half> @f(<5 x double> %x)",
        "%y = fptrunc <5 x double> %x to <5 x half>\nret <5 x half> %y",
    ),
    "a division by zero": (
        Settings("riscv64-unknown-linux-gnu", features="+m"),
        "i64 @f(i64 %x, i64 %y)",
        "%r = urem i64 %x, %y\n%n = call i64 @llvm.cttz.i64(i64 %r, i1 true)\nret i64 %n",
    ),
    "arguments and results that are nodes and operands": (
        Settings("wasm32-unknown-unknown"),
        "i32 @f(i8 signext %x, ptr %p)",
        "%y = load i8, ptr %p\n%z = sdiv i8 %y, 3\nstore i8 %z, ptr %p\n"
        "%w = sext i8 %x to i32\nret i32 %w",
    ),
    "parameters in an address space, and shifts that the hardware clamps": (
        Settings("nvptx64-nvidia-cuda"),
        "void @f(i128 %x, i128 %n, ptr %p)",
        "%m = and i128 %n, 127\n%y = ashr i128 %x, %m\nstore i128 %y, ptr %p\nret void",
    ),
}


@pytest.mark.parametrize(("settings", "header", "body"), RIGHT_CODE.values(), ids=RIGHT_CODE)
def test_right_code_is_compared_and_passes(settings, header, body):
    with Checker(oracles=["dag-value"]) as checker:
        found = checker.run(f"define {header} {{\n{body}\n}}\n", settings).verdict
    assert not found.violations
    assert found.values.early == found.values.results >= found.values.late > 0


MASKS = "<16 x i64> %x, <5 x i8> %n, <5 x ptr> %q, ptr %p"
NOT_COMPARED = {
    "a mask of which only the signs are kept": (
        "znver2",
        "%m = icmp eq <16 x i64> %x, zeroinitializer\ncall void @llvm.masked.store.v16i32.p0("
        "<16 x i32> splat (i32 3), ptr %p, i32 4, <16 x i1> %m)",
    ),
    "a mask that is padded with poison": (
        "sapphirerapids",
        "%m = icmp uge <5 x i8> zeroinitializer, %n\n%y = call <5 x i64> "
        "@llvm.masked.gather.v5i64.v5p0(<5 x ptr> %q, i32 8, <5 x i1> %m, <5 x i64> splat (i64 3))"
        "\nstore <5 x i64> %y, ptr %p",
    ),
    "a stack allocation of a size that may be poison": (
        "",
        "%s = load i32, ptr %p\n%t = mul nuw i32 %s, %s\n%a = alloca i64, i32 %t\n"
        "store ptr %a, ptr %p",
    ),
    "a temporary that is folded away": (
        "",
        "%e = load i256, ptr %p\ncall void @llvm.set.fpenv.i256(i256 %e)",
    ),
}


@pytest.mark.parametrize(("cpu", "body"), NOT_COMPARED.values(), ids=NOT_COMPARED)
def test_what_only_the_target_can_read_is_no_finding(cpu, body):
    ir = f"define void @f({MASKS}) {{\n{body}\nret void\n}}\n"
    with Checker(oracles=["dag-value"]) as checker:
        found = checker.run(ir, replace(X86, cpu=cpu)).verdict
    assert found.values.results and not found.violations


@pytest.mark.parametrize(
    ("result", "operation", "libcall"),
    [
        ("x86_fp80", "call x86_fp80 @llvm.round.f80(x86_fp80 %x)", "roundl"),
        ("fp128", "fpext x86_fp80 %x to fp128", "__extendxftf2"),
    ],
)
def test_a_long_double_that_is_passed_by_its_address_is_not_misread(result, operation, libcall):
    ir = f"define {result} @f(x86_fp80 %x) {{\n%y = {operation}\nret {result} %y\n}}\n"
    with Checker(oracles=["dag-value"]) as checker:
        outcome = checker.run(ir, Settings("x86_64-w64-windows-gnu"))
    assert outcome.verdict.values.obstacles == {libcall: 1} and not outcome.violations


def test_poison_that_gets_past_a_select_is_blamed_on_it():
    vector = "<4 x i16>"
    ir = (
        f"define {vector} @f({vector} %a, {vector} %b, <4 x i1> %c) {{\n"
        f"%d = sub nuw {vector} %b, %a\n"
        f"%r = select <4 x i1> %c, {vector} %d, {vector} splat (i16 16)\nret {vector} %r\n}}\n"
    )
    with Checker(oracles=["dag-value"]) as checker:
        (found,) = checker.run(ir, X86).verdict.violations
    assert found.rewrite == "vselect"


def test_the_operands_of_a_return_are_results():
    def block(opcode):
        return f"{REGISTERS}t3: i32 = {opcode} t1, t2\nt4: ch = MyISD::RETURN t0, t3"

    assert rules(block("add"), block("or")) == ["wrong-value"]


def test_one_is_no_truth_in_a_vector_whose_truth_is_all_ones():
    def block(*lines):
        splats = (f"t{n + 2}: v2i16 = bitcast t{n}" for n in (1, 2))
        return returning(*splats, *lines, "t9: i32 = bitcast t8")

    masked = block("t8: v2i16 = and t3, t4")
    selected = block("t5: v2i16 = xor t4, t4", "t8: v2i16 = vselect t3, t4, t5")
    assert not rules(masked, selected, representation=Representation(False, frozenset({"vector"})))
    assert rules(masked, selected)


@pytest.mark.parametrize(
    ("result", "ending", "is_finding"),
    [
        ("ptr", "ret ptr %r", True),
        ("noundef ptr", "ret ptr %r", False),
        ("void", "call void %r()\nret void", False),
    ],
)
def test_a_program_that_misuses_its_poison_allows_anything(result, ending, is_finding):
    ir = (
        f"define {result} @f(i64 %n, ptr %p, ptr %q) {{\n"
        "%s = shl i64 %n, %n\n%c = icmp ne i64 %s, 0\n"
        "%a = load ptr, ptr %p\n%b = load ptr, ptr %q\n"
        f"%r = select i1 %c, ptr %a, ptr %b\n{ending}\n}}\n"
    )
    with Checker(oracles=["dag-value"]) as checker:
        found = checker.run(ir, Settings("bpfel-unknown-none")).verdict
    assert found.values.results
    assert bool(found.violations) == is_finding


RIGHT_CODE = {
    "a variable that the target lays out itself": (
        Settings("amdgcn-amd-amdpal", cpu="gfx950"),
        "@shared = addrspace(3) global i32 poison\n"
        "define amdgpu_gfx void @f() {\nstore i32 0, ptr addrspace(3) @shared\nret void\n}\n",
    ),
    # On AIX a call reads its callee's descriptor as invariant, and `%p` may point into that.
    "a split load of which only the start is invariant": (
        Settings("powerpc64-ibm-aix", cpu="pwr9"),
        "define <6 x float> @f(ptr %p, ptr %callee) {\ncall void %callee()\n"
        "%q = getelementptr i8, ptr %p, i32 16\n"
        "%r = load <6 x float>, ptr %q, align 16\nret <6 x float> %r\n}\n",
    ),
    "merged stores through a pointer that could be the last address": (
        Settings("powerpc-unknown-linux-gnu"),
        "define i64 @f(i96 %a, ptr %b, ptr %c, ptr %d, ptr %list, ...) {\n"
        "call void @llvm.va_start.p0(ptr %list)\n"
        "%first = va_arg ptr %list, i64\n%r = va_arg ptr %list, i64\nret i64 %r\n}\n",
    ),
    "a constant that a pass made, which prints like one of the program's": (
        Settings("nvptx64-nvidia-cuda"),
        "define double @f() {\n%slot = alloca double\nstore double 0.5, ptr %slot\n"
        "store i32 1, ptr %slot\n%r = load double, ptr %slot\nret double %r\n}\n",
    ),
}


@pytest.mark.parametrize(("settings", "ir"), RIGHT_CODE.values(), ids=RIGHT_CODE)
def test_right_code_is_no_finding(settings, ir):
    with Checker(oracles=["dag-value"]) as checker:
        found = checker.run(ir, settings).verdict
    assert found.values.results and not found.violations
