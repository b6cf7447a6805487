"""The Program reducer and the IR reader, on all that the generator emits."""

import random
import statistics

import llvmlite.binding as llvm
import pytest

from dagfuzz.checking.checker import Checker
from dagfuzz.errors import InputError
from dagfuzz.formats.ir import print_program
from dagfuzz.formats.ir_reader import read_program
from dagfuzz.llvm.targets import DEFAULT_TARGETS, TRIPLES, builtin_profile
from dagfuzz.model.settings import Settings
from dagfuzz.reduce.passes.validity import is_valid
from dagfuzz.reduce.program import reduce_program
from dagfuzz.strategies import build_program, random_recipe


def generated(target, count):
    rng, profile = random.Random(7), builtin_profile(target).under(Settings(TRIPLES[target]))
    return [build_program(random_recipe(rng, profile), profile) for _ in range(count)]


def reduced(text, still_fails):
    def valid_and_failing(program):
        candidate = print_program(program)
        llvm.parse_assembly(candidate).verify()
        return still_fails(candidate)

    return reduce_program(read_program(text), valid_and_failing)


def opcodes(program):
    return [op.opcode for op in program.ops()]


@pytest.mark.parametrize("target", DEFAULT_TARGETS)
def test_printing_then_reading_a_program_gives_it_back(target):
    for program in generated(target, 15):
        text = print_program(program)
        assert print_program(read_program(text)) == text
        assert read_program(text).size == program.size


@pytest.mark.parametrize("target", DEFAULT_TARGETS)
def test_candidates_are_valid_and_results_small(target):
    """The "bug" is the presence of two of the program's operations."""
    rng, sizes, attempts = random.Random(1), [], []
    for program in generated(target, 12):
        wanted = {(op.opcode, op.feature) for op in rng.choices(list(program.ops()), k=2)}
        undefined = print_program(program).count("poison") + print_program(program).count("undef")
        seen = []

        def still_fails(candidate, wanted=wanted, undefined=undefined, seen=seen):
            text = print_program(candidate)
            llvm.parse_assembly(text).verify()
            assert undefined or not ("poison" in text or "undef " in text)
            seen.append(text)
            return wanted <= {(op.opcode, op.feature) for op in candidate.ops()}

        sizes.append(reduce_program(program, still_fails).size)
        attempts.append(len(seen))
    assert statistics.median(sizes) <= 3
    assert statistics.median(attempts) <= 80


def test_a_call_in_a_handler_needs_no_invoke():
    text = """
declare void @g()
declare void @bad(ptr)
declare i32 @personality(...)
define i32 @f() personality ptr @personality {
  invoke void @g() to label %ok unwind label %pad
ok:
  ret i32 0
pad:
  %e = landingpad { ptr, i32 } cleanup
  %p = extractvalue { ptr, i32 } %e, 0
  call void @bad(ptr %p)
  resume { ptr, i32 } %e
}"""
    assert opcodes(reduced(text, lambda ir: "call void @bad(" in ir)) == ["call", "ret"]


def test_no_undefined_behaviour_is_brought_in():
    text = """
@table = external global [4 x ptr]
define i32 @f(i32 %a, i32 %b, i64 %i) {
  %cell = getelementptr ptr, ptr @table, i64 %i
  %callee = load ptr, ptr %cell
  %q = sdiv i32 %a, %b
  call void %callee(i32 %q)
  ret i32 %q
}"""

    def still_fails(ir):
        program = read_program(ir)
        made_by = {op.result: op.opcode for op in program.ops()}
        for op in program.ops():
            assert op.opcode != "sdiv" or op.operands[1].text != "0"
            assert not op.call or made_by.get(op.operands[-1]) != "getelementptr"
        return {"sdiv", "call", "getelementptr"} <= set(opcodes(program))

    assert reduced(text, still_fails).size == 3


def test_a_nested_call_sequence_shrinks_to_one_call():
    text = """
declare i64 @g(i64, ptr byval([100 x i64]), double)
declare void @h(i64)
define void @f(ptr %p, i64 %n, double %x) {
entry:
  call void @h(i64 %n)
  br label %loop
loop:
  %i = phi i64 [ 0, %entry ], [ %r, %loop ]
  %y = frem double %x, %x
  %r = call i64 @g(i64 %i, ptr byval([100 x i64]) align 8 %p, double %y)
  store volatile i64 %r, ptr %p
  %again = icmp ult i64 %r, %n
  br i1 %again, label %loop, label %done
done:
  ret void
}"""
    settings = Settings(TRIPLES["aarch64"])
    with Checker(oracles=["call-nesting"]) as checker:
        program = reduced(text, lambda ir: bool(checker.run(ir, settings).violations))
    assert opcodes(program) == ["call", "ret"]
    assert len(program.parameters) == 1


@pytest.mark.parametrize(
    ("body", "error"),
    [
        ("%x = add i32 %nobody, 1", "line 2: no i32 is called %nobody"),
        ("%x = frobnicate i32 1", "line 2: expected an instruction"),
        ("%x = load i32, i32* null", "line 2: typed pointers are not read"),
        ("%x = freeze " + "[1 x " * 99 + "i8" + "]" * 99 + " poison", "nested more than 32"),
    ],
)
def test_the_reader_names_line_and_cause(body, error):
    with pytest.raises(InputError, match=error):
        read_program(f"define void @f() {{\n{body}\nret void\n}}")


@pytest.mark.parametrize(("callee", "valid"), [("%p", True), ("%slot", False), ("%own", False)])
def test_no_edit_may_make_a_call_of_a_variable(callee, valid):
    program = read_program(f"""@g = thread_local global i32 0
    define void @f(ptr %p) {{
      %slot = alloca i32, align 4
      %own = call ptr @llvm.threadlocal.address.p0(ptr @g)
      call void {callee}()
      ret void
    }}""")
    assert is_valid(program) == valid


def test_a_byval_object_keeps_the_bytes_that_are_accessed():
    program = read_program(
        "define i32 @f(ptr byval([32 x i8]) %p) {\n  %q = getelementptr i8, ptr %p, i32 8\n"
        "  %v = load i32, ptr %q\n  ret i32 %v\n}\n"
    )

    def reads_inside_a_copy(each):
        return all(word in print_program(each) for word in ("byval", "i32 8", "load"))

    assert "byval([32 x i8])" in print_program(reduce_program(program, reads_inside_a_copy))
