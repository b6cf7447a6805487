"""The rules of LLVM's verifier that an edit can break from a distance."""

import re
from itertools import pairwise

from dagfuzz.model.program import Op, Program
from dagfuzz.model.types import VOID
from dagfuzz.reduce.passes.editing import is_musttail, mirrors_parameters

_ABI_ATTRIBUTE = re.compile(r"byval\(.*\)|sret\(.*\)|inreg|swift\w+")
_ALIGNMENT = re.compile(r"align \d+")


def is_valid(program: Program) -> bool:
    """Whether a tidied edit of a valid program is valid too, and can still return."""
    return (
        any(not block.ops[-1].labels for block in program.blocks)
        and _parameters_fit(program)
        and _special_operands_fit(program)
        and _swifterrors_fit(program)
        and not _calls_data(program)
        and all(
            _musttail_fits(program, op, following)
            for block in program.blocks
            for op, following in pairwise(block.ops)
            if is_musttail(op)
        )
    )


def _parameters_fit(program: Program) -> bool:
    return not any(
        value.type == "token"
        or ("sret" in attributes and program.return_type != VOID)
        or ("returned" in attributes and program.return_type != value.type)
        for value, attributes in program.parameters
    )


def _special_operands_fit(program: Program) -> bool:
    allocas = {op.result for op in program.ops() if op.opcode == "alloca"}
    for op in program.ops():
        callee = op.operands[-1].text if op.call else ""
        if callee.startswith("@llvm.va_start") and not program.variadic:
            return False
        if callee.startswith("@llvm.lifetime") and op.operands[-2] not in allocas:
            return False
        if callee.startswith("@llvm.threadlocal") and not op.operands[0].is_symbol:
            return False
        if "gc.statepoint" in callee and not any(a.startswith("gc ") for a in program.attributes):
            return False
        if "constrained" in callee and "strictfp" not in program.attributes:
            return False
    return program.return_type != "token"


def _calls_data(program: Program) -> bool:
    """The verifier allows it, but no front end calls a variable, and no back end expects it."""
    data = {each.symbol for each in program.globals}
    for op in program.ops():
        is_address = op.call and op.operands[-1].text.startswith("@llvm.threadlocal")
        if op.result and (is_address or op.opcode == "alloca"):
            data.add(op.result.text)
    return any(op.call and op.operands[-1].text in data for op in program.ops())


def _swifterrors_fit(program: Program) -> bool:
    """Error slots are only loaded, stored to and passed as such, and nothing else is so passed."""
    slots = {value for value, attributes in program.parameters if "swifterror" in attributes}
    slots.update(op.result for op in program.ops() if op.result and "swifterror" in op.modifier)
    for op in program.ops():
        attributes = op.call.argument_attributes if op.call else ()
        for index, operand in enumerate(op.operands):
            passed = index < len(attributes) and "swifterror" in attributes[index]
            accessed = (op.opcode, index) in (("load", 0), ("store", 1))
            if not accessed and passed != (operand in slots):
                return False
    return True


def _musttail_fits(program: Program, op: Op, following: Op) -> bool:
    assert op.call is not None
    results = (op.result,) if op.result else ()
    if following.opcode != "ret" or following.operands != results:
        return False
    if op.call.convention != program.convention:
        return False
    if (op.call.fixed_arguments is not None) != program.variadic:
        return False
    attributes = op.call.argument_attributes or ("",) * (len(op.operands) - 1)
    passed = [(v.type, _abi(words)) for v, words in zip(op.operands, attributes, strict=False)]
    received = [(value.type, _abi(words)) for value, words in program.parameters]
    return passed == received or not mirrors_parameters(op)


def _abi(attributes: str) -> list[str]:
    alignment = _ALIGNMENT.findall(attributes) if "byval" in attributes else []
    return _ABI_ATTRIBUTE.findall(attributes) + alignment
