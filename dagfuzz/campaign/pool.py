"""Runs a plan's jobs on this machine."""

import multiprocessing
import signal
import traceback
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from dagfuzz.campaign.clock import Clock
from dagfuzz.campaign.job import Job
from dagfuzz.campaign.plan import Event, GaveUp, Plan
from dagfuzz.campaign.tally import Tally
from dagfuzz.errors import DagfuzzError
from dagfuzz.llvm.worker.limits import die_with_parent
from dagfuzz.model.finding import Finding


def run_campaign(
    plan: Plan, clock: Clock, tally: Tally, on_event: Callable[[Finding | None], None]
) -> None:
    """Calls `on_event` after each event, with the finding if it brought a new one."""
    events = _run_here(plan, 0, clock) if plan.jobs == 1 else _run_in_processes(plan, clock)
    with closing(events):
        for event in events:
            on_event(tally.record(event))
            enough = plan.max_findings is not None and len(tally.unaccepted) >= plan.max_findings
            if enough or tally.storage_error:
                break


def _run_here(plan: Plan, number: int, clock: Clock) -> Generator[Event, None, None]:
    with clock.stopped_by_signals(), Job(plan, number, clock, plan.targets_of(number)) as job:
        yield from job.run()


def _run_in_processes(plan: Plan, clock: Clock) -> Generator[Event, None, None]:
    # Forked, so that a job has the oracles and instructions that the user's code registered.
    context = multiprocessing.get_context("fork")
    running: dict[Connection, BaseProcess] = {}
    try:
        with clock.stopped_by_signals():
            for number in range(plan.jobs):
                ours, theirs = context.Pipe(duplex=False)
                with theirs:
                    running[ours] = context.Process(
                        target=_report, args=(plan, number, clock, theirs)
                    )
                    running[ours].start()
            while running:
                yield from _receive(running, clock)
    finally:
        for process in running.values():
            process.kill()
            process.join()


def _receive(running: dict[Connection, BaseProcess], clock: Clock) -> Iterator[Event]:
    ready = wait(running, timeout=0.1)
    for connection, process in list(running.items()):
        if clock.search_is_over():
            process.terminate()  # a signal that only this process got has to reach the jobs too
        if connection not in ready:
            continue
        try:
            message = connection.recv()
        except (EOFError, OSError):
            running.pop(connection).join()
            if process.exitcode not in (0, -signal.SIGTERM):
                yield GaveUp(f"a job was killed (status {process.exitcode})")
            continue
        if isinstance(message, Exception):
            raise message
        yield message


def _report(plan: Plan, number: int, clock: Clock, connection: Connection) -> None:
    die_with_parent()
    try:
        for event in _run_here(plan, number, clock):
            connection.send(event)
    except DagfuzzError as error:
        connection.send(error)
    except Exception:
        connection.send(RuntimeError(f"in job {number}:\n{traceback.format_exc()}"))
