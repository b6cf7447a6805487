"""Two jobs beside one, and two xdist workers beside one. It needs two idle cores.

It also counts the programs of more than five operations that both workers tried.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

import click
from campaigns import campaign

RECORDER = """
import os
from dagfuzz.formats.case import print_subject
from dagfuzz.checking.checker import Checker

run_each = Checker.run_each

def recording(self, subjects, settings, *more):
    with open(f"tried-{os.getpid()}", "a") as file:
        for subject in subjects:
            if getattr(subject, "size", 0) > 5:
                print(hash(print_subject(subject)), file=file)
    return run_each(self, subjects, settings, *more)

Checker.run_each = recording
"""


def under_pytest(
    workers: int, seed: int, seconds: float, targets: list[str]
) -> tuple[int, list[set[str]]]:
    """The runs checked, and the programs that each worker tried."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "conftest.py").write_text(RECORDER)
        command = ["env", "PYTHONHASHSEED=0", sys.executable, "-m", "pytest", f"-n{workers}"]
        command += [f"--dagfuzz-seconds={seconds}", f"--dagfuzz-seed={seed}"]
        command += [f"--dagfuzz-target={target}" for target in targets]
        output = subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout
        tried = [set(path.read_text().split()) for path in Path(folder).glob("tried-*")]
    return int(re.search(r"([\d,]+) runs in", output)[1].replace(",", "")), tried


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.option("--seconds", default=60.0)
def jobs(seconds: float) -> None:
    one, two = (campaign("--seed", 1, "--seconds", seconds, "--jobs", n)["checked"] for n in (1, 2))
    print(f"--jobs: {one:,} runs, then {two:,}: {two / one:.2f} times")


@main.command()
@click.option("--seconds", default=60.0)
@click.option("--seeds", default=5, help="A worker's pace depends on what it finds and shrinks.")
@click.option("--target", "targets", multiple=True)
def xdist(seconds: float, seeds: int, targets: list[str]) -> None:
    alone = together = 0
    for seed in range(1, seeds + 1):
        one, _ = under_pytest(1, seed, seconds, targets)
        two, (left, right) = under_pytest(2, seed, seconds, targets)
        alone, together = alone + one, together + two
        print(f"seed {seed}: {one:,} runs, then {two:,}: {two / one:.2f} times", end="; ")
        print(f"tried by both workers: {len(left & right)} of {len(left | right):,}", flush=True)
    print(f"pytest -n: {alone:,} runs, then {together:,}: {together / alone:.2f} times")


if __name__ == "__main__":
    main()
