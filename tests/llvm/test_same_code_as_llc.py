"""The bundled LLVM gives the code that `llc` gives on the RUN line that is printed.

The wheel has LLVM 22.1.0, and Debian has 22.1.8 with patches of its own. These differences between
the two were seen:

- Debian's ARMv7-A does not imply NEON.
- A signed compare of a type that legalization promotes, as on RISC-V and BPF.
- A select of a compare at O0 on AArch64.
- The operand order of an expanded multiply on PowerPC, and a vector constant on Power10.
- The choice of scalar registers on AMDGPU.
- The version that AIX assembly names.

A difference is put down to the release only if it goes away when the same set-up drives Debian's
own library. So the list excuses nothing, and a fault in the set-up shows on either library.
"""

import random
import re
import shlex
import subprocess
import sys
from dataclasses import replace
from difflib import unified_diff
from pathlib import Path

import pytest
from commands import needs

from dagfuzz.formats.ir import print_module
from dagfuzz.formats.run_line import llc_runs, print_run_line, read_run_line
from dagfuzz.llvm import open_compiler
from dagfuzz.llvm.batching import batched
from dagfuzz.llvm.targets import TRIPLES, builtin_profile
from dagfuzz.model.engine import Detail
from dagfuzz.strategies import build_program, random_recipe, random_settings

pytestmark = needs("llc-22")
VERDICTS = Path(__file__).parents[1] / "data" / "verdicts"
SETTINGS_PER_TARGET = 4
PROGRAMS_PER_MODULE = 4


@pytest.fixture(scope="module")
def bundled():
    with open_compiler() as compiler:
        if not compiler.version.startswith("22."):
            pytest.skip("the bundled LLVM is not LLVM 22")
        yield compiler


def llc_on_run_line(ir, settings):
    """Comments are all that `-asm-verbose` adds, and the bundled LLVM prints none."""
    arguments = shlex.split(print_run_line(settings))[3:-2]
    command = ["llc-22", *arguments, "-asm-verbose=false"]
    return subprocess.run(command, input=ir, capture_output=True, text=True, timeout=60)


def instructions(assembly):
    """Less the one line that the C API cannot give: ARM's note on trapping floating point."""
    return re.sub(r"\t\.eabi_attribute\t21, .\n", "", assembly).splitlines()


def assert_same_code(bundled, ir, settings, expected):
    bundled.restart()  # NVPTX numbers its calls through the life of a TargetMachine
    code = bundled.compile(ir, settings, Detail.VERDICT).code.decode()
    is_identical = instructions(code) == instructions(expected)
    if not is_identical:
        command = [
            sys.executable,
            Path(__file__).with_name("system_llvm.py"),
            print_run_line(settings),
        ]
        code = subprocess.run(command, input=ir, capture_output=True, text=True, timeout=60).stdout
        assert instructions(code) == instructions(expected), settings
    return is_identical


@pytest.mark.parametrize("target", TRIPLES)
def test_generated_programs_get_the_same_assembly(bundled, target):
    rng, profile, compared = random.Random(target), builtin_profile(target), 0
    for number in range(SETTINGS_PER_TARGET):
        # Lanai's later passes fail the verifier on every function.
        whole = target != "lanai"
        settings = replace(random_settings(rng, profile), opt=number % 4, whole_pipeline=whole)
        allowed = profile.under(settings)
        programs = (
            build_program(random_recipe(rng, allowed), allowed) for _ in range(PROGRAMS_PER_MODULE)
        )
        # Some meet real bugs, and an assertion has no counterpart in a build without them.
        clean = [
            p for p in programs if not bundled.compile(p, settings, Detail.VERDICT).diagnostics
        ]
        ir = print_module(batched(clean))
        assert_same_code(bundled, ir, settings, llc_on_run_line(ir, settings).stdout)
        compared += len(clean)
    assert compared >= 3


