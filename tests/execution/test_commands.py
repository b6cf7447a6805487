import llvmlite.binding
import pytest
from commands import BUGS, dagfuzz, dagfuzz_json
from executing import function, needs_extra

from dagfuzz import execution

RUN = "; RUN: llc -mtriple=x86_64-unknown-linux-gnu -O2 {} < %s\n"
IS_LLVM_20 = llvmlite.binding.llvm_version_info[0] == 20
# The callee restores the register that holds its result.
COLD_RESULT = "define coldcc double @f(double %a) {\n  %r = fneg double %a\n  ret double %r\n}\n"


@pytest.mark.parametrize("command", [["run"], ["check", BUGS / "x86-musttail-byval.ll"]])
def test_without_the_extra_it_says_how_to_install_it(command, monkeypatch, in_empty_folder):
    monkeypatch.setattr(execution, "find_spec", lambda name: None)
    result = dagfuzz(*command, "--execute")
    assert result.exit_code == 2
    assert "pip install '.[execute]'" in result.output


@needs_extra
def test_the_musttail_bug_shows_under_llvm_20_alone():
    result = dagfuzz_json("check", BUGS / "x86-musttail-byval.ll", "--execute", status=IS_LLVM_20)
    assert result["oracles"]["execution"] == 1
    assert [each["oracle"] for each in result["findings"]] == ["execution"] * IS_LLVM_20


@needs_extra
@pytest.mark.parametrize(
    ("flags", "ir", "reason"),
    [
        ("-mtriple=x86_64-pc-windows-msvc", function("ret void"), "without a --runner"),
        ("", function("call void @llvm.x86.sse2.pause(); ret void"), "@llvm.x86.sse2.pause"),
        ("", function("store i8 0, ptr null; ret void"), "undefined on every input"),
        ("", function("%s = alloca [99999 x i8]; ret void"), "KB of stack"),
    ],
)
def test_check_says_what_it_could_not_run(flags, ir, reason, tmp_path):
    (tmp_path / "f.ll").write_text(RUN.format(flags) + ir)
    result = dagfuzz_json("check", tmp_path / "f.ll", "--execute", status=2)
    assert reason in result["not_checked"][0]["reason"]
    assert "execution" not in result["oracles"]
    assert reason in result["skipped"][0]


@needs_extra
def test_check_runs_a_function_as_a_front_end_writes_it(tmp_path):
    ir = """
    %node = type { ptr, i32 }
    @.str = private unnamed_addr constant [3 x i8] c"%d\\00", align 1
    declare i32 @printf(ptr nocapture noundef readonly, ...) nofree
    define dso_local i32 @"second value"(ptr noalias noundef nonnull %0) #0 {
      %2 = load ptr, ptr %0, align 8
      %3 = getelementptr inbounds %node, ptr %2, i64 0, i32 1
      %4 = load i32, ptr %3, align 8
      %5 = call i32 (ptr, ...) @printf(ptr noundef @.str, i32 noundef %4)
      %6 = call i32 (ptr, ...) @printf(ptr noundef @.str, double 1.0)
      ret i32 %4
    }
    attributes #0 = { nounwind sspstrong "target-cpu"="x86-64" "target-features"="+cx8,+sse2" }
    """
    (tmp_path / "f.ll").write_text(RUN.format("") + ir)
    result = dagfuzz_json("check", tmp_path / "f.ll", "--execute", status=0)
    assert (result["oracles"].get("execution"), result["skipped"]) == (1, [])


@needs_extra
def test_a_campaign_saves_a_wrong_result_that_replays(in_empty_folder, monkeypatch):
    from dagfuzz.campaign.generators import Generator
    from dagfuzz.formats.ir_reader import read_program

    monkeypatch.setattr(Generator, "build", lambda *_: read_program(COLD_RESULT))
    flags = [
        "--target",
        "x86_64",
        "--execute",
        "--oracle",
        "execution",
        "--examples",
        3,
        "--seed",
        1,
    ]
    (finding,) = dagfuzz_json("run", *flags, status=1)["findings"]
    assert (finding["signature"], finding["size"]) == ("x86/execution [coldcc]", 0)
    assert "; evidence: expected: double" in (in_empty_folder / finding["case"]).read_text()
    assert "still fails" in dagfuzz("replay", finding["case"]).output
    monkeypatch.setattr(execution, "find_spec", lambda name: None)
    assert "not checked" in dagfuzz("replay", finding["case"]).output


@needs_extra
def test_shrink_keeps_a_wrong_result(in_empty_folder):
    ir = function("%r = add i8 %a, 1; ret double 1.0", "i8 %a", "coldcc double")
    (in_empty_folder / "f.ll").write_text(RUN.format("") + ir)
    assert dagfuzz("shrink", "f.ll").exit_code == 2
    flags = ["--execute", "--no-llvm-reduce"]
    (finding,) = dagfuzz_json("shrink", "f.ll", *flags, status=1)["findings"]
    assert (finding["signature"], finding["size"]) == ("x86/execution [coldcc]", 0)
    assert "still fails" in dagfuzz("replay", "f.reduced.ll").output
