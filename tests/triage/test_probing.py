import re
from dataclasses import replace

import pytest

from dagfuzz.errors import DagfuzzError
from dagfuzz.formats.diagnostics import read_diagnostics
from dagfuzz.formats.ir_reader import read_program
from dagfuzz.formats.profile import read_profile, write_profile
from dagfuzz.llvm import Compiler, Output, open_compiler
from dagfuzz.model.profile import Profile
from dagfuzz.model.settings import Settings
from dagfuzz.model.trace import Diagnostic
from dagfuzz.model.types import I32, I64, Type
from dagfuzz.strategies import FEATURES
from dagfuzz.strategies.repertoire import repertoire_of
from dagfuzz.triage.probing import probe
from dagfuzz.triage.probing.batches import compile_all
from dagfuzz.triage.probing.todo import Shortfall, to_do_list


class Scripted(Compiler):
    """A back end that fails on whatever matches one of its patterns."""

    name = "toy-llc"
    has_assertions = False

    def __init__(self, failures):
        super().__init__()
        self.failures = failures

    def _compile(self, ir, settings, detail):
        text = f"{ir} {settings.scheduler}"
        said = [said for pattern, said in self.failures.items() if re.search(pattern, text)]
        return Output(diagnostics=tuple(said), code=b'target datalayout = "e-p:32:32-A3"')

    def architectures(self):
        return ["toy"]

    def disassemble(self, bitcode):
        raise NotImplementedError

    def _help(self):
        return ""

    def _subtarget_help(self, triple):
        return ""

    def close(self):
        pass


@pytest.fixture(scope="module")
def probed():
    failures = {
        "bfloat": Diagnostic("fatal", "no such registers"),
        "sdiv i64": Diagnostic("cannot-select", "Cannot select: t5: i64 = sdiv t1, t2"),
        "stackmap": Diagnostic("signal", "Crashed"),
        "ctpop.i64": Diagnostic("assertion", "Assertion `N->hasOneUse()' failed."),
        "byval": Diagnostic("verifier", "FrameSetup is after another FrameSetup"),
        "%a8": Diagnostic("error", "too many arguments"),
        "list-ilp": Diagnostic("signal", "Crashed"),
    }
    return probe(Scripted(failures), Settings("toy-unknown-elf")).profile


def test_the_layout_and_the_limits_are_found(probed):
    assert (probed.pointer_bits, probed.stack_space, probed.max_arguments) == (32, 3, 8)
    assert "list-ilp" not in probed.schedulers
    assert "source" in probed.schedulers


def test_what_the_target_lacks_is_left_out_with_its_reason(probed):
    repertoire = repertoire_of(probed)
    assert not repertoire.has(Type("bfloat"))
    assert repertoire.accepts("sdiv", I32)
    assert not repertoire.accepts("sdiv", I64)
    assert "stackmap" not in repertoire.constructs
    assert {"no such registers", "Cannot select"} <= {gap.reason for gap in probed.unsupported}


def test_a_crash_is_proposed_only_as_a_crash(probed):
    reasons = {gap.reason for gap in probed.unsupported if "stackmap" in gap.constructs}
    assert reasons == {"It crashes, which may be a bug: Crashed"}


def test_a_bug_is_left_in(probed):
    assert repertoire_of(probed).accepts("ctpop", I64)
    assert "byval" in repertoire_of(probed).constructs


def test_the_profile_can_be_saved_and_edited(probed):
    assert read_profile(write_profile(probed), FEATURES) == probed


def test_a_back_end_that_can_do_nothing_is_said_to():
    with pytest.raises(DagfuzzError, match="cannot compile a load and a store: not yet"):
        probe(Scripted({"load": Diagnostic("fatal", "not yet")}), Settings("toy-unknown-elf"))


def test_a_real_back_end():
    start = Profile("bpf", "bpfel", types=(I64,), vector_bits=(), features=("division", "atomic"))
    with open_compiler() as compiler:
        profile = probe(compiler, Settings("bpfel-unknown-none", cpu="v1"), start).profile
    assert replace(profile, unsupported=()) == start
    assert "udiv" in repertoire_of(profile).constructs
    assert any("sdiv" in gap.constructs and "signed" in gap.reason for gap in profile.unsupported)


def unselected(node):
    return Diagnostic("cannot-select", f"Cannot select: t9: {node}")


def test_one_missing_form_rules_out_no_construct():
    failures = {
        r"icmp uge i32 %a, %b\n  br": unselected("ch = br_cc t0, setuge:ch, t1, t2"),
        "sext i16 %a to": unselected("i32,ch = load<(load (s16)), sext from i16> t0, t1"),
    }
    start = Profile("toy", "toy", vector_bits=(), features=("compare", "cast", "memory"))
    found = probe(Scripted(failures), Settings("toy"), start)
    assert [(task.cause, task.says) for task in to_do_list(found.shortfalls)] == [
        (
            "An extending load has no pattern",
            {"Cannot select: i32 = load sext from i16": ["load and sext i16"]},
        ),
        (
            "A condition code is not handled",
            {"Cannot select: ch = br_cc setuge": ["icmp uge for a branch i32"]},
        ),
    ]
    assert [(gap.constructs, gap.types, len(gap.says)) for gap in found.profile.unsupported] == [
        ((), (), 1)
    ] * 2


def test_a_verifier_error_in_every_function_ends_the_probe():
    broken = Scripted({"define": Diagnostic("verifier", "Bad machine code: No terminator")})
    found = probe(broken, Settings("toy"))
    assert not found.is_complete
    assert "No terminator" in found.report()
    assert "stopped early" in found.report()


@pytest.mark.parametrize(
    ("log", "hook"),
    [
        ("LLVM ERROR: unsupported library call operation", "setLibcallImpl"),
        ("error: no libcall available for fexp", "setLibcallImpl"),
        ("LLVM ERROR: Cannot select: t4: ch = store<(store (s8)), trunc to i8> t0", "truncstorei8"),
        ("LLVM ERROR: Cannot select: t4: i16,i16 = smul_lohi t1, t2", "setOperationAction"),
        ("LLVM ERROR: Cannot select: t4: i16 = GlobalAddress<ptr @g> 0", "Target form"),
        ("LLVM ERROR: Cannot select: t4: i32 = Constant<70000>", "immediate"),
        ("Invalid integer condition!\nUNREACHABLE executed at A.cpp:1!", "setCondCodeAction"),
        ("LLVM ERROR: unable to allocate function argument #3", "CCAssignToStack"),
        ("llc: A.cpp:1: void f(): Assertion `N->hasOneUse()' failed.", "Fuzz without the gap"),
    ],
)
def test_the_fix_follows_from_what_the_back_end_said(log, hook):
    (task,) = to_do_list([Shortfall("add", "i32", read_diagnostics(f"{log}\n")[0])])
    assert hook in task.fix


@pytest.mark.parametrize(("text", "most"), [("In function: f_37", 4), ("", 20)])
def test_a_failure_in_a_batch_is_pinned_on_its_function(text, most):
    launches = []

    class Counted(Scripted):
        def _compile(self, ir, settings, detail):
            launches.extend([ir] * ("%x" in ir))
            return super()._compile(ir, settings, detail)

    said = Diagnostic("cannot-select", "Cannot select: t1: i32 = mul", text)
    modules = {n: read_program(f"define void @f(i8 %x{n}) {{\n  ret void\n}}") for n in range(100)}
    verdicts = dict(compile_all(Counted({r"%x37\b": said}), Settings("toy"), modules))
    assert verdicts == {**dict.fromkeys(modules), 37: said}
    assert len(launches) <= most
