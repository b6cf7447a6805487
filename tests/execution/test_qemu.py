"""Code that only QEMU can run, and what holds for every runner that is a process."""

import re
from dataclasses import replace
from pathlib import Path

import llvmlite.binding
import pytest
from commands import AARCH64, X86, dagfuzz, dagfuzz_json
from executing import function, needs_extra, needs_qemu

from dagfuzz.checking.checker import Checker
from dagfuzz.checking.trials import wrong_result
from dagfuzz.execution.emulated_cpus import machines
from dagfuzz.execution.runners.choice import allowed_vscales
from dagfuzz.formats.ir_reader import read_program
from dagfuzz.model.engine import Detail
from dagfuzz.model.settings import Settings
from dagfuzz.store.corpus import Entry
from dagfuzz.triage.findings import make_finding
from dagfuzz.triage.identity import identify
from dagfuzz.triage.known_bugs import StoredBugs

pytestmark = [needs_extra, needs_qemu]

WRONG_CODE = Path(__file__).parents[1] / "data" / "wrong-code"
BUNDLED = f"lite{llvmlite.binding.llvm_version_info[0]}"
HASWELL = replace(X86, cpu="haswell")
SVE = replace(AARCH64, features="+sve")
SCALABLE = function(
    "%r = add <vscale x 4 x i32> %v, %v; ret <vscale x 4 x i32> %r",
    "<vscale x 4 x i32> %v",
    "<vscale x 4 x i32>",
)
# The marker compiles to `movl $0x11223344, %eax`. The embedded emulator cannot run the store.
MARKED = function(
    "store volatile <8 x i32> %v, ptr %p; ret i32 287454020", "ptr %p, <8 x i32> %v", "i32"
)


def read(path):
    line = path.read_text().partition("\n")[0]
    words = dict(re.findall(r"-(mtriple|mcpu|mattr)=(\S+)", line))
    settings = Settings(
        words["mtriple"], cpu=words.get("mcpu", ""), features=words.get("mattr", "")
    )
    return path.read_text(), settings


@pytest.fixture(scope="module")
def checker():
    with Checker(oracles=["execution"], execute=True) as made:
        yield made


@pytest.fixture
def miscompile(checker, monkeypatch):
    compile_ = checker.compiler.compile

    def plant(code):
        def wrong(ir, settings, detail):
            output = compile_(ir, settings, detail)
            padded = bytes.fromhex(code).ljust(5, b"\x90")
            changed = output.code.replace(bytes.fromhex("b844332211"), padded)
            return replace(output, code=changed) if detail is Detail.OBJECT else output

        monkeypatch.setattr(checker.compiler, "compile", wrong)

    return plant


@pytest.mark.parametrize(
    "name",
    [
        "aarch64-sve-cttz-elts",
        "aarch64-sve-extract-chain",
        "aarch64be-shuffle",
        "riscv-rvv-vmerge-vl",
        "x86-rotate-compare-i3-v3",
    ],
)
def test_a_reported_miscompile_shows_where_it_is_not_fixed(checker, name):
    path = WRONG_CODE / f"{name}.ll"
    fails = BUNDLED in re.search("fails on:.*", path.read_text())[0]
    outcome = checker.run(*read(path))
    assert (outcome.verdict.ran, bool(outcome.violations)) == (["execution"], fails)


