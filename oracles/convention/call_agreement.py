"""call-agreement: a callee takes each value from where its caller puts it.

For each signature in the IR, a caller and a callee are compiled (`CallPair`), and `Routes` follows
every byte through both. Each byte that is sent must reach a register or a stack slot, the same one
that the other side takes it from. `placement` has those rules, and `obligations` the rules for
what one side leaves to the other: an extension, the copy of a `byval` argument, a saved register.

Sound because both sides are the compiler's own code for one signature, so no ABI has to be known.
What both get wrong in the same way goes unseen. Variable arguments are only followed to the call.
"""

from collections.abc import Iterator
from dataclasses import replace

from dagfuzz.model.signature import CallPair
from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.convention import obligations, placement
from dagfuzz.oracles.convention.handover import NAME, Comparison
from dagfuzz.oracles.oracle import Oracle
from dagfuzz.oracles.stages import distinct


def check(trace: Trace) -> list[Violation]:
    return distinct(filter(None, (_check_pair(pair, trace) for pair in trace.call_pairs or ())))


def _check_pair(pair: CallPair, trace: Trace) -> Violation | None:
    both = Comparison(pair, trace.target)
    found = placement.check(both) or obligations.check(both)
    if found and pair.caller and pair.callee and pair.caller.selector:
        sides = f"The caller is {pair.caller.selector}'s, and the callee {pair.callee.selector}'s."
        return replace(found, message=f"{found.message} {sides}")
    return found


def _comparisons(trace: Trace) -> Iterator[Comparison]:
    return (Comparison(pair, trace.target) for pair in trace.call_pairs or ())


def _has_subject(trace: Trace) -> bool:
    return any(each.is_followed for both in _comparisons(trace) for each in both.handovers)


ORACLE = Oracle(
    NAME,
    "A callee takes each argument from where its caller puts it, and so for results.",
    "IR, and a compiler for both sides of its signatures",
    lambda trace: trace.call_pairs is not None,
    check,
    reads_dags=False,
    has_subject=_has_subject,
)
