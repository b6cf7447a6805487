"""Turns the meaning of a target's node into steps. docs/nodes.md describes the language."""

from __future__ import annotations

import ast
import operator
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from dagfuzz.formats.definitions import name_of
from dagfuzz.model.dag import CHAIN, GLUE, Leaf, Node, Operand, Use
from dagfuzz.semantics.dag.conditions import CODES
from dagfuzz.semantics.dag.lanes import Unknown
from dagfuzz.semantics.dag.translation.functions import BUILT_IN, Functions, Item, Obstacle
from dagfuzz.semantics.dag.translation.steps import Step, Term
from dagfuzz.semantics.dag.types import MAX_BITS, OPAQUE, NoMeaning, ValueType, require, scalar

if TYPE_CHECKING:
    from dagfuzz.semantics.dag.translation import Translation

MAX_DEPTH = 120  # of expressions, through helpers and records too
_MAX_REMEMBERED = 4096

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

Scope = Mapping[str, Item]
T = TypeVar("T")


class Record:
    """Named parts, such as a compare's flags. A part costs nothing until it is read.

    Its steps then join those of the node that made the record, which comes before all its readers.
    """

    def __init__(self, parts: dict[str, ast.expr], scope: Scope, steps: list[Step]) -> None:
        self.parts, self.scope, self.steps = parts, scope, steps
        self.read: dict[str, Item] = {}


def expand(t: Translation, node: Node) -> list[Term | Record]:
    """The results of a node that has a definition. Raises Obstacle."""
    return _guarded(node, lambda: Expansion(t, node).results())


def left_in_register(t: Translation, copy: Node, glue: Record, register: str) -> Term | Record:
    """What a copy reads from a register that the node which is glued before it has set."""
    expansion, type_ = Expansion(t, copy), t.type(copy.types[0])
    return _guarded(copy, lambda: expansion.as_result(expansion.part(glue, register[1:]), type_))


