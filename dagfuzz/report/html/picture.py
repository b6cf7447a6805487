"""A picture as a page: the explanation, the picture, and then each stage by itself."""

from collections.abc import Iterator, Sequence

from dagfuzz.model.trace import BlockTrace, Trace
from dagfuzz.model.violation import Violation
from dagfuzz.report.html import render
from dagfuzz.report.picture.dag_panel import dag_panel
from dagfuzz.report.picture.machine_panel import machine_panel
from dagfuzz.report.picture.panels import block_of
from dagfuzz.report.picture.scene import Panel
from dagfuzz.report.picture.schedule_panel import has_nodes, schedule_panel

MAX_OTHER_BLOCKS = 12
STAGE_NODES = 50


def draw_html(
    trace: Trace, violation: Violation | None, panels: Sequence[Panel], heading: str
) -> str:
    block = block_of(trace, violation)
    stages = list(_stages(trace, block, violation))
    if trace.machine and trace.machine.blocks:
        stages.append(machine_panel(trace.machine, violation.excerpt if violation else ()))
    others = [
        each for each in trace.blocks if each is not block and each.dags and each.dags[-1].nodes
    ]
    last_dags = [
        dag_panel(other.dags[-1], other.name, trace.target, limit=STAGE_NODES)
        for other in others[:MAX_OTHER_BLOCKS]
    ]
    cut = f" (the first {len(last_dags)} of {len(others):,})" * (len(others) > len(last_dags))
    sections = {"Stage by stage": stages * (len(stages) > 1), f"Other blocks{cut}": last_dags}
    return render(
        "picture.html", title=heading, violation=violation, panels=panels, sections=sections
    )


def _stages(trace: Trace, block: BlockTrace, violation: Violation | None) -> Iterator[Panel]:
    """Those that changed the DAG, and the schedule."""
    marked = (*violation.nodes, *violation.earlier_nodes) if violation else ()
    for earlier, dag in zip([None, *block.dags], block.dags, strict=False):
        if dag.nodes and (earlier is None or earlier.nodes != dag.nodes):
            yield dag_panel(dag, block.name, trace.target, marked, STAGE_NODES)
    if block.schedule and has_nodes(block.schedule):
        yield schedule_panel(block.schedule, block.name, trace.target, marked)
