"""Plain `@given` tests, as a user writes them: nothing but Hypothesis finds and shrinks."""

import random
import shutil
import subprocess
from collections import Counter

import pytest
from hypothesis import Phase, given, settings

from dagfuzz.api import run_program
from dagfuzz.campaign.hypothesis_driver import Drawer
from dagfuzz.formats.ir import print_program
from dagfuzz.llvm.targets import builtin_profile
from dagfuzz.reference import PROFILE
from dagfuzz.strategies import Recipe, build_program, programs, random_recipe, recipes
from dagfuzz.strategies.recipe import NO_STEP


def test_hypothesis_finds_a_planted_fault_and_shrinks_it():
    sizes = []

    @settings(max_examples=200, report_multiple_bugs=False, phases=[Phase.generate, Phase.shrink])
    @given(programs(PROFILE))
    def selects_soundly(program):
        sizes.append(program.size)
        assert not run_program(program, fault="reused-glue").violations

    with pytest.raises(AssertionError):
        selects_soundly()
    assert sizes[-1] <= 2


def test_both_sources_of_choices_favour_the_same_features():
    rng, drawer = random.Random(1), Drawer(recipes(PROFILE))
    for draw in (drawer.draw, lambda rng: random_recipe(rng, PROFILE)):
        counts = Counter(name for _ in range(150) for name in draw(rng).features)
        assert counts["memory"] > 2 * counts["division"] > 0


def test_a_step_of_zeros_adds_nothing():
    recipe = random_recipe(random.Random(1), PROFILE)
    assert build_program(Recipe(recipe.features, recipe.theme, (NO_STEP,) * 3), PROFILE).size == 0


@pytest.mark.skipif(not shutil.which("llc-22"), reason="needs llc-22")
@settings(max_examples=8)
@given(programs(builtin_profile("riscv64")))
def test_a_property_over_an_llc(program):
    command = ["llc-22", "-mtriple=riscv64", "-verify-machineinstrs", "-filetype=null"]
    done = subprocess.run(command, input=print_program(program), text=True, timeout=60)
    assert done.returncode == 0
