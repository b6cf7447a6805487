"""Does work in a forked process, since wrong code can crash the emulator as well as itself."""

import contextlib
import faulthandler
import gc
import os
import resource
import signal
import warnings
from collections.abc import Callable, Iterator, Sequence
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple, NoReturn, TypeVar

from dagfuzz.llvm.worker.limits import die_with_parent, limit_cpu_time
from dagfuzz.semantics.values import CannotRun

Item = TypeVar("Item")
Result = TypeVar("Result")

SECONDS_EACH = 20.0
# A fork costs more than running one function, but an old process keeps its parent's old memory.
REQUESTS_PER_PROCESS = 64


class _Child(NamedTuple):
    pid: int
    connection: Connection


class Isolation:
    """One process, started when needed and replaced when it dies. Its work has to pickle."""

    def __init__(self) -> None:
        self._child: _Child | None = None
        self._requests = 0

    def each(
        self, work: Callable[[Item], Result], items: Sequence[Item]
    ) -> list[Result | CannotRun]:
        """The result for each item. One that ends the process costs the others only a new one."""
        results: list[Result | CannotRun] = []
        while len(results) < len(items):
            is_fresh = self._child is None
            results += self._until_the_end(work, items[len(results) :])
            # Earlier work may be what ruined an old process.
            if len(results) < len(items) and is_fresh:
                results.append(CannotRun("code on which the emulator itself crashes or hangs"))
        return results

    def _until_the_end(
        self, work: Callable[[Item], Result], items: Sequence[Item]
    ) -> Iterator[Result | CannotRun]:
        child = self._child = self._child or _fork()
        self._requests += 1
        can_go_on = False
        try:
            child.connection.send((work, items))
            for _ in items:
                result = child.connection.recv()
                if isinstance(result, Exception) and not isinstance(result, CannotRun):
                    raise result
                yield result
            can_go_on = self._requests < REQUESTS_PER_PROCESS
        except (EOFError, ConnectionError):
            return
        finally:
            if not can_go_on:
                self.close()

    def close(self) -> None:
        child, self._child, self._requests = self._child, None, 0
        if child:
            child.connection.close()
            os.kill(child.pid, signal.SIGKILL)
            os.waitpid(child.pid, 0)


def _fork() -> _Child:
    ours, theirs = Pipe()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        pid = os.fork()  # it takes no lock that another thread could be holding
    if pid == 0:
        _serve(theirs)
    theirs.close()
    return _Child(pid, ours)


def _serve(parent: Connection) -> NoReturn:
    try:
        gc.freeze()  # the parent's objects are never collected here, and so never copied
        _detach(parent.fileno())
        while True:
            _answer(parent)
            gc.collect()  # an emulator is a cycle that holds megabytes
    finally:
        os._exit(0)


def _detach(kept: int) -> None:
    """Lets go of the parent's files, whose other ends may be waiting for them to close."""
    die_with_parent()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    faulthandler.disable()
    for ending in (signal.SIGINT, signal.SIGTERM):  # they would look like a crash
        signal.signal(ending, signal.SIG_IGN)
    nothing = os.open(os.devnull, os.O_RDWR)
    for standard in range(3):
        os.dup2(nothing, standard)
    for number in {int(path.name) for path in Path("/dev/fd").iterdir()} - {0, 1, 2, kept}:
        with contextlib.suppress(OSError):  # one was the listing's own
            os.close(number)


def _answer(parent: Connection) -> None:
    work, items = parent.recv()
    for item in items:
        limit_cpu_time(SECONDS_EACH)
        try:
            parent.send(work(item))
        except Exception as error:
            parent.send(error)
