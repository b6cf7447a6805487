"""Any module is read, and prints back as one that LLVM takes for the same."""

import re
import shutil
import subprocess
import weakref

import llvmlite.binding as llvm
import pytest
from commands import needs

from dagfuzz.errors import InputError
from dagfuzz.formats.ir import print_module, print_program
from dagfuzz.formats.ir_reader import ModuleReader, read_program, read_type
from dagfuzz.model.program import Program
from dagfuzz.model.types import I1, I8, I32, PTR, Type, array, pointer, structure, vector

FUNCLETS = """
declare void @g()
declare i32 @__CxxFrameHandler3(...)
define void @f(ptr %0) personality ptr @__CxxFrameHandler3 {
  invoke void @g() to label %5 unwind label %2
2:
  %cs = catchswitch within none [label %3] unwind to caller
3:
  %4 = catchpad within %cs [ptr null, i32 64, ptr %0]
  call void @g() [ "funclet"(token %4) ]
  catchret from %4 to label %5
5:
  ret void
}"""
MODULES = {
    "funclets": FUNCLETS,
    "named and numbered types": """
        %0 = type { i8, %"a b" }
        %"a b" = type <{ i32, [2 x ptr] }>
        @0 = private constant %0 zeroinitializer, section "x;y{", align 8
        define internal fastcc i32 @f(%0 %0, ptr byval(%"a b") align 4 %n.0) unnamed_addr #0 {
          %2 = extractvalue %0 %0, 1, 0
          store i32 %2, ptr getelementptr inbounds (%0, ptr @0, i32 0, i32 1), !nontemporal !0
          ret i32 %2
        }
        attributes #0 = { alignstack=16 memory(write, argmem: read) "a"="}" }
        !0 = !{i32 1}""",
    "scalable vectors": """
        define <vscale x 2 x i1> @f(<vscale x 2 x ptr> %p, target("aarch64.svcount") %c) {
          %q = getelementptr i8, <vscale x 2 x ptr> %p, <vscale x 2 x i64> splat (i64 4)
          %r = icmp eq <vscale x 2 x ptr> %p, %q
          ret <vscale x 2 x i1> %r
        }""",
    "block addresses": """
        @t = constant ptr blockaddress(@f, %1)
        define void @f(ptr %p) { indirectbr ptr %p, [label %1]
        1: ret void }""",
    "atomics": """
        define void @f(ptr addrspace(1) %p) {
          fence syncscope("agent") acquire
          cmpxchg weak volatile ptr addrspace(1) %p, i8 0, i8 1 syncscope("x") acq_rel monotonic
          atomicrmw volatile umax ptr addrspace(1) %p, i8 0 seq_cst
          ret void
        }""",
    "handwritten": """
        define <2x i8> @"f"(i8* %p) ; {
        { %v = load <2x i8>, <2x i8>* %p  ret <2x i8> %v } ; define void @g() {""",
    "a function that cannot be read": """
        define void @f(void ()* %0) { call void %0() ret void }
        define void @g() { call void @f(ptr @g) ret void }""",
    "inline asm": """
        module asm "define: nop"
        define i32 @f() {
          %r = callbr i32 asm sideeffect "a; }
          b", "={@ccz},!i"() to label %x [label %x]
        x: ret i32 0 }""",
}


def as_llvm_sees(ir):
    """Without the names of values and blocks, which the reader gives to those that have none."""
    text = re.sub(r";.*", "", str(llvm.parse_assembly(ir, llvm.create_context())))
    return re.sub(r"(?m)^(unnamed\.)?\d+:|(?<=%)(unnamed\.)?\d+", "", text).split()


@pytest.mark.parametrize("name", MODULES)
def test_a_module_prints_back_as_the_same(name):
    ir = MODULES[name]
    assert as_llvm_sees(print_module(ModuleReader(ir).module())) == as_llvm_sees(ir)


@needs("clang-22")
@pytest.mark.parametrize("flags", ["-O0 -g", "-O2 --target=x86_64-pc-windows-msvc"])
def test_what_clang_writes(flags):
    source = """
        struct A { virtual int f(int); ~A(); long x[9]; };
        int g(A a, int n) { try { while (n--) a.f(n); } catch (int e) { return e; } return 0; }
    """
    command = [shutil.which("clang-22"), *flags.split(), "-S", "-emit-llvm", "-xc++", "-", "-o-"]
    ir = subprocess.check_output(command, input=source, text=True)
    module = ModuleReader(ir).module()
    assert sum(isinstance(part, Program) for part in module) == ir.count("\ndefine ")
    assert as_llvm_sees(print_module(module)) == as_llvm_sees(ir)


def test_an_opaque_instruction_knows_its_operands_and_targets():
    (program,) = (part for part in ModuleReader(FUNCLETS).module() if isinstance(part, Program))
    pad, _, leave = program.blocks[2].ops
    assert (pad.result.type, pad.operands[1]) == ("token", program.parameters[0].value)
    assert (leave.operands, leave.labels) == ((pad.result,), ("unnamed.5",))
    assert "i32 64, ptr %p]" in print_program(program.substitute({"%unnamed.0": "%p"}))


@pytest.mark.parametrize(
    "saved",
    [lambda t: "\ufeff" + t, lambda t: t.replace("\n", "\r\n"), lambda t: t.replace("  ", "\t")],
)
def test_a_file_as_people_save_it(saved):
    assert ModuleReader(saved(FUNCLETS)).module() == ModuleReader(FUNCLETS).module()


@pytest.mark.parametrize("name", MODULES)
def test_a_text_that_ends_anywhere_is_an_input_error_at_worst(name):
    for end in range(0, len(MODULES[name]), 3):
        text = MODULES[name][:end]
        assert print_module(ModuleReader(text).module())
        try:
            assert read_program(text).blocks
        except InputError as error:
            assert error.cause


@pytest.mark.parametrize(
    "type_",
    [
        structure(structure(I8, I1), array(2, structure(I32, PTR, packed=True)), structure()),
        vector(4, pointer(3), scalable=True),
    ],
)
def test_a_type_is_a_tree(type_):
    read = read_type(type_.replace(" ", "  "))
    assert (read, vars(read)) == (type_, vars(type_))
    assert read.has_pointer
    with pytest.raises(ValueError, match="no leaf"):
        Type(str(type_))


def test_a_module_is_freed_without_the_collector():
    module = ModuleReader("declare void @h() nounwind\n")
    assert module.attributes_of("@h") == ("nounwind",)
    reference = weakref.ref(module)
    del module
    assert reference() is None
