from dataclasses import replace
from itertools import islice
from pathlib import Path

import pytest
from commands import ROOT, dagfuzz, dagfuzz_json, make_case

from dagfuzz.checking.checker import Checker
from dagfuzz.formats.case import print_case, read_case
from dagfuzz.formats.ir import print_program
from dagfuzz.formats.ir_reader import read_program
from dagfuzz.model.engine import Detail
from dagfuzz.model.finding import Harm
from dagfuzz.model.settings import Settings
from dagfuzz.report.terminal import finding_text
from dagfuzz.triage import proving
from dagfuzz.triage.findings import make_finding
from dagfuzz.triage.growth import larger_programs
from dagfuzz.triage.harm import witness_of
from dagfuzz.triage.identity import identify
from dagfuzz.triage.proving import prove

pytestmark = pytest.mark.usefixtures("in_empty_folder")

AVX = Settings("x86_64-unknown-linux-gnu", cpu="x86-64-v3")
# LLVM 22 loses the order of these two, and happens to emit them in it.
RELEASE_STORE = """\
define i32 @f(ptr %p) {
  %v = load i32, ptr %p, align 8
  %flag = getelementptr i8, ptr %p, i32 112
  store atomic i128 0, ptr %flag release, align 16
  ret i32 %v
}
"""
MIXED = """\
declare { i32, i1 } @llvm.uadd.with.overflow.i32(i32, i32)
declare void @llvm.trap()
declare void @g(float)
define float @f(ptr %p, <2 x float> %x, i1 %c) {
entry:
  %v = load i32, ptr %p, align 4
  %s = call { i32, i1 } @llvm.uadd.with.overflow.i32(i32 %v, i32 1)
  %e = extractelement <2 x float> %x, i32 %v
  call void @g(float 1.0)
  br i1 %c, label %stop, label %go
stop:
  call void @llvm.trap()
  br label %go
go:
  %r = phi float [ %e, %entry ], [ 0.0, %stop ]
  ret float %r
}
"""


@pytest.fixture(autouse=True)
def no_emulator(monkeypatch):
    monkeypatch.setattr(proving, "has_extra", bool)


@pytest.fixture(scope="module")
def checker():
    with Checker() as made:
        yield made


@pytest.fixture(scope="module")
def latent(checker):
    outcome = checker.run(RELEASE_STORE, AVX)
    if not outcome.place:
        pytest.skip(f"{checker.compiler_name} does not have this bug")
    return make_finding(outcome, outcome.place, RELEASE_STORE, 3), outcome


def test_a_latent_finding_is_grown_until_its_assembly_is_wrong(latent, checker):
    finding, outcome = latent
    assert finding.case.harm is Harm.LATENT
    grown = prove(finding, outcome, checker).finding.case
    assert (grown.harm, grown.size) == (Harm.CODE, 4)
    assembly = checker.compiler.compile(grown.body, grown.settings, Detail.VERDICT).code.decode()
    assert assembly.index("112(%rdi)") < assembly.index("\t(%rdi)")
    assert read_case(print_case(grown)).proof == grown.proof != ()
    # It is the same bug, so it covers what the next campaign shrinks.
    shrunk, larger = (identify(outcome.place, body, AVX) for body in (RELEASE_STORE, grown.body))
    assert larger.is_same_bug(shrunk) and grown.signature == str(shrunk)


def test_a_finding_stays_latent_and_says_so_when_there_is_no_time(latent, checker):
    case = prove(*latent, checker, give_up=lambda: True).finding.case
    assert (case.harm, case.body) == (Harm.LATENT, RELEASE_STORE)
    assert case.proof[-1].startswith("No wrong code showed in it.")


def test_every_growth_step_gives_valid_ir(checker):
    programs = set(map(print_program, islice(larger_programs(read_program(MIXED)), 50)))
    assert len(programs) > 40
    for text in programs:
        assert not checker.compiler.compile(text, AVX, Detail.VERDICT).diagnostics


