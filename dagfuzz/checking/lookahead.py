"""Takes the first program with each effectful opcode on through dead-mi-elimination.

Few runs of a campaign go past selection, so a rare instruction could be missed for minutes. Whether
the pass deletes an instruction depends on its description, so one look at each opcode will do.
"""

from dataclasses import replace

from dagfuzz.errors import InputError
from dagfuzz.formats.machine import DEAD_CODE_PASS
from dagfuzz.llvm import Compiler
from dagfuzz.model.engine import Compilation, Detail, Subject
from dagfuzz.model.settings import Settings
from dagfuzz.oracles import check_trace
from dagfuzz.oracles.machine.effect_survives import NAME, effects_of


class Lookahead:
    """For a back end that has no file. A known one has too many opcodes, and tests of its own."""

    def __init__(self, compiler: Compiler) -> None:
        self._compiler = compiler
        self._seen: set[tuple[str, str]] = set()  # triples and opcodes

    def further(
        self, subject: Subject, result: Compilation | InputError
    ) -> Compilation | InputError:
        """The longer compile if it loses an effect, and else the result as it is."""
        if isinstance(result, InputError) or not isinstance(result.settings, Settings):
            return result
        settings, trace = result.settings, result.traces[-1]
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
