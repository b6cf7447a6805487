"""What the oracles that repeat the compiler's own words have in common."""

from dataclasses import replace
from typing import NamedTuple

from dagfuzz.formats.diagnostics.known_errors import known_error
from dagfuzz.model.trace import Diagnostic, Trace
from dagfuzz.model.violation import Violation


class Advice(NamedTuple):
    """What can be said of a failure, kept apart by how sure it is."""

    title: str = ""  # a few words that group failures by cause: "an extending load"
    facts: str = ""  # what the evidence proves
    likely: tuple[str, ...] = ()  # causes that fit it, each with its own remedy where they differ
    fix: str = ""  # only if the facts support it
    more: str = ""  # the flag or dump that would tell more


def diagnostics_of(trace: Trace, *kinds: str) -> list[Diagnostic]:
    return [diagnostic for diagnostic in trace.diagnostics if diagnostic.kind in kinds]


def sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."


def sentences(*texts: str) -> str:
    return " ".join(sentence(text) for text in texts if text)


def last_seen(trace: Trace) -> str:
    """A sentence on how far the compiler got, where its trace tells."""
    if trace.machine is not None or not trace.blocks:
        return ""
    block = trace.blocks[-1]
    if block.schedule is not None:
        return f"The trace ends after the schedule of {block.name}."
    if block.dags and block.dags[-1].complete:
        return f'The trace ends after the "{block.dags[-1].stage}" DAG of {block.name}.'
    return ""


def advise_on_wording(diagnostic: Diagnostic) -> Advice:
    """From the message alone. Empty for one that is not known."""
    known = known_error(diagnostic.summary) or known_error(diagnostic.text)
    if known is None:
        return Advice()
    return Advice(known.title, known.meaning, tuple(known.likely), known.fix, known.more)


def advised(violation: Violation, advice: Advice) -> Violation:
    """The first line of a message is its summary, so what to do next gets a line of its own."""
    message = sentences(violation.message, advice.facts) + (advice.more and f"\n{advice.more}")
    return replace(violation, message=message, likely=advice.likely, fix=advice.fix)
