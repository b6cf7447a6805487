"""`dagfuzz corpus`."""

import os
from pathlib import Path
from typing import Any

import click

from dagfuzz.cli import common
from dagfuzz.errors import DagfuzzError, InputError


@click.group()
@common.corpus_flag
def corpus(corpus: str | None) -> None:
    """List, accept, prove and merge saved cases."""


def _root(flags: dict[str, Any]) -> Path:
    """`--corpus` may stand before the subcommand or after it."""
    group = click.get_current_context().parent
    chosen = flags["corpus"] or (group and group.params["corpus"])
    return Path(common.campaign_options({"corpus": chosen}).corpus)


def _finish(damaged: list[InputError]) -> None:
    for error in damaged:
        common.complain(error)
    raise SystemExit(common.BAD_INPUT if damaged else common.CLEAN)


@corpus.command("list")
@common.corpus_flag
@common.json_flag
def list_(as_json: bool, **flags: Any) -> None:
    """Show each case, and whether it is accepted."""
    from dagfuzz.report.json_output import cases_json
    from dagfuzz.report.text import count, plain
    from dagfuzz.store.corpus import Corpus
    from dagfuzz.store.lint_cases import LintCases
    from dagfuzz.triage.findings import stated_finding
    from dagfuzz.triage.grouping import grouped

    root = _root(flags)
    if not root.is_dir():
        raise DagfuzzError(f"{root}: no such folder; name the corpus with --corpus")
    found, linted = Corpus(root), LintCases(root)
    entries = found.entries
    groups = grouped(map(stated_finding, entries))
    duplicate_of = {each.path: first.path for first in groups for each in first.duplicates}
    if as_json:
        click.echo(cases_json(entries, duplicate_of, linted.cases))
    else:
        for path, case, _ in entries:
            status = "accepted" if case.accepted else "new"
            about = (
                f"Likely a duplicate of {duplicate_of[path]}"
                if path in duplicate_of
                else case.summary
            )
            facts = f"{case.harm.kind}, {count(case.size, 'op')}"
            click.echo(plain(f"{status:<9}{path}  [{facts}]  {about}").plain)
        for each in linted.cases:
            status = "accepted" if each.accepted else "new"
            click.echo(plain(f"{status:<9}{each.path}  [lint]  {each.summary}").plain)
        marks = [e.case.accepted for e in entries] + [each.accepted for each in linted.cases]
        duplicates = f", {count(len(duplicate_of), 'likely duplicate')}" * bool(duplicate_of)
        click.echo(f"{count(len(marks), 'case')}, {sum(marks)} accepted{duplicates}.")
    _finish(found.damaged + linted.damaged)


@corpus.command()
@click.argument("cases", nargs=-1, required=True)
@click.option("--note", help="Why, or a link to the bug report.")
@click.option("--with-duplicates", is_flag=True, help="Also accept their likely duplicates.")
@common.corpus_flag
def accept(cases: tuple[str, ...], note: str | None, with_duplicates: bool, **flags: Any) -> None:
    """Mark known bugs, so that `run` lists them without failing.

    Each of CASES is a file, a folder, or the name or signature of a case in the corpus.
    """
    from dataclasses import replace

    from dagfuzz.store.corpus import Corpus, Entry, accept_case, load_case
    from dagfuzz.store.lint_cases import LintCase, LintCases
    from dagfuzz.triage.findings import stated_finding
    from dagfuzz.triage.grouping import grouped

    root = _root(flags)
    note = note and os.fsencode(note).decode(errors="replace")  # cases are UTF-8 in any locale
    named: list[Entry] = []
    implied: list[Entry] = []  # these keep the notes that they have
    damaged: list[InputError] = []
    linted: list[tuple[LintCase, bool]] = []  # each with whether it keeps its notes
    for name in cases:
        if Path(name).is_dir():
            folder, lint_folder = Corpus(Path(name)), LintCases(Path(name))
            linted += [(case, True) for case in lint_folder.cases]
            implied += folder.entries
            damaged += folder.damaged + lint_folder.damaged
        elif case := LintCases(root).named(name):
            linted.append((case, False))
        else:
            named.append(load_case(Path(name)) if Path(name).exists() else Corpus(root).named(name))
    if with_duplicates:
        chosen = {entry.path.resolve() for entry in named + implied}
        entries = {entry.path.resolve(): entry for entry in Corpus(root).entries}
        alike = (
            stated_finding(Entry(path, replace(entry.case, accepted=False)))
            for path, entry in entries.items()
        )
        for group in grouped(alike):
            paths = {each.path for each in group.with_duplicates if each.path}
            implied += [entries[path] for path in sorted(paths - chosen) if paths & chosen]
    for batch, keep_notes in (implied, True), (named, False):
        for entry in batch:
            accept_case(entry, note, keep_notes)
            click.echo(f"accepted {entry.path}")
    for case, keep_notes in linted:
        case.accept(note, keep_notes)
        click.echo(f"accepted {case.path}")
    _finish(damaged)


