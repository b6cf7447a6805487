"""Sprout's mistakes get the right advice, on a release build and with DAGs."""

import pytest
from commands import dagfuzz

from dagfuzz.checking.checker import Checker
from dagfuzz.checking.declarations import Declarations
from dagfuzz.llvm.tblgen import load_records
from dagfuzz.model.settings import Settings
from dagfuzz.triage.findings import make_finding
from dagfuzz.triage.segfaults import with_signal_located

CALL = "declare i32 @h()\ndefine void @f() {\n  %v = call i32 @h()\n  ret void\n}\n"
PORT = """declare void @llvm.xcore.setps(i32, i32)
define void @f(i32 %a, ptr %p) {
  store volatile i32 1, ptr %p
  call void @llvm.xcore.setps(i32 %a, i32 3)
  ret void
}
"""
BRANCH = """define void @f(i32 %a, ptr %p) {
  %c = icmp slt i32 %a, 5
  br i1 %c, label %x, label %y
x:
  store volatile i32 1, ptr %p
  br label %x
y:
  store volatile i32 2, ptr %p
  ret void
}
"""
HALF = "define void @f(i16 %a, ptr %p) {\n  store i16 %a, ptr %p\n  ret void\n}\n"
BYTE = "define i8 @f(ptr %p) {\n  %v = load i8, ptr %p\n  ret i8 %v\n}\n"

# A function that shows each mistake, and the words that name it.
MISTAKES = {
    "result-unglued": (CALL, "getCopyFromReg"),
    "no-regmask": (CALL, "getRegisterMask"),
    "bb-operand": (CALL, "without the BasicBlock operand"),
    "BUG_CALL_NO_CHAIN": (CALL, "SDNPHasChain"),
    "BUG_CALL_NO_OUTGLUE": (CALL, "SDNPOutGlue"),
    "BUG_OUT_NO_CHAIN": (PORT, "SDNPHasChain"),
    "BUG_CMP_NO_DEFS_FLAGS": (BRANCH, "Defs of CMP"),
    "BUG_BRCC_NO_INGLUE": (BRANCH, "SDNPInGlue"),
    "BUG_JMP_ISRETURN": (BRANCH, "isReturn"),
    "BUG_JMP_NO_ISBARRIER": (BRANCH, "isBarrier"),
    "BUG_JMP_NO_ISTERMINATOR": (BRANCH, "isTerminator"),
    "BUG_SH_NO_MAYSTORE": (HALF, "mayStore on SH"),
    "BUG_NO_EXTLOAD_PATTERN": (BYTE, "extloadi8"),
}


def findings(sprout, mistake, dags=False, declarations=None, ir=None):
    ir = ir or MISTAKES[mistake][0]
    with Checker(str(sprout.llc(mistake, dags)), declarations=declarations) as checker:
        outcome = checker.run(ir, Settings(sprout.triple, whole_pipeline=True))
        located = with_signal_located(ir, outcome, checker)
    assert list(located.violations) == list(outcome.violations)
    return [make_finding(located, place, ir, 0).violation for place in located.violations]


@pytest.mark.parametrize("dags", [False, True], ids=["release", "dags"])
@pytest.mark.parametrize("mistake", MISTAKES)
def test_the_mistake_is_named_and_no_other_fix_is_given(sprout, mistake, dags):
    words, found = MISTAKES[mistake][1], findings(sprout, mistake, dags)
    assert words in (found[0].fix or found[0].likely[0])
    assert [each.fix for each in found if each.fix and words not in each.fix] == []


def test_a_signal_in_selection_is_narrowed_to_its_operation_and_its_node(sprout):
    (release,) = findings(sprout, "BUG_OUT_NO_CHAIN")
    assert "while selecting a node" in release.message
    assert "without `call void @llvm.xcore.setps(i32 %a, i32 3)`." in release.message
    (traced,) = findings(sprout, "BUG_OUT_NO_CHAIN", dags=True)
    assert ["SproutISD::OUT" in line for line in traced.excerpt] == [True]


def test_a_signal_in_a_libcall_is_traced_to_calls(sprout):
    ir = "define i32 @f(i32 %a, i32 %b) {\n  %v = sdiv i32 %a, %b\n  ret i32 %v\n}\n"
    (violation,) = findings(sprout, "BUG_CALL_NO_CHAIN", ir=ir)
    assert "A plain call dies in the same place" in violation.message
    assert "the call lacks SDNPHasChain" in violation.likely[0]


@pytest.mark.parametrize("command", ["check", "shrink", "replay"])
def test_each_command_locates_a_signal(sprout, command, tmp_path):
    source, case = tmp_path / "port.ll", tmp_path / "case.ll"
    source.write_text(f'target triple = "{sprout.triple}"\n{PORT}')
    llc = ["--llc", str(sprout.llc("BUG_OUT_NO_CHAIN"))]
    if command == "check":
        output = dagfuzz("check", source, *llc).output
    else:
        shrink = ["shrink", source, "-o", case, "--no-llvm-reduce", *llc]
        output = dagfuzz(*shrink).output
    if command == "replay":
        output = dagfuzz("replay", case, *llc).output
    assert "It does not die without `call void @llvm.xcore.setps" in " ".join(output.split())


def test_a_signal_after_selection_names_the_last_pass_that_finished(sprout):
    (violation,) = findings(sprout, "BUG_JMP_ISRETURN")
    assert 'The last pass to finish was "Slot index numbering"' in violation.message
    assert not violation.fix


def test_the_records_turn_a_likely_cause_into_a_fix_with_its_line(sprout):
    records = load_records(sprout.td, (), ("BUG_JMP_ISRETURN",), None)
    violation = findings(sprout, "BUG_JMP_ISRETURN", declarations=Declarations(records))[0]
    assert "SproutInstrControl.td:" in violation.fix
    assert "isBranch, not isReturn" in violation.fix


def test_a_copy_that_is_emitted_twice_points_to_reused_glue(sprout):
    ir = "declare void @g(i32, i32)\ndefine void @f(i32 %a) {\n"
    ir += "  call void @g(i32 1, i32 %a)\n  ret void\n}\n"
    twice = [each for each in findings(sprout, "glue-reused", ir=ir) if "twice" in each.rule]
    assert ["Glue = Chain.getValue(1)" in each.fix for each in twice] == [True]


def test_an_effect_that_goes_with_dropped_glue_points_to_the_node(sprout):
    ir = "define void @f(ptr %p) {\nentry:\n  br label %b\nb:\n  %v = load volatile i32, ptr %p\n"
    ir += "  %c = icmp eq i32 %v, 0\n  br i1 %c, label %b, label %out\nout:\n  ret void\n}\n"
    fixes = [each.fix for each in findings(sprout, "BUG_BRCC_NO_INGLUE", dags=True, ir=ir)]
    assert "SDNPInGlue" in fixes[0]
