"""The effect oracles on what real compilers print."""

import shutil
from pathlib import Path

import pytest
from effect_traces import EFFECT_ORACLES, verdict_of

from dagfuzz.checking.checker import Checker
from dagfuzz.formats.run_line import read_run_line
from dagfuzz.llvm import open_compiler, read_output
from dagfuzz.llvm.targets import TRIPLES
from dagfuzz.model.engine import Detail
from dagfuzz.model.settings import Settings
from dagfuzz.oracles import check_trace

BUGS = Path(__file__).parents[2] / "data" / "bugs"
ONE_OF_EACH = """
declare void @g(i32)
declare i32 @h(i32)
define i32 @f(ptr %p, ptr %q, i32 %x) {
  %m1 = getelementptr i8, ptr %p, i32 4
  %a = load volatile i64, ptr %m1, align 4
  fence seq_cst
  call void @g(i32 %x)
  call void asm sideeffect "", "r,~{memory}"(i32 %x)
  store atomic i32 1, ptr %q monotonic, align 4
  %b = load i32, ptr %p
  store i64 %a, ptr %p
  %r = tail call i32 @h(i32 %b)
  ret i32 %r
}
"""


@pytest.fixture(scope="module")
def compiler():
    with open_compiler() as opened:
        yield opened


def found_in(name, compiler):
    ir = (BUGS / name).read_text()
    trace = compiler.traces(ir, read_run_line(ir, "", ()))[-1]
    return [(v.oracle, v.rule, v.stage) for v in check_trace(trace, EFFECT_ORACLES).violations]


def test_the_powerpc_combine_that_drops_two_chains(compiler):
    broken = [("memory-order", "unordered", "Optimized lowered")]
    expected = broken if compiler.version.startswith("22.") else []
    assert found_in("ppc-i128-compare-chain.ll", compiler) == expected


def test_the_systemz_roundings_that_become_one(compiler):
    assert found_in("systemz-strict-rint.ll", compiler) == [("effect-kept", "merged", "Selected")]


def wrong_code(name, compiler):
    ir = (BUGS.parent / "wrong-code" / name).read_text()
    return verdict_of(compiler.traces(ir, read_run_line(ir, "", ()))[-1])


def test_the_atomic_store_that_codegenprepare_splits(compiler):
    verdict = wrong_code("x86-atomic-store-split.ll", compiler)
    [found] = verdict.violations
    assert (found.oracle, found.rule) == ("effect-kept", "split")
    assert (found.earlier_stage, found.stage, verdict.tracked) == ("IR", "Initial", 0)


def test_the_store_of_one_lane_that_loses_its_tag(compiler):
    verdict = wrong_code("x86-insert-store-align.ll", compiler)
    assert verdict.tracked == 1
    assert ["the store to %pair may have lost its tag" in x for x in verdict.untracked] == [True]


def test_no_callee_misses_a_store_to_a_variable_whose_lifetime_has_ended(compiler):
    ir = """
    declare void @g()
    define void @f() {
      %v = alloca i32
      store i32 0, ptr %v
      call void @llvm.lifetime.end.p0(i64 4, ptr %v)
      call void @g()
      ret void
    }
    declare void @llvm.lifetime.end.p0(i64, ptr)
    """
    verdict = verdict_of(compiler.traces(ir, Settings("riscv64-unknown-linux-gnu"))[-1])
    assert (verdict.violations, verdict.tracked) == ([], 2)


ATOMICS = (
    "%r = load atomic i32, ptr %p acquire, align 4",
    "store atomic i64 %x, ptr %p seq_cst, align 8\n %r = load i32, ptr %p",
    "%r = atomicrmw nand ptr %p, i32 5 acq_rel\n store i8 0, ptr %p",
    "%w = atomicrmw or ptr %p, i128 0 seq_cst\n store i8 0, ptr %p\n %r = trunc i128 %w to i32",
    "%w = atomicrmw or ptr %p, i32 4 seq_cst\n %r = and i32 %w, 4",
)
EXPANDING = [Settings(triple) for triple in TRIPLES.values() if "nvptx" not in triple] + [
    Settings("nvptx64-nvidia-cuda", cpu="sm_90", features="+ptx78"),
    Settings("riscv64-unknown-linux-gnu", features="+a,+ztso"),
    Settings("wasm32-unknown-unknown", features="+atomics"),
]


