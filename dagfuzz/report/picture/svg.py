"""Draws panels side by side as one SVG image that needs nothing outside itself."""

from collections.abc import Sequence
from importlib.resources import files
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement, tostring

from dagfuzz.model.dag import CHAIN, GLUE
from dagfuzz.oracles.analysis.graph import DATA
from dagfuzz.report.escaping import visible, wrapped
from dagfuzz.report.picture.layout import (
    LINE_HEIGHT,
    PADDING,
    RESULTS_HEIGHT,
    TITLE_HEIGHT,
    TURN,
    Layout,
    Rectangle,
    Stretch,
    lay_out,
)
from dagfuzz.report.picture.scene import FLOW, LOST, Card, Edge, Panel

MARGIN = 20
PANEL_HEADING = 58
MIN_WIDTH = 560  # room for the legend
PROSE_CHARACTER = 7.4  # a generous width for one of a proportional font
PROSE_HEIGHT = 20
MAX_CAPTION_WIDTH = 150  # characters

_EDGE_NAMES = {DATA: "value", CHAIN: "chain", GLUE: "glue", FLOW: "successor", LOST: "lost order"}


def draw_svg(
    panels: Sequence[Panel], heading: str = "", caption: str = "", with_style: bool = True
) -> str:
    """A page with many pictures holds `picture.css` once, and asks for them without it."""
    layouts = [lay_out(panel) for panel in panels]
    widths = [
        max(layout.width, PROSE_CHARACTER * max(len(panel.title) * 1.15, len(panel.note)))
        + 2 * MARGIN
        for panel, layout in zip(panels, layouts, strict=True)
    ]
    spare = max(0.0, MIN_WIDTH - sum(widths)) / len(widths)
    widths = [width + spare for width in widths]
    width = sum(widths) + MARGIN * (len(widths) + 1)

    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "class": "dag", "role": "img"})
    _add(svg, "title", heading or ", ".join(panel.title for panel in panels))
    if with_style:
        _add(svg, "style", files(__package__).joinpath("picture.css").read_text("utf-8"))
    _add(svg, "rect", kind="paper", width="100%", height="100%")
    top = _draw_caption(svg, heading, caption, width)
    panel_height = PANEL_HEADING + max(layout.height for layout in layouts) + MARGIN
    left: float = MARGIN
    for panel, layout, panel_width in zip(panels, layouts, widths, strict=True):
        _draw_panel(svg, panel, layout, Rectangle(left, top, panel_width, panel_height))
        left += panel_width + MARGIN
    height = top + panel_height + MARGIN
    height += _draw_legend(svg, panels, height + 4)
    size = {"width": f"{width:.0f}", "height": f"{height:.0f}"}
    svg.attrib.update(size, viewBox=f"0 0 {size['width']} {size['height']}")
    return tostring(svg, encoding="unicode") + "\n"


def _draw_caption(svg: Element, heading: str, caption: str, width: float) -> float:
    """Returns where the space below it starts."""
    y = MARGIN
    if heading:
        _add(svg, "text", heading, kind="heading", x=MARGIN, y=y + 14)
        y += 26
    characters = min(MAX_CAPTION_WIDTH, int((width - 2 * MARGIN) / PROSE_CHARACTER))
    for line in wrapped(caption, characters):
        _add(svg, "text", line, kind="caption", x=MARGIN, y=y + 14)
        y += PROSE_HEIGHT
    return y + 12 * bool(heading)


def _draw_panel(svg: Element, panel: Panel, layout: Layout, frame: Rectangle) -> None:
    _add(svg, "rect", kind="panel", rx=10, **frame._asdict())
    _add(svg, "text", panel.title, kind="stage", x=frame.x + MARGIN, y=frame.y + 26)
    _add(svg, "text", panel.note, kind="note", x=frame.x + MARGIN, y=frame.y + 44)
    origin = f"{frame.x + (frame.width - layout.width) // 2:.0f} {frame.y + PANEL_HEADING:.0f}"
    group = _add(svg, "g", transform=f"translate({origin})")
    for box, place in layout.boxes.items():
        _add(group, "rect", kind=f"box {box.kind}", rx=9, **place._asdict())
    for edge, stretches in layout.edges.items():
        if edge.marked:
            _add(group, "path", kind="halo", d=_path(stretches))
    for edge, stretches in layout.edges.items():
        _draw_edge(group, edge, stretches)
    for box, place in layout.boxes.items():
        _add(group, "text", box.label, kind=f"label {box.kind}", x=place.x + 9, y=place.y + 14)
    for card, place in layout.cards.items():
        _draw_card(group, card, place)


