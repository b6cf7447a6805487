import itertools
import json
import random
from dataclasses import replace
from io import StringIO
from pathlib import Path

import pytest
from commands import ROOT, dagfuzz, dagfuzz_json, make_case

from dagfuzz.campaign.plan import Found
from dagfuzz.campaign.tally import Tally
from dagfuzz.checking.findings import stated_finding
from dagfuzz.model.finding import Finding
from dagfuzz.model.settings import ReferenceSettings, Settings
from dagfuzz.model.summary import Summary, TargetSummary
from dagfuzz.model.violation import Violation
from dagfuzz.report.json_output import campaign_json
from dagfuzz.report.junit import junit_xml
from dagfuzz.report.terminal import print_campaign
from dagfuzz.report.text import text_console
from dagfuzz.store.corpus import Corpus
from dagfuzz.triage.duplicates import Acceptance, grouped
from dagfuzz.triage.identity import back_end

MAXIMUM = "call double @llvm.maximum.f64(double %d, double %d)"
MINIMUM = "call float @llvm.minimum.f32(float 1.0, float 2.0)"
FMA = "call double @llvm.fma.f64(double %d, double %d, double %d)"
LRINT = "call i64 @llvm.lrint.i64.f16(half zeroinitializer)"
FIXED = "call i32 @llvm.umul.fix.i32(i32 1, i32 2, i32 3)"
ARRAY = "call i32 %p([2 x fp128] zeroinitializer)"
COUNTER = "call i64 @llvm.readcyclecounter()"
PATCH = "call i64 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i64(i64 1, i32 9, ptr null, i32 0)"  # noqa: E501
LOAD, ADD = "load i32, ptr %p, align 4", "add i32 1, 2"
XOR, AND = (f"atomicrmw {name} ptr %p, i8 0 monotonic, align 1" for name in ("xor", "and"))
SPLAT, REVERSE = (
    f"shufflevector <4 x i32> %v, <4 x i32> poison, <2 x i32> <i32 3, i32 {lane}>"
    for lane in (3, 2)
)
ILLEGAL = "crash/assertion/LegalizeOp | isLegal"
SHARED = "LegalizeDAG.cpp:9: void LegalizeOp(): Assertion `isLegal' failed."
HEADER = "APInt.h:1: APInt(): Assertion `fits' failed."
KILLED = "Bad machine code: Using a killed virtual register"
BARRIER = "Bad machine code: MBB exits via conditional branch but ends with a barrier"
PRESSURE = "crash/signal/RegReductionPQBase::RegPressureDiff | pick | pop"


def case(architecture, symptom, *operations, said="", scheduler=""):
    settings = Settings(architecture, arguments=(f"-pre-RA-sched={scheduler}",) * bool(scheduler))
    lines = "".join(f"  %r{number} = {op}\n" for number, op in enumerate(operations))
    return make_case(
        f"{back_end(settings)}/{symptom}",
        len(operations),
        body=f"define void @f(ptr %p, double %d, <4 x i32> %v) {{\n{lines}  ret void\n}}\n",
        settings=settings,
        oracle=symptom.partition("/")[0].replace("order", "memory-order"),
        diagnostic=said,
    )


def illegal(architecture, *operations, said=SHARED):
    return case(architecture, ILLEGAL, *operations, said=said)


def too_wide(*frames):
    return case("msp430", " | ".join(["crash/assertion/APInt | fits", *frames]), ADD, said=HEADER)


def rejected(said, detail, operation, architecture="avr"):
    return case(architecture, f"verifier/verifier/{said} | {detail}", operation, said=said)


def saving(symptom):
    plain = case("aarch64", symptom, ADD)
    return replace(plain, body=plain.body.replace("define", "define preserve_allcc"))


def finding(case):
    return Finding(case, Violation(case.oracle, "", case.summary))


