"""A user's own runner, and the machine that their profile describes. See docs/runners.md."""

import os
import re
import shlex
import shutil
import tempfile
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from dagfuzz.errors import DagfuzzError
from dagfuzz.execution.batch import Batch
from dagfuzz.execution.emulated_cpus import Machine, machine_of
from dagfuzz.execution.linker import Executable
from dagfuzz.execution.runners.guarded import Limits, run_guarded
from dagfuzz.execution.runners.process import ProcessRunner, RunnerFailed, link_for_linux
from dagfuzz.llvm import Compiler
from dagfuzz.model.engine import Detail
from dagfuzz.model.profile import Linking
from dagfuzz.model.settings import Settings
from dagfuzz.semantics.arithmetic import Platform
from dagfuzz.semantics.floats import Floats
from dagfuzz.semantics.layout import DataLayout
from dagfuzz.semantics.values import CannotRun

MAILBOX_SIZE = 0x1000
_LINKER_LIMITS = Limits(cpu_seconds=60, seconds=120)
_UNDEFINED = re.compile(r"undefined (?:symbol: |reference to .)([\w.]+)")


class UsersRunner(NamedTuple):
    command: tuple[str, ...]
    linking: Linking = Linking()
    folder: Path = Path()  # of the profile, where the linker's files are

    def machine(self, compiler: Compiler, settings: Settings) -> Machine:
        if self.linking.linker:
            return _described(compiler, Settings(settings.triple, abi=settings.abi), self.linking)
        if (machine := machine_of(settings.triple)) and machine.linux:
            return machine
        raise CannotRun(f"code for {settings.triple} without a `linker` in its --profile")

    def runner(self, vscale: int) -> ProcessRunner:
        seconds = self.linking.seconds
        return ProcessRunner(
            f"the runner `{Path(self.command[0]).name}`",
            self.command,
            vscale,
            link=self._link if self.linking.linker else link_for_linux,
            limits=Limits(10 * seconds, seconds),
            script_bytes=self.linking.script_bytes,
            reports_faults=False,
        )

    def _link(self, batch: Batch, objects: Sequence[bytes]) -> Executable:
        with tempfile.TemporaryDirectory(prefix="dagfuzz-") as folder:
            output = Path(folder, "program")
            inputs = [Path(folder, f"{number}.o") for number in range(len(objects))]
            for path, code in zip(inputs, objects, strict=True):
                path.write_bytes(code)
            command: list[str] = []
            for word in shlex.split(self.linking.linker):
                word = word.replace("{address}", f"{self.linking.address:#x}")
                word = word.replace("{output}", str(output))
                command += map(str, inputs) if word == "{objects}" else [word]
            ended = run_guarded(command, _LINKER_LIMITS, batch.compiler.out_of_time, self.folder)
            if output.is_file() and not ended.how:
                return Executable(output.read_bytes())
        ended = ended._replace(errors=ended.errors.replace(f"{folder}/".encode(), b""))
        said = ended.errors.decode(errors="replace")
        if lacking := _UNDEFINED.search(said):
            raise CannotRun(f"code that does not link: {lacking[1]} is undefined")
        cause = f"code, as the linker {ended.how or 'wrote nothing'}"
        # One that never started would do no better with fewer functions.
        raise (RunnerFailed if ended.stopped else CannotRun)(ended.with_words(cause))


def users_runner(command: str, linking: Linking, folder: Path) -> UsersRunner:
    """It will start in an empty folder, so each word that names a file is made absolute."""
    try:
        words = shlex.split(command)
    except ValueError as error:
        raise DagfuzzError(f"--runner is not a command: {str(error).lower()}") from None
    if not words:
        raise DagfuzzError("--runner needs a command")
    first = shutil.which(words[0]) or words[0]
    absolute = [str(Path(w).absolute()) if _is_file(w) else w for w in (first, *words[1:])]
    return UsersRunner(tuple(absolute), linking, folder.absolute())


def _is_file(word: str) -> bool:
    return os.path.isfile(word)  # noqa: PTH113  (a `Path` raises on a word that is too long)


@lru_cache(maxsize=64)
def _described(compiler: Compiler, settings: Settings, linking: Linking) -> Machine:
    code = compiler.compile("", settings, Detail.VERDICT).code.decode(errors="replace")
    stated = re.search(r'target datalayout = "(.*)"', code)
    if not stated:
        raise CannotRun(
            f"code for {settings.triple}, whose data layout the compiler does not print"
        )
    layout = read_layout(stated[1], linking.address)
    word, known = f"i{layout.pointer_bits}", machine_of(settings.triple)
    platform = Platform(layout, Floats(has_exact_libcalls=False), va_arg_types=(word, "ptr"))
    return Machine(
        settings.architecture,
        known.platform._replace(layout=layout) if known else platform,
        known.variadics if known else "va_arg",
        saved={word: " ".join(linking.saved)},
        scratch={word: " ".join(linking.scratch)},
    )


def read_layout(text: str, address: int) -> DataLayout:
    """LLVM's data layout string. What it leaves out is as the language reference says."""
    pointer = re.search(r"(?:^|-)p0?:(\d+):(\d+)", text)
    bits, pointer_align = map(int, pointer.groups()) if pointer else (64, 64)
    aligns = {"i64": 4, f"p{bits}": pointer_align // 8}
    aligns |= {name: int(n) // 8 for name, n in re.findall(r"(?:^|-)([ifv]\d+):(\d+)", text)}
    return DataLayout(
        bits,
        "big" if "E" in text.split("-") else "little",
        align_of_wide_integers=aligns.get("i128", aligns["i64"]),
        align_of_fp80=aligns.get("f80", 16),
        align_of_fp128=aligns.get("f128", 16),
        align_of_128_bit_vectors=aligns.get("v128", 16),
        other_alignments=aligns,
        shared_address=address + MAILBOX_SIZE,
        mailbox_size=MAILBOX_SIZE,
    )
