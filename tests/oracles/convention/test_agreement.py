"""call-agreement on real code: as it is, and with one side damaged."""

import re
from dataclasses import replace

import pytest
from commands import X86
from traces import only, violations

from dagfuzz.checking.checker import Checker
from dagfuzz.formats.machine import read_machine_function
from dagfuzz.llvm.targets import TRIPLES
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.settings import Settings
from dagfuzz.model.trace import Trace

NAME = "call-agreement"
RISCV = Settings(TRIPLES["riscv32"], whole_pipeline=True)
TEN = ", ".join(["i32"] * 10)
MIXED = f"i64, i8 signext, double, <4 x i32>, ptr byval([5 x i32]), {TEN}, i16 zeroext, fp128"


@pytest.fixture(scope="module")
def checker():
    with Checker(oracles=[NAME]) as checker:
        yield checker


def calling(arguments, result="void"):
    listed = ", ".join(f"{each} poison" for each in arguments.split(", ") if each)
    return f"declare void @g()\ndefine void @f() {{\n  call {result} @g({listed})\n  ret void\n}}\n"


def edited(function, pattern, replacement):
    (block,) = function.blocks
    text = "\n".join(each.text for each in block.instructions)
    text, count = re.subn(pattern, replacement, text, flags=re.MULTILINE)
    assert count, text
    (new,) = read_machine_function(f"bb.0:\n{text}").blocks
    return replace(function, blocks=(block._replace(instructions=new.instructions),))


def damaged(checker, ir, side, pattern, replacement, stage="selected"):
    trace = checker.run(ir, RISCV).trace
    assert violations(NAME, trace) == []
    (pair,) = trace.call_pairs
    old = getattr(pair, side)
    new = old._replace(**{stage: edited(getattr(old, stage), pattern, replacement)})
    return Trace(target=trace.target, call_pairs=[pair._replace(**{side: new})])


@pytest.mark.parametrize(
    "target", ["x86_64", "i686", "aarch64", "arm", "powerpc", "s390x", "mips64", "sparcv9", "avr"]
)
def test_a_mature_back_end_agrees_with_itself(checker, target):
    settings = Settings(TRIPLES[target], whole_pipeline=True)
    verdict = checker.run(calling(MIXED, "{ i64, i8 }"), settings).verdict
    assert (verdict.violations, verdict.judged) == ([], [NAME])


def test_merged_accesses_may_straddle_slots(checker):
    vectors = ", ".join(["<3 x double>"] * 4)
    ir = calling(f"i24, i64, {vectors}, i64, i64, {vectors}")
    verdict = checker.run(ir, Settings("powerpc64-ibm-aix", cpu="pwr9")).verdict
    assert (verdict.violations, verdict.judged) == ([], [NAME])


def test_the_lanes_that_widen_a_vector_need_not_be_passed(checker):
    ir = calling("<3 x i128>, <3 x i128>", "<3 x i128>")
    settings = Settings(TRIPLES["aarch64"], selector="global")
    assert checker.run(ir, settings).verdict.violations == []


def test_an_indexed_load_may_reach_the_next_slot(checker):
    settings = Settings(TRIPLES["powerpc64le"], cpu="pwr9")
    verdict = checker.run(calling("i256, i16, float, i256"), settings).verdict
    assert (verdict.violations, verdict.judged) == ([], [NAME])


def test_mips_passes_nothing_for_a_wide_inreg_integer(checker):
    trace = checker.run(calling("i128 inreg"), Settings(TRIPLES["mips64"])).trace
    assert only(NAME, trace).rule == "not-passed"


def test_a_flags_register_that_stands_for_no_base_carries_no_value(checker):
    verdict = checker.run(calling("i8 zeroext, ptr"), Settings(TRIPLES["msp430"])).verdict
    assert (verdict.violations, verdict.judged) == ([], [NAME])


def test_a_target_without_registers_is_not_judged(checker):
    verdict = checker.run(calling("i32", "i32"), Settings(TRIPLES["wasm32"])).verdict
    assert (verdict.violations, verdict.judged) == ([], [])


def swap(found):
    return {"$x10": "$x11", "$x11": "$x10"}[found[0]]


@pytest.mark.parametrize(
    ("ir", "side", "pattern", "replacement", "rule", "words"),
    [
        (calling("i32, i32"), "caller", r"\$x1[01]", swap, "different-place", "argument 1"),
        (calling("i64"), "callee", r"\$x1[01]", swap, "different-place", "of argument 1 (i64)"),
        (calling("", "i32"), "caller", r"\$x10", "$x11", "different-place", "the result"),
        (calling("ptr sret(i32)"), "caller", r"\$x10", "$x5", "different-place", "sret"),
        (calling("i32"), "caller", r"^\$x10 = COPY.*", "", "not-passed", "from $x10"),
        (calling("i32"), "callee", r"COPY \$x10", "IMPLICIT_DEF", "not-taken", "argument 1"),
        (calling("i32, i32", "void (i32, ...)"), "caller", r"^\$x11 = .*", "", "not-passed", "..."),
        (calling(TEN), "caller", r"^SW .*stack \+ 4.*", "", "not-passed", "stack offset 4"),
        (calling(TEN), "caller", r"gpr, 4 ::", "gpr, 8 ::", "different-slot", "argument 10"),
        (calling("i8 zeroext"), "caller", r"ANDI (.*), 255", r"COPY \1", "not-extended", "zero-"),
        (calling("i8 zeroext"), "callee", r"@zext0", "@sext0", "wrong-extension", "sign-"),
        (
            calling("ptr byval([3 x i32]) align 4"),
            "caller",
            r"LW .*@value0 \+ 8 .*",
            "IMPLICIT_DEF",
            "byval-too-small",
            "only 8 bytes",
        ),
    ],
)
def test_damage_to_one_side(checker, ir, side, pattern, replacement, rule, words):
    found = violations(NAME, damaged(checker, ir, side, pattern, replacement))
    assert [(each.rule, words in each.message) for each in found] == [(rule, True)]


def test_a_callee_that_reads_every_slot_too_high(checker):
    def higher(found):
        return f"$x2, {int(found[1]) + 4} ::"

    trace = damaged(checker, calling(TEN), "callee", r"\$x2, (\d+) ::", higher, "framed")
    assert "eliminateFrameIndex" in only(NAME, trace).fix


def test_a_register_that_the_mask_keeps_and_no_prologue_saves(checker):
    trace = damaged(checker, calling("i32"), "caller", r"\$x10", "$x18", "framed")
    assert only(NAME, trace).rule == "register-not-saved"


def test_a_store_through_an_unknown_stack_pointer_is_not_lost(checker):
    trace = damaged(
        checker, calling(f"{TEN}, ptr byval(i32)"), "caller", r"^(ADJ\w+) .*", r"\1 12, 0"
    )
    trace.target = TargetFacts()
    assert violations(NAME, trace) == []


def test_named_types_are_spelt_out(checker):
    trace = checker.run("%s = type { i32, i8 }\n" + calling("ptr byval(%s)"), X86).trace
    (pair,) = trace.call_pairs
    assert str(pair.signature) == "void (ptr byval({ i32, i8 }))"
    assert pair.caller
    assert pair.callee
