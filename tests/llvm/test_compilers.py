import os
import shutil
import signal
from dataclasses import replace

import pytest
from commands import AARCH64, BUGS, EMPTY_FUNCTION, X86, fake_llc, has_ended, needs

from dagfuzz.errors import DagfuzzError, InputError
from dagfuzz.formats.diagnostics.parts import stack_frames
from dagfuzz.formats.ir import print_module
from dagfuzz.formats.ir_reader import read_program
from dagfuzz.llvm import open_compiler
from dagfuzz.llvm.batching import batched
from dagfuzz.llvm.targets import TRIPLES
from dagfuzz.llvm.worker import limits
from dagfuzz.model.engine import Detail
from dagfuzz.model.settings import Settings

NESTED_CALL = (BUGS / "aarch64-byval-memcpy.ll").read_text()
ADDS = "define i32 @f(i32 %a, i32 %b) {\n  %c = add i32 %a, %b\n  ret i32 %c\n}\n"


@pytest.fixture(scope="module")
def bundled():
    with open_compiler() as compiler:
        yield compiler


def test_the_wheel_s_error_stream_is_buffered(bundled):
    assert bundled.can_buffer


def test_a_short_log_holds_nothing_of_a_longer_one_before_it(bundled):
    first = bundled.compile(EMPTY_FUNCTION, X86).log
    assert len(bundled.compile(ADDS, X86).log) > len(first)
    assert bundled.compile(EMPTY_FUNCTION, X86).log == first


def test_the_matcher_s_steps_are_left_out_unless_selection_fails(bundled):
    passing = bundled.compile(ADDS, X86, Detail.DAGS).log
    assert "Final schedule" in passing and "ISEL:" not in passing
    foreign = "define void @f() {\n  call void @llvm.aarch64.dmb(i32 0)\n  ret void\n}\n"
    assert "ISEL:" in bundled.compile(foreign, X86, Detail.DAGS).log


def test_a_trace_has_dags_a_schedule_and_machine_code(bundled):
    (trace,) = bundled.traces(ADDS, X86)
    (block,) = trace.blocks
    assert [block.dags[0].stage, block.dags[-1].stage] == ["Initial", "Selected"]
    assert block.schedule.units
    assert any(i.opcode.startswith("ADD32") for i in trace.machine.blocks[0].instructions)


def test_o0_goes_through_selectiondag_too(bundled):
    (trace,) = bundled.traces(ADDS, replace(AARCH64, opt=0))
    assert any(node.opcode == "add" for node in trace.blocks[0].dags[0].nodes.values())


def test_a_failure_keeps_its_whole_trace_and_the_next_compile_works(bundled):
    (trace,) = bundled.traces(NESTED_CALL, AARCH64)
    assert trace.diagnostics[0].kind == "verifier"
    assert trace.blocks[0].schedule.complete
    assert not bundled.compile(ADDS, AARCH64).diagnostics


def test_a_worker_killed_from_outside_is_replaced(bundled):
    bundled.compile(ADDS, X86)
    os.killpg(bundled._worker._process.pid, signal.SIGKILL)
    assert not bundled.compile(ADDS, X86).diagnostics


def test_invalid_ir_names_its_line(bundled):
    with pytest.raises(InputError, match=r"line 3: .*%d"):
        bundled.compile(ADDS.replace("ret i32 %c", "ret i32 %d"), X86)


def test_a_compile_past_its_time_is_a_hang(bundled, monkeypatch):
    monkeypatch.setattr(bundled, "patience", 0.01)
    stores = "".join(f"  store volatile i256 {n}, ptr %p\n" for n in range(3000))
    monkeypatch.setattr(limits, "HANG_SECONDS_PER_KILOBYTE", 0)
    ir = f"define void @f(ptr %p) {{\n{stores}  ret void\n}}\n"
    assert bundled.compile(ir, X86, Detail.VERDICT).hung


def test_joined_modules_are_one_valid_module(bundled):
    module = "declare void @llvm.trap()\n@g = global i8 0\n"
    module += "define ptr @f() {\n  call void @llvm.trap()\n  ret ptr @g\n}\n"
    assert len(bundled.traces(print_module(batched([read_program(module)] * 3)), X86)) == 3


@needs("llc-22")
def test_a_batch_blames_only_the_function_that_fails():
    modules = [ADDS, ADDS, NESTED_CALL, ADDS, ADDS, ADDS]
    with open_compiler("llc-22") as compiler:
        outputs = list(
            compiler.compile_each([*map(read_program, modules)], AARCH64, Detail.MACHINE)
        )
    assert [bool(output.diagnostics) for output in outputs] == [m != ADDS for m in modules]


