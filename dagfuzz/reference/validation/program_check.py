"""Refuse a program that Toy cannot compile, so that the engine itself may trust its input."""

import re
from functools import lru_cache

from dagfuzz.errors import InputError
from dagfuzz.model.program import Block, Op, Program, Value
from dagfuzz.model.types import VOID
from dagfuzz.reference.dag.opcodes import CONDITIONS
from dagfuzz.reference.toy.profile import PROFILE
from dagfuzz.reference.toy.registers import REGISTER_TYPES, SCALAR_SIZES

_STORED = "i8|i16|i32|ptr"
_HELD = f"i1|{_STORED}"

# An opcode, the type of its result, and those of its operands.
_SIGNATURES = [
    re.compile(signature)
    for signature in (
        r"(?:add|sub|mul|and|or|xor|shl|lshr|ashr|[su]div|[su]rem) (i8|i16|i32) \1 \1",
        rf"icmp i1 ({_STORED}) \1",
        rf"select ({_HELD}) i1 \1 \1",
        r"[sz]ext (i8 i1|i16 (i1|i8)|i32 (i1|i8|i16))",
        r"trunc (i8 (i16|i32)|i16 i32)",
        rf"load ({_STORED}) ptr",
        rf"store void ({_STORED}) ptr",
        r"getelementptr ptr ptr (i8|i16|i32)",
        r"alloca ptr",
        rf"phi ({_HELD})( \1)+",
        rf"call (void|{_HELD})( ({_HELD}))* ptr",
        r"br void( i1)?",
        rf"ret void( ({_HELD}))?",
    )
]
_INTRINSICS = {
    f"@{intrinsic.name}": (intrinsic.result, *intrinsic.arguments, "ptr")
    for intrinsic in PROFILE.intrinsics
}
_CONSTANT = re.compile(r"-?[0-9]{1,20}|true|false|null|@[\w.]+")


def check_program(program: Program) -> None:
    values = [parameter.value for parameter in program.parameters]
    types = {value.type for value in values} | {program.return_type} - {VOID}
    if unknown := sorted(types - REGISTER_TYPES.keys()):
        raise InputError(f"the reference target has no type {unknown[0]}")
    if program.variadic or not program.blocks:
        raise InputError("the reference target needs a function with a body and fixed parameters")
    _check_control_flow(program)
    defined = set(values)
    for block in program.blocks:
        for op in block.ops:
            if problem := _problem(op, program, block):
                raise InputError(f"the reference target cannot compile {problem}")
            if op.opcode != "phi":
                _check_operands(op, defined)
            if op.result:
                defined.add(op.result)
    for op in program.ops():
        if op.opcode == "phi":
            _check_operands(op, defined)


def _check_control_flow(program: Program) -> None:
    predecessors: dict[str, set[str]] = {block.label: set() for block in program.blocks}
    for label, ops in program.blocks:
        ends = [op for op in ops if op.traits.terminator]
        if not ops or len(ends) != 1 or ends[0] is not ops[-1]:
            raise InputError(f"block {label} must end in its only `br` or `ret`")
        for successor in ops[-1].labels:
            if successor not in predecessors or successor == program.blocks[0].label:
                raise InputError(f"block {label} cannot branch to {successor}")
            predecessors[successor].add(label)
    for label, ops in program.blocks:
        if any(op.opcode == "phi" and set(op.labels) != predecessors[label] for op in ops):
            raise InputError(f"a phi in block {label} does not list the block's predecessors")


def _check_operands(op: Op, defined: set[Value]) -> None:
    for value in op.operands:
        if value not in defined and not _CONSTANT.fullmatch(value.text):
            raise InputError(f"`{value.type} {value.text}` is no constant, and is not defined yet")


def _problem(op: Op, program: Program, block: Block) -> str:
    """What is wrong with an operation, or nothing."""
    types = (op.type, *[value.type for value in op.operands])
    if not _is_known(op.opcode, types):
        return f"`{types[0]} {op.opcode}({', '.join(types[1:])})`"
    match op.opcode:
        case "icmp" if op.modifier not in CONDITIONS:
            return f"the comparison `{op.modifier}`"
        case "load" | "store" if op.access is None or op.access.ordering:
            return f"an atomic {op.opcode}"
        case "alloca" if block is not program.blocks[0]:
            return "an alloca outside the entry block"
        case "alloca" | "getelementptr" if op.element.element not in SCALAR_SIZES:
            return f"`{op.opcode} {op.element}`"
        case "ret" if types[-1] != program.return_type:
            return f"`ret {types[-1]}` in a function that returns {program.return_type}"
        case "call":
            return _call_problem(op, types)
    return ""


def _call_problem(op: Op, types: tuple[str, ...]) -> str:
    if not op.calls_function and _INTRINSICS.get(op.callee) != types:
        return f"this call of {op.callee}"
    if op.is_musttail:
        return "a musttail call"
    for attributes in op.call.argument_attributes if op.call else ():
        if (pointee := attributes.byval) and pointee.element not in SCALAR_SIZES:
            return f"`byval({pointee})`"
    return ""


@lru_cache(maxsize=4096)
def _is_known(opcode: str, types: tuple[str, ...]) -> bool:
    signature = " ".join((opcode, *types))
    return any(known.fullmatch(signature) for known in _SIGNATURES)
