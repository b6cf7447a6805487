"""Small pieces of terminal output. Outside text goes in as Text, never as markup."""

from io import TextIOWrapper
from typing import IO

from rich.console import Console
from rich.table import Table
from rich.text import Text

from dagfuzz.model.violation import ValueShare

WIDTH_WITHOUT_TERMINAL = 100
MAX_OBSTACLES = 5


def text_console(file: IO[str]) -> Console:
    if isinstance(file, TextIOWrapper):  # a dump may hold what the locale cannot spell
        file.reconfigure(errors="backslashreplace")
    console = Console(file=file, highlight=False, markup=False, emoji=False)
    if not console.is_terminal:
        console.width = WIDTH_WITHOUT_TERMINAL
    return console


def plain(text: object, style: str = "") -> Text:
    """Control characters are blanked, so that a dump cannot drive the terminal."""
    return Text("".join(c if c.isprintable() or c == "\n" else " " for c in str(text)), style)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def value_share(share: ValueShare) -> str:
    """What running the DAGs compared, and what stood in the way of the rest."""
    early, late = (100 * each // share.results for each in (share.early, share.late))
    obstacles = [f"{name} ({n:,})" for name, n in share.obstacles.most_common(MAX_OBSTACLES)]
    more = len(share.obstacles) - len(obstacles)
    obstacles += [f"and {more} more (see --json)"] * bool(more)
    return (
        f"{count(share.results, 'result')}: {early}% compared up to type legalization, "
        f"{late}% up to selection." + f" In the way: {'; '.join(obstacles)}" * bool(obstacles)
    )


def table(*columns: str, numbers: int = 0) -> Table:
    """The last `numbers` columns are right-aligned."""
    made = Table(box=None, pad_edge=False, header_style="bold")
    for position, column in enumerate(columns):
        is_number = position >= len(columns) - numbers
        made.add_column(column, justify="right" if is_number else "left", overflow="fold")
    return made
