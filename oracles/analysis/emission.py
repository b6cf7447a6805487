"""Relates a block's schedule to its machine code: which instruction each node became.

LLVM does not say. But instructions keep the order and the opcodes of their nodes, except that a
pseudo is replaced by other instructions, perhaps in new blocks. A node whose instruction is in
doubt gets none, so that nothing is concluded from it.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from dagfuzz.model.dag import Node
from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.machine import MachineBlock
from dagfuzz.oracles.analysis.machine_code import Place

# These become nothing, or a COPY that cannot be told from the others.
_SILENT = frozenset(
    {
        "COPY",
        "CopyToReg",
        "CopyFromReg",
        "TokenFactor",
        "EntryToken",
        "EXTRACT_SUBREG",
        "COPY_TO_REGCLASS",
    }
)
_RENAMED = {"inlineasm": "INLINEASM", "inlineasm_br": "INLINEASM_BR", "eh_label": "EH_LABEL"}


def take_pieces(
    first: tuple[int, MachineBlock], split_off: dict[str, tuple[int, MachineBlock]]
) -> list[MachineBlock]:
    """A block, and those that it leads to among the ones with no DAG, each with its position."""
    found = [first]
    for _, block in found:
        found += (split_off.pop(name) for name in block.successors if name in split_off)
    return [block for _, block in sorted(found)]


def emitted_at(
    nodes: Sequence[Node], pieces: Sequence[MachineBlock], facts: TargetFacts
) -> dict[int, Place]:
    """For the position of a node in the schedule, the place of its instruction."""
    places: list[tuple[MachineBlock, int]] = []
    in_code: dict[str, list[int]] = {}
    for block in pieces:
        for position, instruction in enumerate(block.instructions):
            in_code.setdefault(instruction.opcode, []).append(len(places))
            places.append((block, position))
    order = [
        (at, node.opcode if node.opcode in in_code else _renamed(node.opcode, facts))
        for at, node in enumerate(nodes)
        if node.opcode not in _SILENT
    ]
    in_schedule: dict[str, list[int]] = {}
    for at, opcode in order:
        in_schedule.setdefault(opcode, []).append(at)
    paired: dict[int, int] = {}
    outnumbered = False
    for opcode, positions in in_schedule.items():
        candidates = in_code.get(opcode, ())
        if len(candidates) == len(positions):
            paired.update(zip(positions, candidates, strict=True))
        outnumbered |= len(candidates) > len(positions)
    if outnumbered:
        _pair_neighbours(order, in_code, paired, -1)
        _pair_neighbours(order[::-1], in_code, paired, len(places))
    return {at: Place(*places[index]) for at, index in paired.items()}


def _renamed(opcode: str, facts: TargetFacts) -> str:
    return _RENAMED.get(opcode) or re.sub(facts.dropped_on_emission, "", opcode)


def _pair_neighbours(
    order: list[tuple[int, str]], in_code: dict[str, list[int]], paired: dict[int, int], edge: int
) -> None:
    """Gives a node the nearest instruction of its opcode, if its neighbour's is known.

    Past a pseudo nothing is known, since its expansion may hold that opcode too.
    """
    neighbour: int | None = edge
    for at, opcode in order:
        if at not in paired and neighbour is not None:
            candidates = in_code.get(opcode, [])
            if edge < 0:
                nearest = bisect_right(candidates, neighbour)
            else:
                nearest = bisect_left(candidates, neighbour) - 1
            if 0 <= nearest < len(candidates):
                paired[at] = candidates[nearest]
        neighbour = paired.get(at)
