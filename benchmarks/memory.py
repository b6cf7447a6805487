"""The memory of a campaign and all its workers, after a tenth, a half and all of its time.

Any arguments go to `dagfuzz run`. Memory is the sum of proportional set sizes, as the median of
the half minute up to each moment, since compiler processes come and go.
"""

import contextlib
import re
import subprocess
import time
from pathlib import Path
from statistics import median

import click
from campaigns import DAGFUZZ

WINDOW_SECONDS = 30


def kilobytes(pid: int | str) -> int:
    with contextlib.suppress(OSError, TypeError):
        own = int(re.search(r"Pss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text())[1])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return own + sum(map(kilobytes, children))
    return 0


@click.command(help=__doc__, context_settings={"ignore_unknown_options": True})
@click.option("--seconds", default=1800)
@click.argument("flags", nargs=-1)
def main(seconds: int, flags: list[str]) -> None:
    samples = []
    with subprocess.Popen([*DAGFUZZ, "run", f"--seconds={seconds}", *flags]) as run:
        start = time.monotonic()
        while run.poll() is None:
            samples.append((time.monotonic() - start, kilobytes(run.pid) / 1024))
            time.sleep(2)
    early, middle, late = (
        median(size for when, size in samples if moment - WINDOW_SECONDS < when < moment)
        for moment in (seconds / 10, seconds / 2, seconds)
    )
    click.echo(f"{early:.0f}, {middle:.0f} and {late:.0f} MB: {late / early - 1:+.0%}", err=True)


if __name__ == "__main__":
    main()
