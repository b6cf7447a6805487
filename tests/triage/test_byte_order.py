import pytest
from commands import ROOT
from executing import needs_extra, needs_qemu

from dagfuzz.checking.checker import Checker
from dagfuzz.store.corpus import load_case
from dagfuzz.triage.byte_order import NEEDS_BIG_ENDIAN, with_byte_order_tried

pytestmark = [needs_extra, needs_qemu]

SWAPPED_WORDS, KEPT_SIGN = "execution-5fc58679.ll", "execution-e08d6b2e.ll"


@pytest.mark.parametrize(("name", "needs_it"), [(SWAPPED_WORDS, True), (KEPT_SIGN, False)])
def test_a_mistake_of_byte_order_is_told_from_another(name, needs_it):
    case = load_case(ROOT / "corpus" / "mips" / name).case
    with Checker(oracles=["execution"], execute=True) as checker:
        outcome = checker.run(case.body, case.settings)
        tried = with_byte_order_tried(case.body, outcome, checker)
    (violation,) = tried.verdict.violations
    assert (NEEDS_BIG_ENDIAN in violation.message) == needs_it
    assert tried.place == outcome.place
