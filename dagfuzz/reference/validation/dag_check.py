"""Refuse a DAG that is damaged, or that is not one of Toy's.

A DAG given to the engine is a whole function of one block, on words only. It must break no rule
to begin with, or a finding would say nothing about the engine.
"""

import re
from functools import lru_cache

from dagfuzz.errors import InputError
from dagfuzz.model.dag import CHAIN, GLUE, Dag, Leaf, Node, Operand
from dagfuzz.reference.dag import leaves
from dagfuzz.reference.dag import opcodes as isd
from dagfuzz.reference.dag.graph import SelectionDAG
from dagfuzz.reference.dag.node import SDNode
from dagfuzz.reference.dag.traversal import sort_topologically
from dagfuzz.reference.stop import CompilerAbort
from dagfuzz.reference.toy.registers import PORT

# What each kind of leaf is called in a shape.
_LEAVES = [
    (re.compile(leaf), kind)
    for leaf, kind in (
        (r"Constant:i32<-?[0-9]{1,10}>|GlobalAddress:i32<ptr @[\w.]+> 0", "i32"),
        (r"TargetGlobalAddress:i32<ptr @[\w.]+> 0", "callee"),
        (r"TargetConstant:i32<([0-9]{1,9})>", r"#\1"),
        (r"Register:i32 %[0-3]", "argument"),
        (r"Register:i32 \$(r[0-3]|sp)", r"\1"),
        (r"RegisterMask:Untyped", "mask"),
        (r"undef:i32", "undef"),
    )
]

# A node's results, its opcode, its operands, and what its memory operand says.
_SHAPE = re.compile(
    "|".join(
        (
            r"ch,glue EntryToken",
            r"ch TokenFactor( ch)+",
            r"i32,ch CopyFromReg ch (argument|sp)",
            r"i32,ch,glue CopyFromReg ch r0 callseq_end-glue",
            rf"ch,glue CopyToReg ch r[0-3] i32( (CopyToReg|{isd.SEND})-glue)?",
            r"i32,ch load ch i32 undef loads",
            r"ch store ch i32 i32 undef stores",
            r"i32 (add|sub|mul|and|or|xor|[su]div|[su]rem) i32 i32",
            r"i32,glue addc i32 i32",
            r"i32,glue adde i32 i32 add[ce]-glue",
            rf"i32 {isd.COMPARE} i32 i32",
            rf"i32 {isd.CONDITIONAL_MOVE} i32 i32 #[0-9] flags",
            r"ch llvm\.toy\.out ch #1 i32",
            r"i32,ch llvm\.toy\.in ch #2",
            rf"ch,glue {isd.SEND} ch i32 CopyToReg-glue",
            r"ch,glue callseq_start ch #[0-9]+ #0",
            rf"ch {isd.CHECK_CALLEE} ch i32",
            rf"ch,glue {isd.CALL} ch (callee|i32)( r[0-3])* mask( CopyToReg-glue)?",
            rf"ch,glue callseq_end ch #[0-9]+ #0 {isd.CALL}-glue",
            rf"ch {isd.RETURN} ch( r0 CopyToReg-glue)?",
        )
    )
)
_NAME = re.compile(r"t(0|[1-9][0-9]{0,8})")
_INSIDE_SEQUENCE = {"TokenFactor", "CopyFromReg", "CopyToReg", "store", isd.CHECK_CALLEE, isd.CALL}


def checked_graph(dag: Dag) -> SelectionDAG:
    """The DAG in the form that the engine edits."""
    entries = [node.name for node in dag.nodes.values() if node.opcode == "EntryToken"]
    returns = [node.name for node in dag.nodes.values() if node.opcode == isd.RETURN]
    if entries != ["t0"] or returns != [dag.root]:
        raise InputError(f"a reference DAG goes from `t0 = EntryToken` to one {isd.RETURN}")
    for node in dag.nodes.values():
        if not _NAME.fullmatch(node.name) or not _is_known(_shape(node, dag)):
            raise InputError(f"the reference target has no node like {node.name} ({node.opcode})")
    graph = SelectionDAG.thaw(dag)
    for thawed in graph.nodes.values():
        _check_uses(thawed, graph)
    try:
        sort_topologically(graph)
    except CompilerAbort as stop:
        raise InputError("the DAG has a cycle") from stop
    _check_sequences(graph)
    _check_effects(graph)
    return graph


