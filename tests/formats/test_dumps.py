"""The pasted dumps of tests/data get their verdicts, however they were saved."""

import io
from pathlib import Path

import pytest
from saved_text import STYLES

from dagfuzz.formats.paste import Paste
from dagfuzz.formats.text import bounded_lines, open_text
from dagfuzz.llvm.targets.facts import guess_facts
from dagfuzz.oracles import check_trace

DUMPS = Path(__file__).parents[1] / "data" / "dumps"

# The one oracle that objects, and what it must mention.
VERDICTS = {
    "quoted-mail.txt": ("selected", ["t8", "61", "chain merge", "legacy", "t11"]),
    "cycle.txt": ("acyclic", ["t9", "t12", "t7"]),
    "run-cycle.txt": ("run-acyclic", ["t7", "t5", "t9"]),
    "address-ids.txt": ("selected", ["AtomicLoadNand"]),
    "old-machine-code.txt": ("physreg-defined", ["BRA", "bb.1", "$a0", "isReturn"]),
}


def violations(data):
    (trace,) = Paste(bounded_lines(open_text(io.BytesIO(data))))
    trace.target = guess_facts(trace)
    return check_trace(trace).violations


def test_every_dump_has_a_verdict():
    assert {path.name for path in DUMPS.glob("*.txt")} == set(VERDICTS)


@pytest.mark.parametrize("name", VERDICTS)
def test_verdict(name):
    oracle, mentions = VERDICTS[name]
    (violation,) = violations((DUMPS / name).read_bytes())
    assert violation.oracle == oracle
    words = " ".join([violation.message, violation.fix, *violation.likely])
    assert [mention for mention in mentions if mention not in words] == []


@pytest.mark.parametrize("style", STYLES)
def test_no_style_changes_a_verdict(style):
    for name in VERDICTS:
        text = (DUMPS / name).read_text()
        assert violations(STYLES[style](text)) == violations(text.encode()), name
