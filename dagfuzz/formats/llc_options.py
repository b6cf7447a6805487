"""Settings as the options of `llc`, and back."""

import re
import shlex
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from dagfuzz.errors import DagfuzzError, unknown_name
from dagfuzz.model.settings import AnySettings, Settings

STOP_AFTER_SELECTION = "-stop-after=finalize-isel"
BISECT_LIMIT = "-opt-bisect-limit="
VERIFY = "-verify-machineinstrs"
UNVERIFIED = f"{VERIFY}=false"
# Without these, O0 bypasses SelectionDAG in part (x86) or in whole (AArch64).
DAG_SELECTOR_ONLY = ("-fast-isel=false", "-global-isel=false")
TRACE = ("-debug-only=isel,isel-dump,pre-RA-sched", "-dag-dump-verbose")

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
    r"o|filetype|verify-machineinstrs|debug(-only|-pass)?|dag-dump-verbose|stats|(filter-)?print-.*"
    r"|asm-verbose|asm-show-inst|show-mc-encoding|x86-asm-syntax|output-asm-variant"
)
_STOPS = ("stop-after", "stop-before")
_OPTION_OF_SELECTOR = {"fast": "-fast-isel", "global": "-global-isel"}  # LLVM prefers the first
_NAMES = (*_FIELD_OF_OPTION, *_STOPS, "mtriple", "march")  # the options whose value is a name
_TAKES_NEXT_WORD = {*_NAMES, "o", "filetype", "debug-only", "passes"}
# A switch can open a file too, so these are refused whatever their value.
_REACHES_OUTSIDE = re.compile(
    r"^(load(-pass.*)?|exec-.*|help.*|h|version|x|run-pass|passes|start-(after|before))$"
    r"|(^|-)(plugin|view|dot(cfg)?|file(name)?|dir(ectory)?|output|interactive|save-stats"
    r"|gcov|time-trace|crash|log|(profile|use|data|vocab|csv|ir|diff)-path|(write|read)-summary)(-|$)"
)
_BARE_VALUE = re.compile(r"[\w+,][\w+,-]*|\d*\.\d+")  # as against the name of the input
_PLAIN_VALUE = re.compile(r"[\w.+,*|:-]*")
_NAME = re.compile(r"[\w.+,-]*")
_SYSTEMS = re.compile(r"linux|windows|win32|mingw|darwin|macos|ios|\w+bsd|none|wasi|elf|eabi")
_ARCHITECTURE_OF_MARCH = {"x86-64": "x86_64", "x86": "i386", "systemz": "s390x"} | {
    f"ppc{width}{order}": f"powerpc{suffix}{order}"
    for width, suffix in (("32", ""), ("64", "64"))
    for order in ("", "le")
}
_HOST_SYSTEM = "unknown-linux-gnu"  # what -march alone leaves of `llc`'s default triple


def normalize_triple(triple: str) -> str:
    """Fills in a missing vendor, so that common spellings compare equal.

    The compiler applies `Triple::normalize` to the result, and gets what the original gives it.
    """
    architecture, *rest = triple.split("-")
    if rest and _SYSTEMS.match(rest[0]):
        rest.insert(0, "unknown")
    if len(rest) == 2 and rest[1].startswith(("elf", "eabi")):
        rest.insert(1, "unknown")
    return "-".join([architecture, *rest])


def llvm_options(settings: Settings) -> list[str]:
    """The options that belong to LLVM's libraries, as against `llc`'s own."""
    selector = _OPTION_OF_SELECTOR.get(settings.selector)
    stop = settings.stop_at if settings.whole_pipeline else STOP_AFTER_SELECTION
    return [
        *(DAG_SELECTOR_ONLY if settings.opt == 0 and settings.selector == "sdag" else ()),
        *settings.arguments,
        *filter(None, (selector, stop)),
        *[VERIFY] * (UNVERIFIED not in settings.arguments),
        *(TRACE if settings.traced else ()),
    ]


def llc_arguments(settings: Settings) -> list[str]:
    values = {option: getattr(settings, field) for option, field in _FIELD_OF_OPTION.items()}
    return [
        f"-mtriple={settings.triple}",
        f"-O{settings.opt}",
        *(f"-{option}={value}" for option, value in values.items() if value),
        *llvm_options(settings),
    ]


def llc_command(settings: AnySettings) -> str:
    """The command for a person to paste, less its input. The reference engine has none."""
    return shlex.join(["llc", *llc_arguments(settings)]) if isinstance(settings, Settings) else ""


def split_option(option: str) -> tuple[str, str]:
    """The name, without its dashes, and the value."""
    name, _, value = option.lstrip("-").partition("=")
    return name, value


def is_on(value: str) -> bool:
    """The value of a switch, as LLVM reads it."""
    return value.lower() not in ("false", "0")


def read_arguments(words: Iterable[str], triple: str, trusted: Collection[str]) -> Settings:
    values, arguments = _sort_words(words, trusted)
    triple = values.get("mtriple", triple)
    if march := values.get("march"):
        system = triple.partition("-")[2] if triple else _HOST_SYSTEM
        triple = f"{_ARCHITECTURE_OF_MARCH.get(march, march)}-{system}".rstrip("-")
    fields: dict[str, Any] = {"whole_pipeline": True} | _fields(values, arguments)
    settings = Settings(normalize_triple(triple), **fields)
    if settings.opt == 0 and "selector" not in fields:
        settings = replace(settings, selector="default")
    unvouched = tuple(option for option in settings.arguments if option not in trusted)
    return replace(settings, features=",".join(settings.signed_features), unvouched=unvouched)


