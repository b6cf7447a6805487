"""Makes a program fit to run among made-up callers and callees, and beside other programs.

It drops what the program promises of the world outside, since nothing made up keeps such promises.
That leaves a compiler less freedom, never more.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from dagfuzz.model.program import Block, Global, Op, Parameter, Program, Value
from dagfuzz.semantics.scenario import read_variable
from dagfuzz.semantics.signatures import Signature, call_signature, calls_a_function
from dagfuzz.semantics.values import CannotRun

_PASSING = re.compile(r"\b(?:(?:byval|sret)\([^()]*\)|signext|zeroext|inreg|nest|swiftself)(?!\w)")
_ALIGNMENT = re.compile(r"\balign \d+")
_NOT_MODELLED = re.compile(r"\b(?:swifterror|swiftasync|inalloca|preallocated|byref|naked)\b")
_SHAPING_CODE = re.compile(
    r"optsize|minsize|minsize optsize|strictfp|nounwind|uwtable.*|noredzone|noinline|optnone"
    r'|"(?:frame-pointer|stackrealign|disable-tail-calls|target-cpu|target-features)".*'
)
_LOCAL = {"private", "internal", "dso_local", "hidden"}


def standalone(program: Program) -> Program:
    """The program without promises, and with its globals left for the linker to place."""
    symbols: dict[str, dict[Signature, str]] = {}

    def plain(op: Op) -> Op:
        if op.call is None or not calls_a_function(op):
            return op
        call = op.call._replace(
            argument_attributes=tuple(map(_passing, op.call.argument_attributes)),
            result_attributes=_passing(op.call.result_attributes),
            attributes="strictfp" * ("strictfp" in op.call.attributes),
        )
        op, callee = op._replace(call=call), op.operands[-1]
        if not callee.is_symbol:
            return op
        # A variadic function that is called in two ways is two made-up functions.
        variants = symbols.setdefault(callee.text, {})
        fresh = callee.text + "'" * len(variants)
        symbol = variants.setdefault(call_signature(op, bare), fresh)
        return op._replace(operands=(*op.operands[:-1], Value(callee.type, symbol)))

    _refuse_special(" ".join(program.attributes))
    bare = replace(
        program,
        parameters=tuple(Parameter(value, _passing(words)) for value, words in program.parameters),
        return_attributes=_passing(program.return_attributes),
        globals=tuple(map(_declared, program.globals)),
        attributes=tuple(filter(_SHAPING_CODE.fullmatch, program.attributes)),
    )
    return replace(
        bare, blocks=tuple(Block(b.label, tuple(map(plain, b.ops))) for b in bare.blocks)
    )


def _refuse_special(attributes: str) -> None:
    if found := _NOT_MODELLED.search(attributes):
        raise CannotRun(f"the attribute `{found[0]}`")


def _passing(attributes: str) -> str:
    """Those of a value's attributes that decide how it is passed."""
    if not attributes:
        return ""
    _refuse_special(attributes)
    alignment = _ALIGNMENT.findall(attributes) if "byval" in attributes else []
    return " ".join(_PASSING.findall(attributes) + alignment)


def _declared(variable: Global) -> Global:
    type_, align, words = read_variable(variable.definition)
    if any(word.startswith(("thread_local", "addrspace")) for word in words):
        raise CannotRun("a global that is thread-local or in another address space")
    scope = "" if _LOCAL.isdisjoint(words) else "dso_local "
    kind = "constant" if "constant" in words else "global"
    alignment = f", align {align}" if align else ""
    return Global(variable.symbol, f"external {scope}{kind} {type_}{alignment}")


def renamed(program: Program, name: str, symbols: Mapping[str, str]) -> Program:
    def rename(op: Op) -> Op:
        if not any(value.text in symbols for value in op.operands):
            return op
        operands = (Value(type_, symbols.get(text, text)) for type_, text in op.operands)
        return op._replace(operands=tuple(operands))

    return replace(
        program,
        name=name,
        blocks=tuple(Block(b.label, tuple(map(rename, b.ops))) for b in program.blocks),
        globals=tuple(Global(symbols[symbol], text) for symbol, text in program.globals),
    )


def processor_of(program: Program) -> dict[str, Any]:
    """The fields of the settings that a function's own attributes override."""
    return dict(re.findall(r'"target-(cpu|features)"="([^"]*)"', " ".join(program.attributes)))
