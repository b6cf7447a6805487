"""Holds the first DAG of a function to its IR.

Passes over the IR come between the two, and they move code from block to block. So this is for a
function of one block, as far as its first call. No dump says which node holds which parameter: the
usual layout is tried first, and a difference counts only if it remains under every other.
"""

from collections.abc import Iterator, Mapping
from itertools import product
from math import prod
from typing import NamedTuple

from dagfuzz.model.dag import Leaf, Node, Use
from dagfuzz.model.program import Program
from dagfuzz.model.source import Address
from dagfuzz.model.types import Type
from dagfuzz.oracles.analysis.operands import object_of
from dagfuzz.oracles.values.dag_value.refinement import LATENT, WRONG, judge
from dagfuzz.oracles.values.dag_value.stages import Stage
from dagfuzz.semantics.dag.ir import IrRun, can_run, dag_type
from dagfuzz.semantics.dag.lanes import Value, field
from dagfuzz.semantics.dag.state.inputs import ENTRY
from dagfuzz.semantics.dag.state.memory import Run
from dagfuzz.semantics.dag.translation.steps import Term
from dagfuzz.semantics.dag.types import ValueType
from dagfuzz.semantics.values import CannotRun, Undefined

MAX_BINDINGS = 512

Binding = Mapping[str, str]  # the node that holds each parameter


class IrMismatch(NamedTuple):
    rule: str
    node: str  # of the DAG: the store or the copy, if there is one
    what: str
    was: Value
    now: Value
    bits: int
    arguments: list[tuple[str, Value, int]]
    loads: list[tuple[int, Value, int]]


class FromIr:
    def __init__(self, program: Program, first: Stage, pointer_bits: int) -> None:
        self._program, self._translation = program, first.translation
        self._pointer_bits = pointer_bits
        nodes = first.graph.nodes
        used = {text for op in program.ops() for _, text in op.uses}
        parameters = [value for value, _ in program.parameters if value.text in used]
        # Arguments are lowered before the first instruction, and take its place in the order.
        early = [n for n in nodes.values() if n.operands and (n.order or 0) <= 1]
        early.sort(key=lambda node: (len(node.name), node.name))
        self._candidates = {
            value.text: [n.name for n in early if self._type_of(n) == self._dag_type(value.type)]
            for value in parameters
        }
        last = nodes[first.graph.root].order
        stores = (nodes[name] for name in self._translation.stores)
        self._returns_in_memory = any(node.order == last for node in stores)
        symbols = {x.root for n in nodes.values() for x in _objects(n)}
        self._binding = _usual_binding(early, self._candidates)
        self.applies = (
            self._binding is not None
            and prod(map(len, self._candidates.values())) <= MAX_BINDINGS
            # A pass may turn an operation into a call, or a call into none.
            and len(self._translation.calls) == sum(op.calls_function for op in program.ops())
            and not any(map(_is_late_parameter, nodes.values()))
            and can_run(program, symbols)
        )

    def mismatch(self, run: Run) -> IrMismatch | None:
        assert self._binding is not None
        if self._returns_in_memory and run.input.equal_pointers:
            return None  # the place for its result is no other pointer's
        found = self._compare(run, self._binding)
        others = (
            dict(zip(self._candidates, each, strict=True))
            for each in product(*self._candidates.values())
        )
        distinct = (each for each in others if len(set(each.values())) == len(each))
        if found and not all(self._compare(run, each) for each in distinct):
            self.applies = False  # the usual layout may be the wrong one
            return None
        return found

    def _dag_type(self, type_: Type) -> ValueType:
        return dag_type(type_, self._pointer_bits, self._translation.dialect.vscale)

    def _type_of(self, node: Node) -> ValueType | None:
        type_ = self._translation.type(node.types[0])
        return type_ if type_.bits and node.types[0] != "glue" else None

    def _compare(self, run: Run, binding: Binding) -> IrMismatch | None:
        terms = self._translation.terms
        held = {name: terms[node][0] for name, node in binding.items() if node in terms}
        arguments = {n: run.values[t.slot] for n, t in held.items() if isinstance(t, Term)}
        try:
            ir = IrRun(self._program, arguments, run, self._pointer_bits)
        except Undefined:
            return None
        except CannotRun:
            self.applies = False
            return None
        for node, what, was, now, bits in self._results(ir, run):
            pairs = zip(was, now, strict=True) if type(was) is tuple else [(was, now)]
            rules = {judge(old, new, bits) for old, new in pairs}
            if rule := next((each for each in (WRONG, *LATENT) if each in rules), None):
                shown = [
                    (n, arguments[n], t.type.bits) for n, t in held.items() if isinstance(t, Term)
                ]
                return IrMismatch(rule, node, what, was, now, bits, shown, ir.loads)
        return None

    def _results(self, ir: IrRun, run: Run) -> Iterator[tuple[str, str, Value, Value, int]]:
        written = run.snapshots[ENTRY].written
        for span in reversed(ir.stores):
            was = tuple(ir.written[at] for at in span)
            now = tuple(written[x] if x in written else run.unwritten_byte(ENTRY, x) for x in span)
            nodes = (each.node for each in run.accesses if each.writes and each.address in span)
            yield next(nodes, ""), f"the memory at {run.addresses.describe(span[0])}", was, now, 8
        copies = [
            (key, t) for key, t in self._translation.results.items() if key[1].startswith("$")
        ]
        if ir.returned and len(copies) == 1:
            ((node, _), term), (type_, value) = copies[0], ir.returned
            now = run.values[term.slot]
            if term.type == type_:
                yield node, "the result", value, now, type_.bits
            elif _is_extended(type_, term.type):
                yield node, "the result", value, field(now, 0, type_.bits), type_.bits


def _is_late_parameter(node: Node) -> bool:
    """A target that loads its parameters may number them as if they were instructions."""
    return (node.order or 0) > 1 and any(each.invariant and not each.base for each in node.memory)


def _is_extended(narrow: ValueType, wide: ValueType) -> bool:
    is_integer = narrow.element.is_integer and wide.element.is_integer
    return is_integer and not narrow.lanes and not wide.lanes and narrow.bits < wide.bits


def _objects(node: Node) -> Iterator[Address]:
    leaves = [x for x in node.operands if isinstance(x, Leaf)]
    return filter(None, map(object_of, leaves or [Leaf(node.opcode, "", node.detail)]))


def _usual_binding(early: list[Node], candidates: Mapping[str, list[str]]) -> Binding | None:
    """Parameters come in order, each in the first node of its type that its parts lead to."""
    parts: dict[str, frozenset[int]] = {}
    for at, node in enumerate(early):
        used = (parts.get(x.node, frozenset()) for x in node.operands if isinstance(x, Use))
        parts[node.name] = frozenset[int]().union(*used) or frozenset([at])
    binding: dict[str, str] = {}
    last = -1
    for parameter, names in candidates.items():
        later = [name for name in names if min(parts[name]) > last]
        if not later:
            return None
        binding[parameter] = chosen = min(later, key=lambda name: min(parts[name]))
        last = max(parts[chosen])
    return binding
