"""Finds the effects in a block's first DAG."""

from collections.abc import Mapping

from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.source import Address, Source
from dagfuzz.oracles.analysis.graph import Graph
from dagfuzz.oracles.analysis.tracking.model import (
    CALL,
    INTRINSIC,
    STRICT,
    Effect,
    History,
    Piece,
    Stage,
    Tag,
)
from dagfuzz.oracles.analysis.tracking.nodes import PLUMBING, effects_of
from dagfuzz.oracles.analysis.tracking.strict_fp import can_raise, rounds


def stage_of(graph: Graph) -> Stage:
    live, chains, glues = graph.live, graph.chains, graph.glues
    linked = [name for name in live if name in chains or name in glues]
    chained = [
        node for name in linked if (node := live[name]).opcode not in PLUMBING and name in chains
    ]
    return Stage(graph.stage, nodes=live, graph=graph, linked=linked, chained=chained)


def start_history(
    block: int, graph: Graph, target: TargetFacts, source: Source | None, loose: Mapping[Tag, str]
) -> History:
    """The effects of a first DAG, and the order that it gives them.

    `loose` has the root of each access that may alias others. With a `source`, the DAG was built
    from IR, and so it is the order of the instructions that binds.
    """
    stage = stage_of(graph)
    history = History(block, [], [stage])
    effects, chains, glues = history.effects, graph.chains, graph.glues
    upstream: dict[str, int] = {}
    wholes: dict[object, int] = {}
    for name in stage.linked:
        node, before = graph.live[name], 0
        for used in (*chains.get(name, ()), *glues.get(name, ())):
            before |= upstream.get(used, 0)
        upstream[name] = before
        if name not in chains or node.opcode in PLUMBING:
            continue
        for effect in effects_of(node, graph.nodes, target):
            memory, index = effect.memory, len(effects)
            if memory and memory.base and effect.place:
                tag = memory.base, memory.loads, memory.stores
                effect.open_root = loose.get(tag, "")
                if source and memory.size and node.order is not None:
                    start = effect.place.root, effect.place.offset - memory.offset
                    index = wholes.setdefault((tag, node.order, effect.ordered, start), index)
            elif effect.kind == INTRINSIC and not effect.required:
                effect.required = name in graph.chain_users
            elif effect.kind == STRICT:
                effect.raises = can_raise(node, graph.nodes, source)
                effect.required = effect.raises or rounds(node, source)
            if index < len(effects):
                _widen(effects[index], effect)
            else:
                effects.append(effect)
                history.before.append(before)
            piece = Piece(name, memory if memory and memory.base else None)
            stage.pieces.setdefault(index, []).append(piece)
            upstream[name] |= 1 << index
    _apply_positions(history, binding=source is not None)
    return history


def _widen(whole: Effect, part: Effect) -> None:
    """A `memcpy`, or an access to an aggregate, is in pieces from the start."""
    assert whole.memory and whole.memory.size and whole.place and part.memory and part.memory.size
    start = min(whole.memory.offset, part.memory.offset)
    end = max(whole.memory.offset + whole.memory.size, part.memory.offset + part.memory.size)
    whole.place = Address(whole.place.root, whole.place.offset + start - whole.memory.offset)
    whole.memory = whole.memory._replace(offset=start, size=end - start)


def _apply_positions(history: History, binding: bool) -> None:
    """The pieces of one instruction need no order among themselves."""
    at: dict[int, int] = {}
    for index, effect in enumerate(history.effects):
        if effect.position is not None:
            at[effect.position] = at.get(effect.position, 0) | 1 << index
    earlier: dict[int, int] = {}
    so_far = 0
    for position in sorted(at) if binding else ():
        earlier[position] = so_far
        so_far |= at[position]
    # A `memset` that becomes a call need not wait for a strict operation, as a real call must.
    strict = history.mask(lambda effect: effect.kind == STRICT)
    for index, effect in enumerate(history.effects):
        if effect.position is not None and binding:
            exempt = (
                strict & ~history.before[index]
                if effect.kind == CALL and not effect.name.startswith("@")
                else 0
            )
            history.before[index] = earlier[effect.position] & ~exempt
        elif effect.position is not None:
            history.before[index] &= ~at[effect.position]
