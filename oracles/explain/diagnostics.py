"""What the oracles that repeat the compiler's own words have in common."""

from dagfuzz.formats.diagnostics.known_errors import known_error
from dagfuzz.model.trace import Diagnostic, Trace
from dagfuzz.model.violation import Violation


def diagnostics_of(trace: Trace, *kinds: str) -> list[Diagnostic]:
    return [diagnostic for diagnostic in trace.diagnostics if diagnostic.kind in kinds]


def sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?")) else f"{text}."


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


def explained(
    oracle: str,
    diagnostic: Diagnostic,
    *facts: str,
    key: str,
    stage: str = "",
    excerpt: tuple[str, ...] = (),
) -> Violation:
    """A violation that states `facts`, with the cause and the fix where the message is known."""
    known = known_error(diagnostic.summary) or known_error(diagnostic.text)
    sentences = (*facts, known.meaning if known else "")
    return Violation(
        oracle,
        diagnostic.kind,
        " ".join(sentence(text) for text in sentences if text),
        stage=stage,
        excerpt=excerpt,
        llvm_says=diagnostic.summary,
        fix=known.fix if known else "",
        likely=tuple(known.likely) if known else (),
        key=key,
    )
