"""The corpus: a folder with one case for each signature."""

import hashlib
import itertools
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from dagfuzz.errors import InputError, unknown_name
from dagfuzz.formats.case import body_offset, print_case, read_case
from dagfuzz.formats.text import open_text
from dagfuzz.model.finding import REFERENCE, Case
from dagfuzz.model.settings import Settings
from dagfuzz.store.files import locked, write_atomically
from dagfuzz.triage.duplicates import Acceptance

SUFFIXES = (".ll", ".ir", ".dag")  # for LLVM, a reference program, a reference DAG
MAX_CASE_BYTES = 4 << 20


class Entry(NamedTuple):
    path: Path
    case: Case
    body_offset: int = 0

    def locate(self, error: InputError) -> InputError:
        """An error in the case's body, as an error in its file."""
        line = None if error.line is None else error.line + self.body_offset
        return InputError(error.cause, line, str(self.path))


def case_files(path: Path) -> list[Path]:
    """The file itself, or the cases anywhere below a folder."""
    if not path.is_dir():
        return [path]
    return sorted(found for found in path.rglob("[!.]*") if found.suffix in SUFFIXES)


def load_case(path: Path, trusted: Collection[str] = ()) -> Entry:
    try:
        with path.open("rb") as file:
            text = open_text(file).read(MAX_CASE_BYTES + 1)
        if len(text) > MAX_CASE_BYTES:
            raise InputError(f"a case may have at most {MAX_CASE_BYTES >> 20} MB")
        case = read_case(text, trusted)
    except OSError as error:
        raise InputError(error.strerror or str(error), source=str(path)) from error
    except InputError as error:
        raise error.within(path) from error
    return Entry(path, case, body_offset(text, case))


def accept_case(entry: Entry, note: str | None = None) -> None:
    case = replace(entry.case, accepted=True, note=entry.case.note if note is None else note)
    write_atomically(entry.path, print_case(case))


def smallness(case: Case) -> tuple[int, int, str]:
    """A total order, so that the same case wins whichever arrives first."""
    text = print_case(replace(case, accepted=False, note=""))
    return case.size, len(text), text


class Corpus:
    def __init__(self, root: Path, trusted: Collection[str] = ()) -> None:
        self.root = root
        self.entries: list[Entry] = []
        self.damaged: list[InputError] = []
        self._trusted = trusted
        self._positions: dict[str, int] = {}
        for path in case_files(root) if root.is_dir() else ():
            try:
                self._index(load_case(path, trusted))
            except InputError as error:
                self.damaged.append(error)

    def find(self, signature: str) -> Entry | None:
        position = self._positions.get(signature)
        return None if position is None else self.entries[position]

    def known_cases(self) -> dict[str, Case]:
        """The case for each signature, with aliases as signatures of their own."""
        aliased = {alias: entry.case for entry in self.entries for alias in entry.case.aliases}
        return aliased | {entry.case.signature: entry.case for entry in self.entries}

    def acceptance(self) -> Acceptance:
        return Acceptance((entry.path, entry.case) for entry in self.entries)

    def shown_entries(self) -> list[Entry]:
        """The entries, with each twin of an accepted case accepted too."""
        acceptance = self.acceptance()
        return [entry._replace(case=acceptance.applied(entry.case)) for entry in self.entries]

    def save(self, case: Case) -> Entry:
        """Stores the case in place of any other of its signature, whose acceptance it inherits."""
        with locked(self.root):
            return self._store(case)

    def named(self, name: str) -> Entry:
        """By signature, by file name with or without its suffix, or by path within the corpus."""
        names = {
            spelling: entry
            for entry in self.entries
            for spelling in (
                entry.path.stem,
                entry.path.name,
                str(entry.path.relative_to(self.root)),
            )
        }
        if entry := self.find(name) or names.get(name):
            return entry
        raise unknown_name("case", name, (str(entry.path) for entry in self.entries))

    def merge(self, cases: Iterable[Case]) -> list[Entry]:
        """Keeps the smallest case of each signature, and returns the entries that changed."""
        changed = {}
        with locked(self.root):
            for case in cases:
                before = self.find(case.signature)
                if before:
                    case = _with_acceptance(
                        min(case, before.case, key=smallness), case, before.case
                    )
                if before is None or case != before.case:
                    changed[case.signature] = self._store(case)
        return list(changed.values())

    def _store(self, case: Case) -> Entry:
        before = self.find(case.signature)
        paths = _paths_for(self.root, case)
        was_renamed = before and before.path != next(_paths_for(self.root, before.case))
        if before and was_renamed and before.path.suffix == _suffix(case):
            paths = itertools.chain([before.path], paths)
        for path in paths:
            if not path.exists():
                break
            try:  # read afresh: another process may have written or accepted it
                present = load_case(path, self._trusted).case
            except InputError:
                continue
            if present.signature == case.signature:
                case = _with_acceptance(case, present)
                break
        if before:
            case = _with_acceptance(case, before.case)
        write_atomically(path, print_case(case))
        if before and before.path != path:
            before.path.unlink(missing_ok=True)
        entry = Entry(path, case)
        if before:
            self.entries[self._positions[case.signature]] = entry
        else:
            self._index(entry)
        return entry

    def _index(self, entry: Entry) -> None:
        copy = self.find(entry.case.signature)
        if copy is None or entry.case.accepted > copy.case.accepted:
            self._positions[entry.case.signature] = len(self.entries)
        self.entries.append(entry)


def _with_acceptance(case: Case, *others: Case) -> Case:
    versions = (case, *others)
    return replace(
        case,
        accepted=any(version.accepted for version in versions),
        note=max((version.note for version in versions), key=lambda note: (len(note), note)),
    )


def _suffix(case: Case) -> str:
    return SUFFIXES[0 if isinstance(case.settings, Settings) else 1 + case.is_dag]


def _paths_for(root: Path, case: Case) -> Iterator[Path]:
    """The usual name, then others in case a file that is not this case's has taken it."""
    if isinstance(case.settings, Settings):
        folder, label = re.sub(r"\W", "_", case.settings.architecture), case.oracle
    else:
        folder, label = REFERENCE, case.settings.fault or case.oracle
    digest = hashlib.sha256(case.signature.encode()).hexdigest()[:8]
    for tail in itertools.chain([""], (f"-{number}" for number in itertools.count(2))):
        yield root / folder / f"{label}-{digest}{tail}{_suffix(case)}"
