"""A block's final schedule. `SU(n):` shows the last of its glued nodes, and the others follow."""

import re
from collections import defaultdict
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
    glued: defaultdict[int, list[Node]] = defaultdict(list)  # by the position of their unit
    for line in lines:
        head, _, rest = line.partition("): ")
        number = _NUMBERS[head] if line[0] == "S" else None
        if number is None:
            if units and (node := NODES[line]):
                glued[len(units) - 1].append(node)
        elif (node := NODES[rest]) or rest == REGISTER_COPY:
            units.append(tuple.__new__(Unit, (number, (node,) if node else ())))
    for at, nodes in glued.items():
        units[at] = Unit(units[at].number, (*nodes, *units[at].nodes))
    return tuple(units)


def print_schedule(schedule: Schedule) -> str:
    lines = [f"{SCHEDULE_HEADER}\n"]
    for number, nodes in schedule.units:
        lines.append(f"SU({number}): {print_node(nodes[-1]) if nodes else REGISTER_COPY}\n\n")
        lines += (f"    {print_node(node)}\n\n" for node in nodes[:-1])
    return "".join(lines) + "\n"
