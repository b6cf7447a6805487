"""Mistakes in a real back end, on its release build."""

from pathlib import Path

import pytest
from commands import dagfuzz, dagfuzz_json

from dagfuzz.checking.checker import Checker
from dagfuzz.formats.ir_reader import read_program
from dagfuzz.model.settings import Settings

SIX = "i32 1, i32 2, i32 3, i32 4, i32 5, i32 6"
PROGRAM = f"""
declare i32 @g(i32, i32, i32, i32, i32, i32)
declare void @llvm.xcore.setps(i32, i32)
define i32 @f() {{
  call void @llvm.xcore.setps(i32 1, i32 2)
  %r = call i32 @g({SIX})
  ret i32 %r
}}
"""


def check(sprout, mistake, ir=PROGRAM, **build):
    with Checker(str(sprout.llc(mistake, **build))) as checker:
        return checker.run(ir, Settings(sprout.triple, whole_pipeline=True)).verdict


@pytest.mark.parametrize(
    ("mistake", "rule", "fix"),
    [
        ("ret-no-regs", "unread-result", "LowerReturn"),
        ("call-no-arg-regs", "unread-argument", "LowerCall"),
        ("arg-stores-unchained", "not-passed", "TokenFactor"),
        ("stack-offset", "outside-frame", "getLocMemOffset"),
        ("stack-offset-zero", "slots-overlap", "getLocMemOffset"),
        ("arg-unglued", "argument-not-glued", "getCopyToReg"),
        ("result-unglued", "result-not-glued", "getCopyFromReg"),
        ("no-regmask", "clobbers-nothing", "getRegisterMask"),
        ("BUG_OUT_NO_SIDEEFFECT", "deleted-as-dead", "SDNPSideEffect"),
    ],
)
def test_a_mistake_is_named(sprout, mistake, rule, fix):
    first = check(sprout, mistake).violations[0]
    assert first.rule == rule
    assert fix in first.fix


def test_the_clean_build_is_judged_by_each_and_passes(sprout):
    verdict = check(sprout, "")
    assert verdict.violations == []
    ours = {"call-operands", "call-clobbers", "glued-copies", "call-agreement", "effect-survives"}
    assert ours <= set(verdict.judged)


def test_each_function_of_a_batch_gets_its_own_later_code(sprout):
    programs = [read_program(PROGRAM), read_program("define void @f() {\n  ret void\n}")] * 2
    with Checker(str(sprout.llc())) as checker:
        outcomes = list(checker.run_each(programs, Settings(sprout.triple, whole_pipeline=True)))
    assert [each.trace.cleaned.name for each in outcomes] == ["f_0", "f_1", "f_2", "f_3"]
    assert [len(each.trace.call_pairs) for each in outcomes] == [2, 0, 2, 0]
    assert outcomes[0].trace.target.stack_pointer == "$sp"


def test_a_campaign_that_stops_after_selection_looks_further_for_a_new_opcode(sprout):
    with Checker(str(sprout.llc("BUG_OUT_NO_SIDEEFFECT"))) as checker:
        first, second = checker.run_each([read_program(PROGRAM)] * 2, Settings(sprout.triple))
        assert first.place.oracle == "effect-survives"
        assert checker.run_fresh(PROGRAM, first.settings).place == first.place
    assert not second.settings.whole_pipeline


@pytest.mark.parametrize(
    "effect",
    ['asm sideeffect "", ""()', "@g(ptr byval([40 x i8]) %p, ptr byval([12 x i32]) %p)"],
)
def test_reused_addresses_raise_no_alarm(sprout, effect):
    calls = f"  call void {effect}\n" * 3
    ir = f"declare void @g(ptr, ptr)\ndefine void @f(ptr %p) {{\n{calls}  ret void\n}}\n"
    verdict = check(sprout, "", ir, raw_names=True)
    assert verdict.violations == []
    assert verdict.tracked >= 3


@pytest.mark.usefixtures("in_empty_folder")
def test_a_disagreement_is_shrunk_and_replayed_from_its_case(sprout):
    llc = sprout.llc("stack-offset")
    command = ["run", "--llc", llc, "--profile", sprout.profile, "--seed", 1, "--jobs", 1]
    (finding,) = dagfuzz_json(*command, "--examples", 24, "--max-findings", 1, status=1)["findings"]
    assert finding["oracle"] == "call-agreement"
    (case,) = Path("corpus").rglob("*.ll")
    assert read_program(case.read_text()).size <= 1
    assert dagfuzz("replay", case, "--llc", llc).exit_code == 1
    assert dagfuzz("replay", case, "--llc", sprout.llc()).exit_code == 0


@pytest.mark.usefixtures("in_empty_folder")
def test_check_compares_the_two_sides_in_a_module(sprout):
    callee = "define i32 @g(i32 %a, i32 %b, i32 %c, i32 %d, i32 %e, i32 %f) {\n  ret i32 %e\n}"
    Path("both.ll").write_text(PROGRAM.replace(PROGRAM.split("\n")[1], callee))
    command = ["check", "both.ll", "--target", sprout.triple, "--llc", sprout.llc("stack-offset")]
    assert {each["rule"] for each in dagfuzz_json(*command, status=1)["findings"]} == {
        "outside-frame"
    }
