"""The matcher's steps as `-debug-only=isel` prints them, and pieces of its generated table."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from dagfuzz.formats.dag.node import read_node
from dagfuzz.model.dag import Node, Use
from dagfuzz.model.trace import Match

SELECTION_HEADER = "===== Instruction selection begins"

_ROOT = r"(?:ISEL: Starting (?:selection|pattern match) on root node|Selecting): *+"
_RESULT = r"(?:(?:Morphed|Created) node:|=>) *+"
_REFUSAL = r"(?:Match failed|Skipped scope entry \(due to false predicate\)) at index (\d{1,9})"

STEP_WITH_NODE = f"{_ROOT}|{_RESULT}"
OTHER_STEP = (
    r"ISEL: |Match failed at|Skipped scope entry|Continuing at|Initial Opcode index"
    r"|(?:Opcode|Type)Switch|===== Instruction selection ends"
)
# A forum takes stars and underscores for emphasis, and drops or escapes them. A mail client that
# turns emphasis back into text adds its own.
_MARKS = r"[ */\\_]"
TABLE_INDEX = rf"[*/\\_]{_MARKS}{{0,9}}+\d{{1,9}}+[*/\\_]{{1,9}}+"
_TABLE_ENTRY = re.compile(
    rf"(?<![^ */\\_])(\d{{1,9}}+){_MARKS}{{1,12}}+"
    rf"OPC{_MARKS}{{0,3}}+([A-Z](?:[A-Za-z\d]|\\?_(?=\d))*+)"
)
_EMPHASIS_TAG = re.compile(r"</?(?:em|i|b|u|strong)>")

_STEP = re.compile(rf"(?P<root>{_ROOT})|(?P<result>{_RESULT})|{_REFUSAL}")


@dataclass
class _Attempt:
    root: Node
    result: str = ""
    refused_at: list[int] = field(default_factory=list)
    matched: bool = False
    looped: tuple[Node, ...] = ()  # the result, if it is its own operand


def read_matches(lines: Iterable[str], failed: bool) -> list[Match]:
    """A match for each root. `failed` says that "Cannot select" followed these lines."""
    attempts: list[_Attempt] = []
    for line in map(str.strip, lines):
        step = _STEP.match(line)
        if step and step["root"]:
            root = read_node(line[step.end() :])
            # Old back ends announce a node, and then the matcher announces it again.
            if root and not (attempts and attempts[-1].root == root):
                attempts.append(_Attempt(root))
        elif not attempts:
            continue
        elif step and step["result"]:
            if result := read_node(line[step.end() :]):
                attempts[-1].result = result.opcode
                if any(type(use) is Use and use.node == result.name for use in result.operands):
                    attempts[-1].looped = (result,)
        elif step:
            attempts[-1].refused_at.append(int(step[3]))
        elif line.startswith("ISEL: Match complete"):
            attempts[-1].matched = True
    # A log shows only part of each edit, so none is kept unless it is wrong in itself.
    matches = [
        Match(each.root, True, each.result, tuple(each.refused_at), changed=each.looped)
        for each in attempts
    ]
    if failed and attempts and not attempts[-1].matched:
        matches[-1] = matches[-1]._replace(selected=False, result="")
    return matches


def read_table_entries(line: str) -> dict[int, str]:
    """The step at each index, from `/*61*/ OPC_EmitMergeInputChains1_0,` however it is mangled.

    A forum may also have run several lines into one.
    """
    entries = _TABLE_ENTRY.findall(_EMPHASIS_TAG.sub("*", line))
    return {int(index): f"OPC_{_step_name(name)}" for index, name in entries}


def _step_name(mangled: str) -> str:
    return re.sub(r"(?<=Chains1)(?=\d)", "_", mangled.replace("\\", ""))
