import random
from dataclasses import replace

import pytest
from toy import program_of

from dagfuzz.checking.checker import Checker
from dagfuzz.formats.case import print_case, read_case
from dagfuzz.model.settings import ReferenceSettings
from dagfuzz.reference import PROFILE
from dagfuzz.strategies import build_program, random_recipe
from dagfuzz.triage.findings import make_finding

LOST_OUTPUT = program_of("call void @llvm.toy.out(i32 %a); ret i32 0")


def test_programs_for_execution_are_defined_and_end():
    profile, rng, checker = replace(PROFILE, defined=True), random.Random(0), Checker()
    for _ in range(60):
        program = build_program(random_recipe(rng, profile), profile)
        verdict = checker.run(program, ReferenceSettings(), oracles=["execution"]).verdict
        assert (verdict.ran, verdict.violations) == (["execution"], [])


def test_an_undefined_program_is_no_finding_whatever_its_code_does():
    program = program_of("call void @llvm.toy.out(i32 %a); %x = udiv i32 %a, 0; ret i32 %x")
    outcome = Checker().run(
        program, ReferenceSettings(fault="dropped-chain"), oracles=["execution"]
    )
    assert (outcome.verdict.ran, outcome.violations) == ([], {})


@pytest.mark.parametrize("oracle", ["execution", "effect-kept"])
def test_a_case_holds_the_input_that_shows_wrong_code(oracle):
    outcome = Checker().run(LOST_OUTPUT, ReferenceSettings(fault="dropped-chain"))
    signature = next(name for name, each in outcome.violations.items() if each.oracle == oracle)
    finding = make_finding(outcome, signature, "define void @f() {\n}\n", 1)
    assert ("Confirmed by running it" in finding.violation.message) == (oracle != "execution")
    given, expected, actual = read_case(print_case(finding.case)).evidence
    assert given.startswith("input: distinct pointers: %p = ptr 0x")
    assert (expected, actual) == ("expected: @llvm.toy.out", "actual: no call")
