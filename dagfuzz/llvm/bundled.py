"""The LLVM in the llvmlite wheel, in a worker process that outlives each compile."""

import contextlib
import os
import re
import select
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from multiprocessing import Pipe

from dagfuzz.errors import DagfuzzError, InputError
from dagfuzz.formats.diagnostics.parts import stack_frames
from dagfuzz.formats.llc_options import BISECT_LIMIT, VERIFY, llvm_options, split_option
from dagfuzz.llvm.batching import split_log
from dagfuzz.llvm.compiler import Compiler, Output, failure, printing
from dagfuzz.llvm.rejection import CompilerBroken, UnhonouredSetting, did_you_mean, rejection
from dagfuzz.llvm.targets import TRIPLES
from dagfuzz.llvm.worker import limits
from dagfuzz.llvm.worker.llc_flags import VALUES_OF_FLAG, flag_value, read_flags
from dagfuzz.llvm.worker.protocol import (
    HELP,
    Aborted,
    Compiled,
    CompileJob,
    Ended,
    Ready,
    Refused,
    Rejected,
    Start,
)
from dagfuzz.model.engine import Detail
from dagfuzz.model.program import Program
from dagfuzz.model.settings import Settings
from dagfuzz.model.trace import Diagnostic

# LLVM's caches and the allocator's fragments only grow, so a process is retired in good time.
COMPILES_PER_PROCESS = 300
_LOG_BYTES_KEPT = 4 << 20
_POLL_MILLISECONDS = 100
_USE_LLC = "name an llc with --llc"
_BEFORE_SELECTION = "-stop-after=stack-protector"
_BROKEN_FUNCTION = "in function ?\nLLVM ERROR: Broken function found, compilation aborted!\n"
_NO_ASM_PARSER = "Inline asm not supported by this streamer"
_ASM_TEXT = re.compile(r'(\basm(?:\s+(?:sideeffect|alignstack|inteldialect|unwind))*\s*)"[^"]*"')
# `llc` turns this check off, as its input need not come from a front end.
_AS_IN_LLC = ("-argext-abi-check=false",)


class _Worker:
    """One run of `dagfuzz.llvm.worker`, and the file that takes its standard error."""

    def __init__(self) -> None:
        # The folder goes once it has started: a process with no directory can create no file in it.
        try:
            with tempfile.TemporaryDirectory(prefix="dagfuzz-") as folder:
                self._start(folder)
        except OSError as error:
            raise CompilerBroken(f"the bundled LLVM does not start: {error}") from error

    def _start(self, folder: str) -> None:
        # In memory, since LLVM would not notice that a full disk had lost its trace.
        self._log = os.fdopen(os.memfd_create("log"), "r+b", buffering=0)
        self.connection, theirs = Pipe()
        self.replies = select.poll()  # the connection's own `poll` makes a new one each time
        self.replies.register(self.connection, select.POLLIN)
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "dagfuzz.llvm.worker", str(theirs.fileno())],
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self._log,
                cwd=folder,
                process_group=0,  # out of reach of Ctrl-C, which would look like a crash
            )
        try:
            self.ready: Ready = self.connection.recv()
        except EOFError:
            cause = self.take_log().strip().rpartition("\n")[2]
            self.kill()
            raise CompilerBroken(f"the bundled LLVM does not start: {cause}; {_USE_LLC}") from None

    def take_log(self) -> str:
        """The file is written over, not emptied: new pages cost a twentieth of a traced run."""
        log = os.pread(self._log.fileno(), self._log.tell(), 0)
        self._log.seek(0)  # the worker shares this position
        if len(log) > _LOG_BYTES_KEPT:
            self._log.truncate()
        return log.decode(errors="replace")

    def kill(self) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()
        self.connection.close()
        self._log.close()