@pytest.mark.parametrize("settings", EXPANDING, ids=lambda each: each.triple + each.features)
def test_what_atomicexpand_does_is_no_weakening(compiler, settings):
    functions = [f"define i32 @f(ptr %p, i64 %x) {{\n {x}\n ret i32 %r\n}}\n" for x in ATOMICS]
    compiled = compiler.trace_each(functions, settings, Detail.DAGS, hurry=True)
    verdicts = [check_trace(each.traces[-1], ["effect-kept"]) for each in compiled]
    assert any(each.ran for each in verdicts)
    assert [found for each in verdicts for found in each.violations] == []


@pytest.mark.skipif(not shutil.which("llc-19"), reason="needs llc-19")
def test_the_x86_call_that_vanishes():
    with open_compiler("llc-19") as llc:
        assert found_in("x86-call-fold-glue.ll", llc) == [("effect-kept", "lost", "Machine code")]


@pytest.mark.parametrize("detail", [Detail.FULL, Detail.MACHINE])
@pytest.mark.parametrize("architecture", ["x86_64", "aarch64", "armv7", "riscv64", "powerpc64le"])
def test_each_sort_of_effect_is_tracked(compiler, architecture, detail):
    features = "+a" if architecture == "riscv64" else ""
    settings = Settings(f"{architecture}-unknown-linux-gnu", features=features)
    (trace,) = read_output(compiler.compile(ONE_OF_EACH, settings, detail), settings)
    verdict = verdict_of(trace)
    assert (verdict.violations, verdict.untracked) == ([], [])
    assert verdict.tracked == (8 if detail is Detail.FULL else 7)  # code does not mark a fence


def test_halves_that_become_library_calls_do_not_say_where_they_are(compiler):
    ir = """
    define i8 @f(ptr %p) {
      %m1 = getelementptr i8, ptr %p, i32 19
      %old = load i8, ptr %m1
      %m2 = getelementptr i8, ptr %p, i32 19
      store volatile i64 0, ptr %m2, align 1
      ret i8 %old
    }
    """
    [trace] = compiler.traces(ir, Settings("xcore-unknown-unknown"))
    verdict = check_trace(trace, ["memory-order"])
    assert (verdict.violations, verdict.tracked) == ([], 2)


@pytest.mark.parametrize(("type_", "offset"), [("<12 x i16>", 16), ("<4 x i64>", 0)])
def test_aligned_loads_around_a_misaligned_vector_do_not_say_where_they_are(
    compiler, type_, offset
):
    ir = f"""define {type_} @f(ptr %p, {type_} %x) {{
      %part = getelementptr i8, ptr %p, i32 {offset}
      store <2 x i64> zeroinitializer, ptr %part, align 1
      %v = load {type_}, ptr %p, align 1
      %r = xor {type_} %v, %x
      ret {type_} %r
    }}"""
    (trace,) = compiler.traces(ir, Settings("powerpc-unknown-linux-gnu", cpu="pwr7"))
    assert any(node.opcode == "LVX" for node in trace.blocks[0].dags[-1].nodes.values())
    assert check_trace(trace).violations == []


def test_a_load_whose_halves_were_merged_is_not_the_source_of_a_second_merged_load(compiler):
    ir = """define i128 @f(ptr %p, ptr %q) {
      %cell = getelementptr i8, ptr %p, i32 64
      %first = load i128, ptr %cell, align 16
      store i128 %first, ptr %q, align 16
      %again = load i128, ptr %cell, align 16
      %lanes = insertelement <8 x i128> zeroinitializer, i128 %again, i32 0
      store <8 x i128> %lanes, ptr %p, align 64
      ret i128 %again
    }"""
    (trace,) = compiler.traces(ir, Settings("powerpc64le-unknown-linux-gnu"))
    verdict = check_trace(trace)
    assert verdict.violations == [] and verdict.tracked >= 3


def test_a_strict_operation_becomes_its_library_call_and_not_the_reload_of_its_result(compiler):
    ir = """
    declare void @g()
    define <8 x float> @f() strictfp {
      call void @g() strictfp
      %r = call <8 x float> @llvm.experimental.constrained.rint.v8f32(<8 x float> zeroinitializer,
          metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp
      ret <8 x float> %r
    }
    """
    [trace] = compiler.traces(ir, Settings("powerpc-unknown-linux-gnu", cpu="g4"))
    verdict = check_trace(trace, ["effect-order"])
    assert verdict.violations == []
    assert verdict.tracked >= 2


