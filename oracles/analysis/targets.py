"""What differs from one LLVM back end to the next. The data is in `targets.toml`.

A back end that is not listed there gets LLVM's usual names and no facts about its registers or
branches. The oracles then report only what the trace itself proves.
"""

import re
import tomllib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from importlib.resources import files
from typing import Any

from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.trace import Trace
from dagfuzz.oracles.analysis.register_edges import copied_register, scheduled_nodes

_INDEX = re.compile(r"\{(\d*)n(?:\+(\d+))?\}")
_REPEATS = 64

_USUAL = TargetFacts()
_SEQUENCE_START = re.compile(r"\w*(?:ADJ(?:CALL)?STACK_?DOWN|CALLSEQ_?(?:START|BEGIN))\w*", re.I)
_SEQUENCE_END = re.compile(r"\w*(?:ADJ(?:CALL)?STACK_?UP|CALLSEQ_?END)\w*", re.I)


@cache
def facts_for(triple: str) -> TargetFacts:
    """The facts of a triple's back end."""
    architecture = triple.partition("-")[0]
    for name, entry in _back_ends().items():
        if re.fullmatch(entry["architectures"], architecture):
            return replace(_facts(name), name=triple)
    return TargetFacts(triple)


def guess_facts(trace: Trace) -> TargetFacts:
    """The facts for a log of unknown origin, from the opcodes and registers in it."""
    if trace.target.reserved:
        return trace.target
    words = set(_words(trace))
    fitting = [
        name
        for name, entry in _back_ends().items()
        if all(any(map(re.compile(mark).fullmatch, words)) for mark in entry["marks"])
    ]
    # A back end that began as a copy of another has its opcodes, but a namespace of its own.
    namespaces = {word.partition("::")[0] + "::" for word in words if "ISD::" in word}
    for name in fitting:
        if all(re.fullmatch(_back_ends()[name]["marks"][0], each) for each in namespaces):
            return _facts(name)
    spelled = sorted(words - {"callseq_start", "callseq_end"})
    starts = tuple(filter(_SEQUENCE_START.fullmatch, spelled))
    ends = tuple(filter(_SEQUENCE_END.fullmatch, spelled))
    if starts and ends:
        return replace(trace.target, sequence_starts=starts, sequence_ends=ends)
    return trace.target


@cache
def _back_ends() -> dict[str, dict[str, Any]]:
    return tomllib.loads(files(__package__).joinpath("targets.toml").read_text("utf-8"))


@cache
def _facts(name: str) -> TargetFacts:
    entry = _back_ends()[name]
    aliases: dict[str, frozenset[str]] = {}
    for template in entry.get("overlaps", ()):
        for group in _groups(template):
            for register in group:
                aliases[register] = aliases.get(register, frozenset()) | group - {register}
    reserved = frozenset().union(*_groups(entry.get("reserved", "")))
    return TargetFacts(
        name,
        sequence_starts=tuple(entry.get("sequence_starts", _USUAL.sequence_starts)),
        sequence_ends=tuple(entry.get("sequence_ends", _USUAL.sequence_ends)),
        reserved=reserved.union(*(aliases.get(register, ()) for register in reserved)),
        aliases=aliases,
        status=frozenset().union(*_groups(entry.get("status", ""))),
        sequences_may_nest=entry.get("sequences_may_nest", False),
        ignores_fp_environment=entry.get("ignores_fp_environment", False),
        jumps=entry.get("jumps", ""),
        dropped_on_emission=entry.get("dropped_on_emission", ""),
        returns=entry.get("returns", ""),
        terminators=entry.get("terminators", ""),
        not_branches=entry.get("not_branches", ""),
        calls=entry.get("calls", ""),
        elided=entry.get("elided", ""),
        inlines_calls=entry.get("inlines_calls", False),
        rewrites_ir=entry.get("rewrites_ir", False),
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
