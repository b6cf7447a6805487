"""Edits that break a real trace, for `blind_spots.py`. Nothing here imports an oracle.

Each edit picks its place at random and returns the damaged trace with a note, or None if the trace
offers no place. An edit counts only if it really changes what the code does or whether it can be
emitted, which is decided here with plain graph searches. What would follow the damaged stage is
cut off, so that an oracle cannot get away with noticing that two stages differ.
"""

from dataclasses import replace
from itertools import combinations, pairwise

import networkx as nx
from rewiring import (
    all_rewired,
    also_waiting_for,
    are_distinct,
    bypassed,
    chain_out,
    chains_in,
    glue_in,
    is_call,
    is_effect,
    is_start,
    live_edges,
    live_effects,
    rewired,
    sequence_of,
    used_by,
)

from dagfuzz.model.dag import CHAIN, GLUE, Use
from dagfuzz.model.trace import Schedule, Unit


def cut_chain(trace, rng):
    """A node takes an earlier chain, so that two live effects are left with no order."""
    index, stage, dag = _some_stage(trace, rng, effects=2)
    effects = [node.name for node in live_effects(dag)]
    ordered = {name: nx.descendants(live_edges(dag), name) for name in effects}
    after_effect = set(effects).union(*ordered.values())
    edges = [(dag.nodes[n], use) for n in live_edges(dag) for use in chains_in(dag.nodes[n], dag)]
    edges = [(node, use) for node, use in edges if use.node in after_effect]
    for node, use in _shuffled(edges, rng)[:20] if len(effects) > 1 else ():
        earlier = rng.choice([Use("t0"), *chains_in(dag.nodes[use.node], dag)])
        nodes = dag.nodes | {node.name: rewired(node, {use: earlier})}
        # The root still waits for what was skipped, or this would drop an effect instead.
        cut = also_waiting_for(use, replace(dag, nodes=nodes))
        for first in effects:
            for second in sorted(ordered[first] - nx.descendants(live_edges(cut), first)):
                if second in ordered and are_distinct(dag.nodes[first], dag.nodes[second]):
                    note = f"{node.name} skips {use.node}: {first} and {second} lose their order"
                    return _ending_with(trace, index, stage, cut), note
    return None


def reorder_memory(trace, rng):
    """Two plain accesses to one address, one a store, lose their chain and change places."""
    index, block = _some_scheduled(trace, rng)
    if block is None:
        return None
    initial, selected = block.dags[0], block.dags[-1]
    accesses = [initial.nodes[name] for name in live_edges(initial)]
    accesses = [n for n in accesses if n.opcode in ("load", "store") and not is_effect(n, initial)]
    for pair in _shuffled(combinations(accesses, 2), rng):
        if pair[0].operands[-2] != pair[1].operands[-2] or {n.opcode for n in pair} == {"load"}:
            continue
        found = [_unit_of_access(node.memory[0], block.schedule) for node in pair]
        if None in found or found[0] == found[1]:
            continue
        early, late = (block.schedule.units[at].nodes for at in sorted(found))
        if len(early) > 1 or len(late) > 1 or not chains_in(early[0], selected):
            continue
        # The earlier access leaves its place in the chain, and follows the later one instead.
        moved, passed = selected.nodes[early[0].name], selected.nodes[late[0].name]
        old, out = chains_in(moved, selected)[0], chain_out(moved)
        nodes = all_rewired(selected.nodes, {out: old})
        nodes[moved.name] = rewired(moved, {old: chain_out(passed)})
        dag = also_waiting_for(out, replace(selected, nodes=nodes))
        if schedule := _scheduled_like(block.schedule, dag):
            note = f"{moved.name} now follows {passed.name}"
            return _ending_with(trace, index, len(block.dags) - 1, dag, schedule), note
    return None


def swap_units(trace, rng):
    """A unit changes places with one whose result it uses."""
    index, block = _some_scheduled(trace, rng)
    units = list(block.schedule.units) if block else []
    place = {node.name: at for at, unit in reversed(list(enumerate(units))) for node in unit.nodes}
    pairs = [
        (place.get(used, at), at) for at, unit in enumerate(units) for used in used_by(unit.nodes)
    ]
    for a, b in _shuffled([(a, b) for a, b in pairs if a < b], rng)[:1]:
        units[a], units[b] = units[b], units[a]
        return _rescheduled(trace, index, units), f"units {a} and {b} change places"
    return None


