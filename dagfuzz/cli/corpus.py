"""`dagfuzz corpus`."""

from pathlib import Path
from typing import Any

import click

from dagfuzz.cli import common
from dagfuzz.errors import DagfuzzError, InputError


@click.group()
@common.corpus_flag
def corpus(corpus: str | None) -> None:
    """List, accept and merge saved cases."""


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
    from dagfuzz.checking.findings import twin_paths
    from dagfuzz.report.json_output import cases_json
    from dagfuzz.report.text import count, plain
    from dagfuzz.store.corpus import Corpus

    root = _root(flags)
    if not root.is_dir():
        raise DagfuzzError(f"{root}: no such folder; name the corpus with --corpus")
    found = Corpus(root)
    entries = found.shown_entries()
    if as_json:
        click.echo(cases_json(entries))
    else:
        twin_of = twin_paths(entries)
        for path, case, _ in entries:
            status = "accepted" if case.accepted else "new"
            about = f"A twin of {twin_of[path]}" if path in twin_of else case.summary
            click.echo(plain(f"{status:<9}{path}  [{count(case.size, 'op')}]  {about}").plain)
        accepted = sum(entry.case.accepted for entry in entries)
        twins = f", {count(len(twin_of), 'twin')}" * bool(twin_of)
        click.echo(f"{count(len(entries), 'case')}, {accepted} accepted{twins}.")
    _finish(found.damaged)


@corpus.command()
@click.argument("cases", nargs=-1, required=True)
@click.option("--note", help="Why, or a link to the bug report.")
@common.corpus_flag
def accept(cases: tuple[str, ...], note: str | None, **flags: Any) -> None:
    """Mark known bugs, so that `run` lists them without failing.

    Each of CASES is a file, a folder, or the name or signature of a case in the corpus. A case's
    twins count as accepted with it.
    """
    from dagfuzz.store.corpus import Corpus, Entry, accept_case, case_files, load_case

    root = _root(flags)
    entries: list[Entry] = []
    for name in cases:
        if Path(name).exists():
            entries += map(load_case, case_files(Path(name)))
        else:
            entries.append(Corpus(root).named(name))
    for entry in entries:
        accept_case(entry, note)
        click.echo(f"accepted {entry.path}")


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

    The smallest case of each signature wins, and is accepted if any of them was.
    """
    from dagfuzz.report.text import count
    from dagfuzz.store.corpus import Corpus
    from dagfuzz.store.state import State

    into = Corpus(_root(flags))
    others = [Corpus(folder) for folder in folders]
    changed = into.merge(entry.case for other in others for entry in other.entries)
    for folder in folders:
        State(into.root).merge(State(folder))
    click.echo(f"{into.root} has {count(len(into.entries), 'case')}; {len(changed)} changed.")
    _finish([error for each in (into, *others) for error in each.damaged])
