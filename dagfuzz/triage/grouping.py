"""Groups cases that look like one bug, on any back end, from what their files say.

Resemblance is no evidence. It decides how cases are shown, and what `--with-duplicates` accepts,
but never whether a run is green.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import PurePath

from dagfuzz.checking.failure_place import back_end, oracle_family
from dagfuzz.checking.trials import EXECUTION
from dagfuzz.model.finding import Case, Finding
from dagfuzz.oracles.analysis.keys import wording
from dagfuzz.oracles.values.dag_value.explanation import REWRITE
from dagfuzz.triage.rewrites import NOTHING_NEW
from dagfuzz.triage.sites import family, shrunk_operations, sites_of


def grouped(findings: Iterable[Finding]) -> list[Finding]:
    """The simplest finding of each group, with the others as its duplicates, most urgent first.

    Each duplicate resembles that very finding, or shares a site with one of the group. So no series
    of mere resemblances joins two bugs.
    """
    groups: list[list[Finding]] = []
    by_trait: dict[object, list[int]] = defaultdict(list)
    by_site: dict[object, list[Finding]] = {}
    by_name: dict[tuple[bool, str], list[Finding]] = {}
    for finding in sorted(findings, key=_simplicity):
        case = finding.case
        if stated := by_name.get((case.accepted, PurePath(case.duplicate_of).stem)):
            stated.append(finding)
            continue
        apart = case.accepted, case.settings.special_selector
        sites = [(apart, site) for site in sites_of(case)]
        traits = [(apart, trait) for trait in _traits(case)]
        rivals = sorted({number for trait in traits for number in by_trait[trait]})
        alike = (groups[n] for n in rivals if _alike(groups[n][0].case, case))
        if group := next(chain(filter(None, map(by_site.get, sites)), alike), None):
            group.append(finding)
        else:
            for trait in traits:
                by_trait[trait].append(len(groups))
            groups.append(group := [finding])
        for site in sites:
            by_site.setdefault(site, group)
        if finding.path:
            by_name[case.accepted, finding.path.stem] = group
    joined = (replace(first, duplicates=tuple(others)) for first, *others in groups)
    return sorted(joined, key=lambda finding: finding.rank)


def _traits(case: Case) -> Iterator[object]:
    """Two cases may be duplicates if they share one of these."""
    yield case.signature
    if _names_rewrite(case):  # most combines are shared by all back ends
        yield _rewrite(case)
    operations = shrunk_operations(case)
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
    elif case.llc_settings and case.oracle == EXECUTION:
        # What goes wrong alone explains a larger program that has it.
        yield from ((case.llc_settings.triple, EXECUTION, name) for name in operations.telling)
    # Any symptom of one intrinsic at a rare type, on one back end.
    if operations.types:
        yield from ((back_end(case.settings), name) for name in intrinsics)


def _rewrite(case: Case) -> str:
    """It may show at several stages and by several rules, which count only if its name is vague."""
    place, _, rewrite = family(case.signature).partition(" [")
    return f"{place.partition('/')[2] * (NOTHING_NEW in rewrite)} [{rewrite}"


def _names_rewrite(case: Case) -> bool:
    return any(line.startswith(REWRITE) for line in case.proof)


def _alike(first: Case, second: Case) -> bool:
    if _names_rewrite(first) and _names_rewrite(second):
        return _rewrite(first) == _rewrite(second)
    ours, theirs = shrunk_operations(first), shrunk_operations(second)
    if not (ours and theirs):
        return True
    if first.oracle == second.oracle == EXECUTION and first.signature != second.signature:
        # With no symptom to go by, one operation at two types may well be two bugs.
        return any(
            part.telling < whole.telling and part.types <= whole.types
            for part, whole in ((ours, theirs), (theirs, ours))
        )
    return ours.match(theirs, exactly=False)


def _simplicity(finding: Finding) -> tuple[bool, bool, int, int, str, str]:
    """A case that LLVM does not notice comes first: it names a cause, not a symptom."""
    case = finding.case
    is_later = bool(case.duplicate_of), bool(case.diagnostic)
    return *is_later, case.size, len(case.body), case.signature, str(finding.path)
