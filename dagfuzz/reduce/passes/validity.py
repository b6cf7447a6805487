"""The rules of LLVM's verifier that an edit can break from a distance."""

from itertools import pairwise

from dagfuzz.model.program import Op, Program
from dagfuzz.model.types import TOKEN, VOID
from dagfuzz.reduce.passes.editing import mirrors_parameters

_PADS = ("landingpad", "catchswitch", "catchpad", "cleanuppad")
_FIRST_UNWINDING = {"invoke": 1, "catchswitch": 0, "cleanupret": 0}  # among their labels


def is_valid(program: Program) -> bool:
    """Whether a tidied edit of a valid program is valid too, and can still return."""
    return (
        any(not block.ops[-1].labels for block in program.blocks)
        and _signature_fits(program)
        and all(_intrinsic_fits(program, op) for op in program.ops() if op.intrinsic)
        and _swifterrors_fit(program)
        and _pads_fit(program)
        and not _calls_data(program)
        and all(
            _musttail_fits(program, op, following)
            for block in program.blocks
            for op, following in pairwise(block.ops)
            if op.is_musttail
        )
    )


def _signature_fits(program: Program) -> bool:
    return program.return_type != TOKEN and not any(
        value.type == TOKEN
        or (attributes.sret and program.return_type != VOID)
        or ("returned" in attributes.flags and program.return_type != value.type)
        for value, attributes in program.parameters
    )


def _intrinsic_fits(program: Program, op: Op) -> bool:
    match op.intrinsic.split("."):
        case ["va_start"]:
            return program.variadic
        case ["lifetime", _]:
            return any(o.opcode == "alloca" and o.result == op.operands[-2] for o in program.ops())
        case ["threadlocal", _]:
            return op.operands[0].is_symbol
        case [_, "gc", "statepoint"]:
            return any(each.startswith("gc ") for each in program.attributes)
        case [_, "constrained", *_]:
            return "strictfp" in program.attributes
    return True


def _pads_fit(program: Program) -> bool:
    """Edges that unwind lead to pads, and no others do. Each call in a funclet names its pad."""
    pads = {label: op for label, ops in program.blocks for op in ops if op.opcode in _PADS}
    for label, ops in program.blocks:
        last = ops[-1]
        unwinding = last.labels[_FIRST_UNWINDING.get(last.opcode, len(last.labels)) :]
        if [target for target in last.labels if target in pads] != list(unwinding):
            return False
        if label in pads and next(op for op in ops if op.opcode != "phi") is not pads[label]:
            return False
        if label in pads and pads[label].opcode != "landingpad":
            calls = (op.call for op in ops if op.call and op.calls_function)
            if last.opcode == "ret" or not all(call.bundles for call in calls):
                return False
    has_funclets = any(op.opcode != "landingpad" for op in pads.values())
    return not has_funclets or any(each.startswith("personality ") for each in program.attributes)


def _calls_data(program: Program) -> bool:
    """The verifier allows it, but no front end calls a variable, and no back end expects it."""
    data = {each.symbol for each in program.globals}
    for op in program.ops():
        if op.result and (op.opcode == "alloca" or op.intrinsic == "threadlocal.address"):
            data.add(op.result.text)
    return any(op.callee in data for op in program.ops())


def _swifterrors_fit(program: Program) -> bool:
    """Error slots are only loaded, stored to and passed as such, and nothing else is so passed."""
    slots = {value for value, words in program.parameters if words.special == "swifterror"}
    slots.update(op.result for op in program.ops() if op.result and "swifterror" in op.modifier)
    for op in program.ops():
        attributes = op.call.argument_attributes if op.call else ()
        for index, operand in enumerate(op.operands):
            passed = index < len(attributes) and attributes[index].special == "swifterror"
            if passed != (operand in slots) and index != op.traits.address:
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
    passed = [(value.type, words.passing) for value, words in op.arguments]
    received = [(value.type, words.passing) for value, words in program.parameters]
    return passed == received or not mirrors_parameters(op)
