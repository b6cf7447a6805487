"""`dagfuzz replay`."""

import time
from collections import Counter
from pathlib import Path
from typing import Any

import click

from dagfuzz.cli import common
from dagfuzz.errors import DagfuzzError, InputError

BISECT_SKIP = 125


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--no-fault", is_flag=True, help="Turn each case's planted fault off.")
@common.compiler_flags
@common.oracle_flag
@click.option(
    "--bisect",
    is_flag=True,
    help="For `git bisect run`: exit 125 if a case is not checked, or fails another way.",
)
@common.json_flag
def replay(
    paths: tuple[Path, ...], no_fault: bool, bisect: bool, as_json: bool, **flags: Any
) -> None:
    """Run cases, or folders of them, again, and say which still fail."""
    from dagfuzz.checking.checker import Checker
    from dagfuzz.report.json_output import result_json
    from dagfuzz.report.terminal import print_finding
    from dagfuzz.report.text import count, plain
    from dagfuzz.store.corpus import case_files, load_case
    from dagfuzz.triage.replaying import CHANGED, KEPT, UNCHECKED, replay_entry

    started = time.monotonic()
    options = common.file_options(flags)
    files = [file for path in paths for file in case_files(path)]
    if not files:
        raise DagfuzzError(f"no case in {', '.join(map(str, paths))}")
    out = common.console(stderr=as_json)
    statuses: dict[str, str] = {}
    reasons: dict[str, str] = {}  # why a case was not checked
    findings, oracles, errors = [], Counter[str](), []
    with Checker(options.llc, options.oracle) as checker:
        try:
            checker.require_compiler()
        except DagfuzzError as error:
            common.complain(error)
            raise SystemExit(BISECT_SKIP if bisect else common.BAD_INPUT) from error
        for file in files:
            try:
                again = replay_entry(
                    load_case(file, options.llvm_arg), checker, options, not no_fault
                )
            except InputError as error:
                common.complain(error)
                errors.append(str(error))
                continue
            statuses[str(file)] = again.status
            oracles.update(again.outcome.verdict.judged)
            if again.status == UNCHECKED:
                reasons[str(file)] = again.reason
            findings += [again.finding] if again.finding else []
            if again.finding and (len(files) == 1 or again.status == CHANGED):
                print_finding(out, again.finding)
            out.print(plain(f"{again.status:<12} {file}"), soft_wrap=True)
    totals = Counter(statuses.values())
    if len(files) > 1:
        parts = [f"{status} ({number})" for status, number in sorted(totals.items())]
        parts += [f"could not be run ({len(errors)})"] * bool(errors)
        out.print(f"{count(len(files), 'case')}: {', '.join(parts)}.", style="bold")
    for reason, cases in Counter(reasons.values()).items():
        common.notify(f"{count(cases, 'case')} not checked: {reason}")
    if as_json:
        checked, seconds = len(statuses) - len(reasons), time.monotonic() - started
        more = {"cases": statuses, "not_checked": reasons, "errors": errors}
        click.echo(result_json(checked, seconds, oracles, findings, **more))
    if bisect and not totals[KEPT] and (errors or totals[CHANGED] or reasons):
        raise SystemExit(BISECT_SKIP)
    if (errors and not bisect) or (reasons and not findings):
        raise SystemExit(common.BAD_INPUT)
    raise SystemExit(common.FOUND if findings else common.CLEAN)
