"""An outside `llc`, with or without assertions."""

import contextlib
import errno
import mmap
import os
import re
import shutil
import signal
import subprocess
import tempfile
import textwrap
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from dagfuzz.errors import DagfuzzError, InputError
from dagfuzz.formats.ir import print_module
from dagfuzz.formats.llc_options import VERIFY, llc_arguments
from dagfuzz.llvm.batching import batched, culprit, split_log, unsuffixed
from dagfuzz.llvm.compiler import Compiler, Output, failure, last_words, printing
from dagfuzz.llvm.rejection import CompilerBroken, parse_error, rejection
from dagfuzz.llvm.symbolizer import Symbolizer
from dagfuzz.llvm.worker import limits
from dagfuzz.model.engine import Detail
from dagfuzz.model.program import Program
from dagfuzz.model.settings import Settings

VERSION_SECONDS = 5.0
BATCH_SECONDS = 1.5  # a batch that is merely slow goes on from where it was stopped
_MEMORY_CHECK_SECONDS = 0.05
# Stopped there, llc prints the module as it read it, at the top of a MIR file.
_BEFORE_ANY_PASS = ["-stop-before=pre-isel-intrinsic-lowering", "-o", "-"]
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
        self.name = self.path = str(Path(found).absolute())
        self._symbolizer = Symbolizer(Path(self.path))
        self._limits_data = True
        ending = self._ask("--version")
        if ending.status in (None, -signal.SIGPROF, -signal.SIGXFSZ):
            raise CompilerBroken(f"--llc {llc}: it hangs or prints without end, even for --version")
        if ending.status != 0:
            # A sanitizer reserves terabytes that it never touches. Its resident size is watched.
            self._limits_data = False
            ending = self._ask("--version")
        banner, _, targets = ending.stdout.decode(errors="replace").partition("Registered Targets:")
        version = re.search(r"LLVM version (\S+)", banner)
        if ending.status != 0 and not targets:
            words = last_words(ending.stderr) or f"exit status {ending.status}"
            raise CompilerBroken(f"--llc {llc}: it does not start, or is not llc: {words}")
        if not version or not targets:
            raise DagfuzzError(f"--llc {llc}: not llc, as --version lists no LLVM back ends")
        self.version = version[1]
        self.has_assertions = "with assertions" in banner
        self.default_triple = "".join(re.findall(r"Default target: *(\S*)", banner))
        self._architectures = re.findall(r"^\s+(\S+)\s+- ", targets, re.MULTILINE)

    def architectures(self) -> list[str]:
        return self._architectures

    def disassemble(self, bitcode: bytes) -> str:
        given = bitcode.decode(errors="surrogateescape")
        seconds = self._cpu_seconds(given)
        ending = self._spawn(_BEFORE_ANY_PASS, given, seconds, seconds * limits.WALL_CLOCK_FACTOR)
        if ending.status != 0:
            cause = ending.stderr.strip().rpartition("\n")[2] or "the reader crashed or hung"
            raise InputError(f"the bitcode cannot be read: {cause}")
        mir = ending.stdout.decode(errors="replace")
        return textwrap.dedent(mir.removeprefix("--- |\n").partition("\n...\n")[0])

    def close(self) -> None:
        """No process outlives its compile."""

    def compile_each(
        self, modules: Sequence[Program | str], settings: Settings, detail: Detail
    ) -> Iterator[Output]:
        """Starting `llc` costs ten compiles, so the functions share a process until one fails."""
        programs = [module for module in modules if isinstance(module, Program)]
        if len(programs) < len(modules):  # a user's text keeps its own names, and so its process
            yield from super().compile_each(modules, settings, detail)
            return
        # Machine code is always printed, since it shows how far a failing process got.
        shared = Detail.MACHINE if detail is Detail.VERDICT else self._available(detail)
        self._require_options(settings)
        attributes = " ".join(word for program in programs for word in program.attributes)
        fast_isel = self._possible_fast_isel(attributes, settings)
        if shared.has_dags or settings.traced:
            shared = self._detail_for(settings, shared, bool(fast_isel))
        while len(programs) > 1 and not settings.stop_at:
            batch = batched(programs)
            try:
                output = self._launch(print_module(batch), settings, shared, is_batch=True)
            except InputError:
                break
            self._refuse_if_ignored(settings, output.log)
            if any(said.kind == "error" for said in output.diagnostics):
                break  # llc goes on after one, so how far it got does not say which function it was
            logs = split_log(output.log)
            outputs = [
                Output(
                    log,
                    ir=program,
                    fast_isel=fast_isel,
                    facts=self._learn(settings),
                    fallbacks=self._fallbacks(log, settings),
                )
                for log, program in zip(logs, batch, strict=False)
            ]
            if not output.diagnostics and len(logs) == len(programs):
                yield from outputs
                return
            # The culprit is the last function that was printed, or the one after it.
            named = culprit(output.diagnostics) if detail is Detail.VERDICT else None
            if named is not None and named in (len(logs) - 1, len(logs)) and not output.hung:
                yield from outputs[:named]
                log = self._symbolizer.with_names(output.log[len("".join(logs[:named])) :])
                yield failure(unsuffixed(log, batch[named], named), 1)
                programs = programs[named + 1 :]
                continue
            passed = max(len(logs) - 1, 0)
            yield from outputs[:passed]
            yield from super().compile_each(programs[passed : passed + 2], settings, detail)
            programs = programs[passed + 2 :]
        yield from super().compile_each(programs, settings, detail)

    def _help(self) -> str:
        return self._ask("--help-hidden").stdout.decode(errors="replace")

    def _subtarget_help(self, triple: str) -> str:
        return self._ask(f"-mtriple={triple}", "-mcpu=help").stderr

    def _ask(self, *arguments: str) -> _Ending:
        return self._spawn(list(arguments), "", VERSION_SECONDS, VERSION_SECONDS)

    def _compile(self, ir: str, settings: Settings, detail: Detail) -> Output:
        return self._launch(ir, settings, detail, is_batch=False)

    def _launch(self, ir: str, settings: Settings, detail: Detail, is_batch: bool) -> Output:
        if detail is Detail.OBJECT:
            settings = replace(settings, whole_pipeline=True, stop_at="")
        arguments = llc_arguments(replace(settings, traced=False))
        arguments += [*printing(settings, detail), "-o", "-"]
        if detail is Detail.OBJECT:
            arguments.remove(VERIFY)
        is_silent = is_batch and not settings.whole_pipeline  # nobody reads a batch's MIR
        arguments += ["-filetype=null"] * is_silent
        seconds = BATCH_SECONDS if is_batch else self._cpu_seconds(ir)
        wall = seconds * limits.WALL_CLOCK_FACTOR
        status, code, log = self._spawn(arguments, ir, seconds, wall, traces_hang=not is_batch)
        if status == 0 and not code and not is_silent:
            words = last_words(log) or "it printed nothing"
            raise CompilerBroken(f"{self.name} exits with status 0 but writes no code: {words}")
        if status == 0:
            return Output(log, code=code)
        if status == 1 and (parse_error(log) or _BAD_MODULE.search(log)):
            raise rejection(log, ir)
        return failure(log if is_batch else self._symbolizer.with_names(log), status)

    def _spawn(
        self, arguments: list[str], text: str, cpu: float, wall: float, traces_hang: bool = False
    ) -> _Ending:
        def prepare() -> None:
            limits.confine(self._limits_data)
            (limits.dump_stack_after if traces_hang else limits.limit_cpu_time)(cpu)

        try:
            return self._run(arguments, text, prepare, wall)
        except OSError as error:  # a full temporary folder, or a binary that is being linked
            raise CompilerBroken(f"--llc {self.path}: cannot run: {error}") from error

    def _run(
        self, arguments: list[str], text: str, prepare: Callable[[], None], wall: float
    ) -> _Ending:
        with (
            tempfile.TemporaryDirectory(prefix="dagfuzz-") as folder,
            tempfile.TemporaryFile() as stdin,
            tempfile.TemporaryFile() as stdout,
            tempfile.TemporaryFile() as stderr,
        ):
            stdin.write(text.encode(errors="surrogateescape"))
            stdin.seek(0)
            process = subprocess.Popen(
                [self.path, *arguments],
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                cwd=folder,
                env=self._symbolizer.environment(),
                process_group=0,
                preexec_fn=prepare,
            )
            status = self._finish(process, wall)
            if max(stdout.tell(), stderr.tell()) >= limits.OUTPUT_BYTES:
                return _Ending(-signal.SIGXFSZ, b"", "")  # llc catches the signal itself
            if status != 0 and shutil.disk_usage(folder).free == 0:  # so its words are lost too
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), tempfile.gettempdir())
            stdout.seek(0)
            stderr.seek(0)
            return _Ending(status, stdout.read(), stderr.read().decode(errors="replace"))

    def _finish(self, process: subprocess.Popen[bytes], seconds: float) -> int | None:
        def finished() -> bool:
            time.sleep(0.002 if self._limits_data else _MEMORY_CHECK_SECONDS)
            if process.poll() is not None:
                return True
            # Its status is then still None, which makes it a hang.
            return not self._limits_data and _resident_bytes(process.pid) > limits.MEMORY_BYTES

        try:
            return process.returncode if self._wait_until(finished, seconds) else None
        finally:
            # The whole group, since `llc` may be a script with children of its own.
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def _resident_bytes(pid: int) -> int:
    """Of a process and all below it."""
    try:
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
    except OSError:  # it has just ended
        return 0
    return pages * mmap.PAGESIZE + sum(_resident_bytes(int(child)) for child in children)