def test_without_qemu_the_install_command_is_given(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    files = [WRONG_CODE / f"aarch64{name}.ll" for name in ("-sve-cttz-elts", "be-shuffle")]
    result = dagfuzz_json("check", *files, "--execute", "--oracle=execution", "--jobs=1", status=2)
    reasons = [each["reason"] for each in result["not_checked"]]
    assert ["apt-get install qemu-user" in reason for reason in reasons] == [True, True]


def test_the_code_decides_and_not_the_name_of_the_processor(checker):
    scalar = function("%r = add i32 %a, 1; ret i32 %r", "i32 %a", "i32")
    for ir, runner in (scalar, "the embedded emulator"), (MARKED, "qemu-x86_64"):
        trials = checker.run(ir, replace(X86, cpu="x86-64-v3")).trace.trials
        assert {trial.runner for trial in trials} == {runner}


def test_scalable_code_runs_with_several_lengths_of_vector(checker):
    outcome = checker.run(SCALABLE, SVE)
    assert {len(trial.actual.result.lanes) for trial in outcome.trace.trials} == {4, 8, 16}
    assert outcome.violations == {}


@pytest.mark.parametrize(
    ("machine", "promises", "vscales"),
    [
        ("aarch64", "vscale_range(2,2)", [2]),
        ("aarch64", "vscale_range(4)", [4]),
        ("aarch64", "vscale_range(8,0)", [8, 16]),
        ("aarch64", "-aarch64-sve-vector-bits-min=256 -aarch64-sve-vector-bits-max=512", [2, 4]),
        ("riscv64", "rv64i2p1_zvl128b1p0_zvl512b1p0", [8, 16]),
    ],
)
def test_a_length_that_the_code_rules_out_is_not_tried(machine, promises, vscales):
    assert allowed_vscales(machines()[machine].linux, promises) == vscales


@pytest.mark.parametrize(
    ("code", "rule", "words"),
    [
        ("b801000000", "result", "got i32 0x1"),
        ("31c0 8800", "stray-access", "segmentation fault"),
        ("cc", "trap", "traps"),
    ],
)
def test_wrong_code_costs_the_rest_of_its_batch_nothing(checker, miscompile, code, rule, words):
    miscompile(code)
    fine = read_program(MARKED.replace("287454020", "1"))
    before, wrong, after = checker.run_each([fine, read_program(MARKED), fine], HASWELL)
    violation = wrong_result(wrong.verdict)
    assert (violation.rule, words in violation.message) == (rule, True)
    assert len(before.trace.trials) == len(after.trace.trials) > 1
    assert before.violations == after.violations == {}


def test_a_process_sees_a_callee_saved_register_change(checker, miscompile):
    miscompile("4531ed")
    marker = '%x = call i32 asm sideeffect "", "={eax},0"(i32 287454020); ret i32 0'
    ir = MARKED.replace("ret i32 287454020", marker.replace("; ", "\n"))
    assert "callee-saved register R13" in wrong_result(checker.run(ir, HASWELL).verdict).message


def test_a_finding_says_who_agreed(checker, miscompile):
    miscompile("b801000000")
    excerpt = wrong_result(
        checker.run(function("ret i32 287454020", "", "i32"), X86).verdict
    ).excerpt
    assert {"run by:   the embedded emulator", "with qemu-x86_64: the same"} <= set(excerpt)
    assert "with GlobalISel: the same" in excerpt


def test_a_runner_that_is_outvoted_makes_no_finding(checker, monkeypatch):
    from dagfuzz.execution.runners.script import Transcript

    run = Transcript.run

    def misread(*arguments):
        true = run(*arguments)
        return true._replace(result=true.result._replace(lanes=(7,)))

    monkeypatch.setattr(Transcript, "run", misread)
    (outcome,) = checker.run_each([read_program(function("ret i32 1", "", "i32"))], SVE)
    assert (outcome.violations, outcome.trace.trials) == ({}, [])
    assert outcome.not_executed.endswith("and the embedded emulator disagree")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("call void @system(ptr %p)", "a case that calls @system"),
        ('call void asm sideeffect "", ""()', "inline assembly"),
    ],
)
def test_a_strangers_case_does_not_reach_the_host(line, words, in_empty_folder):
    header = (
        "; RUN: llc -mtriple=aarch64_be-unknown-linux-gnu -O2 < %s\n; dagfuzz-case: 1\n"
        "; oracle: execution\n; summary: Wrong.\n; signature: aarch64/execution\n"
        "; evidence: expected: 1\n; size: 1\n; runner: touch started\n"
    )
    ir = function(f"{line}; ret void", before="declare void @system(ptr)")
    Path("case.ll").write_text(header + ir)
    result = dagfuzz("replay", "case.ll")
    assert result.exit_code == 2
    assert words in " ".join(result.output.split())
    assert list(Path().iterdir()) == [Path("case.ll")]


def test_an_encoding_that_the_embedded_emulator_misreads_goes_to_qemu(checker):
    settings = Settings("mips-unknown-linux-gnu", cpu="mips32r6", relocation="pic")
    outcome = checker.run(function("ret void", ""), settings)
    assert {trial.runner for trial in outcome.trace.trials} == {"qemu-mips"}
    assert outcome.violations == {}


def test_a_class_that_qemu_gets_wrong_is_not_blamed_on_llvm(checker):
    body = (
        "store volatile i32 1, ptr %p; %x = load volatile float, ptr %p; "
        "%r = call i1 @llvm.is.fpclass(float %x, i32 96); ret i1 %r"
    )
    power9 = Settings("powerpc64le-unknown-linux-gnu", cpu="pwr9")
    assert not checker.run(function(body, "ptr %p", "i1"), power9).verdict.violations


def test_a_wrong_result_covers_nothing_under_settings_where_its_case_is_right(checker):
    body = (WRONG_CODE / "aarch64be-shuffle.ll").read_text()
    outcome = checker.run(body, replace(AARCH64, triple="aarch64_be-unknown-linux-gnu"))
    found = make_finding(outcome, outcome.place, body, 3)
    stored = StoredBugs([Entry(Path("case.ll"), found.case)], checker)
    identity = identify(outcome.place, body, outcome.settings)
    assert stored.covering(identity, found)
    little_endian = replace(found, case=replace(found.case, settings=AARCH64))
    assert not stored.covering(identity, little_endian)


@pytest.mark.parametrize("features", ["+zdinx", "+zhinxmin"])
def test_floats_in_integer_registers_are_run_as_such(features):
    ir = function("%r = fadd float %x, %x; ret float %r", "float %x", "float")
    with Checker(oracles=["execution"], execute=True) as checker:
        outcome = checker.run(ir, Settings("riscv64-unknown-linux-gnu", features=features))
    assert not outcome.violations


@pytest.mark.parametrize(
    ("settings", "attributes", "reason"),
    [
        (replace(X86, features="+xop"), "", "misread"),
        (Settings("riscv64-unknown-linux-gnu", cpu="sifive-p870"), "", "misread"),
        (Settings("armv7-unknown-none-eabi", relocation="rwpi"), "", "from a register"),
        (
            replace(SVE, arguments=("-aarch64-sve-vector-bits-min=512",)),
            "vscale_range(2,2)",
            "disagree",
        ),
    ],
)
def test_code_that_would_be_run_as_other_code_is_not_run(settings, attributes, reason):
    ir = f"define i32 @f(i32 %x) {attributes} {{\n  ret i32 %x\n}}\n"
    with Checker(oracles=["execution"], execute=True) as checker:
        assert reason in checker.run(ir, settings).not_executed
