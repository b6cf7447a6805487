from pathlib import Path

import pytest
from traces import machine_of, only, trace_of, violations

from dagfuzz.formats.machine import read_machine_function
from dagfuzz.llvm.targets.facts import facts_for
from dagfuzz.model.facts import TargetFacts
from dagfuzz.oracles import check_trace

NAME = "physreg-defined"
X86 = facts_for("x86_64-unknown-linux-gnu")
UNKNOWN = TargetFacts()
DUMPS = Path(__file__).parents[2] / "data" / "dumps"


@pytest.mark.parametrize(
    ("code", "rule"),
    [
        ("%0 = SETCCr 4, implicit $eflags", "no-definition"),
        ("$al = COPY %0\n%1 = COPY $ah", "no-definition"),
        (
            "CMP32ri %0, 1, implicit-def dead $eflags\n%1 = SETCCr 4, implicit $eflags",
            "dead-definition",
        ),
        (
            "$edi = COPY %0\nCALL @g, <regmask $bl>, implicit $edi\n%1 = COPY $edi",
            "dead-definition",
        ),
        ("bb.0:\nliveins: $edi\n%0 = COPY killed $edi\n%1 = COPY $edi", "read-after-kill"),
        ("bb.0:\nsuccessors: %bb.1\n$eax = COPY %0\nbb.1:\nRET 0, $eax", "no-definition"),
    ],
)
def test_a_read_with_no_value(code, rule):
    violation = only(NAME, trace_of(machine=code, facts=X86))
    assert violation.rule == rule
    assert "Using an undefined physical register" in violation.llvm_says
    assert violation.fix or violation.likely


@pytest.mark.parametrize(
    "code",
    [
        pytest.param("bb.0:\nliveins: $edi\n%0 = COPY $edi", id="live-in"),
        pytest.param("%0 = COPY $rsp\n%1 = COPY $ebp", id="reserved"),
        pytest.param("$rax = COPY %0\n%1 = COPY $al", id="part of a definition"),
        pytest.param("$al = COPY %0\n%1 = COPY $eax", id="partly defined"),
        pytest.param("$eax = COPY %0\n$al = COPY %1\n%2 = COPY $ah", id="the other part"),
        pytest.param("MUL8r %0, implicit-def $al, implicit-def dead $ax\n%1 = COPY $al", id="twin"),
        pytest.param("%0 = SETCCr 4, implicit undef $eflags", id="undef"),
        pytest.param("$bl = COPY %0\nCALL @g, <regmask $bl>\n%1 = COPY $bl", id="kept by a call"),
        pytest.param(
            "$r15 = COPY %0\nCALL @g, <regmask $bl and 9 more...>\n%1 = COPY $r15", id="short mask"
        ),
        pytest.param("CALL @g, <regmask $bl>, implicit-def $eax\n%0 = COPY $eax", id="result"),
    ],
)
def test_legal_reads(code):
    assert violations(NAME, trace_of(machine=code, facts=X86)) == []


def test_read_register_may_name_any_register():
    code = "%0 = COPY $r14"
    assert violations(NAME, trace_of(machine=code, facts=X86))
    dag = "t1: i64,ch = read_register t0, MDNode:ch<0x10>"
    assert violations(NAME, trace_of(dag, machine=code, facts=X86)) == []


def test_the_key_names_the_flags_but_no_other_register():
    def key(code):
        return only(NAME, trace_of(machine=code, facts=X86)).key

    assert key("PUSH32r $eax") == key("PUSH64r $rdi") != key("PUSH32r implicit $eflags")
    assert key("PUSH32r $eax") != key("OUT32r $eax")


def test_all_readers_of_a_register_that_nothing_sets_are_one_bug():
    code = "%1 = VLD %0, implicit $vl\nVST %0, %1, implicit $vl"
    assert only(NAME, trace_of(machine=code, facts=facts_for("ve"))).key == "$vl"


def test_a_fragment_is_not_judged():
    trace = trace_of(machine=machine_of("%0 = COPY $edi", complete=False), facts=X86)
    assert NAME in check_trace(trace).skipped


@pytest.mark.parametrize(
    "code",
    [
        pytest.param("%0 = ADDI $zero, 1", id="perhaps reserved"),
        pytest.param(
            "$r1 = COPY %0\nCALL @g, <regmask>, implicit-def dead $lr\nRET $lr", id="link"
        ),
        pytest.param(
            "bb.0:\nsuccessors: %bb.1\n$w0 = COPY %0\nCALL @g, <regmask>, implicit $w0\n"
            "bb.1:\n$x0 = COPY %1\nCALL @g, <regmask>, implicit $w0",
            id="perhaps a part",
        ),
    ],
)
def test_an_unknown_back_end_gets_the_benefit_of_the_doubt(code):
    assert violations(NAME, trace_of(machine=code, facts=UNKNOWN)) == []


def test_an_unknown_back_end_shows_its_flags_by_branching_on_them():
    code = """
        bb.0:
          successors: %bb.1
          CMP %0, 1, implicit-def $psw
          BEQ %bb.1, implicit $psw
        bb.1:
          %1 = SETEQ implicit $psw
    """
    assert "SETEQ in bb.1 reads $psw" in only(NAME, trace_of(machine=code, facts=UNKNOWN)).message


def test_a_jump_that_reads_the_live_out_suggests_is_return():
    machine = read_machine_function((DUMPS / "old-machine-code.txt").read_text())
    [violation] = check_trace(trace_of(machine=machine)).violations
    assert (violation.oracle, violation.rule) == (NAME, "branch-reads-result")
    assert violation.message.startswith("BRA in bb.1 reads $a0")
    assert "isReturn" in violation.likely[0]
    assert "isBranch" in violation.fix


def test_a_definition_whose_mark_was_eaten_is_no_read():
    code = "BB#0:\n%vreg1 = ADD32rr %vreg0, %vreg0, %EFLAGS\nRET"
    eaten = read_machine_function(
        f"Machine code for function f:\n{code}\nEnd machine code for function"
    )
    assert eaten.complete
    assert violations(NAME, trace_of(machine=eaten, facts=X86)) == []
