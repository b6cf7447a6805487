"""glue-adjacent: in a schedule, a node that takes glue directly follows the node that gives it.

Sound because that is all that glue means: whatever comes between may overwrite the register that
the glue stands for. The edges are the schedule's own, since load clustering adds some.
"""

from collections.abc import Iterator, Sequence

from dagfuzz.model.dag import GLUE, Node, Use
from dagfuzz.model.trace import Schedule, Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.oracle import Oracle, has_schedule
from dagfuzz.oracles.schedule.schedule import in_schedule
from dagfuzz.oracles.stages import MAX_EXCERPT, distinct, label, listing

_REGISTER_COPY = Node("", "a register copy", ())


def _check(trace: Trace) -> list[Violation]:
    return distinct(
        in_schedule(found, trace, index)
        for index, block in enumerate(trace.blocks)
        if block.schedule and (found := next(_find(block.schedule), None))
    )


def _find(schedule: Schedule) -> Iterator[Violation]:
    order = [node for unit in schedule.units for node in unit.nodes or (_REGISTER_COPY,)]
    # For each glue result, where it was last given. A use that comes first is `schedule`'s.
    given: dict[tuple[str, int], int] = {}
    for at, node in enumerate(order):
        if node.operands and type(last := node.operands[-1]) is Use:
            source = given.get(last, at - 1)
            if source != at - 1:
                yield _parted(order[source], order[source + 1 : at], node)
        if GLUE in node.types:
            given[node.name, node.types.index(GLUE)] = at


def _parted(source: Node, between: Sequence[Node], user: Node) -> Violation:
    names = [label(node) if node.name else node.opcode for node in between]
    shown = [node.name for node in between[: MAX_EXCERPT - 2] if node.name]
    return Violation(
        "glue-adjacent",
        "split-run",
        f"{label(source)} is glued to {label(user)}, but the schedule puts {listing(names)} "
        "between them.",
        nodes=(source.name, *shown, user.name),
        fix="Make each glued sequence one scheduling unit, and emit its nodes back to back.",
    )


def _has_glued_nodes(trace: Trace) -> bool:
    schedules = (block.schedule for block in trace.blocks if block.schedule)
    return any(len(unit.nodes) > 1 for schedule in schedules for unit in schedule.units)


ORACLE = Oracle(
    name="glue-adjacent",
    statement="A node that takes glue is scheduled directly after the node that gives it.",
    needs="a schedule",
    applies=has_schedule,
    check=_check,
    has_subject=_has_glued_nodes,
)
