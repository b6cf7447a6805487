"""Settings as the options of `llc`, and back."""

import re
import shlex
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from dagfuzz.errors import DagfuzzError
from dagfuzz.model.settings import Settings

STOP_AFTER_SELECTION = "-stop-after=finalize-isel"
VERIFY = "-verify-machineinstrs"
# Without these, O0 bypasses SelectionDAG in part (x86) or in whole (AArch64).
DAG_SELECTOR_ONLY = ("-fast-isel=false", "-global-isel=false")

_FIELD_OF_OPTION = {
    "mcpu": "cpu",
    "mattr": "features",
    "relocation-model": "relocation",
    "code-model": "code_model",
    "target-abi": "abi",
}
_CHOICES = {
    "relocation-model": ("static", "pic", "dynamic-no-pic", "ropi", "rwpi", "ropi-rwpi"),
    "code-model": ("tiny", "small", "kernel", "medium", "large"),
}
# Options that dagfuzz sets itself, or that only say where and how output appears.
_DROPPED = re.compile(
    r"o|filetype|verify-machineinstrs|fast-isel(-abort)?|global-isel(-abort)?|debug(-only)?"
    r"|stop-(after|before)|print-.*|asm-verbose|show-mc-encoding|x86-asm-syntax|stats"
)
_WORD_VALUED = frozenset(
    {"pre-RA-sched", "float-abi", "frame-pointer", "fp-contract", "regalloc", "exception-model"}
    | {"thread-model", "meabi", "misched", "denormal-fp-math"}
)
_TAKES_NEXT_WORD = _WORD_VALUED | {
    *_FIELD_OF_OPTION,
    *("mtriple", "march", "o", "filetype", "stop-after", "stop-before", "debug-only"),
}
_REACHES_OUTSIDE = re.compile(
    r"^load|plugin|view|dot|dump|print|file|path|dir(?!ect)|output|remark|trace|profile|exec"
    r"|crash|log\b|help|version|interactive|model|run-pass|start-|passes"
)
_SWITCH_VALUE = re.compile(r"(true|false|-?\d+)?")
_NAME = re.compile(r"[\w.+,-]*")
_SYSTEMS = re.compile(r"linux|windows|win32|mingw|darwin|macos|ios|\w+bsd|none|wasi|elf|eabi")
_TRIPLE_OF_MARCH = {"x86-64": "x86_64", "x86": "i686", "ppc32": "powerpc", "systemz": "s390x"}


def normalize_triple(triple: str) -> str:
    """Fills in a missing vendor as `llc` does; LLVM reads the parts of a triple by position."""
    architecture, *rest = triple.split("-")
    if rest and _SYSTEMS.match(rest[0]):
        rest.insert(0, "unknown")
    if len(rest) == 2 and rest[1].startswith(("elf", "eabi")):
        rest.insert(1, "unknown")
    return "-".join([architecture, *rest])


def llvm_options(settings: Settings) -> list[str]:
    """The options that belong to LLVM's libraries, as against `llc`'s own."""
    return [
        *(DAG_SELECTOR_ONLY if settings.opt == 0 else ()),
        *settings.arguments,
        *(() if settings.whole_pipeline else (STOP_AFTER_SELECTION,)),
        VERIFY,
    ]


def llc_arguments(settings: Settings) -> list[str]:
    values = {option: getattr(settings, field) for option, field in _FIELD_OF_OPTION.items()}
    return [
        f"-mtriple={settings.triple}",
        f"-O{settings.opt}",
        *(f"-{option}={value}" for option, value in values.items() if value),
        *llvm_options(settings),
    ]


def llc_command(settings: Settings) -> str:
    """The command for a person to paste, less its input."""
    return shlex.join(["llc", *llc_arguments(settings)])


def read_arguments(words: Iterator[str], triple: str, trusted: Collection[str]) -> Settings:
    values, arguments = _sort_words(words, trusted)
    triple = values.get("mtriple", triple)
    if march := values.get("march"):
        triple = "-".join([_TRIPLE_OF_MARCH.get(march, march), *triple.split("-")[1:]])
    return Settings(
        triple=normalize_triple(triple),
        arguments=tuple(arguments),
        whole_pipeline="stop-after" not in values and "stop-before" not in values,
        **_fields(values),
    )


def read_options(options: Sequence[str]) -> dict[str, Any]:
    """The fields of Settings that the user's own `llc` options decide."""
    try:
        values, arguments = _sort_words(iter(options), trusted=options)
        return _fields(values) | ({"arguments": tuple(arguments)} if arguments else {})
    except ValueError as error:
        raise DagfuzzError(str(error)) from error


def _fields(values: dict[str, str]) -> dict[str, Any]:
    fields = {field: values[name] for name, field in _FIELD_OF_OPTION.items() if name in values}
    if values.get("O", "2") not in ("0", "1", "2", "3"):
        raise ValueError(f"-O{values['O']} is not one of -O0 to -O3")
    return fields | ({"opt": int(values["O"])} if "O" in values else {})


def _sort_words(words: Iterator[str], trusted: Collection[str]) -> tuple[dict[str, str], list[str]]:
    """The values of the options that dagfuzz knows, and the other options."""
    values: dict[str, str] = {}
    arguments: list[str] = []
    for word in words:
        if word in ("|", "||", "&&", ";"):
            break
        if not word.startswith("-") or word == "-":
            continue  # the input, or a redirection
        name, equals, value = word.lstrip("-").partition("=")
        if name in _TAKES_NEXT_WORD and not equals:
            value = next(words, "")
        if level := re.fullmatch(r"O(\d*)", name):
            values["O"] = level[1] or value
        elif name == "mattr" and name in values:
            values[name] += "," + _checked_name(name, value)
        elif name in _FIELD_OF_OPTION or name in ("mtriple", "march"):
            values[name] = _checked_name(name, value)
        elif _DROPPED.fullmatch(name):
            values[name] = value
        else:
            arguments.append(word if word in trusted else _checked_option(name, value))
    return values, arguments


def _checked_name(option: str, value: str) -> str:
    if not _NAME.fullmatch(value) or value not in _CHOICES.get(option, (value,)):
        raise ValueError(f"{value!r} is not a value of -{option}")
    return value


def _checked_option(name: str, value: str) -> str:
    option = f"-{name}={value}" if value else f"-{name}"
    if name in _WORD_VALUED:
        _checked_name(name, value)
    elif (
        not _NAME.fullmatch(name)
        or _REACHES_OUTSIDE.search(name)
        or not _SWITCH_VALUE.fullmatch(value)
    ):
        raise ValueError(_refusal(option))
    return option


def _refusal(option: str) -> str:
    return (
        f"{option} could make the compiler read, write or run something else; "
        f"if you trust it, pass --llvm-arg={shlex.quote(option)}"
    )
