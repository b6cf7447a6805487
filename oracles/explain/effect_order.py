"""Why two effects lost their order, and the usual fix."""

from dataclasses import replace

from dagfuzz.model.dag import Node, Use
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.instruction_kinds import PLUMBING
from dagfuzz.oracles.analysis.keys import opcode_family
from dagfuzz.oracles.analysis.tracking.accesses import is_ordered, overlap
from dagfuzz.oracles.analysis.tracking.history import History
from dagfuzz.oracles.analysis.tracking.precedence import Inversion
from dagfuzz.oracles.analysis.tracking.stage import Stage
from dagfuzz.oracles.explain.effects import Cause, chain_path, effect_violation
from dagfuzz.oracles.oracle import SCHEDULE, SELECTED
from dagfuzz.oracles.stages import label


def explain_inversion(oracle: str, history: History, pair: Inversion, reason: str) -> Violation:
    """`reason` says why the two effects must keep their order."""
    stage, sites = pair.stage, (pair.first_piece.site, pair.second_piece.site)
    old = stage.earlier.sites_of(pair.first, pair.second)
    if stage.earlier.graph and len(old) > 1:
        old = chain_path(stage.earlier, old[0], old[-1]) or old
    first, second = (
        f"{history.effects[index]} ({site})" if stage.nodes else str(history.effects[index])
        for index, site in zip((pair.first, pair.second), sites, strict=True)
    )
    if stage.graph:
        rule, message = "unordered", f"{first} must come before {second}, but no chain orders them"
        fix, key = _weakened(history, pair) or _broken_chain(pair, old)
    else:
        rule, message = "reordered", f"{second} runs before {first}, which it must follow"
        fix, key = _broken_sequence(history, pair)
    cause = Cause(fix, key, sites, old)
    violation = effect_violation(oracle, rule, f"{message}: {reason}", history, stage, cause)
    ends = dict.fromkeys(old[:1] + old[-1:]) if stage.earlier.nodes else ()
    return replace(violation, earlier_nodes=tuple(ends))


def _weakened(history: History, pair: Inversion) -> tuple[str, str] | None:
    """The fix and the key, if the combiner could not know that one of the two must not move."""
    for stage in history.up_to(pair.stage):
        for index in (pair.first, pair.second):
            effect = history.effects[index]
            parts = [memory for _, memory in stage.pieces.get(index, ()) if memory]
            if effect.ordered and not all(map(is_ordered, parts)):
                return (
                    f"At {stage.name}, {effect} was rebuilt as a plain one. Give each new memory "
                    "operand the flags and ordering of the old.",
                    f"{effect.sort} made plain at {stage.name}",
                )
    return None


def _broken_chain(pair: Inversion, path: list[str]) -> tuple[str, str]:
    """The fix and the key, from the end of the old chain at which the link is missing."""
    stage, earlier = pair.stage, pair.stage.earlier
    assert stage.graph
    node, later = stage.nodes[pair.first_piece.site], stage.nodes[pair.second_piece.site]
    unused = node.name not in stage.graph.chain_users and node.name not in stage.graph.glue_users
    if stage.previous is None:
        return (
            f"Lowering built {node.name} and went on from an older chain. Thread its chain "
            "result on: make it the root, or give it to the next chained node.",
            opcode_family((node if unused else later).opcode),
        )
    if stage.name == SELECTED:
        return (
            "A node that is selected in place of chained nodes must take all their input chains, "
            "joined by a TokenFactor, and the users of each of their chains must move to it.",
            "chain result unused" if unused else "input chain missing",
        )
    if unused and (rival := _rival(stage, pair.first, node)):
        return (
            f"{label(rival)} reads the same memory and has taken the users of the "
            f"chain of {node.name}, whose value is still used. Join the two chains, with "
            "makeEquivalentMemoryOrdering.",
            f"chain taken by {opcode_family(rival.opcode)}",
        )
    if unused and node.name not in earlier.nodes:
        # A combine gives the new node the ORD of the one that it was working on.
        origin = [
            each
            for each in earlier.nodes.values()
            if each.order == node.order is not None and each.opcode not in PLUMBING
        ]
        if node.order in {earlier.nodes[site].order for site in earlier.sites_of(pair.first)}:
            origin = []
        return (
            f"{node.name} replaces a chained node, but nothing uses its chain result. Move the "
            "users of the old chain to it, with ReplaceAllUsesOfValueWith or "
            "makeEquivalentMemoryOrdering.",
            f"rebuilt for {opcode_family(origin[-1].opcode)}" if origin else "rebuilt",
        )
    gone = [earlier.nodes[name] for name in path[1:-1] if name not in stage.nodes]
    if removed := next((each for each in gone if each.opcode != "TokenFactor"), None):
        return (
            f"{label(removed)} lay on the chain between them and is gone. The "
            "users of its chain result must get its input chain, or the chain of what replaced it.",
            f"removed {opcode_family(removed.opcode)}",
        )
    return (
        f"{later.name} was given a chain that skips {node.name}. A rewrite may move a node up the "
        "chain only past what it cannot affect.",
        f"rechained {opcode_family(later.opcode)}",
    )


def _rival(stage: Stage, effect: int, node: Node) -> Node | None:
    """A new node that does the work of this load, and whose chain and value are used."""
    assert stage.graph
    for site, memory in stage.pieces[effect]:
        same_bytes = memory and memory.loads and any(overlap(memory, own) for own in node.memory)
        is_valued = any(Use(site) in user.operands for user in stage.nodes.values())
        is_used = is_valued and site in stage.graph.chain_users
        if same_bytes and is_used and site not in stage.earlier.nodes:
            return stage.nodes[site]
    return None


def _broken_sequence(history: History, pair: Inversion) -> tuple[str, str]:
    for index in (pair.first, pair.second):
        if lost_at := history.unchained.get(index):
            effect = history.effects[index]
            return (
                f"{effect.name} lost its chain at {lost_at.name}. Select it to an instruction "
                "that has one (mayRaiseFPException), as the outermost node of its pattern.",
                f"unchained {effect.name}",
            )
    if pair.stage.name == SCHEDULE:
        return (
            "The DAG orders them, so the scheduler lost an edge. Every chain operand, through "
            "any TokenFactor, must become a dependence between units.",
            "",
        )
    if pair.stage.earlier.lines:
        return (
            "A chain between them was lost on the way. A build with assertions prints the DAGs, "
            "and then this check names the stage.",
            history.effects[pair.first].sort,
        )
    return "The schedule had them in order. Look at where the custom inserter puts its code.", ""
