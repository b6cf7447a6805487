"""Picks the stages that tell a violation's story: the last good one, then the first bad one."""

from collections.abc import Sequence
from functools import partial

from dagfuzz.formats.dag.node import read_node
from dagfuzz.model.dag import Dag
from dagfuzz.model.trace import BlockTrace, Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.explain.cannot_select import nodes_at
from dagfuzz.oracles.oracle import MACHINE_CODE, SCHEDULE, SELECTED, SELECTION
from dagfuzz.report.picture.dag_panel import WHOLE_DAG_NODES, dag_panel, mark_lost_order
from dagfuzz.report.picture.machine_panel import machine_panel
from dagfuzz.report.picture.scene import Panel
from dagfuzz.report.picture.schedule_panel import has_nodes, schedule_panel


def panels_of(
    trace: Trace, violation: Violation | None, limit: int = WHOLE_DAG_NODES
) -> list[Panel]:
    """Empty when the trace has nothing to draw. `limit` bounds a DAG with nothing marked."""
    block = block_of(trace, violation)
    if violation is None:
        return _overview(trace, block, limit)
    panel_at = partial(_panel, trace, block, limit)
    after = panel_at(violation.stage, violation.nodes, violation.excerpt)
    if after is None:
        return _overview(trace, block, limit)[-1:]
    before = panel_at(violation.earlier_stage, violation.earlier_nodes, violation.earlier_excerpt)
    if before is None:
        return [after]
    mark_lost_order(before, after)
    before.title = f"Before: {before.title}"
    after.title = f"After: {after.title}"
    return [before, after]


def block_of(trace: Trace, violation: Violation | None) -> BlockTrace:
    """The violation's block, or the one that the compiler died in, or else the largest."""
    if violation and violation.block is not None:
        return trace.blocks[violation.block]
    if trace.blocks and trace.diagnostics and trace.machine is None:
        return trace.blocks[-1]
    return max(
        trace.blocks,
        key=lambda block: max((len(dag.nodes) for dag in block.dags), default=0),
        default=BlockTrace(""),
    )


def _overview(trace: Trace, block: BlockTrace, limit: int) -> list[Panel]:
    if dags := [dag for dag in block.dags if dag.nodes]:
        ends = dict.fromkeys([dags[0], dags[-1]])
        return [dag_panel(dag, block.name, trace.target, limit=limit) for dag in ends]
    rest = (_panel(trace, block, limit, stage, (), ()) for stage in (SCHEDULE, MACHINE_CODE))
    return [panel for panel in rest if panel]


def _panel(
    trace: Trace,
    block: BlockTrace,
    limit: int,
    stage: str,
    marked: Sequence[str],
    excerpt: Sequence[str],
) -> Panel | None:
    if stage == MACHINE_CODE:
        machine = trace.machine
        return machine_panel(machine, excerpt) if machine and machine.blocks else None
    if stage == SCHEDULE:
        if block.schedule is None or not has_nodes(block.schedule):
            return None
        return schedule_panel(block.schedule, block.name, trace.target, marked)
    dag: Dag | None
    if stage == SELECTION:
        dag = _during_selection(block, excerpt)
    else:
        dags = [dag for dag in block.dags if dag.stage == stage]
        dag = max(dags, key=lambda dag: len(dag.nodes.keys() & set(marked)), default=None)
    return dag_panel(dag, block.name, trace.target, marked, limit) if dag and dag.nodes else None


def _during_selection(block: BlockTrace, excerpt: Sequence[str]) -> Dag:
    """No compiler prints this DAG, so it is rebuilt, with the quoted nodes as they were quoted."""
    failed = next((match for match in block.matches if not match.selected), None)
    nodes = nodes_at(block, failed)
    nodes.update((node.name, node) for node in map(read_node, excerpt) if node)
    whole = [dag for dag in block.dags if dag.complete and dag.stage != SELECTED]
    # An edit may move the root, and then nothing says which nodes are live.
    root = whole[-1].root if whole and not any(match.changed for match in block.matches) else ""
    return Dag(nodes, root, "During selection", complete=root in nodes)
