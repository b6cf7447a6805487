"""Registers, calls and branches: where values enter and leave a block."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from dagfuzz.model.dag import GLUE, Node, Operand, Use
from dagfuzz.semantics.dag.conditions import truth_of
from dagfuzz.semantics.dag.lanes import Lane, Loose, Unknown, Value, field, splat
from dagfuzz.semantics.dag.state.inputs import ENTRY
from dagfuzz.semantics.dag.state.memory import Run
from dagfuzz.semantics.dag.translation.libcalls import (
    COMPARISON,
    ONLY_COMPUTES,
    libcall_named,
    perform,
)
from dagfuzz.semantics.dag.translation.roles import alloca_of
from dagfuzz.semantics.dag.translation.steps import RUN, Term
from dagfuzz.semantics.dag.types import BOOLEAN, ValueType, require, scalar

if TYPE_CHECKING:
    from dagfuzz.semantics.dag.translation import Translation
    from dagfuzz.semantics.dag.translation.accesses import Meaning


_UNREAD = Unknown("a register that the first DAG does not read")


class Callee(NamedTuple):
    """The call that a glued copy takes its register from."""

    name: str
    result: Term | None = None  # all that a libcall returns; None for a call of the program's
    taken: int = 0  # by earlier copies


def register_of(t: Translation, node: Node) -> str:
    leaf = t.leaf(node.operands[1]) if len(node.operands) > 1 else None
    return leaf.detail.strip() if leaf and leaf.opcode == "Register" else ""


def glued_before(t: Translation, node: Node) -> Node | None:
    last = node.operands[-1] if node.operands else None
    source = t.nodes[last.node] if isinstance(last, Use) else None
    is_glue = isinstance(last, Use) and source and source.types[last.result] == GLUE
    return source if is_glue else None


def symbol_of(t: Translation, node: Node, depth: int = 3) -> str:
    """The external symbol that a call names, perhaps through a wrapper or the GOT."""
    for operand in node.operands:
        if (leaf := t.leaf(operand)) and leaf.opcode.endswith("ExternalSymbol"):
            return leaf.detail.split("'")[1]
    uses = [each for each in node.operands if isinstance(each, Use)] if depth else []
    values = (t.nodes[use.node] for use in uses if t.term(use).type.bits > 1)
    return next(filter(None, (symbol_of(t, each, depth - 1) for each in values)), "")


def _input(t: Translation, node: Node, key: tuple[str, str], type_: ValueType) -> Term:
    roles, name = t.roles, node.name

    def read(run: Run) -> Value:
        registers = run.input.registers
        if key not in registers:
            if not run.is_first:
                return splat(type_, _UNREAD)
            registers[key] = run.input.draw(type_, roles.of(name))
        return registers[key]

    if not type_.bits or t.block.inputs.setdefault(key, type_) != type_:
        return t.unknown(type_, f"a register of type {node.types[0]}")
    t.sources[name] = key
    return t.apply(read, type_, RUN)


def argument(t: Translation, node: Node, number: int) -> Term:
    return _input(t, node, (ENTRY, f"argument {number}"), t.type(node.types[0]))


def _copy_from(t: Translation, node: Node) -> Sequence[Term]:
    register, type_ = register_of(t, node), t.type(node.types[0])
    callee = t.callees.get(node.operands[0][0]) if glued_before(t, node) else None
    if callee and register.startswith("$"):
        t.callees[node.name] = callee._replace(taken=callee.taken + 1)
        if callee.result is None:
            return [_input(t, node, (callee.name, register), type_)]
        return [_returned(t, node, callee.result, callee.taken)]
    if copied := t.roles.forwarded.get(node.name):
        require(t.term(copied).type == type_)
        return [t.term(copied)]
    if register.startswith("%") and node.name not in t.roles.forwarded:
        return [_input(t, node, (ENTRY, register), type_)]
    return [t.register(register, type_)]


def _returned(t: Translation, node: Node, whole: Term, part: int) -> Term:
    type_, role = t.type(node.types[0]), t.roles.of(node.name)
    is_other_float = type_.element.is_float and type_.bits != whole.type.bits
    if not whole.type.bits or not type_.bits or type_.lanes or is_other_float:
        return t.apply(lambda value: splat(type_, _doubt(value, node)), type_, whole)
    if whole.type is COMPARISON and role.zero_above:
        whole = t.resized(whole, scalar(role.zero_above))
    if type_.bits <= whole.type.bits:
        is_reversed = t.dialect.big_endian and whole.type is not COMPARISON
        index = whole.type.bits // type_.bits - 1 - part if is_reversed else part
        require(index >= 0)
        return t.apply(partial(field, shift=index * type_.bits, bits=type_.bits), type_, whole)
    if role.zero_above or role.sign_above:  # the wider assertion is the one about the call
        kind = "zero" if role.zero_above > role.sign_above else "sign"
    else:  # `fp_to_fp16` gives zeros above its bits, and so does the call that replaces it
        kind = "zero" if whole.type.element.is_float else "any"
    return t.resized(whole._replace(type=scalar(whole.type.bits)), type_, kind)


def _doubt(value: Lane, node: Node) -> Unknown:
    return value if type(value) is Unknown else Unknown(f"a libcall that returns {node.types[0]}")


def _copy_to(t: Translation, node: Node) -> Sequence[Term]:
    t.results[node.name, register_of(t, node)] = t.term(node.operands[2])
    return []


def hand_over(t: Translation, node: Node) -> None:
    """On some targets the operands of a call or a return are its arguments or its results."""
    for at, operand in enumerate(node.operands):
        if isinstance(operand, Use) and t.term(operand).type.bits > 1:
            t.results[node.name, f"operand {at} of {node.opcode}"] = t.term(operand)


def call(t: Translation, node: Node) -> Sequence[Term]:
    sequence = t.sequence_of(node)
    if t.is_first:
        t.block.calls.add(node.name)
    if node.name not in t.block.calls:
        _libcall(t, node, sequence)
        return [t.unknown(t.type(each), node.opcode) for each in t.value_types(node)]
    t.calls.add(node.name)
    t.callees[node.name] = Callee(node.name)
    hand_over(t, node)
    t.effect(lambda run: run.call(node.name, sequence))
    types = enumerate(map(t.type, t.value_types(node)))
    return [_input(t, node, (node.name, f"result {at}"), type_) for at, type_ in types]


def _libcall(t: Translation, node: Node, sequence: str) -> None:
    name = symbol_of(t, node)
    usual = t.block.definitions.libcalls.get(name, name)
    arguments: list[Term] = []
    copy = glued_before(t, node)
    while copy and copy.opcode == "CopyToReg":
        arguments.insert(0, t.term(copy.operands[2]))
        copy = glued_before(t, copy)
    if not arguments:  # on some targets they are its operands
        operands = (t.term(each) for each in node.operands[1:] if t.term(each).type.bits)
        t.effect(lambda run, *values: run.forget_temporaries(Unknown(name), values), *operands)
    types = [each.type for each in arguments]
    doubt = Unknown(name or node.opcode)
    if t.is_selected:
        t.effect(partial(_forget_if_unknown, sequence), *arguments)
    libcall = libcall_named(usual, t.dialect) if t.block.has_usual_libcalls else None
    if libcall and all(each.bits and not each.lanes for each in types):
        compute = partial(perform, libcall, name, types, sequence)
        result = t.apply(compute, libcall.result, RUN, *arguments)
    else:
        result = t.constant(t.type(""), doubt)
        # One that takes a pointer on the stack may write any temporary.
        if (libcall or ONLY_COMPUTES.fullmatch(usual)) and sequence not in t.has_stack_arguments:
            t.effect(lambda run, *values: run.forget_temporaries(doubt, values), *arguments)
        else:
            t.effect(lambda run: run.forget(doubt))
    t.callees[node.name] = Callee(node.name, result)


def _forget_if_unknown(sequence: str, run: Run, *values: Value) -> None:
    """An instruction with no meaning may have made the address at which a libcall stores."""
    passed = (*values, *run.outgoing[sequence].values())
    if doubt := next((each for each in passed if type(each) is Unknown), None):
        run.forget(doubt)


def block_of(t: Translation, operand: Operand) -> str:
    leaf = t.leaf(operand)
    return leaf.detail if leaf and leaf.opcode == "BasicBlock" else ""


def branch(t: Translation, node: Node, condition: Term, target: str) -> None:
    """Of the branches of a block, the first that is taken counts."""

    def take(run: Run, is_taken: Lane) -> None:
        if type(is_taken) is Loose:
            run.is_branch_loose |= bool(is_taken.mask & 1) and run.branch == ""
            is_taken = is_taken.bits
        if run.branch == "":
            run.branch = (target if is_taken & 1 else "") if type(is_taken) is int else is_taken

    require(target and not condition.type.lanes)
    t.branches.append(node.name)
    if t.known(condition) is None:
        t.targets.add(target)
    t.effect(take, condition)


def _branch(t: Translation, node: Node, operands: Sequence[Term]) -> Sequence[Term]:
    values = operands
    if node.opcode == "br_cc":
        code = t.leaf(node.operands[1])
        values = [t.one("setcc", BOOLEAN, *values[:2], code=code.opcode if code else "")]
    target = next(filter(None, (block_of(t, operand) for operand in node.operands)), "")
    if values and values[0].type.bits > 1:
        values = [t.apply(truth_of(values[0].type, t.dialect), values[0].type, values[0])]
    branch(t, node, values[0] if values else t.number(BOOLEAN, 1), target)
    return []


def _lifetime_end(t: Translation, _: Node, operands: Sequence[Term]) -> Sequence[Term]:
    t.effect(lambda run, address: run.end_lifetime(address), operands[0])
    return []


COPIES = {"CopyFromReg": _copy_from, "CopyToReg": _copy_to}
MEANINGS: dict[str, Meaning] = {
    **dict.fromkeys(("br", "brcond", "br_cc"), _branch),
    "dynamic_stackalloc": lambda t, node, _: [t.term(alloca_of(node))],
    "lifetime.end": _lifetime_end,
    "merge_values": lambda t, node, operands: operands,
}
