"""call-pairing and call-nesting."""

import pytest
from traces import dag_of, machine_of, only, schedule_of, trace_of, violations

from dagfuzz.llvm.targets.facts import facts_for

ZERO = "TargetConstant:i32<0>"
NAMED, MEMCPY = "TargetGlobalAddress:i32<ptr @f> 0", "TargetExternalSymbol:i32'memcpy'"
DIVIDE = "TargetExternalSymbol:i32'__divsi3'"


def start(name, chain, size=8):
    return f"{name}: ch,glue = callseq_start {chain}, TargetConstant:i32<{size}>, {ZERO}\n"


def finish(n, chain, callee=NAMED, size=8):
    """A call, t<n>, and the end of its sequence, t<n+1>."""
    return (
        f"t{n}: ch,glue = XISD::CALL {chain}, {callee}, RegisterMask:Untyped\n"
        f"t{n + 1}: ch,glue = callseq_end t{n}, TargetConstant:i32<{size}>, {ZERO}, t{n}:1\n"
    )


def chained_inside(callee):
    return start("t1", "t0") + start("t2", "t1") + finish(3, "t2", callee) + finish(5, "t4")


UNORDERED = (
    start("t1", "t0") + finish(2, "t1") + start("t4", "t0") + finish(5, "t4", DIVIDE)
) + "t7: ch = TokenFactor t3, t6"
DOWN, UP, CALL = "ADJCALLSTACKDOWN 8, 0\n", "ADJCALLSTACKUP 8, 0\n", "CALL @f, <regmask $r4>\n"


@pytest.mark.parametrize(
    "text",
    [
        start("t1", "t0") + finish(2, "t1"),
        UNORDERED,
        "t1: ch = XISD::TAIL_CALL t0, " + NAMED,
        # Dynamic alloca: a sequence with no call.
        start("t1", "t0", 0) + f"t2: ch,glue = callseq_end t1, {ZERO}, {ZERO}",
        # A join of a chain from inside the sequence and one from before it.
        start("t1", "t0") + "t2: ch = TokenFactor t0, t1\n" + finish(3, "t2"),
        # Bytes that are on the stack already are the start's second amount.
        f"t1: ch,glue = callseq_start t0, {ZERO}, TargetConstant:i32<8>\n" + finish(2, "t1"),
        # A later call that hangs from a side branch of the first.
        (start("t1", "t0") + finish(2, "t1") + "t4: ch = XISD::OUT t1\n" + start("t5", "t4", 4))
        + (finish(6, "t5", size=4) + "t8: ch = TokenFactor t7, t3"),
        # Fragments.
        finish(2, "t1"),
        start("t1", "t77"),
        start("t1", "t0", 4) + "t2: ch = TokenFactor t1, t77\n" + finish(3, "t2"),
    ],
)
@pytest.mark.parametrize("oracle", ["call-pairing", "call-nesting"])
def test_legal_dag(oracle, text):
    assert not violations(oracle, trace_of(text))


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ("no-start", start("t1", "t0") + finish(2, "t0") + "t4: ch = TokenFactor t1, t3"),
        ("no-start", start("t1", "t0") + finish(2, "t1") + finish(4, "t3")),
        ("no-end", start("t1", "t0") + "t2: ch = XISD::RET t1"),
        ("unequal-amounts", start("t1", "t0") + finish(2, "t1", size=16)),
    ],
)
def test_unpaired_in_a_dag(rule, text):
    assert only("call-pairing", trace_of(text)).rule == rule


def test_a_block_operand_derails_the_climb_once_it_is_ahead_of_the_chain():
    initial = start("t1", "t0") + finish(2, "t1", f"{NAMED}, BasicBlock:ch<back>")
    selected = f"""
    t1: ch,glue = ADJCALLSTACKDOWN {ZERO}, {ZERO}, t0
    t2: ch,glue = JSR {NAMED}, BasicBlock:ch<back>, t1
    t3: ch,glue = ADJCALLSTACKUP {ZERO}, {ZERO}, t2, t2:1
    """
    found = only("call-pairing", trace_of(initial, selected=selected))
    assert (found.stage, found.nodes) == ("Selected", ("t1", "t2", "t3"))
    assert found.llvm_says == "Must find call sequence start"
    assert "without the BasicBlock operand, and add that after selection" in found.fix


