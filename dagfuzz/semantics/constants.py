"""The values of constants, from their spelling in IR."""

import re
from fractions import Fraction
from functools import lru_cache
from itertools import repeat

from dagfuzz.model.program import Aggregate, Value
from dagfuzz.model.trial import NAN
from dagfuzz.model.types import METADATA, Type
from dagfuzz.semantics.floats import Floats, canonical
from dagfuzz.semantics.values import CannotRun, Concrete, Unspecified, filled, members, ones, signed

_FILLINGS = {"zeroinitializer": 0, "null": 0, "false": 0, "true": 1, "undef": None, "poison": None}
_ESCAPE = re.compile(rb"\\(?:([0-9a-fA-F]{2})|\\)")
_HEXADECIMAL = re.compile(r"([-+]?)0x(\w+)\.([0-9a-fA-F]*)(?:[pP]([-+]?\d{1,5}))?")


@lru_cache(maxsize=2048)
def constant(value: Value, vscale: int = 1) -> Concrete:
    type_, text = value
    if type_ == METADATA:
        return text.strip('!"')
    if text in _FILLINGS:
        return None if type_ == "ppc_fp128" else filled(type_, _FILLINGS[text], vscale)
    if isinstance(text, Aggregate) or text.startswith('c"'):
        return tuple(constant(part, vscale) for part in parts_of(value, vscale))
    try:
        if type_.is_integer:
            return _integer(text) & ones(type_.bits)
        if type_.is_float:
            return _float(type_, text)
    except Unspecified:
        return None
    except ValueError:
        pass
    raise CannotRun(f"the constant `{text[:40]}`")


def parts_of(value: Value, vscale: int = 1) -> list[Value]:
    """The members of a string, or of a vector or an aggregate that lists them."""
    type_, text = value
    if text.startswith('c"'):
        data = _ESCAPE.sub(lambda m: bytes.fromhex((m[1] or b"5c").decode()), text[2:-1].encode())
        return [Value(type_.element, str(byte)) for byte in data]
    if not isinstance(text, Aggregate):
        raise CannotRun(f"the constant `{text[:40]}`")
    if text.startswith("splat"):
        return [Value(lane, text.members[0]) for lane in members(type_, vscale)]
    return list(map(Value, type_.fields or repeat(type_.element), text.members))


def _integer(text: str) -> int:
    if text[:3] not in ("u0x", "s0x"):
        return int(text)
    number = int(text[3:], 16)  # LLVM takes the highest one for the sign
    return signed(number, number.bit_length()) if number and text[0] == "s" else number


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
