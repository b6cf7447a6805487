"""effect-order: effects keep the order that the program gave them.

The effects are volatile and atomic accesses, fences, calls, side-effecting asm and chained
intrinsics. If A comes before B, then at every later stage each piece of A reaches each piece of B
along chains and glue, or they share a node; the schedule and the machine code keep that order. A
strict floating-point operation is ordered against calls, asm and intrinsics, any of which may
change the rounding mode or read the exception flags.

Sound because the scheduler adds no memory dependence of its own: what the edges leave
unordered it may swap, whether or not it did so this time. Pieces of one instruction are not
compared with each other, and a piece that cannot be found is counted as untracked.
"""

from collections.abc import Iterator

from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.context import analysis_of
from dagfuzz.oracles.analysis.tracking import NEEDS, can_follow
from dagfuzz.oracles.analysis.tracking.history import History
from dagfuzz.oracles.explain.effect_order import explain_inversion
from dagfuzz.oracles.oracle import Oracle


def _find(history: History) -> Iterator[Violation]:
    for pairs in history.inversions(_first, by_value=False):
        inversion = next(pairs)
        kinds = history.effects[inversion.first].kind, history.effects[inversion.second].kind
        reason = "both have side effects"
        if "strict operation" in kinds:
            reason = "one may change the floating-point environment that the other uses"
        yield explain_inversion(ORACLE.name, history, inversion, reason)
        return


def _first(history: History) -> list[int]:
    """For each effect, those that must stay ahead of it."""
    ordered = calls = readers = strict = 0
    first = []
    for index, effect in enumerate(history.effects):
        ordered |= effect.ordered << index
        calls |= effect.is_opaque << index
        readers |= (effect.kind == "intrinsic") << index
        strict |= (effect.kind == "strict operation" and effect.required) << index
    for index, effect in enumerate(history.effects):
        if effect.ordered:
            first.append(ordered | readers | (strict if calls >> index & 1 else 0))
        else:
            first.append(ordered if readers >> index & 1 else calls if strict >> index & 1 else 0)
    return first


ORACLE = Oracle(
    "effect-order",
    "Volatile and atomic accesses, fences, calls, asm and chained intrinsics keep their order",
    NEEDS,
    can_follow,
    lambda trace: analysis_of(trace).tracking.judge(_find),
    has_subject=lambda trace: analysis_of(trace).tracking.any(lambda h: h.compares(_first)),
)
