"""Runs a plan's jobs on this machine."""

import signal
import traceback
from collections.abc import Callable, Generator
from contextlib import closing
from multiprocessing.connection import Connection

from dagfuzz.campaign.clock import Clock
from dagfuzz.campaign.job import Job
from dagfuzz.campaign.plan import Event, GaveUp, Plan
from dagfuzz.campaign.tally import Tally
from dagfuzz.checking.processes import Children, Exited
from dagfuzz.errors import DagfuzzError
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
    children = Children()
    try:
        with clock.stopped_by_signals():
            for number in range(plan.jobs):
                children.fork(_report, plan, number, clock)
            while children:
                if clock.search_is_over():
                    children.terminate()  # a signal that only this process got has to reach them
                for _, message in children.receive(seconds=0.1):
                    if not isinstance(message, Exited):
                        yield message
                    elif message.status not in (0, -signal.SIGTERM):
                        yield GaveUp(f"a job was killed (status {message.status})")
    finally:
        children.kill()


def _report(plan: Plan, number: int, clock: Clock, connection: Connection) -> None:
    try:
        for event in _run_here(plan, number, clock):
            connection.send(event)
    except DagfuzzError as error:
        connection.send(error)
    except Exception:
        connection.send(RuntimeError(f"in job {number}:\n{traceback.format_exc()}"))
