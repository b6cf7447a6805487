"""Turns the meaning of a target's node into steps. docs/values.md describes the language."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from dagfuzz.formats.definitions import Definition
from dagfuzz.model.dag import Leaf, Node
from dagfuzz.model.types import I1, integer
from dagfuzz.semantics.dag.conditions import CODES
from dagfuzz.semantics.dag.lanes import undefined
from dagfuzz.semantics.dag.translation import accesses, control
from dagfuzz.semantics.dag.translation.steps import Term
from dagfuzz.semantics.dag.types import BOOLEAN, MAX_BITS, NoMeaning, ValueType, require, scalar
from dagfuzz.semantics.values import signed

if TYPE_CHECKING:
    from dagfuzz.semantics.dag.translation import Translation

MAX_WORK = 20_000  # expressions for one node, which ends a definition that uses itself
MAX_DEPTH = 24

# The generic node for each operator, and what it does to numbers that are known at once.
_OPERATORS: dict[type, tuple[str, Callable[..., Any]]] = {
    ast.Add: ("add", operator.add),
    ast.Sub: ("sub", operator.sub),
    ast.Mult: ("mul", operator.mul),
    ast.FloorDiv: ("udiv", operator.floordiv),
    ast.Mod: ("urem", operator.mod),
    ast.BitAnd: ("and", operator.and_),
    ast.BitOr: ("or", operator.or_),
    ast.BitXor: ("xor", operator.xor),
    ast.LShift: ("shl", lambda a, b: a << min(b, MAX_BITS)),
    ast.RShift: ("srl", operator.rshift),
    ast.Eq: ("seteq", operator.eq),
    ast.NotEq: ("setne", operator.ne),
    ast.Lt: ("setult", operator.lt),
    ast.LtE: ("setule", operator.le),
    ast.Gt: ("setugt", operator.gt),
    ast.GtE: ("setuge", operator.ge),
}

Item = Any  # a Term, an int, a list, a ValueType, a Record, a Leaf, or a word such as "setlt"
Scope = Mapping[str, Item]


class Record(NamedTuple):
    """Named parts, such as a compare's flags. A part costs nothing until it is read."""

    parts: dict[str, ast.expr]
    scope: Scope


