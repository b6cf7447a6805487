"""From a generated input that fails to a tiny one that fails in the same place."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from dagfuzz.campaign.generators import Generator
from dagfuzz.campaign.hypothesis_driver import shrink_example
from dagfuzz.campaign.selectors import allowing_fallback
from dagfuzz.checking.checker import Outcome
from dagfuzz.formats.ir import print_module
from dagfuzz.model.dag import Dag
from dagfuzz.model.engine import Subject
from dagfuzz.model.program import Program
from dagfuzz.model.settings import AnySettings, ReferenceSettings
from dagfuzz.reduce.dag import reduce_dag
from dagfuzz.reduce.ir import start_reduction
from dagfuzz.reduce.lookahead import reduce_in_batches
from dagfuzz.reduce.program import reduce_program
from dagfuzz.strategies import Recipe
from dagfuzz.triage.failure import Failure

# For the reference engine, whose runs are cheap, Hypothesis makes the big early cuts. On LLVM the
# reducer alone gets as far in two thirds of the compiles.
HYPOTHESIS_ATTEMPTS = 40
MAX_ATTEMPTS = 1500


def shrink(
    failure: Failure, generator: Generator, original: Subject, recipe: Recipe | None
) -> tuple[Subject, Outcome] | None:
    """None if it does not fail again in a fresh process. A `recipe` builds `original`."""
    settings = failure.settings

    def still_fails(subject: Subject, under: AnySettings | None = None) -> bool:
        return failure.attempts < MAX_ATTEMPTS and failure.is_shown_by(subject, under)

    def try_each(programs: Sequence[Program]) -> list[bool]:
        return failure.try_each(programs) if failure.attempts < MAX_ATTEMPTS else []

    def reduced(subject: Subject) -> Subject:
        if failure.gains_from_batches and isinstance(subject, Program):
            return reduce_in_batches(subject, try_each)
        return _reduce(subject, still_fails)

    def fails_in_some_order(subject: Subject) -> bool:
        """Deleting an operation shifts the tie-breaks, so the order that failed may need others."""
        for change in [{}, *generator.other_orders]:
            if still_fails(subject, under := replace(failure.settings, **change)):
                failure.settings = under
                return True
        return False

    if not failure.is_shown_by(original):  # it needs its batch, or is flaky, or time is up
        outcome = failure.confirmed(original)
        return (original, allowing_fallback(outcome)) if outcome else None
    subject = original
    if recipe and isinstance(settings, ReferenceSettings):
        strategy, buffer_of = generator.strategy(settings)
        simpler = shrink_example(
            strategy,
            buffer_of(recipe),
            lambda candidate: still_fails(generator.build(candidate, settings)),
            HYPOTHESIS_ATTEMPTS,
        )
        subject = generator.build(simpler or recipe, settings)
    subject = reduced(subject)
    if generator.other_orders:
        subject = _reduce(subject, fails_in_some_order)
    for change in generator.simpler_settings():
        changed = replace(failure.settings, **change)
        if changed != failure.settings and still_fails(subject, changed):
            failure.settings = changed
    if failure.settings != settings:
        subject = reduced(subject)

    for candidate, under in ((subject, failure.settings), (original, settings)):
        if outcome := failure.confirmed(candidate, under):
            return candidate, allowing_fallback(outcome)
    return None


def _reduce(subject: Subject, still_fails: Callable[[Subject], bool]) -> Subject:
    if isinstance(subject, str):
        return print_module(start_reduction(subject, still_fails).shrink())
    if isinstance(subject, Dag):
        return reduce_dag(subject, still_fails)
    return reduce_program(subject, still_fails)
