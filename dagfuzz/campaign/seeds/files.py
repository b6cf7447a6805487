"""Reads seed files as `check` does, a few functions at a time.

Only one file is in memory. Of each other, all that is kept is how far its RUN lines have come.
"""

import random
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from dagfuzz.campaign.generators import FuzzTarget, LlvmPrograms
from dagfuzz.campaign.seeds.targets import SeedTargets
from dagfuzz.checking.checker import Checker
from dagfuzz.checking.settings import overridden
from dagfuzz.errors import DagfuzzError, InputError
from dagfuzz.formats.ir_reader import ModuleReader, Statement
from dagfuzz.inspection.results import NotChecked, Origin, Skipped
from dagfuzz.inspection.tasks import CaseTask, CompileTask, File, LogTask, Planner, files_in
from dagfuzz.llvm import CompilerBroken, UnhonouredSetting
from dagfuzz.model.settings import Settings
from dagfuzz.model.summary import SeedSummary
from dagfuzz.options import Options
from dagfuzz.strategies.mutation import SeedFunction

# Reading this much costs about as much as compiling a sample does.
_CHARACTERS_PER_TURN = 2_000_000
# A function's text, CHECK lines included, is as long as the function is expensive to compile.
_CHARACTERS_PER_SAMPLE = 40_000


class Sample(NamedTuple):
    """Some functions of one file, under one of its RUN lines."""

    target: FuzzTarget
    settings: Settings
    functions: dict[str, SeedFunction]  # by the name that the user knows each by
    is_borrowed: bool = False  # it was written for another back end


@dataclass
class _Progress:
    file: File
    taken: dict[int, int] = field(default_factory=dict)  # functions, by the number of the compile
    finished: set[int] = field(default_factory=set)


class _Compile(NamedTuple):
    origin: Origin
    ir: str
    settings: Settings
    target: FuzzTarget
    is_borrowed: bool = False


def seed_files(paths: Sequence[str], rng: random.Random) -> list[File]:
    """In the order of their turns. None is parsed yet, so a large folder costs little.

    Those that the user named come first. A file of many functions is likely to come early.
    """
    files = []
    for path in paths:
        if path == "-" or not (Path(path).is_dir() or Path(path).is_file()):
            is_stream = path == "-" or Path(path).exists()
            cause = "seeds are read more than once, so save it as a file"
            raise DagfuzzError(f"{path}: {cause if is_stream else 'no such file or folder'}")
    for each in files_in(paths):
        if isinstance(each, NotChecked):
            raise DagfuzzError(f"{each.place}: {each.reason.removeprefix('nothing to check: ')}")
        files.append(each)
    different = {each.path: each for each in sorted(files, key=lambda each: each.is_named)}
    return sorted(
        different.values(),
        key=lambda each: (not each.is_named, rng.expovariate(_weight(Path(each.path)))),
    )


def _weight(path: Path) -> float:
    """Most of a back end's instructions are reached only through its intrinsics."""
    try:
        with path.open("rb") as file:
            text = file.read(_CHARACTERS_PER_TURN)
    except OSError:  # which is reported when the file has its turn
        return 1
    functions, callees = (text.count(b"\n" + word) for word in (b"define ", b"declare "))
    return 1 + functions + min(functions, callees) ** 2


def _affordable(functions: list[Statement]) -> list[Statement]:
    """The first, and as many more as one sample can take."""
    lengths = accumulate(len(each.text) for each in functions)
    return functions[: max(sum(length <= _CHARACTERS_PER_SAMPLE for length in lengths), 1)]


def functions_in(
    module: ModuleReader, chosen: Sequence[Statement], origin: object, record: SeedSummary
) -> dict[str, SeedFunction]:
    found = {}
    for function in chosen:
        name = f"{origin}, in {function.symbol or function.name}"
        try:
            found[name] = SeedFunction.cut_from(module, function)
        except InputError as error:
            record.unusable[name] = error.cause
    return found


