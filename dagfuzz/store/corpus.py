"""The corpus: a folder of cases. Nothing here deletes a case, a note or a comment."""

import hashlib
import itertools
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from dagfuzz.errors import InputError, unknown_name
from dagfuzz.formats.case import (
    body_offset,
    merged_text,
    print_case,
    program_of,
    read_case,
    with_acceptance,
    with_case,
)
from dagfuzz.formats.text import open_text
from dagfuzz.model.finding import Case
from dagfuzz.model.settings import REFERENCE
from dagfuzz.store.files import locked, write_atomically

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
    text = _text_of(path, "replace")
    try:
        case = read_case(text, trusted)
    except InputError as error:
        raise error.within(path) from error
    return Entry(path, case, body_offset(text, case))


def accept_case(entry: Entry, note: str | None = None, keep_notes: bool = False) -> None:
    """Edits those lines of the file, and no others."""
    write_atomically(entry.path, with_acceptance(_text_of(entry.path), note, keep_notes))


def rewrite_case(entry: Entry, case: Case) -> bool:
    """Puts `case` in the file, which keeps its mark, notes and comments. Says if it changed."""
    before = _text_of(entry.path)
    after = with_case(before, case)
    if after != before:
        write_atomically(entry.path, after)
    return after != before


def smallness(case: Case) -> tuple[int, int, str]:
    """A total order, so that the same case wins whichever arrives first."""
    text = print_case(case)
    return case.size, len(text), text


class Corpus:
    def __init__(self, root: Path, trusted: Collection[str] = ()) -> None:
        self.root = root
        self.entries: list[Entry] = []
        self.damaged: list[InputError] = []
        self._trusted = trusted
        for path in case_files(root) if root.is_dir() else ():
            try:
                self.entries.append(load_case(path, trusted))
            except InputError as error:
                self.damaged.append(error)
        self._known_paths = {entry.path for entry in self.entries}

    def save(self, case: Case, draft: Entry | None = None) -> Entry:
        """Adds a case, unless another process has saved that bug since this one read the corpus.

        A `draft` is a larger case that the caller saved itself. It goes, if nobody has edited it.
        """
        with locked(self.root):
            path = _path_for(self.root, case)
            for other in sorted(path.parent.glob(f"{path.stem[:-4]}*")) if not draft else ():
                if other not in self._known_paths and (entry := self._holding(other, case)):
                    return self._add(entry)
            if draft and (
                not draft.path.exists() or _text_of(draft.path) != print_case(draft.case)
            ):
                return draft
            entry = self._add(Entry(_write_new(path, print_case(case)), case))
            if draft:
                draft.path.unlink()
                self.entries.remove(draft)
            return entry

    def named(self, name: str) -> Entry:
        """By signature, by file name with or without its suffix, or by path within the corpus."""
        for entry in self.entries:
            path = entry.path
            if name in (
                entry.case.signature,
                path.stem,
                path.name,
                str(path.relative_to(self.root)),
            ):
                return entry
        raise unknown_name("case", name, (str(entry.path) for entry in self.entries))

    def merge(self, other: "Corpus") -> list[Path]:
        """Takes in the other's cases, and returns the files that changed.

        Two copies of one program become one file, with the marks, notes and comments of both.
        """
        changed = []
        with locked(self.root):
            copies = {_sameness(entry.case): entry.path for entry in self.entries}
            for path, case, _ in other.entries:
                theirs = _text_of(path)
                if ours := copies.get(_sameness(case)):
                    before = _text_of(ours)
                    if (after := merged_text(before, theirs)) != before:
                        write_atomically(ours, after)
                        changed.append(ours)
                else:
                    copy = _write_new(self.root / path.relative_to(other.root), theirs)
                    copies[_sameness(case)] = self._add(Entry(copy, case)).path
                    changed.append(copy)
        return changed

    def merge_profiles(self, other: "Corpus") -> list[tuple[Path, Path]]:
        """Returns each profile of ours that differs from theirs, and where theirs was put."""
        conflicts = []
        for path in sorted(other.root.glob("profiles/*.toml")):
            ours, theirs = self.root / "profiles" / path.name, _text_of(path)
            if not ours.exists():
                write_atomically(ours, theirs)
            elif _text_of(ours) != theirs:
                beside = ours.with_stem(f"{ours.stem}.merged-{_digest(theirs)}")
                write_atomically(beside, theirs)
                conflicts.append((ours, beside))
        return conflicts

    def _holding(self, path: Path, case: Case) -> Entry | None:
        try:
            entry = load_case(path, self._trusted)
        except InputError:
            return None
        return entry if entry.case.signature == case.signature else None

    def _add(self, entry: Entry) -> Entry:
        self.entries.append(entry)
        self._known_paths.add(entry.path)
        return entry


def _text_of(path: Path, errors: str = "surrogateescape") -> str:
    """By default, bytes that are not text come back as they were when it is written again."""
    try:
        with path.open("rb") as file:
            text = open_text(file, errors).read(MAX_CASE_BYTES + 1)
    except OSError as error:
        raise InputError(error.strerror or str(error), source=str(path)) from error
    except UnicodeError as error:
        raise InputError(f"it is not text: {error}", source=str(path)) from error
    if len(text) > MAX_CASE_BYTES:
        raise InputError(f"a case may have at most {MAX_CASE_BYTES >> 20} MB", source=str(path))
    return text


def _sameness(case: Case) -> tuple[object, ...]:
    return case.signature, case.settings, program_of(case)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:4]


def _path_for(root: Path, case: Case) -> Path:
    """The name ends in hashes of the bug and of the program, so shards seldom choose one alike."""
    folder, label = (
        re.sub(r"\W", "_", case.settings.architecture),
        case.settings.fault or case.oracle,
    )
    suffix = ".dag" if case.is_dag else ".ir" if case.target == REFERENCE else ".ll"
    return root / folder / f"{label}-{_digest(case.signature)}{_digest(print_case(case))}{suffix}"


def _write_new(path: Path, text: str) -> Path:
    """Under that name if it is free, or else with a number."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))
    free = next(each for each in itertools.chain([path], numbered) if not each.exists())
    write_atomically(free, text)
    return free
