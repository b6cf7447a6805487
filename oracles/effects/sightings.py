"""Runs a block's first DAG, to learn who sees the bytes that each store writes."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from dagfuzz.model.dag import Node
from dagfuzz.oracles.analysis.instruction_kinds import VA_OPERATIONS
from dagfuzz.semantics.dag.lanes import Lane, Unknown, Value
from dagfuzz.semantics.dag.state.addresses import Kind
from dagfuzz.semantics.dag.state.inputs import PLAIN, Input, Role
from dagfuzz.semantics.dag.state.memory import Run, Site, to_bytes
from dagfuzz.semantics.dag.translation import Translation
from dagfuzz.semantics.dag.translation.steps import Step, execute


class StoredByte(NamedTuple):
    site: str
    value: Lane
    earlier: "StoredByte | None"  # None if it held what the block or the last call began with


class Sighting(NamedTuple):
    """A byte that is looked at after it was written."""

    epoch: str
    address: int
    last: StoredByte
    reader: str  # the load that sees it; empty for a callee, or for whatever follows the block


class WatchedRun(Run):
    """Raises Undefined for an input that the block does not allow."""

    def __init__(self, translation: Translation, input_: Input) -> None:
        super().__init__(input_, translation.block.addresses, translation.dialect, is_first=True)
        self.sightings: defaultdict[str, list[Sighting]] = defaultdict(list)  # by the last writer
        self._last: dict[int, StoredByte] = {}
        self._node: Node | None = None  # the one that is running
        execute(translation.initial, self._steps(translation), self)

    def _steps(self, translation: Translation) -> Iterator[Step]:
        for name, steps in translation.steps.items():
            self._node = translation.nodes[name]
            yield from steps
        self._node = None

    def load(self, site: Site, address: Lane, role: Role = PLAIN) -> Value:
        value = super().load(site, address, role)
        if type(address) is int and (start := self.accesses[-1].address) is not None:
            for at in range(start, start + site.size):
                self._note(at, site.node)
        return value

    def store(self, site: Site, value: Value, address: Lane) -> None:
        super().store(site, value, address)
        if type(address) is int and (start := self.accesses[-1].address) is not None:
            for at, byte in enumerate(to_bytes(self.dialect, site.type, value), start):
                self._last[at] = StoredByte(site.node, byte, self._last.get(at))

    def forget(self, doubt: Unknown) -> None:
        """A combine cannot count on a node to overwrite anything, unless it says that it stores."""
        if self._node and (self._node.memory or self._node.opcode in VA_OPERATIONS):
            super().forget(doubt)
            self._last.clear()

    def end_lifetime(self, address: Lane) -> None:
        super().end_lifetime(address)
        ended = self.addresses.object_at(address) if type(address) is int else None
        for at in [at for at in self._last if self.addresses.object_at(at) is ended]:
            del self._last[at]

    def call(self, name: str, sequence: str) -> None:
        """The end of the block counts as a call, but one that may not look at the stack."""
        for at in list(self._last):
            found = self.addresses.object_at(at)
            if self._node or not found or found.name.startswith("@"):
                self._note(at, "")
            if not found or found.kind is Kind.SHARED:
                del self._last[at]
        super().call(name, sequence)

    def _note(self, address: int, reader: str) -> None:
        if last := self._last.get(address):
            self.sightings[last.site].append(Sighting(self._epoch, address, last, reader))
