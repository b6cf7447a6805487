"""What in a case's file points at one piece of faulty code, whichever program leads there."""

import re
from collections.abc import Iterator

from dagfuzz.checking.failure_place import back_end, oracle_family
from dagfuzz.checking.trials import EXECUTION
from dagfuzz.llvm.targets import TRIPLES
from dagfuzz.model.finding import Case
from dagfuzz.model.settings import Settings
from dagfuzz.oracles.analysis.keys import wording
from dagfuzz.oracles.convention.handover import NAME as AGREEMENT
from dagfuzz.oracles.oracle import STAGES
from dagfuzz.oracles.values.dag_value.explanation import NAME as DAG_VALUE
from dagfuzz.triage.byte_order import NEEDS_BIG_ENDIAN
from dagfuzz.triage.operations import Operations, operations_in
from dagfuzz.triage.rewrites import NOTHING_NEW

Site = tuple[object, ...]

MAX_OPERATIONS = 10  # a larger case was not shrunk to the end, and has a little of everything

_VERIFIER = "Bad machine code"
_ANALYZE_BRANCH = f"{_VERIFIER}: MBB exits via"  # the verifier asks it after every pass
# Every operation passes the legalizer's check of types, and the end of a switch over opcodes.
_CATCH_ALL = re.compile(r"/crash/(?:unreachable|signal|assertion/LegalizeOp )|/hang")
_USUAL_SYSTEMS = {triple.partition("-")[2] for triple in TRIPLES.values()}
_IN_THE_LEGALIZER = re.compile(r"Legalize\w+\.(?:cpp|h)|ValueTypes?\.|^Do not know how to")
_IN_A_SCHEDULER = re.compile(r"RegReductionPQ|_rr_sort")
_OUTERMOST_FRAME = re.compile(r"(/crash/assertion/.*(?: \| [\w:]+){2}) \| [\w:]+$")
# The strict and the predicated form of an intrinsic are mostly lowered with the plain one.
_FORM = re.compile(r"^llvm\.(experimental\.constrained|vp)\.")
# One function lowers each of these families, as IR or as nodes.
_FAMILIES = {
    re.compile(pattern): name
    for pattern, name in {
        r"\b(?:llvm\.)?(?:(?:rot|fsh)[lr]|[su]shl\.sat|[al]shr|shl|sr[al])\b": "shift",
        r"\b[su](mul|div)\.?fix(?:\.?sat)?\b": r"\1fix",
        r"(?<![a-z])[su](add|sub|mul|div|rem|min|max|shl|cmp|itofp|int_to_fp)": r"\1",
        r"(fpto|fp_to_)[su]": r"\1",
        r"(fcmp|fsetcc)s\b": r"\1",
        r"(?:sign|zero|any)_extend|\b[sz]ext\b": "extend",
        r"(?<![a-z])ll?(?:rint|round)": "lrint",
        r"llvm\.vector\.reduce\.(?=add|mul|and|or|xor)": "",
        r"llvm\.(?:vector\.reduce\.f)?m(?:in|ax)imum\b": "llvm.minimum",
        r"llvm\.(?:fabs|copysign)": "llvm.fabs",
        r"(cannot select) (?:load|store)$": r"\1 access",
        r"\b(?:x86_(?:std|fast|this)call|(?:swift)?tail)cc\b": "callee pops",
    }.items()
}
_SHAPES = frozenset({"vector", "aggregate"})
_NARROW_FLOATS = frozenset({"half", "bfloat"})


def family(text: str) -> str:
    """The text without the sign, direction or saturation of the operations that it names."""
    for pattern, name in _FAMILIES.items():
        text = pattern.sub(name, text)
    return text


def shrunk_operations(case: Case) -> Operations | None:
    is_shrunk_ir = case.llc_settings and case.size <= MAX_OPERATIONS
    return operations_in(case.body) if is_shrunk_ir else None


def sites_of(case: Case) -> Iterator[Site]:
    """Two cases that share one are likely the same bug."""
    settings, operations = case.llc_settings, shrunk_operations(case)
    if settings is None:
        return
    own, place = back_end(settings), case.signature.partition(" [")[0]
    if case.diagnostic and not _CATCH_ALL.search(place):
        yield "place", family(_OUTERMOST_FRAME.sub(r"\1", place))
    if operations is None:
        return
    if _IN_A_SCHEDULER.search(place):
        yield (place.partition("/")[2].partition(" | ")[0],)  # all back ends share them
    if not case.diagnostic and any(name.startswith("llvm.") for name in operations.telling):
        yield own, operations  # one mistake can lose an effect, change a value and fail a run
    kin = frozenset(map(family, operations.telling))
    if kin or family(place) != place:
        yield "family", family(place), kin, operations.types, operations.variants
    if case.oracle in (DAG_VALUE, EXECUTION) and operations.types & _NARROW_FLOATS:
        yield from _narrow_floats(own, place, operations)
    if case.oracle in (AGREEMENT, EXECUTION) and _only_passes_aggregate(operations):
        yield own, "aggregate"  # its caller and its callee, whatever its fields are
    if case.diagnostic:
        yield from _rejections(case, settings, place, operations)
    elif case.oracle == EXECUTION:
        yield from ((own, EXECUTION, each) for each in _wrong_runs(case, settings, operations))
    else:
        yield from _silent(case, place, operations)


