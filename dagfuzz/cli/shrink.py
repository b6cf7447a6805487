"""`dagfuzz shrink`."""

import time
from pathlib import Path
from typing import Any

import click

from dagfuzz.cli import common
from dagfuzz.errors import InputError


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where to write the case.  [default: FILE's stem + .reduced.ll]",
)
@click.option(
    "--seconds",
    type=click.FloatRange(0, min_open=True),
    default=300,
    show_default=True,
    help="Stop after this long, and keep the smallest so far.",
)
@click.option("--function", metavar="NAME", help="Shrink this one, not the first that fails.")
@click.option("--no-llvm-reduce", is_flag=True, help="Leave llvm-reduce out, if it is installed.")
@common.file_target_flag
@common.compiler_flags
@common.selector_flag
@common.td_flags
@common.profile_flag
@common.oracle_flag
@common.execute_flag
@common.runner_flag
@common.json_flag
def shrink(
    file: Path,
    output: Path | None,
    seconds: float,
    function: str | None,
    no_llvm_reduce: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Reduce failing IR to a small case that fails in the same place.

    FILE is a .ll or .bc file on which `dagfuzz check` reports a finding, loud or silent.
    """
    from dataclasses import replace

    from dagfuzz.checking.checker import Checker
    from dagfuzz.checking.declarations import Declarations, records_of
    from dagfuzz.checking.trials import runner_of
    from dagfuzz.formats.case import print_case
    from dagfuzz.inspection.shrink_file import shrink_file
    from dagfuzz.report.json_output import result_json
    from dagfuzz.report.terminal import print_finding
    from dagfuzz.report.text import count, plain
    from dagfuzz.store.files import write_atomically

    started = time.monotonic()
    options = common.file_options(flags)
    output = output or Path(f"{file.stem}.reduced.ll")
    if not output.parent.is_dir():
        raise InputError("there is no such folder", source=str(output.parent))
    declarations = Declarations.of(records_of(options), options)
    with (
        Checker(
            options.llc,
            options.oracle,
            execute=options.execute,
            declarations=declarations,
            runner=runner_of(options),
        ) as checker,
        common.console(stderr=True).status("Looking for the failure") as status,
    ):
        checker.require_compiler()
        result = shrink_file(
            file,
            options,
            checker,
            seconds,
            function,
            use_llvm_reduce=not no_llvm_reduce,
            notify=lambda size: status.update(f"Shrinking: {count(size, 'operation')} left"),
        )
    finding = replace(result.finding, path=output)
    write_atomically(output, print_case(finding.case))
    if not result.finished:
        common.notify(f"Stopped early. To go on: dagfuzz shrink {output}")
    if as_json:
        click.echo(result_json(1, time.monotonic() - started, result.oracles, [finding]))
    else:
        print_finding(common.console(), finding)
        helper = f", with {Path(result.llvm_reduce).name}" if result.llvm_reduce else ""
        summary = (
            f"Shrunk from {count(result.operations_before, 'operation')} to {finding.case.size}"
            f" in {count(result.attempts, 'compile')}{helper}. Wrote {output}."
        )
        common.console().print(plain(summary, "bold"), soft_wrap=True)
    raise SystemExit(common.FOUND)
