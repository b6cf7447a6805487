"""Valid programs, of kinds that the generator does not make, on which the oracles stay silent."""

import shutil
import subprocess
from pathlib import Path

import pytest
from effect_traces import call, changed, compiled, ret, verdict_of
from traces import only, trace_of, violations

from dagfuzz.llvm import open_compiler, read_output
from dagfuzz.llvm.targets.facts import facts_for
from dagfuzz.model.engine import Detail
from dagfuzz.model.settings import Settings
from dagfuzz.model.trace import Diagnostic
from dagfuzz.oracles import check_trace

WINDOWS_TRY = Path(__file__).parents[1] / "data" / "verdicts" / "windows-try.cpp"
DESTRUCTOR_IN_HANDLER = """
struct Guard { ~Guard(); };
void may();
void t() { Guard outer; try { may(); } catch (int) { Guard inner; may(); } catch (...) { may(); } }
"""
VA_LIST = """
define i32 @f(i32 %n, ...) {
  %list = alloca [4 x ptr]
  call void @llvm.va_start(ptr %list)
  %next = load ptr, ptr %list
  %after = getelementptr i8, ptr %next, i32 8
  store ptr %after, ptr %list
  %first = load i32, ptr %next
  call void @use(ptr %list)
  ret i32 %first
}
declare void @use(ptr)
declare void @llvm.va_start(ptr)
"""
PATCHPOINT = """
define void @f() {
  %slot = alloca i64
  call void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(
      i64 1, i32 16, ptr null, i32 0, ptr %slot)
  ret void
}
declare void @llvm.experimental.patchpoint.void(i64, i32, ptr, i32, ...)
"""
CALL = "declare void @g()\ndefine void @f() {\n  call void @g()\n  ret void\n}\n"
INLINED = "define internal void @g() alwaysinline {\n  ret void\n}\n" + CALL.partition("\n")[2]
CALL_OUTSIDE_FUNCLET = """
declare void @g()
declare void @h()
declare i32 @__CxxFrameHandler3(...)
define void @f() personality ptr @__CxxFrameHandler3 {
  invoke void @g() to label %done unwind label %clean
clean:
  %pad = cleanuppad within none []
  call void @h()
  cleanupret from %pad unwind to caller
done:
  ret void
}
"""
STORE_AFTER_ATOMIC_LIBCALL = """
define void @f(ptr %p, ptr %q) {
  %first = getelementptr i8, ptr %p, i32 16
  store atomic i128 0, ptr %first monotonic, align 16
  store i8 0, ptr %q
  %again = getelementptr i8, ptr %p, i32 16
  store i128 0, ptr %again, align 16
  ret void
}
"""
LOCAL_DYNAMIC_TWICE = """
@t = external dso_local thread_local global double
define void @f() {
  %old = atomicrmw fadd ptr @t, double 1.0 monotonic
  ret void
}
"""
PROGRAMS = {
    "the argument of a call that a pass removed": (
        LOCAL_DYNAMIC_TWICE,
        Settings("i686-unknown-linux-gnu", relocation="pic"),
    ),
    "a store with the pointer of an atomic that became a call": (
        STORE_AFTER_ATOMIC_LIBCALL,
        Settings("powerpc-unknown-linux-gnu", cpu="g4"),
    ),
    "a call that names no funclet": (CALL_OUTSIDE_FUNCLET, Settings("x86_64-pc-windows-msvc")),
    "va_start on RISC-V": (VA_LIST, Settings("riscv64-unknown-linux-gnu")),
    "va_start on Darwin": (VA_LIST, Settings("arm64-apple-macosx")),
    "va_start on PowerPC": (VA_LIST, Settings("powerpc-unknown-linux-gnu")),
    "a patch point that records a stack slot": (PATCHPOINT, Settings("riscv64-unknown-linux-gnu")),
    "a zero register that depends on the CPU": (CALL, Settings("avr", cpu="attiny10")),
    "a callee in a constant pool": (
        CALL,
        Settings("armv7-unknown-linux-gnueabi", features="+long-calls"),
    ),
    "a callee that is replaced by a thunk": (
        CALL.replace("call void @g()", "call void @g(i32 1)"),
        Settings("wasm32-unknown-unknown"),
    ),
    **{
        f"a call after {name}": (
            CALL.replace("  call", f"  {undefined}\n  call"),
            Settings("armv7-unknown-linux-gnueabi"),
        )
        for name, undefined in [
            ("a store to no address", "store i32 0, ptr poison"),
            ("a call of no function", "call void null()"),
        ]
    },
    "a call that the back end inlines": (INLINED, Settings("amdgcn-amd-amdhsa", cpu="gfx900")),
    "a back end with no calls": (INLINED, Settings("r600", cpu="redwood")),
    "a scratch descriptor": (
        "define amdgpu_kernel void @f(ptr addrspace(5) %p) {\n"
        "  store volatile i32 1, ptr addrspace(5) %p\n  ret void\n}\n",
        Settings("amdgcn", cpu="tonga"),
    ),
    "an intrinsic that writes a control register": (
        "declare void @llvm.mips.ctcmsa(i32, i32)\ndefine void @f(i32 %x) {\n"
        "  call void @llvm.mips.ctcmsa(i32 1, i32 %x)\n  ret void\n}\n",
        Settings("mips-unknown-linux-gnu", cpu="mips32r5", features="+msa,+fp64"),
    ),
    "an asm operand that is copied in halves": (
        "define i128 @f(i128 %x) {\n"
        '  %y = call i128 asm "mov.b128 $0, $1;", "=q,q"(i128 %x)\n  ret i128 %y\n}\n',
        Settings("nvptx64-nvidia-cuda", cpu="sm_70", features="+ptx83"),
    ),
    "two asm operands in one register": (
        "define void @f(i32 %x, i32 %y) {\n"
        '  call void asm sideeffect "", "{l0},{l0}"(i32 %x, i32 %y)\n  ret void\n}\n',
        Settings("sparc-unknown-linux-gnu"),
    ),
}


