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
    verdict_of,
)
from traces import only

from dagfuzz.model.facts import TargetFacts

NAME = "effect-kept"
VOLATILE = load("t1", 2, "t0", "m1", kind="volatile")
ASM = (
    "t1: ch,glue = inlineasm [ORD=2] t0, TargetExternalSymbol:i32'', MDNode:ch<null>, "
    "TargetConstant:i32<{}>"
)
OUT = "t1: ch = llvm.my.out [ORD=2] t0, TargetConstant:i32<9>"
IN = "t1: i32,ch = llvm.my.in [ORD=2] t0, TargetConstant:i32<9>"
EFFECTS = {
    "volatile store": store("t1", 2, "t0", "m1", kind="volatile"),
    "atomic store": store("t1", 2, "t0", "m1", kind="unordered"),
    "call": call("t1", 2, "t0"),
    "fence": fence("t1", 2, "t0"),
    "inline asm": ASM.format(1),
    "intrinsic": OUT,
}


@pytest.mark.parametrize("sort", EFFECTS)
def test_an_effect_that_vanishes(sort):
    found = only(NAME, changed([EFFECTS[sort], ret("t1")], [ret("t0")], "Legalized"))
    assert (found.rule, found.stage, found.earlier_stage) == ("lost", "Legalized", "Initial")
    assert f"The {sort}" in found.message
    assert found.earlier_excerpt[0].startswith("t1: ")


@pytest.mark.parametrize("sort", EFFECTS)
def test_an_effect_that_is_done_twice(sort):
    again = EFFECTS[sort].replace("t1:", "t2:").replace("] t0", "] t1")
    found = only(NAME, changed([EFFECTS[sort], ret("t1")], [EFFECTS[sort], again, ret("t2")]))
    assert (found.rule, found.nodes) == ("repeated", ("t1", "t2"))


@pytest.mark.parametrize("sort", EFFECTS)
def test_an_effect_under_a_new_name(sort):
    renamed = EFFECTS[sort].replace("t1:", "t2:")
    assert is_clean(changed([EFFECTS[sort], ret("t1")], [renamed, ret("t2")]))


def test_a_node_whose_chain_lowering_dropped():
    found = only(NAME, changed([OUT, ret("t0")]))
    assert (found.rule, found.stage, found.key) == ("dead", "Initial", "Initial llvm.my.out")
    assert "t99 takes the older chain t0" in found.message
    assert "Thread the new chain on" in found.fix


def test_an_intrinsic_that_may_only_read_may_be_dead():
    assert not verdict_of(changed([IN, ret("t0")])).violations
    facts = TargetFacts(effectful_nodes=frozenset({"llvm.my.in"}))
    assert only(NAME, changed([IN, ret("t0")], facts=facts)).rule == "dead"


def test_a_target_node_is_an_effect_if_the_target_says_so():
    blocks = ["t1: ch = MyISD::SEND [ORD=2] t0, t90", ret("t1")], [ret("t0")]
    assert not verdict_of(changed(*blocks)).violations
    facts = TargetFacts(effectful_nodes=frozenset({"MyISD::SEND"}))
    assert only(NAME, changed(*blocks, facts=facts)).rule == "lost"


def test_asm_without_side_effects_may_go():
    assert not verdict_of(changed([ASM.format(0), ret("t1")], [ret("t0")])).violations


def test_a_volatile_load_folded_into_two_users():
    folded = load("t2", 3, "t0", "m1", kind="volatile", opcode="MUL32rm")
    kept = load("t1", 2, "t0", "m1", kind="volatile", opcode="MOV32rm")
    trace = changed([VOLATILE, ret("t1:1", "t1")], [kept, folded, ret("t2:1", "t1")], "Selected")
    assert "exactly one use" in only(NAME, trace).fix


def test_a_volatile_load_narrowed_for_one_user_only():
    narrow = load("t2", 3, "t1:1", "m1", kind="volatile", bits=8)
    trace = changed([VOLATILE, ret("t1:1")], [VOLATILE, narrow, ret("t2:1")])
    assert only(NAME, trace).rule == "repeated"


