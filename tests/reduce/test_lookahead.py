"""Reducing in batches gets as far as one candidate at a time, in fewer rounds."""

import random

from dagfuzz.llvm.targets import builtin_profile
from dagfuzz.reduce.lookahead import reduce_in_batches
from dagfuzz.reduce.program import reduce_program
from dagfuzz.strategies import build_program, random_recipe


def has_store(program):
    return any(op.opcode == "store" for op in program.ops())


def large_program():
    rng, profile = random.Random(1), builtin_profile("riscv64")
    programs = (build_program(random_recipe(rng, profile), profile) for _ in range(100))
    return next(each for each in programs if each.size > 20 and has_store(each))


def test_batches_reach_the_same_size_in_fewer_rounds():
    singles, batches = [], []

    def try_each(programs):
        batches.append(programs)
        verdicts = list(map(has_store, programs))
        return verdicts[: verdicts.index(True) + 1] if True in verdicts else verdicts

    alone = reduce_program(large_program(), lambda each: singles.append(each) or has_store(each))
    together = reduce_in_batches(large_program(), try_each)
    assert has_store(together) and together.size == alone.size
    assert len(batches) < len(singles)


def test_it_ends_with_the_best_so_far_when_time_is_up():
    assert reduce_in_batches(large_program(), lambda _: []) == large_program()
