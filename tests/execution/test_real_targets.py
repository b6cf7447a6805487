import random
import shutil
from contextlib import closing
from dataclasses import replace

import pytest
from commands import AARCH64, X86
from executing import function, needs_extra

from dagfuzz.checking.checker import Checker
from dagfuzz.checking.trials import wrong_result
from dagfuzz.execution.emulated_cpus import machines
from dagfuzz.execution.executor import RealExecutor
from dagfuzz.execution.narrowing import runnable
from dagfuzz.formats.ir_reader import read_program, read_type
from dagfuzz.llvm.targets import TRIPLES, builtin_profile
from dagfuzz.model.engine import Detail
from dagfuzz.model.settings import Settings
from dagfuzz.reduce.program import reduce_program
from dagfuzz.strategies import build_program, random_recipe

pytestmark = needs_extra

# It needs no library routine on any target, so no runtime has to be built for it.
CONVENTIONS = """
@g = internal global i32 0, align 4
declare signext i8 @narrow(i16 zeroext, i64, double, ptr byval({ i8, i32 }) align 4, ptr)
declare void @variadic(i32, ...)
define i64 @f(ptr %p, i8 signext %a, i64 %b, double %d, ptr %callee) {
  %s = alloca i32, align 4
  store i32 5, ptr %s, align 4
  %old = load volatile i32, ptr @g, align 4
  store volatile i32 %old, ptr %p, align 4
  %r = call signext i8 @narrow(i16 zeroext -2, i64 %b, double %d,
                               ptr byval({ i8, i32 }) align 4 %p, ptr %s)
  %new = load i32, ptr %s, align 4
  call void (i32, ...) @variadic(i32 %new, i64 %b, double %d, i32 7)
  %sum = add i8 %r, %a
  %wide = tail call i64 %callee(i8 %sum)
  ret i64 %wide
}
"""
SHAPES = ("ptr", "<2 x i32>", "<3 x float>", "<4 x i32>", "<8 x i32>", "[3 x { i64, i8 }]")
# The marker compiles to `movl $0x11223344, %eax`, whose five bytes a test replaces.
MARKER = "ret i32 287454020"
MARKED = function(MARKER, "", "i32")


@pytest.fixture(scope="module")
def checker():
    with Checker(oracles=["execution"], execute=True) as made:
        yield made


@pytest.fixture
def without_qemu(monkeypatch):
    monkeypatch.setattr("dagfuzz.execution.runners.choice._qemu", lambda *_: None)
    monkeypatch.setattr("dagfuzz.execution.runners.choice._host_words", frozenset)


def triple_of(machine):
    other_order = {
        "aarch64_be": "aarch64_be-unknown-linux-gnu",
        "armeb": "armebv7-unknown-linux-gnueabihf",
        "mipsel": "mipsel-unknown-linux-gnu",
        "mips64el": "mips64el-unknown-linux-gnuabi64",
        "powerpc64": "powerpc64-unknown-linux-gnu",
    }
    return (TRIPLES | other_order)[machine]


@pytest.fixture
def miscompile(checker, monkeypatch):
    """Makes the compiler emit other code for the marker, at the given levels."""
    compile_ = checker.compiler.compile

    def plant(code, levels=(0, 1, 2, 3)):
        def wrong(ir, settings, detail):
            output = compile_(ir, settings, detail)
            if detail is not Detail.OBJECT or settings.opt not in levels:
                return output
            padded = bytes.fromhex(code).ljust(5, b"\x90")
            return replace(output, code=output.code.replace(bytes.fromhex("b844332211"), padded))

        monkeypatch.setattr(checker.compiler, "compile", wrong)

    return plant


@pytest.mark.parametrize("target", [*machines(), "thumb"])
def test_both_sides_of_a_call_agree_with_the_interpreter(checker, target):
    is_embedded = target == "thumb" or machines()[target].unicorn
    if not (is_embedded or shutil.which("qemu-aarch64")):
        pytest.skip("needs qemu-user")
    # These take no notice of `byval`, and pass the pointer itself.
    ir = CONVENTIONS.replace("byval({ i8, i32 })", "") if target[0] == "s" else CONVENTIONS
    ir = ir.replace("i32 7", "i64 7") if target == "sparcv9" else ir
    outcome = checker.run(ir, Settings(triple_of(target)), oracles=["execution"])
    assert (outcome.not_executed, outcome.verdict.violations) == ("", [])
    assert len(outcome.trace.trials) > 4
    assert len(outcome.trace.trials[0].actual.log) >= (5 if is_embedded else 3)


def test_generated_programs_run_together_with_library_routines(checker):
    profile, rng = runnable(builtin_profile("x86_64")).under(X86), random.Random(3)
    profile = replace(profile, conventions=())
    programs = [build_program(random_recipe(rng, profile), profile) for _ in range(20)]
    division = function("%r = udiv i128 %a, %b; ret i128 %r", "i128 %a, i128 %b", "i128")
    outcomes = list(checker.run_each([*programs, read_program(division)], X86))
    assert [outcome.verdict.violations for outcome in outcomes] == [[]] * 21
    assert sum(bool(outcome.trace.trials) for outcome in outcomes) >= 19
    assert outcomes[-1].trace.trials


@pytest.mark.parametrize(
    ("code", "rule", "words"),
    [
        ("b801000000", "result", "got i32 0x1"),
        ("ebfe", "endless", "still running"),
        ("0f05", "trap", "system call"),
        ("cd80", "trap", "exception 128"),
        ("31c0 8800", "stray-access", "writes to 0x0"),
        ("58 8800 50", "stray-access", "writes to the code"),
        ("54 c3", "bad-jump", "jumps to the data"),
    ],
)
def test_wrong_code_is_stopped_and_reported(checker, miscompile, code, rule, words):
    miscompile(code)
    violation = wrong_result(checker.run(MARKED, X86, oracles=["execution"]).verdict)
    assert violation.rule == rule
    assert words in violation.message


