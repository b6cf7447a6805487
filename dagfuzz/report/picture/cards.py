"""A node as a card: its opcode, then its details and operands in short, then its results."""

import re
import textwrap
from collections.abc import Mapping

from dagfuzz.formats.dag.node import print_node, print_operand
from dagfuzz.model.dag import Leaf, Node, Operand, Use
from dagfuzz.oracles.analysis.graph import is_passive
from dagfuzz.report.escaping import visible_line
from dagfuzz.report.picture.scene import Card, Line

WIDTH = 32  # characters
MAX_TITLE = 40
MAX_LINES = 3  # of details, and again of operands
MAX_RESULTS = 8
MAX_TOOLTIP = 1000

_SELF_EXPLAINING = re.compile(r"Constant|Register$|Address|Symbol")


def node_card(node: Node, nodes: Mapping[str, Node], marked: bool, dead: bool = False) -> Card:
    operands = ", ".join(_operand(operand, nodes) for operand in node.operands[: WIDTH * MAX_LINES])
    detail = re.sub(r"<(?:Mem:)?\((.*)\)(.*)>", r" \1\2", node.detail[:MAX_TOOLTIP])
    details = [line for part in detail.split(") (")[:MAX_LINES] for line in _wrapped(part)]
    results = [visible_line(result, 12) for result in node.types[:MAX_RESULTS]]
    if len(node.types) > MAX_RESULTS:
        results[-1] = "…"
    return Card(
        name=node.name,
        title=visible_line(node.opcode, MAX_TITLE) + " (dead)" * dead,
        lines=(*details, *_wrapped(operands, faint=True)),
        results=tuple(results),
        marked=marked,
        dead=dead,
        tooltip=visible_line(print_node(node), MAX_TOOLTIP),
    )


def is_inline(node: Node) -> bool:
    """Old dumps name their constants and registers. They are drawn as newer ones print them."""
    return is_passive(node) and len(node.types) == 1


def _operand(operand: Operand, nodes: Mapping[str, Node]) -> str:
    if isinstance(operand, Use):
        source = nodes.get(operand.node)
        if source is None or not is_inline(source):
            return print_operand(operand)
        operand = Leaf(source.opcode, source.types[0], source.detail)
    detail = operand.detail.strip()
    if not _SELF_EXPLAINING.search(operand.opcode):
        return operand.opcode + re.sub(r" ?0x[0-9a-f]+", "", operand.detail)
    value = re.fullmatch(r"<(?:ptr )?(.*)>(?: 0)?(?: \[TF=\d+\])?", detail)
    return (value[1] if value else detail) or operand.opcode


def _wrapped(text: str, faint: bool = False) -> list[Line]:
    line = visible_line(text, 2 * WIDTH * MAX_LINES)
    parts = textwrap.wrap(line, WIDTH, max_lines=MAX_LINES, placeholder=" …")
    return [Line(part, faint=faint) for part in parts]
