"""Says what the IR passes of a back end did to each access, by holding the first DAGs to the IR.

AtomicExpand may turn an atomic access into a libcall, a loop or a wider access, and may move its
ordering into fences. What it leaves under the access's own tag is still whole and atomic, but for
the load that starts a loop. So a weaker node with that tag is taken for the access only if no other
access can have made it, or if nothing else is left that could be doing the work.
"""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from dagfuzz.model.dag import MemoryOperand
from dagfuzz.model.source import Source, SourceEffect
from dagfuzz.model.trace import Trace
from dagfuzz.oracles.analysis.tracking.accesses import Tag, is_ordered, tag_of
from dagfuzz.oracles.analysis.tracking.history import Effect, History

Fate = Literal["split", "plain", "relaxed"]

_PROMISES = {
    "": set(),
    "unordered": {"atomic"},
    "monotonic": {"atomic", "coherent"},
    "acquire": {"atomic", "coherent", "acquire"},
    "release": {"atomic", "coherent", "release"},
    "acq_rel": {"atomic", "coherent", "acquire", "release"},
    "seq_cst": {"atomic", "coherent", "acquire", "release", "total"},
}


class Found(NamedTuple):
    """An effect of a first DAG."""

    history: History
    at: int

    @property
    def effect(self) -> Effect:
        return self.history.effects[self.at]

    @property
    def memory(self) -> MemoryOperand:
        assert self.effect.memory
        return self.effect.memory


class Weakening(NamedTuple):
    """A volatile or atomic access of the IR, and the less that is left of it."""

    fate: Fate
    written: SourceEffect
    pieces: list[Found]  # in one block


class BeforeDags:
    def __init__(self, trace: Trace, source: Source, histories: list[History]) -> None:
        self._trace, self._source = trace, source
        histories = [each for each in histories if each.stages[0].name == "Initial"]
        self._all = [Found(each, at) for each in histories for at in range(len(each.effects))]
        self._tagged: dict[Tag, list[Found]] = {}
        for each in self._all:
            if each.effect.memory and each.memory.base:
                self._tagged.setdefault(tag_of(each.memory), []).append(each)
        self._kinds = Counter(each.effect.kind for each in self._all)
        effects = [each for block in source.blocks.values() for each in block]
        self._callees = {each.callee for each in effects if each.callee}
        self._accesses = [each.memory for each in effects if each.memory]
        self._written = Counter(map(tag_of, self._accesses))
        self._has_every_dag = trace.only_selection_dag and trace.machine is not None
        self._has_every_dag &= len(histories) == len(trace.blocks)

    def follow(self) -> Iterator[Weakening]:
        """An access that is in pieces or weaker is ambiguous, though its pieces are followed."""
        for label, effects in self._source.blocks.items():
            for written in effects:
                if written.memory and (changed := self._change(written, written.memory, label)):
                    verb = "split" if changed.fate == "split" else "weakened"
                    for history, at in changed.pieces:
                        history.ambiguous[at] = f"was {verb} before the first DAG"
                    if _is_guarded(written.memory):
                        yield changed

    def _change(self, written: SourceEffect, memory: MemoryOperand, label: str) -> Weakening | None:
        """An update that is no longer one leaves a store."""
        tag = tag_of(memory)
        nodes = self._tagged.get(tag) or self._tagged.get((memory.base, False, memory.stores))
        if not nodes or written.may_go or not all(self._fate(memory, each) for each in nodes):
            return None
        fate, is_alone = self._fate(memory, nodes[0]), self._written[tag] == 1
        assert fate
        rest = list(self._other_parts(nodes[0], memory)) if fate == "split" else []
        if not _is_guarded(memory):
            is_sure = is_alone and bool(rest)
        elif is_alone and tag in self._tagged and (memory.loads, memory.stores) not in self._strays:
            is_sure = True
        else:
            is_sure = is_ordered(memory) and label in self._whole_blocks and not self._has_heir
        return Weakening(fate, written, [nodes[0], *rest]) if is_sure else None

    def _fate(self, whole: MemoryOperand, found: Found) -> Fate | None:
        """What became of an access, if this is what is left of it. None if it is as good."""
        part, history = found.memory, found.history
        if part == whole:
            return None
        node = history.stages[0].nodes.get(found.effect.site)
        if not node or not node.opcode.startswith(("load", "store", "Atomic")):
            return None  # the operand of an intrinsic does not say that it is atomic
        if whole.size and part.size and part.size < whole.size:
            return "split"
        lost = _PROMISES.get(whole.ordering, set()) - _PROMISES.get(part.ordering, set())
        if whole.volatile and not _is_guarded(part):
            return "plain"
        if "atomic" in lost:  # which is right in an address space that no other thread can see
            return None if "addrspace" in node.detail or self._are_atomics_stripped else "plain"
        if not lost or (self._trace.target.may_be_tso and lost <= {"acquire", "release"}):
            return None
        # Those of a loop are in other blocks, and a target's own fence is an intrinsic.
        has_fence = self._kinds["fence"] or self._kinds["intrinsic"]
        return None if has_fence and "coherent" not in lost else "relaxed"

    @cached_property
    def _are_atomics_stripped(self) -> bool:
        atomics = (each for each in self._all if each.effect.memory and each.memory.ordering)
        return self._trace.target.may_strip_atomics and next(atomics, None) is None

    @cached_property
    def _strays(self) -> set[tuple[bool, bool]]:
        """The directions in which an access may have made a node with another's tag.

        A pass may give one access the pointer of another, and a loop starts with a plain load.
        """
        tags = (tag for tag, count in self._written.items() if count > 1 or tag not in self._tagged)
        has_loop = any(each.ordering and each.stores for each in self._accesses)
        return {tag[1:] for tag in tags} | ({(True, False)} if has_loop else set())

    @cached_property
    def _whole_blocks(self) -> set[str]:
        """The blocks of the IR that were not deleted, if every node of the function is known."""
        entry = next(iter(self._source.blocks))
        labels = {entry, *(block.label for block in self._trace.blocks)}
        return labels if self._has_every_dag else set()

    @cached_property
    def _has_heir(self) -> bool:
        """Whether the DAGs have something that the IR lacks, and that may be an atomic access."""
        effects = [each.effect for each in self._all]
        guarded = Counter(tag_of(e.memory) for e in effects if e.memory and e.required)
        return (
            bool(guarded - Counter(map(tag_of, filter(_is_guarded, self._accesses))))
            or self._kinds["intrinsic"] > 0
            or any(e.kind == "call" and e.name not in self._callees for e in effects)
            or (self._are_atomics_stripped and any(each.ordering for each in self._accesses))
        )

    def _other_parts(self, first: Found, whole: MemoryOperand) -> Iterator[Found]:
        """The accesses that the IR lacks, and that have the rest of its bytes."""
        start = first.effect.place
        for at, effect in enumerate(first.history.effects):
            part, place = effect.memory, effect.place
            if start and part and place and tag_of(part) not in self._written:
                is_near = abs(place.offset - start.offset) < (whole.size or 0)
                if place.root == start.root and is_near and part.stores == whole.stores:
                    yield Found(first.history, at)


def _is_guarded(memory: MemoryOperand) -> bool:
    return memory.volatile or bool(memory.ordering)
