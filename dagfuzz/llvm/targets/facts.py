"""What the oracles know of each back end: the `facts` table of its file.

A back end that has no file gets LLVM's usual names and no facts about its registers or
branches. The oracles then report only what the trace itself proves.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache

from dagfuzz.llvm.targets import BACK_ENDS, back_end_of, nodes_of, tables_of
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.machine import MachineFunction, MachineInstruction
from dagfuzz.model.trace import Trace
from dagfuzz.oracles.analysis.register_edges import copied_register, scheduled_nodes
from dagfuzz.oracles.analysis.transfers import registers_read, registers_written

BARE_CALL = "declare void @g()\ndefine void @f() {\n  call void @g()\n  ret void\n}\n"

_INDEX = re.compile(r"\{(\d*)n(?:\+(\d+))?\}")
_REPEATS = 64

_SEQUENCE_START = re.compile(r"\w*(?:ADJ(?:CALL)?STACK_?DOWN|CALLSEQ_?(?:START|BEGIN))\w*", re.I)
_SEQUENCE_END = re.compile(r"\w*(?:ADJ(?:CALL)?STACK_?UP|CALLSEQ_?END)\w*", re.I)


@cache
def facts_for(triple: str) -> TargetFacts:
    """The facts of a triple's back end."""
    return replace(_facts(back_end_of(triple)), name=triple)


def learn_facts(facts: TargetFacts, code: MachineFunction) -> TargetFacts:
    """Adds what an unknown back end's code for BARE_CALL shows: its call-frame pseudos.

    They are the two instructions that start with two amounts, and the second precedes the return.
    """
    body = [each for block in code.blocks for each in block.instructions][:-1]
    marks = [each for each in body if _has_only_amounts(each)]
    if len(marks) != 2 or marks[0].opcode == marks[1].opcode or body[-1] is not marks[1]:
        return facts
    start, end = marks
    moved = [name for name in registers_written(start) if name in registers_read(start)]
    return replace(
        facts,
        sequence_starts=(start.opcode,),
        sequence_ends=(end.opcode,),
        stack_pointer=moved[0] if len(moved) == 1 else "",
    )


def _has_only_amounts(instruction: MachineInstruction) -> bool:
    explicit = [each.kind for each in instruction.operands if not each.implicit]
    return explicit[:2] == ["immediate", "immediate"]


def guess_facts(trace: Trace) -> TargetFacts:
    """The facts for a log of unknown origin, from the opcodes and registers in it."""
    if trace.target.reserved:
        return trace.target
    words = set(_words(trace))
    # A back end that began as a copy of another has its opcodes, but a namespace of its own.
    namespaces = {word.partition("::")[0] + "::" for word in words if "ISD::" in word}
    for name, back_end in BACK_ENDS.items():
        marks = list(map(re.compile, back_end.marks))
        is_marked = marks and all(any(map(mark.fullmatch, words)) for mark in marks)
        if is_marked and all(map(marks[0].fullmatch, namespaces)):
            return _facts(name)
    spelled = sorted(words - {"callseq_start", "callseq_end"})
    starts = tuple(filter(_SEQUENCE_START.fullmatch, spelled))
    ends = tuple(filter(_SEQUENCE_END.fullmatch, spelled))
    if starts and ends:
        return replace(trace.target, sequence_starts=starts, sequence_ends=ends)
    return trace.target


@cache
def _facts(name: str) -> TargetFacts:
    entry = dict(tables_of(name).get("facts", {}))
    if name not in BACK_ENDS:
        entry = {"may_strip_atomics": True, "may_be_tso": True}
    aliases: dict[str, frozenset[str]] = {}
    for template in entry.pop("overlaps", ()):
        for group in _groups(template):
            for register in group:
                aliases[register] = aliases.get(register, frozenset()) | group - {register}
    reserved, status = (
        frozenset().union(*_groups(entry.pop(key, ""))) for key in ("reserved", "status")
    )
    reserved = reserved.union(*(aliases.get(register, ()) for register in reserved))
    entry |= {key: tuple(value) for key, value in entry.items() if isinstance(value, list)}
    return TargetFacts(
        name, reserved=reserved, status=status, aliases=aliases, nodes=nodes_of(name), **entry
    )


def _groups(template: str) -> Iterable[frozenset[str]]:
    return (_registers(template, n) for n in range(_REPEATS if "{" in template else 1))


def _registers(template: str, n: int) -> frozenset[str]:
    names = _INDEX.sub(lambda index: str(int(index[1] or 1) * n + int(index[2] or 0)), template)
    return frozenset(f"${name}" for name in names.split())


def _words(trace: Trace) -> Iterator[str]:
    for block in trace.blocks:
        nodes = [node for dag in block.dags for node in dag.nodes.values()]
        for node in nodes + (scheduled_nodes(block.schedule) if block.schedule else []):
            yield node.opcode
            yield copied_register(node)
    for code in trace.machine.blocks if trace.machine else ():
        for instruction in code.instructions:
            yield instruction.opcode
            yield from (operand.text for operand in instruction.operands if operand.is_physical)
