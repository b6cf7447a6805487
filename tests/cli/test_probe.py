import json
from pathlib import Path

import pytest
from commands import dagfuzz

from dagfuzz.checking.declarations import load_profile
from dagfuzz.model.types import I8
from dagfuzz.strategies.repertoire import repertoire_of

pytestmark = pytest.mark.usefixtures("in_empty_folder")

SMALL = """triple = "bpfel-unknown-none"  # mine
types = ["i64"]
vector_bits = []
features = ["division"]
"""


def test_a_missing_extending_load_is_listed_and_its_type_is_still_fuzzed(sprout):
    flags = "--llc", sprout.llc("BUG_NO_EXTLOAD_PATTERN"), "--target", sprout.triple
    result = dagfuzz("probe", *flags)
    assert result.exit_code == 0
    assert "1. An extending load has no pattern" in result.stdout
    assert "Cannot select: i32 = load anyext from i8" in result.stdout
    path = Path("corpus", "profiles", f"{sprout.triple}.toml")
    assert "# 1. An extending load" in path.read_text()
    repertoire = repertoire_of(load_profile(path))
    assert all(repertoire.accepts(name, I8) for name in ("load", "store", "add", "sext", "mul"))
    assert "general-dynamic" not in repertoire.constructs
    assert "no profile" not in dagfuzz("generate", *flags, "--count", 1, "--out", "out").stderr


def test_a_profile_is_rewritten_only_when_it_is_named():
    Path("mine.toml").write_text(SMALL)
    flags = "--profile", "mine.toml", "--mcpu", "v1"
    answer = json.loads(dagfuzz("probe", *flags, "--json").stdout)
    assert any("signed division" in words for task in answer["todo"] for words in task["says"])
    assert answer["profile"] is None
    assert Path("mine.toml").read_text() == SMALL
    assert not Path("corpus").exists()
    dagfuzz("probe", *flags, "-o", "mine.toml")
    profile = load_profile(Path("mine.toml"))
    assert profile.features == ("division",)
    assert any("sdiv" in gap.constructs for gap in profile.unsupported)


@pytest.mark.parametrize("flags", ["", "--target all", "--target arm --target ve"])
def test_it_needs_one_target(flags):
    result = dagfuzz("probe", *flags.split())
    assert result.exit_code == 2
    assert "name one LLVM target" in result.stderr