class SeedFiles:
    """Takes the files in turn, and stays with one for as long as it pays."""

    def __init__(
        self, files: Sequence[File], targets: SeedTargets, options: Options, checker: Checker
    ) -> None:
        self._waiting = deque(map(_Progress, files))
        self._finished: list[File] = []
        self._targets, self._options, self._checker = targets, options, checker
        self._broken: dict[str, str] = {}  # by triple, why the compiler can do nothing with it
        self._samples: Iterator[Sample] = iter(())
        self._turns_left = 0
        self._size, self._record = 1, SeedSummary()  # of the latest request

    @property
    def has_more(self) -> bool:
        return bool(self._waiting or self._turns_left)

    def stay(self) -> None:
        self._turns_left = max(self._turns_left, 1)

    def start_over(self) -> None:
        self._waiting += map(_Progress, self._finished)
        self._finished = []

    def next_sample(self, rng: random.Random, size: int, record: SeedSummary) -> Sample | None:
        """None if the file that had its turn gave nothing."""
        self._size, self._record = size, record
        if not self._turns_left and self._waiting:
            self._samples = self._visit(self._waiting.popleft(), rng)
        sample = next(self._samples, None)
        self._turns_left = max(self._turns_left - 1, 0) if sample else 0
        return sample

    def _visit(self, progress: _Progress, rng: random.Random) -> Iterator[Sample]:
        path = progress.file.path
        compiles = list(self._compiles(progress.file))
        self._record.files_read.add(path)
        unfinished = [n for n in range(len(compiles)) if n not in progress.finished]
        if not unfinished:
            self._finished += [progress.file] * bool(compiles)
            return
        number = rng.choice(unfinished)
        origin, ir, settings, target, is_borrowed = compiles[number]
        if is_borrowed:
            settings = LlvmPrograms(target).draw_settings(rng)
        module = ModuleReader(ir)
        functions = [each for each in module.functions.values() if each.is_compiled]
        order = random.Random(number)  # alike at each visit, with the cheap ones mostly first
        functions.sort(key=lambda each: len(each.text) * order.uniform(1, 3))
        if not functions:
            self._record.unusable[path] = "it defines no function"
            return
        self._waiting.append(progress)
        self._turns_left = 1 + len(ir) // _CHARACTERS_PER_TURN
        while chosen := _affordable(functions[progress.taken.get(number, 0) :][: self._size]):
            progress.taken[number] = progress.taken.get(number, 0) + len(chosen)
            if progress.taken[number] == len(functions):
                progress.finished.add(number)
                if unfinished == [number]:
                    self._finished.append(self._waiting.pop().file)
            seeds = functions_in(module, chosen, origin, self._record)
            if is_borrowed:
                seeds = {name: seed.without_subtarget() for name, seed in seeds.items()}
            yield Sample(target, settings, seeds, is_borrowed)

    def _compiles(self, file: File) -> Iterator[_Compile]:
        """Its RUN lines for the campaign's targets. If it has none, each target borrows its IR."""
        unusable: dict[str, str] = {}
        tasks = list(self._tasks(file, (), unusable))
        own = [(task, to) for task in tasks if (to := self._targets.of(task.settings))]
        borrowers = [] if own else self._targets.named
        if borrowers and not tasks:  # it may only lack a target
            unusable.clear()
            tasks = list(self._tasks(file, (borrowers[0].name,), unusable))
        self._record.unusable |= unusable
        for task, target in own:
            triple = target.pinned.get("triple", task.settings.triple)
            if reason := self._why_broken(triple):
                self._record.unusable[str(task.origin)] = reason
            else:
                yield _Compile(task.origin, task.ir, replace(task.settings, triple=triple), target)
        for target in borrowers if tasks else ():
            origin = Origin(f"{file.path} for {target.name}")
            yield _Compile(origin, tasks[0].ir, Settings(target.name), target, is_borrowed=True)

    def _tasks(
        self, file: File, target: tuple[str, ...], unusable: dict[str, str]
    ) -> Iterator[CompileTask]:
        planner = Planner(replace(self._options, target=target), self._checker)
        for task in planner.tasks(file):
            match task:
                case NotChecked():
                    unusable[task.place] = task.reason
                case Skipped():
                    unusable[str(task.origin)] = task.reason
                case LogTask():
                    unusable[file.path] = "it is not LLVM IR"
                case CaseTask() if settings := task.entry.case.llc_settings:
                    settings = overridden(settings, self._options)
                    yield CompileTask(task.origin, task.entry.case.body, settings)
                case CaseTask():
                    unusable[file.path] = "it is a case of the reference engine"
                case CompileTask(expects_failure=True):
                    unusable[str(task.origin)] = "the RUN line expects llc to fail"
                case CompileTask():
                    yield task

    def _why_broken(self, triple: str) -> str:
        if triple not in self._broken:
            try:
                self._checker.compiler.require(Settings(triple))
                self._broken[triple] = ""
            except (CompilerBroken, UnhonouredSetting) as error:
                self._broken[triple] = str(error)
        return self._broken[triple]
