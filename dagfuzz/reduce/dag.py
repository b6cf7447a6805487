"""Shrinks a DAG of the reference target, by edits to its nodes.

An edit need not be careful: the engine's own check of its input refuses any that leaves a broken
DAG, before the failure is tested.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial

from dagfuzz.errors import InputError
from dagfuzz.formats.syntax.memory_operand import print_memory_operand
from dagfuzz.model.dag import CHAIN, GLUE, Dag, Leaf, Node, Operand, Use
from dagfuzz.reduce.reduction import Reduction
from dagfuzz.reference.dag import leaves
from dagfuzz.reference.dag import opcodes as isd
from dagfuzz.reference.toy.registers import RESULT
from dagfuzz.reference.validation.dag_check import checked_graph

Nodes = tuple[Node, ...]  # the live ones, numbered from t0, with the root last

# What lowering would add by itself to a program of the other nodes.
_PLUMBING = {*isd.UNSELECTED, "callseq_start", "callseq_end", isd.CHECK_CALLEE, isd.RETURN}
_ZERO = leaves.constant(0)
_GLOBAL = leaves.global_address("@g0")
_ENTRY = Use("t0")


def dag_size(dag: Dag) -> int:
    """The number of operations, as a program would count them: a call sequence is one."""
    return _size(dag.nodes.values())


def reduce_dag(dag: Dag, still_fails: Callable[[Dag], bool]) -> Dag:
    """The smallest DAG within reach for which `still_fails` holds, as it must for `dag`."""
    start = tuple(sorted(dag.nodes.values(), key=lambda node: node.name == dag.root))
    reduction = Reduction(start, lambda nodes: still_fails(_dag(nodes)), _order, _is_valid)
    edits = [_cut_off, _remove, _unglue, _drop_operands, _simplify_operands, _tidy_access]
    reduction.run([partial(_at_each_node, edit) for edit in edits])
    # The last edit tries every pair of nodes, so it waits until there are few.
    return _dag(reduction.run([partial(_at_each_node, edit) for edit in [*edits, _return_early]]))


def _size(nodes: Iterable[Node]) -> int:
    return sum(node.opcode not in _PLUMBING for node in nodes)


def _order(nodes: Nodes) -> tuple[int, ...]:
    operands = [operand for node in nodes for operand in node.operands]
    edges = sum(isinstance(operand, Use) and operand != _ENTRY for operand in operands)
    odd = sum(n.memory[0].volatile + (n.operands[-2] != _GLOBAL) for n in nodes if n.memory)
    return _size(nodes), len(nodes), len(operands), edges, odd


def _dag(nodes: Nodes) -> Dag:
    return Dag({node.name: node for node in nodes}, nodes[-1].name)


def _is_valid(nodes: Nodes) -> bool:
    try:
        checked_graph(_dag(nodes))
    except InputError:
        return False
    return True


def _at_each_node(
    edit: Callable[[Dag, Node], Iterator[Nodes]], nodes: Nodes
) -> Iterator[Iterator[Nodes]]:
    dag = _dag(nodes)
    return (edit(dag, node) for node in reversed(nodes[1:]))


def _edited(dag: Dag, *changed: Node, uses: Mapping[Use, Operand | None] | None = None) -> Nodes:
    """With these nodes in place of their namesakes, and these uses replaced or dropped."""
    nodes = dag.nodes | {node.name: node for node in changed}
    live: dict[str, Node] = {}
    pending = [_ENTRY.node, dag.root]
    while pending:
        node = nodes[pending.pop()]
        if node.name not in live:
            moved = [uses.get(o, o) if uses and isinstance(o, Use) else o for o in node.operands]
            live[node.name] = node._replace(operands=tuple(filter(None, moved)))
            pending += [operand.node for operand in moved if isinstance(operand, Use)]
    names = {old: f"t{n}" for n, old in enumerate(name for name in nodes if name in live)}
    return tuple(_renamed(live[old], names) for old in names)


def _renamed(node: Node, names: Mapping[str, str]) -> Node:
    operands = [Use(names[o.node], o.result) if isinstance(o, Use) else o for o in node.operands]
    return node._replace(name=names[node.name], operands=tuple(operands))


def _with_operand(node: Node, index: int, *new: Operand) -> Node:
    return node._replace(operands=(*node.operands[:index], *new, *node.operands[index + 1 :]))


def _type(dag: Dag, operand: Operand) -> str:
    if isinstance(operand, Leaf):
        return operand.type
    return dag.nodes[operand.node].types[operand.result]


def _chain_source(dag: Dag, node: Node) -> Node:
    chain = node.operands[0]
    assert isinstance(chain, Use)
    return dag.nodes[chain.node]


def _cut_off(dag: Dag, node: Node) -> Iterator[Nodes]:
    """Return straight after this node, or start at it."""
    if CHAIN in node.types and node.name != dag.root:
        chain = Use(node.name, node.types.index(CHAIN))
        yield _edited(dag, dag.nodes[dag.root]._replace(operands=(chain,)))
        yield _edited(dag, _with_operand(node, 0, _ENTRY))


def _return_early(dag: Dag, node: Node) -> Iterator[Nodes]:
    """Return this node's value after some chain, so that its other users can go."""
    if node.types[0] != leaves.WORD or node.opcode == isd.COMPARE:
        return
    root, register = dag.nodes[dag.root], leaves.register(RESULT)
    returning = root._replace(name="return", operands=(Use(root.name), register, Use(root.name, 1)))
    for end in dag.nodes.values():
        if CHAIN in end.types and end is not root:
            operands = Use(end.name, end.types.index(CHAIN)), register, Use(node.name)
            copy = Node(root.name, "CopyToReg", (CHAIN, GLUE), operands, order=root.order)
            yield _edited(Dag(dag.nodes, returning.name), copy, returning)


