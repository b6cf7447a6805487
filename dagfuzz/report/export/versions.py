"""Tries a case on other compilers, for the versions that have its bug and those that do not."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from dagfuzz.checking.checker import Checker
from dagfuzz.errors import DagfuzzError
from dagfuzz.model.finding import Harm
from dagfuzz.model.trace import Diagnostic
from dagfuzz.report.export.listing import View
from dagfuzz.report.export.title import crash_words
from dagfuzz.store.corpus import Entry
from dagfuzz.triage.proving import examine
from dagfuzz.triage.replaying import CHANGED, FIXED, KEPT, replay_entry

_LLC = re.compile(r"llc(-\d+)?")


class Version(NamedTuple):
    """What one compiler makes of a case."""

    release: str  # "LLVM 22.1.8"
    has_assertions: bool
    fails: bool | None  # None where it cannot tell
    result: str  # in words
    said: Diagnostic | None = None
    lines: Sequence[str] = ()  # of the view, for a silent bug

    @property
    def number(self) -> list[int]:
        return _number(self.release)

    def __str__(self) -> str:
        return f"{self.release} {'with' if self.has_assertions else 'without'} assertions"


def other_versions(
    entry: Entry, view: View | None, first: Version, llc: str | None, named: Sequence[str]
) -> list[Version]:
    """Those that the user `named`, the bundled LLVM, and each `llc` on PATH that can read it."""
    versions = {str(first): first}
    for each in dict.fromkeys([*named, *[None] * bool(llc), *_installed()]):
        try:
            with Checker(each) as checker:
                compiler = checker.compiler
                version = Version(compiler.release, compiler.has_assertions, None, "")
                if each in named or str(version) not in versions:
                    tried = (
                        _silent(entry, view, first, checker)
                        if view
                        else _loud(entry, first, checker)
                    )
                    key = each if str(version) in versions else str(version)
                    versions[str(key)] = version._replace(**tried._asdict())
        except DagfuzzError:
            if each in named:
                raise
    return list(versions.values())[1:]


def _installed() -> Iterator[str]:
    """The newest first, going by their names."""
    paths = (path for folder in os.get_exec_path() for path in Path(folder).glob("llc*"))
    found = {path.resolve(): path for path in sorted(paths) if _LLC.fullmatch(path.name)}
    return map(str, sorted(found.values(), key=lambda path: path.name, reverse=True))


class _Result(NamedTuple):
    fails: bool | None
    result: str
    said: Diagnostic | None = None
    lines: Sequence[str] = ()


def _number(release: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d{1,9}", release)]


def _loud(entry: Entry, first: Version, checker: Checker) -> _Result:
    again = replay_entry(entry, checker, locate=False)
    said = again.outcome.diagnostic
    if said and again.status == KEPT:
        return _Result(True, "fails", said)
    if said:
        # A build without the assertion goes on, and dies later. An older one may have another bug.
        is_close = _number(checker.compiler_name)[:1] == first.number[:1]
        return _Result(is_close or None, f"fails another way: {crash_words(said)}", said)
    if not again.outcome.verdict.ran:
        raise DagfuzzError(again.reason)
    if again.status in (KEPT, CHANGED) and again.finding:
        return _Result(None, f"compiles it, but breaks the rule {again.finding.violation.oracle}")
    if again.status == FIXED:
        return _Result(False, "passes")
    return _Result(None, "reports nothing, but lacks the assertion")


def _silent(entry: Entry, view: View, first: Version, checker: Checker) -> _Result:
    case, settings = entry.case, entry.case.llc_settings
    assert settings
    checker.compiler.require(settings)
    lines = view.lines(checker.compiler)
    if lines and lines == first.lines:
        return _Result(True, "fails, with the same code", lines=lines)
    outcome, witness = examine(case.body, settings, checker)
    if outcome.diagnostic:
        return _Result(None, f"fails another way: {crash_words(outcome.diagnostic)}")
    if outcome.selector_unused:
        return _Result(None, outcome.selector_unused)
    if witness or any(each.oracle == case.oracle for each in outcome.verdict.violations):
        return _Result(True, "fails, with other code", lines=lines)
    if view.needs_assertions and not checker.compiler.prints_dags:
        return _Result(None, "cannot show it, since it prints no DAGs")
    # Without DAGs, the oracles cannot follow all that they can with them.
    sees_all = checker.compiler.prints_dags or not first.has_assertions or view.is_seen_in_code
    is_judged = sees_all and case.oracle in outcome.verdict.ran
    if bool(outcome.trace.trials) if case.harm is Harm.RUN else is_judged:
        return _Result(False, "passes", lines=lines)
    return _Result(None, "emits other code, which could not be checked", lines=lines)