def split_run(trace, rng):
    """The unit before a glued sequence moves into it, where no operand stands in the way."""
    index, block = _some_scheduled(trace, rng)
    units = block.schedule.units if block else ()
    places = [(at, cut) for at in range(1, len(units)) for cut in range(1, len(units[at].nodes))]
    for at, cut in _shuffled(places, rng):
        intruder, (number, run) = units[at - 1], units[at]
        if used_by(run[:cut]).isdisjoint(node.name for node in intruder.nodes):
            middle = Unit(number, run[:cut]), intruder, Unit(len(units), run[cut:])
            damaged = _rescheduled(trace, index, [*units[: at - 1], *middle, *units[at + 1 :]])
            return damaged, f"unit {at - 1} now comes before {run[cut].name}"
    return None


def nest_in_dag(trace, rng):
    """A call sequence is chained inside the one after it, as a copy for an argument might be."""
    index, stage, dag = _some_stage(trace, rng, first=0)
    edges = live_edges(dag)
    starts = [dag.nodes[name] for name in edges if is_start(dag.nodes[name])]
    for early, late in _shuffled(combinations(starts, 2), rng):
        if nx.has_path(edges, late.name, early.name):
            early, late = late, early
        if nx.has_path(edges, early.name, late.name):
            old, older = chains_in(late, dag)[0], chains_in(early, dag)[0]
            nodes = all_rewired(dag.nodes, {chain_out(late): old})
            nodes[late.name] = rewired(late, {old: older})
            nodes[early.name] = rewired(early, {older: chain_out(late)})
            damaged = _ending_with(trace, index, stage, replace(dag, nodes=nodes))
            return damaged, f"{late.name} now comes before {early.name}"
    return None


def nest_in_code(trace, rng):
    """A sequence starts just before the one ahead of it ends."""
    for index, block in _shuffled(enumerate(trace.machine.blocks), rng):
        code = list(block.instructions)
        marks = [at for at, each in enumerate(code) if each.opcode.startswith("ADJCALLSTACK")]
        for end, start in _shuffled(pairwise(marks), rng):
            if is_start(code[start]):
                code.insert(end, code.pop(start))
                return _recoded(trace, index, code), f"{block.name}: {start} moves to {end}"
    return None


def drop_effect(trace, rng):
    """A volatile or atomic access, or a whole call, is bypassed."""
    index, stage, dag = _some_stage(trace, rng, effects=1)
    for node in _shuffled(live_effects(dag), rng)[:1]:
        nodes = dag.nodes
        for name in [node.name] if node.memory and not is_call(node) else sequence_of(node, dag):
            nodes = bypassed(nodes[name], replace(dag, nodes=nodes))
        if nodes[dag.root] is not nodes[node.name]:
            damaged = _ending_with(trace, index, stage, replace(dag, nodes=nodes))
            return damaged, f"{node.name} is bypassed"
    return None


def double_effect(trace, rng):
    """A volatile or atomic access, or a whole call, happens a second time."""
    index, stage, dag = _some_stage(trace, rng, effects=1)
    for node in _shuffled(live_effects(dag), rng)[:1]:
        names = [node.name] if not is_call(node) else sequence_of(node, dag)
        first, last = dag.nodes[names[0]], dag.nodes[names[-1]]
        glued = not is_call(node) and (GLUE in node.types or glue_in(node, dag))
        if glued or CHAIN not in last.types or last.name == dag.root:
            return None
        twins = {name: f"t{60000 + at}" for at, name in enumerate(names)}
        results = {
            Use(name, at): Use(twin, at)
            for name, twin in twins.items()
            for at in range(len(dag.nodes[name].types))
        }
        # The twin goes first, so that the original keeps its users.
        start = chains_in(first, dag)[0]
        nodes = dag.nodes | {first.name: rewired(first, {start: results[chain_out(last)]})}
        for name, twin in twins.items():
            nodes[twin] = rewired(dag.nodes[name], results)._replace(name=twin)
        damaged = replace(dag, nodes=nodes)
        if nx.is_directed_acyclic_graph(live_edges(damaged)):
            return _ending_with(trace, index, stage, damaged), f"{node.name} is repeated"
    return None


