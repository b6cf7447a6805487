"""The few lines that show what happened to an effect, and the key that names the mistake."""

from collections.abc import Iterable

from dagfuzz.formats.dag.node import print_node
from dagfuzz.formats.machine.instruction import print_instruction
from dagfuzz.model.dag import Node, Use
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.keys import opcode_family
from dagfuzz.oracles.analysis.tracking.model import Breach, History, Stage, is_ordered, overlap
from dagfuzz.oracles.analysis.tracking.nodes import PLUMBING
from dagfuzz.oracles.oracle import MACHINE_CODE, SCHEDULE, SELECTED

MAX_LINES = 8


def excerpt(stage: Stage | None, sites: Iterable[str]) -> tuple[str, ...]:
    """In the order of the stage."""
    if stage is None:
        return ()
    wanted = set(sites)
    if stage.lines:
        lines = [line for site, line in stage.lines.items() if site in wanted]
    elif stage.code:
        instructions = [each.instruction for site, each in stage.code.items() if site in wanted]
        lines = [each.text or print_instruction(each) for each in instructions]
    else:
        dead = stage.graph.nodes if stage.graph else {}
        lines = [
            print_node(node)
            for name, node in (dict(stage.nodes) | dict(dead)).items()
            if name in wanted
        ]
    if len(lines) > MAX_LINES:
        lines[MAX_LINES // 2 : -MAX_LINES // 2] = ["..."]
    return tuple(lines)


def node_names(stage: Stage | None, sites: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(sites))[:MAX_LINES] if stage and stage.nodes else ()


def sites_of(stage: Stage | None, *effects: int) -> list[str]:
    return [site for index in effects for site, _ in stage.pieces.get(index, ())] if stage else []


def chain_path(stage: Stage, first: str, last: str) -> list[str]:
    """A shortest way along chains and glue from one node to a later one, or nothing."""
    graph = stage.graph
    following: dict[str, str] = {last: ""}
    queue = [last]
    for name in queue if graph else ():
        assert graph
        for used in (*graph.chains.get(name, ()), *graph.glues.get(name, ())):
            if used not in following:
                following[used] = name
                queue.append(used)
    path = [first] if first in following else []
    while path and following[path[-1]]:
        path.append(following[path[-1]])
    return path


def sentence(words: str) -> str:
    return f"{words[0].upper()}{words[1:]}."


def family(node: Node) -> str:
    """An opcode without its width, or an intrinsic without its types."""
    return opcode_family(node.opcode)


def order_violation(oracle: str, history: History, breach: Breach, reason: str) -> Violation:
    """`reason` says why the two effects must keep their order."""
    stage, earlier = breach.stage, breach.earlier
    first, second = history.effects[breach.first], history.effects[breach.second]
    sites = [breach.first_site, breach.second_site]
    old = sites_of(earlier, breach.first, breach.second)
    if earlier and earlier.graph and len(old) > 1:
        old = chain_path(earlier, sites_of(earlier, breach.first)[0], old[-1]) or old
    at = [f" ({site})" if stage.nodes else "" for site in sites]
    if stage.graph:
        rule = "unordered"
        message = f"{first}{at[0]} must come before {second}{at[1]}, but no chain orders them"
        fix, key = _weakened(history, breach) or _broken_chain(breach, old)
    else:
        rule = "reordered"
        message = f"{second}{at[1]} runs before {first}{at[0]}, which it must follow"
        fix, key = _broken_sequence(history, breach)
    return Violation(
        oracle,
        rule,
        sentence(f"{message}: {reason}"),
        stage.name,
        node_names(stage, sites),
        history.block,
        excerpt(stage, sites),
        earlier.name if earlier else "",
        node_names(earlier, old[:1] + old[-1:]),
        excerpt(earlier, old),
        fix=fix,
        key=f"{stage.name} {key}".rstrip(),
    )


def _weakened(history: History, breach: Breach) -> tuple[str, str] | None:
    """The fix and the key, if the combiner could not know that one of the two must not move."""
    for stage in history.stages[: history.stages.index(breach.stage) + 1]:
        for index in (breach.first, breach.second):
            effect = history.effects[index]
            parts = [memory for _, memory in stage.pieces.get(index, ()) if memory]
            if effect.ordered and not all(map(is_ordered, parts)):
                return (
                    f"At {stage.name}, {effect} was rebuilt as a plain one. Give each new memory "
                    "operand the flags and ordering of the old.",
                    f"{effect.sort} made plain at {stage.name}",
                )
    return None


def _broken_chain(breach: Breach, path: list[str]) -> tuple[str, str]:
    """The fix and the key, from the end of the old chain at which the link is missing."""
    stage, earlier = breach.stage, breach.earlier
    assert stage.graph
    node, later = stage.nodes[breach.first_site], stage.nodes[breach.second_site]
    unused = node.name not in stage.graph.chain_users and node.name not in stage.graph.glue_users
    if earlier is None:
        return (
            f"Lowering built {node.name} and went on from an older chain. Thread its chain "
            "result on: make it the root, or give it to the next chained node.",
            family(node if unused else later),
        )
    if stage.name == SELECTED:
        return (
            "A node that is selected in place of chained nodes must take all their input chains, "
            "joined by a TokenFactor, and the users of each of their chains must move to it.",
            "chain result unused" if unused else "input chain missing",
        )
    if unused and (rival := _rival(stage, earlier, breach.first, node)):
        return (
            f"{rival.name} ({rival.opcode}) reads the same memory and has taken the users of the "
            f"chain of {node.name}, whose value is still used. Join the two chains, with "
            "makeEquivalentMemoryOrdering.",
            f"chain taken by {family(rival)}",
        )
    if unused and node.name not in earlier.nodes:
        # A combine gives the new node the ORD of the one that it was working on.
        origin = [
            each
            for each in earlier.nodes.values()
            if each.order == node.order is not None and each.opcode not in PLUMBING
        ]
        if node.order in {earlier.nodes[site].order for site in sites_of(earlier, breach.first)}:
            origin = []
        return (
            f"{node.name} replaces a chained node, but nothing uses its chain result. Move the "
            "users of the old chain to it, with ReplaceAllUsesOfValueWith or "
            "makeEquivalentMemoryOrdering.",
            f"rebuilt for {family(origin[-1])}" if origin else "rebuilt",
        )
    gone = [earlier.nodes[name] for name in path[1:-1] if name not in stage.nodes]
    if removed := next((each for each in gone if each.opcode != "TokenFactor"), None):
        return (
            f"{removed.name} ({removed.opcode}) lay on the chain between them and is gone. The "
            "users of its chain result must get its input chain, or the chain of what replaced it.",
            f"removed {family(removed)}",
        )
    return (
        f"{later.name} was given a chain that skips {node.name}. A rewrite may move a node up the "
        "chain only past what it cannot affect.",
        f"rechained {family(later)}",
    )


def _rival(stage: Stage, earlier: Stage, effect: int, node: Node) -> Node | None:
    """A new node that does the work of this load, and whose chain and value are used."""
    assert stage.graph
    for site, memory in stage.pieces[effect]:
        same_bytes = memory and memory.loads and any(overlap(memory, own) for own in node.memory)
        is_valued = any(Use(site) in user.operands for user in stage.nodes.values())
        is_used = is_valued and site in stage.graph.chain_users
        if same_bytes and is_used and site not in earlier.nodes:
            return stage.nodes[site]
    return None


def _broken_sequence(history: History, breach: Breach) -> tuple[str, str]:
    for index in (breach.first, breach.second):
        if lost_at := history.unchained.get(index):
            effect = history.effects[index]
            return (
                f"{effect.name} lost its chain at {lost_at.name}. Select it to an instruction "
                "that has one (mayRaiseFPException), as the outermost node of its pattern.",
                f"unchained {effect.name}",
            )
    if breach.stage.name == SCHEDULE:
        return (
            "The DAG orders them, so the scheduler lost an edge. Every chain operand, through "
            "any TokenFactor, must become a dependence between units.",
            "",
        )
    assert breach.stage.name == MACHINE_CODE
    if breach.earlier and breach.earlier.lines:
        return (
            "A chain between them was lost on the way. A build with assertions prints the DAGs, "
            "and then this check names the stage.",
            f"{history.effects[breach.first].sort}",
        )
    return "The schedule had them in order. Look at where the custom inserter puts its code.", ""
