from pathlib import Path

import pytest
from commands import X86

from dagfuzz.checking.checker import Checker, Outcome
from dagfuzz.formats.diagnostics import read_diagnostics
from dagfuzz.formats.ir_reader import read_program, read_type
from dagfuzz.formats.profile import read_profile
from dagfuzz.llvm.targets import TRIPLES, builtin_profile
from dagfuzz.model.settings import Settings
from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles import check_trace
from dagfuzz.strategies.repertoire import repertoire_of
from dagfuzz.triage.gaps import declared_gap
from dagfuzz.triage.probing.todo import is_lack


def asserting(condition):
    return f"llc: Lowering.cpp:9: void lower(): Assertion `{condition}' failed.\n"


@pytest.mark.parametrize(
    "condition",
    [
        'LC != RTLIB::UNKNOWN_LIBCALL && "Unexpected atomic op or value type!"',
        "!Subtarget.hasNewCompare() && !Subtarget.hasWideCompare()",
        '(Subtarget->hasVectors() || STI.hasFloats()) && "Wrong CPU"',
    ],
)
def test_an_operation_that_was_never_ported_is_a_gap_only_once_declared(condition):
    assert is_lack(read_diagnostics(asserting(condition))[0])
    assert not is_declared('constructs = ["sdiv"]', asserting(condition), "mul")


@pytest.mark.parametrize("condition", ["Subtarget.hasVectors() && VT.isVector()", "N->hasOneUse()"])
def test_an_assertion_about_the_node_is_a_bug_even_alone(condition):
    assert not is_lack(read_diagnostics(asserting(condition))[0])


VERDICTS = Path(__file__).parents[1] / "data" / "verdicts"
NO_MULTIPLY = "LLVM ERROR: Cannot select: t5: i32 = mul t2, t4\n"
NO_DIVIDE = "LLVM ERROR: Cannot select: t5: i32 = sdiv t2, t4\n"
NO_VARARGS = "error: <unknown>:0:0: in function f void (): no varargs\n"


def is_declared(entry, log, *opcodes, type_="i32", also=()):
    steps = [f"  %v{n + 1} = {opcode} {type_} %v{n}, %v0\n" for n, opcode in enumerate(opcodes)]
    body = f"{''.join(steps)}  store {type_} %v{len(steps)}, ptr %p\n  ret void\n"
    program = read_program(f"define void @f({type_} %v0, ptr %p) {{\n{body}}}\n")
    profile = read_profile(f'triple = "toy"\n[[unsupported]]\nreason = "Cannot select"\n{entry}')
    trace = Trace("f", diagnostics=read_diagnostics(log), observed=True)
    verdict = check_trace(trace)
    assert verdict.violations
    verdict.violations += also
    return bool(declared_gap(program, Outcome(X86, trace, verdict), profile))


def test_an_entry_covers_its_own_operation_and_no_other():
    entry = 'constructs = ["division"]\ntypes = ["i32"]'
    assert is_declared(entry, NO_DIVIDE, "sdiv")
    assert not is_declared(entry, NO_DIVIDE, "sdiv", type_="i64")
    assert not is_declared(entry, NO_MULTIPLY, "mul")
    assert not is_declared(entry, NO_MULTIPLY, "sdiv", "mul")
    assert not is_declared(entry, "LLVM ERROR: Cannot select: t5: ch = store t0, t1\n", "sdiv")


def test_a_missing_type_is_missing_as_a_lane_too():
    lanes = "<2 x i16>"
    assert is_declared('types = ["i16"]', NO_DIVIDE, "sdiv", type_=lanes)
    assert not is_declared('types = ["i16"]\nconstructs = ["sdiv"]', NO_DIVIDE, "sdiv", type_=lanes)


@pytest.mark.parametrize("says", ["Cannot select: mul", "Cannot select: i32 = mul"])
def test_an_entry_that_quotes_the_back_end_covers_any_program(says):
    entry = f'says = "{says}"'
    assert is_declared(entry, NO_MULTIPLY, "add", "shl")
    assert not is_declared(entry, NO_MULTIPLY.replace("mul", "mulhu"), "mul")
    assert not is_declared(entry, NO_DIVIDE, "mul", "sdiv")


def test_an_entry_for_one_extending_load_does_not_cover_other_loads():
    entry = 'says = "Cannot select: i16 = load anyext from i8"'
    log = "LLVM ERROR: Cannot select: t7: i16,ch = load<(load (s8) from %ir.p){}> t0, t2, undef\n"
    assert is_declared(entry, log.format(", anyext from i8"))
    assert not is_declared(entry, log.format(", sext from i8"))
    assert not is_declared(entry, log.format(""))


def test_an_orderly_refusal_is_a_finding_until_it_is_declared():
    assert is_declared('says = ["no varargs"]', NO_VARARGS, "add")
    assert not is_declared('constructs = ["variadic"]', NO_VARARGS, "add")
    assert not is_declared('says = "no varargs"', NO_VARARGS + "error: no stack\n", "add")


def test_a_gap_does_not_hide_an_earlier_violation():
    lost = Violation("effect-kept", "lost", "A store is gone")
    assert not is_declared('says = "Cannot select: mul"', NO_MULTIPLY, "mul", also=[lost])


def test_a_refusal_has_a_key_without_names():
    def refusals(function):
        said = read_diagnostics(NO_VARARGS.replace(" f ", f" {function} "))
        trace = Trace(function, diagnostics=said, observed=True)
        return [(v.oracle, v.rule, v.key) for v in check_trace(trace).violations]

    assert refusals("f") == refusals("g") == [("crash", "declined", "no varargs")]


@pytest.mark.parametrize(
    ("target", "construct", "type_"),
    [
        ("aarch64", "sitofp", "bfloat"),
        ("aarch64", "strict.fcmps", "bfloat"),
        ("x86_64", "canonicalize", "<8 x half>"),
        ("riscv64", "strict.fptrunc", "half"),
        ("powerpc64le", "frexp", "ppc_fp128"),
        ("msp430", "smul.fix", "i16"),
    ],
)
def test_what_a_front_end_emits_is_no_built_in_gap(target, construct, type_):
    profile = builtin_profile(target).under(Settings(TRIPLES[target]))
    assert repertoire_of(profile).accepts(construct, read_type(type_))


def test_a_lone_operation_that_crashes_a_shipping_target_is_a_finding():
    program = read_program((VERDICTS / "lone-operation-crash.ll").read_text())
    settings = Settings(TRIPLES["aarch64"])
    with Checker() as checker:
        outcome = checker.run(program, settings)
    assert outcome.verdict.violations
    assert declared_gap(program, outcome, builtin_profile("aarch64").under(settings)) is None
