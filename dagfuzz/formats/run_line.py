"""The `; RUN:` lines of a file, as lit reads them.

A RUN line is data. It is split into words here and never reaches a shell, the programs that it
names are never run, and an option that could load, run or write something is refused. What `llc`
would be given is worked out by following the file through pipes and temporary files.
"""

import re
import shlex
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from posixpath import basename, normpath

from dagfuzz.errors import InputError
from dagfuzz.formats import sed
from dagfuzz.formats.llc_options import llc_command, read_arguments, read_opt_arguments
from dagfuzz.formats.text import MAX_FILE
from dagfuzz.model.settings import AnySettings, Settings

MAX_COMMAND = 1 << 16  # characters, once its substitutions are made

_DIRECTIVE = re.compile(r"^[ \t]*+(?:;|#|//)[^\n]*?\b(RUN|DEFINE|REDEFINE):(.*)", re.MULTILINE)
_DEFINITION = re.compile(r"\s*(%\{[\w:-]+\})\s*=(.*)")
# The innermost first, so a branch holds no other `%if`.
_BRANCH = r"%\{((?:(?!%if |%\}).)*+)%\}"
_CONDITIONAL = re.compile(rf"%if [^%]*+{_BRANCH}(?:\s*+%else\s*+{_BRANCH}|(?!\s*+%else))")
_QUOTED = r"""'[^']*+'|"(?:\\.|[^"\\])*+\""""
_WORD = re.compile(rf"""\d?[<>]++&?|&>|[|&;]++|(?:[^\s|&;<>()'"\\]|\\.|{_QUOTED})++|\S""")
_REDIRECTION = re.compile(r"\d?[<>]+&?|&>")
_WRAPPER = re.compile(r"not|--crash|env|\w+=.*")
_LLC = re.compile(r"%?llc(-[\d.]+|_dwarf)?(\.exe)?")
_OPT = re.compile(r"opt(-[\d.]+)?(\.exe)?")
_PART = re.compile(r"^(?:.|//)--- (.*)\n?", re.MULTILINE)
_INPUT_FILE = re.compile(r"%[sStTp].*|[^-].*\.(?:ll|bc|mir)")
_ASKS_FOR_HELP = re.compile(r"--?(version|help(-hidden)?|m(cpu|attr)=\+?help)")
_SAME_MODULE = ("cat", "llvm-as", "llvm-dis")


@dataclass(frozen=True)
class Unknown:
    """An input that only running something could give."""

    source: str  # "the output of opt"


@dataclass(frozen=True)
class OptRun(Unknown):
    """The output of `opt`, which a compiler that has its passes can make."""

    arguments: tuple[str, ...]
    input: str | Unknown

    def pipeline(self, triple: str, trusted: Collection[str] = ()) -> tuple[Settings, str]:
        try:
            return read_opt_arguments(self.arguments, triple, trusted)
        except ValueError as error:
            raise InputError(f"in the RUN line: {error}") from error


@dataclass(frozen=True)
class LlcRun:
    """One `llc` command of a RUN line."""

    line: int
    command: str
    arguments: tuple[str, ...]  # less its input, output and redirections
    input: str | Unknown
    expects_failure: bool = False  # it is run by `not`
    expects_crash: bool = False  # by `not --crash`

    @property
    def compiles_nothing(self) -> bool:
        return any(map(_ASKS_FOR_HELP.fullmatch, self.arguments))

    def settings(self, triple: str = "", trusted: Collection[str] = ()) -> Settings:
        """`triple` serves where the line names no target. `trusted` options are not examined."""
        try:
            return read_arguments(self.arguments, triple, trusted)
        except ValueError as error:
            raise InputError(f"in the RUN line: {error}", self.line) from error


def print_run_line(settings: AnySettings) -> str:
    command = llc_command(settings)
    return command and f"; RUN: {command} < %s"


def read_run_line(text: str, triple: str = "", trusted: Collection[str] = ()) -> Settings | None:
    """The settings of the first RUN line that runs `llc`, if there is one."""
    for run in llc_runs(text):
        if isinstance(run, InputError):
            raise run
        return run.settings(triple, trusted)
    return None


def has_run_lines(text: str) -> bool:
    return any(found[1] == "RUN" for found in _DIRECTIVE.finditer(text))


def llc_runs(text: str) -> Iterator[LlcRun | InputError]:
    """Each `llc` command, or the error for a line that has one and cannot be read."""
    shell = _Shell(text)
    defined: dict[str, str] = {}
    for line, directive, written in _directives(text):
        if directive != "RUN":
            if definition := _DEFINITION.match(written):
                defined[definition[1]] = definition[2].strip()
            continue
        try:
            for command in _alternatives(_substituted(written, defined)):
                yield from shell.follow(command, line)
        except ValueError as error:
            if "llc" in written or "%{" in written:
                yield InputError(f"in the RUN line: {error}", line)


def _directives(text: str) -> Iterator[tuple[int, str, str]]:
    """Each with its first line. A backslash at the end joins it to the next."""
    parts: list[str] = []
    first, line, position = 1, 1, 0
    for found in _DIRECTIVE.finditer(text):
        line += text.count("\n", position, found.start())
        position = found.start()
        first = first if parts else line
        parts.append(found[2].strip())
        if parts[-1].endswith("\\"):
            parts[-1] = parts[-1][:-1].rstrip()
        else:
            yield first, found[1], " ".join(parts)
            parts = []
    if parts:
        yield first, "RUN", " ".join(parts)