WIDE = [store("t1", 2, "t0", "m1", kind="volatile", bits=64), ret("t1")]
LOW = store("t2", 2, "t0", "m1", kind="volatile")


def test_an_access_may_be_split():
    high = store("t3", 2, "t0", "m1 + 4", P4, kind="volatile")
    assert is_clean(changed(WIDE, [LOW, high, join("t4", "t2", "t3"), ret("t4")]))


def test_halves_may_share_one_memory_operand():
    high = store("t3", 2, "t0", "m1", P4, kind="volatile")
    assert is_clean(changed(WIDE, [LOW, high, join("t4", "t2", "t3"), ret("t4")]))


def test_a_split_that_loses_a_half():
    assert only(NAME, changed(WIDE, [LOW, ret("t2")])).message.startswith("A part of the volatile")


def test_an_access_may_become_library_calls():
    helper = "TargetExternalSymbol:i32'__misaligned_store'"
    calls = [call("t2", 2, "t0", helper), call("t3", 2, "t0", helper)]
    assert is_clean(changed(WIDE, [*calls, join("t4", "t2", "t3"), ret("t4")]))


def test_two_fences_in_a_row_may_become_one():
    first = fence("t1", 2, "t0")
    assert is_clean(changed([first, fence("t2", 3, "t1"), ret("t2")], [first, ret("t1")]))


def test_an_effect_that_may_be_in_an_unknown_node_is_untracked():
    unknown = "t2: i32,ch = MYSTERY [ORD=7] t90, t0"
    verdict = verdict_of(changed([VOLATILE, ret("t1:1")], [unknown, ret("t2:1")], "Selected"))
    assert (verdict.violations, verdict.tracked) == ([], 0)
    assert verdict.untracked == [
        "f bb.0: the volatile load of %m1 cannot be told from the new nodes at Selected"
    ]


def test_a_scheduler_that_clones_a_volatile_load():
    trace = changed([VOLATILE, ret("t1:1")], schedule="t90 t1 t1 t99")
    assert (only(NAME, trace).rule, only(NAME, trace).stage) == ("repeated", "Schedule")


@pytest.mark.parametrize(("copies", "rules"), [(0, ["lost"]), (1, []), (2, ["repeated"])])
def test_each_scheduled_effect_is_emitted_once(copies, rules):
    code = "%2:gpr = load %0 :: (volatile load (s32) from %ir.m1)\n" * copies + "RET"
    block = [VOLATILE, "t99: ch = RET [ORD=3] t1:1"]
    found = verdict_of(changed(block, schedule="t90 t1 t99", machine=code)).violations
    assert [(each.rule, each.stage) for each in found] == [(rule, "Machine code") for rule in rules]


def test_an_expanded_pseudo_is_untracked():
    block = [VOLATILE, "t99: ch = RET [ORD=3] t1:1"]
    verdict = verdict_of(changed(block, schedule="t90 t1 t99", machine="LOOP %0\nRET"))
    assert not verdict.violations
    assert "in the machine code" in verdict.untracked[0]


@pytest.mark.parametrize("rest", ["", "\nbb.5:\nRET"], ids=["all", "and some deleted"])
def test_blocks_that_were_renumbered_are_not_compared(rest):
    block = [VOLATILE, "t99: ch = RET [ORD=3] t1:1"]
    verdict = verdict_of(changed(block, schedule="t90 t1 t99", machine=f"bb.0.other:\nRET{rest}"))
    assert (verdict.violations, len(verdict.untracked)) == ([], 1)


def test_the_key_ignores_names_and_types_but_not_the_stage():
    def key(name, bits, stage):
        node = load(name, 2, "t0", name, kind="volatile", bits=bits)
        return only(NAME, changed([node, ret(f"{name}:1")], [ret("t0")], stage)).key

    assert key("t1", 8, "Legalized") == key("t7", 32, "Legalized") != key("t1", 8, "Type-legalized")


