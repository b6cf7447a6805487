"""Orders in which a DAG's nodes may run. Any that puts operands first is one."""

import random
from collections.abc import Container, Mapping
from heapq import heappop, heappush

from dagfuzz.model.dag import Node, Use

LOADS_FIRST, STORES_FIRST = 1, 2  # any higher number is the seed of a random order


def order_of(nodes: Mapping[str, Node], calls: Container[str], kind: int) -> list[str]:
    """Each access is put off for as long as it can be, or done as soon as it can be."""
    rng = random.Random(kind) if kind > STORES_FIRST else None  # seeding one is slow
    users: dict[str, list[Node]] = {name: [] for name in nodes}
    position = {name: at / len(nodes) for at, name in enumerate(nodes)}
    waiting: dict[str, int] = {}
    free: list[Node] = []  # ready, and with no effect on memory
    ready: list[tuple[float, str]] = []
    for node in nodes.values():
        used = [operand.node for operand in node.operands if type(operand) is Use]
        for name in used:
            users[name].append(node)
        waiting[node.name] = len(used)
        if not used:
            free.append(node)
    order: list[str] = []
    while free or ready:
        name = free.pop().name if free else heappop(ready)[1]
        order.append(name)
        for user in users[name]:
            waiting[user.name] -= 1
            if waiting[user.name]:
                continue
            if user.memory or user.name in calls:
                heappush(ready, (_rank(user, kind, position[user.name], rng), user.name))
            else:
                free.append(user)
    return order


def _rank(node: Node, kind: int, position: float, rng: random.Random | None) -> float:
    """Of two stores that are ready, one extreme order takes the first, and the other the last."""
    if rng:
        return rng.random()
    only_loads = bool(node.memory) and not node.memory[0].stores
    return position - 2 * only_loads if kind == LOADS_FIRST else 2 * only_loads - position
