"""The rules of call-nesting for other code that is scheduled into a call's sequence.

From the start of a sequence to its call, the stack pointer and the outgoing arguments belong to
that call. The scheduler keeps only other sequences out, so a library call, which hangs from the
entry token, can have anything else put into it.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from dagfuzz.formats.dag import print_node
from dagfuzz.model.dag import Leaf, Node, Use
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.machine import MachineFunction
from dagfuzz.model.trace import BlockTrace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.graph import graph_of
from dagfuzz.oracles.analysis.machine_code import is_call
from dagfuzz.oracles.analysis.sequences import (
    Item,
    Mark,
    amounts_of,
    bracketing_of,
    pairing_of,
    text_of,
)
from dagfuzz.oracles.analysis.tracking.nodes import split_address
from dagfuzz.oracles.oracle import SELECTED
from dagfuzz.oracles.stages import label

_KEEP_OUT = "The scheduler keeps two call sequences apart, but nothing else out of one."


class _Slot(NamedTuple):
    register: str
    start: int
    end: int

    def overlaps(self, other: "_Slot") -> bool:
        return self.register == other.register and self.start < other.end and other.start < self.end


def moved_stack_pointers(code: MachineFunction, facts: TargetFacts) -> Iterator[Violation]:
    """Without a dynamic alloca the stack pointer has one value, and to write that does no harm."""
    allocates = False
    suspects: list[tuple[Mark, Item, Item]] = []
    for start, end in bracketing_of(code, facts).pairs:
        inside = start.line[start.at + 1 : end.at] if start.line is end.line else ()
        if moves := [at for at, item in enumerate(inside) if _sets_stack_pointer(item, start.item)]:
            calls = [
                at for at, item in enumerate(inside) if not isinstance(item, Node) and is_call(item)
            ]
            takes_stack = any(amounts_of(start)[:1])
            allocates |= not takes_stack
            if takes_stack and calls and moves[0] < calls[-1]:
                suspects.append((start, inside[moves[0]], inside[calls[-1]]))
    for start, move, call in suspects if allocates else ():
        yield Violation(
            "call-nesting",
            "stack-pointer-moved",
            f"The stack pointer is set in {start.place} after {start.item.opcode} has made room "
            f"for the arguments of {call.opcode}, and before that call.",
            excerpt=(start.text, text_of(move), text_of(call)),
            fix=f"{_KEEP_OUT} Give stackrestore a sequence of its own, as a dynamic alloca has.",
        )


def _sets_stack_pointer(item: Item, start: Item) -> bool:
    """The stack pointer is the register that a start both reads and writes."""
    if item.opcode != "COPY" or isinstance(item, Node) or isinstance(start, Node):
        return False
    written = item.operands[0].text if item.operands else ""
    return {each.defines for each in start.operands if each.text == written} == {True, False}


def overwritten_arguments(block: BlockTrace, facts: TargetFacts) -> Iterator[Violation]:
    """Addresses are read from the DAG before selection, whose stores keep their names."""
    schedule, dags = block.schedule, block.dags
    if not (schedule and schedule.complete and len(dags) > 1 and dags[-1].stage == SELECTED):
        return
    for start, end in bracketing_of(schedule, facts).pairs:
        opening, *inside = (each for each in start.line[start.at : end.at] if type(each) is Node)
        stores = [node for node in inside if _is_stack_store(node)]
        if len(stores) < 2:
            continue
        within = pairing_of(graph_of(dags[-1]), facts).within
        arguments = [node for node in stores if within.get(node.name) == opening.name]
        for intruder in (node for node in stores if node.name not in within):
            slot = _slot_of(intruder.name, dags[-2].nodes, facts)
            for argument in arguments if slot else ():
                other = _slot_of(argument.name, dags[-2].nodes, facts)
                if slot and other and slot.overlaps(other):
                    yield _overwritten(opening, argument, intruder, slot)
                    return


def _is_stack_store(node: Node) -> bool:
    return any(each.stores and each.base in ("", "stack") for each in node.memory)


def _slot_of(name: str, nodes: Mapping[str, Node], facts: TargetFacts) -> _Slot | None:
    """The bytes of a store whose address is a reserved register plus a constant."""
    store = nodes.get(name)
    if not store or store.opcode != "store" or not store.memory or not store.memory[0].size:
        return None
    base, offset = split_address(store, nodes)
    if isinstance(base, Use) and (copy := nodes.get(base.node)) and copy.opcode == "CopyFromReg":
        base = copy.operands[1] if len(copy.operands) > 1 else None
    if not isinstance(base, Leaf) or base.detail[1:] not in facts.reserved:
        return None
    return _Slot(base.detail[1:], offset, offset + store.memory[0].size)


def _overwritten(start: Node, argument: Node, intruder: Node, slot: _Slot) -> Violation:
    involved = (start, argument, intruder)
    names = tuple(node.name for node in involved)
    return Violation(
        "call-nesting",
        "argument-overwritten",
        f"{label(intruder)} belongs to no call sequence, but is scheduled into that of "
        f"{label(start)}. It stores at {slot.register}{slot.start:+}, over the same bytes as the "
        f"argument store {label(argument)}.",
        nodes=names,
        earlier_nodes=names,
        excerpt=tuple(map(print_node, involved)),
        fix=f"{_KEEP_OUT} Store to the outgoing area only after getCALLSEQ_START; a copy that "
        "may become a call can go to a stack temporary first.",
    )
