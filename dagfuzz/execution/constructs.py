"""The unusual things in a program, by which one wrong result is told from another.

Wrong code has no message to name its bug. What is left of a program after shrinking does name it:
`musttail` and `byval`, or `ashr` and a vector. The words are coarse, so that one bug has few sets.
"""

from collections.abc import Iterator

from dagfuzz.model.program import Op, Program
from dagfuzz.model.settings import Settings
from dagfuzz.model.types import Type
from dagfuzz.semantics.intrinsics import APPROXIMATE, base_name
from dagfuzz.semantics.signatures import Signature, call_signature, calls_a_function, own_signature
from dagfuzz.semantics.values import is_compound, members

# These only carry values to the place where it goes wrong.
_ORDINARY = frozenset({"load", "store", "ret", "br", "phi", "call", "extractvalue", "insertvalue"})
# These differ in little but the name of the routine that they call.
_LIBRARY = frozenset(
    {"floor", "ceil", "trunc", "round", "sqrt", "fma", "minnum", "maxnum", "frem", *APPROXIMATE}
)
_PASSING = ("byval", "sret", "inreg", "nest", "swiftself", "signext", "zeroext")


def constructs_of(program: Program, settings: Settings) -> tuple[str, ...]:
    ops = list(program.ops())
    signatures = [call_signature(op, program) for op in ops if calls_a_function(op)]
    signatures.append(own_signature(program))
    words = {settings.scheduler, settings.code_model, "O0" * (settings.opt == 0)}
    words.update(*map(_of_signature, signatures), *map(_of_op, ops))
    # A convention that is broken is broken for many types.
    if not any(signature.convention for signature in signatures):
        types = {value.type for op in ops for value in (*op.operands, op.result) if value}
        words.update(*map(_of_type, types))
    return tuple(sorted(words - {""}))


def _of_op(op: Op) -> Iterator[str]:
    if op.opcode not in _ORDINARY:
        yield "math" if op.opcode == "frem" else op.opcode
    if op.access:
        yield "atomic" if op.access.ordering else "volatile" * op.access.volatile
    if op.call:
        callee = op.operands[-1].text
        if callee.startswith("@llvm."):
            name = base_name(callee).removeprefix("experimental.constrained.")
            yield "math" if name in _LIBRARY else name
        yield "asm" * callee.startswith("asm ")
        yield op.call.tail


def _of_signature(signature: Signature) -> Iterator[str]:
    yield signature.convention.replace(" ", "")
    yield "variadic" * (signature.fixed is not None)
    for slot in (signature.result, *signature.arguments):
        yield from (word for word in _PASSING if word in slot.attributes)


def _of_type(type_: Type) -> Iterator[str]:
    if is_compound(type_):
        yield "aggregate" if type_.is_aggregate else "one-lane" if type_.length == 1 else "vector"
        for member in {type_.element} if type_[0] != "{" else set(members(type_)):
            yield from _of_type(member)
    elif type_.is_float:
        yield "float" if type_ in ("float", "double") else type_
    elif type_.is_integer and type_.bits > 64:
        yield "wide-integer"
