"""Follows each effect of a function through every stage that a trace has.

`effect-kept`, `effect-order` and `memory-order` all read the one record that is made here.
"""

from collections import Counter
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from dagfuzz.model.dag import CHAIN, GLUE, Dag, Node, Use
from dagfuzz.model.machine import MachineBlock, MachineFunction
from dagfuzz.model.source import Source
from dagfuzz.model.trace import Schedule, Trace
from dagfuzz.oracles.analysis.graph import edge_kind, graph_of
from dagfuzz.oracles.analysis.machine_code import is_renumbered
from dagfuzz.oracles.analysis.tracking.emission import Emission, regions_of
from dagfuzz.oracles.analysis.tracking.following import follow
from dagfuzz.oracles.analysis.tracking.initial import stage_of, start_history
from dagfuzz.oracles.analysis.tracking.model import (
    ACCESS,
    INTRINSIC,
    History,
    Mishap,
    Piece,
    Stage,
    Tag,
    is_ordered,
    tag_of,
)
from dagfuzz.oracles.analysis.tracking.nodes import PLUMBING, effects_of
from dagfuzz.oracles.analysis.tracking.order import check_order
from dagfuzz.oracles.analysis.tracking.source import follow_source
from dagfuzz.oracles.analysis.tracking.step import Step
from dagfuzz.oracles.analysis.tracking.tags import owners_of_tags
from dagfuzz.oracles.oracle import SCHEDULE, SELECTED

NEEDS = "a whole DAG before selection, or machine code and its IR"


@dataclass(slots=True)
class Tracking:
    histories: list[History] = field(default_factory=list)
    tracked: int = 0
    untracked: list[str] = field(default_factory=list)

    def add(self, history: History, where: str) -> None:
        self.histories.append(history)
        self.tracked += len(history.effects) - len(history.untracked)
        self.untracked += (
            f"{where}: {history.effects[index]} {why}" for index, why in history.untracked.items()
        )


def can_follow(trace: Trace) -> bool:
    return _has_code_and_source(trace) or any(
        _is_start(block.dags[0], len(block.dags) > 1 or block.schedule is not None)
        for block in trace.blocks
        if block.dags
    )


def _has_code_and_source(trace: Trace) -> bool:
    """A back end that declines its input goes on to print code that means nothing."""
    machine, declined = trace.machine, any(each.kind == "error" for each in trace.diagnostics)
    comparable = trace.source and not declined and not trace.target.rewrites_ir
    return bool(comparable and machine and machine.complete and machine.blocks)


def _is_start(dag: Dag, has_sequel: bool) -> bool:
    """Machine nodes do not say what they do, and one DAG says nothing unless it is the first."""
    return dag.complete and dag.stage != SELECTED and (has_sequel or dag.stage == "Initial")


_TRACKINGS: WeakKeyDictionary[Trace, Tracking] = WeakKeyDictionary()


def tracking_of(trace: Trace) -> Tracking:
    """The record is kept until `forget`, since three oracles read it."""
    tracking = _TRACKINGS.get(trace)
    if tracking is None:
        tracking = _TRACKINGS[trace] = _track(trace)
    return tracking


def forget(trace: Trace) -> Tracking | None:
    """Hands over the record, if one was made. The trace may then be changed and checked again."""
    return _TRACKINGS.pop(trace, None)


def _track(trace: Trace) -> Tracking:
    tracking = Tracking()
    loose = _loose_roots(trace.source)
    machine = trace.machine if trace.machine and trace.machine.complete else None
    regions = regions_of(machine, (block.name for block in trace.blocks)) if machine else {}
    renumbered = bool(machine and is_renumbered(machine, trace.blocks))
    for number, block in enumerate(trace.blocks):
        if block.dags and _is_start(block.dags[0], len(block.dags) > 1 or bool(block.schedule)):
            code = None if renumbered else regions.get(block.name)
            history = _follow_block(trace, number, loose, code)
            if renumbered and history.stages:
                _give_up(
                    history, "cannot be found in the machine code, whose blocks are renumbered"
                )
            tracking.add(history, f"{trace.function} {block.name}".lstrip())
    if trace.source and trace.machine and _has_code_and_source(trace):
        _hold_code_to_source(tracking, trace.source, trace.machine, trace)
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


def _hold_code_to_source(
    tracking: Tracking, source: Source, machine: MachineFunction, trace: Trace
) -> None:
    """What never got into a DAG is missed by all that starts from one: FastISel's work, for one."""
    histories = tracking.histories
    if any(each.mishaps or each.effect_order or each.memory_order for each in histories):
        return
    is_alone = not any(history.effects for history in histories)
    lacking = _kinds_in_no_dag(source, histories)
    if histories and not lacking:
        return
    for history in follow_source(source, machine, trace.target, is_alone or ACCESS in lacking):
        check_order(history)
        if is_alone:
            tracking.add(history, trace.function)
        else:
            histories.append(history)


