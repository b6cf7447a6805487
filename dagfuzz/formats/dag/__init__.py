"""A DAG as `SelectionDAG::dump` prints it: a count, then a node a line, with the root last."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

from dagfuzz.errors import InputError
from dagfuzz.formats.dag.node import NODES, escape_asm, print_node, without_annotations
from dagfuzz.model.dag import Dag, Leaf, Node, Use

__all__ = ["DAG_HEADER", "NODE_COUNT", "is_whole", "print_dag", "print_node", "read_dag"]

DAG_HEADER = re.compile(
    r"(?P<stage>[A-Z][\w/ -]{0,40}?) selection DAG:"
    r"(?: (?:%bb\.|BB#)(?P<block>\d++))?(?: '(?P<place>.*)')?"
)
NODE_COUNT = re.compile(r"SelectionDAG has (\d{1,9}) nodes:")


def read_dag(text: str) -> Dag:
    """One DAG. Without a count of its nodes, it is complete if it defines all that it uses."""
    lines = [line.strip() for line in without_annotations(escape_asm(text)).split("\n")]
    printed = [node for line in lines if (node := NODES[line])]
    if not printed:
        raise InputError("there is no DAG node here")
    nodes = {node.name: node for node in printed}
    header = next(filter(None, map(DAG_HEADER.match, lines)), None)
    count = next(filter(None, map(NODE_COUNT.match, lines)), None)
    complete = is_whole(nodes, int(count[1])) if count else _is_closed(nodes)
    return Dag(nodes, printed[-1].name, header["stage"] if header else "Initial", complete)


def print_dag(dag: Dag, function: str = "f", block: str = "bb.0", label: str = "entry") -> str:
    count = len(dag.nodes) + len(_leaves(dag.nodes.values()))
    ordered = sorted(dag.nodes.values(), key=lambda node: node.name == dag.root)
    lines = [
        f"{dag.stage} selection DAG: %{block} '{function}:{label}'",
        f"SelectionDAG has {count} nodes:",
        *(f"  {print_node(node)}" for node in ordered),
    ]
    return "\n".join(lines) + "\n\n"


def is_whole(nodes: Mapping[str, Node], count: int) -> bool:
    """Whether these are all the nodes of a DAG that was said to have `count`.

    Leaves count too. Equal leaves are one node, but for those that print nothing to tell them
    apart: two register masks, two machine nodes, or the metadata of two inline asms.
    """
    leaves = _leaves(nodes.values())
    least = len(nodes) + len(leaves)
    alike = sum(n - 1 for leaf, n in leaves.items() if _may_be_several(leaf))
    return len(nodes) <= count <= least + alike and _is_closed(nodes)


def _may_be_several(leaf: Leaf) -> bool:
    return leaf.detail in ("", "<null>") and leaf.opcode[0].isupper()


def _is_closed(nodes: Mapping[str, Node]) -> bool:
    operands = (operand for node in nodes.values() for operand in node.operands)
    return all(operand.node in nodes for operand in operands if isinstance(operand, Use))


def _leaves(nodes: Iterable[Node]) -> Counter[Leaf]:
    return Counter(leaf for node in nodes for leaf in node.operands if isinstance(leaf, Leaf))
