"""schedule and glue-adjacent."""

import pytest
from traces import dag_of, only, schedule_of, trace_of, violations

BLOCK = """
t1: i32,ch = LOAD<Mem:(load (s32) from %ir.a)> TargetFrameIndex:i32<0>, t0
t2: i32 = CMP t1, TargetConstant:i32<0>
t3: ch = OUT t0
t4: ch = TokenFactor t1:1, t3
t5: ch,glue = CopyToReg t4, Register:i32 $flags, t2
t9: i32 = DEAD t1
t6: ch = JCC BasicBlock:ch<a>, t5, t5:1
"""


@pytest.mark.parametrize(
    "order",
    [
        "t1 t2 t3 t4 t5+t6",
        "t3 t1 t4 t2 t5+t6",
        "t1 t2 t3 t4 t2 t5+t6",
        "t1 t2 copy t3 copy t4 t5+t6",
    ],
)
@pytest.mark.parametrize("oracle", ["schedule", "glue-adjacent"])
def test_legal_orders_clones_and_copies(oracle, order):
    assert not violations(oracle, trace_of(selected=BLOCK, schedule=order))


@pytest.mark.parametrize(
    ("order", "rule", "nodes"),
    [
        ("t2 t1 t3 t4 t5+t6", "out-of-order", ("t2", "t1")),
        ("t1 t2 t4 t3 t5+t6", "out-of-order", ("t4", "t3")),
        ("t1 t2 t4 t5+t6", "not-scheduled", ("t3", "t4")),
        ("t1 t2 t3 t4", "not-scheduled", ("t6",)),
        ("t1 t2 t3 t3 t4 t5+t6", "scheduled-twice", ("t3",)),
        ("t1 t2 t3 t4 t5+t6 t9", "root-not-last", ("t6", "t9")),
    ],
)
def test_bad_schedule(order, rule, nodes):
    found = only("schedule", trace_of(selected=BLOCK, schedule=order))
    assert (found.rule, found.nodes) == (rule, nodes)
    assert (found.stage, found.earlier_stage) == ("Schedule", "Selected")


def test_an_edge_that_the_scheduler_dropped_still_binds():
    order = ["t1", "t2", "t4: ch = TokenFactor t1:1", "t3", "t5+t6"]
    assert only("schedule", trace_of(selected=BLOCK, schedule=order)).nodes == ("t4", "t3")


def test_an_unfolded_load_replaces_its_node():
    selected = (
        "t1: i32,ch = CMPm<Mem:(load (s32))> TargetFrameIndex:i32<0>, t0\nt2: ch = RET t1, t1:1"
    )
    order = [
        "t7: i32,ch = LOAD<Mem:(load (s32))> TargetFrameIndex:i32<0>, t0",
        "t8: i32 = CMP t7",
        "t2: ch = RET t8, t7:1",
    ]
    assert not violations("schedule", trace_of(selected=selected, schedule=order))


def test_load_clustering_adds_glue():
    selected = (
        "t1: i32,ch = LOAD t0\nt2: i32,ch = LOAD t0\nt3: i32 = INC t1\nt4: ch = RET t2, t3, t0"
    )
    first, second = "t1: i32,ch,glue = LOAD t0", "t2: i32,ch = LOAD t0, t1:2"
    for oracle in ("schedule", "glue-adjacent"):
        assert not violations(
            oracle, trace_of(selected=selected, schedule=[first, second, "t3", "t4"])
        )
    split = trace_of(selected=selected, schedule=[first, "t3", second, "t4"])
    assert only("glue-adjacent", split).nodes == ("t1", "t3", "t2")


@pytest.mark.parametrize("intruder", ["t9", "copy"])
def test_a_split_run(intruder):
    found = only(
        "glue-adjacent", trace_of(selected=BLOCK, schedule=f"t1 t2 t3 t4 t5 {intruder} t6")
    )
    assert ("t9 (DEAD)" if intruder == "t9" else "a register copy") in found.message


def test_a_fragment_is_judged_on_order_alone():
    def fragment(order):
        return trace_of(selected=BLOCK, schedule=schedule_of(order, dag_of(BLOCK), complete=False))

    assert not violations("schedule", fragment("t3 t3 t6"))
    assert not violations("schedule", fragment("t5 t2"))  # this t2 may be a clone
    assert not violations("glue-adjacent", fragment("t3 t6"))
    assert only("schedule", fragment("t2 t1")).rule == "out-of-order"
    assert only("schedule", fragment("t4 t3")).rule == "out-of-order"
