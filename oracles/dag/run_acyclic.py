"""run-acyclic: there is still no cycle once each glued sequence is taken as one node.

Sound because its members are emitted back to back: a node that follows one and precedes another
has no place. Only the scheduler notices, and a release build may then drop them all.
"""

from collections.abc import Iterator

from dagfuzz.model.dag import Use
from dagfuzz.model.trace import BlockTrace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.cycles import shortest_cycle
from dagfuzz.oracles.analysis.graph import Graph
from dagfuzz.oracles.analysis.instruction_kinds import is_selected_access
from dagfuzz.oracles.dag.acyclic import covers_other_nodes
from dagfuzz.oracles.oracle import SELECTED
from dagfuzz.oracles.stages import dag_oracle, has_glue, label, listing

_FIX_JOIN = (
    "Do not merge input chains when there are several and one comes from the node that supplies "
    "the glue: refuse the fold, or give the other chains to the first glued node."
)
_FIX_FOLD = (
    "When the root's glue is used, search for another path to the load from the last glued "
    "node, chains included, and do not fold if there is one (IsLegalToFold)."
)
_FIX_LOWERING = (
    "Build all that the glued sequence needs before its first node, and take each member's chain "
    "from the member before it."
)


def _find(graph: Graph, block: BlockTrace) -> Iterator[Violation]:
    if graph.cyclic or not graph.glues or not _is_interrupted(graph):
        return
    if any(len(set(users)) > 1 for users in graph.glue_users.values()):
        return  # shared glue makes no sequences to speak of, and glue-user says so
    glued = graph.run_of
    unit = {name: glued[name][0] if name in glued else name for name in graph.live}
    # For each pair of units, a user in the one and its operand in the other.
    edges: dict[str, dict[str, tuple[str, str]]] = {name: {} for name in unit.values()}
    for name in graph.live:
        for used in graph.operands(name):
            if unit[used] != unit[name]:
                edges[unit[name]].setdefault(unit[used], (name, used))
    if cycle := shortest_cycle(edges, prefer=[unit[name] for name in glued]):
        steps = [edges[name][cycle[(at + 1) % len(cycle)]] for at, name in enumerate(cycle)]
        yield _explain(graph, block, steps)


def _is_interrupted(graph: Graph) -> bool:
    """False if no glued sequence is used before its end: `live` then orders the units too."""
    glued = graph.run_of
    unfinished: set[str] = set()
    for name, node in graph.live.items():
        members = glued.get(name)
        if unfinished:
            for operand in node.operands:
                if (
                    type(operand) is Use
                    and operand[0] in unfinished
                    and glued[operand[0]] is not members
                ):
                    return True
        if members:
            if name == members[-1]:
                unfinished.difference_update(members)
            else:
                unfinished.add(name)
    return False


def _explain(graph: Graph, block: BlockTrace, steps: list[tuple[str, str]]) -> Violation:
    """`steps` lead from a member of a glued sequence, through other nodes, to another member."""
    last, first = steps[0][0], steps[-1][1]
    between = list(dict.fromkeys(name for step in steps for name in step))
    between = [name for name in reversed(between) if name not in (first, last)]
    nodes = (first, *between, last)
    outside = listing([label(graph.nodes[name]) for name in between])
    message = (
        f"{outside} must come between {label(graph.nodes[first])} and "
        f"{label(graph.nodes[last])}, which are glued."
    )
    if graph.stage != SELECTED and not any(is_selected_access(graph.nodes[n]) for n in nodes):
        key, fix = "before selection", _FIX_LOWERING
    elif all(graph.nodes[name].opcode == "TokenFactor" for name in between):
        key, fix = "a TokenFactor inside a run", _FIX_JOIN
    else:
        has_load = any(is_selected_access(graph.nodes[name]) for name in (first, last))
        key, fix = "a node inside a run", _FIX_FOLD if has_load else _FIX_LOWERING
    folded: list[str] = []
    for match in block.matches if graph.stage == SELECTED else ():
        if match.merge and covers_other_nodes(match) and match.root.name in (first, last):
            covered = [name for name in match.merge.matched if name != match.root.name]
            message += f" Selecting {label(match.root)} folded {listing(covered)} into it."
            folded += covered
    return Violation(
        "run-acyclic",
        "run-cycle",
        message,
        nodes=nodes,
        earlier_nodes=tuple(folded),
        llvm_says="Wrong topological sorting, or Scheduling failed!",
        fix=fix,
        key=key,
    )


ORACLE = dag_oracle(
    "run-acyclic", "No node has to come between two nodes that are glued.", _find, has_glue
)
