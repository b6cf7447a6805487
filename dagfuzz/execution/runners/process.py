"""The runners that are processes: `qemu-user`, the host itself, and a user's own."""

import signal
import tempfile
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dagfuzz.execution.batch import Batch, compile_once
from dagfuzz.execution.linker import Executable, linker_for
from dagfuzz.execution.runners import Runs
from dagfuzz.execution.runners.driver import SCRIPT_MARK, driver, tables
from dagfuzz.execution.runners.guarded import Ended, Limits, run_guarded
from dagfuzz.execution.runners.script import (
    CutShort,
    Garbled,
    Misplaced,
    Script,
    Transcript,
    Turn,
)
from dagfuzz.model.trial import Image, Run, RunFault
from dagfuzz.oracles.values.execution import difference
from dagfuzz.semantics.values import CannotRun

# A whole batch takes some tens of milliseconds.
LIMITS = Limits(cpu_seconds=2, seconds=20)

_FAULTS: dict[int, RunFault] = {
    signal.SIGSEGV: RunFault("stray-access", "it dies of a segmentation fault"),
    signal.SIGBUS: RunFault("stray-access", "it dies of a bus error"),
    signal.SIGTRAP: RunFault("trap", "it traps"),
    signal.SIGFPE: RunFault("trap", "it dies of an arithmetic exception"),
    signal.SIGXCPU: RunFault("endless", f"it is still running after {LIMITS.cpu_seconds} seconds"),
}

Link = Callable[[Batch, Sequence[bytes]], Executable]


class RunnerFailed(CannotRun):
    """The fault is the runner's, so no other code would fare better."""


def link_for_linux(batch: Batch, objects: Sequence[bytes], flags: int = 0) -> Executable:
    linker = linker_for(batch.machine)
    return linker.executable([*objects, *batch.routines], batch.target, flags)


@dataclass(frozen=True)
class ProcessRunner:
    name: str
    command: Sequence[str]  # the program's path goes in place of "{program}", or else last
    vscale: int = 1
    misrun: str = ""
    link: Link = link_for_linux
    limits: Limits = LIMITS
    script_bytes: int = 2 << 20  # more inputs than fit get further processes
    reports_faults: bool = True  # it dies of the signal that the code got, and of no other

    arguments = ()
    is_sandboxed = False

    def run(self, batch: Batch) -> list[Runs | CannotRun]:
        waiting = deque(Turn(each, *pair) for each in batch.members for pair in each.expected)
        results: dict[int, Runs | CannotRun] = {m.number: Runs([], False) for m in batch.members}
        script = Script(batch, waiting, self.script_bytes)
        room = self.script_bytes if len(script.turns) < len(waiting) else len(script.data)
        try:
            program = self.link(batch, _objects(batch, room))
            while waiting:
                if not script.turns:
                    reason = CannotRun(f"an input that takes more than {room:,} bytes of script")
                    outcomes: Sequence[Run | CannotRun] = [reason]
                else:
                    outcomes = self._read(batch, script, self._start(batch, program, script))
                for outcome in outcomes:
                    _record(waiting, results, _unless_lacking(outcome, waiting[0], batch, program))
                script = Script(batch, waiting, room) if waiting else script
        except RunnerFailed as failure:
            results |= dict.fromkeys((turn.member.number for turn in waiting), failure)
        return list(results.values())

    def _start(self, batch: Batch, program: Executable, script: Script) -> Ended:
        before, mark, after = program.data.partition(SCRIPT_MARK)
        if not mark:
            raise RunnerFailed("code, as the linker wrote neither an executable nor a flat image")
        with tempfile.TemporaryDirectory(prefix="dagfuzz-") as folder:
            path = Path(folder, "program")
            path.write_bytes(before + mark + script.data + after[len(script.data) :])
            path.chmod(0o500)
            command = [word.replace("{program}", str(path)) for word in self.command]
            command += [str(path)] * (command == list(self.command))
            limits = self.limits._replace(output=script.output_size)
            return run_guarded(command, limits, batch.compiler.out_of_time)

    def _read(self, batch: Batch, script: Script, ended: Ended) -> list[Run | CannotRun]:
        """Up to the first run that went wrong, which may have damaged the process."""
        try:
            transcript = Transcript(batch, ended.output)
        except Misplaced as error:
            raise RunnerFailed(f"code, as {error}") from None
        except (Garbled, CutShort):
            raise RunnerFailed(self._complaint(ended)) from None
        runs: list[Run | CannotRun] = []
        for member, start, expected in script.turns:
            try:
                runs.append(run := transcript.run(member, expected))
            except (Garbled, CutShort) as error:
                if ended.stopped:
                    break
                fault = self.reports_faults and _FAULTS.get(-ended.status)
                if fault and isinstance(error, CutShort):
                    return [*runs, Run(None, Image(b""), error.log, fault, logs_accesses=False)]
                return [*runs, CannotRun(self._complaint(ended))]
            if difference(start.input, expected, run):
                if self.reports_faults and not ended.stopped:
                    return runs
                break
        if ended.how:  # a runner that fails casts doubt on all that it printed
            raise RunnerFailed(self._complaint(ended))
        return runs

    def _complaint(self, ended: Ended) -> str:
        if ended.status == -signal.SIGILL:
            return f"an instruction that {self.name} lacks"
        how = ended.how or "did not print what the program wrote"
        return ended.with_words(f"code, as {self.name} {how}")


def _record(
    waiting: deque[Turn], results: dict[int, Runs | CannotRun], outcome: Run | CannotRun
) -> None:
    """A member that went wrong gets no more turns."""
    member, start, expected = waiting.popleft()
    so_far = results[member.number]
    assert isinstance(so_far, Runs)
    if isinstance(outcome, CannotRun):
        results[member.number] = outcome
    else:
        so_far.actual.append(outcome)
        if not difference(start.input, expected, outcome):
            return
        results[member.number] = Runs(so_far.actual, last_differs=True)
    while waiting and waiting[0].member is member:
        waiting.popleft()


def _unless_lacking(
    outcome: Run | CannotRun, turn: Turn, batch: Batch, program: Executable
) -> Run | CannotRun:
    """A call of a missing routine looks like any other jump into data."""
    if isinstance(outcome, CannotRun) or outcome.fault:
        for name in program.missing:
            if batch.mentions(turn.member, name):
                return CannotRun(f"a call of {name}, which the runtime lacks")
    return outcome


def _objects(batch: Batch, script_size: int) -> list[bytes]:
    # The driver has no use for a base register, which might be one of those that it checks.
    plain = replace(batch.settings, relocation="", code_model="")
    return [
        *batch.objects,
        batch.support(tables(batch.functions, script_size)),
        compile_once(batch.compiler, driver(batch.machine), plain),
    ]
