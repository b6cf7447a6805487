"""A function's signature, and a caller and a callee that were compiled for it."""

from typing import NamedTuple

from dagfuzz.model.machine import MachineFunction
from dagfuzz.model.program import NO_ATTRIBUTES, Attributes, Op, Program
from dagfuzz.model.types import VOID, Type


class Passed(NamedTuple):
    """An argument or a result."""

    type: Type
    attributes: Attributes = NO_ATTRIBUTES

    def __str__(self) -> str:
        return f"{self.type} {self.attributes}".rstrip()


class Prototype(NamedTuple):
    """All that decides where arguments and results go."""

    arguments: tuple[Passed, ...] = ()
    result: Passed = Passed(VOID)
    convention: str = ""
    fixed_arguments: int | None = None  # set when it is variadic
    subtarget: tuple[str, ...] = ()  # the function's string attributes: '"target-cpu"="z15"'

    @property
    def values(self) -> tuple[Passed, ...]:
        """The arguments, and then the result if there is one."""
        return self.arguments if self.result.type == VOID else (*self.arguments, self.result)

    def __str__(self) -> str:
        listed = [str(argument) for argument in self.arguments]
        if self.fixed_arguments is not None:
            listed.insert(self.fixed_arguments, "...")
        words = (self.convention, self.result.attributes, self.result.type)
        return f"{' '.join(filter(None, words))} ({', '.join(listed)})"


def signatures_of(program: Program) -> list[Prototype]:
    """Those of its calls, and its own. One that passes nothing is left out."""
    subtarget = tuple(each for each in program.attributes if each.startswith('"'))
    own = Prototype(
        tuple(Passed(value.type, words.passing) for value, words in program.parameters),
        Passed(program.return_type, program.return_attributes.passing),
        program.convention,
        len(program.parameters) if program.variadic else None,
        subtarget,
    )
    called = (_called(op, subtarget) for op in program.ops() if op.calls_function)
    return [signature for signature in dict.fromkeys((*called, own)) if signature.values]


def _called(op: Op, subtarget: tuple[str, ...]) -> Prototype:
    assert op.call
    return Prototype(
        tuple(Passed(value.type, words.passing) for value, words in op.arguments),
        Passed(op.type, op.call.result_attributes.passing),
        op.call.convention,
        op.call.fixed_arguments,
        subtarget,
    )


class Variable(NamedTuple):
    """A global through which one side of a CallPair gets a value, or gives it away."""

    value: int  # an index into Signature.values
    extension: str = ""  # "sext" or "zext" where it is given the value so extended


class Side(NamedTuple):
    """One function of a CallPair."""

    selected: MachineFunction
    variables: dict[str, Variable]  # by symbol
    callee: str = ""  # the symbol that the caller calls
    framed: MachineFunction | None = None  # with its prologue, if the compile went that far
    selector: str = ""  # its name, where the other side comes from another


class CallPair(NamedTuple):
    """Each side loads what it sends from a global and stores what it receives to one.

    So memory operands show which bytes of which value go where. A narrow integer is sent as the
    low bits of an `i32`, and stored extended too, which shows who extends it.
    """

    signature: Prototype
    caller: Side | None  # None if it did not compile
    callee: Side | None


def is_narrow(type_: Type) -> bool:
    return type_.is_integer and type_.bits <= 16


def least_size(type_: Type) -> int:
    """In bytes, under any data layout."""
    if type_.is_structure:
        return sum(map(least_size, type_.fields))
    if type_.is_array:
        return type_.length * least_size(type_.element)
    return (type_.bits + 7) // 8 or 1
