"""Builds Sprout, the out-of-tree back end in `backend/`, for the `sprout` fixture."""

import fcntl
import re
import shutil
import subprocess
from pathlib import Path

FOLDER = Path(__file__).parent / "backend"
TD = FOLDER / "td" / "Sprout.td"
PROFILE = FOLDER / "profile.toml"
TRIPLE = "sprout-unknown-unknown-elf"


def _names(pattern, folder, but):
    texts = (path.read_text() for path in (FOLDER / folder).iterdir())
    return sorted({name for text in texts for name in re.findall(pattern, text)} - set(but))


HARMLESS = ["no-analyze", "sh-no-memref"]
HELD_OUT = sorted(path.stem for path in (FOLDER / "held-out").glob("*.ll"))
OF_VALUE = sorted(path.stem for path in (FOLDER / "values").glob("*.ll"))
TD_MISTAKES = _names(r"BUG_\w+", "td", but=HELD_OUT)
CPP_MISTAKES = _names(r'planted\("(.+?)"\)', "src", but=HELD_OUT + OF_VALUE + HARMLESS)
MISTAKES = TD_MISTAKES + CPP_MISTAKES


def missing_tool(*programs):
    """What LLVM 22's development files lack here, or None."""
    for program in ("llvm-config-22", "llvm-tblgen-22", *programs):
        if not shutil.which(program):
            return program
    include = subprocess.check_output(["llvm-config-22", "--includedir"], text=True).strip()
    return None if Path(include, "llvm/Target/Target.td").exists() else "llvm-22-dev"


class Sprout:
    td = TD
    profile = PROFILE
    triple = TRIPLE

    def __init__(self, scripts):
        self._scripts = scripts

    def llc(self, mistake="", dags=False, raw_names=False):
        """The path of an llc with `mistake` planted. It is a release build unless `dags`."""
        if mistake not in ("", *MISTAKES, *OF_VALUE, *HELD_OUT, *HARMLESS):
            raise ValueError(f"Sprout has no mistake named {mistake!r}")
        _build(mistake if mistake.startswith("BUG_") else "clean")
        program = "sprout-llc-dags" if dags or raw_names else "sprout-llc"
        option = " -sprout-raw-names" * raw_names
        path = self._scripts / f"{program}-{mistake or 'clean'}{option.strip()}"
        command = f'SPROUT_MISTAKE={mistake} exec "{FOLDER / program}" "$@"{option}'
        path.write_text(f"#!/bin/sh\n{command}\n")
        path.chmod(0o755)
        return path


def _build(name):
    # Builds outlast the test run, and xdist's workers share them.
    with (FOLDER / "Makefile").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        made = subprocess.run(
            ["make", "-C", FOLDER, f"MISTAKE={name}"], capture_output=True, text=True
        )
    assert made.returncode == 0, made.stderr
