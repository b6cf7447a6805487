"""A compiler gives a verdict on what was asked for, or says why it gives none."""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from commands import AARCH64, EMPTY_FUNCTION, X86, fake_llc, needs

from dagfuzz.checking.settings import overridden
from dagfuzz.errors import DagfuzzError
from dagfuzz.formats.ir_reader import read_program
from dagfuzz.formats.run_line import read_run_line
from dagfuzz.llvm import CompilerBroken, UnhonouredSetting, open_compiler
from dagfuzz.llvm.worker import limits
from dagfuzz.llvm.worker.symbols import Symbols
from dagfuzz.model.engine import Detail
from dagfuzz.model.settings import Settings
from dagfuzz.options import Options

STAND_INS = Path(__file__).parents[1] / "data" / "verdicts" / "compilers"
SELECTS = "define i8 @f(i1 %c) {\n  %v = select i1 %c, i8 1, i8 7\n  ret i8 %v\n}\n"


@pytest.fixture(scope="module", params=[None, pytest.param("llc-22", marks=needs("llc-22"))])
def compiler(request):
    with open_compiler(request.param) as opened:
        yield opened


def line(options):
    return read_run_line(f"; RUN: llc {options} < %s")


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("-mtriple=powerpc64le -mcpu=pwr88", "'pwr88' is not .*did you mean 'pwr8'"),
        ("-mtriple=riscv64 -mcpu=sifive-u47", "did you mean 'sifive-u74'"),
        ("-mtriple=x86_64 -mattr=+bmi,avx22", "did you mean '[+]avx2'"),
        ("-mtriple=riscv64 -target-abi=lp64d", "-target-abi=lp64d"),
        ("-mtriple=mips -target-abi=o33", "-target-abi=o33"),
        ("-mtriple=riscv46-unknown-linux-gnu", "did you mean 'riscv64-unknown-linux-gnu'"),
        ("-mtriple=arm -flaot-abi=hard", "-flaot-abi"),
        ("-mtriple=x86_64 -enable-mishced", "did you mean '-enable-misched'"),
        ("-mtriple=x86_64 -frame-pointer=al", "did you mean 'all'"),
        ("-mtriple=powerpc64le -ppc-gpr-icmps=zxt", "did you mean 'zext'"),
        ("-mtriple=x86_64 -stop-after=no-such-pass", "-stop-after=no-such-pass"),
        ("-mtriple=sparc -global-isel", "-global-isel"),
        ("-mtriple=x86_64 -cgscc-inline-replay=victim", "--llvm-arg"),
        ("-mtriple=x86_64 -dfsan-abilist=1", "--llvm-arg"),
        ("-mtriple=x86_64 -dfsan-abilist", "needs a value"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name_every_time(compiler, options, complaint):
    if "o33" in options and not compiler.has_assertions:
        pytest.skip("only an assertion notices")
    for _ in range(2):
        with pytest.raises(UnhonouredSetting, match=complaint):
            compiler.compile(EMPTY_FUNCTION, line(options), Detail.VERDICT)
    with pytest.raises(UnhonouredSetting, match=complaint):
        compiler.require(line(options))


def test_a_batch_is_refused_too(compiler):
    with pytest.raises(UnhonouredSetting, match="haswel"):
        list(
            compiler.compile_each(
                [read_program(SELECTS)] * 3, replace(X86, cpu="haswel"), Detail.MACHINE
            )
        )


@pytest.mark.parametrize(
    "options",
    [
        "-mtriple=powerpc64le -ppc-gpr-icmps all -pass-remarks-missed=isel 2>&1",
        "-mtriple=aarch64 -enable-machine-outliner",
        "-mtriple=amdgcn -amdgpu-codegenprepare-expand-div64 -amdgpu-opt-exec-mask-pre-ra=0",
    ],
)
def test_harmless_options_are_taken(compiler, options):
    assert line(options).arguments
    assert not compiler.compile(SELECTS, line(options), Detail.VERDICT).diagnostics


def test_a_function_s_own_unknown_feature_is_ignored_as_in_llc(compiler):
    ir = EMPTY_FUNCTION.replace("()", '() "target-features"="+gone"')
    assert compiler.compile(ir, replace(X86, opt=1), Detail.VERDICT).code


def test_the_user_can_vouch_for_a_string_option(compiler):
    option = "-sve-tail-folding=all"
    compiler.require(overridden(line(f"-mtriple=aarch64 {option}"), Options(llvm_arg=(option,))))


@pytest.mark.parametrize("flag", ["-tls-size=24", "-debugger-tune=lldb", "-addrsig"])
def test_the_bundled_llvm_points_to_llc_for_a_flag_that_only_llc_has(flag):
    with open_compiler() as bundled, pytest.raises(UnhonouredSetting, match=f"{flag}.*--llc"):
        bundled.require(replace(AARCH64, arguments=(flag,)))


@needs("llc-22")
@pytest.mark.parametrize(
    ("name", "words"), [("does-nothing", "writes no code"), ("always-errs", "Docker daemon")]
)
def test_a_compiler_that_compiles_nothing_is_broken(name, words):
    with open_compiler(str(STAND_INS / name)) as broken:
        with pytest.raises(CompilerBroken, match=words):
            broken.compile(SELECTS, X86)
        with pytest.raises(CompilerBroken, match=words):
            list(broken.compile_each([read_program(SELECTS)] * 3, X86, Detail.MACHINE))


@pytest.mark.parametrize(
    ("failure", "words"),
    [
        ("echo 'license server is down' >&2; exit 7", "license server is down"),
        ("kill -SEGV $$", "Segmentation fault"),
        ("echo 'LLVM ERROR: IO failure on output stream' >&2; exit 1", "IO failure"),
    ],
)
def test_a_compiler_that_breaks_halfway_is_noticed_at_once(tmp_path, failure, words):
    llc = fake_llc(tmp_path, f"[ -e {tmp_path}/broken ] && {{ {failure}; }}\necho code")
    with open_compiler(str(llc)) as breaking:
        assert breaking.compile(SELECTS, X86).code
        (tmp_path / "broken").touch()
        with pytest.raises(CompilerBroken, match=words):
            breaking.compile(SELECTS, X86)


def test_a_binary_that_is_being_linked_is_broken(tmp_path):
    with open_compiler(str(fake_llc(tmp_path, "echo code"))) as linked:
        (tmp_path / "llc").write_bytes(b"\x7fELF")
        with pytest.raises(CompilerBroken, match="Exec format error"):
            linked.compile(SELECTS, X86)


def test_a_temporary_folder_that_takes_no_file_is_no_finding(tmp_path, monkeypatch):
    with open_compiler(str(fake_llc(tmp_path, "echo code"))) as outside:
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
        with pytest.raises(CompilerBroken, match="gone"):
            outside.compile(SELECTS, X86)
    with pytest.raises(CompilerBroken, match="gone"):
        open_compiler()


@pytest.mark.parametrize("when", ["grep -q select", 'case "$*" in *stop-after*) false;; esac'])
def test_a_failure_of_one_program_or_of_later_passes_is_a_finding(tmp_path, when):
    with open_compiler(str(fake_llc(tmp_path, f"{when} && kill -SEGV $$\necho code"))) as young:
        output = young.compile(SELECTS, replace(X86, whole_pipeline=True))
    assert output.diagnostics[0].kind == "signal"


def test_an_llc_that_cannot_start_is_quoted(tmp_path):
    llc = tmp_path / "llc"
    llc.write_text("#!/bin/sh\necho 'libLLVM.so: cannot open shared object file' >&2; exit 127\n")
    llc.chmod(0o755)
    with pytest.raises(CompilerBroken, match=r"libLLVM\.so: cannot open"):
        open_compiler(str(llc))


def test_an_llc_with_a_sanitizer_runs_and_its_memory_is_still_capped(tmp_path, monkeypatch):
    greedy = f"{sys.executable} -c 'import time; x = b\"x\" * (80 << 20); time.sleep(9)'"
    llc = fake_llc(tmp_path, f"grep -q select && {greedy}\necho code")
    reserve = '[ "$(ulimit -d)" = unlimited ] || { echo "cannot reserve shadow" >&2; exit 1; }'
    llc.write_text(llc.read_text().replace("\n", f"\n{reserve}\n", 1))
    monkeypatch.setattr(limits, "MEMORY_BYTES", 50 << 20)
    with open_compiler(str(llc)) as sanitized:
        assert sanitized.compile(EMPTY_FUNCTION, X86).code
        assert sanitized.compile(SELECTS, X86).hung


def test_a_library_that_is_not_elf_is_refused(tmp_path, monkeypatch):
    (tmp_path / "library").write_bytes(b"\xcf\xfa\xed\xfe" + bytes(100))
    with pytest.raises(LookupError, match=r"not .* ELF"):
        Symbols(tmp_path / "library")
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(DagfuzzError, match=r"only on Linux.*--llc"):
        open_compiler()


def test_flags_on_a_file_add_to_its_run_line():
    settings = line("-mtriple=riscv64 -mattr=+d -target-abi=lp64d -global-isel")
    flags = Options(mcpu="sifive-u74", mattr="zbb", llvm_arg=("-global-isel=0",))
    assert overridden(settings, flags) == Settings(
        "riscv64",
        cpu="sifive-u74",
        features="+d,+zbb",
        abi="lp64d",
        arguments=("-global-isel=false",),
        whole_pipeline=True,
        selector="default",
    )
