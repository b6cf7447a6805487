"""The process that holds llvmlite.

It loads LLVM once and never compiles. It forks a child that compiles job after job, and reports
the child's end, so a crash costs a fork and not a new interpreter.
"""

import contextlib
import os
import re
import sys
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NoReturn

import llvmlite.binding as llvm

from dagfuzz.llvm.worker.backtrace import Backtrace
from dagfuzz.llvm.worker.buffering import ErrorStream, working_error_stream
from dagfuzz.llvm.worker.codegen import CodeGenerator
from dagfuzz.llvm.worker.limits import confine, die_with_parent, limit_cpu_time, release_free_memory
from dagfuzz.llvm.worker.optimizer import Optimizer
from dagfuzz.llvm.worker.protocol import HELP, Aborted, Ended, Ready
from dagfuzz.llvm.worker.symbols import Symbols

MAX_ABORTS = 40  # in one process: each keeps its module and its stack
_ON_PURPOSE = re.compile(rb"Assertion `|UNREACHABLE executed|LLVM ERROR: (?!out of memory)")


def main(connection: Connection) -> None:
    confine()
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    llvm.initialize_native_asmparser()
    try:
        symbols = Symbols(Path(llvm.ffi.lib._name))
        generator = CodeGenerator(symbols.address_of)
    except LookupError as error:
        sys.exit(f"it needs the symbol table of llvmlite's library, as on Linux ({error})")
    stream = working_error_stream(symbols)
    backtrace = None
    with contextlib.suppress(AttributeError):
        backtrace = Backtrace(symbols)
    version = ".".join(map(str, llvm.llvm_version_info))
    connection.send(Ready(version, llvm.get_default_triple(), stream is not None))
    while True:
        start = connection.recv()
        child = os.fork()
        if child == 0:
            chosen = Optimizer(symbols.address_of) if start.optimizes else generator
            buffer = stream if start.buffered else None
            _Child(connection, chosen, buffer, backtrace).start(start.options)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if backtrace and status < 0:
            print(backtrace.text(), end="", file=sys.stderr, flush=True)
        connection.send(Ended(status, stream.salvage() if stream and status else b""))
        release_free_memory()


class _Child:
    """A process that compiles."""

    def __init__(
        self,
        connection: Connection,
        generator: CodeGenerator,
        stream: ErrorStream | None,
        backtrace: Backtrace | None,
    ) -> None:
        self._connection = connection
        self._generator = generator
        self._stream = stream
        self._backtrace = backtrace
        self._aborts = 0
        self._may_go_on = False

    def start(self, options: tuple[str, ...]) -> NoReturn:
        die_with_parent()
        if HELP in options:
            os.dup2(2, 1)
        for option in options:
            llvm.set_option("llc", option)
        if self._stream:
            self._stream.start_buffering()
        self._serve()

    def _serve(self) -> NoReturn:
        if self._backtrace:
            self._backtrace.watch(self._go_on_after_abort)
        while job := self._connection.recv():
            # For `optnone` the target machine's level is lowered, and an abort would leave it so.
            self._may_go_on = job.in_bulk and "optnone" not in job.ir
            limit_cpu_time(job.seconds)
            reply = self._generator.compile(job)
            limit_cpu_time(0)
            self._may_go_on = False
            if self._stream:
                self._stream.flush()
            self._connection.send(reply)
        os._exit(0)

    def _go_on_after_abort(self) -> None:
        """Serves the next jobs from inside the handler, leaving the failed compile where it stands.

        A new process costs ten compiles, and half of all steps in shrinking a crash would need one.
        LLVM aborts on purpose with a sound heap, which its own CrashRecoveryContext relies on too.
        """
        stream, backtrace = self._stream, self._backtrace
        self._aborts += 1
        if not (self._may_go_on and stream and backtrace and backtrace.is_quick):
            return
        if self._aborts <= MAX_ABORTS and _ON_PURPOSE.search(stream.flush_before_last_words()):
            limit_cpu_time(0)
            os.write(2, backtrace.text().encode())
            try:
                self._connection.send(Aborted())
                self._serve()
            finally:
                os._exit(1)  # an exception must not return into the compile that failed


if __name__ == "__main__":
    main(Connection(int(sys.argv[1])))
