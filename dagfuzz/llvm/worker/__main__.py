"""The process that holds llvmlite.

It loads LLVM once and never compiles. It forks a child that compiles job after job, and reports
the child's end, so a crash costs a fork and not a new interpreter.
"""

import contextlib
import os
import sys
from multiprocessing.connection import Connection
from pathlib import Path

import llvmlite.binding as llvm

from dagfuzz.llvm.worker.backtrace import Backtrace
from dagfuzz.llvm.worker.buffering import ErrorStream, working_error_stream
from dagfuzz.llvm.worker.codegen import CodeGenerator
from dagfuzz.llvm.worker.limits import confine, die_with_parent, limit_cpu_time, release_free_memory
from dagfuzz.llvm.worker.optimizer import Optimizer
from dagfuzz.llvm.worker.protocol import HELP, Ended, Ready, Start
from dagfuzz.llvm.worker.symbols import Symbols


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
            if backtrace:
                backtrace.watch()
            chosen = Optimizer(symbols.address_of) if start.optimizes else generator
            _serve(connection, chosen, start, stream if start.buffered else None)
            os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if backtrace and status < 0:
            print(backtrace.text(), end="", file=sys.stderr, flush=True)
        connection.send(Ended(status, stream.salvage() if stream and status else b""))
        release_free_memory()


def _serve(
    connection: Connection, generator: CodeGenerator, start: Start, stream: ErrorStream | None
) -> None:
    die_with_parent()
    if HELP in start.options:
        os.dup2(2, 1)
    for option in start.options:
        llvm.set_option("llc", option)
    if stream:
        stream.start_buffering()
    while job := connection.recv():
        limit_cpu_time(job.seconds)
        reply = generator.compile(job)
        limit_cpu_time(0)
        if stream:
            stream.flush()
        connection.send(reply)


if __name__ == "__main__":
    main(Connection(int(sys.argv[1])))
