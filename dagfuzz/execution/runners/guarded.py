"""Starts a process that runs miscompiled code, whose system calls reach the host."""

import contextlib
import math
import os
import resource
import selectors
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from dagfuzz.llvm import OutOfTime
from dagfuzz.llvm.worker.limits import die_with_parent

MEMORY_BYTES = 4 << 30
FILE_BYTES = 16 << 20
WORDS_BYTES = 1 << 20  # that it may print besides what is expected of it
_POLL_SECONDS = 0.1


class Limits(NamedTuple):
    cpu_seconds: float
    seconds: float  # for which it may print nothing
    output: int = 0


class Ended(NamedTuple):
    output: bytes
    errors: bytes
    status: int  # negative for a signal
    stopped: str = ""  # why we ended it

    def with_words(self, complaint: str) -> str:
        """Adds its first error or its last line, unless that is the program's own data."""
        said = self.errors.strip() or self.output.rpartition(b"\0")[2].strip()
        lines = said[-20_000:].decode(errors="replace").splitlines() or [""]
        line = next((each for each in lines if "error" in each.lower()), lines[-1])
        words = "".join(each if each.isprintable() else "?" for each in line)[:200]
        return f"{complaint}: {words}" if words.strip("-?") else complaint

    @property
    def how(self) -> str:
        if self.stopped or not self.status:
            return self.stopped
        if self.status == -signal.SIGXCPU:
            return "did not finish in its time"
        if self.status < 0:
            return f"died: {signal.strsignal(-self.status)}"
        return f"exited with status {self.status}"


def run_guarded(
    command: Sequence[str], limits: Limits, out_of_time: Callable[[], bool], cwd: Path | None = None
) -> Ended:
    """By default in an empty folder. No process of its session outlives this call."""
    with tempfile.TemporaryDirectory(prefix="dagfuzz-", ignore_cleanup_errors=True) as folder:
        try:
            process = subprocess.Popen(
                command,
                cwd=cwd or folder,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                start_new_session=True,
                preexec_fn=lambda: _confine(limits),
            )
        except OSError as error:
            return Ended(b"", b"", 0, f"cannot be started: {error.strerror}")
        with process:
            try:
                output, errors, stopped = _collect(process, limits, out_of_time)
            finally:
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)
    return Ended(output, errors, process.returncode, stopped)


def _confine(limits: Limits) -> None:
    seconds = math.ceil(limits.cpu_seconds)
    for kind, soft, hard in (
        (resource.RLIMIT_CORE, 0, 0),
        (resource.RLIMIT_FSIZE, FILE_BYTES, FILE_BYTES),
        (resource.RLIMIT_DATA, MEMORY_BYTES, MEMORY_BYTES),
        (resource.RLIMIT_CPU, seconds, seconds + 1),
    ):
        with contextlib.suppress(ValueError, OSError):  # it is lower already
            resource.setrlimit(kind, (soft, hard))
    die_with_parent()


def _collect(
    process: "subprocess.Popen[bytes]", limits: Limits, out_of_time: Callable[[], bool]
) -> tuple[bytes, bytes, str]:
    assert process.stdout
    assert process.stderr
    output, errors, stopped = bytearray(), bytearray(), ""
    last = time.monotonic()
    end = last + 10 * limits.seconds
    with selectors.DefaultSelector() as pipes:
        pipes.register(process.stdout, selectors.EVENT_READ, output)
        pipes.register(process.stderr, selectors.EVENT_READ, errors)
        while not stopped:
            time.sleep(0.002)  # it prints in small pieces, and waking for each would cost more
            has_ended = process.poll() is not None
            ready = pipes.select(0 if has_ended or not pipes.get_map() else _POLL_SECONDS)
            if has_ended and not ready:
                break
            for key, _ in ready:
                if not (piece := os.read(key.fd, 1 << 20)):
                    pipes.unregister(key.fileobj)
                elif key.data is output and len(piece) >= 4:
                    last = time.monotonic()
                key.data.extend(piece)
            if out_of_time():
                raise OutOfTime
            if len(output) + len(errors) > limits.output + WORDS_BYTES:
                stopped = "prints without end"
            elif time.monotonic() > min(last + limits.seconds, end):
                stopped = "hangs"
    return bytes(output), bytes(errors), stopped
