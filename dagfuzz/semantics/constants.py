"""The values of constants, from their spelling in IR."""

import re
from fractions import Fraction
from functools import lru_cache

from dagfuzz.model.program import Aggregate, Value
from dagfuzz.model.trial import NAN
from dagfuzz.model.types import METADATA, Type
from dagfuzz.semantics.floats import Floats, canonical
from dagfuzz.semantics.values import CannotRun, Concrete, Unspecified, filled, members, ones

_FILLINGS = {"zeroinitializer": 0, "null": 0, "false": 0, "true": 1, "undef": None, "poison": None}
_HEXADECIMAL = re.compile(r"([-+]?)0x(\w+)\.([0-9a-fA-F]*)(?:[pP]([-+]?\d{1,5}))?")


@lru_cache(maxsize=2048)
def constant(value: Value, vscale: int = 1) -> Concrete:
    type_, text = value
    if type_ == METADATA:
        return text.strip('!"')
    if text in _FILLINGS:
        return None if type_ == "ppc_fp128" else filled(type_, _FILLINGS[text], vscale)
    if isinstance(text, Aggregate):
        types = members(type_, vscale)
        texts = text.members if len(text.members) != 1 else [*text.members] * len(types)
        return tuple(constant(part, vscale) for part in map(Value, types, texts))
    try:
        if type_.is_integer:
            return int(text) & ones(type_.bits)
        if type_.is_float:
            return _float(type_, text)
    except Unspecified:
        return None
    except ValueError:
        pass
    raise CannotRun(f"the constant `{text[:40]}`")


def _float(type_: Type, text: str) -> int | None:
    if text.startswith("f0x"):  # the bits of the type itself
        return canonical(type_, int(text[3:], 16))
    if "nan" in text:
        return NAN
    if found := _HEXADECIMAL.fullmatch(text):
        sign, whole, fraction, exponent = found.groups("0")
        scale = Fraction(2) ** (int(exponent) - 4 * len(fraction))
        return Floats().rounded(type_, int(sign + whole + fraction, 16) * scale, sign == "-")
    if not text.startswith("0x"):
        return Floats().rounded(type_, _real(text), text.startswith("-"))
    if text[2] == "L":  # the low half is written first
        return canonical(type_, int(text[19:] + text[3:19], 16))
    if text[2] in "HRKM":
        return canonical(type_, int(text[3:], 16))
    double = canonical("double", int(text, 16))
    return None if double is None else Floats().convert("double", type_, double)


def _real(decimal: str) -> Fraction | float:
    """An exponent of five digits overflows or underflows every type."""
    is_extreme = re.search(r"inf|[eE][-+]?0*[1-9]\d{4}", decimal)
    return float(decimal) or Fraction(0) if is_extreme else Fraction(decimal)