def _draw_edge(parent: Element, edge: Edge, stretches: Sequence[Stretch]) -> None:
    _add(parent, "path", kind=f"edge {edge.kind}", d=_path(stretches))
    if edge.kind == LOST:
        (x1, y1), (x2, y2) = stretches[-2].end, stretches[-1].start
        _draw_cross(parent, (x1 + x2) / 2, (y1 + y2) / 2)
    # As in LLVM's own graphs, an arrow points from a node to its operand.
    (x, y), length = (stretches[-1].end, -8) if edge.kind == FLOW else (stretches[0].start, 8)
    _add(parent, "path", kind=f"arrow {edge.kind}", d=f"M{x:g} {y:g}l-4 {length}h8z")


def _draw_cross(parent: Element, x: float, y: float) -> None:
    _add(parent, "circle", kind="cut", cx=x, cy=y, r=9)
    _add(parent, "path", kind="cross", d=f"M{x - 3.5:g} {y - 3.5:g}l7 7m0 -7l-7 7")


def _path(stretches: Sequence[Stretch]) -> str:
    x, y = stretches[0].start
    steps = [f"M{x:g} {y:g}V{stretches[0].end[1]:g}"]
    for before, after in pairwise(stretches):
        (x1, y1), (x2, y2) = before.end, after.start
        reach = abs(y2 - y1) * 0.6 if before.descends == after.descends else TURN * 1.3
        out = y1 + (reach if before.descends else -reach)
        into = y2 - (reach if after.descends else -reach)
        steps.append(f"C{x1:g} {out:g} {x2:g} {into:g} {x2:g} {y2:g}V{after.end[1]:g}")
    return "".join(steps)


def _draw_card(parent: Element, card: Card, place: Rectangle) -> None:
    kind = "card" + " marked" * card.marked + " dead" * card.dead
    group = _add(parent, "g", kind=kind, transform=f"translate({place.x:g} {place.y:g})")
    _add(group, "title", card.tooltip or card.name)
    _add(group, "rect", kind="frame", rx=6, width=place.width, height=place.height)
    title = _add(group, "text", x=PADDING, y=18)
    _add(title, "tspan", card.name, kind="name").tail = " " if card.name else ""
    _add(title, "tspan", card.title, kind="opcode")
    for index, line in enumerate(card.lines):
        y = TITLE_HEIGHT + index * LINE_HEIGHT - 3
        if line.marked:
            _add(group, "rect", kind="stripe", x=1, y=y, width=place.width - 2, height=LINE_HEIGHT)
        kind = "line" + " marked" * line.marked + " faint" * line.faint
        _add(group, "text", line.text, kind=kind, x=PADDING, y=y + 11)
    top = place.height - RESULTS_HEIGHT
    for index, result in enumerate(card.results):
        cell = place.width / len(card.results)
        rule = f"M{index * cell:g} {place.height:g}V{top:g}" if index else f"M0 {top:g}"
        _add(group, "path", kind="rule", d=f"{rule}h{cell:g}")
        colour = result if result in (CHAIN, GLUE) else DATA
        _add(group, "text", result, kind=f"result {colour}", x=(index + 0.5) * cell, y=top + 13)


def _draw_legend(svg: Element, panels: Sequence[Panel], y: float) -> float:
    """Returns its height."""
    kinds = {edge.kind for panel in panels for edge in panel.edges}
    x: float = MARGIN
    for kind, name in _EDGE_NAMES.items():
        if kind in kinds:
            _add(svg, "path", kind=f"edge {kind}", d=f"M{x:g} {y - 4:g}h28")
            if kind == LOST:
                _draw_cross(svg, x + 14, y - 4)
            _add(svg, "text", name, kind="note", x=x + 34, y=y)
            x += 48 + len(name) * PROSE_CHARACTER
    cards = [card for panel in panels for card in panel.cards]
    if any(card.marked or any(line.marked for line in card.lines) for card in cards):
        swatch = _add(svg, "g", kind="card marked")
        _add(swatch, "rect", kind="frame", x=x, y=y - 11, width=22, height=14, rx=3)
        _add(svg, "text", "involved", kind="note", x=x + 28, y=y)
        x += 100
    if kinds - {FLOW}:
        _add(svg, "text", "Arrows point to operands.", kind="note", x=x, y=y)
    return MARGIN if x > MARGIN else 0


def _add(parent: Element, tag: str, text: str = "", /, **attributes: str | float) -> Element:
    """Adds an element. `kind` is its class."""
    values = {
        "class" if name == "kind" else name: value if isinstance(value, str) else f"{value:g}"
        for name, value in attributes.items()
    }
    element = SubElement(parent, tag, values)
    element.text = visible(text)
    return element
