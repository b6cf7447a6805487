"""A block's final schedule. `SU(n):` shows the last node of a run, and the others follow it."""

import re
from collections.abc import Iterable

from dagfuzz.formats.dag.node import NODES, print_node
from dagfuzz.formats.syntax.memo import Memo
from dagfuzz.model.dag import Node
from dagfuzz.model.trace import Schedule, Unit

SCHEDULE_HEADER = "*** Final schedule ***"
REGISTER_COPY = "PHYS REG COPY"
_NUMBERS = Memo(lambda text: int(text[3:]) if re.fullmatch(r"SU\(\d{1,9}", text) else None)


def read_units(lines: Iterable[str]) -> tuple[Unit, ...]:
    """From lines without indentation or annotations, none of them blank."""
    units: list[Unit] = []
    glued: list[Node] = []  # to the latest unit
    for line in lines:
        head, _, rest = line.partition("): ")
        number = _NUMBERS[head] if line[0] == "S" else None
        if number is None:
            if units and (node := NODES[line]):
                glued.append(node)
        elif (node := NODES[rest]) or rest == REGISTER_COPY:
            if glued:
                units[-1], glued = _with_glued(units[-1], glued), []
            units.append(tuple.__new__(Unit, (number, (node,) if node else ())))
    if glued:
        units[-1] = _with_glued(units[-1], glued)
    return tuple(units)


def _with_glued(unit: Unit, glued: list[Node]) -> Unit:
    return Unit(unit.number, (*glued, *unit.nodes))


def print_schedule(schedule: Schedule) -> str:
    lines = [f"{SCHEDULE_HEADER}\n"]
    for number, nodes in schedule.units:
        lines.append(f"SU({number}): {print_node(nodes[-1]) if nodes else REGISTER_COPY}\n\n")
        lines += (f"    {print_node(node)}\n\n" for node in nodes[:-1])
    return "".join(lines) + "\n"
