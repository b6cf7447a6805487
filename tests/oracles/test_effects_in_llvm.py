"""The effect oracles on what real compilers print."""

import shutil
from pathlib import Path

import pytest
from effect_traces import EFFECT_ORACLES, verdict_of

from dagfuzz.formats.run_line import read_run_line
from dagfuzz.llvm import Detail, open_compiler, read_output
from dagfuzz.model.settings import Settings
from dagfuzz.oracles import check_trace

BUGS = Path(__file__).parent.parent / "data" / "bugs"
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
