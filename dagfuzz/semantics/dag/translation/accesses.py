"""The generic nodes that touch memory."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from dagfuzz.model.dag import Node, Operand
from dagfuzz.model.types import I1
from dagfuzz.semantics.dag.lanes import (
    POISON,
    Lane,
    Unknown,
    Value,
    first_doubt,
    splat,
)
from dagfuzz.semantics.dag.operations import enabled_lanes
from dagfuzz.semantics.dag.state.memory import Run, Site, to_bytes
from dagfuzz.semantics.dag.translation.steps import RUN, Term
from dagfuzz.semantics.dag.types import BOOLEAN, MAX_BITS, ValueType, require, scalar

if TYPE_CHECKING:
    from dagfuzz.semantics.dag.translation import Translation

_EXTENSION = re.compile(r", (?:(any|s|z)ext from|trunc to) (\w+)")
_INDEXING = re.compile(r"<(pre|post)-(inc|dec)>")
_NOTE = re.compile(r", (align|basealign|addrspace) (\d{1,10})")
_KINDS = {"any": "any", "s": "sign", "z": "zero"}
_UPDATES = {
    **{f"AtomicLoad{name}": name.lower() for name in ("Add", "Sub", "And", "Or", "Xor")},
    **{f"AtomicLoad{name}": name.lower() for name in ("UMin", "UMax", "FAdd", "FSub")},
    "AtomicLoadMin": "smin",
    "AtomicLoadMax": "smax",
}
_VA_LIST = scalar(256)  # the largest, which AArch64 and SystemZ have
_DOUBTFUL_MASK = Unknown("a mask that is not fully defined")

Meaning = Callable[["Translation", Node, Sequence[Term]], Sequence[Term]]


@lru_cache(maxsize=4096)
def _notes(detail: str) -> dict[str, int]:
    return {key: int(number) for key, number in _NOTE.findall(detail)}


def site_of(t: Translation, node: Node, type_: ValueType, address: Operand | None = None) -> Site:
    """Only a block's first DAG is held to what its accesses promise."""
    require(type_.bits and node.memory)
    notes = _notes(node.detail)
    space = notes.get("addrspace", 0)
    if address is None or not t.is_first:
        return Site(node.name, type_, space=space)
    memory = node.memory[0]
    align = notes.get("align") or memory.size or 1
    base_align = notes.get("basealign") or (1 if memory.offset else align)
    t.roles.note_aligned(address, align)
    t.roles.note_aligned(address, base_align, -memory.offset)
    return Site(
        node.name,
        type_,
        space=space,
        pointer_bits=t.term(address).type.bits,
        align=align,
        base_align=base_align,
        offset=memory.offset,
        is_invariant=memory.invariant,
        objects=t.objects_of(node, address),
    )


def _in_memory(t: Translation, node: Node, type_: ValueType) -> tuple[str, ValueType]:
    found = _EXTENSION.search(node.detail)
    return (_KINDS.get(found[1], "any"), t.type(found[2])) if found else ("any", type_)


def load(t: Translation, node: Node, site: Site, address: Term) -> Term:
    if node.memory[0].base == "got":  # the entry for a symbol is taken to be at that symbol
        require(site.type == address.type)
        return address
    if "!range" in node.detail or "!nonnull" in node.detail:
        t.effect(Run.load_from_anywhere)
        return t.unknown(site.type, "a load with !range")
    fixed = t.known(address) if site.space and not t.is_first else None
    if type(fixed) is int and not t.block.addresses.object_at(fixed):
        t.effect(Run.load_from_anywhere)  # as a thread's own block is found on x86
        return t.unknown(site.type, "a fixed address in another address space")
    roles, name = t.roles, node.name

    def read(run: Run, at: Lane) -> Value:
        # Whether it gives a pointer is known only once its users have been translated.
        return run.load(site, at, roles.of(name))

    return t.apply(read, site.type, RUN, address)


def store(t: Translation, site: Site, value: Term, address: Term) -> None:
    t.effect(lambda run, lanes, at: run.store(site, lanes, at), value, address)


def _indexed(t: Translation, node: Node, base: Term, offset: Term) -> tuple[Term, list[Term]]:
    """The address of an access, and the new base if it gives one."""
    mode = _INDEXING.search(node.detail)
    if not mode:
        return base, []
    distance = t.known(offset)
    # Targets do not agree on the sign of what they subtract.
    require(mode[2] == "inc" or type(distance) is not int or not distance >> offset.type.bits - 1)
    offset = t.resized(offset, base.type, "sign")
    moved = t.one("add" if mode[2] == "inc" else "sub", base.type, base, offset)
    return moved if mode[1] == "pre" else base, [moved]


def _load(t: Translation, node: Node, operands: Sequence[Term]) -> Sequence[Term]:
    result = t.type(node.types[0])
    kind, stored = _in_memory(t, node, result)
    address, moved = _indexed(t, node, *operands)
    loaded = load(t, node, site_of(t, node, stored, node.operands[1]), address)
    return [t.resized(loaded, result, kind), *moved]


