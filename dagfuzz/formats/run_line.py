"""The `; RUN:` lines of a file.

A RUN line is data. It is split into words here and never reaches a shell, the program that it
names is never run, and an option that could load, run or write something is refused.
"""

import re
import shlex
from collections.abc import Collection, Iterator

from dagfuzz.errors import InputError
from dagfuzz.formats.llc_options import llc_command, read_arguments
from dagfuzz.model.settings import Settings

_RUN = re.compile(r"^[ \t]*;+[ \t]*RUN:(.*)", re.MULTILINE)
_LLC = re.compile(r"(.*/)?%?llc(-[\d.]+)?(\.exe)?")


def print_run_line(settings: Settings) -> str:
    return f"; RUN: {llc_command(settings)} < %s"


def read_run_line(text: str, triple: str = "", trusted: Collection[str] = ()) -> Settings | None:
    """The settings of the first RUN line that runs `llc`, if there is one.

    `triple` serves where the line names no target. `trusted` options are taken unexamined.
    """
    for line, command in _commands(text):
        try:
            lexer = shlex.shlex(command, posix=True, punctuation_chars=True)
            lexer.whitespace_split = True
            words = iter(list(lexer))
            if any(_LLC.fullmatch(word) for word in words):
                return read_arguments(words, triple, trusted)
        except ValueError as error:
            raise InputError(f"in the RUN line: {error}", line) from error
    return None


def _commands(text: str) -> Iterator[tuple[int, str]]:
    command, line, position = "", 1, 0
    for run in _RUN.finditer(text):
        line += text.count("\n", position, run.start())
        position = run.start()
        command += run[1].rstrip()
        if command.endswith("\\"):
            command = command[:-1] + " "
        else:
            yield line, command
            command = ""
