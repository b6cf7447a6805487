"""effect-kept: each effect of the program is carried out, and carried out once.

The effects are volatile and atomic accesses, fences, calls, side-effecting asm, chained intrinsics
that give no value, writes of reserved registers, and strict floating-point operations.

It is sound because an effect is called lost only when nothing is left that could be doing its
work: no node with its tag, none new with its ORD, and no new chained node of unknown origin. In any
doubt it is counted as untracked. It is called repeated only when two nodes do the same work that
one did before, so an access may be split into pieces.
"""

from collections.abc import Iterator

from dagfuzz.model.dag import CHAIN, Node, Use
from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.tracking import NEEDS, can_follow, tracking_of
from dagfuzz.oracles.analysis.tracking.evidence import (
    chain_path,
    excerpt,
    family,
    node_names,
    sentence,
    sites_of,
)
from dagfuzz.oracles.analysis.tracking.model import History, Mishap
from dagfuzz.oracles.analysis.tracking.registers import lost_register_writes
from dagfuzz.oracles.oracle import MACHINE_CODE, SCHEDULE, SELECTED, Oracle

_Account = tuple[str, str, str, list[str], list[str]]  # message, fix, key, sites, earlier sites


def check(trace: Trace) -> Iterator[Violation]:
    for history in tracking_of(trace).histories:
        # A chain that is cut takes all that came before with it, so the last loss is the nearest.
        chosen: dict[str, Mishap] = {}
        for mishap in history.mishaps:
            if chosen.setdefault(mishap.rule, mishap).stage is mishap.stage:
                chosen[mishap.rule] = max(chosen[mishap.rule], mishap, key=lambda m: m.effect)
        for mishap in chosen.values():
            message, fix, key, sites, old = _ACCOUNTS[mishap.rule](history, mishap)
            stage, earlier = mishap.stage, mishap.earlier
            yield Violation(
                ORACLE.name,
                mishap.rule,
                sentence(message),
                stage.name,
                node_names(stage, sites),
                history.block,
                excerpt(stage, sites),
                earlier.name if earlier else "",
                node_names(earlier, old),
                excerpt(earlier, old),
                fix=fix,
                key=f"{stage.name} {key}".rstrip(),
            )
    yield from lost_register_writes(ORACLE.name, trace)


def _has_tracked_effect(trace: Trace) -> bool:
    """A plain load may always go. So may a plain store, as far as IR and machine code can tell."""
    return any(
        effect.required or (history.block is not None and effect.memory and effect.memory.stores)
        for history in tracking_of(trace).histories
        for index, effect in enumerate(history.effects)
        if index not in history.untracked
    )


def _dead(history: History, mishap: Mishap) -> _Account:
    graph, (site,) = mishap.stage.graph, mishap.sites
    assert graph
    node = graph.nodes[site]
    old = next(
        each.node for each in node.operands if isinstance(each, Use) and graph.kind(each) == CHAIN
    )
    users = [
        name for name in graph.chain_users.get(old, ()) if graph.live[name].opcode != "CopyFromReg"
    ]
    instead = f"; {users[-1]} takes the older chain {old} instead" if users else ""
    return (
        f"{history.effects[mishap.effect]} ({site}) is dead as soon as it is built, so it will be "
        f"missing from the code: nothing live uses its chain{instead}",
        f"Thread the new chain on: make the chain result of {site} the root (DAG.setRoot), return "
        "it from the lowering, or give it to the next chained node.",
        family(node),
        [site, *users[-1:]],
        [],
    )


