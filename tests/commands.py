"""Runs dagfuzz's commands, and makes the files that they take."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

from dagfuzz.cli import main
from dagfuzz.model.finding import Case
from dagfuzz.model.settings import Settings

ROOT = Path(__file__).parent.parent
BUGS = ROOT / "tests" / "data" / "bugs"
DUMPS = ROOT / "tests" / "data" / "dumps"
VERDICTS = ROOT / "tests" / "data" / "verdicts"
X86 = Settings("x86_64-unknown-linux-gnu")
AARCH64 = Settings("aarch64-unknown-linux-gnu")
EMPTY_FUNCTION = "define void @f() {\n  ret void\n}\n"
DAGFUZZ = [sys.executable, "-m", "dagfuzz"]


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"{program} is not installed")


def dagfuzz(*arguments, stdin=None):
    result = CliRunner().invoke(main, [str(a) for a in arguments], input=stdin)
    assert "Traceback" not in result.output, result.output
    if result.exception and not isinstance(result.exception, SystemExit):
        raise result.exception
    return result


def dagfuzz_json(*arguments, status):
    result = dagfuzz(*arguments, "--json")
    assert result.exit_code == status, result.output
    return json.loads(result.stdout)


def start_dagfuzz(*arguments, **options):
    command = [*DAGFUZZ, *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(command, **pipes, **options)


def make_case(signature="x86/crash/assertion/one", size=1, **fields):
    defaults = {"body": EMPTY_FUNCTION, "settings": X86, "oracle": "crash", "summary": "It broke"}
    return Case(signature=signature, size=size, **defaults | fields)


def fake_llc(folder, body):
    """An `llc` that has the x86-64 back end by its own account, and otherwise runs `body`."""
    path = folder / "llc"
    banner = "LLVM version 99.0.0\\n Registered Targets:\\n    x86-64 - 64-bit X86\\n"
    path.write_text(
        f'#!/bin/sh\nif [ "$1" = --version ]; then printf "{banner}"; exit; fi\n{body}\n'
    )
    path.chmod(0o755)
    return path


def has_ended(pid):
    """Waits a while, since SIGKILL takes effect only when the process next gets a core."""
    for _ in range(200):
        try:
            if Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] == "Z":
                return True
        except OSError:
            return True
        time.sleep(0.05)
    return False


def files_of(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}
