"""`dagfuzz check` and `dagfuzz show`."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, RawIOBase
from pathlib import Path
from typing import Any, cast

import click

from dagfuzz.cli import common
from dagfuzz.errors import DagfuzzError, InputError

PICTURES = (".svg", ".dot", ".html")
STANDARD_INPUT = "standard input"

file_argument = click.argument("file", type=click.Path(dir_okay=False, allow_dash=True))


@contextmanager
def _opened(file: str) -> Iterator[tuple[BufferedReader, str]]:
    if file == "-":
        yield BufferedReader(cast(RawIOBase, sys.stdin.buffer)), STANDARD_INPUT
    else:
        with Path(file).open("rb") as opened:
            yield opened, file


@click.command()
@file_argument
@common.file_target_flag
@common.compiler_flags
@common.oracle_flag
@common.execute_flag
@common.json_flag
def check(file: str, as_json: bool, **flags: Any) -> None:
    """Run the oracles on IR, a log or a pasted dump.

    FILE is a .ll or .bc file, any part of what `llc -debug` prints, or - for standard input.
    """
    from dagfuzz.checking.checker import Checker
    from dagfuzz.inspection import Inspection, outcomes_of
    from dagfuzz.report.json_output import inspection_json
    from dagfuzz.report.progress import ReadingProgress
    from dagfuzz.report.terminal import print_inspection

    started = time.monotonic()
    options = common.file_options(flags)
    result = Inspection()
    checker = Checker(options.llc, options.oracle, execute=options.execute)
    with _opened(file) as (stream, name), checker:
        checker.require_compiler()
        with ReadingProgress(common.console(stderr=True), stream) as progress:
            for outcome in outcomes_of(stream, name, options, checker, result):
                result.add(outcome)
                progress.update(result.checked)
    if not result.checked:
        raise InputError(result.why_nothing_was_checked(), source=name)
    if as_json:
        click.echo(inspection_json(result, time.monotonic() - started))
    else:
        print_inspection(common.console(), result)
    raise SystemExit(common.FOUND if result.findings else common.CLEAN)


@click.command()
@file_argument
@common.output_flag
@click.option("--function", metavar="NAME", help="Draw this one, not the first that fails.")
@common.file_target_flag
@common.compiler_flags
@common.oracle_flag
def show(file: str, output: Path, function: str | None, **flags: Any) -> None:
    """Draw the DAG of a case, IR or a dump, with what is wrong in it.

    The output's suffix picks the format: .svg, .dot or .html.
    """
    from dagfuzz.checking.checker import Checker
    from dagfuzz.inspection import Inspection, most_telling, outcomes_of
    from dagfuzz.report.picture import draw
    from dagfuzz.store.files import write_atomically

    if output.suffix.lower() not in PICTURES:
        raise DagfuzzError(f"{output}: the name must end in {', '.join(PICTURES)}")
    options = common.file_options(flags)
    with _opened(file) as (stream, name), Checker(options.llc, options.oracle) as checker:
        outcomes = outcomes_of(stream, name, options, checker, Inspection())
        outcome = most_telling(o for o in outcomes if function in (None, o.trace.function))
    if outcome is None:
        where = f" of a function named {function!r}" if function else ""
        raise InputError(f"there is no DAG{where} to draw", source=name)
    violation = next(iter(outcome.verdict.violations), None)
    write_atomically(output, draw(outcome.trace, violation, output.suffix.lower()[1:]))
    click.echo(f"Wrote {output}.")
