"""Whole campaigns on stand-in compilers: green must mean checked and clean."""

import json
import os
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest
from commands import ROOT, VERDICTS, X86, dagfuzz, dagfuzz_json, files_of, needs, start_dagfuzz
from executing import needs_extra

from dagfuzz.campaign.clock import Clock
from dagfuzz.campaign.generators import Generator
from dagfuzz.campaign.job import BATCH_SIZE_WITH_LLC
from dagfuzz.checking.follow_ups import FollowUps
from dagfuzz.formats.ir_reader import read_program
from dagfuzz.llvm import open_compiler
from dagfuzz.model.engine import Compilation
from dagfuzz.model.trace import Diagnostic, Trace
from dagfuzz.store.corpus import Corpus, load_case

pytestmark = pytest.mark.usefixtures("in_empty_folder")

STAND_INS = VERDICTS / "compilers"
COMPILE = 'exec llc-22 "$@" < in.ll'
RISCV = ("run", "--target", "riscv64", "--seed", 1, "--examples", 6)


def function(*operations, type_="i32"):
    lines = "".join(
        f"  %v{n + 1} = {op.format(t=type_, x=f'%v{n}')}\n" for n, op in enumerate(operations)
    )
    result = f"ret {type_} %v{len(operations)}"
    return f"define {type_} @f(i1 %c, {type_} %v0, {type_} %y) {{\n{lines}  {result}\n}}\n"


SELECT, XOR, MUL = "select i1 %c, {t} {x}, {t} %y", "xor {t} {x}, %y", "mul {t} {x}, %y"


@pytest.fixture
def generating(monkeypatch):
    """Has the campaign draw these programs in turn, the last of them from then on."""

    def choose(*texts):
        programs = {}
        waiting = [read_program(text) for text in texts]

        def build(_, recipe, settings):
            if recipe not in programs:
                programs[recipe] = waiting.pop(0) if len(waiting) > 1 else waiting[0]
            return programs[recipe]

        monkeypatch.setattr(Generator, "build", build)

    return choose


def script(*lines):
    """llc-22, after these lines of shell."""
    path = Path("llc").absolute()
    questions = 'case "$*" in *--version*|*help*) exec llc-22 "$@";; esac'
    path.write_text("\n".join(["#!/bin/sh", questions, "cat > in.ll", *lines, COMPILE, ""]))
    path.chmod(0o755)
    return path


def needed(result):
    return sorted(
        (each["signature"].rpartition(" [")[2].rstrip("]"), each["accepted"])
        for each in result["findings"]
    )


@needs("llc-22")
def test_a_lost_pattern_is_a_finding_with_a_case(generating):
    generating(function(XOR, MUL))
    result = dagfuzz_json(*RISCV, "--llc", STAND_INS / "no-multiply", status=1)
    assert needed(result) == [("mul", False)]
    assert "= mul i32" in Path(result["findings"][0]["case"]).read_text()


def test_a_lone_operation_that_crashes_is_a_finding(generating):
    generating((VERDICTS / "lone-operation-crash.ll").read_text())
    flags = ("--target", "aarch64", "--mcpu", "generic", "--examples", 2, "--seed", 1)
    (finding,) = dagfuzz_json("run", *flags, status=1)["findings"]
    assert Path(finding["case"]).exists()


@needs("llc-22")
@pytest.mark.parametrize("name", ["does-nothing", "always-errs"])
def test_a_compiler_that_compiles_nothing_is_status_2(name):
    result = dagfuzz(*RISCV, "--llc", STAND_INS / name)
    assert result.exit_code == 2
    assert not Corpus(Path("corpus")).entries


