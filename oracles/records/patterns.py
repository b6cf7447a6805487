"""Patterns that match too much or nothing, and patterns that contradict each other."""

from collections import defaultdict
from collections.abc import Iterator

from dagfuzz.model.tablegen import DagInit, InstructionRecord, Record
from dagfuzz.oracles.records.matches import PatternMatch
from dagfuzz.oracles.records.rule import Mistake
from dagfuzz.oracles.records.target import SEQUENCE_END, SEQUENCE_START, Target

# No two of these compute the same function of two operands.
_COMMUTATIVE = {f"ISD::{name}" for name in ("ADD", "MUL", "AND", "OR", "XOR", "FADD", "FMUL")}
_ORDERED = {
    f"ISD::{name}"
    for name in (
        "SUB", "SHL", "SRL", "SRA", "ROTL", "ROTR", "SDIV", "UDIV", "SREM", "UREM",
        "FSUB", "FDIV", "FREM",
    )
}  # fmt: skip


def _named(match: PatternMatch) -> Record:
    """An anonymous record's number changes with every edit, so its source names it."""
    pattern = match.pattern
    if pattern.name.startswith("anonymous_"):
        return Record(f"Pat<{pattern.source}>", pattern.location)
    return pattern


def _binary_operations(target: Target) -> Iterator[tuple[PatternMatch, InstructionRecord]]:
    """Patterns in which one instruction is one operation on the same two registers."""
    for match in target.matching(*_COMMUTATIVE, *_ORDERED):
        if len(match.emitted) != 1 or match.fragments or _gives_bits(target, match.emitted[0]):
            continue
        result = match.pattern.result
        operands = [target.expander.without_type(o) for o in match.operands]
        given = [target.expander.without_type(o) for o in result.operands or ()]
        if (
            result.operator == match.emitted[0].name
            and all(o.operands is None and _is_any_value(target, o) for o in operands)
            and sorted(o.name for o in operands) == sorted(o.name for o in given)
        ):
            yield match, match.emitted[0]


def _is_any_value(target: Target, leaf: DagInit) -> bool:
    return leaf.operator in target.records.value_types or bool(target.register_class(leaf.operator))


def _gives_bits(target: Target, instruction: InstructionRecord) -> bool:
    """On single bits, add, sub and xor are one operation."""
    kinds = filter(None, (target.register_class(out.operator) for out in instruction.outs))
    return any(name.endswith("i1") for kind in kinds for name in kind.types)


def matches_anything(target: Target) -> Iterator[Mistake]:
    """A register class in a pattern checks only the type, so at the root it matches every node."""
    for match in target.matches:
        is_narrowed = any(fragment.has_predicate for fragment in match.fragments)
        if match.root.operands is None and _is_any_value(target, match.root) and not is_narrowed:
            message = (
                f"has only {match.root} as its source, which matches any node of that type. "
                "A node with no better pattern will become its own operand, or hang selection."
            )
            fix = "Remove the pattern. Moves between registers come from copyPhysReg."
            yield Mistake(_named(match), message, fix)


def matches_nothing(target: Target) -> Iterator[Mistake]:
    """`imm` matches only ISD::Constant, and `timm` only ISD::TargetConstant.

    The sizes of a call frame and each ImmArg are TargetConstants. A ComplexPattern at the root is
    tried only on the opcodes that it lists.
    """
    for match in target.matches:
        complex_pattern = target.records.complex_patterns.get(match.root.operator)
        if complex_pattern and not complex_pattern.roots:
            message = (
                f"has {complex_pattern.name} at its root, which lists no nodes. It is never tried."
            )
            fix = f"List the opcodes that {complex_pattern.name} can match, such as [frameindex]."
            yield Mistake(_named(match), message, fix)
        if not match.node:
            continue
        is_frame = match.opcode in (SEQUENCE_START, SEQUENCE_END)
        for index in range(2) if is_frame else sorted(match.node.immediate_operands):
            if _only_constant(target, match, index) and all(
                _only_constant(target, other, index) for other in target.by_node[match.node]
            ):
                message = (
                    f"matches operand {index} of {match.node.name} with imm, but it is a "
                    'TargetConstant. The pattern never matches: expect "Cannot select".'
                )
                fix = "Write timm, or a TImmLeaf, for that operand."
                yield Mistake(_named(match), message, fix, is_likely=not is_frame)


