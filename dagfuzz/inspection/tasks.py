"""From the paths that a user names to tasks: one for each different compile, case and log."""

import os
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from io import BufferedReader, RawIOBase
from itertools import chain
from pathlib import Path
from typing import NamedTuple, cast

from dagfuzz.checking.checker import Checker
from dagfuzz.checking.settings import ALL, overridden, triple_of
from dagfuzz.errors import DagfuzzError, InputError
from dagfuzz.formats.case import body_offset, is_case, read_case
from dagfuzz.formats.llc_options import normalize_triple
from dagfuzz.formats.run_line import LlcRun, OptRun, Unknown, has_run_lines, llc_runs
from dagfuzz.formats.text import bounded_lines, open_text
from dagfuzz.inspection.results import NotChecked, Origin, Skipped
from dagfuzz.llvm import UnhonouredSetting
from dagfuzz.llvm.targets import TRIPLES
from dagfuzz.model.settings import Settings
from dagfuzz.options import Options
from dagfuzz.store.corpus import SUFFIXES, Entry

MAX_IR_BYTES = 256 << 20
MAX_OPENING_LINES = 10_000

_BITCODE_MAGIC = (b"BC\xc0\xde", b"\xde\xc0\x17\x0b")
_IR_START = re.compile(r"define |declare |target (triple|data)|source_filename|[@%$]\S+ = (?!COPY)")
_DUMP_START = re.compile(r"(?:t\d+|0x\w+): |SelectionDAG|=== |# |LLVM ERROR|.* selection DAG: ")
_TRIPLE = re.compile(r'^[ \t]*target triple\s*=\s*"([\w.-]+)"', re.MULTILINE)


class File(NamedTuple):
    path: str  # or "-"
    is_named: bool = True  # as against found in a folder


@dataclass(frozen=True)
class CompileTask:
    origin: Origin
    ir: str
    settings: Settings
    expects_failure: bool = False
    expects_crash: bool = False


@dataclass(frozen=True)
class CaseTask:
    origin: Origin
    entry: Entry


@dataclass(frozen=True)
class LogTask:
    origin: Origin
    # Of a stream that cannot be opened again. They must be read before the next task is taken.
    lines: Iterable[str] | None = None


Task = CompileTask | CaseTask | LogTask


def name_of(path: str) -> str:
    return "standard input" if path == "-" else path


def files_in(paths: Sequence[str]) -> Iterator[File | NotChecked]:
    """Like lit, it leaves out hidden folders and those named Inputs."""
    for path in paths:
        if path == "-" or not Path(path).is_dir():
            yield File(path)
            continue
        errors: list[OSError] = []
        found = []
        for folder, folders, names in os.walk(path, onerror=errors.append):
            folders[:] = sorted(name for name in folders if name[0] != "." and name != "Inputs")
            found += [
                File(str(Path(folder, name)), is_named=False)
                for name in sorted(names)
                if name[0] != "." and name.endswith((".bc", *SUFFIXES))
            ]
        yield from found
        yield from (NotChecked(Origin(error.filename), str(error.strerror)) for error in errors)
        if not found and not errors:
            yield NotChecked(Origin(path), "nothing to check: the folder has no .ll or .bc file")


