"""Groups cases that look like one bug, on any back end, from what their files say.

Resemblance is no evidence. It decides how cases are shown, and what `--with-duplicates` accepts,
but never whether a run is green.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePath

from dagfuzz.checking.failure_place import back_end, oracle_family
from dagfuzz.checking.trials import EXECUTION
from dagfuzz.model.finding import Case, Finding
from dagfuzz.oracles.analysis.keys import wording
from dagfuzz.oracles.values.dag_value.explanation import NAME as DAG_VALUE
from dagfuzz.oracles.values.dag_value.explanation import REWRITE
from dagfuzz.triage.operations import Operations, operations_in
from dagfuzz.triage.rewrites import NOTHING_NEW

MAX_OPERATIONS = 10  # a larger case was not shrunk to the end, and has a little of everything

_VERIFIER = "Bad machine code"
# Every operation passes the legalizer's check of types, and the end of a switch over opcodes.
_CATCH_ALL = re.compile(r"/crash/(?:unreachable|signal|assertion/LegalizeOp )|/hang")
_IN_A_SCHEDULER = re.compile(r"RegReductionPQ|_rr_sort")
# The strict and the predicated form of an intrinsic are mostly lowered with the plain one.
_FORM = re.compile(r"^llvm\.(experimental\.constrained|vp)\.")
_DIRECTION = re.compile(r"\b(rot|fsh)[lr]\b")  # one function lowers both
_SHAPES = frozenset({"vector", "aggregate"})


def grouped(findings: Iterable[Finding]) -> list[Finding]:
    """The simplest finding of each group, with the others as its duplicates, most urgent first.

    Each duplicate resembles that very finding, so no series of resemblances joins two bugs.
    """
    groups: list[list[Finding]] = []
    by_trait: dict[object, list[int]] = defaultdict(list)
    by_name: dict[tuple[bool, str], list[Finding]] = {}
    for finding in sorted(findings, key=_simplicity):
        case = finding.case
        if stated := by_name.get((case.accepted, PurePath(case.duplicate_of).stem)):
            stated.append(finding)
            continue
        traits = [(case.accepted, case.settings.special_selector, trait) for trait in _traits(case)]
        rivals = sorted({number for trait in traits for number in by_trait[trait]})
        if group := next((groups[n] for n in rivals if _alike(groups[n][0].case, case)), None):
            group.append(finding)
        else:
            for trait in traits:
                by_trait[trait].append(len(groups))
            groups.append(group := [finding])
        if finding.path:
            by_name[case.accepted, finding.path.stem] = group
    joined = (replace(first, duplicates=tuple(others)) for first, *others in groups)
    return sorted(joined, key=lambda finding: finding.rank)


def _traits(case: Case) -> Iterator[object]:
    """Two cases may be duplicates if they share one of these."""
    yield case.signature
    if _names_rewrite(case):  # most combines are shared by all back ends
        yield _rewrite(case)
    yield from _sites(case)
    operations = _operations(case)
    if operations is None:
        return
    # The same symptom, on any back end that shares the code. A call alone says too little there.
    where = None if operations.telling else back_end(case.settings)
    symptom = oracle_family(case.oracle), wording(case.diagnostic)
    intrinsics = [name for name in operations.telling if name.startswith("llvm.")]
    if case.diagnostic or (intrinsics and case.oracle != EXECUTION):
        yield from ((where, symptom, name) for name in operations.core)
    elif operations.telling and case.oracle != EXECUTION:
        # Each back end lowers calls, atomics and shuffles itself, so silence is not symptom enough.
        place = case.signature.partition("/")[2].partition(" [")[0]
        yield from ((place, name) for name in operations.core)
    # Any symptom of one intrinsic at a rare type, on one back end.
    if operations.types:
        yield from ((back_end(case.settings), name) for name in intrinsics)


def _sites(case: Case) -> Iterator[tuple[object, ...]]:
    """What points at one piece of faulty code, whichever operations lead there."""
    place, operations = case.signature.partition(" [")[0], _operations(case)
    own, settings = back_end(case.settings), case.llc_settings
    if settings and case.diagnostic and not _CATCH_ALL.search(place):
        yield "place", place
    if operations is None or settings is None:
        return
    rare = operations.types - _SHAPES
    if case.diagnostic:
        forms = {found[1] for name in operations.telling if (found := _FORM.match(name))}
        yield from (("place", place, each) for each in (*operations.telling, *forms, rare) if each)
    if case.diagnostic.startswith(_VERIFIER) and settings.features:
        yield own, case.diagnostic, settings.features  # an extension that was overlooked
    if _IN_A_SCHEDULER.search(place):
        yield own, place.partition(" | ")[0]
    if oracle_family(case.oracle) == "order" and operations.telling:
        whatever_moved = place.removesuffix(" load").removesuffix(" store")
        yield "place", whatever_moved, operations.telling, operations.types
    if not case.diagnostic and any(name.startswith("llvm.") for name in operations.telling):
        yield own, operations  # one mistake can lose an effect, change a value and fail a run
    if case.oracle == DAG_VALUE and rare and len(operations.telling) == 1:
        yield own, DAG_VALUE, rare, _FORM.sub("llvm.", min(operations.telling))


def _rewrite(case: Case) -> str:
    """It may show at several stages and by several rules, which count only if its name is vague."""
    place, _, rewrite = _DIRECTION.sub(r"\1", case.signature).partition(" [")
    return f"{place.partition('/')[2] * (NOTHING_NEW in rewrite)} [{rewrite}"


def _names_rewrite(case: Case) -> bool:
    return any(line.startswith(REWRITE) for line in case.proof)


def _alike(first: Case, second: Case) -> bool:
    if not set(_sites(first)).isdisjoint(_sites(second)):
        return True
    if _names_rewrite(first) and _names_rewrite(second):
        return _rewrite(first) == _rewrite(second)
    ours, theirs = _operations(first), _operations(second)
    return ours.match(theirs, exactly=False) if ours and theirs else True


def _simplicity(finding: Finding) -> tuple[bool, bool, int, int, str, str]:
    """A case that LLVM does not notice comes first: it names a cause, not a symptom."""
    case = finding.case
    is_later = bool(case.duplicate_of), bool(case.diagnostic)
    return *is_later, case.size, len(case.body), case.signature, str(finding.path)


def _operations(case: Case) -> Operations | None:
    is_shrunk_ir = case.llc_settings and case.size <= MAX_OPERATIONS
    return operations_in(case.body) if is_shrunk_ir else None
