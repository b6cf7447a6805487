"""Atomic accesses of every ordering and width, and fences."""

from dagfuzz.model.program import Access, Value
from dagfuzz.model.types import I1, VOID, Type, structure
from dagfuzz.strategies.builder import Builder
from dagfuzz.strategies.construct import construct, constructs
from dagfuzz.strategies.features.calls.intrinsic import unpack

_LOADS = ("seq_cst", "monotonic", "acquire", "unordered")
_STORES = ("seq_cst", "monotonic", "release", "unordered")
_UPDATES = ("seq_cst", "monotonic", "acquire", "release", "acq_rel")


def atomic_integers(type_: Type) -> bool:
    return type_.is_integer and type_.bits in (8, 16, 32, 64, 128)


def atomic_floats(type_: Type) -> bool:
    return type_.is_float and type_ not in ("x86_fp80", "ppc_fp128")


def comparable(type_: Type) -> bool:
    return atomic_integers(type_) or type_.is_pointer


def atomic_scalars(type_: Type) -> bool:
    return comparable(type_) or atomic_floats(type_)


def _cell(b: Builder, type_: Type, ordering: str) -> tuple[Value, Access]:
    """An aligned cell. A front end calls the library itself for any other."""
    size, buffer = b.repertoire.size_of(type_), b.buffer()
    offset = b.theme.offset + size * (b.roll() % b.theme.neighbours)
    if buffer.align < size or buffer.size < offset + size:
        buffer = b.region(0)
    return buffer.pointer, Access(offset, size, b.uses("volatile-load") and b.one_in(3), ordering)


@construct("atomic-load", "atomic", atomic_scalars, weight=4)
def atomic_load(b: Builder, type_: Type) -> Value:
    address, access = _cell(b, type_, b.pick(_LOADS))
    return b.emit("load", type_, address, access=access)


@construct("atomic-store", "atomic", atomic_scalars, weight=4)
def atomic_store(b: Builder, type_: Type) -> None:
    address, access = _cell(b, type_, b.pick(_STORES))
    b.emit("store", VOID, b.value(type_), address, access=access)


@construct("atomic-load-store", "atomic", atomic_integers)
def atomic_load_store(b: Builder, type_: Type) -> None:
    """Two atomic halves of an update, which some targets fold into one instruction."""
    address, access = _cell(b, type_, b.pick(_LOADS))
    old = b.emit("load", type_, address, access=access)
    new = b.emit(b.pick(("add", "sub", "and", "or", "xor")), type_, old, b.value(type_))
    b.emit("store", VOID, new, address, access=access._replace(ordering=b.pick(_STORES)))


@constructs("xchg", "atomic", atomic_scalars, prefix="atomicrmw.")
@constructs(
    "add sub and or xor nand max min umax umin", "atomic", atomic_integers, prefix="atomicrmw."
)
@constructs("uinc_wrap udec_wrap", "atomic", atomic_integers, prefix="atomicrmw.")
@constructs("fadd fsub fmax fmin", "float-atomic", atomic_floats, prefix="atomicrmw.")
def atomic_update(operation: str, b: Builder, type_: Type) -> None:
    address, access = _cell(b, type_, b.pick(_UPDATES))
    old = b.emit("atomicrmw", type_, address, b.value(type_), modifier=operation, access=access)
    b.keep(old, must_use=not b.one_in(3))


@construct("cmpxchg", "atomic", comparable, weight=4)
def compare_exchange(b: Builder, type_: Type) -> None:
    address, access = _cell(b, type_, f"{b.pick(_UPDATES)} {b.pick(_LOADS[:3])}")
    weak = "weak" if not b.defined and b.one_in(3) else ""
    operands = address, b.value(type_), b.value(type_)
    unpack(b, b.emit("cmpxchg", structure(type_, I1), *operands, modifier=weak, access=access))


@construct("fence", "atomic", weight=3)
def fence(b: Builder, _: Type) -> None:
    scope = 'syncscope("singlethread")' if b.one_in(5) else ""
    ordering = b.pick(("seq_cst", "acquire", "release", "acq_rel"))
    b.emit("fence", VOID, access=Access(ordering=ordering, scope=scope))
