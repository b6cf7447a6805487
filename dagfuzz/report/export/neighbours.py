"""The nearest setting with which a failing program compiles to right code."""

from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

from dagfuzz.checking.checker import Checker
from dagfuzz.errors import InputError
from dagfuzz.llvm.targets import builtin_profile
from dagfuzz.model.finding import Harm
from dagfuzz.model.settings import SDAG, AnySettings, ReferenceSettings, Settings
from dagfuzz.report.export.listing import View
from dagfuzz.store.corpus import Entry
from dagfuzz.triage.proving import examine
from dagfuzz.triage.replaying import FIXED, replay_entry

MAX_PROCESSORS = 8
MAX_JUDGED = 6

_SMALL_CHANGES = ("-pre-RA-sched=list-ilp", "-enable-misched=false")


class Neighbour(NamedTuple):
    change: str  # to follow "it works": "at -O1"
    settings: AnySettings


class Search(NamedTuple):
    works: Neighbour | None
    fails: list[Neighbour]  # those that were nearer


def nearest_working(entry: Entry, checker: Checker) -> Search:
    """Tries settings, nearest first, until the compiler succeeds and no oracle objects."""
    settings = entry.case.settings
    near = _near_llvm(settings) if isinstance(settings, Settings) else _near_reference(settings)
    tried = {settings}
    fails: list[Neighbour] = []
    for neighbour in near:
        if neighbour.settings in tried:
            continue
        tried.add(neighbour.settings)
        changed = entry._replace(case=replace(entry.case, settings=neighbour.settings))
        try:
            again = replay_entry(changed, checker, locate=False)
        except InputError:
            continue  # this compiler does not take the setting
        if again.status == FIXED and again.outcome.diagnostic is None:
            return Search(neighbour, fails)
        if again.finding:
            fails.append(neighbour)
    return Search(None, fails)


def closest_right_code(view: View, harm: Harm, checker: Checker) -> tuple[str, list[str]] | None:
    """Of the settings under which the code is right, the one whose assembly differs least.

    The rule may still be broken there, with a scheduler that happens to keep the order.
    """
    settings, wrong = view.compiles[0], view.lines(checker.compiler)
    near = [*_near_llvm(settings)]
    for option in _SMALL_CHANGES:
        arguments = (*settings.arguments, option)
        near.append(Neighbour(f"with {option}", replace(settings, arguments=arguments)))
    listings: dict[tuple[str, ...], tuple[str, Settings]] = {}
    for change, other in near:
        if isinstance(other, Settings) and other != settings:
            listings.setdefault(tuple(view.under(other).lines(checker.compiler)), (change, other))
    different = [lines for lines in listings if lines and list(lines) != wrong]
    different.sort(key=lambda lines: -SequenceMatcher(None, lines, wrong).ratio())
    for lines in different[:MAX_JUDGED]:
        change, other = listings[lines]
        outcome, witness = examine(view.ir, other, checker)
        is_judged = outcome.trace.trials if harm is Harm.RUN else not outcome.verdict.untracked
        is_clean = harm is not Harm.RUN and not outcome.place
        if (is_judged or is_clean) and not (witness or outcome.selector_unused):
            return change, list(lines)
    return None


def _near_llvm(settings: Settings) -> Iterator[Neighbour]:
    for argument in settings.arguments:
        others = tuple(other for other in settings.arguments if other != argument)
        yield Neighbour(f"without {argument}", replace(settings, arguments=others))
    if settings.special_selector:
        own = tuple(each for each in settings.arguments if "-isel" not in each)
        yield Neighbour("with SelectionDAG", replace(settings, selector=SDAG, arguments=own))
    enabled = settings.features.split(",") if settings.features else []
    for feature in enabled:
        rest = ",".join(other for other in enabled if other != feature)
        yield Neighbour(f"without -mattr={feature}", replace(settings, features=rest))
    yield Neighbour(f"without -code-model={settings.code_model}", replace(settings, code_model=""))
    yield Neighbour(
        f"without -relocation-model={settings.relocation}", replace(settings, relocation="")
    )
    yield Neighbour(f"without -mcpu={settings.cpu}", replace(settings, cpu=""))
    # -O0 is far from any other level, since it turns the combiner's and the matcher's work off.
    for level in sorted(range(4), key=lambda level: (level == 0, abs(level - settings.opt))):
        yield Neighbour(f"at -O{level}", replace(settings, opt=level))
    for option in ("-pre-RA-sched=source", "-pre-RA-sched=list-burr"):
        if not settings.scheduler:
            arguments = (*settings.arguments, option)
            yield Neighbour(f"with {option}", replace(settings, arguments=arguments))
    profile = builtin_profile(settings.triple)
    for cpu, features, abi in profile.processors[:MAX_PROCESSORS] if profile else ():
        options = {"mcpu": cpu, "mattr": features, "target-abi": abi}
        named = " ".join(f"-{option}={value}" for option, value in options.items() if value)
        other = replace(settings, cpu=cpu, features=features, abi=abi)
        yield Neighbour(f"with {named or 'the default CPU'}", other)
    plain = Settings(settings.triple, opt=0, whole_pipeline=settings.whole_pipeline)
    yield Neighbour("at -O0 with no other option", plain)
    uncombined = replace(settings, arguments=(*settings.arguments, "-combiner-disabled"))
    yield Neighbour("with -combiner-disabled", uncombined)


def _near_reference(settings: ReferenceSettings) -> Iterator[Neighbour]:
    yield Neighbour("with the default tie-breaks", replace(settings, tie_breaks=b""))
    yield Neighbour("with the modern chain merge", replace(settings, merge="modern"))
    yield Neighbour("with --no-fault", replace(settings, fault=None))
