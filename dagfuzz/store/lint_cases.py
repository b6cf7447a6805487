"""Lint findings in the corpus. Such a case is a header alone: there is no program to compile."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from dagfuzz.errors import InputError
from dagfuzz.formats.case import FORMAT_VERSION, merged_text, one_line, with_acceptance
from dagfuzz.formats.text import read_file
from dagfuzz.model.tablegen import LINT, LintFinding
from dagfuzz.store.files import locked, write_atomically

SUFFIX = ".lint"


class LintCase(NamedTuple):
    path: Path
    signature: str
    summary: str
    accepted: bool
    note: str

    @property
    def target(self) -> str:
        return self.signature.partition("/")[0]

    def accept(self, note: str | None, keep_notes: bool) -> None:
        write_atomically(self.path, with_acceptance(read_file(self.path), note, keep_notes))


def lint_files(path: Path) -> list[Path]:
    """The file itself if it is a lint case, or those anywhere below a folder."""
    return (
        sorted(path.rglob(f"[!.]*{SUFFIX}")) if path.is_dir() else [path] * (path.suffix == SUFFIX)
    )


def load_lint_case(path: Path) -> LintCase:
    fields: dict[str, list[str]] = defaultdict(list)
    for number, line in enumerate(read_file(path).split("\n"), start=1):
        if line.strip()[:1] not in ("", ";"):
            raise InputError("damaged case: a line does not start with ';'", number, str(path))
        key, _, value = line.strip().removeprefix(";").partition(":")
        fields[key.strip()].append(value.strip())
    if len(fields["signature"]) != 1 or fields["accepted"] not in ([], ["yes"], ["no"]):
        cause = "damaged case: it needs one '; signature:' line, and '; accepted: yes' or 'no'"
        raise InputError(cause, 1, str(path))
    summary, note = ("; ".join(filter(None, fields[key])) for key in ("summary", "note"))
    return LintCase(path, fields["signature"][0], summary, fields["accepted"] == ["yes"], note)


class LintCases:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.cases: list[LintCase] = []
        self.damaged: list[InputError] = []
        for path in lint_files(root) if root.is_dir() else ():
            try:
                self.cases.append(load_lint_case(path))
            except InputError as error:
                self.damaged.append(error)

    def named(self, name: str) -> LintCase | None:
        """By path, by signature, or by file name with or without its suffix."""
        if name.endswith(SUFFIX) and Path(name).is_file():
            return load_lint_case(Path(name))
        for case in self.cases:
            path = case.path
            if name in (case.signature, path.stem, path.name, str(path.relative_to(self.root))):
                return case
        return None

    def marked(self, findings: Iterable[LintFinding]) -> list[LintFinding]:
        """Each finding with the path, acceptance and note of its case, if it has one."""
        known = {case.signature: case for case in sorted(self.cases, key=lambda c: c.accepted)}
        return [
            replace(finding, path=case.path, accepted=case.accepted, note=case.note)
            if (case := known.get(one_line(finding.signature)))
            else finding
            for finding in findings
        ]

    def save(self, finding: LintFinding) -> LintFinding:
        """The name follows from the signature, so shards agree. A damaged file there is kept."""
        digest = hashlib.sha256(finding.signature.encode()).hexdigest()[:8]
        record = re.sub(r"\W+", "_", finding.record).strip("_")[:40]
        path = self.root / LINT / f"{finding.rule}-{record}-{digest}{SUFFIX}"
        fields = {
            "dagfuzz-case": str(FORMAT_VERSION),
            "oracle": LINT,
            "summary": finding.message,
            "signature": finding.signature,
            "accepted": "no",
        }
        with locked(self.root):
            if not path.exists():
                write_atomically(
                    path, "".join(f"; {k}: {one_line(v)}\n" for k, v in fields.items())
                )
        return replace(finding, path=path)

    def merge(self, other: "LintCases") -> list[Path]:
        """Takes in the other's cases, marks and notes, and returns the files that changed."""
        changed = []
        paths = {case.signature: case.path for case in self.cases}
        for case in other.cases:
            path = paths.setdefault(case.signature, self.root / LINT / case.path.name)
            with locked(self.root):
                before = read_file(path) if path.exists() else None
                theirs = read_file(case.path)
                if (after := merged_text(before, theirs) if before else theirs) != before:
                    write_atomically(path, after)
                    changed.append(path)
        return changed
