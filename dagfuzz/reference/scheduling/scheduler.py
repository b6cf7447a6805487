"""A bottom-up list scheduler: LLVM's `ScheduleDAGRRList`, with tie-breaks in place of priorities.

A unit is ready once all its users are placed. It must still wait while it would overwrite a live
physical register, or put its call inside another call's sequence. Any other choice is legal, and
LLVM's heuristics may make it, so the choice is an input.
"""

from collections import deque
from collections.abc import Iterator

from dagfuzz.model.dag import CHAIN
from dagfuzz.reference.function import FunctionState
from dagfuzz.reference.scheduling.units import SUnit
from dagfuzz.reference.stop import assertion


class Scheduler:
    def __init__(
        self,
        units: list[SUnit],
        function: FunctionState,
        tie_breaks: Iterator[int],
        events: list[str],
    ) -> None:
        self.units = units
        self.function = function
        self.tie_breaks = tie_breaks
        self.events = events
        self.placed: list[SUnit] = []  # last first
        self.ready: deque[SUnit] = deque()
        self.waiting: list[SUnit] = []  # ready, but found blocked since something was last freed
        self.live: dict[str, SUnit] = {}  # a register whose reader is placed -> its definition
        self.open_sequences: list[SUnit] = []  # starts whose ends are placed: the call resource
        self.saves: dict[SUnit, SUnit] = {}  # a definition -> the copy that directly follows it

    def run(self, root: SUnit) -> list[SUnit]:
        self.ready += [unit for unit in self.units if not unit.users_left and unit is not root]
        self.place(root)
        while len(self.placed) < len(self.units):
            self.place(self.pick() or self.break_deadlock())
        return self.placed[::-1]

    def pick(self) -> SUnit | None:
        """A tie-break counts back from the unit that became ready last."""
        while self.ready:
            index = -1 - next(self.tie_breaks) % len(self.ready)
            unit = self.ready[index]
            del self.ready[index]
            if self.waits_for_call(unit):
                self.events.append("delayed call")
            elif self.overwritten_register(unit):
                self.events.append("delayed flags writer")
            else:
                return unit
            self.waiting.append(unit)
        return None

    def waits_for_call(self, unit: SUnit) -> bool:
        """One sequence at a time, unless the chain leaves no choice."""
        if not unit.sequence_start or not self.open_sequences:
            return False
        return unit.outer_start is not self.open_sequences[-1]

    def overwritten_register(self, unit: SUnit) -> str | None:
        """A live register that the unit would write, or would need another value in."""
        for register, definition in self.live.items():
            if definition is not unit and (
                register in unit.clobbers
                or any(via == register and source is not definition for source, via in unit.needs)
            ):
                return register
        return None

    def place(self, unit: SUnit) -> None:
        if unit in self.saves:
            self.placed.append(self.saves[unit])
        self.placed.append(unit)
        for register in [name for name, definition in self.live.items() if definition is unit]:
            del self.live[register]
            self.wake()
        if unit.sequence_start:
            self.open_sequences.append(unit.sequence_start)
        if unit in self.open_sequences:
            self.open_sequences.remove(unit)
            self.wake()
        for source, register in unit.needs:
            if register:
                self.live[register] = source
            source.users_left -= 1
            if not source.users_left:
                self.ready.append(source)

    def wake(self) -> None:
        self.ready.extendleft(self.waiting)
        self.waiting.clear()

    def break_deadlock(self) -> SUnit:
        """Every ready unit waits, so give the placed readers a definition of their own.

        That frees the register, and only one of the DAG's own units can make it live again, so
        this happens at most once for each. LLVM first tries to backtrack, which saves instructions.
        """
        for blocked in self.waiting:
            register = self.overwritten_register(blocked)
            if register and not self.waits_for_call(blocked):
                break
        else:
            raise assertion("Scheduling failed!")
        definition = self.live[register]
        if len(definition.nodes) == 1 and CHAIN not in definition.nodes[0].types:
            self.events.append("cloned flags writer")
            stand_in = self.clone(definition)
        else:
            self.events.append("saved flags")
            stand_in = self.save_and_restore(definition, register)
        self.live[register] = stand_in
        return stand_in

    def clone(self, definition: SUnit) -> SUnit:
        """Compute the value again. Not for a unit with a chain, whose effect must happen once."""
        clone = self.new_unit(SUnit(len(self.units), definition.nodes))
        for edge in definition.needs:
            clone.need(*edge)
        return clone

    def save_and_restore(self, definition: SUnit, register: str) -> SUnit:
        """Keep the value in a virtual register from the moment that it is made."""
        if definition not in self.saves:
            copy = self.function.new_register(), register
            self.saves[definition] = self.new_unit(SUnit(len(self.units), [], copy))
        saved = self.saves[definition].copy
        assert saved
        restore = self.new_unit(SUnit(len(self.units), [], copy=saved[::-1]))
        restore.need(definition)
        return restore

    def new_unit(self, unit: SUnit) -> SUnit:
        self.units.append(unit)
        return unit
