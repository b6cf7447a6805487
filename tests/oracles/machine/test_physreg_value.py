import pytest
from traces import only, trace_of, violations

from dagfuzz.llvm.targets.facts import facts_for
from dagfuzz.model.facts import TargetFacts

NAME = "physreg-value"
X86 = facts_for("x86_64-unknown-linux-gnu")

CALL = "CALL64pcrel32 @g, <regmask $bl>, implicit $edi"
SET = "SETCCr 4, implicit $eflags"

# One subtraction whose flags have two readers, and an addition whose flags have one.
FLAGS_DAG = """
    t1: i32,ch = CopyFromReg t0, Register:i32 %0
    t2: i32,i32 = SUB32ri t1, TargetConstant:i32<1>
    t3: ch,glue = CopyToReg t0, Register:i32 $eflags, t2:1
    t4: i8 = SETCCr TargetConstant:i8<4>, t3:1
    t5: i32,i32 = ADD32ri t2, TargetConstant:i32<2>
    t6: ch,glue = CopyToReg t0, Register:i32 $eflags, t5:1
    t7: i8 = SETCCr TargetConstant:i8<4>, t6:1
    t8: ch,glue = CopyToReg t0, Register:i32 $eflags, t2:1
    t9: i32 = CMOV32rr t1, t5, TargetConstant:i8<4>, t8:1
"""
SUB = "%1 = SUB32ri %0, 1, implicit-def $eflags"
ADD = "%3 = ADD32ri %1, 2, implicit-def $eflags"
CMOV = "%5 = CMOV32rr %0, %3, 4, implicit $eflags"


def code(*lines, facts=X86):
    return trace_of(machine="\n".join(lines), facts=facts)


def scheduled(order, *lines):
    machine = "\n".join(lines) or None
    return trace_of(selected=FLAGS_DAG, schedule=order, machine=machine, facts=X86)


@pytest.mark.parametrize("facts", [X86, TargetFacts()])
def test_an_overwritten_argument_leads_to_glue(facts):
    violation = only(NAME, code("$edi = COPY %0", "$edi = COPY %1", CALL, facts=facts))
    assert "Glue the copies to CALL64pcrel32" in violation.fix
    assert violation.llvm_says == ""
    assert [line.rpartition("; ")[2] for line in violation.excerpt[1:]] == [
        "defines $edi",
        "overwrites it",
        "reads the wrong value",
    ]


def test_the_victim_is_the_reader_of_the_lost_register():
    trace = code("$edi = COPY %0", "$dil = COPY %1", "OUT8r implicit $dil", CALL)
    message = only(NAME, trace).message
    assert message.startswith("CALL64pcrel32")
    assert "the overlapping $dil" in message


@pytest.mark.parametrize(
    "lines",
    [
        ("CMP32ri %0, 1, implicit-def $eflags", ADD, f"%4 = {SET}"),
        ("%9 = SUB32ri %0, 1, implicit-def $eflags", ADD, f"%4 = {SET}"),
        (CALL + ", implicit-def $eax", "MUL32r %0, implicit-def $eax", "%1 = COPY $eax"),
        ("bb.0:", "liveins: $edi", "$edi = MOV32ri 1", "%0 = COPY $edi"),
    ],
    ids=["compare", "subtraction as compare", "result of a call", "argument"],
)
def test_a_write_with_one_purpose_is_lost(lines):
    assert only(NAME, code(*lines)).rule == "overwritten"


@pytest.mark.parametrize(
    "clobber",
    [ADD.replace("$eflags", "dead $eflags"), "CALL @g, <regmask $bl and 9 more...>"],
)
def test_the_verifier_sees_a_dead_clobber(clobber):
    violation = only(NAME, code(SUB, clobber, f"%4 = {SET}"))
    assert "undefined physical register" in violation.llvm_says


@pytest.mark.parametrize(
    "lines",
    [
        (SUB, ADD, f"%4 = {SET}"),
        ("$edi = COPY %0", "$edi = COPY %0", CALL),
        ("$edi = COPY %0", CALL, "$edi = COPY %1", CALL),
        ("$al = COPY %0", "$ah = COPY %1", "DIV8r %2, implicit $ax"),
        ("$rsp = COPY %0", "$rsp = COPY %1", "PUSH64r %2, implicit $rsp"),
        ("bb.0:", "liveins: $edi", "$edi = COPY %1", CALL),
        ("$edi = COPY %0", "$edi = COPY %1"),
        (CALL + ", implicit-def $edi", "$edi = COPY %1", CALL),
    ],
    ids=["unmarked", "same", "read", "disjoint", "reserved", "live-in", "no reader", "no result"],
)
def test_legal_overwrites(lines):
    assert violations(NAME, code(*lines)) == []


