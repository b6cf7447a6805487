"""Machine code as a panel: a card for each block, with the quoted instructions marked."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from dagfuzz.model.machine import MachineBlock, MachineFunction
from dagfuzz.oracles.analysis.sequences import text_of
from dagfuzz.oracles.oracle import MACHINE_CODE
from dagfuzz.report.escaping import visible_line
from dagfuzz.report.picture.scene import FLOW, Card, Edge, Line, Panel, window
from dagfuzz.report.text import count

MAX_BLOCKS = 8
MARKED_BLOCK_LINES = 28
OTHER_BLOCK_LINES = 10
WIDTH = 92  # characters

Notes = dict[int, str]  # the quoted instructions of one block, with what is said of each


def machine_panel(function: MachineFunction, excerpt: Sequence[str] = ()) -> Panel:
    blocks: dict[str, MachineBlock] = {}
    for block in function.blocks:  # a gap in a paste splits a block in two
        earlier = blocks.get(block.name)
        joined = earlier.instructions + block.instructions if earlier else block.instructions
        blocks[block.name] = (earlier or block)._replace(instructions=joined)
    quotes = _by_block(excerpt)
    notes = {name: _find(quotes[name] or quotes[""], block) for name, block in blocks.items()}
    is_focused = any(notes.values())
    kept = window([bool(marks) for marks in notes.values()], MAX_BLOCKS)
    shown = {name: block for at, (name, block) in enumerate(blocks.items()) if at in kept}
    cards = []
    for name, block in shown.items():
        size = OTHER_BLOCK_LINES if is_focused and not notes[name] else MARKED_BLOCK_LINES
        lines = tuple(_lines(block, notes[name], size))
        cards.append(Card(name, visible_line(block.label, WIDTH // 2), lines))
    edges = [
        Edge(name, 0, successor, FLOW)
        for name, block in shown.items()
        for successor in dict.fromkeys(block.successors)
        if successor in shown
    ]
    note = f"{len(shown)} of {len(blocks):,} blocks" if len(shown) < len(blocks) else ""
    return Panel(MACHINE_CODE, cards, edges, note=note or "just after instruction selection")


def _by_block(excerpt: Sequence[str]) -> defaultdict[str, list[str]]:
    quotes: defaultdict[str, list[str]] = defaultdict(list)
    block = ""
    for line in excerpt:
        if heading := re.fullmatch(r"(bb\.\d+):", line):
            block = heading[1]
        else:
            quotes[block].append(line)
    return quotes


def _find(quotes: Sequence[str], block: MachineBlock) -> Notes:
    """Where the quotes stand. Instructions can repeat, so the closest group of them is taken."""
    places = defaultdict(list)
    for position, instruction in enumerate(block.instructions if quotes else ()):
        places[_gist(text_of(instruction))].append(position)
    parts = (quote.partition("  ; ") for quote in quotes)
    wanted = [(found, note) for text, _, note in parts if (found := places.get(_gist(text)))]

    def starting_at(position: int) -> Notes:
        notes = {}
        for found, note in wanted:
            at = found[min(bisect_left(found, position), len(found) - 1)]
            notes[at], position = note, at + 1
        return notes

    groups = map(starting_at, wanted[0][0]) if wanted else ()
    return min(groups, key=lambda notes: (-len(notes), max(notes) - min(notes)), default={})


def _lines(block: MachineBlock, notes: Notes, size: int) -> Iterator[Line]:
    if block.live_ins:
        yield Line(visible_line(f"liveins: {', '.join(block.live_ins)}", WIDTH), faint=True)
    positions = range(len(block.instructions))
    shown = window([position in notes for position in positions], size)
    for is_shown, group in groupby(positions, key=shown.__contains__):
        if not is_shown:
            yield Line(f"… {count(len(list(group)), 'more instruction')}", faint=True)
            continue
        for at in group:
            yield Line(visible_line(_gist(text_of(block.instructions[at])), WIDTH), at in notes)
            if notes.get(at):
                yield Line(f"  ↑ {visible_line(notes[at], WIDTH)}", marked=True, faint=True)


def _gist(line: str) -> str:
    """Without the slot index that the verifier prints, or the registers that a call keeps."""
    return " ".join(re.sub(r"^\d+B\s|(?<=<regmask)[^<>]*", "", line).split())
