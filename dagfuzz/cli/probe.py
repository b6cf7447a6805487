"""`dagfuzz probe`."""

import json
from pathlib import Path
from typing import Any

import click

from dagfuzz.cli import common
from dagfuzz.errors import DagfuzzError
from dagfuzz.report.text import plain


@click.command()
@click.option("--target", multiple=True, metavar="TARGET", help="A short name or triple.")
@click.option("--profile", metavar="FILE", help="Start from this profile, less its gaps.")
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the profile here.  [default: in the corpus, if the target has none]",
)
@common.compiler_flags
@common.corpus_flag
@common.json_flag
def probe(output: Path | None, as_json: bool, **flags: Any) -> None:
    """List what a back end cannot compile yet, and propose a profile for it."""
    from dagfuzz.campaign.targets import probe_target, store_probe, stored_profile
    from dagfuzz.checking.declarations import load_profile
    from dagfuzz.checking.settings import ALL
    from dagfuzz.model.settings import REFERENCE
    from dagfuzz.triage.probing.todo import to_do_list

    options = common.campaign_options(flags)
    names = options.target
    if not names and options.profile:
        names = (load_profile(Path(options.profile)).triple,)
    if len(names) != 1 or names[0] in (ALL, REFERENCE):
        raise DagfuzzError("name one LLVM target to probe, with --target or --profile")
    found, has_profile = probe_target(names[0], options)
    path = output or (None if has_profile else stored_profile(options, found.profile.triple))
    ending = store_probe(found, path) if path else "its profile is unchanged: -o FILE writes one"
    if as_json:
        result = {
            "target": found.profile.triple,
            "complete": found.is_complete,
            "profile": path and str(path),
            "todo": [task._asdict() for task in to_do_list(found.shortfalls)],
        }
        click.echo(json.dumps(result, indent=2))
    else:
        common.console().print(plain(found.report()), soft_wrap=True)
    common.notify(ending)
