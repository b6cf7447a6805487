"""What a campaign never reached, which says how much its clean result is worth."""

from collections.abc import Collection, Mapping
from typing import NamedTuple, Self

from dagfuzz.model.summary import TargetSummary
from dagfuzz.model.tablegen import InstructionRecord, PatternRecord, Records
from dagfuzz.oracles.records.matches import Expander


class Selectable(NamedTuple):
    """What a back end could select. Unlike its records, this is small enough to keep."""

    opcodes: Collection[str]
    patterns: Mapping[str, frozenset[str]] = {}  # the opcodes that each emits, by its name
    others: Collection[str] = ()  # its remaining opcodes, which are not expected

    @classmethod
    def declared_in(cls, records: Records) -> Self:
        patterns: dict[str, frozenset[str]] = {}
        for match in Expander(records).matches():
            if emitted := frozenset(each.name for each in match.emitted if _is_seen(each)):
                patterns[_name_of(match.pattern)] = emitted
        opcodes = {name for name, each in records.instructions.items() if _is_seen(each)}
        return cls(opcodes, patterns, records.instructions.keys() - opcodes)

    def covers(self, selected: set[str]) -> bool:
        return bool(selected) and all(o in self.opcodes or o in self.others for o in selected)

    def note_unreached(self, selected: set[str], target: TargetSummary) -> None:
        """A pattern never matched if an instruction that it emits never came out."""
        target.all_opcodes, target.all_patterns = len(self.opcodes), len(self.patterns)
        target.opcodes_never_reached = sorted(set(self.opcodes) - selected)
        target.patterns_never_reached = [
            name for name, emitted in self.patterns.items() if not emitted <= selected
        ]


def _is_seen(instruction: InstructionRecord) -> bool:
    """A custom inserter has replaced its pseudo by the time the code is printed."""
    return not instruction.is_generic and "usesCustomInserter" not in instruction.flags


def _name_of(pattern: PatternRecord) -> str:
    name = f"Pat<{pattern.source}>" if pattern.name.startswith("anonymous_") else pattern.name
    return f"{name} at {pattern.location}"