def _substituted(command: str, defined: dict[str, str]) -> str:
    """The latest definition first, so that it may use the earlier ones."""
    for name, value in reversed(defined.items()):
        if len(command) + command.count(name) * len(value) <= MAX_COMMAND:
            command = command.replace(name, value)
        elif name in command:
            raise ValueError(f"{name} makes it longer than {MAX_COMMAND:,} characters")
    if len(command) > MAX_COMMAND:
        raise ValueError(f"it is longer than {MAX_COMMAND:,} characters")
    return command


def _alternatives(command: str) -> list[str]:
    """With every `%if` true, and with every one false: they ask about lit's machine, not ours."""

    def chosen(branch: int) -> str:
        result, replaced = command, 1
        while replaced:
            result, replaced = _CONDITIONAL.subn(lambda found: found[branch] or "", result)
        return result.strip()

    return list(dict.fromkeys([chosen(1), chosen(2)]))


@dataclass
class _Command:
    words: list[str] = field(default_factory=list)
    redirections: dict[str, str] = field(default_factory=dict)
    is_piped_to: bool = False


def _commands(line: str) -> list[_Command]:
    commands, words = [_Command()], iter(_WORD.findall(line))
    for word in words:
        if _REDIRECTION.fullmatch(word):
            commands[-1].redirections[word.removeprefix("1")] = _unquoted(next(words, ""))
        elif word[0] in "|&;":
            commands.append(_Command(is_piped_to=word in ("|", "|&")))
        elif word not in "()":
            commands[-1].words.append(_unquoted(word))
    return commands


def _unquoted(word: str) -> str:
    return "".join(shlex.split(word))


class _Shell:
    """Knows what each file would hold, as far as that follows from the test's own text."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._files: dict[str, str | Unknown] = {"%s": text}
        self._folder = ""

    def follow(self, line: str, number: int) -> Iterator[LlcRun]:
        piped: str | Unknown = self._text
        for command in _commands(line):
            wrappers = list(takewhile(_WRAPPER.fullmatch, command.words))
            words = command.words[len(wrappers) :]
            if not words:
                continue
            program, (arguments, output) = basename(words[0]), _without_output(words[1:])
            # A line that was written by hand may leave out its `%s`.
            given = piped if command.is_piped_to else self._text
            if "<" in command.redirections:
                given = self._read(command.redirections["<"])
            if _LLC.fullmatch(program):
                expected = "not" in wrappers, "--crash" in wrappers
                yield LlcRun(number, line, *self._options_and_input(arguments, given), *expected)
            elif program != "FileCheck" and any(_LLC.fullmatch(word) for word in arguments):
                yield LlcRun(number, line, (), Unknown(f"whatever {program} gives it"))
            try:
                piped = self._output_of(program, arguments, given)
            except ValueError as error:
                piped = Unknown(f"the output of {error}")
            if written := output or command.redirections.get(">"):
                self._files[self._path(written)] = piped
            if appended := command.redirections.get(">>"):
                self._files[self._path(appended)] = Unknown("a file that several commands write")

    def _options_and_input(
        self, arguments: list[str], given: str | Unknown
    ) -> tuple[tuple[str, ...], str | Unknown]:
        files = [word for word in arguments if _INPUT_FILE.fullmatch(word)]
        options = tuple(word for word in arguments if word not in files[-1:])
        return options, self._read(files[-1]) if files else given

    def _output_of(self, program: str, arguments: list[str], given: str | Unknown) -> str | Unknown:
        if program == "sed":
            script, files = sed.read_arguments(arguments)
            text = self._joined(files, given)
            return sed.edit(text, script) if isinstance(text, str) else Unknown(text.source)
        if _OPT.fullmatch(program):
            return OptRun("the output of opt", *self._options_and_input(arguments, given))
        if program in _SAME_MODULE:
            return self._joined([word for word in arguments if not word.startswith("-")], given)
        if program == "cd" and arguments:
            self._folder = self._path(arguments[0])
        elif program == "cp" and len(arguments) == 2:
            self._files[self._path(arguments[1])] = self._read(arguments[0])
        elif program == "split-file" and arguments[-2:-1] == ["%s"]:
            self._split(arguments[-1])
        return Unknown(f"the output of {program}")

    def _split(self, folder: str) -> None:
        """Blank lines stand for what comes before a part, so that its line numbers hold."""
        preamble, *rest = _PART.split(self._text)
        line = preamble.count("\n") + 1
        for name, part in zip(rest[::2], rest[1::2], strict=True):
            self._files[self._path(f"{folder}/{name.strip()}")] = "\n" * line + part
            line += part.count("\n") + 1

    def _joined(self, files: list[str], given: str | Unknown) -> str | Unknown:
        parts = [self._read(name) for name in files] or [given]
        texts = [part for part in parts if isinstance(part, str)]
        if len(parts) == 1:
            return parts[0]
        if len(texts) < len(parts):
            return next(Unknown(part.source) for part in parts if isinstance(part, Unknown))
        if sum(map(len, texts)) > MAX_FILE:
            return Unknown(f"more than {MAX_FILE >> 20} MB")
        return "".join(texts)

    def _read(self, name: str) -> str | Unknown:
        return self._files.get(self._path(name), Unknown("another file"))

    def _path(self, name: str) -> str:
        return normpath(name if name.startswith(("%", "/")) else f"{self._folder or '.'}/{name}")


def _without_output(words: list[str]) -> tuple[list[str], str]:
    kept, output, rest = [], "", iter(words)
    for word in rest:
        if word in ("-o", "--o"):
            output = next(rest, "")
        elif word.startswith(("-o=", "--o=")):
            output = word.partition("=")[2]
        else:
            kept.append(word)
    return kept, output
