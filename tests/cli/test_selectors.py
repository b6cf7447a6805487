"""--selector, and what the commands make of a selector that falls back."""

from pathlib import Path

import pytest
from commands import dagfuzz, dagfuzz_json

SUM = "define i32 @sum(i32 %a, i32 %b) {\n  %s = add i32 %a, %b\n  ret i32 %s\n}\n"
SWAP = "define i16 @swap(ptr %p) {\n  %s = atomicrmw nand ptr %p, i16 1 seq_cst\n  ret i16 %s\n}\n"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("command", "ir", "status"),
    [
        ("llc -global-isel", SUM, 0),
        ("llc -global-isel", SUM + SWAP, 2),
        ("llc -global-isel -global-isel-abort=2", SUM + SWAP, 0),
        ("llc -global-isel -global-isel-abort=2", SWAP, 2),
        ("not llc -global-isel", SWAP, 0),
    ],
)
def test_a_function_that_global_isel_leaves_is_no_finding(command, ir, status):
    Path("f.ll").write_text(f"; RUN: {command} -mtriple=x86_64 < %s\n{ir}")
    result = dagfuzz_json("check", "f.ll", status=status)
    assert not result["findings"]
    assert ("fell back" in str(result["not_checked"])) == bool(status)


def test_a_run_counts_each_selector_s_own_runs_and_fallbacks():
    flags = ["--target", "aarch64", "--oracle", "hang", "--examples", 40, "--seed", 1]
    result = dagfuzz_json("run", "--selector", "global", "--selector", "sdag", *flags, status=0)
    counts = result["selectors"]
    assert counts.keys() == {"sdag", "global"} and counts["global"]["runs"]
    assert sum(sum(each.values()) for each in counts.values()) == result["checked"]


@pytest.mark.parametrize(("selector", "name"), [("global", "GlobalISel"), ("fast", "FastISel")])
def test_a_selector_that_the_target_lacks_is_refused(selector, name):
    result = dagfuzz("run", "--target", "s390x", "--selector", selector)
    assert result.exit_code == 2 and f"has no {name}" in result.output


def test_a_selector_that_compiled_nothing_itself_is_no_pass():
    flags = ["--target", "powerpc", "--oracle", "hang", "--examples", 5, "--seed", 1]
    result = dagfuzz_json("run", "--selector", "global", *flags, status=2)
    assert "GlobalISel compiled nothing itself" in result["incomplete"][0]
