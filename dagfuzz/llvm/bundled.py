"""The LLVM in the llvmlite wheel, in a worker process that outlives each compile."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
from dataclasses import replace
from multiprocessing import Pipe

from dagfuzz.errors import DagfuzzError, InputError
from dagfuzz.formats.diagnostics.parts import stack_frames
from dagfuzz.formats.llc_options import VERIFY, llvm_options
from dagfuzz.llvm.compiler import Compiler, Detail, Output, failure
from dagfuzz.llvm.rejection import rejection
from dagfuzz.llvm.targets import TRIPLES
from dagfuzz.llvm.worker import limits
from dagfuzz.llvm.worker.protocol import Compiled, Ended, Job, Ready, Rejected, Start
from dagfuzz.model.settings import Settings

# LLVM's caches and the allocator's fragments only grow, so a process is retired in good time.
COMPILES_PER_PROCESS = 300
_LOG_BYTES_KEPT = 4 << 20


class _Worker:
    """One run of `dagfuzz.llvm.worker`, and the file that takes its standard error."""

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="dagfuzz-")
        self._log = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self.connection, theirs = Pipe()
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "dagfuzz.llvm.worker", str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self._log,
                cwd=self._folder.name,
                process_group=0,  # out of reach of Ctrl-C, which would look like a crash
            )
        try:
            self.ready: Ready = self.connection.recv()
        except EOFError:
            cause = self.take_log().strip().rpartition("\n")[2]
            self.kill()
            raise DagfuzzError(f"the bundled LLVM does not start: {cause}") from None
        self._folder.cleanup()  # a process whose directory is gone can create no file in it

    def take_log(self) -> str:
        """The file is written over, not emptied: new pages cost a twentieth of a traced run."""
        log = os.pread(self._log.fileno(), self._log.tell(), 0)
        self._log.seek(0)  # the worker shares this position
        if len(log) > _LOG_BYTES_KEPT:
            self._log.truncate()
        return log.decode(errors="replace")

    def kill(self) -> None:
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self.connection.close()
        self._log.close()


class BundledCompiler(Compiler):
    prints_dags = True

    def __init__(self) -> None:
        super().__init__()
        self._worker: _Worker | None = _Worker()
        self.version, self.can_buffer = self._worker.ready
        self._running: Start | None = None
        self._compiles = 0
        self._cannot_stop: set[str] = set()  # triples that need the whole pipeline
        self._own_segfaults: set[tuple[str, ...] | None] = {None}  # those not due to stopping

    def architectures(self) -> list[str]:
        return [name for name, triple in TRIPLES.items() if self._has_back_end(triple)]

    def _has_back_end(self, triple: str) -> bool:
        try:
            self.compile("", Settings(triple), Detail.VERDICT)
        except InputError:
            return False
        return True

    def restart(self) -> None:
        self._compiles = COMPILES_PER_PROCESS

    def close(self) -> None:
        # Ended in good order, the compiler's CPU time shows up in that of this process.
        with contextlib.suppress(EOFError, ConnectionError):
            self._retire()
        self._kill()

    def _retire(self) -> None:
        if self._worker and self._running:
            self._running = None
            self._worker.connection.send(None)
            self._worker.connection.recv()

    def _kill(self) -> None:
        if self._worker:
            self._worker.kill()
        self._worker = self._running = None

    def as_run(self, settings: Settings) -> Settings:
        if settings.triple in self._cannot_stop:
            return replace(settings, whole_pipeline=True)
        return settings

    def _compile(self, ir: str, settings: Settings, detail: Detail) -> Output:
        settings = self.as_run(settings)
        output = self._compile_as_given(ir, settings, detail)
        if not settings.whole_pipeline and (cause := _segfault(output)) not in self._own_segfaults:
            # Without `llc`, only the assembly printer sets up a target's object file lowering,
            # which some back ends already use in selection.
            whole = self._compile_as_given(ir, replace(settings, whole_pipeline=True), detail)
            if _segfault(whole) != cause:
                self._cannot_stop.add(settings.triple)
                return whole
            self._own_segfaults.add(cause)
        return output

    def _compile_as_given(self, ir: str, settings: Settings, detail: Detail) -> Output:
        as_object = detail is Detail.OBJECT
        if as_object:  # not verified, since its functions were each checked before
            whole = llvm_options(replace(settings, whole_pipeline=True, opt=0))
            options = tuple(option for option in whole if option != VERIFY)
        else:
            # Every level takes O0's options, which change nothing above it, to share one process.
            options = (*llvm_options(replace(settings, opt=0)), *detail.value)
        job = Job(ir, settings, self._cpu_seconds(ir), as_object)
        return (
            self._run(Start(options, self.can_buffer), job)
            or self._run(Start(options, buffered=False), job)
            or failure("", -signal.SIGKILL)
        )

    def _run(self, start: Start, job: Job) -> Output | None:
        """None if part of the log was lost, or something outside killed the worker itself."""
        worker = self._worker = self._worker or _Worker()
        try:
            reply = self._exchange(worker, start, job)
        except (EOFError, ConnectionError):
            self._kill()
            return None
        except BaseException:
            self._kill()
            raise
        log = worker.take_log()
        match reply:
            case Compiled(code):
                return Output(log, code=code)
            case Rejected(reason):
                raise rejection(reason, job.ir)
            case Ended(status, unwritten):
                self._running = None
                # What LLVM says as it dies bypasses the buffer, so it belongs at the end.
                output = failure((unwritten or b"").decode(errors="replace") + log, status)
                return output if unwritten is not None or output.hung else None
            case None:
                self._kill()
                return failure(log, None)

    def _exchange(
        self, worker: _Worker, start: Start, job: Job
    ) -> Compiled | Rejected | Ended | None:
        connection = worker.connection
        if self._running != start or self._compiles >= COMPILES_PER_PROCESS:
            self._retire()
            connection.send(start)
            self._running, self._compiles = start, 0
        self._compiles += 1
        connection.send(job)
        seconds = job.seconds * limits.WALL_CLOCK_FACTOR
        return (
            connection.recv() if self._wait_until(lambda: connection.poll(0.1), seconds) else None
        )


def _segfault(output: Output) -> tuple[str, ...] | None:
    """Where the compiler died, if it did so without a word."""
    deaths = [said for said in output.diagnostics if said.kind == "signal"]
    return tuple(stack_frames(deaths[0].text)[:3]) if deaths else None
