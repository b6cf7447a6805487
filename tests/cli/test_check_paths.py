"""`check` on several files, RUN lines and targets, and its three outcomes."""

import json
import shutil
from pathlib import Path

import llvmlite.binding as llvm
import pytest
from commands import BUGS, DUMPS, EMPTY_FUNCTION, ROOT, dagfuzz, dagfuzz_json, needs

from dagfuzz.inspection import run_task as running
from dagfuzz.llvm.targets import TRIPLES

pytestmark = pytest.mark.usefixtures("in_empty_folder")

VERDICTS = ROOT / "tests" / "data" / "verdicts"
has_the_bug = pytest.mark.skipif(llvm.llvm_version_info[0] != 22, reason="a bug of LLVM 22")


def write(name, *run_lines, ir=EMPTY_FUNCTION):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("".join(f"; RUN: {line}\n" for line in run_lines) + ir)
    return name


def reasons(result):
    return " ".join(each["reason"] for each in result["not_checked"])


@has_the_bug
def test_the_second_run_line_is_checked_and_named():
    result = dagfuzz_json("check", VERDICTS / "two-run-lines.ll", status=1)
    finding = result["findings"][0]
    assert (finding["target"], finding["run_line"]) == (TRIPLES["powerpc64le"], 2)
    assert finding["file"].endswith("two-run-lines.ll")
    assert finding["command"].startswith("llc -mtriple=powerpc64le")
    assert (result["checked"], result["passed"], result["failed"]) == (2, 1, 1)


@has_the_bug
def test_the_second_target_is_checked():
    targets = "--target", "x86_64", "--target", "powerpc64le"
    result = dagfuzz_json("check", VERDICTS / "one-run-line.ll", *targets, status=1)
    assert {finding["target"] for finding in result["findings"]} == {TRIPLES["powerpc64le"]}
    assert result["passed"] == 1


def test_all_is_every_built_in_target():
    result = json.loads(dagfuzz("check", write("f.ll"), "--target", "all", "--json").stdout)
    assert (result["checked"], result["not_checked"]) == (len(TRIPLES), [])


@has_the_bug
def test_another_operation_at_the_same_place_has_its_own_signature():
    shipped = ROOT / "corpus" / "powerpc64le" / "effect-kept-82c65d88.ll"
    result = dagfuzz_json("check", VERDICTS / "other-bug-same-signature.ll", shipped, status=1)
    first = {each["file"]: each["signature"] for each in reversed(result["findings"])}
    assert len(set(first.values())) == 2


def test_a_lone_operation_that_crashes_is_a_finding():
    result = dagfuzz_json("check", VERDICTS / "lone-operation-crash.ll", status=1)
    assert [each["function"] for each in result["findings"]] == ["f"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["one-run-line.ll", "--mcpu", "pwr88"], "pwr8'"),
        (["float-abi-ignored.ll"], "--llc"),
        (["one-run-line.ll", "--llvm-arg=-flaot-abi=hard"], "-flaot-abi"),
    ],
)
def test_a_setting_that_cannot_be_honoured_is_named(arguments, words):
    result = dagfuzz("check", VERDICTS / arguments[0], *arguments[1:])
    assert result.exit_code == 2
    assert words in result.stderr


@pytest.mark.parametrize("name", ["inline-asm-false-crash.ll", "feature-without-sign.ll"])
def test_what_llc_compiles_is_clean(name):
    assert dagfuzz_json("check", VERDICTS / name, status=0)["passed"] == 1


@pytest.mark.parametrize(
    "flags",
    [
        "-mtriple=powerpc64le -ppc-gpr-icmps=all",
        "-mtriple=aarch64 -pass-remarks-missed=isel",
        "-mcpu=native",
        "-mtriple=thumbv8 -arm-restrict-it",
    ],
)
def test_harmless_options_are_checked(flags):
    assert dagfuzz_json("check", write("f.ll", f"llc {flags} < %s"), status=0)["passed"] == 1


@pytest.mark.parametrize(("flag", "has_dags"), [("", True), ("-global-isel", False)])
def test_the_run_line_picks_the_selector(flag, has_dags):
    result = dagfuzz_json("check", write("f.ll", f"llc -mtriple=aarch64 {flag} %s"), status=0)
    assert ("acyclic" in result["oracles"]) == has_dags


def test_a_line_with_no_triple_is_for_the_host():
    result = dagfuzz_json("check", write("f.ll", "llc < %s"), status=0)
    assert llvm.get_default_triple().partition("-")[0] in result["read"][0]


