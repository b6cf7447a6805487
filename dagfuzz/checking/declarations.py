"""What `--td` tells the oracles."""

from dagfuzz.llvm.tblgen import load_records
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.tablegen import Records
from dagfuzz.model.trace import Trace
from dagfuzz.options import Options
from dagfuzz.oracles.records.facts import facts_from_records, with_records


def records_of(options: Options) -> Records | None:
    if not options.td:
        return None
    return load_records(options.td, options.include, options.define, options.tblgen)


class Declarations:
    """The facts from a target's records. Unlike the records, they are small enough to send."""

    def __init__(self, records: Records) -> None:
        self._facts = facts_from_records(records)
        self._opcodes = frozenset(records.instructions)
        self._merged: dict[TargetFacts, TargetFacts] = {}

    @classmethod
    def of(cls, records: Records | None) -> "Declarations | None":
        return cls(records) if records else None

    def describe(self, trace: Trace) -> None:
        """Code with an opcode that the records lack is another back end's, and is left alone."""
        known = trace.target
        blocks = trace.machine.blocks if trace.machine else ()
        opcodes = {each.opcode for block in blocks for each in block.instructions}
        is_ours = opcodes <= self._opcodes if opcodes else not known.reserved
        if is_ours and not known.instructions:
            if known not in self._merged:  # one at a time, since a log's guesses may all differ
                self._merged = {known: with_records(known, self._facts)}
            trace.target = self._merged[known]
