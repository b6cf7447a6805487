"""The command line. Each command imports its machinery when it runs, so that `--help` is quick."""

import traceback
from typing import Any

import click

from dagfuzz.cli import catalog, check, corpus, lint, probe, replay, report, run, shrink
from dagfuzz.cli.common import BAD_INPUT, INTERNAL_FAULT, INTERRUPTED, complain
from dagfuzz.errors import DagfuzzError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit, BrokenPipeError):
            raise
        except KeyboardInterrupt:
            ctx.exit(INTERRUPTED)
        except DagfuzzError as error:
            complain(error)
            ctx.exit(BAD_INPUT)
        except OSError as error:
            complain(f"{error.filename}: {error.strerror}" if error.filename else error)
            ctx.exit(BAD_INPUT)
        except Exception:
            traceback.print_exc()
            complain("this is a fault in dagfuzz, not in your compiler or input; please report it")
            ctx.exit(INTERNAL_FAULT)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="dagfuzz")
def main() -> None:
    """Fuzz and check the invariants of LLVM's instruction selection.

    Exit status: 0 for nothing found, 1 for a finding, 2 for bad usage or input, 3 for a fault in
    dagfuzz itself.
    """


for _command in (
    run.run,
    probe.probe,
    replay.replay,
    check.check,
    check.show,
    lint.lint,
    shrink.shrink,
    catalog.generate,
    catalog.list_,
    corpus.corpus,
    report.report,
    report.export,
):
    main.add_command(_command)