TWINS = {
    "shared assertion": (illegal("arm", MAXIMUM), illegal("sparc", MINIMUM, LOAD)),
    "scheduler": [case(name, PRESSURE, LOAD, scheduler="list-ilp") for name in ("arm", "i686")],
    "scheduler's callers": [
        case("i686", f"crash/signal/Cost | RegReductionPQ::{name} | Run", LOAD, scheduler="fast")
        for name in ("pick", "commit")
    ],
    "caller": [too_wide("SelectionDAG::getConstant", "EmitCMP", name) for name in "AB"],
    "opcode": (rejected(KILLED, "ST", XOR), rejected(KILLED, "STW", AND)),
    "pass": (rejected(BARRIER, "After ISel", ADD), rejected(BARRIER, "After Folding", XOR)),
    "lost chain": (
        case("mips64", "effect-kept/lost/Legalized", COUNTER),
        case("mips", "order/unordered/Type-legalized", LOAD, COUNTER, XOR),
    ),
    "lost copy": (
        case("xcore", "effect-kept/lost/Legalized", LOAD, COUNTER),
        rejected("Bad machine code: Reading virtual register without a def", "", COUNTER, "xcore"),
    ),
    "shared expansion": (
        case("riscv64", "node-shape/mixed-types/add", LRINT, ADD),
        case("i686", "node-shape/mixed-types/or", LRINT),
    ),
    "stackrestore": [case(n, "call-nesting/stack-pointer-moved", FMA) for n in ("mips", "i686")],
    "two schedulers": [
        case(name, "crash/signal/RegReductionPQBase::initNodes | a | b", LOAD, scheduler=scheduler)
        for name, scheduler in (("arm", "list-ilp"), ("i686", "list-hybrid"))
    ],
    "malformed node": (
        case("loongarch64", "node-shape/mixed-types/add", LRINT.replace("lrint", "fptosi.sat")),
        case(
            "i686",
            "crash/assertion/getStore | x",
            LRINT.replace("lrint", "fptosi.sat"),
            said=SHARED.replace("Legalize", "Selection"),
        ),
    ),
    "half a sequence": (
        case("hexagon", "effect-kept/lost/Legalized", COUNTER),
        case("hexagon", "call-pairing/no-end", COUNTER, LOAD),
    ),
    "taken chain": [
        case("ppc64", f"order/unordered/{stage} chain taken by PPCISD::LD_SPLAT", LOAD)
        for stage in ("Legalized", "Optimized legalized")
    ],
    "structure": (
        case("ve", "crash/assertion/getConstant | x", "call i32 %p({ i128, fp128 } poison)"),
        case("ve", "crash/unreachable/Types.cpp | y", "call i32 %p({ fp128, i128 } poison)"),
    ),
    "saved registers": [saving(f"crash/assertion/{at} | x") for at in ("emitPrologue", "getFrame")],
    "rare access": [illegal(name, "load <2 x i1>, ptr %p, align 1") for name in ("bpf", "lanai")],
    "expanded intrinsic": [case("avr", f"crash/assertion/{at} | x", FIXED) for at in "ab"],
    "argument": (
        case("sparc", "crash/assertion/LowerCall | x", ARRAY),
        case("sparc", "crash/unreachable/Types.cpp | y", ARRAY, ADD),
    ),
    "sequence start": (
        case("msp430", "crash/assertion/FindCallSeqStart | Best", ADD),
        case("msp430", "crash/assertion/Unschedule | Call sequence start/end must be known", ADD),
    ),
    "bad node": (
        case("s390x", "crash/assertion/isSubsetOf | widths", LRINT),
        case("s390x", "selected/cannot-select/cannot select add", LRINT, ADD),
    ),
}
STRANGERS = {
    "another construct": (illegal("arm", MAXIMUM), illegal("sparc", FMA)),
    "an ordinary construct": (illegal("arm", ADD, LOAD), illegal("sparc", ADD, LOAD)),
    "not shrunk": (illegal("arm", MAXIMUM), illegal("sparc", MAXIMUM, *[ADD] * 20)),
    "copied code": (
        illegal("arm", MAXIMUM),
        illegal("toy", MAXIMUM, said=SHARED.replace("LegalizeDAG", "ToyLowering")),
    ),
    "another assertion": (illegal("arm", MAXIMUM), case("arm", "crash/assertion/f | x", MAXIMUM)),
    "no backtrace": [case(name, "crash/signal/ISel | Crashed", FMA) for name in ("arm", "toy")],
    "no pattern": [case(n, "crash/cannot-select/cannot select fma", FMA) for n in ("arm", "toy")],
    "default scheduler": [case(name, PRESSURE, LOAD) for name in ("arm", "toy")],
    "callers of a helper": [too_wide("APInt::zext", "SelectionDAG::getNode", n) for n in "AB"],
    "native intrinsic": [case("arm", f"crash/assertion/{at} | x", FIXED) for at in "ab"],
    "a bystanding convention": [saving(f"crash/assertion/{at} | x") for at in "ab"],
    "two arrays": (
        case("ppc64", "crash/assertion/LowerCall | x", ARRAY),
        case("ppc64", "crash/assertion/Align | y", ARRAY.replace("fp128", "i96")),
    ),
    "one rule": (rejected(KILLED, "ST", XOR), rejected(KILLED, "FMA", FMA)),
    "two back ends' code": (rejected(KILLED, "ST", XOR), rejected(KILLED, "ST", XOR, "toy")),
    "two back ends' chains": [case(n, "order/unordered/x", COUNTER) for n in ("mips", "toy")],
    "two shuffles": (
        case("ppc64", "order/unordered/Legalized", LOAD, SPLAT),
        case("ppc64", "order/unordered/Optimized", LOAD, REVERSE),
    ),
    "one bystander": (
        case("arm", "order/unordered/Legalized", COUNTER, FMA),
        case("arm", "order/unordered/Optimized", COUNTER, XOR),
    ),
    "a call as bystander": (
        case("i686", "effect-kept/lost/Machine code", PATCH),
        case("i686", "order/unordered/Legalized", PATCH, LOAD),
    ),
    "planted faults": [
        replace(illegal(name, MAXIMUM), settings=ReferenceSettings(fault=name)) for name in "ab"
    ],
}


