import pytest
from effect_traces import (
    P4,
    P,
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
    verdict_of,
)
from traces import only

NAME = "memory-order"
LOAD = load("t1", 2, "t0", "m1")


def loosened(second, first=LOAD, **rest):
    """The second node stops waiting for the first, which is a load."""
    before = [first, second("t1:1"), ret("t2", "t1")]
    return changed(before, [first, second("t0"), join("t3", "t1:1", "t2"), ret("t3", "t1")], **rest)


def storing(address, **rest):
    return lambda chain: store("t2", 3, chain, "m2", address, **rest)


def function(parameters="ptr %p, ptr %q", metadata=""):
    return f"""define void @f({parameters}) {{
      %m1 = getelementptr i8, ptr %p, i32 4
      %v = load i32, ptr %m1, align 4{metadata}
      %m2 = getelementptr i8, ptr %q, i32 4
      store i32 7, ptr %m2, align 4
      ret void
    }}"""


def test_a_store_may_not_pass_a_load_of_the_same_bytes():
    found = only(NAME, loosened(storing(P)))
    assert found.nodes == ("t1", "t2")
    assert found.message.endswith("they touch the same bytes.")


def test_a_partial_overlap_counts():
    assert only(NAME, loosened(storing(P4), load("t1", 2, "t0", "m1", bits=64)))


@pytest.mark.parametrize("kind", ["", "volatile"])
def test_disjoint_accesses_may_pass(kind):
    assert is_clean(loosened(storing(P4, kind=kind)))


def test_loads_may_pass_loads():
    before = [LOAD, load("t2", 3, "t1:1", "m2", kind="volatile"), ret("t2:1", "t1")]
    after = [LOAD, load("t2", 3, "t0", "m2", kind="volatile"), ret("t2:1", "t1")]
    assert is_clean(changed(before, after))


def test_a_value_orders_as_well_as_a_chain():
    assert is_clean(loosened(storing(P, value="t1")))


@pytest.mark.parametrize(
    "barrier",
    [
        lambda chain: call("t2", 3, chain),
        lambda chain: fence("t2", 3, chain),
        storing(Q, kind="release"),
    ],
)
def test_no_access_crosses_a_barrier(barrier):
    assert "no access may cross" in only(NAME, loosened(barrier)).message


def test_no_access_rises_above_an_acquire():
    assert only(NAME, loosened(storing(Q), load("t1", 2, "t0", "m1", kind="acquire")))
    assert is_clean(loosened(storing(Q), load("t1", 2, "t0", "m1", kind="monotonic")))


def test_an_invariant_load_may_go_anywhere():
    assert is_clean(loosened(storing(P), load("t1", 2, "t0", "m1", kind="invariant")))


def test_two_pointers_may_alias_only_if_the_ir_says_nothing_else():
    assert "%p and %q may point" in only(NAME, loosened(storing(Q), ir=function())).message
    assert is_clean(loosened(storing(Q)))
    assert is_clean(loosened(storing(Q), ir=function("ptr noalias %p, ptr %q")))
    assert is_clean(loosened(storing(Q), ir=function(metadata=", !tbaa !3")))


WIDE = [load("t1", 2, "t0", "m1", bits=64), store("t2", 3, "t1:1", "m2"), ret("t2", "t1")]


def test_a_load_may_be_narrowed_away_from_a_store():
    after = [load("t3", 2, "t0", "m1 + 4", P4), store("t2", 3, "t0", "m2"), ret("t2", "t3")]
    assert is_clean(changed(WIDE, after))


def test_halves_with_one_operand_do_not_say_where_they_are():
    halves = [load("t3", 2, "t0", "m1"), load("t4", 2, "t0", "m1", P4)]
    assert is_clean(changed(WIDE, [*halves, store("t2", 3, "t3:1", "m2"), ret("t2", "t3", "t4")]))


def test_the_key_tells_a_rebuilt_load_from_a_moved_store():
    user = "t4: i32 = bswap [ORD=4] t1"
    before = [LOAD, store("t2", 3, "t1:1", "m2"), user, ret("t2", "t4")]
    after = [load("t5", 4, "t0", "m1"), store("t2", 3, "t0", "m2"), ret("t2", "t5")]
    rebuilt = only(NAME, changed(before, after))
    assert rebuilt.key == "Optimized lowered rebuilt for bswap"
    assert "makeEquivalentMemoryOrdering" in rebuilt.fix
    assert only(NAME, loosened(storing(P))).key == "Optimized lowered rechained store"


class TestSharedTags:
    BEFORE = (LOAD, call("t2", 3, "t1:1"), load("t3", 4, "t2", "m1"), ret("t2", "t1", "t3"))

    def rebuilt(self, first_order, second_order, second_chain):
        first, second = (
            load("t4", first_order, "t0", "m1"),
            load("t5", second_order, second_chain, "m1"),
        )
        return changed(self.BEFORE, [first, call("t2", 3, "t4:1"), second, ret("t2", "t4", "t5")])

    def test_accesses_are_told_apart_by_order(self):
        assert is_clean(self.rebuilt(2, 4, "t2"))
        assert only(NAME, self.rebuilt(2, 4, "t0")).nodes == ("t2", "t5")

    def test_or_by_their_chains(self):
        assert is_clean(self.rebuilt(7, 8, "t2"))

    def test_or_else_they_are_untracked(self):
        first = load("t4", 7, "t6", "m1")
        after = [join("t6", "t0"), first, call("t7", 3, "t4:1"), load("t5", 8, "t7", "m1")]
        verdict = verdict_of(changed(self.BEFORE, [*after, ret("t7", "t4", "t5")]))
        assert (verdict.violations, len(verdict.untracked)) == ([], 2)


SWAPPED = "ST %1 :: (store (s32) into %ir.m2)\n%2:gpr = LD %0 :: (load (s32) from %ir.m1)"


def test_machine_code_is_held_to_the_ir_when_no_dag_was_printed():
    found = only(NAME, compiled(function(), SWAPPED))
    assert (found.stage, found.earlier_stage) == ("Machine code", "IR")


def test_a_tag_is_not_trusted_there_if_another_access_has_the_same_address():
    again = "%m3 = getelementptr i8, ptr %p, i32 4\n%w = load i32, ptr %m3\nret void"
    verdict = verdict_of(compiled(function().replace("ret void", again), SWAPPED))
    assert (verdict.violations, len(verdict.untracked)) == ([], 1)
