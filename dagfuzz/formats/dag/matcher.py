"""The matcher's steps as `-debug-only=isel` prints them, and pieces of its generated table."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from dagfuzz.formats.dag.node import read_node
from dagfuzz.model.dag import Node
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
TABLE_ENTRY = re.compile(r"/\* *+(\d{1,9})\*/ *+(?:/\*[^*]*+\*/ *+)?(.*)")

_STEP = re.compile(rf"(?P<root>{_ROOT})|(?P<result>{_RESULT})|{_REFUSAL}")


@dataclass
class _Attempt:
    root: Node
    result: str = ""
    refused_at: list[int] = field(default_factory=list)
    matched: bool = False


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
        elif step:
            attempts[-1].refused_at.append(int(step[3]))
        elif line.startswith("ISEL: Match complete"):
            attempts[-1].matched = True
    matches = [Match(each.root, True, each.result, tuple(each.refused_at)) for each in attempts]
    if failed and attempts and not attempts[-1].matched:
        matches[-1] = matches[-1]._replace(selected=False, result="")
    return matches


def read_table_entry(line: str) -> tuple[int, str] | None:
    """A step and its index, from `/*61*/ OPC_EmitMergeInputChains1_0,`."""
    entry = TABLE_ENTRY.match(line)
    if entry is None or not entry[2].startswith("OPC_"):
        return None
    return int(entry[1]), entry[2].partition("//")[0].rstrip(", ")
