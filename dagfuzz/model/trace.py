"""A Trace: what an engine did to one function. Any part may be missing."""

from dataclasses import dataclass, field
from typing import NamedTuple

from dagfuzz.model.dag import Dag, Node
from dagfuzz.model.facts import Representation, TargetFacts
from dagfuzz.model.machine import MachineFunction
from dagfuzz.model.program import Program
from dagfuzz.model.signature import CallPair
from dagfuzz.model.source import Source
from dagfuzz.model.trial import Trial


class Unit(NamedTuple):
    """A scheduling unit: a glued sequence in emission order. A register copy has no nodes."""

    number: int
    nodes: tuple[Node, ...]


@dataclass(frozen=True, eq=False)
class Schedule:
    """The final order of one block. Its nodes are its own: the scheduler may clone or unfold."""

    units: tuple[Unit, ...]
    complete: bool = True


class ChainMerge(NamedTuple):
    """The input chains that a pattern's chained nodes were given in place of their own."""

    algorithm: str  # "legacy" or "modern"
    matched: tuple[str, ...]
    inputs: tuple[str, ...]


class Match(NamedTuple):
    """The selection of one node."""

    root: Node  # as it stood before
    selected: bool = True
    result: str = ""  # the machine opcode, where known
    refused_at: tuple[int, ...] = ()  # the matcher-table index of each step that failed, in order
    # An engine that can say so also gives the merge and the edit, so that the DAG after each
    # match can be rebuilt from the last stage before selection.
    merge: ChainMerge | None = None
    changed: tuple[Node, ...] = ()
    removed: tuple[str, ...] = ()


@dataclass(eq=False)
class BlockTrace:
    name: str  # "bb.0"
    label: str = ""  # the IR block
    dags: list[Dag] = field(default_factory=list)  # in the order of the stages
    matches: list[Match] = field(default_factory=list)
    schedule: Schedule | None = None


class Diagnostic(NamedTuple):
    """Something the compiler said, or the way it ended."""

    # "assertion", "unreachable", "fatal" (LLVM ERROR), "cannot-select", "signal", "verifier",
    # "hang", or "error" for input that the back end declined in an orderly way.
    kind: str
    summary: str  # one line
    text: str = ""  # all of it


@dataclass(eq=False)
class Trace:
    function: str = ""
    target: TargetFacts = field(default_factory=TargetFacts)
    blocks: list[BlockTrace] = field(default_factory=list)
    machine: MachineFunction | None = None  # after pseudos are expanded, where that was printed
    # The same code after dead-mi-elimination, and with its prologue, where those were printed.
    cleaned: MachineFunction | None = None
    framed: MachineFunction | None = None
    only_selection_dag: bool = False  # it is known that neither FastISel nor GlobalISel had a part
    fallback: str = ""  # why the selector that was asked for left code to SelectionDAG, if it did
    call_pairs: list[CallPair] | None = None  # for the signatures in its IR, if they were compiled
    diagnostics: list[Diagnostic] = field(default_factory=list)
    observed: bool = False  # the compiler was watched to its end, so silence means no crash
    verified: bool = False  # and its machine verifier was on
    matcher_table: dict[int, str] = field(default_factory=dict)  # known steps, by index
    events: list[str] = field(default_factory=list)  # hard paths taken: "refused fold"
    program: Program | None = None  # the function, where a compiler was given its IR
    source: Source | None = None  # the effects of the IR that was compiled
    trials: list[Trial] = field(default_factory=list)  # runs of the code, one for each input
    representations: tuple[
        Representation, ...
    ] = ()  # the target has one of these, if any are given
    is_suspect: bool = False  # it is looked at on its own, and is worth many more inputs
    is_variant: bool = False  # of a program in which a campaign's short search found something
    # What the oracles have worked out so far. It lives for one `check_trace`.
    analysis: object = field(default=None, init=False, repr=False)
