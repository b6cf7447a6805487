"""What share of a default run's CPU time `dag-value` takes, and how its cost grows with a DAG.

The share counts every call of the oracle, those of shrinking and bisecting too, against this
process and its compilers. Graphs are built first, since the other oracles need them anyway.
"""

import argparse
import gc
import os
import shutil
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from dagfuzz.api import fuzz
from dagfuzz.formats.dag import read_dag
from dagfuzz.model.trace import BlockTrace, Trace
from dagfuzz.oracles import ORACLES
from dagfuzz.oracles.analysis.context import analysis_of

ORACLE = ORACLES["dag-value"]


def timed(trace):
    assert analysis_of(trace).graphs is not None
    start = time.process_time()
    return ORACLE.check(trace), time.process_time() - start


def share_of_a_run(examples, seed):
    spent = []

    def check(trace):
        violations, seconds = timed(trace)
        spent.append(seconds)
        return violations

    ORACLES[ORACLE.name] = replace(ORACLE, check=check)
    with tempfile.TemporaryDirectory() as corpus:
        shutil.copytree(Path(__file__).parent.parent / "corpus", corpus, dirs_exist_ok=True)
        start = sum(os.times()[:4])
        fuzz(examples=examples, seconds=1e6, seed=seed, jobs=1, corpus=corpus)
        total = sum(os.times()[:4]) - start
    print(f"{len(spent)} calls: {sum(spent):.1f} of {total:.1f} CPU s, {sum(spent) / total:.1%}")


def block(groups, stage):
    """Each group loads a word, mixes it into a sum, and stores that."""
    lines = ["t0: ch = EntryToken", "t1: i32,ch = CopyFromReg t0, Register:i32 %0"]
    chain, total = "t0", "t1"
    for n in range(10, 10 * groups + 10, 10):
        operands = [total, f"t{n + 1}"][:: 1 if stage == "Initial" else -1]
        lines += [
            f"t{n}: i32 = add t1, Constant:i32<{n * 2 // 5}>",
            f"t{n + 1}: i32,ch = load<(load (s32))> {chain}, t{n}, undef:i32",
            f"t{n + 2}: i32 = xor {', '.join(operands)}",
            f"t{n + 3}: ch = store<(store (s32))> t{n + 1}:1, t{n + 2}, t{n}, undef:i32",
        ]
        chain, total = f"t{n + 3}", f"t{n + 2}"
    return replace(read_dag("\n".join(lines)), stage=stage)


def growth():
    gc.disable()
    for groups in (250, 1000, 4000, 16000):
        dags = [block(groups, stage) for stage in ("Initial", "Optimized legalized")]
        trace = Trace(blocks=[BlockTrace("bb.0", dags=dags)])
        violations, seconds = timed(trace)
        assert not violations and analysis_of(trace).values.late == groups
        print(f"{4 * groups:>6} nodes: {1e6 * seconds / groups / 4:.0f} microseconds each")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--examples", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    share_of_a_run(options.examples, options.seed)
    growth()
