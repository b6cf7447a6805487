"""A function that is being mutated: a cursor in it, and the values that are available there."""

import random
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import Any, TypeVar

from dagfuzz.model.profile import Profile
from dagfuzz.model.program import (
    NO_ATTRIBUTES,
    Attributes,
    Block,
    Call,
    Global,
    Op,
    Parameter,
    Program,
    Value,
)
from dagfuzz.model.types import PTR, VOID, Type
from dagfuzz.strategies.repertoire import repertoire_of

T = TypeVar("T")

_PADS = ("catchpad", "cleanuppad", "catchswitch")
# The hardware or a runtime calls such a function, and so decides its signature.
_FIXED_ENTRY = ("naked", '"interrupt"', '"signal"', '"cmse_nonsecure_entry"', "presplitcoroutine")


class Unfit(Exception):
    """The function has no place for this mutation."""


def is_number(type_: Type) -> bool:
    """An integer, a float, or a vector of either."""
    return not type_.is_array and (type_.element.is_integer or type_.element.is_float)


def is_plain(type_: Type) -> bool:
    """Whether any operation may move a value of this type around."""
    return is_number(type_) or type_.is_pointer


def ends_function(op: Op) -> bool:
    """Whether only a `ret` of its result may follow."""
    return op.is_musttail or op.intrinsic == "experimental.deoptimize"