class BundledCompiler(Compiler):
    name = "the bundled LLVM"
    has_assertions = True

    def __init__(self) -> None:
        super().__init__()
        if sys.platform != "linux":
            raise DagfuzzError(f"the bundled LLVM runs only on Linux; {_USE_LLC}")
        self._worker: _Worker | None = _Worker()
        self.version, self.default_triple, self.can_buffer = self._worker.ready
        self._running: Start | None = None
        self._compiles = 0
        self._in_bulk = False
        self._broken_ir = ""  # of the last compile that succeeded
        self._known_options: set[str] = set()
        self._cannot_stop: set[str] = set()  # triples that need the whole pipeline
        self._own_segfaults: set[tuple[str, ...]] = set()  # the frames of those not due to stopping

    def architectures(self) -> list[str]:
        return [name for name, triple in TRIPLES.items() if self.has_back_end(triple)]

    def disassemble(self, bitcode: bytes) -> str:
        try:
            return self.optimize(bitcode.decode(errors="surrogateescape"), Settings(""), "verify")
        except (InputError, UnhonouredSetting) as error:
            hint = "if a newer LLVM wrote it, pass that one's llc with --llc"
            raise InputError(f"the bitcode cannot be read: {error}; {hint}") from error

    def compile_each(
        self, modules: Sequence[Program | str], settings: Settings, detail: Detail
    ) -> Iterator[Output]:
        for module in modules:
            self._in_bulk = True
            try:
                output = self.compile(module, settings, detail)
            finally:
                self._in_bulk = False
            yield output

    def restart(self) -> None:
        super().restart()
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
            return replace(settings, whole_pipeline=True, stop_at="")
        return settings

    def optimize(self, ir: str, settings: Settings, passes: str) -> str:
        self._require_options(settings)
        self.restart()
        job = CompileJob(ir, settings, self._cpu_seconds(ir), as_object=False, passes=passes)
        output = self._run(Start(settings.arguments, buffered=False, optimizes=True), job)
        output = output or failure("", -signal.SIGKILL)
        said = output.diagnostics[0].summary if output.diagnostics else ""
        if complaint := self._complaint(settings, output.log) or said:
            raise UnhonouredSetting(complaint)
        return output.code.decode()

    def _help(self) -> str:
        worker = self._worker = self._worker or _Worker()
        try:
            self._retire()
            worker.connection.send(Start((HELP,), buffered=False))
            worker.connection.recv()
        except (EOFError, ConnectionError) as error:
            self._kill()
            raise CompilerBroken(f"{self.name} was killed from outside") from error
        return worker.take_log()

    def _subtarget_help(self, triple: str) -> str:
        return self._compile_as_given("", Settings(triple, cpu="help"), Detail.VERDICT).log

    def _require_options(self, settings: Settings) -> None:
        """The library passes over an option that it lacks without a word."""
        for argument in settings.arguments:
            name, value = split_option(argument)
            if values := VALUES_OF_FLAG.get(name):
                if flag_value(name, value) not in values:
                    hint = did_you_mean(value, values)
                    raise UnhonouredSetting(f"{value!r} is not a value of -{name}{hint}")
                continue
            if name not in self._known_options and not self._has_option(name):
                hint = self._options.suggestion(name, tuple(VALUES_OF_FLAG)).removeprefix(";")
                raise UnhonouredSetting(
                    f"{self.name} cannot honour {argument}: it has no such option. "
                    f"For a flag of llc's own, {_USE_LLC}{hint and f'. Or{hint}'}"
                )
            self._known_options.add(name)
            if argument in settings.unvouched:
                self._options.require_harmless(argument)

    def _has_option(self, name: str) -> bool:
        """A few options are left out even of the hidden help, but complain of a bad value."""
        if name in self._options:
            return True
        job = CompileJob("", Settings(TRIPLES["x86_64"]), limits.HANG_SECONDS, as_object=False)
        self.restart()
        output = self._run(Start((f"-{name}=?",), buffered=False), job)
        return output is not None and f"-{name} option: " in output.log

    def _compile(self, ir: str, settings: Settings, detail: Detail) -> Output:
        settings = self.as_run(settings)
        prints_assembly = settings.whole_pipeline and not settings.stop_at
        if prints_assembly and read_flags(settings.arguments).get("no-integrated-as") == "true":
            return self._compile_around_asm(ir, settings, detail)
        output = self._compile_as_given(ir, settings, detail)
        stops = not prints_assembly and detail is not Detail.OBJECT
        if stops and output.diagnostics and self._died_of_stopping(ir, settings, output):
            self._cannot_stop.add(settings.triple)
            return self._compile(ir, settings, detail)
        if output.diagnostics and _NO_ASM_PARSER in output.diagnostics[0].summary:
            return self._compile_around_asm(ir, settings, detail)
        if not output.diagnostics and self._broken_ir and detail is not Detail.OBJECT:
            return replace(output, diagnostics=self._verify_before_selection(ir, settings))
        return output

    def _verify_before_selection(self, ir: str, settings: Settings) -> tuple[Diagnostic, ...]:
        """`llc` verifies the IR that a back end's passes hand to selection. The C API does not.

        Machine passes may leave the IR broken with no harm, so it is looked at again there.
        """
        before = replace(settings, whole_pipeline=True, stop_at=_BEFORE_SELECTION)
        if self._compile_as_given(ir, before, Detail.VERDICT).diagnostics or not self._broken_ir:
            return ()
        return failure(f"{self._broken_ir}{_BROKEN_FUNCTION}", 1).diagnostics[:1]

    def _died_of_stopping(self, ir: str, settings: Settings, output: Output) -> bool:
        """Whether a segfault goes away, or selection gets further, in the whole pipeline.

        Without `llc`, only the assembly printer sets up a target's object file lowering, which
        some back ends already use in selection.
        """
        death = output.diagnostics[0]
        frames = tuple(stack_frames(death.text)[:3])
        if death.kind != "signal" or frames in self._own_segfaults:
            return False
        ir = _without_asm_text(ir)
        whole = replace(settings, whole_pipeline=True, stop_at="")
        stopped, going_on = (
            self._compile_as_given(ir, each, Detail.MACHINE) for each in (settings, whole)
        )
        got_further = len(split_log(going_on.log)) > len(split_log(stopped.log))
        if stopped.diagnostics and (got_further or not going_on.diagnostics):
            return True
        if frames:
            self._own_segfaults.add(frames)
        return False

    def _compile_around_asm(self, ir: str, settings: Settings, detail: Detail) -> Output:
        """The wheel has only the host's asm parser, which the assembly printer needs for text.

        So selection sees the inline asm as it is, and the later passes see it with no text.
        """
        no_text = _without_asm_text(ir)
        if no_text == ir:
            return self._compile_as_given(ir, settings, detail)
        if detail is Detail.OBJECT:
            summary = f"{self.name} cannot assemble inline asm for {settings.triple}; {_USE_LLC}"
            return Output(diagnostics=(Diagnostic("error", summary, summary),))
        whole = replace(self._compile_as_given(no_text, settings, detail), ir=no_text)
        if detail is Detail.VERDICT or whole.diagnostics:
            return whole
        selected = self._compile_as_given(ir, replace(settings, whole_pipeline=False), detail)
        if selected.diagnostics:  # this back end cannot stop there
            return whole
        return replace(whole, log=selected.log, ir=ir)

    def _compile_as_given(self, ir: str, settings: Settings, detail: Detail) -> Output:
        as_object = detail is Detail.OBJECT
        # O0's options change nothing else above O0, so every level can share one process.
        can_share = "optnone" not in ir and all("-pre-RA-" in each for each in settings.arguments)
        shared = replace(settings, opt=0) if can_share else settings
        if as_object:  # not verified, since its functions were each checked before
            whole = llvm_options(replace(shared, whole_pipeline=True, stop_at=""))
            options = [option for option in whole if option != VERIFY]
        else:
            options = llvm_options(shared)
        given = (
            *_AS_IN_LLC,
            *options,
            *printing(settings, Detail.VERDICT if as_object else detail),
        )
        if any(BISECT_LIMIT in each for each in settings.arguments):
            self._compiles = COMPILES_PER_PROCESS  # it counts passes from the start of a process
        job = CompileJob(ir, settings, self._cpu_seconds(ir), as_object)
        return (
            self._run(Start(given, self.can_buffer), job)
            or self._run(Start(given, buffered=False), job)
            or failure("", -signal.SIGKILL)
        )

    def _run(self, start: Start, job: CompileJob) -> Output | None:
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
            case Compiled(code, broken_ir):
                self._broken_ir = broken_ir
                return Output(log, code=code)
            case Rejected(reason):
                raise rejection(reason, job.ir)
            case Refused(reason):
                return Output(f"{log}{reason}\n", (Diagnostic("error", reason, reason),))
            case Aborted():
                return failure(log, -signal.SIGABRT)
            case Ended(status, unwritten):
                self._running = None
                # What LLVM says as it dies bypasses the buffer, so it belongs at the end.
                output = failure((unwritten or b"").decode(errors="replace") + log, status)
                return output if unwritten is not None or output.hung else None
            case None:
                self._kill()
                return failure(log, None)

    def _exchange(
        self, worker: _Worker, start: Start, job: CompileJob
    ) -> Compiled | Rejected | Refused | Aborted | Ended | None:
        connection = worker.connection
        if self._running != start or self._compiles >= COMPILES_PER_PROCESS:
            self._retire()
            connection.send(start)
            self._running, self._compiles = start, 0
        # The first job of a process may be one that confirms a failure, so it is done as llc does.
        connection.send(job._replace(in_bulk=self._in_bulk and self._compiles > 0))
        self._compiles += 1
        seconds = job.seconds * limits.WALL_CLOCK_FACTOR
        is_ready = self._wait_until(lambda: bool(worker.replies.poll(_POLL_MILLISECONDS)), seconds)
        return connection.recv() if is_ready else None


def _without_asm_text(ir: str) -> str:
    return _ASM_TEXT.sub(r'\1""', ir)
