"""Looks for the harm of a latent finding: in the final code, in a run, and in larger programs."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, takewhile
from typing import NamedTuple

from dagfuzz.checking.checker import Checker, Outcome
from dagfuzz.checking.failure_place import FailurePlace, place_of
from dagfuzz.checking.trials import EXECUTION, Thoroughness, wrong_result
from dagfuzz.errors import DagfuzzError, InputError
from dagfuzz.execution import has_extra
from dagfuzz.formats.ir import print_program
from dagfuzz.formats.ir_reader import read_program
from dagfuzz.llvm import OutOfTime, UnhonouredSetting, read_output
from dagfuzz.model.engine import Detail
from dagfuzz.model.finding import Finding, Harm
from dagfuzz.model.settings import AnySettings, Settings
from dagfuzz.model.violation import Violation
from dagfuzz.store.corpus import Entry
from dagfuzz.triage.findings import make_finding
from dagfuzz.triage.growth import larger_programs
from dagfuzz.triage.harm import ORDER_ORACLES, REORDERED, Witness, witness_of, wrong_order
from dagfuzz.triage.identity import identify
from dagfuzz.triage.replaying import CHANGED, FIXED, KEPT, replay_entry
from dagfuzz.triage.rewrites import with_rewrite_named

QUICK_ATTEMPTS = 30  # a campaign spends more compiles than this on shrinking a finding
THOROUGH_ATTEMPTS = 150
MAX_OPERATIONS = 40  # a larger case was not shrunk, so it has lost nothing to put back

# Every scheduler has run by this pass. Later ones fill delay slots and packets, where the order
# of the lines is no longer that of the effects.
LAST_PASS = "fentry-insert"
_SCHEDULERS = ("list-burr", "list-ilp", "source", "fast")
_JUDGES = (*ORDER_ORACLES, "effect-kept", "physreg-value")
_COMPILES_PER_RUN = 4  # in cost, roughly


class Proof(NamedTuple):
    finding: Finding
    outcome: Outcome  # of its case
    witness: Witness
    remarks: list[str]  # on what the search for harm did

    @property
    def swapped(self) -> Violation | None:
        """The two effects that its code has in the wrong order, even if a run is its witness."""
        harm, shown = self.witness
        if harm is Harm.CODE and shown.rule == REORDERED:
            return shown
        return wrong_order(self.outcome.trace) if harm.is_wrong_code else None


def prove(
    finding: Finding,
    outcome: Outcome,
    checker: Checker,
    attempts: int = QUICK_ATTEMPTS,
    give_up: Callable[[], bool] = lambda: False,
) -> Proof:
    """The finding with the strongest proof at hand. `outcome` is that of its case.

    A latent one is grown, for at most `attempts` programs. It keeps its signature.
    """
    case, place = finding.case, place_of(finding.violation, outcome.settings)
    own = witness_of(outcome.violations[place], outcome)
    witness = (own.harm is Harm.LATENT and _wrong_code(outcome)) or own
    best = _Shown(case.body, case.size, outcome, witness)
    settings, remarks = outcome.settings, []
    if isinstance(settings, Settings) and best.witness.harm not in (Harm.RUN, Harm.CRASH):
        search = _Search(place, checker, give_up)
        with suppress(OutOfTime, DagfuzzError):  # neither takes anything from the finding
            shown = search.confirmed(_Variant(case.body, case.size, settings))
            if shown and shown.witness.harm is not witness.harm:
                best = best._replace(witness=shown.witness)  # its own outcome may name the cause
            elif witness.harm is Harm.LATENT and (
                grown := search.among(list(_variants(case.body, settings, place, attempts)))
            ):
                best = grown
        remarks = [search.remark] * (best.witness.harm is Harm.LATENT)
        if best.outcome.settings.scheduler != settings.scheduler:
            remarks = ["The rule is broken under the default scheduler too, whose code is right."]
    made = make_finding(best.outcome, place, best.body, best.size, case.is_dag, best.witness)
    proven = replace(
        made.case,
        settings=_run_line_settings(best, checker),
        signature=case.signature,
        accepted=case.accepted,
        note=case.note,
        duplicate_of=case.duplicate_of,
        proof=(*made.case.proof, *remarks),
    )
    made = replace(made, case=proven, path=finding.path, proof=(*made.proof, *remarks))
    return Proof(made, best.outcome, best.witness, remarks)


def prove_entry(entry: Entry, checker: Checker, attempts: int = THOROUGH_ATTEMPTS) -> Proof:
    """Raises InputError unless the case still fails as it did."""
    again = replay_entry(entry, checker)
    if again.finding and again.status == KEPT:
        return prove(again.finding, again.outcome, checker, attempts)
    result = {FIXED: "passes", CHANGED: "fails another way"}.get(again.status, "is not checked")
    engine, found_with = again.outcome.compiler or checker.compiler_name, entry.case.compiler
    cause = f"it {result} with {engine or 'the reference engine'}"
    cause += f": {again.reason}" * bool(again.reason)
    if found_with not in ("", engine):
        cause += f"; it was found with {found_with}, which --llc can name"
    raise InputError(cause, source=str(entry.path))


def examine(body: str, settings: Settings, checker: Checker) -> tuple[Outcome, Witness | None]:
    """What every oracle says of a function, and what shows its code to be wrong, if anything."""
    can_run = checker.request.execute or has_extra()
    outcome = checker.run(body, settings, oracles=None, execute=can_run)
    shown = _wrong_code(outcome)
    may_be_swapped = any(place.oracle == "order" for place in outcome.violations)
    if not shown and not outcome.diagnostic and (may_be_swapped or not outcome.trace.blocks):
        swapped = finally_swapped(body, settings, checker)
        shown = Witness(Harm.CODE, swapped) if swapped else None
    return outcome, shown


def finally_swapped(body: str, settings: Settings, checker: Checker) -> Violation | None:
    """The wrong order in the final code, which the schedulers after selection may have made."""
    printing = (*settings.arguments, f"-print-before={LAST_PASS}")
    whole = replace(settings, whole_pipeline=True, stop_at="", arguments=printing)
    traces = read_output(checker.compiler.compile(body, whole, Detail.VERDICT), whole)
    return next(filter(None, map(wrong_order, traces)), None)


class _Variant(NamedTuple):
    body: str
    size: int
    settings: Settings


class _Shown(NamedTuple):
    body: str
    size: int
    outcome: Outcome
    witness: Witness


class _Search:
    """Looks for a variant that still breaks the rule at `place`, and whose code is wrong."""

    def __init__(self, place: FailurePlace, checker: Checker, give_up: Callable[[], bool]) -> None:
        self._place, self._checker, self._give_up = place, checker, give_up
        self._tried: set[_Variant] = set()
        self._can_run = False

    @property
    def remark(self) -> str:
        variants = f", or in {len(self._tried)} variants of it" * bool(self._tried)
        return f"No wrong code showed in it{variants}." + " It was not run." * (not self._can_run)

    def confirmed(self, variant: _Variant) -> _Shown | None:
        """With every judge, in a fresh process."""
        self._checker.restart(variant.settings)
        outcome, witness = examine(variant.body, variant.settings, self._checker)
        self._can_run |= bool(outcome.trace.trials)
        if not witness or self._place not in outcome.violations or outcome.diagnostic:
            return None
        outcome = with_rewrite_named(variant.body, outcome, self._checker)
        own = witness_of(outcome.violations[self._place], outcome)
        is_enough = own.harm.is_wrong_code and witness.harm is not Harm.RUN
        return _Shown(variant.body, variant.size, outcome, own if is_enough else witness)

    def among(self, variants: list[_Variant]) -> _Shown | None:
        """One judge at a time, since each change of options costs the bundled LLVM a process."""
        rounds = [(self._traced, variants)]
        if self._place.oracle == "order":
            rounds.append((self._finished, variants))
        elif self._can_run:
            rounds.append((self._run, variants[: len(variants) // _COMPILES_PER_RUN]))
        for is_wrong, tried in rounds:
            for variant in takewhile(lambda _: not self._give_up(), tried):
                self._tried.add(variant)
                with suppress(InputError, UnhonouredSetting):
                    if is_wrong(variant) and (shown := self.confirmed(variant)):
                        return shown
        return None

    def _traced(self, variant: _Variant) -> bool:
        outcome = self._checker.run(variant.body, variant.settings, oracles=_JUDGES, execute=False)
        return _wrong_code(outcome) is not None

    def _finished(self, variant: _Variant) -> bool:
        return finally_swapped(variant.body, variant.settings, self._checker) is not None

    def _run(self, variant: _Variant) -> bool:
        body, _, settings = variant
        quickly = Thoroughness.SHRINKING
        ran = self._checker.run(
            body, settings, oracles=[EXECUTION], execute=True, thoroughness=quickly
        )
        return wrong_result(ran.verdict) is not None


def _wrong_code(outcome: Outcome) -> Witness | None:
    if ran := wrong_result(outcome.verdict):
        return Witness(Harm.RUN, ran)
    witnesses = (witness_of(each, outcome) for each in outcome.violations.values())
    return next((each for each in witnesses if each.harm.is_wrong_code), None)


def _run_line_settings(shown: _Shown, checker: Checker) -> AnySettings:
    """The RUN line of wrong code prints that code, unless a later pass fails on it."""
    settings = shown.outcome.settings
    if isinstance(settings, Settings) and shown.witness.harm.is_wrong_code:
        whole = replace(settings, whole_pipeline=True, stop_at="")
        with suppress(OutOfTime, DagfuzzError):
            if whole == settings or _assembles(shown.body, whole, checker):
                return whole
    return settings


def _assembles(body: str, settings: Settings, checker: Checker) -> bool:
    return not checker.compiler.compile(body, settings, Detail.VERDICT).diagnostics


def _variants(
    body: str, settings: Settings, place: FailurePlace, attempts: int
) -> Iterator[_Variant]:
    """Larger programs. For a lost order, other schedulers too, but last: few people use those."""
    try:
        program = read_program(body)
    except InputError:
        return
    if program.size > MAX_OPERATIONS:
        return
    identity = identify(place, body, settings)
    sizes = {body: program.size}
    for grown in islice(larger_programs(program), attempts * 2 // 3):
        text = print_program(grown)
        if identity.is_same_bug(identify(place, text, settings)):
            sizes.setdefault(text, grown.size)
    yield from (_Variant(text, size, settings) for text, size in islice(sizes.items(), 1, None))
    for name in _SCHEDULERS if place.oracle == "order" and not settings.scheduler else ():
        other = replace(settings, arguments=(*settings.arguments, f"-pre-RA-sched={name}"))
        smallest = islice(sizes.items(), attempts // 3 // len(_SCHEDULERS))
        yield from (_Variant(text, size, other) for text, size in smallest)
