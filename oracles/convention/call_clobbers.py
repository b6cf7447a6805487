"""call-clobbers: a call says which registers the callee may change.

It has a register mask. Or else it defines them itself, and so at least one of the registers that it
passes arguments or gets results in.

Sound because the allocator takes a register that an instruction does not define to be unchanged
by it. A result register is changed by definition. A convention whose callees keep every argument
register could exist, but LLVM expresses those with a mask. A call that passes and returns nothing
in registers is not judged, since the link register that it defines may be all that it changes.
"""

from collections.abc import Iterator

from dagfuzz.model.facts import TargetFacts
from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.context import analysis_of
from dagfuzz.oracles.analysis.machine_locations import in_code
from dagfuzz.oracles.analysis.transfers import (
    Transfer,
    overlap,
    registers_written,
)
from dagfuzz.oracles.oracle import Oracle, has_whole_function
from dagfuzz.oracles.stages import MAX_IN_CODE, distinct, listing

NAME = "call-clobbers"


def check(trace: Trace) -> list[Violation]:
    unmasked = (call for call in _calls(trace) if not call.mask and _passed(call))
    found = (_violation(trace, call) for call in unmasked if not _defines_any(call, trace.target))
    return distinct(found, MAX_IN_CODE)


def _calls(trace: Trace) -> Iterator[Transfer]:
    """Nothing follows a tail call, so what it changes does not matter."""
    for each in analysis_of(trace).transfers.all:
        is_last = each.place.position + 1 == len(each.place.block.instructions)
        # A trap can be spelt like a call, but it has no call sequence and names no callee.
        kinds = {operand.kind for operand in each.place.instruction.operands}
        if (
            each.is_call
            and not is_last
            and (each.start or not kinds.isdisjoint(("symbol", "mask")))
        ):
            yield each


def _passed(call: Transfer) -> list[str]:
    results = [copy.instruction.operands[1].text for copy in call.results]
    arguments = [copy.instruction.operands[0].text for copy in call.adjacent_copies]
    return list(dict.fromkeys(results + arguments))


def _defines_any(call: Transfer, facts: TargetFacts) -> bool:
    defined = registers_written(call.place.instruction)
    return any(overlap(each, other, facts) for each in _passed(call) for other in defined)


def _violation(trace: Trace, call: Transfer) -> Violation:
    opcode, defined = call.place.opcode, registers_written(call.place.instruction)
    defines = f"only {listing(defined)}" if defined else "nothing"
    found = Violation(
        NAME,
        "clobbers-nothing",
        f"{opcode} has no register mask, and defines {defines}. So every other register seems to "
        f"survive the call, even {listing(_passed(call)[:2])}.",
        fix="In LowerCall, add DAG.getRegisterMask(TRI->getCallPreservedMask(MF, CallConv)) to the "
        f"operands of the call node. Or list every caller-saved register in the Defs of {opcode}.",
    )
    return in_code(trace, found, (call.place, "has no regmask"))


ORACLE = Oracle(
    NAME,
    "A call has a register mask, or defines the registers that its callee may change.",
    "a whole machine function",
    has_whole_function,
    check,
    reads_dags=False,
    has_subject=lambda trace: any(call.mask or _passed(call) for call in _calls(trace)),
)
