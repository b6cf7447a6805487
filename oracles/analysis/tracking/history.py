"""Effects, and the record of what became of each.

At each stage an effect is in one of three states. It is **exact** while its pieces are known. It is
**ambiguous** from the stage at which some node could be doing its work, and it is followed no
further. Otherwise it is **gone**. Whether it was allowed to go is for the oracles to say.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from dagfuzz.model.dag import MemoryOperand
from dagfuzz.model.source import Address
from dagfuzz.oracles.analysis.tracking.accesses import Tag, tag_of
from dagfuzz.oracles.analysis.tracking.precedence import Inversion, Precedence
from dagfuzz.oracles.analysis.tracking.stage import Stage

# An intrinsic is one with a chain, and with no memory operand to say what it touches.
EffectKind = Literal["access", "call", "asm", "fence", "intrinsic", "strict operation"]
OrderRule = Callable[["History"], Sequence[int]]  # for each effect, those that must stay ahead


@dataclass(slots=True, eq=False)
class Effect:
    kind: EffectKind
    site: str  # where it is at the first stage
    position: int | None  # of its IR instruction; pieces of one instruction share it
    ordered: bool = True  # it keeps its order with every other such effect
    required: bool = True  # it may not vanish; a strict operation may not move across a call
    memory: MemoryOperand | None = None
    place: Address | None = None
    open_root: str = ""  # the pointer it is based on, if any other such pointer may equal that
    floats: bool = False  # it is ordered with nothing, as the stack protector's accesses are
    raises: bool = False  # a strict operation that some input makes raise an exception
    name: str = ""  # the callee, or the opcode of an intrinsic or strict operation

    @property
    def is_single(self) -> bool:
        """Whether it must happen once and whole. An unordered atomic must, yet it may move."""
        return self.ordered or (self.required and self.kind == "access")

    @property
    def is_opaque(self) -> bool:
        """Whether it may read and write anything, the floating-point environment included."""
        return self.ordered and self.kind in ("call", "asm", "intrinsic")

    @property
    def sort(self) -> str:
        """What it is, in LLVM's terms: "volatile load". The keys of stored cases hold these."""
        if self.memory is None:
            return "inline asm" if self.kind == "asm" else self.kind
        loads, stores = self.memory.loads, self.memory.stores
        action = "update" if loads and stores else "load" if loads else "store"
        if self.memory.volatile:
            return f"volatile {action}"
        return f"atomic {action}" if self.memory.ordering else action

    def __str__(self) -> str:
        if self.memory is None:
            joint = " of " if self.kind == "call" else " "
            return f"the {self.sort}{joint}{self.name}" if self.name else f"the {self.sort}"
        base, offset = self.memory.base.replace("%ir.", "%"), self.memory.offset
        where = f" {'of' if self.memory.loads else 'to'} {base}" if base else ""
        return f"the {self.sort}{where}" + (f" + {offset}" if base and offset else "")


class Change(NamedTuple):
    """What became of an effect at a stage where it is neither exact nor ambiguous."""

    fate: Literal["dead", "gone", "repeated", "merged", "split"]  # "dead": the root lacks it
    effect: int
    stage: Stage
    sites: tuple[str, ...] = ()  # at `stage`; for an effect that is gone in part, that old piece
    other: int | None = None  # the effect that it was merged with


@dataclass(eq=False)
class History:
    """The effects of one block. A set of them is an integer, with a bit for each."""

    block: int | None
    stages: list[Stage]
    effects: list[Effect] = field(default_factory=list)
    before: list[int] = field(default_factory=list)  # for each effect, those that precede it
    changes: list[Change] = field(default_factory=list)
    ambiguous: dict[int, str] = field(default_factory=dict)  # effect -> why
    # Strict operations that go on without a chain, and the stage at which each lost it.
    unchained: dict[int, Stage] = field(default_factory=dict)
    _orders: dict[OrderRule, dict[int, int]] = field(default_factory=dict)

    def mask(self, wanted: Callable[[Effect], object]) -> int:
        bits = "".join(["1" if wanted(effect) else "0" for effect in reversed(self.effects)])
        return int(bits or "0", 2)

    @cached_property
    def owners(self) -> dict[Tag, list[int]]:
        """The live accesses that have each tag."""
        owners: dict[Tag, list[int]] = {}
        for index in self.stages[0].pieces:
            if (memory := self.effects[index].memory) and memory.base:
                owners.setdefault(tag_of(memory), []).append(index)
        return owners

    def up_to(self, stage: Stage) -> list[Stage]:
        return self.stages[: self.stages.index(stage) + 1]

    def inversions(self, rule: OrderRule, by_value: bool) -> Iterator[Iterator[Inversion]]:
        """Earliest stage first."""
        required = self._required(rule)
        for precedence in self._precedences if required else ():
            yield from precedence.inversions(required, by_value)

    def compares(self, rule: OrderRule) -> bool:
        """Whether some stage has both effects of a pair that the rule orders."""
        required = self._required(rule)
        return bool(required) and any(each.has_pair(required) for each in self._precedences)

    def _required(self, rule: OrderRule) -> dict[int, int]:
        if rule not in self._orders:
            # Effects that are dead from the start come last, and have no place in the order.
            pairs = zip(rule(self) if len(self.effects) > 1 else (), self.before, strict=False)
            self._orders[rule] = {at: bits for at, (a, b) in enumerate(pairs) if (bits := a & b)}
        return self._orders[rule]

    @cached_property
    def _precedences(self) -> list[Precedence]:
        stages = (stage for stage in self.stages if not stage.lines)
        return [Precedence(stage, len(self.effects), self.unchained) for stage in stages]