class TestPlainStores:
    def without_the_first(self, second, **first):
        before = [
            store("t1", 2, "t0", "m1", **first),
            store("t2", 3, "t1", "m2", second),
            ret("t2"),
        ]
        return changed(before, [store("t2", 3, "t0", "m2", second), ret("t2")])

    @pytest.mark.parametrize("other", [P4, Q])
    def test_one_that_nothing_covers_is_lost(self, other):
        assert "The store to %m1 (t1) is gone" in only(NAME, self.without_the_first(other)).message

    def test_one_that_is_only_partly_covered_is_lost(self):
        trace = self.without_the_first(P4, bits=64, value="Constant:i64<7>")
        assert only(NAME, trace).rule == "lost"

    def test_one_may_be_overwritten(self):
        assert is_clean(self.without_the_first("t90"))

    def test_one_of_an_undefined_value_may_go(self):
        assert is_clean(self.without_the_first(Q, value="undef:i32"))

    def test_one_to_a_stack_object_may_go(self):
        assert is_clean(self.without_the_first(Q, address="FrameIndex:i32<0>"))

    @pytest.mark.parametrize("kind", ["", "volatile"])
    def test_one_of_the_value_just_loaded_may_go(self, kind):
        loaded = load("t1", 2, "t0", "m1", kind=kind)
        before = [loaded, store("t2", 3, "t1:1", "m2", value="t1"), ret("t2")]
        assert is_clean(changed(before, [loaded, ret("t1:1")]))

    @pytest.mark.parametrize(
        ("operand", "rules"), [("t91", ["lost"]), ("t1", []), ("undef:i32", [])]
    )
    def test_one_of_a_target_node_is_lost_unless_it_may_be_there_already(self, operand, rules):
        loaded = load("t1", 2, "t0", "m1")
        value = f"t2: i32 = MyISD::PICK [ORD=3] {operand}, Constant:i32<3>"
        before = [loaded, value, store("t3", 4, "t1:1", "m2", value="t2"), ret("t3")]
        found = verdict_of(changed(before, [ret("t0")])).violations
        assert [each.rule for each in found] == rules

    def test_one_of_a_value_from_elsewhere_may_not(self):
        before = [load("t1", 2, "t0", "m1", Q), store("t2", 3, "t1:1", "m2", value="t1"), ret("t2")]
        assert only(NAME, changed(before, [ret("t0")])).rule == "lost"

    @pytest.mark.parametrize(
        ("value", "rules"),
        [
            ("sub t1, t91", ["lost"]),
            ("shl t1, Constant:i32<1>", ["lost"]),
            ("and t1, Constant:i32<-1>", []),
            ("or t1, t1", []),
            ("shl t1, Constant:i32<32>", []),
            ("or disjoint t1, t91", ["lost"]),
            ("or disjoint t1, t1", []),
            ("MyISD::MYSTERY t1", []),
        ],
    )
    def test_an_update_may_go_only_if_it_may_change_nothing(self, value, rules):
        opcode, operands = value.split(" t1", 1)
        before = [
            load("t1", 2, "t0", "m1"),
            f"t2: i32 = {opcode} [ORD=3] t1{operands}",
            store("t3", 4, "t1:1", "m2", value="t2"),
            ret("t3"),
        ]
        assert [each.rule for each in verdict_of(changed(before, [ret("t0")])).violations] == rules

    def test_one_of_any_operation_that_has_a_meaning_is_lost(self):
        value = "t2: i32 = bswap [ORD=3] t1"
        before = [load("t1", 2, "t0", "m1"), value, store("t3", 4, "t1:1", "m2", value="t2")]
        assert only(NAME, changed([*before, ret("t3")], [ret("t0")])).rule == "lost"

    def test_a_node_with_no_meaning_does_not_overwrite_it(self):
        after = OUT.replace("t1:", "t2:").replace("ORD=2", "ORD=3")
        before = [store("t1", 2, "t0", "m1"), after.replace("] t0", "] t1"), ret("t2")]
        assert only(NAME, changed(before, [after, ret("t2")])).rule == "lost"

    @pytest.mark.parametrize(
        "address", ["t92", "GlobalAddress:i32<ptr @g> 8192"], ids=["skewed", "far into a global"]
    )
    def test_one_is_lost_wherever_it_is(self, address):
        trace = self.without_the_first(Q, address=address, bits=64, value="Constant:i64<7>")
        assert only(NAME, trace).rule == "lost"

    def test_one_that_a_callee_sees_is_lost_although_it_is_overwritten(self):
        rest = [store("t3", 4, "t2", "m2"), ret("t3")]
        before = [store("t1", 2, "t0", "m1"), call("t2", 3, "t1"), *rest]
        assert only(NAME, changed(before, [call("t2", 3, "t0"), *rest])).rule == "lost"

    def test_one_to_a_stack_object_that_is_read_is_lost(self):
        slot = "FrameIndex:i32<0>"
        before = [store("t1", 2, "t0", "m1", slot), load("t2", 3, "t1", "m2", slot), ret("t2:1")]
        after = [load("t2", 3, "t0", "m2", slot), ret("t2:1")]
        assert only(NAME, changed(before, after)).rule == "lost"

    def test_one_may_be_overwritten_through_a_forwarded_pointer(self):
        saved = store("t1", 2, "t0", "m1", Q, value="t90")
        before = [
            saved,
            store("t2", 3, "t1", "m2"),
            load("t3", 4, "t2", "m3", Q),
            store("t4", 5, "t3:1", "m4", "t3"),
            ret("t4"),
        ]
        assert is_clean(changed(before, [saved, store("t4", 5, "t1", "m4"), ret("t4")]))

    @pytest.mark.parametrize(
        ("second", "kept", "rules"), [(8, 7, ["lost"]), (7, 7, []), (8, 8, [])]
    )
    def test_an_earlier_store_does_for_a_later_only_with_its_value(self, second, kept, rules):
        later = store("t2", 3, "t1", "m2", value=f"Constant:i32<{second}>")
        after = [store("t1", 2, "t0", "m1", value=f"Constant:i32<{kept}>"), ret("t1")]
        trace = changed([store("t1", 2, "t0", "m1"), later, ret("t2")], after)
        assert [each.rule for each in verdict_of(trace).violations] == rules

    def test_one_that_races_with_a_load_may_go(self):
        raced = load("t2", 3, "t0", "m2")
        first, last = store("t1", 2, "t0", "m1"), store("t3", 4, "t1", "m3")
        after = [raced, store("t3", 4, "t0", "m3"), ret("t3", "t2")]
        assert is_clean(changed([first, raced, last, ret("t3", "t2")], after))

    def test_neighbours_may_merge(self):
        before = [store("t1", 2, "t0", "m1"), store("t2", 3, "t1", "m2", P4), ret("t2")]
        assert is_clean(changed(before, [store("t3", 2, "t0", "m1", bits=64), ret("t3")]))


