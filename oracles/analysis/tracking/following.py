"""Follows a block's effects from one DAG to the next, and into the schedule.

A node's name does not last, and a folded load takes the ORD of its user. So an access is known by
the tag in its memory operand, and by name or ORD only among accesses that share a tag. Any other
effect stays with its node while that lives, and then passes to the new nodes that have its ORD.
"""

from collections import Counter

from dagfuzz.model.dag import MemoryOperand, Node
from dagfuzz.model.source import Source
from dagfuzz.model.trace import Schedule
from dagfuzz.oracles.analysis.graph import Graph
from dagfuzz.oracles.analysis.instruction_kinds import sequence_role
from dagfuzz.oracles.analysis.register_edges import scheduled_nodes
from dagfuzz.oracles.analysis.tracking.absence import note_absence, note_missing_bytes
from dagfuzz.oracles.analysis.tracking.accesses import is_ordered, overlap
from dagfuzz.oracles.analysis.tracking.history import Change, Effect, History
from dagfuzz.oracles.analysis.tracking.stage import Piece, Stage, dag_stage, schedule_stage
from dagfuzz.oracles.analysis.tracking.tags import place_tagged


def follow_dags(
    history: History, graphs: list[Graph], schedule: Schedule | None, source: Source | None
) -> None:
    stage = history.stages[0]
    if not stage.pieces:
        return
    for graph in graphs:
        if not graph.is_sound:
            why = f"is in a DAG that is damaged or partial at {graph.stage}"
            history.ambiguous.update(dict.fromkeys(stage.pieces, why))
            return
        stage = dag_stage(graph, stage.target, stage)
        _follow(history, stage, source)
    if schedule and schedule.complete:
        stage = schedule_stage(schedule, stage)
        _follow(history, stage, source)
        _note_clones(history, stage, scheduled_nodes(schedule))


def _follow(history: History, stage: Stage, source: Source | None) -> None:
    """Fills in the pieces of a new stage, and notes what went or was repeated on the way."""
    history.stages.append(stage)
    place_tagged(history, stage)
    absent = []
    for index, old in stage.earlier.pieces.items():
        effect, found = history.effects[index], stage.pieces.get(index)
        if found is None:
            if index in history.unchained:
                found = [piece for piece in old if piece.site in stage.nodes]
            elif effect.required or effect.kind != "access":
                found = _inherit(stage, effect, old)
            if not found:
                absent.append(index)
                continue
            if effect.kind == "intrinsic" and any(_is_plain(stage.nodes[s]) for s, _ in found):
                history.ambiguous[index] = f"becomes a plain access at {stage.name}"
                continue
            stage.pieces[index] = found
        if len(found) > 1 and effect.is_single:
            pair = _doing_the_same(stage, effect, index) or _original_and_part(old, found)
            history.changes += [Change("repeated", index, stage, pair)] if pair else []
        if found != old and effect.kind == "access" and effect.required:
            note_missing_bytes(history, stage, index)
    for index in absent:
        note_absence(history, stage, index, source)


def _inherit(stage: Stage, effect: Effect, old: list[Piece]) -> list[Piece]:
    """The pieces of an effect that no memory operand speaks for."""
    kept = [site for site, _ in old if site in stage.chained_names]
    heirs: list[Node] = []
    if stage.newcomers:
        for order in dict.fromkeys(stage.earlier.nodes[site].order for site, _ in old):
            heirs += stage.newcomers.get(order, ()) if order is not None else ()
        heirs = [heir for heir in heirs if heir.name not in kept]
    if len(kept) < len(old):
        heirs = _best_heirs(stage, effect, heirs)
    elif heirs:
        work = [(stage.nodes[site].opcode, stage.inputs(stage.nodes[site])) for site in kept]
        heirs = [heir for heir in heirs if (heir.opcode, stage.inputs(heir)) in work]
    return [Piece(site) for site in (*kept, *(heir.name for heir in heirs))]


def _is_plain(node: Node) -> bool:
    """An intrinsic that only loads or stores may be lowered to that, which may then move."""
    return node.opcode in ("load", "store") and not any(map(is_ordered, node.memory))


def _best_heirs(stage: Stage, effect: Effect, heirs: list[Node]) -> list[Node]:
    """An expansion has helpers too: constant loads, argument stores, other libcalls."""
    heirs = [heir for heir in heirs if not sequence_role(heir.opcode, stage.target)]
    if effect.kind not in ("call", "strict operation"):  # they may have a tagged load folded in
        heirs = [heir for heir in heirs if heir.name not in stage.tagged]
    if len(heirs) > 1:
        # Where nothing waits for the expansion, it ends in its call, or else in its last node.
        ending = list(filter(stage.is_call, heirs)) or heirs
        heirs = [h for h in heirs if stage.graph and h.name in stage.graph.on_chain] or ending[-1:]
    best = list(filter(stage.is_call, heirs)) or [heir for heir in heirs if not heir.memory]
    return best or (heirs if effect.kind != "call" else [])


def _doing_the_same(stage: Stage, effect: Effect, index: int) -> tuple[str, str] | None:
    """Two pieces with the very same memory operand, or with none, that were not two before.

    A target may give the halves of an access one operand: they differ in opcode or address. A copy
    of a load that was folded into its user differs too, but it has the ORD of that user.
    """
    old = stage.earlier.pieces[index]
    allowed = Counter(memory for _, memory in old)
    orders = {None, *(stage.earlier.nodes[site].order for site, _ in old)}
    alike: dict[MemoryOperand | None, list[Node]] = {}
    for site, memory in stage.pieces[index]:
        alike.setdefault(memory, []).append(stage.nodes[site])
    for memory, nodes in alike.items():
        if len(nodes) <= max(allowed[memory], 1):
            continue
        if memory and any(node.order not in orders for node in nodes):
            return nodes[0].name, nodes[-1].name
        seen: dict[object, str] = {}
        for node in nodes:
            if effect.kind == "access" and not memory and stage.is_call(node):
                continue  # a libcall's operands do not show its arguments
            operands = stage.inputs(node)
            work = node.opcode, operands[1:] if node.opcode == "store" else operands
            if seen.setdefault(work, node.name) != node.name:
                return seen[work], node.name
    return None


def _original_and_part(old: list[Piece], new: list[Piece]) -> tuple[str, str] | None:
    """An access that was narrowed for one user, and that lives on for another."""
    whole = old[0].memory
    if len(old) == 1 and whole and old[0] in new:
        for site, memory in new:
            if memory and memory != whole and overlap(memory, whole):
                return old[0].site, site
    return None


def _note_clones(history: History, stage: Stage, scheduled: list[Node]) -> None:
    """The scheduler's clone of a node has the name of the original."""
    if len(scheduled) > len(stage.nodes):
        counts = Counter(node.name for node in scheduled)
        for index in stage.pieces:
            cloned = [site for site in stage.sites_of(index) if counts[site] > 1]
            if cloned and history.effects[index].ordered:
                history.changes.append(Change("repeated", index, stage, (cloned[0],) * 2))
