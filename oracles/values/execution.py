"""Compiled code does what its program means.

On each input, the code makes the calls that the interpreter made, with the same arguments and with
memory in the same state; it makes the volatile and atomic accesses in the same order; it leaves the
same memory and returns the same value; and it comes back to its caller as it should.

This is sound because the interpreter refuses any input with undefined behaviour, and marks all that
the language leaves open, which is never compared. Where the log of the code holds plain accesses
too, an expected access may be split or widened, so any access that overlaps it will do.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from dagfuzz.model.trace import Trace
from dagfuzz.model.trial import NAN, Called, Datum, Image, Input, Run, Touch, Trial
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.oracle import Oracle

STAGE = "Execution"
SHOWN_BYTES = 16
SHOWN_READS = 8


class Difference(NamedTuple):
    rule: str
    what: str
    expected: str
    actual: str


def difference(input_: Input, expected: Run, actual: Run) -> Difference | None:
    """The first thing that the code did wrong."""
    return next(_differences(input_, expected, actual), None)


def _differences(input_: Input, expected: Run, actual: Run) -> Iterator[Difference]:
    wanted, made = _by_call(expected.log), _by_call(actual.log)
    for number, ((touches, call), (seen, called)) in enumerate(zip(wanted, made, strict=False), 1):
        if actual.fault and not called:
            break
        if (call and call.callee) != (called and called.callee):
            names = (each.callee if each else "no call" for each in (call, called))
            yield Difference("call", f"call {number}", *names)
        if call and called:
            yield from _call_differences(input_, f"call {number} ({call.callee})", call, called)
        else:
            if expected.result and actual.result:
                yield from _value_differences(
                    "result", "the result", expected.result, actual.result
                )
            yield from _memory_differences(input_, "on return", expected.memory, actual.memory)
        if actual.logs_accesses:
            yield from _order_differences(input_, touches, seen, actual.logs_plain_accesses)
    if actual.fault:
        yield Difference(actual.fault.kind, "the end of the run", "a return", actual.fault.detail)


def _by_call(log: Sequence[Touch | Called]) -> list[tuple[list[Touch], Called | None]]:
    """Each call with the accesses that lead up to it, and then those after the last."""
    parts: list[tuple[list[Touch], Called | None]] = []
    touches: list[Touch] = []
    for event in log:
        if isinstance(event, Touch):
            touches.append(event)
        else:
            parts.append((touches, event))
            touches = []
    return [*parts, (touches, None)]


def _call_differences(input_: Input, name: str, call: Called, made: Called) -> Iterator[Difference]:
    if len(call.arguments) != len(made.arguments):
        counts = (str(len(each.arguments)) for each in (call, made))
        yield Difference("argument", f"the number of arguments of {name}", *counts)
    for number, pair in enumerate(zip(call.arguments, made.arguments, strict=False), 1):
        yield from _value_differences("argument", f"argument {number} of {name}", *pair)
    yield from _memory_differences(input_, f"at {name}", call.memory, made.memory)


def _value_differences(rule: str, what: str, wanted: Datum, got: Datum) -> Iterator[Difference]:
    if any(lane not in (None, other) for lane, other in zip(wanted.lanes, got.lanes, strict=True)):
        yield Difference(rule, what, show_datum(wanted), show_datum(got))
    if wanted.pointee and got.pointee and (wrong := _wrong_bytes(wanted.pointee, got.pointee)):
        at, expected, actual = wrong
        yield Difference(rule, f"the memory of {what}, from byte {at}", expected, actual)


def _memory_differences(
    input_: Input, when: str, wanted: Image, got: Image
) -> Iterator[Difference]:
    if wrong := _wrong_bytes(wanted, got):
        at, expected, actual = wrong
        place = _place(input_, input_.address + at)
        yield Difference("memory", f"the memory at {place} {when}", expected, actual)


def _wrong_bytes(wanted: Image, got: Image) -> tuple[int, str, str] | None:
    """The offset of the first wrong byte, and both sides from there on."""
    if wanted.data == got.data:
        return None
    wrong = int.from_bytes(wanted.data, "little") ^ int.from_bytes(got.data, "little")
    masks = bytearray(len(wanted.data))
    for offset, bits in wanted.unspecified.items():
        masks[offset] = bits
    wrong &= ~int.from_bytes(masks, "little")
    if not wrong:
        return None
    first = ((wrong & -wrong).bit_length() - 1) // 8
    shown = (wrong >> 8 * first) % (1 << 8 * SHOWN_BYTES)
    span = range(first, first + (shown.bit_length() + 7) // 8)
    expected = " ".join("??" if masks[at] == 0xFF else f"{wanted.data[at]:02x}" for at in span)
    return first, expected, got.data[span.start : span.stop].hex(" ")


def _order_differences(
    input_: Input, wanted: list[Touch], seen: list[Touch], has_plain: bool
) -> Iterator[Difference]:
    if has_plain:
        remaining, wanted = iter(seen), [touch for touch in wanted if not touch.may_go]
        if all(any(_serves(made, touch) for made in remaining) for touch in wanted):
            return
        seen = [made for made in seen if any(_serves(made, touch) for touch in wanted)]
    elif [touch._replace(may_go=False) for touch in wanted] == seen:
        return
    expected, actual = (
        ", ".join(f"{touch.kind} {_place(input_, touch.address)}" for touch in touches) or "none"
        for touches in (wanted, seen)
    )
    yield Difference("access-order", "the volatile and atomic accesses", expected, actual)


def _serves(made: Touch, wanted: Touch) -> bool:
    """An atomic load may become an exchange, and an update that changes nothing a load."""
    overlaps = -made.size < made.address - wanted.address < wanted.size
    return overlaps and wanted.kind in (made.kind, "atomic")


def _place(input_: Input, address: int) -> str:
    before = [region for region in input_.regions if 0 <= address - region.address < region.size]
    if not before:
        return f"{address:#x}"
    region = max(before, key=lambda region: region.address)
    return f"{region.name}+{address - region.address}".removesuffix("+0")


def show_datum(datum: Datum) -> str:
    lanes = ["?" if lane is None else "nan" if lane == NAN else hex(lane) for lane in datum.lanes]
    return f"{datum.type} {lanes[0] if len(lanes) == 1 else '(' + ', '.join(lanes) + ')'}"


def _evidence(trial: Trial, wrong: Difference) -> Iterator[str]:
    arguments = ", ".join(f"{name} = {show_datum(datum)}" for name, datum in trial.input.arguments)
    yield f"input:    {trial.input.name}{': ' if arguments else ''}{arguments}"
    for at, size in trial.expected.read[:SHOWN_READS]:
        data = trial.input.memory[at : at + min(size, 2 * SHOWN_BYTES)]
        place = _place(trial.input, trial.input.address + at)
        yield f"memory:   {place} holds {data.hex(' ')}{' ...' * (size > len(data))}"
    yield f"expected: {wrong.expected}"
    yield f"actual:   {wrong.actual}"
    if trial.runner:
        yield f"run by:   {trial.runner}"
    for name, run in trial.witnesses:
        yield f"with {name}: {_comparison(trial, wrong, run)}"
    if trial.unoptimised:
        again = difference(trial.input, trial.expected, trial.unoptimised)
        if again is None:
            yield "at O0:    as expected, so the optimised code is the odd one"
        elif again == wrong:
            yield "at O0:    the same, so the fault is in lowering that both levels share"
        else:
            yield f"at O0:    {_comparison(trial, wrong, trial.unoptimised)}"


def _comparison(trial: Trial, wrong: Difference, run: Run) -> str:
    again = difference(trial.input, trial.expected, run)
    if again is None:
        return "as expected"
    return "the same" if again == wrong else f"wrong in another way ({again.what}: {again.actual})"


def check(trace: Trace) -> Iterator[Violation]:
    for trial in trace.trials:
        if wrong := difference(trial.input, trial.expected, trial.actual):
            is_fault = trial.actual.fault and trial.actual.fault.kind == wrong.rule
            yield Violation(
                "execution",
                wrong.rule,
                f"The compiled code does not return as it should: {wrong.actual}."
                if is_fault
                else f"The compiled code gets {wrong.what} wrong: "
                f"expected {wrong.expected}, but got {wrong.actual}.",
                stage=STAGE,
                excerpt=tuple(_evidence(trial, wrong)),
            )
            return


ORACLE = Oracle(
    "execution",
    "Compiled code computes what its program means, and returns to its caller intact.",
    "a run of the code (--execute)",
    lambda trace: bool(trace.trials),
    check,
    reads_dags=False,
)