def test_check_tells_wrong_code_from_latent(latent):
    Path("latent.ll").write_text(f"; RUN: llc -mtriple=x86_64 -mcpu=x86-64-v3\n{RELEASE_STORE}")
    wrong = ROOT / "tests" / "data" / "verdicts" / "release-store.ll"
    found = dagfuzz_json("check", "latent.ll", wrong, "--oracle", "memory-order", status=1)
    kinds = {
        Path(each["file"]).stem: (each["kind"], each["shown_by"]) for each in found["findings"]
    }
    assert kinds == {"latent": ("latent", None), "release-store": ("wrong-code", "machine-code")}


def test_proving_a_stored_case_keeps_all_that_its_owner_wrote(latent):
    old = replace(latent[0].case, stated_harm=None, proof=(), accepted=True, note="PR 1")
    theirs = ["; note: seen twice", "; alias: x86/older", "; kind: of odd", "; proof: ask Kim"]
    text = print_case(old).replace("\n\n", "\n" + "\n".join(theirs) + "\n\n", 1)
    Path("case.ll").write_text(text.replace("ret i32 %v", "ret i32 %v ; why here?"))
    assert dagfuzz("corpus", "prove", "case.ll").output.startswith("grown ")
    new = Path("case.ll").read_text()
    assert {*theirs, "; note: PR 1", "; accepted: yes", "; why here?"} <= set(new.splitlines())
    assert read_case(new).harm is Harm.CODE and "ask Kim" not in read_case(new).proof
    assert dagfuzz("corpus", "prove", "case.ll").output.startswith("kept ")


def test_a_case_that_passes_is_not_rewritten():
    text = print_case(make_case("gone"))
    Path("case.ll").write_text(text)
    result = dagfuzz("corpus", "prove", "case.ll")
    assert result.exit_code == 2 and "case.ll: it passes with" in result.output
    assert Path("case.ll").read_text() == text


@pytest.mark.parametrize(
    ("fields", "harm"),
    [({}, Harm.LATENT), ({"diagnostic": "Bad"}, Harm.CRASH), ({"evidence": ("a",)}, Harm.RUN)],
)
def test_a_case_that_states_no_kind_has_that_of_its_other_lines(fields, harm):
    assert read_case(print_case(make_case("old", **{"diagnostic": ""} | fields))).harm is harm


def test_a_wrong_value_of_the_dag_is_wrong_code_and_its_case_keeps_the_input(checker):
    body = """\
define i1 @f(i3 %x) {
  %shifted = shl i3 %x, 2
  %masked = and i3 %x, -4
  %same = icmp eq i3 %shifted, %masked
  ret i1 %same
}
"""
    outcome = checker.run(body, AVX)
    if not outcome.place:
        pytest.skip(f"{checker.compiler_name} does not have this bug")
    finding = make_finding(outcome, outcome.place, body, 3)
    case = read_case(print_case(finding.case))
    assert case.harm is Harm.DAG_RUN
    assert [line.partition(":")[0] for line in case.proof[:3]] == ["input", "expected", "actual"]
    assert any(line.startswith("Optimized lowered:") and "rotl" in line for line in case.proof)
    assert finding.proof[0] in finding_text(finding)
    poisoned = replace(finding.violation, rule="became-poison")
    assert witness_of(poisoned, outcome).harm is Harm.LATENT


def test_a_value_that_is_wrong_only_in_an_order_that_was_not_emitted_is_latent(checker):
    body = (ROOT / "tests/data/wrong-code/x86-insert-store-align.ll").read_text()
    outcome = checker.run(body, Settings("x86_64-unknown-linux-gnu"))
    violation = next(each for each in outcome.verdict.violations if each.oracle == "dag-value")
    assert violation.depends_on_order
    assert witness_of(violation, outcome).harm is Harm.LATENT
