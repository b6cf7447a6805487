"""Whether a profile declares a failure as a missing feature. Every other failure is a finding.

An entry covers a failure in one of two ways: it quotes what the back end said, or the program does
nothing but what the entry names. Merely containing such an operation is not enough, since another
may be the one that failed.
"""

import re

from dagfuzz.checking.checker import Outcome
from dagfuzz.formats.diagnostics.parts import read_unselected
from dagfuzz.formats.ir_reader import ModuleReader
from dagfuzz.model.dag import Dag
from dagfuzz.model.engine import Subject
from dagfuzz.model.profile import Profile, Unsupported, type_family
from dagfuzz.model.program import Op, Program
from dagfuzz.model.trace import Diagnostic
from dagfuzz.strategies.construct import CONSTRUCTS

_REFUSALS = ("error", "fatal", "cannot-select", "assertion", "unreachable")
# These bring an operation its operands and take its result away.
_CARRIERS = ("load", "store", "ret")
# The node that the selector or a legalizer gave up on.
_NODE = re.compile(
    r"(?:Cannot select|^\w+(?: Op)?(?: #\d+)?): (?:t\d+|0x\w+): "
    r"([^\s,]+)\S* = (<<.*?>>|[\w:.]+)(.*)",
    re.M,
)
_NODE_DETAIL = re.compile(r"\b(?:(?:any|s|z)ext from|trunc to) \w+|\bset\w+(?=:ch)")
# From the name of an intrinsic to that of its construct.
_RENAMINGS = (
    (r"experimental\.constrained\.", "strict."),
    (r"experimental\.|vector\.", ""),
    (r"(\w+)\.with\.overflow", r"overflow.\1"),
    (r"(floor|ceil|trunc|rint|nearbyint|round|roundeven)$", r"round.\1"),
)


def declared_gap(subject: Subject, outcome: Outcome, profile: Profile) -> Unsupported | None:
    """The entry that declares this failure, in a profile narrowed to the outcome's settings."""
    said = outcome.diagnostic
    if said is None or said.kind not in _REFUSALS or isinstance(subject, Dag):
        return None
    # After an orderly error the back end goes on, and what it makes then means nothing.
    broken = {violation.oracle for violation in outcome.verdict.violations}
    if said.kind != "error" and broken - {"crash", "selected"}:
        return None
    errors = [each for each in outcome.trace.diagnostics[1:] if each.kind == "error"]
    parts = ModuleReader(subject).module() if isinstance(subject, str) else [subject]
    ops = [op for part in parts if isinstance(part, Program) for op in part.ops()]
    gaps = [_entry_for(ops, each, profile) for each in (said, *errors)]
    return gaps[0] if all(gaps) else None


def is_left_out(op: Op, profile: Profile) -> bool:
    """Whether a profile, narrowed to some settings, keeps this operation from the generator."""
    construct = CONSTRUCTS.get(_construct_of(op))
    if construct and profile.features is not None and construct.feature not in profile.features:
        return True
    return any(_names(gap, op) for gap in profile.unsupported)


def complaint(said: Diagnostic) -> str:
    """A diagnostic as `says` quotes it: "Cannot select: i16 = load anyext from i8"."""
    node = _NODE.search(f"{said.summary}\n{said.text}")
    if node is None:
        return said.summary
    opening = "Cannot select:" if said.kind == "cannot-select" else said.summary
    return " ".join([opening, node[1], "=", node[2], *_NODE_DETAIL.findall(node[3])])


def _entry_for(ops: list[Op], said: Diagnostic, profile: Profile) -> Unsupported | None:
    for gap in profile.unsupported:
        if any(_quotes(phrase, said) for phrase in gap.says) or _is_only(ops, gap, said):
            return gap
    return None


def _quotes(phrase: str, said: Diagnostic) -> bool:
    """The type of the node may be left out of a phrase. For "Cannot select", nothing else may."""
    words = complaint(said)
    forms = words, re.sub(r" \S+ = (?!.* = )", " ", words)
    if said.kind == "cannot-select":
        return phrase in forms
    return any(re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", form) for form in forms)


def _is_only(ops: list[Op], gap: Unsupported, said: Diagnostic) -> bool:
    """Whether the program has the gap's operations, and no other that can have failed."""
    named = [op for op in ops if _names(gap, op)]
    others = {_construct_of(op) for op in ops if op not in named}
    unselected = read_unselected(said.summary).opcode
    return bool(named) and others.issubset(_CARRIERS) and unselected not in others


def _names(gap: Unsupported, op: Op) -> bool:
    name = _construct_of(op)
    feature = CONSTRUCTS[name].feature if name in CONSTRUCTS else ""
    types = [value.type for value in (*op.operands, op.result) if value]
    if not gap.constructs:  # a type that is missing altogether is missing as a lane too
        types += [type_.element for type_ in types if type_.is_vector]
    families = set(map(type_family, types))
    return (
        bool(gap.constructs or gap.types)
        and (not gap.constructs or name in gap.constructs or feature in gap.constructs)
        and (not gap.types or not families.isdisjoint(gap.types))
    )


def _construct_of(op: Op) -> str:
    if name := op.intrinsic:
        for start, replacement in _RENAMINGS:
            name = re.sub(f"^(?:{start})", replacement, name)
        return name
    if op.opcode == "atomicrmw":
        return f"atomicrmw.{op.modifier.split()[-1]}"
    if op.opcode in ("load", "store") and op.access and op.access.ordering:
        return f"atomic-{op.opcode}"
    return op.opcode
