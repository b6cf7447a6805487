import pytest
from effect_traces import (
    P4,
    Q,
    call,
    changed,
    compiled,
    fence,
    is_clean,
    join,
    load,
    ret,
    store,
    text,
    verdict_of,
)
from traces import only, trace_of

from dagfuzz.oracles import check_trace

NAME = "effect-order"
FIRST = store("t1", 2, "t0", "m1", kind="volatile")
SECONDS = {
    "volatile": lambda chain: store("t2", 3, chain, "m2", Q, kind="volatile"),
    "atomic": lambda chain: store("t2", 3, chain, "m2", Q, kind="monotonic"),
    "call": lambda chain: call("t2", 3, chain),
    "fence": lambda chain: fence("t2", 3, chain),
}
IN_ORDER = [FIRST, SECONDS["volatile"]("t1"), ret("t2")]
SIDE_BY_SIDE = [FIRST, SECONDS["volatile"]("t0"), join("t3", "t1", "t2"), ret("t3")]


@pytest.mark.parametrize("second", SECONDS.values(), ids=SECONDS)
def test_a_cut_chain(second):
    cut = [FIRST, second("t0"), join("t3", "t1", "t2"), ret("t3")]
    found = only(NAME, changed([FIRST, second("t1"), ret("t2")], cut))
    assert (found.rule, found.stage) == ("unordered", "Optimized lowered")
    assert found.nodes == found.earlier_nodes == ("t1", "t2")


def test_the_first_bad_stage_is_named():
    stages = {
        "Type-legalized": IN_ORDER,
        "Legalized": SIDE_BY_SIDE,
        "Optimized legalized": SIDE_BY_SIDE,
    }
    trace = trace_of(text(IN_ORDER), stages={name: text(each) for name, each in stages.items()})
    found = only(NAME, trace)
    assert (found.earlier_stage, found.stage) == ("Type-legalized", "Legalized")


def test_a_drawn_dag_is_bound_by_its_edges_and_ir_by_its_order():
    assert is_clean(changed(SIDE_BY_SIDE, schedule="t90 t91 t2 t1 t3 t99"))
    found = only(NAME, changed(SIDE_BY_SIDE, ir="define void @f() { ret void }"))
    assert found.stage == "Initial"


def test_an_access_that_was_made_plain_is_named_as_the_cause():
    plain = store("t1", 2, "t0", "m1")
    found = only(NAME, changed(IN_ORDER, [plain, *SIDE_BY_SIDE[1:]]))
    assert "was rebuilt as a plain one" in found.fix


def test_each_piece_must_wait():
    before = [FIRST, store("t2", 3, "t1", "m2", kind="volatile", bits=64), ret("t2")]

    def split(chain):
        low = store("t3", 3, "t1", "m2", kind="volatile")
        high = store("t4", 3, chain, "m2 + 4", P4, kind="volatile")
        return changed(before, [FIRST, low, high, join("t5", "t3", "t4"), ret("t5")])

    assert is_clean(split("t1"))
    assert only(NAME, split("t0")).nodes == ("t1", "t4")


def test_a_load_may_be_folded_into_the_call_that_follows():
    before = [load("t1", 2, "t0", "m1", kind="volatile"), call("t2", 3, "t1:1", "t1"), ret("t2")]
    folded = "t2: ch = CALLm<Mem:(volatile load (s32) from %ir.m1)> [ORD=3] t90, t0"
    assert is_clean(changed(before, [folded, ret("t2")], "Selected"))


def test_glue_orders_as_a_chain_does():
    before = [call("t1", 2, "t0"), store("t2", 3, "t1", "m2", kind="volatile"), ret("t2")]
    after = [
        "t3: glue = CALL_PARAMS [ORD=2] t0",
        "t4: ch = CALL_RESULTS [ORD=2] t3",
        store("t2", 3, "t4", "m2", kind="volatile"),
        ret("t2"),
    ]
    assert is_clean(changed(before, after, "Selected"))


def test_a_schedule_that_ignores_a_chain():
    assert is_clean(changed(IN_ORDER, schedule="t90 t91 t1 t2 t99"))
    found = only(NAME, changed(IN_ORDER, schedule="t90 t91 t2 t1 t99"))
    assert (found.rule, found.stage) == ("reordered", "Schedule")


