"""Machine code as it stands just after instruction selection."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from dagfuzz.model.dag import MemoryOperand


class MachineOperand(NamedTuple):
    kind: str  # "register", "immediate", "block", "symbol", "mask" or "other"
    text: str  # "$eax" (physical), "%3" (virtual), "16", "bb.2", "@g"; a mask lists what it keeps
    defines: bool = False
    implicit: bool = False
    flags: frozenset[str] = frozenset()  # "dead", "killed", "undef", "early-clobber"

    @property
    def is_physical(self) -> bool:
        return self.kind == "register" and self.text.startswith("$") and self.text != "$noreg"


class MachineInstruction(NamedTuple):
    opcode: str
    operands: tuple[MachineOperand, ...] = ()  # definitions left of the equals sign come first
    memory: tuple[MemoryOperand, ...] = ()
    text: str = ""  # the line as it was read; empty when an engine built the instruction


class MachineBlock(NamedTuple):
    name: str  # "bb.0"
    instructions: tuple[MachineInstruction, ...] = ()
    successors: tuple[str, ...] = ()
    live_ins: tuple[str, ...] = ()
    label: str = ""  # the IR block it came from
    attributes: tuple[str, ...] = ()  # "landing-pad"


class StackObject(NamedTuple):
    size: int  # in bytes
    alloca: str = ""  # the IR value that it is for; empty for the copy of a `byval` argument


class FrameObject(NamedTuple):
    """An entry of a printed frame. A fixed object is a stack argument, or a place of the ABI's."""

    size: int | None  # None where it is known only at run time
    offset: int = 0  # of a fixed object, from the stack pointer on entry
    align: int = 1


@dataclass(frozen=True, eq=False)
class MachineFunction:
    name: str
    blocks: tuple[MachineBlock, ...]  # in layout order
    live_ins: tuple[str, ...] = ()
    live_outs: tuple[str, ...] = ()  # printed up to LLVM 3.2
    complete: bool = True
    stack_objects: tuple[StackObject, ...] = ()  # `%stack.0` and on, where the engine says
    frame: Mapping[str, FrameObject] = field(default_factory=dict)  # by name: `%fixed-stack.0`
