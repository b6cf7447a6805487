from dataclasses import replace

import pytest
from commands import AARCH64, X86

from dagfuzz.checking.failure_place import FailurePlace, place_of
from dagfuzz.formats.ir_reader import read_program
from dagfuzz.model.settings import ReferenceSettings, Settings
from dagfuzz.model.violation import Violation
from dagfuzz.triage.identity import Identity, identify
from dagfuzz.triage.operations import operations_in, operations_of, take_out

LOST = Violation("memory-order", "unordered", "t1 and t2", nodes=("t1", "t2"), key="rebuilt")


def test_one_back_end_has_one_place_for_all_its_architectures():
    renamed = replace(LOST, message="t8 and t9", nodes=("t8", "t9"))
    assert place_of(LOST, X86) == place_of(renamed, Settings("i686-pc-windows-msvc", opt=0))


def test_a_lost_chain_is_one_bug_whether_or_not_the_access_is_volatile():
    assert place_of(LOST, X86) == place_of(replace(LOST, oracle="effect-order"), X86)


def test_back_ends_faults_and_keys_are_kept_apart():
    places = [X86, AARCH64, ReferenceSettings(), ReferenceSettings(fault="dropped-chain")]
    violations = [LOST, replace(LOST, key="rechained"), replace(LOST, oracle="effect-kept")]
    assert len({place_of(violation, place) for violation in violations for place in places}) == 12


SHARP = FailurePlace("x86", "crash", "assertion", "LegalizeOp | isLegal")
VAGUE = FailurePlace("x86", "crash", "signal", "the compiler died")
SELECT, XOR = "select i1 %c, i32 %x, i32 1", "xor i32 %x, 1"
LOAD, WIDE_XOR = "load i32, ptr %p, align 4", "xor i128 1, 2"
NAND, UMAX = (f"atomicrmw {name} ptr %p, i8 0 monotonic, align 1" for name in ("nand", "umax"))


def ir(*operations, convention=""):
    lines = "".join(f"  %r{number} = {op}\n" for number, op in enumerate(operations))
    return f"define {convention} void @f(ptr %p, i1 %c, i32 %x) {{\n{lines}  ret void\n}}\n"


@pytest.mark.parametrize(
    ("place", "first", "second", "same"),
    [
        (SHARP, [SELECT], [SELECT, LOAD], True),
        (SHARP, [SELECT], [SELECT, XOR], True),
        (SHARP, [NAND], [UMAX], True),
        (SHARP, [SELECT], [XOR], False),
        (SHARP, [XOR], [WIDE_XOR], False),
        (SHARP, [LOAD], [LOAD, XOR], False),
        (SHARP, [LOAD], [LOAD.replace("i32", "fp128")], False),
        (VAGUE, [SELECT], [SELECT, LOAD], True),
        (VAGUE, [SELECT], [SELECT, XOR], False),
        (VAGUE, [NAND], [UMAX], False),
    ],
)
def test_one_place_is_one_bug_only_with_the_same_operations(place, first, second, same):
    one, other = (Identity(place, operations_in(ir(*ops))) for ops in (first, second))
    assert one.is_same_bug(other) == other.is_same_bug(one) == same


def test_the_same_operations_in_another_place_are_another_bug():
    operations = operations_in(ir(SELECT))
    assert not Identity(SHARP, operations).is_same_bug(Identity(VAGUE, operations))


def test_where_the_place_says_little_a_bug_that_needs_o0_is_another():
    for place, same in (SHARP, True), (VAGUE, False):
        at_o0 = identify(place, ir(XOR), replace(X86, opt=0))
        assert at_o0.is_same_bug(identify(place, ir(XOR), X86)) == same


@pytest.mark.parametrize(
    "where", ["Legalized chain taken by PPCISD::LD_SPLAT", "RegReductionPQBase::RegPressureDiff"]
)
def test_a_target_node_or_the_scheduler_names_its_bug_whatever_ir_led_there(where):
    place = SHARP._replace(where=where)
    assert identify(place, ir(SELECT), X86).is_same_bug(identify(place, ir(XOR), X86))


def test_a_malformed_node_names_its_bug_whatever_it_was_made_from():
    node = Violation("node-shape", "wrong-signature", "t1", stage="Legalized", key="zero_extend")
    place, earlier = (place_of(replace(node, stage=at), X86) for at in ("Legalized", "Initial"))
    assert identify(place, ir(SELECT), X86).is_same_bug(identify(place, ir(XOR), X86))
    assert not identify(place, ir(SELECT), X86).is_same_bug(identify(earlier, ir(SELECT), X86))


def test_taking_a_bug_out_leaves_other_operations_and_other_types():
    program = read_program(ir(XOR, SELECT, WIDE_XOR, UMAX))
    rest = take_out(program, operations_in(ir(XOR)))
    kept = [(op.opcode, str(op.result.type)) for op in rest.ops() if op.result]
    assert kept == [("select", "i32"), ("xor", "i128"), ("atomicrmw", "i8")]
    assert take_out(program, operations_in(ir(NAND))) is None
    assert take_out(program, operations_in(ir(XOR, "mul i32 %x, %x"))) is None


def test_a_convention_can_be_taken_out():
    rest = take_out(
        read_program(ir(XOR, convention="coldcc")), operations_in(ir(convention="coldcc"))
    )
    assert operations_of(rest).telling == {"xor"}


def test_a_thread_local_variable_is_what_a_program_needs_however_it_is_reached():
    variable, store = "@g = weak thread_local global i32 0\n", "store i32 0, ptr @g\n  ret"
    direct = variable + ir().replace("ret", store)
    by_intrinsic = variable + ir("call ptr @llvm.threadlocal.address.p0(ptr @g)")
    plain = direct.replace("thread_local ", "")
    first, same, other = (identify(VAGUE, each, X86) for each in (direct, by_intrinsic, plain))
    assert first.is_same_bug(same) and not first.is_same_bug(other)
    rest = take_out(read_program(direct), first.operations)
    assert "thread_local" not in operations_of(rest).telling