def _rejections(
    case: Case, settings: Settings, place: str, operations: Operations
) -> Iterator[Site]:
    shared = (*map(family, operations.telling), *_forms(operations), _rare(operations))
    yield from (("place", place, each) for each in shared if each)
    own, intrinsics = back_end(settings), _intrinsics(operations)
    if len(intrinsics) == 1:  # one mistake can trip any of several checks
        yield own, "rejected", intrinsics, operations.types
        if _IN_THE_LEGALIZER.search(case.diagnostic):  # which all back ends share
            yield "legalizer", intrinsics, wording(case.diagnostic)
            if not operations.types:
                yield "legalizer", intrinsics
    elif operations.telling and _rare(operations):
        yield own, "rejected", operations.telling, operations.types
    if case.diagnostic.startswith("ScheduleDAG") and _rare(operations):
        yield own, "scheduler", _rare(operations)
    if "/unreachable/" in place and intrinsics and not operations.types:
        yield "place", place, "an intrinsic"  # the end of one switch
    if case.diagnostic.startswith(_ANALYZE_BRANCH):
        yield own, case.diagnostic
    elif case.diagnostic.startswith(_VERIFIER) and settings.features:  # an overlooked extension
        yield from ((own, case.diagnostic, each) for each in settings.features.split(","))


def _wrong_runs(case: Case, settings: Settings, operations: Operations) -> Iterator[Site]:
    """A run has no place, so only a rare need of the program tells its cause."""
    if rare := _rare(operations):
        yield from ((form, rare) for form in _forms(operations))
        # Shrinking leaves another system only if it is needed, and each has its own libcalls.
        if (system := settings.triple.partition("-")[2]) not in _USUAL_SYSTEMS:
            yield system, rare
    if settings.features and any(line.startswith(NEEDS_BIG_ENDIAN) for line in case.proof):
        # An extension that was brought up on little-endian alone.
        yield from ((NEEDS_BIG_ENDIAN, each) for each in settings.features.split(","))


def _silent(case: Case, place: str, operations: Operations) -> Iterator[Site]:
    own, rare = place.partition("/")[0], _rare(operations)
    is_order = oracle_family(case.oracle) == "order"
    if is_order and operations.telling:
        whatever_moved = place.removesuffix(" load").removesuffix(" store")
        # Many operations on a vector take a lane out of it in the same way.
        needed = () if operations.types == {"vector"} else operations.telling
        yield "place", whatever_moved, needed, operations.types
    if " into " in case.signature and NOTHING_NEW not in case.signature:
        # With other operands, one combine makes further nodes.
        yield "place", case.signature.removesuffix("]").partition(",")[0]
    if is_order or case.oracle in (DAG_VALUE, "effect-kept"):  # a lost edge shows to each
        where = place.rpartition("/")[2]
        if stage := next(filter(where.startswith, STAGES), None):
            # An asm is only what an access has moved across.
            kin = frozenset(map(family, operations.telling - {"asm"}))
            yield own, stage, kin, operations.types
    if case.oracle == DAG_VALUE and rare and len(operations.telling) == 1:
        yield own, DAG_VALUE, rare, _FORM.sub("llvm.", min(operations.telling))


def _narrow_floats(own: str, place: str, operations: Operations) -> Iterator[Site]:
    """Shared code computes these in `float`, on every back end that lacks them."""
    intrinsics = {family(_FORM.sub("llvm.", n)) for n in operations.telling if "llvm." in n}
    if len(intrinsics) == 1:
        yield _NARROW_FLOATS, *intrinsics
    if place.endswith("/wrong-value/Type-legalized"):
        yield own, place, _rare(operations)


def _intrinsics(operations: Operations) -> frozenset[str]:
    return frozenset(family(name) for name in operations.telling if name.startswith("llvm."))


def _only_passes_aggregate(operations: Operations) -> bool:
    return not operations.telling and "aggregate" in operations.types


def _forms(operations: Operations) -> set[str]:
    return {found[1] for name in operations.telling if (found := _FORM.match(name))}


def _rare(operations: Operations) -> frozenset[str]:
    return operations.types - _SHAPES
