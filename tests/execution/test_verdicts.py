"""Valid inputs that must run, and must not be called wrong code."""

import shutil
from pathlib import Path

import pytest
from commands import dagfuzz_json
from executing import function, interpreted, needs_extra, result_of
from reducing import reduce_ir

from dagfuzz.formats.ir import print_program
from dagfuzz.formats.ir_reader import read_program
from dagfuzz.model.trial import NAN
from dagfuzz.semantics.values import Undefined

VERDICTS = Path(__file__).parents[1] / "data" / "verdicts"
START, END = (f"call void @llvm.lifetime.{end}.p0(ptr %a)" for end in ("start", "end"))
NEWER_LLC = """#!/bin/sh
case "$*" in *--version*|*help*) exec llc-22 "$@";; esac
ir=$(cat)
# fault
printf '%s\\n' "$ir" | sed 's/f0x3F48C88A/0x3FE9191140000000/; s/f0x40490FDB/0x400921FB60000000/
s/+inf/0x7FF0000000000000/; s/+qnan/0x7FF8000000000000/' | llc-22 "$@"
"""


@needs_extra
@pytest.mark.parametrize("name", ["disjoint-lifetimes-same-address.ll", "nested-struct.ll"])
def test_it_runs_and_is_clean(name):
    result = dagfuzz_json("check", VERDICTS / name, "--execute", status=0)
    assert (result["oracles"]["execution"], result["findings"]) == (1, [])


@needs_extra
def test_a_store_to_a_dead_variable_is_no_wrong_code():
    result = dagfuzz_json("check", VERDICTS / "store-to-dead-alloca.ll", "--execute", status=0)
    assert (result["findings"], result["passed"]) == ([], 1)
    assert "execution" not in result["oracles"]  # it had nothing to judge
    assert "outside the lifetime of %a" in result["skipped"][0]


@pytest.mark.parametrize("body", ["{store}; {start}", "{start}; {end}; {store}"])
def test_a_variable_is_dead_before_and_after_its_lifetime(body):
    body = body.format(store="store i8 1, ptr %a", start=START, end=END)
    with pytest.raises(Undefined, match="lifetime"):
        interpreted(function(f"%a = alloca i8; {body}; ret void"))


def test_a_lifetime_may_start_again():
    use = "store i8 7, ptr %a; %r = load i8, ptr %a"
    assert result_of("i8", f"%a = alloca i8; {START}; {END}; {START}; {use}") == 7


@pytest.mark.parametrize(("markers", "equal"), [(START, 0), (f"{START}; {END}", None)])
def test_only_live_variables_have_distinct_addresses(markers, equal):
    body = f"%a = alloca i8; %b = alloca i8; {markers}; %r = icmp eq ptr %a, %b"
    assert result_of("i1", body) == equal


@pytest.mark.parametrize(
    ("type_", "literal", "bits"),
    [
        ("float", "f0x3F48C88A", 0x3F48C88A),
        ("half", "f0x3C00", 0x3C00),
        ("fp128", "f0x3FFF0000000000000000000000000001", 0x3FFF << 112 | 1),
        ("fp128", "1.0e+400", 0x452FB4EC7F91973FF3CB1CCF26FBC178),
        ("float", "+inf", 0x7F800000),
        ("double", "-inf", 0xFFF << 52),
        ("float", "+qnan", NAN),
        ("float", "-snan(0x1)", NAN),
        ("double", "+nan(0x2A)", NAN),
        ("float", "-0x1.8p+1", 0xC0400000),
        ("float", "0.1", 0x3DCCCCCD),
        ("float", "-0.0", 1 << 31),
    ],
)
def test_the_float_literals_of_llvm_23(type_, literal, bits):
    assert result_of(type_, f"%r = freeze {type_} {literal}") == bits
    assert result_of(type_, f"%r = extractelement <1 x {type_}> <{type_} {literal}>, i8 0") == bits


def test_ir_with_those_literals_is_interpreted_and_shrunk():
    ir = (VERDICTS / "main-float-literal.ll").read_text()
    assert interpreted(ir)[1].log[0].kind == "store"
    assert "float +qnan" in print_program(read_program(ir))
    reduced = read_program(reduce_ir(ir, lambda text: "f0x40490FDB" in text))
    assert [op.opcode for op in reduced.ops()] == ["fmul", "ret"]


@needs_extra
@pytest.mark.usefixtures("in_empty_folder")
def test_they_are_executed_and_shrunk_under_an_llc_that_reads_them(tmp_path):
    if not shutil.which("llc-22"):
        pytest.skip("llc-22 is not installed")
    llc = tmp_path / "llc"
    llc.write_text(NEWER_LLC)
    llc.chmod(0o755)
    case = shutil.copy(VERDICTS / "main-float-literal.ll", tmp_path)
    result = dagfuzz_json("check", case, "--execute", "--llc", llc, status=0)
    assert result["oracles"]["execution"] == 1
    llc.write_text(NEWER_LLC.replace("# fault", 'case "$ir" in *fmul*f0x4*) kill -SEGV $$;; esac'))
    (finding,) = dagfuzz_json("shrink", case, "--llc", llc, "--no-llvm-reduce", status=1)[
        "findings"
    ]
    assert finding["size"] == 1
