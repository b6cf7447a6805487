"""Bisecting the passes after selection, with a compiler in which one of them goes wrong."""

import re

import pytest

from dagfuzz.checking.checker import Checker
from dagfuzz.llvm.bundled import BundledCompiler
from dagfuzz.llvm.targets import TRIPLES
from dagfuzz.model.engine import Detail
from dagfuzz.model.settings import Settings
from dagfuzz.triage.later_passes import with_guilty_pass

pytest.importorskip("unicorn")

SUM = "define i32 @f(i32 %a) {\n  %s = add i32 %a, 12345\n  ret i32 %s\n}\n"
CSE = "(machine-cse|Machine Common Subexpression Elimination)"


def test_the_pass_that_makes_the_result_wrong_is_named(monkeypatch):
    compile_ = BundledCompiler._compile

    def adds_one_more_if_cse_runs(self, ir, settings, detail):
        output = compile_(self, ir, settings, detail)
        is_skipped = not settings.opt or re.search(rf"NOT running pass \S+ {CSE}", output.log)
        if detail is not Detail.OBJECT or is_skipped:
            return output
        return compile_(self, ir.replace("12345", "12346"), settings, detail)

    monkeypatch.setattr(BundledCompiler, "_compile", adds_one_more_if_cse_runs)
    with Checker(oracles=["execution"], execute=True) as checker:
        outcome = checker.run(SUM, Settings(TRIPLES["riscv64"]))
        located = with_guilty_pass(SUM, outcome, checker)
    (violation,) = located.verdict.violations
    assert re.search(f"when the machine pass '{CSE}' runs", violation.message)
    assert located.place == outcome.place
