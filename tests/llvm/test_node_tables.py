"""The built-in meanings, on what LLVM really makes of small functions."""

from dataclasses import replace

import pytest

from dagfuzz.checking.checker import Checker
from dagfuzz.model.settings import Settings
from dagfuzz.oracles import check_trace

PROGRAM = """\
@g = global [4 x i32] zeroinitializer

define <4 x i32> @f(i64 %a, i64 %b, ptr %p, <4 x i32> %v, <4 x i32> %w) {
  %x = trunc i64 %a to i16
  %y = trunc i64 %b to i16
  %less = icmp slt i16 %x, %y
  %difference = xor i64 %b, %a
  %chosen = select i1 %less, i64 %difference, i64 7
  store i64 %chosen, ptr %p
  %low = trunc i64 %a to i32
  store i32 %low, ptr getelementptr (i8, ptr @g, i64 8)
  %mixed = shufflevector <4 x i32> %v, <4 x i32> %w, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %shifted = ashr <4 x i32> %mixed, splat (i32 3)
  %raised = xor <4 x i32> %shifted, <i32 1, i32 20, i32 300, i32 4000>
  ret <4 x i32> %raised
}
"""


@pytest.fixture(scope="module")
def checker():
    with Checker(None, ["dag-value"]) as checker:
        yield checker


@pytest.mark.parametrize(
    ("settings", "key", "wrong"),
    [
        (Settings("x86_64-unknown-linux-gnu"), "X86ISD::VSRAI(a, n)", "a >> value(n)"),
        (Settings("i686-unknown-linux-gnu", cpu="core2"), "X86ISD::UNPCKL(a, b)", "a"),
        (Settings("aarch64-unknown-linux-gnu"), "AArch64ISD::CSEL(a, b, cc, f)", "a"),
        (Settings("aarch64_be-unknown-linux-gnu"), "AArch64ISD::ADDlow(page, symbol)", "page + 4"),
        (
            Settings("riscv64-unknown-linux-gnu", features="+v"),
            "RISCVISD::XOR_VL(a, b, rest, mask, vl)",
            "a - b",
        ),
        (Settings("msp430-unknown-unknown"), "MSP430ISD::Wrapper(symbol)", "address(symbol) + 2"),
    ],
)
def test_every_result_is_compared_and_a_wrong_meaning_would_show(checker, settings, key, wrong):
    outcome = checker.run(PROGRAM, settings)
    values, trace = outcome.verdict.values, outcome.trace
    assert outcome.verdict.violations == []
    assert values.late == values.results > 2
    misread = replace(trace, target=replace(trace.target, nodes={**trace.target.nodes, key: wrong}))
    misread.is_suspect = True
    assert key in trace.target.nodes
    assert check_trace(misread, ["dag-value"]).violations