@pytest.mark.parametrize("name", TWINS)
def test_twins_are_one_finding_and_are_accepted_together(name):
    first, second = TWINS[name]
    (found,) = grouped(map(finding, (first, second)))
    assert {each.case for each in found.with_twins} == {first, second}
    acceptance = Acceptance([(Path("a.ll"), replace(found.case, accepted=True))])
    assert acceptance.applied(found.twins[0].case).note == "A twin of a.ll"


@pytest.mark.parametrize("name", STRANGERS)
def test_different_bugs_stay_apart(name):
    assert len(grouped(map(finding, STRANGERS[name]))) == 2
    for one, other in itertools.permutations(STRANGERS[name]):
        assert not Acceptance([(Path("a.ll"), replace(one, accepted=True))]).covers(other)


def test_no_two_shipped_cases_are_twins():
    entries = Corpus(ROOT / "corpus").entries
    assert entries
    found = grouped(map(stated_finding, entries))
    assert [(each.path, twin.path) for each in found for twin in each.twins] == []


def test_acceptance_does_not_spread_from_twin_to_twin(tmp_path):
    corpus = Corpus(tmp_path)
    corpus.save(replace(illegal("arm", LRINT), accepted=True))
    corpus.save(illegal("toy", LRINT))
    corpus.save(case("toy", "crash/assertion/mine | x", LRINT))
    assert [entry.case.accepted for entry in corpus.shown_entries()] == [True, True, False]


def tally_of(root, cases):
    tally = Tally(Corpus(root), Summary(), lambda: 0.0)
    for each in cases:
        tally.record(Found(finding(each)))
    return tally


def test_the_order_of_events_does_not_matter(tmp_path):
    cases = [each for pair in TWINS.values() for each in pair]
    results = []
    for seed in range(4):
        random.Random(seed).shuffle(cases)
        ranked = tally_of(tmp_path / str(seed), cases).ranked
        results.append([[each.case for each in found.with_twins] for found in ranked])
    assert len(results[0]) == len(TWINS)
    assert all(result == results[0] for result in results)


def test_accepting_a_finding_turns_its_twins_green_and_nothing_else(tmp_path):
    twins = TWINS["shared assertion"]
    (found,) = tally_of(tmp_path, twins).unaccepted
    dagfuzz("corpus", "accept", found.path)
    later, stranger = illegal("ve", MAXIMUM), illegal("toy", FMA)
    again = tally_of(tmp_path, [*twins, later, stranger])
    assert [each.case for each in again.unaccepted] == [stranger]
    assert len(again.ranked) == 2
    listed = dagfuzz_json("corpus", "list", "--corpus", tmp_path, status=0)["cases"]
    assert {each["target"]: (each["accepted"], bool(each["twin_of"])) for each in listed} == {
        "arm": (True, False),
        "sparc": (True, True),
        "ve": (True, True),
        "toy": (False, False),
    }


@pytest.mark.parametrize("name", ["report.html", "report.md", "report.xml"])
def test_a_report_counts_twins_once_and_names_both(name, tmp_path):
    (found,) = tally_of(tmp_path / "corpus", TWINS["shared assertion"]).ranked
    dagfuzz("report", "--corpus", tmp_path / "corpus", "--explain", 0, "-o", tmp_path / name)
    text = (tmp_path / name).read_text()
    assert "1 new finding" in text or 'failures="1"' in text
    assert all(each.path.name in text for each in found.with_twins)


def test_a_twin_is_reported_on_its_own_once_its_case_passes(tmp_path):
    twins = [illegal(triple, MAXIMUM) for triple in ("aarch64-linux", "x86_64-linux")]
    tally_of(tmp_path / "corpus", twins)
    dagfuzz("report", "--corpus", tmp_path / "corpus", "--explain", 1, "-o", tmp_path / "r.md")
    text = (tmp_path / "r.md").read_text()
    assert "1 new finding" in text and "Now passing" in text


def test_junit_does_not_pass_the_oracle_that_a_twin_broke():
    summary = Summary(targets={"sparc": TargetSummary(oracles={"crash": 9, "hang": 9})})
    text = junit_xml(grouped(map(finding, TWINS["shared assertion"])), summary)
    assert 'name="hang"' in text and 'name="crash"' not in text


def test_a_run_counts_twins_once_and_names_both(tmp_path):
    tally = tally_of(tmp_path, TWINS["shared assertion"])
    (record,) = json.loads(campaign_json(tally.summary, tally.ranked))["findings"]
    (twin,) = record["twins"]
    assert tally.first_twin(tally.findings[twin["signature"]]).path == Path(record["case"])
    text = StringIO()
    print_campaign(text_console(text), tally.summary, tally.ranked, [])
    assert "1 new finding" in text.getvalue()
    assert f"also crash on sparc: {twin['case']}" in text.getvalue()
