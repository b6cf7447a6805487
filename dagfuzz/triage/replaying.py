"""Runs a saved case again, and says what became of its bug."""

from dataclasses import replace
from typing import NamedTuple

from dagfuzz.checking.checker import Checker, Outcome
from dagfuzz.checking.findings import finding_of_replay
from dagfuzz.checking.settings import overridden
from dagfuzz.errors import DagfuzzError, InputError, unknown_name
from dagfuzz.model.finding import Finding
from dagfuzz.model.settings import ReferenceSettings
from dagfuzz.options import Options
from dagfuzz.oracles import ORACLES
from dagfuzz.oracles.oracle import has_dag
from dagfuzz.reference import FAULTS
from dagfuzz.store.corpus import Entry

KEPT = "still fails"
CHANGED = "changed"
FIXED = "passes"
UNCHECKED = "not checked"  # its oracle lacks what it needs, as with an llc that prints no DAG


class Replay(NamedTuple):
    entry: Entry
    outcome: Outcome
    finding: Finding | None

    @property
    def status(self) -> str:
        if self.finding:
            return KEPT if self.finding.case is self.entry.case else CHANGED
        return FIXED if self._could_have_seen_it() else UNCHECKED

    def _could_have_seen_it(self) -> bool:
        case, ran = self.entry.case, self.outcome.verdict.ran
        if case.diagnostic and not self.outcome.diagnostic and self.outcome.trace.observed:
            return True
        needs_dags = case.oracle in ran and ORACLES[case.oracle].reads_dags
        return case.oracle in ran and (not needs_dags or has_dag(self.outcome.trace))


def replay_entry(
    entry: Entry, checker: Checker, options: Options | None = None, with_fault: bool = True
) -> Replay:
    settings = entry.case.settings
    try:
        if not isinstance(settings, ReferenceSettings):
            settings = overridden(settings, options or Options())
        elif not with_fault:
            settings = replace(settings, fault=None)
        elif settings.fault and settings.fault not in FAULTS:
            raise unknown_name("fault", settings.fault, FAULTS)
        outcome = checker.replay(entry.case, settings)
    except InputError as error:
        raise entry.locate(error) from error
    except DagfuzzError as error:
        raise InputError(str(error), source=str(entry.path)) from error
    return Replay(entry, outcome, finding_of_replay(entry.case, outcome, entry.path))
