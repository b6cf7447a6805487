"""Recognises one bug under several signatures, from the shrunk cases alone.

A signature is chosen before shrinking, so it must keep apart whatever might differ. Afterwards the
program says more. Each twin keeps its own file, and is joined to its case only when findings are
counted, shown or accepted. That makes the result a function of the set of cases, whatever order
they came in. docs/corpus.md states the rules.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from dagfuzz.formats.diagnostics.parts import source_file
from dagfuzz.model.finding import Case, Finding
from dagfuzz.model.settings import Settings
from dagfuzz.oracles.analysis.keys import wording
from dagfuzz.oracles.compiler.crash import KEY_FRAMES
from dagfuzz.triage.suspects import Suspect, suspects_of

# Two cases with one mark are twins, if the second also has all the suspects that the first needs.
_Mark = tuple[object, ...]
_Needs = frozenset[Suspect]

_LOST_CHAIN = ("effect-kept", "effect-order", "memory-order")
_CUT_SEQUENCE = ("call-pairing/no-start", "call-pairing/no-end")
_NODE_CHECKS = ("SelectionDAG.cpp", "DAGCombiner.cpp")
_FRAME_LOWERING = re.compile(r"Frame|CalleeSave|Prologue")
_BAD_NODE = ("crash", "selected", "node-shape")
_BAD_CODE = "Bad machine code: "
_LOST_COPY = f"{_BAD_CODE}Reading virtual register without a def"  # it hung on a dropped chain
_UNDEFINED = "Using an undefined physical register"
_SEQUENCE_SEARCH = re.compile(r"FindCallSeqStart|[Cc]all sequence start")
# These assert or fault on behalf of their callers.
_HELPER = re.compile(
    r"(SelectionDAG|SDValue|SDNode|AP(Int|Float)|[EM]VT|Machine(Instr|Operand|RegisterInfo)\w*"
    r"|TargetLoweringBase|Constant\w*|Small\w+|Dense\w+|std|ISD|KnownBits|Type|DataLayout)::"
)
# A crash whose place is known. With no backtrace or node, a signal or an error could be anywhere.
_PLACED = re.compile(r"crash/(assertion/|unreachable/|signal/.*::|fatal/.* \| )|hang/.*::")
# As with a call, much can go wrong around these, and they are often mere bystanders.
_CALL_LIKE = re.compile(r"patchpoint|stackmap|statepoint|^mem")
_SCHEDULER = re.compile(r"ScheduleDAG|RegReduction|_rr_sort")


def grouped(findings: Iterable[Finding]) -> list[Finding]:
    """One finding for each bug, most urgent first: its simplest case, with the others as twins.

    Each twin is a twin of that very case, so no series of resemblances joins two bugs.
    """
    indexes = {accepted: _Index() for accepted in (False, True)}
    groups: dict[int, list[Finding]] = defaultdict(list)
    ordered = sorted(findings, key=lambda finding: _simplicity(finding.case))
    for position, finding in enumerate(ordered):
        index = indexes[finding.case.accepted]
        first = index.first_twin(finding.case)
        if first is None:
            index.add(finding.case, first := position)
        groups[first].append(finding)
    joined = (replace(first, twins=tuple(others)) for first, *others in groups.values())
    return sorted(joined, key=lambda finding: finding.rank)


class Acceptance:
    """Accepting a case accepts its twins, though not theirs."""

    def __init__(self, cases: Iterable[tuple[Path, Case]]) -> None:
        accepted = [(path, case) for path, case in cases if case.accepted]
        accepted.sort(key=lambda pair: _simplicity(pair[1]))
        self._paths = [path for path, _ in accepted]
        self._signatures = {case.signature for _, case in accepted}
        self._index = _Index()
        for position, (_, case) in enumerate(accepted):
            self._index.add(case, position)

    def covers(self, case: Case) -> bool:
        return case.signature in self._signatures or self.applied(case).accepted

    def applied(self, case: Case) -> Case:
        """The case as it is to be shown. Its file stays as it is."""
        first = self._index.first_twin(case) if self._paths and not case.accepted else None
        if first is None:
            return case
        return replace(case, accepted=True, note=f"A twin of {self._paths[first]}")


class _Index:
    def __init__(self) -> None:
        self._holders: dict[_Mark, list[tuple[int, _Needs]]] = {}

    def add(self, case: Case, number: int) -> None:
        for mark, needs in _traits(case)[1].items():
            self._holders.setdefault(mark, []).append((number, needs))

    def first_twin(self, case: Case) -> int | None:
        suspects, marks = _traits(case)
        holders = (holder for mark in marks for holder in self._holders.get(mark, ()))
        return min((number for number, needs in holders if needs <= suspects), default=None)


def _simplicity(case: Case) -> tuple[int, bool, int, int, str]:
    """Of equals, a case that LLVM does not notice comes first: it names a cause, not a symptom."""
    return len(_traits(case)[0]), bool(case.diagnostic), case.size, len(case.body), case.signature


@lru_cache(maxsize=1 << 15)  # a large corpus is read several times over
def _traits(case: Case) -> tuple[_Needs, dict[_Mark, _Needs]]:
    """The reference engine's faults are told apart exactly, and a wrong result by its program."""
    if not isinstance(case.settings, Settings) or case.oracle == "execution":
        return frozenset(), {}
    suspects, scheduler = suspects_of(case), case.settings.scheduler
    back_end, symptom = case.signature.partition("/")[0], _symptom(case)
    marks: dict[_Mark, _Needs] = {}
    for mark in _same_crash(case, symptom, suspects, scheduler):
        marks[None, *mark] = frozenset()
    for mark in _same_symptom(case, symptom, suspects):
        marks[back_end, *mark] = frozenset()
    for mark in _same_cause(case, suspects, scheduler):
        marks[back_end, *mark] = suspects
    return suspects, marks


