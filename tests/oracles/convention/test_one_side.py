"""The convention's oracles that read one function, on hand-written code."""

import pytest
from traces import machine_of, only, trace_of, violations

from dagfuzz.formats.ir_reader import read_program
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.trace import Diagnostic
from dagfuzz.oracles import check_trace

DOWN = "ADJCALLSTACKDOWN {}, 0, implicit-def dead $sp, implicit $sp"
UP = "ADJCALLSTACKUP {}, 0, implicit-def dead $sp, implicit $sp"
MASK = "<regmask $fp $r8>"
RETURNS = "define i32 @f() {\n  ret i32 42\n}"
CALLS = "declare void @g(i32)\ndefine void @f() {\n  call void @g(i32 1)\n  ret void\n}"


def code(*lines, ir=CALLS, facts=None):
    trace = trace_of(machine="\n".join(lines), facts=facts)
    trace.program = ir and read_program(ir)
    trace.only_selection_dag = True
    return trace


def call(*setup, operands=f"{MASK}, implicit $r0", frame=0, after=(), **options):
    start = ["%0:gpr = MOVi 1", DOWN.format(frame), "%9:gpr = COPY $sp"]
    return code(*start, *setup, f"CALL @g, {operands}", UP.format(frame), *after, "RET", **options)


def store(offset, said=None, value="%0"):
    said = offset if said is None else said
    return f"SW {value}:gpr, %9:gpr, {offset} :: (store (s32) into stack + {said})"


@pytest.mark.parametrize("operands", ["", "implicit $lr", "implicit $flags", "implicit $r1"])
def test_a_result_that_the_return_does_not_read(operands):
    trace = code("%0:gpr = MOVi 42", "$r0 = COPY %0:gpr", f"RET {operands}", ir=RETURNS)
    found = only("call-operands", trace)
    assert found.rule == "unread-result"
    assert "LowerReturn" in found.fix


@pytest.mark.parametrize("operands", ["implicit $r0", "implicit $x0"])
def test_a_result_may_be_read_under_another_name(operands):
    trace = code("%0:gpr = MOVi 42", "$r0 = COPY %0:gpr", f"RET {operands}", ir=RETURNS)
    assert violations("call-operands", trace) == []


def test_a_register_that_is_set_for_its_own_sake_passes_nothing():
    ir = "define i32 @f(ptr %p) {\n  call void @llvm.stackrestore.p0(ptr %p)\n  ret i32 0\n}"
    lines = "%0:gpr = MOVi 42", "$sp = COPY %0:gpr", "RET"
    assert violations("call-operands", code(*lines, ir=ir)) == []
    assert violations("call-operands", code(*lines, ir=None)) == []


def test_an_argument_that_the_call_does_not_read():
    found = only("call-operands", call("$r0 = COPY %0:gpr", "$r1 = COPY %0:gpr"))
    assert found.rule == "unread-argument"
    assert found.message.startswith("$r1 ")


def test_two_arguments_in_one_register():
    found = only("call-operands", call("$r0 = COPY %0:gpr", "$r0 = COPY %0:gpr"))
    assert found.rule == "register-set-twice"


@pytest.mark.parametrize(
    ("stores", "frame", "rules"),
    [
        ([store(0), store(4)], 8, []),
        ([store(0), store(0)], 8, ["slots-overlap"]),
        ([store(0), store(2)], 8, ["slots-overlap"]),
        ([store(0, said=0), store(0, said=4)], 8, ["slots-overlap"]),
        ([store(0), store(4)], 4, ["frame-too-small"]),
        ([store(92), store(96)], 8, []),  # above an area that every frame has
        ([store(0), store(1, said=4)], 8, []),  # offsets that count words
        ([store(1, said=4), store(4, said=0)], 20, []),
    ],
)
def test_stack_slots(stores, frame, rules):
    trace = call(*stores, operands=MASK, frame=frame)
    assert [each.rule for each in violations("call-operands", trace)] == rules


def test_the_stores_of_a_byval_copy_may_overlap():
    ir = CALLS.replace("i32 1", "ptr byval([6 x i8]) null").replace("i32", "ptr byval([6 x i8])")
    assert violations("call-operands", call(store(0), store(2), frame=8, ir=ir)) == []


@pytest.mark.parametrize(
    ("operands", "is_bad"),
    [
        (f"{MASK}, implicit $r0", False),
        ("implicit-def dead $r0, implicit-def dead $lr, implicit $r0", False),
        ("implicit-def dead $lr, implicit $r0", True),
    ],
)
def test_a_call_clobbers_something(operands, is_bad):
    found = violations("call-clobbers", call("$r0 = COPY %0:gpr", operands=operands))
    assert ["getRegisterMask" in each.fix for each in found] == [True] * is_bad


def test_a_trap_that_is_spelt_like_a_call_need_not_clobber():
    trace = code("ECALLF_1r %0:gpr", "%1:gpr = COPY $r11", "RET")
    assert violations("call-clobbers", trace) == []


def test_a_call_that_passes_nothing_and_has_no_mask_is_not_judged():
    verdict = check_trace(call(operands="implicit-def dead $lr"))
    assert {"call-clobbers", "call-operands", "glued-copies"}.isdisjoint(verdict.judged)


