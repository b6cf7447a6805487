"""effect-survives: dead-mi-elimination deletes no effect that selection emitted.

Effects are stores, volatile and atomic loads, calls, the two ends of a call sequence, and any other
instruction that defines nothing. Branches are left to `block`.

Sound because an instruction with no result can only have been selected for its effect: in the DAG,
nothing but its chain kept it alive. The pass does not see chains. It deletes whatever has no used
result, unless the instruction's flags say that it does more. The passes before it may copy an
effect or give it another opcode, but remove no path. So an opcode counts as lost only if the
function has fewer effects in all, and nothing defines its result in its place.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.machine import MachineInstruction
from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.instruction_kinds import sequence_role
from dagfuzz.oracles.analysis.keys import opcode_family
from dagfuzz.oracles.analysis.machine_locations import (
    Location,
    blocks_of,
    in_code,
    locations_in,
    with_record,
)
from dagfuzz.oracles.analysis.transfers import registers_written
from dagfuzz.oracles.oracle import Oracle, has_whole_function
from dagfuzz.oracles.stages import MAX_IN_CODE, distinct

NAME = "effect-survives"
# These are meant for the passes in between, or say for themselves whether they have an effect.
_MAY_GO = ("LIFETIME_", "PSEUDO_PROBE", "FAKE_USE", "INLINEASM")


class _Effect(NamedTuple):
    evidence: str
    fix: str  # with a place for the opcode
    key: str = ""


_SEQUENCE = _Effect(
    "bounds a call sequence",
    "Give both call-frame pseudos, such as {}, your stack pointer in Defs and in Uses.",
    "call sequence",
)
_CALL = _Effect("is a call", "Flag {} isCall.")
_STORE = _Effect("stores to memory", "Flag {} mayStore.")
_ORDERED_LOAD = _Effect("is a volatile or atomic load", "Flag {} mayLoad.")
_NO_RESULT = _Effect(
    "has no result, so it was selected for its effect",
    "Flag {} hasSideEffects (mayStore, if it stores), or give the node in its pattern "
    "SDNPSideEffect. A chain alone does not do that.",
)


def check(trace: Trace) -> list[Violation]:
    assert trace.cleaned
    left = [each for block in trace.cleaned.blocks for each in block.instructions]
    effects = list(effects_of(trace))
    if sum(bool(_effect_of(each, trace.target)) for each in left) >= len(effects):
        return []
    missing = Counter(place.opcode for place, _ in effects) - Counter(each.opcode for each in left)
    defined = {name for each in left for name in _results(each)}
    lost = [
        (place, effect)
        for place, effect in effects
        if place.opcode in missing
        and defined.isdisjoint(_results(place.instruction))
        and not _sets_reserved(place.instruction, trace.target)
    ]
    kept = set(left) if lost else set()
    lost.sort(key=lambda pair: pair[0].instruction in kept)  # show one that is really gone
    return distinct((_violation(trace, place, effect) for place, effect in lost), MAX_IN_CODE)


def _sets_reserved(instruction: MachineInstruction, facts: TargetFacts) -> bool:
    """The pass never deletes one that does, so a pass of the target's own has, on purpose."""
    return not facts.reserved.isdisjoint(registers_written(instruction))


def _results(instruction: MachineInstruction) -> list[str]:
    return [name for name in registers_written(instruction) if name[0] == "%"]


def effects_of(trace: Trace) -> Iterator[tuple[Location, _Effect]]:
    for place in locations_in(blocks_of(trace)):
        if effect := _effect_of(place.instruction, trace.target):
            yield place, effect


def _effect_of(instruction: MachineInstruction, facts: TargetFacts) -> _Effect | None:
    opcode, operands, memory, _ = instruction
    kinds = {operand.kind for operand in operands}
    if opcode.startswith(_MAY_GO) or "block" in kinds:
        return None
    if sequence_role(opcode, facts):
        return _SEQUENCE
    if "mask" in kinds:
        return _CALL
    if any(each.stores for each in memory):
        return _STORE
    if any(each.volatile or each.ordering not in ("", "unordered") for each in memory):
        return _ORDERED_LOAD
    return None if any(operand.defines for operand in operands) else _NO_RESULT


def _violation(trace: Trace, place: Location, effect: _Effect) -> Violation:
    found = Violation(
        NAME,
        "deleted-as-dead",
        f"{place.opcode} {effect.evidence}, but is gone after dead-mi-elimination. That pass "
        "keeps only what has a used result, or is declared to have an effect.",
        fix=effect.fix.format(with_record(place.opcode, trace.target)),
        key=effect.key or opcode_family(place.opcode),
    )
    return in_code(trace, found, (place, "is deleted"))


def _has_both_stages(trace: Trace) -> bool:
    return has_whole_function(trace) and trace.cleaned is not None and trace.cleaned.complete


ORACLE = Oracle(
    NAME,
    "An effect that selection emitted is still there after dead-mi-elimination.",
    "a compile above O0 that goes on after selection",
    _has_both_stages,
    check,
    reads_dags=False,
    has_subject=lambda trace: any(effects_of(trace)),
)
