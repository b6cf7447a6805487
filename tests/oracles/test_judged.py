"""An oracle counts as having judged a function only if its invariant speaks of something in it."""

import pytest
from effect_traces import EFFECT_ORACLES, Q, changed, load, ret, store

from dagfuzz.llvm import open_compiler, read_output
from dagfuzz.model.engine import Detail
from dagfuzz.model.settings import Settings
from dagfuzz.oracles import check_trace

CALL_ORACLES = {"call-pairing", "call-nesting"}
MACHINE_ORACLES = {"block", "physreg-defined", "physreg-value"}
BRANCH = "br i1 %c, label %then, label %end\nthen:\n call void @g()\n br label %end\nend:"


@pytest.fixture(scope="module")
def verdict_on():
    with open_compiler() as compiler:

        def verdict(body, detail=Detail.FULL, triple="x86_64-unknown-linux-gnu"):
            header = "declare void @g()\ndefine void @f(ptr %p, ptr %q, i1 %c) {"
            ir, settings = f"{header}\n{body}\n ret void\n}}\n", Settings(triple)
            (trace,) = read_output(compiler.compile(ir, settings, detail), settings)
            return check_trace(trace)

        yield verdict


@pytest.mark.parametrize("detail", [Detail.FULL, Detail.MACHINE])
def test_an_empty_function_gives_most_oracles_nothing_to_judge(verdict_on, detail):
    verdict = verdict_on("", detail)
    idle = {*EFFECT_ORACLES, *CALL_ORACLES, *MACHINE_ORACLES}
    assert idle <= set(verdict.ran)
    assert idle.isdisjoint(verdict.judged)
    assert {"crash", "verifier", "hang", "terminator"} <= set(verdict.judged)


@pytest.mark.parametrize("detail", [Detail.FULL, Detail.MACHINE])
@pytest.mark.parametrize(
    ("body", "judges"),
    [
        ("%a = load i32, ptr %p", set()),
        ("%a = load volatile i32, ptr %p", {"effect-kept"}),
        (
            "store volatile i8 1, ptr %p\n store volatile i8 2, ptr %q",
            {"effect-kept", "effect-order"},
        ),
        ("store i8 1, ptr %p\n call void @g()", {"effect-kept", "memory-order", *CALL_ORACLES}),
        (BRANCH, {"effect-kept", *CALL_ORACLES}),
    ],
)
def test_effect_and_call_oracles_judge_what_is_there(verdict_on, detail, body, judges):
    assert set(verdict_on(body, detail).judged) & {*EFFECT_ORACLES, *CALL_ORACLES} == judges


def test_a_call_under_a_branch_gives_the_glue_and_machine_oracles_work(verdict_on):
    glue = {"glue-position", "glue-user", "run-acyclic", "glue-adjacent"}
    assert glue.isdisjoint(verdict_on("").judged)
    assert glue | MACHINE_ORACLES <= set(verdict_on(BRANCH).judged)


def test_nesting_is_not_judged_where_sequences_may_nest(verdict_on):
    assert "call-nesting" not in verdict_on("call void @g()", triple="s390x-ibm-linux").judged


def test_an_oracle_that_finds_a_violation_has_judged():
    first = store("t1", 2, "t0", "a", kind="volatile")
    second = load("t2", 3, "t1", "b", Q, kind="volatile")
    verdict = check_trace(changed([first, second, ret("t2:1")], [ret("t0")]))
    assert [each.oracle for each in verdict.violations] == ["effect-kept", "dag-value"]
    assert {"effect-kept", "dag-value"} <= set(verdict.judged)