def _shape(node: Node, dag: Dag) -> str:
    words = [",".join(node.types), node.opcode, *[_kind(each, node, dag) for each in node.operands]]
    for access in node.memory:
        words += ["loads"] * access.loads + ["stores"] * access.stores
    return " ".join(words)


def _kind(operand: Operand, user: Node, dag: Dag) -> str:
    if isinstance(operand, Leaf):
        return _leaf_kind(operand)
    source = dag.nodes.get(operand.node)
    if source is None or operand.result >= len(source.types):
        raise InputError(f"{user.name} uses {operand.node}:{operand.result}, which does not exist")
    type = source.types[operand.result]
    if type == GLUE:
        return f"{source.opcode}-glue"
    return "flags" if source.opcode == isd.COMPARE else type


@lru_cache(maxsize=4096)
def _leaf_kind(leaf: Leaf) -> str:
    text = f"{leaf.opcode}:{leaf.type}{leaf.detail}"
    matches = ((pattern.fullmatch(text), kind) for pattern, kind in _LEAVES)
    return next((match.expand(kind) for match, kind in matches if match), "unknown")


@lru_cache(maxsize=4096)
def _is_known(shape: str) -> bool:
    return bool(_SHAPE.fullmatch(shape))


def _check_uses(node: SDNode, graph: SelectionDAG) -> None:
    if not node.use_count and node is not graph.root.node:
        raise InputError(f"nothing uses {node.name}")
    if node.types[-1] == GLUE:
        count = len(node.glue_out.users)
        if count > 1 or (count == 0 and node.opcode in ("CopyToReg", isd.CALL)):
            raise InputError(f"the glue of {node.name} has {count} users")
    glue = node.glue_in
    if glue and CHAIN in node.types and node.operands[0] != glue.node.chain_out:
        raise InputError(f"{node.name} takes its chain and its glue from different nodes")
    if node.opcode in (isd.CALL, isd.SEND, isd.RETURN):
        registers = [o for o in node.operands if isinstance(o, Leaf) and o.opcode == "Register"]
        reads = [leaves.register(PORT)] if node.opcode == isd.SEND else registers
        if _copies_before(node) != reads or len(set(reads)) < len(reads):
            raise InputError(f"the copies glued to {node.name} are not of the registers it reads")


def _copies_before(node: SDNode) -> list[Leaf]:
    registers: list[Leaf] = []
    while (glue := node.glue_in) and glue.node.opcode == "CopyToReg" and len(registers) <= 4:
        node = glue.node
        registers.insert(0, node.leaf(1))
    return registers


def _check_effects(graph: SelectionDAG) -> None:
    """An effect that only its value keeps alive would go when that value's user does."""
    chained, pending = {graph.root.node}, [graph.root.node]
    while pending:
        earlier = {chain.node for chain in pending.pop().chains_in} - chained
        chained |= earlier
        pending += earlier
    for node in graph.nodes.values():
        is_plain_load = node.opcode == "load" and not node.memory[0].volatile
        has_effect = node.chains_in and not is_plain_load and node.opcode not in isd.UNSELECTED
        if has_effect and node not in chained:
            raise InputError(f"no chain leads from {node.name} ({node.opcode}) to the return")


def _check_sequences(graph: SelectionDAG) -> None:
    """Each start leads to one end, and the chain between them touches nothing outside."""
    unpaired = {node: None for node in graph.nodes.values() if node.opcode == "callseq_end"}
    for start in (node for node in graph.nodes.values() if node.opcode == "callseq_start"):
        inside, pending = {start}, [start]
        while pending:
            chain = pending.pop().chain_out
            users = [user for user in chain.users if user not in inside]
            inside.update(users)
            pending += [user for user in users if user.opcode in _INSIDE_SEQUENCE]
        ends = [node for node in inside - {start} if node.opcode not in _INSIDE_SEQUENCE]
        closed = all(c.node in inside for node in inside - {start} for c in node.chains_in)
        if not closed or len(ends) != 1 or ends[0] not in unpaired:
            raise InputError(f"the call sequence that starts at {start.name} is broken")
        if ends[0].operands[1] != start.operands[1]:
            raise InputError(f"{start.name} and {ends[0].name} move the stack by different amounts")
        del unpaired[ends[0]]
    if unpaired:
        raise InputError(f"{next(iter(unpaired)).name} ends a call sequence that never starts")
