"""The few lines that show what happened to an effect."""

from collections.abc import Sequence
from typing import NamedTuple

import networkx as nx

from dagfuzz.formats.dag.node import print_node
from dagfuzz.formats.machine.instruction import print_instruction
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.tracking.history import History
from dagfuzz.oracles.analysis.tracking.stage import Stage

MAX_LINES = 8


class Cause(NamedTuple):
    """Why it happened, as far as the stages show."""

    fix: str
    key: str = ""  # stored cases hold it, so it is never reworded
    sites: Sequence[str] = ()  # to show, at the stage
    earlier_sites: Sequence[str] = ()


def effect_violation(
    oracle: str, rule: str, message: str, history: History, stage: Stage, cause: Cause
) -> Violation:
    return Violation(
        oracle,
        rule,
        f"{message[0].upper()}{message[1:]}.",
        stage.name,
        _node_names(stage, cause.sites),
        history.block,
        _excerpt(stage, cause.sites),
        stage.earlier.name,
        _node_names(stage.earlier, cause.earlier_sites),
        _excerpt(stage.earlier, cause.earlier_sites),
        fix=cause.fix,
        key=f"{stage.name} {cause.key}".rstrip(),
    )


def _node_names(stage: Stage, sites: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(sites))[:MAX_LINES] if stage.nodes else ()


def _excerpt(stage: Stage, sites: Sequence[str]) -> tuple[str, ...]:
    """In the order of the stage."""
    if stage.lines:
        lines = [stage.lines[at] for at in sorted(set(map(int, sites)))]
    elif stage.code:
        code = (stage.code[at].instruction for at in sorted(set(map(int, sites))))
        lines = [each.text or print_instruction(each) for each in code]
    else:
        nodes, wanted = {**stage.nodes, **(stage.graph.nodes if stage.graph else {})}, set(sites)
        lines = [print_node(node) for name, node in nodes.items() if name in wanted]
    if len(lines) > MAX_LINES:
        lines[MAX_LINES // 2 : -MAX_LINES // 2] = ["..."]
    return tuple(lines)


def chain_path(stage: Stage, first: str, last: str) -> list[str]:
    """A shortest way along chains and glue from one node to a later one, or nothing."""
    assert stage.graph
    chains, glues = stage.graph.chains, stage.graph.glues
    links = {name: chains.get(name, []) + glues.get(name, []) for name in stage.nodes}
    following: dict[str, str] = dict(nx.bfs_predecessors(nx.DiGraph(links), last))
    path = [first] if first in following or first == last else []
    while path and path[-1] != last:
        path.append(following[path[-1]])
    return path
