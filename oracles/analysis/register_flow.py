"""Which write of a physical register each read sees, in one pass over a machine function.

Reserved registers are left out. A value crosses into another block only as a live-in, and keeps
its identity there if all the earlier blocks that lead to it agree on it.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.machine import MachineBlock, MachineFunction, MachineOperand
from dagfuzz.oracles.analysis.machine_locations import Location


@dataclass(slots=True, eq=False)
class Write:
    register: str
    place: Location
    dead: bool = False  # marked so, or the work of a call's register mask
    restores: "Write | None" = None  # for a copy, the write whose saved value it brings back
    readers: "list[Read]" = field(default_factory=list)
    lost_to: "Write | None" = None  # the next write of this register or of one that overlaps it
    killed_at: Location | None = None

    @property
    def origin(self) -> "Write":
        """The write that computed the value, looking through copies and block boundaries."""
        return self.restores or self

    @property
    def is_copied(self) -> bool:
        return any(read.place.opcode == "COPY" for read in self.readers)


class Read(NamedTuple):
    register: str
    place: Location
    sees: Write | None


class RegisterFlow:
    def __init__(self, blocks: Iterable[MachineBlock], facts: TargetFacts) -> None:
        self.facts = facts
        self.writes: list[Write] = []
        self.undefined: list[Read] = []
        self.reads: dict[Location, list[Read]] = {}
        self._held: dict[str, Write] = {}
        self._saved: dict[str, Write] = {}  # virtual registers that hold a copy of a write
        self._ignored = facts.reserved | {"$noreg"}
        arriving: dict[str, list[dict[str, Write]]] = {}
        for block in blocks:
            self._enter(block, arriving.get(block.name, []))
            self._walk(block)
            for successor in block.successors:
                arriving.setdefault(successor, []).append(self._held)

    def _enter(self, block: MachineBlock, arriving: list[dict[str, Write]]) -> None:
        self._held = {}
        for register in block.live_ins:
            if register in self._ignored:
                continue
            sources = {held.get(register) for held in arriving}
            source = sources.pop() if len(sources) == 1 else None
            write = Write(register, Location(block, -1), restores=source and source.origin)
            self._held[register] = write
            self.writes.append(write)

    def _walk(self, block: MachineBlock) -> None:
        ignored, saved = self._ignored, self._saved
        for position, (opcode, operands, _, _) in enumerate(block.instructions):
            touched = []
            for operand in operands:
                kind, text, _, _, _ = operand
                if (text[:1] == "$" and text not in ignored) or kind == "mask":
                    touched.append(operand)
            is_copy = opcode == "COPY" and len(operands) > 1
            value = saved.get(operands[1].text) if is_copy else None
            if touched:
                place = Location(block, position)
                seen = self._read_all(touched, place)
                if is_copy and seen:
                    value = seen.origin
                self._write_all(touched, place, value)
            if value and operands[0].text.startswith("%"):
                saved[operands[0].text] = value

    def _read_all(self, operands: list[MachineOperand], place: Location) -> Write | None:
        """Returns what the last of them sees."""
        reads: list[Read] = []
        killed: list[Write] = []
        seen = None
        for kind, register, defines, _, flags in operands:
            if defines or kind != "register" or "undef" in flags:
                continue
            current = self._current(register)
            live = [write for write in current if not write.dead and not write.killed_at]
            seen = (
                max(live or current, key=lambda w: (w.place.position, w.register))
                if current
                else None
            )
            read = Read(register, place, seen)
            reads.append(read)
            for write in live or current:
                write.readers.append(read)
            if not live:
                self.undefined.append(read)
            elif "killed" in flags:
                killed += (write for write in live if write.register == register)
        for write in killed:
            write.killed_at = place
        if reads:
            self.reads[place] = reads
        return seen

    def _current(self, register: str) -> list[Write]:
        """The writes that still supply some bits of a register."""
        aliases = self.facts.aliases.get(register, ())
        return [
            write
            for write in map(self._held.get, (register, *aliases))
            if write
            and not (
                (later := write.lost_to)
                and (later.register == register or later.register in aliases)
            )
        ]

    def _write_all(
        self, operands: list[MachineOperand], place: Location, value: Write | None
    ) -> None:
        for operand in operands:
            if operand.kind == "mask":
                for register in self._clobbered_by(operand):
                    self._write(Write(register, place, dead=True))
        for operand in operands:
            if operand.defines:
                self._write(Write(operand.text, place, "dead" in operand.flags, value))

    def _clobbered_by(self, mask: MachineOperand) -> list[str]:
        held = [name for name, write in self._held.items() if not write.dead]
        if "truncated" in mask.flags:  # any other register may be among those it does not list
            held = [name for name in held if name in self.facts.status]
        kept = mask.text.split() if held else ()
        return [name for name in held if name not in kept]

    def _write(self, write: Write) -> None:
        register, held = write.register, self._held
        duplicate = held.get(register)
        if (
            duplicate and duplicate.place is write.place
        ):  # one instruction may define a register twice
            duplicate.dead &= write.dead
            return
        for earlier in map(held.get, (register, *self.facts.aliases.get(register, ()))):
            if earlier and not earlier.lost_to and earlier.place is not write.place:
                earlier.lost_to = write
        held[register] = write
        self.writes.append(write)


def lost_its_marks(function: MachineFunction) -> bool:
    """Whether this is old syntax from a page that took `<def>` and `<imp-def>` for HTML tags.

    An implicit definition then looks like a read.
    """
    for block in function.blocks:
        for instruction in block.instructions:
            result, equals, _ = instruction.text.partition(" = ")
            if equals and result.startswith("%"):
                return result[1:2].isalpha() and "<def" not in result
    return False
