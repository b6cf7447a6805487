"""The tests: one for each case, and one for each slice of the campaign."""

import pickle
from collections.abc import Generator, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from dagfuzz.campaign.clock import Clock
from dagfuzz.campaign.job import Job
from dagfuzz.campaign.plan import Event, Found, GaveUp, Plan
from dagfuzz.checking.checker import Checker
from dagfuzz.checking.declarations import Declarations
from dagfuzz.checking.trials import runner_of
from dagfuzz.errors import DagfuzzError, InputError
from dagfuzz.options import Options
from dagfuzz.report.terminal import finding_text
from dagfuzz.store.corpus import Entry
from dagfuzz.triage.grouping import grouped
from dagfuzz.triage.replaying import CHANGED, KEPT, UNCHECKED, replay_entry

WORK_KEY = "dagfuzz_work"
EVENTS_KEY = "dagfuzz_events"


@dataclass(frozen=True)
class Work:
    options: Options
    entries: list[Entry]
    damaged: list[InputError]
    plan: Plan | None = None  # its `jobs` are the slices
    slice_seconds: float | None = None
    declarations: Declarations | None = None


class Collector:
    """Adds the tests, and holds the compilers that they share within one process."""

    def __init__(self, work: Work) -> None:
        self.work = work
        self.resources = ExitStack()
        self._job: Job | None = None
        self._job_resources = self.resources.enter_context(ExitStack())

    @cached_property
    def checker(self) -> Checker:
        return self.resources.enter_context(
            Checker(
                self.work.options.llc,
                declarations=self.work.declarations,
                runner=runner_of(self.work.options),
            )
        )

    def job(self, plan: Plan, number: int) -> Job:
        """A process keeps one job, so that what one slice learns serves the next.

        A count of examples is to be reproducible, whichever process gets which slice.
        """
        clock = Clock(self.work.slice_seconds)
        if self._job is None or plan.examples is not None:
            self._job_resources.close()
            self._job = self._job_resources.enter_context(Job(plan, number, clock, plan.targets))
        self._job.clock = clock
        return self._job

    @pytest.hookimpl(wrapper=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        if isinstance(collector, pytest.Session):
            report.result.append(
                Suite.from_parent(collector, name="dagfuzz", nodeid="dagfuzz", owner=self)
            )
        return report

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if isinstance(item, Slice) and call.when == "call":
            setattr(report, EVENTS_KEY, pickle.dumps(item.events).hex())
        return report

    def pytest_unconfigure(self) -> None:
        self.resources.close()


class Suite(pytest.Collector):
    def __init__(self, *, owner: Collector, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.owner = owner

    def collect(self) -> Iterator[pytest.Item]:
        work = self.owner.work
        for error in work.damaged:
            yield DamagedCase.from_parent(self, name=str(error.source), subject=error)
        for entry in work.entries:
            yield SavedCase.from_parent(self, name=entry.path.as_posix(), subject=entry)
        for number in range(work.plan.jobs if work.plan else 0):
            yield Slice.from_parent(self, name=f"campaign[{number + 1}]", subject=number)


class _Test(pytest.Item):
    def __init__(self, *, parent: Suite, subject: Any, **arguments: Any) -> None:
        super().__init__(parent=parent, **arguments)
        self.owner = parent.owner
        self.subject = subject

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        if isinstance(excinfo.value, DagfuzzError | pytest.fail.Exception):
            return str(excinfo.value)
        return super().repr_failure(excinfo, style)


class DamagedCase(_Test):
    def runtest(self) -> None:
        raise self.subject


class SavedCase(_Test):
    def runtest(self) -> None:
        entry: Entry = self.subject
        again = replay_entry(entry, self.owner.checker)
        planted = getattr(entry.case.settings, "fault", None)
        if again.status == UNCHECKED and not again.outcome.verdict.ran:  # the compiler is unusable
            raise DagfuzzError(f"not checked: {again.reason}")
        if again.status == UNCHECKED:
            pytest.skip(f"not checked: {again.reason}")
        if again.status == KEPT and (entry.case.accepted or planted):
            pytest.xfail(
                f"planted: {planted}" if planted else entry.case.note or entry.case.summary
            )
        if again.finding:
            preface = "It now fails in another way.\n" * (again.status == CHANGED)
            pytest.fail(preface + finding_text(again.finding))
        if entry.case.accepted or planted:
            pytest.fail(f"Fixed: {entry.path} no longer fails. Delete it, or set 'accepted: no'.")


class Slice(_Test):
    events: list[Event]

    def runtest(self) -> None:
        work = self.owner.work
        assert work.plan is not None
        self.events = []
        job = self.owner.job(work.plan, self.subject)
        for event in job.run():
            self.events.append(event)
        found = [event.finding for event in self.events if isinstance(event, Found)]
        if new := [finding for finding in found if not finding.case.accepted]:
            pytest.fail("\n".join(map(finding_text, grouped(new))))
        for event in self.events:
            if isinstance(event, GaveUp):
                raise DagfuzzError(f"not checked: {event.reason}")
