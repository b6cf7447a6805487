import shutil
import subprocess
from functools import partial

import llvmlite.binding as llvm
import pytest
from commands import needs
from effect_traces import verdict_of

from dagfuzz.errors import InputError
from dagfuzz.formats.ir_reader import ModuleReader
from dagfuzz.llvm import open_compiler
from dagfuzz.llvm.tagging import selected_code, tagged
from dagfuzz.model.engine import Detail
from dagfuzz.model.settings import Settings

X86 = Settings("x86_64-unknown-linux-gnu")
TRIPLES = [f"{name}-unknown-linux-gnu" for name in ("x86_64", "aarch64", "armv7", "powerpc64le")]
# As a front end writes it: unnamed values, attributes, metadata, comdats and quoted names.
MODULE = r"""
source_filename = "a.c"
%struct.pair = type { i32, i32 }
$shared = comdat any
@text = private unnamed_addr constant [9 x i8] c"%1 @sum;\00"
@table = internal constant [1 x ptr] [ptr @sum]
@unused = global i32 0

; Function Attrs: nounwind
define internal i32 @sum(ptr noundef %0, i32 %1) #0 {
  br label %3

3:                                                ; preds = %3, %2
  %4 = phi i32 [ 0, %2 ], [ %9, %3 ]
  %5 = getelementptr inbounds %struct.pair, ptr %0, i32 %4, i32 1
  %6 = load volatile i32, ptr %5, align 4, !tbaa !1
  %7 = load volatile i32, ptr %5, align 4, !tbaa !1
  %8 = add i32 %6, %7
  %9 = add nuw i32 %4, 1
  %10 = icmp eq i32 %9, %1
  br i1 %10, label %11, label %3

11:
  ret i32 %8
}

define linkonce_odr void @shared(ptr %0, ptr %1) #0 comdat {
  store volatile ptr @text, ptr %0
  store volatile ptr @table, ptr %0
  %3 = call i32 @sum(ptr %1, i32 4)
  store volatile i32 %3, ptr %0
  ret void
}

define void @"odd name"(ptr %p) {
  call void @log(ptr %p)
  ret void
}

declare void @log(ptr) #0

attributes #0 = { nounwind "frame-pointer"="none" }
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{!2, !2, i64 0}
!2 = !{!"int", !3, i64 0}
!3 = !{!"root"}
"""


@pytest.fixture(scope="module")
def compiler():
    with open_compiler() as opened:
        yield opened


def tagged_functions(ir):
    module = ModuleReader(ir)
    edit = partial(tagged, module)
    return {each.symbol: module.cut_out([each], edit) for each in module.functions.values()}


def code_of(ir, compiler, settings=X86):
    return selected_code(compiler.compile(ir, settings, Detail.MACHINE).log)


def assert_same_code(ir, compiler, settings):
    whole = code_of(ir, compiler, settings)
    modules = tagged_functions(ir)
    assert len(set(whole.values())) > 1
    assert {name: code_of(modules[name], compiler, settings)[name] for name in modules} == whole


@pytest.mark.parametrize("opt", [0, 2])
@pytest.mark.parametrize("triple", TRIPLES)
def test_the_selected_code_is_that_of_the_whole_untagged_module(compiler, triple, opt):
    assert_same_code(MODULE, compiler, Settings(triple, opt))


@pytest.mark.skipif(not shutil.which("clang-19"), reason="needs clang-19")
@pytest.mark.parametrize("flags", ["-O0", "-O2 -g"])
def test_what_clang_writes(compiler, flags):
    source = """
        struct port { volatile int data; int count; };
        static int twice(struct port *p) { p->data = 1; p->data = 2; return p->count++; }
        int pump(struct port *p, int n) { while (n--) twice(p); return p->data + p->data; }
        int pick(int n) { switch (n) { case 1: return 5; case 7: return pump(0, n); } return 0; }
    """
    command = ["clang-19", f"--target={X86.triple}", *flags.split(), "-S", "-emit-llvm", "-xc"]
    ir = subprocess.check_output([*command, "-", "-o", "-"], input=source, text=True)
    assert_same_code(ir, compiler, X86)


def test_accesses_through_one_pointer_get_tags_of_their_own(compiler):
    module = tagged_functions(MODULE)["shared"]
    trace = compiler.traces(module, X86)[-1]
    tags = [m.base for node in trace.blocks[0].dags[0].nodes.values() for m in node.memory]
    assert len(set(tags)) == len(tags) == 3
    assert verdict_of(trace).tracked == 4


def test_a_module_holds_only_what_its_function_needs(compiler):
    modules = tagged_functions(MODULE)
    assert list(modules) == ["sum", "shared", "odd name"]
    assert "@unused" not in modules["shared"]
    assert "load" not in modules["shared"]
    assert 'c"%1 @sum;\\00"' in modules["shared"]


def test_a_function_that_only_a_variable_names_is_declared(compiler):
    ir = MODULE.replace("%3 = call i32 @sum(ptr %1, i32 4)", "%3 = add i32 1, 2")
    assert list(code_of(tagged_functions(ir)["shared"], compiler)) == ["shared"]


@pytest.mark.parametrize(
    "constant", ["alias void (), ptr @g", "constant ptr blockaddress(@g, %there)"]
)
def test_what_needs_a_definition_keeps_one(compiler, constant):
    ir = f"""@name = {constant}
    define void @g() {{ br label %there
    there: ret void }}
    define ptr @f() {{ ret ptr @name }}"""
    assert "f" in code_of(tagged_functions(ir)["f"], compiler)


@pytest.mark.parametrize(
    "ir",
    [
        "define void @f() { ret void }\n",
        "define i8 @f(ptr) {\n  %r = load i8, ptr %0\n  ret i8 %r\n}\n",
        "define {i8} @f({i8} %a, ; {\n  i8 %b) { ; }\n ret {i8} {i8 1} } ; define void @g() {\n",
        "define i32 @f(i32, i32) {\n  %3 = add i32 %0, %1\n  ret i32 %3\n}\n",
        "%0 = type { i8 }\ndefine void @f(ptr %0) {\n  %2 = load %0, ptr %0\n  ret void\n}\n",
        "define void @f(ptr %0)\n{\n  store i8 0, ptr %0\n  store i8 1, ptr %0\n  ret void\n}\n",
    ],
)
def test_handwritten_layouts(compiler, ir):
    (module,) = tagged_functions(ir).values()
    assert compiler.traces(module, X86)[-1].function == "f"


@pytest.mark.parametrize("llc", [None, pytest.param("llc-22", marks=needs("llc-22"))])
def test_bitcode(llc):
    with open_compiler(llc) as compiler:
        ir = compiler.disassemble(llvm.parse_assembly(MODULE).as_bitcode())
    assert list(tagged_functions(ir)) == ["sum", "shared", "odd name"]
    assert "\n  ret i32 %8\n" in ir


def test_damaged_bitcode():
    with open_compiler() as compiler, pytest.raises(InputError, match="the bitcode cannot be read"):
        compiler.disassemble(llvm.parse_assembly(MODULE).as_bitcode()[:100])
