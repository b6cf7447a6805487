"""The reference engine: an executable model of SelectionDAG, for a made-up target called Toy.

To learn how selection works, start at `engine.py` and follow it down.
"""

from collections.abc import Iterator, Sequence

from dagfuzz.errors import InputError, unknown_name
from dagfuzz.formats.ir_reader import read_program
from dagfuzz.model.dag import Dag
from dagfuzz.model.engine import Compilation, Detail, Subject
from dagfuzz.model.program import Program
from dagfuzz.model.settings import ReferenceSettings
from dagfuzz.model.trace import Trace
from dagfuzz.reference.engine import Parts, SelectionDAGISel
from dagfuzz.reference.faults import FAULTS, Fault
from dagfuzz.reference.printing import print_trace
from dagfuzz.reference.toy.profile import PROFILE
from dagfuzz.reference.toy.target import register_instruction

__all__ = [
    "FAULTS",
    "MERGES",
    "PROFILE",
    "Fault",
    "ReferenceEngine",
    "print_trace",
    "register_instruction",
    "run_reference",
]

MERGES = ("modern", "legacy")


def run_reference(subject: Program | Dag, settings: ReferenceSettings) -> Trace:
    """Compile a program, or a DAG of one block. Raises `InputError` for what Toy does not take.

    Where LLVM would abort, the trace ends with a diagnostic.
    """
    if settings.merge not in MERGES:
        raise unknown_name("merge", settings.merge, MERGES)
    if settings.fault is not None and settings.fault not in FAULTS:
        raise unknown_name("fault", settings.fault, FAULTS)
    parts = Parts() if settings.fault is None else FAULTS[settings.fault].parts
    return SelectionDAGISel(parts, settings).run(subject)


class ReferenceEngine:
    """It always shows everything, since it builds its trace as it goes."""

    release = ""
    has_assertions = prints_dags = True

    def trace_each(
        self,
        subjects: Sequence[Subject],
        settings: ReferenceSettings,
        detail: Detail,
        hurry: bool = False,
    ) -> Iterator[Compilation | InputError]:
        for subject in subjects:
            try:
                read = read_program(subject) if isinstance(subject, str) else subject
                yield Compilation([run_reference(read, settings)], settings)
            except InputError as error:
                yield error

    def reproducing(self, subject: Subject, settings: ReferenceSettings) -> ReferenceSettings:
        return settings

    def restart(self) -> None:
        """It keeps nothing from one run to the next."""
