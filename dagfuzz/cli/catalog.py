"""`dagfuzz list` and `dagfuzz generate`."""

import random
from pathlib import Path
from typing import Any

import click

from dagfuzz.cli import common


@click.command("list")
@click.argument("what", type=click.Choice(["targets", "oracles", "faults"]))
def list_(what: str) -> None:
    """Show the targets, the oracles or the faults that can be planted."""
    from dagfuzz.llvm.targets import DEFAULT_TARGETS, TRIPLES
    from dagfuzz.model.settings import REFERENCE
    from dagfuzz.oracles import ORACLES
    from dagfuzz.reference import FAULTS

    targets = {REFERENCE: "the reference engine", **TRIPLES}
    rows = {
        "targets": {
            name: triple + " (default)" * (name in (REFERENCE, *DEFAULT_TARGETS))
            for name, triple in targets.items()
        },
        "oracles": {name: oracle.statement for name, oracle in ORACLES.items()},
        "faults": {name: fault.mistake for name, fault in FAULTS.items()},
    }[what]
    width = max(map(len, rows))
    for name, text in rows.items():
        click.echo(f"{name:<{width}}  {text}")


@click.command()
@click.option("--target", multiple=True, metavar="TARGET", help="Repeats.  [default: x86_64]")
@click.option("--count", default=10, type=click.IntRange(1), help="Files for each target.")
@click.option("--out", required=True, type=click.Path(file_okay=False, path_type=Path))
@click.option("--seed", type=int)
@click.option("--profile", metavar="FILE", help="What the target accepts, as TOML.")
@common.compiler_flags
@common.corpus_flag
def generate(count: int, out: Path, **flags: Any) -> None:
    """Write valid .ll files, each with its RUN line, for use with other tools."""
    from dataclasses import replace

    from dagfuzz.campaign.generators import generators_of
    from dagfuzz.campaign.targets import resolve_targets
    from dagfuzz.store.files import write_atomically

    options = replace(common.campaign_options(flags), pipeline="whole")
    if not options.target and not options.profile:
        options = replace(options, target=("x86_64",))
    rng = random.Random(options.seed)
    targets, _ = resolve_targets(options, common.notify)
    for target in targets:
        source = generators_of(target)[0]
        for number in range(1, count + 1):
            write_atomically(
                out / f"{target.name}-{number:0{len(str(count))}}.ll", source.sample(rng)
            )
    click.echo(f"Wrote {count * len(targets)} files to {out}.")
