"""`--td` on the commands that compile."""

from pathlib import Path

from commands import X86, dagfuzz, dagfuzz_json

from dagfuzz.checking.checker import Checker
from dagfuzz.checking.declarations import Declarations
from dagfuzz.model.settings import Settings

ADDS = "define i32 @f(i32 %a) {\n  %b = add i32 %a, 7\n  ret i32 %b\n}\n"


def test_a_trace_of_the_target_gets_its_facts_and_no_other_does(sources, sprout):
    declarations = Declarations(sources.records())
    with Checker(str(sprout.llc()), declarations=declarations) as checker:
        ours = checker.run(ADDS, Settings(sprout.triple))
        other = checker.run(ADDS, X86)
    assert ours.trace.target.instructions["ADDri"].implicit_definitions == ("$flags",)
    assert ours.verdict.violations == []
    assert "ADDri" not in other.trace.target.instructions


def test_run_lints_first_and_those_findings_count(sources, sprout):
    command = ["run", "--llc", sprout.llc(), "--profile", sprout.profile, "--td", sources.top]
    command += [*sources.flags, "-DBUG_CALL_NO_CHAIN", "--examples", 4, "--seed", 1]
    (finding,) = dagfuzz_json(*command, "--junit", "junit.xml", status=1)["findings"]
    assert finding["record"] == "SproutCall"
    assert finding["signature"] in Path("junit.xml").read_text()
    dagfuzz("corpus", "accept", "corpus")
    assert dagfuzz(*command).exit_code == 0


def test_check_judges_code_by_the_records(sources, sprout):
    Path("f.ll").write_text(ADDS)
    command = ["check", "f.ll", "--target", sprout.triple, "--llc", sprout.llc()]
    command += ["--td", sources.top, *sources.flags]
    assert dagfuzz(*command).exit_code == 0
    sources.replace('(ins), "ret"', '(ins i32imm:$a), "ret"')
    (finding,) = dagfuzz_json(*command, status=1)["findings"]
    assert finding["rule"] == "too-few-operands"


def test_a_lint_case_is_replayed_only_with_records(sources):
    dagfuzz("lint", sources.top, *sources.flags, "-DBUG_JMP_ISRETURN")
    without = dagfuzz("replay", "corpus")
    assert without.exit_code == 2
    assert "--td" in without.stderr
    command = ["replay", "corpus", "--td", sources.top, *sources.flags]
    assert dagfuzz(*command, "-DBUG_JMP_ISRETURN").exit_code == 1
    assert dagfuzz(*command).exit_code == 0
