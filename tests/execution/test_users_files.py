"""A user's file is run as it is written."""

from commands import AARCH64, X86, dagfuzz_json
from executing import needs_extra

from dagfuzz.checking.checker import Checker
from dagfuzz.checking.trials import wrong_result

pytestmark = needs_extra

TABLE = """
@scale = global { i8, [2 x { i32 }] } { i8 0, [2 x { i32 }] [{ i32 } { i32 3 }, { i32 } { i32 7 }] }
@steps = constant [3 x ptr] [ptr @scaled, ptr @elsewhere, ptr getelementptr (i8, ptr @scale, i32 8)]
declare i32 @elsewhere(i32)
define internal i32 @scaled(i32 %x) {
  %at = load ptr, ptr getelementptr (ptr, ptr @steps, i32 2)
  %by = load i32, ptr %at
  %r = mul i32 %x, %by
  ret i32 %r
}
define i32 @f(i1 %which) {
  %index = zext i1 %which to i32
  %slot = getelementptr ptr, ptr @steps, i32 %index
  %step = load ptr, ptr %slot
  %r = call i32 %step(i32 6)
  ret i32 %r
}
"""
FUSED = """
define bfloat @fused(bfloat %x, bfloat %y, bfloat %z) {
  %r = call bfloat @llvm.fma.bf16(bfloat %x, bfloat %y, bfloat %z)
  ret bfloat %r
}
"""
NEEDS_ITS_CALLEE = """
@g = global i32 5
define internal ptr @address() {
  ret ptr @g
}
define i32 @f() {
  %p = call ptr @address()
  %same = icmp eq ptr %p, @g
  call void @llvm.assume(i1 %same)
  %r = load i32, ptr %p
  ret i32 %r
}
"""


def test_a_table_leads_to_the_files_own_functions_and_variables():
    with Checker(oracles=["execution"], execute=True) as checker:
        outcome = checker.run(TABLE, X86)
    assert not outcome.violations
    assert (42,) in [trial.actual.result.lanes for trial in outcome.trace.trials]
    assert any(trial.actual.log for trial in outcome.trace.trials)


def test_some_input_shows_that_a_fused_multiply_add_rounds_twice():
    with Checker(oracles=["execution"], execute=True) as checker:
        assert wrong_result(checker.run(FUSED, AARCH64).verdict).rule == "result"


def test_check_runs_a_function_that_is_only_defined_with_its_own_callee(tmp_path):
    (tmp_path / "f.ll").write_text(f"; RUN: llc -mtriple={X86.triple}\n{NEEDS_ITS_CALLEE}")
    assert (
        dagfuzz_json("check", tmp_path / "f.ll", "--execute", status=0)["oracles"]["execution"] == 2
    )
