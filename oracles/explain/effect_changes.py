"""Why an effect was lost, repeated, merged or weakened, and the usual fix."""

from dataclasses import replace

from dagfuzz.model.dag import CHAIN, Node, Use
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.graph import Graph
from dagfuzz.oracles.analysis.keys import opcode_family
from dagfuzz.oracles.analysis.tracking.before_dags import Weakening
from dagfuzz.oracles.analysis.tracking.history import Change, Effect, History
from dagfuzz.oracles.explain.effects import Cause, chain_path, effect_violation
from dagfuzz.oracles.oracle import MACHINE_CODE, SCHEDULE, SELECTED
from dagfuzz.oracles.stages import excerpt, label

_REPLACE_CHAIN = (
    "A node that replaces a chained one must take its input chain, not the entry token, and its "
    "chain result must take over the old one's users. If nothing replaces it, they take its input."
)
_KEEP_WHOLE = (
    "Look for the IR pass that did it, such as CodeGenPrepare, with -print-changed. Make it leave "
    "an access alone unless isSimple() holds, or give the new one the ordering and volatile flag."
)


def explain_change(history: History, change: Change, others: int) -> Violation:
    """`others` counts the effects that met the same fate at the same stage."""
    effect, stage = history.effects[change.effect], change.stage
    if change.fate != "gone":
        message, cause = _EXPLAINERS[change.fate](effect, change)
        return effect_violation("effect-kept", change.fate, message, history, stage, cause)
    old = list(change.sites) or stage.earlier.sites_of(change.effect)
    message = "a part of " * bool(change.sites) + str(effect)
    message += f" ({old[-1]}) is gone" if stage.earlier.nodes else " is gone from the machine code"
    message += f", with {others} more of the block's effects" if others else ""
    return effect_violation(
        "effect-kept", "lost", message, history, stage, _lost(effect, change, old)
    )


def _lost(effect: Effect, change: Change, old: list[str]) -> Cause:
    stage, earlier = change.stage, change.stage.earlier
    if earlier.lines:
        fix = (
            "Its chain was dropped, or its glued sequence was never scheduled. A build with "
            "assertions prints the DAGs, and then this check names the stage."
        )
        return Cause(fix, effect.sort, (), old)
    if stage.name == SCHEDULE:
        fix = "Its node is live but in no unit. Look for a cycle through its glued sequence."
        return Cause(fix, "", (), old)
    if stage.name == MACHINE_CODE:
        fix = "Its node was scheduled. Look at the custom inserter or post-selection hook."
        return Cause(fix, opcode_family(earlier.nodes[old[-1]].opcode), (), old)
    assert earlier.graph
    path = chain_path(earlier, old[-1], earlier.graph.root) or old[-1:]
    survivor = next((name for name in path[1:] if name in stage.nodes), "")
    path = path[: path.index(survivor) + 1] if survivor else path
    removed = [earlier.nodes[name] for name in path if name != survivor]
    culprit = next((each for each in reversed(removed) if each.opcode != "TokenFactor"), removed[0])
    fix = f"The chain that led from {old[-1]} to {survivor or 'the root'} was cut. "
    if stage.name == SELECTED and (unglued := _lost_its_glue(earlier.graph, stage.graph)):
        fix = (
            f"Selection dropped the glue operand of {label(unglued)}, and so all before it. "
            f"Add SDNPInGlue to the SDNode record of {unglued.opcode}."
        )
    elif stage.name == SELECTED:
        fix += "A node that is selected in place of chained nodes must take all their input "
        fix += "chains, joined by a TokenFactor, and give a chain to their users."
    else:
        fix += _REPLACE_CHAIN
    key = "" if stage.name == SELECTED and len(path) > 2 else opcode_family(culprit.opcode)
    return Cause(fix, key, [survivor] if survivor else [], path)


def _lost_its_glue(before: Graph, after: Graph | None) -> Node | None:
    """A target's node that took glue until it was selected."""
    for name, sources in before.glues.items():
        node = before.nodes[name]
        is_unglued = after and name in after.live and not after.glues.get(name)
        if sources and is_unglued and "::" in node.opcode:
            return node
    return None


