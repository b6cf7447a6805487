import json
import random
from dataclasses import replace
from io import StringIO
from pathlib import Path

import pytest
from commands import ROOT, dagfuzz, dagfuzz_json, make_case

from dagfuzz.campaign.plan import Found
from dagfuzz.campaign.tally import Tally
from dagfuzz.checking.failure_place import back_end
from dagfuzz.model.finding import Finding
from dagfuzz.model.settings import ReferenceSettings, Settings
from dagfuzz.model.summary import Summary, TargetSummary
from dagfuzz.model.violation import Violation
from dagfuzz.report.json_output import campaign_json
from dagfuzz.report.junit import junit_xml
from dagfuzz.report.terminal import print_campaign
from dagfuzz.report.text import text_console
from dagfuzz.store.corpus import Corpus
from dagfuzz.triage.grouping import grouped

MAXIMUM = "call double @llvm.maximum.f64(double %d, double %d)"
FMA = "call double @llvm.fma.f64(double %d, double %d, double %d)"
LRINT = "call i64 @llvm.lrint.i64.f16(half zeroinitializer)"
COUNTER = "call i64 @llvm.readcyclecounter()"
LOAD, ADD = "load i32, ptr %p, align 4", "add i32 1, 2"
XOR, AND = (f"atomicrmw {name} ptr %p, i8 0 monotonic, align 1" for name in ("xor", "and"))
FIXED = "call i32 @llvm.{}.i32(i32 1, i32 2, i32 3)"
EXITS = "Bad machine code: MBB exits via conditional branch but ends with a barrier"
FRAME = "Bad machine code: Call frame size on entry does not match"
ILLEGAL = "crash/assertion/LegalizeOp | isLegal"
SHARED = "LegalizeDAG.cpp:9: void LegalizeOp(): Assertion `isLegal' failed."
HEADER = "APInt.h:1: APInt(): Assertion `fits' failed."
KILLED = "Bad machine code: Using a killed virtual register"


def case(architecture, symptom, *operations, said=""):
    settings = Settings(architecture)
    lines = "".join(f"  %r{number} = {op}\n" for number, op in enumerate(operations))
    return make_case(
        f"{back_end(settings)}/{symptom} {list(operations)}",
        len(operations),
        body=f"define void @f(ptr %p, double %d, <4 x i32> %v) {{\n{lines}  ret void\n}}\n",
        settings=settings,
        oracle=symptom.partition("/")[0].replace("order", "memory-order"),
        diagnostic=said,
    )


def illegal(architecture, *operations, said=SHARED):
    return case(architecture, ILLEGAL, *operations, said=said)


def too_wide(*frames, operation=ADD):
    place = " | ".join(["crash/assertion/APInt | fits", *frames])
    return case("msp430", place, operation, said=HEADER)


def rejected(said, detail, operation, architecture="avr"):
    return case(architecture, f"verifier/verifier/{said} | {detail}", operation, said=said)


def finding(case):
    return Finding(case, Violation(case.oracle, "", case.summary))