class Expansion:
    def __init__(self, translation: Translation, node: Node) -> None:
        self.t, self.node = translation, node
        self._work = self._depth = 0

    def results(self, definition: Definition, operands: Sequence[Item]) -> list[Term | Record]:
        types = list(map(self.t.type, self.t.value_types(self.node)))
        scope = dict(zip(definition.parameters, operands, strict=False))
        scope["result"] = types[0] if types else None
        given = self.item(definition.body, scope)
        given = given if isinstance(definition.body, ast.Tuple) else [given]
        pairs = zip([each for each in given if each is not None], types, strict=False)
        return [self._as_result(item, type_) for item, type_ in pairs]

    def _as_result(self, item: Item, type_: ValueType) -> Term | Record:
        if isinstance(item, Record):
            return item
        term = self._term(item, type_)
        if term.type.bits == 1 and term.type.lanes == type_.lanes:
            return self.t.resized(term, type_, "sign" if type_.lanes else "zero")
        return term if term.type == type_ else self.t.one("bitcast", type_, term)

    def item(self, tree: ast.expr, scope: Scope) -> Item:
        self._work += 1
        require(self._work < MAX_WORK)
        match tree:
            case ast.Name(id=name):
                return (
                    scope[name] if name in scope else name if name in CODES else self.t.type(name)
                )
            case ast.Call(func=ast.Name(id="record"), keywords=keywords):
                return Record({each.arg or "": each.value for each in keywords}, scope)
            case ast.Call(func=ast.Name(id=name), args=arguments):
                return self._call(name, [self.item(each, scope) for each in arguments], scope)
            case ast.Constant(value=int() as number):
                return number
            case ast.BinOp(left, op, right) | ast.Compare(left, [op], [right]):
                a, b = self.item(left, scope), self.item(right, scope)
                opcode, on_numbers = _OPERATORS[type(op)]
                is_known = not isinstance(a, Term | Leaf) and not isinstance(b, Term | Leaf)
                return on_numbers(a, b) if is_known else self._generic(opcode, [a, b])
            case ast.UnaryOp(op, operand):
                a, is_minus = self.item(operand, scope), isinstance(op, ast.USub)
                if isinstance(a, int):
                    return -a if is_minus else ~a
                return self._generic("sub", [0, a]) if is_minus else self._generic("xor", [a, -1])
            case ast.Attribute(value, name):
                whole = self.item(value, scope)
                require(isinstance(whole, Record))
                return self.item(whole.parts[name], whole.scope)
            case ast.IfExp(test, if_true, if_false):
                holds = self.item(test, scope)
                if isinstance(holds, int):
                    return self.item(if_true if holds else if_false, scope)
                arms = self.item(if_true, scope), self.item(if_false, scope)
                return self._generic("select", [holds, *arms], scope["result"])
            case ast.Subscript(ast.List(choices), index):
                return self.item(choices[self._number(self.item(index, scope))], scope)
            case ast.Subscript(value, index):
                return self._part(self.item(value, scope), self.item(index, scope))
            case ast.Tuple(items) | ast.List(items):
                return [self.item(each, scope) for each in items]
            case ast.ListComp(body, [ast.comprehension(ast.Name(id=name), source)]):
                return [self.item(body, {**scope, name: n}) for n in self.item(source, scope)]
        raise NoMeaning

    def _part(self, whole: Item, index: Item) -> Item:
        if isinstance(whole, list):
            return whole[self._number(index)]
        vector = self._term(whole)
        return self.t.one("extract_vector_elt", vector.type.scalar, vector, self._term(index))

    def _number(self, item: Item) -> int:
        number = item if isinstance(item, int) else self.t.known(self._term(item))
        require(isinstance(number, int))
        return int(number)

    def _term(self, item: Item, type_: ValueType | None = None) -> Term:
        if isinstance(item, Term):
            return item
        if isinstance(item, Leaf):
            return self.t.term(item)
        require(isinstance(item, int))
        return self.t.number(type_ or scalar(64), item)

    def _type(self, item: Item) -> ValueType:
        return item if isinstance(item, ValueType) else self._term(item).type

    def _call(self, name: str, arguments: list[Item], scope: Scope) -> Item:
        if helper := self.t.block.definitions.find(name, len(arguments)):
            self._depth += 1
            require(self._depth < MAX_DEPTH)
            inner = dict(zip(helper.parameters, arguments, strict=False), result=scope["result"])
            item = self.item(helper.body, inner)
            self._depth -= 1
            return item
        if name in BUILT_IN:
            return BUILT_IN[name](self, *arguments)
        return self._generic(name, arguments)

    def _generic(self, opcode: str, arguments: list[Item], usual: ValueType | None = None) -> Item:
        """Its result has the type that is given last, or else that of its first value."""
        t, words, detail = self.t, tuple(x for x in arguments if isinstance(x, str)), ""
        types = [x for x in arguments if isinstance(x, ValueType)]
        values = [x for x in arguments if not isinstance(x, str | ValueType)]
        if opcode in CODES:
            opcode, words = "setcc", (opcode,)
        if opcode == "vector_shuffle":
            mask = values.pop()
            detail = f"<{','.join(map(str, mask))}>"
            types = types or [self._type(values[0])._replace(lanes=len(mask))]
        values = [x for each in values for x in (each if isinstance(each, list) else [each])]
        typed = [self._type(x) for x in values[opcode.endswith("select") :] if type(x) is not int]
        first = next(iter((*typed, *types)), usual)
        if first is None:
            raise NoMeaning
        is_each_lane = opcode not in _TAKES_SCALARS
        terms = [
            self._term(x, first if is_each_lane else _TAKES_SCALARS[opcode] or first.scalar)
            for x in values
        ]
        result = types[-1] if types else first.of(I1) if opcode == "setcc" else first
        if opcode in _NAMES_A_TYPE:
            words, result = (f"i{types[0].bits}",), types[1] if types[1:] else first
        if opcode.endswith(("addo", "subo", "mulo", "o_carry")):
            return t.node(opcode, (result, result.of(I1)), terms)
        if opcode in ("truncate", "zero_extend", "sign_extend", "any_extend"):
            return t.resized(terms[0], result, opcode.partition("_")[0].replace("truncate", "any"))
        return t.node(opcode, (result,), terms, words, detail)[0]

    def _address(self, item: Item) -> Term:
        return self.t.address(item) if isinstance(item, Leaf) else self._term(item)

    def _load(self, address: Item, type_: ValueType) -> Term:
        site = accesses.site_of(self.t, self.node, type_)
        return accesses.load(self.t, self.node, site, self._term(address))

    def _store(self, value: Item, address: Item) -> None:
        term = self._term(value)
        site = accesses.site_of(self.t, self.node, term.type)
        accesses.store(self.t, site, term, self._term(address))

    def _in_memory(self) -> ValueType:
        size = self.node.memory[0].size
        require(size)
        return scalar(8 * (size or 0))

    def _branch(self, condition: Item, target: str) -> None:
        control.branch(self.t, self.node, self._term(condition, BOOLEAN), target)

    def _signed(self, item: Item) -> int:
        return item if isinstance(item, int) else signed(self._number(item), self._type(item).bits)

    def _integers(self, item: Item) -> Item:
        type_ = self._type(item).of(integer(self._type(item).bits))
        return type_ if isinstance(item, ValueType) else self._term(item)._replace(type=type_)

    def _vector(self, lanes: int, element: ValueType) -> ValueType:
        require(0 < lanes * element.bits <= MAX_BITS)
        return ValueType(element.element, lanes)

    def _scalar(self, bits: int) -> ValueType:
        require(0 < bits <= MAX_BITS)
        return scalar(bits)


_INDEX = scalar(64)
# The type that a plain number has as an operand of these; None for that of a lane.
_TAKES_SCALARS: dict[str, ValueType | None] = {
    **dict.fromkeys(("BUILD_VECTOR", "splat_vector", "scalar_to_vector")),
    **dict.fromkeys(("insert_subvector", "extract_subvector", "vector_splice"), _INDEX),
    **dict.fromkeys(("insert_vector_elt", "extract_vector_elt", "extract_element"), _INDEX),
}
_NAMES_A_TYPE = ("sign_extend_inreg", "fp_to_sint_sat", "fp_to_uint_sat")

BUILT_IN: dict[str, Callable[..., Item]] = {
    "type": Expansion._type,
    "bits": lambda e, x: e._type(x).bits,
    "count": lambda e, x: e._type(x).lanes,
    "lanes": lambda e, x: list(range(e._type(x).lanes)),
    "element": lambda e, x: e._type(x).scalar,
    "integer": Expansion._scalar,
    "vector": Expansion._vector,
    "integers": Expansion._integers,
    "value": Expansion._number,
    "signed_value": Expansion._signed,
    "constant": Expansion._term,
    "undef": lambda e, type_: e.t.constant(type_, undefined(e.t.dialect, type_)),
    "unknown": lambda e, type_: e.t.unknown(type_, e.node.opcode),
    "address": Expansion._address,
    "in_memory": Expansion._in_memory,
    "load": Expansion._load,
    "store": Expansion._store,
    "branch": Expansion._branch,
    "nothing": lambda e: None,
}
