"""Common operations with no pattern.

C++ can select or expand any of them, so each finding is only likely. A rule speaks only where a
neighbouring operation does have a pattern.
"""

from collections.abc import Iterator

from dagfuzz.model.tablegen import Record
from dagfuzz.oracles.records.matches import PatternMatch
from dagfuzz.oracles.records.rule import Mistake, listed
from dagfuzz.oracles.records.target import (
    CALL_NAME,
    RETURN_NAME,
    SEQUENCE_END,
    SEQUENCE_START,
    Target,
)

_CANNOT_SELECT = 'Unless C++ handles it, expect "Cannot select".'

# A target that has patterns for the rest of a family has little reason to leave one out.
_FAMILIES = (
    ("ISD::ADD", "ISD::SUB", "ISD::AND", "ISD::OR", "ISD::XOR"),
    ("ISD::SHL", "ISD::SRL", "ISD::SRA"),
    ("ISD::LOAD", "ISD::STORE"),
    (SEQUENCE_START, SEQUENCE_END),
)


def _missing(name: str, beside: PatternMatch, message: str, fix: str) -> Mistake:
    """What has no record is reported at its nearest neighbour."""
    return Mistake(
        Record(name, beside.pattern.location._replace(multiclass=None)),
        message,
        fix,
        is_likely=True,
    )


def missing_load_or_store(target: Target) -> Iterator[Mistake]:
    """The combiner makes an extload of a narrow load whose high bits are unused.

    The legalizer cannot expand that into a zextload or sextload of the same width.
    """
    accesses: dict[tuple[str, str], PatternMatch] = {}
    for match in target.matching("ISD::LOAD", "ISD::STORE"):
        accesses.setdefault(match.access, match)
    if any(not kind for kind, _ in accesses):  # a C++ predicate, which may accept any kind
        return
    in_registers = {t for kind in target.records.register_classes.values() for t in kind.types}
    for width in sorted({"i8", "i16", "i32"} - in_registers):
        loads = [accesses.get((kind, width)) for kind in ("zextload", "sextload", "extload")]
        load = next((match for match in loads if match and match.emitted), None)
        if not load:
            continue
        message = f"has no pattern, though {''.join(load.access)} has. {_CANNOT_SELECT}"
        fixes = {
            "extload": f"Add a Pat that selects {load.emitted[0].name} for this extending load.",
            "zextload": "Add a pattern for this extending load, or expand it: setLoadExtAction.",
            "truncstore": "Add a pattern for this truncating store.",
        }
        for kind, fix in fixes.items():
            if (kind, width) not in accesses and (kind, "") not in accesses:
                yield _missing(kind + width, load, message, fix)


def missing_operation(target: Target) -> Iterator[Mistake]:
    """These are legal by default, and nearly every program has them."""
    for family in _FAMILIES:
        absent = [opcode for opcode in family if not target.matching(opcode)]
        if len(absent) == 1:
            others = [opcode for opcode in family if opcode not in absent]
            message = f"has no pattern, though {listed(others)} can be selected. {_CANNOT_SELECT}"
            fix = f"Add a pattern for {absent[0]}."
            yield _missing(absent[0], target.matching(*others)[-1], message, fix)
    added = target.matching("ISD::ADD")
    if added and not any(
        match.opcode == "ISD::Constant" or not match.node for match in target.matches
    ):
        message = f"has no pattern, so no constant can be put in a register. {_CANNOT_SELECT}"
        yield _missing("ISD::Constant", added[0], message, "Add a pattern for (i32 imm:$value).")
    conditional = [m for b in target.conditional_branches for m in target.by_instruction[b]]
    if conditional and not target.matching("ISD::BR"):
        message = f"has no pattern, though conditional branches have. {_CANNOT_SELECT}"
        yield _missing(
            "ISD::BR", conditional[0], message, "Give the jump the pattern (br bb:$dest)."
        )


def missing_call_or_return(target: Target) -> Iterator[Mistake]:
    """Every function returns, and most call: these nodes are declared in order to be matched."""
    mentioned = {name for match in target.matches for name in match.operators}
    for node in target.records.nodes.values():
        is_needed = CALL_NAME.fullmatch(node.opcode) or RETURN_NAME.fullmatch(node.opcode)
        if is_needed and node.name not in mentioned:
            fix = f"Give an instruction a pattern for {node.name}."
            yield Mistake(node, f"is in no pattern. {_CANNOT_SELECT}", fix, is_likely=True)


def missing_callee(target: Target) -> Iterator[Mistake]:
    """A direct call names a global, and a libcall, such as to memcpy, an external symbol."""
    kinds = {"tglobaladdr": "a direct call", "texternalsym": "a libcall"}
    matches = [match for node in target.calls for match in target.by_node[node]]
    for (kind, call), other in zip(kinds.items(), reversed(kinds), strict=True):
        beside = next((match for match in matches if other in match.operators), None)
        if beside and beside.node and not any(kind in match.operators for match in target.matches):
            name = f"({beside.node.name} {kind})"
            message = f"has no pattern, though {other} has. So {call} cannot be selected as one."
            result = f"({beside.emitted[0].name} {kind}:$f)"
            fix = f"Add `def : Pat<({beside.node.name} {kind}:$f), {result}>;`."
            yield _missing(name, beside, message, fix)


RULES = (missing_load_or_store, missing_operation, missing_call_or_return, missing_callee)
