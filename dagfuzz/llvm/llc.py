"""An outside `llc`, with or without assertions."""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from dagfuzz.errors import DagfuzzError, InputError
from dagfuzz.formats.llc_options import VERIFY, llc_arguments
from dagfuzz.llvm.batching import join_modules, renamed, split_log
from dagfuzz.llvm.compiler import Compiler, Detail, Output, failure
from dagfuzz.llvm.rejection import parse_error, rejection
from dagfuzz.llvm.worker import limits
from dagfuzz.model.settings import Settings

VERSION_SECONDS = 5.0
BATCH_SECONDS = 1.5  # a batch that is merely slow goes on from where it was stopped
_BAD_SETTINGS = re.compile(
    r"Unknown command line argument.*|for the -\S+ option: .*|unable to get target for.*"
    r"|No available targets are compatible.*|invalid target '.*"
)
_BAD_MODULE = re.compile(r"input module (?:is broken|cannot be verified)")


class _Ending(NamedTuple):
    status: int | None  # None when it had to be killed
    stdout: bytes
    stderr: str


class OutsideCompiler(Compiler):
    def __init__(self, llc: str) -> None:
        super().__init__()
        found = shutil.which(llc)
        if found is None:
            raise DagfuzzError(f"--llc {llc}: no such executable file")
        self.path = str(Path(found).absolute())
        ending = self._spawn(["--version"], "", VERSION_SECONDS, VERSION_SECONDS)
        if ending.status is None or ending.status in (-signal.SIGPROF, -signal.SIGXFSZ):
            raise DagfuzzError(f"--llc {llc}: it hangs or prints without end, even for --version")
        banner, _, targets = ending.stdout.decode(errors="replace").partition("Registered Targets:")
        version = re.search(r"LLVM version (\S+)", banner)
        if not version or not targets:
            raise DagfuzzError(f"--llc {llc}: not llc, as --version lists no LLVM back ends")
        self.version = version[1]
        self.prints_dags = "with assertions" in banner
        self._architectures = re.findall(r"^\s+(\S+)\s+- ", targets, re.MULTILINE)

    def architectures(self) -> list[str]:
        return self._architectures

    def restart(self) -> None:
        """Each compile has a process of its own."""

    def close(self) -> None:
        """No process outlives its compile."""

    def compile_each(
        self, modules: Sequence[str], settings: Settings, detail: Detail
    ) -> Iterator[Output]:
        """Starting `llc` costs ten compiles, so the functions share a process until one fails."""
        # Machine code is always printed, since it shows how far a failing process got.
        shared = self._available(detail) if detail.has_dags else Detail.MACHINE
        while len(modules) > 1:
            try:
                output = self._compile_within(
                    BATCH_SECONDS, join_modules(modules), settings, shared
                )
            except InputError:
                break
            logs = split_log(output.log)
            outputs = [
                Output(log, ir=renamed(module, number))
                for number, (log, module) in enumerate(zip(logs, modules, strict=False))
            ]
            if not output.diagnostics and len(logs) == len(modules):
                yield from outputs
                return
            # The culprit is the last function that was printed, or the one after it.
            passed = max(len(logs) - 1, 0)
            yield from outputs[:passed]
            yield from super().compile_each(modules[passed : passed + 2], settings, detail)
            modules = modules[passed + 2 :]
        yield from super().compile_each(modules, settings, detail)

    def _compile(self, ir: str, settings: Settings, detail: Detail) -> Output:
        return self._compile_within(self._cpu_seconds(ir), ir, settings, detail)

    def _compile_within(
        self, seconds: float, ir: str, settings: Settings, detail: Detail
    ) -> Output:
        if detail is Detail.OBJECT:
            settings = replace(settings, whole_pipeline=True)
        arguments = [*llc_arguments(settings), *detail.value, "-o", "-"]
        if detail is Detail.OBJECT:
            arguments.remove(VERIFY)
        status, code, log = self._spawn(arguments, ir, seconds, seconds * limits.WALL_CLOCK_FACTOR)
        if status == 0:
            return Output(log, code=code)
        if status == 1:
            if refused := _BAD_SETTINGS.search(log):
                raise DagfuzzError(f"{self.path} refuses its command line: {refused[0]}")
            if parse_error(log) or _BAD_MODULE.search(log):
                raise rejection(log, ir)
        return failure(log, status)

    def _spawn(self, arguments: list[str], text: str, cpu: float, wall: float) -> _Ending:
        def prepare() -> None:
            limits.confine()
            limits.limit_cpu_time(cpu)

        with (
            tempfile.TemporaryDirectory(prefix="dagfuzz-") as folder,
            tempfile.TemporaryFile() as stdin,
            tempfile.TemporaryFile() as stdout,
            tempfile.TemporaryFile() as stderr,
        ):
            stdin.write(text.encode())
            stdin.seek(0)
            try:
                process = subprocess.Popen(
                    [self.path, *arguments],
                    stdin=stdin,
                    stdout=stdout,
                    stderr=stderr,
                    cwd=folder,
                    # Symbolizing a crash takes seconds, and starts another process.
                    env={**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"},
                    process_group=0,
                    preexec_fn=prepare,
                )
            except OSError as error:
                raise DagfuzzError(f"--llc {self.path}: cannot run: {error.strerror}") from error
            status = self._finish(process, wall)
            if max(stdout.tell(), stderr.tell()) >= limits.OUTPUT_BYTES:
                return _Ending(-signal.SIGXFSZ, b"", "")  # llc catches the signal itself
            stdout.seek(0)
            stderr.seek(0)
            return _Ending(status, stdout.read(), stderr.read().decode(errors="replace"))

    def _finish(self, process: subprocess.Popen[bytes], seconds: float) -> int | None:
        def finished() -> bool:
            time.sleep(0.002)
            return process.poll() is not None

        try:
            return process.returncode if self._wait_until(finished, seconds) else None
        finally:
            # The whole group, since `llc` may be a script with children of its own.
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
