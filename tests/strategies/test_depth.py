"""Large programs, real control flow, and what only some targets have."""

import random
import re
from dataclasses import replace
from itertools import islice
from statistics import mean

import llvmlite.binding as llvm
import pytest

from dagfuzz.formats.ir import print_program
from dagfuzz.llvm.targets import builtin_profile
from dagfuzz.model.settings import Settings
from dagfuzz.reduce.program import reduce_program
from dagfuzz.semantics.arithmetic import Platform
from dagfuzz.semantics.interpreter import Interpreter
from dagfuzz.semantics.layout import DataLayout
from dagfuzz.semantics.scenario import Scenario
from dagfuzz.strategies import build_program, grow_program, random_recipe

X86 = builtin_profile("x86_64")
WINDOWS = X86.under(Settings("x86_64-pc-windows-msvc"))


def verify(program):
    llvm.parse_assembly(print_program(program), llvm.create_context()).verify()


def sample(profile, count, *features):
    rng, profile = random.Random(1), replace(profile, features=features or None)
    return [build_program(random_recipe(rng, profile), profile) for _ in range(count)]


def test_a_large_program_has_about_its_size_in_small_blocks():
    rng = random.Random(1)
    grown = [grow_program(rng, random_recipe(rng, WINDOWS), WINDOWS, 500) for _ in range(8)]
    assert 500 <= mean(program.instructions for _, program in grown) <= 560
    for recipe, program in grown:
        verify(program)
        assert program.instructions >= 490
        assert max(len(block.ops) for block in program.blocks) < 130
        assert build_program(recipe, WINDOWS) == program


def test_a_target_without_branches_gets_one_block():
    rng, profile = random.Random(1), replace(X86, features=("arithmetic",))
    _, program = grow_program(rng, random_recipe(rng, profile), profile, 500)
    assert len(program.blocks) == 1
    assert program.size < 130


def test_every_loop_ends():
    edges = set()
    for program in sample(replace(X86, defined=True), 25, "loop", "arithmetic"):
        verify(program)
        edges |= {len(op.labels) for op in program.ops() if op.opcode == "phi"}
        scenario = Scenario(program, Platform(DataLayout()))
        for start in islice(scenario.starts(), 2):
            Interpreter(scenario, start).run()  # raises if it is undefined, or does not end
    assert 3 in edges  # a header that `continue` leads to


@pytest.mark.parametrize(
    ("target", "triple", "expected"),
    [
        ("x86_64", "x86_64-pc-windows-msvc", True),
        ("x86_64", "x86_64-unknown-linux-gnu", False),
        ("arm", "thumbv7-pc-windows-msvc", False),
    ],
)
def test_only_some_systems_get_funclets(target, triple, expected):
    programs = sample(builtin_profile(target).under(Settings(triple)), 10, "funclet", "invoke")
    assert any("catchpad" in print_program(each) for each in programs) == expected


@pytest.mark.parametrize(
    ("features", "kind", "most"),
    [
        (("funclet", "invoke"), "catchret", 8),
        (("funclet", "memory"), "cleanupret", 5),
        (("byval",), r"byval\(<?\{", 1),
        (("address-space",), r"load ptr addrspace\(27", 1),
    ],
)
def test_they_shrink_through_valid_programs(features, kind, most):
    def still_fails(candidate):
        verify(candidate)
        return bool(re.search(kind, print_program(candidate)))

    failing = sorted(filter(still_fails, sample(WINDOWS, 12, *features)), key=lambda p: p.size)
    assert failing
    assert all(reduce_program(program, still_fails).size <= most for program in failing[:2])
