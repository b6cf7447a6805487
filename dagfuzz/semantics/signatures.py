"""The signatures of the functions that have to be made up around a program."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import zip_longest
from typing import NamedTuple

from dagfuzz.formats.ir_reader.tokens import Tokens
from dagfuzz.model.program import Call, Op, Program, Value
from dagfuzz.model.types import I32, I64, VOID, Type
from dagfuzz.semantics.values import CannotRun

# What a variadic function is given when it only passes its arguments on.
_FORWARDED = (I32, Type("double"), I64)
_ALIGNMENT = re.compile(r"\balign (\d+)")


class Slot(NamedTuple):
    """An argument or a result."""

    type: Type
    attributes: str = ""

    @property
    def byval(self) -> Type | None:
        return _byval(self.attributes)

    @property
    def align(self) -> int | None:
        found = _ALIGNMENT.search(self.attributes)
        return int(found[1]) if found else None


class Signature(NamedTuple):
    convention: str
    result: Slot
    arguments: tuple[Slot, ...]  # the variadic ones too
    fixed: int | None = None  # how many are not variadic, if the function is


@lru_cache(maxsize=1024)
def _byval(attributes: str) -> Type | None:
    _, found, rest = attributes.partition("byval(")
    return Tokens(rest).type() if found else None


def calls_a_function(op: Op) -> bool:
    return op.call is not None and not op.operands[-1].text.startswith(("@llvm.", "asm "))


def variadic_types(program: Program) -> tuple[Type, ...]:
    """What a caller passes after the parameters: one argument for each `va_arg`."""
    if not program.variadic:
        return ()
    read = tuple(op.result.type for op in program.ops() if op.opcode == "va_arg" and op.result)
    return read or _FORWARDED


def own_signature(program: Program) -> Signature:
    fixed = [Slot(value.type, attributes) for value, attributes in program.parameters]
    return Signature(
        program.convention,
        Slot(program.return_type, program.return_attributes),
        (*fixed, *map(Slot, variadic_types(program))),
        len(fixed) if program.variadic else None,
    )


def forwards_variadics(call: Call) -> bool:
    return call.tail == "musttail" and call.fixed_arguments is not None


def call_signature(op: Op, program: Program) -> Signature:
    call = op.call or Call()
    pairs = zip_longest(op.operands[:-1], call.argument_attributes)
    arguments = [Slot(value.type, attributes or "") for value, attributes in pairs]
    if forwards_variadics(call):
        arguments += map(Slot, variadic_types(program))
    result = Slot(op.result.type if op.result else VOID, call.result_attributes)
    return Signature(call.convention, result, tuple(arguments), call.fixed_arguments)


def callee_sources(callee: Value, definitions: dict[Value, Op]) -> Iterator[Value | Op]:
    """The symbols, parameters and operations whose value a called pointer may be."""
    reached = [callee]
    for value in reached:
        op = definitions.get(value)
        if op is None or op.opcode not in ("select", "phi", "freeze"):
            yield op or value
        else:
            choices = op.operands[op.opcode == "select" :]
            reached += [choice for choice in dict.fromkeys(choices) if choice not in reached]


class Callees:
    """A function for each thing that a program calls."""

    def __init__(self, program: Program) -> None:
        self.signatures: dict[str, Signature] = {}  # by symbol
        self.held_by: dict[str, str] = {}  # the symbol that a parameter or a global points at
        definitions = {op.result: op for op in program.ops() if op.result}
        for op in filter(calls_a_function, program.ops()):
            signature = call_signature(op, program)
            for source in callee_sources(op.operands[-1], definitions):
                self.signatures.setdefault(self._symbol(source), signature)
        if f"@{program.name}" in self.signatures:
            raise CannotRun("a function that calls itself")

    def _symbol(self, source: Value | Op) -> str:
        if isinstance(source, Value) and source.is_symbol:
            return source.text
        if isinstance(source, Value) and source.is_local:
            holder = source.text
        elif isinstance(source, Op) and is_load_of_global(source):
            holder = source.operands[0].text
        else:
            raise CannotRun("a call of a pointer that comes from neither a parameter nor a global")
        return self.held_by.setdefault(holder, f"@indirect.{len(self.held_by)}")


def is_load_of_global(op: Op) -> bool:
    return op.opcode == "load" and op.operands[0].is_symbol and not (op.access and op.access.offset)
