"""What the oracles say of a Trace."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Violation:
    """One broken rule. Every word of it comes from evidence in the trace."""

    oracle: str
    rule: str  # which of the oracle's rules: "nested-sequence"
    message: str  # what broke
    stage: str = ""  # the first at which it is broken: a DAG stage, "Schedule" or "Machine code"
    nodes: tuple[str, ...] = ()
    block: int | None = None  # an index into Trace.blocks
    excerpt: tuple[str, ...] = ()  # the few lines involved, at `stage`
    earlier_stage: str = ""  # the last stage at which the invariant held, where that helps
    earlier_nodes: tuple[str, ...] = ()
    earlier_excerpt: tuple[str, ...] = ()
    llvm_says: str = ""  # what LLVM prints for such a mistake; empty when it stays silent
    fix: str = ""  # the usual one
    likely: tuple[str, ...] = ()  # causes that fit the evidence, but that it does not prove
    # What tells this bug from others under the same rule. It holds no node name, register
    # number, type or address, so that it survives shrinking.
    key: str = ""
    proof: tuple[str, ...] = ()  # from running a DAG: the input, and the right and the wrong value
    rewrite: str = ""  # the combine that did it, once that is known: "setcc into rotl, setcc"
    depends_on_order: bool = False  # another order that the chains allow gives the right value


@dataclass
class ValueShare:
    """How many results of blocks were compared by running their DAGs."""

    results: int = 0  # copies to registers, stores and branches
    early: int = 0  # those compared up to type legalization
    late: int = 0  # and up to selection
    obstacles: Counter[str] = field(default_factory=Counter)  # the rest, by what was in the way

    def add(self, other: "ValueShare") -> None:
        self.results += other.results
        self.early += other.early
        self.late += other.late
        self.obstacles.update(other.obstacles)


@dataclass(slots=True)
class Verdict:
    """The violations, earliest stage first, and how much the lack of others is worth."""

    violations: list[Violation] = field(default_factory=list)
    ran: list[str] = field(default_factory=list)  # the oracles that had what they need
    skipped: dict[str, str] = field(default_factory=dict)  # oracle -> what it lacked
    tracked: int = 0  # effects followed from the first stage to the last
    untracked: list[str] = field(default_factory=list)  # a line for each effect that was not
    # Those of `ran` that had something to judge: a call oracle has nothing in a leaf function.
    judged: list[str] = field(default_factory=list)
    values: ValueShare = field(default_factory=ValueShare)
