"""The signatures of the functions that have to be made up around a program."""

from collections.abc import Iterator
from typing import NamedTuple

from dagfuzz.model.program import NO_ATTRIBUTES, Attributes, Call, Op, Program, Value
from dagfuzz.model.types import I32, I64, Type
from dagfuzz.semantics.values import CannotRun

# What a variadic function is given when it only passes its arguments on.
_FORWARDED = (I32, Type("double"), I64)


class PassedType(NamedTuple):
    """An argument or a result."""

    type: Type
    attributes: Attributes = NO_ATTRIBUTES


class Signature(NamedTuple):
    convention: str
    result: PassedType
    arguments: tuple[PassedType, ...]  # the variadic ones too
    fixed: int | None = None  # how many are not variadic, if the function is


def variadic_types(program: Program) -> tuple[Type, ...]:
    """What a caller passes after the parameters: one argument for each `va_arg`."""
    if not program.variadic:
        return ()
    read = tuple(op.type for op in program.ops() if op.opcode == "va_arg")
    return read or _FORWARDED


def own_signature(program: Program) -> Signature:
    fixed = [PassedType(value.type, attributes) for value, attributes in program.parameters]
    return Signature(
        program.convention,
        PassedType(program.return_type, program.return_attributes),
        (*fixed, *map(PassedType, variadic_types(program))),
        len(fixed) if program.variadic else None,
    )


def forwards_variadics(call: Call) -> bool:
    return call.tail == "musttail" and call.fixed_arguments is not None


def call_signature(op: Op, program: Program) -> Signature:
    call = op.call or Call()
    arguments = [PassedType(value.type, attributes) for value, attributes in op.arguments]
    if forwards_variadics(call):
        arguments += map(PassedType, variadic_types(program))
    result = PassedType(op.type, call.result_attributes)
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
        for op in (op for op in program.ops() if op.calls_function):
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
