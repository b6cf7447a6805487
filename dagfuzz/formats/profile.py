"""Reads a profile from TOML, and refuses a bad one with its line and cause."""

import json
import re
import textwrap
import tomllib
from collections.abc import Callable, Collection, Mapping
from typing import Any

from dagfuzz.errors import InputError, unknown_name
from dagfuzz.formats.ir_reader import read_type
from dagfuzz.formats.profile_text import line_of, write_profile
from dagfuzz.model.profile import (
    MEMORY_EFFECTS,
    Constraint,
    Immediate,
    Intrinsic,
    Processor,
    Profile,
    Unsupported,
)
from dagfuzz.model.types import FLOAT_BITS, Type

__all__ = ["read_profile", "write_profile"]

MAX_CHARACTERS = 1 << 20

_INTEGER = r"i(?:[1-9]\d?|[1-4]\d\d|50\d|51[012])"
_SCALAR = "|".join([_INTEGER, *FLOAT_BITS])
_LANE = rf"(?:{_SCALAR}|ptr)"
_VALUE = rf"(?:{_LANE}|ptr addrspace\(\d{{1,6}}\)|<[1-9]\d{{0,2}} x {_LANE}>)"
_IMMEDIATE = re.compile(rf"({_INTEGER}) (-?\d{{1,20}})\.\.(-?\d{{1,20}})")
_POSITION = re.compile(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)", re.DOTALL)

Reader = Callable[[Any], Any]


class _Wrong(Exception):
    """A bad value. `path` leads to it from the top of the file, by keys and positions."""

    def __init__(self, cause: str, *path: str | int) -> None:
        self.cause, self.path = cause, path


def read_profile(text: str, names: Mapping[str, Collection[str]] | None = None) -> Profile:
    """`names` has the generator's features, each with its constructs, to catch misspellings."""
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"a profile may hold at most {MAX_CHARACTERS >> 20} MB")
    try:
        table = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        found = _POSITION.fullmatch(str(error))
        line = int(found[2]) if found and found[2] else text.rstrip().count("\n") + 1
        raise InputError(f"not TOML: {found[1] if found else error}", line) from None
    except (RecursionError, ValueError):
        raise InputError("not a profile: a value is too long or too deeply nested") from None
    try:
        profile: Profile = _profile_reader(names)(table)
        _check_integers(profile)
    except _Wrong as wrong:
        key = next((step for step in reversed(wrong.path) if isinstance(step, str)), "")
        cause = wrong.cause if key in wrong.cause else f"{key}: {wrong.cause}"
        raise InputError(cause, line_of(text, wrong.path)) from None
    return profile


def _check_integers(profile: Profile) -> None:
    missing = {type_ for gap in profile.unsupported if not gap.constructs for type_ in gap.types}
    if not any(t.is_integer and t.bits >= 8 and t not in missing for t in profile.types):
        raise _Wrong("needs a supported integer of at least 8 bits", "types")


def _profile_reader(names: Mapping[str, Collection[str]] | None) -> Reader:
    word = _text(r"[\w.+-]+", "a name")
    words = _list(word)
    features = constructs = words
    if names is not None:
        features = _list(_one_of("feature", list(names)))
        constructs = _list(
            _one_of("construct", [*names, *(c for cs in names.values() for c in cs)])
        )
    triple, space = _text(r"[\w.]+(-[\w.]*)*", "a triple"), _number(0, 999_999)
    value = _text(_VALUE, "a type such as i32, ptr or <4 x float>", read_type)
    intrinsic = {
        "name": _text(r"llvm\.[\w.]+", "a name that begins with llvm."),
        "result": _text(
            rf"void|{_VALUE}|\{{ {_VALUE}(, {_VALUE})* \}}", "a result type", read_type
        ),
        "arguments": _list(lambda item: _immediate(item) if ".." in str(item) else value(item)),
        "memory": _one_of("memory effect", MEMORY_EFFECTS),
        "where": words,
    }
    processor = {
        "cpu": _text(r"[\w.+-]*", "a CPU"),
        "features": _text(r"([+-][\w.-]+(,[+-][\w.-]+)*)?", "a list such as +avx2,-sse4a"),
        "abi": _text(r"[\w-]*", "an ABI"),
    }
    constraint = {"code": _text(r"[\w^]+|\{[\w$.]+\}", "a constraint"), "types": _list(value)}
    phrase = _text(r"(?!Cannot select:? *$).*\w.*", "a message, with the node that it names")
    unsupported = {
        "reason": _text(r"(?s).*", "text"),
        "constructs": constructs,
        "types": _list(_text(rf"{_LANE}|<N x {_LANE}>", "a scalar type or <N x scalar>")),
        "where": words,
        "unless": words,
        "says": lambda item: _list(phrase)([item] if isinstance(item, str) else item),
    }
    readers = {
        "name": word,
        "triple": triple,
        "pointer_bits": _one_of("pointer width", (16, 32, 64)),
        "types": _list(_text(_SCALAR, "an integer of up to 512 bits or a float", Type)),
        "vector_bits": _list(_number(16, 1024)),
        "vector_units": words,
        "features": _list_with_items(features),
        "conventions": _list(_text(r"[a-z_0-9]+|cc \d+", "a convention such as fastcc or cc 64")),
        "max_arguments": _number(1, 255),
        "intrinsics": _list(_table(Intrinsic, intrinsic, "name")),
        "constraints": _list(_table(Constraint, constraint, "code", "types")),
        "flag_outputs": _list(_text(r"\{@cc\w*\}", "an output such as {@ccz}")),
        "clobbers": _list(_text(r"[\w$.]+", "a register")),
        "address_spaces": _list(_number(1, 999_999)),
        "stack_space": space,
        "code_space": space,
        "processors": _list(_table(Processor, processor)),
        "systems": _list(triple),
        "relocation_models": _list(_one_of("model", ("static", "pic", "dynamic-no-pic"))),
        "code_models": _list(_one_of("model", ("tiny", "small", "kernel", "medium", "large"))),
        "schedulers": words,
        "unsupported": _list(_table(_gap, unsupported, "reason")),
    }
    return _table(_profile, readers, "triple")


