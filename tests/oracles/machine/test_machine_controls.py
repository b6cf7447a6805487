"""Positive controls: the machine-code oracles on code that a faulty engine really made."""

import random

import pytest

from dagfuzz.llvm import open_compiler
from dagfuzz.model.settings import ReferenceSettings, Settings
from dagfuzz.oracles import check_trace
from dagfuzz.reference import PROFILE, run_reference
from dagfuzz.strategies import build_program, random_recipe

ORDERED_UNEQUAL = """
declare <2 x i1> @llvm.experimental.constrained.fcmp.v2f32(
    <2 x float>, <2 x float>, metadata, metadata)
declare void @g(<2 x i1>)
define void @f() strictfp {
  %c = call <2 x i1> @llvm.experimental.constrained.fcmp.v2f32(
      <2 x float> zeroinitializer, <2 x float> zeroinitializer,
      metadata !"one", metadata !"fpexcept.maytrap") strictfp
  call void @g(<2 x i1> %c) strictfp
  ret void
}
"""


@pytest.mark.parametrize(
    ("fault", "oracle", "advice"),
    [
        ("unglued-argument-copy", "physreg-value", "Glue the copies"),
        ("schedule-clobbers-flags", "physreg-value", "while $flags is live"),
        ("jump-marked-return", "physreg-defined", "isBranch"),
    ],
)
def test_a_planted_fault_is_explained(fault, oracle, advice):
    rng = random.Random(1)
    for _ in range(500):
        program = build_program(random_recipe(rng, PROFILE), PROFILE)
        settings = ReferenceSettings(tie_breaks=rng.randbytes(8), fault=fault)
        if found := check_trace(run_reference(program, settings), [oracle]).violations:
            assert advice in found[0].fix
            return
    pytest.fail(f"{oracle} never saw {fault}")


def test_the_linearizing_scheduler_clobbers_the_flags():
    def found(*arguments):
        settings = Settings("x86_64-unknown-linux-gnu", arguments=arguments)
        [trace] = compiler.traces(ORDERED_UNEQUAL, settings)
        return check_trace(trace, ["physreg-value"]).violations

    with open_compiler() as compiler:
        assert found() == []
        assert "$eflags" in found("-pre-RA-sched=linearize")[0].message
