"""A DAG as a list of steps, each a function from some slots to another."""

from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

from dagfuzz.semantics.dag.lanes import Lane, Unknown, Value, splat
from dagfuzz.semantics.dag.operations import kernel_of
from dagfuzz.semantics.dag.state.memory import Run
from dagfuzz.semantics.dag.types import OPAQUE, Dialect, Kernel, NoMeaning, Shape, ValueType

Step = tuple[
    int, Kernel, Kernel
]  # the slot that it fills, its function, and what gets the operands


class Term(NamedTuple):
    """A value that a run will have in this slot."""

    slot: int
    type: ValueType


_new, _slot_of = tuple.__new__, itemgetter(0)  # a named tuple's own constructor is slow
RUN = Term(0, OPAQUE)  # the Run itself, for a step that has an effect


class Steps:
    """Collects the steps of one node after another. What is constant is computed at once."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.initial: list[Value] = [None]  # by slot; None for what a step fills
        self.current: list[Step] = []

    def constant(self, type_: ValueType, value: Value) -> Term:
        self.initial.append(value)
        return _new(Term, (len(self.initial) - 1, type_))

    def filled(self, type_: ValueType, lane: Lane) -> Term:
        return self.constant(type_, splat(type_, lane))

    def number(self, type_: ValueType, number: int) -> Term:
        return self.filled(type_, number & (1 << type_.bits) - 1)

    def unknown(self, type_: ValueType, cause: str) -> Term:
        return self.filled(type_, Unknown(cause))

    def known(self, term: Term) -> Value:
        """None unless it is the same on every input."""
        return self.initial[term.slot]

    def apply(self, compute: Kernel, type_: ValueType, *operands: Term) -> Term:
        initial, slots = self.initial, list(map(_slot_of, operands))
        fetch = itemgetter(*slots) if len(slots) > 1 else itemgetter(slice(slots[0], slots[0] + 1))
        slot, values = len(initial), fetch(initial)
        if None in values:
            self.current.append((slot, compute, fetch))
            initial.append(None)
        else:
            initial.append(compute(*values))
        return _new(Term, (slot, type_))

    def effect(self, act: Kernel, *operands: Term) -> None:
        self.apply(act, OPAQUE, RUN, *operands)

    def node(
        self,
        opcode: str,
        results: tuple[ValueType, ...],
        operands: Sequence[Term],
        words: tuple[str, ...] = (),
        detail: str = "",
    ) -> list[Term]:
        """The results of a generic node that has no effect. Raises NoMeaning."""
        types = tuple([operand[1] for operand in operands])
        kernel = kernel_of(Shape(opcode, detail, results, types, words, self.dialect))
        if kernel is None:
            raise NoMeaning
        if len(results) == 1:
            return [self.apply(kernel, results[0], *operands)]
        both = self.apply(kernel, OPAQUE, *operands)
        return [self.apply(itemgetter(at), type_, both) for at, type_ in enumerate(results)]

    def one(self, opcode: str, type_: ValueType, *operands: Term, code: str = "") -> Term:
        return self.node(opcode, (type_,), operands, (code,) if code else ())[0]

    def resized(self, term: Term, type_: ValueType, kind: str = "any") -> Term:
        """Extended as `kind` says ("any", "sign" or "zero"), or truncated."""
        if term.type == type_:
            return term
        is_wider = type_.bits > term.type.bits
        if term.type.element.is_float and type_.element.is_float:
            return self.one("fp_extend" if is_wider else "fp_round", type_, term)
        return self.one(f"{kind}_extend" if is_wider else "truncate", type_, term)


def execute(initial: list[Value], steps: Iterable[Step], run: Run) -> Run:
    values = run.values = initial.copy()
    values[0] = run
    try:
        for slot, compute, fetch in steps:
            values[slot] = compute(*fetch(values))
    finally:
        values[0] = None  # or the run would be a cycle, which only the collector frees
    run.finish()
    return run
