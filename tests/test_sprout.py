"""The out-of-tree back end itself: it builds, and plants what it is asked to."""

import os
import re
import subprocess

import pytest
from sprout import CPP_MISTAKES, FOLDER, HARMLESS, MISTAKES, TD_MISTAKES, TRIPLE

RETURNS_42 = "define i32 @f() {\n  ret i32 42\n}\n"


def compile_with(llc, *options, mistake=""):
    command = [llc, f"-mtriple={TRIPLE}", *options]
    environment = os.environ | {"SPROUT_MISTAKE": mistake}
    return subprocess.run(
        command, input=RETURNS_42, capture_output=True, text=True, env=environment
    )


def test_each_mistake_is_described():
    described = re.findall(r"^\| `(.+?)` \|", (FOLDER / "README.md").read_text(), re.MULTILINE)
    assert described == MISTAKES
    assert len(TD_MISTAKES) == len(CPP_MISTAKES) == 15


def test_a_mistake_changes_the_code(sprout):
    assert "mov r0, 42" in compile_with(sprout.llc()).stdout
    broken = compile_with(sprout.llc("ret-no-regs")).stdout
    assert "ret" in broken
    assert "42" not in broken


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
