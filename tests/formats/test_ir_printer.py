import pytest

from dagfuzz.formats.ir import print_op, print_program
from dagfuzz.model.program import (
    Access,
    Block,
    Call,
    Global,
    Op,
    Parameter,
    Program,
    Value,
    attributes,
)
from dagfuzz.model.types import I1, I8, I32, PTR, pointer, structure

X, P, RESULT = Value(I32, "%x"), Value(PTR, "%p"), Value(I32, "%r")


@pytest.mark.parametrize(
    ("op", "text"),
    [
        (Op("add", RESULT, (X, Value(I32, "1")), "nsw"), "%r = add nsw i32 %x, 1"),
        (
            Op("load", RESULT, (P,), access=Access(8, 4, True, "acquire")),
            "%m1 = getelementptr i8, ptr %p, i32 8\n"
            "%r = load atomic volatile i32, ptr %m1 acquire, align 4",
        ),
        (
            Op(
                "cmpxchg",
                Value(structure(I32, I1), "%r"),
                (P, X, X),
                "weak",
                Access(0, 4, True, "seq_cst monotonic"),
            ),
            "%r = cmpxchg weak volatile ptr %p, i32 %x, i32 %x seq_cst monotonic, align 4",
        ),
        (
            Op(
                "call",
                None,
                (X, X, P),
                call=Call((attributes("inreg"), attributes()), tail="tail", fixed_arguments=1),
            ),
            "tail call void (i32, ...) %p(i32 inreg %x, i32 %x)",
        ),
        (
            Op("alloca", Value(pointer(5), "%r"), (X,), access=Access(align=8), element=I32),
            "%r = alloca i32, i32 %x, align 8, addrspace(5)",
        ),
    ],
)
def test_an_operation_reads_as_llvm_spells_it(op, text):
    assert print_op(op) == text


def test_a_module_declares_just_what_it_uses():
    call = Op(
        "call", RESULT, (Value(PTR, "@g0"), Value(PTR, "@h0")), call=Call((attributes(byval=I8),))
    )
    program = Program(
        blocks=(Block("entry", (call, Op("ret", None, (RESULT,)))),),
        parameters=(Parameter(X, attributes("signext")),),
        return_type=I32,
        globals=(Global("@g0", ("external", "global"), I8), Global("@g1", ("global",), I32)),
    )
    assert print_program(program) == (
        "@g0 = external global i8\n\n"
        "declare i32 @h0(ptr byval(i8))\n\n"
        "define i32 @f(i32 signext %x) {\n"
        "entry:\n"
        "  %r = call i32 @h0(ptr byval(i8) @g0)\n"
        "  ret i32 %r\n"
        "}\n"
    )
