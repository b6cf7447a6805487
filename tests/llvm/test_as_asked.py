"""Inputs on which a compile must be neither more nor less than what its RUN line says."""

import platform
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest
from commands import AARCH64, EMPTY_FUNCTION, X86, fake_llc, needs

from dagfuzz.formats.diagnostics import read_diagnostics
from dagfuzz.formats.diagnostics.parts import stack_frames
from dagfuzz.formats.ir_reader import read_program
from dagfuzz.formats.run_line import print_run_line, read_run_line
from dagfuzz.llvm import open_compiler, read_output
from dagfuzz.llvm.batching import batched
from dagfuzz.model.engine import Detail
from dagfuzz.model.settings import Settings
from dagfuzz.oracles import check_trace

VERDICTS = Path(__file__).parents[1] / "data" / "verdicts"
# FastISel selects the stores, and leaves the rest of the block to SelectionDAG.
STORES = "define void @f(ptr %p, i128 %a) {\n  store volatile i128 %a, ptr %p\n"
STORES += "  store volatile i32 1, ptr %p\n  ret void\n}\n"
VA_ARG = "define void @f(ptr %list) {\n  %v = va_arg ptr %list, i32\n  ret void\n}\n"


@pytest.fixture(scope="module")
def bundled():
    with open_compiler() as compiler:
        yield compiler


def line(options):
    return read_run_line(f"; RUN: llc {options} < %s")


@pytest.mark.parametrize("name", ["feature-without-sign", "inline-asm-false-crash", "flag-output"])
def test_valid_input_is_clean(bundled, name):
    ir = (VERDICTS / f"{name}.ll").read_text()
    (trace,) = bundled.traces(ir, read_run_line(ir))
    assert trace.machine and not check_trace(trace).violations


def test_selection_sees_the_text_of_foreign_inline_asm(bundled):
    ir = 'module asm "nop"\n' + (VERDICTS / "inline-asm-false-crash.ll").read_text()
    output = bundled.compile(ir, replace(AARCH64, whole_pipeline=True))
    assert "INLINEASM &nop" in output.log and b"\tret" in output.code
    assert bundled.compile(ir, AARCH64, Detail.OBJECT).diagnostics[0].kind == "error"


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the host is not x86-64")
def test_native_is_the_host_s_cpu(bundled):
    output = bundled.compile(EMPTY_FUNCTION, replace(X86, cpu="native"))
    assert b'"target-cpu"=' in output.code and b"native" not in output.code


@pytest.mark.parametrize(
    "options",
    [
        "-O0",
        "-O0 -fast-isel=0",
        "-O0 -fast-isel=0 -global-isel=0",
        "-fast-isel=0 -global-isel=0",
        "-fast-isel -fast-isel-abort=1",
        "-O0 -global-isel -global-isel-abort=2",
        "-stop-before greedy",
        "-debug-only=isel",
    ],
)
def test_the_printed_run_line_means_the_same(options):
    settings = line(f"-mtriple=aarch64 {options}")
    assert settings != line("-mtriple=aarch64")
    assert read_run_line(print_run_line(settings)) == settings


@pytest.mark.parametrize("detail", [Detail.DAGS, Detail.FULL])
@pytest.mark.parametrize(
    ("options", "attributes", "has_dags"),
    [
        ("-mtriple=x86_64 -O0", "", False),
        ("-mtriple=x86_64 -fast-isel", "", False),
        ("-mtriple=x86_64", "noinline optnone", False),
        ("-mtriple=aarch64 -global-isel", "", False),
        ("-mtriple=x86_64 -O0 -fast-isel=false", "", True),
        ("-mtriple=sparcv9 -O0", "", True),  # it has no FastISel
    ],
)
def test_oracles_see_whole_dags_or_none(bundled, options, attributes, has_dags, detail):
    settings = line(options)
    output = bundled.compile(STORES.replace("{", f"{attributes} {{"), settings, detail)
    (trace,) = read_output(output, settings)
    assert bool(trace.blocks) == has_dags
    assert trace.machine and not check_trace(trace).violations


def test_a_run_line_that_stops_early_is_not_blamed_for_later_passes(bundled):
    assert bundled.compile(VA_ARG, line("-mtriple=aarch64")).diagnostics
    early = line("-mtriple=aarch64 -stop-after=codegenprepare")
    assert not bundled.compile(VA_ARG, early).diagnostics


def test_a_failure_after_selection_is_reported(bundled):
    calls = "declare void @g()\ndefine void @f() {\n  call void @g()\n  ret void\n}\n"
    assert not bundled.compile(calls, Settings("lanai")).diagnostics
    assert bundled.compile(calls, Settings("lanai", whole_pipeline=True)).diagnostics


