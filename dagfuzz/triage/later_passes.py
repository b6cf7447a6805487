"""Names the pass that makes code wrong when no DAG is, by bisecting with `-opt-bisect-limit`.

LLVM numbers each pass that it can do without, and skips those past the limit. The code is run at
each step, about seven in all. A pass that only lays bare the mistake of another is named just the
same, so the finding says what was seen and no more.
"""

import re
from bisect import bisect_left
from dataclasses import replace

from dagfuzz.checking.checker import Checker, Outcome
from dagfuzz.checking.trials import EXECUTION, wrong_result
from dagfuzz.errors import DagfuzzError
from dagfuzz.formats.case import print_subject
from dagfuzz.formats.llc_options import BISECT_LIMIT
from dagfuzz.model.engine import Detail, Subject
from dagfuzz.model.settings import Settings

_NO_LIMIT = -1
_RUNNING = re.compile(r"^BISECT: running pass \(\d+\) (.*) on ", re.M)
# By its description, or from LLVM 22 on by its option.
_SELECTION = re.compile(r"Instruction Selection|-isel$|^IRTranslator$", re.I)


def with_guilty_pass(subject: Subject, outcome: Outcome, checker: Checker) -> Outcome:
    """The same outcome, with more to say if all that is known is a wrong result."""
    settings = outcome.settings
    if not outcome.is_only_wrong_result or not isinstance(settings, Settings):
        return outcome
    if not settings.opt or any(BISECT_LIMIT in each for each in settings.arguments):
        return outcome
    try:
        with checker.unhurried():
            seen = _Bisection(print_subject(subject), settings, checker).run()
    except DagfuzzError:  # the compiler lacks the option, which takes nothing from the finding
        return outcome
    return outcome.with_remark(seen)


class _Bisection:
    def __init__(self, ir: str, settings: Settings, checker: Checker) -> None:
        self._ir, self._checker = ir, checker
        self._settings = replace(settings, whole_pipeline=True, stop_at="")

    def run(self) -> str:
        """In words. Empty if the experiment shows nothing."""
        log = self._checker.compiler.compile(self._ir, self._limited(_NO_LIMIT), Detail.VERDICT).log
        passes = _RUNNING.findall(log)
        first = bisect_left(range(len(passes) + 1), True, key=self._is_wrong)
        if first > len(passes):
            return ""
        if first == 0:
            return (
                f"It is wrong with every optional pass off ({BISECT_LIMIT}0), "
                "so the cause is in selection or in a pass that always runs."
            )
        name = passes[first - 1]
        limits = f"it is right with {BISECT_LIMIT}{first - 1}, and wrong with {first}"
        if _SELECTION.search(name):
            return f"It goes wrong when selection optimizes, and needs no later pass: {limits}."
        kind = "machine" if any(map(_SELECTION.search, passes[:first])) else "IR"
        return f"It goes wrong when the {kind} pass {name!r} runs: {limits}."

    def _is_wrong(self, limit: int) -> bool:
        """Code that cannot be run is not known to be right, so nothing is then concluded."""
        outcome = self._checker.run(
            self._ir,
            self._limited(limit),
            oracles=[EXECUTION],
            execute=True,
        )
        if not outcome.trace.trials:
            raise DagfuzzError(outcome.not_executed)
        return wrong_result(outcome.verdict) is not None

    def _limited(self, limit: int) -> Settings:
        arguments = (*self._settings.arguments, f"{BISECT_LIMIT}{limit}")
        return replace(self._settings, arguments=arguments)
