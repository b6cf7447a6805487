"""The out-of-tree back end itself: it builds, and plants what it is asked to."""

import os
import re
import resource
import signal
import subprocess

import pytest
from sprout import CPP_MISTAKES, FOLDER, HARMLESS, HELD_OUT, MISTAKES, OF_VALUE, TD_MISTAKES, TRIPLE

RETURNS_42 = "define i32 @f() {\n  ret i32 42\n}\n"


def compile_with(llc, *options, mistake=""):
    command = [llc, f"-mtriple={TRIPLE}", *options]
    environment = os.environ | {"SPROUT_MISTAKE": mistake}
    return subprocess.run(
        command, input=RETURNS_42, capture_output=True, text=True, env=environment
    )


def test_each_mistake_is_described():
    described = re.findall(r"^\| `(.+?)` \|", (FOLDER / "README.md").read_text(), re.MULTILINE)
    assert described == MISTAKES + OF_VALUE + HELD_OUT
    assert len(TD_MISTAKES) == len(CPP_MISTAKES) == 15


def test_a_mistake_changes_the_code(sprout):
    assert "mov r0, 42" in compile_with(sprout.llc()).stdout
    broken = compile_with(sprout.llc("ret-no-regs")).stdout
    assert "ret" in broken
    assert "42" not in broken


# What each held-out mistake puts in the output for its example, and the clean build does not.
SYMPTOMS = {
    "BUG_CALL_ISTERMINATOR": "Non-terminator instruction after the first terminator",
    "BUG_NO_EXTERNALSYM_PATTERN": "Expected a register operand",
    "BUG_SUB_ISCOMMUTABLE": r"mul r0, (r\d), \1",
    "copy-reversed": r"\$r1 = MOV .*\$r0",
    "frame-index-drops-offset": r"sw r0, 0\(sp\)",
    "load-no-sign-extend": r"or r0, r\d, r\d\s+ret",
    "lr-not-saved": r"call g\s+ret",
    "sp-not-reserved": r"(?s)undefined physical register.*operand \d: +implicit \$sp",
    "tail-call-not-cleared": r"call g\s+\.Lfunc_end",
}


def compile_example(llc, name):
    command = [llc, f"-mtriple={TRIPLE}", "-verify-machineinstrs", "-disable-symbolication", "-o=-"]
    return subprocess.run(
        [*command, FOLDER / "held-out" / f"{name}.ll"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_CPU, (2, 2)),
    )


@pytest.mark.parametrize("name", HELD_OUT)
def test_a_held_out_mistake_is_real(sprout, name):
    clean, broken = (compile_example(sprout.llc(mistake), name) for mistake in ("", name))
    assert clean.returncode == 0
    if name == "select-cc-expanded":
        assert broken.returncode == -signal.SIGKILL
    else:
        assert re.search(SYMPTOMS[name], broken.stdout + broken.stderr)
        assert not re.search(SYMPTOMS[name], clean.stdout)


def test_the_plugin_knows_each_name(sprout):
    assert [m for m in CPP_MISTAKES + HARMLESS if compile_with(sprout.llc(m)).returncode] == []


@pytest.mark.parametrize(("raw_names", "node"), [(False, r"t\d+"), (True, r"0x\w+")])
def test_it_prints_dags(sprout, raw_names, node):
    log = compile_with(sprout.llc(dags=True, raw_names=raw_names), "-debug-only=isel-dump").stderr
    stages = re.findall(r"^(.+) selection DAG", log, re.MULTILINE)
    assert stages == ["Initial", "Optimized legalized", "Selected"]
    assert re.search(rf"{node}: ch = SproutISD::RET", log)


@pytest.mark.parametrize("name", ["ret-no-reg", "BUG_JMP"])
def test_a_misspelt_mistake_is_an_error(sprout, name):
    sprout.llc()
    compiled = compile_with(FOLDER / "sprout-llc", mistake=name)
    made = subprocess.run(["make", "-C", FOLDER, f"MISTAKE={name}"], capture_output=True, text=True)
    for result in (compiled, made):
        assert result.returncode != 0
        assert name in result.stderr
