"""Words a finding: the stage, the input, and the value before and after."""

from collections.abc import Iterable
from itertools import chain

from dagfuzz.model.dag import Node, Use
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.stages import excerpt
from dagfuzz.oracles.values.dag_value.conflicts import has_race
from dagfuzz.oracles.values.dag_value.difference import (
    Difference,
    concrete,
    cone,
    shown,
    shown_bytes,
)
from dagfuzz.oracles.values.dag_value.from_ir import IrMismatch
from dagfuzz.oracles.values.dag_value.refinement import (
    LATENT,
    POISONED,
    STRAY,
    UNDEFINED,
    Comparison,
)
from dagfuzz.oracles.values.dag_value.search import Search, Witness
from dagfuzz.oracles.values.dag_value.stages import Stage, Stages
from dagfuzz.semantics.dag.lanes import POISON
from dagfuzz.semantics.dag.orders import LOADS_FIRST, STORES_FIRST
from dagfuzz.semantics.dag.state.memory import Run

NAME = "dag-value"
REWRITE = "rewrite:"  # opens its lines in a proof
MAX_INPUTS = 16

_LATENT = " The code may work today, but any later combine may make use of the poison."
_BY_LUCK = " The code is right only if selection happens to put the right bits there."
_FIXES = {
    POISONED: "Drop the flags that no longer hold, or freeze the operand that may be poison.",
    UNDEFINED: "Extend with zeros or the sign, or set the lanes, where those bits are used.",
    STRAY: "Freeze what may be poison before it becomes part of an address, and keep it in range.",
}
_USUAL_FIX = "Make the rewrite hold for this input, or add the condition that it relies on."


def violation_of(search: Search, block: int) -> Violation:
    if search.witness and search.witness.rank == search.rank:
        return _between_stages(search.stages, search.witness, block)
    assert search.ir_mismatch
    return _from_ir(search.stages, search.ir_mismatch)


def _proof(stages: Stages, inputs: Iterable[str], was: str, now: str) -> tuple[str, ...]:
    listed = list(dict.fromkeys(inputs))
    listed[MAX_INPUTS:] = ["..."] * (len(listed) > MAX_INPUTS)
    if any("nxv" in each for _, types, _ in stages.graphs[0].shapes for each in types):
        listed.insert(0, f"vscale = {stages.dialect.vscale}")
    return f"input:    {', '.join(listed) or 'any'}", f"expected: {was}", f"actual:   {now}"


def _between_stages(stages: Stages, witness: Witness, block: int) -> Violation:
    c, rule, difference = witness.comparison, witness.mismatch.rule, Difference(witness)
    earlier, later, was, now = c.earlier.name, c.later.name, difference.was, difference.now
    proof = _proof(stages, difference.inputs(), f"{was} ({earlier})", f"{now} ({later})")
    message = f"The {later} DAG gets {difference.what} wrong: {now} in place of {was}."
    fix, depends_on_order = _FIXES.get(rule, _USUAL_FIX), False
    if rule == POISONED:
        message = f"The {later} DAG makes {difference.what} poison.{_LATENT}"
    elif rule == UNDEFINED:
        message = f"The {later} DAG lets undefined bits reach {difference.what}.{_BY_LUCK}"
    elif rule == STRAY:
        message = (
            f"In the {later} DAG, {difference.what} is {now}, far from any in the {earlier} DAG."
        )
    elif depends_on_order := _is_right_in_another_order(c):
        proof += ("order:    one that the chains allow; in another the value is right",)
        message += " That is in one of the orders that its chains allow."
        fix = "Keep the chain between the accesses, or stop claiming that they cannot alias."
    rewrite = _expanded(c, difference) if rule in LATENT else ""
    proof += (f"{REWRITE}  the legalization of {rewrite}",) * bool(rewrite)
    return Violation(
        NAME,
        rule,
        message,
        stage=later,
        nodes=difference.later_nodes,
        block=block,
        excerpt=excerpt(c.later.graph.nodes, difference.later_nodes),
        earlier_stage=earlier,
        earlier_nodes=difference.earlier_nodes,
        earlier_excerpt=excerpt(c.earlier.graph.nodes, difference.earlier_nodes),
        fix=fix,
        key=later,
        proof=proof,
        rewrite=rewrite,
        depends_on_order=depends_on_order,
    )


def _expanded(c: Comparison, difference: Difference) -> str:
    """The one node that a legalizer replaced. Its expansion is at fault, whatever led to it.

    That is one that held poison back, or else the first whose nodes make some, or else the last.
    """
    if c.later.name.startswith("Optimized"):
        return ""
    earlier, later, cone = c.earlier.graph.live, c.later.graph.live, set(difference.cone)
    gone = [n for n in earlier.values() if n.name in cone and n.name not in later and not n.memory]
    sources = {n.order for n in later.values() if _makes_poison(c.later, c.after, n)}
    sources -= {n.order for n in earlier.values() if _makes_poison(c.earlier, c.before, n)}
    suspects = chain(
        (n for n in gone if "select" in n.opcode and _is_given_poison(c.earlier, c.before, n)),
        (n for n in gone[::-1] if n.order in sources),
        (n for n in gone if n.name in difference.earlier_nodes[-1:]),
    )
    return next((node.opcode for node in suspects), "")


def _is_given_poison(stage: Stage, run: Run, node: Node) -> bool:
    return any(POISON in stage.lanes(run, operand) for operand in node.operands)


def _makes_poison(stage: Stage, run: Run, node: Node) -> bool:
    """Of operands that have none, so padding does not count."""
    has_some = node.operands and POISON in stage.lanes(run, Use(node.name))
    return (
        bool(has_some)
        and not node.opcode.startswith("vp_")
        and not _is_given_poison(stage, run, node)
    )


def _is_right_in_another_order(c: Comparison) -> bool:
    others = (c.later.run(c.before.input, order) for order in (LOADS_FIRST, STORES_FIRST))
    return has_race(c.later, c.after) and any(
        not Comparison(c.earlier, c.before, c.later, run).mismatches for run in others
    )


def _from_ir(stages: Stages, found: IrMismatch) -> Violation:
    first, describe = stages[0], stages.block.addresses.describe
    inputs = [f"{name} = {shown(value, bits)}" for name, value, bits in found.arguments]
    inputs += [f"[{describe(at)}] = {shown(value, bits)}" for at, value, bits in found.loads]
    was, now = shown(found.was, found.bits), shown(concrete(found.now))
    if found.what.startswith("the memory"):
        was, now = shown_bytes(found.was), shown_bytes(concrete(found.now))
    message = f"The {first.name} DAG gets {found.what} wrong: {now} in place of the IR's {was}."
    if found.rule == POISONED:
        message = f"The {first.name} DAG makes {found.what} poison, and the IR does not.{_LATENT}"
    elif found.rule == UNDEFINED:
        message = f"The {first.name} DAG lets undefined bits reach {found.what}.{_BY_LUCK}"
    nodes = cone(first.graph.live, found.node)
    return Violation(
        NAME,
        found.rule,
        message,
        stage=first.name,
        nodes=nodes,
        block=0,
        excerpt=excerpt(first.graph.nodes, nodes),
        fix="Look at SelectionDAGBuilder and at the passes over the IR that come before it. "
        "-print-before-all shows the IR that each is given.",
        key=first.name,
        proof=_proof(stages, inputs, f"{was} (IR)", f"{now} ({first.name})"),
    )
