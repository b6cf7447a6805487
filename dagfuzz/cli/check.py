"""`dagfuzz check` and `dagfuzz show`."""

import os
import time
from pathlib import Path
from typing import Any

import click

from dagfuzz.cli import common
from dagfuzz.errors import DagfuzzError

PICTURES = (".svg", ".dot", ".html")


@click.command()
@click.argument(
    "paths", nargs=-1, required=True, metavar="PATH...", type=click.Path(readable=False)
)
@common.file_target_flag
@common.compiler_flags
@common.td_flags
@common.profile_flag
@common.oracle_flag
@common.execute_flag
@common.runner_flag
@click.option(
    "--jobs", type=int, metavar="N", help="Use this many processes.  [default: all cores]"
)
@common.json_flag
def check(paths: tuple[str, ...], jobs: int | None, as_json: bool, **flags: Any) -> None:
    """Run the oracles on IR, lit tests, logs or pasted dumps.

    A PATH is a .ll or .bc file, a folder of them, any part of what `llc -debug` prints, or - for
    standard input. IR is compiled for every RUN line of llc, and for every --target.

    Exit status: 1 for a finding, else 2 if anything could not be checked, else 0.
    """
    from dagfuzz.inspection.pool import check_paths
    from dagfuzz.report.check_summary import by_cause, check_json, print_check
    from dagfuzz.report.progress import CheckProgress

    started = time.monotonic()
    options = common.file_options(flags | {"jobs": _cores() if jobs is None else jobs})
    with CheckProgress(common.console(stderr=True)) as progress:
        result = check_paths(paths, options, progress.update)
    is_refused = not result.checked and len(result.files) == 1
    if as_json:
        click.echo(check_json(result, time.monotonic() - started))
    elif not is_refused:
        print_check(common.console(), result)
    for item, *_ in by_cause(result.not_checked):
        if is_refused or item.is_internal:
            common.complain(f"{item.place}: {item.reason}")
    if any(item.is_internal for item in result.not_checked):
        common.complain("this is a fault in dagfuzz, not in your compiler or input")
        raise SystemExit(common.INTERNAL_FAULT)
    if result.findings:
        raise SystemExit(common.FOUND)
    raise SystemExit(common.BAD_INPUT if result.not_checked else common.CLEAN)


def _cores() -> int:
    """Those that this process may use, which in a container are not all of the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, allow_dash=True))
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
    from dagfuzz.inspection.run_task import most_telling
    from dagfuzz.report.show import draw
    from dagfuzz.store.files import write_atomically

    if output.suffix.lower() not in PICTURES:
        raise DagfuzzError(f"{output}: the name must end in {', '.join(PICTURES)}")
    options = common.file_options(flags)
    with Checker(options.llc, options.oracle) as checker:
        outcome = most_telling(file, function, options, checker)
    violation = next(iter(outcome.verdict.violations), None)
    write_atomically(output, draw(outcome.trace, violation, output.suffix.lower()[1:]))
    click.echo(f"Wrote {output}.")
