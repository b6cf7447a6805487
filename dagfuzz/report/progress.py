"""Progress: a live display on a terminal, and a plain line now and then elsewhere."""

import os
import time
from typing import Self

from rich.console import Console, Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from dagfuzz.campaign.clock import Clock
from dagfuzz.inspection.pool import CheckStatus
from dagfuzz.model.summary import Summary
from dagfuzz.report.terminal import targets_table
from dagfuzz.report.text import count

LIVE_SECONDS = 0.25
PLAIN_SECONDS = 15.0
READING_SECONDS = 2.0
BAR_WIDTH = 24


class _Display:
    def __init__(self, console: Console) -> None:
        self._console = console
        # Refreshed by hand: a refresh thread would make forking the jobs unsafe.
        self._live = Live(console=console, auto_refresh=False, transient=True)

    def __enter__(self) -> Self:
        if self._console.is_terminal:
            self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()


class CheckProgress(_Display):
    """How far `check` has come. A short one shows nothing."""

    def __init__(self, console: Console) -> None:
        super().__init__(console)
        self._due = time.monotonic() + READING_SECONDS

    def update(self, progress: CheckStatus) -> None:
        if time.monotonic() < self._due:
            return
        done, total = progress.files_done, progress.files
        line = f"{count(progress.functions, 'function')} checked"
        if total > 1:
            line = f"{done:,} of {total:,} files, {line}, {count(progress.findings, 'finding')}"
        elif (log := progress.stream) and log.seekable():
            done, total = log.tell(), log.seek(0, os.SEEK_END)
            log.seek(done)
            if done < total:
                line += f", {done / total:.0%} of {total / 1e6:.0f} MB read"
        if self._console.is_terminal:
            row = Table.grid(padding=(0, 1))
            row.add_row(ProgressBar(total if total > 1 else None, done, BAR_WIDTH), Text(line))
            self._live.update(row, refresh=True)
            self._due = time.monotonic() + LIVE_SECONDS
        else:
            self._console.print(line)
            self._due = time.monotonic() + PLAIN_SECONDS


class ProgressDisplay(_Display):
    def __init__(
        self, console: Console, summary: Summary, clock: Clock, budget: float | None
    ) -> None:
        super().__init__(console)
        self._summary = summary
        self._clock = clock
        self._budget = "" if budget is None else f" of {budget:g}"
        self._due = 0.0 if console.is_terminal else PLAIN_SECONDS

    def update(self, findings: int) -> None:
        seconds = self._clock.elapsed
        if seconds < self._due:
            return
        runs = self._summary.checked
        line = Text(
            f"{seconds:.0f}{self._budget} s: {count(runs, 'run')} ({runs / seconds:.0f} a second), "
            f"{count(findings, 'finding')}"
        )
        if self._console.is_terminal:
            self._live.update(Group(targets_table(self._summary), line), refresh=True)
            self._due = seconds + LIVE_SECONDS
        else:
            self._console.print(line)
            self._due = seconds + max(PLAIN_SECONDS, seconds / 10)
