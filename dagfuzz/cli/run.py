"""`dagfuzz run`."""

from pathlib import Path
from typing import Any

import click

from dagfuzz.cli import common
from dagfuzz.cli.lint import annotate
from dagfuzz.options import PIPELINES


@click.command()
@click.option("--seconds", type=float, help="Stop after this long.  [default: 60]")
@click.option("--examples", type=int, help="Stop after this many runs.")
@click.option("--max-findings", type=int, help="Stop once this many new findings are shrunk.")
@click.option(
    "--target",
    multiple=True,
    metavar="TARGET",
    help="reference, a short name, a triple or all. Repeats. See `dagfuzz list targets`.",
)
@common.oracle_flag
@click.option("--seed", type=int, help="With --examples, it makes the run reproducible.")
@click.option(
    "--seeds",
    multiple=True,
    metavar="PATH",
    help="Mutate the IR of this file or folder, under its RUN lines. Repeats.",
)
@click.option("--jobs", type=int, help="Fuzz in this many processes.  [default: 1]")
@click.option("--shard", metavar="I/N", help="Be shard I (from 1) of a CI matrix of N.")
@common.corpus_flag
@click.option("--fault", metavar="NAME", help="Plant this fault in the reference engine.")
@common.compiler_flags
@common.selector_flag
@common.td_flags
@click.option("--profile", metavar="FILE", help="What the target accepts, as TOML.")
@click.option(
    "--pipeline",
    type=click.Choice(PIPELINES),
    help="Stop LLVM after selection, never, or mostly.  [default: mixed]",
)
@click.option("--size", type=int, metavar="N", help="Grow each program to about N instructions.")
@click.option("--feedback/--no-feedback", default=None, help="Steer by what the compiler did.")
@common.execute_flag
@common.runner_flag
@click.option("--junit", metavar="FILE", help="Also write the result as JUnit XML.")
@common.json_flag
def run(as_json: bool, **flags: Any) -> None:
    """Fuzz, shrink what breaks, and save it as cases.

    Any flag can also be set in dagfuzz.toml, or under [tool.dagfuzz] in pyproject.toml.
    """
    from dagfuzz.campaign.campaign import Campaign
    from dagfuzz.campaign.pool import run_campaign
    from dagfuzz.model.finding import Finding
    from dagfuzz.model.tablegen import LintFinding
    from dagfuzz.report.json_output import campaign_json
    from dagfuzz.report.junit import junit_xml
    from dagfuzz.report.lint import lint_totals, print_lint_findings
    from dagfuzz.report.progress import ProgressDisplay
    from dagfuzz.report.terminal import print_campaign, print_found
    from dagfuzz.report.text import count
    from dagfuzz.store.files import write_atomically

    options = common.campaign_options(flags)
    out = common.console(stderr=as_json)

    def on_lint(findings: list[LintFinding]) -> None:
        print_lint_findings(out, findings)
        annotate(findings, None, to_stderr=as_json)

    campaign = Campaign(options, common.notify, on_lint)
    plan, tally = campaign.plan, campaign.tally
    sources = [count(len(plan.targets), "target")] * bool(plan.targets)
    sources += [f"from {count(len(plan.seed_files), 'file')}"] * bool(plan.seed_files)
    out.print(f"Fuzzing {' '.join(sources)} with seed {plan.seed}.\n")

    def on_event(finding: Finding | None) -> None:
        if finding:
            print_found(out, finding, tally.earlier_duplicate(finding))
        progress.update(len(tally.ranked))

    with campaign.clock.stopped_by_signals():
        with ProgressDisplay(out, tally.summary, campaign.clock, options.time_budget) as progress:
            run_campaign(plan, campaign.clock, tally, on_event)
        campaign.finish()
    print_campaign(out, tally.summary, tally.ranked, campaign.oracles)
    if options.td:
        out.print(f"In its TableGen: {lint_totals(campaign.linted)}.", style="bold")
    if as_json:
        click.echo(campaign_json(tally.summary, [*campaign.linted, *tally.ranked]))
    if options.junit:
        write_atomically(
            Path(options.junit), junit_xml(tally.ranked, tally.summary, campaign.linted)
        )
    campaign.require_a_result()
    raise SystemExit(common.FOUND if campaign.found_something_new else common.CLEAN)
