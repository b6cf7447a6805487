"""Finds the effects in a block's first DAG."""

import re
from collections.abc import Mapping

from dagfuzz.model.dag import CHAIN, GLUE, MemoryOperand, Node
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.source import Address, Source
from dagfuzz.oracles.analysis.graph import Graph
from dagfuzz.oracles.analysis.instruction_kinds import PLUMBING, is_call
from dagfuzz.oracles.analysis.operands import constant_of, place_of, symbol_of
from dagfuzz.oracles.analysis.tracking.accesses import Tag, is_ordered, tag_of
from dagfuzz.oracles.analysis.tracking.history import Change, Effect, History
from dagfuzz.oracles.analysis.tracking.stage import Piece, dag_stage
from dagfuzz.oracles.analysis.tracking.strict_fp import can_raise, rounds

_ENVIRONMENTAL = ("trap", "debugtrap", "ubsantrap", "stackmap", "set_rounding", "reset_fpenv")
_NAMED_BASE = ("%ir.", "@", "`")
_STACK_GUARD = re.compile(r"stack_chk_guard|StackGuard|security_cookie|guard_local|ssp_canary")


def start_history(
    block: int, graph: Graph, target: TargetFacts, source: Source | None, loose: Mapping[Tag, str]
) -> History:
    """The effects of a first DAG, and the order that it gives them.

    `loose` has the root of each access that may alias others. With a `source`, the DAG was built
    from IR, and so it is the order of the instructions that binds.
    """
    stage = dag_stage(graph, target)
    history = History(block, [stage])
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
        for effect in _effects_of(node, graph.nodes, target):
            memory, index = effect.memory, len(effects)
            if memory and memory.base and effect.place:
                tag = tag_of(memory)
                effect.open_root = loose.get(tag, "")
                if source and memory.size and node.order is not None:
                    start = effect.place.root, effect.place.offset - memory.offset
                    index = wholes.setdefault((tag, node.order, effect.ordered, start), index)
            elif effect.kind == "intrinsic" and not effect.required:
                effect.required = name in graph.chain_users
            elif effect.kind == "strict operation":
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
    if graph.stage == "Initial" and len(graph.nodes) > len(graph.live):
        _note_dead(history, graph, binding=source is not None)
    return history


def _effects_of(node: Node, nodes: Mapping[str, Node], target: TargetFacts) -> list[Effect]:
    """What a chained node does that must be followed: as a rule one thing, or nothing."""
    name, opcode, _, operands, _, _, order = node
    is_effectful = opcode in target.effectful_nodes
    if opcode not in ("load", "store") and not is_effectful and is_call(node, target, nodes):
        return [Effect("call", name, order, name=symbol_of(node, nodes))]
    if node.memory:
        return [effect for each in node.memory if (effect := _access(node, each, nodes))]
    if is_effectful or opcode.startswith("llvm.") or opcode in _ENVIRONMENTAL:
        # One that gives a value may do no more than read, and two of those need no order.
        ordered = node.types[0] in (CHAIN, GLUE) or is_effectful
        return [Effect("intrinsic", name, order, ordered, ordered, name=opcode)]
    if opcode.startswith("inlineasm"):
        flags = constant_of(operands[3], nodes) if len(operands) > 3 else None
        return [Effect("asm", name, order)] if flags and flags & 1 else []
    if opcode == "strict_fp_round" and constant_of(operands[-1], nodes) == 1:
        return []  # marked as exact: it narrows a value that was passed in a wider register
    if opcode.startswith("strict_"):
        return [Effect("strict operation", name, order, False, False, name=opcode)]
    return [Effect("fence", name, order)] if opcode == "AtomicFence" else []


def _access(node: Node, memory: MemoryOperand, nodes: Mapping[str, Node]) -> Effect | None:
    ordered = is_ordered(memory)
    followed = memory.base.startswith(_NAMED_BASE) if memory.base else ordered
    if not followed or (memory.invariant and not ordered):
        return None
    if ordered and _STACK_GUARD.search(memory.base):
        return Effect("access", node.name, node.order, False, True, memory, floats=True)
    required = ordered or bool(memory.ordering)
    return Effect("access", node.name, node.order, ordered, required, memory, place_of(node, nodes))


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
    strict = history.mask(lambda effect: effect.kind == "strict operation")
    for index, effect in enumerate(history.effects):
        if effect.position is not None and binding:
            exempt = (
                strict & ~history.before[index]
                if effect.kind == "call" and not effect.name.startswith("@")
                else 0
            )
            history.before[index] = earlier[effect.position] & ~exempt
        elif effect.position is not None:
            history.before[index] &= ~at[effect.position]


def _note_dead(history: History, graph: Graph, binding: bool) -> None:
    """Effects that were built, but that the root does not reach."""
    stage, effects = history.stages[0], history.effects
    replaced = {node.order for node in stage.chained} - {None}
    tags = {tag_of(effect.memory) for effect in effects if effect.memory}
    latest = max((e.position or 0 for e in effects if e.ordered and binding), default=0)
    for name, node in graph.nodes.items():
        # Lowering may build a node, and then something else for the same instruction.
        if (
            name in graph.live
            or node.order in replaced
            or CHAIN not in map(graph.kind, node.operands)
        ):
            continue
        for effect in _effects_of(node, graph.nodes, stage.target):
            if node.order is None and effect.memory and tag_of(effect.memory) in tags:
                continue
            # Even one that only reads is waited for by the next effect.
            awaited = effect.kind == "intrinsic" and (effect.position or latest) < latest
            if effect.ordered or awaited or (effect.memory and effect.memory.stores):
                history.changes.append(Change("dead", len(effects), stage, (name,)))
                effects.append(effect)
