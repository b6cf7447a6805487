"""DAGs for the reference engine, drawn directly, in shapes that lowering never makes.

Lowering keeps one chain. Here there are several side by side, joined by nested and redundant
`TokenFactor`s, with long glued sequences and whole call sequences on each.

A DAG is built from steps of eight bytes. Any bytes give a valid DAG, and a step names its operands
by slot, so deleting one step leaves the meaning of the others alone.
"""

import random
from collections.abc import Callable, Sequence
from typing import TypeVar

from hypothesis import strategies as st

from dagfuzz.model.dag import CHAIN, GLUE, Dag
from dagfuzz.model.settings import ReferenceSettings
from dagfuzz.reference import MERGES
from dagfuzz.reference.dag import leaves, nodes
from dagfuzz.reference.dag import opcodes as isd
from dagfuzz.reference.dag.graph import SelectionDAG
from dagfuzz.reference.dag.leaves import WORD
from dagfuzz.reference.dag.node import Input, SDValue
from dagfuzz.reference.function import FunctionState
from dagfuzz.reference.lowering.calls import CallLowering
from dagfuzz.reference.toy.registers import ARGUMENTS
from dagfuzz.strategies.recipe import STEP_BYTES, Recipe, dice

__all__ = ["build_dag", "dags", "random_dag", "reference_settings"]

MOST_CHAINS = 4
LONGEST_SEQUENCE = 6  # operations glued together
MOST_TIE_BREAKS = 16

_ARITHMETIC = ("add", "sub", "and", "or", "xor", "mul")
_Choice = TypeVar("_Choice")


def dags(max_steps: int = 24) -> st.SearchStrategy[Dag]:
    """Valid one-block functions for `run_reference`."""
    step = st.binary(min_size=STEP_BYTES, max_size=STEP_BYTES)
    return st.builds(_build, step, st.lists(step, max_size=max_steps))


def reference_settings(fault: str | None = None) -> st.SearchStrategy[ReferenceSettings]:
    """Either chain merge, and the scheduler's tie-breaks, so that many legal orders are tried."""
    tie_breaks = st.binary(max_size=MOST_TIE_BREAKS)
    return st.builds(ReferenceSettings, st.sampled_from(MERGES), tie_breaks, st.just(fault))


def build_dag(recipe: Recipe) -> Dag:
    """The DAG that any recipe stands for. Its features, which are a program's, play no part."""
    return _build(recipe.theme, recipe.steps)


def random_dag(rng: random.Random, steps: int = 10) -> Dag:
    """A DAG drawn without Hypothesis, for scripts that need many."""
    return _build(rng.randbytes(STEP_BYTES), [rng.randbytes(STEP_BYTES) for _ in range(steps)])