def test_ir_that_a_back_end_s_pass_breaks_fails_as_in_llc(bundled):
    ir = "@t = thread_local global i32 0\ndefine ptr @f() {\n"
    ir += "  %p = call ptr @llvm.threadlocal.address(ptr @t)\n  ret ptr %p\n}\n"
    (said,) = bundled.compile(ir, Settings("xcore", whole_pipeline=True)).diagnostics
    assert said.summary.startswith("Broken function") and "threadlocal" in said.text


def test_a_valid_aix_function_does_not_segfault(bundled):
    calls = "declare void @g()\ndefine void @f() {\n  call void @g()\n  ret void\n}\n"
    assert not bundled.compile(calls, Settings("powerpc64-ibm-aix")).diagnostics


def test_an_assertion_in_tracing_gets_a_run_line_that_fails(bundled):
    ir = "define i8 @f(i64 %a, i8 %b) {\n  ret i8 %b\n}\n"
    plain = Settings("msp430")
    assert not bundled.compile(ir, plain, Detail.VERDICT).diagnostics
    run_line = print_run_line(bundled.reproducing(ir, plain))
    assert "-debug-only=isel" in run_line
    assert bundled.compile(ir, read_run_line(run_line), Detail.VERDICT).diagnostics
    assert bundled.reproducing(VA_ARG, AARCH64) == AARCH64


def test_a_batch_renames_symbols_and_no_strings():
    module = """@s = constant [3 x i8] c"@s;" ; a "quote
    @"a b" = external global i8
    define i8 @f() {
      %z = call i8 asm "", "={@ccs},r,r"(ptr @"a b", ptr @s)
      ret i8 %z
    }"""
    expected = module.replace("@s =", "@s_4 =").replace("a b", "a b_4").replace("@s)", "@s_4)")
    assert batched([read_program(module)] * 5)[4] == read_program(expected.replace("@f", "@f_4"))


@needs("llc-22")
def test_the_new_pass_manager_takes_one_launch_for_a_batch(tmp_path):
    stand_in = VERDICTS / "compilers" / "new-pass-manager"
    llc = fake_llc(tmp_path, f'echo >> {tmp_path}/launches\nexec {stand_in} "$@"')
    with open_compiler(str(llc)) as compiler:
        outputs = list(compiler.compile_each([read_program(STORES)] * 24, X86, Detail.MACHINE))
    assert [read_output(each, X86)[0].machine.name for each in outputs] == [
        f"f_{number}" for number in range(24)
    ]
    assert (tmp_path / "launches").read_text() == "\n"


CRASHING_LLC = r"""
#include <stdio.h>
#include <string.h>
void printStackOnSignal(const char *, unsigned long, int)
    __asm__("_ZN4llvm3sys28PrintStackTraceOnErrorSignalENS_9StringRefEb");
static volatile int *nowhere;
static void lowerLoad(void) { *nowhere = 1; }
static void lowerStore(void) { *nowhere = 2; }
static void combineForever(void) { for (;;) {} }
int main(void) {
  char ir[999] = "";
  fread(ir, 1, 998, stdin);
  printStackOnSignal("llc", 3, 0);
  fputs("Stack dump:\n", stderr);
  if (strstr(ir, "load")) lowerLoad();
  if (strstr(ir, "store")) lowerStore();
  if (strstr(ir, "loop")) combineForever();
  puts("code");
}
"""


@needs("clang-22")
@needs("llvm-symbolizer-22")
def test_hidden_frames_are_named_once_for_each_crash(tmp_path):
    build = ["clang-22", "-xc", "-", "-l:libLLVM.so.22.1", "-o", tmp_path / "back-end"]
    subprocess.run(build, input=CRASHING_LLC, text=True, check=True)
    symbolizer = tmp_path / "llvm-symbolizer"
    symbolizer.write_text(f'#!/bin/sh\necho >> {tmp_path}/asked\nexec llvm-symbolizer-22 "$@"\n')
    symbolizer.chmod(0o755)
    with open_compiler(str(fake_llc(tmp_path, f"exec {tmp_path}/back-end"))) as compiler:

        def place(ir):
            return stack_frames(compiler.compile(ir, X86).diagnostics[0].text)[0]

        assert [place(ir) for ir in ("load", "store") * 2] == ["lowerLoad", "lowerStore"] * 2
        assert (tmp_path / "asked").read_text() == "\n\n"
        compiler.patience = 0.2
        assert place("loop") == "combineForever"


def test_a_sanitizer_s_report_has_its_cause_and_frames():
    log = "==12==ERROR: AddressSanitizer: heap-use-after-free on address 0x60 at pc 0x55\n"
    log += "READ of size 8 at 0x60 thread T0\n"
    log += "    #0 0x55d1 in llvm::SDNode::getOpcode() const /src/Nodes.h:7:3\n\nfreed by thread:\n"
    (said,) = read_diagnostics(log)
    assert said.summary == "AddressSanitizer: heap-use-after-free"
    assert stack_frames(said.text) == ["SDNode::getOpcode"]
