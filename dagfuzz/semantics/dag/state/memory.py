"""The memory of one run, a byte at a time, and the record of what the run did to it."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from dagfuzz.semantics.dag.lanes import (
    POISON,
    Lane,
    Loose,
    Unknown,
    Value,
    field,
    filled,
    first_doubt,
    joined,
    may_be_poison,
    regrouped,
    splat,
)
from dagfuzz.semantics.dag.state.addresses import SPACE_SHIFT, UNTAGGED, Addresses, Kind
from dagfuzz.semantics.dag.state.inputs import ENTRY, PLAIN, Input, Role
from dagfuzz.semantics.dag.types import Dialect, ValueType
from dagfuzz.semantics.values import Undefined

_KINDS = tuple(Kind)
_DOUBTFUL_ADDRESS = Unknown("an address that is not fully defined")


class Site(NamedTuple):
    """What a node says of an access."""

    node: str
    type: ValueType  # in memory
    pointer_bits: int = 64
    space: int = 0
    align: int = 1
    base_align: int = 1  # of the address less `offset`
    offset: int = 0
    is_invariant: bool = False
    objects: frozenset[int] = frozenset()  # the addresses of those that its own is derived from

    @property
    def size(self) -> int:
        return (self.type.size + 7) // 8


class Access(NamedTuple):
    node: str
    address: int | None  # None for poison
    size: int
    writes: bool
    epoch: str


class Snapshot(NamedTuple):
    """What a callee, or whatever follows the block, finds written."""

    written: dict[int, Lane]
    doubt: Unknown | None  # what any other byte holds, if that is not the input's


def to_bytes(dialect: Dialect, type_: ValueType, value: Value) -> Sequence[Lane]:
    """A type that is not whole bytes is stored as a wider one. LLVM pads it with zeros."""
    if type(value) is int and not type_.bits % 8:
        return value.to_bytes(type_.bits // 8, "big" if dialect.big_endian else "little")
    lanes = value if type_.lanes else (value,)
    padding = -type_.size % 8
    if not padding:
        return regrouped(dialect, lanes, type_.bits, 8)
    (whole,) = regrouped(dialect, lanes, type_.bits, type_.size)
    if type(whole) in (int, Loose) and dialect.tracks_undef:
        bits, mask = (whole, 0) if type(whole) is int else (whole.bits, whole.mask)
        whole = Loose(bits, mask | (1 << padding) - 1 << type_.size)
    return regrouped(dialect, (whole,), type_.size + padding, 8)


def from_bytes(dialect: Dialect, type_: ValueType, data: Sequence[Lane]) -> Value:
    if type_.size % 8:
        whole = joined(dialect, data[::-1] if dialect.big_endian else data, 8)
        bits = whole.bits if type(whole) is Loose else whole
        if type(bits) is int and bits >> type_.size:
            return splat(type_, POISON)  # no store of this type wrote it
        lanes = regrouped(dialect, (field(whole, 0, type_.size),), type_.size, type_.bits)
    else:
        lanes = regrouped(dialect, data, 8, type_.bits)
    return tuple(lanes) if type_.lanes else lanes[0]


class Run:
    """The run of a block's first DAG raises Undefined where the input breaks a promise."""

    def __init__(self, input_: Input, addresses: Addresses, dialect: Dialect, is_first: bool):
        self.input, self.addresses, self.dialect, self.is_first = (
            input_,
            addresses,
            dialect,
            is_first,
        )
        self.values: list[Value] = []  # by slot
        self.branch: Lane | str = ""  # the block that it goes to; empty until that is decided
        self.is_branch_loose = False  # with another filling it may go elsewhere
        self.accesses: list[Access] = []
        self.snapshots: dict[str, Snapshot] = {}  # by the epoch that each ends
        self.outgoing: defaultdict[str, dict[int, Lane]] = defaultdict(dict)  # by call sequence
        self.passed: dict[str, dict[int, Lane]] = {}  # the same, once the call is made
        self.ever_doubted: Unknown | None = None
        self.has_unknown_accesses = False
        self._epoch = ENTRY
        self._doubt: Unknown | None = None
        self._temporaries_doubt: Unknown | None = None
        self._written: dict[Kind, dict[int, Lane]] = {kind: {} for kind in _KINDS}

    def load(self, site: Site, address: Lane, role: Role = PLAIN) -> Value:
        if type(address) is not int:
            return self._load_doubtful(site, address)
        start, kind = self._locate(site, address, writes=False)
        span, written = range(start, start + site.size), self._written[kind]
        if site.is_invariant and self.is_first:
            self.input.constant.update(span)
        data = [written.get(at) for at in span] if written else [None] * len(span)
        if None in data:
            before = self._unwritten(site, span, kind, role)
            data = [old if new is None else new for old, new in zip(before, data, strict=True)]
        return from_bytes(self.dialect, site.type, data)

    def store(self, site: Site, value: Value, address: Lane) -> None:
        if type(address) is int:
            start, kind = self._locate(site, address, writes=True)
            self._written[kind].update(enumerate(to_bytes(self.dialect, site.type, value), start))
        else:
            self._note_poison(site, address, writes=True)
            self.forget(address if type(address) is Unknown else _DOUBTFUL_ADDRESS)

    def has_written(self, temporary: Lane) -> bool:
        return temporary in self._written[Kind.PRIVATE]

    def load_from_anywhere(self) -> None:
        self.has_unknown_accesses = True

    def forget(self, doubt: Unknown) -> None:
        """Something may have written anywhere."""
        self._doubt = self.ever_doubted = doubt
        self.has_unknown_accesses = True
        for written in (*self._written.values(), *self.outgoing.values()):
            written.clear()

    def forget_temporaries(self, doubt: Unknown, addresses: Sequence[Lane]) -> None:
        """A libcall may have written to those that it was given."""
        self._temporaries_doubt = doubt
        for address in addresses:
            found = self.addresses.object_at(address) if type(address) is int else None
            if found and found.kind is Kind.PRIVATE:
                span = range(address, address + 64)
                self._written[Kind.PRIVATE].update(dict.fromkeys(span, doubt))

    def end_lifetime(self, address: Lane) -> None:
        if found := type(address) is int and self.addresses.object_at(address):
            written = self._written[found.kind]
            written |= {at: POISON for at in written if self.addresses.object_at(at) is found}

    def call(self, name: str, sequence: str) -> None:
        """The callee sees all of memory, and changes all that it may."""
        written = self._written[Kind.SHARED] | self._written[Kind.ARGUMENTS]
        self.snapshots[self._epoch] = Snapshot(written, self._doubt)
        self.passed[sequence] = self.outgoing.pop(sequence, {})
        self._written[Kind.SHARED], self._epoch, self._doubt = {}, name, None

    def finish(self) -> None:
        self.call(ENTRY, ENTRY)
        if self.is_first and self.input.constant:
            stored = (each.written for each in self.snapshots.values())
            if not all(map(self.input.constant.isdisjoint, stored)):
                raise Undefined("a store changes memory that a load calls invariant")

    def unwritten_byte(self, epoch: str, address: int) -> Lane:
        """What a snapshot holds where it has no byte of its own."""
        found = self.addresses.object_at(address)
        is_kept = found is not None and found.kind is not Kind.SHARED
        if doubt := self.ever_doubted if is_kept else self.snapshots[epoch].doubt:
            return doubt
        memory = self.input.memory[ENTRY if is_kept or address in self.input.constant else epoch]
        return memory.setdefault(address, self.input.random.getrandbits(8))

    def _unwritten(self, site: Site, span: range, kind: Kind, role: Role) -> Sequence[Lane]:
        if kind is Kind.PRIVATE:
            other = self.ever_doubted or self._temporaries_doubt or filled(self.dialect, 0, 0xFF)
            return [self.addresses.constants.get(at, other) for at in span]
        if doubt := self._doubt if kind is Kind.SHARED else self.ever_doubted:
            return [doubt] * len(span)
        memory, constant = self.input.memory, self.input.constant
        epochs = [memory[self._epoch if kind is Kind.SHARED else ENTRY]] * len(span)
        if constant:  # no call changes these, though it may change the rest of the access
            epochs = [memory[ENTRY] if at in constant else epochs[0] for at in span]
        data = list(map(dict.get, epochs, span))
        if None not in data:
            return data
        plain = Dialect(self.dialect.big_endian, tracks_undef=False)
        drawn = to_bytes(plain, site.type, self.input.draw(site.type, role))
        return list(map(dict.setdefault, epochs, span, drawn))

    def _load_doubtful(self, site: Site, address: Lane) -> Value:
        self._note_poison(site, address, writes=False)
        if type(address) is not Loose:
            return splat(site.type, first_doubt([address]))
        value = self.load(site, address.bits)
        return tuple(map(may_be_poison, value)) if site.type.lanes else may_be_poison(value)

    def _note_poison(self, site: Site, address: Lane, writes: bool) -> None:
        self.has_unknown_accesses = True
        if self.is_first and (address is POISON or type(address) is Loose):
            raise Undefined("an address may be anything")
        if address is POISON:
            self.accesses.append(Access(site.node, None, site.size, writes, self._epoch))

    def _locate(self, site: Site, address: int, writes: bool) -> tuple[int, Kind]:
        address &= UNTAGGED
        found = self.addresses.object_at(address)
        if self.is_first:
            self._check(site, address)
        if not found:
            address |= site.space << SPACE_SHIFT
        self.accesses.append(Access(site.node, address, site.size, writes, self._epoch))
        return address, found.kind if found else Kind.SHARED

    def _check(self, site: Site, address: int) -> None:
        if address % site.align or (address - site.offset) % site.base_align:
            raise Undefined("an access is not as aligned as it says")
        if site.space and address >> 31:  # its pointers may be wider or narrower than the machine's
            raise Undefined("an address points at nothing")
        for at in (address, address + site.size - 1):
            found = self.addresses.object_at(at)
            if found.address not in site.objects if found else site.objects:
                raise Undefined("an access leaves the object that its address came from")
            if (not found and self.addresses.is_reserved(at)) or at + 1 >> site.pointer_bits:
                raise Undefined("an address points at nothing")
