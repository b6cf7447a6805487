import pytest
from toy import RecordingWorld, compile_body, opcodes

from dagfuzz.errors import DagfuzzError
from dagfuzz.formats.dag import read_dag
from dagfuzz.model.settings import ReferenceSettings
from dagfuzz.reference import register_instruction, run_reference
from dagfuzz.reference.simulator import SimulationError, simulate
from dagfuzz.reference.toy import target

WORD = 1 << 32


def run(body, *arguments, **options):
    world = RecordingWorld()
    world.memory[:32] = range(1, 33)
    trace = compile_body(body, **options)
    return simulate(trace.machine, [each % WORD for each in arguments], world), world


@pytest.mark.parametrize(
    ("operation", "expected"),
    [
        ("sub", -10),
        ("mul", -21),
        ("sdiv", -2),
        ("srem", -1),
        ("udiv", (WORD - 7) // 3),
        ("ashr", -1),
        ("lshr", (WORD - 7) >> 3),
        ("shl", -56),
    ],
)
def test_arithmetic_on_minus_seven_and_three(operation, expected):
    for right in ("%b", "3"):
        result, _ = run(f"%x = {operation} i32 %a, {right}; ret i32 %x", 0, -7, 3)
        assert result == expected % WORD


@pytest.mark.parametrize(("predicate", "expected"), [("slt", 1), ("ult", 2), ("ne", 1), ("sge", 2)])
def test_a_narrow_comparison_knows_its_sign(predicate, expected):
    body = f"%n = trunc i32 %a to i8; %c = icmp {predicate} i8 %n, 1"
    assert run(f"{body}; %x = select i1 %c, i32 1, i32 2; ret i32 %x", 0, 0x1FF, 0)[0] == expected


@pytest.mark.parametrize("tie_breaks", [b"", b"\1\0"])
def test_flags_that_cannot_be_recomputed_are_saved_however_their_readers_interleave(tie_breaks):
    body = "%s0 = add i32 %b, 0; "
    for n in range(4):
        body += f"%x{n} = load volatile i32, ptr %p; %c{n} = icmp ne i32 %a, %x{n}; "
    for at, n in enumerate((0, 1, 2, 3, 0, 1, 2)):
        body += f"%s{at + 1} = select i1 %c{n}, i32 %s{at}, i32 0; "
    body += "ret i32 %s7"
    assert "saved flags" in compile_body(body, tie_breaks=tie_breaks).events
    result, world = run(body, 0, 5, 6, tie_breaks=tie_breaks)
    assert (result, world.log) == (6, [("load", 0)] * 4)


def test_phis_are_read_before_they_are_written():
    body = """br label %loop
        loop:
        %x = phi i32 [ %a, %entry ], [ %y, %loop ]
        %y = phi i32 [ %b, %entry ], [ %x, %loop ]
        call void @llvm.toy.out(i32 %x)
        %c = icmp eq i32 %x, %a
        br i1 %c, label %loop, label %done
        done:
        ret i32 %y"""
    result, world = run(body, 0, 5, 6)
    assert (result, world.log) == (5, [("llvm.toy.out", 5), ("llvm.toy.out", 6)])


@pytest.mark.parametrize("size", [7, 20])
def test_a_callee_sees_register_stack_and_byval_arguments(size):
    call = f"call i32 @h(i32 %a, i8 -1, i32 3, i32 4, i16 -2, ptr byval([{size} x i8]) %p)"
    result, world = run(f"%x = {call}; ret i32 %x", 0, 5, 6)
    assert result == 7
    assert world.log == [(2048, 5, 255, 3, 4, 65534, bytes(range(1, size + 1)))]


def test_stack_parameters_are_read():
    parameters = "i32 %a, i32 %b, i32 %c, i32 %d, i8 %e, i32 %f"
    body = "%x = sext i8 %e to i32; %y = add i32 %x, %f; ret i32 %y"
    assert run(body, 0, 0, 0, 0, 255, 10, parameters=parameters)[0] == 9


def test_a_folded_update_still_makes_both_volatile_accesses():
    body = "%x = load volatile i32, ptr @g; %y = add i32 %x, %a; store volatile i32 %y, ptr @g"
    _, world = run(f"{body}; call void @llvm.toy.count(i32 %b); ret i32 0", 0, 5, 6)
    assert world.log == [("load", 1024), ("store", 1024, 5), ("llvm.toy.count", 6)]


@pytest.mark.parametrize(("low", "high"), [(1, 10), (-1, 11)])
def test_a_carry_passes_along_glue(low, high):
    dag = read_dag(f"""
        t0: ch,glue = EntryToken
        t1: i32,glue = addc Constant:i32<{low}>, Constant:i32<1>
        t2: i32,glue = adde Constant:i32<4>, Constant:i32<6>, t1:1
        t3: ch,glue = CopyToReg t0, Register:i32 $r0, t2
        t4: ch = ToyISD::RET_GLUE t3, Register:i32 $r0, t3:1""")
    machine = run_reference(dag, ReferenceSettings()).machine
    assert simulate(machine, [0] * 4, RecordingWorld()) == high


def test_an_endless_loop_runs_out_of_fuel():
    machine = compile_body("br label %loop; loop:; br label %loop").machine
    with pytest.raises(SimulationError, match="not returned after 50 blocks"):
        simulate(machine, [0, 0, 0], RecordingWorld(), fuel=50)


@pytest.fixture
def own_target(monkeypatch):
    monkeypatch.setattr(target, "_toy", target.toy())


def test_a_registered_instruction_is_selected_and_runs(own_target):
    register_instruction("MADD32", "(add:i32 (mul i32:a i32:b) i32:c)", clobbers=["$flags"])
    body = "%x = mul i32 %a, %b; %y = add i32 %a, %x; ret i32 %y"
    assert opcodes(compile_body(body)) == ["MADD32", "RET"]
    assert run(body, 0, 5, 6)[0] == 35


@pytest.mark.parametrize(
    ("name", "pattern", "complaint"),
    [
        ("ADD32rr", "(add:i32 i32:a i32:b)", "not a new identifier"),
        ("X", "(add:i32 i32:a", "balanced"),
        ("X", "(addd:i32 i32:a i32:b)", "did you mean 'add'"),
        ("X", "(add:i32 i32:a)", "takes 2 operands"),
        ("X", "(add i32:a i32:b)", "have a type"),
        ("X", "(add:i32 (load:i32 addr:p) (load:i32 addr:q))", "at most once"),
    ],
)
def test_a_bad_instruction_is_refused(own_target, name, pattern, complaint):
    with pytest.raises(DagfuzzError, match=complaint):
        register_instruction(name, pattern)