@pytest.fixture(scope="module")
def compiler():
    with open_compiler() as opened:
        yield opened


def found_in(compiler, ir, settings, detail=Detail.FULL):
    traces = read_output(compiler.compile(ir, settings, detail), settings)
    assert traces[-1].machine
    return [each for trace in traces for each in check_trace(trace).violations]


@pytest.mark.parametrize("detail", [Detail.FULL, Detail.MACHINE])
@pytest.mark.parametrize("name", PROGRAMS)
def test_valid_programs_are_clean(compiler, name, detail):
    assert found_in(compiler, *PROGRAMS[name], detail) == []


@pytest.mark.skipif(not shutil.which("clang-22"), reason="needs clang-22")
@pytest.mark.parametrize("level", ["-O0", "-O2"])
@pytest.mark.parametrize("architecture", ["x86_64", "aarch64", "i686"])
def test_windows_funclets_are_clean(compiler, architecture, level):
    triple = f"{architecture}-pc-windows-msvc"
    command = ["clang-22", level, f"--target={triple}", "-xc++", "-S", "-emit-llvm", "-o-", "-"]
    for source in (WINDOWS_TRY.read_text(), DESTRUCTOR_IN_HANDLER):
        ir = subprocess.run(
            command, input=source, capture_output=True, text=True, check=True
        ).stdout
        assert "catchret" in ir
        assert found_in(compiler, ir, Settings(triple, int(level[-1]))) == []


def test_a_catchret_must_still_list_the_block_that_it_returns_to():
    code = "bb.0:\n successors: %bb.{}\n CATCHRET %bb.1, %bb.0\nbb.1:\n RET 0\nbb.2:\n RET 0"
    facts = facts_for("x86_64")
    assert violations("block", trace_of(machine=code.format(1), facts=facts)) == []
    found = violations("block", trace_of(machine=code.format(2), facts=facts))
    assert found[0].rule == "missing-successor"


