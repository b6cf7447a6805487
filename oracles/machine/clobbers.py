"""The search for overwritten registers. `physreg_value` says what counts as one, and why."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from dagfuzz.model.dag import Node, Operand, Use
from dagfuzz.model.machine import MachineFunction, MachineInstruction
from dagfuzz.model.trace import Schedule, Trace
from dagfuzz.oracles.analysis.emission import emitted_at, take_pieces
from dagfuzz.oracles.analysis.machine_code import Place, branch_targets, is_call, is_renumbered
from dagfuzz.oracles.analysis.register_edges import (
    RegisterEdge,
    copied_register,
    register_edges,
    results_taken,
    scheduled_nodes,
)
from dagfuzz.oracles.analysis.register_flow import Read, Write, flow_of, origin

# A subtraction whose result is unused serves as one too.
_COMPARE = re.compile("CMP|CMN|TEST|TST|COMI|SUB")


class Clobber(NamedTuple):
    value: Place
    writer: Write
    read: Read
    nodes: tuple[str, ...] = ()  # of the value and the reader, where the schedule gave them


class ClobberSearch:
    def __init__(self, trace: Trace, function: MachineFunction) -> None:
        self.trace = trace
        self.function = function
        self.flow = flow_of(function, trace.target)
        self.unread = [w for w in self.flow.writes if w.lost_to and not w.dead and not w.readers]
        self.uncopied = {_identity(w): w for w in self.flow.writes if _is_copied_late(w)}
        self.wanted: set[tuple[str, int, str]] = set()  # writes that the schedule has a use for

    def clobbers(self) -> Iterator[Clobber]:
        blamed = set()
        for clobber in self._broken_edges():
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
            if write.place.opcode == read.place.opcode == "COPY":
                continue  # an argument of a call that a pass replaced with a copy of its result
            if _names_twice(read):
                continue
            if not _repeats(write.place, later.place) and not self._may_be_reserved(write, read):
                yield Clobber(write.place, writer, read)

    def _may_be_reserved(self, write: Write, read: Read) -> bool:
        """The stack pointer or a control register is rightly set twice, or read after a call.

        In an unknown back end, only an argument of a call or the condition of a branch is neither.
        """
        if self.trace.target.reserved:
            return False
        reader = read.place.instruction
        return not (is_call(reader) if write.place.opcode == "COPY" else branch_targets(reader))

    def _is_meant_to_be_read(self, write: Write) -> bool:
        if write.place.position < 0:
            return _interrupts_saving(write)
        instruction = write.place.instruction
        if is_call(instruction):
            return _is_copied_instead(write)
        if instruction.opcode == "COPY" or _identity(write) in self.wanted:
            return True
        if write.register not in self.trace.target.status:
            return False
        if not _COMPARE.search(instruction.opcode) or any(m.stores for m in instruction.memory):
            return False
        others = (o for o in instruction.operands if o.defines and o.text != write.register)
        return all(not each.is_physical and each.text not in self._used for each in others)

    @cached_property
    def _used(self) -> set[str]:
        code = (each for block in self.function.blocks for each in block.instructions)
        return {operand.text for each in code for operand in each.operands if not operand.defines}

    def _broken_edges(self) -> Iterator[Clobber]:
        if is_renumbered(self.function, self.trace.blocks):
            return
        facts = self.trace.target
        dags = Counter(block.name for block in self.trace.blocks)
        layout = {block.name: (at, block) for at, block in enumerate(self.function.blocks)}
        split_off = {name: entry for name, entry in layout.items() if name not in dags}
        for block in self.trace.blocks:
            schedule = block.schedule
            # FastISel and the stack protector may fill one block from several DAGs.
            if not schedule or block.name not in layout or dags[block.name] > 1:
                continue
            nodes = scheduled_nodes(schedule)
            edges = register_edges(schedule)
            born_there = [e for e in edges if self._may_be_born(e.register, nodes[e.source])]
            if born_there or self.unread or self.uncopied:
                places = emitted_at(nodes, take_pieces(layout[block.name], split_off), facts)
                if self.unread:
                    self._note_glue(schedule, places)
                taken = self._results_taken(nodes, schedule, places)
                for at, copy in taken.items() if self.uncopied else ():
                    yield from self._check_copy(at, copy, nodes, places)
                for edge in born_there:
                    source = places.get(edge.source)
                    if source and _register_of(source.instruction, edge.result) == edge.register:
                        yield from self._follow(edge, source, nodes, places)
                    elif edge.source in taken:
                        yield from self._follow(edge, taken[edge.source], nodes, places)

    def _may_be_born(self, register: str, node: Node) -> bool:
        if register in self.trace.target.status or copied_register(node) == register:
            return True
        return (node.opcode, register) in self._defined

    @cached_property
    def _defined(self) -> set[tuple[str, str]]:
        return {(write.place.opcode, write.register) for write in self.flow.writes}

    def _note_glue(self, schedule: Schedule, places: dict[int, Place]) -> None:
        """Glue alone may pass a carry: what an instruction reads, it wants of the one before."""
        start = 0
        for unit in schedule.units:
            for at in range(start + 1, start + len(unit.nodes)):
                if (first := places.get(at - 1)) and (second := places.get(at)):
                    for read in self.flow.reads.get((second.block.name, second.position), ()):
                        self.wanted.add((first.block.name, first.position, read.register))
            start += len(unit.nodes)

    def _results_taken(
        self, nodes: list[Node], schedule: Schedule, places: dict[int, Place]
    ) -> dict[int, Place]:
        """For each CopyFromReg whose value is used, the instruction glued to it that makes it."""
        taken = {}
        used: set[Operand] = set()
        for at, earlier in results_taken(nodes, schedule):
            used = used or {operand for node in nodes for operand in node.operands}
            register = copied_register(nodes[at])
            for place in filter(None, map(places.get, earlier)):
                if any(o.defines and o.text == register for o in place.instruction.operands):
                    if Use(nodes[at].name) in used:
                        self.wanted.add((place.block.name, place.position, register))
                        taken[at] = place
                    break
        return taken

    def _check_copy(
        self, at: int, source: Place, nodes: list[Node], places: dict[int, Place]
    ) -> Iterator[Clobber]:
        """A glued CopyFromReg is the copy that comes before the next node's instruction."""
        write = self.uncopied.get((source.block.name, source.position, copied_register(nodes[at])))
        if not write or not write.lost_to or write.register in self.trace.target.status:
            return
        copy = next(read for read in write.lost_to.readers if read.place.opcode == "COPY")
        following = next(filter(None, map(places.get, range(at, len(nodes)))), None)
        if following and (
            following.block is not source.block or following.position > copy.place.position
        ):
            yield Clobber(source, write.lost_to, copy, (nodes[at].name,))

    def _follow(
        self, edge: RegisterEdge, source: Place, nodes: list[Node], places: dict[int, Place]
    ) -> Iterator[Clobber]:
        self.wanted.add((source.block.name, source.position, edge.register))
        for at in edge.followers:
            if nodes[at].opcode == "CopyToReg":
                continue
            if (place := places.get(at)) is None:
                return  # a pseudo, which may be the reader
            for read in self.flow.reads.get((place.block.name, place.position), ()):
                if read.register == edge.register:
                    seen = read.sees and origin(read.sees)
                    if seen and _is_other_value(seen, source):
                        is_scheduled = seen.place in places.values()
                        if is_scheduled or not self._rebuilds(seen, source):
                            names = nodes[edge.source].name, nodes[at].name
                            yield Clobber(source, seen, read, names)
                    return

    def _rebuilds(self, write: Write, source: Place) -> bool:
        """Whether a write is computed from a value that was read out of the source's register.

        That is how an expansion saves and restores flags that cannot be copied.
        """
        readers = (read for w in self.flow.writes if w.place == source for read in w.readers)
        results = (each for read in readers for each in read.place.instruction.operands)
        saved = {each.text for each in results if each.defines and not each.is_physical}
        return any(each.text in saved for each in write.place.instruction.operands)


