"""The values that a schedule passes from one node to another in a physical register."""

from collections.abc import Iterator
from itertools import accumulate, pairwise, starmap
from typing import NamedTuple

from dagfuzz.model.dag import Leaf, Node, Use
from dagfuzz.model.trace import Schedule


class RegisterEdge(NamedTuple):
    """Nodes are given by their position in the schedule."""

    register: str
    source: int
    result: int  # which result of the source
    copy: int  # the CopyToReg
    followers: range  # the nodes glued after the copy: the first that reads the register is meant


def copied_register(node: Node) -> str:
    """The physical register of a CopyToReg or CopyFromReg, or nothing."""
    if node.opcode in ("CopyToReg", "CopyFromReg") and len(node.operands) > 1:
        operand = node.operands[1]
        if type(operand) is Leaf and (name := operand.detail.strip()).startswith("$"):
            return name
    return ""


def listed_registers(node: Node) -> set[str]:
    """The physical registers that a call or a return has as operands."""
    names = (o.detail.strip() for o in node.operands if type(o) is Leaf and o.opcode == "Register")
    return {name for name in names if name.startswith("$") and name != "$noreg"}


def scheduled_nodes(schedule: Schedule) -> list[Node]:
    return [node for unit in schedule.units for node in unit.nodes]


def glued_sequences(schedule: Schedule) -> Iterator[range]:
    """The positions of each unit's nodes."""
    ends = accumulate((len(unit.nodes) for unit in schedule.units), initial=0)
    return starmap(range, pairwise(ends))


def register_edges(schedule: Schedule) -> Iterator[RegisterEdge]:
    latest: dict[str, int] = {}  # a clone repeats the name of its original
    at = 0
    for unit in schedule.units:
        end = at + len(unit.nodes)
        for node in unit.nodes:
            if node.opcode == "CopyToReg" and (register := copied_register(node)):
                value = node.operands[2] if len(node.operands) > 2 else None
                if type(value) is Use and value.node in latest:
                    followers = range(at + 1, end)
                    yield RegisterEdge(register, latest[value.node], value.result, at, followers)
            latest[node.name] = at
            at += 1
