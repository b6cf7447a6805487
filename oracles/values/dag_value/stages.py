"""The DAGs of one block, ready to run."""

from collections.abc import Iterable
from functools import cache, lru_cache, partial
from itertools import chain

from dagfuzz.formats.definitions import Definitions
from dagfuzz.model.dag import Leaf, Node, Operand
from dagfuzz.model.facts import Representation, TargetFacts
from dagfuzz.model.trace import Trace
from dagfuzz.oracles.analysis.graph import Graph
from dagfuzz.oracles.analysis.instruction_kinds import is_call, sequence_role
from dagfuzz.oracles.analysis.operands import bits_of, constant_of, place_of
from dagfuzz.oracles.oracle import SELECTED
from dagfuzz.oracles.values.dag_value.function import Function, vscale_to_fit
from dagfuzz.semantics.dag.lanes import Lane
from dagfuzz.semantics.dag.orders import order_of
from dagfuzz.semantics.dag.state.addresses import Addresses
from dagfuzz.semantics.dag.state.inputs import Input
from dagfuzz.semantics.dag.state.memory import Run
from dagfuzz.semantics.dag.translation import CALL, Block, Translation
from dagfuzz.semantics.dag.translation.steps import Step, execute
from dagfuzz.semantics.dag.types import Dialect
from dagfuzz.semantics.inputs import Landmarks

AS_PRINTED = 0  # an order: each node comes just before its first user


class Stage:
    def __init__(self, graph: Graph, block: Block, dialect: Dialect) -> None:
        self.graph, self.name = graph, graph.stage
        self.translation = Translation(block, graph.live, dialect, graph.stage == SELECTED)
        self._orders: dict[int, list[Step]] = {}
        accesses = [node.memory[0] for node in graph.live.values() if node.memory]
        writers = sum(each.stores for each in accesses) + len(self.translation.calls)
        self._has_choice = writers > 0 and len(accesses) + len(self.translation.calls) > 1

    def run(self, input_: Input, order: int = AS_PRINTED) -> Run:
        translation = self.translation
        order *= self._has_choice
        if order not in self._orders:
            steps = translation.steps
            names = order_of(translation.nodes, translation.calls, order) if order else steps
            self._orders[order] = [*chain.from_iterable(filter(None, map(steps.get, names)))]
        run = Run(input_, translation.block.addresses, translation.dialect, translation.is_first)
        return execute(translation.initial, self._orders[order], run)

    def lanes(self, run: Run, operand: Operand) -> tuple[Lane, ...]:
        """Of an operand in a run. A scalar has one."""
        term = self.translation.term(operand)
        value = self.translation.known(term)
        value = run.values[term.slot] if value is None else value
        return value if type(value) is tuple else (value,)


class Stages:
    """Each is translated when it is first needed."""

    def __init__(
        self,
        trace: Trace,
        function: Function,
        graphs: list[Graph],
        representation: Representation,
        tracks_all: bool,
    ) -> None:
        self.graphs, self.function = graphs, function
        self.is_entry = graphs[0].dag is trace.blocks[0].dags[0]
        big_endian, all_ones, exact_floats, least_vscale = representation
        exact_floats &= function.has_exact_floats
        vscale = max(function.vscale, least_vscale, vscale_to_fit(graphs))
        self.dialect = Dialect(big_endian, all_ones, exact_floats, vscale)
        self._later = self.dialect._replace(tracks_undef=tracks_all)
        self.pointer_bits = _pointer_bits(graphs[0].live.values())
        # Only a function that is one block throughout can be held to its IR.
        self.program = trace.program if len(trace.blocks) == 1 else None
        frame = trace.machine.frame if trace.machine else {}
        self.block = Block(
            Addresses(frame, self.pointer_bits, _extents(graphs[0])),
            definitions_of(trace.target),
            function.floats,
            partial(_role, facts=trace.target),
            trace.target.knows_reserved,
        )
        self._stages = {0: Stage(graphs[0], self.block, self.dialect)}
        self.landmarks = Landmarks(_integers(graphs[0].live.values()), function.float_constants)

    def __getitem__(self, index: int) -> Stage:
        if index not in self._stages:
            self._stages[index] = Stage(self.graphs[index], self.block, self._later)
        return self._stages[index]


@cache
def _parsed(table: tuple[tuple[str, str], ...]) -> Definitions:
    return Definitions(dict(table))


@lru_cache(maxsize=64)
def definitions_of(facts: TargetFacts) -> Definitions:
    return _parsed(tuple(facts.nodes.items()))


def _role(node: Node, facts: TargetFacts) -> str:
    return sequence_role(node.opcode, facts) or (CALL if is_call(node, facts) else "")


def _pointer_bits(nodes: Iterable[Node]) -> int:
    """The last operand of a load or a store is an offset, which is as wide as its address."""
    for node in nodes:
        for operand in node.operands:
            if type(operand) is Leaf and (
                operand.opcode.endswith(("FrameIndex", "Address"))
                or (node.memory and operand is node.operands[-1])
            ):
                return bits_of(operand.type) or 64
    return 0


def _extents(graph: Graph) -> dict[str, int]:
    extents: dict[str, int] = {}
    for node in graph.live.values():
        if node.memory and (place := place_of(node, graph.live)):
            end = place.offset + (node.memory[0].size or 1)
            extents[place.root] = max(end, extents.get(place.root, 1))
    return extents


def _integers(nodes: Iterable[Node]) -> list[int]:
    leaves = (o for node in nodes for o in node.operands if type(o) is Leaf)
    numbers = (constant_of(leaf, {}) for leaf in leaves if leaf.opcode == "Constant")
    return [number for number in numbers if number is not None]