def test_a_branch_inside_a_sequence():
    branch = "t2: ch = brcond t1, Constant:i1<1>, BasicBlock:ch<trap>\n"
    found = only("call-pairing", trace_of(start("t1", "t0") + branch + finish(3, "t2")))
    assert found.rule == "branch-inside-sequence"
    assert "pseudo" in found.fix


@pytest.mark.parametrize(
    ("order", "rule"), [("t2+t3 t1", "no-start"), ("t1 t2", "no-end"), ("t1 t2+t3", None)]
)
def test_pairing_in_a_schedule(order, rule):
    trace = trace_of(start("t1", "t0") + finish(2, "t1"), schedule=order)
    assert [(v.rule, v.stage) for v in violations("call-pairing", trace)] == (
        [(rule, "Schedule")] if rule else []
    )


def test_pairing_in_machine_code():
    assert only("call-pairing", trace_of(machine=CALL + UP)).rule == "no-start"
    assert not violations("call-pairing", trace_of(machine=machine_of(CALL + UP, complete=False)))
    unequal = only("call-pairing", trace_of(machine=DOWN + CALL + "ADJCALLSTACKUP 16, 0"))
    assert unequal.llvm_says == "FrameDestroy <16> is after FrameSetup <8>"


def test_a_nest_that_the_chain_forces_is_blamed_on_the_dag_once():
    code = DOWN + DOWN + "CALL &memcpy, <regmask $r4>\n" + UP + CALL + UP
    trace = trace_of(chained_inside(MEMCPY), schedule="t1 t2 t3+t4 t5+t6", machine=code)
    found = only("call-nesting", trace)
    assert found.stage == "Initial"
    assert "memcpy" in found.message
    assert "byval" in found.fix
    assert not violations("call-pairing", trace)
    # A release build prints only the code, and must give the same bug the same key.
    assert only("call-nesting", trace_of(machine=code)).key == found.key


def test_different_inner_calls_are_different_bugs():
    inner = (MEMCPY, DIVIDE, NAMED, "TargetExternalSymbol:i32'__tls_get_addr'")
    keys = [only("call-nesting", trace_of(chained_inside(callee))).key for callee in inner]
    assert len(set(keys)) == len(inner)
    other_routine = chained_inside("TargetExternalSymbol:i64'__muldf3'")
    assert only("call-nesting", trace_of(other_routine)).key == keys[1]


def test_the_name_of_a_function_is_no_evidence():
    plain = only("call-nesting", trace_of(chained_inside(NAMED)))
    named = chained_inside(NAMED.replace("@f", "@TLS_memcpy"))
    assert only("call-nesting", trace_of(named)).key == plain.key


@pytest.mark.parametrize("order", ["t1 t4 t2+t3 t5+t6 t7", "t4 t1 t2+t3 t5+t6 t7"])
def test_unordered_calls_that_the_schedule_interleaves(order):
    found = only("call-nesting", trace_of(selected=UNORDERED, schedule=order))
    assert (found.stage, found.key) == ("Schedule", "a library call")
    assert not violations("call-nesting", trace_of(UNORDERED, schedule="t4 t5+t6 t1 t2+t3 t7"))


def test_a_fragment_of_a_schedule_may_lack_an_end():
    schedule = schedule_of("t1 t4 t5+t6", dag_of(UNORDERED), complete=False)
    for oracle in ("call-nesting", "call-pairing"):
        assert not violations(oracle, trace_of(schedule=schedule))
    schedule = schedule_of("t1 t4 t2+t3", dag_of(UNORDERED), complete=False)
    assert only("call-nesting", trace_of(schedule=schedule)).stage == "Schedule"


