"""The further compiles that two oracles need of LLVM, beyond the one of the program itself."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain, repeat

from dagfuzz.errors import InputError
from dagfuzz.formats.machine import DEAD_CODE_PASS
from dagfuzz.llvm import Compiler
from dagfuzz.llvm.call_pairs import CallPairs
from dagfuzz.model.engine import Compilation, Detail, Subject
from dagfuzz.model.settings import Settings
from dagfuzz.oracles import check_trace
from dagfuzz.oracles.convention.handover import NAME as AGREEMENT
from dagfuzz.oracles.machine.effect_survives import NAME, effects_of

# Both sides of each signature cost more than the programs do. A user's back end is the likelier
# to get them wrong.
_BATCHES_PER_CALL_PAIRS = 48
_BATCHES_PER_CALL_PAIRS_WITH_LLC = 8

Result = Compilation | InputError


class FollowUps:
    def __init__(self, compiler: Compiler, is_users: bool) -> None:
        self.call_pairs = CallPairs(compiler)
        self._compiler = compiler
        self._is_users = is_users
        self._batches: Counter[bool] = Counter()
        self._seen: set[tuple[str, str]] = set()  # triples and opcodes

    def add(
        self,
        subjects: Sequence[Subject],
        results: Iterator[Result],
        settings: Settings,
        oracles: Collection[str] | None,
        in_batch: bool,
    ) -> Iterator[Result]:
        if in_batch and self._is_users and (oracles is None or NAME in oracles):
            results = map(self._past_dead_code, subjects, results, repeat(settings))
        if AGREEMENT in oracles if oracles else not in_batch or self._is_turn_to_pair(settings):
            return self._paired(results, settings)
        return results

    def _paired(self, results: Iterator[Result], settings: Settings) -> Iterator[Result]:
        """Signatures are compiled together, but a failure does not wait: the rest may all hang."""
        waiting: list[Result] = []
        for result in chain(results, [None]):
            waiting += [result] if result else []
            if result is None or (
                isinstance(result, Compilation) and result.traces[-1].diagnostics
            ):
                compiled = (each for each in waiting if isinstance(each, Compilation))
                self.call_pairs.attach([t for each in compiled for t in each.traces], settings)
                yield from waiting
                waiting = []

    def _is_turn_to_pair(self, settings: Settings) -> bool:
        """Whole pipelines are counted apart: they are few, and only they show a prologue."""
        before = self._batches[settings.whole_pipeline]
        self._batches[settings.whole_pipeline] += 1
        if self._is_users:
            return before % _BATCHES_PER_CALL_PAIRS_WITH_LLC == 0
        return before % _BATCHES_PER_CALL_PAIRS == _BATCHES_PER_CALL_PAIRS // 4

    def _past_dead_code(self, subject: Subject, result: Result, settings: Settings) -> Result:
        """Takes the first program with each effectful opcode on through dead-mi-elimination.

        Few runs go past selection, so a rare instruction could be missed for minutes. Whether the
        pass deletes it depends on its description, so one look will do. A built-in back end is
        left out: it has too many opcodes, and tests of its own.
        """
        if isinstance(result, InputError):
            return result
        trace = result.traces[-1]
        is_suitable = settings.opt and not settings.whole_pipeline and not trace.diagnostics
        if not is_suitable or trace.target.knows_reserved:
            return result
        opcodes = {(settings.triple, place.opcode) for place, _ in effects_of(trace)}
        if opcodes <= self._seen:
            return result
        self._seen |= opcodes
        longer = replace(settings, whole_pipeline=True, stop_at=f"-stop-after={DEAD_CODE_PASS}")
        (again,) = self._compiler.trace_each([subject], longer, Detail.DAGS)
        if isinstance(again, Compilation) and check_trace(again.traces[-1], [NAME]).violations:
            return again
        return result
