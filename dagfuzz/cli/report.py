"""`dagfuzz report` and `dagfuzz export`."""

from pathlib import Path
from typing import Any

import click

from dagfuzz.cli import common
from dagfuzz.errors import DagfuzzError

EXPLAINED_BY_DEFAULT = 100  # replaying and drawing a case takes a few tenths of a second

_REPORT_FORMATS = {".html": "html", ".htm": "html", ".md": "markdown", ".xml": "junit"}


@click.command()
@click.option(
    "-o",
    "--output",
    "outputs",
    multiple=True,
    required=True,
    type=click.Path(dir_okay=False, path_type=Path),
    help="A page (.html), a CI job's summary (.md) or JUnit (.xml). Repeats.",
)
@common.corpus_flag
@click.option("--llc", metavar="PATH", help="Replay with this llc in place of the bundled LLVM.")
@click.option("--llvm-arg", multiple=True, metavar="OPTION", help="Trust this option in a case.")
@click.option(
    "--explain",
    type=click.IntRange(min=0),
    default=EXPLAINED_BY_DEFAULT,
    show_default=True,
    metavar="N",
    help="Replay and draw the first N cases. The others show what their files hold.",
)
def report(outputs: tuple[Path, ...], explain: int, **flags: Any) -> None:
    """Write up the corpus and the last campaign."""
    from dagfuzz.checking.checker import Checker
    from dagfuzz.model.summary import Summary
    from dagfuzz.report.digest import PASSING, read_digest
    from dagfuzz.report.html.report import html_page
    from dagfuzz.report.job_summary import job_summary
    from dagfuzz.report.junit import junit_xml
    from dagfuzz.report.text import count
    from dagfuzz.store.files import write_atomically
    from dagfuzz.store.lint_cases import LintCases

    for output in outputs:
        if output.suffix.lower() not in _REPORT_FORMATS:
            raise DagfuzzError(f"{output}: a report's name must end in .html, .md or .xml")
    options = common.campaign_options(flags)
    formats = {output: _REPORT_FORMATS[output.suffix.lower()] for output in outputs}
    digest = read_digest(Path(options.corpus), options.llvm_arg)
    with Checker(options.llc) as checker:
        checker.require_compiler()
        digest.explain(checker, explain)
    failing = [item.finding for item in digest.items if item.standing != PASSING]
    cases = sum(1 + len(item.duplicates) for item in digest.items)
    for output, name in formats.items():
        if name == "junit":
            text = junit_xml(failing, digest.summary or Summary())
        else:
            text = html_page(digest) if name == "html" else job_summary(digest)
        write_atomically(output, text)
        click.echo(f"wrote {output}: {count(cases, 'case')}")
    if linted := LintCases(Path(options.corpus)).cases:
        common.notify(f"Left out {count(len(linted), 'lint case')}: `dagfuzz lint` reports those")
    for error in digest.damaged:
        common.complain(error)
    raise SystemExit(common.BAD_INPUT if digest.damaged else common.CLEAN)


@click.command()
@click.argument("case")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A bug report (.md) or a lit test (.ll).  [default: standard output]",
)
@click.option(
    "--format",
    "kind",
    type=click.Choice(["markdown", "lit"]),
    help="[default: by the output's name, or else markdown]",
)
@common.corpus_flag
@click.option("--llc", metavar="PATH", help="Use this llc in place of the bundled LLVM.")
@click.option(
    "--also-llc",
    multiple=True,
    metavar="PATH",
    help="Try this version too, as well as each llc on PATH. Repeats.",
)
@click.option("--llvm-arg", multiple=True, metavar="OPTION", help="Trust this option in the case.")
def export(
    case: str, output: Path | None, kind: str | None, also_llc: tuple[str, ...], **flags: Any
) -> None:
    """Write a case as a bug report or as a lit test. Nothing is filed anywhere.

    CASE is a file, or the name or signature of a case in the corpus.
    """
    from dagfuzz.checking.checker import Checker
    from dagfuzz.report.export.bug_report import bug_report
    from dagfuzz.report.export.evidence import gather
    from dagfuzz.report.export.lit import lit_test
    from dagfuzz.store.corpus import Corpus, load_case
    from dagfuzz.store.files import write_atomically

    options = common.campaign_options(flags)
    if Path(case).exists():
        entry = load_case(Path(case), options.llvm_arg)
    else:
        entry = Corpus(Path(options.corpus), options.llvm_arg).named(case)
    if output and output.exists() and output.samefile(entry.path):
        raise DagfuzzError(f"{output}: that is the case itself; choose another name")
    is_lit = kind == "lit" if kind else output is not None and output.suffix == ".ll"
    with Checker(options.llc) as checker:
        checker.require_compiler()
        if is_lit:
            text = lit_test(entry, checker, also_llc)
        else:
            text = bug_report(gather(entry, checker, also_llc), checker)
    if output is None:
        click.echo(text, nl=False)
    else:
        write_atomically(output, text)
        click.echo(f"wrote {output}")
