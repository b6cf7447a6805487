"""The operations that a program needs, which are part of a bug's identity.

Shrinking removes all that a failure can do without, so what is left says which code of the
compiler is at fault. Loads, calls and branches mostly just carry values there. They count only in
a program that has nothing else.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from dagfuzz.errors import InputError
from dagfuzz.formats.ir_reader import ModuleReader
from dagfuzz.model.program import Op, Program
from dagfuzz.model.types import Type
from dagfuzz.reduce.removal import without_operations

GROWN = "grown"  # names what was added to a shrunk program, only to make its harm show

_CARRIERS = frozenset(
    {"load", "store", "call", "ret", "br", "phi", "unreachable", "landingpad"}
    | {"getelementptr", "extractvalue", "insertvalue"}
)
# These change how an argument is passed, and so which code lowers it.
_PASSING = ("byval", "sret", "inreg", "nest", "swiftself", "swifterror")
# One lowering finds such a variable, with or without the intrinsic.
_THREAD_LOCAL, _ITS_INTRINSIC = "thread_local", "threadlocal.address"
_THREAD_LOCAL_SYMBOL = re.compile(rf"^(@\S+) = [a-z_ ]*{_THREAD_LOCAL}", re.M)


class Operations(NamedTuple):
    telling: frozenset[str] = frozenset()  # "select", "llvm.ctpop", "atomic load", "tailcc"
    carriers: frozenset[str] = frozenset()
    types: frozenset[str] = frozenset()  # the kinds of type that `core` works on, if not plain
    variants: frozenset[str] = frozenset()  # finer marks, such as what an `atomicrmw` computes

    @property
    def core(self) -> frozenset[str]:
        return self.telling or self.carriers

    def match(self, other: "Operations", exactly: bool) -> bool:
        """Whether two programs need the same operations.

        Unless `exactly`, one may have more, since a value can reach a bug in many ways.
        """
        if self.types != other.types and self.types.isdisjoint(other.types):
            return False
        if exactly:
            return (self.telling, self.variants) == (other.telling, other.variants) and (
                bool(self.telling) or _nested(self.carriers, other.carriers)
            )
        return bool(self.telling) == bool(other.telling) and _nested(self.core, other.core)

    def __str__(self) -> str:
        names = ", ".join([*sorted(self.core), *sorted(self.variants)])
        return f"{names} on {', '.join(sorted(self.types))}" if self.types else names


def _nested(first: frozenset[str], second: frozenset[str]) -> bool:
    return first <= second or second <= first


def operations_of(*programs: Program, thread_locals: Iterable[str] = ()) -> Operations:
    """`thread_locals` are those of a module, whose functions do not list their globals."""
    ops = [op for program in programs for op in program.ops() if not op.is_debug]
    ops = [op for op in ops if not (op.result and op.result.text.startswith(f"%{GROWN}"))]
    telling_ops = [op for op in ops if name_of(op) not in _CARRIERS]
    calling = set[str]().union(*map(_calling_traits, programs), *map(_call_traits, ops))
    symbols = set(thread_locals).union(*map(_thread_locals, programs))
    calling |= {_THREAD_LOCAL for op in ops if _uses_any(op, symbols)}
    types = [type_ for op in telling_ops or ops for type_ in _types_of(op)]
    if not telling_ops:
        # A convention or an attribute that is broken is broken for most types.
        parameters = [value.type for program in programs for value, _ in program.parameters]
        types = [] if calling else types + parameters
    kinds = {kind for type_ in types for kind in _kinds(type_)}
    return Operations(
        telling=frozenset({*map(name_of, telling_ops), *calling}),
        carriers=_CARRIERS.intersection(map(name_of, ops)),
        types=frozenset(kinds - {"aggregate"} if telling_ops else kinds),
        variants=frozenset(op.modifier for op in ops if op.opcode == "atomicrmw"),
    )


@lru_cache(maxsize=1 << 15)  # a large corpus is read several times over
def operations_in(ir: str) -> Operations | None:
    """None where no function can be read."""
    try:
        programs = [each for each in ModuleReader(ir).module() if isinstance(each, Program)]
    except InputError:
        return None
    # The callees of a function that was cut out of its module are stubs.
    bodies = [each for each in programs if [op.opcode for op in each.ops()] != ["unreachable"]]
    thread_locals = _THREAD_LOCAL_SYMBOL.findall(ir)
    return operations_of(*bodies or programs, thread_locals=thread_locals) if programs else None


def take_out(program: Program, needed: Operations, any_type: bool = False) -> Program | None:
    """The program less one kind of operation that a known bug needs, if it has them all.

    The rarest kind goes, so that as much as possible is left to show another bug.
    """
    holders: dict[str, list[Op]] = {name: [] for name in needed.core - {"ret"}}
    thread_locals = _thread_locals(program)
    for op in program.ops():
        kinds = {kind for type_ in _types_of(op) for kind in _kinds(type_)}
        fits = any_type or (kinds & needed.types if needed.types else kinds <= {"aggregate"})
        if op.opcode == "atomicrmw" and op.modifier not in needed.variants:
            continue
        names = {*_call_traits(op), name_of(op) * bool(fits)}
        for name in holders.keys() & {*names, _THREAD_LOCAL * _uses_any(op, thread_locals)}:
            holders[name].append(op)
    absent = {name for name, ops in holders.items() if not ops}
    if not absent <= set(_calling_traits(program)):
        return None
    if program.convention in holders:
        calls = [op for op in program.ops() if op.is_musttail]
        calls += holders[program.convention]
        rest = without_operations(program, calls.__contains__) if calls else program
        return rest and replace(rest, convention="")
    for name in sorted(holders.keys() - absent, key=lambda name: (len(holders[name]), name)):
        if rest := without_operations(program, holders[name].__contains__):
            return rest
    return None


def name_of(op: Op) -> str:
    if op.intrinsic:
        return _THREAD_LOCAL if op.intrinsic == _ITS_INTRINSIC else f"llvm.{op.intrinsic}"
    if op.opcode == "call" and op.asm:
        return "asm"
    is_atomic = op.access and op.access.ordering and op.opcode in _CARRIERS
    return f"atomic {op.opcode}" if is_atomic else op.opcode


def _thread_locals(program: Program) -> set[str]:
    return {each.symbol for each in program.globals if _THREAD_LOCAL in " ".join(each.words)}


def _uses_any(op: Op, symbols: set[str]) -> bool:
    return any(value.text in symbols for value in op.operands)


def _call_traits(op: Op) -> Iterator[str]:
    if op.call:
        yield from filter(None, [op.call.convention, "musttail" * op.is_musttail])
        yield from _passing(" ".join(op.call.argument_attributes))


def _calling_traits(program: Program) -> Iterator[str]:
    yield from filter(None, [program.convention])
    yield from _passing(" ".join(attributes for _, attributes in program.parameters))


def _passing(attributes: str) -> Iterator[str]:
    return (word for word in _PASSING if word in attributes)


def _types_of(op: Op) -> list[Type]:
    return [value.type for value in (*op.operands, op.result) if value]


def _kinds(type_: Type) -> Iterator[str]:
    """Legalization treats each of these kinds in code of its own."""
    if type_.is_vector:
        yield "vector"
    if type_.is_aggregate:
        yield "aggregate"
    for scalar in type_.fields or [type_.element]:
        if scalar != type_ and (scalar.is_vector or scalar.is_aggregate):
            yield from _kinds(scalar)
        elif scalar.is_float and scalar not in ("float", "double"):
            yield str(scalar)
        elif scalar.is_integer and scalar.bits > 64:
            yield "wide integer"
