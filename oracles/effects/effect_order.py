"""effect-order: effects keep the order that the program gave them.

The effects are volatile and atomic accesses, fences, calls, side-effecting asm and chained
intrinsics. If A comes before B, then at every later stage each piece of A reaches each piece of B
along chains and glue, or they share a node; the schedule and the machine code keep that order. A
strict floating-point operation is ordered against calls, asm and intrinsics, any of which may
change the rounding mode or read the exception flags.

It is sound because the scheduler adds no memory dependence of its own: what the edges leave
unordered it may swap, whether or not it did so this time. Pieces of one instruction are not
compared with each other, and a piece that cannot be found is counted as untracked.
"""

from collections.abc import Iterator

from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.tracking import NEEDS, can_follow, tracking_of
from dagfuzz.oracles.analysis.tracking.evidence import order_violation
from dagfuzz.oracles.analysis.tracking.model import STRICT
from dagfuzz.oracles.oracle import Oracle


def check(trace: Trace) -> Iterator[Violation]:
    for history in tracking_of(trace).histories:
        if breach := history.effect_order:
            kinds = history.effects[breach.first].kind, history.effects[breach.second].kind
            reason = (
                "one may change the floating-point environment that the other uses"
                if STRICT in kinds
                else "both have side effects"
            )
            yield order_violation(ORACLE.name, history, breach, reason)


ORACLE = Oracle(
    "effect-order",
    "Volatile and atomic accesses, fences, calls, asm and chained intrinsics keep their order",
    NEEDS,
    can_follow,
    check,
    has_subject=lambda trace: any(each.compared_effects for each in tracking_of(trace).histories),
)