SUM = "define i64 @f(i64 %a, ptr %p) ATTRIBUTES {\n  %b = load i64, ptr %p\n"
SUM += "  %n = xor i64 %a, -1\n  %c = and i64 %n, %b\n  %d = call i64 @llvm.ctpop(i64 %c)\n"
SUM += "  ret i64 %d\n}\n"
PLAIN = SUM.replace("ATTRIBUTES", "")
FLOATS = "define float @f(float %a) {\n  %b = fadd float %a, 0.0\n  %c = fmul float %b, %b\n"
FLOATS += "  ret float %c\n}\n"
GLOBAL = (VERDICTS / "code-model.ll").read_text()
TLS = GLOBAL.replace("external global", "external thread_local global")
TAIL_CALL = "declare void @g(i8)\ndefine void @f() {\n  tail call void @g(i8 1)\n  ret void\n}\n"
CONSTRUCTOR = GLOBAL.replace("external global i32", "hidden global i32 1")
CONSTRUCTOR += "@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] "
CONSTRUCTOR += "[{i32, ptr, ptr} {i32 101, ptr @f, ptr null}]\n"
MULTIPLY_ADD = "define double @f(double %a, double %b) {\n  %c = fmul double %a, %b\n"
MULTIPLY_ADD += "  %d = fadd double %c, %b\n  ret double %d\n}\n"
FUSED = "define double @f(double %a) {\n  %b = call double @llvm.fmuladd(double %a, double %a, "
FUSED += "double %a)\n  ret double %b\n}\n"
LOOP = "define void @f(ptr %p) nounwind {\n  br label %l\nl:\n  %a = load volatile i1, ptr %p\n"
LOOP += "  br i1 %a, label %l, label %x\nx:\n  ret void\n}\n"
ATOMIC = "define void @f() {\n  fence seq_cst\n  ret void\n}\n"
COPY = "define void @f(ptr %p, ptr %q, i32 %n) {\n"
COPY += "  call void @llvm.memcpy(ptr %p, ptr %q, i32 %n, i1 false)\n  ret void\n}\n"
INVOKE = "declare void @g()\ndeclare i32 @p(...)\ndefine void @f() personality ptr @p {\n"
INVOKE += "  invoke void @g() to label %a unwind label %b\na:\n  ret void\nb:\n"
INVOKE += "  %e = landingpad {ptr, i32} cleanup\n  ret void\n}\n"
VECTOR = 'define void @f() {\n  call void asm sideeffect "", "~{v31}"()\n  ret void\n}\n'
FAST_CALL = TAIL_CALL.replace("void @", "fastcc void @")
LARGE_MODULE = GLOBAL + '!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"Code Model", i32 4}\n'


@pytest.mark.parametrize(
    ("options", "ir"),
    [
        ("-mtriple=powerpc64le-linux-gnu", GLOBAL),
        ("-mtriple=loongarch64", TAIL_CALL),
        ("-mtriple=sparcv9", GLOBAL),
        ("-mtriple=aarch64 -code-model=tiny", GLOBAL),
        ("-mtriple=x86_64-linux", LARGE_MODULE),
        ("-mtriple=armv6-eabi -relocation-model=rwpi", GLOBAL),
        ("-mtriple=armv7-gnueabihf -mattr=+neon", FLOATS),
        ("-mtriple=amdgcn-amdpal -mcpu=gfx900", FLOATS),
        ("-mtriple=x86_64-mingw32", PLAIN),
        ("-march=mips64el", GLOBAL),
        ("-march=x86", PLAIN),
        ("-march=ppc64le", GLOBAL),
        ("-mtriple=s390x-linux", TAIL_CALL),
        ("-mtriple=aarch64-linux-android", TLS),
        ("-mtriple=aarch64-linux-android29", TLS),
        ("-mtriple=x86_64-linux -emulated-tls", TLS),
        ("-mtriple=riscv64-linux -relocation-model=pic -enable-tlsdesc", TLS),
        ("-mtriple=x86_64-linux", SUM.replace("ATTRIBUTES", "noinline optnone")),
        (
            "-mtriple=x86_64-linux -mattr=BMI",
            SUM.replace("ATTRIBUTES", '"target-features"="+popcnt"'),
        ),
        ("-mtriple=x86_64-linux -mcpu=haswell", SUM.replace("ATTRIBUTES", '"target-cpu"="core2"')),
        ("-mtriple=x86_64-linux -frame-pointer all -stackrealign", PLAIN),
        ("-mtriple=x86_64-linux -disable-tail-calls", TAIL_CALL),
        ("-mtriple=x86_64-linux -enable-no-signed-zeros-fp-math", FLOATS),
        ("-mtriple=nvptx64 -denormal-fp-math-f32=preserve-sign", FLOATS),
        ("-mtriple=x86_64-linux", CONSTRUCTOR),
        ("-mtriple=x86_64-linux -use-ctors -function-sections", CONSTRUCTOR),
        ("-mtriple=x86_64-linux -data-sections -unique-section-names=0", CONSTRUCTOR),
        ("-mtriple=powerpc-ibm-aix", CONSTRUCTOR),
        ("-mtriple=powerpc-ibm-aix -xcoff-traceback-table=0 -ignore-xcoff-visibility", CONSTRUCTOR),
        ("-mtriple=x86_64-linux -O0", PLAIN),
        ("-mtriple=x86_64-linux -fast-isel", PLAIN),
        ("-mtriple=aarch64 -O0", PLAIN),
        ("-mtriple=aarch64 -O0 -global-isel=0", PLAIN),
        ("-mtriple=aarch64 -global-isel", PLAIN),
        ("-mtriple=x86_64-linux -global-isel -global-isel-abort=2", PLAIN),
        ("-mtriple=powerpc64le -ppc-gpr-icmps=all -pass-remarks-missed=isel", PLAIN),
    ],
    ids=lambda value: value if value.startswith("-") else "",
)
def test_a_run_line_as_people_write_it_gets_the_same_assembly(bundled, options, ir):
    settings = read_run_line(f"; RUN: llc {options} < %s")
    command = ["llc-22", *options.split(), "-asm-verbose=false"]
    as_written = subprocess.run(command, input=ir, capture_output=True, text=True, check=True)
    is_identical = assert_same_code(bundled, ir, settings, as_written.stdout)
    assert is_identical or "aix" in options  # whose assembly names the release
    assert llc_on_run_line(ir, settings).stdout == as_written.stdout


