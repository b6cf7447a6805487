"""The search for overwritten registers. `physreg_value` says what counts as one, and why."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from dagfuzz.model.dag import Node, Operand, Use
from dagfuzz.model.machine import MachineInstruction
from dagfuzz.model.trace import BlockTrace, Schedule, Trace
from dagfuzz.oracles.analysis.context import analysis_of
from dagfuzz.oracles.analysis.emission import Emission
from dagfuzz.oracles.analysis.instruction_kinds import (
    END,
    branch_targets,
    is_call,
    is_compare,
    sequence_role,
)
from dagfuzz.oracles.analysis.machine_locations import Location, blocks_of
from dagfuzz.oracles.analysis.register_edges import (
    RegisterEdge,
    copied_register,
    glued_sequences,
    register_edges,
    scheduled_nodes,
)
from dagfuzz.oracles.analysis.register_flow import Read, Write


class Clobber(NamedTuple):
    value: Location
    writer: Write
    read: Read
    nodes: tuple[str, ...] = ()  # of the value and the reader, where the schedule gave them


class ClobberSearch:
    def __init__(self, trace: Trace) -> None:
        self.trace, self.facts, self.flow = trace, trace.target, analysis_of(trace).flow
        self.unread = [w for w in self.flow.writes if w.lost_to and not w.dead and not w.readers]
        self.uncopied = {(w.place, w.register): w for w in self.flow.writes if _is_copied_late(w)}
        self.wanted: set[tuple[Location, str]] = set()  # writes that the schedule has a use for

    def clobbers(self) -> Iterator[Clobber]:
        blamed = set()
        for block in self.trace.blocks:
            for clobber in self._broken_edges(block, block.schedule) if block.schedule else ():
                blamed.add(clobber.writer)
                yield clobber
        for clobber in self._lost_writes():
            if clobber.writer not in blamed and clobber.read.sees not in blamed:
                yield clobber

    def _lost_writes(self) -> Iterator[Clobber]:
        meant = {write for write in self.unread if self._is_meant_to_be_read(write)}
        for write in self.unread:
            writer = later = write.lost_to
            while write in meant and later and not later.readers and later not in meant:
                later = later.lost_to
            # Nothing is meant to read a dead definition, so such a read is for an earlier one.
            if not (writer and later and later.readers and (write in meant or later.dead)):
                continue
            exact = [read for read in later.readers if read.register == write.register]
            read = (exact or later.readers)[-1]
            if not self._is_harmless(write, later, read):
                yield Clobber(write.place, writer, read)

    def _is_harmless(self, write: Write, later: Write, read: Read) -> bool:
        reader = read.place.instruction
        if write.place.opcode == reader.opcode == "COPY":
            return True  # an argument of a call that a pass replaced with a copy of its result
        if write.place.opcode == "COPY" and self._outlives_its_sequence(write):
            return True  # the same, whatever reads the register next
        inputs = [each.text for each in reader.operands if not each.defines]
        if reader.opcode.startswith("INLINEASM") and inputs.count(read.register) > 1:
            return True  # its constraints ask for two values in one register
        # A reserved register is rightly set twice, or read after a call. In an unknown back end,
        # only an argument of a call or the condition of a branch is surely not reserved.
        is_sure = is_call if write.place.opcode == "COPY" else branch_targets
        is_ordinary = self.facts.knows_reserved or is_sure(reader, self.facts)
        return not is_ordinary or self._repeats(write.place, later.place)

    def _outlives_its_sequence(self, write: Write) -> bool:
        """Whether its call sequence ends, with no call in it, before the register is set again."""
        place, writer = write.place, write.lost_to
        end = writer.place.position if writer and writer.place.block is place.block else None
        for instruction in place.block.instructions[place.position : end]:
            if role := sequence_role(instruction.opcode, self.facts):
                return role == END
            if is_call(instruction, self.facts):
                return False
        return False

    def _is_meant_to_be_read(self, write: Write) -> bool:
        place, writer = write.place, write.lost_to
        if place.position < 0 or self._is_call(place):
            # A live-in or a call's result may be unused. But then no copy takes its register.
            if not writer or self._is_call(writer.place):
                return False
            return _interrupts_saving(writer, place) if place.position < 0 else writer.is_copied
        if place.opcode == "COPY" or (place, write.register) in self.wanted:
            return True
        opcode, operands, memory, _ = place.instruction
        if write.register not in self.facts.status or any(each.stores for each in memory):
            return False
        others = (each for each in operands if each.defines and each.text != write.register)
        is_all = all(not each.is_physical and each.text not in self._used for each in others)
        return is_all and is_compare(opcode, self.facts)

    def _is_call(self, place: Location) -> bool:
        return is_call(place.instruction, self.facts)

    def _repeats(self, first: Location, second: Location) -> bool:
        """Whether the second computes the same again, from virtual registers and constants."""
        if first.opcode != second.opcode or first.instruction.memory or self._is_call(first):
            return False
        old, new = ([o for o in p.instruction.operands if not o.defines] for p in (first, second))
        return [o.text for o in old] == [o.text for o in new] and not any(
            o.is_physical for o in old
        )

    @cached_property
    def _used(self) -> set[str]:
        code = (each for block in blocks_of(self.trace) for each in block.instructions)
        return {operand.text for each in code for operand in each.operands if not operand.defines}

    def _broken_edges(self, block: BlockTrace, schedule: Schedule) -> Iterator[Clobber]:
        nodes = scheduled_nodes(schedule)
        edges = [e for e in register_edges(schedule) if self._may_be_born(e, nodes[e.source])]
        is_suspect = edges or self.unread or self.uncopied
        if not is_suspect or not (emission := analysis_of(self.trace).emission(block)):
            return
        taken = self._note_glue(emission)
        for at, copy in taken.items() if self.uncopied else ():
            yield from self._check_copy(at, copy, emission)
        for edge in edges:
            source = emission.locations.get(edge.source)
            if source and _results(source.instruction)[edge.result :][:1] == [edge.register]:
                yield from self._follow(edge, source, emission)
            elif edge.source in taken:
                yield from self._follow(edge, taken[edge.source], emission)

    def _may_be_born(self, edge: RegisterEdge, node: Node) -> bool:
        """Whether the value may start out in the register that it is copied to."""
        is_there = edge.register in self.facts.status or copied_register(node) == edge.register
        return is_there or (node.opcode, edge.register) in self._defined

    @cached_property
    def _defined(self) -> set[tuple[str, str]]:
        return {(write.place.opcode, write.register) for write in self.flow.writes}

    def _note_glue(self, emission: Emission) -> dict[int, Location]:
        """Notes what glued nodes want. Gives the instruction that each used CopyFromReg takes."""
        nodes, places, taken = emission.nodes, emission.locations, {}
        used: set[Operand] = set()
        for glued in glued_sequences(emission.schedule):
            for at in glued[1:]:
                # Glue alone may pass a carry: an instruction wants it of the one before.
                if (first := places.get(at - 1)) and (second := places.get(at)):
                    self.wanted.update((first, r.register) for r in self.flow.reads.get(second, ()))
                if nodes[at].opcode == "CopyFromReg" and (register := copied_register(nodes[at])):
                    used = used or {operand for node in nodes for operand in node.operands}
                    earlier = filter(None, map(places.get, reversed(range(glued.start, at))))
                    source = next((p for p in earlier if register in _results(p.instruction)), None)
                    if source and Use(nodes[at].name) in used:
                        self.wanted.add((source, register))
                        taken[at] = source
        return taken

    def _check_copy(self, at: int, source: Location, emission: Emission) -> Iterator[Clobber]:
        """A glued CopyFromReg is the copy that comes before the next node's instruction."""
        nodes, places = emission.nodes, emission.locations
        write = self.uncopied.get((source, copied_register(nodes[at])))
        if not write or not write.lost_to or write.register in self.facts.status:
            return
        copy = next(read for read in write.lost_to.readers if read.place.opcode == "COPY")
        following = next(filter(None, map(places.get, range(at, len(nodes)))), None)
        if following and (
            following.block is not source.block or following.position > copy.place.position
        ):
            yield Clobber(source, write.lost_to, copy, (nodes[at].name,))

    def _follow(
        self, edge: RegisterEdge, source: Location, emission: Emission
    ) -> Iterator[Clobber]:
        nodes, places = emission.nodes, emission.locations
        self.wanted.add((source, edge.register))
        for at in edge.followers:
            if nodes[at].opcode == "CopyToReg":
                continue
            if (place := places.get(at)) is None:
                return  # a pseudo, which may be the reader
            for read in self.flow.reads.get(place, ()):
                if read.register == edge.register:
                    seen = read.sees and read.sees.origin
                    if seen and not self._gives_back(seen, source, emission):
                        yield Clobber(source, seen, read, (nodes[edge.source].name, nodes[at].name))
                    return

    def _gives_back(self, seen: Write, source: Location, emission: Emission) -> bool:
        """Whether a write may hold the source's value. One merged from several blocks may."""
        if seen.place.position < 0 or seen.place == source or self._repeats(source, seen.place):
            return True
        # An expansion saves flags that cannot be copied as a number, and computes them from that.
        readers = (read for w in self.flow.writes if w.place == source for read in w.readers)
        saved = {each for read in readers for each in _results(read.place.instruction)}
        inputs = (each.text for each in seen.place.instruction.operands if not each.is_physical)
        return not saved.isdisjoint(inputs) and seen.place not in emission.locations.values()


def _is_copied_late(write: Write) -> bool:
    """No copy takes this result, and one takes the write that replaces it."""
    if not write.lost_to or write.dead or write.place.opcode in ("", "COPY"):
        return False
    return write.lost_to.is_copied and not write.is_copied


def _results(instruction: MachineInstruction) -> list[str]:
    """In the order of its node's results: the explicit definitions, and then the implicit ones."""
    return [operand.text for operand in instruction.operands if operand.defines]


def _interrupts_saving(writer: Write, entry: Location) -> bool:
    """Whether a write is among the copies of live-ins that open a block, and before its own."""
    if not writer.readers:
        return False
    opening = entry.block.instructions[: writer.readers[0].place.position + 1]
    return all(
        at == writer.place.position
        or opcode == "EH_LABEL"
        or (opcode == "COPY" and len(operands) > 1 and operands[1].is_physical)
        for at, (opcode, operands, _, _) in enumerate(opening)
    )
