"""Finds call sequences: by chain in a DAG, and by position in a schedule or in machine code."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple
from weakref import WeakKeyDictionary

from dagfuzz.formats.dag import print_node
from dagfuzz.model.dag import Leaf, Node, Use
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.machine import MachineFunction, MachineInstruction
from dagfuzz.model.trace import Schedule
from dagfuzz.oracles.analysis.graph import UNKNOWN, Graph
from dagfuzz.oracles.analysis.machine_code import brief_text

START, END = "start", "end"

Item = Node | MachineInstruction

_OPCODE_OF = itemgetter(0)  # a shape
_MAX_DEPTH = 16  # open sequences carried into the next block; two are already a violation
_CONSTANT = re.compile(r"<(-?\d{1,20})>")


class _Roles(dict[str, str]):
    """For any opcode: START, END or nothing."""

    def __init__(self, facts: TargetFacts) -> None:
        self.starts = ("callseq_start", *facts.sequence_starts)
        self.ends = ("callseq_end", *facts.sequence_ends)

    def __missing__(self, opcode: str) -> str:
        if len(self) > 50_000:
            self.clear()
        ends = opcode.startswith(self.ends)
        role = self[opcode] = END if ends else START if opcode.startswith(self.starts) else ""
        return role


_ROLES: dict[tuple[tuple[str, ...], tuple[str, ...]], _Roles] = {}


def roles_of(facts: TargetFacts) -> Mapping[str, str]:
    spelling = facts.sequence_starts, facts.sequence_ends
    if spelling not in _ROLES:
        _ROLES[spelling] = _Roles(facts)
    return _ROLES[spelling]


@dataclass(slots=True)
class Pairing:
    """The sequences of one DAG. A start is UNKNOWN where the chain leaves a fragment."""

    outer: dict[str, str] = field(default_factory=dict)  # each start -> the one open there, or ""
    end_of: dict[str, str] = field(default_factory=dict)
    unopened: list[str] = field(default_factory=list)  # ends whose chain meets no open start
    within: dict[str, str] = field(default_factory=dict)  # node -> the start open after it


_PAIRINGS: WeakKeyDictionary[Graph, tuple[Mapping[str, str], Pairing]] = WeakKeyDictionary()


def pairing_of(graph: Graph, facts: TargetFacts) -> Pairing:
    roles = roles_of(facts)
    cached = _PAIRINGS.get(graph)
    if cached is None or cached[0] is not roles:
        cached = _PAIRINGS[graph] = roles, _pair(graph, roles)
    return cached[1]


def _pair(graph: Graph, roles: Mapping[str, str]) -> Pairing:
    """Carries the innermost open start down the chains, which costs less than climbing them."""
    pairing = Pairing()
    if graph.cyclic or not any(map(roles.__getitem__, map(_OPCODE_OF, graph.shapes))):
        return pairing
    outer, end_of, within, chains = pairing.outer, pairing.end_of, pairing.within, graph.chains
    resumes: dict[str, str] = {}  # for a start that has been ended, one that was open around it
    rank = {"": -1, UNKNOWN: len(graph.live)}
    for name, node in graph.live.items():
        start = ""
        for source in chains.get(name, ()):
            if candidate := within.get(source):
                if candidate in end_of:
                    candidate = _still_open(candidate, resumes)
                if rank[candidate] > rank[start]:
                    start = candidate
        if not graph.complete and _chain_is_cut_off(graph, node):
            start = UNKNOWN
        role = roles[node.opcode]
        if role == START:
            outer[name], rank[name] = start, len(outer)
            start = name
        elif role == END and not start:
            pairing.unopened.append(name)
        elif role == END and start != UNKNOWN:
            end_of[start] = name
            resumes[start] = outer[start]
            start = outer[start]
        if start:
            within[name] = start
    return pairing


def _still_open(start: str, resumes: dict[str, str]) -> str:
    """A side branch of the chain may leave a sequence that has since been ended."""
    ended = []
    while start in resumes:
        ended.append(start)
        start = resumes[start]
    resumes.update(dict.fromkeys(ended, start))
    return start


def _chain_is_cut_off(graph: Graph, node: Node) -> bool:
    if node.opcode == "TokenFactor":
        return UNKNOWN in graph.operand_types[node.name]
    return node.name not in graph.chains and node.opcode != "EntryToken"


def node_amounts(node: Node, nodes: Mapping[str, Node]) -> list[int]:
    """The constants on a start or an end. Old dumps give each a node of its own."""
    amounts: list[int] = []
    for operand in node.operands:
        source: Node | Leaf | None = (
            nodes.get(operand.node) if isinstance(operand, Use) else operand
        )
        if source is None and not amounts:
            break
        if source and "Constant" in source.opcode and (number := _CONSTANT.match(source.detail)):
            amounts.append(int(number[1]))
    return amounts


class Mark(NamedTuple):
    """A start or an end at its place in a schedule or in a machine block."""

    line: Sequence[Item]
    at: int
    place: str = ""  # the machine block

    @property
    def item(self) -> Item:
        return self.line[self.at]

    @property
    def text(self) -> str:
        return text_of(self.item)


def amounts_of(mark: Mark) -> list[int]:
    item = mark.item
    if isinstance(item, Node):
        return node_amounts(item, {})
    return [int(o.text) for o in item.operands[:3] if o.kind == "immediate" and len(o.text) < 22]


def text_of(item: Item) -> str:
    return print_node(item) if isinstance(item, Node) else brief_text(item)


@dataclass(slots=True)
class Bracketing:
    """The sequences of straight-line code, read as brackets."""

    pairs: list[tuple[Mark, Mark]] = field(default_factory=list)
    nested: list[tuple[Mark, Mark]] = field(default_factory=list)  # an open start, and another
    unopened: list[Mark] = field(default_factory=list)
    unclosed: list[Mark] = field(default_factory=list)

    def read(self, marks: Iterator[tuple[str, Mark]], opened: list[Mark]) -> None:
        for role, mark in marks:
            if role == START:
                if opened:
                    self.nested.append((opened[-1], mark))
                opened.append(mark)
            elif opened:
                self.pairs.append((opened.pop(), mark))
            else:
                self.unopened.append(mark)


_BRACKETINGS: WeakKeyDictionary[Schedule | MachineFunction, tuple[Mapping[str, str], Bracketing]]
_BRACKETINGS = WeakKeyDictionary()


def bracketing_of(code: Schedule | MachineFunction, facts: TargetFacts) -> Bracketing:
    roles = roles_of(facts)
    cached = _BRACKETINGS.get(code)
    if cached is None or cached[0] is not roles:
        found = _in_schedule(code, roles) if isinstance(code, Schedule) else _in_code(code, roles)
        cached = _BRACKETINGS[code] = roles, found
    return cached[1]


def _in_schedule(schedule: Schedule, roles: Mapping[str, str]) -> Bracketing:
    found = Bracketing()
    nodes = [node for unit in schedule.units for node in unit.nodes]
    found.read(_marks(nodes, roles), found.unclosed)
    return found


def _in_code(function: MachineFunction, roles: Mapping[str, str]) -> Bracketing:
    """A sequence may span blocks, so each block starts as a predecessor ended."""
    found = Bracketing()
    if not function.complete:
        # What lies between two pieces of a fragment is unknown.
        for piece in function.blocks:
            found.read(_marks(piece.instructions, roles, piece.name), [])
        return found
    blocks = {block.name: block for block in function.blocks}
    pending: list[tuple[str, list[Mark]]] = [(first.name, []) for first in function.blocks[:1]]
    while pending:
        name, opened = pending.pop()
        if block := blocks.pop(name, None):
            opened = opened[-_MAX_DEPTH:]
            found.read(_marks(block.instructions, roles, name), opened)
            pending += [(successor, opened) for successor in reversed(block.successors)]
    return found


def _marks(
    line: Sequence[Item], roles: Mapping[str, str], place: str = ""
) -> Iterator[tuple[str, Mark]]:
    for at, item in enumerate(line):
        if role := roles[item.opcode]:
            yield role, Mark(line, at, place)
