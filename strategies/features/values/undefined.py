"""Values that are not fully defined, and operations that are done twice."""

from dagfuzz.model.program import Value
from dagfuzz.model.types import Type
from dagfuzz.strategies.builder import Builder
from dagfuzz.strategies.construct import anything, construct


@construct("freeze", "undefined", anything, scalable=True)
def freeze(b: Builder, type_: Type) -> Value:
    return b.emit("freeze", type_, b.value(type_))


@construct("undef", "undefined", anything, defined=False, scalable=True)
def undefined(b: Builder, type_: Type) -> Value:
    """This construct also lets any operand of the program be `undef` or `poison`."""
    unknown = Value(type_, b.pick(("poison", "undef")))
    chosen = b.emit("select", type_, b.condition(), b.variable(type_), unknown)
    return b.emit("freeze", type_, chosen) if b.one_in(2) else chosen


@construct("repeat", "repeat")
def repeat(b: Builder, _: Type) -> Value | None:
    """An earlier operation again. LLVM may share the two, unless what lies between forbids it."""
    return b.again(b.pick(b.history)) if b.history else None