@pytest.mark.parametrize(
    ("code", "words"),
    [("31db", "callee-saved register RBX"), ("54 5d", "register RBP")],
)
def test_what_a_caller_keeps_must_be_intact(checker, miscompile, code, words):
    miscompile(code)
    ir = function('%x = call i32 asm sideeffect "", "={eax},0"(i32 287454020); ret void', "")
    assert words in wrong_result(checker.run(ir, X86, oracles=["execution"]).verdict).message


def test_an_instruction_that_the_emulator_lacks_is_neither_a_finding_nor_a_pass(
    checker, miscompile, without_qemu
):
    miscompile("62f17d48ef")
    outcome = checker.run(MARKED, X86)
    assert outcome.not_executed == (
        "cannot run an instruction that the embedded emulator lacks; "
        "QEMU is not installed (apt-get install qemu-user)"
    )
    assert (outcome.verdict.ran, outcome.verdict.violations) == ([], [])


@pytest.mark.parametrize(
    ("levels", "words"), [((2,), "optimised code is the odd"), ((0, 2), "the same")]
)
def test_a_mismatch_is_run_again_at_o0(checker, miscompile, levels, words):
    miscompile("b801000000", levels)
    assert words in wrong_result(checker.run(MARKED, X86).verdict).excerpt[-1]


def test_what_the_emulator_gets_wrong_is_skipped(checker, without_qemu):
    ir = function("%old = atomicrmw min ptr %p, i32 0 monotonic, align 4; ret void")
    for features, reason in ("", ""), ("+lse", "cannot run `ldsmin`"):
        outcome = checker.run(ir, replace(AARCH64, features=features), oracles=["execution"])
        assert (outcome.not_executed.partition(",")[0], outcome.violations) == (reason, {})


def test_a_float_that_the_emulator_rounds_twice_is_skipped(checker, without_qemu):
    # The product lies halfway between two floats, and only the tiny addend says which is nearer.
    body = (
        "store volatile i32 1121495372, ptr %p; %a = load volatile float, ptr %p; "
        "%r = call float @llvm.fma.f32(float %a, float 10.0, float 0xBBD0000000000000); "
        "ret float %r"
    )
    ir = function(body, "ptr %p", "float", "declare float @llvm.fma.f32(float, float, float)")
    outcome = checker.run(ir, Settings(TRIPLES["powerpc"]), oracles=["execution"])
    assert outcome.not_executed.startswith("cannot run `fmadds`, which the embedded emulator gets")


def test_a_conditional_access_in_thumb_code_runs_as_written(checker):
    pair, load = "<2 x float>", "@llvm.masked.load.v2f32.p0"
    rest = f"{pair} <float -1.5, float 10.0>"
    ir = function(
        f"%r = call {pair} {load}(ptr %p, i32 8, <2 x i1> %on, {rest}); ret {pair} %r",
        "ptr %p, <2 x i1> %on",
        pair,
        f"declare {pair} {load}(ptr, i32, <2 x i1>, {pair})",
    )
    outcome = checker.run(ir, Settings("thumbv7-unknown-linux-gnueabihf"), oracles=["execution"])
    assert (outcome.not_executed, outcome.verdict.violations) == ("", [])


def test_a_log_that_is_cut_short_is_not_compared(monkeypatch, without_qemu):
    monkeypatch.setattr("dagfuzz.execution.runners.embedded._MOST_EVENTS", 2)
    ir = function("store volatile i8 0, ptr %p; " * 3 + "ret void")
    with Checker(execute=True) as checker:  # its emulator's process starts after the patch
        assert "accesses near volatile" in checker.run(ir, X86, oracles=["execution"]).not_executed


def test_a_routine_with_another_convention_is_never_called(checker):
    ir = function(f"%r = srem i128 %a, {2**122}; ret i128 %r", "i128 %a", "i128")
    outcome = checker.run(ir.replace(") {", ") minsize {"), Settings(TRIPLES["i686"]))
    assert outcome.not_executed == "cannot run a call of __modti3, which the runtime lacks"


def test_a_function_that_does_not_compile_spoils_no_other(checker):
    broken = read_program(function("ret double 0.0", "", "double"))
    fine = read_program(MARKED)
    with closing(RealExecutor(checker.compiler)) as executor:
        settings = replace(X86, features="-sse")
        executions = executor.execute([fine, broken, fine], settings)
    assert [bool(execution.trials) for execution in executions] == [True, False, True]
    assert "does not compile" in executions[1].skipped


def test_a_wrong_result_shrinks(checker, miscompile):
    miscompile("b801000000")
    ir = function(
        f"%x = or i32 %a, 1; %y = udiv i32 7, %x; store i32 %y, ptr %p; {MARKER}",
        "ptr %p, i32 %a",
        "i32",
    )

    def differs(program):
        return bool(checker.run(program, X86, oracles=["execution"]).violations)

    assert reduce_program(read_program(ir), differs).size == 0


@pytest.mark.parametrize("target", machines())
def test_the_layout_is_llvms(target):
    llvm = pytest.importorskip("llvmlite.binding")
    llvm.initialize_all_targets()
    data = llvm.Target.from_triple(triple_of(target)).create_target_machine().target_data
    layout = machines()[target].platform.layout
    for type_ in builtin_profile(triple_of(target)).types + tuple(map(read_type, SHAPES)):
        module = llvm.parse_assembly(f"@g = external global {{ i8, {type_} }}")
        size = data.get_abi_size(module.get_global_variable("g").global_value_type)
        assert layout.size(read_type(f"{{ i8, {type_} }}")) == size, type_
