"""memory-order: a plain access keeps its order with all that may change what it reads or writes.

That is: an access that overlaps it, if one of the two is a store; a call, side-effecting asm,
fence or chained intrinsic; an earlier acquire and a later release.

It is sound because it demands order only where no alias analysis could deny the dependence.
Either the two addresses are one pointer plus constants, and the bytes overlap; or the IR shows two
different pointer parameters with no attribute or metadata to set them apart. A plain access may
vanish, pass a disjoint one, or be ordered by a value in place of a chain. An invariant load may
go anywhere.
"""

from collections.abc import Iterator

from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.tracking import NEEDS, can_follow, tracking_of
from dagfuzz.oracles.analysis.tracking.evidence import order_violation
from dagfuzz.oracles.analysis.tracking.model import Effect
from dagfuzz.oracles.analysis.tracking.needs import is_fence_for
from dagfuzz.oracles.oracle import Oracle


def check(trace: Trace) -> Iterator[Violation]:
    for history in tracking_of(trace).histories:
        if breach := history.memory_order:
            reason = _reason(history.effects[breach.first], history.effects[breach.second])
            yield order_violation(ORACLE.name, history, breach, reason)


def _reason(first: Effect, second: Effect) -> str:
    if is_fence_for(first, second):
        return f"no access may cross {first if first.ordered else second}"
    if first.place and second.place and first.place.root == second.place.root:
        return "they touch the same bytes"
    return f"{first.open_root} and {second.open_root} may point to the same bytes"


ORACLE = Oracle(
    "memory-order",
    "Accesses that may overlap, one a store, keep their order, and no access crosses a call",
    NEEDS,
    can_follow,
    check,
    has_subject=lambda trace: any(each.compared_memory for each in tracking_of(trace).histories),
)
