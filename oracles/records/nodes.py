"""A node's properties against its use.

The matcher goes by the declared properties, not by the node that lowering made. A chain or glue
that is not declared is taken for an ordinary operand, or is left off the selected instruction.
"""

from collections.abc import Iterator

from dagfuzz.model.tablegen import (
    CHAIN,
    IN_GLUE,
    MAY_LOAD,
    MAY_STORE,
    MEM_OPERAND,
    OPTIONAL_IN_GLUE,
    OUT_GLUE,
    SIDE_EFFECT,
    VARIADIC,
    NodeRecord,
)
from dagfuzz.oracles.records.rule import Mistake
from dagfuzz.oracles.records.target import SEQUENCE_END, SEQUENCE_START, Target

_EFFECTS = frozenset({MAY_LOAD, MAY_STORE, SIDE_EFFECT})


def _lacks(
    node: NodeRecord, role: str, missing: str, outcome: str, likely: bool = False
) -> Mistake:
    message = f"{role}, but lacks {missing}. {outcome}"
    return Mistake(node, message, f"Add {missing} to the properties of {node.name}.", likely)


def _sequence_nodes(target: Target, opcode: str) -> list[NodeRecord]:
    return [node for node in target.generic(opcode) if node in target.by_node]


def node_chain(target: Target) -> Iterator[Mistake]:
    """Only its chain gives a node with an effect a place in the block."""
    roles = {
        **dict.fromkeys(target.branches, "is a branch"),
        **dict.fromkeys(target.returns, "is a return"),
        **dict.fromkeys(target.calls, "is a call"),
        **dict.fromkeys(_sequence_nodes(target, SEQUENCE_START), "opens a call sequence"),
        **dict.fromkeys(_sequence_nodes(target, SEQUENCE_END), "closes a call sequence"),
    }
    crash = 'The matcher will take its chain for an operand: expect a crash or "Cannot select".'
    for node, role in roles.items():
        if CHAIN not in node.properties:
            yield _lacks(node, role, CHAIN, crash)
    for node in target.own_nodes:
        effects = node.properties & _EFFECTS
        # A load needs no chain if its MMO says that the memory is invariant.
        may_be_invariant = effects == {MAY_LOAD} and MEM_OPERAND in node.properties
        if effects and node not in roles and CHAIN not in node.properties and not may_be_invariant:
            could_be_used = bool(node.results) or OUT_GLUE in node.properties
            outcome = "Nothing will order it against stores and calls." if could_be_used else crash
            yield _lacks(node, f"has {min(effects)}", CHAIN, outcome, likely=could_be_used)


def node_result(target: Target) -> Iterator[Mistake]:
    """A node stays in the DAG only while something uses its value, its chain or its glue."""
    explained = {*target.calls, *target.returns, *target.branches}
    for node in target.own_nodes:
        if node.results or node in explained or node.properties & {CHAIN, OUT_GLUE, *_EFFECTS}:
            continue
        sets_flags = any(instruction.defs for instruction in target.selected_from([node]))
        outcome = "Its instruction will have no result to give the node's users: expect a crash."
        yield _lacks(node, "has no value", OUT_GLUE if sets_flags else CHAIN, outcome)


def node_in_glue(target: Target) -> Iterator[Mistake]:
    """Glue keeps a physical register's writer next to its reader, if the reader takes the glue."""
    if target.records.has_register_convention:
        copies = "The copies to its registers come loose, and code between may overwrite them."
        for role, nodes in (("is a call", target.calls), ("is a return", target.returns)):
            for node in nodes:
                if not node.takes_glue:
                    yield _lacks(node, role, OPTIONAL_IN_GLUE, copies)
    for node in _sequence_nodes(target, SEQUENCE_END):
        if not node.takes_glue:
            outcome = "It comes loose from the call, and code between may overwrite the results."
            yield _lacks(node, "closes a call sequence", OPTIONAL_IN_GLUE, outcome)


def compare_glue(target: Target) -> Iterator[Mistake]:
    """Where compares pass their flags as glue, a node that only reads the flags must take it."""
    glued = {r for compare in target.selected_from(target.compares) for r in compare.defs}
    others = {*target.calls, *target.returns}
    unglued = [n for n in target.own_nodes if not n.takes_glue and n not in others]
    for reader, node in target.selected_from(unglued).items():
        flags = glued.intersection(reader.uses).difference(reader.defs)
        # A pattern can name the register itself, and a generic node has no condition to read.
        if flags and all(
            match.node and not match.node.is_generic and not target.overlap(flags, match.operators)
            for match in target.by_instruction[reader]
        ):
            role = f"becomes {reader.name}, which reads {min(flags)}"
            outcome = "It comes loose from its compare, which is then deleted or moved away."
            yield _lacks(node, role, IN_GLUE, outcome, likely=node not in target.branches)


def node_out_glue(target: Target) -> Iterator[Mistake]:
    """CALLSEQ_END is glued to the call, and the copies of the results to CALLSEQ_END."""
    ends = _sequence_nodes(target, SEQUENCE_END)
    outcome = "Its instruction will have no glue for the node that follows: expect a crash."
    for role, nodes in (("is a call", target.calls), ("closes a call sequence", ends)):
        for node in nodes:
            if ends and OUT_GLUE not in node.properties and not node.results:
                yield _lacks(node, role, OUT_GLUE, outcome)


def node_variadic(target: Target) -> Iterator[Mistake]:
    """Operands past those of the pattern reach the instruction only from a variadic node."""
    if not target.records.has_register_convention:
        return
    for role, nodes, dropped in (
        ("is a call", target.calls, "argument registers and regmask"),
        ("is a return", target.returns, "result registers"),
    ):
        for node in nodes:
            if VARIADIC not in node.properties:
                outcome = f"Its {dropped} are dropped, so the copies to them are deleted as dead."
                yield _lacks(node, role, VARIADIC, outcome)


def node_memory(target: Target) -> Iterator[Mistake]:
    """An instruction gets an MMO only if it loads or stores, from a node with SDNPMemOperand."""
    for node in target.own_nodes:
        accesses = node.properties & {MAY_LOAD, MAY_STORE}
        if MEM_OPERAND in node.properties and not accesses:
            for instruction in target.selected_from([node]):
                if not target.flags[instruction.name] & {"mayLoad", "mayStore", "hasSideEffects"}:
                    outcome = f"{instruction.name} will be moved and deleted as if it were pure."
                    yield _lacks(node, f"has {MEM_OPERAND}", "SDNPMayLoad or SDNPMayStore", outcome)
        elif MEM_OPERAND not in node.properties and any(m.access[1] for m in target.by_node[node]):
            outcome = "Its instruction loses the MMO, and with it volatility and aliasing."
            yield _lacks(node, "is matched by its type in memory", MEM_OPERAND, outcome)


RULES = (
    node_chain,
    node_result,
    node_in_glue,
    compare_glue,
    node_out_glue,
    node_variadic,
    node_memory,
)