def _symptom(case: Case) -> str:
    """The signature without its back end, or the caller of the function that is at fault."""
    symptom = case.signature.partition("/")[2]
    parts = symptom.split(" | ")
    is_in_header = case.oracle == "crash" and source_file(case.diagnostic).endswith(".h")
    frames = parts if symptom.startswith("crash/signal/") else parts[2:] * is_in_header
    if len(frames) >= KEY_FRAMES and not _HELPER.match(frames[-2]):
        return " | ".join(parts[:-1])
    return symptom


def _same_crash(case: Case, symptom: str, suspects: _Needs, scheduler: str) -> Iterator[_Mark]:
    """On any back end: a crash at one place in the code that they share, on one construct."""
    if _PLACED.match(symptom):
        place = symptom, source_file(case.diagnostic)
        yield from ((place, construct) for construct in _constructs(suspects))
        if scheduler and _SCHEDULER.search(" ".join(place)):
            yield _culprit(case, symptom) or place, "another scheduler"
    # What node-shape catches, LLVM's own assertions would catch in any back end.
    if case.oracle == "node-shape" or source_file(case.diagnostic) in _NODE_CHECKS:
        yield from (("malformed node", each) for each in suspects if _is_rare_intrinsic(each))
    if symptom == "call-nesting/stack-pointer-moved":  # the shared expansion of stackrestore
        yield (symptom,)


def _culprit(case: Case, symptom: str) -> str:
    """The function that used a bad pointer or index, whether that faulted or a helper asserted."""
    parts = symptom.split("/", 2)[-1].split(" | ")
    if symptom.startswith("crash/signal/"):
        return parts[0]
    return "".join(parts[2:3]) if source_file(case.diagnostic).endswith(".h") else ""


def _same_symptom(case: Case, symptom: str, suspects: _Needs) -> Iterator[_Mark]:
    """On one back end: one symptom, but for the caller, the opcode or the pass that met it."""
    if case.oracle == "crash":
        yield ("no start of a sequence" if _SEQUENCE_SEARCH.search(symptom) else symptom,)
    elif case.diagnostic.startswith(f"{_BAD_CODE}MBB "):  # any pass can expose a branch's flags
        yield (wording(case.diagnostic),)
    elif case.diagnostic.startswith(_BAD_CODE):
        yield from ((wording(case.diagnostic), construct) for construct in _constructs(suspects))
    elif taken := re.search(r"chain taken by \w+ISD::\w+", symptom):  # one lowering, at any stage
        yield (taken[0],)
    elif case.oracle not in (*_LOST_CHAIN, "selected", "hang"):
        yield from ((_rule(symptom), construct) for construct in _constructs(suspects))


def _same_cause(case: Case, suspects: _Needs, scheduler: str) -> Iterator[_Mark]:
    """On one back end: one mistake, whose symptom depends on what happens to be near it."""
    lost_a_chain = case.oracle in _LOST_CHAIN or case.diagnostic.startswith(_LOST_COPY)
    lost_a_chain |= case.signature.endswith(_CUT_SEQUENCE)
    misuses_register = case.oracle.startswith("physreg") or _UNDEFINED in case.diagnostic
    for suspect in suspects:
        if _CALL_LIKE.search(suspect.name):
            continue
        if suspect.kind == "saves":
            if _FRAME_LOWERING.search(f"{case.signature} {case.diagnostic}"):
                yield "bad frame", suspect
        elif suspect.kind == "argument":
            if case.oracle == "crash":
                yield "bad argument", suspect
        elif misuses_register and suspect.name == "callbr":
            yield "bad register", suspect
        elif lost_a_chain and suspect.kind != "operation":
            yield "lost chain", suspect
        elif case.oracle in _BAD_NODE and _is_rare_intrinsic(suspect):
            yield "bad node", suspect, scheduler


def _rule(symptom: str) -> str:
    return "/".join(symptom.split("/")[:2])


def _is_rare_intrinsic(suspect: Suspect) -> bool:
    return suspect.kind == "intrinsic" and bool(suspect.rare_types)


def _constructs(suspects: _Needs) -> set[object]:
    """An intrinsic or an atomic is telling at any type, another operation only at a rare one."""
    return {
        suspect.name if suspect.kind in ("intrinsic", "atomic") else suspect
        for suspect in suspects
        if suspect.kind not in ("shuffle", "argument", "saves")
    }