def _kinds_in_no_dag(source: Source, histories: list[History]) -> set[str]:
    """Of calls, asm and ordered accesses, those of which the DAGs have fewer than the IR."""
    written = (each for effects in source.blocks.values() for each in effects)
    count = Counter(each.kind for each in written if not each.memory or is_ordered(each.memory))
    for history in histories:
        # A call by a bare name is one that lowering made, such as `memcpy`.
        count.subtract(e.kind for e in history.effects if e.ordered and e.name[:1] in ("", "@"))
    return set(+count)


def _follow_block(
    trace: Trace, number: int, loose: dict[Tag, str], code: list[MachineBlock] | None
) -> History:
    block = trace.blocks[number]
    last = block.dags[0]
    if not graph_of(last).is_sound:
        return History(number, [], [])
    source = trace.source if last.stage == "Initial" else None
    history = start_history(number, graph_of(last), trace.target, source, loose)
    owners = owners_of_tags(history)

    def advance(stage: Stage) -> None:
        follow(Step(trace, history, stage), owners)
        history.stages.append(stage)

    for dag in block.dags[1:] if history.effects else ():
        if dag.nodes is not last.nodes or dag.root != last.root:
            graph = graph_of(dag)
            if not graph.is_sound:
                _give_up(history, f"is in a DAG that is damaged or partial at {dag.stage}")
                break
            advance(stage_of(graph))
        last = dag
    else:
        if history.effects and block.schedule and block.schedule.complete:
            advance(_schedule_stage(block.schedule))
            _note_clones(history, block.schedule)
            if code is not None:
                Emission(history, owners, code).follow()
    check_order(history)
    if block.dags[0].stage == "Initial":
        _note_dead(history, trace)
    return history


def _give_up(history: History, why: str) -> None:
    history.untracked.update(dict.fromkeys(history.stages[-1].pieces, why))


def _schedule_stage(schedule: Schedule) -> Stage:
    nodes = {node.name: node for unit in schedule.units for node in unit.nodes}
    chained = [
        node
        for node in nodes.values()
        if node.opcode not in PLUMBING
        and (CHAIN in node.types or GLUE in node.types or node.memory)
    ]
    return Stage(SCHEDULE, nodes=nodes, chained=chained)


def _note_clones(history: History, schedule: Schedule) -> None:
    """The scheduler's clone of a node has the name of the original."""
    stage, earlier = history.stages[-1], history.stages[-2]
    if sum(len(unit.nodes) for unit in schedule.units) == len(stage.nodes):
        return
    counts = Counter(node.name for unit in schedule.units for node in unit.nodes)
    for index, pieces in stage.pieces.items():
        cloned = [site for site, _ in pieces if counts[site] > 1]
        if cloned and history.effects[index].ordered:
            history.mishaps.append(Mishap("repeated", index, stage, earlier, (cloned[0],) * 2))


def _note_dead(history: History, trace: Trace) -> None:
    """Effects that were built, but that the root of the initial DAG does not reach."""
    stage = history.stages[0]
    assert stage.graph
    nodes, live = stage.graph.nodes, stage.graph.live
    if len(nodes) == len(live):
        return
    replaced = {node.order for node in stage.chained}
    tags = {tag_of(effect.memory) for effect in history.effects if effect.memory}
    latest = max(
        (e.position or 0 for e in history.effects if e.ordered and trace.source), default=0
    )
    for name, node in nodes.items():
        if name in live or not _takes_chain(node, nodes):
            continue
        if node.order is not None and node.order in replaced:
            continue  # lowering built it, and then something else for the same instruction
        for effect in effects_of(node, nodes, trace.target):
            if node.order is None and effect.memory and tag_of(effect.memory) in tags:
                continue
            # Even one that only reads is waited for by the next effect.
            awaited = effect.kind == INTRINSIC and (effect.position or latest) < latest
            if effect.ordered or awaited or (effect.memory and effect.memory.stores):
                stage.pieces[len(history.effects)] = [Piece(name)]
                history.mishaps.append(Mishap("dead", len(history.effects), stage, None, (name,)))
                history.effects.append(effect)


def _takes_chain(node: Node, nodes: dict[str, Node]) -> bool:
    return any(type(each) is Use and edge_kind(each, nodes) == CHAIN for each in node.operands)
