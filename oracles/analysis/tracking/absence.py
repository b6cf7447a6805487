"""Says what became of an effect that a stage has no piece of: it is ambiguous, or it is gone.

It is gone only when no node is left that could be doing its work.
"""

from dagfuzz.model.dag import CHAIN, GLUE, MemoryOperand, Node, Use
from dagfuzz.model.source import Source
from dagfuzz.oracles.analysis.register_edges import copied_register
from dagfuzz.oracles.analysis.tracking.accesses import tag_of
from dagfuzz.oracles.analysis.tracking.history import Change, Effect, History
from dagfuzz.oracles.analysis.tracking.stage import Piece, Stage

_NO_VALUE = ("undef", "poison")


def _is_empty_part(effect: Effect, node: Node) -> bool:
    """The parts of a scalable store all have an unknown size."""
    size = effect.memory and effect.memory.size
    is_whole = size and [each.size for each in node.memory] == [size]
    return not is_whole and node.opcode == "store" and node.operands[1][0] in _NO_VALUE


def note_absence(history: History, stage: Stage, index: int, source: Source | None) -> None:
    effect, old = history.effects[index], stage.old_node(index)
    why = ""
    if effect.memory and tag_of(effect.memory) in stage.contested_tags:
        why = "shares its tag with another access at {}"
    elif not effect.required and _is_empty_part(effect, old):
        why = "is left with a part that stores nothing at {}"
    elif effect.memory and not effect.required:
        why = "may have lost its tag at {}" if _has_untagged_heir(stage, effect.memory, old) else ""
    elif effect.kind != "strict operation":
        why = _possible_heir(stage, effect, old, source) if effect.required else ""
    elif stage.target.ignores_fp_environment:
        why = "loses its chain at {}, as all do on this target"
    elif index in history.unchained:
        why = "has no chain, and is replaced at {}"
    elif heir := _unchained_heir(stage, old):
        history.unchained[index], stage.pieces[index] = stage, [Piece(heir.name)]
        return
    elif (other := _duplicate_beyond_call(history, stage, index)) is not None:
        history.changes.append(Change("merged", index, stage, other=other))
        return
    elif stage.strays or _can_be_folded(stage, old):
        why = "is folded or merged at {}"
    if why:
        history.ambiguous[index] = why.format(stage.name)
    else:
        history.changes.append(Change("gone", index, stage))


def _has_untagged_heir(stage: Stage, memory: MemoryOperand, old: Node) -> bool:
    """Whether a node with no tag may be what is left of a plain access."""
    heirs = [node for node in stage.newcomers.get(old.order, ()) if node.name not in stage.tagged]
    if memory.stores:
        return bool(heirs) or old.name in stage.nodes or stage.has_unclaimed_store
    heirs += [*stage.strays, *filter(None, [stage.nodes.get(old.name)])]
    return any(each.loads and not each.base for node in heirs for each in node.memory) or any(
        node.order == old.order and stage.is_call(node) for node in heirs
    )


def _possible_heir(stage: Stage, effect: Effect, old: Node, source: Source | None) -> str:
    """What could be doing the work of an effect, in words."""
    heir = _unchained_heir(stage, old)
    # Only what is folded into its user changes its ORD, and a call, asm or fence never is.
    keeps_order = effect.kind in ("call", "asm", "fence") and old.order is not None
    has_heir = bool(stage.strays) and not keeps_order
    if effect.kind == "access" and heir:
        has_heir |= heir.name == old.name or bool(heir.memory)
    elif effect.kind == "intrinsic":
        new = (node for name, node in stage.nodes.items() if name not in stage.earlier.nodes)
        if any(node.order == old.order and copied_register(node) for node in new):
            return "becomes a write of a register at {}"
        through_pointer = source.pointer_intrinsics if source and not effect.ordered else ()
        if any(f"{name}.".startswith(f"{effect.name}.") for name in through_pointer):
            return "may have become a load that nothing uses at {}"
        has_heir |= heir is not None or (not effect.ordered and old.name in stage.earlier.valued)
    return "cannot be told from the new nodes at {}" if has_heir else ""


def _unchained_heir(stage: Stage, old: Node) -> Node | None:
    """The node that gives an effect's value, now that no chained node does."""
    if not old.types or old.types[0] in (CHAIN, GLUE):
        return None
    return stage.nodes.get(old.name) or stage.unchained_newcomers.get(old.order)


def _can_be_folded(stage: Stage, old: Node) -> bool:
    """Into a constant, into the user of its value, or into another of its sort."""
    earlier = stage.earlier
    if old.name in earlier.valued or Use not in map(type, earlier.inputs(old)):
        return True
    siblings = (each.order for each in stage.chained)  # built for the same instruction
    return earlier.chained_opcodes[old.opcode] > 1 or (
        old.order is not None and old.order in siblings
    )


def _duplicate_beyond_call(history: History, stage: Stage, index: int) -> int | None:
    """The same operation on the same values, which lives on and must now serve for both."""
    node, earlier = stage.old_node(index), stage.earlier
    if not history.effects[index].required or Use not in map(type, earlier.inputs(node)):
        return None
    calls = history.mask(lambda effect: effect.is_opaque)
    for other in earlier.pieces:
        duplicate = stage.old_node(other)
        if (
            duplicate.opcode == node.opcode
            and (history.before[index] ^ history.before[other]) & calls
            and earlier.inputs(duplicate) == earlier.inputs(node)
            and (heir := _unchained_heir(stage, duplicate))
            and (heir.name not in stage.chained_names or _has_users_of(stage, heir, node))
        ):
            return other
    return None


def _has_users_of(stage: Stage, heir: Node, gone: Node) -> bool:
    """An operation whose value is no longer needed goes without being merged."""
    old, new = Use(gone.name, 0), Use(heir.name, 0)
    return any(
        old in node.operands and name in stage.nodes and new in stage.nodes[name].operands
        for name, node in stage.earlier.nodes.items()
    )


def note_missing_bytes(history: History, stage: Stage, index: int) -> None:
    """Notes a part of an access that is in none of its new pieces."""
    parts = {memory for _, memory in stage.pieces[index]}
    if len(parts) < len(stage.pieces[index]):
        return  # halves that were given one operand have an unknown byte range
    for site, memory in stage.earlier.pieces[index]:
        if memory and memory not in parts and not _covers(parts, memory):
            heirs = stage.newcomers.get(stage.earlier.nodes[site].order, ())
            unclaimed = any(heir.name not in stage.tagged for heir in heirs)
            if not (unclaimed or stage.strays or tag_of(memory) in stage.contested_tags):
                history.changes.append(Change("gone", index, stage, (site,)))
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
