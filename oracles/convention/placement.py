"""The rules of call-agreement for where each byte goes.

The two sides count stack offsets from different points, as a call may push a return address. So
slots have to agree up to one shift for the whole signature, and that shift is judged only where
something else shows what it has to be.
"""

import re
from collections.abc import Callable, Iterator
from functools import reduce
from operator import or_
from typing import NamedTuple

from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.machine import MachineFunction
from dagfuzz.model.signature import least_size
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.machine_locations import Location
from dagfuzz.oracles.analysis.transfers import (
    StackStore,
    immediates,
    overlapping,
    registers_read,
    registers_written,
)
from dagfuzz.oracles.convention.handover import Comparison, Handover
from dagfuzz.oracles.convention.routes import (
    STACK_POINTER,
    UNKNOWN,
    InRegister,
    InSlot,
    Routes,
    ValuePiece,
)
from dagfuzz.oracles.stages import listing

_REGISTER_CLASS = re.compile(r"%\d+:(\w+)")
_SMALLEST_BIAS = 16  # of a stack pointer that points below its frame by design, as on SPARC V9
# What an instruction's offset may count: bytes, units of its own size, or words.
_SCALES: tuple[Callable[[StackStore], int], ...] = (lambda _: 1, lambda s: s.size, lambda _: 4)


class _Route(NamedTuple):
    """Where the sender may put a piece, and where the receiver may take it."""

    handover: Handover
    piece: ValuePiece
    put: list[InRegister | StackStore]
    taken: list[InRegister | InSlot]

    def violation(self, rule: str, rest: str, fix: str) -> Violation:
        handover = self.handover
        message = (
            f"the {handover.sending.name} puts {_name(handover, self.piece)} {_where(self.put)}, "
            f"and the {handover.receiving.name} takes it {_where(self.taken, 'from')}.{rest}"
        )
        return handover.violation(rule, message, fix, self.put[0].place, self.taken[0].place)


def check(both: Comparison) -> Violation | None:
    """The first disagreement, since the later ones mostly follow from it."""
    for handover in both.handovers:
        if lost := _lost(handover) or _never_taken(handover):
            return lost
    on_stack = []
    for route in (route for handover in both.handovers for route in _routes(handover)):
        if _may_share_register(route, both.facts):
            continue
        if not _pairs(route):
            return route.violation("different-place", "", _same_convention(route.handover))
        on_stack.append(route)
    return _different_slots(both, on_stack) if on_stack else None


def _lost(handover: Handover) -> Violation | None:
    sender, (name, hook) = handover.sender, handover.sending
    if not sender or not handover.is_followed:
        return None
    for piece, place in sender.loaded.items():
        if piece.value != handover.value or _put(sender, piece) or _is_padding(handover, piece):
            continue
        taken = [
            at for other, places in _taken(handover) if _share_bytes(other, piece) for at in places
        ]
        message = f"the {name} puts {_name(handover, piece)} nowhere."
        fix = f"In {hook}, copy or store every part of every value to its own CCValAssign."
        if taken:
            message += f" The {handover.receiving.name} takes it {_where(taken, 'from')}."
        if taken and all(type(each) is InSlot for each in taken):
            fix = (
                f"In {hook}, store each stack argument, and join those stores in a TokenFactor "
                "that the call's chain comes from. A store that no chain uses is deleted."
            )
        return handover.violation(
            "not-passed", message, fix, place, taken[0].place if taken else None
        )
    return None


def _is_padding(handover: Handover, piece: ValuePiece) -> bool:
    """Legalization may widen a vector, and load lanes that it does not have."""
    type_ = handover.passed.type
    return type_.is_vector and bool(type_.bits) and piece.bytes.start >= least_size(type_)


def _never_taken(handover: Handover) -> Violation | None:
    for piece, (place, origins) in handover.receiver.taken.items() if handover.receiver else ():
        if piece.value == handover.value and not origins:
            role = handover.receiving
            return handover.violation(
                "not-taken",
                f"the {role.name} takes {_name(handover, piece)} from no register or stack slot.",
                f"In {role.hook}, give InVals the value from each location, in the order of Ins.",
                taken=place,
            )
    return None


