"""What is left in a shrunk program that could be the cause of its failure.

Shrinking removes all that a failure does not need, so an intrinsic or a rare type that remains says
which code of the compiler is at fault. A load, a call or an addition says nothing.
"""

import re
from itertools import pairwise
from typing import NamedTuple

from dagfuzz.errors import InputError
from dagfuzz.execution.intrinsics import base_name
from dagfuzz.formats.ir_reader import read_program
from dagfuzz.model.finding import Case
from dagfuzz.model.program import Op
from dagfuzz.model.types import Type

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
_DIVISIONS = {"sdiv": "sdiv", "srem": "sdiv", "udiv": "udiv", "urem": "udiv"}
_STRICT = "experimental.constrained."


class Suspect(NamedTuple):
    kind: str  # "intrinsic", "atomic", "access", "shuffle" or "operation"
    name: str  # "strict lrint", "atomicrmw", "load"
    rare_types: frozenset[str] = frozenset()


def suspects_of(case: Case) -> frozenset[Suspect]:
    if case.size > MAX_OPERATIONS or len(case.body) > MAX_CHARACTERS:
        return frozenset()
    try:
        program = read_program(case.body)
    except InputError:
        return frozenset()
    return frozenset(filter(None, map(_suspect, program.ops())))


def _suspect(op: Op) -> Suspect | None:
    types = [value.type for value in (*op.operands, op.result) if value]
    rare = frozenset(filter(None, map(_rarity, types)))
    if op.call and op.operands[-1].text.startswith("@llvm."):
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
        return Suspect("operation", _DIVISIONS.get(op.opcode, op.opcode), rare)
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
    return "wide integer" if element.is_integer and element.bits > 64 else ""
