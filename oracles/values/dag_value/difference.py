"""Puts a witness into words, and finds the smallest subgraphs that differ on it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from dagfuzz.model.dag import CHAIN, GLUE, Node, Operand, Use
from dagfuzz.oracles.stages import MAX_EXCERPT
from dagfuzz.oracles.values.dag_value.refinement import (
    ADDRESS,
    ARGUMENT,
    BRANCH,
    MEMORY,
    REGISTER,
    judge,
)
from dagfuzz.oracles.values.dag_value.search import Witness
from dagfuzz.oracles.values.dag_value.stages import Stage
from dagfuzz.semantics.dag.lanes import POISON, Lane, Loose, Nan, Value
from dagfuzz.semantics.dag.state.inputs import ENTRY
from dagfuzz.semantics.dag.state.memory import Access, Run
from dagfuzz.semantics.dag.translation.steps import Term

MAX_LANES = 32

Nodes = Mapping[str, Node]


def shown(value: Value, bits: int = 8) -> str:
    """In hexadecimal. A digit with an undefined bit is `?`."""
    if type(value) is tuple:
        lanes = [shown(lane, bits) for lane in value[:MAX_LANES]]
        return f"<{', '.join(lanes + ['...'] * (len(value) > MAX_LANES))}>"
    if type(value) is int:
        return f"{value:#x}" if value > 9 else str(value)
    if (
        type(value) is Loose
        and 0 < ~value.mask & 15 < 15
        and value.mask >> 4 == (1 << max(bits - 4, 0)) - 1
    ):
        low = ("?" if value.mask >> at & 1 else str(value.bits >> at & 1) for at in (3, 2, 1, 0))
        return f"0b...{''.join(low)}"  # as a boolean is
    if type(value) is Loose:
        places = range((bits - 1) // 4 * 4, -1, -4)
        return "0x" + "".join(
            "?" if value.mask >> at & 15 else f"{value.bits >> at & 15:x}" for at in places
        )
    return "poison" if value is POISON else "a NaN" if type(value) is Nan else "unknown"


def concrete(value: Value) -> Value:
    if type(value) is tuple:
        return tuple(map(concrete, value))
    return value.bits if type(value) is Loose else value


def shown_bytes(data: Sequence[Lane]) -> str:
    def byte(lane: Lane) -> str:
        return f"{lane:02x}" if type(lane) is int else shown(lane).removeprefix("0x")

    return "poison" if all(lane is POISON for lane in data) else " ".join(map(byte, data))


def value_of(stage: Stage, run: Run, name: str) -> tuple[Value, int] | None:
    """A node's first result, and the width of its lanes."""
    term = next(iter(stage.translation.terms[name]), None)
    is_value = stage.translation.nodes[name].types[0] not in (CHAIN, GLUE)
    return (run.values[term.slot], term.type.bits) if is_value and type(term) is Term else None


class _Result(NamedTuple):
    what: str
    was: str
    now: str
    earlier: list[str]  # the nodes that give it
    later: list[str]


