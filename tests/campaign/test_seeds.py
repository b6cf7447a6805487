"""`dagfuzz run --seeds`."""

import random
import subprocess
from pathlib import Path

import pytest
from commands import BUGS, ROOT, dagfuzz, dagfuzz_json, needs

from dagfuzz.campaign import job
from dagfuzz.formats.case import read_case

pytestmark = pytest.mark.usefixtures("in_empty_folder")

X86, RISCV = "x86_64-unknown-linux-gnu", "riscv64-unknown-linux-gnu"
QUICK = ("--seed", 1, "--oracle", "crash", "--oracle", "verifier", "--oracle", "selected")
COUNTS_BITS = """define i64 @f(i64 %x) {
  %r = call i64 @llvm.ctpop.i64(i64 %x)
  ret i64 %r
}
"""
ROUNDS = """define <4 x float> @rounds(<4 x float> %v) {
  %r = call <4 x float> @llvm.x86.sse41.round.ps(<4 x float> %v, i32 9)
  ret <4 x float> %r
}
"""


def seed(name, ir, *run_lines):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("".join(f"; RUN: {line}\n" for line in run_lines) + ir)
    return name


def run(*flags, status=0):
    return dagfuzz_json("run", *QUICK, *flags, status=status)


def test_each_run_line_gives_its_target_and_its_settings():
    lines = f"llc -mtriple={X86} -mattr=+popcnt < %s", "llc -mtriple=riscv64 -mattr=+zbb < %s"
    result = run("--seeds", seed("bits.ll", COUNTS_BITS, *lines), "--examples", 60)
    assert set(result["targets"]) == {X86, RISCV}
    assert "POPCNT64rr" not in result["targets"][X86]["opcodes_never_reached"]
    assert "CPOP" not in result["targets"][RISCV]["opcodes_never_reached"]
    assert result["seeds"]["functions"] == 2
    assert result["seeds"]["mutants"] == 58


def test_a_bug_is_found_from_a_neighbour_and_shrunk_saved_and_replayed():
    text = (BUGS / "aarch64-byval-memcpy.ll").read_text().replace("100 x i64", "2 x i64")
    result = run("--seeds", seed("near.ll", text), "--max-findings", 1, "--examples", 900, status=1)
    (finding,) = result["findings"]
    assert (finding["oracle"], finding["size"]) == ("verifier", 1)
    assert "byval" in Path(finding["case"]).read_text()
    assert dagfuzz("replay", finding["case"]).exit_code == 1


def test_a_seed_that_fails_is_one_finding_however_many_mutants_fail_with_it():
    result = run("--seeds", BUGS / "aarch64-byval-memcpy.ll", "--examples", 8, status=1)
    assert [finding["twins"] for finding in result["findings"]] == [[]]
    assert result["seeds"]["fail_as_seed"] > 0


def test_a_seed_goes_no_further_than_its_run_line():
    without_sse4 = f"llc -mtriple={X86} -stop-after=codegenprepare < %s"
    result = run("--seeds", seed("early.ll", ROUNDS, without_sse4), "--examples", 100)
    assert result["seeds"]["mutants"] > 24 and not result["findings"]


def test_each_seed_that_cannot_be_used_is_named_with_its_reason():
    llc = f"llc -mtriple={X86} < %s"
    declined = "define float @soft(float %x) {\n  %r = fneg float %x\n  ret float %r\n}\n"
    reasons = {
        seed("s/opt.ll", COUNTS_BITS, "opt -S %s"): "no RUN line runs llc",
        seed("s/bare.ll", COUNTS_BITS): "names no target",
        seed("s/data.ll", "@g = global i8 0\n", llc): "defines no function",
        seed("s/not.ll", COUNTS_BITS, f"not {llc}") + ":1": "expects llc to fail",
        seed("s/cpu.ll", COUNTS_BITS, f"{llc} -mcpu=pentium9") + ":1": "not a recognized",
        seed("s/bad.ll", COUNTS_BITS.replace("%x)\n", "%y)\n"), llc) + ":1, in f": "'%y'",
        seed("s/sse.ll", declined, f"{llc} -mattr=-sse") + ":1, in soft": "declines it",
    }
    nothing = dagfuzz("run", "--seeds", "s", *QUICK)
    assert nothing.exit_code == 2
    assert "7 could not be used" in nothing.stdout
    assert "no seed could be used" in nothing.stderr
    seed("s/good.ll", COUNTS_BITS, llc)
    unusable = run("--seeds", "s", "--examples", 100)["seeds"]["unusable"]
    assert unusable.keys() == reasons.keys()
    assert all(reason in unusable[name] for name, reason in reasons.items())


