"""crash: the compiler neither asserts, aborts nor dies by a signal.

Sound because the input is valid. A watched compiler that refuses it on purpose breaks the rule
"declined": only a profile can tell a feature that was never there from one that was lost. A signal
counts only when nothing else explains the death, since every failed assertion ends in one.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from dagfuzz.formats.dag import print_node
from dagfuzz.formats.diagnostics import declines
from dagfuzz.formats.diagnostics.known_errors import known_error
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
from dagfuzz.oracles.analysis.machine_locations import brief_text
from dagfuzz.oracles.explain.advice import advice_for
from dagfuzz.oracles.explain.diagnostics import advised, diagnostics_of, last_seen, sentences
from dagfuzz.oracles.explain.signals import Experiments, advise_on_signal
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
    causes = [death for death in diagnostics_of(trace, *_OPENING) if death.kind != "signal"]
    is_bare = not causes and not diagnostics_of(trace, "verifier", "hang")
    for cause in {
        _key(cause, trace.function): cause for cause in _refusal(trace) + causes
    }.values():
        advice = advice_for(cause, trace)
        if cause.kind == "error" or (trace.observed and declines(cause)):
            violation = _stated(cause, trace, "The back end declined valid IR")
            fix = sentences(advice.fix, _DECLARE * trace.observed)
            yield advised(replace(violation, rule=DECLINED), advice._replace(fix=fix))
        else:
            yield advised(_stated(cause, trace, _OPENING[cause.kind]), advice)
    if is_bare and diagnostics_of(trace, "signal"):
        yield signal_violation(trace)


def _refusal(trace: Trace) -> list[Diagnostic]:
    """In pasted text an `error:` may be anybody's, so only a back end's known words count."""
    errors = diagnostics_of(trace, "error")
    return [each for each in errors if trace.observed or known_error(each.summary)][:1]


def signal_violation(trace: Trace, shown: Experiments | None = None) -> Violation:
    """For a trace that has a signal. Of several, the one with a backtrace says most."""
    death = min(diagnostics_of(trace, "signal"), key=lambda each: not stack_frames(each.text))
    advice = advise_on_signal(death, trace, shown)
    violation = _stated(death, trace, _OPENING["signal"], advice.facts)
    if shown:
        lines = (*map(print_node, shown.nodes), *map(brief_text, shown.instructions))
        violation = replace(violation, excerpt=lines)
    return advised(violation, advice._replace(facts=""))


def _stated(death: Diagnostic, trace: Trace, opening: str, facts: str = "") -> Violation:
    """The frames are long, so `facts` go ahead of them, where a summary has room."""
    given_up = _GIVEN_UP.search(death.text)
    return Violation(
        "crash",
        death.kind,
        sentences(f"{opening}: {death.summary}", facts, _place(death), last_seen(trace)),
        excerpt=(given_up[0],) if given_up else (),
        llvm_says=death.summary,
        key=_key(death, trace.function),
    )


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
    applies=lambda trace: (
        trace.observed or bool(diagnostics_of(trace, *_OPENING) or _refusal(trace))
    ),
    check=_check,
    reads_dags=False,
)