DUPLICATES = {
    "shared assertion": (illegal("arm", MAXIMUM), illegal("sparc", MAXIMUM, LOAD)),
    "caller": [too_wide("SelectionDAG::getConstant", "EmitCMP", name) for name in "AB"],
    "opcode": (rejected(KILLED, "ST", XOR), rejected(KILLED, "STW", AND)),
    "one error of the verifier": [rejected(KILLED, "ST", each, "ve") for each in (ADD, FMA)],
    "one assertion": [
        case("toy", "crash/assertion/LowerCall | fits", each, said=HEADER) for each in (LOAD, FMA)
    ],
    "a shared operation": [illegal("lanai", COUNTER, each) for each in (XOR, ADD)],
    "a helper of two lowerings": (
        too_wide("SelectionDAG::getConstant", "EmitShift", "LowerSHL", operation=AND),
        too_wide("SelectionDAG::getConstant", "EmitShift", "LowerSRA", operation=FMA),
    ),
    "analyzeBranch": (
        rejected(EXITS, "After Instruction Selection", ADD, "lanai"),
        rejected(EXITS, "After Control Flow Optimizer", FMA, "lanai"),
    ),
    "one family": [illegal("avr", FIXED.format(name)) for name in ("smul.fix", "umul.fix.sat")],
    "lrint and lround": [
        case("avr", f"crash/assertion/Expand | Unexpected {name}", COUNTER, said=f"{HEADER}{name}")
        for name in ("lrint", "lround")
    ],
    "a site of a duplicate": (
        rejected(FRAME, "ST", ADD, "sparc"),
        rejected(FRAME, "ST", ADD, "xcore"),
        rejected(FRAME, "ST", FMA, "xcore"),
    ),
    "a wrong run and more": (case("mips", "execution", XOR), case("mips", "execution", XOR, ADD)),
    "a reduction": [
        case("bpfel", "crash/unreachable/Lowering", f"call double @llvm.{each}", said="no")
        for each in (
            "minimum.f64(double %d, double %d)",
            "vector.reduce.fmaximum.v2f64(<2 x double> poison)",
        )
    ],
    "one unhandled intrinsic": [
        case("msp430", f"crash/unreachable/{name}", COUNTER, said=name) for name in "AB"
    ],
    "an aggregate of any fields": [
        case("riscv64", "execution", f"load {{ {field}, i8 }}, ptr %p")
        for field in ("i128", "half")
    ],
    "the libcalls of one system": [
        case("i686-unknown-freebsd", "execution", f"call fp128 @llvm.{name}.f128(fp128 poison)")
        for name in ("floor", "sin")
    ],
    "lost chain": (
        case("mips64", "effect-kept/lost/Legalized", COUNTER),
        case("xcore", "effect-kept/lost/Type-legalized", LOAD, COUNTER),
    ),
    "bad node": (
        case("s390x", "crash/assertion/isSubsetOf | widths", LRINT),
        case("s390x", "selected/cannot-select/cannot select add", LRINT, LOAD),
    ),
}
STRANGERS = {
    "another operation": (illegal("arm", MAXIMUM), illegal("arm", FMA)),
    "a plain load": (illegal("arm", LOAD), illegal("sparc", LOAD)),
    "not shrunk": (illegal("arm", MAXIMUM), illegal("sparc", MAXIMUM, *[ADD] * 20)),
    "copied code": (
        illegal("arm", MAXIMUM),
        illegal("toy", MAXIMUM, said=SHARED.replace("LegalizeDAG", "ToyLowering")),
    ),
    "another assertion": (illegal("arm", MAXIMUM), case("arm", "crash/assertion/f | x", MAXIMUM)),
    "two wrong values": [case(name, "execution", XOR) for name in ("mips", "riscv64")],
    "two wrong runs": [case("mips", "execution", each) for each in (FMA, MAXIMUM)],
    "two callers of a shared helper": (
        too_wide("SelectionDAG::getConstant", "EmitCMP", "LowerOperation"),
        too_wide("SelectionDAG::getConstant", "LowerShifts", "LowerOperation", operation=FMA),
    ),
    "two silent places": (
        case("arm", "order/unordered/Legalized rebuilt", XOR),
        case("sparc", "order/unordered/Optimized rechained", XOR),
    ),
    "one rule": (rejected(KILLED, "ST", XOR), rejected(KILLED, "FMA", FMA)),
    "one bystander": (
        case("arm", "order/unordered/Legalized", COUNTER, FMA),
        case("arm", "order/unordered/Optimized", COUNTER, XOR),
    ),
    "planted faults": [
        make_case(f"reference+{name}/crash", settings=ReferenceSettings(fault=name))
        for name in "ab"
    ],
}


@pytest.mark.parametrize("name", DUPLICATES)
def test_likely_duplicates_are_one_finding(name):
    (found,) = grouped(map(finding, DUPLICATES[name]))
    assert {each.case for each in found.with_duplicates} == set(DUPLICATES[name])


@pytest.mark.parametrize("name", STRANGERS)
def test_different_bugs_stay_apart(name):
    assert len(grouped(map(finding, STRANGERS[name]))) == 2


