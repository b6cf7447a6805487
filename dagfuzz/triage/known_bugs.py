"""Decides by experiment whether a failure is a bug that is already known."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from dagfuzz.checking.checker import DIAGNOSTIC_ORACLES, Checker, Outcome
from dagfuzz.checking.failure_place import FailurePlace, back_end, oracle_family
from dagfuzz.checking.trials import EXECUTION
from dagfuzz.errors import InputError
from dagfuzz.formats.ir import print_module
from dagfuzz.formats.ir_reader import ModuleReader
from dagfuzz.llvm import CompilerBroken, UnhonouredSetting
from dagfuzz.model.dag import Dag
from dagfuzz.model.engine import Subject
from dagfuzz.model.finding import Case, Finding
from dagfuzz.model.program import Program
from dagfuzz.oracles import ORACLES
from dagfuzz.oracles.convention.handover import NAME as AGREEMENT
from dagfuzz.oracles.values.dag_value import NAME as DAG_VALUE
from dagfuzz.store.corpus import Entry
from dagfuzz.triage.identity import Identity, identify
from dagfuzz.triage.operations import Operations, operations_of, take_out
from dagfuzz.triage.replaying import KEPT, Replay, replay_entry
from dagfuzz.triage.rewrites import with_rewrite_named

_SLOW_ORACLES = frozenset({EXECUTION, DAG_VALUE, AGREEMENT})


class StoredBugs:
    """The cases of a corpus, each with the identity that a replay on this compiler gives it."""

    def __init__(self, entries: Iterable[Entry], checker: Checker) -> None:
        self._checker = checker
        self._by_back_end: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            self._by_back_end[back_end(entry.case.settings)].append(entry)

    def covering(self, identity: Identity, found: Finding) -> Finding | None:
        """The finding of a case that still fails, in the same place, with the same operations."""
        place, entries = identity.place, self._by_back_end[identity.place.back_end]
        for entry in sorted(entries, key=partial(_unlikeliness, place)):
            case = entry.case
            if identity.rewrite:
                if own := self._with_rewrite(entry, identity):
                    return own.finding
                continue
            if not identity.is_same_bug(identify(place, case.body, case.settings)):
                continue
            # Another CPU or level can show one bug in another place, so the finding's are tried.
            moved = entry._replace(case=replace(case, settings=found.case.settings))
            # A wrong result has no place, so its case must fail under these settings too.
            if place.oracle != EXECUTION and (own := self._failing_at(place, entry)):
                return own.finding
            if self._failing_at(place, moved) and (own := self._replayed(entry)):
                return own.finding
        return None

    def _with_rewrite(self, entry: Entry, identity: Identity) -> Replay | None:
        """Its replay, if that shows the same rewrite doing the same harm."""
        own = None if entry.case.diagnostic else self._failing_at(identity.place, entry)
        if not own:
            return None
        named = with_rewrite_named(entry.case.body, own.outcome, self._checker)
        return own if named.violations[identity.place].rewrite == identity.rewrite else None

    def _failing_at(self, place: FailurePlace, entry: Entry) -> Replay | None:
        own = self._replayed(entry) if self._may_fail_at(place, entry.case) else None
        return own if own and place in own.outcome.violations else None

    def _may_fail_at(self, place: FailurePlace, case: Case) -> bool:
        """A look without the slow oracles, which would take a second for each case."""
        if place.oracle == EXECUTION or not case.llc_settings:
            return True
        oracles = set(self._checker.request.oracles or ORACLES) - (_SLOW_ORACLES - {place.oracle})
        try:
            seen = self._checker.run_fresh(case.body, case.settings, oracles=oracles, execute=False)
        except (InputError, CompilerBroken, UnhonouredSetting):
            return False
        return place in seen.violations

    def _replayed(self, entry: Entry) -> Replay | None:
        """Only if it still fails as it did."""
        try:
            again = replay_entry(entry, self._checker, locate=False)
        except InputError:
            return None
        return again if again.status == KEPT else None


def _unlikeliness(place: FailurePlace, entry: Entry) -> tuple[bool, bool]:
    """An accepted case comes first, since it decides whether the run is green."""
    return not entry.case.accepted, oracle_family(entry.case.oracle) != place.oracle


class Repeats:
    """The bugs that one job has shrunk, so that it need not shrink each repeat of them."""

    def __init__(self) -> None:
        self._bugs: list[Identity] = []
        # What each bug needs, and whether at any type. Shrinking can move a failure from a symptom
        # to its cause, so they are kept by the place where they were first seen.
        self._needs: dict[FailurePlace, dict[Operations | None, bool]] = defaultdict(dict)
        self._in_vain: Counter[FailurePlace] = Counter()
        self._to_skip: Counter[FailurePlace] = Counter()

    def record(self, first_seen: Identity, identity: Identity) -> bool:
        """Whether the shrunk failure is a bug that this job had not found."""
        place, needs = first_seen.place, self._needs[first_seen.place]
        # Some bugs cannot be taken out of a program. Each time, twice as many then go unshrunk,
        # but every wrong value is worth the time.
        if needs.get(first_seen.operations) and place.oracle != "execution":
            self._in_vain[place] += 1
            self._to_skip[place] = (1 << self._in_vain[place]) - 1
        needs[first_seen.operations] = first_seen.operations in needs
        is_new = not any(map(identity.is_same_bug, self._bugs))
        self._bugs += [identity] * is_new
        return is_new

    def unexplained(
        self, subject: Subject, outcome: Outcome, checker: Checker
    ) -> tuple[Subject, Outcome] | None:
        """What still fails once the known bugs are taken out of the program, and how it fails."""
        taken: set[Operations] = set()  # once each: taking out a store can leave another behind
        while outcome.place:
            needs = self._needs[outcome.place]
            if None in needs:  # the place alone names this bug
                return None
            rest = subject
            for operations, any_type in needs.items():
                if not operations or operations in taken:
                    continue
                if less := _without(rest, operations, any_type):
                    rest = less
                    taken.add(operations)
            if rest == subject:
                return None if self._skips(subject, outcome.place) else (subject, outcome)
            try:
                subject, outcome = rest, run_like(outcome, rest, checker)
            except InputError:
                return subject, outcome
        return None

    def _skips(self, subject: Subject, place: FailurePlace) -> bool:
        """Never a program that lacks the operations of every bug known here."""
        if not self._to_skip[place] or isinstance(subject, Dag):
            return False
        parts = ModuleReader(subject).module() if isinstance(subject, str) else [subject]
        has = operations_of(*(part for part in parts if isinstance(part, Program)))
        known = filter(None, self._needs[place])
        skips = any(needs.core <= has.telling | has.carriers for needs in known)
        self._to_skip[place] -= skips
        return skips


def _without(subject: Subject, needed: Operations, any_type: bool) -> Subject | None:
    if isinstance(subject, Dag):
        return None
    if isinstance(subject, Program):
        return take_out(subject, needed, any_type)
    parts = ModuleReader(subject).module()
    rest = tuple((isinstance(p, Program) and take_out(p, needed, any_type)) or p for p in parts)
    return None if rest == parts else print_module(rest)


def run_like(failed: Outcome, subject: Subject, checker: Checker) -> Outcome:
    """Checks a variant of a failing subject, as cheaply as that failure allows."""
    oracles = checker.request.oracles
    if failed.verdict.violations[0].oracle in DIAGNOSTIC_ORACLES:
        oracles = DIAGNOSTIC_ORACLES.intersection(oracles or DIAGNOSTIC_ORACLES)
    return checker.run(subject, failed.settings, oracles=oracles, execute=bool(failed.trace.trials))
