"""Gives each memory operand of a stage to the access whose tag it has.

Accesses share a tag when the IR was not tagged, or when a pass before selection made their
addresses one value. Those are told apart by name, by ORD, by input chain, or by elimination.
"""

from typing import NamedTuple

from dagfuzz.model.dag import MemoryOperand, Node
from dagfuzz.oracles.analysis.tracking.accesses import Tag, is_ordered, is_within, overlap, tag_of
from dagfuzz.oracles.analysis.tracking.history import History
from dagfuzz.oracles.analysis.tracking.stage import Piece, Stage

MAX_CLAIMS = 32  # more accesses than this with nothing to tell them apart are left untracked


class _Claim(NamedTuple):
    """A piece of the earlier stage."""

    effect: int | None  # None if it was already contested
    memory: MemoryOperand


_Claims = dict[tuple[Tag, str, object], list[_Claim]]


def place_tagged(history: History, stage: Stage) -> None:
    owners, va_orders = history.owners, history.stages[0].va_orders
    pieces, followed, tagged = stage.pieces, stage.earlier.pieces, stage.tagged
    shared = []
    for node in stage.chained if owners else ():
        for memory in node.memory:
            candidates = owners.get((memory.base, memory.loads, memory.stores))
            if candidates is None or node.order in va_orders:
                continue
            if len(candidates) > 1:
                shared.append(Piece(node.name, memory))
            elif candidates[0] in followed:
                tagged.add(node.name)
                pieces.setdefault(candidates[0], []).append(Piece(node.name, memory))
    if shared:
        claims = _claims(stage, owners)
        shared = [piece for piece in shared if not _settle(stage, claims, piece, "name", "order")]
        stage.contested = [
            piece for piece in shared if not _settle(stage, claims, piece, "chain", "gone")
        ]


def _marks(stage: Stage, node: Node) -> dict[str, object]:
    chains = stage.graph.chains.get(node.name) if stage.graph else None
    return {"name": node.name, "order": node.order, "chain": chains and chains[0], "gone": True}


def _claims(stage: Stage, owners: dict[Tag, list[int]]) -> _Claims:
    earlier = stage.earlier
    pieces: list[tuple[int | None, Piece]] = [(None, piece) for piece in earlier.contested]
    for candidates in owners.values():
        if len(candidates) > 1:
            pieces += (
                (each, piece) for each in candidates for piece in earlier.pieces.get(each, ())
            )
    claims: _Claims = {}
    for index, (site, memory) in pieces:
        if memory:
            node, tag = earlier.nodes[site], tag_of(memory)
            claim = _Claim(index, memory)
            if site in stage.nodes:
                marks: dict[str, object] = {"name": site, "order": node.order}
            else:
                marks = _marks(earlier, node)
            for mark, value in marks.items():
                claims.setdefault((tag, mark, value), []).append(claim)
    return claims


def _settle(stage: Stage, claims: _Claims, piece: Piece, *marks: str) -> bool:
    """Gives a piece to the one access that fits it by the first of these marks that any does."""
    node, memory = stage.nodes[piece.site], piece.memory
    assert memory
    tag = tag_of(memory)
    values = {"name": node.name} if (tag, "name", node.name) in claims else _marks(stage, node)
    for mark in marks:
        rivals = claims.get((tag, mark, values[mark]), []) if values.get(mark) is not None else []
        if len(rivals) > MAX_CLAIMS:
            return False
        if mark != "name":
            rivals = [each for each in rivals if _may_become(stage, each, node, memory, mark)]
        elif len(rivals) > 1:
            rivals = [each for each in rivals if overlap(each.memory, memory)]
        if fits := {each.effect for each in rivals}:
            index = fits.pop()
            if fits or index is None:
                return False
            stage.tagged.add(node.name)
            stage.pieces.setdefault(index, []).append(piece)
            return True
    return False


def _may_become(stage: Stage, claim: _Claim, node: Node, memory: MemoryOperand, mark: str) -> bool:
    if not overlap(claim.memory, memory) or is_ordered(claim.memory) != is_ordered(memory):
        return False
    if mark == "order" or claim.effect is None:
        return True
    # An access that is already whole again is not the source of a further node.
    return all(
        not (placed and is_within(claim.memory, placed))
        or stage.nodes[site].order == node.order is not None
        for site, placed in stage.pieces.get(claim.effect, ())
    )