def _remove(dag: Dag, node: Node) -> Iterator[Nodes]:
    """Give the node's users what it was given. A call goes with its whole sequence."""
    first = node
    if node.opcode == "callseq_end":
        while first.opcode != "callseq_start":
            first = _chain_source(dag, first)
    elif node.opcode == isd.SEND:
        first = _chain_source(dag, node)
    glue = next((o for o in first.operands if _type(dag, o) == GLUE), None)
    stand_ins: dict[str, list[Operand | None]] = {
        type: [o for o in first.operands if isinstance(o, Use) and _type(dag, o) == type]
        for type in (CHAIN, leaves.WORD)
    }
    for chain in stand_ins[CHAIN] or [None]:
        for value in [_ZERO, *stand_ins[leaves.WORD]] if leaves.WORD in node.types else [None]:
            by_type = {CHAIN: chain, GLUE: glue, leaves.WORD: value}
            uses = {Use(node.name, at): by_type[type] for at, type in enumerate(node.types)}
            if node.name != dag.root:
                yield _edited(dag, uses=uses)


def _unglue(dag: Dag, node: Node) -> Iterator[Nodes]:
    """Split a glued sequence before this node."""
    if node.operands and _type(dag, node.operands[-1]) == GLUE:
        opcode = "addc" if node.opcode == "adde" else node.opcode
        yield _edited(dag, node._replace(opcode=opcode, operands=node.operands[:-1]))


def _drop_operands(dag: Dag, node: Node) -> Iterator[Nodes]:
    """One input of a join, or the last register that a call or the return reads."""
    if node.opcode == "TokenFactor" and len(node.operands) > 1:
        yield from (_edited(dag, _with_operand(node, at)) for at in range(len(node.operands)))
    elif node.opcode in (isd.CALL, isd.RETURN) and _type(dag, node.operands[-1]) == GLUE:
        chain, register, _, *glue = _chain_source(dag, node).operands
        kept = [operand for operand in node.operands[1:-1] if operand != register]
        yield _edited(dag, node._replace(operands=(chain, *kept, *glue)))


def _simplify_operands(dag: Dag, node: Node) -> Iterator[Nodes]:
    """A constant, or else what the operand was made from. Addresses stay addresses."""
    for at, operand in enumerate(node.operands):
        if not isinstance(operand, Use) or (type := _type(dag, operand)) == GLUE:
            continue
        is_address = node.memory and at == len(node.operands) - 2
        plainest = _GLOBAL if is_address else _ZERO
        if node.opcode == isd.CALL:
            plainest = leaves.as_target(leaves.global_address("@h"))
        earlier = [o for o in dag.nodes[operand.node].operands if _type(dag, o) == type]
        for simpler in earlier if type == CHAIN else [plainest, *earlier]:
            yield _edited(dag, _with_operand(node, at, simpler))


def _tidy_access(dag: Dag, node: Node) -> Iterator[Nodes]:
    """A plain access of a global. All that share an address move together, and so still do."""
    for access in node.memory:
        sharing = [
            n for n in dag.nodes.values() if n.memory and n.operands[-2] == node.operands[-2]
        ]
        yield _edited(dag, *(_with_operand(n, len(n.operands) - 2, _GLOBAL) for n in sharing))
        plain = access._replace(volatile=False)
        detail = f"<{print_memory_operand(plain)}>"
        yield _edited(dag, node._replace(memory=(plain,), detail=detail))
