"""What is left in a shrunk program that could be the cause of its failure.

Shrinking removes all that a failure does not need, so an intrinsic or a rare type that remains says
which code of the compiler is at fault. A load, a call or an addition says nothing.
"""

import re
from collections.abc import Iterator
from itertools import chain, pairwise, repeat
from typing import NamedTuple

from dagfuzz.errors import InputError
from dagfuzz.formats.ir_reader import read_program
from dagfuzz.llvm.targets import builtin_profile
from dagfuzz.model.finding import Case
from dagfuzz.model.program import Op, Program
from dagfuzz.model.types import Type
from dagfuzz.semantics.intrinsics import base_name

# A larger case was not shrunk to the end, and has a little of everything.
MAX_OPERATIONS = 10
MAX_CHARACTERS = 20_000

# These only carry values to the place where it goes wrong.
_CARRIERS = frozenset({"ret", "br", "phi", "call", "invoke", "extractvalue", "insertvalue"})
_ATOMICS = ("atomicrmw", "cmpxchg", "fence")
# LLVM handles the operations of each line in one place.
_FAMILIES = {
    "maximum": r"(vector\.reduce\.f)?(max|min)imum",
    "maxnum": r"(max|min)num|vector\.reduce\.f(max|min)",
    "max": r"[su](max|min)",
    "floor": r"floor|ceil|trunc|round|roundeven|rint|nearbyint",
    "lrint": r"ll?(rint|round)",
    "fcmp": r"fcmps",
    "fshl": r"fshr",
    "fptosi.sat": r"fptoui\.sat",
    "mul.fix": r"[su]mul\.fix(\.sat)?",
    "add.sat": r"[su](add|sub)\.sat",
    "memcpy": r"mem(cpy|move)(\.inline)?",
    "memset": r"memset\.inline",
    "experimental.patchpoint": r"experimental\.patchpoint\.void",
}
_RELATIVES = {"srem": "sdiv", "urem": "udiv", "fptoui": "fptosi", "uitofp": "sitofp"}
_WIDE = "wide integer"
_SAVES_MORE = ("preserve_allcc", "preserve_mostcc", "coldcc", "cxx_fast_tlscc")
_OVER_ALIGNED = re.compile(r"byval\(.*\balign (?:16|32|64|\d{3})")
_STRICT = "experimental.constrained."


class Suspect(NamedTuple):
    kind: str  # "intrinsic", "atomic", "access", "shuffle", "operation", "argument", "saves"
    name: str  # "strict lrint", "atomicrmw", "load"
    rare_types: frozenset[str] = frozenset()


def suspects_of(case: Case) -> frozenset[Suspect]:
    if case.size > MAX_OPERATIONS or len(case.body) > MAX_CHARACTERS:
        return frozenset()
    try:
        program = read_program(case.body)
    except InputError:
        return frozenset()
    profile = builtin_profile(case.target)
    word = profile.pointer_bits if profile else 64
    saves = [Suspect("saves", program.convention)] * (program.convention in _SAVES_MORE)
    operations = (_suspect(op, word) for op in program.ops())
    return frozenset(filter(None, [*operations, *_arguments(program), *saves]))


def _arguments(program: Program) -> Iterator[Suspect]:
    """Those that conventions treat apart. A caller and its callee get them wrong alike."""
    passed = [(value.type, attributes) for value, attributes in program.parameters]
    for op in program.ops():
        if op.call and not op.operands[-1].text.startswith("@llvm."):
            types = (value.type for value in op.operands)
            passed += zip(types, chain(op.call.argument_attributes, repeat("")), strict=False)
    for type_, attributes in passed:
        if type_.startswith("["):
            yield Suspect("argument", f"aggregate {_rarity(type_)}")
        elif type_.fields:
            rarities = filter(None, map(_rarity, type_.fields))
            yield from (Suspect("argument", f"aggregate {rarity}") for rarity in rarities)
        elif _OVER_ALIGNED.search(attributes):
            yield Suspect("argument", "over-aligned byval")


def _suspect(op: Op, word: int) -> Suspect | None:
    types = [value.type for value in (*op.operands, op.result) if value]
    rare = frozenset(filter(None, map(_rarity, types)))
    if op.call and op.operands[-1].text.startswith("@llvm."):
        if any(value.type.is_integer and value.type.bits > word for value in op.operands[:1]):
            rare |= {_WIDE}  # the target has to expand it
        return Suspect("intrinsic", _family(op.operands[-1].text), rare)
    if op.access:
        rare |= {"i1" for type_ in types if type_.element == "i1"}
        if op.access.ordering:
            name = op.opcode if op.opcode in _ATOMICS else f"atomic {op.opcode}"
            return Suspect("atomic", name, rare)
        return Suspect("access", op.opcode, rare) if rare else None
    if op.opcode == "shufflevector":
        lanes = map(int, re.findall(r"i32 (\d{1,9})", op.operands[-1].text))
        reverses = any(a == b + 1 and b for a, b in pairwise(lanes))
        return Suspect("shuffle", "reversal" if reverses else "selection of lanes")
    if op.opcode == "callbr" or (rare and op.opcode not in _CARRIERS):
        return Suspect("operation", _RELATIVES.get(op.opcode, op.opcode), rare)
    return None


def _family(symbol: str) -> str:
    name = base_name(symbol)
    plain = name.removeprefix(_STRICT)
    families = (family for family, members in _FAMILIES.items() if re.fullmatch(members, plain))
    return "strict " * name.startswith(_STRICT) + next(families, plain)


def _rarity(type_: Type) -> str:
    element = type_.element
    if element.is_float and element not in ("float", "double"):
        return element
    return _WIDE if element.is_integer and element.bits > 64 else ""
