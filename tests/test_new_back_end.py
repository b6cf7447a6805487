"""dagfuzz on a young back end, end to end: the guide's commands, and a mistake of each kind."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from commands import ROOT, dagfuzz_json
from sprout import FOLDER

GUIDE = ROOT / "docs" / "new-back-end.md"


def transcript():
    """Each command of the guide, with the output that it shows."""
    blocks = re.findall(r"^```console\n(.*?)^```", GUIDE.read_text(), re.MULTILINE | re.DOTALL)
    return re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks), re.MULTILINE)


def test_the_guide_shows_what_its_commands_print(sprout, lean_include, in_empty_folder):
    # Built here, under the lock, so that the guide's `make` has nothing left to do.
    for mistake in ["", *re.findall(r"make .*MISTAKE=(\w+)", GUIDE.read_text())]:
        sprout.llc(mistake)
    for name in ("Makefile", "build", "profile.toml", "sprout-llc", "src", "td"):
        Path(name).symlink_to(FOLDER / name)
    Path("dagfuzz.toml").write_text(f'include = ["{lean_include}"]\n')
    environment = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    assert transcript()
    for command, shown in transcript():
        done = subprocess.run(command, shell=True, capture_output=True, text=True, env=environment)
        assert done.returncode in (0, 1), done.stderr
        pieces = (re.escape("".join(piece.split())) for piece in shown.split("..."))
        assert re.search(".*".join(pieces), "".join(done.stdout.split())), done.stdout


@pytest.mark.parametrize(
    ("mistake", "dags", "fix"),
    [
        ("call-drops-chain", True, "chain"),
        ("stack-offset", False, "getLocMemOffset"),
        ("BUG_NO_EXTLOAD_PATTERN", False, "extloadi8|Pat that selects LB"),
    ],
)
def test_a_campaign_leads_to_the_fix(sprout, sources, mistake, dags, fix):
    flags = ["--llc", sprout.llc(mistake, dags), "--profile", sprout.profile]
    flags += ["--td", sources.top, *sources.flags, *[f"-D{mistake}"] * mistake.startswith("BUG_")]
    flags += ["--seed", 1, "--examples", 300, "--max-findings", 1]
    findings = dagfuzz_json("run", *flags, status=1)["findings"]
    assert any(finding["oracle"] != "lint" for finding in findings)
    assert [each["fix"] for each in findings if not re.search(fix, each["fix"])] == []
