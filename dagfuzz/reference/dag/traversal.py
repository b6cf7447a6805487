"""Orders and paths in the DAG.

Both treat a glued sequence as one node, as the scheduler will. LLVM's searches follow operands
only, and so miss a cycle that enters a sequence at one node and leaves it at a later one.
"""

from collections.abc import Collection, Iterable

from dagfuzz.reference.dag.graph import SelectionDAG
from dagfuzz.reference.dag.node import SDNode
from dagfuzz.reference.stop import assertion

# A search that visits more nodes than this gives the safe answer. LLVM's limit is 8,192.
SEARCH_LIMIT = 512


def glued_sequence(node: SDNode) -> list[SDNode]:
    """The nodes that are glued to this one, itself included, in the order of emission."""
    start = node
    while node.glue_in and node.glue_in.node is not start:
        node = node.glue_in.node
    sequence = [node]
    while node.glue_user and node.glue_user is not sequence[0]:
        node = node.glue_user
        sequence.append(node)
    return sequence


def sort_topologically(graph: SelectionDAG) -> list[SDNode]:
    """Number the nodes so that operands come before users and each sequence is contiguous."""
    ordered: list[SDNode] = []
    entered: dict[SDNode, list[SDNode]] = {}  # each with its sequence
    placed: set[SDNode] = set()
    stack = list(reversed(graph.nodes.values()))
    while stack:
        node = stack[-1]
        if node not in entered:
            sequence = glued_sequence(node) if node.glue_in or node.glue_user else [node]
            # A second user of one glue result is in no sequence.
            for member in sequence if node in sequence else (sequence := [node]):
                entered[member] = sequence
            stack += [
                v.node for member in sequence for v in member.inputs if v.node not in entered
            ][::-1]
        elif stack.pop() not in placed:
            for member in entered[node]:
                for value in member.inputs:
                    if value.node not in placed:
                        raise assertion("Wrong topological sorting")
                member.position, member.stale = len(ordered), False
                ordered.append(member)
                placed.add(member)
    return ordered


def may_reach(
    starts: Iterable[SDNode], goals: Collection[SDNode], avoiding: Iterable[SDNode] = ()
) -> bool:
    """Whether a goal is one of the starts, or must be emitted before one of them."""
    # A node that precedes every goal cannot depend on any, which keeps the search local.
    floor = min(goal.position for goal in goals)
    seen = set(avoiding)
    pending = list(starts)
    while pending:
        node = pending.pop()
        if node in seen:
            continue
        if node in goals or len(seen) > SEARCH_LIMIT:
            return True
        seen.add(node)
        if node.stale or node.position > floor:
            pending += [value.node for value in node.inputs]
        if (user := node.glue_user) is not None:
            pending.append(user)
    return False


def mark_stale(node: SDNode) -> None:
    """Distrust the positions of all that follows a node which has taken over other nodes' uses."""
    node.stale = True
    pending = [node]
    while pending:
        node = pending.pop()
        followers = [user for value in node.results for user in value.users]
        if (glue := node.glue_in) is not None:
            followers.append(glue.node)
        for follower in followers:
            if not follower.stale:
                follower.stale = True
                pending.append(follower)
