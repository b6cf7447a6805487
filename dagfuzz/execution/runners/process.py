"""The runners that are processes: `qemu-user`, the host itself, and a user's own."""

import re
import signal
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from dagfuzz.execution.batch import Batch, Member, compile_made_up
from dagfuzz.execution.emulated_cpus import Machine
from dagfuzz.execution.linker import linker_for
from dagfuzz.execution.runners import Runs
from dagfuzz.execution.runners.driver import SCRIPT_MARK, driver, tables
from dagfuzz.execution.runners.guarded import Ended, Limits, run_guarded
from dagfuzz.execution.runners.script import CutShort, Garbled, Script, Transcript
from dagfuzz.llvm import Compiler
from dagfuzz.model.settings import Settings
from dagfuzz.model.trial import Image, Run, RunFault
from dagfuzz.oracles.values.execution import difference
from dagfuzz.semantics.values import CannotRun

# A whole batch takes some tens of milliseconds.
LIMITS = Limits(cpu_seconds=2, seconds=20)

_QEMU_SIGNAL = re.compile(rb"uncaught target signal (\d+)")
_FAULTS = {
    signal.SIGSEGV: RunFault("stray-access", "it dies of a segmentation fault"),
    signal.SIGBUS: RunFault("stray-access", "it dies of a bus error"),
    signal.SIGTRAP: RunFault("trap", "it traps"),
    signal.SIGFPE: RunFault("trap", "it dies of an arithmetic exception"),
    signal.SIGXCPU: RunFault("endless", f"it is still running after {LIMITS.cpu_seconds} seconds"),
}

Link = Callable[[Batch, Sequence[bytes]], bytes]


class RunnerFailed(CannotRun):
    """The fault is the runner's, so no other code would fare better."""


def link_for_linux(batch: Batch, objects: Sequence[bytes]) -> bytes:
    return linker_for(batch.machine).executable(objects, batch.settings.triple)


@dataclass(frozen=True)
class ProcessRunner:
    name: str
    command: Sequence[str]  # the program's path is added to it
    vscale: int = 1
    misrun: str = ""
    link: Link = link_for_linux
    limits: Limits = LIMITS
    # Whether its own death can be told from that of the code. If not, neither is a finding.
    reports_faults: bool = True

    arguments = ()
    is_sandboxed = False

    def run(self, batch: Batch) -> list[Runs | CannotRun]:
        script = Script(batch, batch.members)
        program = self.link(batch, _objects(batch, len(script.data)))
        at = program.find(SCRIPT_MARK) + len(SCRIPT_MARK)
        if at < len(SCRIPT_MARK):
            raise CannotRun("code, as its linker wrote neither an executable nor a flat image")
        results: list[Runs | CannotRun] = []
        # Code that went wrong may have damaged its process, so the rest get a new one.
        while members := batch.members[len(results) :]:
            script = Script(batch, members) if results else script
            scripted = program[:at] + script.data + program[at + len(script.data) :]
            try:
                results += self._read(batch, members, self._start(batch, scripted, script))
            except RunnerFailed as failure:
                results += [failure] * len(members)
        return results

    def _start(self, batch: Batch, program: bytes, script: Script) -> Ended:
        with tempfile.TemporaryDirectory(prefix="dagfuzz-") as folder:
            path = Path(folder, "program")
            path.write_bytes(program)
            path.chmod(0o500)
            limits = self.limits._replace(output=script.output_size)
            return run_guarded([*self.command, str(path)], limits, batch.compiler.out_of_time)

    def _read(
        self, batch: Batch, members: Sequence[Member], ended: Ended
    ) -> list[Runs | CannotRun]:
        """A result for each member, up to the first that went wrong."""
        try:
            transcript = Transcript(batch, ended.output)
        except (Garbled, CutShort):
            if self._signal_of_code(ended) == signal.SIGILL:
                raise RunnerFailed(f"an instruction that {self.name} lacks") from None
            raise RunnerFailed(self._complaint(ended)) from None
        results = []
        for member in members:
            results.append(self._read_member(transcript, member, ended))
            if isinstance(results[-1], CannotRun) or results[-1].last_differs:
                break
        # Unless some code is to blame, a runner that fails casts doubt on all that it printed.
        is_explained = isinstance(results[-1], CannotRun) or (
            results[-1].last_differs and self._signal_of_code(ended)
        )
        if ended.stopped or (ended.how and not is_explained):
            raise RunnerFailed(self._complaint(ended))
        return results

    def _read_member(
        self, transcript: Transcript, member: Member, ended: Ended
    ) -> Runs | CannotRun:
        runs = []
        for start, expected in member.expected:
            try:
                runs.append(transcript.run(member, expected))
            except Garbled:
                return CannotRun(self._complaint(ended))
            except CutShort as cut:
                number = self._signal_of_code(ended)
                if number == signal.SIGILL:
                    return CannotRun(f"an instruction that {self.name} lacks")
                if number not in _FAULTS:
                    return CannotRun(self._complaint(ended))
                runs.append(Run(None, Image(b""), cut.log, _FAULTS[number], logs_accesses=False))
            if difference(start.input, expected, runs[-1]):
                return Runs(runs, last_differs=True)
        return Runs(runs, last_differs=False)

    def _signal_of_code(self, ended: Ended) -> signal.Signals | None:
        """QEMU dies of the signal that the code got, and says that it was the code's."""
        is_the_codes = not self.command or _QEMU_SIGNAL.search(ended.errors)
        if self.reports_faults and is_the_codes and ended.status < 0 and not ended.stopped:
            return signal.Signals(-ended.status)
        return None

    def _complaint(self, ended: Ended) -> str:
        how = ended.how or "did not print what the program wrote"
        return f"code, as {self.name} {how}" + (f": {ended.words}" if ended.words else "")


def _objects(batch: Batch, script_size: int) -> list[bytes]:
    mailbox = max(
        member.mailbox_size(signature)
        for member in batch.members
        for signature in (member.scenario.signature, *member.scenario.callees.signatures.values())
    )
    # It has no use for a base register, which might be one of those that it checks.
    plain = replace(batch.settings, opt=0, selector="sdag", relocation="", code_model="")
    return [
        *batch.objects,
        batch.support(tables(batch.functions, script_size, mailbox)),
        _compiled_driver(batch.compiler, batch.machine, plain),
    ]


@lru_cache(maxsize=256)
def _compiled_driver(compiler: Compiler, machine: Machine, settings: Settings) -> bytes:
    return compile_made_up(compiler, driver(machine), settings)
