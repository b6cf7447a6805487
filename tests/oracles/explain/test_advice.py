"""One message of LLVM's has many causes. The advice follows the facts that come with it."""

import pytest

from dagfuzz.formats.diagnostics import read_diagnostics
from dagfuzz.formats.paste import Paste
from dagfuzz.oracles import check_trace
from dagfuzz.oracles.explain.advice import advice_for


def violation_in(text, oracle):
    (trace,) = Paste(text.splitlines())
    return check_trace(trace, [oracle]).violations[0]


def unselected(node):
    (diagnostic,) = read_diagnostics(f"LLVM ERROR: Cannot select: {node}\n")
    return advice_for(diagnostic)


F32 = "\n  t1: f32,ch = CopyFromReg t0, Register:f32 %0"
I64 = "\n  t1: i64,ch = CopyFromReg t0, Register:i64 %0"


@pytest.mark.parametrize(
    ("node", "title", "fix"),
    [
        ("t3: i32 = ctpop t1", "no pattern", "(ISD::CTPOP, MVT::i32, Expand)"),
        ("t3: i32 = xor t1, t2", "no pattern", "pattern for xor for i32 that takes registers"),
        (f"t3: f32 = uint_to_fp t1{I64}", "no pattern", "(ISD::UINT_TO_FP, MVT::i64, Expand)"),
        ("t3: i32 = sign_extend_inreg t1, ValueType:ch:i8", "no pattern", "MVT::i8, Expand)"),
        ("t3: ch = br_jt t0, JumpTable:i32<0>, t2", "no pattern", "(ISD::BR_JT, MVT::Other,"),
        ("t3: i32,ch = stacksave t0", "no pattern", "(ISD::STACKSAVE, MVT::Other, Expand)"),
        ("t3: ch = vastart t0, t1, SrcValue:ch<null>", "no pattern", "MVT::Other, Custom)"),
        ("t3: i32 = XISD::HI TargetJumpTable:i32<0>", "target node", "with tjumptable"),
        ("t3: i32,ch = load<(load (s8)), anyext from i8> t0, t1", "extending", "for extloadi8"),
        ("t3: i32,ch = load<(load (s16)), sext from i16> t0, t1", "extending", "for sextloadi16"),
        (
            "t3: f64,ch = load<(load (s32)), anyext from f32> t0, t1",
            "extending",
            "setLoadExtAction(ISD::EXTLOAD, MVT::f64, MVT::f32, Expand)",
        ),
        (
            f"t3: ch = store<(store (s16)), trunc to f16> t0, t1, t2{F32}",
            "truncating",
            "setTruncStoreAction(MVT::f32, MVT::f16, Expand)",
        ),
        ("t3: ch = store<ST1[%p], trunc to i8> t0, t1, t2", "truncating", "for truncstorei8"),
        ("t3: i32,i32,ch = load<(load (s32)), <post-inc>> t0, t1", "indexed", "getPostIndexed"),
        ("intrinsic %llvm.x86.sse42.crc32.32.8", "intrinsic", "-mattr"),
        (
            f"t3: i32 = setcc t1, t1, setueq:ch{F32}",
            "condition code",
            "setCondCodeAction(ISD::SETUEQ, MVT::f32, Expand)",
        ),
        ("0x3: i32 = setcc 0x1, 0x1, 0x2\n  0x2: ch = setugt", "condition code", "ISD::SETUGT"),
        (f"t3: ch = br_cc t0, setlt:ch, t1, t1, t2{I64}", "br_cc", "(ISD::BR_CC, MVT::i64,"),
        ("t3: i16 = FrameIndex<0>", "a frame index", "getTargetFrameIndex"),
        ("t3: i32 = GlobalAddress<ptr @g> 0", "a global address", "(ISD::GlobalAddress, MVT::i32"),
        ("t3: i32 = GlobalTLSAddress<ptr @g> 0", "a global TLS address", "tglobaltlsaddr"),
        ("t3: i32 = ExternalSymbol'memcpy'", "an external symbol", "LowerCall"),
        ("t3: i32 = ConstantPool<double 1.0> 0", "a constant pool", "getTargetConstantPool"),
        ("t3: i32 = JumpTable<0>", "a jump table", "setMinimumJumpTableEntries"),
        ("t3: i32 = Constant<70000>", "a constant", "any imm of i32"),
        ("t3: f32 = ConstantFP<1.5>", "floating-point constant", "isFPImmLegal"),
        ("t3: i24 = add t1, t2", "illegal type", "legal type for i24"),
        ("t3: ch = AtomicFence t0, TargetConstant:i32<7>", "fence", "atomic_fence timm"),
    ],
)
def test_an_unselected_node_gets_the_hook_for_its_kind(node, title, fix):
    advice = unselected(node)
    assert title in advice.title
    assert fix in advice.fix


