"""Child processes that send messages to their parent."""

import multiprocessing
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, NamedTuple

from dagfuzz.llvm.worker.limits import die_with_parent


class Exited(NamedTuple):
    """The last message from a child."""

    status: int | None


class Children(dict[Connection, BaseProcess]):
    """They are forked, so that they have the oracles that the user's code registered."""

    def fork(self, serve: Callable[..., None], *arguments: object) -> Connection:
        """`serve` gets the child's end of the connection after its arguments."""

        def main() -> None:
            die_with_parent()
            serve(*arguments, theirs)

        context = multiprocessing.get_context("fork")
        ours, theirs = context.Pipe()
        with theirs:
            process = context.Process(target=main)
            process.start()
        self[ours] = process
        return ours

    def receive(self, seconds: float) -> Iterator[tuple[Connection, Any]]:
        """A message from each child that has one by then. An exception is raised here."""
        ready = wait(self, seconds)
        for connection in [each for each in self if each in ready]:
            try:
                message = connection.recv()
            except (EOFError, OSError):
                self[connection].join()
                message = Exited(self.pop(connection).exitcode)
                connection.close()
            if isinstance(message, Exception):
                raise message
            yield connection, message

    def terminate(self) -> None:
        for process in self.values():
            process.terminate()

    def kill(self, after_seconds: float = 0) -> None:
        for connection, process in self.items():
            process.join(after_seconds)
            process.kill()
            process.join()
            connection.close()
