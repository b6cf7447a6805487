"""The rules of call-nesting for other code that is scheduled into a call's sequence.

From the start of a sequence to its call, the stack pointer and the outgoing arguments belong to
that call. The scheduler keeps only other sequences out, so a libcall, which hangs from the
entry token, can have anything else put into it.
"""

from collections.abc import Iterator, Mapping

from dagfuzz.formats.dag import print_node
from dagfuzz.model.dag import Leaf, Node, Use
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.machine import MachineFunction
from dagfuzz.model.trace import BlockTrace, Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.context import analysis_of
from dagfuzz.oracles.analysis.instruction_kinds import Item, is_call
from dagfuzz.oracles.analysis.operands import split_address
from dagfuzz.oracles.analysis.register_edges import copied_register
from dagfuzz.oracles.analysis.sequences import Mark, amounts_of, text_of
from dagfuzz.oracles.oracle import SELECTED
from dagfuzz.oracles.stages import label

_MAX_BYTES = 256  # of one store
_KEEP_OUT = "The scheduler keeps two call sequences apart, but nothing else out of one."


def moved_stack_pointers(trace: Trace, code: MachineFunction) -> Iterator[Violation]:
    """Without a dynamic alloca the stack pointer has one value, and to write that does no harm."""
    allocates = False
    suspects: list[tuple[Mark, Item, Item]] = []
    for start, end in analysis_of(trace).bracketing(code).pairs:
        inside = start.line[start.at + 1 : end.at] if start.line is end.line else ()
        if moves := [at for at, item in enumerate(inside) if _sets_stack_pointer(item, start.item)]:
            calls = [at for at, item in enumerate(inside) if is_call(item, trace.target)]
            takes_stack = any(amounts_of(start.item, {})[:1])
            allocates |= not takes_stack
            if takes_stack and calls and moves[0] < calls[-1]:
                suspects.append((start, inside[moves[0]], inside[calls[-1]]))
    for start, move, call in suspects if allocates else ():
        yield Violation(
            "call-nesting",
            "stack-pointer-moved",
            f"The stack pointer is set in {start.place} after {start.item.opcode} has made room "
            f"for the arguments of {call.opcode}, and before that call.",
            excerpt=tuple(map(text_of, (start.item, move, call))),
            fix=f"{_KEEP_OUT} Give stackrestore a sequence of its own, as a dynamic alloca has.",
        )


def _sets_stack_pointer(item: Item, start: Item) -> bool:
    """The stack pointer is the register that a start both reads and writes."""
    if item.opcode != "COPY" or isinstance(item, Node) or isinstance(start, Node):
        return False
    written = item.operands[0].text if item.operands else ""
    return {each.defines for each in start.operands if each.text == written} == {True, False}


def overwritten_arguments(trace: Trace, block: BlockTrace) -> Iterator[Violation]:
    """Addresses are read from the DAG before selection, whose stores keep their names."""
    schedule, dags, facts, analysis = block.schedule, block.dags, trace.target, analysis_of(trace)
    if not (schedule and schedule.complete and len(dags) > 1 and dags[-1].stage == SELECTED):
        return
    for start, end in analysis.bracketing(schedule).pairs:
        opening, *inside = (each for each in start.line[start.at : end.at] if type(each) is Node)
        stores = [node for node in inside if _is_stack_store(node)]
        if len(stores) < 2:
            continue
        within = analysis.pairing(analysis.graphs[block][-1]).within
        arguments = [node for node in stores if within.get(node.name) == opening.name]
        for intruder in (node for node in stores if node.name not in within):
            written = _stack_bytes(intruder.name, dags[-2].nodes, facts)
            for argument in arguments if written else ():
                if written & _stack_bytes(argument.name, dags[-2].nodes, facts):
                    yield _overwritten(opening, argument, intruder, *min(written))
                    return


def _is_stack_store(node: Node) -> bool:
    return any(each.stores and each.base in ("", "stack") for each in node.memory)


def _stack_bytes(name: str, nodes: Mapping[str, Node], facts: TargetFacts) -> set[tuple[str, int]]:
    """Those of a store whose address is a reserved register plus a constant."""
    store = nodes.get(name)
    if not store or store.opcode != "store" or not store.memory:
        return set()
    base, offset = split_address(store, nodes)
    register = base.detail[1:] if isinstance(base, Leaf) else ""
    if isinstance(base, Use) and base.node in nodes:
        register = copied_register(nodes[base.node])
    size = min(store.memory[0].size or 0, _MAX_BYTES)
    return {(register, offset + at) for at in range(size)} if register in facts.reserved else set()


def _overwritten(start: Node, argument: Node, intruder: Node, register: str, at: int) -> Violation:
    involved = (start, argument, intruder)
    names = tuple(node.name for node in involved)
    return Violation(
        "call-nesting",
        "argument-overwritten",
        f"{label(intruder)} belongs to no call sequence, but is scheduled into that of "
        f"{label(start)}. It stores at {register}{at:+}, over the same bytes as the "
        f"argument store {label(argument)}.",
        nodes=names,
        earlier_nodes=names,
        excerpt=tuple(map(print_node, involved)),
        fix=f"{_KEEP_OUT} Store to the outgoing area only after getCALLSEQ_START; a copy that "
        "may become a call can go to a stack temporary first.",
    )
