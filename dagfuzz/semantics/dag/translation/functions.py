"""What the meaning of a target's node may call: the generic nodes, and a few functions more."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Any

from dagfuzz.model.dag import Leaf, Node, Operand
from dagfuzz.model.program import FAST_MATH
from dagfuzz.model.types import I1, integer
from dagfuzz.semantics.dag.conditions import CODES
from dagfuzz.semantics.dag.lanes import POISON, Unknown, Value, regrouped, splat, undefined
from dagfuzz.semantics.dag.operations import kernel_of
from dagfuzz.semantics.dag.state.memory import Site
from dagfuzz.semantics.dag.translation import accesses, control
from dagfuzz.semantics.dag.translation.steps import Term
from dagfuzz.semantics.dag.types import (
    BOOLEAN,
    MAX_BITS,
    NoMeaning,
    Shape,
    ValueType,
    require,
    scalar,
)
from dagfuzz.semantics.values import signed

if TYPE_CHECKING:
    from dagfuzz.semantics.dag.translation import Translation

MAX_WORK = 30_000  # expressions and lanes for one node, which ends a meaning that uses itself

Item = Any  # a Term, an int, a list, a ValueType, a Record, a Leaf, or a word such as "setlt"

_INDEX = scalar(64)
_TARGET_FLAGS = re.compile(r"\[TF=(\d{1,9})\]")
# The type that a plain number has as an operand of these; None for that of a lane.
_TAKES_SCALARS: dict[str, ValueType | None] = {
    **dict.fromkeys(("BUILD_VECTOR", "splat_vector", "scalar_to_vector", "step_vector")),
    **dict.fromkeys(("insert_subvector", "extract_subvector", "vector_splice"), _INDEX),
    **dict.fromkeys(("insert_vector_elt", "extract_vector_elt", "extract_element"), _INDEX),
}
_NAMES_A_TYPE = ("sign_extend_inreg", "fp_to_sint_sat", "fp_to_uint_sat")
_RESIZES = {"truncate": "any", "any_extend": "any", "zero_extend": "zero", "sign_extend": "sign"}
_HAS_A_FLAG = ("addo", "subo", "mulo", "o_carry")
_OF_ONE_WIDTH = frozenset(
    {"add", "sub", "mul", "and", "or", "xor", "sdiv", "udiv", "srem", "urem", "mulhs", "mulhu"}
    | {"smin", "smax", "umin", "umax", "uaddo", "saddo", "usubo", "ssubo", "umulo", "smulo"}
)
# These give poison on some operands, where an instruction gives something definite.
_PARTIAL = ("shl", "srl", "sra", "div", "rem", "_zero_undef", "fp_to_sint", "fp_to_uint")
_HAS_TWO_RESULTS = ("mul_lohi", "divrem", "_parts")


class Obstacle(NoMeaning):
    """Its argument is what the summary says stood in the way."""


@lru_cache(maxsize=1 << 12)
def _try_out(shape: Shape) -> None:
    """A kernel takes its operands on trust, since LLVM's own nodes have the right ones."""
    if kernel := kernel_of(shape):
        kernel(*(splat(each, 0) for each in shape.operands))


def _unless_poison(doubt: Unknown, value: Value) -> Value:
    if type(value) is tuple:
        return tuple(doubt if lane is POISON else lane for lane in value)
    return doubt if value is POISON else value


