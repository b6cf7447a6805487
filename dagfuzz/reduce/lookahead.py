"""Reduces a program with a test that costs little more for many candidates than for one.

Most candidates pass. So the reducer is told that each new one does, until there is a batch of them.
The batch is then tried up to its first failure, and the reducer starts again from the best so far.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress

from dagfuzz.model.program import Program
from dagfuzz.reduce.program import reduce_program

BATCH_SIZE = 16

# Whether each fails. It may stop early, and gives nothing once it is out of time.
TryEach = Callable[[Sequence[Program]], Sequence[bool]]


class _BatchIsFull(Exception):
    pass


def reduce_in_batches(program: Program, try_each: TryEach) -> Program:
    fails: dict[Program, bool] = {}
    untried: dict[Program, None] = {}

    def is_known_to_fail(candidate: Program) -> bool:
        nonlocal program
        if candidate not in fails:
            untried[candidate] = None
            if len(untried) == BATCH_SIZE:
                raise _BatchIsFull
        elif fails[candidate]:
            program = candidate
        return fails.get(candidate, False)

    while True:
        untried.clear()
        with suppress(_BatchIsFull):
            reduce_program(program, is_known_to_fail)
        verdicts = try_each(list(untried)) if untried else ()
        if not verdicts:
            return program
        fails.update(zip(untried, verdicts, strict=False))
