"""Follows each effect of a function through every stage that a trace has.

This package only says what became of them: see `history`. The oracles in `effects` judge that.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

from dagfuzz.model.source import Source
from dagfuzz.model.trace import BlockTrace, Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.emission import Emission
from dagfuzz.oracles.analysis.graph import Graph
from dagfuzz.oracles.analysis.tracking.accesses import Tag, is_ordered, tag_of
from dagfuzz.oracles.analysis.tracking.addresses import with_lasting_names
from dagfuzz.oracles.analysis.tracking.before_dags import BeforeDags, Weakening
from dagfuzz.oracles.analysis.tracking.first_dag import start_history
from dagfuzz.oracles.analysis.tracking.following import follow_dags
from dagfuzz.oracles.analysis.tracking.from_ir import follow_from_ir
from dagfuzz.oracles.analysis.tracking.history import History
from dagfuzz.oracles.analysis.tracking.into_code import IntoCode
from dagfuzz.oracles.oracle import SCHEDULE, SELECTED

NEEDS = "a whole DAG before selection, or machine code and its IR"
_RENUMBERED = "cannot be found in the machine code, whose blocks are renumbered"


@dataclass(slots=True)
class Tracking:
    histories: list[History] = field(default_factory=list)
    # From the IR straight to the code, where some effects are in DAGs and some in none.
    fallback: list[History] = field(default_factory=list)
    weakenings: list[Weakening] = field(default_factory=list)
    tracked: int = 0
    untracked: list[str] = field(default_factory=list)

    def add(self, history: History, where: str) -> None:
        self.histories.append(history)
        self.tracked += len(history.effects) - len(history.ambiguous)
        self.untracked += (
            f"{where}: {history.effects[index]} {why}" for index, why in history.ambiguous.items()
        )

    def judge(self, rule: Callable[[History], Iterable[Violation]]) -> list[Violation]:
        """The fallback would only repeat what the DAGs show, with no stage to blame."""
        found = [each for history in self.histories for each in rule(history)]
        return found or [each for history in self.fallback for each in rule(history)]

    def any(self, holds: Callable[[History], bool]) -> bool:
        return any(map(holds, self.histories + self.fallback))


def can_follow(trace: Trace) -> bool:
    return _has_code_and_source(trace) or any(map(_has_first_dag, trace.blocks))


def _has_code_and_source(trace: Trace) -> bool:
    """A back end that declines its input goes on to print code that means nothing."""
    machine, declined = trace.machine, any(each.kind == "error" for each in trace.diagnostics)
    comparable = trace.source and not declined and not trace.target.rewrites_ir
    return bool(comparable and machine and machine.complete and machine.blocks)


def _has_first_dag(block: BlockTrace) -> bool:
    """Machine nodes do not say what they do, and one DAG says nothing unless it is the first."""
    if not block.dags or not block.dags[0].complete or block.dags[0].stage == SELECTED:
        return False
    return len(block.dags) > 1 or block.schedule is not None or block.dags[0].stage == "Initial"


def track(
    trace: Trace,
    graphs: Mapping[BlockTrace, list[Graph]],
    emission_of: Callable[[BlockTrace], Emission | None] | None,
) -> Tracking:
    """There is no `emission_of` where the machine blocks were renumbered."""
    tracking, loose = Tracking(), _loose_roots(trace.source)
    histories = {}
    for number, block in enumerate(trace.blocks):
        if not _has_first_dag(block) or not graphs[block][0].is_sound:
            continue
        first, *later = with_lasting_names(graphs[block])
        source = trace.source if first.stage == "Initial" else None
        history = start_history(number, first, trace.target, source, loose)
        follow_dags(history, later, block.schedule, trace.source)
        if emission_of is None:
            history.ambiguous.update(dict.fromkeys(history.stages[-1].pieces, _RENUMBERED))
        elif history.stages[-1].name == SCHEDULE and (emission := emission_of(block)):
            IntoCode(history, emission).follow()
        histories[block] = history
    if trace.source:
        tracking.weakenings += BeforeDags(trace, trace.source, [*histories.values()]).follow()
    for block, history in histories.items():
        tracking.add(history, f"{trace.function} {block.name}".lstrip())
    if trace.source and trace.machine and _has_code_and_source(trace):
        # What never got into a DAG is missed by all that starts from one: FastISel's work, for one.
        lacking = _kinds_in_no_dag(trace.source, tracking.histories)
        if not tracking.histories or (lacking and not tracking.any(lambda h: bool(h.effects))):
            for history in follow_from_ir(trace.source, trace.machine, trace.target, accesses=True):
                tracking.add(history, trace.function)
        elif lacking and not tracking.weakenings:
            accesses = "access" in lacking
            tracking.fallback = follow_from_ir(trace.source, trace.machine, trace.target, accesses)
    return tracking


def _loose_roots(source: Source | None) -> dict[Tag, str]:
    """The root of each tag whose accesses all may alias other pointers."""
    roots: dict[Tag, str] = {}
    for effects in source.blocks.values() if source else ():
        for effect in effects:
            if effect.memory and effect.memory.base and effect.place:
                tag = tag_of(effect.memory)
                roots[tag] = effect.place.root if effect.may_alias and roots.get(tag) != "" else ""
    return roots


def _kinds_in_no_dag(source: Source, histories: list[History]) -> set[str]:
    """Of calls, asm and ordered accesses, those of which the DAGs have fewer than the IR."""
    written = (each for effects in source.blocks.values() for each in effects)
    count = Counter(each.kind for each in written if not each.memory or is_ordered(each.memory))
    for history in histories:
        # A call by a bare name is one that lowering made, such as `memcpy`.
        count.subtract(e.kind for e in history.effects if e.ordered and e.name[:1] in ("", "@"))
    return set(+count)