@pytest.mark.parametrize(
    ("between", "by_dag", "is_bad"),
    [("MOVi 2", True, True), ("MOVi 2", False, False), ("IMPLICIT_DEF", True, False)],
)
def test_an_argument_that_is_computed_among_the_copies(between, by_dag, is_bad):
    setup = "$r0 = COPY %0:gpr", f"%1:gpr = {between}", "$r1 = COPY %1:gpr"
    trace = call(*setup, operands=f"{MASK}, implicit $r0, implicit $r1")
    trace.only_selection_dag = by_dag
    assert len(violations("glued-copies", trace)) == is_bad


def test_a_copy_to_an_unknown_stack_pointer_is_no_argument():
    setup = "%9:gpr = COPY $sp", "$sp = COPY %9:gpr", "%1:gpr = MOVi 2", "$r0 = COPY %1:gpr"
    trace = code(*setup, f"CALL @g, {MASK}, implicit $sp, implicit $r0", "RET")
    assert violations("glued-copies", trace) == []


def test_glue_that_selection_drops_is_blamed_on_the_node():
    copy = "t1: ch,glue = CopyToReg t0, Register:i32 $r0, Constant:i32<1>\n"
    glued = copy + "t2: ch = XISD::RET t1, Register:i32 $r0, t1:1"
    trace = trace_of(glued, selected=copy + "t2: ch = RET Register:i32 $r0, t1")
    assert only("glued-copies", trace).fix == "Give XISD::RET SDNPOptInGlue in the .td."
    assert "LowerReturn" in only("glued-copies", trace_of(glued.removesuffix(", t1:1"))).fix
    assert violations("glued-copies", trace_of(glued)) == []


def undefined(register):
    text = "*** Bad machine code: Using an undefined physical register ***\n- function: f\n"
    return Diagnostic("verifier", "undefined", f"{text}- operand 1:   {register}\n")


@pytest.mark.parametrize(("said", "is_bad"), [([undefined("$r1")], True), ([], False)])
def test_a_result_that_the_call_does_not_define_unless_it_is_reserved(said, is_bad):
    trace = call(operands=MASK, after=["%1:gpr = COPY $r1"])
    trace.verified, trace.diagnostics = True, said
    assert [each.rule for each in violations("glued-copies", trace)] == [
        "result-not-glued"
    ] * is_bad


def test_the_output_of_an_asm_goto_is_no_result_of_a_call():
    trace = trace_of(
        machine=f"""
        bb.0:
          successors: %bb.1
          INLINEASM_BR &"", 1, implicit-def $r1
        bb.1 (inlineasm-br-indirect-target):
          liveins: $r1
          {DOWN.format(0)}
          CALL @g, {MASK}
          {UP.format(0)}
          %1:gpr = COPY $r1
          RET
        """
    )
    trace.verified, trace.diagnostics = True, [undefined("$r1")]
    assert violations("glued-copies", trace) == []


RECORDS = TargetFacts(
    reserved=frozenset({"$sp"}), may_reserve_more=True, status=frozenset({"$flags"})
)
READS_FLAGS = f"""
    bb.0:
      successors: %bb.1
      CMP 1, 2, implicit-def $flags
      JE %bb.1, implicit $flags
    bb.1:
      successors: %bb.2
      CALL @g, {MASK}, implicit $flags
      JE %bb.2, implicit $flags
    bb.2:
      RET implicit $flags
"""


@pytest.mark.parametrize("facts", [TargetFacts(), RECORDS])
@pytest.mark.parametrize("said", [[], [Diagnostic("verifier", "barrier", "- instruction: $flags")]])
def test_flags_that_the_verifier_lets_pass_are_reserved(facts, said):
    trace = trace_of(machine=READS_FLAGS, facts=facts)
    trace.verified, trace.diagnostics = True, said
    assert check_trace(trace, ["physreg-defined", "physreg-value"]).violations == []
    trace.diagnostics = [undefined("implicit $flags")]
    assert violations("physreg-defined", trace)


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("OUT %0:gpr, %0:gpr", "hasSideEffects"),
        ("SH %0:gpr, %0:gpr, 0 :: (store (s16) into %ir.p)", "mayStore"),
        ("ADJCALLSTACKDOWN 0, 0", "stack pointer"),
        ("%1:gpr = LW %0:gpr, 0 :: (volatile load (s32) from %ir.p)", "mayLoad"),
        ("%1:gpr = LW %0:gpr, 0 :: (load (s32) from %ir.p)", None),
        ("CMP %0:gpr, %0:gpr, implicit-def dead $flags", None),
        ("LIFETIME_START %stack.0", None),
    ],
)
def test_what_dead_code_elimination_may_delete(line, fix):
    trace = code("%0:gpr = MOVi 1", line, "RET")
    trace.cleaned = trace.machine
    assert violations("effect-survives", trace) == []
    trace.cleaned = machine_of("RET")
    assert [fix in each.fix for each in violations("effect-survives", trace)] == [True] * bool(fix)


def test_a_store_that_an_earlier_pass_gave_another_opcode_is_not_lost():
    trace = code("%0:gpr = MOVi 1", "STsp %0 :: (store (s32))", "RET")
    trace.cleaned = code("%0:gpr = MOVi 1", "STri %0, %0 :: (store (s32))", "RET").machine
    assert violations("effect-survives", trace) == []


def test_a_load_whose_result_a_pseudo_defines_instead_is_not_lost():
    trace = code("%0:gpr = MOVi 1", "%1:gpr = LW %0, 0 :: (volatile load (s32))", "RET %1")
    trace.cleaned = code("%0:gpr = MOVi 1", "%1:gpr = RELOCATED_LW %0", "RET %1").machine
    assert violations("effect-survives", trace) == []