STRICT = 'metadata !"round.dynamic", metadata !"fpexcept.ignore") strictfp'
LEGAL_REWRITES = {
    "a strict operation whose store is dead": (
        "aarch64",
        f"""declare void @g()
        define void @f(float %x, ptr %p) strictfp {{
          %first = call float @llvm.experimental.constrained.sqrt.f32(float %x, {STRICT}
          call void @g() strictfp
          %again = call float @llvm.experimental.constrained.sqrt.f32(float %x, {STRICT}
          store float %again, ptr %p
          store i32 0, ptr %p
          ret void
        }}""",
    ),
    "a strict conversion that a combine has already built for its store": (
        "powerpc64le",
        """define void @f(ptr %p, double %x) strictfp {
          %r = call i64 @llvm.experimental.constrained.fptoui.i64.f64(double %x,
              metadata !"fpexcept.strict") strictfp
          store i64 %r, ptr %p
          ret void
        }""",
    ),
    "two bytes with the operand of three": (
        "aarch64",
        """define <3 x i8> @f(ptr %p) {
          %same = getelementptr i8, ptr %p, i32 0
          store volatile <3 x i8> zeroinitializer, ptr %same, align 1
          %v = load <3 x i8>, ptr %p, align 1
          ret <3 x i8> %v
        }""",
    ),
    "halves with one operand, of which one is forwarded": (
        "ve",
        """define fp128 @f(double %x, ptr %p) {
          store double %x, ptr %p, align 8
          %v = load fp128, ptr %p, align 16
          ret fp128 %v
        }""",
    ),
    "a load that becomes the load of a copy": (
        "powerpc64le",
        """declare void @g(i1)
        define void @f(ptr %p) {
          call void @llvm.memcpy.p0.p0.i64(ptr align 8 %p, ptr align 8 %p, i64 7, i1 false)
          %v = load i1, ptr %p, align 1
          call void @g(i1 %v)
          ret void
        }""",
    ),
    "an intrinsic that becomes a dead load": (
        "s390x",
        """define void @f(ptr %p) {
          %v = call <16 x i8> @llvm.s390.vll(i32 99, ptr %p)
          call void @llvm.s390.vstl(<16 x i8> zeroinitializer, i32 99, ptr %p)
          ret void
        }""",
    ),
    "a call of an uninitialised pointer": (
        "amdgcn-amd-amdhsa",
        """define void @f() {
          %slot = alloca [96 x i8], align 64, addrspace(5)
          %callee = load ptr, ptr addrspace(5) %slot
          call void %callee()
          ret void
        }""",
    ),
}


@pytest.mark.parametrize(("triple", "ir"), LEGAL_REWRITES.values(), ids=LEGAL_REWRITES)
def test_legal_rewrite(compiler, triple, ir):
    [trace] = compiler.traces(
        ir, Settings(triple if "-" in triple else f"{triple}-linux-gnu", opt=3)
    )
    assert trace.machine
    assert verdict_of(trace).violations == []


@pytest.mark.parametrize("effect", ["call void %q()", "store i32 0, ptr %p"])
def test_a_chain_that_a_second_load_takes_has_one_key_whatever_follows(compiler, effect):
    ir = f"""define float @f(ptr %p, ptr %q, ptr %out) {{
      %v = load float, ptr %p
      %bits = bitcast float %v to i32
      {effect}
      %more = add i32 %bits, 1
      store i32 %more, ptr %out
      %sum = fadd float %v, %v
      ret float %sum
    }}"""
    if not compiler.version.startswith("22."):
        pytest.skip("this is a bug of LLVM 22")
    [trace] = compiler.traces(ir, Settings("s390x-linux-gnu"))
    assert [each.key for each in verdict_of(trace).violations] == ["Legalized chain taken by load"]


def test_a_volatile_update_may_become_a_call_of_the_atomic_library():
    ir = (
        "define void @f(ptr %p) {\n"
        "  %old = atomicrmw volatile fmax ptr %p, double 0.0 monotonic, align 8\n  ret void\n}\n"
    )
    with Checker(oracles=["effect-kept"]) as checker:
        outcome = checker.run(ir, Settings("thumbv7m-unknown-none-eabi", cpu="cortex-m7"))
    assert outcome.verdict.ran and not outcome.verdict.violations
