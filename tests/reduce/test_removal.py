import random

import llvmlite.binding as llvm

from dagfuzz.formats.ir import print_program
from dagfuzz.formats.ir_reader import read_program
from dagfuzz.llvm.targets import builtin_profile
from dagfuzz.reduce.passes.operations import is_deletable
from dagfuzz.reduce.removal import without_operations
from dagfuzz.strategies import build_program, random_recipe

PROGRAM = read_program("""
define i32 @f(i32 %a, i32 %b) {
  %sum = add i32 %a, %b
  %product = mul i32 %sum, %b
  %mixed = xor i32 %product, %a
  ret i32 %mixed
}
""")


def opcodes(program):
    return [op.opcode for op in program.ops()]


def test_what_fed_a_removed_operation_stays_used():
    rest = without_operations(PROGRAM, lambda op: op.opcode == "mul")
    assert opcodes(rest) == ["add", "store", "xor", "ret"]
    rest = without_operations(PROGRAM, lambda op: op.opcode in ("mul", "store"))
    assert opcodes(rest) == ["add", "call", "xor", "ret"]


def test_nothing_to_remove():
    assert without_operations(PROGRAM, lambda op: op.opcode in ("sdiv", "ret")) is None


def test_any_opcode_can_be_taken_out_of_a_generated_program():
    profile, rng = builtin_profile("x86_64"), random.Random(1)
    tried = removed = 0
    for _ in range(100):
        program = build_program(random_recipe(rng, profile), profile)
        for opcode in {op.opcode for op in program.ops() if is_deletable(op)}:
            tried += 1
            if rest := without_operations(program, lambda op, gone=opcode: op.opcode == gone):
                removed += 1
                assert opcode not in opcodes(rest)
                llvm.parse_assembly(print_program(rest)).verify()
    assert removed > 0.97 * tried
