"""Holds the run of one DAG to the run of an earlier one, on the same input."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

from dagfuzz.oracles.values.dag_value.stages import Stage
from dagfuzz.semantics.dag.lanes import NAN_BITS, POISON, Lane, Loose, Nan, Unknown, Value
from dagfuzz.semantics.dag.state.addresses import SPACE_SHIFT
from dagfuzz.semantics.dag.state.memory import Access, Run

WRONG, STRAY = "wrong-value", "stray-access"
LATENT = POISONED, UNDEFINED = "became-poison", "became-undefined"  # the code may still be right
REGISTER, MEMORY, ARGUMENT, BRANCH, ADDRESS = "register", "memory", "argument", "branch", "address"

# A wider load is aligned, or is of an object that is known to be that large.
_NEAR = 256
_OTHER_CALLS = Unknown("a call that the first DAG has and this one lacks")
_NO_COPY = Unknown("a copy or a store that a later DAG lacks, as after a tail call is made")


class Mismatch(NamedTuple):
    rule: str
    kind: str
    where: Hashable  # a node and a register, an epoch and an address, a sequence and an offset
    may_be_poison: bool = True


def judge(before: Lane, after: Lane, width: int) -> str | Unknown | None:
    """The rule that a lane breaks, or why nothing can be said, or None if it is refined."""
    if type(before) is Unknown:
        return before
    if type(after) is Unknown:
        return after
    if before is POISON:
        return None
    if type(before) is Nan:
        bits = defined = before.ones
    else:
        bits, defined = (before, -1) if type(before) is int else (before.bits, ~before.mask)
        defined &= (1 << width) - 1
    if not defined:
        return None
    if after is POISON:
        return POISONED
    if type(after) is Nan:
        return WRONG if ~bits & defined & after.ones else None if type(before) is Nan else NAN_BITS
    chosen, loose = (after, 0) if type(after) is int else (after.bits, after.mask)
    differing = (chosen ^ bits) & defined
    return WRONG if differing & ~loose else UNDEFINED if differing else None


class Comparison:
    """`doubts` says, for each result of the earlier DAG that could not be compared, why not."""

    def __init__(self, earlier: Stage, before: Run, later: Stage, after: Run) -> None:
        self.earlier, self.before, self.later, self.after = earlier, before, later, after
        self.mismatches: list[Mismatch] = []
        self.doubts: dict[Hashable, Unknown] = {}
        self.hides_something = False  # the later DAG has no value where the earlier has one
        self._doubtful: dict[tuple[str, Hashable], Unknown] = {}  # bytes
        if earlier.translation.calls != later.translation.calls or (
            before.snapshots.keys() != after.snapshots.keys()
        ):
            self.doubts = dict.fromkeys(results_of(earlier), _OTHER_CALLS)
            self.hides_something = True
            return
        self._registers()
        self._memory()
        self._arguments()
        self._branch()
        self._addresses()

    def _note(
        self, kind: str, where: Hashable, before: Value, after: Value, width: int = 8
    ) -> Unknown | None:
        if type(before) is int and before == after:
            return None
        doubt = None
        pairs = zip(before, after, strict=False) if type(before) is tuple else [(before, after)]
        for old, new in pairs:
            if type(verdict := judge(old, new, width)) is str:
                is_tainted = new is POISON or (type(new) is Loose and new.mask < 0)
                self.mismatches.append(Mismatch(verdict, kind, where, is_tainted))
            elif isinstance(verdict, Unknown):
                doubt = verdict
                self.hides_something |= type(old) is not Unknown
        return doubt

    def _registers(self) -> None:
        copies = self.later.translation.results
        for key, term in self.earlier.translation.results.items():
            old, other = self.before.values[term.slot], copies.get(key)
            if other is None or other.type != term.type:
                self.doubts[key] = old if type(old) is Unknown else _NO_COPY
                self.hides_something = True
            elif doubt := self._note(
                REGISTER, key, old, self.after.values[other.slot], term.type.bits
            ):
                self.doubts[key] = doubt

    def _memory(self) -> None:
        before, after = self.before, self.after
        for epoch, snapshot in before.snapshots.items():
            old, new = snapshot.written, after.snapshots[epoch].written
            for at in old.keys() | new.keys():
                was, now = old.get(at), new.get(at)
                if was != now or type(was) is not int:
                    was = before.unwritten_byte(epoch, at) if was is None else was
                    now = after.unwritten_byte(epoch, at) if now is None else now
                    if doubt := self._note(MEMORY, (epoch, at), was, now):
                        self._doubtful[MEMORY, (epoch, at)] = doubt
        unseen = set(self.earlier.translation.stores)
        for node, address, size, writes, epoch in before.accesses:
            if writes and address is not None:
                unseen.discard(node)
                written = before.snapshots[epoch].written
                if self._doubtful or address not in written:
                    span = range(address, address + size)
                    doubts = (self._doubtful.get((MEMORY, (epoch, at))) for at in span)
                    lost = None if address in written else before.ever_doubted
                    if doubt := next(filter(None, doubts), lost):
                        self.doubts[node] = doubt
        if before.ever_doubted:
            self.doubts |= dict.fromkeys(unseen, before.ever_doubted)

    def _arguments(self) -> None:
        for node, (sequence, span) in self.earlier.translation.stack_arguments.items():
            old, new = (run.passed.get(sequence, {}) for run in (self.before, self.after))
            for at in span:
                # A store that is lost is another oracle's to report, and may have been of `undef`.
                was = old.get(at, self.before.ever_doubted or _NO_COPY)
                now = new.get(at, self.after.ever_doubted or _NO_COPY)
                if (was != now or type(was) is not int) and (
                    doubt := self._note(ARGUMENT, (node, at), was, now)
                ):
                    self.doubts[node] = doubt

    def _branch(self) -> None:
        old, new = self.before.branch, self.after.branch
        if not self.earlier.translation.branches or old is POISON or self.before.is_branch_loose:
            return
        if doubt := next((each for each in (old, new) if type(each) is Unknown), None):
            self.doubts[BRANCH], self.hides_something = doubt, self.hides_something or doubt is new
        elif new is POISON:
            self.mismatches.append(Mismatch(POISONED, BRANCH, BRANCH))
        elif old != new and ((old and new) or (old or new) in self._conditional()):
            is_loose = self.after.is_branch_loose
            self.mismatches.append(
                Mismatch(UNDEFINED if is_loose else WRONG, BRANCH, BRANCH, is_loose)
            )
        elif old != new:
            self.doubts[BRANCH] = Unknown("falling through")

    def _conditional(self) -> set[str]:
        """Where both DAGs may branch to and need not, so that falling through goes elsewhere."""
        return self.earlier.translation.targets & self.later.translation.targets

    def _addresses(self) -> None:
        before = self.before
        if before.has_unknown_accesses or any(each.address is None for each in before.accesses):
            return
        ends = [at for each in before.accesses for at in (each.address or 0, _end(each))]
        near = {
            stretch
            for each in before.accesses
            for stretch in range((each.address or 0) // _NEAR - 1, _end(each) // _NEAR + 2)
        }
        spaces = {at >> SPACE_SHIFT for at in ends}  # a lowering may use one of the target's own
        for access in self.after.accesses:
            if (at := access.address) is None:
                self.mismatches.append(Mismatch(POISONED, ADDRESS, access))
            elif at // _NEAR in near or before.addresses.object_at(at):
                continue
            elif at >> SPACE_SHIFT in spaces:
                self.mismatches.append(Mismatch(STRAY, ADDRESS, access, False))


def _end(access: Access) -> int:
    return (access.address or 0) + access.size


def results_of(stage: Stage) -> Iterator[Hashable]:
    """Each copy to a register, each store, and the branch."""
    translation = stage.translation
    yield from translation.results
    yield from translation.stores
    yield from translation.stack_arguments
    if translation.branches:
        yield BRANCH
