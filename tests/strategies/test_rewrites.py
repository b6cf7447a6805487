"""The programs that are made for combiners and legalizers."""

import random
import re
from dataclasses import replace
from itertools import islice

import llvmlite.binding as llvm
import pytest

from dagfuzz.campaign.targets import resolve_targets
from dagfuzz.formats.ir import print_program
from dagfuzz.formats.ir_reader import read_program
from dagfuzz.formats.profile import read_profile, write_profile
from dagfuzz.llvm.targets import builtin_profile
from dagfuzz.model.profile import Unsupported
from dagfuzz.model.settings import Settings
from dagfuzz.options import Options
from dagfuzz.reduce.program import reduce_program
from dagfuzz.semantics.arithmetic import Platform
from dagfuzz.semantics.interpreter import Interpreter
from dagfuzz.semantics.layout import DataLayout
from dagfuzz.semantics.scenario import Scenario
from dagfuzz.strategies import build_program, random_recipe

RVV = replace(builtin_profile("riscv64"), llvm_version=20).under(Settings("", features="+v"))
FEATURES = ("chain", "guarded", "pieces", "scalable", "vector-predication")


def sample(profile, count, *features):
    rng, profile = random.Random(1), replace(profile, features=features or None)
    return [build_program(random_recipe(rng, profile), profile) for _ in range(count)]


def text_of(profile, count, *features):
    return "".join(map(print_program, sample(profile, count, *features)))


@pytest.mark.parametrize("feature", ["chain", "guarded"])
def test_defined_programs_have_every_flag(feature):
    text = text_of(replace(RVV, defined=True), 150, feature)
    flags = ("add nuw", "add nsw", "shl nuw", "shr exact", "disjoint", "nneg", "trunc nsw")
    assert [flag for flag in (*flags, "samesign") if flag not in text] == []


@pytest.mark.parametrize("feature", FEATURES)
def test_no_poison_comes_out_of_a_defined_program(feature):
    platform = Platform(DataLayout()).with_vscale(2)
    integers = tuple(type_ for type_ in RVV.types if type_.is_integer)  # a NaN has unknown bits
    for program in sample(replace(RVV, defined=True, types=integers), 40, feature):
        scenario = Scenario(program, platform)
        for start in islice(scenario.starts(), 3):
            interpreter = Interpreter(scenario, start)
            interpreter.run()
            for op in program.ops():
                if op.opcode in ("store", "ret") and op.operands:
                    value = interpreter.value(op.operands[0])
                    lanes = value if op.operands[0].type.is_vector else [value]
                    assert None not in lanes, print_program(program)


def test_samesign_needs_llvm_20():
    assert "samesign" not in text_of(replace(RVV, llvm_version=19), 60, "chain", "guarded")


def test_chains_have_odd_widths_only_if_the_profile_has():
    def widths(profile):
        return set(map(int, re.findall(r"\bi(\d+)", text_of(profile, 60, "chain"))))

    assert len(widths(RVV) - {type_.bits for type_ in RVV.types}) > 5
    even = tuple(type_ for type_ in RVV.types if type_.bits in (8, 16, 32, 64))
    assert widths(replace(RVV, types=even)) == {1, 8, 16, 32, 64}


def test_chains_keep_to_the_gaps_of_their_operations():
    profile = replace(RVV, unsupported=(Unsupported("", ("ashr", "mul", "select", "division")),))
    assert not re.search("ashr|mul|select|div|rem", text_of(profile, 60, "chain", "guarded"))


@pytest.mark.parametrize(
    ("target", "settings", "scalable", "predicated"),
    [
        ("riscv64", Settings("", features="+m,+v"), True, True),
        ("riscv64", Settings("", features="+m"), False, False),
        ("aarch64", Settings("", cpu="neoverse-v2"), True, False),
        ("aarch64", Settings("", cpu="cortex-a53"), False, False),
    ],
)
def test_only_some_processors_get_scalable_vectors(target, settings, scalable, predicated):
    text = text_of(builtin_profile(target).under(settings), 150)
    assert ("vscale" in text, "llvm.vp." in text) == (scalable, predicated)


def test_scalable_vectors_are_stored_with_a_profile():
    profile = builtin_profile("riscv64")
    assert read_profile(write_profile(profile)).scalable_vectors == profile.scalable_vectors != ()


@pytest.mark.parametrize("feature", FEATURES)
def test_they_are_read_back_and_reduced(feature):
    rng = random.Random(1)
    for program in sample(RVV, 5, feature):
        assert print_program(read_program(print_program(program))) == print_program(program)
        wanted = rng.choice([(op.opcode, op.intrinsic) for op in program.ops()])

        def still_fails(candidate, wanted=wanted):
            llvm.parse_assembly(print_program(candidate), llvm.create_context()).verify()
            return wanted in {(op.opcode, op.intrinsic) for op in candidate.ops()}

        assert reduce_program(program, still_fails).size <= 2


def test_a_campaign_writes_for_its_compiler():
    (target,), _ = resolve_targets(Options(target=("riscv64",)), lambda _: None)
    assert target.profile.llvm_version == llvm.llvm_version_info[0]
