"""Tells an effect that is done twice from one that is done in pieces."""

from collections import Counter

from dagfuzz.model.dag import MemoryOperand, Node
from dagfuzz.oracles.analysis.tracking.model import ACCESS, Mishap, Stage, overlap
from dagfuzz.oracles.analysis.tracking.nodes import is_call
from dagfuzz.oracles.analysis.tracking.step import Step, inputs


def is_copy(stage: Stage, node: Node, site: str) -> bool:
    other = stage.nodes[site]
    return node.opcode == other.opcode and inputs(node, stage) == inputs(other, stage)


def check_repeats(step: Step, index: int) -> None:
    if twins := _doing_the_same(step, index) or _original_and_part(step, index):
        step.history.mishaps.append(Mishap("repeated", index, step.stage, step.earlier, twins))


def _doing_the_same(step: Step, index: int) -> tuple[str, str] | None:
    """Two pieces with the very same memory operand, or with none, that were not two before.

    A target may give the halves of an access one operand, as MIPS does for left and right: they
    differ in opcode or address. A copy of a load that was folded into its user differs too, but it
    shows itself by having the ORD of that user.
    """
    old = step.earlier.pieces[index]
    allowed = Counter(memory for _, memory in old)
    orders = {None, *(step.earlier.nodes[site].order for site, _ in old)}
    alike: dict[MemoryOperand | None, list[Node]] = {}
    for site, memory in step.stage.pieces[index]:
        alike.setdefault(memory, []).append(step.stage.nodes[site])
    for memory, nodes in alike.items():
        if len(nodes) <= max(allowed[memory], 1):
            continue
        if memory and any(node.order not in orders for node in nodes):
            return nodes[0].name, nodes[-1].name
        seen: dict[object, str] = {}
        for node in nodes:
            if (
                step.effects[index].kind == ACCESS
                and not memory
                and is_call(node, step.stage.nodes)
            ):
                continue  # a library call's operands do not show its arguments
            operands = inputs(node, step.stage)
            work = node.opcode, operands[1:] if node.opcode == "store" else operands
            if seen.setdefault(work, node.name) != node.name:
                return seen[work], node.name
    return None


def _original_and_part(step: Step, index: int) -> tuple[str, str] | None:
    """An access that was narrowed for one user, and that lives on for another."""
    old, new = step.earlier.pieces[index], step.stage.pieces[index]
    whole = old[0].memory
    if len(old) == 1 and whole and old[0] in new:
        for site, memory in new:
            if memory and memory != whole and overlap(memory, whole):
                return old[0].site, site
    return None
