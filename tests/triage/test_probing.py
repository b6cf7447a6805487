import re
from dataclasses import replace

import pytest

from dagfuzz.errors import DagfuzzError
from dagfuzz.formats.profile import read_profile, write_profile
from dagfuzz.llvm import Compiler, Output, open_compiler
from dagfuzz.model.profile import Profile
from dagfuzz.model.settings import Settings
from dagfuzz.model.trace import Diagnostic
from dagfuzz.model.types import I32, I64, Type
from dagfuzz.strategies import FEATURES
from dagfuzz.strategies.repertoire import repertoire_of
from dagfuzz.triage.probing import probe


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
    return probe(Scripted(failures), Settings("toy-unknown-elf"))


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
        profile = probe(compiler, Settings("bpfel-unknown-none", cpu="v1"), start)
    assert replace(profile, unsupported=()) == start
    assert "udiv" in repertoire_of(profile).constructs
    assert any("sdiv" in gap.constructs and "signed" in gap.reason for gap in profile.unsupported)