def test_a_case_can_name_the_one_that_has_its_cause(tmp_path):
    first, second = STRANGERS["another operation"]
    path = Corpus(tmp_path).save(second).path
    Corpus(tmp_path).save(replace(first, duplicate_of=f"arm/{path.name}"))
    listed = dagfuzz_json("corpus", "list", "--corpus", tmp_path, status=0)["cases"]
    assert {each["twin_of"] for each in listed} == {None, str(path)}


def test_resemblance_accepts_nothing():
    corpus = ROOT / "tests" / "data" / "verdicts" / "unrelated-twins"
    listed = dagfuzz_json("corpus", "list", "--corpus", corpus, status=0)["cases"]
    assert [(Path(each["case"]).name, each["accepted"], each["twin_of"]) for each in listed] == [
        ("new.ll", False, None),
        ("old.ll", True, None),
    ]


def tally_of(root, cases):
    tally = Tally(Corpus(root), Summary(), lambda: 0.0)
    for each in cases:
        tally.record(Found(finding(each)))
    return tally


def test_the_order_of_events_does_not_matter(tmp_path):
    cases = [each for pair in DUPLICATES.values() for each in pair]
    results = []
    for seed in range(4):
        random.Random(seed).shuffle(cases)
        ranked = tally_of(tmp_path / str(seed), cases).ranked
        results.append([[each.case for each in found.with_duplicates] for found in ranked])
    assert len(results[0]) == len(DUPLICATES)
    assert all(result == results[0] for result in results)


@pytest.mark.parametrize("flags", [[], ["--with-duplicates"]])
def test_duplicates_are_accepted_only_when_asked(flags, tmp_path):
    tally = tally_of(tmp_path, [*DUPLICATES["shared assertion"], illegal("toy", FMA)])
    chosen = next(each for each in tally.ranked if each.duplicates)
    dagfuzz("corpus", "accept", chosen.path, "--corpus", tmp_path, *flags)
    listed = dagfuzz_json("corpus", "list", "--corpus", tmp_path, status=0)["cases"]
    accepted = {each["target"]: each["accepted"] for each in listed}
    assert accepted == {"arm": True, "sparc": bool(flags), "toy": False}


@pytest.mark.parametrize("name", ["report.html", "report.md", "report.xml"])
def test_a_report_counts_duplicates_once_and_names_both(name, tmp_path):
    (found,) = tally_of(tmp_path / "corpus", DUPLICATES["shared assertion"]).ranked
    dagfuzz("report", "--corpus", tmp_path / "corpus", "--explain", 0, "-o", tmp_path / name)
    text = (tmp_path / name).read_text()
    assert "1 new finding" in text or 'failures="1"' in text
    assert all(each.path.name in text for each in found.with_duplicates)


def test_a_duplicate_is_reported_on_its_own_once_its_case_passes(tmp_path):
    cases = [illegal(triple, MAXIMUM) for triple in ("aarch64-linux", "x86_64-linux")]
    tally_of(tmp_path / "corpus", cases)
    dagfuzz("report", "--corpus", tmp_path / "corpus", "--explain", 1, "-o", tmp_path / "r.md")
    text = (tmp_path / "r.md").read_text()
    assert "1 new finding" in text and "Now passing" in text


def test_junit_does_not_pass_the_oracle_that_a_duplicate_broke():
    summary = Summary(targets={"sparc": TargetSummary(oracles={"crash": 9, "hang": 9})})
    text = junit_xml(grouped(map(finding, DUPLICATES["shared assertion"])), summary)
    assert 'name="hang"' in text and 'name="crash"' not in text


def test_a_run_counts_duplicates_once_and_names_both(tmp_path):
    tally = tally_of(tmp_path, DUPLICATES["shared assertion"])
    (record,) = json.loads(campaign_json(tally.summary, tally.ranked))["findings"]
    (duplicate,) = record["twins"]
    assert tally.earlier_duplicate(tally.findings[duplicate["signature"]]).path == Path(
        record["case"]
    )
    text = StringIO()
    print_campaign(text_console(text), tally.summary, tally.ranked, [])
    assert "1 new finding" in text.getvalue()
    assert f"also crash on sparc: {duplicate['case']}" in text.getvalue()
