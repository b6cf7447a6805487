"""What release 0.1 wrote still opens, and what its manual showed still runs."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from commands import ROOT, dagfuzz, dagfuzz_json, files_of

from dagfuzz.formats.profile import read_profile
from dagfuzz.store.state import SearchState

RELEASE = ROOT / "tests" / "data" / "release-0.1"
EXAMPLES = sorted((RELEASE / "examples").iterdir())


@pytest.fixture
def corpus(in_empty_folder):
    return shutil.copytree(RELEASE / "corpus", Path("corpus"))


@pytest.mark.parametrize("examples", EXAMPLES, ids=lambda path: path.stem)
def test_its_python_examples_run(examples, tmp_path):
    script = shutil.copy(examples, tmp_path / "examples.py")
    result = subprocess.run(
        [sys.executable, script], cwd=tmp_path, capture_output=True, timeout=300
    )
    assert result.returncode == 0, result.stderr.decode()


def test_its_cases_keep_their_marks_and_still_fail(corpus):
    listed = dagfuzz_json("corpus", "list", status=0)["cases"]
    assert [(each["accepted"], each["note"]) for each in listed] == [
        (True, "reported as PR 1234"),
        (True, "reported as PR 1234"),
        (False, ""),
    ]
    assert list(dagfuzz_json("replay", corpus, status=1)["cases"].values()) == ["still fails"] * 3


def test_its_profile_and_its_search_state_open(corpus):
    profile = read_profile((corpus / "profiles" / "msp430-unknown-unknown.toml").read_text())
    assert (profile.pointer_bits, bool(profile.unsupported)) == (16, True)
    assert len(SearchState(corpus).seeds("aarch64-unknown-linux-gnu")) == 3
    assert SearchState(corpus).last_campaign().checked > 0


def test_merging_it_changes_no_case_and_no_profile(corpus):
    assert dagfuzz("corpus", "merge", corpus, "--corpus", "merged").exit_code == 0
    for folder in ("aarch64", "reference", "profiles"):
        assert files_of(Path("merged", folder)) == files_of(corpus / folder)
