import random
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from toy import compile_body, program_of

from dagfuzz.errors import InputError
from dagfuzz.execution.reference_runner import reference_trials
from dagfuzz.model.dag import Dag
from dagfuzz.model.settings import ReferenceSettings
from dagfuzz.oracles import check_trace
from dagfuzz.reduce.dag import dag_size, reduce_dag
from dagfuzz.reduce.program import reduce_program
from dagfuzz.reference import FAULTS, MERGES, PROFILE, run_reference
from dagfuzz.strategies import build_program, random_recipe
from dagfuzz.strategies.dags import build_dag


@cache
def drawn(number):
    """A small program or DAG, and settings with no fault."""
    rng = random.Random(number)
    recipe = random_recipe(rng, PROFILE)
    recipe = recipe._replace(steps=recipe.steps[:6])
    subject = build_dag(recipe) if number % 2 else build_program(recipe, PROFILE)
    return subject, ReferenceSettings(rng.choice(MERGES), rng.randbytes(4))


def violations(subject, settings):
    try:
        return check_trace(run_reference(subject, settings)).violations
    except InputError:
        return []


@pytest.mark.parametrize("fault", FAULTS.values(), ids=FAULTS)
def test_a_fault_is_reached_caught_and_shrunk(fault):
    inputs = ((s, replace(clean, fault=fault.name)) for s, clean in map(drawn, range(2000)))
    subject, settings, first = next((*i, found[0]) for i in inputs if (found := violations(*i)))
    assert first.oracle in fault.oracles

    def still_fails(candidate):
        return any(each.rule == first.rule for each in violations(candidate, settings))

    is_dag = isinstance(subject, Dag)
    small = reduce_dag(subject, still_fails) if is_dag else reduce_program(subject, still_fails)
    assert (dag_size(small) if is_dag else small.size) <= 8
    assert violations(small, replace(settings, fault=None)) == []


def test_with_no_fault_generated_programs_compute_what_they_mean():
    executed = 0
    for program, settings in map(drawn, range(0, 200, 2)):
        trace = run_reference(program, settings)
        trace.trials = reference_trials(program, trace.machine)
        executed += bool(trace.trials)
        assert check_trace(trace).violations == []
    assert executed > 70


CALL = "call void @h(i32 %a); ret i32 0"
INDIRECT_CALL = "call void %p(); ret i32 0"
PRODUCT_IN_CALL = "%x = mul i32 %a, %b; call void @h(i32 %a, i32 %x); ret i32 0"
OUT = "call void @llvm.toy.out(i32 %a)"
JUMP = "br label %next; next:"


@pytest.mark.parametrize(
    ("fault", "body", "advice"),
    [
        ("block-operand-on-call", CALL, "without the BasicBlock operand"),
        ("extra-operand-after-isel", INDIRECT_CALL, "second instruction"),
        ("dropped-chain", f"{OUT}; ret i32 0", "Thread the new chain on"),
        ("chain-on-pure-node", "call void @llvm.toy.count(i32 %a); ret i32 0", "CopyFromReg"),
        (
            "machine-opcode-as-generic",
            "%x = call i32 @llvm.bswap.i32(i32 %a); ret i32 %x",
            "generic (ISD::) or target",
        ),
        ("reused-glue", "call void @h(i32 %a, i32 %b); ret i32 0", "fresh glue"),
        ("unglued-argument-copy", PRODUCT_IN_CALL, "Glue the copies"),
        ("branch-inside-call", INDIRECT_CALL, "split the block after selection"),
        ("unselected-call-user", "call void @h(); ret i32 0", "Mark the chain's user"),
        (
            "unselected-tokenfactor-user",
            f"%x = add i32 %a, 1; {OUT}; {JUMP}; ret i32 %x",
            "Mark the chain's user",
        ),
        ("jump-marked-return", f"call void @h(); {JUMP}; ret i32 0", "isBranch"),
    ],
)
def test_a_well_known_mistake_is_told_its_fix(fault, body, advice):
    traces = (compile_body(body, fault=fault, merge="legacy", tie_breaks=t) for t in (b"", b"\1"))
    first = next(each for trace in traces for each in check_trace(trace).violations)
    assert advice in first.fix


LOAD, UPDATE = "%x = load i32, ptr %p", "%y = add i32 %x, %a; store i32 %y, ptr %p"
WRONG_CODE = {
    "dropped-chain": f"{OUT}; ret i32 0",
    "unglued-argument-copy": PRODUCT_IN_CALL,
    "replaced-load-loses-chain": f"{OUT}; {LOAD}; store i32 %a, ptr %p; ret i32 0",
    "merge-drops-input": f"{OUT}; {LOAD}; %z = load i8, ptr %p; {UPDATE}; "
    "store i8 %z, ptr @g; ret i32 0",
    "fold-duplicates-volatile": "%x = load volatile i32, ptr %p; %y = add i32 %a, %x; "
    "%z = xor i32 %b, %x; call void @h(i32 %y, i32 %z); ret i32 0",
    "schedule-splits-glue": PRODUCT_IN_CALL,
    "schedule-ignores-chain": f"{OUT}; {LOAD}; %z = load i32, ptr @g; store i32 %a, ptr %p; "
    "%y = add i32 %x, %z; ret i32 %y",
    "schedule-clobbers-flags": "%c = icmp eq i32 %a, %b; %x = add i32 %a, 1; "
    "%y = select i1 %c, i32 %x, i32 %b; ret i32 %y",
}


@pytest.mark.parametrize("fault", [f.name for f in FAULTS.values() if "execution" in f.oracles])
def test_wrong_code_is_caught_by_execution_alone(fault):
    program = program_of(WRONG_CODE[fault])

    def is_caught(fault):
        for tie_breaks in (b"", b"\1", b"\2", b"\0\1", b"\1\0", b"\0\0\1"):
            trace = run_reference(program, ReferenceSettings("modern", tie_breaks, fault))
            trace.trials = reference_trials(program, trace.machine)
            if check_trace(trace, ["execution"]).violations:
                return True
        return False

    assert is_caught(fault)
    assert not is_caught(None)


def test_the_manual_lists_every_fault():
    manual = (Path(__file__).parents[2] / "docs" / "reference.md").read_text()
    for fault in FAULTS.values():
        oracles = ", ".join(f"`{name}`" for name in fault.oracles)
        assert f"| `{fault.name}` | {fault.mistake.rstrip('.')} | {oracles} |" in manual
