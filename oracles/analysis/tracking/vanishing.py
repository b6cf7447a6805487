"""Decides what it means that a stage lacks an effect, or part of one: legal, unknown or lost.

An effect is called lost only when no node is left that could be doing its work.
"""

from dagfuzz.model.dag import CHAIN, GLUE, MemoryOperand, Node, Use
from dagfuzz.oracles.analysis.machine_code import fits
from dagfuzz.oracles.analysis.register_edges import copied_register
from dagfuzz.oracles.analysis.tracking.model import (
    ACCESS,
    ASM,
    CALL,
    FENCE,
    INTRINSIC,
    STRICT,
    Mishap,
    Piece,
    tag_of,
)
from dagfuzz.oracles.analysis.tracking.step import Step, inputs
from dagfuzz.oracles.analysis.tracking.stores import is_lost_store


def explain_absence(step: Step, index: int) -> None:
    effect, untracked = step.effects[index], step.history.untracked
    if effect.memory and tag_of(effect.memory) in step.doubtful:
        untracked[index] = f"shares its tag with another access at {step.stage.name}"
    elif effect.kind == STRICT:
        _strict_operation(step, index)
    elif effect.memory and not effect.required:
        if effect.memory.stores and is_lost_store(step, index):
            _lose(step, index)
    elif not effect.required or (effect.kind == FENCE and _has_fence_beside(step, index)):
        return
    elif effect.kind == INTRINSIC and fits(step.trace.target.elided, effect.name):
        untracked[index] = f"is lowered to nothing at {step.stage.name}, as this target may do"
    elif effect.kind == INTRINSIC and _is_register_write(step, index):
        untracked[index] = f"becomes a write of a register at {step.stage.name}"
    elif _may_be_a_dead_load(step, index):
        untracked[index] = f"may have become a load that nothing uses at {step.stage.name}"
    elif _may_be_a_stray(step, index) or _lives_on_in_its_value(step, index):
        untracked[index] = f"cannot be told from the new nodes at {step.stage.name}"
    else:
        _lose(step, index)


def check_parts(step: Step, index: int) -> None:
    """A volatile or atomic access may be split, but each of its bytes must be in some piece."""
    old, new = step.earlier.pieces[index], step.stage.pieces[index]
    parts = {memory for _, memory in new}
    if len(parts) < len(new):
        return  # halves that were given one operand do not say which bytes they have
    for site, memory in old:
        if memory and memory not in parts and not _covers(parts, memory):
            heirs = step.newcomers.get(step.earlier.nodes[site].order, ())
            unclaimed = any(heir.name not in step.tagged for heir in heirs)
            if not (unclaimed or step.strays or tag_of(memory) in step.doubtful):
                step.history.mishaps.append(
                    Mishap("lost", index, step.stage, step.earlier, (site,))
                )
            return


def _covers(parts: set[MemoryOperand | None], whole: MemoryOperand) -> bool:
    spans = [(part.offset, part.size) for part in parts if part and part.size]
    if len(spans) < len(parts) or whole.size is None:
        return True
    reached = whole.offset
    for offset, size in sorted(spans):
        if offset <= reached:
            reached = max(reached, offset + size)
    return reached >= whole.offset + whole.size


def _lose(step: Step, index: int) -> None:
    step.history.mishaps.append(Mishap("lost", index, step.stage, step.earlier))


def _has_fence_beside(step: Step, index: int) -> bool:
    """Two fences with no effect between them may become one."""
    beside = step.effects[max(index - 1, 0) : index] + step.effects[index + 1 : index + 2]
    return any(effect.kind == FENCE for effect in beside)


def _is_register_write(step: Step, index: int) -> bool:
    order, old = step.old_node(index).order, step.earlier.nodes
    new = (node for name, node in step.stage.nodes.items() if name not in old)
    return any(node.order == order and copied_register(node) for node in new)


