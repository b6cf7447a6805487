"""Runs programs on a real target, and pairs each run with what the interpreter expects."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from dagfuzz.execution import NOTHING_TO_COMPARE
from dagfuzz.execution.batch import Batch, Member, member
from dagfuzz.execution.emulated_cpus import Machine, machine_for
from dagfuzz.execution.isolation import Isolation
from dagfuzz.execution.standalone import processor_of, standalone
from dagfuzz.formats.ir import print_program
from dagfuzz.llvm import Compiler
from dagfuzz.model.program import Program
from dagfuzz.model.settings import Settings
from dagfuzz.model.trial import Run, Trial
from dagfuzz.oracles.values.execution import difference
from dagfuzz.semantics.interpreter import STEPS, NeverDefined, expectations
from dagfuzz.semantics.scenario import InitialState, Scenario
from dagfuzz.semantics.values import CannotRun


class Execution(NamedTuple):
    trials: list[Trial]
    skipped: str = ""  # why there are none


class _Prepared(NamedTuple):
    member: Member
    expected: list[tuple[InitialState, Run]]


class _Runs(NamedTuple):
    actual: list[Run]
    last_differs: bool


def execute(
    programs: Sequence[Program],
    compiler: Compiler,
    isolation: Isolation,
    settings: Settings,
    rounds: int = 1,
    again_at_o0: bool = True,
) -> list[Execution]:
    """Runs each program on its inputs, up to the first that it gets wrong."""
    executions: dict[int, Execution] = {}
    prepared: dict[int, _Prepared] = {}
    for number, program in enumerate(programs):
        try:
            prepared[number] = _prepare(program, number, settings, rounds)
        except CannotRun as reason:
            is_settled = isinstance(reason, NeverDefined) and not (
                program.parameters or program.symbols()
            )
            opening = NOTHING_TO_COMPARE if is_settled else "cannot run"
            executions[number] = Execution([], f"{opening} {reason}")
    results = _run_together(list(prepared.values()), compiler, isolation, settings)
    for (number, each), runs in zip(prepared.items(), results, strict=True):
        if isinstance(runs, CannotRun):
            executions[number] = Execution([], f"cannot run {runs}")
            continue
        pairs = zip(each.expected, runs.actual, strict=False)
        trials = [Trial(start.input, expected, actual) for (start, expected), actual in pairs]
        if runs.last_differs:
            failing = each._replace(expected=[each.expected[len(trials) - 1]])
            trials[-1] = trials[-1]._replace(
                unoptimised=_at_o0(failing, compiler, isolation, settings) if again_at_o0 else None,
            )
        executions[number] = Execution(trials)
    return [executions[number] for number in range(len(programs))]


def _prepare(program: Program, number: int, settings: Settings, rounds: int) -> _Prepared:
    machine = machine_for(settings)
    machine_for(replace(settings, **processor_of(program)))
    scenario = Scenario(standalone(program), machine.platform)
    expected = expectations(scenario, scenario.starts(rounds), STEPS * rounds)
    return _Prepared(member(scenario, machine, number), expected)


def _run_together(
    group: Sequence[_Prepared], compiler: Compiler, isolation: Isolation, settings: Settings
) -> Iterator[_Runs | CannotRun]:
    """One function that does not compile spoils its whole module, which is then split."""
    if not group:
        return
    try:
        batch = Batch([each.member for each in group], compiler, settings)
    except CannotRun as reason:
        if len(group) == 1:
            yield reason
        else:
            for half in (group[: len(group) // 2], group[len(group) // 2 :]):
                yield from _run_together(half, compiler, isolation, settings)
    else:
        yield from isolation.each(partial(_run, batch), group)


def _run(batch: Batch, prepared: _Prepared) -> _Runs:
    runs = []
    for start, expected in prepared.expected:
        runs.append(batch.run(prepared.member, start, expected))
        if difference(start.input, expected, runs[-1]):
            _refuse_misrun(prepared.member.program, batch.machine)
            return _Runs(runs, last_differs=True)
    return _Runs(runs, last_differs=False)


def _refuse_misrun(program: Program, machine: Machine) -> None:
    if found := machine.misrun and re.search(machine.misrun, print_program(program)):
        raise CannotRun(f"`{found[0]}`, which the emulator gets wrong")


def _at_o0(
    prepared: _Prepared, compiler: Compiler, isolation: Isolation, settings: Settings
) -> Run | None:
    if not settings.opt:
        return None
    (runs,) = _run_together([prepared], compiler, isolation, replace(settings, opt=0))
    return None if isinstance(runs, CannotRun) else runs.actual[0]
