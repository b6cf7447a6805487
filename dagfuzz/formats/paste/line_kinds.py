"""Says what a clean, unwrapped line of a paste is, from the line alone."""

import re
from enum import Enum, auto

from dagfuzz.formats.dag import DAG_HEADER, NODE_COUNT
from dagfuzz.formats.dag.matcher import OTHER_STEP, SELECTION_HEADER, STEP_WITH_NODE
from dagfuzz.formats.dag.node import NAME, NODE_START
from dagfuzz.formats.dag.schedule import REGISTER_COPY
from dagfuzz.formats.machine import BLOCK_HEADER, FUNCTION_END, FUNCTION_HEADER


class Kind(Enum):
    NODE = auto()
    UNIT = auto()
    STEP = auto()
    FUNCTION = auto()
    DAG = auto()
    COUNT = auto()
    SCHEDULER = auto()  # the start of a block's scheduling
    SCHEDULE = auto()
    CODE_START = auto()
    CODE_END = auto()
    BLOCK = auto()
    FILLER = auto()  # belongs to a dump, and says nothing
    GAP = auto()  # somebody left lines out
    UNIT_CHATTER = auto()
    CHATTER = auto()  # other debug output, which shows that the dump before it is over
    OTHER = auto()


SCHEDULER = re.compile(r"\*+ List Scheduling(?: (?:%bb\.|BB#)(\d++))?")

# A back end's own print of a DAG, as Hexagon's in the middle of selection.
_PRIVATE_DAG = r"[\w ]{1,60}+:SelectionDAG has"

_PATTERNS = {
    Kind.NODE: NODE_START,
    Kind.UNIT: rf"SU\(\d{{1,9}}\): (?:{NODE_START}|{REGISTER_COPY})",
    Kind.STEP: f"{STEP_WITH_NODE}|{OTHER_STEP}|{SELECTION_HEADER}",
    Kind.UNIT_CHATTER: (
        r"# (?:preds|succs|rdefs) left|(?:Latency|Depth|Height) :|(?:Prede|Suc)cessors:$"
        r"|(?:(?:ch|val) )?SU\(\d|\*\*\* Scheduling \[|Examining Available|Height \d"
    ),
    Kind.FUNCTION: r"=== (?!.*=$)",
    Kind.DAG: rf"(?!{_PRIVATE_DAG}){DAG_HEADER.pattern}",
    Kind.COUNT: NODE_COUNT.pattern,
    Kind.SCHEDULER: SCHEDULER.pattern,
    Kind.SCHEDULE: r"\** ?Final schedule ?\**$",
    Kind.CODE_START: FUNCTION_HEADER.pattern,
    Kind.CODE_END: FUNCTION_END.pattern,
    Kind.BLOCK: rf"(?:\d++B )?(?:{BLOCK_HEADER.pattern})",
    Kind.FILLER: rf"{NAME}: <multiple use>|\*\*\*\* NOOP|```|~~~|</?(?:pre|code)>$",
    Kind.GAP: r"[\[(<]? ?(?:\. ?){2,}+|[\[(<]\W*+(?:snip|cut|skip|omit|trunc)",
    Kind.CHATTER: (
        rf"Total amount of phi|(?:# )?\*\*\* (?:MachineFunction at|IR Dump)|\*{{8}}|{_PRIVATE_DAG}"
        rf"|[\w .]{{1,40}}+:? ?{NODE_START}|[\w .]{{1,40}} {NODE_START}"
    ),
}


def _without_groups(pattern: str) -> str:
    return re.sub(r"(?<![\\\[])\((?:\?P<\w+>|(?!\?))", "(?:", pattern)


_KINDS = list(_PATTERNS)
_ANY = re.compile("|".join(f"({_without_groups(pattern)})" for pattern in _PATTERNS.values()))


def kind_of(line: str) -> Kind:
    found = _ANY.match(line)
    return _KINDS[found.lastindex - 1] if found and found.lastindex else Kind.OTHER