def clobber_register(trace, rng):
    """Another of the block's writers of a register is repeated between a write and its read."""
    places = []
    for index, block in enumerate(trace.machine.blocks):
        written, writers = {}, {}
        for at, each in enumerate(block.instructions):
            physical = [o for o in each.operands if o.is_physical and "undef" not in o.flags]
            for operand in sorted(physical, key=lambda operand: operand.defines):
                if operand.text in trace.target.reserved:
                    continue
                if operand.defines:
                    written[operand.text] = at
                    writers.setdefault(operand.text, []).append(each)
                elif operand.text in written:
                    places.append((index, written[operand.text], at, operand.text, writers))
    for index, write, read, register, writers in _shuffled(places, rng):
        code = list(trace.machine.blocks[index].instructions)
        others = [w for w in writers[register] if _inputs(w) != _inputs(code[write])]
        others = [w for w in others if not w.opcode.startswith("ADJCALLSTACK")]
        if others:
            intruder, at = rng.choice(others), rng.randint(write + 1, read)
            note = f"{intruder.text[:90]} now writes {register} before {code[read].text[:90]}"
            code.insert(at, intruder)
            return _recoded(trace, index, code), note
    return None


EDITS = (
    cut_chain,
    reorder_memory,
    swap_units,
    split_run,
    nest_in_dag,
    nest_in_code,
    drop_effect,
    double_effect,
    clobber_register,
)


def _shuffled(items, rng):
    items = list(items)
    rng.shuffle(items)
    return items


def _some_stage(trace, rng, first=1, effects=0):
    """The first DAG is what the program asks for, so most edits leave it alone."""
    blocks = [at for at, b in enumerate(trace.blocks) if len(live_effects(b.dags[0])) >= effects]
    index = rng.choice(blocks or [0])
    stage = rng.randrange(first, len(trace.blocks[index].dags))
    return index, stage, trace.blocks[index].dags[stage]


def _some_scheduled(trace, rng):
    scheduled = [(at, b) for at, b in enumerate(trace.blocks) if b.schedule and b.schedule.units]
    return rng.choice(scheduled) if scheduled else (None, None)


def _ending_with(trace, index, stage, dag, schedule=None):
    block = trace.blocks[index]
    block = replace(block, dags=[*block.dags[:stage], dag], matches=[], schedule=schedule)
    return replace(trace, blocks=[*trace.blocks[:index], block], machine=None)


def _rescheduled(trace, index, units):
    dags = trace.blocks[index].dags
    return _ending_with(trace, index, len(dags) - 1, dags[-1], Schedule(tuple(units)))


def _recoded(trace, index, code):
    blocks = list(trace.machine.blocks)
    blocks[index] = blocks[index]._replace(instructions=tuple(code))
    return replace(trace, machine=replace(trace.machine, blocks=tuple(blocks)))


def _inputs(instruction):
    return instruction.opcode, [o.text for o in instruction.operands if not o.defines]


def _unit_of_access(access, schedule):
    """The place of the one unit that makes this access, and no other."""
    found = [
        at
        for at, unit in enumerate(schedule.units)
        for node in unit.nodes
        if access.base in [m.base for m in node.memory]
        and [(m.size, m.stores) for m in node.memory] == [(access.size, access.stores)]
    ]
    return found[0] if len(found) == 1 and access.base.startswith("%ir") else None


def _scheduled_like(schedule, dag):
    """A legal schedule of the DAG, as near to the given one as its edges allow."""
    runs = [[node.name for node in unit.nodes] for unit in schedule.units] + [[dag.root]]
    place = {name: at for at, run in enumerate(runs) for name in run}
    if not all(runs) or not place.keys() <= dag.nodes.keys():
        return None
    graph = nx.DiGraph(
        (place[a], place[b]) for a, b in live_edges(dag).edges if {a, b} <= place.keys()
    )
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    if not nx.is_directed_acyclic_graph(graph):
        return None
    order = nx.lexicographical_topological_sort(graph)
    return Schedule(tuple(Unit(at, tuple(dag.nodes[name] for name in runs[at])) for at in order))
