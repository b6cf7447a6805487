"""Edits that may change what a DAG computes, for `wrong_values.py`. Nothing here is an oracle's.

Each edit yields, for one node, the ways to damage it: a note, and the nodes that change.
"""

import re
from dataclasses import replace
from itertools import combinations

from rewiring import chain_out, chains_in, live_edges, rewired

from dagfuzz.model.dag import CHAIN, GLUE, Leaf, Node, Use

COMMUTATIVE = re.compile(
    r"f?add|f?mul|and|x?or|[su](?:min|max|addo|mulo|addsat|mul_lohi)|mulh[su]|abd[su]|addc"
)
NUMBER = re.compile(r"<(-?\d+)>")
CONDITION = re.compile(r"set([ou]?)(eq|ne|lt|le|gt|ge)")
NEAR_CONDITIONS = {
    "eq": ("ne",),
    "ne": ("eq",),
    "lt": ("le", "gt", "ge"),
    "le": ("lt", "ge", "gt"),
    "gt": ("ge", "lt", "le"),
    "ge": ("gt", "le", "lt"),
}
EXTENSIONS = ("zero_extend", "sign_extend", "any_extend")
LOAD_EXTENSIONS = (", zext from", ", sext from", ", anyext from")
FLAGS = {
    **dict.fromkeys(("add", "sub", "mul", "shl", "truncate"), ("nuw", "nsw")),
    **dict.fromkeys(("srl", "sra", "udiv", "sdiv"), ("exact",)),
    **dict.fromkeys(("zero_extend", "uint_to_fp"), ("nneg",)),
    "or": ("disjoint",),
}
JOIN = "t59998"


def swap_operands(node, dag):
    if CHAIN in node.types or COMMUTATIVE.fullmatch(node.opcode):
        return
    for (i, a), (j, b) in combinations(enumerate(node.operands[:8]), 2):
        if a != b and _type(a, dag) == _type(b, dag) not in (CHAIN, GLUE):
            swapped = _with_operand(_with_operand(node, i, b), j, a)
            yield f"operands {i} and {j} are swapped", [swapped]


def shift_constant(node, dag):
    if CHAIN in node.types and node.opcode not in ("store", "CopyToReg", "br_cc"):
        return
    for at, leaf in enumerate(node.operands):
        is_constant = isinstance(leaf, Leaf) and leaf.opcode in ("Constant", "TargetConstant")
        if is_constant and (number := NUMBER.fullmatch(leaf.detail)):
            for new in (int(number[1]) + 1, int(number[1]) - 1):
                changed = _with_operand(node, at, leaf._replace(detail=f"<{new}>"))
                yield f"operand {at} is {new}", [changed]


def change_condition(node, dag):
    """Its strictness, its direction, its sense or its signedness."""
    for at, leaf in enumerate(node.operands):
        if isinstance(leaf, Leaf) and (found := CONDITION.fullmatch(leaf.opcode)):
            prefix, relation = found.groups()
            codes = [f"set{prefix}{other}" for other in NEAR_CONDITIONS[relation]]
            if any("f" in _type(each, dag) for each in _compared(node)):
                codes.append(f"set{'o' if prefix == 'u' else 'u'}{relation}")
            elif relation not in ("eq", "ne"):
                codes.append(f"set{'' if prefix else 'u'}{relation}")
            for code in codes:
                changed = _with_operand(node, at, leaf._replace(opcode=code))
                yield f"the condition is {code}", [changed]


def change_extension(node, dag):
    if node.opcode in EXTENSIONS[:2]:
        for opcode in EXTENSIONS:
            if opcode != node.opcode:
                yield f"it is {opcode}", [node._replace(opcode=opcode, detail="")]
    for old in LOAD_EXTENSIONS[:2]:
        for new in LOAD_EXTENSIONS if old in node.detail else ():
            if new != old:
                yield f"it is {new[2:-5]}", [node._replace(detail=node.detail.replace(old, new))]


def add_flag(node, dag):
    for flag in FLAGS.get(node.opcode, ()):
        if flag not in node.detail:
            yield f"it is {flag}", [node._replace(detail=f"{node.detail} {flag}")]


def skip_chain(node, dag):
    """An access takes an earlier chain. What waited for it still waits for what it skipped."""
    if node.opcode not in ("load", "store"):
        return
    [old], out = chains_in(node, dag), chain_out(node)
    skipped = dag.nodes[old.node]
    if skipped.memory or skipped.opcode == "TokenFactor":
        users = [dag.nodes[name] for name in live_edges(dag)[node.name]]
        waiting = [rewired(user, {out: Use(JOIN)}) for user in users]
        join = Node(JOIN, "TokenFactor", (CHAIN,), (out, old))
        for earlier in chains_in(skipped, dag) if node.name != dag.root else ():
            changed = rewired(node, {old: earlier})
            yield f"it follows {earlier.node} in place of {old.node}", [changed, join, *waiting]


EDITS = (swap_operands, shift_constant, change_condition, change_extension, add_flag, skip_chain)


def some_stage(trace, rng):
    """A block, and a stage after its first and before selection. A larger DAG is likelier."""
    stages = [
        (index, stage, dag)
        for index, block in enumerate(trace.blocks)
        for stage, dag in enumerate(block.dags)
        if stage and dag.stage != "Selected"
    ]
    return rng.choices(stages, [len(dag.nodes) for _, _, dag in stages])[0]


def places_for(edit, dag):
    """Each live node that the edit can damage, with the ways to do so."""
    nodes = (dag.nodes[name] for name in live_edges(dag))
    return [(node, ways) for node in nodes if (ways := list(edit(node, dag)))]


def damaged(trace, index, stage, nodes):
    """The damaged DAG stands for each later stage too, since a wrong value stays wrong."""
    block = trace.blocks[index]
    dag = block.dags[stage]
    nodes = dag.nodes | {node.name: node for node in nodes}
    later = [each.stage for each in block.dags[stage:] if each.stage != "Selected"]
    dags = [*block.dags[:stage], *(replace(dag, nodes=dict(nodes), stage=x) for x in later)]
    blocks = list(trace.blocks)
    blocks[index] = replace(block, dags=dags, matches=[], schedule=None)
    return replace(trace, blocks=blocks)


def _type(operand, dag):
    is_leaf = isinstance(operand, Leaf)
    return operand.type if is_leaf else dag.nodes[operand.node].types[operand.result]


def _with_operand(node, at, operand):
    return node._replace(operands=(*node.operands[:at], operand, *node.operands[at + 1 :]))


def _compared(node):
    return node.operands[2:4] if node.opcode == "br_cc" else node.operands[:2]
