"""Drives `llvm-reduce`, where it is installed.

It wants a program to judge each candidate. Starting Python and LLVM for each would take a second,
so the program is three lines of shell that ask this process through a pair of named pipes.
"""

import os
import re
import select
import shutil
import signal
import subprocess
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

_NAME = re.compile(r"llvm-reduce(?:-(\d+))?")
_TEST = """\
cat "$1" > candidate.ll && echo > ask || exit 1
read -r status < answer
exit "$status"
"""
_PATIENCE = 0.1  # seconds between looks at the clock


def find_llvm_reduce(llc: str | None, major: str) -> str | None:
    """The one beside `llc`, or of the same version, or else the newest: IR's syntax changes."""
    if llc and (path := shutil.which(llc)):
        beside = Path(path).resolve().with_name("llvm-reduce")
        if os.access(beside, os.X_OK):
            return str(beside)
    ranks = {
        path.name: (name[1] == major, int(name[1] or 0))
        for folder in os.get_exec_path()
        for path in Path(folder).glob("llvm-reduce*")
        if (name := _NAME.fullmatch(path.name))
    }
    best_first = sorted(ranks, key=ranks.__getitem__, reverse=True)
    return next(filter(None, map(shutil.which, best_first)), None)


def run_llvm_reduce(
    tool: str, text: str, still_fails: Callable[[str], bool], out_of_time: Callable[[], bool]
) -> str:
    """The last candidate that still failed, or `text` if the tool makes nothing of it."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="dagfuzz-")))
        (folder / "input.ll").write_text(text, encoding="utf-8")
        (folder / "test.sh").write_text(_TEST)
        ask, answer = (_pipe(folder / name, stack) for name in ("ask", "answer"))
        process = stack.enter_context(
            subprocess.Popen(
                [Path(tool).absolute(), "--test=/bin/sh", "--test-arg=test.sh", "input.ll"],
                cwd=folder,
                env=os.environ | {"TMPDIR": str(folder)},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                process_group=0,
            )
        )
        stack.callback(_end, process.pid)
        while process.poll() is None and not out_of_time():
            if select.select([ask], [], [], _PATIENCE)[0]:
                os.read(ask, 1)
                candidate = (folder / "candidate.ll").read_text("utf-8", "replace")
                fails = still_fails(candidate)
                text = candidate if fails else text
                os.write(answer, b"0\n" if fails else b"1\n")
    return text


def _pipe(path: Path, stack: ExitStack) -> int:
    """Open both ways, so that neither side waits to open it, or sees it end."""
    os.mkfifo(path)
    descriptor = os.open(path, os.O_RDWR)
    stack.callback(os.close, descriptor)
    return descriptor


def _end(group: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)