def test_lines_that_differ_only_in_their_output_are_compiled_once():
    lines = [f"llc -mtriple=arm {rest}" for rest in ("< %s | FileCheck %s", "%s -o %t", "-O1 %s")]
    assert dagfuzz_json("check", write("f.ll", *lines), status=0)["checked"] == 2


def test_a_template_is_filled_in_for_each_line():
    lines = [f"sed s/iXLen/i{n}/g %s | llc -mtriple=riscv{n}" for n in (32, 64)]
    write("f.ll", *lines, ir="define iXLen @f(iXLen %a) {\n  ret iXLen %a\n}\n")
    assert dagfuzz_json("check", "f.ll", status=0)["passed"] == 2


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("llvm-link %s | llc -mtriple=arm", "the output of llvm-link"),
        ("opt -passes=no-such %s | llc -mtriple=arm", "unknown pass name 'no-such'"),
        ("opt -mtriple=arm -mcpu=cortex-a99 -O2 %s | llc", "cortex-a99"),
        ("opt -strip-debug %s | llc -mtriple=arm", "-strip-debug"),
        ("opt -passes='function(view-cfg)' %s | llc -mtriple=arm", "view-cfg"),
        ("opt -load-pass-plugin=evil.so %s | llc -mtriple=arm", "-load-pass-plugin"),
        ("opt -O2 -S %s | sed s/f/g/ | llc -mtriple=arm", "the output of opt"),
        ("not llc -mtriple=arm -addrsig %s", "-addrsig"),
        ("llc -mtriple=arm -run-pass=greedy %s", "-run-pass"),
        ("llc -mtriple=arm -pass-remarks-output=victim %s", "-pass-remarks-output"),
    ],
)
def test_a_line_that_cannot_be_followed_is_not_checked_and_the_next_is(line, words):
    result = dagfuzz_json("check", write("f.ll", line, "llc -mtriple=mips %s"), status=2)
    assert (result["passed"], result["not_checked"][0]["run_line"]) == (1, 1)
    assert words in reasons(result)


@pytest.mark.parametrize(
    "lines",
    [
        ["opt -passes=globaldce %s | llc -mtriple=aarch64"],
        ["opt -O2 -mtriple=aarch64 %s | llvm-dis > %t", "llc %t"],
        ["opt -S %s | opt -Oz -o %t.bc; llc -mtriple=aarch64 < %t.bc"],
    ],
)
def test_llc_gets_what_opt_gives(lines):
    unused = "define internal void @unused() {\n  ret void\n}\n"
    result = dagfuzz_json("check", write("f.ll", *lines, ir=EMPTY_FUNCTION + unused), status=0)
    assert result["passed"] == 1
    assert "aarch64" in result["read"][0]


@needs("llc-22")
def test_an_outside_llc_is_not_given_the_output_of_another_llvms_passes():
    write("f.ll", "opt -O2 %s | llc -mtriple=arm")
    assert "output of opt" in reasons(dagfuzz_json("check", "f.ll", "--llc", "llc-22", status=2))


def test_a_line_that_asks_for_help_is_skipped():
    write("f.ll", "llc -mtriple=arm -mattr=help 2>&1", "llc -mtriple=arm %s")
    assert "f.ll:1: llc only prints" in dagfuzz_json("check", "f.ll", status=0)["skipped"][0]


def test_a_line_that_fails_as_it_expects_passes():
    ir = (VERDICTS / "lone-operation-crash.ll").read_text().partition("\n")[2]
    write("f.ll", "not --crash llc -mtriple=aarch64 %s", ir=ir)
    result = dagfuzz_json("check", "f.ll", status=0)
    assert (result["passed"], result["oracles"]) == (1, {"crash": 1})
    assert "as the RUN line expects" in result["skipped"][0]
    assert "acyclic needs" in reasons(dagfuzz_json("check", "f.ll", "--oracle=acyclic", status=2))
    write("f.ll", "not --crash llc -mtriple=aarch64 %s", "llc -mtriple=x86_64 %s", ir=ir)
    result = dagfuzz_json("check", "f.ll", "--oracle=crash", status=0)  # x86 rounds it twice
    assert "f.ll:1: llc fails" in result["skipped"][0]


def test_a_line_that_expects_an_error_excuses_no_crash():
    case = (ROOT / "corpus" / "x86_64" / "crash-08e8f0ce.ll").read_text()
    Path("f.ll").write_text(case.replace("RUN: llc", "RUN: not llc").replace("dagfuzz-case", ""))
    assert dagfuzz_json("check", "f.ll", status=1)["failed"] == 1


