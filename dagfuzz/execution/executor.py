"""Runs programs on a real target, and pairs each run with what the interpreter expects.

Each program goes to the first runner that can run its code. A wrong result is believed only if no
instruction that its runner is known to get wrong is there, and the other runners do not outvote it.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from enum import Enum
from typing import NamedTuple

from dagfuzz.errors import InputError
from dagfuzz.execution import NOTHING_TO_COMPARE
from dagfuzz.execution.batch import Batch, Member, compile_once, member, thread_locals
from dagfuzz.execution.controls import RuntimeControls
from dagfuzz.execution.emulated_cpus import Machine, machine_for
from dagfuzz.execution.runners import Runner, Runs
from dagfuzz.execution.runners.choice import Choice, allowed_vscales, choose
from dagfuzz.execution.runners.isolation import Isolation
from dagfuzz.execution.runners.users import UsersRunner
from dagfuzz.execution.standalone import processor_of, standalone
from dagfuzz.execution.trust import why_untrusted
from dagfuzz.formats.ir import print_module, print_program
from dagfuzz.formats.ir_reader import read_program
from dagfuzz.formats.llc_options import llc_command
from dagfuzz.llvm import Compiler, UnhonouredSetting
from dagfuzz.model.engine import Detail
from dagfuzz.model.program import Program
from dagfuzz.model.settings import SDAG, SELECTORS, Settings
from dagfuzz.model.trial import Run, Trial, Witness
from dagfuzz.oracles.values.execution import difference
from dagfuzz.semantics.interpreter import STEPS, NeverDefined, expectations
from dagfuzz.semantics.scenario import Scenario
from dagfuzz.semantics.values import CannotRun

_VSCALE = "define i32 @f() {\n  %n = call i32 @llvm.vscale.i32()\n  ret i32 %n\n}\n"
_MOST_VSCALE = 64
_ONE_THREAD = "-thread-model=single"


class Thoroughness(Enum):
    """The rounds of inputs that a function gets."""

    IN_BATCH = 1  # under one runner, and one length of vector
    SHRINKING = 2
    ALONE = 4  # under all, and a wrong result is tried again at O0 and with another selector


class Execution(NamedTuple):
    trials: list[Trial]
    skipped: str = ""  # why there are none
    abi: str = ""  # that it was compiled for

    @property
    def went_wrong(self) -> bool:
        return any(difference(*trial[:3]) for trial in self.trials[-1:])


class _Disputed(CannotRun):
    """One runner is wrong, or the code reads what was never set. Neither makes a pass."""


class RealExecutor:
    def __init__(self, compiler: Compiler, users: UsersRunner | None = None) -> None:
        self.compiler, self._users = compiler, users
        self._users_vscales: dict[Settings, int] = {}
        self.isolation = Isolation()
        self.last_to_differ = ""  # the name of a runner
        self._controls = RuntimeControls(self._goes_wrong)

    def execute(
        self,
        programs: Sequence[Program],
        settings: Settings,
        thoroughness: Thoroughness = Thoroughness.ALONE,
        is_strangers: bool = False,
    ) -> list[Execution]:
        """Runs each program on its inputs, up to the first that it gets wrong."""
        # These are promises too, like the attributes that `standalone` drops.
        kept = (each for each in settings.exact_arguments if each != _ONE_THREAD)
        settings = replace(settings, arguments=tuple(kept))
        executions = self._execute(programs, settings, thoroughness, is_strangers)
        for number, program in enumerate(programs):
            if not self._users and executions[number].went_wrong:
                own = replace(settings, **processor_of(program))
                if type_ := self._controls.mismatched_type(program, own):
                    reason = (
                        f"cannot run code that passes {type_} otherwise than the runtime takes it"
                    )
                    executions[number] = Execution([], reason)
        return executions

    def _goes_wrong(self, program: Program, settings: Settings) -> bool:
        last = self.last_to_differ
        (execution,) = self._execute([program], settings, Thoroughness.SHRINKING, False)
        self.last_to_differ = last
        return execution.went_wrong

    def _execute(
        self,
        programs: Sequence[Program],
        settings: Settings,
        thoroughness: Thoroughness,
        is_strangers: bool,
    ) -> list[Execution]:
        executions: dict[int, Execution] = {}
        groups: dict[tuple[Settings, str], dict[int, Program]] = defaultdict(dict)
        for number, program in enumerate(programs):
            try:
                program = standalone(program)
            except CannotRun as reason:
                executions[number] = Execution([], f"cannot run {reason}")
                continue
            own = replace(settings, **processor_of(program))
            ranges = " ".join(word for word in program.attributes if word.startswith("vscale"))
            groups[own, ranges][number] = program
        for (own, ranges), group in groups.items():
            try:
                machine = self.machine(settings)
                settings = replace(settings, abi=settings.abi or machine.abi)
                promises = f"{ranges} {own.features} {_promises(self.compiler, machine, settings)}"
                choice = self._choose(
                    machine, replace(own, abi=settings.abi), promises, group.values()
                )
            except CannotRun as reason:
                executions |= dict.fromkeys(group, Execution([], f"cannot run {reason}"))
                continue
            job = _Group(self, machine, settings, choice, thoroughness)
            executions |= job.execute(group, is_strangers)
        return [executions[number] for number in range(len(programs))]

    def machine(self, settings: Settings) -> Machine:
        return (
            self._users.machine(self.compiler, settings) if self._users else machine_for(settings)
        )

    def _choose(
        self, machine: Machine, settings: Settings, promises: str, programs: Iterable[Program]
    ) -> Choice:
        built_in = choose(machine, settings, promises, self.isolation)
        if not self._users:
            asked = f"{llc_command(settings)} {promises}"
            for pattern, reason in machine.refused:
                if re.search(pattern, asked):
                    raise CannotRun(f"code {reason}")
            return built_in
        allowed = allowed_vscales(machine.linux, promises)
        is_bounded = allowed != allowed_vscales(machine.linux, "")
        vscale = allowed[0]
        if is_bounded or any("vscale" in print_program(each) for each in programs):
            vscale = self._users_vscale(self._users, machine, settings)
            if is_bounded and vscale not in allowed:
                raise CannotRun(f"code that rules out the runner's vscale of {vscale}")
        return Choice((), [self._users.runner(vscale)], (), built_in.witnesses)

    def _users_vscale(self, users: UsersRunner, machine: Machine, settings: Settings) -> int:
        """Only a run can tell how long its vectors are."""
        if settings not in self._users_vscales:
            scenario = Scenario(read_program(_VSCALE), machine.platform)
            asking = member(scenario, machine, 0, expectations(scenario, scenario.starts())[:1])
            (runs,) = users.runner(1).run(Batch([asking], machine, self.compiler, settings))
            if isinstance(runs, CannotRun):
                raise runs
            result = runs.actual[0].result
            self._users_vscales[settings] = min((result and result.lanes[0]) or 1, _MOST_VSCALE)
        return self._users_vscales[settings]

    def close(self) -> None:
        self.isolation.close()


def _promises(compiler: Compiler, machine: Machine, settings: Settings) -> str:
    """An object lists the extensions that its CPU implies, and so the shortest vector."""
    if not (machine.linux and machine.linux.vscale_bits):
        return ""
    listed = compile_once(compiler, "", settings).decode("ascii", "replace")
    return " ".join([listed, settings.features, *settings.arguments])


class _Group:
    """Programs that have the same runners."""

    def __init__(
        self,
        executor: RealExecutor,
        machine: Machine,
        settings: Settings,
        choice: Choice,
        thoroughness: Thoroughness,
    ) -> None:
        self._executor, self._machine, self._settings = executor, machine, settings
        self._choice, self._thoroughness = choice, thoroughness
        self._members: dict[tuple[int, int], Member | CannotRun] = {}  # by number and vscale

    def execute(self, programs: dict[int, Program], is_strangers: bool) -> dict[int, Execution]:
        trials: dict[int, list[Trial]] = {number: [] for number in programs}
        reasons: dict[int, CannotRun] = {}
        self._untrusted = {n: why_untrusted(each, is_strangers) for n, each in programs.items()}
        pending = dict(programs)
        for runner, settles in self._order(programs):
            members = []
            for number, program in pending.items():
                try:
                    members.append(self._member(program, number, runner))
                except CannotRun as reason:
                    reasons[number] = reason
            settings = self._settings
            settings = replace(settings, arguments=(*settings.arguments, *runner.arguments))
            for batch, each, runs in self._run_together(runner, members, settings):
                try:
                    trials[each.number] += self._trials(runner, batch, each, runs)
                except _Disputed as reason:
                    reasons[each.number], trials[each.number] = reason, []
                    del pending[each.number]
                    continue
                except CannotRun as reason:
                    # Where QEMU lacks an instruction, the older emulator's reason says little.
                    if each.number not in reasons or not runner.is_sandboxed:
                        reasons[each.number] = reason
                    continue
                assert isinstance(runs, Runs)
                if runs.last_differs or settles or self._is_conclusive(runner):
                    del pending[each.number]
        return {
            number: Execution(
                made,
                "" if made else self._why(programs[number], reasons.get(number)),
                self._settings.abi,
            )
            for number, made in trials.items()
        }

    def _order(self, programs: dict[int, Program]) -> list[tuple[Runner, bool]]:
        """Each runner, and whether no other need run what it has passed."""
        choice, last = self._choice, self._executor.last_to_differ
        embedded, installed = list(choice.embedded), list(choice.installed)
        everyone = [*embedded, *installed, *choice.host]
        if self._thoroughness is Thoroughness.IN_BATCH:
            lot = zlib.crc32(str([each.size for each in programs.values()]).encode())
            drawn = installed and [installed[lot // 2 % len(installed)]]
            is_first = choice.embedded_suffices and not (embedded[0].arguments and lot % 2)
            order = [*embedded, *drawn] if is_first else [*drawn, *embedded]
            return [(each, True) for each in (*order, *choice.host)]
        if self._thoroughness is Thoroughness.SHRINKING and last in [r.name for r in everyone]:
            return [(each, True) for each in sorted(everyone, key=lambda r: r.name != last)]
        return [(each, each not in embedded + installed[:-1]) for each in everyone]

    def _is_conclusive(self, runner: Runner) -> bool:
        """The embedded emulator has no scalable vectors, so what it can run needs none."""
        return runner.is_sandboxed and not runner.arguments

    def _member(self, program: Program, number: int, runner: Runner) -> Member:
        if not runner.is_sandboxed and (reason := self._untrusted[number]):
            raise CannotRun(reason)
        if self._machine.thread_offset is None and thread_locals(program):
            raise CannotRun("a thread-local variable, as the runner sets no thread pointer")
        key, rounds = (number, runner.vscale), self._thoroughness.value
        if key not in self._members:
            try:
                scenario = Scenario(program, self._machine.platform.with_vscale(runner.vscale))
                expected = expectations(scenario, scenario.starts(rounds), STEPS * rounds)
                self._members[key] = member(scenario, self._machine, number, expected)
            except CannotRun as reason:
                self._members[key] = reason
        if isinstance(made := self._members[key], CannotRun):
            raise made
        return made

    def _why(self, program: Program, reason: CannotRun | None) -> str:
        absent = self._choice.absent
        if reason is None:
            return f"cannot run code for {self._settings.triple}: {absent}"
        if isinstance(reason, NeverDefined) and not (program.parameters or program.symbols()):
            return f"{NOTHING_TO_COMPARE} {reason}"
        is_runners = absent and "embedded emulator" in str(reason)
        return f"cannot run {reason}" + f"; {absent}" * bool(is_runners)

    def _run_together(
        self, runner: Runner, members: Sequence[Member], settings: Settings
    ) -> Iterator[tuple[Batch, Member, Runs | CannotRun]]:
        """One function that does not compile or link spoils its batch, which is then split."""
        if not members:
            return
        batch = Batch(members, self._machine, self._executor.compiler, settings)
        try:
            results = runner.run(batch)
        except CannotRun as reason:
            if len(members) == 1:
                yield batch, members[0], reason
            else:
                for half in (members[: len(members) // 2], members[len(members) // 2 :]):
                    yield from self._run_together(runner, half, settings)
        else:
            yield from ((batch, *pair) for pair in zip(members, results, strict=True))

    def _trials(
        self, runner: Runner, batch: Batch, member: Member, runs: Runs | CannotRun
    ) -> list[Trial]:
        if isinstance(runs, CannotRun):
            raise runs
        pairs = zip(member.expected, runs.actual, strict=False)
        trials = [
            Trial(start.input, expected, actual, runner=runner.name)
            for (start, expected), actual in pairs
        ]
        if runs.last_differs:
            failing = member._replace(expected=[member.expected[len(trials) - 1]])
            trials[-1] = self._cross_checked(trials[-1], runner, failing, batch.settings)
            self._executor.last_to_differ = runner.name
        return trials

    def _cross_checked(
        self, trial: Trial, runner: Runner, member: Member, settings: Settings
    ) -> Trial:
        """Raises CannotRun if the runner may be to blame."""
        alone = Batch([member], self._machine, self._executor.compiler, settings)
        if found := alone.instruction_of(member, runner.misrun):
            raise CannotRun(f"`{found}`, which {runner.name} gets wrong")
        witnesses = [
            Witness(other.name, run)
            for other in self._choice.witnesses
            if self._can_bear_witness(other, runner, trial, member)
            and (run := _run_once(other, alone))
        ]
        right = [name for name, run in witnesses if not difference(*trial[:2], run)]
        if 2 * len(right) > len(witnesses):
            # Off its own ground the embedded emulator just gives way to the next runner.
            gives_way = runner.is_sandboxed and not self._choice.embedded_suffices
            refusal = CannotRun if gives_way else _Disputed
            raise refusal(f"code on which {runner.name} and {right[0]} disagree")
        if self._thoroughness is not Thoroughness.ALONE:
            return trial

        def again(changed: Settings) -> Run | None:
            return _run_once(runner, Batch([member], self._machine, alone.compiler, changed))

        others = (replace(settings, selector=name) for name in SELECTORS)
        selectors = [
            Witness(SELECTORS[other.selector], run)
            for other in others
            if other.selector
            != (SDAG if settings.selector == "default" and settings.opt else settings.selector)
            and self._is_own_work(member, other)
            and (run := again(other))
        ]
        return trial._replace(
            unoptimised=again(replace(settings, opt=0)) if settings.opt else None,
            witnesses=(*witnesses, *selectors),
        )

    def _is_own_work(self, member: Member, settings: Settings) -> bool:
        """Whether a selector compiles it without falling back on SelectionDAG."""
        compiler = self._executor.compiler
        if settings.selector == SDAG:
            return True
        try:
            output = compiler.has_selector(settings) and compiler.compile(
                print_module([member.program]), settings, Detail.VERDICT
            )
        except (InputError, UnhonouredSetting):
            return False
        return bool(output and not output.fallbacks and not output.diagnostics)

    def _can_bear_witness(
        self, other: Runner, runner: Runner, trial: Trial, member: Member
    ) -> bool:
        if other.is_sandboxed:  # it stops at any instruction that depends on vscale
            return other is not runner and not other.arguments
        if other.name == runner.name or other.vscale != runner.vscale:
            return False
        # Code that is known to run wild is not let out, and only an emulator sees each access.
        wrong, fault = difference(*trial[:3]), trial.actual.fault
        is_tame = not fault or fault.kind == "call"
        is_visible = wrong is not None and wrong.rule != "access-order"
        return is_tame and is_visible and not self._untrusted[member.number]


def _run_once(runner: Runner, batch: Batch) -> Run | None:
    try:
        (runs,) = runner.run(batch)
        is_sound = isinstance(runs, Runs) and not (
            runs.last_differs and batch.instruction_of(batch.members[0], runner.misrun)
        )
    except CannotRun:
        return None
    return runs.actual[0] if is_sound and isinstance(runs, Runs) else None