def _dead(effect: Effect, change: Change) -> tuple[str, Cause]:
    graph, (site,) = change.stage.graph, change.sites
    assert graph
    node = graph.nodes[site]
    old = next(o.node for o in node.operands if isinstance(o, Use) and graph.kind(o) == CHAIN)
    users = [n for n in graph.chain_users.get(old, ()) if graph.live[n].opcode != "CopyFromReg"]
    message = (
        f"{effect} ({site}) is dead as soon as it is built, so it will be missing from the code: "
        "nothing live uses its chain"
    )
    message += f"; {users[-1]} takes the older chain {old} instead" if users else ""
    fix = (
        f"Thread the new chain on: make the chain result of {site} the root (DAG.setRoot), return "
        "it from the lowering, or give it to the next chained node."
    )
    return message, Cause(fix, opcode_family(node.opcode), [site, *users[-1:]])


def _repeated(effect: Effect, change: Change) -> tuple[str, Cause]:
    stage = change.stage
    by = " and ".join(dict.fromkeys(change.sites)) if stage.nodes else "two instructions"
    if stage.name == SELECTED and effect.memory and effect.memory.loads:
        fix = "Fold a load into its user only if its value has exactly one use."
    elif stage.name == SCHEDULE:
        fix = "Never clone a unit that has a chain. Unfold the load first, or copy the register."
    else:
        fix = "Rewrite such a node only if all its users move to the new one, so that it dies."
    cause = Cause(fix, effect.sort, change.sites, stage.earlier.sites_of(change.effect))
    return f"{effect} is carried out twice, by {by}", cause


def _merged(effect: Effect, change: Change) -> tuple[str, Cause]:
    assert change.other is not None
    earlier, sites = change.stage.earlier, change.stage.sites_of(change.other)
    ends = earlier.sites_of(*sorted((change.effect, change.other)))
    message = (
        f"{effect} lost its chain, and so {ends[0]} and {ends[-1]} became one node"
        f"{f' ({sites[0]})' if sites else ''}, although a call or asm between them may change the "
        "rounding mode or test the exception flags"
    )
    fix = (
        "Select it to an instruction that keeps the chain: mark that mayRaiseFPException, and "
        "check that the pattern's source and result both have a chain."
    )
    return message, Cause(fix, effect.sort, sites, chain_path(earlier, ends[0], ends[-1]) or ends)


def _split(effect: Effect, change: Change) -> tuple[str, Cause]:
    cause = Cause(_KEEP_WHOLE, effect.sort, change.sites, [effect.site])
    return f"{effect} is split into plain stores in the machine code", cause


_EXPLAINERS = {"dead": _dead, "repeated": _repeated, "merged": _merged, "split": _split}


def explain_weakening(weakening: Weakening) -> Violation:
    fate, written, pieces = weakening
    whole, (history, _) = written.memory, pieces[0]
    assert whole
    access = Effect("access", "", None, memory=whole)
    sites = history.stages[0].sites_of(*(each.at for each in pieces))
    left = {
        "split": f"is split: {sites[0]} has {pieces[0].memory.size} of its {whole.size} bytes",
        "plain": f"has become a plain access ({sites[0]})",
        "relaxed": f"is {pieces[0].memory.ordering} ({sites[0]}) in place of {whole.ordering}, "
        "and no fence makes up for it",
    }[fate]
    rule, cause = "split" if fate == "split" else "weakened", Cause(_KEEP_WHOLE, access.sort, sites)
    message = f"{access} {left}"
    found = effect_violation("effect-kept", rule, message, history, history.stages[0], cause)
    return replace(found, earlier_stage="IR", earlier_excerpt=(written.text,))


def explain_lost_write(block: int, old: Graph, new: Graph, name: str, register: str) -> Violation:
    return Violation(
        "effect-kept",
        "lost",
        f"The write of {register} ({name}) is gone.",
        new.stage,
        block=block,
        earlier_stage=old.stage,
        earlier_nodes=(name,),
        earlier_excerpt=excerpt(old.nodes, [name, *old.chain_users.get(name, ())]),
        fix=_REPLACE_CHAIN,
        key=f"{new.stage} write of {register}",
    )
