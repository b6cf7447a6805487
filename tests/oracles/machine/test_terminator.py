import pytest
from traces import machine_of, only, trace_of, violations

from dagfuzz.llvm.targets.facts import facts_for
from dagfuzz.model.facts import TargetFacts

NAME = "terminator"
X86 = facts_for("x86_64-unknown-linux-gnu")
BRANCH = "JCC_1 %bb.1, 4, implicit $eflags"


def block(*lines, facts=X86, complete=True):
    text = "\n".join(["bb.0:", "successors: %bb.1", *lines, "bb.1:"])
    return trace_of(machine=machine_of(text, complete), facts=facts)


@pytest.mark.parametrize("facts", [X86, TargetFacts()])
@pytest.mark.parametrize(
    "follower", ["%1 = COPY %0", "%1 = MOV32ri 1", "MOV32mi %0, 1 :: (store (s32))"]
)
def test_an_ordinary_instruction_after_a_branch(follower, facts):
    violation = only(NAME, block(BRANCH, follower, facts=facts))
    assert violation.rule == "after-terminator"
    assert "Non-terminator instruction after the first terminator" in violation.llvm_says


def test_a_fragment_proves_as_much():
    assert only(NAME, block(BRANCH, "%1 = COPY %0", complete=False))


def test_an_instruction_after_a_return():
    assert only(NAME, block("RET 0", "%1 = COPY %0")).key == "RET"


def test_only_a_known_back_end_rules_out_an_unlisted_terminator():
    lines = BRANCH, "CMP32ri %0, 1, implicit-def $eflags", "JMP_1 %bb.1"
    assert only(NAME, block(*lines))
    assert violations(NAME, block(*lines, facts=TargetFacts())) == []


def test_a_branch_inside_a_call_leads_to_a_pseudo():
    violation = only(NAME, block("ADJCALLSTACKDOWN64 0", BRANCH, "ADJCALLSTACKUP64 0"))
    assert violation.rule == "branch-inside-call"
    assert "pseudo" in violation.fix
    assert "split the block after selection" in violation.fix


@pytest.mark.parametrize(
    "lines",
    [
        (BRANCH, BRANCH, "JMP_1 %bb.1"),
        (BRANCH, "JMP64r %0"),
        ("%1 = PHI %0, %bb.1", "%2 = COPY %1"),
        ('INLINEASM_BR &"", 1, 13, %bb.1', "%1 = COPY $eax"),
        ("EH_SjLj_Setup %bb.1", "%1 = MOV32ri 1"),
        ("%1 = LEA64r $rip, 1, $noreg, %bb.1, $noreg", "%2 = COPY %1"),
        ("CALL @g, %bb.1, <regmask>", "%1 = COPY $eax"),
    ],
    ids=["branches", "indirect", "phi", "asm goto", "setjmp", "address", "label"],
)
def test_legal_endings(lines):
    assert violations(NAME, block(*lines)) == []


def test_a_move_that_the_target_calls_a_terminator():
    lines = "S_CBRANCH_SCC1 %bb.1, implicit $scc", "$exec = S_MOV_B64_term %0", "S_BRANCH %bb.1"
    assert violations(NAME, block(*lines, facts=facts_for("amdgcn"))) == []


def test_a_store_of_a_successors_address_is_no_branch():
    code = "bb.0:\nsuccessors: %bb.1\nMOV32mi %0, 4, %bb.1\n%1 = MOV32ri 1\nbb.1 ({}):"
    taken = trace_of(machine=code.format("machine-block-address-taken"), facts=X86)
    assert violations(NAME, taken) == []
    assert only(NAME, trace_of(machine=code.format("align 16"), facts=X86)).key == "MOV"
