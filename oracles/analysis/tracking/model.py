"""Effects, and the record of where each of them was at each stage."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from dagfuzz.model.dag import MemoryOperand, Node
from dagfuzz.model.machine import MachineInstruction
from dagfuzz.model.source import Address
from dagfuzz.oracles.analysis.graph import Graph

SOURCE = "IR"  # the stage before the first DAG

ACCESS = "access"
CALL = "call"
ASM = "asm"
FENCE = "fence"
INTRINSIC = "intrinsic"  # one with a chain, and with no memory operand to say what it touches
STRICT = "strict operation"
BARRIERS = frozenset({CALL, ASM, FENCE, INTRINSIC})

Tag = tuple[str, bool, bool]


def tag_of(memory: MemoryOperand) -> Tag:
    """What every piece of an access keeps: the name of its address, and its direction."""
    return memory.base, memory.loads, memory.stores


def is_ordered(memory: MemoryOperand) -> bool:
    return memory.volatile or memory.ordering not in ("", "unordered")


def overlap(one: MemoryOperand, other: MemoryOperand) -> bool:
    """Whether two operands with one tag may share a byte."""
    if one.size is None or other.size is None:
        return True
    return one.offset < other.offset + other.size and other.offset < one.offset + one.size


def is_within(part: MemoryOperand, whole: MemoryOperand) -> bool:
    """Whether one operand surely has all the bytes of another with its tag."""
    if part.size is None or whole.size is None:
        return part == whole
    return whole.offset <= part.offset and part.offset + part.size <= whole.offset + whole.size


@dataclass(slots=True, eq=False)
class Effect:
    kind: str
    site: str  # where it is at the first stage
    position: int | None  # of its IR instruction; pieces of one instruction share it
    ordered: bool = True  # it keeps its order with every other such effect
    required: bool = True  # it may not vanish; a strict operation may not move across a call
    memory: MemoryOperand | None = None
    place: Address | None = None
    open_root: str = ""  # the pointer it is based on, if any other such pointer may equal that
    floats: bool = False  # it is ordered with nothing, as the stack protector's accesses are
    raises: bool = False  # a strict operation that some input makes raise an exception
    name: str = ""  # the callee, or the opcode of an intrinsic or strict operation

    @property
    def is_exact(self) -> bool:
        """Whether it must happen once and whole. An unordered atomic must, yet it may move."""
        return self.ordered or (self.required and self.kind == ACCESS)

    @property
    def sort(self) -> str:
        """What it is, in words that hold for any program: "volatile load"."""
        if self.memory is None:
            return "inline asm" if self.kind == ASM else self.kind
        loads, stores = self.memory.loads, self.memory.stores
        action = "update" if loads and stores else "load" if loads else "store"
        if self.memory.volatile:
            return f"volatile {action}"
        return f"atomic {action}" if self.memory.ordering else action

    def __str__(self) -> str:
        if self.memory is None:
            joint = " of " if self.kind == CALL else " "
            return f"the {self.sort}{joint}{self.name}" if self.name else f"the {self.sort}"
        base, offset = self.memory.base.replace("%ir.", "%"), self.memory.offset
        where = f" {'of' if self.memory.loads else 'to'} {base}" if base else ""
        return f"the {self.sort}{where}" + (f" + {offset}" if base and offset else "")


class Piece(NamedTuple):
    """A node or instruction that carries out an effect, or a part of one."""

    site: str
    memory: MemoryOperand | None = None  # set when it was known by its tag


class Emitted(NamedTuple):
    block: str
    place: int  # in the whole function
    instruction: MachineInstruction


@dataclass(slots=True, eq=False)
class Stage:
    """Where the effects are. A DAG has a `graph`; any other stage is a sequence."""

    name: str
    pieces: dict[int, list[Piece]] = field(default_factory=dict)  # by the effect's index
    nodes: Mapping[str, Node] = field(default_factory=dict)  # in order, operands first
    graph: Graph | None = None
    linked: list[str] = field(default_factory=list)  # the nodes that take a chain or glue
    chained: list[Node] = field(default_factory=list)  # less copies and token factors
    doubtful: list[Piece] = field(default_factory=list)  # each fits several accesses
    code: Mapping[str, Emitted] = field(default_factory=dict)  # the sites of machine code
    lines: Mapping[str, str] = field(default_factory=dict)  # the sites of the IR


class Mishap(NamedTuple):
    """An effect that was lost or repeated between two stages."""

    rule: str
    effect: int
    stage: Stage
    earlier: Stage | None
    sites: tuple[str, ...] = ()  # at `stage`
    other: int | None = None  # the effect that it was merged with


class Breach(NamedTuple):
    """Two pieces that a stage leaves unordered, or has the wrong way round."""

    stage: Stage
    earlier: Stage | None
    first: int
    first_site: str
    second: int
    second_site: str


@dataclass(eq=False)
class History:
    """The effects of one block, and what became of them."""

    block: int | None
    effects: list[Effect]
    stages: list[Stage]
    # For each effect, the set of those that come before it, as bits.
    before: list[int] = field(default_factory=list)
    mishaps: list[Mishap] = field(default_factory=list)
    untracked: dict[int, str] = field(default_factory=dict)  # effect -> why
    # Strict operations that go on without a chain, and the stage at which each lost it.
    unchained: dict[int, Stage] = field(default_factory=dict)
    effect_order: Breach | None = None  # the earliest of each sort
    memory_order: Breach | None = None
    # Whether some stage had both effects of a pair that must keep its order.
    compared_effects: bool = False
    compared_memory: bool = False

    def mask(self, wanted: Callable[[Effect], object]) -> int:
        bits = "".join(["1" if wanted(effect) else "0" for effect in reversed(self.effects)])
        return int(bits or "0", 2)
