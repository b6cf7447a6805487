"""Writes panels in Graphviz's language, each as a cluster of one graph."""

from collections.abc import Iterator, Sequence
from html import escape
from itertools import pairwise

from dagfuzz.model.dag import CHAIN, GLUE
from dagfuzz.report.escaping import visible, wrapped
from dagfuzz.report.picture.scene import FLOW, LOST, Box, Card, Panel

_EDGE_STYLES = {
    CHAIN: "color=blue, style=dashed",
    GLUE: "color=red, style=bold",
    LOST: 'color="#d98200", style=dotted, penwidth=2.5, fontname="Helvetica", label=" lost order"',
}
_BOX_COLOURS = {"run": "#fdf1f1", "sequence": "#edf7f2"}
_MARKED = "#ffe9ad"


def draw_dot(panels: Sequence[Panel], heading: str = "", caption: str = "") -> str:
    label = "<br/>".join(map(_text, [heading, *wrapped(caption, 100)]))
    lines = [
        "digraph dag {",
        f'  graph [fontname="Helvetica", labelloc=t, style=rounded, label=<{label} >];',
        '  node [fontname="Courier", fontsize=11, shape=plain];',
    ]
    for number, panel in enumerate(panels):
        lines += (f"  {line}" for line in _panel(panel, f"p{number}"))
    return "\n".join([*lines, "}", ""])


def _panel(panel: Panel, prefix: str) -> Iterator[str]:
    # Identifiers are ours, so that a node's own name is only ever a label.
    ids = {card.name: f"{prefix}n{number}" for number, card in enumerate(panel.cards)}
    results = {card.name: len(card.results) for card in panel.cards}
    yield f"subgraph cluster_{prefix} {{"
    yield f'  label=<{_text(panel.title)}<br/>{_text(panel.note)} >; color="#c8cdd6";'
    for card in panel.cards:
        yield f"  {ids[card.name]} [label=<{_table(card)}>];"
    yield from _clusters(panel.boxes, ids, prefix, "  ")
    for edge in panel.edges:
        port = f":r{edge.result}:s" if edge.result < results[edge.source] else ""
        style = [_EDGE_STYLES.get(edge.kind, "color=black")]
        style += ["dir=back"] * (edge.kind != FLOW) + ["penwidth=3"] * edge.marked
        style += ["constraint=false"] * panel.in_order
        yield f"  {ids[edge.source]}{port} -> {ids[edge.target]} [{', '.join(style)}];"
    if panel.in_order:
        yield from (f"  {a} -> {b} [style=invis];" for a, b in pairwise(ids.values()))
    yield "}"


def _clusters(boxes: list[Box], ids: dict[str, str], prefix: str, indent: str) -> Iterator[str]:
    for number, box in enumerate(boxes):
        if any(box.members <= outer.members for outer in boxes[:number]):
            continue
        inner = [other for other in boxes[number + 1 :] if other.members <= box.members]
        members = " ".join(f"{id_};" for name, id_ in ids.items() if name in box.members)
        yield f"{indent}subgraph cluster_{prefix}b{number} {{"
        yield f'{indent}  label=<{_text(box.label)}>; bgcolor="{_BOX_COLOURS[box.kind]}"; {members}'
        yield from _clusters(inner, ids, f"{prefix}b{number}", indent + "  ")
        yield f"{indent}}}"


def _table(card: Card) -> str:
    span = f'colspan="{max(1, len(card.results))}"'
    rows = [f'<td {span} border="0">{_text(card.name)} <b>{_text(card.title)} </b></td>']
    for line in card.lines:
        colour = f' bgcolor="{_MARKED}"' * line.marked
        rows.append(f'<td {span} border="0" align="left"{colour}>{_text(line.text)}</td>')
    if card.results:
        cells = (f'<td port="r{n}">{_text(result)}</td>' for n, result in enumerate(card.results))
        rows.append("".join(cells))
    body = "".join(f"<tr>{row}</tr>" for row in rows)
    colour = _MARKED if card.marked else "white"
    return f'<table bgcolor="{colour}" cellspacing="0" cellpadding="3">{body}</table>'


def _text(text: str) -> str:
    r"""Graphviz expands `\N` and the like even in HTML labels."""
    return escape(visible(text)).replace("\\", "\\\\")