def _taken(handover: Handover) -> Iterator[tuple[ValuePiece, list[InRegister | InSlot]]]:
    for piece, (_, origins) in handover.receiver.taken.items() if handover.receiver else ():
        if (
            piece.value == handover.value
            and STACK_POINTER not in origins
            and UNKNOWN not in origins
        ):
            yield piece, [each for each in origins if isinstance(each, InRegister | InSlot)]


def _routes(handover: Handover) -> Iterator[_Route]:
    if handover.sender and handover.is_followed:
        for piece, taken in _taken(handover):
            if taken and (put := _put(handover.sender, piece)):
                yield _Route(handover, piece, put, taken)


def _put(sender: Routes, piece: ValuePiece) -> list[InRegister | StackStore]:
    return [
        at for other, places in sender.put.items() if _share_bytes(other, piece) for at in places
    ]


def _share_bytes(first: ValuePiece, second: ValuePiece) -> bool:
    a, b = first.bytes, second.bytes
    return first.value == second.value and a.start < b.stop and b.start < a.stop


def _may_share_register(route: _Route, facts: TargetFacts) -> bool:
    put = [each for each in route.put if type(each) is InRegister]
    taken = [each for each in route.taken if type(each) is InRegister]
    in_caller, in_callee = (taken, put) if route.handover.is_result else (put, taken)
    return any(_may_overlap(outer, inner, facts) for outer in in_caller for inner in in_callee)


def _may_overlap(in_caller: InRegister, in_callee: InRegister, facts: TargetFacts) -> bool:
    """Where aliases are unknown, two registers are taken to differ if they are of one class."""
    names = {in_caller.name, *facts.aliases.get(in_caller.name, ())}
    if facts.register_window:
        outer, inner = facts.register_window
        names |= {name.replace(outer, inner) for name in names}
    if in_callee.name in names:
        return True
    if facts.knows_aliases:
        return False
    first, second = (
        _REGISTER_CLASS.findall(r.place.instruction.text) for r in (in_caller, in_callee)
    )
    return not first or first != second


def _pairs(route: _Route) -> list[tuple[StackStore, InSlot]]:
    slots = [each for each in route.taken if type(each) is InSlot]
    return [(store, slot) for store in route.put if type(store) is StackStore for slot in slots]


def _shifts(route: _Route, scale: Callable[[StackStore], int]) -> set[int]:
    """The distances from the caller's offsets to the callee's at which the piece fits in both."""
    stores, slots = zip(*_pairs(route), strict=True)
    first_put, put = _bitmap(
        {(s.offset * (1 if s.is_in_bytes else scale(s)), s.size) for s in stores}
    )
    first_taken, taken = _bitmap({(slot.offset, slot.size) for slot in slots})
    size = 1 if route.piece == ValuePiece(route.piece.value) else len(route.piece.bytes)
    needed, length = min(size, put.bit_count(), taken.bit_count()), put.bit_length()
    return {
        first_taken - first_put + shift - length
        for shift in range(length + taken.bit_length())
        if (put << shift & taken << length).bit_count() >= needed
    }


def _bitmap(ranges: set[tuple[int, int]]) -> tuple[int, int]:
    """From offsets and sizes: the first byte, and a bit for each that is covered from there on."""
    first = min(ranges)[0]
    return first, reduce(or_, ((1 << size) - 1 << offset - first for offset, size in ranges))


