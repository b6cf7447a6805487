"""A Program: one small typed function in SSA form, with LLVM's opcodes and operand order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from dagfuzz.model.types import VOID, Type


class Value(NamedTuple):
    """An operand, spelt as in IR: a local (`%v3`), a symbol (`@g0`) or a constant (`7`)."""

    type: Type
    text: str

    @property
    def is_local(self) -> bool:
        return self.text.startswith("%")

    @property
    def is_symbol(self) -> bool:
        return self.text.startswith("@")


class Access(NamedTuple):
    """How a `load`, `store`, `atomicrmw`, `cmpxchg` or `fence` touches memory.

    The address is the pointer operand plus `offset` bytes. A nonzero offset prints as a
    `getelementptr` of the access's own, whose name lets the oracles follow it through LLVM.
    """

    offset: int = 0
    align: int = 1
    volatile: bool = False
    ordering: str = ""  # "acquire"; a `cmpxchg` has two: "acq_rel monotonic"


class Call(NamedTuple):
    """What a `call` or `invoke` needs beyond its operands: the arguments, then the callee.

    An intrinsic is a callee named `@llvm.*`, and inline asm one spelt `asm ...`. Symbols that are
    called are declared from their call sites, so all calls of one symbol must agree.
    """

    argument_attributes: tuple[str, ...] = ()  # one for each argument: "byval([9 x i8]) align 1"
    result_attributes: str = ""
    convention: str = ""
    tail: str = ""  # "tail" or "musttail"
    fixed_arguments: int | None = None  # set when the callee is variadic
    attributes: str = ""  # "strictfp"


class Op(NamedTuple):
    """One instruction."""

    opcode: str
    result: Value | None = None
    operands: tuple[Value, ...] = ()
    modifier: str = ""  # the words after the opcode: a predicate, `nsw`, an `atomicrmw` operation
    access: Access | None = None
    call: Call | None = None
    labels: tuple[str, ...] = ()  # a terminator's targets, or the block of each `phi` operand
    element: Type = VOID  # what `alloca` reserves and `getelementptr` steps over
    indices: tuple[int, ...] = ()  # of `extractvalue` and `insertvalue`
    feature: str = ""  # the generator feature that made it; never printed


class Block(NamedTuple):
    """A basic block. Its last operation is its terminator."""

    label: str
    ops: tuple[Op, ...]


class Parameter(NamedTuple):
    value: Value
    attributes: str = ""


class Global(NamedTuple):
    symbol: str  # "@g0"
    definition: str  # all that follows the equals sign: "external global [64 x i8], align 16"


@dataclass(frozen=True, slots=True)
class Program:
    """A function whose blocks are listed so that each definition precedes its uses, phis aside."""

    blocks: tuple[Block, ...]
    parameters: tuple[Parameter, ...] = ()
    return_type: Type = VOID
    return_attributes: str = ""
    globals: tuple[Global, ...] = ()
    convention: str = ""
    variadic: bool = False
    attributes: tuple[str, ...] = ()  # "optsize", "strictfp"
    name: str = "f"

    def ops(self) -> Iterator[Op]:
        for block in self.blocks:
            yield from block.ops

    @property
    def instructions(self) -> int:
        """Its size as IR, less the final return."""
        return sum(instruction_count(block.ops) for block in self.blocks) - 1

    @property
    def size(self) -> int:
        """The number of operations, less the final return."""
        return sum(len(block.ops) for block in self.blocks) - 1


def instruction_count(ops: Sequence[Op]) -> int:
    """As IR, where an access with an offset has a `getelementptr` of its own."""
    return len(ops) + len([op for op in ops if op.access and op.access.offset])
