"""Runs a campaign for some CPU seconds, so that other work on the machine changes nothing."""

import contextlib
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from campaigns import DAGFUZZ


def cpu_seconds_of(pid: int | str) -> float:
    """Of a running process and all that it has started, ended or not."""
    with contextlib.suppress(OSError):
        ticks = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK") + sum(map(cpu_seconds_of, children))
    return 0.0


def campaign_within(
    cpu_seconds: float, *flags: object, is_done: Callable[[Path], bool] = lambda corpus: False
) -> dict:
    """The JSON result from an empty corpus, plus `cpu`: the seconds after which it was stopped."""
    command = [*DAGFUZZ, "run", "--json", "--seconds", "1e6", *map(str, flags)]
    with tempfile.TemporaryDirectory() as folder, Path(folder, "result").open("w+") as result:
        spent = 0.0
        with subprocess.Popen(command, cwd=folder, stdout=result, stderr=subprocess.DEVNULL) as run:
            try:
                while run.poll() is None and spent < cpu_seconds:
                    time.sleep(0.5)
                    spent = max(spent, cpu_seconds_of(run.pid))
                    if is_done(Path(folder, "corpus")):
                        break
            finally:
                run.terminate()
        result.seek(0)
        done = json.load(result)
        for finding in done["findings"]:
            finding["text"] = Path(folder, finding["case"]).read_text()
        return done | {"cpu": spent}