def _may_be_a_dead_load(step: Step, index: int) -> bool:
    """An intrinsic that reads through a pointer may become a plain load, and die in one stage."""
    effect, source = step.effects[index], step.trace.source
    return (
        effect.kind == INTRINSIC
        and not effect.ordered
        and source is not None
        and any(f"{name}.".startswith(f"{effect.name}.") for name in source.pointer_intrinsics)
    )


def _may_be_a_stray(step: Step, index: int) -> bool:
    """Only what is folded into its user changes its ORD, and a call, asm or fence never is."""
    keeps_order = step.effects[index].kind in (CALL, ASM, FENCE)
    return bool(step.strays) and not (keeps_order and step.old_node(index).order is not None)


def _lives_on_in_its_value(step: Step, index: int) -> bool:
    """Whether it may have become a node with no chain, or a part of the user of its value."""
    effect, heir = step.effects[index], _unchained_heir(step, index)
    if effect.kind == ACCESS:
        return heir is not None and (heir.name == step.old_node(index).name or bool(heir.memory))
    if effect.kind != INTRINSIC:
        return False
    return heir is not None or (not effect.ordered and step.old_node(index).name in step.valued)


def _unchained_heir(step: Step, index: int) -> Node | None:
    """The node that gives an effect's value, now that no chained node does."""
    old = step.old_node(index)
    if not old.types or old.types[0] in (CHAIN, GLUE):
        return None
    return step.stage.nodes.get(old.name) or step.unchained_newcomers.get(old.order)


def _strict_operation(step: Step, index: int) -> None:
    """It may be folded, or go on without a chain, so long as it stays on its side of each call."""
    history, stage = step.history, step.stage
    if step.trace.target.ignores_fp_environment:
        history.untracked[index] = f"loses its chain at {stage.name}, as all do on this target"
    elif index in history.unchained:
        history.untracked[index] = f"has no chain, and is replaced at {stage.name}"
    elif heir := _unchained_heir(step, index):
        history.unchained[index] = stage
        stage.pieces[index] = [Piece(heir.name)]
    elif (twin := _twin_beyond_call(step, index)) is not None:
        history.mishaps.append(Mishap("merged", index, stage, step.earlier, other=twin))
    elif _raises(step, index) and not (step.strays or _may_be_folded(step, index)):
        _lose(step, index)
    else:
        history.untracked[index] = f"is folded or merged at {stage.name}"


def _raises(step: Step, index: int) -> bool:
    return step.effects[index].raises and "nofpexcept" not in step.old_node(index).detail


def _may_be_folded(step: Step, index: int) -> bool:
    """Into a constant, into the user of its value, or into another of its sort."""
    node = step.old_node(index)
    if node.name in step.valued or not _has_variable_input(step, node):
        return True
    siblings = (each.order for each in step.stage.chained)  # built for the same instruction
    return step.old_opcodes[node.opcode] > 1 or (node.order is not None and node.order in siblings)


def _has_variable_input(step: Step, node: Node) -> bool:
    return any(type(each) is Use for each in inputs(node, step.earlier))


def _twin_beyond_call(step: Step, index: int) -> int | None:
    """The same operation on the same values, which lives on and must now serve for both."""
    node, earlier, history = step.old_node(index), step.earlier, step.history
    if not step.effects[index].required or not _has_variable_input(step, node):
        return None
    barriers = history.mask(lambda effect: effect.kind in (CALL, ASM, INTRINSIC) and effect.ordered)
    for other in earlier.pieces:
        twin = step.old_node(other)
        if (
            twin.opcode == node.opcode
            and (history.before[index] ^ history.before[other]) & barriers
            and inputs(twin, earlier) == inputs(node, earlier)
            and (heir := _unchained_heir(step, other))
            and (heir.name not in step.chained or _has_users_of(step, heir, node))
        ):
            return other
    return None


def _has_users_of(step: Step, heir: Node, gone: Node) -> bool:
    """An operation whose value is no longer needed goes without being merged."""
    old, new = Use(gone.name, 0), Use(heir.name, 0)
    return any(
        old in node.operands and name in step.stage.nodes and new in step.stage.nodes[name].operands
        for name, node in step.earlier.nodes.items()
    )