def _names_twice(read: Read) -> bool:
    """The constraints of an asm may ask for two values in one register."""
    inputs = [each.text for each in read.place.instruction.operands if not each.defines]
    return read.place.opcode.startswith("INLINEASM") and inputs.count(read.register) > 1


def _identity(write: Write) -> tuple[str, int, str]:
    return write.place.block.name, write.place.position, write.register


def _is_copied_late(write: Write) -> bool:
    """No copy takes this result, and one takes the write that replaces it."""
    if not write.lost_to or write.dead or write.place.opcode in ("", "COPY"):
        return False
    return _is_copied(write.lost_to) and not _is_copied(write)


def _is_copied(write: Write) -> bool:
    return any(read.place.opcode == "COPY" for read in write.readers)


def _register_of(instruction: MachineInstruction, result: int) -> str:
    """A node's results are its instruction's explicit definitions, and then its implicit ones."""
    definitions = [operand.text for operand in instruction.operands if operand.defines]
    return definitions[result] if result < len(definitions) else ""


def _is_other_value(seen: Write, source: Place) -> bool:
    if seen.place.position < 0:
        return False  # merged from several blocks, so not known
    if seen.place.block is source.block and seen.place.position == source.position:
        return False
    return not _repeats(source, seen.place)


def _repeats(first: Place, second: Place) -> bool:
    """Whether the second computes the same again, from virtual registers and constants alone."""
    if first.opcode != second.opcode or first.instruction.memory or is_call(first.instruction):
        return False
    inputs, again = ([o for o in p.instruction.operands if not o.defines] for p in (first, second))
    same = [operand.text for operand in inputs] == [operand.text for operand in again]
    return same and not any(operand.is_physical for operand in inputs)


def _is_copied_instead(result: Write) -> bool:
    """A call's result may be unused. But then no copy takes the register before the next call."""
    writer = result.lost_to
    if not writer or is_call(writer.place.instruction):
        return False
    return _is_copied(writer)


def _interrupts_saving(live_in: Write) -> bool:
    """A block opens by copying its live-ins. One may well be unused, but then it is not copied."""
    writer = live_in.lost_to
    if not writer or not writer.readers or is_call(writer.place.instruction):
        return False
    opening = live_in.place.block.instructions[: writer.readers[0].place.position + 1]
    return all(
        at == writer.place.position
        or opcode == "EH_LABEL"
        or (opcode == "COPY" and len(operands) > 1 and operands[1].is_physical)
        for at, (opcode, operands, _, _) in enumerate(opening)
    )
