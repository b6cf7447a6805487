"""Finds call sequences: by chain in a DAG, and by position in a schedule or in machine code."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

from dagfuzz.formats.dag import print_node
from dagfuzz.model.dag import Node, Use
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.machine import MachineFunction
from dagfuzz.model.trace import Schedule
from dagfuzz.oracles.analysis.graph import UNKNOWN, Graph
from dagfuzz.oracles.analysis.instruction_kinds import END, START, Item, sequence_roles
from dagfuzz.oracles.analysis.machine_locations import brief_text
from dagfuzz.oracles.analysis.operands import constant_of
from dagfuzz.oracles.analysis.register_edges import scheduled_nodes

_MAX_DEPTH = 16  # open sequences carried into the next block; two are already a violation


@dataclass(slots=True)
class Pairing:
    """The sequences of one DAG. A start is UNKNOWN where the chain leaves a fragment."""

    outer: dict[str, str] = field(default_factory=dict)  # each start -> the one open there, or ""
    end_of: dict[str, str] = field(default_factory=dict)
    unopened: list[str] = field(default_factory=list)  # ends whose chain meets no open start
    within: dict[str, str] = field(default_factory=dict)  # node -> the start open after it


def pairing_of(graph: Graph, facts: TargetFacts) -> Pairing:
    """Carries the innermost open start down the chains, which costs less than climbing them."""
    pairing, roles = Pairing(), sequence_roles(facts)
    if graph.cyclic or not any(map(roles.__getitem__, map(itemgetter(0), graph.shapes))):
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


def amounts_of(item: Item, nodes: Mapping[str, Node]) -> list[int]:
    """The constants on a start or an end. Old dumps give each a node of its own, in `nodes`."""
    if not isinstance(item, Node):
        texts = (each.text for each in item.operands[:3] if each.kind == "immediate")
        return [int(text) for text in texts if len(text) < 22]
    amounts: list[int] = []
    for operand in item.operands:
        if isinstance(operand, Use) and operand.node not in nodes and not amounts:
            break
        if (amount := constant_of(operand, nodes)) is not None:
            amounts.append(amount)
    return amounts


class Mark(NamedTuple):
    """A start or an end at its place in a schedule or in a machine block."""

    line: Sequence[Item]
    at: int
    place: str = ""  # the machine block

    @property
    def item(self) -> Item:
        return self.line[self.at]


def text_of(item: Item) -> str:
    return print_node(item) if isinstance(item, Node) else brief_text(item)


@dataclass(slots=True)
class Bracketing:
    """The sequences of straight-line code, read as brackets."""

    pairs: list[tuple[Mark, Mark]] = field(default_factory=list)
    nested: list[tuple[Mark, Mark]] = field(default_factory=list)  # an open start, and another
    unopened: list[Mark] = field(default_factory=list)
    unclosed: list[Mark] = field(default_factory=list)

    def read(
        self, line: Sequence[Item], roles: Mapping[str, str], opened: list[Mark], place: str
    ) -> None:
        for at, item in enumerate(line):
            if role := roles[item.opcode]:
                mark = Mark(line, at, place)
                if role == START:
                    self.nested += [(opened[-1], mark)] if opened else []
                    opened.append(mark)
                elif opened:
                    self.pairs.append((opened.pop(), mark))
                else:
                    self.unopened.append(mark)


def bracketing_of(code: Schedule | MachineFunction, facts: TargetFacts) -> Bracketing:
    found, roles = Bracketing(), sequence_roles(facts)
    if isinstance(code, Schedule):
        found.read(scheduled_nodes(code), roles, found.unclosed, "")
    elif not code.complete:  # what lies between two pieces of a fragment is unknown
        for piece in code.blocks:
            found.read(piece.instructions, roles, [], piece.name)
    else:  # a sequence may span blocks, so each block starts as a predecessor ended
        blocks = {block.name: block for block in code.blocks}
        pending: list[tuple[str, list[Mark]]] = [(first.name, []) for first in code.blocks[:1]]
        while pending:
            name, opened = pending.pop()
            if block := blocks.pop(name, None):
                opened = opened[-_MAX_DEPTH:]
                found.read(block.instructions, roles, opened, name)
                pending += [(successor, opened) for successor in reversed(block.successors)]
    return found
