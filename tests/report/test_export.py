import os
import random
import re
import subprocess
import sys
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from report_samples import dagfuzz, made_up_case, real_case, tool, write_corpus

from dagfuzz.checking.checker import Checker
from dagfuzz.formats.dag import print_dag
from dagfuzz.model.settings import ReferenceSettings
from dagfuzz.report.export import versions
from dagfuzz.store.corpus import load_case
from dagfuzz.strategies.dags import random_dag
from dagfuzz.triage import proving
from dagfuzz.triage.findings import make_finding

LIT_CONFIG = """
import os, lit.formats
config.name = "exported"
config.test_format = lit.formats.ShTest()
config.suffixes = [".ll"]
config.environment["PATH"] = os.environ["PATH"]
"""


SHIPPED = Path(__file__).parents[2] / "corpus"


@pytest.fixture(autouse=True)
def nothing_optional(monkeypatch):
    """An export tries each llc and emulator that is installed."""
    monkeypatch.setattr(proving, "has_extra", bool)
    monkeypatch.setattr(versions, "_installed", list)


def shipped(name):
    case = load_case(SHIPPED / f"{name}.ll").case
    if bundled_release() != case.compiler:
        pytest.skip(f"found on {case.compiler}")
    return replace(case, evidence=())


@cache
def bundled_release():
    with Checker() as checker:
        return checker.compiler.release


def export(folder, case, name, *flags):
    (path,) = write_corpus(folder / "corpus", [case])
    result = dagfuzz("export", path, "-o", folder / name, *flags)
    assert result.exit_code == 0, result.output
    return (folder / name).read_text()


def run_lit(folder):
    """The result of each test, by name."""
    lit, tools = tool("lit"), Path(tool("FileCheck")).resolve().parent
    version = subprocess.run([tools / "llc", "--version"], capture_output=True, text=True).stdout
    if "version 22." not in version:
        pytest.skip("these are bugs of LLVM 22, and the llc beside FileCheck is another")
    (folder / "lit.cfg").write_text(LIT_CONFIG)
    path = os.pathsep.join([str(tools), str(Path(sys.executable).parent), os.environ["PATH"]])
    tests = sorted(folder.glob("*.ll"))
    done = subprocess.run(
        [lit, "-j1", *tests], capture_output=True, text=True, env={"PATH": path}, timeout=120
    )
    found = re.findall(r"^([A-Z]+): exported :: (\S+)\.ll", done.stdout, re.M)
    return {name: result for result, name in found}


def planted_case():
    settings = ReferenceSettings(fault="reused-glue")
    for seed in range(100):
        dag = random_dag(random.Random(seed), steps=3)
        outcome = Checker().run(dag, settings)
        for signature in outcome.violations:
            return make_finding(outcome, signature, print_dag(dag), 3, is_dag=True).case
    raise AssertionError("the fault never showed")


def test_a_bug_report_has_all_that_a_maintainer_asks_for(tmp_path):
    case = real_case("aarch64-byval-memcpy")
    report = export(tmp_path, case, "bug.md")
    assert report.startswith("# [AArch64] Bad machine code: FrameSetup is after another FrameSetup")
    blocks = [token.content for token in MarkdownIt().parse(report) if token.type == "fence"]
    assert blocks[0].strip() == case.body.strip()
    assert blocks[1] == (
        "llc -mtriple=aarch64-unknown-linux-gnu -O2 -verify-machineinstrs < reduced.ll\n"
    )
    assert "*** Bad machine code: FrameSetup" in blocks[2]
    assert f"| {case.compiler} | yes | fails |" in report
    assert "by a fuzzer" in report
    assert "not confirmed on LLVM's main" in report


def test_the_nearest_working_setting_is_the_one_that_matters(tmp_path):
    case = real_case("x86-fast-sched-flags")
    arguments = ("-enable-misched=false", *case.settings.arguments)
    case = replace(case, settings=replace(case.settings, arguments=arguments))
    report = export(tmp_path, case, "bug.md")
    assert "passes every check without `-pre-RA-sched=fast`." in report
    assert "It also fails without `-enable-misched=false`." in report


def test_wrong_code_is_reported_with_the_lines_that_differ(tmp_path):
    report = export(tmp_path, shipped("powerpc64le/memory-order-0c57ec46"), "bug.md")
    assert report.startswith(
        "# [PowerPC] Miscompile of fpext `<2 x float>` to `<2 x double>`: the store runs before"
    )
    assert "**Wrong code, shown by the machine code.**" in report
    (diff,) = (token.content for token in MarkdownIt().parse(report) if token.info == "diff")
    assert re.findall(r"^[-+].*|stw", diff, re.M) == ["-  lfd 0, 0(3)", "stw", "+  lfd 0, 0(3)"]
    assert 'Right, in the "Optimized lowered" DAG' in report


