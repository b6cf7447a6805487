import shlex
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from commands import ROOT, dagfuzz, dagfuzz_json, fake_llc, make_case, needs

from dagfuzz.checking.checker import Checker
from dagfuzz.formats.case import print_case
from dagfuzz.reference import FAULTS
from dagfuzz.store.corpus import Corpus
from dagfuzz.triage.replaying import FIXED, KEPT, replay_entry

pytestmark = pytest.mark.usefixtures("in_empty_folder")

SHIPPED = Corpus(ROOT / "corpus")
PLANTED = [entry for entry in SHIPPED.entries if entry.case.target == "reference"]
# A campaign run in this checkout adds cases that nobody has accepted yet.
REAL = [entry for entry in SHIPPED.entries if entry not in PLANTED and entry.case.accepted]


def name_of(entry):
    return f"{entry.path.parent.name}/{entry.path.name}"


def nested_call():
    nested = (e for e in REAL if e.case.signature.startswith("aarch64/call-nesting"))
    return next(e for e in nested if not e.case.settings.special_selector)


@pytest.fixture(scope="module")
def checker():
    with Checker() as made:
        yield made


def test_the_shipped_corpus_is_whole_and_has_every_fault():
    assert SHIPPED.damaged == []
    assert {entry.case.settings.fault for entry in PLANTED} == set(FAULTS)
    assert len(REAL) >= 20


@pytest.mark.parametrize("entry", PLANTED, ids=name_of)
def test_a_planted_case_fails_only_with_its_fault(entry, checker):
    assert replay_entry(entry, checker).status == KEPT
    assert replay_entry(entry, checker, with_fault=False).status == FIXED


@pytest.mark.parametrize("entry", REAL, ids=name_of)
def test_a_real_case_still_fails(entry, checker):
    if entry.case.compiler != f"LLVM {checker.compiler.version}":
        pytest.skip(f"found on {entry.case.compiler}")
    assert replay_entry(entry, checker, locate=False).status == KEPT


@needs("llc-22")
def test_a_run_line_works_with_stock_llc():
    text = nested_call().path.read_text()
    _, *arguments = shlex.split(text.partition("RUN:")[2].partition("< %s")[0])
    result = subprocess.run(["llc-22", *arguments], input=text, capture_output=True, text=True)
    assert "FrameSetup is after another FrameSetup" in result.stderr


@needs("llc-22")
def test_another_compiler_keeps_a_case():
    result = dagfuzz_json("replay", nested_call().path, "--llc", "llc-22", status=1)
    assert list(result["cases"].values()) == ["still fails"]


@pytest.mark.parametrize(
    ("behaviour", "word", "status", "bisect_status"),
    [
        ("exit 0", "not checked", 2, 125),
        ("echo 'error: no licence' >&2; exit 1", "not checked", 2, 125),
        ("grep -q byval && kill -SEGV $$; echo code", "changed", 1, 125),
    ],
)
def test_another_compiler_may_not_check_a_case_or_change_it(
    tmp_path, behaviour, word, status, bisect_status
):
    flags = ("replay", nested_call().path, "--llc", fake_llc(tmp_path, behaviour))
    assert list(dagfuzz_json(*flags, status=status)["cases"].values()) == [word]
    assert dagfuzz(*flags, "--bisect").exit_code == bisect_status


@needs("llc-22")
def test_a_case_that_needs_assertions_or_dags_does_not_pass_without_them():
    assertion = ROOT / "corpus" / "x86_64" / "crash-08e8f0ce.ll"
    silent = ROOT / "corpus" / "powerpc64le" / "effect-kept-82c65d88.ll"
    result = dagfuzz_json("replay", assertion, silent, "--llc", "llc-22", status=2)
    assert (set(result["cases"].values()), result["checked"]) == ({"not checked"}, 0)
    assert "no assertions" in result["not_checked"][str(assertion)]
    assert "needs DAGs" in result["not_checked"][str(silent)]
    assert dagfuzz("replay", assertion, "--llc", "llc-22", "--bisect").exit_code == 125


@needs("llc-22")
def test_a_case_that_was_found_without_assertions_can_pass_without_them():
    Path("a.ll").write_text(print_case(make_case(oracle="terminator", assertions=False)))
    assert dagfuzz("replay", "a.ll", "--llc", "llc-22", "--bisect").exit_code == 0


def test_rewording_a_signature_changes_nothing():
    Path("a.ll").write_text(print_case(replace(nested_call().case, signature="other words")))
    assert dagfuzz_json("replay", "a.ll", status=1)["cases"] == {"a.ll": "still fails"}


def test_a_cpu_that_does_not_exist_is_not_checked():
    result = dagfuzz("replay", nested_call().path, "--mcpu", "cortex-a533")
    assert result.exit_code == 2
    assert "cortex-a53" in result.stderr.replace("cortex-a533", "")


def test_bisect_skips_a_commit_that_does_not_build():
    assert dagfuzz("replay", nested_call().path, "--llc", "absent", "--bisect").exit_code == 125


def test_one_damaged_case_is_named_and_the_rest_replay():
    Path("a.ll").write_text(print_case(make_case()).replace("ret void", "rte void"))
    Path("b.ll").write_text(print_case(make_case()).replace("case: 1", "case: 7"))
    Path("c.ir").write_text(print_case(next(e.case for e in PLANTED if not e.case.is_dag)))
    result = dagfuzz("replay", ".")
    assert result.exit_code == 2
    assert "a.ll:10: " in result.stderr
    assert "b.ll:2: this case has format 7" in result.stderr
    assert "still fails  c.ir" in result.stdout


def test_a_case_cannot_choose_the_program_or_write_a_file():
    text = print_case(nested_call().case)
    text = text.replace("RUN: llc", "RUN: touch one; ./llc -o two").replace("%s", "%s > three")
    Path("case.ll").write_text(text)
    fake_llc(Path(), "touch four")
    assert dagfuzz("replay", "case.ll").exit_code == 1
    assert sorted(path.name for path in Path().iterdir()) == ["case.ll", "llc"]
