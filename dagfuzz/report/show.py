"""What `dagfuzz show` writes: a trace as SVG, as Graphviz source or as a page."""

from dagfuzz.errors import DagfuzzError, unknown_name
from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Violation
from dagfuzz.report.escaping import visible_line
from dagfuzz.report.html.picture import draw_html
from dagfuzz.report.picture.dag_panel import WHOLE_DAG_NODES
from dagfuzz.report.picture.dot import draw_dot
from dagfuzz.report.picture.panels import panels_of
from dagfuzz.report.picture.svg import draw_svg

FORMATS = ("svg", "dot", "html")
MAX_HEADING = 70  # characters
MAX_CAPTION = 900
GRAPHVIZ_NODES = 2000  # Graphviz lays out far more than we do


def draw(trace: Trace, violation: Violation | None, format: str) -> str:
    """The violation, before and after; or with none, the largest block's first and last DAG."""
    if format not in FORMATS:
        raise unknown_name("picture format", format, FORMATS)
    panels = panels_of(trace, violation, GRAPHVIZ_NODES if format == "dot" else WHOLE_DAG_NODES)
    if not panels:
        raise DagfuzzError(
            "there is no DAG, schedule or machine code to draw; an llc with assertions prints "
            "its DAGs with -debug-only=isel,isel-dump"
        )
    place = f" in {trace.function}" if trace.function else ""
    heading = f"{violation.oracle}{place}" if violation else trace.function or "SelectionDAG"
    heading = visible_line(heading, MAX_HEADING)
    if format == "html":
        return draw_html(trace, violation, panels, heading)
    lines = (violation.message, *violation.proof) if violation else ()
    caption = "\n".join(visible_line(line, MAX_CAPTION) for line in lines)
    return (draw_svg if format == "svg" else draw_dot)(panels, heading, caption)
