"""Shares the tasks of a check among processes, and adds up their results in the order asked."""

import signal
import sys
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection
from typing import IO, NamedTuple

from dagfuzz.checking.checker import Checker
from dagfuzz.checking.declarations import Declarations, records_of
from dagfuzz.checking.processes import Children, Exited
from dagfuzz.checking.trials import runner_of
from dagfuzz.errors import DagfuzzError
from dagfuzz.inspection.results import Inspection, NotChecked, Origin, Skipped
from dagfuzz.inspection.run_task import run_task
from dagfuzz.inspection.tasks import File, LogTask, Planner, Task, files_in, name_of
from dagfuzz.options import Options

WAKE_SECONDS = 0.25
EXIT_SECONDS = 2.0


class CheckStatus(NamedTuple):
    files_done: int
    files: int
    functions: int
    findings: int
    stream: IO[bytes] | None = None  # of a log that is being read


def check_paths(
    paths: Sequence[str], options: Options, notify: Callable[[CheckStatus], None] = lambda _: None
) -> Inspection:
    declarations = Declarations.of(records_of(options), options)
    with Checker(
        options.llc,
        options.oracle,
        execute=options.execute,
        declarations=declarations,
        runner=runner_of(options),
    ) as checker:
        checker.require_compiler()
        pool = _Pool(options, checker, list(dict.fromkeys(files_in(paths))), notify)
        try:
            return pool.run()
        finally:
            pool.close()


class _Pool:
    def __init__(
        self,
        options: Options,
        checker: Checker,
        files: list[File | NotChecked],
        notify: Callable[[CheckStatus], None],
    ) -> None:
        self._options, self._checker, self._files, self._notify = options, checker, files, notify
        self._planner = Planner(options, checker)
        self._children = Children()
        self._busy: dict[Connection, tuple[int, Origin]] = {}  # each with its task's number
        self._in_hand: dict[int, int] = {}  # the functions that each of those has checked so far
        self._waiting: dict[int, Inspection] = {}  # results that overtook an earlier task
        self._given = self._merged = self._files_done = self._functions = self._findings = 0
        self._result = Inspection()

    def run(self) -> Inspection:
        is_alone = len(self._files) == 1
        for file in self._files:
            for task in self._planner.tasks(file, is_alone) if isinstance(file, File) else [file]:
                self._start(task)
            self._files_done += 1
        while self._busy:
            self._receive()
        # A test with nothing to select is passed over in a folder, but is no pass on its own.
        result = self._result
        named = {name_of(f.path) for f in self._files if isinstance(f, File) and f.is_named}
        idle = [each for each in result.passed_over if each.origin.file not in result.files]
        for each in [each for each in idle if each.origin.file in named or not result.files]:
            result.leave_out(NotChecked(*each))
        return result

    def close(self) -> None:
        self._children.terminate()
        self._children.kill(EXIT_SECONDS)  # Python drops an exit that is raised inside a finalizer

    def _start(self, task: Task | NotChecked | Skipped) -> None:
        number = self._given
        self._given += 1
        if isinstance(task, NotChecked):
            self._finish(number, _not_checked(task))
        elif isinstance(task, Skipped):
            self._finish(number, Inspection(passed_over=[task]))
        elif self._options.jobs == 1 or (isinstance(task, LogTask) and task.lines):
            stream = self._planner.stream if isinstance(task, LogTask) else None
            done = run_task(task, self._options, self._checker, lambda n: self._report(n, stream))
            self._finish(number, done)
        else:
            connection = self._idle_worker()
            connection.send(task)
            self._busy[connection] = number, task.origin

    def _idle_worker(self) -> Connection:
        while len(self._busy) >= self._options.jobs:
            self._receive()
        if idle := self._children.keys() - self._busy.keys():
            return idle.pop()
        return self._children.fork(_serve, self._options, self._checker.request.declarations)

    def _receive(self) -> None:
        for connection, message in self._children.receive(WAKE_SECONDS):
            if connection not in self._busy:  # it was killed while idle
                continue
            number, origin = self._busy[connection]
            if isinstance(message, Exited):
                message = _not_checked(NotChecked(origin, "the process that checked it was killed"))
            if isinstance(message, int):
                self._in_hand[number] = message
            else:
                del self._busy[connection]
                self._in_hand.pop(number, None)
                self._finish(number, message)
        self._report(sum(self._in_hand.values()))

    def _finish(self, number: int, result: Inspection) -> None:
        self._functions += result.checked
        self._findings += len(result.findings) + result.more_findings
        self._waiting[number] = result
        while self._merged in self._waiting:
            self._result.merge(self._waiting.pop(self._merged))
            self._merged += 1

    def _report(self, in_hand: int = 0, stream: IO[bytes] | None = None) -> None:
        functions = self._functions + in_hand
        self._notify(
            CheckStatus(self._files_done, len(self._files), functions, self._findings, stream)
        )


def _not_checked(item: NotChecked) -> Inspection:
    result = Inspection()
    result.leave_out(item)
    return result


def _serve(options: Options, declarations: Declarations | None, connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends its workers
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # and they their compilers
    with Checker(
        options.llc,
        options.oracle,
        execute=options.execute,
        declarations=declarations,
        runner=runner_of(options),
    ) as checker:
        while True:
            try:
                connection.send(run_task(connection.recv(), options, checker, connection.send))
            except (DagfuzzError, OSError) as error:
                connection.send(error)