def _profile(**values: Any) -> Profile:
    return Profile(**{"name": values["triple"].partition("-")[0], **values})


def _gap(**values: Any) -> Unsupported:
    gap = Unsupported(**values)
    if not gap.constructs and not gap.types and not gap.says:
        raise _Wrong("an unsupported entry needs `constructs` or `types`, or else `says`")
    return gap


def _immediate(item: object) -> Immediate:
    found = _IMMEDIATE.fullmatch(str(item))
    if not found:
        raise _Wrong(f"{_show(item)} is not an immediate such as i32 0..15")
    type_, low, high = Type(found[1]), int(found[2]), int(found[3])
    if not -(1 << type_.bits - 1) <= low <= high < 1 << type_.bits:
        raise _Wrong(f"the range of {_show(item)} is empty, or too wide for {type_}")
    return Immediate(type_, low, high)


def _text(pattern: str, what: str, make: Callable[[str], str] = str) -> Reader:
    def read(item: object) -> str:
        if not isinstance(item, str) or not re.fullmatch(pattern, item, re.ASCII):
            raise _Wrong(f"{_show(item)} is not {what}")
        return make(item)

    return read


def _number(low: int, high: int) -> Reader:
    def read(item: object) -> int:
        if type(item) is not int or not low <= item <= high:
            raise _Wrong(f"{_show(item)} is not a whole number from {low} to {high}")
        return item

    return read


def _one_of(kind: str, known: Collection[object]) -> Reader:
    def read(item: object) -> object:
        if item not in known and str(item) in map(str, known):
            raise _Wrong(f"write {item} as a number, without quotes")
        if isinstance(item, float) or item not in known:
            raise _Wrong(str(unknown_name(kind, str(item)[:60], map(str, known))))
        return item

    return read


def _within(step: str | int, reader: Reader, item: object) -> Any:
    try:
        return reader(item)
    except _Wrong as wrong:
        raise _Wrong(wrong.cause, step, *wrong.path) from None


def _list(reader: Reader) -> Reader:
    def read(items: object) -> tuple[Any, ...]:
        if not isinstance(items, list):
            raise _Wrong(f"{_show(items)} is not a list")
        return tuple(_within(index, reader, item) for index, item in enumerate(items))

    return read


def _list_with_items(reader: Reader) -> Reader:
    def read(items: object) -> Any:
        if items == []:
            raise _Wrong("the list is empty; leave it out to use all")
        return reader(items)

    return read


def _table(make: Callable[..., object], readers: Mapping[str, Reader], *required: str) -> Reader:
    def read(table: object) -> object:
        if not isinstance(table, dict):
            raise _Wrong(f"{_show(table)} is not a table")
        for key in table:
            if key not in readers:
                raise _Wrong(str(unknown_name("key", key[:60], readers)), key)
        for key in required:
            if key not in table:
                raise _Wrong(f"`{key}` is missing")
        return make(**{key: _within(key, readers[key], item) for key, item in table.items()})

    return read


def _show(item: object) -> str:
    return textwrap.shorten(json.dumps(item, default=str), 60, placeholder="...")