class Difference:
    def __init__(self, witness: Witness) -> None:
        self._comparison = c = witness.comparison
        self._earlier, self._later = c.earlier.translation.nodes, c.later.translation.nodes
        where: Any = witness.mismatch.where
        describe: dict[str, Callable[[Any], _Result]] = {
            REGISTER: self._register,
            MEMORY: self._memory,
            ARGUMENT: self._argument,
            BRANCH: self._branch,
            ADDRESS: self._address,
        }
        self.what, self.was, self.now, old, new = describe[witness.mismatch.kind](where)
        self.cone = _reached(self._earlier, old or list(self._earlier))
        old, new = self._narrowed(old, new)
        self.earlier_nodes = self._changed(self._earlier, old, self._later)
        self.later_nodes = self._changed(self._later, new, self._earlier)

    def _register(self, key: tuple[str, str]) -> _Result:
        c = self._comparison
        old, new = c.earlier.translation.results[key], c.later.translation.results[key]
        was = shown(c.before.values[old.slot], old.type.bits)
        now = shown(concrete(c.after.values[new.slot]))
        what = key[1] if key[1].startswith("operand") else f"the value copied to {key[1]}"
        return _Result(what, was, now, [key[0]], [key[0]])

    def _memory(self, where: tuple[str, int]) -> _Result:
        c, (epoch, address) = self._comparison, where
        old, new = (
            [
                each
                for each in run.accesses
                if each.writes
                and each.epoch == epoch
                and each.address is not None
                and 0 <= address - each.address < each.size
            ]
            for run in (c.before, c.after)
        )
        last = (old or new or [Access("", address, 1, True, epoch)])[-1]
        span = range(last.address or 0, (last.address or 0) + last.size)
        if len(span) > MAX_LANES:
            span = span[(address - span[0]) // MAX_LANES * MAX_LANES :][:MAX_LANES]
        was, now = (
            [run.snapshots[epoch].written.get(at, run.unwritten_byte(epoch, at)) for at in span]
            for run in (c.before, c.after)
        )
        what = f"the memory at {c.before.addresses.describe(span[0])}"
        earlier, later = ([each.node for each in side[::-1] if each.node] for side in (old, new))
        # A store that went elsewhere, or came from elsewhere, has mostly kept its name.
        earlier = earlier or [name for name in later if name in self._earlier]
        later = later or [name for name in earlier if name in self._later]
        return _Result(what, shown_bytes(was), shown_bytes(concrete(tuple(now))), earlier, later)

    def _argument(self, where: tuple[str, int]) -> _Result:
        c, (node, offset) = self._comparison, where
        sequence, span = c.earlier.translation.stack_arguments[node]
        was, now = ([run.passed[sequence].get(at) for at in span] for run in (c.before, c.after))
        later = c.later.translation.stack_arguments.items()
        stores = [name for name, (s, its) in later if s == sequence and offset in its]
        what = f"the stack argument at offset {span[0]}"
        return _Result(what, shown_bytes(was), shown_bytes(concrete(tuple(now))), [node], stores)

    def _branch(self, _: object) -> _Result:
        c = self._comparison
        was, now = (_block(run.branch) for run in (c.before, c.after))
        old, new = (stage.translation.branches[:1] for stage in (c.earlier, c.later))
        return _Result("the branch taken", was, now, old, new)

    def _address(self, access: Access) -> _Result:
        before = self._comparison.before
        describe = before.addresses.describe
        places = dict.fromkeys(describe(each.address or 0) for each in before.accesses)
        was = f"one of {', '.join(list(places)[:6])}" if places else "no access"
        now = "poison" if access.address is None else describe(access.address)
        order = self._later[access.node].order
        alike = [name for name, node in self._earlier.items() if node.order == order]
        what = f"the address that {access.node} {'writes' if access.writes else 'reads'}"
        old = [access.node] if access.node in self._earlier else alike[-1:]
        return _Result(what, was, now, old, [access.node])

    def _narrowed(self, old: list[str], new: list[str]) -> tuple[list[str], list[str]]:
        """Goes down both DAGs for as long as they differ only in the value of one operand."""
        while len(old) == len(new) == 1:
            a, b = self._earlier[old[0]], self._later[new[0]]
            if (a.opcode, a.types, len(a.operands)) != (b.opcode, b.types, len(b.operands)):
                break
            pairs = [
                (x, y) for x, y in zip(a.operands, b.operands, strict=True) if self._differ(x, y)
            ]
            is_one = len(pairs) == 1 or (pairs and a.operands == b.operands)
            if not is_one or not all(isinstance(each, Use) for each in pairs[0]):
                break
            old, new = ([side.node] for side in pairs[0] if isinstance(side, Use))
        return old, new

    def _differ(self, old: Operand, new: Operand) -> bool:
        if not isinstance(old, Use) and not isinstance(new, Use):
            return bool(old != new)
        c = self._comparison
        a, b = c.earlier.translation.term(old), c.later.translation.term(new)
        if (
            a.type != b.type
            or not a.type.bits
            or max(a.slot - len(c.before.values), b.slot - len(c.after.values)) >= 0
        ):
            return False
        was, now = c.before.values[a.slot], c.after.values[b.slot]
        pairs = zip(was, now, strict=True) if a.type.lanes else [(was, now)]
        return any(type(judge(x, y, a.type.bits)) is str for x, y in pairs)

    def _changed(self, nodes: Nodes, roots: list[str], others: Nodes) -> tuple[str, ...]:
        """The nodes below these that the other DAG lacks, nearest first, operands before users."""
        found = list(dict.fromkeys(roots))
        for name in found:
            for used in _data(nodes, nodes[name]):
                if (
                    used not in found
                    and others.get(used) != nodes[used]
                    and len(found) < MAX_EXCERPT
                ):
                    found.append(used)
        if all(nodes[name].memory for name in roots):  # it may be their order that is wrong
            found += self._rivals(nodes, roots)
        return tuple(name for name in nodes if name in found[:MAX_EXCERPT])

    def _rivals(self, nodes: Nodes, roots: list[str]) -> list[str]:
        c = self._comparison
        run = c.before if nodes is self._earlier else c.after
        known = [each for each in run.accesses if each.address is not None and each.node]
        own = [each for each in known if each.node in roots]
        return [
            other.node
            for other in known
            for each in own
            if other.writes and -other.size < (other.address or 0) - (each.address or 0) < each.size
        ]

    def inputs(self) -> Iterator[str]:
        """Those that the result is computed from."""
        c = self._comparison
        translation, run = c.earlier.translation, c.before
        written = [each for each in run.accesses if each.writes]
        loads = [
            n for n in self.cone if self._earlier[n].memory and self._earlier[n].types[0] != CHAIN
        ]
        cone = _reached(self._earlier, self.cone + [e.node for e in written if e.node and loads])
        for name in [name for name in self._earlier if name in set(cone)]:
            node, value = self._earlier[name], value_of(c.earlier, run, name)
            if value and name in translation.sources:
                call, register = translation.sources[name]
                yield f"{register}{f' after {call}' if call != ENTRY else ''} = {shown(*value)}"
            elif value and node.memory and not node.memory[0].base.startswith(("got", "constant")):
                at = next((e.address for e in run.accesses if e.node == name), None)
                if at is not None:
                    yield f"[{run.addresses.describe(at)}] = {shown(*value)}"


def _reached(nodes: Nodes, roots: list[str]) -> list[str]:
    """These and all that they take a value from, the nearest first."""
    found, pending = dict.fromkeys(roots), list(roots)
    for name in pending:
        fresh = [each for each in _data(nodes, nodes[name]) if each not in found]
        found |= dict.fromkeys(fresh)
        pending += fresh
    return list(found)


def cone(nodes: Nodes, root: str) -> tuple[str, ...]:
    nearest = set(_reached(nodes, [root] if root else [])[:MAX_EXCERPT])
    return tuple(name for name in nodes if name in nearest)


def _data(nodes: Nodes, node: Node) -> list[str]:
    uses = [operand for operand in node.operands if isinstance(operand, Use)]
    is_glued_value = not node.opcode.startswith("Copy")
    kinds = (CHAIN,) if is_glued_value else (CHAIN, GLUE)
    return [use.node for use in uses if nodes[use.node].types[use.result] not in kinds]


def _block(target: Lane | str) -> str:
    if not isinstance(target, str):
        return shown(target)
    name = target.strip("<>").rpartition(" ")[0]
    return f"to %{name}" if name else f"to the block at {target.strip('<> ')}" if target else "none"