class TestLostTags:
    def test_a_store_that_lost_its_tag_is_untracked(self):
        bare = store("t2", 2, "t0", "m1").replace(" into %ir.m1", "")
        verdict = verdict_of(changed([store("t1", 2, "t0", "m1"), ret("t1")], [bare, ret("t2")]))
        assert (verdict.violations, verdict.tracked) == ([], 0)
        assert verdict.untracked == [
            "f bb.0: the store to %m1 may have lost its tag at Optimized lowered"
        ]

    def test_so_is_a_load(self):
        bare = load("t2", 2, "t0", "m1").replace(" from %ir.m1", "")
        before = [load("t1", 2, "t0", "m1"), ret("t1:1", "t1")]
        verdict = verdict_of(changed(before, [bare, ret("t2:1", "t2")]))
        assert (verdict.tracked, len(verdict.untracked)) == (0, 1)

    def test_a_load_that_is_gone_was_tracked_to_its_end(self):
        assert is_clean(changed([load("t1", 2, "t0", "m1"), ret("t1:1")], [ret("t0")]))


class TestBeforeTheFirstDag:
    SEQ_CST = "store atomic i64 7, ptr %p seq_cst, align 8"
    RELEASE = SEQ_CST.replace("seq_cst", "release")
    VOLATILE = "store volatile i64 7, ptr %p"

    def verdict(self, line, *nodes, facts=None, is_whole=False):
        ir = f"define void @f(ptr %p, ptr %q) {{\n{line}\n  ret void\n}}\n"
        block = [*nodes, ret(f"t{len(nodes)}")]
        trace = changed(block, ir=ir, machine="RET" if is_whole else None)
        trace.target, trace.only_selection_dag = facts or trace.target, is_whole
        return verdict_of(trace)

    def rules(self, *arguments, **options):
        return [each.rule for each in self.verdict(*arguments, **options).violations]

    def whole(self, kind="", name="t1", chain="t0"):
        return store(name, 2, chain, "p", kind=kind, bits=64, value="Constant:i64<7>")

    def halves(self, kind=""):
        return store("t1", 2, "t0", "p", kind=kind), store("t2", 3, "t1", "1", P4, kind=kind)

    @pytest.mark.parametrize(
        ("line", "kind"), [(SEQ_CST, ""), (SEQ_CST, "seq_cst"), (VOLATILE, "volatile")]
    )
    def test_a_split(self, line, kind):
        verdict = self.verdict(line, *self.halves(kind))
        [found] = verdict.violations
        assert (found.rule, found.earlier_stage, found.stage) == ("split", "IR", "Initial")
        assert (found.earlier_excerpt, found.nodes) == ((line,), ("t1", "t2"))
        assert verdict.tracked == 0

    def test_a_plain_store_may_be_split_but_is_untracked(self):
        verdict = self.verdict("store i64 7, ptr %p", *self.halves())
        assert (verdict.violations, verdict.tracked, len(verdict.untracked)) == ([], 0, 2)

    @pytest.mark.parametrize(
        ("line", "kind", "rules"),
        [
            (VOLATILE, "", ["weakened"]),
            (SEQ_CST, "", ["weakened"]),
            (SEQ_CST, "volatile", ["weakened"]),
            (SEQ_CST, "release", ["weakened"]),
            (RELEASE, "monotonic", ["weakened"]),
            (RELEASE, "release", []),
            (RELEASE, "seq_cst", []),
        ],
    )
    def test_a_weaker_access(self, line, kind, rules):
        assert self.rules(line, self.whole(kind)) == rules

    @pytest.mark.parametrize(("kind", "rules"), [("monotonic", []), ("unordered", ["weakened"])])
    def test_a_fence_makes_up_for_an_ordering(self, kind, rules):
        assert self.rules(self.SEQ_CST, fence("t1", 1, "t0"), self.whole(kind, "t2", "t1")) == rules

    @pytest.mark.parametrize(("line", "rules"), [(RELEASE, []), (SEQ_CST, ["weakened"])])
    def test_total_store_order_makes_up_for_a_release(self, line, rules):
        facts = TargetFacts(may_be_tso=True)
        assert self.rules(line, self.whole("monotonic"), facts=facts) == rules

    def test_with_one_thread_an_atomic_may_be_plain_but_not_split(self):
        facts = TargetFacts(may_strip_atomics=True)
        assert self.rules(self.SEQ_CST, self.whole(), facts=facts) == []
        assert self.rules(self.SEQ_CST, *self.halves(), facts=facts) == ["split"]

    def test_a_node_with_its_tag_may_be_another_access(self):
        both = f"{self.SEQ_CST}\nstore i32 7, ptr %p"
        libcall, small = call("t1", 2, "t0"), store("t2", 3, "t1", "p")
        assert self.rules(both, libcall, small, is_whole=True) == []
        assert "split" in self.rules(both, *self.halves(), is_whole=True)

    def test_an_update_that_is_a_plain_load_and_store(self):
        nodes = load("t1", 2, "t0", "p"), store("t2", 3, "t1:1", "p")
        line = "%old = atomicrmw xchg ptr %p, i32 7 monotonic"
        assert "weakened" in self.rules(line, *nodes, is_whole=True)