@needs("llc-22")
def test_a_compiler_that_stops_compiling_ends_the_run_with_its_own_words(generating):
    generating(function(XOR))
    calls = Path("calls").absolute()
    llc = script(
        f"echo >> {calls}",
        f"[ $(wc -l < {calls}) -gt 4 ] && echo 'error: no licence' >&2 && exit 1",
    )
    flags = ("--target", "riscv64", "--seconds", 600, "--llc", llc, "--junit", "out.xml", "--json")
    result = dagfuzz("run", *flags)
    assert result.exit_code == 2
    assert "no licence" in result.stderr
    summary = json.loads(result.stdout)
    assert summary["findings"] == [] and 0 < summary["checked"] <= 4 * BATCH_SIZE_WITH_LLC
    assert "no licence" in ElementTree.parse("out.xml").find(".//error").get("message")


@needs("llc-22")
def test_an_accepted_bug_does_not_cover_another_in_the_same_place(generating):
    generating(function(SELECT, XOR))
    assert dagfuzz(*RISCV, "--llc", STAND_INS / "dies-on-select").exit_code == 1
    dagfuzz("corpus", "accept", "corpus", "--note", "PR 1")
    accepted = files_of(Path("corpus/riscv64"))

    generating(function(XOR, SELECT, type_="<4 x half>").replace("xor", "fadd"))
    again = dagfuzz_json(*RISCV, "--llc", STAND_INS / "dies-on-select", status=0)
    assert needed(again) == [("select", True)]

    generating(function(SELECT, XOR))
    other = dagfuzz_json(*RISCV, "--llc", STAND_INS / "dies-on-xor", status=1)
    assert (needed(other), other["findings"][0]["note"]) == ([("xor", False)], "")
    assert accepted.items() < files_of(Path("corpus/riscv64")).items()


@needs("llc-22")
def test_a_bug_behind_a_known_one_is_found(generating):
    generating(function(SELECT), function(SELECT, XOR))
    llc = script("grep -Eq '= (select|xor) ' in.ll && kill -SEGV $$")
    assert needed(dagfuzz_json(*RISCV, "--llc", llc, status=1)) == [
        ("select", False),
        ("xor", False),
    ]


@needs("llc-22")
@pytest.mark.parametrize("time_is_up", [False, True])
def test_a_failure_that_does_not_repeat_is_not_checked(generating, monkeypatch, time_is_up):
    generating(function(XOR), function(MUL))
    monkeypatch.setattr(Clock, "shrinking_is_over", lambda _: time_is_up)
    once = Path("once").absolute()
    llc = script(
        "[ $(grep -c define in.ll) -gt 1 ] && kill -SEGV $$",
        f"grep -q xor in.ll && mkdir {once} 2>&- && kill -SEGV $$",
    )
    result = dagfuzz_json(*RISCV, "--llc", llc, status=0)
    assert result["findings"] == []
    assert result["not_checked"] == {"crash failed, but not again in a fresh process": 1}


@needs("llc-22")
def test_a_processor_that_the_compiler_lacks_is_not_checked(generating):
    generating(function(XOR))
    Path("p.toml").write_text(
        'triple = "riscv64-unknown-linux-gnu"\n'
        'processors = [{ cpu = "future" }, { cpu = "rocket-rv64" }]\n'
    )
    flags = ("--profile", "p.toml", "--llc", "llc-22", "--seed", 1, "--examples", 72)
    result = dagfuzz_json("run", *flags, status=0)
    assert result["checked"] > 48
    assert ["future" in reason for reason in result["not_checked"]] == [True]


def test_what_release_0_1_accepted_stays_accepted(generating):
    """The shipped case was written by that release, whose signatures name no operations."""
    case = ROOT / "corpus" / "aarch64" / "call-nesting-c84506aa.ll"
    Path("corpus").mkdir()
    shutil.copy(case, "corpus")
    generating(Corpus(Path("corpus")).entries[0].case.body)
    flags = ("--target", "aarch64-unknown-linux-gnu", "--examples", 2, "--seed", 1)
    (finding,) = dagfuzz_json("run", *flags, "--llvm-arg=-O2", status=0)["findings"]
    assert (finding["accepted"], finding["case"]) == (True, f"corpus/{case.name}")


