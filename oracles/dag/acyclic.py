"""acyclic: no node depends on itself, at any stage or after any chain merge.

Sound because every edge, of any kind, means "is emitted first", and no order can satisfy a cycle.
Edges that a fragment shows are real, so a cycle among them counts too.

Where an engine records the edit that each match made, the DAG after every match is checked. All
those DAGs are subgraphs of one, which holds every edge that ever existed. That one is nearly
always acyclic, which clears them all in one pass; if not, only its cycles need replaying.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from dagfuzz.formats.dag import print_node
from dagfuzz.model.dag import CHAIN, Node, Use
from dagfuzz.model.trace import BlockTrace, Match, Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.context import analysis_of
from dagfuzz.oracles.analysis.cycles import Edges, entangled, has_cycle, shortest_cycle
from dagfuzz.oracles.analysis.graph import Graph, edge_kind
from dagfuzz.oracles.analysis.instruction_kinds import is_selected_access, needs_selection
from dagfuzz.oracles.oracle import SELECTED, SELECTION, Oracle, has_dag
from dagfuzz.oracles.stages import (
    MAX_EXCERPT,
    distinct,
    excerpt,
    family,
    first_broken,
    label,
    listing,
)

_LLVM_SAYS = "Overran sorted position, or Detected cycle in SelectionDAG"
_FIX_MERGE = (
    "Refuse the merge when a matched node is a predecessor, over edges of any kind, of one of the "
    "input chains (HandleMergeInputChains)."
)
_FIX_FOLD = (
    "Fold a load only if no other path leads from the root to it: ask IsLegalToFold before "
    "folding by hand."
)
_FIX_REPLACEMENT = (
    "Before replacing a value, check that the replacement does not use it (hasPredecessorHelper). "
    "Where it must, as a TokenFactor of the old chain does, restore that operand afterwards, as "
    "makeEquivalentMemoryOrdering does."
)
_FIX_PATTERN = (
    "Remove the pattern of {opcode} if its source is a bare operand, like (set GPR:$d, GPR:$s): "
    "that matches any node, and makes it its own operand. Leave moves to copyPhysReg."
)


def _check(trace: Trace) -> list[Violation]:
    by_match = {
        index: replace(violation, block=index)
        for index, block in enumerate(trace.blocks)
        if (
            violation := _closed_by_match(block, analysis_of(trace).graphs[block])
            or _own_operand(block)
        )
    }
    explained = {trace.blocks[index] for index in by_match}
    by_stage = first_broken(trace, lambda graph, b: () if b in explained else _in_dag(graph))
    return distinct([*by_match.values(), *by_stage])


def _in_dag(graph: Graph) -> Iterator[Violation]:
    if not graph.cyclic:
        return
    # A cycle of chains alone says most: the order itself is at odds, whatever the values are.
    chains = {name: graph.chains.get(name, ()) for name in graph.live}
    cycle = shortest_cycle(chains) or shortest_cycle(
        {name: list(graph.operands(name)) for name in graph.live}
    )
    first = graph.nodes[cycle[0]]
    folded = any(is_selected_access(graph.nodes[name]) for name in cycle)
    fix = f"{_FIX_FOLD} {_FIX_MERGE}" if folded else _FIX_REPLACEMENT
    if _is_move_of_itself(first) and not needs_selection(first):
        fix = _fix_of_loop(first)
    yield Violation(
        "acyclic",
        "cycle",
        f"{label(first)} depends on itself: {_describe(cycle, graph.nodes)}.",
        nodes=tuple(cycle),
        llvm_says=_LLVM_SAYS,
        fix=fix,
        likely=("A load was folded into a node that also follows it by another path.",) * folded,
        key=f"{family(first)} is its own operand" if len(cycle) == 1 else "",
    )


def _is_move_of_itself(node: Node) -> bool:
    return _uses(node) == [node.name] and CHAIN not in node.types


def _own_operand(block: BlockTrace) -> Violation | None:
    """The one cycle that the matcher's trace shows with no DAG."""
    for match in block.matches:
        for node in match.changed:
            if node.name in _uses(node):
                return Violation(
                    "acyclic",
                    "cycle-after-match",
                    f"Selecting {label(match.root)} as {node.opcode} made {node.name} its own "
                    "operand.",
                    stage=SELECTION,
                    nodes=(node.name,),
                    excerpt=(print_node(node),),
                    earlier_stage="the match",
                    earlier_excerpt=(print_node(match.root),),
                    llvm_says=_LLVM_SAYS,
                    fix=_fix_of_loop(node),
                    key=f"{family(node)} is its own operand",
                )
    return None


def _fix_of_loop(node: Node) -> str:
    return _FIX_PATTERN.format(opcode=node.opcode) if _is_move_of_itself(node) else _FIX_REPLACEMENT