@pytest.mark.parametrize(
    ("node", "cause"),
    [
        ("t3: f32,ch = load<(load (s32))> t0, t1", "made f32 legal"),
        ("t3: i32,ch = load<(load (s32) from %ir.p, addrspace 3)> t0, t1", "address space 3"),
        ("t3: i32 = <<Unknown Target Node #512>> t1", "getTargetNodeName"),
        ("t3: i32 = <<Deleted Node!>>", "Return after ReplaceNode"),
        ("t3: ch,glue = callseq_start t0, TargetConstant:i32<0>", "timm"),
        ("unknown intrinsic #99999", "another list of intrinsics"),
    ],
)
def test_a_node_that_proves_no_cause_gets_no_fix(node, cause):
    advice = unselected(node)
    assert cause in " ".join(advice.likely)
    assert not advice.fix


def test_a_feature_is_not_blamed_where_no_pattern_starts_with_the_opcode():
    node = "t3: i32 = ctpop t1"
    error = f"LLVM ERROR: Cannot select: {node}"
    trace = f"ISEL: Starting selection on root node: {node}\n  Match failed at index 0\n"
    assert "predicate" in " ".join(violation_in(error, "selected").likely)
    assert "predicate" not in " ".join(violation_in(trace + error, "selected").likely)


@pytest.mark.parametrize(
    ("message", "advice"),
    [
        ("LLVM ERROR: Incomplete scavenging after 2nd pass", "within reach"),
        ("error: ran out of registers during register allocation", "getReservedRegs"),
        ("error: a.c:1:1: no registers from class available to allocate", "implicit Defs"),
        ("error: register allocation failed: maximum depth for recoloring reached", "exhaustive"),
        ("LLVM ERROR: Use not jointly dominated by defs.", "-verify-machineinstrs"),
        ("LLVM ERROR: unable to allocate function return #2", "CanLowerReturn"),
        ("error: no libcall available for fsin", "setLibcallImpl"),
        (
            "Target didn't implement TargetInstrInfo::storeRegToStackSlot!\n"
            "UNREACHABLE executed at TargetInstrInfo.h:1165!",
            "loadRegFromStackSlot",
        ),
        (
            "Call Frame Pseudo Instructions do not exist on this target!\n"
            "UNREACHABLE executed at TargetFrameLowering.h:425!",
            "eliminateCallFramePseudoInstr",
        ),
    ],
)
def test_errors_of_allocation_and_frame_lowering_are_known(message, advice):
    violation = violation_in(message, "crash")
    assert advice in " ".join([violation.message, violation.fix, *violation.likely])


def rejected(rule, code, at="", detail="", after="Instruction Selection", block=0):
    """The verifier's report, with `at` as its instruction, under the function that it prints."""
    listing = "\n".join(line if line[:3] == "bb." else f"  {line}" for line in code.split("; "))
    return violation_in(
        f"# After {after}\n# Machine code for function f: IsSSA, TracksLiveness\nbb.0.e:\n"
        f"{listing}\n# End machine code for function f.\n*** Bad machine code: {rule} ***\n"
        f"- function: f\n- basic block: %bb.{block} e (0x55)\n"
        + f"- instruction: {at}\n" * bool(at)
        + detail,
        "verifier",
    )


def undefined(register, before, reader, **options):
    rule, operand = "Using an undefined physical register", f"- operand 1: {register}\n"
    return rejected(rule, f"{before}; {reader}; RET", reader, operand, **options)


READ_FLAGS = "%2:gpr = CSEL %0:gpr, implicit $sr"
COPY = "%2:gpr = COPY $r0"