class TestStrictOperations:
    def merged(self, opcode="strict_frint", **rest):
        before = [
            f"t1: f32,ch = {opcode} nofpexcept [ORD=2] t0, t90",
            call("t2", 3, "t1:1"),
            f"t3: f32,ch = {opcode} nofpexcept [ORD=4] t2, t90",
            ret("t3:1", "t1", "t3"),
        ]
        after = ["t4: f32 = ROUND [ORD=2] t90", call("t2", 3, "t0"), ret("t2", "t4", "t4")]
        return changed(before, after, "Selected", **rest)

    def test_two_may_not_merge_across_a_call(self):
        found = only(NAME, self.merged())
        assert (found.rule, found.key) == ("merged", "Selected strict operation")

    def test_unless_they_are_exact_and_quiet(self):
        assert not verdict_of(self.merged("strict_fceil")).violations

    def test_unless_the_rounding_mode_is_fixed(self):
        ir = 'define void @f() {\n call float @llvm.x(metadata !"round.upward")\n ret void\n}'
        assert not verdict_of(self.merged(ir=ir)).violations

    def test_a_target_that_ignores_the_environment_leaves_them_untracked(self):
        verdict = verdict_of(self.merged(facts=TargetFacts(ignores_fp_environment=True)))
        assert (verdict.violations, len(verdict.untracked)) == ([], 2)

    def test_one_that_may_raise_stays_though_its_value_is_unused(self):
        before = ["t1: f32,ch = strict_fdiv [ORD=2] t0, t90, t91", ret("t1:1")]
        assert (
            only(NAME, changed(before, [ret("t0")], ir="define void @f() { ret void }")).rule
            == "lost"
        )


