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
@common.selector_flag
@common.td_flags
@common.profile_flag
@common.oracle_flag
@common.runner_flag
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
    from dagfuzz.checking.declarations import Declarations, records_of
    from dagfuzz.checking.trials import runner_of
    from dagfuzz.model.finding import Finding
    from dagfuzz.model.tablegen import LintFinding
    from dagfuzz.report.json_output import result_json
    from dagfuzz.report.terminal import print_finding
    from dagfuzz.report.text import count, plain
    from dagfuzz.store.corpus import case_files, load_case
    from dagfuzz.store.lint_cases import lint_files
    from dagfuzz.triage.linting import replay_lint_cases
    from dagfuzz.triage.replaying import CHANGED, FIXED, KEPT, UNCHECKED, replay_entry

    started = time.monotonic()
    options = common.file_options(flags)
    linted = [file for path in paths for file in lint_files(path)]
    files = [file for path in paths for file in case_files(path) if file not in linted]
    if not files and not linted:
        raise DagfuzzError(f"no case in {', '.join(map(str, paths))}")
    out = common.console(stderr=as_json)
    statuses: dict[str, str] = {}
    reasons: dict[str, str] = {}  # why a case was not checked
    findings: list[Finding | LintFinding] = []
    oracles, errors = Counter[str](), []
    records = records_of(options)
    for file, result in replay_lint_cases(linted, records):
        if isinstance(result, InputError):
            common.complain(result)
            errors.append(str(result))
            continue
        if isinstance(result, str):
            reasons[str(file)] = result
        elif result:
            findings.append(result)
        statuses[str(file)] = UNCHECKED if isinstance(result, str) else KEPT if result else FIXED
        out.print(plain(f"{statuses[str(file)]:<12} {file}"), soft_wrap=True)
    with Checker(
        options.llc,
        options.oracle,
        declarations=Declarations.of(records, options),
        runner=runner_of(options),
    ) as checker:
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
    if (cases := len(files) + len(linted)) > 1:
        parts = [f"{status} ({number})" for status, number in sorted(totals.items())]
        parts += [f"could not be run ({len(errors)})"] * bool(errors)
        out.print(f"{count(cases, 'case')}: {', '.join(parts)}.", style="bold")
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