def _different_slots(both: Comparison, routes: list[_Route]) -> Violation | None:
    assert both.caller and both.caller.transfer
    call = both.caller.transfer
    if overlapping(call.stores):  # which call-operands reports
        return None
    fitting: set[int] = set()
    for scale in _SCALES:
        fitting |= set.intersection(*(_shifts(route, scale) for route in routes))
    fix = _same_convention(routes[0].handover)
    if not fitting:
        first, shifts = routes[0], _shifts(routes[0], _SCALES[0])
        for route in routes:
            if not (shifts := shifts & _shifts(route, _SCALES[0])):
                rest = (
                    f" That does not fit {_name(first.handover, first.piece)}, which is put "
                    f"{_where(first.put)} and taken {_where(first.taken, 'from')}."
                )
                return route.violation("different-slot", rest, fix)
    last = max(routes, key=lambda route: max(store.end for store, _ in _pairs(route)))
    size = call.frame_size
    store = max((store for store, _ in _pairs(last)), key=lambda store: store.end)
    is_biased = not store.is_in_bytes and max(fitting) < -_SMALLEST_BIAS
    if max(fitting) < 0 and not is_biased and size is not None and store.end > size:
        rest = f" The caller's slot is outside the call frame of {size} bytes."
        fix = "In LowerCall, store each argument at the stack pointer plus its getLocMemOffset."
        return last.violation("outside-frame", rest, fix)
    return _read_elsewhere(both, routes, fitting)


def _read_elsewhere(both: Comparison, routes: list[_Route], shifts: set[int]) -> Violation | None:
    """A call with a link register pushes nothing, so the stack pointer is the same on entry."""
    assert both.caller and both.callee
    caller, callee = both.caller.side.framed, both.callee.side.framed
    if not (caller and callee and callee.complete and _has_link_register(both.caller, caller)):
        return None
    if not all(store.is_in_bytes for route in routes for store, _ in _pairs(route)):
        return None
    pointers = both.caller.stack_pointers
    frame_size = 0
    for position, instruction in enumerate(callee.blocks[0].instructions):
        memory, numbers = instruction.memory, immediates(instruction)
        read = registers_read(instruction)
        if not pointers.isdisjoint(registers_written(instruction)):
            if memory or len(numbers) != 1 or numbers[0] >= 0 or not pointers.issuperset(read):
                break  # anything but the addition of a negative constant
            frame_size -= numbers[0]
        fixed = callee.frame.get(memory[0].base) if len(memory) == 1 and memory[0].loads else None
        if not fixed or len(numbers) != 1 or len(read) != 1 or read[0] not in pointers:
            continue
        offset = fixed.offset + memory[0].offset
        route = next((r for r in routes for _, slot in _pairs(r) if slot.offset == offset), None)
        scales = (1, memory[0].size or 8, 4)  # GlobalISel does not print a pointer's size
        reads = [numbers[0] * scale - frame_size * unit for scale in scales for unit in (1, scale)]
        if route and all(offset - each not in shifts for each in reads):
            handover = route.handover
            return handover.violation(
                "different-slot",
                f"the caller puts {_name(handover, route.piece)} {_where(route.put)}, and the "
                f"callee loads it from offset {reads[0]} of the same stack pointer.",
                "LowerCall and LowerFormalArguments (CreateFixedObject) must both use "
                "getLocMemOffset as it is, and eliminateFrameIndex must add only the frame's size.",
                route.put[0].place,
                Location(callee.blocks[0], position),
            )
    return None


def _has_link_register(caller: Routes, framed: MachineFunction) -> bool:
    """That is one which the call defines, and which the caller's prologue saves."""
    assert caller.transfer
    defined = set(registers_written(caller.transfer.place.instruction)) - caller.stack_pointers
    return not defined.isdisjoint(framed.blocks[0].live_ins)


def _same_convention(handover: Handover) -> str:
    return (
        f"{handover.sending.hook} and {handover.receiving.hook} must analyze with the same "
        "CCAssignFn, and each use the register or offset of every CCValAssign as it is."
    )


def _name(handover: Handover, piece: ValuePiece) -> str:
    pieces = handover.sender.loaded if handover.sender else {}
    if not piece.bytes.start and sum(each.value == piece.value for each in pieces) < 2:
        return str(handover)
    return f"bytes {piece.bytes.start} to {piece.bytes.stop - 1} of {handover}"


def _where(
    locations: list[InRegister | StackStore] | list[InRegister | InSlot], word: str = ""
) -> str:
    names = list(dict.fromkeys(map(_location, locations)))
    word = word or ("in" if type(locations[0]) is InRegister else "at")
    return f"{word} {listing(names)}"


def _location(location: InRegister | StackStore | InSlot) -> str:
    return location.name if isinstance(location, InRegister) else f"stack offset {location.offset}"
