"""A libcall means the operation that it replaced.

Its arguments are taken in order from the registers that it is given, then from the stack. If they
do not use up exactly what was passed, the convention is some other one, and the result is unknown.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from dagfuzz.model.types import Type
from dagfuzz.semantics.dag.floats import INTRINSICS
from dagfuzz.semantics.dag.lanes import POISON, Lane, Unknown, choose, field, joined, undefined
from dagfuzz.semantics.dag.operations import kernel_of
from dagfuzz.semantics.dag.state.addresses import Kind
from dagfuzz.semantics.dag.state.memory import Run, Site, from_bytes
from dagfuzz.semantics.dag.types import BOOLEAN, Dialect, Kernel, Shape, ValueType, scalar

# GCC's machine modes.
_FLOATS = {"hf": "half", "bf": "bfloat", "sf": "float", "df": "double", "xf": "x86_fp80"}
_MODES = {
    **{mode: ValueType(Type(name)) for mode, name in _FLOATS.items()},
    **dict.fromkeys(("tf", "kf"), ValueType(Type("fp128"))),
    **{mode: scalar(8 << n) for n, mode in enumerate(("qi", "hi", "si", "di", "ti"))},
}
_SUFFIXES = {"f": "sf", "": "df", "l": "tf", "f128": "tf"}
_LIBM = {
    **{name: opcode for opcode, name in INTRINSICS.items() if not opcode.endswith("ieee")},
    "fmod": "frem",
    "fmin": "fminnum",
    "fmax": "fmaxnum",
    "copysign": "fcopysign",
    **{
        f"f{name}imum{n}": f"f{name}imum{n.strip('_')}"
        for name in ("min", "max")
        for n in ("", "_num")
    },
}
_INTEGER_OPERATIONS = {"mul": "mul", "div": "sdiv", "udiv": "udiv", "mod": "srem", "umod": "urem"}
_SHIFTS = {"ashl": "shl", "lshr": "srl", "ashr": "sra"}
_UNORDERED = {"eq": 1, "ne": 1, "lt": 1, "le": 1, "gt": -1, "ge": -1}
_WORD = ValueType(Type("word"))  # an `int`, which takes one register
COMPARISON = scalar(64)  # its low bits are the `int`, however wide that is


class Libcall(NamedTuple):
    arguments: tuple[ValueType, ...]
    result: ValueType
    compute: Kernel


def _plain(dialect: Dialect, opcode: str, result: ValueType, *given: ValueType) -> Libcall | None:
    types = tuple(scalar(32) if each is _WORD else each for each in given)
    kernel = kernel_of(Shape(opcode, "", (result,), types, (), dialect))
    return Libcall(given, result, kernel) if kernel else None


def _comparison(dialect: Dialect, name: str, type_: ValueType) -> Libcall | None:
    """Less than, equal to or greater than zero. "cmp" promises nothing for a NaN."""
    less, greater, unordered = (
        kernel_of(Shape("setcc", "", (BOOLEAN,), (type_, type_), (code,), dialect))
        for code in ("setolt", "setogt", "setuo")
    )
    if not (less and greater and unordered):
        return None
    minus_one = (1 << 64) - 1
    on_nan = _UNORDERED[name] & minus_one if name in _UNORDERED else Unknown("a compare of a NaN")

    def compute(a: Lane, b: Lane) -> Lane:
        if name == "unord":
            return choose(unordered(a, b), 1, 0)
        order = choose(less(a, b), minus_one, choose(greater(a, b), 1, 0))
        return choose(unordered(a, b), on_nan, order)

    return Libcall((type_, type_), COMPARISON, compute)


_F, _I = "([hbsdxtk]f)", "([qhsdt]i)"
_FORMS: dict[str, Callable[..., Libcall | None]] = {
    rf"__(add|sub|mul|div){_F}3": lambda d, name, t: _plain(d, f"f{name}", t, t, t),
    rf"__(eq|ne|lt|le|gt|ge|unord|cmp){_F}2": _comparison,
    rf"__extend{_F}{_F}2": lambda d, source, t: _plain(d, "fp_extend", t, source),
    rf"__trunc{_F}{_F}2": lambda d, source, t: _plain(d, "fp_round", t, source),
    rf"__fix(uns|){_F}{_I}": lambda d, u, s, t: _plain(d, f"fp_to_{u[:1] or 's'}int", t, s),
    rf"__float(un|){_I}{_F}": lambda d, u, s, t: _plain(d, f"{u[:1] or 's'}int_to_fp", t, s),
    rf"__(mul|u?div|u?mod){_I}3": lambda d, name, t: _plain(d, _INTEGER_OPERATIONS[name], t, t, t),
    rf"__(ashl|lshr|ashr){_I}3": lambda d, name, t: _plain(d, _SHIFTS[name], t, t, _WORD),
}
_GNU = {"__gnu_h2f_ieee": "__extendhfsf2", "__gnu_f2h_ieee": "__truncsfhf2"}
# A libcall by one of these names only computes, whether or not its result is known.
ONLY_COMPUTES = re.compile(
    r"__[a-z]+[qhsdt]i[2-4]|__(?:(?:add|sub|mul|div|powi|extend|trunc|fix|float)[a-z]+\d?|gcc_q\w+)"
    r"|(?:a?(?:sin|cos|tan)h?|atan2|exp(?:2|10)?|log(?:2|10)?|pow|cbrt|ldexp"
    rf"|ll?(?:round|rint)|{'|'.join(_LIBM)})(?:f|l|f128)?|__tls_get_addr"
)


@lru_cache(maxsize=1024)
def libcall_named(name: str, dialect: Dialect) -> Libcall | None:
    name = _GNU.get(name, name)
    for pattern, build in _FORMS.items():
        if found := re.fullmatch(pattern, name):
            return build(dialect, *(_MODES.get(word, word) for word in found.groups()))
    for suffix, mode in _SUFFIXES.items():
        if name.endswith(suffix) and (opcode := _LIBM.get(name.removesuffix(suffix))):
            type_ = _MODES[mode]
            is_binary = opcode.startswith(("frem", "fmin", "fmax", "fcopysign"))
            return _plain(
                dialect, opcode, type_, *[type_] * (3 if opcode == "fma" else 1 + is_binary)
            )
    return None


class _Mismatch(Exception):
    pass


class _Passed:
    """What a libcall was given, and has not yet been taken for an argument."""

    def __init__(self, run: Run, registers: Sequence[tuple[ValueType, Lane]], stack: list[Lane]):
        self.run, self.registers, self.stack = run, list(registers), stack

    def pointer(self, is_filled: bool) -> int | None:
        """Takes the next register if it points at a temporary, for an argument or a result."""
        address = self.registers[0][1] if self.registers else None
        found = self.run.addresses.object_at(address) if type(address) is int else None
        if (
            not found
            or found.kind is not Kind.PRIVATE
            or is_filled != self.run.has_written(address)
        ):
            return None
        return int(self.registers.pop(0)[1])

    def argument(self, type_: ValueType, may_be_indirect: bool) -> Lane:
        dialect = self.run.dialect
        if self.registers:
            part, value = self.registers[0]
            if part.element.is_float and part.bits != type_.bits:
                raise _Mismatch
            if type_ is _WORD or type_.bits <= part.bits:
                del self.registers[0]
                return field(value, 0, type_.bits or 16)
            if may_be_indirect and type_.bits >= 128 and (address := self.pointer(is_filled=True)):
                if not self.run.has_written(address + type_.bits // 8 - 1):
                    raise _Mismatch  # a `long double` of another format
                return self.run.load(Site("", type_), address)
            count, left_over = divmod(type_.bits, part.bits)
            if left_over:  # so the register holds its address
                raise _Mismatch
            if [each for each, _ in self.registers[:count]] == [part] * count:
                parts = [self.registers.pop(0)[1] for _ in range(count)]
                return joined(dialect, parts[:: -1 if dialect.big_endian else 1], part.bits)
        type_ = scalar(8 * len(self.stack) or 8) if type_ is _WORD else type_
        data, self.stack = self.stack[: type_.bits // 8], self.stack[type_.bits // 8 :]
        if 8 * len(data) != type_.bits:
            raise _Mismatch
        return from_bytes(dialect, type_, data)


def perform(
    libcall: Libcall, name: str, types: Sequence[ValueType], sequence: str, run: Run, *values: Lane
) -> Lane:
    """The result, which is stored too if the first register points at a place for it."""
    outgoing = run.outgoing.pop(sequence, {})
    stack = [outgoing[offset] for offset in sorted(outgoing)]
    doubt = Unknown(name)
    passed = _Passed(run, list(zip(types, values, strict=True)), stack)
    target = passed.pointer(is_filled=False)
    with suppress(_Mismatch):
        arguments = [passed.argument(each, not stack) for each in libcall.arguments]
        if not passed.registers and not passed.stack and not (stack and run.ever_doubted):
            result = libcall.compute(*arguments)
            if result is POISON:  # which no call returns
                result = undefined(run.dialect, libcall.result)
            if target:
                run.store(Site("", libcall.result), result, target)
            return doubt if target else result
    run.forget_temporaries(doubt, (*values, *_words_of(run, stack)))
    return doubt


def _words_of(run: Run, stack: Sequence[Lane]) -> list[Lane]:
    """The first argument on the stack, if it is a pointer of any width."""
    return [from_bytes(run.dialect, scalar(8 * n), stack[:n]) for n in (2, 4, 8) if n <= len(stack)]