def test_a_report_says_whether_a_stock_build_fails(tmp_path):
    also = ["--also-llc", tool("llc-22")]
    asserts = export(tmp_path, shipped("msp430/crash-361c2597"), "bug.md", *also)
    assert "This needs a build with assertions." in asserts
    assert re.search(r"\| no \| reports nothing, but lacks the assertion \|", asserts)
    verifier = export(tmp_path, real_case("aarch64-byval-memcpy"), "bug.md", *also)
    assert "This fails on a stock build of LLVM 22." in verifier
    assert (
        dagfuzz("export", SHIPPED / "msp430/crash-361c2597.ll", "--also-llc", "no").exit_code == 2
    )


def test_a_latent_bug_is_called_latent_and_its_test_reads_the_dag(tmp_path):
    case = shipped("powerpc64le/node-shape-3d934b5c")
    test = export(tmp_path, case, "test.ll")
    assert test.startswith("; REQUIRES: asserts\n") and "-debug-only=" in test
    assert re.search(r"WRONG-NEXT: t\d+: i64 = zero_extend .*t\d+, \S+\n", test)


def test_a_case_that_passes_makes_no_bug_report(tmp_path):
    (path,) = write_corpus(tmp_path, [made_up_case("gone", compiler="LLVM 19.1.7")])
    result = dagfuzz("export", path)
    assert result.exit_code == 2
    assert re.search(r"it passes with LLVM \d+.*found with LLVM 19\.1\.7", result.output)


def test_a_case_is_never_overwritten_by_its_export(tmp_path):
    (path,) = write_corpus(tmp_path, [made_up_case("kept")])
    before = path.read_text()
    assert dagfuzz("export", path, "-o", path).exit_code == 2
    assert path.read_text() == before


def test_a_planted_fault_is_reported_as_planted(tmp_path):
    report = export(tmp_path, planted_case(), "bug.md")
    assert "had the fault reused-glue planted" in report.replace("`", "")
    assert "passes every check with `--no-fault`" in report


def test_exported_tests_fail_under_lit_until_the_bug_is_gone(tmp_path):
    tool("lit")
    loud = export(tmp_path, real_case("aarch64-byval-memcpy"), "loud.ll")
    silent = export(tmp_path, real_case("systemz-strict-rint"), "silent.ll")
    planted = export(tmp_path, planted_case(), "planted.ll")
    export(tmp_path, made_up_case("already-fixed"), "fixed.ll")
    order = export(tmp_path, shipped("powerpc64le/memory-order-0c57ec46"), "order.ll")
    (tmp_path / "order-gone.ll").write_text(order.replace("-mcpu=pwr10", "-mcpu=pwr8"))
    # Nor may a longer operand pass for the wrong one.
    (tmp_path / "silent-other.ll").write_text(silent.replace("%r15, -176", "%r15, -17"))
    # Each bug is taken away by a setting or a program that does not have it.
    (tmp_path / "loud-gone.ll").write_text(re.sub(r"\[\d+ x ", "[2 x ", loud))
    (tmp_path / "silent-gone.ll").write_text(silent.replace("-mcpu=z15", "-mcpu=z10"))
    # A fix that only adds an instruction must pass it too.
    (tmp_path / "silent-longer.ll").write_text(re.sub(r"; WRONG: brasl.*\n", "", silent))
    (tmp_path / "planted-gone.ll").write_text(planted.replace("; fault: reused-glue\n", ""))
    failing = ["loud", "silent", "order", "planted"]
    passing = ["loud-gone", "silent-gone", "silent-longer", "planted-gone", "fixed"]
    passing += ["order-gone", "silent-other"]
    assert run_lit(tmp_path) == dict.fromkeys(failing, "FAIL") | dict.fromkeys(passing, "PASS")


def test_lit_runs_nothing_that_a_case_holds(tmp_path):
    tool("lit")
    touch = f"RUN: touch {tmp_path / 'ran'}"
    body = f'define void @f() {{\n; {touch}\n  ret void ; {touch}\n}}\n!0 = !{{!"XFAIL: *"}}\n'
    export(tmp_path, made_up_case("sly", body=body, summary=touch, diagnostic="x"), "sly.ll")
    assert run_lit(tmp_path) == {"sly": "PASS"}
    assert not (tmp_path / "ran").exists()
