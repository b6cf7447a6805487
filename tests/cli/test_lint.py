import json
from pathlib import Path

import pytest
from commands import dagfuzz, dagfuzz_json, needs
from sprout import TD
from tablegen import line_at

JUMP = ("-D", "BUG_JMP_ISRETURN")

# Enough of Target.td for any llvm-tblgen to read, with no include folder.
STANDALONE = """
class Target; def T : Target; def outs; def ins;
class Instruction { dag OutOperandList = (outs); dag InOperandList = (ins); bit isReturn = 1; }
def RET : Instruction;
"""


def lint(sources, *flags, **options):
    return dagfuzz("lint", sources.top, *sources.flags, *flags, **options)


def findings(sources, *flags, status=1):
    return dagfuzz_json("lint", sources.top, *sources.flags, *flags, status=status)["findings"]


def assert_refused(result, *words):
    assert result.exit_code == 2, result.output
    assert [word for word in words if word not in result.stderr] == []


def test_tblgen_and_its_include_folder_are_found(sources):
    result = dagfuzz("lint", TD)
    assert result.exit_code == 0, result.output
    assert "0 new findings" in result.stdout
    assert not Path("corpus").exists()


def test_a_finding_says_where_what_and_how(sources):
    (finding,) = findings(sources, *JUMP)
    assert (finding["oracle"], finding["rule"], finding["record"]) == ("lint", "jump-flags", "JMP")
    assert line_at(finding["location"]).startswith("def JMP")
    text = " ".join(lint(sources, *JUMP).stdout.split())
    assert [key for key in ("location", "message", "fix", "case") if finding[key] not in text] == []


def test_the_json_has_the_keys_of_check(sources):
    Path("crash.txt").write_text("LLVM ERROR: Cannot select: t3: i32 = rotl t1, t2\n")
    checked = dagfuzz_json("check", "crash.txt", status=1)
    linted = dagfuzz_json("lint", sources.top, *sources.flags, *JUMP, status=1)
    assert set(linted) >= set(checked)
    assert set(linted["findings"][0]) >= set(checked["findings"][0])


def test_the_settings_file_can_name_everything(sources):
    settings = f'td = "{sources.top}"\ninclude = ["{sources.include}"]\ndefine = "{JUMP[1]}"\n'
    Path("dagfuzz.toml").write_text(settings)
    assert dagfuzz_json("lint", status=1)["findings"][0]["record"] == "JMP"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_dump_gives_what_its_sources_give(sources, encoding):
    dump = sources.dump("-D" + JUMP[1]).decode().encode(encoding)
    Path("records").write_bytes(dump)
    expected = findings(sources, *JUMP)
    assert dagfuzz_json("lint", "records", "-I", "td", status=1)["findings"] == expected
    piped = dagfuzz("lint", "-", "-I", "td", "--json", stdin=dump)
    assert json.loads(piped.stdout)["findings"] == expected


@pytest.mark.parametrize(
    "version", [pytest.param(v, marks=needs(f"llvm-tblgen-{v}")) for v in (19, 22)]
)
def test_records_of_each_version_are_read(in_empty_folder, version):
    Path("T.td").write_text(STANDALONE)
    (finding,) = dagfuzz_json("lint", "T.td", "--tblgen", f"llvm-tblgen-{version}", status=1)[
        "findings"
    ]
    assert (finding["record"], finding["location"]) == ("RET", "T.td:4")


def test_annotations_are_escaped_and_relative_to_the_workspace(sources, monkeypatch):
    folder = sources.folder.rename("a, 100%: b")
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(Path.cwd()))
    monkeypatch.chdir(folder)
    command = ["lint", Path(TD.name).resolve(), *sources.flags, *JUMP, "-DBUG_SH_NO_MAYSTORE"]
    error, warning = (line for line in dagfuzz(*command).stdout.splitlines() if line[:2] == "::")
    assert error.startswith("::error file=a%2C 100%25%3A b/SproutInstrControl.td,line=")
    assert ",title=dagfuzz lint%3A jump-flags::JMP is a jump" in error
    assert "%0AFix: Remove isReturn" in error
    assert warning.startswith("::warning ")
    as_json = dagfuzz(*command, "--json")
    assert json.loads(as_json.stdout)
    assert error in as_json.stderr
    assert "::error" not in dagfuzz(*command, "--no-github").output


