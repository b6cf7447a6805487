"""`dagfuzz lint`."""

import os
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from dagfuzz.cli import common
from dagfuzz.errors import DagfuzzError
from dagfuzz.model.tablegen import LintFinding


@click.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, allow_dash=True))
@common.tblgen_flags
@common.corpus_flag
@click.option(
    "--github/--no-github",
    default=None,
    help="Also print GitHub annotations.  [default: in GitHub Actions]",
)
@common.json_flag
def lint(file: str | None, github: bool | None, as_json: bool, **flags: Any) -> None:
    """Find mistakes in a back end's TableGen, without building it.

    FILE is the target's top .td file, or the output of `llvm-tblgen --dump-json` (- for standard
    input). The default is `td` in dagfuzz.toml.
    """
    from dagfuzz.llvm.tblgen import load_records
    from dagfuzz.report.json_output import lint_json
    from dagfuzz.report.lint import lint_totals, print_lint_findings
    from dagfuzz.report.text import count, plain
    from dagfuzz.triage.linting import lint_findings

    started = time.monotonic()
    options = common.campaign_options(flags | {"td": file})
    if not options.td:
        raise DagfuzzError("give the target's top .td file, or set td in dagfuzz.toml")
    records = load_records(options.td, options.include, options.define, options.tblgen)
    findings = lint_findings(records, Path(options.corpus), common.notify)
    instructions = sum(not each.is_generic for each in records.instructions.values())
    read = f"{count(instructions, 'instruction')} and {count(len(records.patterns), 'pattern')}"
    if not instructions:
        raise DagfuzzError(f"{options.td}: {records.target.name} has no instructions to check")
    if as_json:
        click.echo(lint_json(instructions, time.monotonic() - started, findings, read))
    else:
        console = common.console()
        print_lint_findings(console, findings)
        console.print(plain(f"{records.target.name}, {read}: {lint_totals(findings)}.", "bold"))
    annotate(findings, github, to_stderr=as_json)
    raise SystemExit(common.CLEAN if all(f.accepted for f in findings) else common.FOUND)


def annotate(findings: Sequence[LintFinding], wanted: bool | None, to_stderr: bool) -> None:
    from dagfuzz.report.lint import annotations

    if os.environ.get("GITHUB_ACTIONS") == "true" if wanted is None else wanted:
        for line in annotations(findings):
            click.echo(line, err=to_stderr)
