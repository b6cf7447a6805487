"""Kills campaigns with SIGKILL at random moments, two at a time on one corpus.

Afterwards every case must be whole and replay, and no process of theirs may be alive.
"""

import contextlib
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
from campaigns import DAGFUZZ

from dagfuzz.reference import FAULTS
from dagfuzz.store.corpus import Corpus


def survivors(mark: str) -> list[str]:
    """The processes that inherited the mark in their environment."""
    found = []
    for environment in Path("/proc").glob("[0-9]*/environ"):
        with contextlib.suppress(OSError):
            found += [environment.parent.name] * (mark.encode() in environment.read_bytes())
    return found


@click.command(help=__doc__)
@click.option("--pairs", default=25)
@click.option("--longest", default=4.0, help="Seconds that a campaign may live.")
@click.option("--llc", help="Every fifth pair uses this compiler.")
def main(pairs: int, longest: float, llc: str | None) -> None:
    rng = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        quiet = {"stdout": subprocess.DEVNULL, "env": os.environ | {"KILLED_CAMPAIGN": folder}}
        for pair in range(pairs):
            command = [*DAGFUZZ, "run", "--corpus", folder, "--fault", rng.choice(list(FAULTS))]
            command += ["--target", "reference", "--target", "aarch64", f"--jobs={pair % 2 + 1}"]
            command += ["--llc", llc] if llc and pair % 5 == 0 else []
            for run in [subprocess.Popen(command, **quiet) for _ in range(2)]:
                time.sleep(rng.uniform(0, longest))
                run.kill()
                run.wait()
        time.sleep(2)
        alive, corpus = survivors(folder), Corpus(Path(folder))
        replay = subprocess.run([*DAGFUZZ, "replay", folder], capture_output=True, text=True)
    print(f"{2 * pairs} killed: {len(corpus.damaged)} damaged cases, {len(alive)} processes left")
    print(replay.stdout.splitlines()[-1])
    sys.exit(bool(alive or corpus.damaged or replay.returncode != 1))


if __name__ == "__main__":
    main()