class TestWithoutDags:
    def function(self, body):
        return f"define void @f(ptr %p) {{\n{body}\n  ret void\n}}\n"

    @pytest.mark.parametrize(
        ("line", "instruction"),
        [
            ("call void %p()", "CALL %0"),
            ("tail call void @g(i32 1)", "TCRETURN @g"),
            ("call void @g()", "BLRF_lu10 @g"),
            ('call void asm sideeffect "", ""()', 'INLINEASM &"" [sideeffect]'),
            ("store volatile i8 0, ptr %p", "ST %0 :: (volatile store (s8) into %ir.p)"),
        ],
    )
    def test_an_effect_of_the_ir_is_in_the_code(self, line, instruction):
        assert not verdict_of(compiled(self.function(line), f"{instruction}\nRET")).violations
        found = only(NAME, compiled(self.function(line), "RET"))
        assert (found.stage, found.earlier_excerpt) == ("Machine code", (line,))

    @pytest.mark.parametrize(("left", "rules"), [("(s32)", ["split"]), ("release (s64)", [])])
    def test_an_atomic_store_stays_whole(self, left, rules):
        ir = self.function("store atomic i64 0, ptr %p release, align 8")
        verdict = verdict_of(compiled(ir, f"ST %0 :: (store {left} into %ir.p)\nRET"))
        assert [each.rule for each in verdict.violations] == rules

    def test_the_calls_of_the_entry_block_are_counted(self):
        ir = self.function("call void @g()\ncall void @g()")
        assert only(NAME, compiled(ir, "CALL @g\nRET")).rule == "lost"

    @pytest.mark.parametrize(
        "body",
        [
            "%r = call double @sqrt(double 2.0)",
            "ret void\ndead:\n call void @g()",
            "%r = call i32 @g() nounwind willreturn memory(none)",
            "call void @llvm.donothing()",
        ],
    )
    def test_a_call_that_may_go(self, body):
        assert not verdict_of(compiled(self.function(body), "RET")).violations

    def test_a_call_that_never_reached_the_dag(self):
        block = [store("t1", 2, "t0", "m1"), ret("t1")]
        trace = changed(block, ir=self.function("call void @g()"), machine="RET")
        assert "call of @g" in only(NAME, trace).message


class TestReservedRegisters:
    def rules(self, before, after):
        trace = changed(before, after)
        trace.target = TargetFacts(reserved=frozenset({"$mode"}))
        return [each.rule for each in verdict_of(trace).violations]

    def copy(self, name="t1", register="$mode", types="ch"):
        return f"{name}: {types} = CopyToReg [ORD=2] t0, Register:i32 {register}, Constant:i32<1>"

    def test_a_write_of_one_may_not_vanish(self):
        assert self.rules([self.copy(), ret("t1")], [ret("t0")]) == ["lost"]

    def test_it_may_be_built_anew(self):
        assert self.rules([self.copy(), ret("t1")], [self.copy("t2"), ret("t2")]) == []

    @pytest.mark.parametrize("change", [{"register": "$r0"}, {"types": "ch,glue"}])
    def test_other_copies_may_go(self, change):
        assert self.rules([self.copy(**change), ret("t1")], [ret("t0")]) == []
