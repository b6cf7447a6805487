import random
import re
import shutil
import subprocess
from dataclasses import replace

import llvmlite.binding as llvm
import pytest
from hypothesis import find, given
from hypothesis import strategies as st

from dagfuzz.campaign.hypothesis_driver import shrink_example
from dagfuzz.formats.ir import print_module, print_program
from dagfuzz.llvm import open_compiler
from dagfuzz.llvm.batching import batched
from dagfuzz.llvm.targets import TRIPLES, builtin_profile
from dagfuzz.model.engine import Detail
from dagfuzz.model.profile import Immediate, Intrinsic, Profile, Unsupported
from dagfuzz.model.settings import Settings
from dagfuzz.model.types import I32, PTR, VOID
from dagfuzz.reference import PROFILE as REFERENCE
from dagfuzz.reference.validation.program_check import check_program
from dagfuzz.strategies import (
    CONSTRUCTS,
    FEATURES,
    REGION_BYTES,
    Recipe,
    build_program,
    mutate,
    programs,
    random_recipe,
    random_settings,
    recipe_buffer,
    recipes,
)
from dagfuzz.strategies.recipe import MAX_STEPS
from dagfuzz.strategies.repertoire import repertoire_of
from dagfuzz.strategies.specimens import specimen

# With no gaps, this profile has every construct.
EVERYTHING = replace(
    builtin_profile("x86_64"),
    unsupported=(),
    funclets=None,
    scalable_vectors=builtin_profile("riscv64").scalable_vectors,
).under(Settings("", cpu="haswell", features="+v"))


def verify(program):
    llvm.parse_assembly(print_program(program), llvm.create_context()).verify()


def sample(profile, count):
    rng = random.Random(1)
    return [build_program(random_recipe(rng, profile), profile) for _ in range(count)]


@pytest.fixture(scope="module")
def many_programs():
    return sample(EVERYTHING, 1200)


@pytest.mark.parametrize("feature", FEATURES)
def test_each_construct_is_valid_alone(feature):
    rng = random.Random(feature)
    for name in FEATURES[feature]:
        types = repertoire_of(EVERYTHING).types_of(name) or [VOID]
        for step in (b"", b"\xff" * 8, rng.randbytes(8), rng.randbytes(8)):
            verify(specimen(EVERYTHING, name, rng.choice(types), step))


def test_constructs_are_valid_in_company(many_programs):
    for program in many_programs:
        verify(program)


@pytest.mark.parametrize("target", TRIPLES)
def test_programs_are_valid_for_each_back_end(target):
    rng, profile = random.Random(1), builtin_profile(target)
    settings = random_settings(rng, profile)
    narrowed = profile.under(settings)
    with open_compiler() as compiler:
        # Invalid IR raises. The back end may well crash on valid IR: that is what we are here for.
        for program in sample(narrowed, 5):
            compiler.compile(print_program(program), settings, Detail.VERDICT)


@pytest.mark.skipif(not shutil.which("llvm-as-19"), reason="needs LLVM 19")
def test_the_oldest_llvm_reads_them_too(many_programs):
    module = print_module(batched(many_programs[:400]))
    result = subprocess.run(["llvm-as-19", "--disable-output"], input=module, text=True, timeout=60)
    assert result.returncode == 0


def test_the_reference_target_accepts_its_programs():
    for program in sample(REFERENCE, 300):
        check_program(program)


@given(
    st.lists(st.sampled_from([*FEATURES, "withdrawn"]), max_size=6),
    st.binary(max_size=40),
    st.lists(st.binary(max_size=10), max_size=20),
)
def test_any_bytes_give_a_valid_program(features, theme, steps):
    verify(build_program(Recipe(tuple(features), theme, tuple(steps)), EVERYTHING))


def test_a_recipe_always_gives_the_same_program(many_programs):
    assert sample(replace(EVERYTHING), 50) == many_programs[:50]


def test_a_mutant_is_valid_and_most_often_new():
    rng, new = random.Random(1), 0
    for _ in range(100):
        recipe = random_recipe(rng, EVERYTHING)
        mutant = build_program(mutate(rng, recipe, EVERYTHING), EVERYTHING)
        verify(mutant)
        new += mutant != build_program(recipe, EVERYTHING)
    assert new > 75


def test_mutation_keeps_a_recipe_bounded():
    rng = random.Random(1)
    recipe = random_recipe(rng, EVERYTHING)
    for _ in range(1000):
        recipe = mutate(rng, recipe, EVERYTHING)
        assert 1 <= len(recipe.steps) <= MAX_STEPS


BREADTH = [
    *(r"byval\(\[\d{3}", "sret", "inreg", "signext", "swiftself", "swifterror", "va_arg"),
    *(r", \.\.\.\) @h", r"call \{ .* @h", "call fastcc", "= tail call", r"musttail .*byval"),
    *(r"call void %v\d", "invoke", "stackmap", "patchpoint", "statepoint", "callbr"),
    *("load atomic i128", "cmpxchg", "atomicrmw", "fence", "memcpy", "memmove", "memset"),
    *("masked.load", "masked.scatter", "stackrestore", "localdynamic", "localexec", "addrspace"),
    *("store volatile", "load i64.*align 1$", "i256", "i33", "bfloat", "x86_fp80", "<3 x "),
    *(r"extractelement .*, i32 %", "shufflevector", "freeze", "with.overflow", r"sadd\.sat"),
    *(r"constrained\.\w+\.v\d", "=\\*m", "@cc", "switch", "phi", "minsize", "llvm.x86"),
    *("catchpad", "cleanuppad", r"byval\(<?\{", "vscale x", r"llvm\.vp\.", "disjoint", "nneg"),
]