@pytest.mark.parametrize(
    ("options", "flag", "ir"),
    [
        ("-mtriple=armv7-eabi -mattr=+neon", "-float-abi=hard", FLOATS),
        ("-mtriple=armv7-gnueabihf -mattr=+neon", "-float-abi=soft", FLOATS),
        ("-mtriple=aarch64", "-fp-contract=fast", MULTIPLY_ADD),
        ("-mtriple=aarch64", "-fp-contract=off", FUSED),
        ("-mtriple=armv7-eabi -mattr=+neon", "-thread-model=single", ATOMIC),
        ("-mtriple=armv7-eabi -mattr=+neon", "-meabi=gnu", COPY),
        ("-mtriple=armv7-eabi -mattr=+neon", "-exception-model=sjlj", INVOKE),
        ("-mtriple=armv7-eabi -mattr=+neon", "-exception-model=dwarf", INVOKE),
        ("-mtriple=riscv64", "-align-loops=32", LOOP),
        ("-mtriple=x86_64-linux", "-tailcallopt", FAST_CALL),
        ("-mtriple=powerpc64-ibm-aix -mcpu=pwr8 -xcoff-traceback-table=0", "-vec-extabi", VECTOR),
        ("-mtriple=x86_64-linux", "-nozero-initialized-in-bss", "@zero = global i32 0\n" + PLAIN),
        ("-mtriple=x86_64-linux", "-stack-size-section", PLAIN),
        ("-mtriple=x86_64-linux -frame-pointer=all", "-force-dwarf-frame-section", LOOP),
        ("-mtriple=x86_64-linux -stop-after=finalize-isel", "-emit-call-site-info", TAIL_CALL),
    ],
    ids=lambda value: value if value.startswith("-") else "",
)
def test_a_flag_of_llc_changes_the_code_as_it_does_in_llc(bundled, options, flag, ir):
    def changed_lines(compile_with):
        without, with_flag = (compile_with(f"{options} {extra}") for extra in ("", flag))
        return [line for line in unified_diff(without, with_flag, n=0) if line[0] != "@"]

    def by_llc(words):
        command = ["llc-22", *words.split(), "-asm-verbose=false"]
        done = subprocess.run(command, input=ir, capture_output=True, text=True, check=True)
        return instructions(done.stdout)

    def by_bundled(words):
        settings = read_run_line(f"; RUN: llc {words} < %s")
        return instructions(bundled.compile(ir, settings, Detail.VERDICT).code.decode())

    assert changed_lines(by_bundled) == changed_lines(by_llc) != []


@needs("opt-22")
@pytest.mark.parametrize(
    ("options", "ir"),
    [
        ("-O2 -mtriple=bpf", COPY + PLAIN.replace("@f", "@h")),
        ("-Oz -mtriple=x86_64-linux -mcpu=haswell -mattr=-bmi", LOOP),
        ("-passes=amdgpu-attributor -mtriple=amdgcn-amd-amdhsa -mcpu=gfx900", FLOATS),
        ("-passes=instcombine", 'target datalayout = "E-p:16:16"\n' + PLAIN),
        ("-O1 -mtriple=arm", 'target datalayout = "E-p:16:16"\n' + COPY),
        ("-passes=instcombine", SUM.replace("ATTRIBUTES", "noinline optnone")),
    ],
    ids=lambda value: value if value.startswith("-") else "",
)
def test_a_pass_pipeline_gives_the_ir_that_opt_gives(bundled, options, ir):
    (run,) = llc_runs(f"; RUN: opt {options} %s | llc")
    command = ["opt-22", *options.split(), "-S"]
    expected = subprocess.run(command, input=ir, capture_output=True, text=True, check=True)
    assert bundled.optimize(ir, *run.input.pipeline("")) == expected.stdout
