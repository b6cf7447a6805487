"""Accesses that touch the same bytes in a run, and whether the program allows its input."""

from collections.abc import Iterator
from itertools import chain, pairwise

from dagfuzz.oracles.values.dag_value.function import Function
from dagfuzz.oracles.values.dag_value.stages import Stage
from dagfuzz.semantics.dag.lanes import POISON
from dagfuzz.semantics.dag.state.addresses import UNTAGGED_BITS, Kind
from dagfuzz.semantics.dag.state.memory import Access, Run

_DIVISIONS = frozenset({"sdiv", "udiv", "srem", "urem"})


def _overlapping(run: Run) -> Iterator[tuple[str, str]]:
    """Each access with the last write of its bytes, and each write with the reads since."""
    users: dict[int, list[Access]] = {}
    for access in run.accesses:
        if access.node and access.address is not None:
            span = range(access.address, access.address + access.size)
            rivals = {e.node for at in span for e in users.get(at, ()) if e.writes or access.writes}
            yield from ((rival, access.node) for rival in rivals - {access.node})
            for at in span:
                users[at] = [access] if access.writes else [*users.get(at, ()), access]


def _seen_by_calls(stage: Stage, run: Run) -> Iterator[tuple[str, str]]:
    for node, address, _, writes, _ in run.accesses:
        found = address is not None and run.addresses.object_at(address)
        is_kept = (found and found.kind is not Kind.SHARED) or address in run.input.constant
        if node and (writes or not (is_kept or _is_stack_guard(stage, node))):
            yield from ((node, call) for call in stage.translation.calls)


def _is_stack_guard(stage: Stage, name: str) -> bool:
    """It never changes, and so its load is the one volatile access that nothing waits for."""
    graph = stage.graph
    return any(each.volatile for each in graph.live[name].memory) and name not in graph.chain_users


def has_race(stage: Stage, run: Run) -> bool:
    """Whether two accesses conflict on this input with no chain between them.

    An edge of data does not count: it says nothing of the parts that an access is split into.
    """
    graph = stage.graph
    names = dict.fromkeys([*(each.node for each in run.accesses), *stage.translation.calls])
    bit = {name: 1 << at for at, name in enumerate(names)}
    above: dict[str, int] = {}
    for name in graph.live:
        above[name] = bit.get(name, 0)
        for earlier in chain(graph.chains.get(name, ()), graph.glues.get(name, ())):
            above[name] |= above[earlier]
    pairs = chain(
        _overlapping(run), _seen_by_calls(stage, run), pairwise(filter(None, run.snapshots))
    )
    return any(not (above[a] & bit[b] or above[b] & bit[a]) for a, b in pairs)


def wraps_around(run: Run, pointer_bits: int) -> bool:
    """Whether an access reaches the end of the address space, as no object does."""
    top = min(pointer_bits, UNTAGGED_BITS)
    return any(at and (at ^ at + size) >> top for _, at, size, _, _ in run.accesses)


def _traps(first: Stage, run: Run) -> bool:
    """Whether it divides by zero or allocates a size that is not defined, as the IR must not."""
    for node in first.graph.live.values():
        if node.opcode in _DIVISIONS or node.opcode == "dynamic_stackalloc":
            lanes = first.lanes(run, node.operands[1])
            if POISON in lanes or (node.opcode in _DIVISIONS and 0 in lanes):
                return True
    return False


def _misuses_poison(function: Function, stage: Stage, run: Run) -> bool:
    leaving = (run.values[term.slot] for term in stage.translation.results.values())
    return run.branch is POISON or (function.forbids_poison and POISON in leaving)


def is_possible(function: Function, is_entry: bool, first: Stage, run: Run) -> bool:
    """Whether the program can give a block this input, as far as traps, poison and aliasing go.

    The first DAG chains all that may alias. Beyond that, alias analysis knows where each pointer
    came from, which the registers of a block do not show.
    """
    nodes, bases = first.translation.nodes, first.translation.bases
    if _traps(first, run) or _misuses_poison(function, first, run) or has_race(first, run):
        return False
    return all(
        (bases.get(a) == bases.get(b) and not function.has_alias_metadata)
        or function.lets_alias(is_entry, nodes[a].memory[0], nodes[b].memory[0])
        for a, b in _overlapping(run)
    )