def _guarded(node: Node, work: Callable[[], T]) -> T:
    try:
        return work()
    except Obstacle:
        raise
    except (NoMeaning, ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        # A dump can hold any operands at all, and a profile any meaning.
        raise Obstacle(f"{node.opcode}, whose meaning does not fit its operands") from None


class Expansion(Functions):
    def __init__(self, translation: Translation, node: Node) -> None:
        super().__init__(translation, node)
        self._depth = 0

    def results(self) -> list[Term | Record]:
        t, node = self.t, self.node
        operands = [x for x in map(self._operand, node.operands) if x is not None]
        definition = t.block.definitions.find(node.opcode, len(operands))
        if definition is None:
            raise NoMeaning
        types = list(map(t.type, t.value_types(node)))
        size = (node.memory[0].size or 0) if node.memory else 0
        memory = scalar(8 * size) if 0 < 8 * size <= MAX_BITS else OPAQUE
        scope = {"result": types[0] if types else OPAQUE, "memory": memory}
        scope.update(zip(definition.parameters, operands, strict=False))
        try:
            given = self._item(definition.body, scope)
        except Obstacle:
            raise
        except NoMeaning:
            if all(each.bits for each in types) and not any(map(self._is_opaque, operands)):
                raise
            raise Obstacle(node.opcode) from None
        items = [x for x in (given if type(given) is list else [given]) if x is not None]
        if any(isinstance(each, Record) for each in items):
            t.steps[node.name] = t.current  # which may be filled later
        if node.types[-1] == GLUE and items and isinstance(items[-1], Record):
            # An instruction has a result for each register that it sets, before its glue.
            items += items[-1:] * (len(types) - len(items))
        return list(map(self.as_result, items, types))

    def _is_opaque(self, item: Item) -> bool:
        return isinstance(item, Term | Leaf) and not self.type(item).bits

    def _operand(self, operand: Operand) -> Item:
        """None for a chain. Glue from a copy to a register stands for what was copied."""
        t = self.t
        if leaf := t.leaf(operand):
            if leaf.opcode == "ValueType":
                return t.type(leaf.detail[1:])
            if leaf.type == CHAIN:
                return leaf.detail or leaf.opcode
            return t.term(leaf) if t.block.definitions.has(leaf.opcode) else leaf
        assert isinstance(operand, Use)
        source = t.nodes[operand.node]
        if source.opcode == "CopyToReg" and source.types[operand.result] == GLUE:
            return self._operand(source.operands[2])
        item = t.item(operand)
        if isinstance(item, Term):
            self.operands[item] = operand
        return item

    def as_result(self, item: Item, type_: ValueType) -> Term | Record:
        if isinstance(item, Record):
            return item
        if not type_.bits:
            return self.unknown(type_)
        term = self.term(item, type_)
        if term.type == type_:
            return term
        if term.type.bits == 1 < type_.bits and term.type.lanes == type_.lanes:
            kind = "sign_extend" if type_.lanes else "zero_extend"
            return self.t.one(kind, type_, term)
        require(term.type.size == type_.size)
        return self.reinterpret(term, type_)

    def part(self, whole: Item, name: str) -> Item:
        if not isinstance(whole, Record):
            doubt = self.t.known(self.term(whole))
            if isinstance(doubt, Unknown):
                raise Obstacle(doubt.cause)
            raise NoMeaning
        if name not in whole.read:
            own, self.t.current = self.t.current, whole.steps
            try:
                whole.read[name] = self._item(whole.parts[name], whole.scope)
            finally:
                self.t.current = own
        return whole.read[name]

    def _item(self, tree: ast.expr, scope: Scope) -> Item:
        self.spend(1)
        self._depth += 1
        require(self._depth < MAX_DEPTH)
        item = _FORMS[type(tree)](self, tree, scope)
        self._depth -= 1
        return item

    def _name(self, tree: ast.Name, scope: Scope) -> Item:
        name = tree.id
        return scope[name] if name in scope else name if name in CODES else self.t.type(name)

    def _call(self, tree: Any, scope: Scope) -> Item:
        name = name_of(tree.func)
        if name == "record":
            return Record({each.arg: each.value for each in tree.keywords}, scope, self.t.current)
        arguments = [self._item(each, scope) for each in tree.args]
        if helper := self.t.block.definitions.find(name, len(arguments)):
            inner = {"result": scope["result"], "memory": scope["memory"]}
            inner.update(zip(helper.parameters, arguments, strict=False))
            return self._helper(helper.body, inner)
        if name in BUILT_IN:
            return BUILT_IN[name](self, *arguments)
        if "::" in name:
            raise Obstacle(name)
        return self.generic(name, arguments)

    def _helper(self, body: ast.expr, scope: Scope) -> Item:
        """A list of numbers that follows from numbers and types alone is worked out once."""
        if not all(isinstance(x, int | ValueType) for x in scope.values()):
            return self._item(body, scope)
        key = (body, self.t.block.definitions, self.t.dialect.vscale, *scope.values())
        if key not in _remembered:
            item = self._item(body, scope)
            if type(item) is not list or not all(type(x) is int for x in item):
                return item
            if len(_remembered) == _MAX_REMEMBERED:
                _remembered.clear()
            _remembered[key] = item
        return _remembered[key]

    def _binary(self, tree: ast.BinOp, scope: Scope) -> Item:
        return self._operate(tree.op, self._item(tree.left, scope), self._item(tree.right, scope))

    def _compare(self, tree: ast.Compare, scope: Scope) -> Item:
        a, b = self._item(tree.left, scope), self._item(tree.comparators[0], scope)
        if isinstance(tree.ops[0], ast.In):
            require(type(b) is list and not isinstance(a, Term | Leaf))
            return int(a in b)
        return self._operate(tree.ops[0], a, b)

    def _operate(self, op: ast.AST, a: Item, b: Item) -> Item:
        opcode, on_numbers = _OPERATORS[type(op)]
        if type(a) is int and type(b) is int:
            number = int(on_numbers(a, b))
            require(number.bit_length() <= MAX_BITS + 1)
            self.spend(number.bit_length() // 128)
            return number
        if isinstance(a, ValueType | str) and opcode in ("seteq", "setne"):
            return int(on_numbers(a, b))
        require(list not in (type(a), type(b)))
        return self.generic(opcode, [a, b])

    def _unary(self, tree: ast.UnaryOp, scope: Scope) -> Item:
        a = self._item(tree.operand, scope)
        if isinstance(tree.op, ast.USub):
            return self._operate(ast.Sub(), 0, a)
        return self._operate(ast.BitXor(), a, -1)

    def _choice(self, tree: ast.IfExp, scope: Scope) -> Item:
        holds = self._item(tree.test, scope)
        if type(holds) is int:
            return self._item(tree.body if holds else tree.orelse, scope)
        condition = self.term(holds)
        require(condition.type.bits == 1)
        if_true, known = self._item(tree.body, scope), self.t.known(condition)
        if type(known) is tuple and set(known) == {1} and isinstance(if_true, Term):
            return if_true
        arms = if_true, self._item(tree.orelse, scope)
        return self.generic("select", [condition, *arms], scope["result"])

    def _subscript(self, tree: ast.Subscript, scope: Scope) -> Item:
        index = self._item(tree.slice, scope)
        if isinstance(tree.value, ast.List):  # only the one that is chosen is worked out
            return self._item(tree.value.elts[self.value(index)], scope)
        whole = self._item(tree.value, scope)
        if type(whole) is list:
            return whole[self.value(index)]
        return self.generic("extract_vector_elt", [whole, index, self.type(whole).scalar])

    def _list(self, tree: ast.List | ast.Tuple, scope: Scope) -> Item:
        return [self._item(each, scope) for each in tree.elts]

    def _comprehension(self, tree: Any, scope: Scope) -> Item:
        name, source = tree.generators[0].target.id, self._item(tree.generators[0].iter, scope)
        require(type(source) is list)
        return [self._item(tree.elt, {**scope, name: each}) for each in source]


_remembered: dict[Hashable, Sequence[int]] = {}
_FORMS: dict[type, Callable[..., Item]] = {
    ast.Name: Expansion._name,
    ast.Constant: lambda _, tree, scope: int(tree.value),
    ast.Call: Expansion._call,
    ast.BinOp: Expansion._binary,
    ast.Compare: Expansion._compare,
    ast.UnaryOp: Expansion._unary,
    ast.IfExp: Expansion._choice,
    ast.Attribute: lambda e, tree, scope: e.part(e._item(tree.value, scope), tree.attr),
    ast.Subscript: Expansion._subscript,
    ast.List: Expansion._list,
    ast.Tuple: Expansion._list,
    ast.ListComp: Expansion._comprehension,
}