@pytest.mark.parametrize(("rest", "nests"), [(CALL + UP, False), (DOWN + CALL + UP + UP, True)])
def test_a_sequence_may_span_blocks(rest, nests):
    # The block in between is laid out there, but is not on the path.
    code = f"bb.0:\nsuccessors: %bb.2\n{DOWN}bb.1:\n{DOWN}{CALL}{UP}"
    code += f"bb.2:\nsuccessors: %bb.1\n{rest}"
    assert bool(violations("call-nesting", trace_of(machine=code))) == nests
    assert not violations("call-pairing", trace_of(machine=code))


def test_what_differs_by_target():
    swapped = trace_of(machine=UP + CALL + DOWN, facts=facts_for("amdgcn-amd-amdhsa"))
    assert not violations("call-pairing", swapped)
    no_frames = trace_of(chained_inside(MEMCPY), facts=facts_for("s390x-unknown-linux-gnu"))
    assert not violations("call-nesting", no_frames)


FRAME = "implicit-def dead $sp, implicit-def dead $flags, implicit $sp\n"
RESTORE = "$sp = COPY %1\n"


def sequence(size, body):
    return f"ADJCALLSTACKDOWN {size}, 0, {FRAME}{body}ADJCALLSTACKUP {size}, 0, {FRAME}"


ALLOCA = sequence(0, "$sp = COPY %2\n")


def test_the_stack_pointer_is_set_before_a_call():
    found = only("call-nesting", trace_of(machine=ALLOCA + sequence(8, RESTORE + CALL)))
    assert (found.rule, found.stage) == ("stack-pointer-moved", "Machine code")
    assert RESTORE.strip() in found.excerpt


@pytest.mark.parametrize(
    "code",
    [
        ALLOCA + sequence(8, CALL) + RESTORE,
        ALLOCA + sequence(0, RESTORE + CALL),
        ALLOCA + sequence(8, "$flags = COPY %1\n$r4 = COPY %1\n" + CALL),
        sequence(8, RESTORE + CALL),  # the stack pointer has only one value
        sequence(0, CALL + RESTORE) * 2,  # an alloca that probes the stack
    ],
)
def test_harmless_copies_to_the_stack_pointer(code):
    assert not violations("call-nesting", trace_of(machine=code))


def two_stack_stores(offset, is_argument=False, memory=""):
    """An argument, t3, in bytes 8 to 11 of the stack, and another store, t7."""
    stack, value = "Register:i32 $r1", "Constant:i32<1>"
    chain = "t3" if is_argument else "t0"
    text = (
        start("t1", "t0")
        + f"t2: i32 = add {stack}, Constant:i32<8>\n"
        + f"t3: ch = store<(store (s32))> t1, {value}, t2, undef:i32\n"
        + f"t9: i32,ch = CopyFromReg t0, {stack}\nt6: i32 = add t9, Constant:i32<{offset}>\n"
        + f"t7: ch = store<(store (s16){memory})> {chain}, {value}, t6, undef:i32\n"
        + finish(4, "t7" if is_argument else "t3")
        + "t8: ch = TokenFactor t5, t7"
    )
    return {"initial": text, "selected": text, "facts": facts_for("powerpc-unknown-linux-gnu")}


INSIDE, AFTER = "t9 t6 t1 t2 t3 t7 t4+t5 t8", "t9 t6 t1 t2 t3 t4+t5 t7 t8"


@pytest.mark.parametrize("offset", [7, 8, 11])
def test_a_store_from_outside_overwrites_an_argument(offset):
    found = only("call-nesting", trace_of(**two_stack_stores(offset), schedule=INSIDE))
    assert (found.rule, found.nodes) == ("argument-overwritten", ("t1", "t3", "t7"))


@pytest.mark.parametrize(
    ("stores", "order"),
    [
        (two_stack_stores(6), INSIDE),
        (two_stack_stores(12), INSIDE),
        (two_stack_stores(8), AFTER),
        (two_stack_stores(8, is_argument=True), INSIDE),  # pieces of one copy may overlap
        (two_stack_stores(8, memory=" into %ir.allocated"), INSIDE),
    ],
)
def test_stores_that_leave_the_arguments_alone(stores, order):
    assert not violations("call-nesting", trace_of(**stores, schedule=order))