def test_an_instruction_that_only_names_a_block_is_no_branch():
    code = """bb.0:
      successors: %bb.1
      OpSelectionMerge %bb.2, 0
      OpBranch %bb.1
    bb.1:
      successors: %bb.2
      OpBranch %bb.2
    bb.2:
      OpReturn"""
    assert violations("block", trace_of(machine=code, facts=facts_for("spirv64"))) == []
    assert only("block", trace_of(machine=code)).rule == "missing-successor"


def test_a_register_that_is_never_set_is_reserved_only_if_the_verifier_agrees():
    trace = trace_of(machine="%0 = COPY $rbx\nRET 0", facts=facts_for("x86_64"))
    assert only("physreg-defined", trace).rule == "no-definition"
    trace.verified = True
    assert violations("physreg-defined", trace) == []
    trace.diagnostics = [Diagnostic("verifier", "Using an undefined physical register")]
    assert only("physreg-defined", trace).rule == "no-definition"


def test_flags_that_an_expansion_saves_and_computes_again_are_not_overwritten():
    selected = """
        t1: i32 = S_CMP_EQ_U32 TargetConstant:i32<1>
        t2: ch,glue = CopyToReg t0, Register:i1 $scc, t1
        t3: i32 = S_CSELECT_B64 TargetConstant:i32<1>, t2:1
        t4: ch = S_ENDPGM t3, t0
    """
    code = """
        S_CMP_EQ_U32 1, implicit-def $scc
        %1 = S_CSELECT_B32 1, 0, implicit $scc
        S_CMP_LG_U32 {}, 0, implicit-def $scc
        %2 = S_CSELECT_B64 1, implicit $scc
        S_ENDPGM %2
    """

    def restored_from(register):
        machine, facts = code.format(register), facts_for("amdgcn")
        return trace_of(selected=selected, schedule="t1 t2+t3 t4", machine=machine, facts=facts)

    assert violations("physreg-value", restored_from("%1")) == []
    assert only("physreg-value", restored_from("%7")).rule == "overwritten"


@pytest.mark.parametrize(("opcode", "count"), [("convergencectrl_glue", 0), ("MyISD::CMP", 1)])
def test_only_the_glue_of_a_convergence_token_may_be_shared(opcode, count):
    dag = f"""
        t1: glue = {opcode} Constant:i32<0>
        t2: i32 = llvm.my.first Constant:i32<1>, t1
        t3: i32 = llvm.my.first Constant:i32<2>, t1
        t4: ch = MyISD::RET t0, t2, t3
    """
    assert len(violations("glue-user", trace_of(dag))) == count


@pytest.mark.parametrize(("name", "count"), [("seh.ehregnode", 0), ("sse2.mfence", 1)])
def test_only_the_intrinsics_that_a_target_elides_may_vanish(name, count):
    before = [f"t1: ch = llvm.x86.{name} [ORD=2] t0, TargetConstant:i32<9>", ret("t1")]
    assert (
        len(verdict_of(changed(before, [ret("t0")], facts=facts_for("i686"))).violations) == count
    )


@pytest.mark.parametrize(("callee", "count"), [("@g.thunk", 0), ("%0", 0), ("&memcpy", 1)])
def test_a_call_is_lost_only_if_no_other_could_stand_for_it(callee, count):
    assert len(verdict_of(compiled(CALL, f"CALL {callee}, <regmask>\nRET")).violations) == count


@pytest.mark.parametrize(
    ("operand", "result", "is_lost"),
    [
        ("i8 0", "float", False),
        ("i64 0", "double", False),
        ("i8 %b", "float", False),
        ("i32 %w", "double", False),
        ("i32 %w", "float", True),
        ("i64 %x", "double", True),
    ],
)
def test_a_lost_strict_conversion_counts_only_if_it_can_raise(compiler, operand, result, is_lost):
    if not compiler.version.startswith("22."):
        pytest.skip("needs the PowerPC back end of LLVM 22, which drops these")
    name = f"@llvm.experimental.constrained.uitofp.{'f32' if result == 'float' else 'f64'}"
    name += f".{operand.split()[0]}"
    ir = f"""
    declare {result} {name}({operand.split()[0]}, metadata, metadata)
    define void @f(i8 %b, i32 %w, i64 %x) strictfp {{
      %v = call {result} {name}({operand}, metadata !"round.dynamic", metadata !"fpexcept.strict")
      ret void
    }}
    """
    found = found_in(compiler, ir, Settings("powerpc64le-unknown-linux-gnu"))
    assert [each.rule for each in found] == ["lost"] * is_lost


