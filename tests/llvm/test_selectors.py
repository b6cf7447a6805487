"""Each selector runs when it is asked for, and says when it leaves code to SelectionDAG."""

import shutil
from dataclasses import replace

import pytest

from dagfuzz.checking.checker import Checker
from dagfuzz.checking.failure_place import FailurePlace
from dagfuzz.errors import DagfuzzError
from dagfuzz.formats.fallbacks import read_fallbacks
from dagfuzz.formats.ir_reader import read_program
from dagfuzz.llvm.compiler import NO_FAST_ISEL
from dagfuzz.llvm.targets import TRIPLES
from dagfuzz.model.settings import Settings
from dagfuzz.triage.identity import identify

SUM = "define i32 @f(i32 %a, i32 %b) {\n  %s = add i32 %a, %b\n  ret i32 %s\n}\n"
SWAP = "define i16 @f(ptr %p) {\n  %s = atomicrmw nand ptr %p, i16 1 seq_cst\n  ret i16 %s\n}\n"
X86 = Settings(TRIPLES["x86_64"], opt=0)


@pytest.fixture(scope="module", params=[None, "llc-22"])
def checker(request):
    if request.param and not shutil.which(request.param):
        pytest.skip(f"{request.param} is not installed")
    with Checker(request.param) as opened:
        yield opened


@pytest.mark.parametrize(
    ("selector", "reason"),
    [("global", "unable to legalize instruction: G_ATOMIC"), ("fast", "FastISel missed")],
)
def test_a_missing_feature_is_a_fallback_and_no_finding(checker, selector, reason):
    settings = replace(X86, selector=selector)
    own, missed = checker.run_each([read_program(SUM), read_program(SWAP)], settings)
    assert not own.trace.fallback and not own.violations
    assert missed.trace.fallback.startswith(reason) and not missed.violations
    assert "physreg-defined" in own.verdict.ran and not own.trace.blocks


def test_a_back_end_without_fast_isel_says_nothing_and_still_falls_back(checker):
    outcome = checker.run(SUM, Settings(TRIPLES["riscv64"], opt=0, selector="fast"))
    assert outcome.trace.fallback == NO_FAST_ISEL and outcome.selector_unused


def test_each_side_of_a_call_meets_one_from_selection_dag(checker):
    pairs = checker.run(SUM, replace(X86, selector="global")).trace.call_pairs
    assert [(pair.caller.selector, pair.callee.selector) for pair in pairs] == [
        ("GlobalISel", "SelectionDAG"),
        ("SelectionDAG", "GlobalISel"),
    ]


def test_an_unknown_selector_is_refused(checker):
    with pytest.raises(DagfuzzError, match="selector"):
        checker.run(SUM, replace(X86, selector="gisel"))


def test_a_remark_with_a_debug_location_belongs_to_the_next_function():
    log = (
        "remark: a.c:1:2: FastISel didn't lower all arguments: void (i1)\n"
        "# Machine code for function f: IsSSA\n"
        "remark: a.c:3:4: FastISel missed:   %q = udiv i128 %a, %b\n"
        "# Machine code for function g: IsSSA\n"
    )
    assert read_fallbacks(log, "fast") == {"g": "FastISel missed: udiv"}


def test_a_wrong_value_under_another_selector_is_another_bug():
    place = FailurePlace("x86", "execution")
    usual, other = (identify(place, SUM, replace(X86, selector=s)) for s in ("sdag", "global"))
    assert not usual.is_same_bug(other) and str(usual) != str(other)


@pytest.mark.parametrize("target", ["arm", "powerpc64le", "aarch64"])
def test_an_access_to_which_fast_isel_gives_no_mmo_is_not_lost(checker, target):
    ir = "define void @f() {\n  %s = alloca i32\n  store volatile i32 0, ptr %s\n  ret void\n}\n"
    outcome = checker.run(ir, Settings(TRIPLES[target], opt=0, selector="fast"))
    assert "effect-kept" in outcome.verdict.ran and not outcome.violations


def test_a_fast_isel_that_keeps_mmos_is_held_to_them(checker):
    ir = "define void @f(ptr %p) {\n  store volatile i32 0, ptr %p\n  ret void\n}\n"
    outcome = checker.run(ir, replace(X86, selector="fast"))
    assert "effect-kept" in outcome.verdict.judged and outcome.verdict.tracked == 1


def test_a_pointer_on_the_stack_is_passed_between_selectors(checker):
    ir = f"define void @f({', '.join(['ptr'] * 10)}) {{\n  ret void\n}}\n"
    outcome = checker.run(ir, Settings(TRIPLES["aarch64"], selector="global", whole_pipeline=True))
    assert "call-agreement" in outcome.verdict.judged and not outcome.violations