def read_opt_arguments(
    words: Iterable[str], triple: str, trusted: Collection[str]
) -> tuple[Settings, str]:
    """The target and library options of an `opt` command, and its pass pipeline."""
    pipelines, others = [], []
    for word in _options(word for word in words if word not in ("-S", "--S")):
        name, value = split_option(word)
        if name in ("passes", "p") or re.fullmatch(r"O[0-3sz]", name):
            pipelines.append(value or f"default<{name}>")
        else:
            others.append(word)
    if len(pipelines) > 1:
        raise ValueError("opt takes one pass pipeline")
    passes = pipelines[0] if pipelines else "verify"
    for name in re.split(r"[,;=<>() ]", passes):
        if not re.fullmatch(r"[\w-]*", name) or _REACHES_OUTSIDE.search(name):
            raise ValueError(f"opt's pass {name} could read, write or run something else")
    return replace(read_arguments(others, triple, trusted), opt=0), passes


def read_options(options: Sequence[str]) -> dict[str, Any]:
    """The fields of Settings that the user's own `llc` options decide."""
    try:
        return _fields(*_sort_words(options, trusted=options))
    except ValueError as error:
        raise DagfuzzError(str(error)) from error


def refusal(option: str) -> str:
    return (
        f"{option} could make the compiler read, write or run something else; "
        f"if you trust it, pass --llvm-arg={shlex.quote(option)}"
    )


def _fields(values: dict[str, str], arguments: list[str]) -> dict[str, Any]:
    fields: dict[str, Any] = {
        field: values[name] for name, field in _FIELD_OF_OPTION.items() if name in values
    }
    if values.get("O", "2") not in ("0", "1", "2", "3"):
        raise ValueError(f"-O{values['O']} is not one of -O0 to -O3")
    if "O" in values:
        fields["opt"] = int(values["O"])
    for stop in (f"-{name}={values[name]}" for name in _STOPS if name in values):
        fields["whole_pipeline"] = stop != STOP_AFTER_SELECTION
        fields["stop_at"] = stop if fields["whole_pipeline"] else ""
    if "debug" in values or "isel" in values.get("debug-only", "").split(","):
        fields["traced"] = True
    switches = {name: values[o[1:]] for name, o in _OPTION_OF_SELECTOR.items() if o[1:] in values}
    chosen = [name for name, value in switches.items() if is_on(value)]
    declined = [f"{_OPTION_OF_SELECTOR[name]}=false" for name in switches if name not in chosen]
    if chosen:
        fields["selector"] = chosen[0]
    elif len(declined) == len(DAG_SELECTOR_ONLY):
        fields["selector"] = "sdag"
        declined = [] if fields.get("opt") == 0 else declined  # implied at O0
    if arguments or declined:
        fields["arguments"] = (*arguments, *declined)
    return fields


def _sort_words(words: Iterable[str], trusted: Collection[str]) -> tuple[dict[str, str], list[str]]:
    """The values of the options that dagfuzz knows, and the other options."""
    values: dict[str, str] = {}
    arguments: list[str] = []
    for word in _options(words):
        name, value = split_option(word)
        if level := re.fullmatch(r"O(\d*)", name):
            values["O"] = level[1] or value
        elif name == "mattr" and name in values:
            values[name] += "," + _checked_name(name, value)
        elif name in _NAMES:
            values[name] = _checked_name(name, value)
        elif _DROPPED.fullmatch(name) or f"-{name}" in _OPTION_OF_SELECTOR.values():
            values[name] = value
        else:
            arguments.append(word if word in trusted else _checked_option(name, value))
    return values, arguments


def _options(words: Iterable[str]) -> Iterator[str]:
    """Each option joined to its value. Other words go."""
    rest = deque(words)
    while rest:
        word = rest.popleft()
        if not word.startswith("-") or word == "-":
            continue
        following = rest[0] if rest else ""
        has_value = _BARE_VALUE.fullmatch(following) or word.lstrip("-") in _TAKES_NEXT_WORD
        if has_value and "=" not in word and not re.fullmatch(r"-O[\dsz]", word):
            word += f"={rest.popleft() if rest else ''}"
        yield word


def _checked_name(option: str, value: str) -> str:
    if not _NAME.fullmatch(value) or value == "help":
        raise ValueError(f"{value!r} is not a value of -{option}")
    if value not in _CHOICES.get(option, (value,)):
        raise ValueError(str(unknown_name(f"-{option}", value, _CHOICES[option])))
    return value


def _checked_option(name: str, value: str) -> str:
    """The first of two checks. The compiler's own list of its options decides the rest."""
    option = f"-{name}={value}" if value else f"-{name}"
    if (
        not _NAME.fullmatch(name)
        or _REACHES_OUTSIDE.search(name)
        or not _PLAIN_VALUE.fullmatch(value)
    ):
        raise ValueError(refusal(option))
    return option