def test_what_the_back_end_declines_is_not_checked():
    ir = "define void @big(i32 %n) {\n  %p = alloca i8, i32 %n\n  store volatile i8 0, ptr %p\n"
    write("f.ll", "llc -mtriple=bpfel %s", ir=f"{ir}  ret void\n}}\n{EMPTY_FUNCTION}")
    result = dagfuzz_json("check", "f.ll", status=2)
    assert (result["passed"], result["not_checked"][0]["function"]) == (1, "big")
    assert "dynamic stack allocation" in reasons(result)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_folder_keeps_the_three_outcomes_apart(jobs):
    write("tests/a.ll", "llc -mtriple=arm %s", ir="define void @f() {\n  rte void\n}\n")
    write("tests/b.ll", "llc -mtriple=arm %s")
    write("tests/c.ll", "opt -S %s")
    write("tests/d.mir", "llc -run-pass=none %s")
    write("tests/Inputs/e.ll")
    shutil.copy(BUGS / "aarch64-byval-memcpy.ll", "tests/f.ll")
    paths = "tests", "missing.ll", DUMPS / "cycle.txt", "--jobs", jobs
    result = dagfuzz_json("check", *paths, status=1)
    assert result["files"] == {
        "tests/a.ll": "not checked",
        "tests/b.ll": "passed",
        "tests/f.ll": "failed",
        "missing.ll": "not checked",
        str(DUMPS / "cycle.txt"): "failed",
    }
    assert result["not_checked"][0]["line"] == 3
    printed = dagfuzz("check", *paths).stdout
    assert "5 files: 1 passed, 2 failed, 2 not checked." in printed
    assert "tests/a.ll:3" in printed.partition("Not checked")[2]


def test_a_folder_with_nothing_to_check_is_no_pass():
    Path("tests").mkdir()
    assert "has no .ll" in reasons(dagfuzz_json("check", "tests", status=2))
    write("tests/a.ll", "opt -S %s")
    assert "no RUN line runs llc" in reasons(dagfuzz_json("check", "tests", status=2))


@needs("llc-22")
def test_an_oracle_that_was_asked_for_and_could_not_run_is_not_checked():
    flags = "--llc", "llc-22", "--oracle", "acyclic", "--oracle", "crash"
    result = dagfuzz_json("check", write("f.ll", "llc -mtriple=arm %s"), *flags, status=2)
    assert "acyclic needs" in reasons(result)


@needs("llc-22")
def test_an_assertion_does_not_pass_on_a_build_that_has_none():
    case = ROOT / "corpus" / "x86_64" / "crash-08e8f0ce.ll"
    assert "assertions" in reasons(dagfuzz_json("check", case, "--llc", "llc-22", status=2))


@needs("llc-22")
@pytest.mark.parametrize(
    ("name", "words"), [("always-errs", "Docker"), ("does-nothing", "no code")]
)
def test_a_broken_compiler_stops_the_run(name, words):
    files = [write(f"f{n}.ll", "llc -mtriple=arm %s") for n in range(4)]
    result = dagfuzz("check", *files, "--llc", VERDICTS / "compilers" / name)
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in result.stderr


def test_a_target_that_compiles_nothing_stops_no_other_file():
    files = write("a.ll", "llc -mtriple=spirv64 %s"), write("b.ll", "llc -mtriple=arm %s")
    result = dagfuzz_json("check", *files, status=2)
    assert result["files"] == {"a.ll": "not checked", "b.ll": "passed"}


@needs("llc-22")
def test_bitcode_is_read_by_the_llc_that_compiles_it():
    """The stand-in reads a format that the bundled LLVM does not know."""
    Path("f.bc").write_bytes(b"BC\xc0\xde of tomorrow")
    write("f.ll", ir=f'target triple = "arm"\n{EMPTY_FUNCTION}')
    Path("llc").write_text(
        '#!/bin/sh\ncase "$*" in *--version*|*help*) exec llc-22 "$@";; esac\n'
        f"LC_ALL=C sed 's|^BC.*tomorrow$||;T;r {Path('f.ll').absolute()}' | llc-22 \"$@\"\n"
    )
    Path("llc").chmod(0o755)
    assert "--llc" in reasons(dagfuzz_json("check", "f.bc", status=2))
    assert dagfuzz_json("check", "f.bc", "--llc", "./llc", status=0)["passed"] == 1


def test_a_fault_in_dagfuzz_stops_no_other_file(monkeypatch):
    def broken(*_):
        raise KeyError("a fault")

    monkeypatch.setattr(running, "Paste", broken)
    monkeypatch.setattr(running.traceback, "format_exc", lambda: "KeyError: a fault")
    result = dagfuzz_json("check", DUMPS / "cycle.txt", write("f.ll", "llc %s"), status=3)
    assert (result["passed"], result["not_checked"][0]["internal_error"]) == (1, True)
