"""crash: the compiler neither asserts, aborts nor dies by a signal.

Sound because the input is valid. A watched compiler that refuses it on purpose breaks the rule
"declined": only a profile can tell a feature that was never there from one that was lost. A signal
counts only when nothing else explains the death, since every failed assertion ends in one.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from dagfuzz.formats.diagnostics import declines
from dagfuzz.formats.diagnostics.parts import (
    read_assertion,
    read_unselected,
    running_pass,
    source_file,
    stack_frames,
)
from dagfuzz.model.trace import Diagnostic, Trace
from dagfuzz.model.violation import Violation
from dagfuzz.oracles.analysis.keys import unselected_key, wording
from dagfuzz.oracles.explain.diagnostics import diagnostics_of, explained, last_seen
from dagfuzz.oracles.oracle import Oracle

KEY_FRAMES = 3  # fewer merge the callers of one helper; more split one bug by its callers
RUNAWAY_CALLS = 10  # a function seen this often in one backtrace has recursed without end

DECLINED = "declined"

_DECLARE = "If the target is meant to lack this, quote it under `says` in the profile's gaps."
_OPENING = {
    "assertion": "The compiler failed an assertion",
    "unreachable": "The compiler reached code marked unreachable",
    "fatal": "The compiler stopped with a fatal error",
    "cannot-select": "The compiler stopped with a fatal error",
    "signal": "The compiler died",
}
# The legalizers name the node that they gave up on, in a line of their own.
_GIVEN_UP = re.compile(r"^(\w+)(?: Op)?(?: #\d+)?: (?:t\d+|0x\w+): \S+ = ([\w:.]+).*", re.M)


def _check(trace: Trace) -> Iterator[Violation]:
    deaths = diagnostics_of(trace, *_OPENING)
    causes = [death for death in deaths if death.kind != "signal"]
    if not causes and not diagnostics_of(trace, "verifier", "hang"):
        causes = sorted(deaths, key=lambda death: not stack_frames(death.text))[:1]
    if trace.observed:
        causes = diagnostics_of(trace, "error")[:1] + causes
    for key, cause in {_key(cause, trace.function): cause for cause in causes}.items():
        given_up = _GIVEN_UP.search(cause.text)
        declined = trace.observed and declines(cause)
        opening = "The back end declined valid IR" if declined else _OPENING[cause.kind]
        violation = explained(
            "crash",
            cause,
            f"{opening}: {cause.summary}",
            _place(cause),
            last_seen(trace),
            key=key,
            excerpt=(given_up[0],) if given_up else (),
        )
        yield replace(violation, rule=DECLINED, fix=_DECLARE) if declined else violation


def _place(death: Diagnostic) -> str:
    frames = ", called from ".join(stack_frames(death.text)[:KEY_FRAMES])
    running = running_pass(death.text)
    places = [f"in {frames}"] * bool(frames) + [f'in the pass "{running}"'] * bool(running)
    return f"It was {', '.join(places)}" if places else ""


def _key(death: Diagnostic, function: str) -> str:
    if death.kind == "cannot-select":
        return unselected_key(read_unselected(death.summary).opcode)
    if death.kind == "signal":
        parts = [running_pass(death.text), *(_top_frames(death) or [wording(death.summary)])]
    elif assertion := read_assertion(death.text):
        parts = [assertion.function, assertion.condition]
        if source_file(death.text).endswith(".h"):
            # A helper such as cast<> asserts for many callers, so look for what tells them apart.
            parts += re.findall(r"\bTo = (?:llvm::)?(\w+)", death.text)[:1] + _top_frames(death)
    else:
        parts = [source_file(death.text), wording(death.summary, function)]
    if given_up := _GIVEN_UP.search(death.text):
        parts += given_up.groups()
    return " | ".join(part for part in parts if part)


def _top_frames(death: Diagnostic) -> list[str]:
    frames = stack_frames(death.text)
    # The stack can run out anywhere in a loop of calls, so only the loop says which bug it is.
    runaway = sorted(name for name, calls in Counter(frames).items() if calls >= RUNAWAY_CALLS)
    return (runaway or frames)[:KEY_FRAMES]


ORACLE = Oracle(
    name="crash",
    statement="The compiler neither asserts, aborts nor dies by a signal.",
    needs="a compiler that was watched to its end, or its error message",
    applies=lambda trace: trace.observed or bool(diagnostics_of(trace, *_OPENING)),
    check=_check,
    reads_dags=False,
)
