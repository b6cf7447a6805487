"""Changes an input so that a compare goes the way that it has not yet gone, or only just does."""

import random
from collections.abc import Iterator

from dagfuzz.model.dag import Node, Operand, Use
from dagfuzz.oracles.values.dag_value.stages import Stage
from dagfuzz.semantics.dag.state.inputs import Input
from dagfuzz.semantics.dag.state.memory import Run, to_bytes
from dagfuzz.semantics.dag.types import scalar
from dagfuzz.semantics.values import signed

_DEPTH = 12
_KEEP_LOW_BITS = frozenset(
    {"truncate", "zero_extend", "sign_extend", "any_extend", "sign_extend_inreg", "freeze"}
    | {"AssertZext", "AssertSext", "bitcast"}
)


class Steering:
    """Works back from an operand to the register or load that it is computed from.

    It is only a guess at an input. If it misses, the input is as good as any other.
    """

    def __init__(self, stage: Stage) -> None:
        self._translation = translation = stage.translation
        self._compares = [
            node
            for node in translation.nodes.values()
            if node.opcode == "setcc" and not translation.term(node.operands[0]).type.lanes
        ]
        self._seen: set[tuple[str, int]] = set()  # a compare, and the sign of its difference
        self._met: set[tuple[str, int]] = set()  # likewise, with the difference itself

    def observe(self, run: Run) -> None:
        for node in self._compares:
            a, b = (self._value(run, operand) for operand in node.operands[:2])
            if a is not None and b is not None:
                bits = self._translation.term(node.operands[0]).type.bits
                if "setu" not in str(node.operands[-1]):
                    a, b = signed(a, bits), signed(b, bits)
                self._seen.add((node.name, (a > b) - (a < b)))
                self._met.add((node.name, a - b))

    def variant(self, run: Run, seed: int) -> Input | None:
        rng = random.Random(seed)
        goals = [(n, side) for n in self._compares for side in (0, 1, -1)]
        goals = [goal for goal in goals if (goal[0].name, goal[1]) not in self._met]
        rng.shuffle(goals)
        # A side not yet taken comes first. A bound that is off by one shows only right beside it.
        goals.sort(key=lambda goal: (goal[0].name, goal[1]) in self._seen)
        for node, side in goals[:4]:
            for at, sign in ((0, 1), (1, -1)):
                other = self._value(run, node.operands[1 - at])
                changed = run.input.variant(seed)
                if other is not None and any(
                    self._solve(run, changed, node.operands[at], other + sign * side, -1, _DEPTH)
                ):
                    return changed
        return None

    def _value(self, run: Run, operand: Operand) -> int | None:
        term = self._translation.term(operand)
        value = self._translation.known(term)
        value = run.values[term.slot] if value is None else value
        return value if type(value) is int else None

    def _solve(
        self, run: Run, input_: Input, operand: Operand, wanted: int, mask: int, depth: int
    ) -> Iterator[bool]:
        """Gives the bits in `mask` the values in `wanted`, in each way that there is."""
        now = self._value(run, operand)
        if not isinstance(operand, Use) or now is None or not depth:
            return
        node, bits = (
            self._translation.nodes[operand.node],
            self._translation.term(operand).type.bits,
        )
        mask &= (1 << bits) - 1
        wanted = now & ~mask | wanted & mask
        if node.opcode == "load" or node.name in self._translation.sources:
            yield self._set(run, input_, node, wanted, bits)
        elif node.opcode in _KEEP_LOW_BITS:
            yield from self._solve(run, input_, node.operands[0], wanted, mask, depth - 1)
        elif len(node.operands) == 2:
            for at in (0, 1):
                other = self._value(run, node.operands[1 - at])
                if other is not None and (
                    back := _undo(node.opcode, at, wanted, mask, other, bits)
                ):
                    yield from self._solve(run, input_, node.operands[at], *back, depth - 1)

    def _set(self, run: Run, input_: Input, node: Node, value: int, bits: int) -> bool:
        translation = self._translation
        role = translation.roles.of(node.name)
        if role.is_pointer:
            return False
        if node.name in translation.sources:
            input_.registers[translation.sources[node.name]] = role.fit(value, bits)
        for access in run.accesses:
            if access.node == node.name and access.address is not None:
                type_ = scalar(8 * access.size)
                data = to_bytes(run.dialect, type_, role.fit(value, bits) & (1 << type_.bits) - 1)
                input_.memory[access.epoch].update(enumerate(data, access.address))
        return True


def _undo(
    opcode: str, at: int, wanted: int, mask: int, other: int, bits: int
) -> tuple[int, int] | None:
    """What operand `at` must be, and in which bits."""
    match opcode, at:
        case "add", _:
            return wanted - other, -1
        case "sub", _:
            return other - wanted if at else wanted + other, -1
        case "xor", _:
            return wanted ^ other, mask
        case "and", _:
            return wanted, mask & other
        case "or", _:
            return wanted, mask & ~other
        case "shl", 0 if other < bits:
            return wanted >> other, mask >> other
        case "srl" | "sra", 0 if other < bits:
            return wanted << other, mask << other
        case "mul", _ if other & 1:
            return wanted * pow(other, -1, 1 << bits), -1
        case "udiv" | "sdiv", 0:
            return wanted * other, -1
        case "urem" | "srem" | "umin" | "umax" | "smin" | "smax", 0:
            return wanted, -1
        case "build_pair", _:
            return wanted >> at * bits // 2, mask >> at * bits // 2
    return None
