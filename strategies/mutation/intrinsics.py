"""The intrinsics that the mutator understands.

Any other keeps its name, its types and its constant arguments, since nothing in a call says which
of those are `immarg`.
"""

from collections.abc import Callable
from typing import NamedTuple

from dagfuzz.model.program import Op
from dagfuzz.model.types import I1, I32, METADATA, Type, mangled, shaped_like, structure


def _is_integer(type_: Type) -> bool:
    return type_.element.is_integer


def _is_float(type_: Type) -> bool:
    return type_.element.is_float


def _has_byte_pairs(type_: Type) -> bool:
    return _is_integer(type_) and type_.element.bits % 16 == 0


def _is_mask(type_: Type) -> bool:
    return type_.is_vector and type_.element == I1


class Family(NamedTuple):
    """Intrinsics that have one signature, which follows from the type T of the first argument.

    An argument is T, an `immarg` Boolean, an Exponent for each lane, one I32 or Metadata.
    The result is T, T with an Overflow bit, a Lane, or a Chosen type that is part of the name.
    """

    names: str
    arguments: str
    takes: Callable[[Type], bool]
    result: str = "T"
    is_libcall: bool = False  # which has no form for a scalable vector

    def argument_types(self, type_: Type) -> list[Type]:
        types = {"T": type_, "B": I1, "E": shaped_like(type_, I32), "I": I32, "M": METADATA}
        return [types[kind] for kind in self.arguments]

    def result_type(self, type_: Type, chosen: Type) -> Type:
        if self.result == "O":
            return structure(type_, shaped_like(type_, I1))
        return {"T": type_, "L": type_.element, "C": chosen}[self.result]

    def symbol(self, name: str, type_: Type, result: Type) -> str:
        typed = zip(self.arguments, self.argument_types(type_), strict=True)
        overloads = [*[result] * (self.result == "C"), type_, *(t for k, t in typed if k in "EI")]
        return ".".join([f"@llvm.{name}", *map(mangled, overloads)])

    def accepts(self, type_: Type) -> bool:
        return self.takes(type_) and not (self.is_libcall and type_.is_scalable)


def _each(pattern: str, names: str) -> str:
    return " ".join(map(pattern.format, names.split()))


_STRICT = "experimental.constrained.{}"
FAMILIES = (
    Family("ctpop bitreverse", "T", _is_integer),
    Family("bswap", "T", _has_byte_pairs),
    Family("abs ctlz cttz", "TB", _is_integer),
    Family("smin smax umin umax", "TT", _is_integer),
    Family(_each("{}.sat", "sadd uadd ssub usub"), "TT", _is_integer),
    Family("fshl fshr", "TTT", _is_integer),
    Family(
        _each("{}.with.overflow", "sadd uadd ssub usub smul umul"),
        "TT",
        lambda type_: _is_integer(type_) and not type_.is_scalable,
        result="O",
    ),
    Family("fabs sqrt floor ceil trunc rint nearbyint round roundeven", "T", _is_float),
    Family("sin cos exp exp2 log log2 log10", "T", _is_float, is_libcall=True),
    Family("minnum maxnum minimum maximum copysign", "TT", _is_float),
    Family("pow", "TT", _is_float, is_libcall=True),
    Family("fma fmuladd", "TTT", _is_float),
    Family("ldexp", "TE", _is_float, is_libcall=True),
    Family("powi", "TI", _is_float, is_libcall=True),
    Family(
        _each("vector.reduce.{}", "add and or xor smin smax umin umax"),
        "T",
        lambda type_: type_.is_vector and _is_integer(type_),
        result="L",
    ),
    Family(
        _each("vector.reduce.{}", "fmin fmax fminimum fmaximum"),
        "T",
        lambda type_: type_.is_vector and _is_float(type_),
        result="L",
    ),
    Family("experimental.cttz.elts", "TB", _is_mask, result="C"),
    Family(_each(_STRICT, "sqrt rint nearbyint"), "TMM", _is_float),
    Family(_each(_STRICT, "floor ceil trunc round roundeven"), "TM", _is_float),
    Family(_each(_STRICT, "fadd fsub fmul fdiv"), "TTMM", _is_float),
    Family(_each(_STRICT, "minnum maxnum"), "TTM", _is_float),
    Family(_each(_STRICT, "fma fmuladd"), "TTTMM", _is_float),
)
_BY_NAME = {name: family for family in FAMILIES for name in family.names.split()}

# These take no `immarg` but their last argument, and any value will do for the others.
BLOCK_OPERATIONS = ("memcpy", "memmove", "memset")
SUBVECTOR_OPERATIONS = ("vector.extract", "vector.insert")


def family_of(op: Op) -> Family | None:
    """None too for an older form of a known intrinsic, which LLVM upgrades as it reads."""
    family = _BY_NAME.get(op.intrinsic)
    is_current = family and len(op.operands) == len(family.arguments) + 1
    return family if is_current and op.opcode == "call" else None


def is_foreign(op: Op) -> bool:
    """Whether it calls inline asm, or an intrinsic of which only this call is known."""
    return bool(op.asm or (op.intrinsic and not family_of(op)))
