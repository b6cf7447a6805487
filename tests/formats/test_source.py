import random

import pytest

from dagfuzz.formats.ir import print_program
from dagfuzz.formats.ir_effects import attach_sources, source_of
from dagfuzz.llvm.targets import builtin_profile
from dagfuzz.model.dag import MemoryOperand
from dagfuzz.model.source import Address
from dagfuzz.model.trace import Trace
from dagfuzz.strategies import build_program, random_recipe


def blocks_of(body, rest=""):
    trace = Trace("f")
    attach_sources(
        [trace], f"define void @f(ptr %p, ptr noalias %q) {{\n{body}\nret void\n}}\n{rest}"
    )
    return trace.source.blocks


@pytest.mark.parametrize(
    ("line", "memory"),
    [
        ("%v = load i16, ptr %p, align 2", (True, False, 2, "%ir.p")),
        ("%v = load volatile { i8, ptr }, ptr @g", (True, False, None, "@g", 0, True)),
        ("store <2 x float> <float 0.0, float 1.0>, ptr %p", (False, True, 8, "%ir.p")),
        ("store ptr %q, ptr addrspace(1) %7", (False, True, None, "")),
        (
            "store atomic i8 0, ptr %p release, align 1",
            (False, True, 1, "%ir.p", 0, False, "release"),
        ),
        ("%v = atomicrmw add ptr %p, i32 1 seq_cst", (True, True, 4, "%ir.p", 0, False, "seq_cst")),
    ],
)
def test_accesses(line, memory):
    (effect,) = blocks_of(line)[""]
    assert effect.memory == MemoryOperand(*memory)


@pytest.mark.parametrize("start", ["%v = load i8", "store [2 x ptr] [ptr @a, ptr @b]"])
def test_a_symbol_inside_a_constant_is_not_the_address(start):
    assert blocks_of(f"{start}, ptr getelementptr (i8, ptr @g, i32 4), align 1") == {"": []}


def test_addresses_are_followed_to_their_root():
    body = """
        %a = getelementptr i8, ptr %p, i32 4
        %b = bitcast ptr %a to ptr
        store i8 0, ptr %b
        store i8 0, ptr %q
    """
    found = [(each.place, each.may_alias) for each in blocks_of(body)[""]]
    assert found == [(Address("%p", 4), True), (Address("%q"), False)]


def test_blocks_and_callees():
    body = (
        "entry:\n %r = invoke i32 @g(ptr @h) to label %b unwind label %b\n"
        "b: ; preds\n call void (i8, ...) %p(i8 0)"
    )
    callees = {
        label: [each.callee for each in effects] for label, effects in blocks_of(body).items()
    }
    assert callees == {"entry": ["@g"], "b": [""]}


def test_attributes_that_let_a_call_or_its_sequel_go():
    body = "call void @pure()\ncall void @stop() #1\ncall void @g()"
    rest = """
        declare void @pure() #0
        attributes #0 = { willreturn memory(none) }
        attributes #1 = { noreturn }
    """
    found = [(each.callee, each.may_go) for each in blocks_of(body, rest)[""]]
    assert found == [("@pure", True), ("@stop", False), ("@g", True)]


def test_a_program_has_the_effects_that_its_text_has():
    rng, profile, effects = random.Random(2), builtin_profile("x86_64"), 0
    for _ in range(100):
        program, trace = build_program(random_recipe(rng, profile), profile), Trace("f")
        attach_sources([trace], print_program(program))
        assert vars(source_of(program)) == vars(trace.source)
        effects += sum(map(len, trace.source.blocks.values()))
    assert effects > 500