class Planner:
    def __init__(self, options: Options, checker: Checker) -> None:
        self._options = options
        self._compiler = checker.compiler
        self._triples = list(dict.fromkeys(chain(*map(self._triples_named, options.target))))
        self.stream: BufferedReader | None = None  # the file that is being read

    def tasks(self, file: File, in_place: bool = False) -> Iterator[Task | NotChecked | Skipped]:
        """With `in_place`, a log is read from the stream that is already open."""
        origin = Origin(name_of(file.path))
        try:
            with _opened(file.path) as self.stream:
                yield from self._tasks_of(self.stream, file, origin, in_place)
        except OSError as error:
            yield NotChecked(origin, error.strerror or str(error))
        except InputError as error:
            yield NotChecked.because_of(error, origin)

    def _tasks_of(
        self, stream: BufferedReader, file: File, origin: Origin, in_place: bool
    ) -> Iterator[Task | NotChecked | Skipped]:
        if stream.peek(4)[:4] in _BITCODE_MAGIC:
            ir = self._compiler.disassemble(stream.read(MAX_IR_BYTES))
            yield from self._without_run_line(origin, ir)
            return
        with open_text(stream) as text:
            lines = bounded_lines(text)
            opening = _opening_lines(lines)
            whole = chain(opening, lines)
            if is_case("".join(opening)):
                yield from self._case(origin, _joined(whole))
            elif _is_ir(opening, Path(file.path).suffix):
                yield from self._ir(origin, _joined(whole), file.is_named)
            else:
                can_reopen = file.path != "-" and stream.seekable()
                yield LogTask(origin, None if can_reopen and not in_place else whole)

    def _ir(self, origin: Origin, ir: str, is_named: bool) -> Iterator[Task | NotChecked | Skipped]:
        if runs := list(llc_runs(ir)):
            yield from self._runs(origin, runs)
        elif is_named or self._triples or not has_run_lines(ir):
            yield from self._without_run_line(origin, ir)
        else:
            yield Skipped(origin, "no RUN line runs llc")

    def _without_run_line(self, origin: Origin, ir: str) -> Iterator[CompileTask]:
        triples = self._triples or [_stated_triple(ir)]
        if not triples[0]:
            raise InputError("the file names no target: pass --target, or add a '; RUN: llc' line")
        for triple in triples:
            settings = overridden(Settings(triple, whole_pipeline=True), self._options)
            yield CompileTask(origin._replace(target=triple), ir, settings)

    def _runs(
        self, origin: Origin, runs: Sequence[LlcRun | InputError]
    ) -> Iterator[CompileTask | NotChecked | Skipped]:
        """Lines that differ only in what becomes of the output are one task."""
        tasks: list[CompileTask] = []
        for run in runs:
            if isinstance(run, InputError):
                yield NotChecked(origin._replace(run_line=run.line), run.cause)
                continue
            here = origin._replace(run_line=run.line, command=run.command)
            if run.compiles_nothing:
                yield Skipped(here, "llc only prints its help or version")
                continue
            try:
                tasks.append(self._task_of(run, here))
            except InputError as error:
                yield NotChecked(here, error.cause)
        different: dict[object, CompileTask] = {}
        for task in self._retargeted(tasks):
            settings = overridden(task.settings, self._options)
            task = replace(task, origin=task.origin._replace(target=settings.triple))
            key = task.ir, settings, task.expects_failure, task.expects_crash
            different.setdefault(key, replace(task, settings=settings))
        yield from different.values()

    def _task_of(self, run: LlcRun, origin: Origin) -> CompileTask:
        ir = self._made(run.input)
        triple = _stated_triple(ir)
        if not triple and not any("-mtriple" in word for word in run.arguments):
            triple = self._compiler.default_triple
        settings = run.settings(triple, self._options.llvm_arg)
        if not settings.triple and not self._triples:
            raise InputError("the RUN line names no target, and llc has no default: pass --target")
        return CompileTask(origin, ir, settings, run.expects_failure, run.expects_crash)

    def _made(self, given: str | Unknown) -> str:
        if isinstance(given, str):
            return given
        cannot = f"the RUN line gives llc {given.source}, which dagfuzz cannot make"
        if not isinstance(given, OptRun):
            raise InputError(cannot)
        ir = self._made(given.input)
        settings, passes = given.pipeline(_stated_triple(ir), self._options.llvm_arg)
        try:
            return self._compiler.optimize(ir, settings, passes)
        except (InputError, UnhonouredSetting) as error:
            raise InputError(f"{cannot}: {error}") from error

    def _retargeted(self, tasks: list[CompileTask]) -> Iterator[CompileTask]:
        """Each --target takes the lines for its architecture, or else all of them."""
        if not self._triples:
            yield from tasks
        for triple in self._triples:
            architecture = Settings(triple).architecture
            own = [task for task in tasks if task.settings.architecture == architecture]
            for task in own or tasks:
                yield replace(task, settings=_for_target(task.settings, triple))

    def _case(self, origin: Origin, text: str) -> Iterator[Task | NotChecked | Skipped]:
        case = read_case(text, self._options.llvm_arg)
        entry = Entry(Path(origin.file), case, body_offset(text, case))
        settings = case.llc_settings
        if settings is None:
            yield CaseTask(origin._replace(target=case.target), entry)
            return
        own, *added = llc_runs(text)
        for triple in self._triples or [case.target]:
            changed = replace(case, settings=_for_target(settings, triple))
            command = own.command if isinstance(own, LlcRun) else ""
            yield CaseTask(
                Origin(origin.file, own.line, command, triple), entry._replace(case=changed)
            )
        yield from self._runs(origin, added)

    def _triples_named(self, name: str) -> list[str]:
        if name == ALL:
            triples = list(filter(self._compiler.has_back_end, TRIPLES.values()))
            if not triples:
                raise DagfuzzError("the compiler has no built-in target; name one with --target")
            return triples
        is_foreign = self._options.llc and name not in TRIPLES and "-" not in name
        if is_foreign and name in self._compiler.architectures():
            return [f"{name}-unknown-unknown"]
        return [triple_of(name)]


def _opened(path: str) -> AbstractContextManager[BufferedReader]:
    if path == "-":
        return nullcontext(BufferedReader(cast(RawIOBase, sys.stdin.buffer)))
    return Path(path).open("rb")


def _for_target(settings: Settings, triple: str) -> Settings:
    """A CPU, a feature or an option means nothing to another back end."""
    if settings.architecture == Settings(triple).architecture:
        return replace(settings, triple=triple)
    return Settings(triple, settings.opt, whole_pipeline=settings.whole_pipeline)


def _stated_triple(ir: str) -> str:
    stated = _TRIPLE.search(ir)
    return normalize_triple(stated[1]) if stated else ""


def _is_ir(opening: list[str], suffix: str) -> bool:
    first = opening[-1].lstrip() if opening else ""
    return bool(_IR_START.match(first) or (suffix == ".ll" and not _DUMP_START.match(first)))


def _opening_lines(lines: Iterator[str]) -> list[str]:
    """The comments at the top, and the first line after them, which shows what the file is."""
    opening = []
    for line in lines:
        opening.append(line)
        if line.strip()[:1] not in ("", ";") or len(opening) == MAX_OPENING_LINES:
            break
    return opening


def _joined(lines: Iterable[str]) -> str:
    kept, size = [], 0
    for line in lines:
        kept.append(line)
        size += len(line)
        if size > MAX_IR_BYTES:
            raise InputError(f"IR may have at most {MAX_IR_BYTES >> 20} MB", len(kept))
    return "".join(kept)
