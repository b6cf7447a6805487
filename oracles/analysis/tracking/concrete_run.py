"""Runs a block's first DAG on one made-up input, to learn which of its stores matter.

No combine may change what the block does on any input. So if something sees a byte that would be
different without certain stores, one of them has to stay.
"""

from collections import defaultdict
from typing import Literal, NamedTuple

from dagfuzz.model.dag import CHAIN, Node
from dagfuzz.oracles.analysis.graph import upstream
from dagfuzz.oracles.analysis.instruction_kinds import VA_OPERATIONS
from dagfuzz.oracles.analysis.operands import STACK_SLOT, address_operand, bits_of, place_of
from dagfuzz.oracles.analysis.tracking.concrete_values import ConcreteValues, made_up
from dagfuzz.oracles.analysis.tracking.stage import Stage

ByteOrder = Literal["little", "big"]

MAX_BYTES = 1024  # of an access whose bytes are followed
_ARGUMENT = "%fixed-stack"
OPAQUE = -1  # a defined byte that cannot be worked out, as of a float or of a target's own node


class StoredByte(NamedTuple):
    site: str  # empty for what a byte held before the block or the last call
    value: int | None
    earlier: "StoredByte | None" = None


class Sighting(NamedTuple):
    """A byte that is looked at after it was written."""

    address: int
    last: StoredByte
    reader: str  # the load that sees it; empty for a callee, or for whatever follows the block


class ConcreteRun:
    """On this input a callee rewrites all memory but the stack slots."""

    def __init__(self, stage: Stage, byte_order: ByteOrder) -> None:
        self.sightings: dict[str, list[Sighting]] = {}  # by the last writer
        self.spans: dict[str, range] = {}  # the addresses that each node accesses
        self._stage, self._byte_order, self._values = stage, byte_order, ConcreteValues()
        self._written: dict[int, StoredByte] = {}
        self._visible: set[int | None] = {None}  # what is in no slot, and the slots that escaped
        self._calls = 0
        self._blurred: int | None = None  # `_calls` at the last store to an unknown address
        self._bit = {name: 1 << at for at, name in enumerate(stage.nodes)}
        self._upstream = upstream(stage.nodes, self._bit)
        self._touched: defaultdict[tuple[int | None, bool], int] = defaultdict(int)
        self._has_race = False
        for node in stage.nodes.values():
            self._run(node)
        self._show({None})
        if self._has_race:  # the DAG leaves conflicting nodes unordered, so one run proves nothing
            self.sightings.clear()

    def _touch(self, node: Node, address: int | None, writes: bool) -> None:
        """None stands for all memory, which a call writes and every access reads."""
        rivals = self._touched[address, True] | (self._touched[address, False] if writes else 0)
        self._has_race |= bool(rivals & ~self._upstream[node.name])
        self._touched[address, writes] |= self._bit[node.name]

    def _run(self, node: Node) -> None:
        if node.memory:
            self._access(node)
        elif node.opcode == "CopyFromReg" or CHAIN not in node.types:
            self._values.compute(node)
        elif node.opcode == "CopyToReg":
            self._escape(self._values.of(node.operands[2]) if len(node.operands) > 2 else None)
        elif node.opcode in VA_OPERATIONS:
            self._written, self._blurred = {}, self._calls
        elif node.opcode.startswith("lifetime"):
            self._written |= dict.fromkeys(self._in_slots(), StoredByte("", None))
        elif self._stage.is_call(node):
            self._touch(node, None, writes=True)
            self._show(self._visible)
            self._written = {address: self._written[address] for address in self._in_slots()}
            self._calls += 1

    def _in_slots(self) -> list[int]:
        return [address for address in self._written if self._values.slot_at(address)]

    def _escape(self, value: tuple[int, int] | None) -> None:
        if value:
            self._visible.add(self._values.slot_at(value[0]))

    def _address(self, node: Node) -> int | None:
        operand = address_operand(node)
        if operand is None or "-inc>" in node.detail or "-dec>" in node.detail:
            return None
        if value := self._values.of(operand):
            return value[0]
        place = place_of(node, self._stage.nodes)  # narrow pointers have no room for objects
        is_object = place and place.root.startswith(("@", STACK_SLOT))
        return self._values.address_of(place) if place and is_object else None

    def _access(self, node: Node) -> None:
        memory, address = node.memory[0], self._address(node)
        if node.opcode == "store" and len(node.operands) > 1:
            self._escape(self._values.of(node.operands[1]))
        if memory.base.startswith("stack"):
            return  # an outgoing argument
        if address is None or not memory.size or memory.size > MAX_BYTES:
            if any(each.stores for each in node.memory):
                self._written, self._blurred = {}, self._calls
            return
        span = self.spans[node.name] = range(address, address + memory.size)
        if not memory.invariant and not memory.base.startswith(_ARGUMENT):
            self._touch(node, None, writes=False)
            for at in span:
                self._touch(node, at, memory.stores)
        if memory.stores:
            for at, byte in zip(span, self._stored(node, len(span)), strict=True):
                self._written[at] = StoredByte(node.name, byte, self._last(at))
        elif node.opcode == "load":
            self._load(node, span)

    def _stored(self, node: Node, size: int) -> list[int] | list[None]:
        if node.opcode == "store":
            operand = node.operands[1]
            value = self._values.of(operand)
            if value and value[1] == 8 * size:
                return list(value[0].to_bytes(size, self._byte_order))
            if not value and self._values.is_apart_from_memory(operand):
                return [OPAQUE] * size
        return [None] * size

    def _load(self, node: Node, span: range) -> None:
        for address in span:
            self._note(address, node.name)
        memory = node.memory[0]
        if memory.base.startswith(_ARGUMENT):
            self._values.set_apart(node)  # as one in a register is
        # The compiler may know more of what such a load gives than that it is some number.
        is_constant = memory.invariant and not memory.base.startswith(_ARGUMENT)
        if is_constant or "!range" in node.detail or bits_of(node.types[0]) != 8 * len(span):
            return
        data = [self._last(address).value for address in span]
        known = [byte for byte in data if byte is not None and byte != OPAQUE]
        if len(known) == len(span):
            self._values.define(node, int.from_bytes(known, self._byte_order))

    def _last(self, address: int) -> StoredByte:
        return self._written.get(address) or StoredByte("", self._initial(address))

    def _initial(self, address: int) -> int | None:
        calls = 0 if self._values.slot_at(address) else self._calls
        if self._blurred is not None and calls <= self._blurred:
            return None
        return made_up(calls, address) & 0xFF

    def _show(self, slots: set[int | None]) -> None:
        for address in self._written:
            if self._values.slot_at(address) in slots:
                self._note(address, "")

    def _note(self, address: int, reader: str) -> None:
        if (last := self._written.get(address)) and last.value is not None:
            self.sightings.setdefault(last.site, []).append(Sighting(address, last, reader))