def test_a_case_does_not_cover_a_bug_that_other_settings_bring_out_in_it(generating):
    (other,) = (ROOT / "corpus").glob("*/verifier-a53ab3d3.ll")
    Path("corpus").mkdir()
    shutil.copy(other, "corpus")
    generating(load_case(ROOT / "corpus" / "x86_64" / "crash-0cfbddba.ll").case.body)
    flags = ("--target", X86.triple, "--llvm-arg=-O2", "--llvm-arg=-pre-RA-sched=fast")
    result = dagfuzz_json("run", *flags, "--examples", 1, "--seed", 1, status=1)
    assert needed(result) == [("icmp on wide integer", False)]


def test_state_of_the_wrong_type_is_passed_over():
    flags = ("run", "--target", "reference", "--examples", 30)
    dagfuzz(*flags)
    for path in [*Path("corpus/.state").glob("*/*.json*")]:
        lines = [json.loads(line) for line in path.read_text().splitlines()]
        path.write_text(json.dumps(lines[0] | {"seconds": "x", "ended": [], "run": 7}))
    assert dagfuzz("report", "-o", "report.html").exit_code == 0
    assert dagfuzz("corpus", "merge", "corpus", "--corpus", "other").exit_code == 0
    assert dagfuzz(*flags).exit_code == 0


def test_a_corpus_can_have_any_name_in_an_ascii_locale():
    plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    corpus = ("--corpus", "f\u00e4lle")
    for command, status in [
        (("run", "--fault", "reused-glue", "--max-findings", 1, "--junit", "j.xml", *corpus), 1),
        (("corpus", "accept", "f\u00e4lle", "--note", "gepr\u00fcft"), 0),
        (("corpus", "list", *corpus), 0),
        (("corpus", "merge", "f\u00e4lle", "--corpus", "\u00fcbrig"), 0),
        (("report", "-o", "\u00fc.html", "-o", "\u00fc.md", *corpus), 0),
    ]:
        with start_dagfuzz(*command, env=plain, errors="replace") as process:
            stderr = process.communicate(timeout=120)[1]
        assert process.returncode == status, stderr
    assert Corpus(Path("f\u00e4lle")).entries[0].case.note == "gepr\u00fcft"


@needs_extra
def test_a_wrong_result_is_not_dropped_for_the_operations_of_a_known_one(generating):
    shipped = [each for each in Corpus(ROOT / "corpus" / "riscv64").entries if each.case.evidence]
    (new,) = (each.case for each in shipped if "ashr" in each.case.body)
    for entry in shipped:
        if entry.case != new:
            Corpus(Path("corpus")).save(entry.case)
    assert any("atomicrmw" in entry.case.body for entry in Corpus(Path("corpus")).entries)
    bystander = "  %old = atomicrmw add ptr @cell, i32 1 monotonic, align 4\n  ret "
    generating("@cell = external global i32\n" + new.body.replace("  ret ", bystander))
    flags = ("--target", new.target, "--mattr", new.settings.features, "--execute", "--seed", 1)
    result = dagfuzz_json("run", *flags, "--llvm-arg=-O2", "--examples", 1, status=1)
    assert needed(result) == [("extract_vector_elt into sra", False)]


def test_a_failure_does_not_wait_for_the_rest_of_a_batch_whose_calls_are_paired():
    def results():
        trace = Trace(diagnostics=[Diagnostic("hang", "it did not finish")])
        yield Compilation([trace], X86)
        raise AssertionError("the next program may hang too")

    with open_compiler() as compiler:
        follow_ups = FollowUps(compiler, is_users=False)
        first = next(follow_ups.add(["", ""], results(), X86, ["call-agreement"], in_batch=True))
    assert first.traces[0].diagnostics[0].kind == "hang"
