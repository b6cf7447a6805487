"""Gives lasting names to nodes that are named by address.

A release build prints addresses, as every build did up to LLVM 3.7, and a new node often gets the
address of one that was just deleted. So an address names the same node at two stages only if the
rest agrees too. Otherwise the earlier node is renamed, and is then followed like any that was
replaced. The last stage keeps its names, which the schedule shares.
"""

from collections.abc import Mapping
from dataclasses import replace

from dagfuzz.model.dag import CHAIN, Leaf, Node, Use
from dagfuzz.oracles.analysis.graph import Graph
from dagfuzz.oracles.analysis.instruction_kinds import is_generic
from dagfuzz.oracles.analysis.operands import symbol_of


def with_lasting_names(graphs: list[Graph]) -> list[Graph]:
    if not graphs[0].root.startswith("0x"):
        return graphs
    renamed = [graphs[-1]]
    latest = {name: (node, name) for name, node in graphs[-1].nodes.items()}
    for graph in reversed(graphs[:-1]):
        names = {}
        for name, node in graph.nodes.items():
            later, lasting = latest.get(name, (node, name))
            names[name] = lasting if _is_same(node, later) else f"{lasting}'"
            latest[name] = node, names[name]
        renamed.append(_renamed(graph, names))
    return renamed[::-1]


def _is_same(old: Node, new: Node) -> bool:
    """Selection morphs a node in place, so with an ORD to go by, the opcode may differ."""
    if (old.order, old.memory) != (new.order, new.memory):
        return False
    if old.order is None:
        return (old.opcode, old.types, _leaves(old)) == (new.opcode, new.types, _leaves(new))
    is_morphed = not is_generic(new.opcode) and (CHAIN in old.types) == (CHAIN in new.types)
    return (old.opcode == new.opcode or is_morphed) and _callee(old) == _callee(new)


def _callee(node: Node) -> str:
    """A `byval` argument's memcpy has the ORD of its call."""
    is_call = any(leaf.opcode == "RegisterMask" for leaf in _leaves(node))
    return symbol_of(node, {}) if is_call else ""


def _leaves(node: Node) -> list[Leaf]:
    return [operand for operand in node.operands if type(operand) is Leaf]


def _renamed(graph: Graph, names: Mapping[str, str]) -> Graph:
    nodes = {}
    for node in graph.nodes.values():
        operands = tuple(
            each._replace(node=names.get(each.node, each.node)) if type(each) is Use else each
            for each in node.operands
        )
        nodes[names[node.name]] = node._replace(name=names[node.name], operands=operands)
    return Graph(replace(graph.dag, nodes=nodes, root=names.get(graph.root, graph.root)))