def _store(t: Translation, node: Node, operands: Sequence[Term]) -> Sequence[Term]:
    value, base, offset = operands
    if value.type.bits:
        value = t.resized(value, _in_memory(t, node, value.type)[1])
    else:  # it is still known which bytes it writes
        require(node.memory[0].size and node.memory[0].size <= MAX_BITS // 8)
        value = t.unknown(scalar(8 * (node.memory[0].size or 0)), "a store of an opaque type")
    address, moved = _indexed(t, node, base, offset)
    if place := not moved and t.argument_slot(node, node.operands[2]):
        pass_on_stack(t, node, value, *place)
    else:
        store(t, site_of(t, node, value.type, node.operands[2]), value, address)
    return moved


def pass_on_stack(t: Translation, node: Node, value: Term, sequence: str, offset: int) -> None:
    require(value.type.bits)
    t.stack_arguments[node.name] = sequence, range(offset, offset + (value.type.size + 7) // 8)
    data = partial(to_bytes, t.dialect, value.type)
    t.effect(lambda run, v: run.outgoing[sequence].update(enumerate(data(v), offset)), value)


def _atomic_site(t: Translation, node: Node, type_: ValueType, address: Operand) -> Site:
    size = node.memory[0].size if node.memory else 0
    require(size and not (type_.element.is_float and 8 * size != type_.size))
    stored = type_ if 8 * (size or 0) == type_.size else scalar(8 * (size or 0))
    return site_of(t, node, stored, address)


def _atomic_result(t: Translation, node: Node, old: Term) -> Term:
    """How a narrow one is extended is up to the target, unless the node says."""
    result = t.type(node.types[0])
    if old.type == result or _EXTENSION.search(node.detail):
        return t.resized(old, result, _in_memory(t, node, result)[0])
    return t.unknown(result, f"{node.opcode}, extended")


def _atomic_load(t: Translation, node: Node, operands: Sequence[Term]) -> Sequence[Term]:
    site = _atomic_site(t, node, t.type(node.types[0]), node.operands[1])
    return [_atomic_result(t, node, load(t, node, site, *operands))]


def _atomic_store(t: Translation, node: Node, operands: Sequence[Term]) -> Sequence[Term]:
    value, address = operands
    site = _atomic_site(t, node, value.type, node.operands[2])
    store(t, site, t.resized(value, site.type), address)
    return []


def _atomic_update(t: Translation, node: Node, operands: Sequence[Term]) -> Sequence[Term]:
    address, *given = operands
    site = _atomic_site(t, node, given[0].type, node.operands[1])
    type_, old = site.type, load(t, node, site, address)
    first, *rest = (t.resized(each, type_) for each in given)
    results, ones = [_atomic_result(t, node, old)], t.number(type_, -1)
    if node.opcode.startswith("AtomicCmpSwap"):
        is_equal = t.one("setcc", BOOLEAN, old, first, code="seteq")
        new = t.one("select", type_, is_equal, rest[0], old)
        if node.opcode.endswith("Success"):
            results.append(t.one("setcc", t.type(node.types[1]), old, first, code="seteq"))
    elif node.opcode == "AtomicLoadNand":
        new = t.one("xor", type_, t.one("and", type_, old, first), ones)
    elif node.opcode == "AtomicLoadClr":
        new = t.one("and", type_, old, t.one("xor", type_, first, ones))
    elif node.opcode == "AtomicSwap":
        new = first
    elif node.opcode in _UPDATES:
        new = t.one(_UPDATES[node.opcode], type_, old, first)
    else:
        new = t.unknown(type_, node.opcode)
    store(t, site, new, address)
    return results


def _va_list(t: Translation, node: Node, operands: Sequence[Term]) -> Sequence[Term]:
    """What it writes is up to the target, but it writes only its list, where that is an object."""
    doubt = Unknown(node.opcode)

    def write(run: Run, address: Lane) -> None:
        run.load_from_anywhere()
        if found := type(address) is int and run.addresses.object_at(address):
            run.store(Site("", _VA_LIST, objects=frozenset([found.address])), doubt, address)
        else:
            run.forget(doubt)

    t.effect(write, operands[0])
    return []


def load_lanes(t: Translation, site: Site, addresses: Term, mask: Term, rest: Term) -> Term:
    def lane(run: Run, at: Lane, is_on: Lane, other: Lane) -> Lane:
        if type(is_on) is int:
            return run.load(site, at) if is_on else other
        run.load_from_anywhere()
        return first_doubt([is_on]) or _DOUBTFUL_MASK

    def read(run: Run, *vectors: Value) -> Value:
        return tuple(map(partial(lane, run), *vectors))

    return t.apply(read, rest.type, RUN, addresses, t.resized(mask, mask.type.of(I1)), rest)


def store_lanes(t: Translation, site: Site, value: Term, addresses: Term, mask: Term) -> None:
    def write(run: Run, lanes: Value, places: Value, enabled: Value) -> None:
        for lane, at, is_on in zip(lanes, places, enabled, strict=True):
            if type(is_on) is not int:
                doubt = first_doubt([is_on])
                run.forget(doubt if type(doubt) is Unknown else _DOUBTFUL_MASK)
            elif is_on:
                run.store(site, lane, at)

    t.effect(write, value, addresses, t.resized(mask, mask.type.of(I1)))


def _lane_site(t: Translation, node: Node, stored: ValueType, base: Operand) -> Site:
    require(stored.lanes and stored.bits in (8, 16, 32, 64))
    require("expanding" not in node.detail and "compressing" not in node.detail)
    require(not _INDEXING.search(node.detail))
    site = site_of(t, node, stored.scalar, base)
    return site._replace(align=min(site.align, site.size), base_align=1)


def _addresses(t: Translation, base: Term, indices: Term, scale: Term, kind: str = "sign") -> Term:
    type_ = indices.type.of(base.type.element)
    base, scale = (
        t.one("splat_vector", type_, t.resized(x, base.type, "sign")) for x in (base, scale)
    )
    return t.one("add", type_, base, t.one("mul", type_, t.resized(indices, type_, kind), scale))


def _strided(t: Translation, base: Term, stored: ValueType, stride: Term | None = None) -> Term:
    indices = t.constant(stored.of(base.type.element), tuple(range(stored.lanes)))
    return _addresses(t, base, indices, stride or t.number(base.type, stored.bits // 8))


def _as_booleans(t: Translation, mask: Term) -> Term:
    """A target that reads one bit of a wide lane may leave anything in the others."""
    if mask.type.bits == 1:
        return mask
    booleans = 0, (1 << mask.type.bits) - 1 if "vector" in t.dialect.all_ones else 1

    def lane(bits: Lane) -> Lane:
        return bits if bits in booleans or type(bits) is Unknown else _DOUBTFUL_MASK

    return t.apply(lambda lanes: tuple(map(lane, lanes)), mask.type, mask)


def _masked(t: Translation, node: Node, operands: Sequence[Term]) -> Sequence[Term]:
    """Every access under a mask is one at a vector of addresses."""
    name = node.opcode.removeprefix("experimental_")
    family = name.partition("_")[0]
    names = _OPERANDS[name].split()
    given = dict(zip(names, operands, strict=True))
    type_ = given["value"].type if "value" in given else t.type(node.types[0])
    extension, stored = _in_memory(t, node, type_)
    base = node.operands[1 + names.index("base")]
    if "index" in given:
        # A `vp` node does not print the sign of its indices.
        require(family == "masked" or given["index"].type.bits == given["base"].type.bits)
        sign = "zero" if ", unsigned" in node.detail else "sign"
        addresses = _addresses(t, given["base"], given["index"], given["scale"], sign)
        if t.known(given["base"]) == 0:
            base = node.operands[1 + names.index("index")]
    else:
        addresses = _strided(t, given["base"], stored, given.get("stride"))
    site, mask = _lane_site(t, node, stored, base), _as_booleans(t, given["mask"])
    if "length" in given:
        mask = t.apply(enabled_lanes, mask.type, mask, given["length"])
    if "value" in given:
        store_lanes(t, site, t.resized(given["value"], stored), addresses, mask)
        return []
    off = t.constant(stored, splat(stored, POISON))
    loaded = t.resized(load_lanes(t, site, addresses, mask, off), type_, extension)
    return [t.one("vselect", type_, mask, loaded, given["rest"]) if "rest" in given else loaded]


_OPERANDS = {
    "masked_load": "base offset mask rest",
    "masked_store": "value base offset mask",
    "masked_gather": "rest mask base index scale",
    "masked_scatter": "value mask base index scale",
    "vp_load": "base offset mask length",
    "vp_store": "value base offset mask length",
    "vp_strided_load": "base offset stride mask length",
    "vp_strided_store": "value base offset stride mask length",
    "vp_gather": "base index scale mask length",
    "vp_scatter": "value base index scale mask length",
}
_OTHER_UPDATES = ("Nand", "Clr", "FMin", "FMax", "FMinimum", "FMaximum", "UIncWrap", "UDecWrap")
MEANINGS: dict[str, Meaning] = {
    "load": _load,
    "store": _store,
    **dict.fromkeys(("vastart", "vacopy", "vaarg"), _va_list),
    "AtomicLoad": _atomic_load,
    "AtomicStore": _atomic_store,
    **dict.fromkeys(("AtomicSwap", "AtomicCmpSwap", "AtomicCmpSwapWithSuccess"), _atomic_update),
    **dict.fromkeys((*_UPDATES, *(f"AtomicLoad{x}" for x in _OTHER_UPDATES)), _atomic_update),
    **{prefix + name: _masked for name in _OPERANDS for prefix in ("", "experimental_")},
}