class Editor:
    def __init__(
        self,
        rng: random.Random,
        program: Program,
        profile: Profile,
        donors: Sequence[Program] = (),
        taken: Collection[str] = (),
    ) -> None:
        self.rng, self.profile, self.donors = rng, profile, donors
        self.original = program
        self.header = program  # all but its blocks are current
        self.blocks = {label: list(ops) for label, ops in program.blocks}
        self.label, self.position = program.blocks[0].label, 0
        self._taken = {*taken, *(f"%{label}" for label in self.blocks)}
        self._taken.update(value.text for value, _ in program.parameters)
        self._taken.update(v.text for op in program.ops() for v in (op.result, *op.operands) if v)
        self._numbers = count()

    def program(self) -> Program:
        blocks = tuple(Block(label, tuple(ops)) for label, ops in self.blocks.items())
        return replace(self.header, blocks=blocks)

    def ops(self) -> Iterator[Op]:
        for ops in self.blocks.values():
            yield from ops

    # Choices

    def pick(self, choices: Sequence[T]) -> T:
        if not choices:
            raise Unfit
        return self.rng.choice(choices)

    def one_in(self, chances: int) -> bool:
        return self.rng.randrange(chances) == 0

    def roll(self) -> int:
        return self.rng.getrandbits(8)

    def has(self, construct: str) -> bool:
        """Whether the target's profile lets the generator make this construct."""
        repertoire = repertoire_of(self.profile)
        found = repertoire.constructs.get(construct)
        return found is not None and found.feature in repertoire.features

    def require(self, condition: object) -> None:
        if not condition:
            raise Unfit

    # What the function allows

    @cached_property
    def is_strict(self) -> bool:
        return "strictfp" in self.header.attributes or any(
            op.intrinsic.startswith("experimental.constrained.") for op in self.ops()
        )

    @cached_property
    def is_ordinary(self) -> bool:
        """Whether C could call it, and so it may take, return and call whatever C can."""
        header = self.header
        is_fixed = any(each.startswith(_FIXED_ENTRY) for each in header.attributes)
        return not is_fixed and header.convention in ("", "ccc", *self.profile.conventions)

    @cached_property
    def has_funclets(self) -> bool:
        return any(op.opcode in _PADS for op in self.ops())

    @property
    def owns_signature(self) -> bool:
        """Whether nothing else in the function depends on its parameters and its result."""
        own = Value(PTR, f"@{self.header.name}")
        return (
            self.is_ordinary
            and not any(words.special for _, words in self.header.parameters)
            and not any(ends_function(op) or own in op.operands for op in self.ops())
        )

    # The cursor

    @property
    def op(self) -> Op:
        return self.blocks[self.label][self.position]

    def visit(self, wanted: Callable[[Op], object] = bool) -> Op:
        """Moves to one of the wanted operations, before which others can be put."""
        self.label, self.position = self.pick(
            [
                (label, position)
                for label in self._dominators
                for position, op in enumerate(self.blocks[label])
                if wanted(op) and self._is_open(self.blocks[label], position)
            ]
        )
        return self.op

    @property
    def is_open(self) -> bool:
        """Whether an operation can be put before the cursor."""
        return self._is_open(self.blocks[self.label], self.position)

    @staticmethod
    def _is_open(ops: Sequence[Op], position: int) -> bool:
        op = ops[position]
        is_last = any(map(ends_function, ops[max(position - 2, 0) : position]))
        is_last |= op.opcode == "unreachable"  # an intrinsic that never returns may have to be last
        return not (is_last or op.traits.leads_block or op.opcode in _PADS or op.is_debug)

    @cached_property
    def _dominators(self) -> dict[str, str]:
        """The immediate dominator of each block that can be reached; the entry's is empty.

        By the method of Cooper, Harvey and Kennedy.
        """
        entry = next(iter(self.blocks))
        sources: dict[str, list[str]] = {entry: []}
        finished: dict[str, int] = {}
        path = [(entry, iter(self.blocks[entry][-1].labels))]
        while path:
            label, successors = path[-1]
            if (successor := next(successors, None)) is None:
                finished[path.pop()[0]] = len(finished)
                continue
            if successor not in sources:
                path.append((successor, iter(self.blocks[successor][-1].labels)))
            sources.setdefault(successor, []).append(label)
        parents = {entry: ""}
        before: dict[str, str] = {}
        while parents != before:
            before = dict(parents)
            for label in list(reversed(finished))[1:]:
                common, *others = (each for each in sources[label] if each in parents)
                for other in others:
                    while common != other:
                        common, other = sorted((common, other), key=finished.__getitem__)
                        common = parents[common]
                parents[label] = common
        return parents

    # Values

    def available(self, wanted: Callable[[Type], object] = is_plain) -> list[Value]:
        """Those that are defined on every path to the cursor, the nearest last."""
        earlier = self.blocks[self.label][: self.position]
        label = self.label
        while label := self._dominators[label]:
            earlier[:0] = self.blocks[label][:-1]  # an `invoke` has no result on one of its edges
        values = [value for value, _ in self.header.parameters]
        values += [op.result for op in earlier if op.result]
        return [v for v in values if is_plain(v.type) and wanted(v.type) and v not in self.reserved]

    def near(self, values: Sequence[Value]) -> Value:
        """Combines see one block at a time, so a recent value is the likelier to meet another."""
        return self.pick(values if self.one_in(2) else values[-4:])

    @cached_property
    def reserved(self) -> set[Value | None]:
        """Pointers that LLVM allows only in certain places, or that only it understands."""
        found: set[Value | None] = {v for v, words in self.header.parameters if words.special}
        for op in self.ops():
            if op.type.is_pointer and (op.modifier if op.opcode == "alloca" else op.intrinsic):
                found.add(op.result)
            found.update(value for value, words in op.arguments if words.special)
        return found

    def definition(self, value: Value) -> Op | None:
        return next((op for op in self.ops() if op.result == value), None)

    def is_used(self, value: Value | None) -> bool:
        return value is not None and any(value.text == v.text for op in self.ops() for v in op.uses)

    def name(self, stem: str) -> str:
        return next(name for n in self._numbers if (name := f"{stem}{n}") not in self._taken)

    def add_parameter(self, type_: Type, words: Attributes = NO_ATTRIBUTES) -> Value:
        header = self.header
        self.require(self.owns_signature and len(header.parameters) < self.profile.max_arguments)
        value = Value(type_, self.name("%in"))
        self.header = replace(header, parameters=(*header.parameters, Parameter(value, words)))
        return value

    def add_global(self, variable: Global) -> Value:
        self.header = replace(self.header, globals=(*self.header.globals, variable))
        return Value(PTR, variable.symbol)

    # Edits

    def insert(self, op: Op) -> Value:
        """Puts `op` before the cursor, and gives its result a name of its own."""
        result = Value(op.type, self.name("%new"))
        self.blocks[self.label].insert(
            self.position, op._replace(result=result if op.result else None)
        )
        self.position += 1
        return result

    def emit(self, opcode: str, type_: Type, *operands: Value, **fields: Any) -> Value:
        return self.insert(operation(opcode, type_, *operands, **fields))

    def replace(self, op: Op) -> None:
        self.blocks[self.label][self.position] = op

    def set_operand(self, slot: int, value: Value) -> None:
        operands = list(self.op.operands)
        operands[slot] = value
        self.replace(self.op._replace(operands=tuple(operands)))

    def substitute(self, old: Value, new: Value) -> None:
        for ops in self.blocks.values():
            ops[:] = [op.map_uses(lambda v: new if v == old else v) for op in ops]

    def call(self, **fields: Any) -> Call:
        return Call(attributes=("strictfp",) * self.is_strict, **fields)


def operation(opcode: str, type_: Type, *operands: Value, **fields: Any) -> Op:
    """One whose result has no name yet."""
    return Op(opcode, None if type_ == VOID else Value(type_, ""), operands, **fields)
