"""physreg-value: nothing overwrites a physical register between a value and its intended reader.

LLVM checks none of this while the overwriting definition is live. Machine code does not name the
intended reader, so the intent is taken from two kinds of evidence.

A lost write. An instruction puts a value in a register for the sake of a reader, the value is
overwritten unread, and the register is read after all. That purpose is plain for a copy, a call's
result, a compare, and a node whose result the schedule uses. Other
writes prove nothing, since the code that expands a pseudo seldom marks them dead.

A broken edge. The schedule says which node's result each reader wants. Where that result is born
in the register itself, the reader must see that very write, or a copy that restores it. A clone of
the node is as good as its original, and so is any instruction that computes the same again.
Likewise, the copy that a glued CopyFromReg becomes must see the write of the node it is glued to.
"""

from collections.abc import Iterator

from dagfuzz.formats.dag.node import print_node
from dagfuzz.model.dag import Node
from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.instruction_kinds import is_call
from dagfuzz.oracles.analysis.keys import opcode_family
from dagfuzz.oracles.analysis.machine_locations import in_code, register_kind
from dagfuzz.oracles.analysis.register_edges import register_edges, scheduled_nodes
from dagfuzz.oracles.analysis.register_flow import lost_its_marks
from dagfuzz.oracles.machine.clobbers import Clobber, ClobberSearch
from dagfuzz.oracles.machine.physreg_defined import UNDEFINED, reads_a_register
from dagfuzz.oracles.oracle import SCHEDULE, Oracle, has_schedule, has_whole_function
from dagfuzz.oracles.stages import MAX_IN_CODE, distinct, label

NAME = "physreg-value"
_BY_SCHEDULER = "by a scheduled node"


def check(trace: Trace) -> list[Violation]:
    if trace.machine and has_whole_function(trace) and not lost_its_marks(trace.machine):
        clobbers = ClobberSearch(trace).clobbers()
        return distinct((_violation(trace, clobber) for clobber in clobbers), MAX_IN_CODE)
    return distinct(_overlapping_flags(trace), MAX_IN_CODE)


def _has_register_value(trace: Trace) -> bool:
    if has_whole_function(trace):
        return reads_a_register(trace)
    schedules = (block.schedule for block in trace.blocks if block.schedule)
    edges = (edge for schedule in schedules for edge in register_edges(schedule))
    return any(edge.register in trace.target.status for edge in edges)


def _violation(trace: Trace, clobber: Clobber) -> Violation:
    value, writer, (register, reader, seen), nodes = clobber
    culprit = writer.place.opcode
    source = f"that {value.opcode} put there" if value.opcode else "that was live-in"
    overwritten = register if writer.register == register else f"the overlapping {writer.register}"
    if value.opcode == "COPY":
        fix = (
            f"Glue the copies to {reader.opcode}: pass each CopyToReg's glue result to the next "
            f"copy, and the last one's to {reader.opcode}, so that nothing can come between them."
        )
    else:
        fix = _keep_apart(register, culprit, reader.opcode)
    found = Violation(
        NAME,
        "overwritten",
        f"{reader.opcode} in {reader.block.name} reads {register} for the value {source}, "
        f"but {culprit} overwrites {overwritten} in between.",
        nodes=nodes,
        llvm_says=UNDEFINED if seen and seen.dead else "",
        fix=fix,
        key=f"{register_kind(register, trace.target)} {_to_blame(trace, clobber)}",
    )
    notes = (value, f"defines {register}"), (writer.place, "overwrites it")
    return in_code(trace, found, *notes, (reader, "reads the wrong value"))


def _to_blame(trace: Trace, clobber: Clobber) -> str:
    """Which instruction happens to come between is chance, unless no scheduler put it there."""
    writer, reader = clobber.writer.place, clobber.read.place
    if clobber.value.opcode == "COPY":
        is_argument = is_call(reader.instruction, trace.target)
        return "for a call" if is_argument else f"for {opcode_family(reader.opcode)}"
    if is_call(writer.instruction, trace.target):
        return "by a call"
    schedules = (block.schedule for block in trace.blocks if block.schedule)
    if any(node.opcode == writer.opcode for each in schedules for node in scheduled_nodes(each)):
        return _BY_SCHEDULER
    return f"by {opcode_family(writer.opcode)}"


def _keep_apart(register: str, culprit: str, reader: str) -> str:
    return (
        f"The scheduler must keep {culprit} out while {register} is live, or else save or "
        f"recompute the value. Check that {culprit}, or the pseudo that it came from, lists "
        f"{register} in its Defs, and that the value reaches {reader} by glue or a CopyToReg."
    )


def _overlapping_flags(trace: Trace) -> Iterator[Violation]:
    """With a schedule alone, the known writers of the flags are the nodes whose flags are used."""
    for index, block in enumerate(trace.blocks):
        schedule = block.schedule
        if not schedule or not schedule.complete or not all(unit.nodes for unit in schedule.units):
            continue  # the scheduler saved a register, and does not say which
        nodes = scheduled_nodes(schedule)
        edges = [
            edge
            for edge in register_edges(schedule)
            if edge.register in trace.target.status and nodes[edge.source].opcode != "CopyFromReg"
        ]
        sources = {(edge.source, edge.register) for edge in edges}
        copies = {edge.copy: edge for edge in edges}
        holder: dict[str, int] = {}
        for at in range(len(nodes)):
            edge = copies.get(at)
            if edge and edge.followers and holder[edge.register] != edge.source:
                involved = (edge.source, holder[edge.register], edge.followers[-1])
                yield _in_schedule(index, edge.register, *(nodes[each] for each in involved))
            holder.update((name, at) for name in trace.target.status if (at, name) in sources)


def _in_schedule(block: int, register: str, value: Node, writer: Node, reader: Node) -> Violation:
    return Violation(
        NAME,
        "overwritten",
        f"{label(reader)} wants the {register} of {label(value)}, "
        f"but {label(writer)} is scheduled in between and overwrites it.",
        SCHEDULE,
        (value.name, writer.name, reader.name),
        block,
        tuple(map(print_node, (value, writer, reader))),
        fix=_keep_apart(register, writer.opcode, reader.opcode),
        key=f"{register} {_BY_SCHEDULER}",
    )


ORACLE = Oracle(
    NAME,
    "No physical register is overwritten between its definition and its intended reader.",
    "a whole machine function, or a schedule of a known back end",
    lambda trace: has_whole_function(trace) or (bool(trace.target.status) and has_schedule(trace)),
    check,
    has_subject=_has_register_value,
)
