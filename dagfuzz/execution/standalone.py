"""Makes a program fit to run among made-up callers and callees, and beside other programs.

It drops what the program promises of the world outside, since nothing made up keeps such promises.
That leaves a compiler less freedom, never more.
"""

import re
from dataclasses import replace
from typing import Any

from dagfuzz.model.program import Attributes, Global, Op, Parameter, Program, Value
from dagfuzz.semantics.signatures import Signature, call_signature
from dagfuzz.semantics.values import CannotRun

_SHAPING_CODE = re.compile(
    r"optsize|minsize|minsize optsize|strictfp|nounwind|uwtable.*|noredzone|noinline|optnone"
    r'|vscale_range.*|"(?:frame-pointer|stackrealign|disable-tail-calls|target-cpu|target-features)".*'
)
_LOCAL = {"private", "internal", "dso_local", "hidden"}


def standalone(program: Program) -> Program:
    """The program without promises, and with its globals left for the linker to place."""
    symbols: dict[str, dict[Signature, str]] = {}
    defined = {f"@{each.name}" for each in program.definitions}
    in_tables = {symbol for variable in program.globals for symbol in variable.references}

    def plain(op: Op) -> Op:
        if op.call is None or not op.calls_function:
            return op
        call = op.call._replace(
            argument_attributes=tuple(map(_passing, op.call.argument_attributes)),
            result_attributes=_passing(op.call.result_attributes),
            attributes=("strictfp",) * ("strictfp" in op.call.attributes),
        )
        _require_return(call.convention)
        op, callee = op._replace(call=call), op.operands[-1]
        if not callee.is_symbol or callee.text in defined:
            return op
        # A variadic function that is called in two ways is two made-up functions.
        variants = symbols.setdefault(callee.text, {})
        fresh = callee.text + "'" * len(variants)
        symbol = variants.setdefault(call_signature(op, program), fresh)
        return op._replace(operands=(*op.operands[:-1], Value(callee.type, symbol)))

    def bare(function: Program) -> Program:
        if "naked" in function.attributes:
            raise CannotRun("the attribute `naked`")
        _require_return(function.convention)
        return replace(
            function.map_ops(plain),
            parameters=tuple(Parameter(v, _passing(words)) for v, words in function.parameters),
            return_attributes=_passing(function.return_attributes),
            attributes=tuple(filter(_SHAPING_CODE.fullmatch, function.attributes)),
            linkage=() if f"@{function.name}" in in_tables else function.linkage,
        )

    return replace(
        bare(program),
        globals=tuple(map(_declared, program.globals)),
        definitions=tuple(map(bare, program.definitions)),
    )


def _require_return(convention: str) -> None:
    if convention.replace(" ", "") in ("ghccc", "cc10"):
        raise CannotRun("GHC's convention, which does not keep a return address")


def _passing(attributes: Attributes) -> Attributes:
    if attributes.special:
        raise CannotRun(f"the attribute `{attributes.special}`")
    return attributes.passing


def _declared(variable: Global) -> Global:
    """The compiler still sees its initializer, but reserves no memory for it."""
    words = variable.words
    if any(word.startswith("addrspace") for word in words):
        raise CannotRun("a global that is in another address space")
    scope: tuple[str, ...] = () if _LOCAL.isdisjoint(words) else ("dso_local",)
    scope += tuple(word for word in words if word.startswith("thread_local"))
    linkage = "available_externally" if variable.initializer else "external"
    return variable._replace(words=(linkage, *scope, words[-1]))


def processor_of(program: Program) -> dict[str, Any]:
    """The fields of the settings that a function's own attributes override."""
    return dict(re.findall(r'"target-(cpu|features)"="([^"]*)"', " ".join(program.attributes)))
