from pathlib import Path

import pytest

from dagfuzz.formats.ir_reader import read_program
from dagfuzz.formats.paste import Paste
from dagfuzz.model.settings import ReferenceSettings
from dagfuzz.oracles import check_trace
from dagfuzz.reference import run_reference

DUMPS = Path(__file__).parents[2] / "data/dumps"

FOLD = """Optimized legalized selection DAG: %bb.0 'f:entry'
SelectionDAG has {count} nodes:
  t0: ch,glue = EntryToken
  t1: i32,ch = CopyFromReg t0, Register:i32 %0
  t2: i32,ch = load<(load (s32))> t0, t1, undef:i32
  t3: ch = store<(store (s32))> {middle}, t1, t1, undef:i32
  t4: ch = ToyISD::SEND {last}, t2
  t5: ch = TokenFactor t3, t4

ISEL: Starting pattern match on root node: t4: ch = ToyISD::SEND {last}, t2
  Match failed at index 30
LLVM ERROR: Cannot select: t4: ch = ToyISD::SEND {last}, t2
/*30*/ OPC_EmitMergeInputChains, 2, 0, 1,
"""


def violation_in(text, oracles=None):
    (trace,) = Paste(text.splitlines())
    (violation,) = check_trace(trace, oracles).violations
    return violation


def refusal(indices, table=""):
    node = "t2: i32,ch = llvm.toy.in t0, TargetConstant:i32<9>"
    steps = "".join(f"  Match failed at index {index}\n" for index in indices)
    return violation_in(
        f"ISEL: Starting pattern match on root node: {node}\n{steps}"
        f"LLVM ERROR: Cannot select: intrinsic %llvm.toy.in\n{table}"
    )


def test_the_mail_is_explained_by_the_legacy_merge():
    violation = violation_in((DUMPS / "quoted-mail.txt").read_text())
    assert (violation.oracle, violation.nodes) == ("selected", ("t8", "t9", "t11"))
    assert "index 61, OPC_EmitMergeInputChains1_0" in violation.message
    assert "The DAG has no cycle." in violation.message
    assert "The modern merge accepts t8" in violation.message
    # Which of the two was left unmarked is not in the mail, so it is only likely.
    assert "t9 or t11" in violation.likely[0]
    assert "setNodeId(-1)" in violation.fix


def test_a_release_builds_subtree_is_one_violation():
    text = (DUMPS / "address-ids.txt").read_text()
    violation = violation_in(text)
    assert (violation.oracle, violation.nodes) == ("selected", ("0x55d0c41a7e28",))
    assert "-debug-only=isel" in violation.message
    assert violation_in(text, ["crash"]).key == violation.key


@pytest.mark.parametrize(
    ("step", "meaning"),
    [
        ("OPC_CheckChild1Integer, 9", "constant operand"),
        ("OPC_CheckChild0TypeI32", "value type"),
        ("OPC_CheckPatternPredicate0", "Requires<"),
        ("OPC_CheckPredicate3", "PatFrag"),
        ("OPC_CheckComplexPat1, 2", "ComplexPattern"),
        ("OPC_CheckFoldableChainNode", "folded"),
        ("OPC_MorphNodeTo1, TARGET_VAL(Toy::IN)", "not the one that the compiler was built with"),
    ],
)
def test_the_refusing_step_is_named_and_explained(step, meaning):
    message = refusal([12], f"/*12*/ {step},\n").message
    assert f"index 12, {step.partition(',')[0]}" in message
    assert meaning in message


def test_the_pattern_that_got_furthest_is_the_intended_one():
    table = "/*5*/ OPC_CheckOpcode, 1,\n/*9*/ OPC_CheckPredicate, 1,\n/*14*/ OPC_CheckInteger, 3,\n"
    assert "index 9, OPC_CheckPredicate" in refusal([5, 9, 14], table).message


def test_without_the_table_it_says_which_lines_to_paste():
    violation = refusal([5, 9])
    assert "index 5, 9" in violation.message
    assert "GenDAGISel.inc" in violation.message


def test_without_a_dag_it_says_which_dump_to_get():
    message = refusal([9], "/*9*/ OPC_EmitMergeInputChains1_0,\n").message
    assert "Optimized legalized selection DAG" in message
    assert "-debug-only=isel,isel-dump" in message


def test_the_modern_merge_is_replayed():
    refused = violation_in(FOLD.format(count=8, middle="t2:1", last="t3"), ["selected"])
    assert "modern merge refuses t4 (ToyISD::SEND) and t2 (load)" in refused.message
    assert "the input chain t3 (store) depends on t2" in refused.message
    accepted = violation_in(FOLD.format(count=8, middle="t0", last="t2:1"), ["selected"])
    assert "modern merge accepts t4 (ToyISD::SEND) and t2 (load)" in accepted.message


def test_only_a_live_generic_node_is_left_unselected():
    dag = """Selected selection DAG: %bb.0 'f:entry'
SelectionDAG has 5 nodes:
  t0: ch,glue = EntryToken
  t1: i32,ch = CopyFromReg t0, Register:i32 %0
  t2: i32 = mul t1, t1
  t3: ch = RET {}, t0
"""
    assert violation_in(dag.format("t2"), ["selected"]).nodes == ("t2",)
    (trace,) = Paste(dag.format("t1").splitlines())
    verdict = check_trace(trace, ["selected"])
    assert (verdict.ran, verdict.violations) == (["selected"], [])


@pytest.mark.parametrize(
    ("fault", "body", "fact", "fix"),
    [
        (
            "machine-opcode-as-generic",
            "%b = call i32 @llvm.bswap.i32(i32 %a)\n  ret i32 %b",
            "BSWAP32r is a machine opcode",
            "Use a generic (ISD::) or target",
        ),
        (
            "unselected-call-user",
            "call void @h()\n  ret i32 %a",
            "that is so of",
            "Mark the chain's user as selected",
        ),
        (
            "unselected-tokenfactor-user",
            "%b = add i32 %a, 1\n  call void @llvm.toy.out(i32 %a)\n"
            "  br label %b1\nb1:\n  ret i32 %b",
            "(br), behind",
            "Mark the chain's user as selected",
        ),
    ],
)
def test_a_planted_fault_is_explained_up_to_its_fix(fault, body, fact, fix):
    callees = ["void @h()", "void @llvm.toy.out(i32)", "i32 @llvm.bswap.i32(i32)"]
    declarations = "".join(f"declare {callee}\n" for callee in callees)
    program = read_program(f"{declarations}define i32 @f(i32 %a) {{\nb0:\n  {body}\n}}\n")
    trace = run_reference(program, ReferenceSettings("legacy", fault=fault))
    (violation,) = check_trace(trace, ["selected"]).violations
    assert fact in violation.message
    assert fix in violation.fix
    assert not check_trace(run_reference(program, ReferenceSettings("legacy"))).violations
