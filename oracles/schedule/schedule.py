"""schedule: each live node is scheduled once, after its operands, and the root comes last.

Sound because the schedule is the order of emission, and the edges are all that the DAG asks of it.
The entry token and passive leaves get no unit. To free a physical register the scheduler may add
copies, clone a unit that ends in neither chain nor glue, or unfold a load, which puts new nodes in
the place of one that nothing then uses. A fragment is judged on the order of what it shows.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from dagfuzz.model.dag import CHAIN, GLUE, Node, Use
from dagfuzz.model.trace import Schedule, Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.context import analysis_of
from dagfuzz.oracles.analysis.graph import Graph, edge_kind
from dagfuzz.oracles.analysis.register_edges import scheduled_nodes
from dagfuzz.oracles.oracle import SCHEDULE, SELECTED, Oracle, has_schedule
from dagfuzz.oracles.stages import distinct, excerpt, label


def _check(trace: Trace) -> list[Violation]:
    # One misplaced unit breaks many edges, so the first tells all there is to tell.
    return distinct(
        in_schedule(found, trace, index)
        for index, block in enumerate(trace.blocks)
        if block.schedule and block.schedule.units
        if (found := next(_find(block.schedule, analysis_of(trace).selected(block)), None))
    )


def in_schedule(violation: Violation, trace: Trace, index: int) -> Violation:
    """Adds the violation's nodes in the order of the schedule, and as selection left them."""
    block = trace.blocks[index]
    assert block.schedule
    nodes = {n.name: n for n in scheduled_nodes(block.schedule) if n.name in violation.nodes}
    violation = replace(violation, stage=SCHEDULE, block=index, excerpt=excerpt(nodes, nodes))
    if selected := analysis_of(trace).selected(block):
        known = tuple(name for name in selected.live if name in violation.nodes)
        lines = excerpt(selected.nodes, known)
        return replace(
            violation, earlier_stage=SELECTED, earlier_nodes=known, earlier_excerpt=lines
        )
    return violation


def _find(schedule: Schedule, selected: Graph | None) -> Iterator[Violation]:
    nodes = {node.name: node for node in scheduled_nodes(schedule)}
    originals = selected.nodes if selected else nodes
    unplaced = set(nodes)
    for unit in schedule.units:
        if unit.nodes and schedule.complete:
            last = unit.nodes[-1]
            if last.name not in unplaced and (CHAIN in last.types or GLUE in last.types):
                yield _twice(last)
        for node in unit.nodes:
            original = originals.get(node.name, node)
            operands = node.operands if original is node else node.operands + original.operands
            for operand in operands:
                if type(operand) is not Use or operand[0] not in unplaced:
                    continue
                if schedule.complete or not _may_be_clone(nodes[operand.node], node):
                    yield _too_early(node, operand, nodes)
            unplaced.discard(node.name)
    if schedule.complete and selected and selected.complete:
        yield from _left_out(selected, nodes)
        final = next((unit.nodes for unit in reversed(schedule.units) if unit.nodes), ())
        if selected.root in nodes and all(node.name != selected.root for node in final):
            yield _after_root(final[-1], nodes[selected.root])


def _may_be_clone(source: Node, user: Node) -> bool:
    """Then a fragment may show the clone and leave out the original, which came in time."""
    sets_register = len(source.types) > 1 or user.opcode == "CopyToReg"
    return sets_register and CHAIN not in source.types and GLUE not in source.types


def _left_out(selected: Graph, nodes: Mapping[str, Node]) -> Iterator[Violation]:
    live = selected.live
    absent = [node for name, node in live.items() if name not in nodes and node.operands]
    if not absent:
        return
    users = {o.node: n.name for n in nodes.values() for o in n.operands if type(o) is Use}
    unfolded = not nodes.keys() <= live.keys() and any(
        CHAIN in node.types and node.name not in users for node in absent
    )
    for node in reversed(absent):
        if node.name in users or node.name == selected.root or not unfolded:
            yield Violation(
                "schedule",
                "not-scheduled",
                f"{label(node)} is live, but is not in the schedule, so it is never emitted.",
                nodes=(node.name, users[node.name]) if node.name in users else (node.name,),
                llvm_says="Scheduling failed!",
                fix="A unit is ready once all its users are placed. Look for a cycle among the "
                "units, or an edge that was added without updating the counts.",
            )


def _too_early(node: Node, operand: Use, nodes: Mapping[str, Node]) -> Violation:
    source = nodes[operand.node]
    kind = edge_kind(operand, nodes)
    what = {CHAIN: "chain", GLUE: "glue"}.get(kind or "", "value")
    joins = "TokenFactor" in (node.opcode, source.opcode)
    return Violation(
        "schedule",
        "out-of-order",
        f"{label(node)} is scheduled before {label(source)}, whose {what} it uses.",
        nodes=(node.name, source.name),
        llvm_says="" if kind == CHAIN else "Node emitted out of order - late",
        fix=f"Make every {what} operand an edge between units"
        + (", those of a TokenFactor too: it emits nothing, but carries order." if joins else "."),
        key=what,
    )


def _twice(node: Node) -> Violation:
    return Violation(
        "schedule",
        "scheduled-twice",
        f"{label(node)} is scheduled twice, and a node with a chain or glue result has no clones.",
        nodes=(node.name,),
        llvm_says="Node emitted out of order - early",
        fix="Unfold the load and clone only the operation, or save the register with copies.",
    )


def _after_root(node: Node, root: Node) -> Violation:
    return Violation(
        "schedule",
        "root-not-last",
        f"{label(node)} is scheduled after the root, {label(root)}.",
        nodes=(root.name, node.name),
        fix="Schedule only what the root reaches, and place the root first when going bottom-up.",
    )


ORACLE = Oracle(
    name="schedule",
    statement="Each live node is scheduled once, after its operands, and the root is last.",
    needs="a schedule",
    applies=has_schedule,
    check=_check,
)