def test_code_that_is_emitted_out_of_order():
    code = """
        store %1 :: (volatile store (s32) into %ir.m2)
        store %0 :: (volatile store (s32) into %ir.m1)
    """
    found = only(NAME, changed(IN_ORDER, schedule="t90 t91 t1 t2 t99", machine=code))
    assert (found.stage, found.earlier_stage) == ("Machine code", "Schedule")


def test_calls_are_held_to_the_ir_when_no_dag_was_printed():
    ir = "define void @f() {\n call void @g()\n call void @h()\n ret void\n}"
    assert is_clean(compiled(ir, "CALL @g\nCALL @h"))
    assert "@h runs before the call of @g" in only(NAME, compiled(ir, "CALL @h\nCALL @g")).message


ROUNDING = "t1: f32,ch = strict_fadd [ORD=2] t0, t90, t91"


def test_strict_operations_need_no_order_among_themselves():
    first, second = ROUNDING, "t2: f32,ch = strict_fmul [ORD=3] {}, t90, t91"
    after = [first, second.format("t0"), join("t3", "t1:1", "t2:1"), ret("t3")]
    assert is_clean(changed([first, second.format("t1:1"), ret("t2:1")], after))


def test_a_strict_operation_without_a_chain_may_not_cross_a_call():
    before = [ROUNDING, call("t2", 3, "t1:1"), ret("t2", "t1")]
    after = ["t1: f32 = FADD [ORD=2] t90, t91", call("t2", 3, "t0"), ret("t2", "t1")]
    assert is_clean(changed(before, after, "Selected", schedule="t90 t91 t1 t2 t99"))
    found = only(NAME, changed(before, after, "Selected", schedule="t90 t91 t2 t1 t99"))
    assert "lost its chain at Selected" in found.fix


@pytest.mark.parametrize(
    ("callee", "count"),
    [("TargetExternalSymbol:i32'memset'", 0), ("TargetGlobalAddress:i32<ptr @g> 0", 1)],
)
def test_only_a_real_call_waits_for_a_strict_operation(callee, count):
    block = [ROUNDING, call("t2", 3, "t0", callee), join("t3", "t1:1", "t2"), ret("t3")]
    assert len(verdict_of(changed(block, ir="define void @f() { ret void }")).violations) == count


def test_the_narrowing_of_an_argument_is_no_effect():
    block = [
        "t1: bf16,ch = strict_fp_round [ORD=1] t0, t90, TargetConstant:i32<1>",
        call("t2", 2, "t0"),
        ret("t2", "t1"),
    ]
    assert is_clean(changed(block, ir="define void @f() { ret void }"))


def test_an_intrinsic_may_be_lowered_to_a_plain_store():
    before = [FIRST, "t2: ch = llvm.my.store [ORD=3] t1, t91", ret("t2")]
    after = [FIRST, store("t4", 3, "t0", "v", Q), join("t3", "t1", "t4"), ret("t3")]
    verdict = verdict_of(changed(before, after))
    assert (verdict.violations, len(verdict.untracked)) == ([], 1)


@pytest.mark.parametrize("name", ["StackGuardSlot", "__ssp_canary_word"])
def test_the_stack_guard_is_kept_but_not_ordered(name):
    guard = load("t2", 3, "t0", name, kind="volatile")
    block = [FIRST, guard, ret("t1", "t2")]
    assert is_clean(changed(block, ir="define void @f() { ret void }"))
    assert only("effect-kept", changed(block, [FIRST, ret("t1")])).rule == "lost"


def test_a_fragment_is_not_judged():
    assert check_trace(trace_of(store("t2", 3, "t1", "m2", kind="volatile")), [NAME]).ran == []


def test_a_long_chain_needs_no_recursion():
    nodes = [
        store(f"t{n + 100}", n + 2, f"t{n + 99 if n else 0}", f"m{n}", kind="volatile")
        for n in range(1500)
    ]
    assert verdict_of(changed([*nodes, ret("t1599")], [*nodes, ret("t1599")])).tracked == 1500