def _only_constant(target: Target, match: PatternMatch, index: int) -> bool:
    roots = [
        r
        for operand in match.operands[index : index + 1]
        for r, _ in target.expander.roots(operand)
    ]
    return bool(roots) and all(root.operator == "imm" for root in roots)


def commutable(target: Target) -> Iterator[Mistake]:
    """Passes swap the first two register inputs of an isCommutable instruction at will."""
    ordered = [match for match, _ in _binary_operations(target) if match.opcode in _ORDERED]
    compares = [
        match
        for node in target.compares
        for match in target.by_node[node]
        if match.emitted
        and node.operands == 2
        and all(_is_any_value(target, o) and not o.operands for o in match.operands)
    ]
    for match in (*ordered, *compares):
        if "isCommutable" in (instruction := match.emitted[0]).flags:
            message = (
                f"is flagged isCommutable, but selects {match.root.operator}. Its operands will be "
                "swapped, and its result wrong, unless commuteInstructionImpl changes the opcode."
            )
            fix = f"Remove isCommutable from {instruction.name}."
            yield Mistake(instruction, message, fix, is_likely=True)


def two_meanings(target: Target) -> Iterator[Mistake]:
    """One instruction, given the same operands, cannot do two different things."""
    first: dict[tuple[object, ...], tuple[str, PatternMatch]] = {}
    meanings = [(m, m.root.operator, m.operands) for m, _ in _binary_operations(target)]
    for match in target.matching("ISD::LOAD", "ISD::STORE"):
        kind, width = match.access
        is_plain = len(match.emitted) == 1 and not any(f.has_predicate for f in match.fragments)
        if is_plain and kind in ("sextload", "zextload", "truncstore") and width not in ("", "i1"):
            meanings.append((match, kind + width, match.operands))
    for match, meaning, operands in meanings:
        given = match.pattern.result.operands or ()
        if match.pattern.result.operator != match.emitted[0].name or not all(o.name for o in given):
            continue
        key = match.emitted[0], match.pattern.predicates, *(o.operator for o in operands)
        earlier, other = first.setdefault(key, (meaning, match))
        if earlier != meaning:
            message = (
                f"selects {match.emitted[0].name} for {meaning}, and {other.pattern.location} "
                f"selects it for {earlier}. One of the two gives wrong code."
            )
            fix = f"Select another instruction for {meaning}, or have it expanded."
            yield Mistake(_named(match), message, fix)


def shadowed(target: Target) -> Iterator[Mistake]:
    """Of two instructions with one pattern, only one is ever selected."""
    claims = defaultdict(list)
    for match, instruction in _binary_operations(target):
        pattern = match.pattern
        if pattern.name == instruction.name:
            shape = tuple(o.operator for o in (*instruction.outs, *instruction.ins))
            source = tuple(part.operator for part in pattern.source.walk())
            claims[source, shape, pattern.predicates, pattern.added_complexity].append(match)
    for first, *others in claims.values():
        for match in others:
            names = sorted((first.pattern.name, match.pattern.name))
            message = (
                f"has the same pattern as {first.pattern.name}, {match.pattern.source}. "
                "Only one of them is ever selected, and it may be the wrong one."
            )
            fix = f"Correct the operation in the pattern of {' or '.join(names)}."
            yield Mistake(match.pattern, message, fix, is_likely=True)


RULES = (matches_anything, matches_nothing, commutable, two_meanings, shadowed)
