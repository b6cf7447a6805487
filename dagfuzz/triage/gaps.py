"""Tells a feature that a back end lacks from a bug in it."""

import re

from dagfuzz.checking.checker import Outcome
from dagfuzz.formats.diagnostics import declines
from dagfuzz.model.finding import Finding
from dagfuzz.model.settings import Settings
from dagfuzz.triage.probing import is_lack

_VARYING = re.compile(r"\bt\d+\b|0x[0-9a-f]+|(?<=@)[\w.]+|\bin function \S+ [^:]*: |\d+")


def refusal(outcome: Outcome) -> tuple[str, str] | None:
    """What the back end said on purpose that it does not support, and the reason to list."""
    said = outcome.diagnostic
    if said is None or not declines(said):
        return None
    return _VARYING.sub("_", said.summary)[:120], "the back end declines it"


def missing_feature(finding: Finding, outcome: Outcome) -> tuple[str, str] | None:
    """A lone operation that has no pattern was never implemented. In company, it is a bug."""
    said = outcome.diagnostic
    if not isinstance(outcome.settings, Settings) or said is None or finding.case.size > 1:
        return None
    if not is_lack(said):
        return None
    return finding.violation.key or said.summary, "it does not compile even alone"