class Functions:
    """Each raises NoMeaning, or whatever Python does, on operands that do not fit it."""

    def __init__(self, translation: Translation, node: Node) -> None:
        self.t, self.node = translation, node
        self.operands: dict[Term, Operand] = {}
        self._sums: dict[Item, tuple[Item, int]] = {}  # of a value and a constant
        self._work = 0

    def spend(self, work: int) -> None:
        self._work += work
        require(self._work < MAX_WORK)

    def term(self, item: Item, type_: ValueType = _INDEX) -> Term:
        """A plain number takes that type, in every lane."""
        if isinstance(item, Term):
            return item
        if isinstance(item, Leaf):
            return self.t.term(item)
        require(type(item) is int and type_.bits)
        self.spend(type_.lanes)
        return self.t.number(type_, item)

    def generic(self, opcode: str, arguments: list[Item], usual: ValueType | None = None) -> Item:
        """Its result has the type that is given last, or else that of its first value."""
        words = tuple(x for x in arguments if type(x) is str)
        types = [x for x in arguments if isinstance(x, ValueType)]
        values = [x for x in arguments if not isinstance(x, str | ValueType)]
        values = [x for each in values for x in (each if type(each) is list else [each])]
        if opcode in CODES:
            opcode, words = "setcc", (opcode,)
        typed = [self.type(x) for x in values[opcode.endswith("select") :] if type(x) is not int]
        first = next(iter((*typed, *types)), usual)
        if first is None:
            raise NoMeaning
        of_numbers = _TAKES_SCALARS.get(opcode, first) or first.scalar
        terms = [self.term(x, of_numbers) for x in values]
        result = types[-1] if types else first.of(I1) if opcode == "setcc" else first
        self.spend(len(terms) + max(first.lanes, result.lanes) + first.size // 128)
        require(opcode not in _OF_ONE_WIDTH or terms[0].type.bits == terms[-1].type.bits)
        if opcode in _RESIZES:
            if opcode == "any_extend" and self.t.is_selected:
                return self.unknown(result)
            require(opcode != "truncate" or result.bits <= first.bits)
            return self.t.resized(terms[0], result, _RESIZES[opcode])
        results: tuple[ValueType, ...] = (result,)
        if opcode in _NAMES_A_TYPE:
            words, results = (f"i{types[0].bits}",), (types[1] if types[1:] else first,)
        elif opcode.startswith("vecreduce_") and not types:
            results = (first.scalar,)
        elif opcode.endswith(_HAS_A_FLAG):
            results = result, result.of(I1)
        elif opcode.endswith(_HAS_TWO_RESULTS) and not result.lanes:
            results = result, result
        given = self._node(opcode, results, terms, words)
        if opcode == "add" and type(step := self.t.known(terms[1])) is int:
            self._sums[given[0]] = values[0], signed(step, result.bits)
        return given if given[1:] else given[0]

    def _node(
        self, opcode: str, results: tuple[ValueType, ...], terms: list[Term], words: tuple[str, ...]
    ) -> list[Term]:
        """The fast-math flags of the target's node hold for all that it computes."""
        t, types, flags = self.t, tuple([term.type for term in terms]), ""
        has_floats = any(each.element.is_float for each in (*results, *types))
        if has_floats:
            flags = " ".join(word for word in self.node.detail.split() if word in FAST_MATH)
        _try_out(Shape(opcode, flags, results, types, words, t.dialect))
        try:
            given = t.node(opcode, results, terms, words, flags)
        except NoMeaning:
            require(has_floats and (flags or not t.dialect.exact_floats))
            return list(map(self.unknown, results))
        if t.is_selected and opcode.endswith(_PARTIAL):
            definite = partial(_unless_poison, Unknown(f"{self.node.opcode}, out of range"))
            return [t.apply(definite, term.type, term) for term in given]
        return given

    def type(self, item: Item) -> ValueType:
        if isinstance(item, Leaf):
            return self.t.type(item.type)
        require(isinstance(item, ValueType | Term))
        return item.type if isinstance(item, Term) else item

    def lanes(self, item: Item) -> list[int]:
        count = item if type(item) is int else self.type(item).lanes
        self.spend(max(count, 0))
        return list(range(count))

    def integer(self, bits: int) -> ValueType:
        require(type(bits) is int and 0 < bits <= MAX_BITS)
        return scalar(bits)

    def vector(self, lanes: Item, element: Item) -> ValueType:
        """`lanes` is a number, or anything that has the shape that is wanted."""
        shape = ValueType(I1, lanes) if type(lanes) is int else self.type(lanes)
        type_ = shape.of(self.type(element).element)
        require(shape.lanes >= 0 and 0 < type_.size <= MAX_BITS)
        return type_

    def integers(self, item: Item) -> Item:
        type_ = self.type(item).of(integer(self.type(item).bits))
        return type_ if isinstance(item, ValueType) else self.term(item)._replace(type=type_)

    def is_constant(self, item: Item) -> int:
        return int(type(item) is int or type(self.t.known(self.term(item))) is int)

    def value(self, item: Item) -> int:
        number = item if type(item) is int else self.t.known(self.term(item))
        require(type(number) is int)
        return int(number)

    def signed_value(self, item: Item) -> int:
        return item if type(item) is int else signed(self.value(item), self.type(item).bits)

    def undef(self, item: Item) -> Term:
        """Of all that LLVM may take such lanes for, the least is asked of a later stage."""
        type_ = self.type(item)
        self.spend(type_.lanes)
        if self.t.is_selected:
            return self.unknown(type_)
        return self.t.constant(type_, undefined(self.t.dialect, type_, is_poison=True))

    def opaque(self) -> None:
        raise Obstacle(self.node.opcode)

    def immediate(self, item: Item, low: int | None = None, high: int | None = None) -> Term:
        """A symbol in its place may stand for just a part of its address."""
        term = self.term(item)
        if not (isinstance(item, Leaf) and item.opcode.endswith("Constant")):
            return self.t.unknown(term.type, f"{self.node.opcode} of a symbol")
        number = self.signed_value(term)
        fits = (low is None or low <= number) and (high is None or number <= high)
        return term if fits else self.t.unknown(term.type, f"{self.node.opcode}, out of range")

    def unknown(self, item: Item) -> Term:
        return self.t.unknown(self.type(item), self.node.opcode)

    def reinterpret(self, item: Item, like: Item) -> Term:
        """The low bits of a register, whose first lane is its lowest in either byte order."""
        term, target = self.term(item), self.type(like)
        source, dialect = term.type, self.t.dialect._replace(big_endian=False)
        require(source.bits and target.bits)
        if (source.bits, source.lanes) == (target.bits, target.lanes):
            return term._replace(type=target)
        count = -(-target.size // source.bits)
        require(count * source.bits % target.bits == 0)
        self.spend(count + target.lanes)
        rest = undefined(dialect, ValueType(source.element, count))

        def cast(value: Value) -> Value:
            given = value[:count] if source.lanes else (value,)
            lanes = regrouped(dialect, (*given, *rest[len(given) :]), source.bits, target.bits)
            return tuple(lanes[: target.lanes]) if target.lanes else lanes[0]

        return self.t.apply(cast, target, term)

    def shuffle(self, a: Item, b: Item, mask: list[int]) -> Term:
        """A lane that is picked by a negative number is undefined."""
        first = self.term(a)
        second = self.term(b, first.type)
        self.spend(len(mask))
        require(first.type.element == second.type.element and first.type.lanes * second.type.lanes)
        require(max(mask) < first.type.lanes + second.type.lanes)
        detail = f"<{','.join(str(each) if each >= 0 else 'u' for each in mask)}>"
        type_ = first.type._replace(lanes=len(mask))
        return self.t.node("vector_shuffle", (type_,), (first, second), (), detail)[0]

    def lookup(self, table: Item, indices: Item) -> Term:
        vector, picks = self.term(table), self.term(indices)
        types = vector.type, picks.type.scalar
        lane = kernel_of(
            Shape("extract_vector_elt", "", (vector.type.scalar,), types, (), self.t.dialect)
        )
        if not lane or not picks.type.lanes:
            raise NoMeaning
        self.spend(picks.type.lanes)
        type_ = picks.type.of(vector.type.element)
        return self.t.apply(lambda v, at: tuple(map(partial(lane, v), at)), type_, vector, picks)

    def address(self, item: Item) -> Term:
        """Of a symbol, whatever its target flags say. Any other value is its own."""
        is_symbol = isinstance(item, Leaf) and item.opcode.endswith(("Address", "Pool", "Index"))
        return self.t.address(item) if is_symbol else self.term(item)

    def thread_offset(self, item: Item) -> Term:
        """From a thread pointer of zero."""
        is_local = isinstance(item, Leaf) and item.opcode.endswith("GlobalTLSAddress")
        return self.address(item._replace(opcode="GlobalTLSAddress") if is_local else item)

    def argument(self, number: Item) -> Term:
        return control.argument(self.t, self.node, self.value(number))

    def target_flags(self, item: Item) -> int:
        found = _TARGET_FLAGS.search(item.detail) if isinstance(item, Leaf) else None
        return int(found[1]) if found else 0

    def _origin(self, address: Item) -> tuple[Operand | None, int]:
        """The node's operand that an address is at a constant distance from, and that distance."""
        base, distance = self._sums.get(address, (address, 0))
        return base if isinstance(base, Leaf) else self.operands.get(base), distance

    def _site(self, type_: ValueType, address: Item) -> Site:
        """A first DAG's inputs are chosen by what its addresses come from, so that must be seen."""
        operand = self._origin(address)[0]
        if not self.node.memory or (self.t.is_first and not operand):
            self.opaque()
        self.spend(type_.size // 8)
        return accesses.site_of(self.t, self.node, type_, operand)

    def load(self, address: Item, like: Item, mask: Item = None) -> Term:
        type_ = self.type(like)
        if mask is None:
            return accesses.load(self.t, self.node, self._site(type_, address), self.term(address))
        site, places = self._lane_site(type_, address)
        return accesses.load_lanes(self.t, site, places, self.term(mask), self.undef(type_))

    def store(self, value: Item, address: Item, mask: Item = None) -> None:
        term = self.term(value, self.type(value))
        base, distance = self._origin(address)
        if slot := mask is None and base and self.t.argument_slot(self.node, base):
            accesses.pass_on_stack(self.t, self.node, term, slot[0], slot[1] + distance)
        elif mask is None:
            accesses.store(self.t, self._site(term.type, address), term, self.term(address))
        else:
            site, places = self._lane_site(term.type, address)
            accesses.store_lanes(self.t, site, term, places, self.term(mask))

    def _lane_site(self, type_: ValueType, address: Item) -> tuple[Site, Term]:
        """`address` is that of the first lane, or a vector of each lane's."""
        require(type_.lanes and type_.bits % 8 == 0)
        self.spend(type_.size // 8)
        site, places = self._site(type_.scalar, address), self.term(address)
        if not places.type.lanes:
            base = self.generic("splat_vector", [places, type_.of(places.type.element)])
            steps = self.generic("step_vector", [type_.bits // 8, base.type])
            places = self.generic("add", [base, steps])
        return site._replace(align=min(site.align, site.size), base_align=1), places

    def branch(self, condition: Item, target: str) -> None:
        term = self.term(condition, BOOLEAN)
        require(type(target) is str and term.type == BOOLEAN)
        control.branch(self.t, self.node, term, target)


BUILT_IN: dict[str, Callable[..., Item]] = {
    "type": Functions.type,
    "bits": lambda f, x: f.type(x).bits,
    "size": lambda f, x: f.type(x).size,
    "count": lambda f, x: f.type(x).lanes,
    "element": lambda f, x: f.type(x).scalar,
    "is_scalable": lambda f, x: int(f.type(x).is_scalable),
    "is_register": lambda f, x: int(isinstance(x, Leaf) and x.opcode == "Register"),
    "is_constant": Functions.is_constant,
    "lanes": Functions.lanes,
    "integer": Functions.integer,
    "vector": Functions.vector,
    "integers": Functions.integers,
    "value": Functions.value,
    "signed_value": Functions.signed_value,
    "constant": lambda f, number, like: f.term(f.value(number), f.type(like)),
    "undef": Functions.undef,
    "unknown": Functions.unknown,
    "opaque": Functions.opaque,
    "immediate": Functions.immediate,
    "reinterpret": Functions.reinterpret,
    "vector_shuffle": Functions.shuffle,
    "lookup": Functions.lookup,
    "address": Functions.address,
    "thread_offset": Functions.thread_offset,
    "argument": Functions.argument,
    "target_flags": Functions.target_flags,
    "load": Functions.load,
    "store": Functions.store,
    "branch": Functions.branch,
    "nothing": lambda f: None,
}
