"""What code needs of a runtime: thread-local variables, and the routines that Zig's lacks."""

from dataclasses import replace

import pytest
from commands import X86
from executing import function, needs_extra, needs_qemu

from dagfuzz.checking.checker import Checker
from dagfuzz.checking.trials import Thoroughness
from dagfuzz.llvm.targets import TRIPLES
from dagfuzz.model.settings import Settings

pytestmark = needs_extra

THREADS = """
@general = external thread_local global i32
@local = internal thread_local(localdynamic) global i32 1
@initial = external thread_local(initialexec) global i32
@own = dso_local thread_local(localexec) global i32 2
declare void @h(ptr)
define i32 @f() {
  %a = load i32, ptr @general
  %b = load i32, ptr @local
  store i32 %a, ptr @initial
  store i32 %b, ptr @own
  %address = call ptr @llvm.threadlocal.address.p0(ptr @own)
  call void @h(ptr %address)
  ret i32 %b
}
"""
EMBEDDED = ("x86_64", "aarch64", "riscv64", "powerpc", "s390x")
UNDER_QEMU = ("i686", "arm", "mips", "mips64", "powerpc64le", "loongarch64")


@pytest.fixture(scope="module")
def run():
    with Checker(oracles=["execution"], execute=True) as checker:

        def checked(ir, settings, thoroughness=Thoroughness.SHRINKING):
            outcome = checker.run(ir, settings, thoroughness=thoroughness)
            assert (outcome.not_executed, outcome.verdict.violations) == ("", [])
            return outcome.trace.trials

        yield checked


@pytest.mark.parametrize(
    "target", [*EMBEDDED, *(pytest.param(each, marks=needs_qemu) for each in UNDER_QEMU)]
)
def test_each_model_of_thread_local_variable_is_linked(run, target):
    trials = run(THREADS, Settings(TRIPLES[target], relocation="pic"), Thoroughness.IN_BATCH)
    assert (trials[0].runner == "the embedded emulator") >= (target in EMBEDDED)


@pytest.mark.parametrize("type_", ["float", "double", "x86_fp80", "fp128"])
def test_rounding_to_bfloat(run, type_):
    body = f"%r = fptrunc {type_} %x to bfloat; ret bfloat %r"
    assert len(run(function(body, f"{type_} %x", "bfloat"), X86)) > 50


@pytest.mark.parametrize("cpu", ["i686", "pentium4"])
def test_a_bfloat_is_given_where_the_libcall_expects_it(run, cpu):
    body = "%r = fptrunc float %x to bfloat; store bfloat %r, ptr %p; ret void"
    assert len(run(function(body, "float %x, ptr %p"), Settings(TRIPLES["i686"], cpu=cpu))) > 5


@needs_qemu
def test_altivec_keeps_subnormals(run):
    body = "%r = fadd <4 x float> splat (float 0x36A0000000000000), %x; ret <4 x float> %r"
    settings = Settings(TRIPLES["powerpc"], cpu="g4")
    assert len(run(function(body, "<4 x float> %x", "<4 x float>"), settings)) > 50


@pytest.mark.parametrize(
    ("name", "result"), [("rint", "double"), ("roundeven", "double"), ("lround", "i64")]
)
def test_rounding_to_a_whole_number(run, name, result):
    body = f"%r = call {result} @llvm.{name}(double %x); ret {result} %r"
    assert len(run(function(body, "double %x", result), X86)) > 50


@pytest.mark.parametrize("name", ["minimum", "maximum", "minimumnum", "maximumnum"])
def test_the_least_and_the_greatest(run, name):
    body = f"%r = call float @llvm.{name}(float %x, float %y); ret float %r"
    settings = replace(X86, triple=TRIPLES["riscv64"])
    assert len(run(function(body, "float %x, float %y", "float"), settings)) > 50


@pytest.mark.parametrize("type_", ["float", "x86_fp80"])
def test_scaling_by_a_power_of_two(run, type_):
    body = (
        f"%n = sext i9 %m to i32; %r = call {type_} @llvm.ldexp({type_} %x, i32 %n); ret {type_} %r"
    )
    assert len(run(function(body, f"{type_} %x, i9 %m", type_), X86)) > 50


def test_a_quiet_nan_keeps_its_payload(run):
    # The loop compares memory with a value that has been through `__truncsfbf2`.
    body = (
        "store volatile i16 32709, ptr %p; "
        "%old = atomicrmw fadd ptr %p, bfloat %x monotonic, align 2; ret void"
    )
    assert run(
        function(body, "ptr %p, bfloat %x"), replace(X86, cpu="znver2"), Thoroughness.IN_BATCH
    )


@needs_qemu
def test_an_inexact_routine_of_the_runtime_gives_no_alarm():
    ir = function("%r = call fp128 @llvm.sqrt(fp128 %x); ret fp128 %r", "fp128 %x", "fp128")
    with Checker(oracles=["execution"], execute=True) as checker:
        outcome = checker.run(ir, Settings(TRIPLES["sparcv9"]))
    assert "_Qp_sqrt" in outcome.not_executed and not outcome.verdict.violations


def test_a_product_that_the_runtime_rounds_wrongly_is_not_compared():
    body = (
        "store volatile fp128 0xLFFFFFFFFFFFFFFFF3FFDFFFFFFFFFFFF, ptr %p; "
        "%a = load volatile fp128, ptr %p; %r = fmul fp128 %a, %a; ret fp128 %r"
    )
    with Checker(oracles=["execution"], execute=True) as checker:
        outcome = checker.run(function(body, "ptr %p", "fp128"), X86)
    assert outcome.trace.trials and not outcome.verdict.violations


@pytest.mark.parametrize(
    "settings",
    [
        Settings(TRIPLES["s390x"], features="+soft-float"),
        Settings(TRIPLES["aarch64"], features="-fp-armv8"),
        Settings("x86_64-unknown-linux-android"),
    ],
)
def test_code_that_calls_the_runtime_in_another_way_is_not_run(settings):
    ir = function("%r = frem double %x, %y; ret double %r", "double %x, double %y", "double")
    with Checker(oracles=["execution"], execute=True) as checker:
        outcome = checker.run(ir, settings)
    assert outcome.not_executed and not outcome.trace.trials


def test_an_update_that_changes_nothing_may_become_a_fence(run):
    assert run(function("%old = atomicrmw or ptr %p, i16 0 seq_cst; ret void", "ptr %p"), X86)


def test_an_option_that_promises_one_thread_is_not_held_against_the_code(run):
    promising = Settings(TRIPLES["arm"], arguments=("-thread-model=single",))
    assert run(
        function("%r = load atomic i32, ptr %p acquire, align 4; ret void", "ptr %p"), promising
    )


def test_an_option_that_promises_no_nans_is_not_held_against_the_code(run):
    promising = replace(X86, arguments=("-enable-no-nans-fp-math",))
    assert run(function("%r = fcmp uge double %x, 0.0; ret i1 %r", "double %x", "i1"), promising)