def test_a_run_line_cannot_write_a_file_or_run_a_command(in_empty_folder):
    loot = in_empty_folder / "written"
    llc = f"llc -mtriple={X86} < %s"
    lines = f"{llc} -stats -info-output-file={loot}", f"{llc} -o {loot} | touch {loot}"
    result = run("--seeds", seed("s.ll", COUNTS_BITS, *lines), "--examples", 30)
    assert result["checked"]
    assert not loot.exists()


def test_another_target_borrows_what_it_can_compile_and_the_rest_is_no_finding():
    path = seed("x86.ll", COUNTS_BITS + ROUNDS, f"llc -mtriple={X86} -mattr=+avx < %s")
    result = run("--seeds", path, "--target", "riscv64", "--examples", 4)
    assert list(result["targets"]) == [RISCV]
    assert result["seeds"]["functions"] == 1
    assert list(result["seeds"]["unusable"]) == [f"x86.ll for {RISCV}, in rounds"]


def test_a_large_folder_is_read_only_as_far_as_the_run_gets():
    for number in range(500):
        seed(f"many/{number}.ll", COUNTS_BITS, f"llc -mtriple={X86} < %s")
    seeds = run("--seeds", "many", "--examples", 30)["seeds"]
    assert seeds["files"] == 500
    assert seeds["files_read"] < 30
    assert seeds["mutants"]


def test_a_seed_and_a_count_of_examples_give_the_same_run():
    flags = ("--seeds", ROOT / "tests/data/seeds", "--examples", 20)
    assert run(*flags)["targets"] == run(*flags)["targets"]


def test_the_cases_of_the_corpus_are_seeds_and_their_own_bug_is_not_new(monkeypatch):
    found = run("--seeds", BUGS / "aarch64-byval-memcpy.ll", "--examples", 1, status=1)
    path = Path(found["findings"][0]["case"])
    dagfuzz("corpus", "accept", path)
    assert read_case(path.read_text()).accepted
    random.seed(1)  # with --seed, a run leaves out what earlier ones stored
    monkeypatch.setattr(job, "BATCHES_PER_CASES", 1)
    flags = ("--target", "aarch64", "--oracle", "verifier", "--examples", 6)
    result = dagfuzz_json("run", *flags, status=0)
    assert result["seeds"]["cases"] == 1
    assert result["seeds"]["mutants"] == 5


@needs("clang-22")
def test_a_front_ends_output_needs_no_run_line():
    Path("s.c").write_text("int g(int);\nint f(int *p, int n) { return n ? g(p[n]) + 1 : 0; }\n")
    subprocess.run(f"clang-22 -O2 -g -S -emit-llvm s.c --target={RISCV}".split(), check=True)
    result = run("--seeds", "s.ll", "--examples", 25)
    assert result["targets"][RISCV]["checked"] == 25


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--seeds", "absent"], "absent: no such file or folder"),
        (["--seeds", "."], "the folder has no .ll or .bc file"),
        (["--seeds", "-"], "save it as a file"),
        (["--seeds", BUGS, "--target", "reference"], "needs one of its targets"),
    ],
)
def test_seeds_that_cannot_work_are_refused_at_once(flags, cause):
    result = dagfuzz("run", *flags)
    assert result.exit_code == 2
    assert cause in result.stderr
