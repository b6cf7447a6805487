"""Reads TOML against a msgspec schema, and refuses a bad value with its line and cause."""

import json
import re
import textwrap
import tomllib
from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import inspect

from dagfuzz.errors import DagfuzzError, InputError, unknown_name

T = TypeVar("T")

_SYNTAX_ERROR = re.compile(r"(.*) \(at (?:line (\d+), column \d+|end of document)\)", re.DOTALL)
_MARK = "<<< this line >>>"


class BadValue(DagfuzzError):
    """`path` leads to the value from the top of the file, by keys and positions."""

    def __init__(self, cause: str, *path: str | int) -> None:
        super().__init__(cause)
        self.path = path


def read_toml(text: str, build: Callable[[dict[str, Any]], T]) -> T:
    """What `build` makes of the top table. It may raise BadValue."""
    try:
        top = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        found = _SYNTAX_ERROR.fullmatch(str(error))
        line = int(found[2]) if found and found[2] else text.rstrip().count("\n") + 1
        raise InputError(f"not TOML: {found[1] if found else error}", line) from None
    except (RecursionError, ValueError):
        raise InputError("a value is too long or too deeply nested") from None
    try:
        return build(top)
    except BadValue as error:
        raise InputError(str(error), _line_of(text, error.path)) from None


def matching(pattern: str, what: str) -> Any:
    return Annotated[str, msgspec.Meta(pattern=rf"\A(?a:{pattern})\Z", description=what)]


def number(low: int, high: int) -> Any:
    what = f"a whole number from {low} to {high}"
    return Annotated[int, msgspec.Meta(ge=low, le=high, description=what)]


def boolean() -> Any:
    return Annotated[bool, msgspec.Meta(description="true or false")]


def one_of(what: str, *known: object) -> Any:
    return Annotated[Literal[known], msgspec.Meta(description=what)]


def list_of(item: Any) -> Any:
    return Annotated[tuple[item, ...], msgspec.Meta(description="a list")]


def one_or_more(pattern: str, what: str) -> Any:
    item = matching(pattern, what)
    return Annotated[item | list_of(item), msgspec.Meta(description=what)]


def table(*required: str, **keys: Any) -> Any:
    fields = [(k, kind) if k in required else (k, kind, msgspec.UNSET) for k, kind in keys.items()]
    record = msgspec.defstruct("Table", fields, kw_only=True, forbid_unknown_fields=True)
    return Annotated[record, msgspec.Meta(description="a table")]


def validated(top: dict[str, Any], schema: Any) -> Any:
    """The same table with tuples for lists, or else BadValue."""
    try:
        return msgspec.to_builtins(msgspec.convert(top, schema))
    except msgspec.ValidationError as error:
        complaint, _, place = str(error).partition(" - at `$")
    path = [key or int(index) for key, index in re.findall(r"\.(\w+)|\[(\d+)\]", place)]
    value: Any = top
    expected: Any = inspect.type_info(schema)
    for step in path:
        value = value[step]
        keys = {field.name: field.type for field in getattr(expected.type, "fields", ())}
        expected = keys[step] if keys else getattr(expected.type, "item_type", expected)
    kind, what = expected.type, expected.extra_json_schema["description"]
    if isinstance(kind, inspect.StructType) and isinstance(value, dict):
        known = [field.name for field in kind.fields]
        for key in (key for key in value if key not in known):
            raise BadValue(str(unknown_name("key", key[:60], known)), *path, key)
        raise BadValue(f"{complaint.split()[-1]} is missing", *path)
    cause = f"{textwrap.shorten(json.dumps(value, default=str), 60)} is not {what}"
    if isinstance(kind, inspect.LiteralType):
        known = [str(each) for each in kind.values]
        cause = str(unknown_name(what, str(value)[:60], known))
        cause = f"write {value} as a number, without quotes" if value in known else cause
    name = next(step for step in reversed(path) if isinstance(step, str))
    raise BadValue(f"{name}: {cause}", *path)


def _line_of(text: str, path: Sequence[str | int]) -> int:
    """No parser keeps lines, but tomlkit keeps the layout: mark the value, and find the mark."""
    import tomlkit
    from tomlkit.items import AoT, Table

    document = tomlkit.parse(text)
    item: Any = document
    for step in path:
        parent, item = item, item[step]
    if isinstance(item, AoT | Table):
        (item[0] if isinstance(item, AoT) else item).comment(_MARK)
    elif path:
        parent[path[-1]] = _MARK
    before, found, _ = document.as_string().partition(_MARK)
    return before.count("\n") + 1 if found else 1
