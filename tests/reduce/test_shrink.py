"""`dagfuzz shrink`, and the reducer for IR of any kind."""

import llvmlite.binding as llvm
import pytest
from commands import EMPTY_FUNCTION, dagfuzz, dagfuzz_json
from reducing import reduce_ir

from dagfuzz.reduce.ir import count_operations
from dagfuzz.reduce.llvm_reduce import find_llvm_reduce, run_llvm_reduce

# In a front end's style: numbered values, attributes, metadata and more than one function.
MODULE = """\
; ModuleID = 'a.cpp'
source_filename = "a;b.cpp"
target triple = "aarch64-unknown-linux-gnu"

%struct.Big = type { [100 x i64] }
@kind = external constant ptr
@count = dso_local global i32 0, align 4

define dso_local i32 @fine(<vscale x 4 x i32> %0, i32 noundef %1) #1 {
  %3 = add nsw <vscale x 4 x i32> %0, %0
  %4 = extractelement <vscale x 4 x i32> %3, i32 %1
  %5 = mul i32 %4, %1
  ret i32 %5
}

define dso_local i32 @bad(ptr noundef %0, i32 noundef %1) #0 personality ptr @personality {
  switch i32 %1, label %8 [
    i32 1, label %3
    i32 7, label %5
  ]

3:                                                ; preds = %2
  %4 = invoke i32 @may_throw(i32 %1)
          to label %5 unwind label %6

5:
  call void @take(ptr noundef byval(%struct.Big) align 8 %0) #0
  store i32 %1, ptr @count, align 4, !nontemporal !0
  br label %8

6:
  %7 = landingpad { ptr, i32 }
          catch ptr @kind
  br label %8

8:
  %9 = phi i32 [ 0, %2 ], [ %1, %5 ], [ 2, %6 ]
  ret i32 %9
}

declare i32 @may_throw(i32)
declare void @take(ptr byval(%struct.Big) align 8)
declare i32 @personality(...)

attributes #0 = { uwtable "frame-pointer"="non-leaf" }
attributes #1 = { "target-features"="+sve" }
!0 = !{i32 1}
"""


def holds(words):
    def still_fails(ir):
        try:
            llvm.parse_assembly(ir).verify()
        except RuntimeError:
            return False
        return words in ir

    return still_fails


@pytest.fixture
def source(in_empty_folder):
    (in_empty_folder / "a.ll").write_text(MODULE)
    return in_empty_folder / "a.ll"


@pytest.mark.parametrize("words", ["call void @take(", "extractelement <vscale", "store i32"])
def test_ir_of_any_kind_shrinks_to_what_matters(words):
    result = reduce_ir(MODULE, holds(words))
    assert holds(words)(result)
    assert count_operations(result) == 1
    assert not any(rest in result for rest in ("attributes", "!0", "personality", "poison"))


@pytest.mark.parametrize("flags", [["--no-llvm-reduce"], []])
def test_the_case_keeps_the_place_and_replays(source, flags):
    before = dagfuzz_json("check", source, status=1)["findings"][0]
    (after,) = dagfuzz_json("shrink", source, *flags, status=1)["findings"]
    place = before["signature"].partition(" [")[0]
    assert (after["signature"], after["size"]) == (f"{place} [byval]", 1)
    assert "still fails" in dagfuzz("replay", "a.reduced.ll").stdout
    assert source.read_text() == MODULE


def test_out_of_time_it_keeps_what_it_has(source):
    result = dagfuzz("shrink", source, "--seconds", "0.000001", "-o", "out.ll")
    assert "Stopped early" in result.stderr
    assert "still fails" in dagfuzz("replay", "out.ll").stdout


@pytest.mark.parametrize(
    ("text", "flags", "error"),
    [
        (EMPTY_FUNCTION, ["--target", "x86_64"], "a.ll: nothing to shrink"),
        (EMPTY_FUNCTION, [], "names no target"),
        ("\n\nnonsense", ["--target", "x86_64"], "a.ll:3: "),
        (MODULE, ["--function", "absent"], "no function named 'absent'"),
        (MODULE, ["-o", "nowhere/out.ll"], "nowhere: there is no such folder"),
    ],
    ids=["passes", "no target", "not IR", "no function", "no folder"],
)
def test_bad_input(source, text, flags, error):
    source.write_text(text)
    result = dagfuzz("shrink", "a.ll", *flags)
    assert (result.exit_code, error in result.stderr) == (2, True), result.output
    assert [path.name for path in source.parent.iterdir()] == ["a.ll"]


@pytest.mark.skipif(not find_llvm_reduce(None, "22"), reason="llvm-reduce is not installed")
def test_llvm_reduce_asks_us_about_each_candidate():
    ir = "define i32 @f(i32 %a) {\n%b = add i32 %a, 1\n%c = mul i32 %a, %a\nret i32 %c\n}\n"
    result = run_llvm_reduce(find_llvm_reduce(None, "22"), ir, holds("mul"), lambda: False)
    assert "mul" in result
    assert "add" not in result


def test_a_tool_that_never_ends_is_stopped(tmp_path):
    tool = tmp_path / "llvm-reduce"
    tool.write_text("#!/bin/sh\nsleep 600\n")
    tool.chmod(0o755)
    clock = iter([False, False, True])
    assert run_llvm_reduce(str(tool), "text", holds(""), lambda: next(clock)) == "text"


def test_a_failure_that_needs_two_functions_shrinks_in_both():
    def still_fails(ir):
        return holds("extractelement <vscale")(ir) and "store i32" in ir

    assert count_operations(reduce_ir(MODULE, still_fails)) == 3  # with the first one's return


def test_a_function_that_only_a_table_names_loses_its_body():
    ir = """@table = constant [1 x ptr] [ptr @g]
    define internal i8 @g(i8 %a) { %b = mul i8 %a, %a  ret i8 %b }
    define ptr @f() { %p = load ptr, ptr @table  ret ptr %p }"""
    result = reduce_ir(ir, holds("load ptr, ptr @table"))
    assert (result.count("define"), count_operations(result)) == (1, 1)
