import random
from pathlib import Path

import llvmlite.binding as llvm
import pytest

from dagfuzz.formats.ir_reader import ModuleReader
from dagfuzz.llvm.targets import builtin_profile
from dagfuzz.strategies import build_program, random_recipe
from dagfuzz.strategies.mutation import MUTATIONS, SeedFunction, mutate_function, portable
from dagfuzz.strategies.mutation.intrinsics import is_foreign

ROOT = Path(__file__).parents[3]
X86 = builtin_profile("x86_64")
SCALABLE = """define <vscale x 2 x i32> @f(<vscale x 4 x i32> %v, <vscale x 2 x i32> %w) {
  %half = call <vscale x 2 x i32> @llvm.vector.extract.nxv2i32.nxv4i32(<vscale x 4 x i32> %v, i64 0)
  %r = shl <vscale x 2 x i32> %half, splat (i32 3)
  ret <vscale x 2 x i32> %r
}"""


def seeds_in(text):
    module = ModuleReader(text)
    return {f.symbol: SeedFunction.cut_from(module, f) for f in module.functions.values()}


ASSORTED = seeds_in((ROOT / "tests/data/seeds/assorted.ll").read_text()) | seeds_in(SCALABLE)
DONORS = [seed.program for seed in ASSORTED.values()]


def complaint(text):
    try:
        with llvm.parse_assembly(text, llvm.create_context()) as module:
            module.verify()
    except RuntimeError as error:
        return f"{error}\n{text}"
    return ""


def line_of_mutants(seed, rng, length, profile=X86, donors=DONORS):
    for _ in range(length):
        seed = mutate_function(rng, seed, profile, donors) or seed
        yield seed


def mutants_of(name, count):
    rng = random.Random(name)
    made = (mutate_function(rng, ASSORTED[name], X86) for _ in range(count))
    return [mutant.program for mutant in made if mutant]


def test_the_verifier_of_these_tests_can_say_no():
    assert "dominate" in complaint(
        "define i8 @f() {\n%a = add i8 %b, 1\n%b = add i8 1, 1\nret i8 %a}"
    )


@pytest.mark.parametrize("mutation", MUTATIONS, ids=lambda each: each.__name__)
def test_each_mutation_finds_a_place_and_gives_valid_ir(mutation):
    rng = random.Random(1)
    made = [mutate_function(rng, seed, X86, DONORS, {mutation: 1}) for seed in ASSORTED.values()]
    assert any(made)
    assert not any(complaint(mutant.text()) for mutant in made if mutant)


def test_mutants_of_mutants_stay_valid():
    rng = random.Random(2)
    cases = [seeds_in(path.read_text()) for path in sorted(ROOT.glob("corpus/x86_64/*.ll"))]
    generated = [build_program(random_recipe(rng, X86), X86) for _ in range(10)]
    donors = [*DONORS, *map(portable, generated)]
    for seed in [*ASSORTED.values(), *(each for case in cases for each in case.values())]:
        for mutant in line_of_mutants(seed, rng, 12, donors=donors):
            assert not complaint(mutant.text())


@pytest.mark.parametrize("name", ["target_intrinsics", "loop"])
def test_what_is_not_understood_keeps_its_types_and_constants(name):
    def foreign_calls(program):
        return {
            (op.callee, op.type, *(v.type if v.is_local else v for v in op.operands))
            for op in program.ops()
            if is_foreign(op)
        }

    calls = foreign_calls(ASSORTED[name].program)
    assert calls
    assert all(foreign_calls(mutant) == calls for mutant in mutants_of(name, 150))


def test_a_width_changes_up_to_a_target_intrinsic_and_no_further():
    sums = {
        op.type
        for m in mutants_of("target_intrinsics", 150)
        for op in m.ops()
        if op.opcode == "fadd"
    }
    assert {"<4 x double>", "<8 x float>"} <= sums


def test_no_mutant_writes_to_constant_memory():
    for name, read_only in ("atomics", "@table"), ("loop", "%items"):
        written = (op for m in mutants_of(name, 200) for op in m.ops() if op.opcode == "store")
        assert all(op.operands[1].text != read_only for op in written)


def test_no_mutant_divides_by_zero_or_shifts_too_far():
    ops = [op for mutant in mutants_of("error_slot", 300) for op in mutant.ops()]
    amounts = [(op, op.operands[1].text) for op in ops if op.traits.divides or op.traits.shifts]
    constants = [(op, int(text)) for op, text in amounts if text.lstrip("-").isdigit()]
    assert len(constants) > 100
    assert all(n != 0 if op.traits.divides else 0 <= n < op.type.bits for op, n in constants)


def test_a_strict_function_gets_no_plain_float_operation():
    plain = {"fadd", "fsub", "fmul", "fdiv", "fcmp", "fpext", "fptrunc", "sitofp", "fptosi"}
    ops = [op for mutant in mutants_of("strict", 200) for op in mutant.ops()]
    assert plain.isdisjoint(op.opcode for op in ops)
    assert all("strictfp" in op.call.attributes for op in ops if op.call)


def test_a_scalable_vector_gets_only_lanes_that_the_subtarget_is_known_to_have():
    types = {op.type for mutant in mutants_of("f", 200) for op in mutant.ops()}
    assert {type_.element for type_ in types if type_.is_scalable} == {"i1", "i32"}


def test_a_splice_brings_the_donors_target_intrinsic_unless_it_is_made_portable():
    donor = ASSORTED["target_intrinsics"].program
    splice = {mutation: 1 for mutation in MUTATIONS if mutation.__name__ == "splice"}

    def callees(donor):
        rng = random.Random(3)
        made = (mutate_function(rng, ASSORTED["atomics"], X86, [donor], splice) for _ in range(20))
        return {op.callee for mutant in made if mutant for op in mutant.program.ops()}

    assert "@llvm.x86.sse41.round.ps" in callees(donor)
    assert not any(callee.startswith("@llvm.x86") for callee in callees(portable(donor)))