@corpus.command()
@click.argument("cases", nargs=-1, required=True)
@common.corpus_flag
@click.option("--llc", metavar="PATH", help="Use this llc in place of the bundled LLVM.")
@click.option("--llvm-arg", multiple=True, metavar="OPTION", help="Trust this option in a case.")
def prove(cases: tuple[str, ...], **flags: Any) -> None:
    """Store each case's kind and proof, and grow a latent one until its harm shows.

    Each of CASES is a file, a folder, or the name or signature of a case in the corpus.
    """
    from dagfuzz.checking.checker import Checker
    from dagfuzz.report.text import plain
    from dagfuzz.store.corpus import Corpus, Entry, load_case, rewrite_case
    from dagfuzz.triage.proving import prove_entry

    options, root = common.campaign_options(flags), _root(flags)
    entries: list[Entry] = []
    errors: list[InputError] = []
    for name in cases:
        if Path(name).is_dir():
            folder = Corpus(Path(name), options.llvm_arg)
            entries += folder.entries
            errors += folder.damaged
        elif Path(name).exists():
            entries.append(load_case(Path(name), options.llvm_arg))
        else:
            entries.append(Corpus(root, options.llvm_arg).named(name))
    with Checker(options.llc) as checker:
        checker.require_compiler()
        for entry in entries:
            try:
                old, new = entry.case, prove_entry(entry, checker).finding.case
            except InputError as error:
                errors.append(error)
                continue
            if old.harm.is_wrong_code and not new.harm.is_wrong_code:
                done, new = "kept", old  # this machine may only lack the emulator
            elif rewrite_case(entry, new):
                done = "proved" if new.body == old.body else "grown"
            else:
                done = "kept"
            click.echo(plain(f"{done:<8}{entry.path}  {new.harm.value}").plain)
    _finish(errors)


@corpus.command()
@click.argument(
    "folders",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
)
@common.corpus_flag
def merge(folders: tuple[Path, ...], **flags: Any) -> None:
    """Join other corpora into this one.

    Every case, note, comment and profile of both sides is kept.
    """
    from dagfuzz.report.text import count
    from dagfuzz.store.corpus import Corpus
    from dagfuzz.store.lint_cases import LintCases
    from dagfuzz.store.state import SearchState

    into = Corpus(_root(flags))
    others = [Corpus(folder) for folder in folders]
    changed: set[Path] = set()
    for other in others:
        changed.update(into.merge(other), LintCases(into.root).merge(LintCases(other.root)))
        for ours, theirs in into.merge_profiles(other):
            common.notify(f"{other.root} has another {ours}: it is kept, unused, as {theirs}")
        SearchState(into.root).merge(SearchState(other.root))
    linted = [LintCases(each.root) for each in (into, *others)]
    total = count(len(into.entries) + len(linted[0].cases), "case")
    click.echo(f"{into.root} has {total}; {len(changed)} changed.")
    damaged = [error for each in (into, *others) for error in each.damaged]
    _finish(damaged + [error for each in linted for error in each.damaged])