def _closed_by_match(block: BlockTrace, stages: list[Graph]) -> Violation | None:
    """The first match that leaves a cycle behind."""
    if not any(match.changed for match in block.matches):
        return None
    before = [graph for graph in stages if graph.stage != SELECTED]
    if not before or before[-1].cyclic:
        return None
    # A merge of the root's chain alone adds no edge, so with no other the end result decides.
    ends_well = stages[-1].stage == SELECTED and not stages[-1].cyclic
    if ends_well and not any(map(covers_other_nodes, block.matches)):
        return None
    ever = {name: _uses(node) for name, node in before[-1].live.items()}
    for match in block.matches:
        for node in match.changed:
            ever.setdefault(node.name, []).extend(_uses(node))
    return _replay(before[-1], block.matches, entangled(ever)) if has_cycle(ever) else None


def covers_other_nodes(match: Match) -> bool:
    return match.merge is not None and match.merge.matched != (match.root.name,)


def _replay(graph: Graph, matches: Sequence[Match], suspects: set[str]) -> Violation | None:
    nodes = dict(graph.live)
    edges = {name: _uses(node) for name, node in nodes.items() if name in suspects}
    for match in matches:
        edited = [*(node.name for node in match.changed), *match.removed]
        previous = {name: nodes[name] for name in edited if name in nodes}
        grew = False
        for node in match.changed:
            nodes[node.name] = node
            if node.name in suspects:
                uses = _uses(node)
                grew |= not suspects.intersection(uses) <= set(edges.get(node.name, ()))
                edges[node.name] = uses
        for name in match.removed:
            nodes.pop(name, None)
            edges.pop(name, None)
        if grew and (cycle := shortest_cycle(edges, prefer=[match.root.name])):
            cycle = _through_operand(match, nodes, edges) or cycle
            untouched = {name: nodes[name] for name in nodes.keys() - edited}
            return _blame(match, cycle, nodes, untouched | previous, graph.stage)
    return None


def _through_operand(match: Match, nodes: Mapping[str, Node], edges: Edges) -> list[str]:
    """A cycle that the new node is in even without its chain, and so whatever the merge did."""
    root = nodes.get(match.root.name)
    if root is None or root.name not in edges:
        return []
    others = [o.node for o in root.operands if type(o) is Use and edge_kind(o, nodes) != CHAIN]
    return shortest_cycle({**edges, root.name: others}, prefer=[root.name])


def _blame(
    match: Match, cycle: list[str], nodes: dict[str, Node], before: dict[str, Node], stage: str
) -> Violation:
    merge, root = match.merge, match.root
    deed = f"Selecting {label(root)}" + (f" as {match.result}" if match.result else "")
    key, cause, fix = "through custom selection", "", _fix_of_loop(nodes[cycle[0]])
    if merge:
        inputs = listing(merge.inputs) or "the entry token"
        deed += (
            f" merged the input chains of {listing(merge.matched)} into {inputs}, by the "
            f"{merge.algorithm} algorithm. That"
        )
        by_chain = _edge(cycle, 0, nodes) == CHAIN
        key = "through an input chain" if by_chain else "through an operand"
        part, fix = ("an input chain", _FIX_MERGE) if by_chain else ("an operand", _FIX_FOLD)
        cause = f" So {part} of the pattern itself depends on a node that the pattern covers."
    earlier = [n for n in (*(merge.matched if merge else ()), *cycle) if n in before]
    return Violation(
        "acyclic",
        "cycle-after-merge" if merge else "cycle-after-match",
        f"{deed} closed a cycle: {_describe(cycle, nodes)}.{cause}",
        stage=SELECTION,
        nodes=tuple(cycle),
        excerpt=excerpt(nodes, cycle),
        earlier_stage=stage,
        earlier_nodes=tuple(dict.fromkeys(earlier)),
        earlier_excerpt=excerpt(before, earlier),
        llvm_says=_LLVM_SAYS,
        fix=fix,
        key=key,
    )


def _describe(cycle: list[str], nodes: Mapping[str, Node]) -> str:
    words = {CHAIN: "the chain of ", "glue": "the glue of "}
    steps = [
        f"{name} uses {words.get(_edge(cycle, at, nodes) or '', '')}{cycle[(at + 1) % len(cycle)]}"
        for at, name in enumerate(cycle[:MAX_EXCERPT])
    ]
    return ", ".join(steps) + (f", and so on for {len(cycle)} nodes" * (len(cycle) > len(steps)))


def _edge(cycle: list[str], at: int, nodes: Mapping[str, Node]) -> str | None:
    """The kind of the edge by which the node at that place of the cycle uses the next."""
    following = cycle[(at + 1) % len(cycle)]
    uses = (o for o in nodes[cycle[at]].operands if type(o) is Use and o.node == following)
    kinds = [edge_kind(use, nodes) for use in uses]
    return kinds[-1] if kinds[-1] == "glue" else kinds[0]


def _uses(node: Node) -> list[str]:
    return [operand.node for operand in node.operands if type(operand) is Use]


ORACLE = Oracle(
    name="acyclic",
    statement="No node depends on itself, at any stage or after any chain merge.",
    needs="a DAG",
    applies=lambda trace: has_dag(trace) or any(map(_own_operand, trace.blocks)),
    check=_check,
)
