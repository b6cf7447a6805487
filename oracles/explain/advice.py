"""The cause and the usual fix of anything that a compiler says."""

from dagfuzz.formats.diagnostics.parts import read_unselected
from dagfuzz.model.trace import Diagnostic, Trace
from dagfuzz.oracles.explain.cannot_select import advise_on_unselected
from dagfuzz.oracles.explain.diagnostics import Advice, advise_on_wording
from dagfuzz.oracles.explain.signals import advise_on_signal
from dagfuzz.oracles.explain.verifier_errors import advise_on_verifier_error


def advice_for(diagnostic: Diagnostic, trace: Trace | None = None) -> Advice:
    """Empty where nothing is known. The trace of the same compile can narrow the causes."""
    if diagnostic.kind == "cannot-select":
        return advise_on_unselected(
            diagnostic, read_unselected(diagnostic.summary).opcode, None, {}
        )
    if diagnostic.kind == "verifier":
        return advise_on_verifier_error(diagnostic, trace or Trace())
    if diagnostic.kind == "signal":
        return advise_on_signal(diagnostic, trace or Trace())
    return advise_on_wording(diagnostic)
