"""effect-kept: each effect of the program is carried out, and carried out once.

The effects are volatile and atomic accesses, fences, calls, side-effecting asm, chained intrinsics
that give no value, writes of reserved registers, and strict floating-point operations.

Sound because an effect is gone only when nothing is left that could be doing its work: no node with
its tag, none new with its ORD, and no new chained node of unknown origin. It is repeated only when
two nodes do the same work that one did before, so an access may be split into pieces.
That is for the legalizer to do: a volatile or atomic access must reach the first DAG whole, and no
weaker than its fences make up for.
"""

from collections.abc import Iterator
from functools import partial

from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.context import analysis_of
from dagfuzz.oracles.analysis.instruction_kinds import fits
from dagfuzz.oracles.analysis.tracking import NEEDS, can_follow
from dagfuzz.oracles.analysis.tracking.history import Change, History
from dagfuzz.oracles.effects.lost_stores import LostStores
from dagfuzz.oracles.effects.reserved_writes import lost_register_writes
from dagfuzz.oracles.explain.effect_changes import explain_change, explain_weakening
from dagfuzz.oracles.oracle import Oracle


def _check(trace: Trace) -> list[Violation]:
    tracking = analysis_of(trace).tracking
    return [
        *map(explain_weakening, tracking.weakenings[:1]),
        *tracking.judge(partial(_find, trace)),
        *lost_register_writes(trace),
    ]


def _find(trace: Trace, history: History) -> Iterator[Violation]:
    stores = LostStores(trace, history)
    broken: dict[str, list[Change]] = {}
    for change in history.changes:
        earlier = broken.get(change.fate)
        if earlier and earlier[0].stage is not change.stage:
            continue
        if change.fate != "gone" or _had_to_stay(history, change, stores):
            broken.setdefault(change.fate, []).append(change)
    for changes in broken.values():
        # A chain that is cut takes all that came before with it, so the last loss is the nearest.
        last = max(changes, key=lambda change: change.effect)
        yield explain_change(history, last, others=len(changes) - 1)


def _had_to_stay(history: History, change: Change, stores: LostStores) -> bool:
    index, stage = change.effect, change.stage
    effect = history.effects[index]
    if effect.memory and not effect.required:
        return effect.memory.stores and stores.is_missed(stage, effect.site)
    if effect.kind == "strict operation":
        return effect.raises and "nofpexcept" not in stage.old_node(index).detail
    if effect.kind == "fence":  # two with no effect between them may become one
        neighbours = history.effects[max(index - 1, 0) : index + 2]
        return sum(each.kind == "fence" for each in neighbours) == 1
    return effect.required and not (effect.name and fits(stage.target.elided, effect.name))


def _has_effect_to_keep(history: History) -> bool:
    """A plain load may always go. So may a plain store, as far as IR and machine code can tell."""
    return any(
        effect.required or (history.block is not None and effect.memory and effect.memory.stores)
        for index, effect in enumerate(history.effects)
        if index not in history.ambiguous
    )


ORACLE = Oracle(
    "effect-kept",
    "Each volatile or atomic access, fence, call, asm and chained intrinsic happens exactly once",
    NEEDS,
    can_follow,
    _check,
    has_subject=lambda trace: analysis_of(trace).tracking.any(_has_effect_to_keep),
)