@pytest.mark.parametrize(
    ("llc", "complaint"), [("no-such-llc", "no such executable"), ("true", "not llc")]
)
def test_what_is_not_llc_is_refused(llc, complaint):
    with pytest.raises(DagfuzzError, match=complaint):
        open_compiler(llc)


@pytest.mark.parametrize("misbehaviour", ["sleep 100", "yes >&2", "while :; do :; done"])
def test_an_llc_that_never_ends_is_a_hang_and_leaves_nothing(tmp_path, misbehaviour):
    control = "grep -q add || { echo code; exit; }"
    llc = fake_llc(tmp_path, f"{control}\nsleep 100 &\necho $! > {tmp_path}/child\n{misbehaviour}")
    with open_compiler(str(llc)) as compiler:
        compiler.patience = 0.04
        assert compiler.compile(ADDS, X86).hung
    assert has_ended(int((tmp_path / "child").read_text()))


def test_a_crash_names_the_function_that_it_happened_in(bundled):
    ir = "define void @f(ptr %list) {\n  %v = va_arg ptr %list, i32\n  ret void\n}\n"
    (trace,) = bundled.traces(ir, AARCH64)
    assert stack_frames(trace.diagnostics[0].text)[0] == "AArch64TargetLowering::LowerVAARG"
    assert trace.blocks[0].dags[-1].stage == "Type-legalized"
    assert "vaarg" not in bundled.compile(ADDS, AARCH64).log


def test_a_back_end_that_cannot_stop_after_selection_is_not_blamed_for_it(bundled):
    settings = Settings("nvptx64-nvidia-cuda")
    assert not bundled.compile(ADDS, settings).diagnostics
    assert bundled.as_run(settings).whole_pipeline


@needs("llc-22")
def test_an_orderly_error_in_a_batch_belongs_to_its_function():
    text = "define i64 @f(i64 %a, i64 %b) {{\n  %r = {} i64 %a, %b\n  ret i64 %r\n}}\n"
    batch = [read_program(text.format(op)) for op in ("add", "sdiv", "add", "add", "add")]
    with open_compiler("llc-22") as llc:
        outputs = llc.compile_each(batch, Settings("bpfel-unknown-none", cpu="v1"), Detail.MACHINE)
        assert [bool(output.diagnostics) for output in outputs] == [False, True, *[False] * 3]


def test_a_process_that_outlives_an_abort_gives_what_fresh_ones_give(bundled):
    settings = Settings(TRIPLES["x86_64"])
    unselectable = (
        "define i32 @f(i32 %a) {\n"
        "  %c = call i32 @llvm.x86.sse42.crc32.32.32(i32 %a, i32 %a)\n  ret i32 %c\n}\n"
    )
    modules = [unselectable, "define i32 @f(i32 %a) {\n  ret i32 %a\n}\n"] * 3
    bundled.restart()
    outputs = list(bundled.compile_each(modules, settings, Detail.MACHINE))
    fresh_failure, fresh_pass = outputs[:2]
    assert fresh_failure.diagnostics[0].kind == "cannot-select"
    for failed, passed in (outputs[2:4], outputs[4:]):
        assert failed.diagnostics[0].summary == fresh_failure.diagnostics[0].summary
        assert stack_frames(failed.log)[:5] == stack_frames(fresh_failure.log)[:5]
        assert passed.log == fresh_pass.log and not passed.code  # so it was no process's first


@pytest.mark.skipif(not shutil.which("llc-22"), reason="llc-22 is not installed")
def test_a_batch_gives_its_culprit_the_words_that_it_gets_alone():
    good = read_program("define i32 @f(i32 %a) {\n  ret i32 %a\n}\n")
    bad = read_program(
        "define i32 @f(i32 %a) {\n"
        "  %c = call i32 @llvm.x86.sse42.crc32.32.32(i32 %a, i32 %a)\n  ret i32 %c\n}\n"
    )
    settings = Settings(TRIPLES["x86_64"])
    with open_compiler("llc-22") as llc:
        before, failed, after = llc.compile_each([good, bad, good], settings, Detail.VERDICT)
        alone = llc.compile(bad, settings, Detail.VERDICT)
    assert not before.diagnostics and not after.diagnostics
    assert failed.diagnostics[0].summary == alone.diagnostics[0].summary
    assert "-filetype=null" in failed.log and "on function '@f'" in failed.log
