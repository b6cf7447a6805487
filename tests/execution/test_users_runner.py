"""`--runner`: the contract of docs/runners.md, and runners that break it."""

import shutil
from contextlib import closing
from pathlib import Path

import pytest
from commands import ROOT, X86, dagfuzz, dagfuzz_json, has_ended
from executing import function, needs_extra, needs_qemu

from dagfuzz.errors import InputError
from dagfuzz.execution.executor import RealExecutor, Thoroughness
from dagfuzz.execution.runners.users import read_layout, users_runner
from dagfuzz.formats.ir_reader import read_program, read_type
from dagfuzz.formats.profile import read_profile, write_profile
from dagfuzz.llvm import open_compiler
from dagfuzz.model.profile import NO_LINKING, Linking
from dagfuzz.model.settings import Settings
from dagfuzz.oracles.values.execution import difference

pytestmark = [needs_extra, pytest.mark.usefixtures("in_empty_folder")]

EXAMPLE = ROOT / "docs" / "runner-example"
RUN = "; RUN: llc -mtriple={} -O2 < %s\n"
FOR_X86 = RUN.format("x86_64-unknown-linux-gnu")
RIGHT = function(
    "%x = load i32, ptr @g; %r = call i32 @h(i32 %x); store i32 %r, ptr %p; ret i32 %x",
    "ptr %p",
    "i32",
    "@g = external global i32\ndeclare i32 @h(i32)",
)
WRONG = (ROOT / "tests/data/wrong-code/x86-rotate-compare-i3-v3.ll").read_text().partition("\n")[2]
needs_linker = pytest.mark.skipif(
    not all(map(shutil.which, ("clang-22", "ld.lld-22"))), reason="needs clang-22 and lld-22"
)


def checked(ir, runner, status, *flags):
    Path("f.ll").write_text(ir)
    return dagfuzz_json(
        "check", "f.ll", "--oracle", "execution", "--runner", runner, *flags, status=status
    )


@pytest.fixture(scope="module")
def execute():
    with open_compiler(None) as compiler:

        def run(ir, command, settings=X86, linking=NO_LINKING, folder=EXAMPLE):
            with closing(
                RealExecutor(compiler, users_runner(command, linking, folder))
            ) as executor:
                return executor.execute([read_program(ir)], settings, Thoroughness.IN_BATCH)[0]

        yield run


def script(text):
    Path("runner").write_text(f"#!/bin/sh\n{text}\n")
    Path("runner").chmod(0o755)
    return "./runner"


@needs_qemu
def test_it_starts_in_an_empty_folder_and_may_print_a_banner():
    runner = script('[ -z "$(ls -A)" ] && touch litter && echo ready && qemu-x86_64 "$1"; echo bye')
    assert checked(FOR_X86 + RIGHT, runner, 0)["oracles"] == {"execution": 1}
    assert not Path("litter").exists()


@needs_qemu
def test_it_finds_wrong_code():
    (finding,) = checked(FOR_X86 + WRONG, "qemu-x86_64 {program} unused", 1)["findings"]
    assert finding["oracle"] == "execution"


@needs_qemu
def test_its_length_of_vector_is_found_out(execute):
    ir = function("%r = call i64 @llvm.vscale.i64(); ret i64 %r", "", "i64")
    runner = "qemu-aarch64 -cpu max,sve-default-vector-length=128"
    trial = execute(ir, runner, Settings("aarch64", features="+sve")).trials[-1]
    assert trial.actual.result.lanes == trial.expected.result.lanes == (8,)


@pytest.mark.parametrize("ir", [RIGHT, WRONG], ids=["right", "wrong"])
@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("echo no licence >&2; exit 3", "exited with status 3: no licence"),
        ("echo out of cheese; kill -SEGV $$", "died: Segmentation fault: out of cheese"),
        ("echo all is well", "did not print what the program wrote: all is well"),
        ("yes again", "prints without end: again"),
        pytest.param('qemu-x86_64 "$1" | tr a-f A-F', "did not print", marks=needs_qemu),
        pytest.param('qemu-x86_64 "$1" | head -c 900', "did not print", marks=needs_qemu),
        pytest.param('qemu-x86_64 "$1"; kill -SEGV $$', "died", marks=needs_qemu),
    ],
)
def test_a_broken_one_gives_neither_a_pass_nor_a_finding(execute, ir, text, words):
    trials, reason, _ = execute(ir, script(text))
    assert (trials, words in reason) == ([], True)


def test_a_missing_one_is_named():
    reason = checked(FOR_X86 + RIGHT, "no-such-simulator -v", 2)["not_checked"][0]["reason"]
    assert "`no-such-simulator` cannot be started: No such file" in reason


def test_one_that_hangs_leaves_no_process(execute):
    runner = script(f"sleep 600 & echo $$ $! > {Path('pids').absolute()}; echo booting; wait")
    assert "hangs: booting" in execute(RIGHT, runner, linking=Linking(seconds=1)).skipped
    assert all(has_ended(int(pid)) for pid in Path("pids").read_text().split())


@pytest.mark.parametrize(("command", "words"), [("", "needs a command"), ("a 'b", "no closing")])
def test_what_is_no_command_is_refused(command, words):
    Path("f.ll").write_text(FOR_X86 + RIGHT)
    result = dagfuzz("check", "f.ll", "--runner", command)
    assert (result.exit_code, words in result.output) == (2, True)


@needs_qemu
@needs_linker
def test_the_example_runs_a_target_that_has_no_support():
    ir = RUN.format("hexagon-unknown-linux-musl -mcpu=hexagonv66 -mattr=-small-data") + RIGHT
    result = checked(ir, "qemu-hexagon", 0, "--profile", EXAMPLE / "hexagon.toml")
    assert result["oracles"] == {"execution": 1}


@needs_qemu
@needs_linker
def test_memory_is_where_the_profile_says(execute):
    settings = Settings("hexagon-unknown-linux-musl", cpu="hexagonv66", features="-small-data")
    assert "`linker`" in execute(RIGHT, "qemu-hexagon", settings).skipped
    linking = read_profile((EXAMPLE / "hexagon.toml").read_text()).runner
    # With little room, its inputs take several runs.
    small = linking._replace(address=0x2000_0000, script_bytes=12_000)
    trials = execute(RIGHT, "qemu-hexagon", settings, small).trials
    assert len(trials) > 4
    assert {(each.input.address, difference(*each[:3])) for each in trials} == {(0x2000_1000, None)}
    astray = linking._replace(linker=linking.linker.replace("{address}", "0x900000"))
    reason = execute(RIGHT, "qemu-hexagon", settings, astray).skipped
    assert "the section .dagfuzz is at 0x900000, not at 0x700000" in reason


def test_the_table_of_a_profile_is_checked_and_kept():
    profile = read_profile((EXAMPLE / "hexagon.toml").read_text())
    assert read_profile(write_profile(profile)).runner == profile.runner
    with pytest.raises(InputError, match=r"needs \{objects\} and \{output\}") as error:
        read_profile('triple = "toy"\n[runner]\nlinker = "ld {output}"\n')
    assert error.value.line == 3


def test_the_layout_of_a_small_target_is_read():
    layout = read_layout("e-m:e-p:16:16-i32:16-i64:16-f32:16-f64:16-a:8-n8:16-S16", 0x200)
    sizes = [
        layout.size(read_type(f"{{ i8, {each} }}")) for each in ("ptr", "i32", "double", "i128")
    ]
    assert (sizes, layout.mailbox_address) == ([4, 6, 10, 18], 0x200)
