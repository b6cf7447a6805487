"""What a function's IR says of its effects: the record that the first DAG is held to."""

from dataclasses import dataclass
from typing import NamedTuple

from dagfuzz.model.dag import MemoryOperand


class Address(NamedTuple):
    """An address, as a constant distance from a pointer about which nothing more is known."""

    root: str
    offset: int = 0


class SourceEffect(NamedTuple):
    kind: str  # "access", "call" or "asm"
    text: str  # the instruction
    memory: MemoryOperand | None = None  # as a node would print it; no base where it has no name
    place: Address | None = None
    # No attribute or metadata sets this address apart, so any other such root may equal it.
    may_alias: bool = False
    callee: str = ""  # "@g"; empty for an indirect call
    may_go: bool = False  # a pass may delete it: it is pure, unreachable, or maybe undefined


@dataclass(frozen=True, eq=False)
class Source:
    blocks: dict[str, list[SourceEffect]]  # by label, the entry first; effects in program order
    # Every strict floating-point operation reads the rounding mode and keeps its exceptions.
    dynamic_rounding: bool = True
    strict_exceptions: bool = True
    pointer_intrinsics: frozenset[str] = frozenset()  # those that are called with a pointer
    defined: frozenset[str] = frozenset()  # the functions that the module has a body for: "@g"