def test_all_readers_of_one_undefined_special_register_have_one_key():
    def key(opcode):
        text = (
            "*** Bad machine code: Using an undefined physical register ***\n"
            f"- instruction: %1:v64 = {opcode} %0:v64, implicit $vl\n- operand 2:   implicit $vl"
        )
        trace = trace_of()
        trace.diagnostics = [Diagnostic("verifier", text.partition("\n")[0], text)]
        return only("verifier", trace).key

    assert key("VADD") == key("VXOR") == "Using an undefined physical register | $vl"


SHARED_WITH_FAST_ISEL = """
    t1: ch,glue = CALL64pcrel32 [ORD=2] TargetGlobalAddress:i64<ptr @g> 0, RegisterMask:Untyped, t0
"""


@pytest.mark.parametrize(
    ("rest", "rules"),
    [
        ("CALL64pcrel32 @h, <regmask>", []),
        ("CALL64pcrel32 @g, <regmask>\nRET64", []),
        ("CALL64pcrel32 @g, <regmask>", ["repeated"]),
    ],
)
def test_a_call_that_fast_isel_adds_to_a_block_is_no_repeat(rest, rules):
    trace = trace_of(
        call("t1", 2, "t0"),
        selected=SHARED_WITH_FAST_ISEL,
        schedule="t1",
        machine=f"CALL64pcrel32 @g, <regmask>\n{rest}",
    )
    assert [each.rule for each in verdict_of(trace).violations] == rules


@pytest.mark.parametrize(("order", "rules"), [("pq", []), ("qp", ["reordered"]), ("q", ["lost"])])
def test_accesses_that_fast_isel_selected_are_held_to_the_ir(order, rules):
    stores = "".join(f"  store volatile i8 0, ptr %{name}\n" for name in "pq")
    ir = f"define void @f(ptr %p, ptr %q) {{\n{stores}  ret void\n}}\n"
    code = "".join(f"MOV8mi %0, 0 :: (volatile store (s8) into %ir.{name})\n" for name in order)
    only_arguments = changed([ret("t0")], ir=ir, machine=code + "RET64")
    assert [each.rule for each in verdict_of(only_arguments).violations] == rules


def test_an_atomic_that_the_target_strips_orders_nothing():
    ir = (
        "define void @f(ptr %p, ptr %q) {\n  %x = load atomic fp128, ptr %q acquire, align 16\n"
        "  store fp128 %x, ptr %p, align 16\n  ret void\n}\n"
    )
    with open_compiler(None) as compiler:
        (trace,) = compiler.traces(ir, Settings("wasm32-unknown-unknown"))
    assert trace.machine and not check_trace(trace).violations


DELETED_ON_PURPOSE = {
    "a part of a store that is undefined": "define void @f(<vscale x 2 x float> %x, ptr %p) {\n"
    "  %y = call <vscale x 8 x float> @llvm.vector.insert.nxv8f32.nxv2f32("
    "<vscale x 8 x float> poison, <vscale x 2 x float> %x, i64 6)\n"
    "  store <vscale x 8 x float> %y, ptr %p\n  ret void\n}\n",
    "two switches of mode that cancel": 'define void @f() "aarch64_pstate_sm_body" {\n'
    "  ret void\n}\n",
}


@pytest.mark.parametrize("ir", DELETED_ON_PURPOSE.values(), ids=DELETED_ON_PURPOSE)
def test_what_does_nothing_may_go(ir):
    settings = Settings("aarch64-unknown-linux-gnu", features="+sve,+sme", whole_pipeline=True)
    with open_compiler(None) as compiler:
        (trace,) = compiler.traces(ir, settings)
    assert trace.cleaned and not check_trace(trace).violations
