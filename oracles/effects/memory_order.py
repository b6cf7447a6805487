"""memory-order: a plain access keeps its order with all that may change what it reads or writes.

That is: an access that overlaps it, if one of the two is a store; a call, side-effecting asm,
fence or chained intrinsic; an earlier acquire and a later release.

Sound because it demands order only where no alias analysis could deny the dependence.
Either the two addresses are one pointer plus constants, and the bytes overlap; or the IR shows two
different pointer parameters with no attribute or metadata to set them apart. A plain access may
vanish, pass a disjoint one, or be ordered by a value in place of a chain. An invariant load may
go anywhere.
"""

from collections.abc import Iterator

from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.context import analysis_of
from dagfuzz.oracles.analysis.tracking import NEEDS, can_follow
from dagfuzz.oracles.analysis.tracking.byte_ranges import conflicts, touch_the_same_bytes
from dagfuzz.oracles.analysis.tracking.history import Effect, History
from dagfuzz.oracles.explain.effect_order import explain_inversion
from dagfuzz.oracles.oracle import Oracle

_ACQUIRING = ("acquire", "acq_rel", "seq_cst")
_RELEASING = ("release", "acq_rel", "seq_cst")


def _find(history: History) -> Iterator[Violation]:
    for pairs in history.inversions(_first, by_value=True):
        found = None
        for pair in pairs:
            first, second = history.effects[pair.first], history.effects[pair.second]
            if _holds_back_later(first) or _waits_for_earlier(second):
                found = pair, f"no access may cross {first if first.ordered else second}"
                break
            if not touch_the_same_bytes(history, pair):
                continue
            if first.place and second.place and first.place.root == second.place.root:
                found = pair, "they touch the same bytes"
                break
            why = f"{first.open_root} and {second.open_root} may point to the same bytes"
            found = found or (pair, why)  # unless a surer pair follows
        if found:
            yield explain_inversion(ORACLE.name, history, *found)
            return


def _holds_back_later(effect: Effect) -> bool:
    memory = effect.memory
    return effect.ordered and (memory is None or (memory.loads and memory.ordering in _ACQUIRING))


def _waits_for_earlier(effect: Effect) -> bool:
    memory = effect.memory
    return effect.ordered and (memory is None or (memory.stores and memory.ordering in _RELEASING))


def _first(history: History) -> list[int]:
    """For each effect, those that must stay ahead of it. One of each pair is a plain access."""
    plain = history.mask(lambda each: each.kind == "access" and not (each.ordered or each.floats))
    if not plain:
        return []
    barriers, conflicting = history.mask(_holds_back_later), conflicts(history.effects)
    first = []
    for index, effect in enumerate(history.effects):
        if plain >> index & 1:
            first.append(barriers | conflicting.get(index, 0))
        else:
            first.append(plain if _waits_for_earlier(effect) else plain & conflicting.get(index, 0))
    return first


ORACLE = Oracle(
    "memory-order",
    "Accesses that may overlap, one a store, keep their order, and no access crosses a call",
    NEEDS,
    can_follow,
    lambda trace: analysis_of(trace).tracking.judge(_find),
    has_subject=lambda trace: analysis_of(trace).tracking.any(lambda h: h.compares(_first)),
)
