"""What the commands share: exit statuses, consoles and flags."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
from rich.console import Console

from dagfuzz.model.settings import SELECTORS
from dagfuzz.options import Options, read_options
from dagfuzz.report.text import plain, text_console

CLEAN, FOUND, BAD_INPUT, INTERNAL_FAULT = range(4)
INTERRUPTED = 130

Command = TypeVar("Command", bound=Callable[..., Any])

json_flag = click.option("--json", "as_json", is_flag=True, help="Print only JSON on stdout.")
corpus_flag = click.option("--corpus", metavar="DIR", help="The corpus.  [default: corpus]")
oracle_flag = click.option(
    "--oracle", multiple=True, metavar="NAME", help="Run only this oracle. Repeats."
)
file_target_flag = click.option(
    "--target", multiple=True, metavar="TARGET", help="A short name or triple, over the file's own."
)
selector_flag = click.option(
    "--selector",
    multiple=True,
    type=click.Choice(list(SELECTORS)),
    help="SelectionDAG, GlobalISel or FastISel. For run, it repeats.",
)
execute_flag = click.option(
    "--execute", is_flag=True, default=None, help="Also run the compiled code in an emulator."
)
runner_flag = click.option(
    "--runner", metavar="COMMAND", help="Run the compiled code with this. Implies --execute."
)
output_flag = click.option(
    "-o", "--output", required=True, type=click.Path(dir_okay=False, path_type=Path)
)


def compiler_flags(command: Command) -> Command:
    for flag in (
        click.option("--llvm-arg", multiple=True, metavar="OPTION", help="An llc option. Repeats."),
        click.option("--mattr", metavar="FEATURES", help="Use these features, as in +avx2."),
        click.option("--mcpu", metavar="CPU", help="Use this CPU."),
        click.option("--llc", metavar="PATH", help="Use this llc in place of the bundled LLVM."),
    ):
        command = flag(command)
    return command


def tblgen_flags(command: Command) -> Command:
    for flag in (
        click.option("--tblgen", metavar="PATH", help="Use this llvm-tblgen."),
        click.option("-D", "define", multiple=True, metavar="MACRO", help="For TableGen. Repeats."),
        click.option("-I", "include", multiple=True, metavar="DIR", help="For TableGen. Repeats."),
    ):
        command = flag(command)
    return command


def td_flags(command: Command) -> Command:
    about = "Take the target's facts from its top .td file, or from its records as JSON."
    return click.option("--td", metavar="FILE", help=about)(tblgen_flags(command))


def profile_flag(command: Command) -> Command:
    about = "Take what the target's own nodes mean from this profile."
    return click.option("--profile", metavar="FILE", help=about)(command)


def campaign_options(flags: dict[str, Any]) -> Options:
    """The flags, over the settings file of the current folder."""
    return read_options(Path()).overridden(flags)


def file_options(flags: dict[str, Any]) -> Options:
    """For commands on one file, which states its own target: the file gives just the compiler."""
    if len(set(flags.get("selector", ()))) > 1:
        raise click.UsageError("a file is compiled by one selector: give --selector once")
    stated = read_options(Path())
    compiler: tuple[str, ...] = ("llc", "td", "include", "define", "tblgen", "profile")
    compiler += ("runner",) * bool(flags.get("execute", True))  # `replay` has no such flag
    return Options(**{name: getattr(stated, name) for name in compiler}).overridden(flags)


def console(stderr: bool = False) -> Console:
    return text_console(sys.stderr if stderr else sys.stdout)


def notify(message: object) -> None:
    console(stderr=True).print(plain(message, "dim"), soft_wrap=True)


def complain(error: object) -> None:
    console(stderr=True).print(plain(f"error: {error}", "red"), soft_wrap=True)
