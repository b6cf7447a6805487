import pytest
from traces import only, trace_of, violations

from dagfuzz.llvm.targets.facts import facts_for
from dagfuzz.model.facts import InstructionFacts, TargetFacts

NAME = "block"
X86 = facts_for("x86_64-unknown-linux-gnu")
BRANCH = "JCC_1 %bb.2, 4, implicit $eflags"


def function(successors, *lines, facts=X86, last="bb.2:"):
    """The lines are bb.0. Two blocks that return follow it."""
    listed = "successors: " + ", ".join(f"%bb.{number}" for number in successors)
    text = "\n".join(["bb.0:", listed, *lines, "bb.1:", "RET 0", last, "RET 0"])
    return trace_of(machine=text, facts=facts)


@pytest.mark.parametrize(
    ("successors", "lines", "rule"),
    [
        ("1", [BRANCH, "JMP_1 %bb.1"], "missing-successor"),
        ("2", [BRANCH], "missing-fall-through"),
        ("12", ["JMP_1 %bb.2"], "extra-successor"),
        ("12", ["%1 = COPY %0"], "extra-successor"),
        ("2", [], "extra-successor"),
        ("1", ["RET 0"], "extra-successor"),
        ("", ["ADJCALLSTACKDOWN64 0", "RET 0"], "open-sequence"),
        ("1", ["ADJCALLSTACKDOWN64 0"], "open-sequence"),
    ],
)
def test_broken_blocks(successors, lines, rule):
    violation = only(NAME, function(successors, *lines))
    assert violation.rule == rule
    assert violation.llvm_says.startswith("Bad machine code: ")


@pytest.mark.parametrize(
    ("successors", "lines"),
    [
        pytest.param("12", [BRANCH, "JMP_1 %bb.1"], id="two branches"),
        pytest.param("12", [BRANCH], id="fall-through"),
        pytest.param("1", [], id="empty"),
        pytest.param("", ["CALL @abort, <regmask>", "ADJCALLSTACKUP64 0"], id="no return"),
        pytest.param("12", ["JMP64r %0"], id="indirect"),
        pytest.param("12", ["%1 = JUMP_TABLE %0, %jump-table.0"], id="jump table"),
        pytest.param("12", ['INLINEASM_BR &"", 1, 13, %bb.2', "JMP_1 %bb.1"], id="asm goto"),
    ],
)
def test_legal_blocks(successors, lines):
    assert violations(NAME, function(successors, *lines)) == []


@pytest.mark.parametrize(
    ("triple", "table"), [("wasm32", "BR_TABLE_I32 %0, %bb.2"), ("nvptx64", "BRX_END %bb.2, %0")]
)
def test_a_table_of_blocks_does_not_fall_through(triple, table):
    trace = function("2", table, facts=facts_for(triple))
    assert violations(NAME, trace) == []


def test_a_landing_pad_needs_no_branch():
    assert violations(NAME, function("12", "JMP_1 %bb.1", last="bb.2 (landing-pad):")) == []


def test_a_sequence_may_span_blocks():
    code = "bb.0:\nsuccessors: %bb.1\nADJCALLSTACKDOWN64 0\nbb.1:\nADJCALLSTACKUP64 0\nRET 0"
    assert violations(NAME, trace_of(machine=code, facts=X86)) == []


def test_an_unknown_branch_may_or_may_not_fall_through():
    for successors in ("2", "12"):
        assert violations(NAME, function(successors, "BRA %bb.2, $a0", facts=TargetFacts())) == []
    assert only(NAME, function("1", "BRA %bb.2", facts=TargetFacts())).rule == "missing-successor"


def test_a_declared_jump_must_be_a_barrier():
    jump = InstructionFacts(operands=1, is_branch=True, is_terminator=True)
    violation = only(
        NAME, function("2", "JMP %bb.2", facts=TargetFacts(instructions={"JMP": jump}))
    )
    assert violation.fix == "Flag JMP isBarrier."