def _build(theme: bytes, steps: Sequence[bytes]) -> Dag:
    """The theme sets the number of chains, and leaves out about a quarter of the kinds of step."""
    chains, *switches = theme.ljust(5, b"\0")
    left_out = int.from_bytes(switches[0:2]) & int.from_bytes(switches[2:4])
    builder = _Builder(1 + chains % MOST_CHAINS)
    for step in steps:
        kinds = (byte % len(_STEPS) for byte in (step[0], step[-1]))
        kind = next((kind for kind in kinds if not left_out >> kind & 1), 0)
        builder.take(_STEPS[kind], step[1:])
    return builder.finish(returns_value=chains // MOST_CHAINS % 2 == 0)


class _Builder:
    def __init__(self, chains: int) -> None:
        graph = self.graph = SelectionDAG()
        self.calls = CallLowering(graph, FunctionState())
        self.chains = [graph.entry] * chains  # the end of each, so far
        self.arguments = [
            nodes.copy_from(graph, graph.entry, f"%{number}").value()
            for number in range(len(ARGUMENTS))
        ]
        self.slots = list(self.arguments)
        self.lane = 0  # the chain that the current step is on
        self.roll = dice(b"")

    def take(self, step: Callable[["_Builder"], None], choices: bytes) -> None:
        self.roll = dice(choices)
        self.lane = self.number(len(self.chains))
        step(self)

    def finish(self, returns_value: bool) -> Dag:
        """Returns after every chain. What nothing has used so far is returned or stored."""
        graph = self.graph
        unused = [v for v in self.slots if not v.users and v not in self.arguments]
        result = unused.pop() if unused else None
        while result and unused:
            result = self.compute("xor", result, unused.pop())
        if result and not returns_value:
            self.store(result, leaves.global_address("@g1"))
            result = None
        self.begin_operation()
        ends = [chain for chain in dict.fromkeys(self.chains) if chain != graph.entry]
        graph.root = nodes.return_from_function(graph, graph.join(ends), result)
        graph.remove_unused(graph.nodes.values())
        return graph.snapshot("Initial")

    # Choices.

    def number(self, limit: int) -> int:
        return self.roll() % limit

    def one_of(self, options: Sequence[_Choice]) -> _Choice:
        return options[self.number(len(options))]

    def operand(self) -> Input:
        """Mostly an earlier value. A fresh load has one use, so a pattern may fold it."""
        kind = self.number(8)
        if kind < 5:
            return self.one_of(self.slots)
        return leaves.constant(self.number(4)) if kind == 5 else self.load(self.address())

    def address(self) -> Input:
        """Few enough that accesses often meet."""
        bases: list[Input] = [leaves.global_address("@g0"), self.arguments[0]]
        bases.append(self.one_of(self.slots))
        return nodes.address(self.graph, self.one_of(bases), self.one_of((0, 0, 0, 4)))

    # Pieces of steps.

    @property
    def chain(self) -> SDValue:
        return self.chains[self.lane]

    @chain.setter
    def chain(self, chain: SDValue) -> None:
        self.chains[self.lane] = chain

    def begin_operation(self) -> str:
        """Gives the next nodes an ORD of their own, and a name for their memory operand."""
        self.graph.order = (self.graph.order or 0) + 1
        return f"%ir.m{self.graph.order}"

    def define(self, value: SDValue) -> None:
        self.slots[self.number(len(self.slots))] = value

    def compute(self, opcode: str, *operands: Input) -> SDValue:
        self.begin_operation()
        return self.graph.compute(opcode, WORD, *operands)

    def load(self, address: Input) -> SDValue:
        """On this step's chain or on another. Nothing need wait for a plain one."""
        lane = self.one_of((self.lane, self.number(len(self.chains))))
        kind = self.one_of(("plain", "plain", "volatile", "loose"))
        name, volatile = self.begin_operation(), kind == "volatile"
        load = nodes.load(self.graph, self.chains[lane], WORD, address, name, volatile=volatile)
        if kind != "loose":
            self.chains[lane] = load.chain_out
        return load.value()

    def store(self, value: Input, address: Input) -> None:
        name, volatile = self.begin_operation(), self.number(4) == 3
        self.chain = nodes.store(self.graph, self.chain, value, address, name, volatile=volatile)

    # Steps.

    def add_load(self) -> None:
        self.define(self.load(self.address()))

    def add_store(self) -> None:
        self.store(self.operand(), self.address())

    def add_arithmetic(self) -> None:
        self.define(self.compute(self.one_of(_ARITHMETIC), self.operand(), self.operand()))

    def add_division(self) -> None:
        self.define(self.compute(self.one_of(isd.DIVISIONS), self.operand(), self.operand()))

    def add_update(self) -> None:
        """Read, modify, write, perhaps with other work on the chain in the middle."""
        address = self.address()
        old = self.load(address)
        for _ in range(self.number(3)):
            self.one_of(_INTERRUPTIONS)(self)
        self.store(self.compute(self.one_of(_ARITHMETIC), old, self.operand()), address)

    def add_choice(self) -> None:
        """Conditional moves that share one comparison, so the flags must live across them."""
        compared = self.operand(), self.operand()
        self.begin_operation()
        test = nodes.compare(self.graph, self.one_of(isd.CONDITIONS), *compared)
        for _ in range(1 + self.number(2)):
            self.define(self.compute(isd.CONDITIONAL_MOVE, self.operand(), self.operand(), *test))
            if self.number(2):
                self.add_arithmetic()

    def add_join(self) -> None:
        """With no care for whether the chains differ, or are joins themselves."""
        others = [self.one_of([*self.chains, self.graph.entry]) for _ in range(self.number(4))]
        joined = [self.chain, *others][:: self.one_of((1, -1))]
        self.chain = self.graph.add("TokenFactor", (CHAIN,), joined).value()

    def add_port_access(self) -> None:
        arguments = [self.operand()] if self.number(2) else []
        self.begin_operation()
        name = "llvm.toy.out" if arguments else "llvm.toy.in"
        node = nodes.intrinsic(self.graph, self.chain, name, arguments)
        self.chain = node.chain_out
        if not arguments:
            self.define(node.value())

    def add_call(self) -> None:
        count, returns = self.one_of((0, 1, 1, 2, 2, 3, 4, 6)), self.number(2)
        arguments = [self.operand() for _ in range(count)]
        callee = self.operand() if self.number(4) == 3 else leaves.global_address(f"@h{count}")
        self.begin_operation()
        self.chain, result = self.calls.call(
            self.chain, callee, arguments, WORD if returns else None
        )
        if result:
            self.define(result)

    def operands_of_sequence(self) -> list[tuple[Input, Input]]:
        """All are made before the glued sequence, since nothing can be scheduled inside it."""
        length = 1 + self.one_of((1, self.number(LONGEST_SEQUENCE)))
        return [(self.operand(), self.operand()) for _ in range(length)]

    def add_carries(self) -> None:
        glue: list[Input] = []
        for pair in self.operands_of_sequence():
            self.begin_operation()
            node = self.graph.add("adde" if glue else "addc", (WORD, GLUE), [*pair, *glue])
            glue = [node.glue_out]
            self.define(node.value())

    def add_sends(self) -> None:
        glue = None
        for port, value in self.operands_of_sequence():
            self.begin_operation()
            node = nodes.send(self.graph, self.chain, port, value, glue)
            self.chain, glue = node.chain_out, node.glue_out


_INTERRUPTIONS = (_Builder.add_load, _Builder.add_join, _Builder.add_port_access)
_STEPS = (
    *_INTERRUPTIONS,
    _Builder.add_store,
    _Builder.add_arithmetic,
    _Builder.add_update,
    _Builder.add_call,
    _Builder.add_choice,
    _Builder.add_carries,
    _Builder.add_sends,
    _Builder.add_division,
)
