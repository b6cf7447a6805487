"""The values of constants, from their spelling in IR."""

import math
from fractions import Fraction
from functools import lru_cache

from dagfuzz.errors import InputError
from dagfuzz.formats.ir_reader.tokens import Tokens
from dagfuzz.model.program import Value
from dagfuzz.model.types import Type
from dagfuzz.semantics.floats import Floats, canonical
from dagfuzz.semantics.values import CannotRun, Concrete, Unspecified, filled, ones

_FILLINGS = {"zeroinitializer": 0, "null": 0, "false": 0, "true": 1, "undef": None, "poison": None}
_CLOSERS = {"<": ">", "[": "]", "{": "}"}


@lru_cache(maxsize=2048)
def constant(value: Value) -> Concrete:
    type_, text = value
    if type_ == "metadata":
        return text.strip('!"')
    if text in _FILLINGS:
        return None if type_ == "ppc_fp128" else filled(type_, _FILLINGS[text])
    try:
        if type_.is_integer:
            return int(text) & ones(type_.bits)
        if type_.is_float:
            return _float(type_, text)
        tokens = Tokens(text)
        if tokens.take("splat", "("):
            return filled(type_, constant(tokens.typed_value()))
        return tuple(map(constant, tokens.items(tokens.typed_value, _CLOSERS[tokens.next()])))
    except Unspecified:
        return None
    except (ValueError, KeyError, InputError):
        raise CannotRun(f"the constant `{text[:40]}`") from None


def _float(type_: Type, text: str) -> int | None:
    if not text.startswith("0x"):
        # LLVM reads a decimal as a double first.
        return Floats().rounded(type_, _real(float(text)), text.startswith("-"))
    if text[2] == "L":  # the low half is written first
        return canonical(type_, int(text[19:] + text[3:19], 16))
    if text[2] in "HRKM":
        return canonical(type_, int(text[3:], 16))
    double = canonical("double", int(text, 16))
    return None if double is None else Floats().convert("double", type_, double)


def _real(number: float) -> Fraction | float:
    return Fraction(number) if math.isfinite(number) else number
