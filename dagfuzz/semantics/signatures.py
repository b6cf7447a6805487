"""The signatures of the functions that have to be made up around a program."""

from collections.abc import Iterator
from typing import NamedTuple

from dagfuzz.model.program import NO_ATTRIBUTES, Attributes, Call, Global, Op, Program, Value
from dagfuzz.model.types import I32, I64, VOID, Type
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


def agrees(op: Op, function: Program) -> bool:
    """Whether a call passes what a function takes. A direct one inherits its attributes."""
    called, own = call_signature(op, function), own_signature(function)

    def outline(signature: Signature) -> object:
        slots = (signature.result, *signature.arguments)
        return signature.convention, signature.fixed, [(s.type, s.attributes.byval) for s in slots]

    return outline(called) == outline(own) if op.operands[-1].is_symbol else called == own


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
    """A function for each thing that a program calls and does not define."""

    def __init__(self, program: Program) -> None:
        self.signatures: dict[str, Signature] = {}  # by symbol
        self.held_by: dict[str, str] = {}  # the symbol that a parameter or a global points at
        self.defined = {f"@{each.name}": each for each in program.definitions}
        self._program = program
        for function in (program, *program.definitions):
            self._add_calls(function)
        variables = {variable.symbol for variable in program.globals}
        for variable in program.globals:  # a function in a table needs an address, called or not
            for symbol in variable.references:
                if symbol not in variables:
                    self._add(symbol, Signature("", PassedType(VOID), ()))
        if f"@{program.name}" in self.signatures:
            raise CannotRun("a function that calls itself")

    def _add(self, symbol: str, signature: Signature) -> None:
        if symbol not in self.defined:
            self.signatures.setdefault(symbol, signature)

    def _add_calls(self, function: Program) -> None:
        definitions = {op.result: op for op in function.ops() if op.result}
        for op in (op for op in function.ops() if op.calls_function):
            signature = call_signature(op, function)
            for source in callee_sources(op.operands[-1], definitions):
                for symbol in self._symbols(source, function):
                    self._add(symbol, signature)

    def _symbols(self, source: Value | Op, function: Program) -> list[str]:
        holder = ""
        if isinstance(source, Value) and source.is_symbol:
            return [source.text]
        if isinstance(source, Value) and source.is_local and function is self._program:
            holder = source.text
        elif isinstance(source, Op) and is_load_of_global(source):
            holder = source.operands[0].text
        if holder and not any(_is_bound(v) for v in self._program.globals if v.symbol == holder):
            return [self.held_by.setdefault(holder, f"@indirect.{len(self.held_by)}")]
        if not (taken := _taken_addresses(self._program)):
            raise CannotRun("a call of a pointer that comes from neither a parameter nor a global")
        return taken


def _is_bound(variable: Global) -> bool:
    """Whether its initializer says which function it points at."""
    return bool(variable.references or (variable.initializer and "constant" in variable.words))


def _taken_addresses(program: Program) -> list[str]:
    """The functions that it names without calling them."""
    operands = (v for op in program.all_ops() for v in op.operands[: -1 if op.call else None])
    named = {value.text for value in operands if value.is_symbol}
    named.update(symbol for variable in program.globals for symbol in variable.references)
    return sorted(named - {variable.symbol for variable in program.globals})


def is_load_of_global(op: Op) -> bool:
    return op.opcode == "load" and op.operands[0].is_symbol and not (op.access and op.access.offset)