@pytest.mark.parametrize(
    "lines",
    [
        ("$sp = COPY %0", "$sp = COPY %1", "ADJCALLSTACKDOWN implicit-def $sp, implicit $sp"),
        ("SET_MODE %0, implicit-def $mode", "CALL @g, <regmask>", "%1 = FADD %0, implicit $mode"),
    ],
)
def test_in_an_unknown_back_end_a_register_may_be_reserved(lines):
    assert violations(NAME, code(*lines, facts=TargetFacts())) == []


@pytest.mark.parametrize("opcode", ['INLINEASM &"", 1, 12,', "CLI", "CLEAR_BYTES %0, 16,"])
def test_flags_may_be_a_by_product_that_is_not_marked_dead(opcode):
    assert violations(NAME, code(f"{opcode} implicit-def $eflags", ADD, f"%4 = {SET}")) == []


def test_a_deleted_call_may_leave_its_argument_behind():
    assert violations(NAME, code("$edi = COPY %0", "$edi = COPY %1", "%2 = COPY $edi")) == []


def test_only_the_schedule_shows_that_a_second_reader_wanted_the_first_value():
    lines = SUB, f"%2 = {SET}", ADD, f"%4 = {SET}", CMOV
    assert violations(NAME, code(*lines)) == []
    violation = only(NAME, scheduled("t1 t2 t3+t4 t5 t6+t7 t8+t9", *lines))
    assert violation.nodes == ("t2", "t9")
    assert "ADD32ri overwrites $eflags" in violation.message
    assert violation.llvm_says == ""


def test_a_clone_or_a_saved_copy_brings_the_value_back():
    start = SUB, f"%2 = {SET}"
    between = ADD, f"%4 = {SET}"
    clone = scheduled("t1 t2 t3+t4 t5 t6+t7 t2 t8+t9", *start, *between, SUB, CMOV)
    assert violations(NAME, clone) == []
    saved = *start, "%8 = COPY $eflags", *between, "$eflags = COPY %8", CMOV
    assert violations(NAME, scheduled("t1 t2 t3+t4 copy t5 t6+t7 copy t8+t9", *saved)) == []


def test_a_copy_of_the_wrong_value_does_not():
    lines = SUB, f"%2 = {SET}", ADD, "%8 = COPY $eflags", f"%4 = {SET}", "$eflags = COPY %8", CMOV
    assert only(NAME, scheduled("t1 t2 t3+t4 t5 copy t6+t7 copy t8+t9", *lines))


@pytest.mark.parametrize("intruder", ["XOR32ri", "SUB32ri"])
def test_an_instruction_that_no_node_stands_for_is_named_in_the_key(intruder):
    extra = f"%7 = {intruder} %0, 9, implicit-def $eflags"
    trace = scheduled("t1 t2 t3+t4 t8+t9", SUB, f"%2 = {SET}", extra, CMOV)
    expected = {"XOR32ri": "$eflags by XOR", "SUB32ri": "$eflags by a scheduled node"}
    assert only(NAME, trace).key == expected[intruder]


def test_a_value_is_followed_into_a_block_that_was_split_off():
    head = "bb.0:", "successors: %bb.1", SUB, f"%2 = {SET}"
    tail = "bb.1:", "liveins: $eflags", CMOV
    assert violations(NAME, scheduled("t1 t2 t3+t4 t8+t9", *head, *tail)) == []
    assert only(NAME, scheduled("t1 t2 t3+t4 t8+t9", *head, ADD, *tail))


