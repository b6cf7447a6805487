"""The facts of each back end, held against what the real one emits."""

from dataclasses import replace

import pytest
from traces import trace_of

from dagfuzz.llvm import open_compiler
from dagfuzz.llvm.targets import TRIPLES
from dagfuzz.llvm.targets.facts import facts_for, guess_facts
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.settings import Settings
from dagfuzz.oracles import check_trace
from dagfuzz.oracles.analysis.instruction_kinds import Role, role_of

MACHINE_ORACLES = ["terminator", "physreg-value", "physreg-defined", "block"]

PROGRAM = """
declare i32 @g(i32, i32)
define i32 @f(i32 %a, i32 %b, ptr %p) {
entry:
  %less = icmp slt i32 %a, %b
  br i1 %less, label %then, label %done
then:
  %r = call i32 @g(i32 %b, i32 7)
  store volatile i32 %r, ptr %p
  br label %done
done:
  ret i32 %a
}
"""


@pytest.fixture(scope="module")
def bundled():
    with open_compiler() as compiler:
        yield compiler


@pytest.mark.parametrize("triple", TRIPLES.values(), ids=TRIPLES)
def test_the_facts_fit_the_back_end(bundled, triple):
    [trace] = bundled.traces(PROGRAM, Settings(triple))
    facts = trace.target
    roles = {role_of(each, facts) for block in trace.machine.blocks for each in block.instructions}
    assert {Role.JUMP, Role.RETURN} <= roles
    unknown = replace(trace, target=TargetFacts())
    assert guess_facts(unknown).reserved == facts.reserved != frozenset()
    assert guess_facts(replace(unknown, blocks=[])).reserved == facts.reserved
    no_registers = TargetFacts("", facts.sequence_starts, facts.sequence_ends)
    for each in (trace, replace(trace, target=no_registers)):
        verdict = check_trace(each, MACHINE_ORACLES)
        assert (verdict.violations, verdict.skipped) == ([], {})


def test_overlap_is_not_transitive():
    aliases = facts_for("armv7-unknown-linux-gnueabihf").aliases
    assert aliases["$s5"] == {"$d2", "$q1"}
    assert aliases["$q1"] == {"$d2", "$d3", "$s4", "$s5", "$s6", "$s7"}


def test_a_part_of_a_reserved_register_is_reserved():
    assert {"$rsp", "$esp", "$spl"} <= facts_for("i686-pc-windows-msvc").reserved


@pytest.mark.parametrize(
    ("triple", "register"),
    [("mips64", "$msair"), ("mips", "$hwr2"), ("msp430", "$sr"), ("hexagon", "$r16")],
)
def test_special_registers_need_no_definition(triple, register):
    trace = trace_of(machine=f"%0 = COPY {register}", facts=facts_for(triple))
    assert check_trace(trace).violations == []


def test_an_unknown_triple_gets_the_usual_names():
    facts = facts_for("cpu0-unknown-elf")
    assert (facts.sequence_starts, facts.reserved) == (("ADJCALLSTACKDOWN",), frozenset())


def test_a_copy_of_a_back_end_is_not_taken_for_it():
    code = "PseudoRET implicit $x10"
    assert guess_facts(trace_of("t1: ch = RISCVISD::RET t0", machine=code)).name == "riscv"
    assert guess_facts(trace_of("t1: ch = TinyISD::RET t0", machine=code)).name == ""


def test_other_spellings_of_a_sequence_are_learnt():
    facts = guess_facts(trace_of(machine="TINY_CALLSEQ_START 0\nTINY_CALLSEQ_END 0"))
    assert facts.sequence_starts == ("TINY_CALLSEQ_START",)
    assert facts.sequence_ends == ("TINY_CALLSEQ_END",)