def _lost(history: History, mishap: Mishap) -> _Account:
    effect, stage, earlier = history.effects[mishap.effect], mishap.stage, mishap.earlier
    assert earlier
    old = list(mishap.sites) or sites_of(earlier, mishap.effect)
    others = sum(each.rule == "lost" and each.stage is stage for each in history.mishaps) - 1
    message = (
        "a part of " * bool(mishap.sites)
        + f"{effect}{f' ({old[-1]})' if earlier.nodes else ''} is gone"
    )
    message += f", with {others} more of the block's effects" if others else ""
    if earlier.lines:
        fix = (
            "Its chain was dropped, or its glued run was never scheduled. A build with assertions "
            "prints the DAGs, and then this check names the stage."
        )
        return message + " from the machine code", fix, effect.sort, [], old
    if stage.name == SCHEDULE:
        fix = "Its node is live but in no unit. Look for a cycle through its glued run."
        return message, fix, "", [], old
    if stage.name == MACHINE_CODE:
        fix = "Its node was scheduled. Look at the custom inserter or post-selection hook."
        return message, fix, family(earlier.nodes[old[-1]]), [], old
    assert earlier.graph
    path = chain_path(earlier, old[-1], earlier.graph.root) or old[-1:]
    survivor = next((name for name in path[1:] if name in stage.nodes), "")
    path = path[: path.index(survivor) + 1] if survivor else path
    removed = [earlier.nodes[name] for name in path if name != survivor]
    culprit = next((each for each in reversed(removed) if each.opcode != "TokenFactor"), removed[0])
    key = "" if stage.name == SELECTED and len(path) > 2 else family(culprit)
    return (
        message,
        _chain_fix(stage.name, culprit, survivor),
        key,
        [survivor] * bool(survivor),
        path,
    )


def _chain_fix(stage: str, culprit: Node, survivor: str) -> str:
    cut = f"The chain that led from {culprit.name} ({culprit.opcode})"
    cut += f" to {survivor} was cut. " if survivor else " to the root was cut. "
    if stage == SELECTED:
        return cut + (
            "A node that is selected in place of chained nodes must take all their input chains, "
            "joined by a TokenFactor, and give a chain to their users."
        )
    return cut + (
        "When a chained node is replaced, replace its chain result too: with the new node's "
        "chain, or with its own input chain if it had no effect."
    )


def _repeated(history: History, mishap: Mishap) -> _Account:
    effect, stage = history.effects[mishap.effect], mishap.stage
    by = " and ".join(dict.fromkeys(mishap.sites)) if stage.nodes else "two instructions"
    if stage.name == SELECTED and effect.memory and effect.memory.loads:
        fix = "Fold a load into its user only if its value has exactly one use."
    elif stage.name == SCHEDULE:
        fix = "Never clone a unit that has a chain. Unfold the load first, or copy the register."
    else:
        fix = "Rewrite such a node only if all its users move to the new one, so that it dies."
    message = f"{effect} is carried out twice, by {by}"
    return message, fix, effect.sort, list(mishap.sites), sites_of(mishap.earlier, mishap.effect)


def _merged(history: History, mishap: Mishap) -> _Account:
    assert mishap.earlier and mishap.other is not None
    effect = history.effects[mishap.effect]
    ends = sites_of(mishap.earlier, *sorted((mishap.effect, mishap.other)))
    sites = sites_of(mishap.stage, mishap.other)
    return (
        f"{effect} lost its chain, and so {ends[0]} and {ends[-1]} became one node"
        f"{f' ({sites[0]})' if sites else ''}, although a call or asm between them may change the "
        "rounding mode or test the exception flags",
        "Select it to an instruction that keeps the chain: mark that mayRaiseFPException, and "
        "check that the pattern's source and result both have a chain.",
        "strict operation",  # their patterns share a multiclass, and so the mistake
        sites,
        chain_path(mishap.earlier, ends[0], ends[-1]) or ends,
    )


_ACCOUNTS = {"dead": _dead, "lost": _lost, "repeated": _repeated, "merged": _merged}

ORACLE = Oracle(
    "effect-kept",
    "Each volatile or atomic access, fence, call, asm and chained intrinsic happens exactly once",
    NEEDS,
    can_follow,
    check,
    has_subject=_has_tracked_effect,
)
