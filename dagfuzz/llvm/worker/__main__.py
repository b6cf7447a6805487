"""The process that holds llvmlite.

It loads LLVM once and never compiles. It forks a child that compiles job after job, and reports
the child's end, so a crash costs a fork and not a new interpreter.
"""

import contextlib
import os
import re
import sys
from functools import lru_cache
from multiprocessing.connection import Connection

import llvmlite.binding as llvm

from dagfuzz.llvm.worker.backtrace import Backtrace
from dagfuzz.llvm.worker.buffering import ErrorStream, working_error_stream
from dagfuzz.llvm.worker.limits import confine, die_with_parent, limit_cpu_time, release_free_memory
from dagfuzz.llvm.worker.protocol import Compiled, Ended, Job, Ready, Rejected, Start
from dagfuzz.llvm.worker.symbols import Symbols
from dagfuzz.model.settings import Settings

_TARGET_DEFINITION = re.compile(
    r'^[ \t]*target\s+(datalayout|triple)\s*=\s*"[^"\n]*"', re.MULTILINE
)


def main(connection: Connection) -> None:
    confine()
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    llvm.initialize_native_asmparser()
    stream = backtrace = None
    with contextlib.suppress(LookupError, AttributeError):  # both are extras
        symbols = Symbols()
        stream = working_error_stream(symbols)
        backtrace = Backtrace(symbols)
    connection.send(Ready(".".join(map(str, llvm.llvm_version_info)), stream is not None))
    while True:
        start = connection.recv()
        child = os.fork()
        if child == 0:
            if backtrace:
                backtrace.watch()
            _serve(connection, start, stream if start.buffered else None)
            os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        if backtrace and status < 0:
            print(backtrace.text(), end="", file=sys.stderr, flush=True)
        connection.send(Ended(status, stream.salvage() if stream and status else b""))
        release_free_memory()


def _serve(connection: Connection, start: Start, stream: ErrorStream | None) -> None:
    die_with_parent()
    for option in start.options:
        llvm.set_option("llc", option)
    if stream:
        stream.start_buffering()
    while job := connection.recv():
        limit_cpu_time(job.seconds)
        reply = _compile(job)
        limit_cpu_time(0)
        if stream:
            stream.flush()
        connection.send(reply)


def _compile(job: Job) -> Compiled | Rejected:
    try:
        machine, header = _target_machine(job.settings)
        # As under `llc -mtriple`, the target overrides the module's. The header shares the first
        # line, so that errors keep their line numbers.
        ir = _TARGET_DEFINITION.sub("", job.ir) if "target " in job.ir else job.ir
        context = llvm.create_context()
        module = llvm.parse_assembly(header + ir, context)
    except (RuntimeError, ValueError) as error:
        return Rejected(str(error))
    with context, module:
        try:
            module.verify()
        except RuntimeError as error:
            return Rejected(str(error))
        if job.as_object:
            return Compiled(machine.emit_object(module))
        return Compiled(machine.emit_assembly(module).encode())


@lru_cache(maxsize=64)
def _target_machine(settings: Settings) -> tuple[llvm.TargetMachine, str]:
    relocation = settings.relocation.replace("-", "") or "default"
    code_model = settings.code_model or "default"
    if relocation not in llvm.RELOC or code_model not in llvm.CODEMODEL:
        raise ValueError("the bundled LLVM cannot set that relocation or code model; use --llc")
    machine = llvm.Target.from_triple(settings.triple).create_target_machine(
        cpu=settings.cpu,
        features=settings.features,
        opt=settings.opt,
        reloc=relocation,
        codemodel=code_model,
        abiname=settings.abi,
    )
    header = f'target datalayout = "{machine.target_data}" target triple = "{settings.triple}" '
    return machine, header


if __name__ == "__main__":
    main(Connection(int(sys.argv[1])))