@pytest.mark.parametrize(
    ("register", "before", "reader", "fix"),
    [
        ("$r0", "JSR @g, <regmask $r9>; ADJCALLSTACKUP 0, 0", COPY, "getCopyFromReg"),
        ("$r0", "CALL @g, implicit-def $lr; ADJCALLSTACKUP 0, 0", COPY, "getRegisterMask"),
        ("$sr", "TST %0:gpr, %1:gpr", READ_FLAGS, "Add SR to the Defs of TST"),
        ("$sr", "%1:gpr = ADC %0:gpr, implicit killed $sr", READ_FLAGS, "kill flag on ADC"),
        ("$a7", "%1:gpr = MOV 1", "ADJCALLSTACKDOWN 0, 0, implicit $a7", "Reserve $a7"),
    ],
)
def test_an_undefined_register_is_explained_by_what_precedes_it(register, before, reader, fix):
    violation = undefined(register, before, reader)
    assert fix in violation.fix
    assert "isReturn" not in " ".join([violation.fix, *violation.likely])


def test_flags_that_cross_into_a_split_block_need_a_live_in():
    before = "successors: %bb.1; CMP %0:gpr, 1, implicit-def $sr; bb.1.e:"
    assert "addLiveIn" in undefined("$sr", before, READ_FLAGS, block=1).fix


@pytest.mark.parametrize(
    ("register", "before", "reader", "cause"),
    [
        ("$sr", "%1:gpr = MOV 1", READ_FLAGS, "SDNPInGlue"),
        ("$sr", "OUT %0:gpr, %1:gpr", READ_FLAGS, "Defs"),
        ("$sr", "%1:gpr = ADD %0:gpr, 1, implicit-def dead $sr", READ_FLAGS, "SDNPInGlue"),
        ("$r0", "%1:gpr = MOV 1", COPY, "addLiveIn"),
        ("$r1", "%1:gpr = MOV 1", "CALL @g, <regmask $r9>, implicit $r1", "CopyToReg is missing"),
    ],
)
def test_an_undefined_register_with_several_causes_gets_no_fix(register, before, reader, cause):
    violation = undefined(register, before, reader)
    assert cause in " ".join(violation.likely)
    assert not violation.fix


def test_an_error_after_a_later_pass_is_not_blamed_on_selection():
    after = "Post-RA pseudo instruction expansion pass"
    violation = undefined("$sr", "TST $r0, $r1", "$r2 = CSEL $r0, implicit $sr", after=after)
    assert "copyPhysReg" in violation.likely[0]
    assert not violation.fix


@pytest.mark.parametrize(
    ("ending", "last", "fix"),
    [
        ("unconditional branch but doesn't end with a", "BRA %bb.1", "Flag BRA isBarrier."),
        ("unconditional branch but doesn't end with a", "BNZ %0:gpr, %bb.1", ""),
        (
            "conditional branch/fall-through but ends with a",
            "BEQ %bb.1, implicit $sr",
            "Drop isBarrier from BEQ.",
        ),
        ("unconditional fall-through but ends with a", "BRA %bb.1", ""),
    ],
)
def test_a_wrong_barrier_is_named_only_if_the_branch_shows_it(ending, last, fix):
    code = f"successors: %bb.1; {last}; bb.1.x:; RET"
    assert rejected(f"MBB exits via {ending} barrier instruction!", code).fix == fix


@pytest.mark.parametrize(
    ("first", "follower", "fix"),
    [
        ("BEQ %bb.1, implicit $sr", "BRA %bb.1", "Flag BRA isTerminator."),
        ("JSR @g, <regmask $r9>", "ADJCALLSTACKUP 0, 0", "Drop isTerminator from JSR"),
    ],
)
def test_code_after_a_terminator_blames_the_one_whose_flag_is_wrong(first, follower, fix):
    rule = "Non-terminator instruction after the first terminator"
    detail = f"First terminator was:\t{first}\n"
    assert fix in rejected(rule, f"{first}; {follower}", follower, detail).fix


@pytest.mark.parametrize(
    ("machine_pass", "frame", "fact", "cause"),
    [
        ("X DAG->DAG", "ScheduleDAGRRList::Schedule", "while scheduling", ""),
        ("X DAG->DAG", "InstrEmitter::EmitMachineNode", "into instructions", "chain or glue"),
        ("Greedy Register Allocator", "InlineSpiller::spill", "Greedy", "storeRegToStackSlot"),
    ],
)
def test_a_pasted_backtrace_gets_only_the_causes_of_its_step(machine_pass, frame, fact, cause):
    dump = f"Stack dump:\n1. Running pass '{machine_pass}' on function '@f'\n#0 0x1f {frame}()"
    violation = violation_in(dump, "crash")
    assert fact in violation.message
    assert [cause in each for each in violation.likely[:1]] == [True] * bool(cause)
    assert not violation.fix
