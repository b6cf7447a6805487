"""The pasted dumps of tests/data get their verdicts, however they were saved."""

import io
import re
import textwrap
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
    "forum-table.txt": ("selected", ["index 46", "chain merge", "the pattern fits"]),
    "trace-self-operand.txt": ("acyclic", ["t4 its own operand", "any node", "copyPhysReg"]),
    "cannot-select-elided-address.txt": ("selected", ["ToyISD::ADDR_WRAP in this form"]),
    "cannot-select-extload-i1.txt": (
        "selected",
        ["setLoadExtAction(ISD::SEXTLOAD, MVT::i32, MVT::i1, Promote)"],
    ),
    "cannot-select-feature-off.txt": ("selected", ["predicate", "-mcpu", "iTAGPTR"]),
    "scavenger-two-lines.txt": ("crash", ["emergency spill slot", "addScavengingFrameIndex"]),
}
WRONG_ADVICE = {
    "forum-table.txt": ["add a pattern", "add one", "feature"],
    "cannot-select-elided-address.txt": ["setoperationaction"],
    "cannot-select-extload-i1.txt": ["setoperationaction"],
    "cannot-select-feature-off.txt": ["setoperationaction"],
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
    assert [wrong for wrong in WRONG_ADVICE.get(name, ()) if wrong in words.lower()] == []


def test_a_shortened_address_does_not_hide_the_function():
    (trace,) = Paste((DUMPS / "cannot-select-elided-address.txt").read_text().splitlines())
    assert trace.function == "pick_scale"


@pytest.mark.parametrize(
    "table",
    [
        "/*46*/ OPC_EmitMergeInputChains1_0,",
        "/*   46*/   OPC_EmitMergeInputChains1_0,",
        "/46/ OPC_EmitMergeInputChains1_0,",
        "/46/OPC_EmitMergeInputChains1_0,",
        "/ 46/ *OPC_EmitMergeInputChains1_0*,",
        "/\\*46\\*/ OPC\\_EmitMergeInputChains1\\_0,",
        "/**46**/ **OPC_EmitMergeInputChains1_0**,",
        "/_46_/ _OPC_EmitMergeInputChains1_0_,",
        "/46/ OPCEmitMergeInputChains10,",
        "/<em>46</em>/ OPC_EmitMergeInputChains1_0,",
        "DemoGenDAGISel.inc:91:/*46*/ OPC_EmitMergeInputChains1_0,",
        "/*46*/\nOPC_EmitMergeInputChains1_0,",
        "/42/ OPC_CheckChild1Integer, 77, /46/ OPC_EmitMergeInputChains1_0, /47/ OPC_MorphNodeTo,",
    ],
)
def test_a_mangled_table_names_the_same_step(table):
    trace = (DUMPS / "forum-table.txt").read_text().partition("The forum")[0]
    (violation,) = violations(f"{trace}{table}\n".encode())
    assert "index 46, OPC_EmitMergeInputChains1_0, the chain merge" in violation.message


@pytest.mark.parametrize(
    "error",
    [
        "t7: i32,ch = load<(load (s8)), zext from i1> [ORD=3] [ID=9] t0, t5, undef:i32",
        "t7: i32,ch = load<(load (s8)), zext from i1> # D:1 t0, t5, undef:i32, a.c:3:9",
        "0x2a1: i32,ch = load 0x2b0, 0x2c0, 0x2d0<LD1[%p], zext from i1> [ORD=3] dbg:a.c:3:9",
        "0x2a1: i32,ch = load<Volatile LD1[%2], zext from i1> 0x2b0, 0x2c0, 0x2d0",
        "0x...: i32,ch = load<(load (s8)), zext from i1> 0x..., 0x..., undef:i32",
        "0x55d0\u2026: i32,ch = load<(load (s8)), zext from i1> 0x55d1\u2026, 0x55d2\u2026",
        "0xXXXX: i32,ch = load<(load (s8)),\nzext from i1> 0xXXXX, 0xXXXX",
        "<addr>: i32,ch = load<(load (s8)), zext from i1> t0, t5",
        "i32,ch = load<(load (s8)), zext from i1> t0, t5",
        "t7:\u00a0i32,ch\u00a0= load&lt;(load (s8)), zext from i1&gt; t0, t5",
        "t7: i32,ch = load<(load (s8)), zext from i1> t0, t5\n t5: i32 = undef\n t5: i32 = undef",
    ],
)
def test_every_form_of_a_node_gets_the_same_fix(error):
    (violation,) = violations(f"LLVM ERROR: Cannot select: {error}\n".encode())
    assert "setLoadExtAction(ISD::ZEXTLOAD, MVT::i32, MVT::i1, Promote)" in violation.fix


@pytest.mark.parametrize(
    "steps",
    [
        "ISEL: Starting selection on root node: t4: i16 = Constant<1>\n"
        "Created node: t4: i16 = MOV t4",
        "Selecting: 0x2a: i16 = Constant<1> [ID=2]\n=> 0x2a: i16 = MOV 0x2a",
        "Selected selection DAG: %bb.0 \u2018f:\u2019\nt4: i16 = MOV t4",
    ],
)
def test_a_node_that_is_its_own_operand_is_found_in_any_form(steps):
    (violation,) = violations(steps.encode())
    assert (violation.oracle, "copyPhysReg" in violation.fix) == ("acyclic", True)


@pytest.mark.parametrize("width", [30, 45, 72])
def test_a_fatal_error_is_the_same_however_it_is_wrapped(width):
    text = " ".join((DUMPS / "scavenger-two-lines.txt").read_text().split())
    assert violations(textwrap.fill(text, width).encode()) == violations(text.encode())


@pytest.mark.parametrize("style", STYLES)
def test_no_style_changes_a_verdict(style):
    for name in VERDICTS:
        text = re.sub("[\u2018\u2019]", "'", (DUMPS / name).read_text())  # Latin-1 lacks them
        assert violations(STYLES[style](text)) == violations(text.encode()), name
