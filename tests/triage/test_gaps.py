import pytest
from commands import X86, make_case

from dagfuzz.checking.checker import Outcome
from dagfuzz.formats.diagnostics import read_diagnostics
from dagfuzz.model.finding import Finding
from dagfuzz.model.trace import Trace
from dagfuzz.model.violation import Verdict, Violation
from dagfuzz.triage.gaps import missing_feature


def is_missing(condition, size=1):
    said = read_diagnostics(f"llc: Lowering.cpp:9: void lower(): Assertion `{condition}' failed.\n")
    finding = Finding(make_case(size=size), Violation("crash", "assertion", "It asserted"))
    return bool(missing_feature(finding, Outcome(X86, Trace(diagnostics=said), Verdict())))


@pytest.mark.parametrize(
    "condition",
    [
        'LC != RTLIB::UNKNOWN_LIBCALL && "Unexpected atomic op or value type!"',
        "!Subtarget.hasNewCompare() && !Subtarget.hasWideCompare()",
        '(Subtarget->hasVectors() || STI.hasFloats()) && "Wrong CPU"',
    ],
)
def test_an_operation_that_was_never_ported_is_a_bug_only_in_company(condition):
    assert is_missing(condition)
    assert not is_missing(condition, size=2)


@pytest.mark.parametrize("condition", ["Subtarget.hasVectors() && VT.isVector()", "N->hasOneUse()"])
def test_an_assertion_about_the_node_is_a_bug_even_alone(condition):
    assert not is_missing(condition)