def test_findings_are_reported_where_the_corpus_cannot_be_written(sources):
    Path("corpus").write_text("")
    result = lint(sources, *JUMP)
    assert result.exit_code == 1
    assert "jump-flags" in result.stdout
    assert "cannot be saved" in result.stderr


def test_a_missing_tblgen_is_refused(sources, monkeypatch):
    assert_refused(dagfuzz("lint", sources.top, "--tblgen", "./absent"), "./absent", "llvm-tblgen")
    monkeypatch.setenv("PATH", "")
    assert_refused(dagfuzz("lint", sources.top), "no llvm-tblgen", "--tblgen")


def test_a_missing_include_is_refused(sources):
    (sources.folder / "SproutNodes.td").unlink()
    assert_refused(lint(sources), "Sprout.td:5:", "SproutNodes.td", "-I")


def test_a_syntax_error_is_refused(sources):
    sources.replace("def target : Operand<OtherVT>;", "def target : Operand<OtherVT;")
    assert_refused(lint(sources), "SproutInstrControl.td:3:")


def test_a_file_that_is_not_the_top_one_is_refused(sources):
    Path("part.td").write_text("def A;\n")
    assert_refused(dagfuzz("lint", "part.td", *sources.flags), "part.td", "top .td")


def test_a_tblgen_that_crashes_is_refused(sources):
    Path("tblgen").write_text("#!/bin/sh\nkill -SEGV $$\n")
    Path("tblgen").chmod(0o755)
    assert_refused(dagfuzz("lint", sources.top, "--tblgen", "./tblgen"), "Segmentation fault")


def test_a_damaged_dump_is_refused(sources):
    dump = sources.dump()
    for data, cause in [
        (dump[: len(dump) // 2], "truncated"),
        (b"", "truncated"),
        (b"[1]", "not the output of llvm-tblgen"),
        (b'{"a": 1}', "not the output of llvm-tblgen"),
        (b"warning: x\n" + dump, "not the output of llvm-tblgen"),
        (dump.replace(b'"!locs"', b'"!gone"'), "LLVM 19"),
        (dump.replace(b'"Opcode":', b'"Gone":'), "cannot be read"),
    ]:
        Path("records.json").write_bytes(data)
        assert_refused(dagfuzz("lint", "records.json"), "records.json", cause)
    assert_refused(dagfuzz("lint", "records.json", *JUMP), "-D")
    assert_refused(dagfuzz("lint", "absent.td"), "absent.td", "No such file")


def test_an_accepted_finding_stays_accepted_when_its_line_moves(sources):
    (finding,) = findings(sources, *JUMP)
    assert dagfuzz("corpus", "accept", finding["case"], "--note", "meant").exit_code == 0
    sources.replace("def JMP", "\n\ndef JMP")
    (moved,) = findings(sources, *JUMP, status=0)
    assert (moved["accepted"], moved["note"]) == (True, "meant")
    assert moved["location"] != finding["location"]
    assert lint(sources, *JUMP, "-DBUG_CALL_NO_CHAIN").exit_code == 1


def test_lint_cases_are_listed_and_merged(sources):
    (finding,) = findings(sources, *JUMP, "--corpus", "theirs")
    dagfuzz("corpus", "accept", finding["signature"], "--corpus", "theirs")
    findings(sources, *JUMP, "-DBUG_CALL_NO_CHAIN")
    assert dagfuzz("corpus", "merge", "theirs").exit_code == 0
    cases = dagfuzz_json("corpus", "list", status=0)["cases"]
    assert [case["accepted"] for case in cases] == [True, False]
    assert "lint case" in dagfuzz("report", "-o", "report.md").stderr
    Path(cases[0]["case"]).write_text("<<<<<<< ours\n")
    assert_refused(dagfuzz("corpus", "list"), f"{cases[0]['case']}:1: damaged")
