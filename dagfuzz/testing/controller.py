"""The pytest process that owns the corpus: it plans the campaign and saves what comes back."""

import math
import pickle
from dataclasses import replace
from io import StringIO
from pathlib import Path
from typing import Any

import execnet
import pytest

from dagfuzz.campaign.campaign import Campaign
from dagfuzz.checking.declarations import Declarations, records_of
from dagfuzz.errors import DagfuzzError
from dagfuzz.options import DEFAULT_SECONDS, Options
from dagfuzz.report.lint import print_lint_findings
from dagfuzz.report.terminal import print_campaign, print_found
from dagfuzz.report.text import text_console
from dagfuzz.store.corpus import Corpus
from dagfuzz.store.lint_cases import lint_files
from dagfuzz.testing.items import EVENTS_KEY, WORK_KEY, Work

# A slice is what a killed worker can lose. With many, xdist also evens out the corpus's tests.
SLICE_SECONDS = 5.0
SLICE_EXAMPLES = 500
LEAST_SLICES_PER_WORKER = 2  # xdist hands out tests in pairs


class Controller:
    def __init__(self, config: pytest.Config, options: Options, fuzzes: bool) -> None:
        self._notes: list[str] = []
        self._fuzzed = False  # `-k` or `--collect-only` can leave the campaign out
        self._campaign = Campaign(options, self._notes.append) if fuzzes else None
        corpus = self._campaign.corpus if self._campaign else _existing_corpus(options)
        declarations = (
            self._campaign.plan.declarations
            if self._campaign
            else Declarations.of(records_of(options), options)
        )
        self.work = Work(options, list(corpus.entries), corpus.damaged, declarations=declarations)
        if self._campaign:
            workers = _worker_count(config)
            seconds = options.seconds or (None if options.examples else DEFAULT_SECONDS)
            wanted = (
                seconds / SLICE_SECONDS
                if seconds
                else (options.examples or 0) / SLICE_EXAMPLES / workers
            )
            each = max(math.ceil(wanted), LEAST_SLICES_PER_WORKER)
            plan = replace(self._campaign.plan, jobs=each * workers)
            self.work = replace(self.work, plan=plan, slice_seconds=seconds and seconds / each)

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        node.workerinput[WORK_KEY] = pickle.dumps(self.work)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any, error: object) -> None:
        """xdist would reconnect to a dead gateway, and end the whole session when that fails."""
        if error and self._campaign:
            node.gateway.spec = execnet.XSpec("popen")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        events = vars(report).pop(EVENTS_KEY, None)  # pytest keeps its reports to the end
        if self._campaign and events:
            self._fuzzed = True
            for event in pickle.loads(bytes.fromhex(events)):
                self._campaign.tally.record(event)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._campaign and self._fuzzed:
            self._campaign.finish()
            if not all(finding.accepted for finding in self._campaign.linted):
                session.exitstatus = pytest.ExitCode.TESTS_FAILED
            try:
                self._campaign.require_a_result()
            except DagfuzzError as error:
                self._notes.append(f"error: {error}")
                session.exitstatus = pytest.ExitCode.USAGE_ERROR

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._campaign is None or not self._fuzzed:
            return
        tally = self._campaign.tally
        text = StringIO()
        console = text_console(text)
        print_lint_findings(console, self._campaign.linted)
        for finding in tally.findings.values():
            if finding.path is None:
                print_found(console, finding)
        print_campaign(console, tally.summary, tally.ranked, self._campaign.oracles)
        terminalreporter.section(f"dagfuzz, seed {tally.summary.seed}")
        terminalreporter.write_line("\n".join([text.getvalue().rstrip(), *self._notes]))


def _existing_corpus(options: Options) -> Corpus:
    if not Path(options.corpus).is_dir():
        raise DagfuzzError(f"{options.corpus}: no such folder")
    corpus = Corpus(Path(options.corpus), options.llvm_arg)
    if not corpus.entries and not corpus.damaged and not lint_files(corpus.root):
        raise DagfuzzError(f"no case in {options.corpus}")
    return corpus


def _worker_count(config: pytest.Config) -> int:
    """xdist has turned `-n 2` into gateways by now. One may be written `3*popen`."""
    repeats = (gateway.partition("*")[0] for gateway in config.getoption("tx", None) or ())
    return sum(int(repeat) if repeat.isdigit() else 1 for repeat in repeats) or 1
