"""Follows a block's effects from one DAG to the next, and into the schedule.

A node's name does not last, and a folded load takes the ORD of its user. So an access is known by
the tag in its memory operand, and by name or ORD only among accesses that share a tag. Any other
effect stays with its node while that lives, and then passes to the new nodes that have its ORD.
"""

from dagfuzz.model.dag import Node
from dagfuzz.oracles.analysis.tracking.model import (
    ACCESS,
    CALL,
    INTRINSIC,
    STRICT,
    Piece,
    is_ordered,
)
from dagfuzz.oracles.analysis.tracking.nodes import is_call
from dagfuzz.oracles.analysis.tracking.repeats import check_repeats, is_copy
from dagfuzz.oracles.analysis.tracking.step import Step
from dagfuzz.oracles.analysis.tracking.tags import Owners, place_tagged
from dagfuzz.oracles.analysis.tracking.vanishing import check_parts, explain_absence


def follow(step: Step, owners: Owners) -> None:
    """Fills in the pieces of the step's stage, and notes what was lost or repeated on the way."""
    place_tagged(step, owners)
    pieces, effects, absent = step.stage.pieces, step.effects, []
    for index, old in step.earlier.pieces.items():
        found = pieces.get(index)
        if found is None:
            found = _inherit(step, index, old)
            if not found:
                absent.append(index)
                continue
            if effects[index].kind == INTRINSIC and _is_plain_access(step, found):
                step.history.untracked[index] = f"becomes a plain access at {step.stage.name}"
                continue
            pieces[index] = found
        if len(found) > 1 and effects[index].is_exact:
            check_repeats(step, index)
        if found != old and effects[index].kind == ACCESS and effects[index].required:
            check_parts(step, index)
    for index in absent:
        explain_absence(step, index)


def _inherit(step: Step, index: int, old: list[Piece]) -> list[Piece]:
    """The pieces of an effect that no memory operand speaks for."""
    effect = step.effects[index]
    if index in step.history.unchained:
        return [piece for piece in old if piece.site in step.stage.nodes]
    if effect.kind == ACCESS and not effect.required:
        return []
    kept = [site for site, _ in old if _is_same(step, site)]
    heirs: list[Node] = []
    if step.newcomers:
        for order in dict.fromkeys(step.earlier.nodes[site].order for site, _ in old):
            heirs += step.newcomers.get(order, ()) if order is not None else ()
        heirs = [heir for heir in heirs if heir.name not in kept]
    if len(kept) < len(old):
        heirs = _best_heirs(step, effect.kind, heirs)
    elif heirs:
        heirs = [heir for heir in heirs if any(is_copy(step.stage, heir, site) for site in kept)]
    return [Piece(site) for site in (*kept, *(heir.name for heir in heirs))]


def _is_plain_access(step: Step, pieces: list[Piece]) -> bool:
    """An intrinsic that only loads or stores may be lowered to that, which may then move."""
    nodes = [step.stage.nodes[site] for site, _ in pieces]
    return any(
        node.opcode in ("load", "store") and not any(map(is_ordered, node.memory)) for node in nodes
    )


def _is_same(step: Step, site: str) -> bool:
    """Up to LLVM 3.7 a name is an address, which a later node may be given."""
    if site not in step.chained:
        return False
    old, new = step.earlier.nodes[site], step.stage.nodes[site]
    return site[0] == "t" or old.opcode == new.opcode or old.order == new.order is not None


def _best_heirs(step: Step, kind: str, heirs: list[Node]) -> list[Node]:
    """An expansion has helpers too: constant loads, argument stores, other library calls."""
    heirs = [heir for heir in heirs if not heir.opcode.startswith(step.markers)]
    if kind not in (CALL, STRICT):  # those two may have a tagged load folded into them
        heirs = [heir for heir in heirs if heir.name not in step.tagged]
    if len(heirs) > 1:
        # Where nothing waits for the expansion, it ends in its call, or else in its last node.
        ending = [heir for heir in heirs if is_call(heir, step.stage.nodes)] or heirs
        heirs = [heir for heir in heirs if heir.name in step.on_chain] or ending[-1:]
    calls = [heir for heir in heirs if is_call(heir, step.stage.nodes)]
    return calls or [heir for heir in heirs if not heir.memory] or (heirs if kind != CALL else [])