def test_flags_that_a_copy_takes_are_wanted_only_if_the_copy_is_used():
    dag = """
        t1: ch,glue = LCMPXCHG8 t0
        t2: i32,ch,glue = CopyFromReg t1, Register:i32 $eflags, t1:1
        t3: ch,glue = LCMPXCHG8 t2:1
        t4: i32,ch,glue = CopyFromReg t3, Register:i32 $eflags, t3:1
        t5: ch,glue = CopyToReg t0, Register:i32 $eflags, {}
        t6: i8 = SETCCr TargetConstant:i8<4>, t5:1
    """
    exchange = "LCMPXCHG8 implicit-def $eflags :: (load store (s8))"
    parts = {"schedule": "t1+t2 t3+t4 t5+t6", "machine": f"{exchange}\n{exchange}\n%1 = {SET}"}
    assert violations(NAME, trace_of(selected=dag.format("t4"), facts=X86, **parts)) == []
    assert only(NAME, trace_of(selected=dag.format("t2"), facts=X86, **parts)).nodes == ("t2", "t6")


@pytest.mark.parametrize("argument", ["", ", implicit $eax"])
def test_a_glued_copy_takes_the_result_of_its_own_call(argument):
    dag = """
        t1: ch,glue = CALL t0
        t2: i32,ch,glue = CopyFromReg t1, Register:i32 $eax, t1:1
        t3: ch = RET t2, t2:1
    """
    own = "CALL @g, <regmask>, implicit-def $eax"
    other = f"CALL @h, <regmask>{argument}, implicit-def $eax"

    def found(*lines):
        machine = "\n".join((*lines, "RET %0"))
        return violations(
            NAME, trace_of(selected=dag, schedule="t1+t2 t3", machine=machine, facts=X86)
        )

    assert found(own, "%0 = COPY $eax", other) == []
    [violation] = found(own, other, "%0 = COPY $eax")
    assert violation.key == "register by a call"


def test_a_frozen_value_is_not_taken_for_an_argument_copy():
    dag = """
        t1: ch,glue = CALL64pcrel32 t0
        t2: i32 = COPY t0
        t3: ch,glue = CopyToReg t1, Register:i32 $edi, t2
        t4: ch,glue = CALL64pcrel32 t3, t3:1
    """
    machine = f"$edi = COPY %0\n{CALL}\n%2 = COPY %1\n$edi = COPY %2\n{CALL}"
    trace = trace_of(selected=dag, schedule="t2 t1 t3+t4", machine=machine, facts=X86)
    assert violations(NAME, trace) == []


def test_glue_alone_shows_that_a_carry_is_wanted():
    dag = "t1: i64,glue = ADDIC8 t0\nt2: i64 = SUBFE8 t1, t1:1"
    add = "%1 = ADDIC8 %0, 1, implicit-def $carry"
    subtract = "%2 = SUBFE8 %1, implicit $carry"
    machine = f"{add}\n%3 = SRADI %0, 1, implicit-def $carry\n{subtract}"
    parts = {"machine": machine, "facts": facts_for("powerpc64le")}
    assert violations(NAME, trace_of(**parts)) == []
    assert only(NAME, trace_of(selected=dag, schedule="t1+t2", **parts))


def test_a_node_is_followed_to_an_instruction_of_another_name():
    dag = """
        t1: i32,i32 = ADDSrr t0
        t2: ch,glue = CopyToReg t0, Register:i32 $cpsr, t1:1
        t3: i32 = ADCri t1, t2:1
    """
    machine = (
        "%1 = ADDrr %0, def $cpsr\nCMPri %0, implicit-def $cpsr\n%2 = ADCri %1, implicit $cpsr"
    )
    trace = trace_of(selected=dag, schedule="t1 t2+t3", machine=machine, facts=facts_for("armv7"))
    assert only(NAME, trace).nodes == ("t1", "t3")


def test_a_schedule_alone_shows_overlapping_flags():
    violation = only(NAME, scheduled("t1 t2 t3+t4 t5 t6+t7 t8+t9"))
    assert (violation.stage, violation.nodes) == ("Schedule", ("t2", "t5", "t9"))
    assert violations(NAME, scheduled("t1 t2 t3+t4 t5 t6+t7 t2 t8+t9")) == []
    assert violations(NAME, scheduled("t1 t2 t3+t4 copy t5 t6+t7 copy t8+t9")) == []


def test_the_key_survives_registers_and_widths():
    def key(register, clobber, reader):
        lines = f"{register} = COPY %0", f"{clobber} implicit-def {register}", reader
        return only(NAME, code(*lines)).key

    call = key("$edi", "MUL32r", CALL)
    assert call == key("$rsi", "DIV64r", "CALL64r %1, <regmask>, implicit $rsi")
    assert call != key("$cl", "MUL32r", "%2 = SHL32rCL %1, implicit $cl")