def test_a_modest_sample_has_every_kind(many_programs):
    text = "".join(map(print_program, many_programs))
    assert [kind for kind in BREADTH if not re.search(kind, text, re.MULTILINE)] == []


def test_each_program_keeps_to_its_features():
    rng = random.Random(1)
    for _ in range(100):
        recipe = random_recipe(rng, EVERYTHING)
        used = {op.feature for op in build_program(recipe, EVERYTHING).ops()}
        assert used <= set(recipe.features)


def test_weights_steer_the_swarm():
    rng, weights = random.Random(1), {"invoke": 50.0, "memory": 0.0}
    swarms = [random_recipe(rng, EVERYTHING, weights).features for _ in range(100)]
    assert sum("invoke" in swarm for swarm in swarms) > 60
    assert not any("memory" in swarm for swarm in swarms)


def test_accesses_can_be_tracked_and_stay_in_their_region(many_programs):
    size_of = repertoire_of(EVERYTHING).size_of
    for program in many_programs:
        error_slots = {op.result for op in program.ops() if op.modifier == "swifterror"}
        for op in program.ops():
            if op.opcode in ("load", "store") and op.operands[-1] not in error_slots:
                size = size_of((op.result or op.operands[0]).type)
                assert 0 < op.access.offset <= REGION_BYTES - size
                assert op.access.offset % op.access.align == 0


def test_results_are_used(many_programs):
    made = dead = 0
    for program in many_programs:
        used = {value for op in program.ops() for value in op.operands}
        pure = [op for op in program.ops() if op.result and not op.call and not op.access]
        made += len(pure)
        dead += sum(op.result not in used for op in pure)
    assert dead < made / 100


def test_few_operations_fold_away_for_having_one_operand_twice(many_programs):
    ops = [op for program in many_programs for op in program.ops() if op.traits.form == "binary"]
    assert sum(op.operands[0] == op.operands[1] for op in ops) < len(ops) / 20


def test_a_strict_function_has_only_strict_arithmetic(many_programs):
    strict = [program for program in many_programs if "strictfp" in program.attributes]
    assert strict
    for op in (op for program in strict for op in program.ops()):
        assert op.opcode not in ("fadd", "fmul", "fcmp", "fpext", "sitofp", "fptosi")
        assert op.call is None or op.call.attributes == ("strictfp",)


def test_a_defined_program_promises_nothing_that_it_could_break():
    for program in sample(replace(EVERYTHING, defined=True), 300):
        # These two keep their promises, which test_rewrites.py sees by running them.
        rest = program.map_ops(lambda op: None if op.feature in ("chain", "guarded") else op)
        assert not re.search(r"\b(poison|undef|fast)\b", print_program(program))
        assert not re.search(r"\b(nsw|nuw|exact)\b", print_program(rest))


def test_gaps_are_kept_to():
    gaps = (
        Unsupported("", ("division",), ("i64",)),
        Unsupported("", ("udiv",)),
        Unsupported("", (), ("i128", "<N x i8>")),
    )
    profile = Profile("toy", "toy", features=("division", "cast"), unsupported=gaps)
    ops = [op for program in sample(profile, 200) for op in program.ops() if op.result]
    divisions = {(op.opcode, op.result.type) for op in ops if op.opcode in FEATURES["division"]}
    assert ("sdiv", "i32") in divisions
    assert not any(opcode == "udiv" or type_ == "i64" for opcode, type_ in divisions)
    assert not any(op.result.type == "i128" or op.result.type.endswith("x i8>") for op in ops)


def test_a_profile_adds_its_own_intrinsics():
    own = Intrinsic("llvm.toy.poke", I32, (PTR, Immediate(I32, 3, 9)))
    profile = Profile("toy", "toy", features=("target-intrinsic",), intrinsics=(own,))
    calls = [op for program in sample(profile, 30) for op in program.ops() if op.call]
    assert {op.operands[-1].text for op in calls} == {"@llvm.toy.poke"}
    assert {int(op.operands[1].text) for op in calls} == set(range(3, 10))


def test_no_construct_shares_a_name_with_another_feature():
    # A gap names either, so such a name would leave out more than was meant.
    assert all(CONSTRUCTS[name].feature == name for name in CONSTRUCTS.keys() & FEATURES.keys())


@given(programs(EVERYTHING))
def test_the_strategy_draws_valid_programs(program):
    verify(program)


def test_hypothesis_shrinks_to_a_tiny_program():
    def divides(program):
        return any(op.opcode in FEATURES["division"] for op in program.ops())

    assert find(programs(REFERENCE), divides, random=random.Random(1)).size == 1


@pytest.mark.parametrize("steps", [0, 5, MAX_STEPS])
def test_a_buffer_makes_hypothesis_draw_its_recipe(steps):
    rng = random.Random(steps)
    recipe = random_recipe(rng, EVERYTHING)
    recipe = recipe._replace(steps=tuple(rng.randbytes(8) for _ in range(steps)))
    buffer = recipe_buffer(recipe, EVERYTHING)
    assert shrink_example(recipes(EVERYTHING), buffer, lambda _: True, attempts=1) == recipe


def test_some_fences_have_a_scope():
    fences = (specimen(builtin_profile("x86_64"), "fence", step=bytes([0, 0, n])) for n in range(5))
    assert sum('fence syncscope("singlethread") ' in print_program(each) for each in fences) == 1
