"""Fuzzing GlobalISel and FastISel, which leave to SelectionDAG whatever they do not have."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from dagfuzz.campaign.generators import FuzzTarget, Generator, LlvmPrograms, generators_of
from dagfuzz.campaign.reach import Reach
from dagfuzz.checking.checker import Checker, Outcome
from dagfuzz.llvm import UnhonouredSetting
from dagfuzz.model.engine import Subject
from dagfuzz.model.profile import Profile
from dagfuzz.model.settings import SDAG, AnySettings, Settings
from dagfuzz.triage.known_bugs import run_like

# Clang uses both at O0 alone, but GlobalISel's combiners run only above it.
_SHARE_AT_O0 = {"global": 0.4, "fast": 0.85}
_DRAWS_OF_SETTINGS = 20
# What falls back alone may be folded away in combination, and a selector can crash on its way out.
_SHARE_OF_EVERY_CONSTRUCT = 0.1
# Support for vectors turns on their lane counts and constants, which specimens do not vary.
_SHARE_WITHOUT_VECTORS = 0.6


class SelectorPrograms(LlvmPrograms):
    """Programs for one selector, most of them kept to what it has been seen to compile."""

    def __init__(self, target: FuzzTarget, selector: str, checker: Checker) -> None:
        super().__init__(replace(target, pinned={**target.pinned, "selector": selector}))
        self._selector = selector
        self._checker = checker
        self._reach: Reach | None = None
        self._profiles: tuple[Profile, Profile] | None = None  # with vectors, and without
        self._profile = target.profile  # of this batch

    def begin_batch(self, rng: random.Random) -> None:
        if self._reach is None:
            plain = replace(Settings(self.target.name, opt=0), **self.target.pinned)
            settings = plain if self._has_selector(plain) else self.draw_settings(rng)
            self._reach = Reach(self._checker.compiler, settings, self.target.profile, rng)
        if self._reach.widen() or self._profiles is None:
            self._profiles = self._reach.profile, replace(self._reach.profile, vector_bits=())
        self._profile = self._profiles[rng.random() < _SHARE_WITHOUT_VECTORS]
        if rng.random() < _SHARE_OF_EVERY_CONSTRUCT:
            self._profile = self.target.profile

    def profile(self, settings: AnySettings) -> Profile:
        return self._profile.under(settings)

    def draw_settings(self, rng: random.Random) -> Settings:
        for _ in range(_DRAWS_OF_SETTINGS):
            settings = super().draw_settings(rng)
            if self._has_selector(settings):
                break
        at_o0 = "opt" not in self.target.pinned and rng.random() < _SHARE_AT_O0[self._selector]
        return replace(settings, opt=0) if at_o0 else settings

    def simpler_settings(self) -> Iterator[Mapping[str, Any]]:
        yield {"selector": SDAG}
        for change in super().simpler_settings():
            yield {"opt": 0} if "opt" in change and self._selector == "fast" else change

    def _has_selector(self, settings: Settings) -> bool:
        try:
            return self._checker.compiler.has_selector(settings)
        except UnhonouredSetting:
            return False


def generators_under(target: FuzzTarget, selector: str, checker: Checker) -> list[Generator]:
    if selector != SDAG:
        return [SelectorPrograms(target, selector, checker)]
    pinned = {name: value for name, value in target.pinned.items() if name != "selector"}
    return generators_of(replace(target, pinned=pinned))


def without_selector(subject: Subject, outcome: Outcome, checker: Checker) -> Outcome:
    """The same failure under SelectionDAG alone if it shows there, and else the one given."""
    if not isinstance(outcome.settings, Settings) or not outcome.settings.special_selector:
        return outcome
    usual = replace(outcome, settings=replace(outcome.settings, selector=SDAG))
    try:
        again = run_like(usual, subject, checker)
    except UnhonouredSetting:
        return outcome
    return (
        again if again.place and again.place in (outcome.place, outcome.untraced_place) else outcome
    )


def allowing_fallback(outcome: Outcome) -> Outcome:
    """With the option that a stock `llc` needs to get past a fallback, to the failure."""
    settings = outcome.settings
    if isinstance(settings, Settings) and settings.aborts_on_fallback and outcome.trace.fallback:
        arguments = (*settings.arguments, "-global-isel-abort=2")
        return replace(outcome, settings=replace(settings, arguments=arguments))
    return outcome
